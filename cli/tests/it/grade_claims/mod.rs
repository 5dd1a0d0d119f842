//! `grade --by claims`, what survivors teach, and `grade --pin`.

mod by_claims;
mod lessons;
mod pinning;

use serde_json::Value as Json;

use crate::support::Verified;

fn mutants(graded: &Verified) -> &[Json] {
    graded.json["mutants"].as_array().unwrap_or_else(|| panic!("no mutants in {:#}", graded.json))
}

/// Those of the definition with this name, of which there must be some.
#[track_caller]
fn mutants_of<'a>(graded: &'a Verified, name: &str) -> Vec<&'a Json> {
    let is_its =
        |mutant: &&Json| mutant["key"].as_str().is_some_and(|key| key.ends_with(&format!(".{name}")));
    let found: Vec<_> = mutants(graded).iter().filter(is_its).collect();
    assert!(!found.is_empty(), "no mutant of {name} in {:#}", graded.json);
    found
}

/// The first mutant of the definition whose replacement holds the text.
#[track_caller]
fn mutant<'a>(graded: &'a Verified, name: &str, replacement: &str) -> &'a Json {
    let all = mutants_of(graded, name);
    let found = all.iter().find(|mutant| mutant["replacement"].as_str().unwrap().contains(replacement));
    found.unwrap_or_else(|| panic!("no mutant of {name} has {replacement:?}: {all:#?}"))
}

/// The text of the mutant's file, given the original's.
fn mutated(source: &str, mutant: &Json) -> String {
    let [start, end] = ["start", "end"].map(|end| mutant[end].as_u64().unwrap() as usize);
    [&source[..start], mutant["replacement"].as_str().unwrap(), &source[end..]].concat()
}
