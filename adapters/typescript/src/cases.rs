//! The tests of a TypeScript file.

use claimant_syntax::cases::{EXPECTED_TO_FAIL, TestCase};
use claimant_syntax::{Node, Tree};

use crate::syntax::blocks::{Block, Imports, callee, calls};

/// What may follow `test.` in a test that has no function of its own.
const MODIFIERS: [&str; 11] = [
    "skip",
    "todo",
    "only",
    "each",
    "for",
    "concurrent",
    "sequential",
    "fails",
    "failing",
    "skipIf",
    "runIf",
];
const HOOKS: [&str; 4] = ["beforeEach", "afterEach", "beforeAll", "afterAll"];

/// `a.test.ts`, `a.e2e-spec.ts`, `a_test.js`, `test-a.js`, or anything in `__tests__` or right in `test`.
pub fn is_test_name(file: &str) -> bool {
    let (folder, name) = file.rsplit_once('/').unwrap_or(("", file));
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let last_word = stem.rsplit_once(['.', '-', '_']).map(|(_, word)| word);
    matches!(last_word, Some("test" | "spec"))
        || stem == "test"
        || stem.starts_with("test-")
        || folder.rsplit('/').next() == Some("test")
        || folder.split('/').any(|part| part == "__tests__")
}

pub fn test_cases<'t>(_file: &str, tree: &'t Tree<'_>) -> Vec<TestCase<'t>> {
    let imports = Imports::of(tree.root());
    let (mut cases, mut focused) = (Vec::<TestCase>::new(), Vec::new());
    // The groups around the call at hand: where each ends, and the marks that it passes on.
    let mut groups: Vec<(usize, Marks)> = Vec::new();
    for call in calls(tree.root()) {
        if cases.last().is_some_and(|last| call.bytes().start < last.node.bytes().end) {
            continue;
        }
        let Some(block) = imports.block(call) else { continue };
        while groups.pop_if(|(end, _)| *end <= call.bytes().start).is_some() {}
        let function = arguments(call).filter(|it| is_function(*it)).last();
        let marks = groups.last().map_or(Marks::default(), |group| group.1).with(&block, call);
        if block.is_suite {
            groups.push((call.bytes().end, marks));
        } else if is_test(&block, function) {
            cases.push(case(call, &block, function, marks));
            focused.push(marks.is_focused);
        }
    }
    if focused.contains(&true) {
        for (case, _) in cases.iter_mut().zip(focused).filter(|(_, is_focused)| !is_focused) {
            case.caveat.get_or_insert("another test in its file is marked `only`");
        }
    }
    cases
}

#[derive(Clone, Copy, Default)]
struct Marks {
    is_skipped: bool,
    is_focused: bool,
    fails: bool,
}

impl Marks {
    fn with(self, block: &Block, call: Node) -> Self {
        let has = |word: &str| block.modifiers.contains(&word) || arguments(call).any(|it| sets(it, word));
        let called = call.child("function").map_or("", Node::text);
        let never_runs = called.contains(".skipIf(true)") || called.contains(".runIf(false)");
        Self {
            is_skipped: self.is_skipped || has("skip") || has("todo") || has("fixme") || never_runs,
            is_focused: self.is_focused || has("only") || matches!(called, "fit" | "fdescribe"),
            fails: self.fails || has("fails") || has("failing"),
        }
    }
}

/// Not `test.extend(fixtures)`, nor a method of a variable that is called `it`.
fn is_test(block: &Block, function: Option<Node>) -> bool {
    block.modifiers.iter().all(|word| MODIFIERS.contains(word))
        || function.is_some_and(|function| function != block.title)
            && !block.modifiers.iter().any(|word| HOOKS.contains(word))
}

fn case<'t>(call: Node<'t>, block: &Block, function: Option<Node<'t>>, marks: Marks) -> TestCase<'t> {
    let body = function.and_then(|function| function.child("body"));
    let braced = body.filter(|body| body.kind() == "statement_block");
    let statements = || braced.into_iter().flat_map(Node::named_children);
    let is_only_a_title = function.is_none() && arguments(call).count() == 1;
    let skips_itself = |function| statements().any(|statement| skips(statement, function));
    TestCase {
        name: block.name(),
        node: call,
        span: call.span(),
        body,
        statements: statements().map(Node::span).collect(),
        is_skipped: marks.is_skipped || is_only_a_title || function.is_some_and(skips_itself),
        caveat: marks.fails.then_some(EXPECTED_TO_FAIL),
    }
}

fn arguments(call: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    call.child("arguments").into_iter().flat_map(Node::named_children)
}

fn is_function(node: Node) -> bool {
    matches!(node.kind(), "arrow_function" | "function_expression" | "generator_function")
}

/// As `{ skip: true }` and `{ skip: "why" }` do.
fn sets(options: Node, option: &str) -> bool {
    let is_set = |pair: Node| {
        pair.child("key").is_some_and(|key| key.text().trim_matches(['"', '\'']) == option)
            && pair.child("value").is_some_and(is_plainly_true)
    };
    options.kind() == "object" && options.named_children().any(is_set)
}

fn is_plainly_true(value: Node) -> bool {
    value.kind() == "true" || value.kind() == "string" && value.first_named().is_some()
}

/// Whether the statement is `context.skip()`, on the context that the test's function is given.
fn skips(statement: Node, function: Node) -> bool {
    let Some(call) = statement.first_named().filter(|it| it.kind() == "call_expression") else {
        return false;
    };
    let first = function.child("parameter").or_else(|| function.child("parameters")?.first_named());
    let is_given = |name: &str| first.is_some_and(|it| it.subtree().any(|part| part.text() == name));
    let is_skip = match callee(call)[..] {
        ["skip"] => is_given("skip") || call.text().starts_with("this."),
        [context, "skip" | "todo"] => context == "test" || is_given(context),
        _ => false,
    };
    is_skip && arguments(call).next().is_none_or(is_plainly_true)
}
