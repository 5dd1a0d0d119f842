//! Tests that `grade --pin` writes, as the project's own runner sees them.

use super::mutants;
use crate::support::{Repo, Verified};

/// Pins, and asserts that the file was written and that no mutant is left.
#[track_caller]
fn pin(repo: &Repo, file: &str) -> (Verified, String) {
    let graded = repo.json(&["grade", "--pin", "--operator", "cmp-boundary"]);
    assert!(repo.exists(file), "{:#}", graded.json["pinned"]);
    let text = repo.read(file);
    let left: Vec<_> = mutants(&graded).iter().filter(|it| it["outcome"] != "killed").collect();
    assert!(left.is_empty(), "{left:#?}\n{text}");
    (graded, text)
}

#[test]
fn python_values_are_spelt_losslessly_and_a_later_run_only_adds() {
    let repo = Repo::with_engines();
    let source = r#"
        import datetime, decimal

        class Odd(Exception): ...

        def odd(x: int):
            values = [-0.0, 2**70, b"\xff'", {1}, "\ud800\"'\n\\é", (None,), decimal.Decimal("1.50")]
            return {datetime.date(2020, 1, 2): values, frozenset([2]): float("-inf")} if x >= 5 else None

        def nan(x: int):
            return [float("nan")] if x >= 5 else [0.0]

        async def later(x: int):
            if x >= 5:
                raise Odd("late")

        def each(x: int):
            yield x >= 5
        "#;
    repo.write("src/pkg/__init__.py", "").write("src/pkg/values.py", source);
    repo.write("pyproject.toml", "[tool.pytest.ini_options]\npythonpath = ['src']");
    repo.write(
        "tests/test_values.py",
        "from pkg import values\n\ndef test_it():\n    assert values.odd(0) is None",
    );
    let file = "tests/test_pkg_values_pinned.py";
    let (_, first) = pin(&repo, file);
    assert!(first.starts_with("# These tests record what the code does today"), "{first}");
    assert!(first.contains("with pytest.raises(Odd):\n        asyncio.run(later(5))"), "{first}");

    let edited = first + "\n\ndef test_by_hand():  # mine\n    assert nan(0)\n";
    repo.write_bytes(file, edited.as_bytes());
    repo.write("src/pkg/values.py", &format!("{source}\n        def new(x: int):\n            return x > 9"));
    let (_, second) = pin(&repo, file);
    let without_new = second.replace("from pkg.values import new\n", "");
    assert_eq!(without_new, edited + "\n\ndef test_new_1():\n    assert new(9) is False\n");
}

const VALUES: &str = r#"
    export function odd(x: number) {
      const text = '\ud800"\'\n\\é${x}';
      const map = new Map([[1n, new Set([undefined])]]);
      return x >= 5 ? { 'a b': [-0, NaN, 1e300, null, text], map, bytes: new Uint8Array([7]) } : null;
    }

    export default async function later(x: number): Promise<number> {
      if (x >= 5) throw new RangeError('late (really)');
      return 1;
    }

    export class Gate {
      constructor(readonly height: number) {}
      get isHigh() {
        return this.height > 2;
      }
    }
"#;

#[test]
fn vitest_tests_follow_the_project() {
    let repo = Repo::with_engines();
    repo.write("package.json", r#"{"type": "module", "devDependencies": {"vitest": "*"}}"#);
    repo.write("src/values.ts", VALUES).write(
        "test/values.spec.ts",
        r#"
        import { expect, it } from 'vitest'
        import { odd } from '../src/values.js'

        it('is null', () => {
            expect(odd(0)).toBe(null)
        })
        "#,
    );
    let (_, text) = pin(&repo, "test/values.pinned.spec.ts");
    assert!(text.contains("import later, { Gate, odd } from '../src/values.js'\n"), "{text}");
    assert!(text.contains("\n    expect(new Gate(2).isHigh).toBe(false)\n"), "{text}");
}

#[test]
fn untyped_commonjs_is_pinned_for_node_test() {
    let repo = Repo::new();
    repo.write("package.json", r#"{"scripts": {"test": "node --test"}}"#);
    repo.write("size.js", "exports.isLarge = (box) => box.width * 2 > 30;").write(
        "test/size.test.js",
        r#"
        const assert = require("node:assert");
        const { test } = require("node:test");
        const { isLarge } = require("../size");

        test("small", () => assert(!isLarge({ width: 1 })));
        "#,
    );
    let (_, text) = pin(&repo, "test/size.pinned.test.js");
    assert!(text.contains("const { isLarge } = require(\"../size\");\n"), "{text}");
    assert!(text.contains("assert.strictEqual(isLarge({ width: 15 }), false);"), "{text}");
}

#[test]
fn tests_stand_by_their_subject_and_pass_only_what_its_types_allow() {
    let repo = Repo::with_engines();
    repo.write("package.json", r#"{"type": "module", "devDependencies": {"vitest": "*"}}"#);
    repo.write("src/api/route.ts", "export const route = '/';").write(
        "src/models/size.ts",
        "
        interface Shape { area(): number }
        type Check = (shape: Shape) => boolean;
        export const isLarge = (shape: Shape) => shape.area() > 5;
        export const isSmall: Check = (shape) => (shape as any) < 5;
        export const isRound = (measure: () => number) => (measure as any) > 5;
        export const isLong = <T,>(items: T[]) => items.length > 2;",
    );
    repo.write(
        "src/api/__tests__/route.test.ts",
        "import { test } from 'vitest';\nimport { isLong } from '../../models/size';\ntest('it', () => { isLong([]); });",
    );
    repo.run(&["grade", "--pin", "--operator", "cmp-boundary"]).shows(0, &[]);
    let text = repo.read("src/models/__tests__/models-size.pinned.test.ts");
    assert!(text.contains("import { isLong } from '../size';"), "{text}");
    assert!(text.contains("expect(isLong([0, 0])).toBe(false);"), "{text}");
}
