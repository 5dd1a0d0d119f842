//! Properties that already exist, run by the project's own test runner.

use std::collections::BTreeSet;
use std::fs;

use serde_json::json;

use crate::support::{Repo, tools};

/// Adopts tests of `file` for `m.same`, each as a claim's name and the test's.
fn adopt(repo: &Repo, file: &str, tests: &[(&str, &str)]) {
    let line = |(name, test): &(&str, &str)| {
        format!("    - {{name: {name}, property: '{file}::{test}', trials: 60, timeout: 3}}\n")
    };
    repo.write(
        "all.claims.yaml",
        &format!("m.same:\n  claims:\n{}", tests.iter().map(line).collect::<String>()),
    );
}

fn entries(repo: &Repo) -> BTreeSet<String> {
    let names =
        fs::read_dir(&repo.root).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name != ".claimant").collect()
}

fn python(tests: &str) -> Repo {
    let repo = Repo::with_engines();
    repo.write("m.py", "def same(n): return 0 if n >= 50 else n")
        .write("conftest.py", "import pytest\n@pytest.fixture(scope='session')\ndef top(): return 40")
        .write("test_m.py", tests);
    let imports = "import itertools, os, time, unittest, pytest\n\
        from hypothesis import assume, given, settings, strategies as st\n\
        from m import same\n\
        settings.register_profile('patient', deadline=None)\n\
        settings.load_profile('patient')\n";
    repo.write("test_m.py", &format!("{imports}{}", repo.read("test_m.py")));
    repo
}

#[test]
fn pytest_properties_get_their_verdicts() {
    let repo = python(
        "
        @given(st.integers())
        def test_fixture(top, n): assert same(n % top) == n % top
        @pytest.mark.parametrize('k', [1, 2])
        @given(st.integers(max_value=0))
        def test_cases(k, n): assert same(n * k) == n * k
        class TestCase(unittest.TestCase):
            def setUp(self): self.top = 0
            @given(st.integers())
            def test_method(self, n): self.assertLessEqual(same(min(n, self.top)), 0)
        @given(st.data())
        def test_draws(data): assert same(data.draw(st.integers(min_value=1)))
        @given(st.integers())
        def test_rejects(n): assume(False)
        @settings(deadline=1)
        @given(st.integers())
        def test_slow(n): time.sleep(0.005)
        ticks = itertools.count()
        @given(st.integers())
        def test_flaky(n): assert next(ticks) != 5
        @pytest.mark.skip
        @given(st.integers())
        def test_skipped(n): pass
        def test_plain(): pass
        @given(st.integers(0, 9))
        def test_crash(n): n == 7 and os.abort()
        @given(st.integers(0, 9))
        def test_hang(n): n == 7 and time.sleep(60)
        @given(st.integers())
        def test_write(n): open('out', 'w')
        ",
    );
    let expected = [
        ("fixture", "test_fixture", "holds"),
        ("cases", "test_cases", "holds"),
        ("case", "test_cases[2]", "holds"),
        ("method", "TestCase::test_method", "holds"),
        ("draws", "test_draws", "falsified"),
        ("rejects", "test_rejects", "unknown:vacuous"),
        ("slow", "test_slow", "unknown"),
        ("flaky", "test_flaky", "unknown:flaky"),
        ("skipped", "test_skipped", "unknown"),
        ("plain", "test_plain", "skipped:statement"),
        ("missing", "test_missing", "skipped:statement"),
        ("crash", "test_crash", "falsified"),
        ("hang", "test_hang", "unknown:timeout"),
        ("write", "test_write", "skipped:effects"),
    ];
    adopt(&repo, "test_m.py", &expected.map(|(name, test, _)| (name, test)));
    let before = entries(&repo);
    let run = repo.verify();
    run.has(&expected.map(|(name, _, verdict)| (name, verdict))).refutes("crash", json!({"n": 7}));
    assert_eq!((&run.claim("fixture")["n"], &run.claim("cases")["n"]), (&json!(60), &json!(120)));
    assert_eq!(entries(&repo), before);
}

/// The test `same` fails where the function is wrong, `>= 50`. It asserts `== n`, and `setup` holds a `40`.
fn lives_through_edits(repo: &Repo, [source, tests, setup]: [&str; 3]) {
    let reruns = || repo.verify().passes().claim("same")["rerun"] == true;
    let code = || repo.record("m.same")["claims"][0]["code"].clone();
    repo.verify().has(&[("same", "falsified")]).refutes("same", json!({"n": 50}));
    repo.replace(source, ">= 50", "== -50");
    assert!(reruns() && !reruns());
    repo.replace(setup, "40", "41");
    assert!(reruns());
    let strong = code();
    repo.replace(tests, "== n", ">= n");
    assert!(reruns() && code() != strong);
    // One trial cannot find this again.
    repo.replace(source, "== -50", "== 7 * 7 + 1");
    repo.json(&["verify", "--trials", "1"]).has(&[("same", "invalidated")]).refutes("same", json!({"n": 50}));
}

#[test]
fn a_pytest_property_lives_through_edits() {
    let repo = python("@given(st.integers(0, 10**6))\ndef test_same(top, n): assert same(n) == n");
    adopt(&repo, "test_m.py", &[("same", "test_same")]);
    lives_through_edits(&repo, ["m.py", "test_m.py", "conftest.py"]);
}

/// A test file, and what it starts with.
type Framework = (&'static str, &'static str);

const NODE: Framework = (
    "m.test.ts",
    "import fc from 'fast-check'; import { beforeEach, describe, it } from 'node:test';
     import fs from 'fs'; import { same } from './m.cjs'; import top from './setup.cjs';",
);
const VITEST: Framework = (
    "m.test.ts",
    "import * as fc from 'fast-check'; import { beforeEach, describe, it } from 'vitest';
     import fs from 'fs'; import { same } from './m.cjs'; import top from './setup.cjs';",
);
const JEST: Framework = (
    "m.test.js",
    "const fc = require('fast-check'), { it } = require('@jest/globals');
     const fs = require('fs'), { same } = require('./m.cjs'), top = require('./setup.cjs');",
);

fn javascript((file, imports): Framework, tests: &str) -> Repo {
    let repo = Repo::with_engines();
    repo.write("package.json", "{}")
        .write("m.cjs", "exports.same = (n) => (n >= 50 ? 0 : n);")
        .write("setup.cjs", "module.exports = 40;")
        .write(file, &format!("{imports}\n{tests}"));
    repo
}

fn properties_get_their_verdicts(framework: Framework) {
    let repo = javascript(
        framework,
        "let limit; beforeEach(() => { limit = top });
        const check = (arbitrary, predicate) => fc.assert(fc.property(arbitrary, predicate));
        describe('numbers', () => {
          it('stay', () => check(fc.nat(), (n) => same(n % limit) === n % limit));
          it('never stay', () => check(fc.record({ n: fc.nat() }), ({ n }) => same(n) === n));
          it('wait', () => fc.assert(fc.asyncProperty(fc.nat(), async (n) => same(n) < 50), { numRuns: 3 }));
          it('write', () => check(fc.nat(), () => { try { fs.writeFileSync('out', '') } catch {} }));
          it('reject', () => check(fc.nat(), () => fc.pre(false)));
          it('are plain', () => {});
          it.skip('rest', () => check(fc.nat(), () => true));
        })",
    );
    let expected = [
        ("hook", "stay", "holds"),
        ("fields", "never stay", "falsified"),
        ("awaits", "numbers > wait", "holds"),
        ("write", "write", "skipped:effects"),
        ("rejects", "reject", "unknown:vacuous"),
        ("plain", "are plain", "skipped:statement"),
        ("skipped", "rest", "unknown"),
        ("missing", "nothing", "skipped:statement"),
    ];
    adopt(&repo, framework.0, &expected.map(|(name, test, _)| (name, test)));
    let before = entries(&repo);
    let run = repo.verify();
    run.has(&expected.map(|(name, _, verdict)| (name, verdict))).refutes("fields", json!({"n": 50}));
    assert_eq!(run.claim("awaits")["n"], 60);
    assert_eq!(entries(&repo), before);
}

fn a_property_lives_through_edits(framework: Framework) {
    let repo = javascript(
        framework,
        "it('same', () => fc.assert(fc.property(fc.nat(), (n) => top && same(n) == n)));",
    );
    adopt(&repo, framework.0, &[("same", "same")]);
    lives_through_edits(&repo, ["m.cjs", framework.0, "setup.cjs"]);
}

fn crashes_and_hangs_name_their_input(framework: Framework) {
    let repo = javascript(
        framework,
        "it('crash', () => fc.assert(fc.property(fc.nat(9), (n) => { if (n === 7) process.abort() })));
        it('hang', () => fc.assert(fc.property(fc.nat(9), (n) => { while (n === 7); })));
        it('fine', () => fc.assert(fc.property(fc.nat(), (n) => n >= 0)));",
    );
    adopt(&repo, framework.0, &[("crash", "crash"), ("hang", "hang"), ("fine", "fine")]);
    repo.verify().refutes("crash", json!({"n": 7})).has(&[("hang", "unknown:timeout"), ("fine", "holds")]);
}

macro_rules! under {
    ($($name:ident: $framework:ident),*) => {$(
        mod $name {
            #[test]
            fn properties_get_their_verdicts() {
                super::properties_get_their_verdicts(super::$framework);
            }

            #[test]
            fn a_property_lives_through_edits() {
                super::a_property_lives_through_edits(super::$framework);
            }

            #[test]
            fn crashes_and_hangs_name_their_input() {
                super::crashes_and_hangs_name_their_input(super::$framework);
            }
        }
    )*};
}

under!(node_test: NODE, vitest: VITEST, jest: JEST);

#[test]
fn subtests_and_inputs_that_only_the_engine_can_rebuild() {
    let repo = javascript(
        NODE,
        "class Box { #n; constructor(n) { this.#n = n } get n() { return this.#n } }
        it('outer', async (t) => {
          await t.test('good', () => fc.assert(fc.property(fc.nat(), (n) => same(n) <= n)));
          await t.test('boxed', () => fc.assert(fc.property(fc.nat().map((n) => new Box(n)), (box) => same(box.n) === box.n)));
        });",
    );
    adopt(&repo, NODE.0, &[("good", "outer > good"), ("boxed", "boxed"), ("whole", "outer")]);
    repo.verify().has(&[("good", "holds"), ("boxed", "falsified"), ("whole", "falsified")]);
    repo.replace("m.cjs", ">= 50", "== -50").verify().passes();
    repo.replace("m.cjs", "== -50", "== 50");
    repo.verify().has(&[("good", "holds"), ("boxed", "invalidated"), ("whole", "invalidated")]);
}

#[test]
fn test_prop_runs_in_one_start_of_vitest() {
    let imports = "import { fc, test } from '@fast-check/vitest'; import { same } from './m.cjs';
        import { afterAll, beforeEach, describe, expect } from 'vitest'; import fs from 'fs';";
    let repo = javascript(
        ("m.test.ts", imports),
        "fs.appendFileSync('starts', '.');
        let ready = false; beforeEach(() => { ready = true });
        test.prop([fc.nat()])('small', (n: number) => { expect(ready && same(n) < 50).toBe(true); ready = false });
        test.prop({ a: fc.nat(), b: fc.nat() })('sum', ({ a, b }) => same(a + b) <= a + b);
        test.prop([fc.nat(), fc.boolean()])('wrong', (count: number, flag) => same(count) === count);
        describe('torn', () => {
          afterAll(() => { throw new Error('down') });
          test.prop([fc.nat()])('down', () => true);
        });",
    );
    repo.write("vitest.config.mjs", "export default {};");
    adopt(&repo, "m.test.ts", &[("small", "small"), ("sum", "sum")]);
    repo.verify().passes();
    assert_eq!(repo.read("starts"), ".");
    assert_eq!(repo.verify().claim("sum")["rerun"], true, "the test file has an effect");
    adopt(&repo, "m.test.ts", &[("wrong", "wrong"), ("torn", "down")]);
    repo.verify().refutes("wrong", json!({"count": 50, "flag": false})).has(&[("torn", "unknown")]);
}

#[test]
fn a_property_runs_as_the_test_script_says() {
    let repo = javascript(
        ("m.test.mjs", "import fc from 'fast-check'; import { same } from './m.cjs';"),
        "it('same', () => fc.assert(fc.property(fc.nat(), (n) => same(n) < process.env.TOP * FACTOR)));",
    );
    let script = "TOP=25 node --experimental-vm-modules node_modules/.bin/jest --config unit.json";
    repo.write("package.json", &json!({"scripts": {"test": script}}).to_string())
        .write("unit.json", r#"{"testMatch": ["**/*.test.mjs"], "globals": {"FACTOR": 2}}"#);
    adopt(&repo, "m.test.mjs", &[("same", "same")]);
    repo.verify().passes();
}

#[test]
fn a_member_of_a_workspace_is_tested_from_its_root() {
    let repo = Repo::with_engines();
    let config = |test: &str| format!("export default {{ test: {test} }};");
    repo.write("package.json", r#"{"scripts": {"test": "vitest"}}"#)
        .write(
            "vitest.config.mjs",
            &config("{ projects: [{ test: { globals: true, include: ['one/*.test.ts'] } }] }"),
        )
        .write("one/package.json", "{}")
        .write("one/m.ts", "export const same = (n: number) => (n >= 50 ? 0 : n);")
        .write(
            "one/m.test.ts",
            "import fc from 'fast-check'; import { same } from './m';
            it('same', () => fc.assert(fc.property(fc.nat(), (n) => same(n) === n)));",
        )
        .write("one/all.claims.yaml", "m.same: {claims: [{name: same, property: 'm.test.ts::same'}]}");
    repo.verify().refutes("same", json!({"n": 50}));
    repo.write("vitest.config.mjs", &config("{ include: ['two/*.test.ts'] }"));
    repo.verify().says("same", "configuration leaves out m.test.ts");
}

#[test]
fn a_missing_test_runner_is_the_environment() {
    let repo = javascript(VITEST, "");
    fs::remove_file(repo.root.join("node_modules")).unwrap();
    fs::create_dir(repo.root.join("node_modules")).unwrap();
    std::os::unix::fs::symlink(
        tools().join("node_modules/fast-check"),
        repo.root.join("node_modules/fast-check"),
    )
    .unwrap();
    adopt(&repo, VITEST.0, &[("same", "same")]);
    repo.verify().has(&[("same", "skipped:environment")]).says("same", "vitest").exits(2);
}

#[test]
fn init_adopts_the_properties_of_jests_projects() {
    let repo = Repo::with_engines();
    let inline = json!({"rootDir": "<rootDir>/inline", "globals": {"TOP": 50}});
    let jest = json!({"projects": ["<rootDir>/parts/*", inline]});
    repo.write("package.json", &json!({"scripts": {"test": "jest"}, "jest": jest}).to_string())
        .write("parts/README.md", "Not a project.")
        .write("parts/filed/jest.config.js", "module.exports = { globals: { TOP: 40 } };");
    for folder in ["inline", "parts/filed"] {
        repo.write(&format!("{folder}/m.js"), "exports.same = (n) => (n >= 45 ? 0 : n);").write(
            &format!("{folder}/m.test.js"),
            "const fc = require('fast-check');\nconst { same } = require('./m');
            it('same', () => fc.assert(fc.property(fc.nat(TOP), (n) => same(n) === n)));",
        );
    }
    repo.run(&["init"]).shows(0, &[]);
    let verified = repo.verify();
    verified.supports(&["parts.filed.m.same::same"]).refutes("inline.m.same::same", json!({"n": 45}));
}
