//! `ci`: each check that the repository has, none of which can stop another.

use std::str::FromStr;

use claimant_claims::verdict::Verdict;
use claimant_claims::verify::assess;
use claimant_gates::check::Request;
use claimant_languages::Adapters;
use claimant_mutation::grade::{self, By, grade};
use claimant_spec::{Folders, Homes, Spec};
use claimant_workspace::cache::digest;
use claimant_workspace::config::Config;
use claimant_workspace::finding::{Finding, Severity};
use claimant_workspace::git::Git;
use claimant_workspace::problem::{Problem, Problems, did_you_mean};
use claimant_workspace::progress::Progress;
use claimant_workspace::project::Workspace;
use claimant_workspace::shard::Shard;

use crate::base::{self, Base};
use crate::policy::Comparison;
use crate::report::{Part, Report, Tally};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Check {
    Policy,
    Verify,
    Gates,
    Spec,
    Grade,
}

/// In the order of the report, each under the name of its command.
const CHECKS: [(Check, &str); 5] = [
    (Check::Policy, "policy"),
    (Check::Verify, "verify"),
    (Check::Gates, "check"),
    (Check::Spec, "spec"),
    (Check::Grade, "grade"),
];

impl FromStr for Check {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let names = CHECKS.map(|(_, name)| name);
        let unknown = || {
            format!("there is no check `{text}`{}; they are {}", did_you_mean(text, names), names.join(", "))
        };
        CHECKS.iter().find(|(_, name)| *name == text).map(|(check, _)| *check).ok_or_else(unknown)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub base: Option<String>,
    /// If empty, all that the repository has.
    pub only: Vec<Check>,
    pub shard: Option<Shard>,
}

/// The `ci` section of `claimant.yaml`.
#[derive(Default)]
pub(crate) struct Settings {
    skip: Vec<Check>,
    lenient: bool,
    grade_by: By,
}

struct Run<'a> {
    workspace: &'a Workspace,
    adapters: &'a Adapters,
    settings: Settings,
    options: &'a Options,
    base: anyhow::Result<Option<Base>>,
    progress: &'a dyn Progress,
}

pub fn run(
    workspace: &Workspace,
    adapters: &Adapters,
    options: &Options,
    progress: &dyn Progress,
) -> anyhow::Result<Report> {
    let git = Git::at(&workspace.root);
    let head = git.as_ref().map_or(Ok(None), Git::head);
    let commit = if options.shard.is_some() || options.base.is_some() {
        Some(
            head?
                .ok_or_else(|| Problem::new("`--shard` and `--base` need a git repository with a commit"))?,
        )
    } else {
        // The checks that need a base report git's failure, and the others still run.
        head.ok().flatten()
    };
    let edits = git
        .as_ref()
        .filter(|_| commit.is_some())
        .map(|git| git.run(&["diff-index", "--patch", "--full-index", "HEAD", "--"]));
    let uncommitted = edits.transpose()?.filter(|edits| !edits.is_empty()).map(|edits| digest(&edits));
    let base = git.map_or(Ok(None), |git| base::find(&git, options.base.as_deref()));
    let run =
        Run { workspace, adapters, settings: Settings::read(&workspace.config)?, options, base, progress };

    let chosen = CHECKS.into_iter().enumerate().filter(|(_, (check, _))| run.wants(*check));
    let mut parts: Vec<_> = chosen.map(|(at, (check, name))| run.part(at, check, name)).collect();
    let Some(last) = parts.pop() else {
        return Err(Problem::new("every check is skipped").help("take one out of `skip` under `ci`").into());
    };
    // No answer is whole if an adapter failed on the way to it.
    parts.push(last.despite(Problems(adapters.faults().map(Problem::new).collect())));
    let claimant = env!("CARGO_PKG_VERSION").into();
    let (folder, base) = (workspace.prefix(), run.base.ok().flatten());
    let report = Report { claimant, commit, uncommitted, folder, base, shard: options.shard, parts };
    Ok(report.settled())
}

impl Run<'_> {
    fn wants(&self, check: Check) -> bool {
        if !self.options.only.is_empty() {
            return self.options.only.contains(&check);
        }
        let is_configured = match check {
            Check::Policy | Check::Verify | Check::Gates => true,
            Check::Spec => !Homes::find(self.workspace).is_ok_and(|homes| homes.is_empty()),
            Check::Grade => self.workspace.config.stated.contains("grade"),
        };
        is_configured && !self.settings.skip.contains(&check)
    }

    fn part(&self, position: usize, check: Check, name: &str) -> Part {
        // A check that cannot be divided falls to one shard.
        let is_ours = self.options.shard.is_none_or(|shard| position % shard.count + 1 == shard.index);
        let (workspace, adapters, empty) = (self.workspace, self.adapters, Part::empty(name));
        let part = match (check, &self.base) {
            (Check::Verify, _) => self.claims(),
            (Check::Grade, Ok(Some(base))) => self.changed_code(base, empty.clone()),
            _ if !is_ours => return empty,
            (Check::Policy, Ok(Some(base))) => Ok(self.policy(base, empty.clone())),
            (Check::Policy | Check::Grade, Ok(None)) => return without_base(empty),
            (Check::Policy | Check::Grade, Err(error)) => return empty.despite(error.into()),
            (Check::Gates, _) => claimant_evidence::check(workspace, adapters, &Request::default())
                .map(|it| Part::of(it.to_findings())),
            (Check::Spec, _) => self.specs(empty.clone()),
        };
        let mut part = part.unwrap_or_else(|error| empty.despite((&error).into()));
        part.findings.source = name.to_owned();
        part
    }

    /// Every claim is judged on every run. The cache, which knows what each rests on, is what spares the work.
    fn claims(&self) -> anyhow::Result<Part> {
        let (report, problems) = assess(self.workspace, self.adapters, self.options.shard, self.progress)?;
        let complete = report.claims.iter().all(|checked| checked.verdict != Verdict::ENVIRONMENT);
        Ok(Part { complete, ..Part::of(report.findings(self.settings.lenient)) }.despite(problems))
    }

    fn specs(&self, mut part: Part) -> anyhow::Result<Part> {
        let (workspace, homes) = (self.workspace, Homes::find(self.workspace)?);
        let (specs, problems) = match homes.is_empty() {
            // It was asked for by name, and loading says what is missing.
            true => (vec![Spec::load(workspace, self.adapters, &Folders::default())?], Problems::default()),
            false => homes.load(workspace, self.adapters),
        };
        for findings in specs.iter().map(|spec| spec.shared_findings(workspace)) {
            part.findings.found.extend(findings.found);
            part.findings.passed.extend(findings.passed);
        }
        Ok(part.despite(problems))
    }

    fn policy(&self, base: &Base, mut part: Part) -> Part {
        let comparison =
            Comparison { workspace: self.workspace, adapters: self.adapters, base: &base.commit };
        let (rules, claims) = rayon::join(|| comparison.rules(), || comparison.claims());
        for found in [rules, claims] {
            match found {
                Ok(found) => part.findings.found.extend(found),
                Err(error) => part = part.despite((&error).into()),
            }
        }
        part
    }

    fn changed_code(&self, base: &Base, mut part: Part) -> anyhow::Result<Part> {
        let git = Git::at(&self.workspace.root).expect("a base is a commit of its repository");
        let changed: Vec<_> =
            git.changed_since(&base.commit)?.iter().map(|it| self.workspace.root.join(it)).collect();
        let mut tally = Tally::default();
        for project in &self.workspace.projects {
            let paths: Vec<_> = changed.iter().filter(|path| project.holds(path)).cloned().collect();
            if paths.is_empty() {
                continue;
            }
            let (since, shard, by) = (Some(base.commit.clone()), self.options.shard, self.settings.grade_by);
            let options = grade::Options { paths, since, shard, by, ..grade::Options::default() };
            match grade(self.workspace, self.adapters, &options, self.progress) {
                Ok(graded) => {
                    let totals = graded.totals();
                    tally = tally.and(Tally {
                        noticed: totals.noticed(),
                        scored: totals.scored(),
                        min: graded.min,
                    });
                    let of_mutants = graded.findings().found.into_iter().filter(|it| it.place.is_some());
                    part.findings.found.extend(of_mutants);
                }
                Err(error) => part = part.despite((&error).into()),
            }
        }
        Ok(Part { mutants: Some(tally), ..part })
    }
}

fn without_base(mut part: Part) -> Part {
    let message = "there is no earlier commit to compare with".into();
    part.findings
        .found
        .push(Finding::new(Severity::Note, "no-base", None, "", message).help("name one with `--base`"));
    part
}

impl Settings {
    pub(crate) fn read(config: &Config) -> Result<Self, Problem> {
        let mut settings = Self::default();
        let Some(section) = config.section("ci") else { return Ok(settings) };
        for (field, value) in section.fields("`ci`", &["skip", "lenient", "grade_by"])? {
            match field {
                "lenient" => settings.lenient = value.flag("`lenient`")?,
                "grade_by" => {
                    settings.grade_by = match value.text("`grade_by`")? {
                        "tests" => By::Tests,
                        "claims" => By::Claims,
                        "both" => By::Both,
                        _ => return Err(value.problem("`grade_by` is `tests`, `claims` or `both`")),
                    }
                }
                _ => {
                    let checks = value.texts("`skip`")?.into_iter().map(|name| name.parse());
                    settings.skip =
                        checks.collect::<Result<_, String>>().map_err(|why| value.problem(why))?;
                    // Else one line could hide all that the same change takes away.
                    if settings.skip.contains(&Check::Policy) {
                        return Err(value
                            .problem("`policy` cannot be skipped here")
                            .help("use `--only` in the workflow"));
                    }
                }
            }
        }
        Ok(settings)
    }
}
