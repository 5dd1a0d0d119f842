//! `init --hook` and `init --constitution`.

use std::path::Path;

use super::{strict, swallowing};
use crate::support::{Repo, Run};

/// `--all` has git hand the hook an index of its own.
fn commit_all(repo: &Repo, folder: &Path) -> Run {
    let args = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    repo.program("git")
        .current_dir(folder)
        .args(args)
        .args(["commit", "--all", "-m", "Try"])
        .output()
        .unwrap()
        .into()
}

#[test]
fn the_hook_stops_a_commit_in_any_worktree() {
    let repo = strict();
    repo.write("api/pyproject.toml", "").write("api/app.py", "def f(): return 1").commit();
    repo.run(&["-C", "api", "init", "--hook"]).shows(0, &["Wrote", ".git/hooks/pre-commit"]);
    repo.run(&["-C", "api", "init", "--hook"]).shows(0, &["Already set up"]);
    assert!(!repo.exists(".git/hooks/pre-push"));
    repo.git(&["worktree", "add", "-q", "../other"]);
    for folder in [repo.root.clone(), repo.root.with_file_name("other")] {
        std::fs::write(folder.join("api/app.py"), swallowing("store")).unwrap();
        commit_all(&repo, &folder).shows(1, &["app.py:4: block[silent-failure]"]);
        std::fs::write(folder.join("api/app.py"), "def f(): return 2\n").unwrap();
        commit_all(&repo, &folder).shows(0, &["no new findings"]);
    }
}

#[test]
fn nothing_that_is_there_is_replaced() {
    let repo = strict();
    repo.write("app.py", "def f(): return 1").write("hooks/pre-commit", "#!/bin/sh\nlint").commit();
    repo.git(&["config", "core.hooksPath", "hooks"]);
    let both = ["init", "--hook", "--constitution"];
    repo.run(&both).shows(0, &["Did not install hooks/pre-commit", "claimant check --staged || exit $?"]);
    assert_eq!(repo.read("hooks/pre-commit"), "#!/bin/sh\nlint\n");
    let constitution = repo.read(".claimant/constitution.md");
    assert!(
        constitution.contains("- `silent-failure`: ") && !constitution.contains("cohesion"),
        "{constitution}"
    );

    repo.write(".claimant/constitution.md", "Ours.").replace(
        "hooks/pre-commit",
        "lint",
        "claimant check --staged",
    );
    repo.run(&both).shows(0, &["Already set up"]);
    assert_eq!(repo.read(".claimant/constitution.md"), "Ours.\n");
}
