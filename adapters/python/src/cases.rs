//! The tests of a Python file, as pytest and unittest find them.

use std::collections::HashSet;

use claimant_syntax::cases::{EXPECTED_TO_FAIL, TestCase};
use claimant_syntax::{Node, Tree};

use crate::syntax::evidence::{Imports, decorators, is_nested};

const SKIPS: [&str; 5] =
    ["pytest.mark.skip", "pytest.skip", "unittest.skip", "unittest.case.skip", "unittest.SkipTest"];
const SKIPS_IF: [&str; 2] = ["pytest.mark.skipif", "unittest.skipIf"];
const FAILS: [&str; 2] = ["pytest.mark.xfail", "unittest.expectedFailure"];

pub fn is_test_name(file: &str) -> bool {
    let name = file.rsplit('/').next().unwrap_or(file);
    name.starts_with("test") || name.ends_with("_test.py") || name.ends_with("_tests.py")
}

pub fn test_cases<'t>(_file: &str, tree: &'t Tree<'_>) -> Vec<TestCase<'t>> {
    let module = tree.root();
    let imports = &Imports::of(module);
    let outermost = Marks::default().within(module, imports);
    let mut cases = Vec::new();
    // The classes around the function at hand: where each ends, and the marks that it passes on.
    let mut classes: Vec<(usize, Marks)> = Vec::new();
    for definition in module.subtree().filter(|node| node.kind().ends_with("_definition")) {
        let Some((name, body)) = definition.child("name").zip(definition.child("body")) else { continue };
        while classes.pop_if(|(end, _)| *end <= definition.bytes().start).is_some() {}
        let around = classes.last().map_or(outermost, |class| class.1);
        let marks =
            || decorators(definition).fold(around, |it, mark| it.with(mark, imports)).within(body, imports);
        if definition.kind() == "class_definition" {
            classes.push((definition.bytes().end, marks()));
        } else if name.text().starts_with("test")
            && !is_nested(definition)
            && !decorators(definition).any(|it| imports.is_any(it, &["pytest.fixture"]))
        {
            let node =
                definition.parent().filter(|_| definition.field() == "definition").unwrap_or(definition);
            let Marks { is_skipped, fails } = marks();
            cases.push(TestCase {
                name: name.text().to_owned(),
                node,
                span: node.span(),
                body: Some(body),
                statements: body.named_children().map(Node::span).collect(),
                is_skipped,
                caveat: fails.then_some(EXPECTED_TO_FAIL),
            });
        }
    }
    let mut later = HashSet::new();
    for case in cases.iter_mut().rev() {
        let Some(block) = case.node.parent() else { continue };
        if !later.insert((block.id(), case.name.clone())) {
            case.caveat = Some("a later test of the same name replaces it");
        } else if block.parent().is_some_and(is_never_collected) {
            case.caveat = Some("its class has no base, and a name that does not start with `Test`");
        }
    }
    cases
}

/// A mixin's tests run in the classes that inherit them.
fn is_never_collected(class: Node) -> bool {
    let Some(name) = class.child("name").map(Node::text) else { return false };
    let is_inherited = |module: Node| {
        let bases = module.subtree().filter(|node| node.field() == "superclasses");
        bases.flat_map(Node::named_children).any(|base| base.text() == name)
    };
    !name.starts_with("Test")
        && class.child("superclasses").is_none()
        && !class.ancestors().last().is_some_and(is_inherited)
}

#[derive(Clone, Copy, Default)]
struct Marks {
    is_skipped: bool,
    fails: bool,
}

impl Marks {
    /// With a decorator, an item of `pytestmark`, or what a statement calls or raises.
    fn with(self, mark: Node, imports: &Imports) -> Self {
        let condition = mark.child("arguments").and_then(Node::first_named);
        let condition = condition.filter(|it| it.kind() != "keyword_argument").map(Node::text);
        let skips = imports.is_any(mark, &SKIPS)
            || mark.text().starts_with("self.skipTest(")
            || condition == Some("True") && imports.is_any(mark, &SKIPS_IF)
            || condition == Some("False") && imports.is_any(mark, &["unittest.skipUnless"]);
        let fails = matches!(condition, None | Some("True")) && imports.is_any(mark, &FAILS);
        Self { is_skipped: self.is_skipped || skips, fails: self.fails || fails }
    }

    /// With what the statements of a module, a class or a test do unconditionally.
    fn within(mut self, body: Node, imports: &Imports) -> Self {
        let simple = body
            .named_children()
            .filter(|it| matches!(it.kind(), "expression_statement" | "raise_statement"));
        for expression in simple.filter_map(Node::first_named) {
            match (expression.child("left").map(Node::text), expression.child("right")) {
                (Some("__test__"), Some(value)) => self.is_skipped |= value.text() == "False",
                (Some("pytestmark"), Some(list)) if matches!(list.kind(), "list" | "tuple") => {
                    self = list.named_children().fold(self, |marks, mark| marks.with(mark, imports));
                }
                (Some("pytestmark"), Some(mark)) => self = self.with(mark, imports),
                _ => self = self.with(expression, imports),
            }
        }
        self
    }
}
