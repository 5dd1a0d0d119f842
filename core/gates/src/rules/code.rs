//! One file, with what each of its nodes does.

use std::iter::successors;

use claimant_syntax::cases::TestCase;
use claimant_syntax::conduct::{Act, Callee, Conduct, Literal, Purpose, Relation, Resource};
use claimant_syntax::{Node, Tree};
use foldhash::{HashMap, HashSet};

use super::Note;

/// How far up or down a gate follows nested code, so that no file makes it slow.
pub const DEPTH: usize = 48;

/// About three plain statements, in nodes.
const FEW_NODES: usize = 50;

pub struct Code<'a> {
    pub conduct: &'a dyn Conduct,
    pub root: Node<'a>,
    pub cases: Vec<TestCase<'a>>,
    pub comments: Vec<(&'a str, u32)>,
    /// The calls outside tests, in source order.
    pub calls: Vec<Call<'a>>,
    acts: Vec<Act<'a>>,
    landmarks: Vec<Node<'a>>,
    /// The nearest function around each node.
    functions: Vec<Option<Node<'a>>>,
    /// Whether each node is test code.
    in_tests: Vec<bool>,
    /// The statement that imports each name.
    imports: HashMap<&'a str, &'a str>,
    aliases: HashMap<&'a str, &'a str>,
    function_names: HashSet<&'a str>,
}

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub node: Node<'a>,
    /// Empty if what is called has none.
    pub name: &'a str,
    pub receiver: Option<Node<'a>>,
    arguments: Option<Node<'a>>,
}

impl<'a> Call<'a> {
    pub fn arguments(self) -> impl Iterator<Item = Node<'a>> {
        self.arguments.into_iter().flat_map(Node::named_children)
    }

    pub fn receiver_text(self) -> &'a str {
        self.receiver.map_or("", Node::text)
    }

    /// What is called, as it is written.
    pub fn callee_text(self) -> &'a str {
        self.node.first_named().map_or("", Node::text)
    }
}

impl<'a> Code<'a> {
    pub fn new(
        conduct: &'a dyn Conduct,
        tree: &'a Tree<'_>,
        cases: Vec<TestCase<'a>>,
        is_test_file: bool,
    ) -> Self {
        let root = tree.root();
        let acts = root.subtree().map(|node| if node.is_named() { conduct.act(node) } else { Act::Other });
        let mut in_tests = vec![is_test_file; root.subtree().len()];
        cases.iter().for_each(|case| in_tests[case.node.id()] = true);
        let mut code = Self {
            conduct,
            root,
            comments: tree.comment_texts().collect(),
            calls: Vec::new(),
            landmarks: Vec::new(),
            acts: acts.collect(),
            functions: Vec::with_capacity(root.subtree().len()),
            in_tests,
            cases,
            imports: HashMap::default(),
            aliases: HashMap::default(),
            function_names: HashSet::default(),
        };
        root.subtree().for_each(|node| code.take_in(node));
        code
    }

    fn take_in(&mut self, node: Node<'a>) {
        let around = node.parent().and_then(|parent| match self.act(parent) {
            Act::Function { .. } => Some(parent),
            _ => self.function_of(parent),
        });
        self.functions.push(around);
        self.in_tests[node.id()] |= node.parent().is_some_and(|parent| self.is_test(parent));
        let is_operand = matches!(
            self.act(node),
            Act::Other | Act::Name | Act::This | Act::Member { .. } | Act::Literal(_)
        );
        if !is_operand && !self.is_test(node) {
            self.landmarks.push(node);
        }
        match self.act(node) {
            Act::Function { name, .. } => drop(self.function_names.insert(name)),
            Act::Tests => self.in_tests[node.id()] = true,
            Act::Call { .. } if !self.is_test(node) => self.calls.extend(self.call(node)),
            Act::Alias { original, local } => drop(self.aliases.insert(local, original)),
            Act::Import => {
                let names = node.subtree().filter(|part| matches!(self.acts[part.id()], Act::Name));
                self.imports.extend(names.map(|name| (name.text(), node.text())));
            }
            _ => {}
        }
    }

    pub fn act(&self, node: Node) -> Act<'a> {
        self.acts[node.id()]
    }

    /// A node and all in it, each with what it does.
    pub fn within(&self, node: Node<'a>) -> impl Iterator<Item = (Node<'a>, Act<'a>)> {
        node.subtree().zip(self.acts[node.id()..].iter().copied())
    }

    /// The definitions, statements, calls and comparisons outside tests.
    pub fn source(&self) -> impl Iterator<Item = (Node<'a>, Act<'a>)> {
        self.landmarks.iter().map(|node| (*node, self.act(*node)))
    }

    pub fn is_test(&self, node: Node) -> bool {
        self.in_tests[node.id()]
    }

    /// The nodes around a node, nearest first.
    pub fn around(&self, node: Node<'a>) -> impl Iterator<Item = (Node<'a>, Act<'a>)> {
        node.ancestors().take(DEPTH).map(|outer| (outer, self.act(outer)))
    }

    /// Those of them that are in the same function.
    pub fn around_locally(&self, node: Node<'a>) -> impl Iterator<Item = (Node<'a>, Act<'a>)> {
        self.around(node).take_while(|(_, act)| !matches!(act, Act::Function { .. }))
    }

    pub fn functions_around(&self, node: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        self.around(node).filter(|(_, act)| matches!(act, Act::Function { .. })).map(|(function, _)| function)
    }

    pub fn function_of(&self, node: Node) -> Option<Node<'a>> {
        self.functions[node.id()]
    }

    /// The nearest function around it that has a name.
    pub fn named_function_of(&self, node: Node) -> Option<(Node<'a>, &'a str)> {
        successors(self.function_of(node), |function| self.function_of(*function))
            .take(DEPTH)
            .find_map(|function| Some((function, self.name(function)?)))
    }

    pub fn has_parameter(&self, function: Node<'a>, name: &str) -> bool {
        let Act::Function { body, .. } = self.act(function) else { return false };
        let mut heading = self.within(function).take_while(|(node, _)| *node != body);
        heading.any(|(node, act)| matches!(act, Act::Name) && node.text() == name)
    }

    /// Whether a variable is assigned to here.
    pub fn is_assigned(&self, node: Node<'a>) -> bool {
        matches!(self.act(self.user(node).0), Act::Assign { target, .. } if target == node)
    }

    pub fn class_of(&self, node: Node<'a>) -> Option<Node<'a>> {
        self.around(node).find(|(_, act)| matches!(act, Act::Class { .. })).map(|(class, _)| class)
    }

    /// The name of a variable, a member or a definition.
    pub fn name(&self, node: Node<'a>) -> Option<&'a str> {
        match self.act(node) {
            Act::Name => Some(self.aliases.get(node.text()).copied().unwrap_or(node.text())),
            Act::Member { name, .. }
            | Act::Function { name, .. }
            | Act::Class { name, .. }
            | Act::Type { name } => Some(name).filter(|name| !name.is_empty()),
            _ => None,
        }
    }

    pub fn is_imported(&self, name: &str) -> bool {
        self.imports.contains_key(name)
    }

    /// Whether the file has a function or a method of this name.
    pub fn defines(&self, name: &str) -> bool {
        self.function_names.contains(name)
    }

    pub fn import_of(&self, name: &str) -> &'a str {
        self.imports.get(name).copied().unwrap_or_default()
    }

    /// Without its parentheses, casts and waits.
    pub fn bare(&self, mut node: Node<'a>) -> Node<'a> {
        while let Act::Same(inner) | Act::Await(inner) = self.act(node) {
            node = inner;
        }
        node
    }

    /// The nearest node around it that does something with its value, and the part of that node which it is.
    pub fn user(&self, node: Node<'a>) -> (Node<'a>, Node<'a>) {
        let is_same = |act| matches!(act, Act::Same(inner) | Act::Await(inner) if self.bare(inner) == node);
        let whole = self
            .around(node)
            .take(8)
            .filter(|(_, act)| is_same(*act))
            .last()
            .map_or(node, |(whole, _)| whole);
        (whole.parent().unwrap_or(whole), whole)
    }

    pub fn call(&self, node: Node<'a>) -> Option<Call<'a>> {
        let node = self.bare(node);
        let Act::Call { callee, arguments } = self.act(node) else { return None };
        let callee = self.bare(callee);
        let receiver = if let Act::Member { object, .. } = self.act(callee) { Some(object) } else { None };
        Some(Call { node, name: self.name(callee).unwrap_or_default(), receiver, arguments })
    }

    pub fn calls_in(&self, node: Node<'a>) -> impl Iterator<Item = Call<'a>> {
        self.within(node)
            .filter(|(_, act)| matches!(act, Act::Call { .. }))
            .filter_map(|(call, _)| self.call(call))
    }

    /// The call that it is an argument of.
    pub fn call_given(&self, node: Node<'a>) -> Option<Call<'a>> {
        let list = self.user(node).0;
        self.call(list.parent()?).filter(|call| call.arguments == Some(list))
    }

    /// The call of a method on it.
    pub fn call_on(&self, node: Node<'a>) -> Option<Call<'a>> {
        let (member, whole) = self.user(node);
        self.call(member.parent()?).filter(|call| call.receiver == Some(whole))
    }

    pub fn callee(&self, call: Call<'a>) -> Callee<'a> {
        let head = call.callee_text().split(['.', ':', '(']).next().unwrap_or_default();
        let arguments = call.arguments().count();
        Callee { name: call.name, receiver: call.receiver_text(), import: self.import_of(head), arguments }
    }

    pub fn purpose(&self, call: Call<'a>) -> Option<Purpose> {
        self.conduct.purpose(&self.callee(call))
    }

    pub fn resource(&self, call: Call<'a>) -> Option<&'static Resource> {
        self.conduct.resource(&self.callee(call))
    }

    pub fn literal(&self, node: Node<'a>) -> Option<Literal<'a>> {
        match self.act(self.bare(node)) {
            Act::Literal(literal) => Some(literal),
            Act::Call { .. } => {
                (self.purpose(self.call(node)?) == Some(Purpose::Empty)).then_some(Literal::Empty)
            }
            _ => self.number(node).map(Literal::Number),
        }
    }

    /// The value of arithmetic on numerals.
    pub fn number(&self, node: Node<'a>) -> Option<f64> {
        let node = self.bare(node);
        match self.act(node) {
            Act::Literal(Literal::Number(value)) => Some(value),
            _ if node.subtree().len() > DEPTH => None,
            Act::Call { .. } => {
                let mut operands = self.call(node).filter(|call| call.name == "pow")?.arguments();
                Some(self.number(operands.next()?)?.powf(self.number(operands.next()?)?))
            }
            Act::Negative(inner) => Some(-self.number(inner)?),
            Act::Arithmetic { left, operator, right } => {
                let (left, right) = (self.number(left)?, self.number(right)?);
                match operator {
                    "+" => Some(left + right),
                    "-" => Some(left - right),
                    "*" => Some(left * right),
                    "/" => Some(left / right),
                    "**" => Some(left.powf(right)),
                    "<<" => Some(left * right.exp2()),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// What a slice or an item is taken from.
    pub fn sliced(&self, node: Node<'a>) -> Option<Node<'a>> {
        match self.act(self.bare(node)) {
            Act::Index { object } => Some(object),
            _ => {
                self.call(node)
                    .filter(|call| matches!(call.name, "slice" | "substring" | "truncate"))?
                    .receiver
            }
        }
    }

    /// Each two operands of a comparison.
    pub fn links(&self, node: Node<'a>) -> impl Iterator<Item = (Node<'a>, Relation, Node<'a>)> {
        let operators = node.children().filter(move |_| matches!(self.act(node), Act::Comparison));
        operators.filter_map(|operator| {
            let relation = Relation::spelt(operator.kind())?;
            Some((self.bare(operator.previous()?), relation, self.bare(operator.next()?)))
        })
    }

    /// The statements of a block that do something. Anything else is its own one statement.
    pub fn statements(&self, node: Node<'a>) -> Vec<Node<'a>> {
        let mut all =
            if matches!(self.act(node), Act::Block) { node.named_children().collect() } else { vec![node] };
        all.retain(|statement| !matches!(self.act(*statement), Act::Nothing));
        all
    }

    /// A statement without what only makes a statement of it.
    pub fn deed(&self, statement: Node<'a>) -> Node<'a> {
        self.bare(if let Act::Discard(inner) = self.act(statement) { inner } else { statement })
    }

    /// Whether what follows it is not reached from it.
    pub fn leaves(&self, block: Node<'a>) -> bool {
        let last =
            if matches!(self.act(block), Act::Block) { block.named_children().last() } else { Some(block) };
        last.is_some_and(|last| {
            matches!(self.act(self.deed(last)), Act::Return(_) | Act::Raise(_) | Act::Jump)
        })
    }

    /// Whether the function that it is in does little else.
    pub fn is_main_work(&self, node: Node<'a>) -> bool {
        let body = match self.named_function_of(node).map(|(function, _)| self.act(function)) {
            Some(Act::Function { body, .. }) => body,
            _ => self.root,
        };
        body.subtree().len() <= node.subtree().len() + FEW_NODES
    }

    /// Whether it is the length of a collection that is sure to be there.
    pub fn is_length(&self, node: Node<'a>) -> bool {
        let callee = match self.act(node) {
            Act::Member { object, name } => {
                Some(Callee { name, receiver: object.text(), import: "", arguments: 0 })
            }
            _ => self.call(node).map(|call| self.callee(call)),
        };
        !node.text().contains('?') && callee.and_then(|it| self.conduct.purpose(&it)) == Some(Purpose::Length)
    }

    /// Whether it is a loop that declares a counter before its condition.
    pub fn counts_turns(&self, node: Node<'a>) -> bool {
        let Act::Loop { condition: Some(condition), .. } = self.act(node) else { return false };
        let start =
            node.first_named().filter(|start| *start != condition && !matches!(self.act(*start), Act::Block));
        start.is_some_and(|start| self.within(start).any(|(_, act)| matches!(act, Act::Assign { .. })))
    }

    /// Where in `scope` the same variable or member is written, other than at `node`.
    pub fn mentions(&self, scope: Node<'a>, node: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        let named = self.within(scope).filter(|(_, act)| matches!(act, Act::Name | Act::Member { .. }));
        named.map(|(other, _)| other).filter(move |other| *other != node && other.text() == node.text())
    }

    /// The string that opens a body and stands as its documentation.
    pub fn documentation(&self, body: Node<'a>) -> Option<&'a str> {
        body.first_named().filter(|first| matches!(self.act(*first), Act::Nothing)).map(Node::text)
    }

    /// The comments that start on these lines.
    pub fn comments_on(&self, first: u32, last: u32) -> impl Iterator<Item = &'a str> {
        let later = &self.comments[self.comments.partition_point(|(_, line)| *line < first)..];
        later.iter().take_while(move |(_, line)| *line <= last).map(|(text, _)| *text)
    }

    /// The class and the function that a node is, or is in.
    pub fn place(&self, node: Node<'a>) -> String {
        let own = self.name(node).filter(|_| matches!(self.act(node), Act::Function { .. }));
        let function = own.or_else(|| Some(self.named_function_of(node)?.1));
        let class = self.class_of(node).and_then(|class| self.name(class));
        class.into_iter().chain(function).collect::<Vec<_>>().join(".")
    }

    /// A finding at a node. `detail` tells it from others in the same function.
    pub(super) fn note(&self, node: Node<'a>, detail: &str, message: String) -> Note {
        let subject = format!("{} {detail}", self.place(node)).trim().to_owned();
        Note { line: node.span().line, subject, message }
    }
}
