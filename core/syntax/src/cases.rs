//! The tests that a file defines.

use claimant_contract::Span;

use crate::Node;

/// A test inside another is a part of it, and no case of its own.
pub struct TestCase<'a> {
    /// Its title, or the name of its function.
    pub name: String,
    /// The call or the definition, with any decorators that the grammar makes part of it.
    pub node: Node<'a>,
    /// Its lines, from its first decorator or attribute.
    pub span: Span,
    /// The code that it runs.
    pub body: Option<Node<'a>>,
    /// The lines of each statement that stands directly in its body.
    pub statements: Vec<Span>,
    /// It, or a group around it, is switched off, and not just under some condition.
    pub is_skipped: bool,
    /// Why a passing run may say nothing of it, though it is not skipped.
    pub caveat: Option<&'static str>,
}

impl TestCase<'_> {
    /// The line where it starts, below any decorators or attributes.
    pub fn own_line(&self) -> u32 {
        self.node.child("definition").unwrap_or(self.node).span().line
    }
}

/// A file that is quicker to parse, and has the same tests and statements of tests on the same lines.
pub struct Sketch<'a> {
    pub source: String,
    /// Those of the real file, each with its first line.
    pub comments: Vec<(&'a str, u32)>,
}

pub const EXPECTED_TO_FAIL: &str = "it is expected to fail";
