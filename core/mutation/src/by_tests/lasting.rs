//! Which functions of a file change state that outlasts a test, so that any later test may see what a mutant did.

use std::collections::HashSet;

use claimant_contract::Span;
use claimant_syntax::conduct::{Act, Conduct};
use claimant_syntax::{Language, Node};

use crate::mutant::Subject;

/// Methods that change a collection in place.
const CHANGERS: [&str; 21] = [
    "add",
    "append",
    "clear",
    "delete",
    "discard",
    "extend",
    "insert",
    "pop",
    "popitem",
    "push",
    "register",
    "remove",
    "reset",
    "reverse",
    "set",
    "setdefault",
    "shift",
    "sort",
    "splice",
    "unshift",
    "update",
];
/// They outlast a test although no file defines them.
const EVERLASTING: [&str; 3] = ["cls", "globalThis", "process"];

/// The functions that change what a top-level name holds, and those of the file that lead to one.
pub fn changers(language: &dyn Language, subject: &Subject) -> Vec<Span> {
    let (Some(conduct), Some(tree)) = (language.conduct(), language.parse(&subject.file, &subject.source))
    else {
        return Vec::new();
    };
    let (mut lasting, mut functions) = (HashSet::from(EVERLASTING), Vec::<(&str, Node<'_>)>::new());
    let mut imported = HashSet::new();
    for node in tree.root().subtree().filter(|node| node.is_named()) {
        match conduct.act(node) {
            _ if functions.last().is_some_and(|(_, function)| function.contains(node)) => {}
            Act::Function { name, .. } => functions.push((name, node)),
            Act::Class { name, .. } => lasting.extend([name]),
            Act::Import => imported.extend(node.subtree().map(Node::text)),
            // A variable may be declared without a value.
            Act::Name if node.previous().is_none() && !matches!(node.field(), "function" | "object") => {
                lasting.extend([node.text()])
            }
            _ => {}
        }
    }
    let changes = |node: Node<'_>| {
        // A module's own `append` or `sort` may only compute.
        let is_value = || {
            matches!(conduct.act(node), Act::Call { .. })
                && !node.parent().is_some_and(|parent| matches!(conduct.act(parent), Act::Discard(_)))
        };
        changed(conduct, node)
            .is_some_and(|name| lasting.contains(name) || imported.contains(name) && !is_value())
    };
    let (mut found, mut others): (Vec<_>, Vec<_>) =
        functions.into_iter().partition(|(_, function)| function.subtree().any(changes));
    let mut next = 0;
    while let Some(&(name, _)) = found.get(next) {
        let calls_it = |node: Node<'_>| match conduct.act(node) {
            Act::Call { callee, .. } => callee.text().rsplit('.').next() == Some(name),
            _ => false,
        };
        found.extend(others.extract_if(.., |(_, function)| function.subtree().any(calls_it)));
        next += 1;
    }
    found.into_iter().map(|(_, function)| function.span()).collect()
}

/// The name whose value the node replaces, or changes in place.
fn changed<'a>(conduct: &dyn Conduct, node: Node<'a>) -> Option<&'a str> {
    let mut target = match node.is_named().then(|| conduct.act(node))? {
        Act::Call { callee, .. } => match conduct.act(callee) {
            Act::Member { object, name } if CHANGERS.contains(&name) => object,
            _ => return None,
        },
        Act::Assign { target, .. } => target,
        Act::Delete | Act::Discard(_) => node,
        _ => return None,
    };
    loop {
        match conduct.act(target) {
            Act::Name | Act::This => return Some(target.text()),
            Act::Call { .. } => return None,
            _ => target = target.first_named()?,
        }
    }
}
