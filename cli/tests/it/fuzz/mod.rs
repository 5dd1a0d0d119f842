//! Seeded damage to good input, for every parser written here. `PROPTEST_CASES=20000` tries more.

mod files;
mod messages;
mod statements;

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Pieces that mean something to one parser or another, or that upset a careless slice or count.
const PIECES: &str = "( ) [ ] { } \" ' \"\"\" \\ , : ; . .. ... - -- + * ** / // % < > = == ! | & # @ ` ``` _ ~ ? → é 😀 \
    \u{feff} \u{a0} \u{2028} \u{301} \0 \n \n\n \r \t 0 -1 -0.0 1e999 1e-999 0x 4294967295 4294967296 \
    18446744073709551616 nan inf .inf null None true \\u \\ud800 \\N{ f' *a &a <<: --- !!set ../ for if lambda";

#[derive(Clone, Debug)]
enum Edit {
    Insert(&'static str),
    /// Replaces a word or a number.
    Swap(&'static str),
    Delete(usize),
    /// Copies so many characters from another place.
    Splice(Index, usize),
    Repeat(usize, usize),
    Truncate,
}

fn edit() -> impl Strategy<Value = Edit> {
    let piece = || select(Vec::from_iter(PIECES.split(' ').chain([" ", "    "])));
    prop_oneof![
        6 => piece().prop_map(Edit::Insert),
        8 => piece().prop_map(Edit::Swap),
        4 => (1..20_usize).prop_map(Edit::Delete),
        4 => (any::<Index>(), 1..80_usize).prop_map(|(from, length)| Edit::Splice(from, length)),
        1 => (1..8_usize, select(&[2, 70, 3000][..])).prop_map(|(length, times)| Edit::Repeat(length, times)),
        1 => Just(Edit::Truncate),
    ]
}

fn apply(text: &mut Vec<char>, (at, edit): (Index, Edit)) {
    let at = at.index(text.len() + 1);
    let run = |from: usize, length: usize| Vec::from_iter(text[from..].iter().copied().take(length));
    let (range, new) = match edit {
        Edit::Insert(piece) => (at..at, piece.chars().collect()),
        Edit::Swap(piece) => {
            let is_in_word = |c: &&char| c.is_alphanumeric();
            let before = text[..at].iter().rev().take_while(is_in_word).count();
            (at - before..at + text[at..].iter().take_while(is_in_word).count(), piece.chars().collect())
        }
        Edit::Delete(length) => (at..text.len().min(at + length), Vec::new()),
        Edit::Splice(from, length) => (at..at, run(from.index(text.len() + 1), length)),
        Edit::Repeat(length, times) => (at..at, run(at, length).repeat(times)),
        Edit::Truncate => (at..text.len(), Vec::new()),
    };
    text.splice(range, new);
}

/// Gives `read` one of the samples with up to three edits, `cases` times. It says whether the text was still good,
/// which some must be and some not.
fn fuzz(cases: u32, samples: &[&str], read: impl Fn(&str) -> bool + Sync) {
    let damaged = || {
        let samples = select(Vec::from_iter(samples.iter().map(|&it| it.to_owned())));
        (samples, prop::collection::vec((any::<Index>(), edit()), 1..4)).prop_map(|(sample, edits)| {
            let mut text = sample.chars().collect();
            edits.into_iter().for_each(|edit| apply(&mut text, edit));
            String::from_iter(text)
        })
    };
    let work = || {
        assert_eq!(samples.iter().find(|sample| !read(sample)), None, "a sample is not good");
        let usual = Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
        let cases = if std::env::var_os("PROPTEST_CASES").is_some() { usual.cases } else { cases };
        let good = Cell::new(0);
        let outcome = TestRunner::new(Config { cases, ..usual }).run(&damaged(), |text| {
            good.set(good.get() + u32::from(read(&text)));
            Ok(())
        });
        outcome.unwrap_or_else(|failure| panic!("{failure}"));
        assert!((1..cases).contains(&good.get()), "{} of {cases} were good", good.get());
    };
    // The stack that claimant gives its workers.
    rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(16 << 20).build().unwrap().install(work);
}
