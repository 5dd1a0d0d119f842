//! `spec write`: records in the capability files what the tests prove.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::Context;
use claimant_workspace::files::write_atomically;
use claimant_workspace::problem::Problem;

use crate::Spec;
use crate::document::Document;
use crate::finding::Finding;
use crate::layout::absolute;
use crate::name::Name;

/// The files that changed.
pub fn write(spec: &Spec) -> anyhow::Result<Vec<String>> {
    spec.require_readable("write")?;
    let mislaid = mislaid(spec);
    let mut changed = Vec::new();
    for capability in spec.capabilities.values() {
        let Some(file) = &capability.file else { continue };
        let text = Document::parse(&capability.text).with_entries(|requirement| {
            let scenarios = capability.requirements[requirement].scenarios.iter();
            let entries = scenarios.filter_map(|(title, scenario)| {
                let recorded = scenario.recorded.as_ref().map(|it| &it.file);
                let kept = recorded.filter(|&file| mislaid.contains(&(file, title)));
                Some((title.clone(), scenario.sites.first().map(|site| &site.file).or(kept)?.clone()))
            });
            entries.collect()
        });
        if text != capability.text {
            replace(&spec.layout.writable(&absolute(spec.root(), file))?, &capability.text, &text)
                .with_context(|| format!("cannot write {file}"))?;
            changed.push(file.to_string());
        }
    }
    Ok(changed)
}

/// The files and scenarios whose tags are still there, but detached or under a misspelt capability. Their entries
/// stay, so that `check` goes on failing until the slip is mended.
fn mislaid(spec: &Spec) -> HashSet<(&Name, &Name)> {
    let mut mislaid = HashSet::new();
    for finding in &spec.findings {
        match finding {
            Finding::StrayTag { at, scenario: Some(scenario), .. } => mislaid.extend([(&at.file, scenario)]),
            Finding::UnknownCapability { at, .. } => {
                let sites = spec.scan_of(&at.file).into_iter().flat_map(|scan| &scan.sites);
                mislaid.extend(sites.map(|site| (&site.file, &site.scenario)));
            }
            _ => {}
        }
    }
    mislaid
}

/// The file keeps its byte order mark, its permissions and any link to it.
fn replace(path: &Path, old: &str, new: &str) -> anyhow::Result<()> {
    let (bytes, permissions) = (fs::read(path)?, fs::metadata(path)?.permissions());
    let mark =
        bytes.strip_suffix(old.as_bytes()).filter(|mark| mark.is_empty() || *mark == "\u{feff}".as_bytes());
    let mark =
        mark.ok_or_else(|| Problem::new(format!("{} is not UTF-8, or has just changed", path.display())))?;
    write_atomically(path, &[mark, new.as_bytes()].concat())?;
    Ok(fs::set_permissions(path, permissions)?)
}
