//! What TypeScript code does, for the gates.

mod acts;
mod assertions;
mod library;

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Assertion, Breadth, Callee, Conduct, Purpose, Resource, Role};

pub struct TypeScriptConduct;

impl Conduct for TypeScriptConduct {
    fn act<'a>(&self, node: Node<'a>) -> Act<'a> {
        acts::act(node).unwrap_or(Act::Other)
    }

    fn assertion<'a>(&self, node: Node<'a>) -> Option<Assertion<'a>> {
        assertions::assertion(node)
    }

    fn role(&self, definition: Node) -> Role {
        // The decorators of an exported class stand before `export`.
        let mut marks = definition.children().chain(definition.parent().and_then(Node::first_named));
        let is_service = |mark: Node| {
            mark.kind() == "decorator"
                && ["@injectable", "@Injectable", "@singleton", "@Service"]
                    .iter()
                    .any(|name| mark.text().starts_with(name))
        };
        match (definition.kind(), definition.child("name")) {
            ("class_declaration" | "abstract_class_declaration", _) if marks.any(is_service) => {
                Role::Singleton
            }
            ("abstract_class_declaration", _) => Role::Abstract,
            ("method_definition", Some(name)) if name.text() == "constructor" => Role::Constructor,
            ("method_definition", Some(name)) if name.kind() == "computed_property_name" => Role::Implicit,
            _ => Role::Ordinary,
        }
    }

    fn purpose(&self, callee: &Callee) -> Option<Purpose> {
        library::purpose(callee)
    }

    fn resource(&self, callee: &Callee) -> Option<&'static Resource> {
        library::resource(callee)
    }

    /// A `catch` cannot name a class.
    fn breadth(&self, _class: &str) -> Breadth {
        Breadth::Everything
    }

    fn is_plain_type(&self, name: &str) -> bool {
        matches!(name, "Object" | "Array" | "String" | "Number" | "Map" | "Set" | "Date")
    }

    fn declares(&self, target: Node) -> bool {
        target.parent_kind() == "variable_declarator"
    }

    fn is_everlasting(&self, name: &str) -> bool {
        matches!(name, "window" | "document" | "document.body" | "globalThis" | "process")
    }
}
