//! The examples in docstrings, which are tests too.

use claimant_syntax::Node;

use super::outline::{Kind, Unit, sorted};
use super::survivors::Shown;
use super::words::{id, number_id};

/// The test that a docstring is, if it has examples. Only its names and numbers are read.
pub fn doctest(documentation: Node) -> Option<Unit> {
    if !documentation.text().contains(">>> ") {
        return None;
    }
    let lines = documentation.text().lines().map(str::trim_start);
    let typed = lines.filter_map(|line| line.strip_prefix(">>> ").or(line.strip_prefix("... ")));
    let tokens =
        typed.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter)));
    let numbers = tokens.clone().filter_map(|token| token.replace('_', "").parse().ok());
    Some(Unit {
        kind: Kind::Test,
        mentions: sorted(tokens.flat_map(|token| token.split('.')).map(id).collect()).into(),
        numbers: sorted(numbers.map(number_id).collect()).into(),
        shows: Shown::unread(),
        ..Unit::default()
    })
}
