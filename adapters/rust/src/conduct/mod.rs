//! What Rust code does, for the gates.

mod acts;
mod assertions;

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Assertion, Breadth, Callee, Conduct, Hold, Purpose, Resource, Role};

/// Other handles are closed when they are dropped, but a child is never reaped.
const PROCESS: Resource = Resource {
    noun: "process",
    hold: Hold::Handle,
    releases: &["wait", "try_wait", "wait_with_output", "kill"],
};

pub struct RustConduct;

impl Conduct for RustConduct {
    fn act<'a>(&self, node: Node<'a>) -> Act<'a> {
        acts::act(node).unwrap_or(Act::Other)
    }

    fn assertion<'a>(&self, node: Node<'a>) -> Option<Assertion<'a>> {
        assertions::assertion(node)
    }

    fn role(&self, definition: Node) -> Role {
        let owner = definition.ancestors().nth(1);
        match definition.kind() {
            "trait_item" => Role::Abstract,
            "function_item" if owner.is_some_and(|owner| owner.child("trait").is_some()) => Role::Implicit,
            _ => Role::Ordinary,
        }
    }

    fn purpose(&self, callee: &Callee) -> Option<Purpose> {
        Some(match (callee.receiver, callee.name) {
            ("", "todo") => Purpose::Unfinished,
            ("", "unimplemented") => Purpose::Unimplemented,
            (_, "len") => Purpose::Length,
            (_, "retain" | "retain_mut" | "filter") => Purpose::Filter,
            ("Vec" | "String" | "HashMap" | "BTreeMap", "new") | (_, "default") => Purpose::Empty,
            _ => return None,
        })
    }

    fn resource(&self, callee: &Callee) -> Option<&'static Resource> {
        (callee.name == "spawn"
            && callee.receiver.starts_with("Command::new")
            && !callee.import.contains("tokio"))
        .then_some(&PROCESS)
    }

    fn is_float_type(&self, name: &str) -> bool {
        matches!(name, "f32" | "f64")
    }

    /// To match `Err(_)` is to have chosen to, so what is guarded decides.
    fn breadth(&self, _class: &str) -> Breadth {
        Breadth::Fault
    }
}
