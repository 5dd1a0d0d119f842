//! What the map reads from the source: traps, evidence, dependencies and entry points.

use std::collections::BTreeSet;

use serde_json::json;

use super::{answer, findings, list, text};
use crate::support::Repo;

/// Asserts that the atlas reports just the lines that end with `trap: RULE`, among these rules.
#[track_caller]
fn finds_just_the_marked(files: &[(&str, &str)], is_asked: fn(&str) -> bool) {
    let (repo, mut marked) = (Repo::new(), BTreeSet::new());
    for (file, source) in files {
        for (line, number) in repo.write(file, source).read(file).lines().zip(1..) {
            marked.extend(line.split_once("trap: ").map(|(_, rule)| format!("{file}:{number} {rule}")));
        }
    }
    let map = answer(&repo, &["map"]);
    let found = findings(&map).filter(|it| it["source"] == "atlas" && is_asked(text(&it["rule"])));
    let found = found.map(|it| format!("{}:{} {}", text(&it["file"]), it["line"], text(&it["rule"])));
    assert_eq!(BTreeSet::from_iter(found), marked);
}

#[test]
fn python_traps() {
    let state = r#"
        import logging, os
        from app import orders  # trap: import-cycle

        logging.basicConfig()  # trap: import-time-effect
        log = logging.getLogger(__name__)
        USERS = {}  # trap: shared-state
        TABLE = {"a": 1}
        _cache = {}
        count = 0  # trap: shared-state
        level = 0
        _client = None

        def add(name):
            global count
            USERS[name] = _cache[name] = TABLE[name]
            count += 1

        def local(level):
            TABLE = {}
            TABLE["b"] = level

        def client():
            global _client
            if _client is not None:
                return _client
            _client = object()

        def collect(item, into=[]):  # trap: shared-state
            into.append(item)

        def get_largest(values):
            values.sort()  # trap: misleading-name
            return values[-1]

        def get_smallest(values):
            values = list(values)
            values.sort()
            return values[0]

        class Queue:
            waiting = []  # trap: shared-state
            own = []

            def __init__(self):
                self.own = []

            def put(self, item):
                self.waiting.append(item)
                self.own.append(item)

            def is_ready(self):
                self.polls += 1  # trap: misleading-name

            def peek(self):
                return self.own.pop()  # trap: misleading-name

            def get_recent(self, key):
                self.entries[key] = self.entries.pop(key)

        if __name__ == "__main__":
            os.chdir("/")
        "#;
    let typed = "import app\nfrom typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from . import lazy\n";
    finds_just_the_marked(
        &[
            ("app/__init__.py", "from . import typed"),
            ("app/main.py", state),
            ("app/orders.py", "import app.main"),
            ("app/typed.py", typed),
            ("app/lazy.py", "from . import typed\n\ndef later():\n    from . import lazy"),
            ("script.py", "open('log', 'w').close()"),
        ],
        |rule| rule != "no-evidence",
    );
}

#[test]
fn typescript_traps() {
    let store = r#"
        import { readFileSync } from 'node:fs';
        import { tax } from './tax'; // trap: import-cycle
        export const settings = readFileSync('settings.json'); // trap: import-time-effect
        const sessions = new Map(); // trap: shared-state
        let total = 0; // trap: shared-state
        let shadowed = 0;
        export function open(id: string, into = []) {
          sessions.set(id, tax);
          total++;
          let shadowed = 1;
          shadowed = 2;
          into.push(id);
        }
        export function getTop(scores: number[]) {
          return scores.sort()[0]; // trap: misleading-name
        }
        export const getLow = (scores: number[]) => [...scores].sort()[0];
        "#;
    finds_just_the_marked(
        &[
            ("store.ts", store),
            ("tax.ts", "import { open } from './store';\nexport const tax = () => open('');"),
            (
                "a.ts",
                "import { B } from './b';\nimport type { C } from './c';\nexport class A { b: B; c: C }",
            ),
            ("b.ts", "import { A } from './a';\nexport interface B { a: A }"),
            ("c.ts", "import { A } from './a';\nexport class C extends A {}"),
        ],
        |rule| rule != "no-evidence",
    );
}

#[test]
fn a_function_lacks_evidence_only_if_no_test_can_reach_it() {
    let shop = r#"
        from html.parser import HTMLParser

        def total(x):
            return _tax(x) + 1

        def _tax(x):
            return x * 2

        def refund(x):  # trap: no-evidence
            return x - 1

        def only_skipped(x):  # trap: no-evidence
            return x - 1

        class Cart(HTMLParser):
            def __len__(self):
                return 1 + 1

            def handle_data(self, data):
                return data + ""

        class Till:
            def open(self, x):
                return x + 1

            def shut(self, x):  # trap: no-evidence
                return x + 1
        "#;
    let tests = r#"
        import pytest
        import pkg.other
        from pkg import total
        from pkg.shop import Cart, Till, only_skipped

        def test_total():
            assert (total(1), len(Cart()), Till().open(1)) == (3, 2, 2)

        @pytest.mark.skip
        def test_skipped():
            assert only_skipped(1) == 0
        "#;
    let rust = r#"
        pub fn double(x: u8) -> u8 { x * 2 }
        pub fn half(x: u8) -> u8 { x / 2 } // trap: no-evidence
        #[cfg(test)]
        mod tests {
            #[test]
            fn doubles() { assert_eq!(super::double(1) + 0, 2); }
        }
        "#;
    let script =
        "const up = (x) => x + 1;\nconst down = (x) => x - 1; // trap: no-evidence\nexport { up, down };";
    finds_just_the_marked(
        &[
            ("pkg/__init__.py", "from .shop import total"),
            ("pkg/shop.py", shop),
            ("pkg/other.py", "def total(x):  # trap: no-evidence\n    return x + 2"),
            ("examples/demo.py", "def show(x):\n    return x + 2"),
            ("vendor/theirs.py", "def theirs(x):\n    return x + 2"),
            ("tests/test_shop.py", tests),
            ("src/lib.rs", rust),
            ("steps.js", script),
            ("steps.test.js", "import { up } from './steps.js';\ntest('up', () => expect(up(1)).toBe(2));"),
        ],
        |rule| rule == "no-evidence",
    );
}

#[test]
fn subsystems_cite_their_dependencies_and_entry_points() {
    let repo = Repo::new();
    repo.write("core/__init__.py", "").write("core/money.py", "\n\ndef add(a, b):\n    return a + b");
    let main = "import sys\nfrom core.money import add\n\ndef go():\n    add(1, 2)\n\nif sys.argv:\n    go()";
    repo.write("cli/run.py", main);
    let map = answer(&repo, &["map"]);
    let named = |name: &str| list(&map["subsystems"]).iter().find(|it| it["name"] == name).unwrap();
    let needs = json!([{"subsystem": "core", "imports": 1, "file": "cli/run.py", "line": 2}]);
    assert_eq!((&named("cli")["depends_on"], &named("core")["depends_on"]), (&needs, &json!([])));
    let entry = |name: &str| {
        let entry = &named(name)["entry_points"][0];
        format!("{}:{} {}", text(&entry["file"]), entry["line"], text(&entry["why"]))
    };
    assert_eq!(entry("cli"), "cli/run.py:4 runs when its file is started");
    assert_eq!(entry("core"), "core/money.py:2 used by 1 file of other subsystems");
}
