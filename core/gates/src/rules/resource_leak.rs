//! Handles that are dropped, or neither closed nor handed on.

use claimant_syntax::conduct::{Act, Hold};

use super::code::{Call, Code};
use super::handles::{Fate, fate, is_local, is_settled};
use super::words::brief;
use super::{Gate, Mode, Note};

pub const GATE: Gate = Gate {
    name: "resource-leak",
    default: Mode::Warn,
    summary: "A file, socket, connection or process that is neither closed nor handed on",
    help: "release it on every path, with a construct that does so when the scope ends",
    explanation: r#"Reports a file, a socket, a connection, a pool or a child process whose handle is dropped,
or is kept in a local variable that is never closed, returned, stored or passed to something that could close
it.

The handle stays open until a collector happens to find it. Writes may be lost, and descriptors run out under
load.

It leaves alone handles that a `with` or a `using` manages, and those that a module keeps for its whole life.
One that is kept in a field is for `cover-the-mirror` to judge.

Bad:

```python
def save(path, text):
    open(path, "w").write(text)
```

Good:

```python
def save(path, text):
    with open(path, "w") as file:
        file.write(text)
```"#,
};

pub fn examine(code: &Code) -> Vec<Note> {
    code.calls.iter().filter_map(|call| leak(code, *call)).collect()
}

fn leak<'a>(code: &Code<'a>, call: Call<'a>) -> Option<Note> {
    let resource = code.resource(call).filter(|resource| resource.hold == Hold::Handle)?;
    let is_own = |(node, act)| match act {
        Act::Function { name, .. } => name == call.name && code.class_of(node).is_none(),
        _ => false,
    };
    if call.receiver.is_none() && code.source().any(is_own) {
        return None;
    }
    let (what, noun) = (brief(call.callee_text()), resource.noun);
    let message = match fate(code, call.node, resource) {
        Fate::Dropped => format!("the {noun} from `{what}` is dropped without being released"),
        Fate::Stored(variable) if matches!(code.act(variable), Act::Name) => {
            let scope = code.function_of(variable).filter(|_| is_local(code, variable)).unwrap_or(code.root);
            let is_for_life = scope == code.root && {
                let mut uses = code.mentions(scope, variable).peekable();
                uses.peek().is_none()
                    || code.function_of(variable).is_some()
                    || uses.any(|mention| code.function_of(mention).is_some())
            };
            if is_for_life || is_settled(code, scope, variable, resource) {
                return None;
            }
            format!("the {noun} in `{}` is never released or handed on", variable.text())
        }
        Fate::Stored(_) | Fate::Settled => return None,
    };
    Some(code.note(call.node, &what, message))
}
