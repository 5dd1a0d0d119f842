//! Files that hold several concerns which have nothing to do with each other.

use std::collections::BTreeMap;

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Role};
use foldhash::{HashMap, HashSet};

use super::code::Code;
use super::seams;
use super::words::{Vocabulary, words};
use super::{Gate, Mode, Note};

pub const GATE: Gate = Gate {
    name: "cohesion",
    default: Mode::Warn,
    summary: "A file whose definitions form groups that never refer to each other",
    help: "move each group to a module of its own",
    explanation: r#"Reports a file whose top-level definitions fall into two or more sizeable groups, or classes,
with no reference from one to another. In a long file, it looks for a place where it could be cut in two:
nothing refers across it, and the parts have different imports and different names.

Each group is a module of its own. Together, they make every reader and every importer take on both.

It leaves alone a flat bag of independent utilities, files of types or of tests, a small group beside a large
one, and groups that use the same names or whose own names share a subject, as a reader and a writer of one
format do.

Bad:

```typescript
const VAT = 0.2;
function tax(cents: number) { return cents * VAT; }
export function gross(cents: number) { return cents + tax(cents); }

const SPACES = /\s+/g;
function dashed(title: string) { return title.replace(SPACES, "-"); }
export function slug(title: string) { return dashed(title).toLowerCase(); }
```

Good:

```typescript
const VAT = 0.2;
function tax(cents: number) { return cents * VAT; }
export function gross(cents: number) { return cents + tax(cents); }
```"#,
};

const SMALLEST_GROUP: usize = 3;
const MOST_GROUPS: usize = 4;
/// Groups that use this many of the same names work on the same things.
const FEWEST_SHARED_NAMES: usize = 3;
/// A file of such a name does not claim to have one subject.
const BAGS: Vocabulary = Vocabulary("util utils utilities helper helpers misc common compat internal");
/// They say what a function does, and not what it is about.
const COMMON: Vocabulary = Vocabulary(
    "get set is has to from of for with and by in on make create build new parse format compute calculate \
     render validate normalize load save read write add remove default max min all name value values items \
     item text data result length push append join split lower strip trim replace round self",
);

struct Symbol<'a> {
    node: Node<'a>,
    name: &'a str,
    /// How many functions it holds.
    functions: usize,
}

pub fn examine(code: &Code, file: &str) -> Option<Note> {
    let symbols = symbols(code);
    let is_bag = file.rsplit('/').take(1).any(|name| BAGS.is_in(name));
    scattered(code, &symbols).or_else(|| if is_bag { None } else { joined(code, &symbols) })
}

/// Two long runs of definitions, one after the other, that have little in common.
fn joined<'a>(code: &Code<'a>, symbols: &[Symbol<'a>]) -> Option<Note> {
    let definitions: Vec<_> = symbols.iter().map(|symbol| (symbol.name, symbol.node)).collect();
    let seam = seams::find(code, &definitions)?;
    let workers = symbols.iter().filter(|symbol| symbol.functions > 0);
    let (before, after): (Vec<_>, Vec<_>) = workers.partition(|symbol| symbol.node.id() < seam.id());
    (!before.is_empty() && !after.is_empty()).then(|| note(&[before, after]))
}

/// A few groups, in any order, with no subject in common.
fn scattered<'a>(code: &Code<'a>, symbols: &[Symbol<'a>]) -> Option<Note> {
    let mut groups = groups(code, symbols);
    let is_two_pairs = symbols.len() == 4 && groups.iter().all(|it| it.len() == 2);
    // A class with a base belongs with its kin.
    let is_free_class = |symbol: &&Symbol| {
        symbol.functions > 0
            && matches!(code.act(symbol.node), Act::Class { bases: None, .. })
            && acts(code, symbol)
    };
    let is_few = workers(symbols) <= MOST_GROUPS;
    groups.retain(|group| {
        workers(group.iter().copied()) > 1 && (is_two_pairs || size(code, group) >= SMALLEST_GROUP)
            || is_few && group.iter().any(is_free_class)
    });
    // Many groups, or many definitions in none, are a bag of utilities.
    let is_bag =
        groups.len() > MOST_GROUPS || workers(groups.iter().flatten().copied()) * 5 < workers(symbols) * 4;
    let lengths =
        groups.iter().map(|group| group.iter().map(|symbol| symbol.node.subtree().len()).sum::<usize>());
    let is_lopsided = lengths.clone().min()? * 4 < lengths.max()?;
    if groups.len() < 2 || is_bag || is_lopsided || share_a_subject(code, &groups) {
        return None;
    }
    Some(note(&groups))
}

fn note(groups: &[Vec<&Symbol>]) -> Note {
    let list = |group: &Vec<&Symbol>| {
        let mut names: Vec<_> = group.iter().map(|symbol| format!("`{}`", symbol.name)).collect();
        names.dedup();
        if names.len() > 4 { names[..4].join(", ") + ", …" } else { names.join(", ") }
    };
    let lists: Vec<_> = groups.iter().map(list).collect();
    let message =
        format!("the file holds {} groups that never refer to each other: {}", lists.len(), lists.join("; "));
    Note { line: groups[1][0].node.span().line, subject: "groups".into(), message }
}

/// Whether a class has a method that its users call by name, and so is more than a record.
fn acts<'a>(code: &Code<'a>, class: &Symbol<'a>) -> bool {
    code.conduct.role(class.node) != Role::Abstract
        && code.within(class.node).any(|(node, act)| {
            matches!(act, Act::Function { .. }) && code.conduct.role(node) == Role::Ordinary
        })
}

/// How many of the definitions hold code.
fn workers<'s, 'a: 's>(symbols: impl IntoIterator<Item = &'s Symbol<'a>>) -> usize {
    symbols.into_iter().filter(|symbol| symbol.functions > 0).count()
}

/// A type counts for nothing, and a class of several methods for two.
fn size(code: &Code, group: &[&Symbol]) -> usize {
    let values = group.iter().filter(|symbol| !matches!(code.act(symbol.node), Act::Type { .. }));
    // A name that is defined in two ways counts once.
    let sizes: HashMap<_, _> = values.map(|symbol| (symbol.name, symbol.functions.clamp(1, 2))).collect();
    sizes.values().sum()
}

/// The definitions that are in no other.
fn symbols<'a>(code: &Code<'a>) -> Vec<Symbol<'a>> {
    let mut symbols: Vec<Symbol> = Vec::new();
    for (node, act) in code.source() {
        let is_function = matches!(act, Act::Function { .. });
        if let Some(last) = symbols.last_mut().filter(|last| last.node.contains(node)) {
            last.functions += usize::from(is_function && code.function_of(node).is_none());
            continue;
        }
        let name = match act {
            Act::Function { .. } | Act::Class { .. } | Act::Type { .. } => code.name(node),
            Act::Assign { target, .. } if matches!(code.act(target), Act::Name) => Some(target.text()),
            _ => None,
        };
        if let Some(name) = name.filter(|_| code.function_of(node).is_none()) {
            symbols.push(Symbol { node, name, functions: usize::from(is_function) });
        }
    }
    symbols
}

fn groups<'s, 'a>(code: &Code<'a>, symbols: &'s [Symbol<'a>]) -> Vec<Vec<&'s Symbol<'a>>> {
    let positions: HashMap<_, _> = symbols.iter().enumerate().map(|(at, symbol)| (symbol.name, at)).collect();
    let mut leaders: Vec<_> = (0..symbols.len()).collect();
    // A list of the file's names, to export them, is no use of them.
    for (at, symbol) in symbols.iter().enumerate().filter(|(_, symbol)| !symbol.name.starts_with("__")) {
        let names =
            code.within(symbol.node).filter(|(_, act)| matches!(act, Act::Name)).map(|(name, _)| name.text());
        for other in names.chain([symbol.name]).filter_map(|name| positions.get(name)) {
            join(&mut leaders, at, *other);
        }
    }
    // A script's groups meet in the call that it ends with.
    let is_loose = |call: Node<'a>| {
        code.function_of(call).is_none() && matches!(code.act(code.user(call).0), Act::Discard(_))
    };
    for call in code.calls.iter().filter(|call| is_loose(call.node)) {
        let used: Vec<_> = call.node.subtree().filter_map(|node| positions.get(code.name(node)?)).collect();
        used.windows(2).for_each(|pair| join(&mut leaders, *pair[0], *pair[1]));
    }
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (at, symbol) in symbols.iter().enumerate() {
        groups.entry(leader(&mut leaders, at)).or_default().push(symbol);
    }
    groups.into_values().collect()
}

fn join(leaders: &mut [usize], one: usize, other: usize) {
    let (one, other) = (leader(leaders, one), leader(leaders, other));
    leaders[one.max(other)] = one.min(other);
}

fn leader(leaders: &mut [usize], mut at: usize) -> usize {
    while leaders[at] != at {
        leaders[at] = leaders[leaders[at]];
        at = leaders[at];
    }
    at
}

/// Whether one group speaks of what another is named for, or they use several of the same names.
fn share_a_subject<'a>(code: &Code<'a>, groups: &[Vec<&Symbol<'a>>]) -> bool {
    let subjects = |name: &'a str| {
        words(name)
            .filter(|word| !COMMON.has(word))
            .map(|word| word.to_lowercase().trim_end_matches('s').to_owned())
    };
    let used: Vec<HashSet<_>> = groups
        .iter()
        .map(|group| {
            let names =
                group.iter().flat_map(|symbol| symbol.node.subtree()).filter_map(|node| code.name(node));
            names.filter(|name| !COMMON.has(name) && !name.starts_with("__")).collect()
        })
        .collect();
    let are_related = |one: usize, other: usize| {
        let named: HashSet<_> = groups[one].iter().flat_map(|symbol| subjects(symbol.name)).collect();
        used[other].iter().flat_map(|name| subjects(name)).any(|word| named.contains(&word))
            || used[one].intersection(&used[other]).filter(|name| name.len() > 3).count()
                >= FEWEST_SHARED_NAMES
    };
    (0..groups.len()).any(|one| (0..groups.len()).any(|other| one != other && are_related(one, other)))
}
