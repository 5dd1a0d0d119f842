//! The grade that still stands, and the mutants that nothing noticed.

use claimant_languages::Adapters;
use claimant_mutation::graded::Tried;
use claimant_mutation::last_known;
use claimant_mutation::lessons::Lesson;
use claimant_workspace::project::Workspace;
use serde_json::{Value as Json, json};

use super::sources::Sources;

pub fn read(workspace: &Workspace, adapters: &Adapters, sources: &mut Sources) -> Option<Json> {
    let graded = last_known(workspace, adapters);
    let missed = || graded.mutants.iter().filter(|tried| tried.outcome().is_missed());
    missed().for_each(|tried| sources.around(&tried.file, tried.mutant.span));
    let totals = graded.totals();
    (!graded.mutants.is_empty()).then(|| {
        json!({
            "noticed": totals.noticed(),
            "scored": totals.scored(),
            "survivors": Json::from_iter(missed().map(survivor)),
        })
    })
}

fn survivor(tried: &Tried) -> Json {
    let (mutant, lines) = (&tried.mutant, tried.lines_around());
    let (source, mutation) = (&mutant.subject.source, &mutant.mutation);
    json!({
        "id": mutant.id,
        "file": tried.file,
        "span": mutant.span,
        "key": mutant.key,
        "operator": mutation.operator,
        "outcome": tried.outcome(),
        "summary": tried.summary(),
        "before": source[lines.start..mutation.start as usize],
        "original": mutant.original(),
        "replacement": mutation.replacement,
        "after": source[mutation.end as usize..lines.end],
        "assertion": tried.difference().map(|difference| &difference.assertion),
        "mutant_does": tried.difference().map(|difference| &difference.mutant_does),
        "detail": if let Some(Lesson::Unknown(why)) = &tried.lesson { Some(why) } else { None },
    })
}
