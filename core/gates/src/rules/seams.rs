//! The place where a file could be cut in two, with nothing reaching across and little in common.

use claimant_syntax::Node;
use claimant_syntax::conduct::Act;
use foldhash::{HashMap, HashSet};

use super::code::Code;
use super::words::words;

/// About sixty lines, in nodes.
const SMALLEST_PART: usize = 500;
/// A file that falls apart in more places is a bag of utilities.
const MOST_SEAMS: usize = 2;
/// Parts that share more than one in this many of their names, or of the words that they define, have one subject.
const RARITY: usize = 5;
/// With fewer words in the names of its definitions, a part shows no subject of its own.
const FEWEST_WORDS: usize = 4;

/// A name that the file defines, with its definition.
type Definition<'a> = (&'a str, Node<'a>);

/// The first statement after the seam.
pub fn find<'a>(code: &Code<'a>, definitions: &[Definition<'a>]) -> Option<Node<'a>> {
    if code.root.subtree().len() < 2 * SMALLEST_PART {
        return None;
    }
    let mut statements = code.statements(code.root);
    statements.retain(|statement| has_substance(code, *statement));
    let total: usize = statements.iter().map(|statement| statement.subtree().len()).sum();
    let (mut seams, mut tied, mut before) = (Vec::new(), 0, 0);
    for (at, reach) in reaches(code, &statements, definitions).into_iter().enumerate() {
        if at > tied && before.min(total - before) >= SMALLEST_PART {
            seams.push(at);
        }
        tied = tied.max(reach);
        before += statements[at].subtree().len();
    }
    if seams.len() > MOST_SEAMS {
        return None;
    }
    let seam = seams.into_iter().find(|at| are_strangers(code, statements.split_at(*at), definitions))?;
    Some(statements[seam])
}

/// Imports and lists of exports belong to neither part.
fn has_substance<'a>(code: &Code<'a>, statement: Node<'a>) -> bool {
    let first = code.within(statement).find_map(|(_, act)| match act {
        Act::Import => Some(false),
        Act::Function { .. } | Act::Class { .. } | Act::Type { .. } | Act::Call { .. } | Act::Literal(_) => {
            Some(true)
        }
        _ => None,
    });
    first == Some(true) && !statement.text().starts_with("__") && !code.is_test(statement)
}

/// For each statement, the last one that it is tied to by a reference either way.
fn reaches<'a>(code: &Code<'a>, statements: &[Node<'a>], definitions: &[Definition<'a>]) -> Vec<usize> {
    let mut homes = HashMap::<_, Vec<_>>::default();
    for (name, node) in definitions {
        let at = statements.partition_point(|statement| statement.id() <= node.id()).checked_sub(1);
        if let Some(at) = at.filter(|at| statements[*at].contains(*node)) {
            homes.entry(*name).or_default().push(at);
        }
    }
    let mut reaches: Vec<_> = (0..statements.len()).collect();
    for (at, statement) in statements.iter().enumerate() {
        let names = code.within(*statement).filter(|(_, act)| matches!(act, Act::Name));
        for homes in names.filter_map(|(name, _)| homes.get(name.text())) {
            // A name that is defined twice means the nearer one above.
            let home = homes[homes.partition_point(|home| *home <= at).saturating_sub(1)];
            reaches[at.min(home)] = reaches[at.min(home)].max(at.max(home));
        }
    }
    reaches
}

fn are_strangers<'a>(
    code: &Code<'a>,
    (above, below): (&[Node<'a>], &[Node<'a>]),
    definitions: &[Definition<'a>],
) -> bool {
    let used = [above, below].map(|part| -> HashSet<_> {
        part.iter().flat_map(|statement| statement.subtree()).filter_map(|node| code.name(node)).collect()
    });
    let defined = [true, false].map(|is_above| -> HashSet<_> {
        let own = definitions.iter().filter(|(_, node)| (node.id() < below[0].id()) == is_above);
        own.flat_map(|(name, _)| words(name)).map(str::to_lowercase).collect()
    });
    let shared: Vec<_> = used[0].intersection(&used[1]).collect();
    let fewest_words = defined[0].len().min(defined[1].len());
    shared.len() * RARITY <= used[0].len().min(used[1].len())
        && shared.iter().filter(|name| code.is_imported(name)).count() <= 1
        && fewest_words >= FEWEST_WORDS
        && defined[0].intersection(&defined[1]).count() * RARITY <= fewest_words
}
