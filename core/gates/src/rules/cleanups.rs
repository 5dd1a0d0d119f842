//! Functions that thin out a collection, a table or a folder under a condition.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Literal, Purpose, Relation};
use serde::{Deserialize, Serialize};

use super::Note;
use super::checks::origin;
use super::code::{Call, Code};
use super::stakes::BRIEF;
use super::words::{Vocabulary, words};

/// These verbs say that some policy picks what goes.
const PRUNERS: Vocabulary = Vocabulary("prune evict expire purge sweep reap gc vacuum");
/// These may as well take something down, or tidy a text.
const TIDIERS: Vocabulary = Vocabulary("cleanup clean trim");
/// These clean up only when the name goes on to say what is stale, or that there is a condition.
const REMOVERS: Vocabulary =
    Vocabulary("remove delete clear drop discard flush invalidate abort cancel close pop");
const STALE: Vocabulary = Vocabulary(
    "expired stale old oldest older idle unused dead inactive outdated empty completed finished orphans orphaned excess",
);
const QUALIFIERS: Vocabulary = Vocabulary("maybe do run auto try perform check and");
const REMOVALS: Vocabulary = Vocabulary(
    "pop popitem popleft remove delete del discard clear splice shift unlink rm rmtree rmdir truncate drain \
     evict drop destroy heappop",
);
const FILE_REMOVALS: Vocabulary = Vocabulary("unlink rm rmtree rmdir");
const EXISTENCE: Vocabulary = Vocabulary("has exists contains includes hasattr isinstance get empty len");
/// They only pick how to remove it.
const FILE_KINDS: Vocabulary = Vocabulary("isfile isdir isdirectory islink issymlink issymboliclink");
const AGES: Vocabulary = Vocabulary("now age mtime ctime cutoff expiry expires expiration ttl");
pub const SIZES: Vocabulary = Vocabulary("len length size index idx");
const STATES: Vocabulary =
    Vocabulary("expired stale idle full dead done completed finished closed alive active");

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cleanup {
    pub unit: u32,
    pub removal: Removal,
    /// One condition decides whether anything goes at all.
    pub is_triggered: bool,
    pub note: Note,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Removal {
    /// Whatever it returns is what it removed.
    InPlace,
    /// It returns what it keeps, and changes nothing.
    Selection,
}

/// How surely a name is that of a cleanup.
#[derive(PartialEq, PartialOrd)]
enum Naming {
    Other,
    /// Such as `remove_files`.
    Removal,
    /// Such as `cleanup`, `trim_history` or `clear_if_needed`.
    Tidying,
    /// Such as `prune` or `remove_expired`.
    Pruning,
}

fn naming(name: &str) -> Naming {
    let mut rest = words(name).skip_while(|word| QUALIFIERS.has(word));
    let verb = rest.next().unwrap_or_default();
    let mut object = rest.take_while(|word| !word.eq_ignore_ascii_case("by"));
    let removes = REMOVERS.has(verb);
    if PRUNERS.has(verb) || (removes || TIDIERS.has(verb)) && object.any(|word| STALE.has(word)) {
        Naming::Pruning
    } else if TIDIERS.has(verb) && name != "trim" || removes && Vocabulary("if").is_in(name) {
        Naming::Tidying
    } else if removes || PRUNERS.ends(name) || TIDIERS.ends(name) || Vocabulary("enforce").starts(name) {
        Naming::Removal
    } else {
        Naming::Other
    }
}

/// Whether a function's name gives this as its condition, as `clear_if_paid` does `paid`.
fn is_stated(function: &str, flag: &str) -> bool {
    let mut stated = words(function).skip_while(|word| !word.eq_ignore_ascii_case("if")).skip(1);
    stated.next().zip(words(flag).last()).is_some_and(|(one, other)| one.eq_ignore_ascii_case(other))
        && !Vocabulary("exists present set open empty").ends(flag)
}

pub fn is_cleanup(name: &str) -> bool {
    naming(name) >= Naming::Tidying
}

/// Whether a policy picks what goes. The less that its name says so, the more its code must.
fn has_policy<'a>(code: &Code<'a>, name: &str, body: Node<'a>) -> bool {
    let orderings = |node| code.links(node).filter(|(_, relation, _)| relation.is_ordering());
    let is_asked = |node: Node<'a>| {
        let is_condition = |(_, act)| matches!(act, Act::If { condition, .. } if condition.contains(node));
        is_in_loop(code, node) || Vocabulary("if").is_in(name) && code.around_locally(node).any(is_condition)
    };
    let is_measure = |node: Node<'a>| {
        let counts_turns = node.parent().is_some_and(|outer| code.counts_turns(outer));
        orderings(node).any(|(_, _, right)| !counts_turns && code.number(right).is_none_or(|it| it > 0.0))
            || deletes_by_range(code, node, code.call(node).is_some_and(|call| REMOVALS.starts(call.name)))
            || matches!(code.act(node), Act::Loop { over: Some(list), .. } if is_part(code, body, list))
            || code.call(node).is_some_and(|call| removes_a_file(call) && is_in_loop(code, node))
            || code.name(node).is_some_and(|it| STATES.ends(it) || is_stated(name, it)) && is_asked(node)
    };
    let is_age = |node: Node<'a>| {
        orderings(node).next().is_some() && AGES.is_in(node.text()) && is_in_loop(code, node)
    };
    let is_capacity = |node: Node<'a>| {
        orderings(node).any(|(left, _, right)| {
            SIZES.is_in(left.text())
                && code.number(right) != Some(0.0)
                && (!REMOVERS.starts(name) || Vocabulary("clear").starts(name))
        })
    };
    match naming(name) {
        Naming::Other => false,
        Naming::Removal => {
            body.subtree().any(|node| is_age(node) || body.subtree().len() <= BRIEF && is_capacity(node))
        }
        Naming::Tidying => body.subtree().any(is_measure),
        Naming::Pruning => true,
    }
}

pub fn examine(code: &Code, homes: &[u32]) -> Vec<Cleanup> {
    let cleanups = code.source().filter_map(|(node, act)| {
        let Act::Function { name, body, .. } = act else { return None };
        let is_step = || code.named_function_of(node).is_some_and(|(_, outer)| is_cleanup(outer));
        let removal = (has_policy(code, name, body) && !is_step()).then(|| removal(code, name, body))??;
        let is_triggered = body.subtree().len() <= BRIEF
            && code.statements(body).into_iter().any(|statement| match code.act(code.deed(statement)) {
                Act::If { condition, .. } => decides(code, condition, ""),
                Act::Loop { condition: Some(condition), .. } => is_over_capacity(code, condition),
                _ => false,
            });
        let message = format!("no test shows that `{}` keeps what it should not remove", code.place(node));
        Some(Cleanup { unit: homes[node.id()], removal, is_triggered, note: code.note(node, "", message) })
    });
    cleanups.collect()
}

/// Whether it is all that a loop asks, as in `while len(items) > limit`.
fn is_over_capacity<'a>(code: &Code<'a>, condition: Node<'a>) -> bool {
    code.links(code.bare(condition)).any(|(left, relation, right)| {
        relation.is_ordering()
            && Vocabulary("len length size").is_in(left.text())
            && code.number(right) != Some(0.0)
    })
}

/// How the code removes things under a condition, if it does.
fn removal<'a>(code: &Code<'a>, name: &str, body: Node<'a>) -> Option<Removal> {
    let filter = code.within(body).map(|(node, _)| node).find(|node| is_filter(code, *node));
    let is_filtered = |value: Node<'a>| {
        filter.is_some_and(|filter| {
            origin(code, body, value).contains(filter)
                || gathered(code, filter).any(|list| list == value.text())
        })
    };
    let is_pruning = naming(name) == Naming::Pruning;
    let mut selects = filter.is_some() && !matches!(code.act(body), Act::Block);
    for (node, act) in code.within(body) {
        let removes = match act {
            // To drop a field is to edit a record, and not to thin out a collection.
            Act::Delete => !node.named_children().all(|it| matches!(code.act(it), Act::Member { .. })),
            Act::Call { .. } if is_filter(code, node) => {
                matches!(code.act(code.user(node).0), Act::Discard(_))
            }
            Act::Call { .. } => code.call(node).is_some_and(|call| {
                let is_helper = Vocabulary("delete remove").starts(call.name)
                    && name != call.name
                    && is_in_loop(code, node);
                // What is taken out to be used is not cleaned away.
                let is_taken = !is_pruning
                    && matches!(code.act(code.user(node).0), Act::Assign { .. })
                    && call.name.starts_with("pop");
                // Nothing is lost from a list that the function has only just written out.
                let is_draft = call.receiver.is_some_and(|list| {
                    matches!(code.act(origin(code, body, list)), Act::Collection | Act::Literal(_))
                });
                is_helper
                    || !is_taken
                        && !is_draft
                        && if call.receiver.is_some() { REMOVALS } else { FILE_REMOVALS }.starts(call.name)
            }),
            Act::Assign { target, value, .. } if matches!(code.act(target), Act::Name) => {
                let is_own = code
                    .mentions(body, target)
                    .any(|other| other.id() < node.id() && code.is_assigned(other));
                is_filtered(value) && code.mentions(value, target).next().is_some() && !is_own
            }
            Act::Assign { target, value, .. } => {
                let forgets = code.literal(value) == Some(Literal::Null)
                    && Vocabulary("expire expired evict stale").is_in(name);
                forgets || is_filtered(value) || shortens(code, target, value)
            }
            _ => false,
        };
        selects |= matches!(act, Act::Return(Some(value)) if is_filtered(value));
        selects |= matches!(act, Act::Return(Some(value)) if is_tail(code, value) && is_conditional(code, body, node));
        let follows_filter = filter.is_some_and(|filter| filter.id() < node.id() || node.contains(filter));
        let is_over_a_part =
            |(_, act)| matches!(act, Act::Loop { over: Some(list), .. } if is_part(code, body, list));
        let is_selective = || {
            follows_filter
                || is_conditional(code, body, node)
                || code.around_locally(node).any(is_over_a_part)
        };
        if removes && is_selective() || deletes_by_range(code, node, removes) {
            return Some(Removal::InPlace);
        }
    }
    (selects && (is_pruning || Vocabulary("cleanup up").is_in(name))).then_some(Removal::Selection)
}

fn removes_a_file(call: Call) -> bool {
    FILE_REMOVALS.starts(call.name) || call.callee_text() == "os.remove"
}

/// Whether it runs once for each item.
fn is_in_loop<'a>(code: &Code<'a>, node: Node<'a>) -> bool {
    let is_callback = |function| code.name(function).is_none() && code.call_given(function).is_some();
    code.around_locally(node).any(|(_, act)| matches!(act, Act::Loop { .. } | Act::Filter(_)))
        || code.function_of(node).is_some_and(is_callback)
}

/// Whether it is all but the first or the last few of a list.
fn is_part<'a>(code: &Code<'a>, body: Node<'a>, list: Node<'a>) -> bool {
    let list = origin(code, body, list);
    is_tail(code, list) && !list.text().ends_with("[:]") && !list.text().ends_with("()")
}

/// Whether it is a query that deletes the rows on one side of a bound.
fn deletes_by_range<'a>(code: &Code<'a>, node: Node<'a>, removes: bool) -> bool {
    match code.act(node) {
        Act::Literal(Literal::Text(query)) => Vocabulary("delete").starts(query) && query.contains(" <"),
        Act::Call { .. } if removes => {
            Vocabulary("lt lte").is_in(node.text())
                || node.subtree().any(|part| code.links(part).any(|(_, relation, _)| relation.is_ordering()))
        }
        _ => false,
    }
}

fn is_filter<'a>(code: &Code<'a>, node: Node<'a>) -> bool {
    match code.act(node) {
        Act::Filter(condition) => is_flag(code, condition) || decides(code, condition, ""),
        Act::If { condition, then } => gathered(code, then).next().is_some() && decides(code, condition, ""),
        Act::Call { .. } => code.call(node).is_some_and(|call| {
            // These only pass over what is missing.
            let is_compacting =
                call.arguments().next().is_some_and(|test| matches!(test.text(), "Boolean" | "None"));
            code.purpose(call) == Some(Purpose::Filter) && !is_compacting
        }),
        _ => false,
    }
}

/// Whether a condition reads a field of an item, and does not just ask whether the item is there.
fn is_flag<'a>(code: &Code<'a>, condition: Node<'a>) -> bool {
    let read = if let Act::Not(inner) = code.act(condition) { inner } else { condition };
    matches!(code.act(read), Act::Member { .. } | Act::Index { .. })
}

/// Whether it is a range of a collection, and not one item.
fn is_tail<'a>(code: &Code<'a>, value: Node<'a>) -> bool {
    code.sliced(value).is_some() && (code.call(value).is_some() || value.text().contains(':'))
}

/// The collections that something is added to.
fn gathered<'a>(code: &Code<'a>, node: Node<'a>) -> impl Iterator<Item = &'a str> {
    code.calls_in(node).filter(|call| matches!(call.name, "append" | "push" | "add")).map(Call::receiver_text)
}

/// Whether a collection is replaced by nothing, or by a part of itself.
fn shortens<'a>(code: &Code<'a>, target: Node<'a>, value: Node<'a>) -> bool {
    code.literal(value) == Some(Literal::Empty)
        || code.sliced(value).is_some_and(|whole| whole.text() == target.text())
}

fn is_conditional<'a>(code: &Code<'a>, body: Node<'a>, removal: Node<'a>) -> bool {
    let refuses = |then: Node<'a>| code.within(then).any(|(_, act)| matches!(act, Act::Raise(_)));
    let earlier = code.within(body).take_while(|(node, _)| *node != removal);
    let mut conditions = earlier.filter_map(|(node, act)| match act {
        Act::If { condition, then } => {
            let guards = code.leaves(then) && !refuses(then) && node.parent()?.contains(removal);
            (guards || node.contains(removal)).then_some(condition)
        }
        Act::Loop { condition, .. } if node.contains(removal) && !code.counts_turns(node) => condition,
        _ => None,
    });
    conditions.any(|condition| decides(code, condition, removal.text()))
}

/// Whether a condition tells what goes from what stays: it is asked of each item, or it is about age or size.
fn decides<'a>(code: &Code<'a>, condition: Node<'a>, removal: &str) -> bool {
    let (function, name) = code.named_function_of(condition).unwrap_or((code.root, ""));
    let mut around = code.around(condition).take_while(|(node, _)| *node != function);
    let is_of_each =
        around.any(|(_, act)| matches!(act, Act::Loop { .. } | Act::Filter(_) | Act::Function { .. }));
    let is_measure = |node: Node<'a>| is_of_each || SIZES.is_in(node.text()) || STATES.is_in(node.text());
    // Taking something down is called cleaning up too, and what that asks is no measure.
    let may_take_down = Vocabulary("cleanup up").ends(name);
    let seeks_empty = is_of_each && Vocabulary("empty").is_in(name);
    let is_threshold = |side: Node<'a>, other: Node<'a>| match code.literal(side) {
        Some(Literal::Null | Literal::Undefined) => false,
        Some(Literal::Number(bound)) => {
            bound > 0.0 || bound == 0.0 && (!SIZES.is_in(other.text()) || seeks_empty)
        }
        _ => true,
    };
    let compares = |(left, relation, right): (Node<'a>, Relation, Node<'a>)| match relation {
        Relation::In | Relation::InstanceOf => false,
        Relation::NotIn => is_of_each && !removal.contains(right.text()),
        _ if !relation.is_ordering() && !is_measure(left) && !is_measure(right) => false,
        _ => is_threshold(left, right) && is_threshold(right, left),
    };
    code.within(condition).any(|(node, act)| match act {
        Act::Comparison => code.links(node).any(compares),
        Act::Call { .. } if !matches!(code.act(code.user(node).0), Act::Comparison | Act::Member { .. }) => {
            code.call(node).is_some_and(|call| {
                !EXISTENCE.is_in(call.name) && !FILE_KINDS.has(&call.name.replace('_', ""))
            }) && (!may_take_down || is_measure(node))
        }
        Act::Not(_) => seeks_empty,
        Act::Name => STATES.ends(node.text()) || is_stated(name, node.text()),
        Act::Member { name: field, .. } => {
            (STATES.ends(field) || is_stated(name, field)) && !removal.contains(node.text())
        }
        _ => false,
    })
}
