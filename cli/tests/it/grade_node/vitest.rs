//! Vitest: what is mutated, the project's own configuration, and state that must not last.

use super::{grades_as_noted, project};

const MANIFEST: &str = r#"{"type": "module", "scripts": {"test": "ZONE=north vitest run --globals"}}"#;

#[test]
fn mutants_meet_the_projects_own_configuration() {
    let mut repo = project(MANIFEST, &["vitest"]);
    let stalled = repo.root.with_file_name("stalled");
    repo.set_env("STALLED", stalled.to_str().unwrap());
    repo.write(
        "vitest.config.js",
        r#"
        import { fileURLToPath } from "node:url";
        export default {
          resolve: { alias: { "@": fileURLToPath(new URL("src", import.meta.url)) } },
          test: { setupFiles: ["test/setup.ts"] },
        };"#,
    );
    repo.write(
        "tsconfig.json",
        r#"{"compilerOptions": {"experimentalDecorators": true, "target": "es2022"}}"#,
    );
    repo.write(
        "src/shop.ts",
        r#"
        import { rate } from "./rate";
        const kept = (_target: object, _name: string, method: PropertyDescriptor) => method;
        export const LIMIT = 10; // killed
        export const UNUSED = 20; // survived
        export const SIZES = [2]; // killed
        export function padded(
          width = 3, // killed
        ) {
          return width;
        }
        export class Cart {
          static capacity = 5; // killed
          get fee() {
            return 6; // killed
          }
          @kept
          total() {
            return 7; // killed
          }
          never() {
            return 8; // uncovered
          }
        }
        export function inSetup() {
          return 9; // killed
        }
        export function inBeforeAll() {
          return 11; // killed
        }
        export function mocked() {
          return rate() + 12; // killed
        }
        export function firstTwin() {
          return 13; // survived
        }
        export function secondTwin() {
          return 14; // killed
        }
        export function besideTwin() {
          return 15; // survived
        }
        export function unawaited(count: number) {
          if (count < 16) void Promise.reject(new Error("too few")); // killed
        }
        export function loops(count: number) {
          while (count < 19); // timeout
        }
        export function stalls() {
          return 21; // survived
        }
        export function later(act: () => void) {
          setTimeout(act, 1000); // killed
        }
        export async function overlapping() {
          await new Promise((resolve) => setImmediate(resolve));
          return 17; // killed
        }"#,
    );
    repo.write("src/rate.ts", "\u{feff}export function rate() {\r\n  return 18; // killed\r\n}");
    repo.write(
        "test/setup.ts",
        r#"import { inSetup } from "@/shop"; globalThis.prepared = inSetup(); vi.resetModules();"#,
    );
    repo.write(
        "test/shop.test.ts",
        r#"
        import { existsSync, writeFileSync } from "node:fs";
        import * as shop from "@/shop";
        vi.mock("@/rate", () => ({ rate: () => 100 }));
        let early;
        beforeAll(() => { early = shop.inBeforeAll(); });
        test("script", () => expect(process.env.ZONE).toBe("north"));
        test("import", () => expect([shop.LIMIT, shop.Cart.capacity]).toEqual([10, 5]));
        test.each(shop.SIZES)("size %i is even", (size) => expect(size % 2).toBe(0));
        test("default", () => expect(shop.padded()).toBe(3));
        test("members", () => expect([new shop.Cart().fee, new shop.Cart().total()]).toEqual([6, 7]));
        test("hooks", () => expect([globalThis.prepared, early]).toEqual([9, 11]));
        test("mock", () => expect(shop.mocked()).toBe(112));
        test("twin", () => expect(typeof shop.firstTwin()).toMatchSnapshot());
        test("twin", () => expect(shop.besideTwin() && shop.secondTwin()).toMatchSnapshot());
        test("rejection", () => shop.unawaited(16));
        test("loop", () => shop.loops(19));
        test("fails once, after it was held up", () => {
          if (shop.stalls() === 21 || existsSync(process.env.STALLED)) return;
          writeFileSync(process.env.STALLED, "");
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 650);
          throw new Error("too late");
        });
        test("timers, which stay fake", () => {
          const act = vi.fn();
          vi.useFakeTimers();
          shop.later(act);
          vi.advanceTimersByTime(1000);
          expect(act).toHaveBeenCalled();
        });"#,
    );
    let snapshots =
        "// Vitest Snapshot v1\n\nexports[`twin 1`] = `\"number\"`;\n\nexports[`twin 2`] = `14`;\n";
    repo.write("test/__snapshots__/shop.test.ts.snap", snapshots);
    repo.write(
        "test/together.test.ts",
        r#"
        import { mocked, overlapping } from "@/shop";
        test.concurrent("slow", async () => expect(await overlapping()).toBe(17));
        test.concurrent("unmocked", async () => expect(mocked()).toBe(30));"#,
    );
    grades_as_noted(&repo, &["src/shop.ts", "src/rate.ts"]);
    assert_eq!(repo.read("test/__snapshots__/shop.test.ts.snap"), snapshots);
}

/// The first mutant of each function leaves something behind, and the survivor after it would die of that.
#[test]
fn nothing_that_a_mutant_leaves_reaches_the_next() {
    let repo = project(MANIFEST, &["vitest"]);
    let leaks = [
        "count++",
        "globalThis.leaked = true",
        "process.env.LEAKED = 'yes'",
        "Array.prototype.leaked = true",
        "setInterval(() => (globalThis.leaked = true))",
        "process.on('leaked', () => {})",
        "process.exit()",
    ];
    let functions = leaks.iter().enumerate().map(|(nth, leak)| {
        let name = "f".repeat(nth + 1);
        format!(
            "export function {name}(n) {{\n  if (n < 5) {{ {leak}; return false; }} // killed\n  \
             return n + 5; // survived\n}}\n"
        )
    });
    repo.write("src/leaks.js", &format!("export let count = [].length;\n{}", functions.collect::<String>()));
    repo.write(
        "leaks.test.js",
        r#"
        import * as leaks from "./src/leaks.js";
        test.each(Object.keys(leaks).filter((name) => name !== "count"))("%s", async (name) => {
          await new Promise((resolve) => setTimeout(resolve, 3));
          const traces = [leaks.count, globalThis.leaked, process.env.LEAKED, [].leaked, process.listenerCount("leaked")];
          expect(traces.filter(Boolean)).toEqual([]);
          expect(leaks[name](5)).toBeTruthy();
        });"#,
    );
    grades_as_noted(&repo, &["src/leaks.js"]);
}

#[test]
fn installed_packages_keep_nothing_and_a_plugin_sees_each_mutant() {
    let repo = project(MANIFEST, &["vitest"]);
    repo.write("node_modules/settings/package.json", r#"{"type": "module", "main": "index.js"}"#);
    repo.write(
        "node_modules/settings/index.js",
        "let on; export const options = { all: {} }, enable = () => { on = true; }, isEnabled = () => on;",
    );
    repo.write(
        "vitest.config.js",
        r#"
        const transform = (code, id) => { if (id.endsWith("use.js") && code.includes("78")) throw new Error("no"); };
        export default { plugins: [{ name: "fussy", transform }] };"#,
    );
    repo.write(
        "src/use.js",
        r#"
        import { enable, isEnabled, options } from "settings";
        export function start(n) {
          if (n > 5) // killed
            enable();
          return isEnabled();
        }
        export function leak(n) {
          const { all } = options;
          if (n < 5) { all.leaked = true; return false; } // killed
          n += 5; // survived
          return n + 77; // killed
        }"#,
    );
    repo.write(
        "use.test.js",
        r#"
        import { options } from "settings";
        import { leak, start } from "./src/use.js";
        test("start", () => expect(start(6)).toBe(true));
        test("leak", () => expect([options.all.leaked, Boolean(leak(5))]).toEqual([undefined, true]));"#,
    );
    grades_as_noted(&repo, &["src/use.js"]);
}

#[test]
fn a_worker_that_hoards_memory_is_stopped() {
    let repo = project(MANIFEST, &["vitest"]);
    repo.write("claimant.yaml", "memory: 600");
    repo.write(
        "src/hoard.js",
        "export function hoard(n, size) {\n  for (const all = []; n < 5; ) all.push(Buffer.alloc(size, 'a')); // timeout\n}",
    );
    repo.write(
        "hoard.test.js",
        "import { hoard } from './src/hoard.js';\ntest('hoard', () => hoard(5, 1e7));",
    );
    grades_as_noted(&repo, &["src/hoard.js"]);
}

#[test]
fn a_file_that_runs_no_test_is_no_pass_and_a_failing_test_is_placed_at_its_start() {
    let repo = project(MANIFEST, &["vitest"]);
    repo.write("src/one.js", "export const one = () => 1;");
    repo.write("one.test.js", "import { one } from './src/one.js';\none();");
    repo.write(
        "my each.test.js",
        "\r\ntest.each([\r\n  2,\r\n])(\r\n  'is %i',\r\n  (n) => expect(1).toBe(n));",
    );
    repo.run(&["grade"]).shows(2, &["one.test.js", "No test suite found", "my each.test.js:2"]);
}

#[test]
fn state_in_a_package_is_followed_through_callers_and_require() {
    let repo = project(MANIFEST, &["vitest"]);
    repo.write("node_modules/switch/package.json", r#"{"type": "module", "main": "index.js"}"#).write(
        "node_modules/switch/index.js",
        "const on = new Set(); export const enable = (name) => { on.add(name); }, isOn = (name) => on.has(name);",
    );
    repo.write("node_modules/legacy/index.js", "exports.all = {};");
    repo.write("src/index.js", "export * from './setup.js';").write(
        "src/setup.js",
        "import { enable } from 'switch';\nexport function prepare(name) {\n  enable(name);\n}",
    );
    repo.write(
        "src/use.js",
        r#"
        import { createRequire } from "node:module";
        import { prepare } from "./index.js";
        export const { all } = createRequire(import.meta.url)("legacy");
        export function start(n) {
          if (n > 5) // killed
            prepare("start");
        }
        export function guarded(n) {
          if (n < 5) return; // killed
          prepare("guarded");
        }
        export function leak(n) {
          if (n < 5) { all.leaked = true; return false; } // killed
          return n + 5; // survived
        }"#,
    );
    repo.write(
        "use.test.js",
        r#"
        import { isOn } from "switch";
        import { all, guarded, leak, start } from "./src/use.js";
        test("start", () => expect(start(6) ?? isOn("start")).toBe(true));
        test("guarded", () => expect(guarded(5) ?? isOn("guarded")).toBe(true));
        test("leak", () => expect([all.leaked, Boolean(leak(5))]).toEqual([undefined, true]));"#,
    );
    grades_as_noted(&repo, &["src/use.js"]);
}

#[test]
fn what_expect_was_taught_by_the_original_does_not_hide_a_mutant() {
    let repo = project(MANIFEST, &["vitest"]);
    repo.write(
        "src/lessons.js",
        "
        export function areClose(a, b) {
          return a?.x && b?.x ? Math.abs(a.x - b.x) < 2 : undefined; // killed
        }
        export function isPair(it) {
          return it?.length === 2; // killed
        }
        export function teach(n) {
          if (n > 5) expect.extend({ toBeFine: () => ({ pass: true }) }); // killed
        }",
    );
    repo.write(
        "lessons.test.js",
        r#"
        import { areClose, isPair, teach } from "./src/lessons.js";
        expect.addEqualityTesters([areClose]);
        expect.addSnapshotSerializer({ test: isPair, serialize: () => "pair" });
        test("tester", () => expect({ x: 1 }).not.toEqual({ x: 3 }));
        test("serializer", () => expect([1, 2]).toMatchInlineSnapshot(`pair`));
        test("matcher", () => expect(teach(6)).toBeFine());"#,
    );
    grades_as_noted(&repo, &["src/lessons.js"]);
}

#[test]
fn a_distant_test_of_the_file_sees_what_a_mutant_leaves() {
    let repo = project(MANIFEST, &["vitest"]);
    repo.write("src/tally.js", "export let tally;\nexport function reset() {\n  tally = 0; // killed\n}");
    repo.write(
        "tally.test.js",
        r#"
        import { reset, tally } from "./src/tally.js";
        test("reset", () => reset());
        test.each([...Array(40).keys()])("idle %i", () => new Promise((resolve) => setTimeout(resolve, 5)));
        test("is clear", () => expect(tally).toBeFalsy());"#,
    );
    grades_as_noted(&repo, &["src/tally.js"]);
}
