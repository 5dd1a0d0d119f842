//! The tests that a file defines.

use crate::Node;

pub struct TestCase<'a> {
    /// Its title, or the name of its function.
    pub name: String,
    /// The call or the definition, with any decorators or attributes.
    pub node: Node<'a>,
    /// The code that it runs.
    pub body: Option<Node<'a>>,
    /// It, or a group around it, is switched off.
    pub is_skipped: bool,
}
