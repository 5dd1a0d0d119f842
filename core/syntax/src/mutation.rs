//! What the adapters share in listing mutations. An adapter says what each node may become; this keeps the result
//! well-formed, on as many lines as before, and different from every other.

mod number;
mod operator;

use std::collections::HashSet;
use std::ops::Range;

use claimant_contract::{Mutation, Span};

pub use self::operator::Operator;
use crate::{Node, Tree};

/// One language's mutations.
pub trait Mutator {
    /// Whether the node and all within it are left alone.
    fn skips(&self, node: Node<'_>) -> bool;

    /// If the node is what runs as a whole, such as a statement, the lines that show that it has run.
    fn runs_with(&self, node: Node<'_>) -> Option<Span>;

    fn mutate(&self, node: Node<'_>, edits: &mut Edits<'_>);

    /// What must stand before a replacement of the node, so that it does not continue the statement above.
    fn separator(&self, _node: Node<'_>, _replacement: &str) -> &'static str {
        ""
    }
}

/// In source order.
pub fn list(tree: &Tree<'_>, mutator: &dyn Mutator) -> Vec<Mutation> {
    let mut edits =
        Edits { source: tree.source(), mutator, runs_with: tree.root().span(), found: Vec::new() };
    let mut enclosing: Vec<(Node<'_>, Span)> = Vec::new();
    let mut skipped: Option<Node<'_>> = None;
    for node in tree.root().subtree().filter(|node| node.is_named()) {
        if skipped.is_some_and(|skipped| skipped.contains(node)) {
            continue;
        }
        if node.kind() == "ERROR" || mutator.skips(node) {
            skipped = Some(node);
            continue;
        }
        while enclosing.pop_if(|(outer, _)| !outer.contains(node)).is_some() {}
        enclosing.extend(mutator.runs_with(node).map(|span| (node, span)));
        edits.runs_with = enclosing.last().map_or(node.span(), |(_, span)| *span);
        mutator.mutate(node, &mut edits);
    }
    edits.distinct()
}

/// The lines of a compound statement that come before its `body`.
pub fn header(statement: Node<'_>, body: Option<Node<'_>>) -> Span {
    let last = body.and_then(Node::previous).unwrap_or(statement);
    Span { line: statement.span().line, end_line: last.span().end_line }
}

/// The other of a pair.
pub fn counterpart(pairs: &[(&'static str, &'static str)], name: &str) -> Option<&'static str> {
    pairs.iter().find_map(|&(one, other)| (name == one).then_some(other).or((name == other).then_some(one)))
}

pub struct Edits<'a> {
    source: &'a str,
    mutator: &'a dyn Mutator,
    runs_with: Span,
    found: Vec<(Operator, Mutation)>,
}

impl Edits<'_> {
    /// Replaces an expression or a token. The lines that it loses go inside parentheses.
    pub fn replace(&mut self, operator: Operator, node: Node<'_>, text: &str) {
        let lost = lost_lines(node.text(), text);
        let text = if lost.is_empty() { text.to_owned() } else { format!("({text}{lost})") };
        self.splice(operator, node.bytes(), &[self.mutator.separator(node, &text), &text].concat());
    }

    /// Replaces any text, and puts the lines that it loses after it.
    pub fn splice(&mut self, operator: Operator, bytes: Range<usize>, text: &str) {
        let original = &self.source[bytes.clone()];
        if original == text {
            return;
        }
        let gap = |left: &str, right: &str| if would_fuse(left, right) { " " } else { "" };
        let (before, after) = (gap(&self.source[..bytes.start], text), gap(text, &self.source[bytes.end..]));
        let mutation = Mutation {
            operator: operator.name().to_owned(),
            start: bytes.start as u32,
            end: bytes.end as u32,
            replacement: [before, text, after, &lost_lines(original, text)].concat(),
            runs_with: self.runs_with,
        };
        self.found.push((operator, mutation));
    }

    /// Every swap of a binary or assigning operator. Its operands stay grouped as they were.
    pub fn swap(&mut self, token: Node<'_>) {
        for &(operator, other) in Operator::swaps(token.text()) {
            let rebinds = |node: Node<'_>| competes(operator, token, node);
            match (token.parent(), token.previous(), token.next()) {
                (Some(whole), Some(left), Some(right))
                    if [left, right].into_iter().chain(whole.parent()).any(rebinds) =>
                {
                    let grouped =
                        |text: &str, node| if rebinds(node) { format!("({text})") } else { text.into() };
                    let (before, after) = (left.text_until(token), token.text_until(right));
                    let (left, right) = (grouped(left.text(), left), grouped(right.text(), right));
                    let text = format!("{left}{before}{other}{after}{right}");
                    self.replace(operator, whole, &grouped(&text, whole.parent().unwrap_or(whole)));
                }
                _ => self.replace(operator, token, other),
            }
        }
    }

    pub fn increment(&mut self, literal: Node<'_>) {
        if let Some(next) = number::successor(literal.text()) {
            self.replace(Operator::NumOffByOne, literal, &next);
        }
    }

    /// Makes a condition always true, and always false.
    pub fn force(&mut self, operators: [Operator; 2], condition: Option<Node<'_>>, literals: [&str; 2]) {
        let Some(condition) = condition else { return };
        for (operator, literal) in operators.into_iter().zip(literals) {
            self.replace(operator, condition, literal);
        }
    }

    /// Leaves only the operand of a unary operator.
    pub fn unwrap(&mut self, unary: Node<'_>) {
        if let Some(operand) = unary.named_children().last() {
            self.replace(Operator::NegationRemoval, unary, operand.text());
        }
    }

    /// Empties a string, or fills an empty one.
    pub fn change_string(&mut self, string: Node<'_>, is_empty: bool, prefix: &str, quote: char) {
        let content = if is_empty { "XX" } else { "" };
        self.replace(Operator::StringChange, string, &format!("{prefix}{quote}{content}{quote}"));
    }

    fn distinct(mut self) -> Vec<Mutation> {
        self.found.sort_by_key(|(operator, _)| *operator);
        let mut seen = HashSet::new();
        self.found.retain(|(_, mutation)| seen.insert(essence(self.source, mutation)));
        self.found.sort_by_key(|(operator, mutation)| (mutation.start, *operator));
        self.found.into_iter().map(|(_, mutation)| mutation).collect()
    }
}

pub const GUARDS: [Operator; 2] = [Operator::GuardTrue, Operator::GuardFalse];
pub const TERNARIES: [Operator; 2] = [Operator::TernaryTrue, Operator::TernaryFalse];

/// Whether `neighbour` is an operation that could take an operand from `token`, once that is swapped.
fn competes(operator: Operator, token: Node<'_>, neighbour: Node<'_>) -> bool {
    let Some(theirs) = neighbour.child("operator").filter(|_| neighbour.child("left").is_some()) else {
        return false;
    };
    match operator {
        Operator::LogicFlip | Operator::NullishFlip => {
            matches!(theirs.text(), "&&" | "||" | "??" | "and" | "or")
        }
        Operator::BitFlip => token.text().len() == 1 && matches!(theirs.text(), "&" | "|" | "^"),
        _ => false,
    }
}

fn lost_lines(original: &str, text: &str) -> String {
    "\n".repeat(original.matches('\n').count().saturating_sub(text.matches('\n').count()))
}

/// Whether the end of one text and the start of the next could be read as one token.
fn would_fuse(left: &str, right: &str) -> bool {
    let (Some(last), Some(first)) = (left.chars().next_back(), right.chars().next()) else { return false };
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let is_sign = |c: char| "+-*/<>&|".contains(c);
    (is_word(last) && is_word(first)) || (is_sign(last) && is_sign(first))
}

/// The change without what it leaves as it was at either end.
fn essence(source: &str, mutation: &Mutation) -> (usize, usize, Vec<u8>) {
    let (start, end) = (mutation.start as usize, mutation.end as usize);
    let (old, new) = (&source.as_bytes()[start..end], mutation.replacement.as_bytes());
    let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let tails = old[head..].iter().rev().zip(new[head..].iter().rev());
    let tail = tails.take_while(|(old, new)| old == new).count();
    (start + head, end - tail, new[head..new.len() - tail].to_vec())
}
