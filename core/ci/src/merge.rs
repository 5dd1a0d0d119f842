//! Joining the reports of all the shards of one commit.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use claimant_workspace::problem::{Place, Problem};
use claimant_workspace::project::Workspace;
use claimant_workspace::shard::Shard;

use crate::report::{Part, Report, Tally};

/// `files` are from the folder that claimant was started in, which need not be where the shards ran.
pub fn merge(workspace: &Workspace, files: &[PathBuf]) -> Result<Report, Problem> {
    let mut shards: BTreeMap<usize, (String, Report)> = BTreeMap::new();
    for file in files {
        let name = file.display().to_string();
        let (shard, report) = read(&workspace.start.join(file), &name)?;
        if let Some((other, first)) = shards.values().next()
            && let Some(difference) = difference(first, &report)
        {
            let problem = Problem::new(format!("{other} and {name} are of different {difference}"));
            return Err(problem.help("run every shard on one commit, in one folder, with the same flags"));
        }
        if let Some((other, _)) = shards.insert(shard.index, (name.clone(), report)) {
            return Err(Problem::new(format!("{other} and {name} are both of shard {}", shard.index)));
        }
    }
    let count = shards.values().find_map(|(_, report)| report.shard).map_or(1, |shard| shard.count);
    if let Some(missing) = (1..=count).find(|index| !shards.contains_key(index)) {
        let message = format!("shard {missing}/{count} is missing, and only {} were given", shards.len());
        return Err(
            Problem::new(message).help("name the report of every shard; one that failed still writes it")
        );
    }
    let mut reports = shards.into_values().map(|(_, report)| report);
    let mut whole = reports.next().expect("the first shard is not missing");
    for report in reports {
        whole.parts.iter_mut().zip(report.parts).for_each(|(part, share)| absorb(part, share));
    }
    Ok(seen_from(workspace, Report { shard: None, ..whole }.settled()))
}

fn seen_from(workspace: &Workspace, mut report: Report) -> Report {
    let theirs = workspace.repository().join(&report.folder);
    let way = pathdiff::diff_paths(theirs, &workspace.root).unwrap_or_default();
    let found = report.parts.iter_mut().flat_map(|part| &mut part.findings.found);
    for place in found.filter_map(|finding| finding.place.as_mut()) {
        place.file = way.join(&place.file).to_string_lossy().into_owned();
    }
    Report { folder: workspace.prefix(), ..report }
}

fn read(path: &Path, name: &str) -> Result<(Shard, Report), Problem> {
    let help = "write each with `claimant ci --shard I/N --report json=FILE`";
    let bytes = std::fs::read(path)
        .map_err(|error| Problem::new(format!("cannot read {name}: {error}")).help(help))?;
    let report: Report = serde_json::from_slice(&bytes).map_err(|error| {
        Place::new(name, error.line().max(1) as u32)
            .problem(format!("this is no report of `ci`: {error}"))
            .help(help)
    })?;
    let shard = report.shard.filter(|shard| (1..=shard.count).contains(&shard.index));
    Ok((
        shard.ok_or_else(|| Problem::new(format!("{name} is not the report of a shard")).help(help))?,
        report,
    ))
}

fn difference(one: &Report, other: &Report) -> Option<&'static str> {
    let facts = |report: &Report| {
        let sources: Vec<_> = report.parts.iter().map(|part| part.findings.source.as_str()).collect();
        [
            ("versions of claimant", Some(report.claimant.clone())),
            ("commits", report.commit.clone()),
            ("uncommitted edits", report.uncommitted.clone()),
            ("folders", Some(report.folder.clone())),
            ("bases", report.base.as_ref().map(|base| base.commit.clone())),
            ("numbers of shards", report.shard.map(|shard| shard.count.to_string())),
            ("checks", Some(sources.join(" "))),
        ]
    };
    facts(one).into_iter().zip(facts(other)).find(|(ours, theirs)| ours != theirs).map(|((what, _), _)| what)
}

fn absorb(part: &mut Part, share: Part) {
    part.findings.found.extend(share.findings.found);
    part.findings.passed.extend(share.findings.passed);
    part.complete &= share.complete;
    part.mutants = part.mutants.into_iter().chain(share.mutants).reduce(Tally::and);
}
