//! `spec impact`.

use serde_json::json;

use super::*;

fn impact(repo: &Repo, flags: &[&str]) -> Json {
    repo.json(&[&["spec", "impact"], flags].concat()).exits(0).json.clone()
}

fn scenarios(impact: &Json) -> Vec<&str> {
    fn items(list: &Json) -> &[Json] {
        list.as_array().unwrap()
    }
    let requirements = items(&impact["proves"]).iter().flat_map(|file| items(&file["requirements"]));
    requirements.flat_map(|it| items(&it["scenarios"])).filter_map(Json::as_str).collect()
}

#[test]
fn the_index_is_walked_across_files_and_projects() {
    let repo = Repo::new();
    repo.write("specs/cart.md", CART_SPEC).write("api/pyproject.toml", "").write("notes.txt", "a");
    let chain: String = (1..7).map(|n| format!("def step{n}():\n    return step{}()\n", n - 1)).collect();
    repo.write("api/deep.py", &format!("from math import floor\ndef step0():\n    return floor(0)\n{chain}"));
    repo.write(
        "api/cart.py",
        "class Cart:\n    def add(self):\n        return 1\ndef fill(it):\n    return it.add()",
    );
    repo.write("api/data.py", "def seed():\n    return 2")
        .write("api/all.claims.yaml", "step6: {claims: [{name: c, statement: f() == 0}]}");
    repo.write("api/tests/db/conftest.py", "from data import seed\ndef rows():\n    return seed()");
    tagged(&repo, "api/tests/db/test_rows.py", "@@Fixture\ndef test_a(rows): pass");
    tagged(&repo, "api/tests/test_deep.py", "import deep\n@@Deep\ndef test_a(): deep.step6()");
    tagged(&repo, "api/tests/test_fill.py", "from cart import fill\n@@Method\ndef test_a(it): fill(it)");
    repo.write("lib/package.json", "{}")
        .write("lib/tax.ts", "export const tax = () => 3")
        .write("web/package.json", "{}");
    repo.write("web/old.ts", "export function old() {}");
    repo.write("web/tests/support.ts", "import { tax } from '@shop/lib'\nexport const made = () => tax()");
    tagged(
        &repo,
        "web/tests/a.test.ts",
        "import { made } from './support'\n@@Package\nit('a', () => made())",
    );
    tagged(&repo, "web/tests/b.test.ts", "import { old } from '../old'\n@@Deleted\nit('a', () => old())");
    repo.write("engine/Cargo.toml", "[package]\nname = 'engine'")
        .write("engine/src/fee.rs", "pub fn fee() -> u8 { 4 }");
    tagged(
        &repo,
        "engine/src/lib.rs",
        "mod fee;\nmod tests {\n@@Rust\n#[test]\nfn a() { assert_eq!(crate::fee::fee(), 4); }\n}",
    );
    let after = |file, old, new| impact(repo.commit().replace(file, old, new), &[]);

    let deep = after("api/deep.py", "floor(0)", "floor(1)");
    assert_eq!(
        (scenarios(&deep), rows(&deep["claims"], &["key", "name"])),
        (vec!["Deep"], vec!["deep.step6 c".into()])
    );
    assert_eq!(deep["changed"][0]["callers"][0]["fn"]["name"], "step1");
    assert!(scenarios(&impact(&repo, &["--depth", "5"])).is_empty());
    assert_eq!(impact(&repo, &["--depth", "6"])["proves"], deep["proves"]);
    assert_eq!(scenarios(&after("api/deep.py", "from math", "from numpy")), ["Deep"]);
    let method = after("api/cart.py", "return 1", "return 2");
    assert_eq!(scenarios(&method), ["Method"]);
    assert_eq!(rows(&method["unresolved"], &["file", "line"]), ["api/cart.py 5"]);
    assert_eq!(scenarios(&after("api/data.py", "2", "3")), ["Fixture"]);
    assert_eq!(scenarios(&after("lib/tax.ts", "3", "4")), ["Package"]);
    assert_eq!(scenarios(&after("engine/src/fee.rs", "4", "5")), ["Rust"]);
    assert_eq!(scenarios(&impact(repo.commit().remove("web/old.ts"), &[])), ["Deleted"]);
    let prose = after("notes.txt", "a", "b");
    assert_eq!((&prose["unmapped"], &prose["changed"]), (&json!(["notes.txt"]), &json!([])));
}

#[test]
fn a_graph_and_a_recording_of_proofspecs_are_read() {
    let repo = cart();
    tagged(&repo, "tests/a.test.ts", "@@Ran\nit('a', f)\n@@Did not\nit('b', g)");
    let graph = json!({
        "nodes": [
            {"id": "f", "name": "f", "file": "a.ts", "from": 1, "to": 3},
            {"id": "g", "name": "g", "file": "b.ts"},
            {"id": "t", "kind": "file", "file": "tests/a.test.ts", "isTest": true},
        ],
        "calls": [
            {"caller": "g", "callee": "f"}, {"caller": "f", "callee": "g"}, {"caller": "f", "callee": "f"},
            {"caller": "t", "callee": "g", "line": 10}, {"caller": "t", "callee": "g", "line": 6}, {"callee": "f"},
        ],
    });
    repo.write("graph.json", &graph.to_string()).write("a.ts", "function f() {\n  gone()\n}");
    repo.write("ran.jsonl", r#"{"file":"tests/a.test.ts","line":6,"ran":[{"file":"a.ts","names":["f"]}]}"#);
    let walked = impact(repo.commit().replace("a.ts", "  gone()\n", ""), &["--graph", "graph.json"]);
    let f = json!({"id": "f", "name": "f", "kind": "function", "file": "a.ts", "from": 1, "to": 3, "isTest": false});
    let caller = &walked["changed"][0]["callers"][0];
    assert_eq!(caller["tests"], json!([{"file": "tests/a.test.ts", "line": 6}]));
    assert_eq!(caller["callers"], json!([{"kind": "repeated", "fn": f}]));
    assert_eq!(
        Vec::from_iter(walked.as_object().unwrap().keys()),
        ["base", "changed", "unmapped", "proves", "from"]
    );
    assert_eq!(scenarios(&walked), ["Ran", "Did not"]);
    let narrowed = impact(&repo, &["--graph", "graph.json", "--coverage", "ran.jsonl"]);
    assert_eq!((scenarios(&narrowed), &narrowed["from"]), (vec!["Ran"], &json!("test-run")));
    assert!(narrowed["caveat"].as_str().unwrap().contains("no hashes"));
    let again = || repo.run(&["spec", "impact", "--coverage", "ran.jsonl"]);
    repo.replace("tests/a.test.ts", "cart\n", "cart\n\n");
    again().shows(2, &["ran.jsonl is stale: no test starts at tests/a.test.ts:6"]);
    repo.write("ran.jsonl", "{}");
    again().shows(2, &["ran.jsonl:1"]);
}

#[test]
fn a_recording_names_the_tests_that_ran_the_change_until_it_is_stale() {
    let repo = Repo::with_engines();
    repo.write("specs/cart.md", CART_SPEC)
        .write("pyproject.toml", "[tool.pytest.ini_options]\npythonpath = ['.']");
    repo.write("cart.py", "import functools\nFEE = 1\n@functools.singledispatch\ndef fee(n):\n    return 2\ndef free():\n    return FEE * 0");
    tagged(
        &repo,
        "tests/test_cart.py",
        "
        import cart, pytest
        @@Python pays
        @pytest.mark.parametrize('n', [1, 2])
        def test_a(n):
            assert n == 2 or cart.fee(n)
        @@Python is free
        def test_b():
            assert not cart.free()",
    );
    repo.write("web/package.json", r#"{"type": "module", "scripts": {"test": "node --test"}}"#);
    repo.write(
        "web/cart.js",
        "export function fee() {\n  return 2\n}\nexport function free() {\n  return 0\n}",
    );
    let imports = "import { it } from 'node:test'\nimport { fee, free } from './cart.js'";
    tagged(
        &repo,
        "web/cart.test.js",
        &format!(
            "{imports}\n@@Node pays\nit('a', () => {{ fee() }})\n@@Node is free\nit('b', () => {{ free() }})"
        ),
    );
    repo.commit().replace("cart.py", "return 2", "return 3").replace("web/cart.js", "return 2", "return 3");
    assert_eq!(scenarios(&impact(&repo, &[])).len(), 4);
    let recorded = impact(&repo, &["--record"]);
    assert_eq!((scenarios(&recorded), recorded.get("caveat")), (vec!["Python pays", "Node pays"], None));
    repo.replace("cart.py", "FEE = 1", "FEE = 2");
    repo.run(&["spec", "impact", "--coverage", ".proofspec-coverage.jsonl"])
        .shows(2, &["stale: cart.py has changed"]);
}
