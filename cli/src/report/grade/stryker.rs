//! The grade in the mutation-testing-report-schema, which Stryker's viewers read.

use std::collections::BTreeMap;

use claimant_mutation::graded::{Graded, Tried};
use claimant_mutation::mutant::Outcome;
use serde_json::{Value as Json, json};

/// The scores at which Stryker's own viewers change colour.
const HIGH: u32 = 80;
const LOW: u32 = 60;

pub fn report(graded: &Graded) -> Json {
    let mut by_file: BTreeMap<_, Vec<_>> = BTreeMap::new();
    graded
        .mutants
        .iter()
        .chain(&graded.suppressed)
        .for_each(|it| by_file.entry(&it.file).or_default().push(it));
    let file = |(name, mutants): (_, Vec<&Tried>)| {
        let subject = &mutants[0].mutant.subject;
        let mutants: Vec<_> = mutants.iter().map(|tried| mutant(tried)).collect();
        (name, json!({"language": subject.language, "source": subject.source, "mutants": mutants}))
    };
    json!({
        "schemaVersion": "2",
        "thresholds": {"high": HIGH, "low": LOW},
        "framework": {"name": "claimant", "version": env!("CARGO_PKG_VERSION")},
        "files": BTreeMap::from_iter(by_file.into_iter().map(file)),
    })
}

fn mutant(tried: &Tried) -> Json {
    let (fate, mutation) = (tried.fate(), &tried.mutant.mutation);
    let status = match fate.outcome {
        _ if tried.suppressed.is_some() => "Ignored",
        Outcome::Killed => "Killed",
        Outcome::Survived => "Survived",
        Outcome::Timeout => "Timeout",
        Outcome::Uncovered => "NoCoverage",
        Outcome::Equivalent => "Ignored",
        Outcome::Error => "CompileError",
    };
    let position = |offset| {
        let (line, column) = tried.position(offset);
        json!({"line": line, "column": column})
    };
    let mut mutant = json!({
        "id": tried.mutant.id,
        "mutatorName": mutation.operator,
        "replacement": mutation.replacement,
        "location": {"start": position(mutation.start), "end": position(mutation.end)},
        "status": status,
    });
    if let Some(reason) = tried.suppressed.clone().or(fate.cause) {
        mutant["statusReason"] = reason.into();
    }
    mutant
}
