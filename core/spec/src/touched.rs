//! `spec touched`: the promises that a change to the tests reached, and who has judged them.

use std::collections::{BTreeMap, HashMap};

use claimant_contract::Span;
use claimant_languages::Adapters;
use claimant_syntax::read_source;
use claimant_workspace::changes::{FileChange, Hunk};
use claimant_workspace::finding::{Finding, Findings, Severity};
use claimant_workspace::problem::{Place, Problem};
use claimant_workspace::project::Workspace;
use rayon::prelude::*;
use serde::Serialize;

use crate::change::Change;
use crate::name::{At, Id, Name};
use crate::review::{self, Reviewed};
use crate::scan::language_of;
use crate::sites::{Scan, Site, excerpt, lines};
use crate::tags::Step;
use crate::{Spec, keys};

#[derive(Debug, Serialize)]
pub struct Touched {
    pub base: String,
    pub requirements: Vec<Requirement>,
    pub unmatched: Vec<Unmatched>,
}

#[derive(Debug, Serialize)]
pub struct Requirement {
    pub key: String,
    pub capability: Name,
    pub requirement: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spec: Option<Declaration>,
    pub scenarios: Vec<Scenario>,
    pub gone: Vec<Gone>,
}

#[derive(Debug, Serialize)]
pub struct Declaration {
    #[serde(flatten)]
    pub at: At,
    pub description: String,
}

#[derive(Debug, Serialize)]
pub struct Scenario {
    pub scenario: Name,
    pub file: Name,
    pub from: u32,
    pub to: u32,
    /// `claim`, `proof` or `both`.
    pub changed: &'static str,
    pub claim: Vec<Step>,
    pub proof: Vec<Excerpt>,
    pub key: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reviewed: Option<Reviewed>,
}

#[derive(Debug, Serialize)]
pub struct Gone {
    pub scenario: Name,
    pub file: Name,
    pub key: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reviewed: Option<Reviewed>,
}

#[derive(Debug, Serialize)]
pub struct Excerpt {
    pub from: u32,
    pub to: u32,
    pub source: String,
}

/// Changed lines of the tests that no site owns.
#[derive(Debug, Serialize)]
pub struct Unmatched {
    pub file: Name,
    #[serde(flatten)]
    pub lines: Excerpt,
}

impl Touched {
    /// How many of the promises nobody has judged.
    pub fn pending(&self) -> usize {
        self.requirements.iter().map(Requirement::pending).sum()
    }

    /// A finding for each promise that nobody has judged.
    pub fn shared_findings(&self, spec: &Spec, workspace: &Workspace) -> Findings {
        let mut findings = Findings { source: "spec touched".to_owned(), ..Findings::default() };
        for Requirement { capability, requirement, scenarios, gone, key: fetch, .. } in &self.requirements {
            let present =
                scenarios.iter().map(|it| (&it.scenario, &it.file, it.from, &it.reviewed, "has changed"));
            let gone = gone.iter().map(|it| (&it.scenario, &it.file, 1, &it.reviewed, "is gone"));
            for (scenario, file, line, reviewed, what) in present.chain(gone) {
                let name = format!("{capability} › {requirement} › {scenario}");
                if reviewed.is_some() {
                    findings.passed.push(name);
                    continue;
                }
                let place = Place::new(&spec.path_in(workspace, file), line);
                let message = format!("{name}: it {what}, and nobody has reviewed that");
                let finding = Finding::new(Severity::Error, "unreviewed", Some(place), &name, message);
                findings
                    .found
                    .push(finding.help(format!("see `claimant spec touched --requirement {fetch}`")));
            }
        }
        findings
    }

    pub fn requirement(&self, key: &str) -> Result<&Requirement, Problem> {
        self.requirements.iter().find(|requirement| requirement.key == key).ok_or_else(|| {
            Problem::new(format!("the change reached no requirement with the key {key}"))
                .help("`claimant spec touched` lists the keys")
        })
    }
}

impl Requirement {
    pub fn pending(&self) -> usize {
        let reviews =
            self.scenarios.iter().map(|it| &it.reviewed).chain(self.gone.iter().map(|it| &it.reviewed));
        reviews.filter(|review| review.is_none()).count()
    }
}

impl Excerpt {
    fn of(text: &[&str], span: Span) -> Self {
        Self { from: span.line, to: span.end_line, source: excerpt(text, span) }
    }
}

pub fn touched(spec: &Spec, adapters: &Adapters, since: Option<&str>) -> anyhow::Result<Touched> {
    spec.require_readable("tell what was touched")?;
    let change = Change::since(spec, since)?;
    let earlier = scans_at_base(spec, adapters, &change)?;
    let mut found = Found { spec, reviews: review::latest(spec)?, requirements: BTreeMap::new() };
    let mut unmatched = Vec::new();
    let files: BTreeMap<Name, _> =
        change.lines.files.iter().map(|(file, it)| (file.as_str().into(), it)).collect();
    for (file, change) in files {
        let (now, before) = (spec.scan_of(&file), earlier.get(&file));
        now.into_iter().for_each(|now| found.add_touched(now, before, change));
        before.into_iter().for_each(|before| found.add_gone(before));
        let is_test = language_of(adapters, &file).is_some_and(|language| language.is_test(&file));
        if spec.layout.is_among_tests(&file) || now.is_some() && is_test {
            unmatched.extend(unowned(spec, &file, &change.hunks));
        }
    }
    Ok(Touched {
        base: change.lines.base,
        requirements: found.requirements.into_values().collect(),
        unmatched,
    })
}

fn scans_at_base(
    spec: &Spec,
    adapters: &Adapters,
    change: &Change<'_>,
) -> anyhow::Result<HashMap<Name, Scan>> {
    let files = change.lines.files.keys().map(String::as_str);
    let files: Vec<_> = files.filter(|file| spec.layout.may_hold_tags(adapters, file)).collect();
    let scan = |(source, file): (Option<String>, &&str)| {
        let scan = spec.layout.scan(adapters, &(*file).into(), source?, &|name| spec.is_adopted(name))?;
        // One that is still there, with its tags, and yet is not read, has been left out on purpose.
        let present = read_source(spec.root().join(file)).ok().filter(|_| spec.scan_of(&scan.file).is_none());
        let left_out =
            present.and_then(|text| spec.layout.scan(adapters, &scan.file, text, &|it| spec.is_adopted(it)));
        left_out.is_none().then(|| (scan.file.clone(), scan))
    };
    Ok(change.before(&files)?.into_par_iter().zip(&files).filter_map(scan).collect())
}

fn placed(scan: &Scan) -> impl Iterator<Item = (Id, &Site)> {
    scan.sites.iter().filter_map(|site| Some((site.id(&scan.capability.as_ref()?.0), site)))
}

struct Found<'a> {
    spec: &'a Spec,
    reviews: HashMap<String, Reviewed>,
    requirements: BTreeMap<(Name, Name), Requirement>,
}

impl Found<'_> {
    fn requirement(&mut self, id: &Id) -> &mut Requirement {
        let Id { capability, requirement, .. } = id;
        let spec = self.spec;
        self.requirements.entry((capability.clone(), requirement.clone())).or_insert_with(|| {
            let description = spec.requirement(capability, requirement).and_then(|it| it.description.clone());
            let declared = spec.heading(capability, requirement).zip(description);
            Requirement {
                key: keys::of_requirement(capability, requirement),
                capability: capability.clone(),
                requirement: requirement.clone(),
                spec: declared.map(|(at, description)| Declaration { at, description }),
                scenarios: Vec::new(),
                gone: Vec::new(),
            }
        })
    }

    fn add_touched(&mut self, now: &Scan, before: Option<&Scan>, change: &FileChange) {
        let text: Vec<_> = now.source.split('\n').collect();
        let old_text: Vec<_> = before.iter().flat_map(|scan| scan.source.split('\n')).collect();
        let old_sites: HashMap<_, _> = before.into_iter().flat_map(placed).collect();
        for (id, site) in placed(now) {
            let is_written =
                |span: &Span| change.is_untracked || change.hunks.iter().any(|it| it.writes(*span));
            // Lines that were only cut leave no mark on the new side, so the two texts are compared as well.
            let has_changed = |part: fn(&Site) -> &[Span]| {
                let read = |site, text| Vec::from_iter(part(site).iter().map(|&span| excerpt(text, span)));
                part(site).iter().any(is_written)
                    || old_sites.get(&id).is_some_and(|old| read(old, &old_text) != read(site, &text))
            };
            let is_new = !old_sites.contains_key(&id) && before.is_none_or(Scan::is_readable);
            let changed = match (has_changed(|site| &site.claim), has_changed(|site| &site.proof)) {
                (true, true) => "both",
                (false, true) => "proof",
                (false, false) if !is_new => continue,
                (_, false) => "claim",
            };
            let proof: Vec<_> = site.proof.iter().map(|&span| Excerpt::of(&text, span)).collect();
            let description = self.requirement(&id).spec.as_ref().map(|it| it.description.as_str());
            let sources: Vec<_> = proof.iter().map(|run| run.source.as_str()).collect();
            let key = keys::of_review(&id, description, &site.steps, &sources);
            let scenario = Scenario {
                scenario: site.scenario.clone(),
                file: site.file.clone(),
                from: site.claim.last().map_or(site.code.line, |own| own.line),
                to: proof.last().map_or(site.code.end_line, |own| own.to),
                changed,
                claim: site.steps.clone(),
                proof,
                reviewed: self.reviews.get(&key).cloned(),
                key,
            };
            self.requirement(&id).scenarios.push(scenario);
        }
    }

    fn add_gone(&mut self, before: &Scan) {
        for (id, site) in placed(before) {
            if self.spec.scenario(&id).is_some_and(|scenario| !scenario.sites.is_empty()) {
                continue;
            }
            let key = keys::of_gone(&id);
            let reviewed = self.reviews.get(&key).cloned();
            let gone = &mut self.requirement(&id).gone;
            if gone.iter().all(|other| other.key != key) {
                gone.push(Gone { scenario: id.scenario, file: site.file.clone(), key, reviewed });
            }
        }
    }
}

fn unowned(spec: &Spec, file: &Name, hunks: &[Hunk]) -> Vec<Unmatched> {
    let source = read_source(spec.root().join(&**file)).unwrap_or_default();
    let text: Vec<_> = source.split('\n').collect();
    let mut is_free = vec![true; text.len() + 1];
    for (_, site) in spec.scan_of(file).into_iter().flat_map(placed) {
        for span in site.claim.iter().chain(&site.proof) {
            is_free.get_mut(span.line as usize..=span.end_line as usize).unwrap_or_default().fill(false);
        }
    }
    let written = hunks.iter().flat_map(|hunk| hunk.new.clone());
    let free: Vec<_> = written.filter(|&line| is_free.get(line as usize) == Some(&true)).collect();
    let runs = free.chunk_by(|line, next| line + 1 == *next);
    let runs = runs.map(|run| Excerpt::of(&text, lines(run[0], run[run.len() - 1])));
    runs.filter(|run| !run.source.trim().is_empty())
        .map(|lines| Unmatched { file: file.clone(), lines })
        .collect()
}
