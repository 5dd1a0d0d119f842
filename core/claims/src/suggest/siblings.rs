//! The guesses that relate a function to another of its module: round trips, and agreement with a predicate.

use claimant_contract::Domain;
use claimant_grammar::is_builtin;
use claimant_inputs::includes;

use super::guess::{Family, Guess};
use super::signature::{Shape, Signature, plain};
use super::survey::{Module, Profile};

/// A word in one name, and what stands for it in the name of the inverse.
const INVERSES: [(&str, &str); 18] = [
    ("encode", "decode"),
    ("encrypt", "decrypt"),
    ("serialize", "parse"),
    ("stringify", "parse"),
    ("format", "parse"),
    ("render", "parse"),
    ("unparse", "parse"),
    ("dumps", "loads"),
    ("dump", "load"),
    ("to", "from"),
    ("to", "parse"),
    ("as", "from"),
    ("deflate", "inflate"),
    ("pack", "unpack"),
    ("escape", "unescape"),
    ("quote", "unquote"),
    ("compress", "decompress"),
    ("marshal", "unmarshal"),
];
const UNDOING_PREFIXES: [&str; 2] = ["un", "de"];
const INVERSE_IN_DOCS: [&str; 4] = ["inverse", "reverse of", "opposite", "undo"];
const ESTABLISHES: [&str; 6] = ["with", "ensure", "to", "as", "make", "add"];
const REMOVES: [&str; 3] = ["without", "strip", "remove"];
const ASKS: [&str; 2] = ["is", "has"];
/// How many siblings are tried as inverses on the strength of their types alone.
const MAX_INVERSES_BY_TYPE: usize = 4;

/// Whether its name says that it reads what another function wrote, and so that most input is not for it.
pub fn is_reader(profile: &Profile) -> bool {
    profile
        .words
        .iter()
        .any(|word| INVERSES.iter().any(|(_, reader)| reader == word) || word == "deserialize")
}

/// The chosen functions, and those whose relation to a chosen one can be claimed.
pub fn involved(module: &Module) -> Vec<&Profile> {
    let is_involved = |profile: &&Profile| profile.chosen || !guesses(module, profile).is_empty();
    module.profiles.iter().filter(is_involved).collect()
}

pub fn guesses(module: &Module, subject: &Profile) -> Vec<Guess> {
    let (Some(first), mut guesses) = (subject.signature.slots.first(), Vec::new()) else { return Vec::new() };
    let mut by_type = 0;
    let others = module.profiles.iter().filter(|other| other.function.key != subject.function.key);
    for other in others.filter(|other| subject.chosen || other.chosen) {
        let Some(applied) = apply(other, &subject.signature, &subject.signature.call()) else { continue };
        let suffix = other.words.join("_");
        if let Some((affirms, expected)) = agreement(subject, other) {
            let negation = if affirms { "" } else { "not " };
            let anyway =
                apply(other, &subject.signature, &first.variable).map(|test| format!("{negation}{test}"));
            let name = format!("{}_{suffix}", if affirms { "always" } else { "never" });
            let guess = Guess::new(Family::Agreement, name, format!("{negation}{applied}"));
            guesses.push(guess.expected(expected).trivial_if(anyway));
        }
        let named = are_named_inverses(&subject.words, &other.words);
        let typed = !named
            && by_type < MAX_INVERSES_BY_TYPE
            && have_inverse_types(&subject.signature, &other.signature);
        by_type += usize::from(typed);
        if (named || typed || are_documented_inverses(subject, other)) && !first.is_rest() {
            let name = format!("round_trips_with_{suffix}");
            let guess = Guess::new(Family::RoundTrip, name, format!("{applied} == {}", first.variable));
            guesses.push(guess.expected(named && gives_back(&other.signature, &first.domain)).inexact());
        }
    }
    guesses
}

/// A call of `other` on `value`. Its further parameters must be ones that the subject has too.
fn apply(other: &Profile, subject: &Signature, value: &str) -> Option<String> {
    let (first, further) = other.signature.slots.split_first()?;
    let is_shared = |name: &String| subject.slots[1..].iter().any(|slot| slot.variable == *name);
    let takes_result = subject.returns.as_ref().is_none_or(|returns| fits(returns, &first.domain));
    if !takes_result || first.is_rest() || !further.iter().all(|slot| is_shared(&slot.variable)) {
        return None;
    }
    let further = further.iter().map(|slot| slot.argument(&slot.variable));
    let arguments: Vec<_> = [first.argument(value)].into_iter().chain(further).collect();
    let callee = if is_builtin(&other.name) || other.name == "f" { &other.function.key } else { &other.name };
    Some(format!("{callee}({})", arguments.join(", ")))
}

/// Whether the two may be of one type.
fn fits(given: &Domain, taken: &Domain) -> bool {
    let shape = Shape::of(given);
    match (plain(given), plain(taken)) {
        (Domain::Union(members), _) => members.iter().any(|member| fits(member, taken)),
        (_, Domain::Union(members)) => members.iter().any(|member| fits(given, member)),
        (Domain::Instance { types, .. }, Domain::Instance { types: wanted, .. }) => {
            wanted.first().is_some_and(|class| types.contains(class))
        }
        (Domain::Record(_), Domain::Record(_) | Domain::Dict { .. })
        | (Domain::Dict { .. }, Domain::Record(_)) => true,
        _ => (shape != Shape::Other && shape == Shape::of(taken)) || includes(taken, given),
    }
}

/// Whether what it returns may be any value of the domain. If not, a round trip was never promised.
fn gives_back(inverse: &Signature, domain: &Domain) -> bool {
    let members =
        if let Domain::Union(members) = domain { members.as_slice() } else { std::slice::from_ref(domain) };
    inverse.returns.as_ref().is_none_or(|returns| members.iter().all(|member| fits(member, returns)))
}

/// From one type to another, and back. Functions within one type are too many to pair up blindly.
fn have_inverse_types(subject: &Signature, other: &Signature) -> bool {
    let (Some(there), Some(back), start) = (&subject.returns, &other.returns, &subject.slots[0].domain)
    else {
        return false;
    };
    !fits(there, start) && fits(back, start) && Shape::of(there) != Shape::Bool
}

fn are_named_inverses(forth: &[String], back: &[String]) -> bool {
    let undoes = |(word, other): &(&String, &String)| {
        let is_prefixed = UNDOING_PREFIXES.iter().any(|prefix| other.strip_prefix(prefix) == Some(word));
        let stands_for = |(forth, back): &(&str, &str)| {
            // As in `b64encode` and `b64decode`.
            word.strip_suffix(forth).is_some_and(|stem| other.strip_suffix(back) == Some(stem))
        };
        is_prefixed || INVERSES.iter().any(stands_for)
    };
    let differing: Vec<_> = forth.iter().zip(back).filter(|(word, other)| word != other).collect();
    let by_one_word = forth.len() == back.len() && matches!(differing.as_slice(), [only] if undoes(only));
    // As in `celsius_to_kelvin` and `kelvin_to_celsius`.
    let by_swapping = forth.iter().position(|word| word == "to").is_some_and(|at| {
        at > 0 && at + 1 < forth.len() && [&forth[at + 1..], &forth[at..=at], &forth[..at]].concat() == back
    });
    by_one_word || by_swapping
}

fn are_documented_inverses(one: &Profile, other: &Profile) -> bool {
    let says_so = |speaker: &Profile, about: &Profile| {
        let name = about.function.name().to_lowercase();
        let names_it =
            |line: &str| line.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name);
        speaker
            .docs
            .lines()
            .any(|line| names_it(line) && INVERSE_IN_DOCS.iter().any(|phrase| line.contains(phrase)))
    };
    says_so(one, other) || says_so(other, one)
}

/// Whether the predicate should be true or false of the subject's results, and whether their names promise it.
fn agreement(subject: &Profile, predicate: &Profile) -> Option<(bool, bool)> {
    let ((verb, object), (question, property)) =
        (subject.words.split_first()?, predicate.words.split_first()?);
    if !ASKS.contains(&question.as_str()) || property.is_empty() {
        return None;
    }
    let is_one_of = |verbs: &[&str]| object == property && verbs.contains(&verb.as_str());
    // As in `sort` and `is_sorted`, or `slugify` and `is_slug`.
    let shares_stem = property[0].starts_with(verb.as_str()) || verb.starts_with(&property[0]);
    if is_one_of(&ESTABLISHES) || is_one_of(&REMOVES) {
        // With a further argument, the outcome may rightly depend on that.
        Some((is_one_of(&ESTABLISHES), subject.signature.slots.len() == 1))
    } else {
        (shares_stem || subject.words == property).then_some((true, false))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words::words;

    #[test]
    fn inverses_are_known_by_name_in_either_case_style() {
        let named = |forth, back| are_named_inverses(&words(forth), &words(back));
        for (forth, back) in [
            ("encodeURL", "decodeURL"),
            ("b64encode", "b64decode"),
            ("to_roman", "from_roman"),
            ("serialize", "deserialize"),
            ("rgbToHex", "hexToRgb"),
            ("format_date", "parse_date"),
        ] {
            assert!(named(forth, back), "{forth} {back}");
        }
        for (forth, back) in
            [("decode", "encode"), ("encode_path", "decode_query"), ("to_a", "to_a"), ("to", "to")]
        {
            assert!(!named(forth, back), "{forth} {back}");
        }
    }
}
