//! The user's repository, of which only the branch is ever changed.

use std::path::{Path, PathBuf};

use anyhow::Context;
use claimant_workspace::git::Git;
use claimant_workspace::problem::Problem;
use claimant_workspace::project::Workspace;
use claimant_workspace::shutdown;

pub const BRANCH: &str = "claimant/remediate";
const BRANCH_REF: &str = "refs/heads/claimant/remediate";

pub const UNIT_TRAILER: &str = "Claimant-Unit";
pub const SIGN_OFF_TRAILER: &str = "Claimant-Sign-Off";
pub const PROVIDER_TRAILER: &str = "Claimant-Provider";
pub const REMAINING_TRAILER: &str = "Claimant-Remaining";

/// No hook or monitor runs, and a checkout is whole.
const PLAIN: [&str; 6] =
    ["-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "-c", "core.sparseCheckout=false"];
const ANONYMOUS: [&str; 4] = ["-c", "user.name=claimant", "-c", "user.email=claimant@localhost"];

pub struct Repository {
    pub top: PathBuf,
    /// Where claimant was started.
    pub start: PathBuf,
    /// The folder of git's own that all its worktrees share.
    pub common: PathBuf,
    /// The commit that `HEAD` had when it was opened.
    pub base: String,
}

/// Where the next fix goes.
pub struct Tip {
    pub commit: String,
    /// The branch's own commit, which is another if it has been merged.
    pub branch: Option<String>,
}

/// A commit that an earlier run made.
pub struct Kept {
    pub commit: String,
    pub unit: String,
    pub provider: String,
    pub remaining: usize,
}

pub struct ListedWorktree {
    pub path: String,
    /// Such as `detached` and `locked REASON`.
    pub facts: Vec<String>,
}

/// Its output, without the last line break.
pub fn git(folder: &Path, args: &[&str]) -> anyhow::Result<String> {
    let git =
        Git::at(folder).with_context(|| format!("{} is no longer in a repository", folder.display()))?;
    let output = git.run(&[&PLAIN, args].concat()).with_context(|| format!("in `git {}`", args[0]))?;
    Ok(output.trim_end_matches('\n').to_owned())
}

impl Repository {
    pub fn of(workspace: &Workspace) -> anyhow::Result<Self> {
        let top = workspace.repository().to_owned();
        let base = Git::at(&top).map_or(Ok(None), |git| git.head())?.ok_or_else(|| {
            Problem::new("`remediate` needs a git repository with a commit").help("commit the code first")
        })?;
        let common = top.join(git(&top, &["rev-parse", "--git-common-dir"])?).canonicalize()?;
        Ok(Self { top, start: workspace.start.clone(), common, base })
    }

    pub fn git(&self, args: &[&str]) -> anyhow::Result<String> {
        git(&self.top, args)
    }

    pub fn branch(&self) -> anyhow::Result<Option<String>> {
        let refs = self.git(&["for-each-ref", "--format=%(refname) %(objectname)", BRANCH_REF])?;
        Ok(refs.lines().find_map(|line| line.strip_prefix(BRANCH_REF)?.strip_prefix(' ')).map(str::to_owned))
    }

    /// The branch if it has commits of its own, whoever made them. Otherwise the base.
    pub fn tip(&self) -> anyhow::Result<Tip> {
        let branch = self.branch()?;
        let commit = match &branch {
            Some(branch) if self.commits_between(&self.base, branch)? > 0 => branch,
            _ => &self.base,
        };
        Ok(Tip { commit: commit.clone(), branch })
    }

    /// How many `later` has that `earlier` lacks.
    pub fn commits_between(&self, earlier: &str, later: &str) -> anyhow::Result<usize> {
        Ok(self.git(&["rev-list", "--count", &format!("{earlier}..{later}"), "--"])?.parse()?)
    }

    /// Those that the tip or the base has for the sign-off, the latest first.
    pub fn kept(&self, tip: &Tip, sign_off: &str) -> anyhow::Result<Vec<Kept>> {
        let value = |key| format!("%x00%(trailers:key={key},valueonly,separator=%x2C)");
        let values = [UNIT_TRAILER, PROVIDER_TRAILER, REMAINING_TRAILER].map(value).concat();
        let (format, grep) =
            (format!("--format=%H{values}"), format!("--grep={SIGN_OFF_TRAILER}: {sign_off}"));
        let options = ["log", "--no-show-signature", "--topo-order", "--fixed-strings", &grep, &format];
        let log = self.git(&[&options[..], &[&tip.commit, &self.base, "--"]].concat())?;
        let read = |line: &str| {
            let mut fields = line.split('\0').map(str::to_owned);
            let mut field = || fields.next();
            Some(Kept {
                commit: field()?,
                unit: field()?,
                provider: field()?,
                remaining: field()?.parse().ok()?,
            })
        };
        Ok(log.lines().filter_map(read).collect())
    }

    /// A commit that no branch has yet.
    pub fn commit(&self, tree: &str, parent: &str, message: &str) -> anyhow::Result<String> {
        let is_known =
            ["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"].iter().all(|it| self.git(&["var", it]).is_ok());
        let identity: &[_] = if is_known { &[] } else { &ANONYMOUS };
        self.git(&[identity, &["commit-tree", tree, "-p", parent, "-m", message]].concat())
    }

    /// Moves the branch, unless it is checked out or is no longer at `from`. None stands for no branch.
    pub fn move_branch(&self, from: Option<&str>, to: Option<&str>) -> anyhow::Result<()> {
        self.refuse_checked_out()?;
        let from = from.unwrap_or_default();
        let change = to.map_or(["-d", BRANCH_REF, from], |to| [BRANCH_REF, to, from]);
        let _alive = shutdown::uninterrupted();
        let moved =
            self.git(&[&["update-ref", "--no-deref", "-m", "claimant remediate"], &change[..]].concat());
        moved
            .map(drop)
            .with_context(|| format!("cannot move {BRANCH}; if someone has added to it, run again"))
    }

    pub fn refuse_checked_out(&self) -> anyhow::Result<()> {
        let fact = format!("branch {BRANCH_REF}");
        match self.worktrees()?.iter().find(|it| it.facts.contains(&fact)) {
            Some(worktree) => Err(Problem::new(format!("{BRANCH} is checked out in {}", worktree.path))
                .help("switch to another branch there, so that it can be moved")
                .into()),
            None => Ok(()),
        }
    }

    pub fn worktrees(&self) -> anyhow::Result<Vec<ListedWorktree>> {
        let read = |entry: &str| {
            let mut lines = entry.split('\0');
            let path = lines.next()?.strip_prefix("worktree ")?.to_owned();
            Some(ListedWorktree { path, facts: lines.map(str::to_owned).collect() })
        };
        Ok(self.git(&["worktree", "list", "--porcelain", "-z"])?.split("\0\0").filter_map(read).collect())
    }

    /// The files that are staged, edited or untracked, from the top.
    pub fn uncommitted(&self) -> anyhow::Result<Vec<String>> {
        let status =
            ["--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "--untracked-files"];
        Ok(self.git(&status)?.split('\0').filter_map(|line| line.get(3..)).map(str::to_owned).collect())
    }
}
