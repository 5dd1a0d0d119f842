//! What happens as a file is loaded, in a language that runs it from top to bottom.

use claimant_contract::Import;

use crate::Node;
use crate::conduct::Callee;

pub trait Loading: Send + Sync {
    /// What a statement at the top of a file loads when it runs.
    fn loads(&self, statement: Node) -> Vec<Import>;

    /// What a call does beyond the program's own values, such as `reads a file`.
    fn effect(&self, callee: &Callee) -> Option<&'static str>;

    /// Whether assigning to this name, in a function, changes a variable that is declared elsewhere.
    fn assigns_outside(&self, name: Node) -> bool;

    /// The name and the value of a parameter's default or a class's field, if all calls or instances share it.
    fn shared_default<'a>(&self, _node: Node<'a>) -> Option<(&'a str, Node<'a>)> {
        None
    }
}
