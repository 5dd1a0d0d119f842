//! The calls that make tests and groups of tests, under vitest, jest or `node:test`.

use claimant_contract::Import;
use claimant_syntax::Node;

use super::{definitions, literals};

const FRAMEWORKS: [&str; 5] =
    ["vitest", "@jest/globals", "node:test", "@fast-check/vitest", "@fast-check/jest"];

/// A call of `describe` or of `test`, by any of their names.
pub struct Block<'a> {
    pub is_suite: bool,
    /// As in `test.skip.each`.
    pub modifiers: Vec<&'a str>,
    pub title: Node<'a>,
}

impl Block<'_> {
    /// Its title, or the code that computes one.
    pub fn name(&self) -> String {
        literals::string(self.title).unwrap_or_else(|| self.title.text().to_owned())
    }
}

pub struct Imports(Vec<Import>);

impl Imports {
    pub fn of(program: Node) -> Self {
        Self(definitions::outline(program).imports)
    }

    /// What a name of this file is called in one of the packages: `default` for the package itself.
    pub fn imported(&self, local: &str, packages: &[&str]) -> Option<&str> {
        let mut imports = self.0.iter().filter(|import| packages.contains(&import.from.as_str()));
        Some(
            imports
                .find(|import| import.local.as_deref() == Some(local))?
                .name
                .as_deref()
                .unwrap_or("default"),
        )
    }

    pub fn block<'a>(&self, call: Node<'a>) -> Option<Block<'a>> {
        // In `test.each(table)(title, body)` only the outer call is the test, and in Mocha's
        // `test(title, body).timeout(5)` only the inner.
        let has_body = || {
            let arguments = call.child("arguments").into_iter().flat_map(Node::named_children);
            arguments.skip(1).any(|it| matches!(it.kind(), "arrow_function" | "function_expression"))
        };
        let is_part = call.field() == "function" || (call.field() == "object" && !has_body());
        (call.kind() == "call_expression" && !is_part).then_some(())?;
        let mut modifiers = callee(call);
        let head = (!modifiers.is_empty()).then(|| modifiers.remove(0))?;
        let name = match (self.imported(head, &FRAMEWORKS).unwrap_or(head), modifiers.last()) {
            ("test", _) if modifiers.first() == Some(&"describe") => "describe",
            (_, Some(&"test")) if call.child("arguments")?.named_children().count() > 1 => "test",
            ("default", Some(&name @ ("describe" | "suite"))) => name,
            ("default", _) => "test",
            (name, _) => name,
        };
        modifiers.extend(name.starts_with('x').then_some("skip"));
        let is_suite = match name {
            "describe" | "suite" | "xdescribe" | "fdescribe" => true,
            "test" | "it" | "xtest" | "xit" | "fit" => false,
            _ => return None,
        };
        Some(Block { is_suite, modifiers, title: call.child("arguments")?.first_named()? })
    }
}

pub fn calls(code: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    code.subtree().filter(|node| node.kind() == "call_expression")
}

/// The names in what is called: `test` and `prop` for `test.prop([...])(title, body)`.
pub fn callee(call: Node<'_>) -> Vec<&str> {
    let parts =
        std::iter::successors(Some(call), |part| part.child("function").or_else(|| part.child("object")));
    let name = |part: Node<'_>| part.kind() == "identifier";
    let mut names: Vec<_> = parts
        .filter_map(|part| part.child("property").or(name(part).then_some(part)))
        .map(Node::text)
        .collect();
    names.reverse();
    names
}
