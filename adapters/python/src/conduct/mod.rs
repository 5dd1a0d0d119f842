//! What Python code does, for the gates.

mod acts;
mod assertions;
mod library;

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Assertion, Breadth, Callee, Conduct, Purpose, Resource, Role};

pub struct PythonConduct;

impl Conduct for PythonConduct {
    fn act<'a>(&self, node: Node<'a>) -> Act<'a> {
        acts::act(node).unwrap_or(Act::Other)
    }

    fn assertion<'a>(&self, node: Node<'a>) -> Option<Assertion<'a>> {
        assertions::assertion(node)
    }

    fn role(&self, definition: Node) -> Role {
        let decorators = std::iter::successors(definition.previous(), |node| node.previous());
        let mut marks =
            decorators.take_while(|node| node.kind() == "decorator").chain(definition.child("superclasses"));
        let abstractions = ["abstract", "overload", "dispatch", "ABC", "Protocol", "Interface"];
        match definition.child("name").map_or("", Node::text) {
            _ if marks.any(|mark| abstractions.iter().any(|word| mark.text().contains(word))) => {
                Role::Abstract
            }
            "__init__" | "__post_init__" | "__new__" => Role::Constructor,
            name if name.starts_with("__") && name.ends_with("__") => Role::Implicit,
            _ => Role::Ordinary,
        }
    }

    fn purpose(&self, callee: &Callee) -> Option<Purpose> {
        library::purpose(callee)
    }

    fn resource(&self, callee: &Callee) -> Option<&'static Resource> {
        library::resource(callee)
    }

    fn breadth(&self, class: &str) -> Breadth {
        library::breadth(class)
    }

    fn is_empty_falsy(&self) -> bool {
        true
    }

    fn declares(&self, target: Node) -> bool {
        let is_shared = |statement: Node| {
            matches!(statement.kind(), "global_statement" | "nonlocal_statement")
                && statement.named_children().any(|name| name.text() == target.text())
        };
        let function = target.ancestors().find(|outer| outer.kind() == "function_definition");
        function.is_some_and(|function| !function.subtree().any(is_shared))
    }

    fn is_plain_type(&self, name: &str) -> bool {
        library::PLAIN_TYPES.contains(&name)
    }
}
