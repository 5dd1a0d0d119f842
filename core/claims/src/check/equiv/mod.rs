//! Comparing two implementations: on the same inputs, and on each other's claims. Nothing is recorded.

mod carry;
mod comparison;
mod crossing;
pub(super) mod layout;
mod likeness;
mod overlap;
mod sides;
mod stand_in;
mod variables;

use claimant_workspace::conclusion::Conclusion;
use claimant_workspace::problem::Problem;
use claimant_workspace::progress::Progress;
use claimant_workspace::project::Workspace;

pub use self::comparison::{Agreement, Conduct};
pub use self::crossing::Crossed;
use self::sides::{Address, Side};
pub(super) use self::stand_in::StandIn;
pub use self::variables::{Source, Variable};
use super::Ruling;
use super::schedule::Labs;
use crate::catalog::Catalog;
use crate::claim::Terms;
use crate::trial::Effort;
use crate::verdict::Verdict;
use claimant_languages::Adapters;

/// What the first and the second implementation are called in reports.
pub const LABELS: [&str; 2] = ["A", "B"];

pub struct Question<'a> {
    /// Each as `[FOLDER::]KEY[@REVISION]`.
    pub sides: [&'a str; 2],
    /// Its domains, premise, tolerance and effects. Its statement is not read.
    pub terms: Terms,
    pub effort: Effort,
}

pub struct Compared {
    pub sides: [Implementation; 2],
    pub agreement: Agreement,
    pub claims: Vec<Crossed>,
}

pub struct Implementation {
    pub key: String,
    pub project: String,
    pub language: String,
    /// As it was asked for.
    pub revision: Option<String>,
}

impl Compared {
    pub fn conclusion(&self) -> Conclusion {
        let verdict = &self.agreement.ruling.verdict;
        let mut rulings = self.claims.iter().flat_map(|crossed| &crossed.rulings);
        if *verdict == Verdict::ENVIRONMENT || rulings.any(|found| found.verdict == Verdict::ENVIRONMENT) {
            Conclusion::CouldNotRun
        } else if self.claims.iter().any(Crossed::is_one_sided) {
            Conclusion::Failed
        } else if verdict.is_supported() {
            Conclusion::Passed
        } else if [Verdict::BAD_DOMAIN, Verdict::BAD_STATEMENT, Verdict::BAD_IMPORT].contains(verdict) {
            Conclusion::CouldNotRun
        } else {
            Conclusion::Failed
        }
    }
}

pub fn run(
    workspace: &Workspace,
    adapters: &Adapters,
    question: &Question<'_>,
    progress: &dyn Progress,
) -> anyhow::Result<Compared> {
    let config = question.effort.config(workspace);
    let addresses = both(question.sides, Address::parse)?;
    let opened = both(addresses.each_ref(), |address| address.open(workspace, adapters))?;
    let workspaces = opened.each_ref().map(|opened| opened.workspace().unwrap_or(workspace));
    let catalogs = both(workspaces, |workspace| Catalog::load_all(workspace, adapters))?;
    let found = both([0, 1], |at| addresses[at].find(&catalogs[at]))?;
    let [ours, theirs] = found.each_ref().map(|(catalog, function)| (&catalog.project.root, &function.key));
    if ours == theirs {
        let problem = Problem::new(format!("both sides name `{}`", ours.1));
        return Err(problem.help("name another function, or an earlier one as KEY@REVISION").into());
    }

    let labs = [0, 1].map(|at| Labs::new(workspaces[at], found[at].0, &config));
    let sides = both([0, 1], |at| Side::open(&labs[at], &found[at].1, question))?;
    let agreement = comparison::run(&sides, question);
    let claims = crossing::run(&sides, question, progress);
    let describe = |at: usize| Implementation {
        key: sides[at].function.key.clone(),
        project: addresses[at].folder.map_or_else(|| found[at].0.project.name.clone(), str::to_owned),
        language: sides[at].lab.language().to_owned(),
        revision: addresses[at].revision.map(str::to_owned),
    };
    Ok(Compared { sides: [0, 1].map(describe), agreement, claims })
}

fn both<T, U, E>([first, second]: [T; 2], mut work: impl FnMut(T) -> Result<U, E>) -> Result<[U; 2], E> {
    Ok([work(first)?, work(second)?])
}

/// A reason why a function cannot be run at all.
fn as_problem(side: &str, ruling: &Ruling) -> Problem {
    let problem =
        Problem::new(format!("cannot run `{side}`: {}", ruling.reason.as_deref().unwrap_or_default()));
    Problem { help: ruling.advice.clone(), ..problem }
}
