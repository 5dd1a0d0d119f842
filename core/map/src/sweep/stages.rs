//! Each check's findings as items, with the means to say later whether an earlier item is gone.

use std::collections::BTreeMap;
use std::path::PathBuf;

use claimant_claims::catalog::Catalog;
use claimant_claims::report::at_input;
use claimant_claims::standing::{Claimed, Standing, claimed};
use claimant_claims::verdict::Stance;
use claimant_gates::audit::{Onlooker, audit};
use claimant_gates::catalogue::SYNTAX_ERROR;
use claimant_languages::Adapters;
use claimant_mutation::graded::{Graded, Tried};
use claimant_mutation::list_mutants;
use claimant_mutation::mutant::Outcome;
use claimant_spec::Homes;
use claimant_workspace::finding::{Finding, Severity};
use claimant_workspace::project::{Project, Workspace};
use foldhash::HashSet;

use crate::item::{Class, Item, Source, Survivor};
use crate::risk;

/// Asked of an item that was not found again: whether it would have been, if it were still there.
pub type Lookout = Box<dyn Fn(&Item) -> bool + Send + Sync>;

#[derive(Default)]
pub struct Harvest {
    pub items: Vec<Item>,
    /// None if the stage had nothing to read.
    pub lookout: Option<Lookout>,
    /// The files and lines of the code that it vouches for.
    pub vouched: Vec<(String, u32)>,
    /// The mutation score of each file that has one.
    pub grades: BTreeMap<String, f64>,
    /// What it could not read. It has then failed, and its items are all that it could find.
    pub failure: Option<String>,
}

/// Whether the item's file has been deleted.
pub fn is_deleted(workspace: &Workspace) -> impl Fn(&Item) -> bool + use<> {
    let root: PathBuf = workspace.root.clone();
    move |item| matches!(root.join(&item.file).try_exists(), Ok(false))
}

pub fn gates(workspace: &Workspace, adapters: &Adapters, onlooker: Onlooker<'_>) -> anyhow::Result<Harvest> {
    let gather = |gates: &[String]| claimant_evidence::gather(workspace, adapters, gates);
    let mut audit = audit(workspace, adapters, gather, onlooker)?;
    let items = std::mem::take(&mut audit.findings).into_iter().map(|found| {
        let class = match found.alarm.gate.as_str() {
            "dead-branch" | SYNTAX_ERROR => Class::Defect,
            "silent-failure" => Class::SilentFailure,
            "resource-leak" | "disposable-leak" | "cover-the-mirror" => Class::Leak,
            "boundary-tests" | "no-op-paths" | "pin-values" => Class::Unpinned,
            "trace-requirements" => Class::NoEvidence,
            _ => Class::Debt,
        };
        Item::new(found.to_finding(), Source::Gates, class)
    });
    let (items, is_deleted) = (items.collect(), is_deleted(workspace));
    let lookout = move |item: &Item| {
        audit.is_on(&item.finding.rule, &item.file) && (audit.has_judged(&item.file) || is_deleted(item))
    };
    Ok(Harvest { items, lookout: Some(Box::new(lookout)), ..Harvest::default() })
}

pub fn claims(workspace: &Workspace, adapters: &Adapters) -> Harvest {
    let (catalogs, problems) = Catalog::load_readable(workspace, adapters);
    let functions: Vec<_> = catalogs.iter().flat_map(|catalog| claimed(catalog, &workspace.config)).collect();
    let failure = (!problems.0.is_empty()).then(|| problems.to_string());
    let (mut harvest, mut unsettled) = (Harvest { failure, ..Harvest::default() }, HashSet::default());
    for (function, claim) in functions.iter().flat_map(|it| it.claims.iter().map(move |claim| (it, claim))) {
        match function.finding(claim) {
            Some(finding) => {
                unsettled.extend([true, false].map(|is_refuted| fingerprint(function, claim, is_refuted)));
                harvest.items.push(of_claim(function, claim, finding));
            }
            None => {
                harvest.vouched.extend(function.source.iter().map(|(file, span)| (file.clone(), span.line)))
            }
        }
    }
    // Only support settles a claim: one that was refuted and is now undecided is not mended.
    let lookout = move |item: &Item| !unsettled.contains(item.id());
    Harvest { lookout: (!functions.is_empty()).then(|| Box::new(lookout) as Lookout), ..harvest }
}

/// It stays the same when the claim's verdict goes stale, or its declaration moves.
fn fingerprint(function: &Claimed, claim: &Standing, is_refuted: bool) -> String {
    let identity = format!("{} {} {} {is_refuted}", function.project, function.key, claim.name);
    Finding::new(Severity::Note, "claim", None, &identity, String::new()).fingerprint
}

fn of_claim(function: &Claimed, claim: &Standing, finding: Finding) -> Item {
    let is_refuted = claim.verdict.as_ref().is_some_and(|verdict| verdict.stance() == Stance::Refuted);
    let help = format!("make `{}` hold, then run `claimant verify`", claim.statement);
    let finding = Finding { fingerprint: fingerprint(function, claim, is_refuted), ..finding.help(help) };
    let mut item = Item::new(finding, Source::Claims, if is_refuted { Class::Defect } else { Class::Drift });
    if let Some((file, span)) = &function.source {
        (item.file, item.line) = (file.clone(), span.line);
    }
    Item {
        project: function.project.clone(),
        key: Some(function.key.clone()),
        counterexample: at_input(claim.counterexample.as_ref()).strip_prefix(" at ").map(str::to_owned),
        risk: if is_refuted { risk::REFUTED } else { item.risk },
        ..item
    }
}

pub fn spec(workspace: &Workspace, adapters: &Adapters) -> anyhow::Result<Harvest> {
    let (specs, problems) = Homes::find(workspace)?.load(workspace, adapters);
    let specs = problems.or(specs)?;
    if specs.is_empty() {
        return Ok(Harvest::default());
    }
    let mut findings = specs.iter().flat_map(|spec| &spec.findings);
    let is_whole = !findings.any(|it| matches!(it, claimant_spec::Finding::Unreadable { .. }));
    let item = |finding: Finding| {
        let class = if finding.rule == "uncovered-requirement" { Class::NoEvidence } else { Class::Drift };
        Item::new(finding, Source::Spec, class)
    };
    let items = specs.iter().flat_map(|spec| spec.shared_findings(workspace).found).map(item).collect();
    Ok(Harvest { items, lookout: Some(Box::new(move |_| is_whole)), ..Harvest::default() })
}

pub fn mutants(workspace: &Workspace, adapters: &Adapters, graded: &Graded) -> anyhow::Result<Harvest> {
    if graded.mutants.is_empty() {
        return Ok(Harvest::default());
    }
    let missed = graded.mutants.iter().filter(|tried| tried.outcome().is_missed());
    let items =
        missed.zip(graded.findings().found).map(|(tried, finding)| of_mutant(tried, finding)).collect();
    let was_run = |tried: &&Tried| tried.outcome().is_noticed() || tried.outcome() == Outcome::Survived;
    let vouched =
        graded.mutants.iter().filter(was_run).map(|it| (it.file.clone(), it.mutant.span.line)).collect();
    let totals = graded.totals_by_file();
    let grades =
        totals.iter().filter_map(|(file, totals)| Some(((*file).to_owned(), totals.score()?))).collect();

    let files: HashSet<_> = totals.iter().map(|(file, _)| (*file).to_owned()).collect();
    let is_graded = |project: &Project, file: &str| files.contains(&project.path_of(file));
    let present =
        list_mutants(workspace, adapters, &is_graded)?.into_iter().filter(|it| it.suppressed.is_none());
    let mut open: HashSet<_> = present.map(|tried| tried.mutant.id).collect();
    for tried in
        graded.mutants.iter().filter(|it| it.outcome().is_noticed() || it.outcome() == Outcome::Equivalent)
    {
        open.remove(&tried.mutant.id);
    }
    let is_deleted = is_deleted(workspace);
    let lookout = move |item: &Item| {
        item.mutant.as_ref().is_some_and(|mutant| !open.contains(&mutant.id))
            && (files.contains(&item.file) || is_deleted(item))
    };
    Ok(Harvest { items, lookout: Some(Box::new(lookout)), vouched, grades, failure: None })
}

fn of_mutant(tried: &Tried, finding: Finding) -> Item {
    let survivor = Survivor {
        id: tried.mutant.id.clone(),
        original: tried.mutant.original().to_owned(),
        replacement: tried.mutant.mutation.replacement.clone(),
        assertion: tried.difference().map(|difference| difference.assertion.clone()),
    };
    Item {
        mutant: Some(survivor),
        risk: if tried.outcome() == Outcome::Survived { risk::SURVIVED } else { risk::UNCOVERED },
        ..Item::new(finding, Source::Mutation, Class::Unpinned)
    }
}
