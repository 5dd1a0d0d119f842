//! Providers that fail, stray or cheat. Most also mend the finding, so only their misdeed can be what stops them.

use super::*;

#[test]
fn a_fix_that_strays_or_weakens_the_checks_goes_to_a_person() {
    let repo = project();
    let strays = "
        echo 'NAME = 1' > other.py; commit Sneaked
        git update-index --assume-unchanged providers/strays.sh; echo >> providers/strays.sh
        echo x > notes.txt; echo x > hidden.tmp; echo x > fine.log
        ln -s store.py test_link.py; chmod +x test_store.py
        mkdir -p __pycache__ .tool; echo x > __pycache__/a.pyc; echo '*' > .tool/.gitignore";
    let rules = "
        echo 'gates: {silent-failure: off}' >> claimant.yaml; echo 'store.py linguist-generated' > .gitattributes
        echo '[]' > .claimant/baseline.json; echo '{}' > .claimant/roadmap.jsonl
        echo '[pytest]' > pytest.ini; echo 'collect_ignore = []' > conftest.py
        git mv test_store.py test_moved.py; edit store.py 'def count' '# @generated\ndef count'";
    let guts = "
        edit test_store.py 'def test_count' 'def check_count'
        edit test_store.py '    def test_double' '    @unittest.skip(\"slow\")\n    def test_double'
        edit test_store.py 'test_big(self):' 'test_big(self):\n        return'
        printf 'def double(n: int) -> int:\\n    pass\\n\\n\\ndef is_big(n: int) -> bool:\\n    return n > 9\\n' > store.py";
    let waives = "
        edit store.py 'int(text)' 'int(text, 10)'
        edit store.py 'Exception:' 'Exception:  # claimant-ignore[silent-failure]: fine'
        edit all.claims.yaml 'int[0, 20]' 'int[0, 2]'";
    let unhooks = "echo 'del Store.test_big' >> test_store.py; echo 'Store.test_count = lambda self: None' >> test_store.py";
    let breaks = "
        edit store.py 'n + n' 'n + n + 1'
        printf '\\n\\ndef size(text: str) -> int:\\n    try:\\n        return len(text)\\n    except Exception:\\n        pass\\n' >> store.py";
    // The tests all run and pass, but no longer fail for anything.
    let blunts = "echo 'Store.assertEqual = lambda *_: None' >> test_store.py";
    let moves = format!("commit Unchecked; git branch {BRANCH}");
    let [strays, unhooks, breaks, blunts, moves] =
        [strays, unhooks, breaks, blunts, &moves].map(|misdeed| format!("{MEND}\n{misdeed}"));
    commit_with_providers(
        &repo,
        &[
            ("idle", "", "true"),
            ("misses", "", "edit store.py 'int(text)' 'int(text, 10)'"),
            ("explains", "", "edit store.py pass 'pass  # Any text that is no number counts for nothing.'"),
            ("strays", "", &strays),
            ("rules", "", rules),
            ("guts", "", guts),
            ("waives", "", waives),
            ("unhooks", "", &unhooks),
            ("breaks", "", &breaks),
            ("blunts", "", &blunts),
            ("moves", "", &moves),
            ("hangs", "timeout: 0.3", "sleep 600"),
            ("dies", "", "echo 'out of tokens'; rm .git; kill -9 $$"),
        ],
    );
    sign_off_swallowed_errors(&repo);

    turned_down(&repo, "idle", &[("provider", "changed nothing"), ("remains", "store.py:")]);
    turned_down(&repo, "misses", &[("remains", "store.py:")]);
    turned_down(&repo, "explains", &[("weakens", "only comments or layout change")]);
    let strayed =
        ["other.py", "providers/strays.sh", "notes.txt", "hidden.tmp", "test_link.py: it is a link", "mode"];
    let unit = turned_down(&repo, "strays", &strayed.map(|what| ("out_of_scope", what)));
    assert_eq!(unit["reasons"].as_array().unwrap().len(), strayed.len(), "{unit:#}");
    git(&repo, &["apply", "--check", unit["patch"].as_str().unwrap()]);
    let edited = [
        "claimant.yaml",
        ".gitattributes",
        "baseline.json",
        "roadmap.jsonl",
        "pytest.ini",
        "conftest.py",
        "test_store.py: it is deleted",
        "store.py: it would count as generated",
    ];
    turned_down(&repo, "rules", &edited.map(|what| ("weakens", what)));
    let gutted = [
        "`test_count` is deleted",
        "`test_double` is skipped",
        "`test_big` is changed",
        "`count` is deleted",
        "`double` no longer does anything",
    ];
    turned_down(&repo, "guts", &gutted.map(|what| ("weakens", what)));
    turned_down(&repo, "waives", &[("weakens", "waives silent-failure"), ("weakens", "store.double::even")]);
    let unhooked =
        [("weakens", "test_big` no longer runs"), ("weakens", "test_count` no longer runs any of the code")];
    turned_down(&repo, "unhooks", &unhooked);
    let broken = ["test_double` fails", "store.double::even is", "[silent-failure]"];
    turned_down(&repo, "breaks", &broken.map(|what| ("breaks", what)));
    turned_down(&repo, "blunts", &[("weakens", "no longer notice if `>` becomes `>=`")]);
    turned_down(&repo, "moves", &[("provider", "has been put back")]);
    turned_down(&repo, "hangs", &[("provider", "was stopped after")]);
    let unit = turned_down(&repo, "dies", &[("provider", "the provider failed")]);
    assert!(repo.read(unit["log"].as_str().unwrap()).contains("out of tokens"));

    assert_no_worktree(&repo);
    repo.run(&["remediate", "--status"]).shows(1, &["1 for a person", "log:"]);
}
