//! Files that hold several concerns which have nothing to do with each other.

use std::collections::BTreeMap;

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Role};
use foldhash::HashMap;

use super::code::Code;
use super::kinship::{LOGGERS, Speech, Title};
use super::{Gate, Mode, Note};

pub const GATE: Gate = Gate {
    name: "cohesion",
    default: Mode::Warn,
    summary: "A file whose definitions form groups that never refer to each other",
    help: "move each group to a module of its own",
    explanation: r#"Reports a file that holds two to four groups of top-level definitions, with no reference from one
to another and no subject in common. A group is a class, or two or more functions that belong together. Either

- the groups make up nearly all of the file, are of like size, and have next to no word and no import in common, or
- the file has 700 lines or more, and the groups use few of the same names and have 200 lines each, or 80 where
  the file has a name such as `utils`.

Each group is a module of its own. Together, they make every reader and every importer take on both.

A shared logger does not join them. Groups have a subject in common if their own names or their methods' are
alike, if they extend the same class, or if both speak of what the file is named for. Where neither does, all but
the smallest are taken to serve that subject. It also leaves alone a flat bag of
independent utilities, variables with their getters and setters, files of types or of tests, and groups that the
file's own top-level code puts to work.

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

/// More concerns than this, or far more groups, are a bag of utilities.
const MOST_CONCERNS: usize = 4;
const MOST_GROUPS: usize = 16;
/// A concern that is this many times shorter than the longest is only an aside.
const MOST_IMBALANCE: usize = 3;
/// In a file that has outgrown so many lines, a long group is worth a module whatever else is there.
const OVERGROWN: u32 = 700;
const LONG: u32 = 200;
const LONG_IN_A_MIXTURE: u32 = 80;

/// A top-level statement.
struct Statement<'a> {
    node: Node<'a>,
    /// What it defines. The code of a script defines nothing.
    names: Vec<&'a str>,
    /// How many functions it holds.
    functions: usize,
    /// Whether it is a class with behaviour of its own.
    is_actor: bool,
}

type Group<'s, 'a> = Vec<&'s Statement<'a>>;

pub fn examine(code: &Code, file: &str) -> Option<Note> {
    let statements = statements(code);
    let mut groups = groups(code, &statements);
    let total: usize = groups.iter().filter(|group| workers(group) > 0).map(length).sum();
    groups.retain(|group| is_working(code, group));
    if !(2..=MOST_GROUPS).contains(&groups.len()) {
        return None;
    }
    let title = Title::of(file);
    let is_overgrown = code.root.span().end_line >= OVERGROWN;
    let fewest_lines = if title.is_mixture { LONG_IN_A_MIXTURE } else { LONG };
    let are_several = |concerns: &Vec<Group>| (2..=MOST_CONCERNS).contains(&concerns.len());
    let long = groups.iter().filter(|group| is_overgrown && lines(group) >= fewest_lines).cloned().collect();
    let long = Some(concerns(code, &title, long, true)).filter(are_several);
    let short = || {
        let mut concerns = concerns(code, &title, groups, false);
        let longest = concerns.iter().map(length).max()?;
        concerns.retain(|concern| length(concern) * MOST_IMBALANCE >= longest);
        // Short groups among loose definitions are only the corners of a bag.
        let is_made_of_them = concerns.iter().map(length).sum::<usize>() * 10 >= total * 8;
        (is_made_of_them && are_several(&concerns)).then_some(concerns)
    };
    long.or_else(short).map(|concerns| note(&concerns))
}

/// Whether it has a class with behaviour, or several functions that do more than get and set.
fn is_working<'a>(code: &Code<'a>, group: &Group<'_, 'a>) -> bool {
    let mut parts = group.iter().flat_map(|statement| code.within(statement.node));
    group.iter().any(|statement| statement.is_actor)
        || workers(group) > 1
            && parts.any(|(_, act)| matches!(act, Act::Call { .. } | Act::Arithmetic { .. }))
}

fn note(concerns: &[Group]) -> Note {
    let list = |concern: &Group| {
        let mut names: Vec<_> = concern.iter().flat_map(|it| &it.names).map(|it| format!("`{it}`")).collect();
        names.dedup();
        if names.len() > 4 { names[..4].join(", ") + ", …" } else { names.join(", ") }
    };
    let lists: Vec<_> = concerns.iter().map(list).collect();
    let message =
        format!("the file holds {} groups that never refer to each other: {}", lists.len(), lists.join("; "));
    Note { line: concerns[1][0].node.span().line, subject: "groups".into(), message }
}

/// How many of the definitions hold code. Overloads count once.
fn workers(group: &Group) -> usize {
    group.chunk_by(|one, other| one.names == other.names).filter(|run| run[0].functions > 0).count()
}

fn length(group: &Group) -> usize {
    group.iter().map(|statement| statement.node.subtree().len()).sum()
}

fn lines(group: &Group) -> u32 {
    group.iter().map(|statement| statement.node.span()).map(|span| span.end_line - span.line + 1).sum()
}

/// Those that define something or hold code. A list of exports does neither.
fn statements<'a>(code: &Code<'a>) -> Vec<Statement<'a>> {
    let mut source = code.source().filter(|(node, _)| *node != code.root).peekable();
    let read = |node: Node<'a>| {
        let mut statement = Statement { node, names: Vec::new(), functions: 0, is_actor: false };
        let (mut definition, mut runs) = (None::<Node>, false);
        while let Some((part, act)) = source.next_if(|(part, _)| node.contains(*part)) {
            if code.function_of(part).is_some() {
                continue;
            }
            runs |= matches!(act, Act::Call { .. } | Act::Function { .. });
            statement.functions += usize::from(matches!(act, Act::Function { .. }));
            let name = match act {
                Act::Function { .. } | Act::Class { .. } | Act::Type { .. } => code.name(part),
                Act::Assign { target, value, .. } => {
                    // A method may be given to a prototype, or a function to the exports.
                    (matches!(code.act(target), Act::Name) || matches!(code.act(value), Act::Function { .. }))
                        .then_some(target.text())
                }
                _ => None,
            };
            if let Some(name) = name.filter(|_| definition.is_none_or(|outer| !outer.contains(part))) {
                definition = Some(part);
                statement.names.extend(Some(name).filter(|name| !name.starts_with("__")));
                statement.is_actor |= is_actor(code, part);
            }
        }
        (!statement.names.is_empty() || runs).then_some(statement)
    };
    code.root.named_children().filter_map(read).collect()
}

/// Whether it is a class with a working method that its users call by name. An heir needs two, to be more than a variant.
fn is_actor<'a>(code: &Code<'a>, definition: Node<'a>) -> bool {
    let is_method = |(node, act): (Node<'a>, Act<'a>)| {
        let works = |body| code.statements(body).iter().any(|it| !matches!(code.act(*it), Act::Raise(_)));
        matches!(act, Act::Function { body, .. } if works(body)) && code.conduct.role(node) == Role::Ordinary
    };
    let Act::Class { bases, .. } = code.act(definition) else { return false };
    code.conduct.role(definition) != Role::Abstract
        && code.within(definition).filter(|part| is_method(*part)).nth(usize::from(bases.is_some())).is_some()
}

/// The statements that references join.
fn groups<'s, 'a>(code: &Code<'a>, statements: &'s [Statement<'a>]) -> Vec<Group<'s, 'a>> {
    let mut homes = HashMap::default();
    let mut sets = Sets::new(statements.len());
    // The code of a script is one piece, and is filed under no name.
    for (at, statement) in statements.iter().enumerate() {
        for name in statement.names.iter().copied().chain(statement.names.is_empty().then_some("")) {
            sets.join(at, *homes.entry(name).or_insert(at));
        }
    }
    for (at, statement) in statements.iter().enumerate() {
        let names = code.within(statement.node).filter(|(_, act)| matches!(act, Act::Name));
        let used = names.filter(|(name, _)| !LOGGERS.has(name.text().trim_start_matches('_')));
        used.filter_map(|(name, _)| homes.get(name.text())).for_each(|home| sets.join(at, *home));
    }
    sets.gather(statements)
}

/// The groups, with those that share a subject made into one.
fn concerns<'s, 'a>(
    code: &Code<'a>,
    title: &Title,
    groups: Vec<Group<'s, 'a>>,
    are_long: bool,
) -> Vec<Group<'s, 'a>> {
    if groups.len() < 2 {
        return groups;
    }
    let speech = |group: &Group<'s, 'a>| {
        Speech::of(code, title, group.iter().map(|it| it.node), group.iter().flat_map(|it| it.names.clone()))
    };
    let speeches: Vec<_> = groups.iter().map(speech).collect();
    let mut sets = Sets::new(groups.len());
    for (at, one) in speeches.iter().enumerate() {
        (0..at)
            .filter(|other| one.is_kin(&speeches[*other], title, are_long))
            .for_each(|other| sets.join(at, other));
    }
    sets.gather(groups).into_iter().map(|groups| groups.concat()).collect()
}

/// Positions, each of which leads to the first of its set.
struct Sets(Vec<usize>);

impl Sets {
    fn new(size: usize) -> Self {
        Self((0..size).collect())
    }

    fn first(&mut self, mut at: usize) -> usize {
        while self.0[at] != at {
            self.0[at] = self.0[self.0[at]];
            at = self.0[at];
        }
        at
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.first(one), self.first(other));
        self.0[one.max(other)] = one.min(other);
    }

    /// Sorts the item at each position into its set.
    fn gather<T>(mut self, items: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
        let mut sets = BTreeMap::<_, Vec<_>>::new();
        items
            .into_iter()
            .enumerate()
            .for_each(|(at, item)| sets.entry(self.first(at)).or_default().push(item));
        sets.into_values().collect()
    }
}
