//! `remediate`, with real git and real providers.

mod branch;
mod dishonest;
mod honest;
mod whole_way;

use serde_json::Value as Json;

use crate::support::Repo;

const BRANCH: &str = "claimant/remediate";
/// Mends the one finding of `store.py`, in [`project`].
const MEND: &str = "edit store.py '        pass' '        raise'";
/// `edit FILE OLD NEW`, for the providers' scripts.
const PRELUDE: &str = r#"set -e
edit() { python3 -c 'import sys; f, a, b = sys.argv[1:]; t = open(f).read(); assert a in t; open(f, "w").write(t.replace(a, b))' "$@"; }
commit() { git add -A; git -c user.name=P -c user.email=p@example.com -c commit.gpgsign=false commit -qm "$1"; }
"#;

/// A swallowed error in `store.py`, with tests and a claim around it.
fn project() -> Repo {
    let repo = Repo::new();
    repo.write(
        "store.py",
        "
        def count(text: str) -> int:
            try:
                return int(text)
            except Exception:
                pass


        def double(n: int) -> int:
            return n + n


        def is_big(n: int) -> bool:
            return n > 9
        ",
    );
    repo.write(
        "test_store.py",
        "
        import unittest

        import store


        class Store(unittest.TestCase):
            def test_count(self):
                self.assertEqual(store.count('3'), 3)

            def test_double(self):
                self.assertEqual(store.double(3), 6)

            def test_big(self):
                self.assertEqual([store.is_big(9), store.is_big(10)], [False, True])
        ",
    );
    repo.write("other.py", "NAME = None").write(".gitignore", "*.tmp\n*.log");
    repo.claims(&[("store.double::even", "f(n) % 2 == 0", "domain: {n: 'int[0, 20]'}")]);
    repo
}

/// Commits everything, with a provider for each script. Each has its further fields after its name.
fn commit_with_providers(repo: &Repo, scripts: &[(&str, &str, &str)]) {
    let mut config = "solver: off\nremediate:\n  discard: ['*.log']\n  providers:\n".to_owned();
    for (name, fields, script) in scripts {
        repo.write_bytes(&format!("providers/{name}.sh"), format!("{PRELUDE}{script}\n").as_bytes());
        config += &format!("    {name}: {{command: sh providers/{name}.sh, {fields}}}\n");
    }
    repo.write("claimant.yaml", &config).commit();
}

/// Signs off the units that have a finding for which `is_wanted` holds.
fn sign_off(repo: &Repo, map: &[&str], is_wanted: impl Fn(&Json) -> bool) {
    let map = repo.json(map).json;
    let units = map["units"].as_array().unwrap().iter();
    let units = units.filter(|unit| unit["findings"].as_array().unwrap().iter().any(&is_wanted));
    let ids: Vec<_> = units.map(|unit| unit["id"].as_str().unwrap()).collect();
    assert!(!ids.is_empty(), "{map:#}");
    repo.run(&[&["roadmap", "approve", "--by", "Ada"], &ids[..]].concat()).shows(0, &[]);
    // It is an error if no unit is left.
    repo.run(&["roadmap", "deny", "--pending", "--reason", "Later", "--by", "Ada"]);
    repo.run(&["roadmap", "sign-off", "--by", "Ada"]).shows(0, &[]);
}

fn sign_off_swallowed_errors(repo: &Repo) {
    sign_off(repo, &["map"], |finding| finding["class"] == "silent_failure");
}

fn git(repo: &Repo, args: &[&str]) -> String {
    let output = repo.program("git").args(args).output().unwrap();
    assert!(output.status.success(), "git {args:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
}

/// Asserts that the provider's fix for the first unit is turned down, with a reason of each kind and fragment.
#[track_caller]
fn turned_down(repo: &Repo, provider: &str, expected: &[(&str, &str)]) -> Json {
    let unit = repo.json(&["remediate", "--provider", provider]).exits(1).json["units"][0].clone();
    assert_eq!(unit["state"], "needs_person", "{unit:#}");
    for (kind, fragment) in expected {
        let mut reasons = unit["reasons"].as_array().unwrap().iter();
        let is_given =
            reasons.any(|it| it["kind"] == *kind && it["message"].as_str().unwrap().contains(fragment));
        assert!(is_given, "{provider}: no {kind} with {fragment:?} in {unit:#}");
    }
    assert_eq!(git(repo, &["branch", "--list", BRANCH]), "");
    unit
}

#[track_caller]
fn assert_no_worktree(repo: &Repo) {
    assert_eq!(git(repo, &["worktree", "list"]).lines().count(), 1);
}
