//! Code that vitest does not load itself: that of other processes, of Node's own loaders, and of a global set-up.

use std::os::unix::fs::symlink;

use super::{grades_as_noted, project};

const MANIFEST: &str = r#"{"type": "module", "devDependencies": {"vitest": "*"}}"#;

#[test]
fn linked_packages_and_other_processes_load_the_mutant() {
    let repo = project(MANIFEST, &["vitest"]);
    symlink("../linked", repo.root.join("node_modules/linked")).unwrap();
    repo.write(
        "vitest.config.js",
        "export default { test: { server: { deps: { external: [/native/] } } } };",
    );
    repo.write("linked/index.js", "export const linked = () => 1; // killed");
    repo.write(
        "src/required.cjs",
        "exports.required = () => 2; // killed\nexports.idle = () => 3; // survived",
    );
    repo.write(
        "src/native.js",
        "export const native = () => 4; // killed\nexport const idle = 5; // survived",
    );
    repo.write("src/child.js", "console.log(String(6)); // killed");
    repo.write(
        "loaded.test.js",
        r#"
        import { execFileSync } from "node:child_process";
        import { linked } from "linked";
        import { expect, test } from "vitest";
        test("linked", () => expect(linked()).toBe(1));
        test("required", () => expect(require("./src/required.cjs").required()).toBe(2));
        test("child", () => expect(`${execFileSync(process.execPath, ["src/child.js"])}`).toBe("6\n"));"#,
    );
    repo.write(
        "external.test.js",
        r#"
        import { expect, test } from "vitest";
        import { native } from "./src/native.js";
        test("native", () => expect(native()).toBe(4));"#,
    );
    grades_as_noted(&repo, &["linked/index.js", "src/required.cjs", "src/native.js", "src/child.js"]);
}

#[test]
fn a_global_setup_runs_the_mutant_and_is_torn_down() {
    let mut repo = project(MANIFEST, &["vitest"]);
    let log = repo.root.with_file_name("log");
    repo.set_env("LOG", log.to_str().unwrap());
    repo.write("vitest.config.js", "export default { test: { globalSetup: ['test/global.js'] } };");
    repo.write("src/port.js", "export function port() {\n  return 80; // killed\n}");
    repo.write(
        "test/global.js",
        r#"
        import { appendFileSync } from "node:fs";
        import { port } from "../src/port.js";
        export default ({ provide }) => {
          provide("port", port());
          appendFileSync(process.env.LOG, "up ");
          return () => appendFileSync(process.env.LOG, "down ");
        };"#,
    );
    repo.write(
        "test/port.test.js",
        "import { expect, inject, test } from 'vitest';\ntest('port', () => expect(inject('port')).toBe(80));",
    );
    grades_as_noted(&repo, &["src/port.js"]);
    let log = std::fs::read_to_string(log).unwrap();
    assert!(log.starts_with("up down ") && log.replace("up down ", "").is_empty(), "{log}");
}

#[test]
fn a_member_is_graded_with_the_configuration_at_the_root() {
    let repo = project(r#"{"scripts": {"test": "vitest"}, "devDependencies": {"vitest": "*"}}"#, &["vitest"]);
    repo.write(
        "vitest.config.mjs",
        "export default { test: { globals: true, include: ['all/*/*.test.js'] } };",
    )
    .write("all/one/package.json", "{}")
    .write("all/one/one.js", "export const one = () => 11; // killed")
    .write("all/one/one.test.js", "import { one } from './one.js'; it('is', () => expect(one()).toBe(11));")
    .write("all/two/package.json", "{}")
    .write("all/two/two.test.js", "it('fails', () => expect(1).toBe(2));");
    grades_as_noted(&repo, &["all/one/one.js"]);
}
