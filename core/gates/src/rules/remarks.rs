//! Whether the words after a marker leave it as work: an order, a demand, a defect, a heading, or nothing more.

use super::words::{Vocabulary, is_upper_case, words};

/// With one of these, a remark only wonders whether there is work.
const HEDGES: Vocabulary = Vocabulary(
    "consider maybe perhaps probably possibly might could someday eventually ideally may would unsure think wonder \
     feels seems appears whether revisit nice ideal likely hopefully potentially arguably somehow unclear \
     decide thought rethink reconsider ever meant",
);
const HEDGING_PHRASES: [&str; 8] = [
    "not sure",
    "figure out",
    "if needed",
    "if necessary",
    "if possible",
    "some point",
    "a way",
    "the future",
];
/// With one of these, it wishes that working code were better.
const WISHES: Vocabulary = Vocabulary(
    "better cleaner nicer simpler smarter neater faster prettier friendly elegant efficient efficiently general \
     generic generalize improve improved refactor refactoring refactored simplify simplified optimize optimise \
     optimization prettify tidy redesign rework refine ugly hacky hackish messy gross weird awkward",
);
/// With one of these, it speaks to the type checker, and not of what runs.
const TYPING: Vocabulary = Vocabulary("cast casts typing typings mypy");
/// A remark of only these words adds nothing to its marker.
const FILLERS: Vocabulary = Vocabulary("this these it that here later");
/// A remark that opens with one of these asks for thought, or points elsewhere.
const PONDERING: Vocabulary = Vocabulary(
    "see ditto same note figure find investigate evaluate explore discuss review look try why what how",
);
const INQUIRIES: Vocabulary = Vocabulary("determine check verify confirm should would can is are does");
/// After one of those, one of these makes a question.
const DOUBTED: Vocabulary = Vocabulary("we i this it there these if why what how");
/// An order with one of these verbs changes what the program does, or what is tested.
const ORDERS: Vocabulary = Vocabulary(
    "add allow avoid cache call catch check complete create delete deprecate disable drop emit enable enforce ensure \
     escape expose fill filter finish fix generate get handle implement include load log make migrate parse pass \
     persist prevent raise read reject remove replace report restore retry return save send set show stop store \
     support test throw update use validate verify warn wire write",
);
/// One with one of these rearranges or describes what already works.
const CHORES: Vocabulary = Vocabulary(
    "move rename extract split merge combine consolidate unify reuse share dedupe deduplicate inline port convert \
     turn switch change rewrite restructure untangle clean cleanup document doc docs describe explain comment type",
);
/// A word before one of these is a verb, and the remark an order, unless it is a preposition or the like.
const OBJECTS: Vocabulary = Vocabulary("the a an this these all it them");
const PARTICLES: Vocabulary = Vocabulary(
    "if when once after before in on at for with from to as since because despite currently now right",
);
/// They may come before the verb of an order.
const LEADS: Vocabulary = Vocabulary("also actually properly just please then and so but re only");
const DEMANDS: Vocabulary = Vocabulary("should need needs");
/// They come between a demand and its verb.
const LINKS: Vocabulary = Vocabulary("be to also really a an");
const DEFECTS: Vocabulary = Vocabulary(
    "broken breaks wrong incorrect bug missing leak leaks race crash crashes unsafe insecure unimplemented \
     implemented unhandled untested placeholder stub temporary hardcoded yet",
);
const NEGATIONS: Vocabulary = Vocabulary("not t no never fails ignores");
/// A remark with one of these is a sentence about the code, and no heading.
const CLAUSES: Vocabulary = Vocabulary("this that these it there we i is are was were has have will should");
/// The most words of a complaint that is taken in at a glance. A longer one may be an essay on the design.
const GLANCE: usize = 9;
/// The most words of a remark that is only a heading for the work.
const HEADING: usize = 5;

/// `is_complaint` if the marker itself says that something is broken or open.
pub fn names_work(remark: &str, is_complaint: bool) -> bool {
    let said: Vec<_> = words(remark).collect();
    let is_tag = |word: &str| {
        word.starts_with(char::is_numeric) || said.len() <= 2 && is_upper_case(word) && !ORDERS.has(word)
    };
    if wonders(remark, &said) {
        return false;
    }
    if said.iter().all(|word| FILLERS.has(word) || is_tag(word)) {
        return true;
    }
    if DEFECTS.is_in(remark) || ["not work", "n't work"].iter().any(|phrase| remark.contains(phrase)) {
        return true;
    }
    if WISHES.is_in(remark) || TYPING.is_in(remark) || verb(remark).is_some_and(|verb| CHORES.has(verb)) {
        return false;
    }
    let clauses = remark.split(", ").flat_map(|part| part.split("; ")).flat_map(|part| part.split(" - "));
    if clauses.filter_map(verb).any(|verb| ORDERS.has(verb)) || has_object(remark) || said.contains(&"must") {
        return true;
    }
    if let Some(demand) = said.iter().position(|word| DEMANDS.has(word)) {
        return said[demand + 1..]
            .iter()
            .find(|word| !LINKS.has(word))
            .is_some_and(|verb| is_form_of_order(verb));
    }
    let length = remark.split(' ').filter(|part| part.contains(char::is_alphanumeric)).count();
    length <= GLANCE && (is_complaint || NEGATIONS.is_in(remark))
        || length <= HEADING && is_noun_phrase(remark)
}

fn is_noun_phrase(remark: &str) -> bool {
    !CLAUSES.is_in(remark) && !PARTICLES.starts(remark) && !remark.ends_with(':')
}

/// Whether it opens with a bare verb and an object, as an order does.
fn has_object(remark: &str) -> bool {
    let Some((first, rest)) = remark.split_once(' ') else { return false };
    let is_inflected =
        first.ends_with("ing") || first.ends_with("ed") || first.ends_with('s') && !first.ends_with("ss");
    first.chars().all(char::is_alphabetic)
        && OBJECTS.starts(rest)
        && !is_inflected
        && ![PARTICLES, NEGATIONS, CLAUSES, LEADS, OBJECTS].iter().any(|kind| kind.has(first))
}

/// The word that gives the order, if the clause is one.
fn verb(clause: &str) -> Option<&str> {
    words(clause).find(|word| !LEADS.has(word))
}

fn is_form_of_order(word: &str) -> bool {
    ["", "s", "d", "ed", "ing"]
        .iter()
        .filter_map(|ending| word.strip_suffix(ending))
        .any(|stem| ORDERS.has(stem))
}

fn wonders(remark: &str, said: &[&str]) -> bool {
    let lower = remark.to_lowercase();
    remark.split(' ').any(|part| part.trim_end_matches([')', ':', '"', '*', '/', '!']).ends_with('?'))
        || matches!(said, [verb, next, ..] if INQUIRIES.has(verb) && DOUBTED.has(next))
        || PONDERING.starts(remark)
        // In a name, such a word is no hedge.
        || remark.split(' ').any(|part| HEDGES.has(part.trim_matches(|letter: char| !letter.is_alphabetic())))
        || HEDGING_PHRASES.iter().any(|phrase| lower.contains(phrase))
}
