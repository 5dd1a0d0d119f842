//! Fixes that are kept, and what their providers are told.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::*;

#[test]
fn a_good_fix_is_one_commit_and_the_checkout_stays_as_it_was() {
    let mut repo = project();
    let seen = repo.root.parent().unwrap().to_owned();
    repo.set_env("SEEN", seen.to_str().unwrap());
    repo.replace("test_store.py", "(3), 6)", "(3), 7)");
    let script = format!(
        "cat > \"$SEEN/brief.md\"; cp \"$CLAIMANT_BRIEF_JSON\" \"$SEEN/brief.json\"; echo >> \"$SEEN/runs\"
         {MEND}; commit First; edit store.py 'n + n' '2 * n'"
    );
    commit_with_providers(&repo, &[("agent", "", &script)]);
    repo.run(&["verify"]).shows(0, &[]);
    repo.commit();
    repo.run(&["remediate"]).shows(2, &["not signed off"]);
    repo.run(&["remediate", "--status"]).shows(2, &["not signed off"]);

    let map = repo.json(&["map"]).json;
    let id = map["units"][0]["id"].as_str().unwrap();
    let title = "$(touch pwned) `touch pwned`";
    repo.run(&["roadmap", "edit", id, "--title", title, "--note", "Be brief\n## Rules", "--by", "Ada"])
        .shows(0, &[]);
    sign_off_swallowed_errors(&repo);
    for hook in ["post-checkout", "pre-commit", "reference-transaction"] {
        let hook = format!(".git/hooks/{hook}");
        repo.write(&hook, "#!/bin/sh\ntouch \"$SEEN/hooked\"");
        fs::set_permissions(repo.root.join(hook), PermissionsExt::from_mode(0o755)).unwrap();
    }
    repo.replace("claimant.yaml", "sh providers/agent.sh", "exit 1")
        .write("other.py", "NAME = 2")
        .git(&["add", "other.py"]);
    let checkout = || {
        let index = fs::read(repo.root.join(".git/index")).unwrap();
        (index, git(&repo, &["--no-optional-locks", "status", "--porcelain=2", "--branch", "--ignored"]))
    };
    let before = checkout();

    repo.run(&["remediate", "--provider", "agnet"]).shows(2, &["did you mean `agent`"]);
    repo.run(&["remediate", "nonesuch"]).shows(2, &["no unit `nonesuch`"]);
    let notes =
        ["1 committed", "uncommitted changes (claimant.yaml and 1 more)", "1 of the tests failed before"];
    repo.run(&["remediate", "--provider", "agent"]).shows(0, &notes);
    assert_eq!(checkout(), before);
    assert!(!seen.join("hooked").exists());
    assert_no_worktree(&repo);

    let log = git(&repo, &["log", "--format=%B", "--name-only", &format!("..{BRANCH}")]);
    assert!(log.starts_with(&format!("Remediate: {title}\n")), "{log}");
    assert!(
        log.contains(&format!("Claimant-Unit: {id}\n")) && log.contains("Claimant-Provider: agent\n"),
        "{log}"
    );
    assert!(log.ends_with("\n\n.claimant/records/store.double.yaml\nstore.py"), "{log}");
    let markdown = fs::read_to_string(seen.join("brief.md")).unwrap();
    assert!(
        markdown.contains("    Be brief\n    ## Rules\n") && markdown.contains("silent-failure: "),
        "{markdown}"
    );
    let json: Json = serde_json::from_slice(&fs::read(seen.join("brief.json")).unwrap()).unwrap();
    assert_eq!(
        [&json["title"], &json["files"][0], &json["findings"][0]["work"]],
        [title, "store.py", "mend"]
    );

    // The branch alone says what is done.
    repo.remove(".git/claimant");
    let again = repo.json(&["remediate", "--provider", "agent", "--retry"]).exits(0).json.clone();
    assert!(again["ahead"] == 1 && again["units"][0]["state"] == "committed", "{again:#}");
    assert_eq!(fs::read_to_string(seen.join("runs")).unwrap(), "\n");
}

#[test]
fn a_refuted_claim_is_mended_from_its_counterexample() {
    let repo = Repo::new();
    repo.write("half.py", "def half(n: int) -> int:\n    return (n + 1) // 2");
    repo.claims(&[("half.half::at_most", "2 * f(n) <= n", "domain: {n: 'int[0, 20]'}")]);
    let mends = "grep -q '^    n = 1$' \"$CLAIMANT_BRIEF\"; edit half.py '(n + 1)' n";
    let misses = "edit half.py '(n + 1)' '(n + 2)'";
    repo.run(&["verify"]).shows(1, &[]);
    commit_with_providers(&repo, &[("mends", "", mends), ("misses", "", misses)]);
    sign_off(&repo, &["map"], |finding| finding["class"] == "defect");

    turned_down(&repo, "builtin", &[("remains", "half.half::at_most")]);
    turned_down(&repo, "misses", &[("remains", "half.half::at_most")]);
    repo.run(&["remediate", "--provider", "mends"]).shows(0, &["1 committed", "no test ran before the fix"]);
    repo.git(&["merge", "-q", BRANCH]).run(&["verify", "--check"]).shows(0, &[]);
}

#[test]
fn the_worktrees_code_runs_and_not_an_editable_install_of_the_checkout() {
    let mut repo = Repo::new();
    repo.write("lib/pyproject.toml", "").write("app/pyproject.toml", "").write("pyproject.toml", "");
    repo.write("lib/store.py", &project().read("store.py"));
    repo.write("app/test_store.py", &project().read("test_store.py"));
    // As an editable install does, this leads to the user's own checkout.
    let installed = repo.root.join("lib");
    repo.set_env("PYTHONPATH", installed.to_str().unwrap());
    let script = "edit lib/store.py '        pass' '        raise'; edit lib/store.py 'n > 9' 'n > 10'
                  python3 -c 'import store; assert not store.is_big(10)'";
    commit_with_providers(&repo, &[("breaks", "", script)]);
    sign_off_swallowed_errors(&repo);
    turned_down(&repo, "breaks", &[("breaks", "test_big` fails")]);
}

#[test]
fn the_built_in_provider_does_what_it_can_and_another_does_the_rest() {
    let repo = Repo::new();
    // No result of `stamp` can be pinned, since it reads a clock.
    repo.write(
        "lib.py",
        "
        import time


        def is_big(n: int) -> bool:
            return n > 9


        def stamp(n: int) -> float:
            return time.time() + n
        ",
    );
    repo.write("specs/lib.md", "### Requirement: Loads\n\nIt SHALL load.");
    repo.write(
        "test_lib.py",
        "
        # Capability: lib
        import unittest

        import lib


        class Lib(unittest.TestCase):
            # Requirement: Loads
            # Scenario: Has a name
            # WHEN it is imported
            # THEN it has a name
            def test_name(self):
                self.assertEqual(lib.__name__, 'lib')
        ",
    );
    let adds =
        |body: &str| format!("printf '\\n    def test_stamp(self):\\n        {body}\\n' >> test_lib.py");
    let (calls, tests) = (adds("lib.stamp(1)"), adds("self.assertGreater(lib.stamp(10**12), 10**12)"));
    let untags = "sed '/^    # /d' test_lib.py > t; mv t test_lib.py";
    commit_with_providers(&repo, &[("calls", "", &calls), ("tests", "", &tests), ("untags", "", untags)]);
    sign_off(&repo, &["map"], |_| true);
    let units = repo.json(&["remediate", "--status"]).json["units"].clone();
    let [code, spec] = [0, 1].map(|at| units[at]["id"].as_str().unwrap());

    repo.run(&["remediate", spec, "--provider", "untags"]).shows(1, &["fewer of the spec's scenarios"]);
    let partly = ["1 committed, 1 partly fixed", "1 of 2 findings gone", "remains: lib.py:8"];
    repo.run(&["remediate"]).shows(1, &partly);
    assert!(
        git(&repo, &["show", &format!("{BRANCH}:specs/lib.md")]).contains("\"Has a name\" → test_lib.py")
    );
    repo.run(&["remediate", "--provider", "calls"]).shows(1, &partly);
    repo.run(&["remediate", &code[..6], "--provider", "tests"]).shows(0, &["2 committed", "has 3 commits"]);
}
