//! `--since` and `--staged` report what a change brings.

// Capability: check

use super::{Finds, check, strict, swallowing};
use crate::support::Repo;

// Requirement: Old code can adopt the gates
// Scenario: A hook judges what is committed
// GIVEN an index that differs from the working tree
// WHEN `check --staged` runs
// THEN it reports on the index
#[test]
fn staged_reads_the_index_and_nothing_else() {
    let repo = strict();
    repo.git(&["init", "-q"]);
    check(&repo, &["--staged"]).finds(0, &[]);
    repo.write("app.py", &swallowing("store"))
        .write(".gitignore", "dist/")
        .write("dist/out.py", &swallowing("built"));
    repo.git(&["add", "-A"]).git(&["add", "-f", "dist"]);
    repo.write("app.py", "x = 1").write("claimant.yaml", "gates: {silent-failure: off}");
    repo.write("untracked.py", &swallowing("send"));
    repo.run(&["check", "--staged"])
        .shows(1, &["app.py:4: block", "except Exception:", "1 blocking finding"]);

    repo.git(&["checkout", "-q", "."]).remove("untracked.py");
    check(&repo, &["--update-baseline"]).finds(0, &[]);
    check(&repo, &["--staged"]).finds(1, &["app.py:4 block silent-failure"]);
    repo.git(&["add", ".claimant"]);
    check(&repo, &["--staged"]).finds(0, &[]);

    repo.remove(".claimant").commit();
    repo.write("app.py", &(swallowing("send") + &swallowing("store")));
    check(&repo, &["--staged"]).finds(0, &[]);
    repo.git(&["add", "-A"]);
    check(&repo, &["--staged"]).finds(1, &["app.py:4 block silent-failure"]);
    repo.commit().git(&["mv", "app.py", "renamed.py"]);
    assert_eq!(check(&repo, &["--staged"]).finds(0, &[]).json["totals"]["earlier"], 2);
}

#[test]
fn since_reports_what_a_change_causes_elsewhere() {
    let repo = Repo::new();
    repo.write("old.py", &swallowing("store"));
    repo.write("cart.py", "MAX_ITEMS = 10\n\ndef is_full(count):\n    return count >= MAX_ITEMS");
    repo.write(
        "test_cart.py",
        "
        from cart import MAX_ITEMS, is_full

        def test_limit():
            assert is_full(MAX_ITEMS) is True
            assert is_full(MAX_ITEMS - 1) is False
        ",
    );
    repo.commit().git(&["branch", "trunk"]);
    check(&repo, &["--since", "trunk"]).finds(0, &[]);
    repo.remove("test_cart.py").write("new.py", &swallowing("send"));
    let brought = ["cart.py:4 warn boundary-tests", "new.py:4 warn silent-failure"];
    check(&repo, &["--since", "trunk"]).finds(0, &brought);

    // What the trunk has mended since is not this branch's doing.
    repo.commit().git(&["checkout", "-q", "trunk"]).remove("old.py").commit().git(&["checkout", "-q", "-"]);
    check(&repo, &["--since", "trunk"]).finds(0, &brought);
    repo.run(&["check", "--since", "nowhere"]).shows(2, &["there is no commit `nowhere`"]);
}
