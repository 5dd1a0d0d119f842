//! Handles that are dropped, or neither closed nor handed on.

use std::iter::successors;

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Callee, Hold, Literal, Purpose, Resource};

use super::code::{Call, Code};
use super::handles::{Fate, fate, is_local};
use super::words::{Vocabulary, brief};
use super::{Gate, Mode, Note};

pub const GATE: Gate = Gate {
    name: "resource-leak",
    default: Mode::Warn,
    summary: "A file, socket, connection or process that is neither closed nor handed on",
    help: "release it on every path, with a construct that does so when the scope ends",
    explanation: r#"Reports a file, a socket, a connection, a pool or a child process whose handle is dropped,
or is kept in a local variable that is never closed, returned, stored or passed to something that could close
it. A function that only reads or writes it could not, by its code if that is in the same file, or else by its
name.

The handle stays open until a collector happens to find it. Writes may be lost, and descriptors run out under
load.

It leaves alone handles that a `with` or a `using` manages, and those that a module keeps for its whole life. So
too a wrapper around an open stream, a child that is meant to live on or is known by its id, what becomes a
standard stream, what a listener uses, what is opened as the program stops, and examples, fixtures and scripts. A
handle that is kept in a field is for `cover-the-mirror` to judge.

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

/// What is opened over one of these holds no handle of its own.
const STREAMS: Vocabulary = Vocabulary("io fileobj buffer buf stream fp fileno");
/// A function of such a name starts a program for the user, and does not wait for it.
const LAUNCHING: Vocabulary = Vocabulary("launch open edit show view browse play");
const DETACHING: Vocabulary = Vocabulary("session detached creationflags");

pub fn examine(code: &Code) -> Vec<Note> {
    code.calls.iter().filter_map(|call| leak(code, *call)).collect()
}

fn leak<'a>(code: &Code<'a>, call: Call<'a>) -> Option<Note> {
    let resource = code.resource(call).or_else(|| opened_path(code, call))?;
    // A server that no field holds serves for as long as the program runs.
    // A file with no name leaves nothing behind.
    if resource.hold != Hold::Handle || resource.noun == "server" || call.name == "TemporaryFile" {
        return None;
    }
    let is_own = |(node, act)| match act {
        Act::Function { name, .. } => name == call.name && code.class_of(node).is_none(),
        _ => false,
    };
    if call.receiver.is_none() && code.source().any(is_own) || wraps(code, call) || lives_on(code, call) {
        return None;
    }
    let (what, noun) = (brief(call.callee_text()), resource.noun);
    let message = match fate(code, call.node, resource) {
        Fate::Dropped if call.receiver.is_some_and(|pool| is_closed(code, pool)) => return None,
        // A response that is read to its end closes itself.
        Fate::Dropped
            if call.name == "urlopen" && code.call_on(call.node).is_some_and(|it| it.name == "read") =>
        {
            return None;
        }
        Fate::Dropped => format!("the {noun} from `{what}` is dropped without being released"),
        Fate::Stored(variable) if matches!(code.act(variable), Act::Name) => {
            let scope = code.function_of(variable).filter(|_| is_local(code, variable)).unwrap_or(code.root);
            let is_for_life = scope == code.root && {
                let mut uses = code.mentions(scope, variable).peekable();
                uses.peek().is_none()
                    || code.function_of(variable).is_some()
                    || uses.any(|mention| code.function_of(mention).is_some())
            };
            // A listener that uses it needs it open after the function has returned.
            let is_listening = |mention| {
                let taker = code.function_of(mention).and_then(|callback| code.call_given(callback));
                taker.is_some_and(|it| !it.node.contains(variable) && code.resource(it).is_some())
            };
            // A child is left to others by its id, and a response that is read closes itself.
            let is_left = |mention| match code.act(code.user(mention).0) {
                Act::Member { name, .. } => name == "pid" || name == "read" && call.name == "urlopen",
                _ => false,
            };
            if is_for_life
                || code.mentions(scope, variable).any(is_left)
                || code.mentions(scope, variable).any(is_listening)
                || is_released(code, scope, variable, resource)
            {
                return None;
            }
            format!("the {noun} in `{}` is never released or handed on", variable.text())
        }
        Fate::Stored(_) | Fate::Settled => return None,
    };
    Some(code.note(call.node, &what, message))
}

/// Whatever is opened with only a mode or an encoding is a path.
fn opened_path<'a>(code: &Code<'a>, call: Call<'a>) -> Option<&'static Resource> {
    let is_mode = match code.act(call.arguments().next().filter(|_| call.name == "open")?) {
        Act::Literal(Literal::Text(mode)) => {
            matches!(mode.trim_end_matches(['b', 't', '+']), "r" | "w" | "a" | "x")
        }
        act => matches!(act, Act::Pair { key: "mode" | "encoding", .. }),
    };
    code.conduct
        .resource(&Callee { name: "open", receiver: "", import: "", arguments: 1 })
        .filter(|_| is_mode)
}

fn wraps<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    call.arguments().take(1).any(|first| {
        let key = if let Act::Pair { key, .. } = code.act(first) { Some(key) } else { None };
        let name = code.call(first).map(|maker| maker.name).or(code.name(first)).or(key);
        matches!(code.act(first), Act::This) || name.is_some_and(|name| STREAMS.ends(name))
    })
}

/// Whether the function closes the pool that it takes a handle from.
fn is_closed<'a>(code: &Code<'a>, pool: Node<'a>) -> bool {
    let mut mentions = code.mentions(code.function_of(pool).unwrap_or(code.root), pool);
    !code.is_imported(pool.text())
        && mentions.any(|it| code.call_on(it).is_some_and(|call| call.name == "close"))
}

/// Whether it is cut loose from this process, becomes a standard stream, or this process is about to end.
fn lives_on<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    let next = code.user(call.node).0.next().and_then(|next| code.call(code.deed(next)));
    let is_forked = |function| code.calls_in(function).any(|other| other.name == "fork");
    let function = code.named_function_of(call.node).map_or("", |(_, name)| name);
    // A program that is given data in the midst of other work is handed a job, and left to it.
    let is_aside = call.name == "Popen"
        && call.arguments().any(|it| code.within(it).any(|(_, act)| matches!(act, Act::Name)))
        && !code.is_main_work(call.node);
    let is_launched =
        is_aside || LAUNCHING.starts(function) || code.function_of(call.node).is_some_and(is_forked);
    let statement = code.around_locally(call.node).find(|(_, act)| matches!(act, Act::Discard(_)));
    let mut later = successors(statement.map(|(node, _)| node), |node| node.next());
    let is_in_script = code
        .around_locally(call.node)
        .any(|(_, act)| matches!(act, Act::If { condition, .. } if condition.text().contains("__main__")));
    is_in_script
        || next.is_some_and(|next| Vocabulary("dup").starts(next.name))
        || later.any(|step| code.call(code.deed(step)).is_some_and(|it| Vocabulary("exit").starts(it.name)))
        || Vocabulary("stop shutdown exit quit").starts(function)
        || is_launched && matches!(code.act(code.user(call.node).0), Act::Discard(_))
        || call.arguments().any(|it| matches!(code.act(it), Act::Pair { key, .. } if DETACHING.ends(key)))
}

/// Whether a variable is released or handed on while it holds this handle, and not one that a scope manages.
fn is_released<'a>(code: &Code<'a>, scope: Node<'a>, variable: Node<'a>, resource: &Resource) -> bool {
    let is_bound_by_scope = |mention: Node<'a>| {
        code.around_locally(mention).any(|(item, act)| {
            matches!(act, Act::Managed)
                && item.text() != mention.text()
                && item.subtree().last() == Some(mention)
        })
    };
    let gives_descriptor = |mention| {
        let taker =
            code.call_on(mention).filter(|it| it.name == "fileno").and_then(|it| code.call_given(it.node));
        taker.is_some_and(|taker| code.purpose(taker) != Some(Purpose::Borrow))
    };
    let mut mentions = code.mentions(scope, variable);
    mentions.any(|it| {
        gives_descriptor(it) || !is_bound_by_scope(it) && !matches!(fate(code, it, resource), Fate::Dropped)
    })
}
