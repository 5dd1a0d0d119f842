//! Which files recent commits changed. It counts commits, so the clock has no say.

use claimant_workspace::git::Git;
use claimant_workspace::project::Workspace;
use foldhash::HashMap;

const MOST_COMMITS: &str = "--max-count=500";
/// A commit that changes more has moved or reformatted them.
const MOST_FILES: usize = 100;

#[derive(Default)]
pub struct Churn {
    pub commits: usize,
    /// The commits that changed each file, by their positions.
    by_file: HashMap<String, Vec<usize>>,
}

impl Churn {
    /// Empty outside a repository.
    pub fn of(workspace: &Workspace) -> anyhow::Result<Self> {
        let Some(git) = Git::at(&workspace.root) else { return Ok(Self::default()) };
        let mut args =
            vec!["log", "-z", "--format=%x01%P", "--name-only", "--relative", "--no-renames", "--no-merges"];
        args.extend(["--no-show-signature", "--no-follow", "--ignore-missing", MOST_COMMITS, "HEAD", "--"]);
        args.extend((workspace.root != workspace.repository()).then_some("."));
        Ok(Self::parse(&git.run(&args)?))
    }

    /// Each commit is a mark, its parents and its files. The first commit adds files, and changes none.
    fn parse(log: &str) -> Self {
        let mut churn = Self::default();
        let commits = log.split('\x01').filter_map(|commit| commit.split_once('\0'));
        for (_, files) in commits.filter(|(parents, _)| !parents.is_empty()) {
            let files: Vec<_> = files.strip_prefix('\n').unwrap_or(files).split_terminator('\0').collect();
            for file in files.iter().filter(|_| files.len() <= MOST_FILES) {
                churn.by_file.entry((*file).to_owned()).or_default().push(churn.commits);
            }
            churn.commits += 1;
        }
        churn
    }

    pub fn of_file(&self, file: &str) -> &[usize] {
        self.by_file.get(file).map_or(&[], Vec::as_slice)
    }
}
