//! Handles that are dropped, or neither closed nor handed on.

use std::iter::successors;

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Callee, Hold, Literal, Purpose, Resource};

use super::code::{Call, Code};
use super::exits::bypass;
use super::handles::{Fate, fate, is_local};
use super::lifetimes::is_short;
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
name. It also reports a close that an early `return`, a guard's `raise` or a second assignment passes by, and, in
a short function, one that is only in a handler or an unrelated branch.

The handle stays open until a collector happens to find it. Writes may be lost, and descriptors run out under
load.

It leaves alone handles that a `with` or a `using` manages, and those that a module or an endless loop keeps for
life. So too a wrapper around an open stream, a child that is meant to live on or is known by its id, what becomes
a standard stream, what a listener or a returned cursor uses, what is opened as the program stops, and examples,
fixtures and scripts. Some count only in a function of up to six statements: a single `open(path).read()`, an HTTP
session, a nameless temporary file, and a read or a connection in a command's `main`. A handle that is kept in a
field is for `cover-the-mirror` to judge.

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

/// What is opened over one of these holds nothing that matters.
const STREAMS: Vocabulary = Vocabulary("io fileobj buffer buf stream fp fileno devnull open");
/// A function or a command of such a name starts a program for the user, and does not wait for it.
const LAUNCHING: Vocabulary = Vocabulary("launch open edit show view browse play");
/// They give something that needs its handle to stay open.
const PARTS: Vocabulary = Vocabulary("cursor extractfile open reader writer");
const DETACHING: Vocabulary = Vocabulary("session detached creationflags");

pub fn examine(code: &Code) -> Vec<Note> {
    code.calls.iter().filter_map(|call| leak(code, *call)).collect()
}

fn leak<'a>(code: &Code<'a>, call: Call<'a>) -> Option<Note> {
    let resource = code.resource(call).or_else(|| opened_path(code, call))?;
    // A server that no field holds serves for as long as the program runs.
    if resource.hold != Hold::Handle || resource.noun == "server" {
        return None;
    }
    if is_cheap(code, call, resource) && !is_short(code, call.node) {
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
        Fate::Dropped if is_harmless(code, call, resource) || lends_part(code, call.node) => return None,
        Fate::Dropped => format!("the {noun} from `{what}` is dropped without being released"),
        Fate::Stored(variable) if matches!(code.act(variable), Act::Name) => {
            format!("the {noun} in `{}` {}", variable.text(), neglect(code, call, variable, resource)?)
        }
        Fate::Settled if is_only_sent(code, call.node) => {
            format!("the {noun} from `{what}` is used and never released")
        }
        Fate::Stored(_) | Fate::Settled => return None,
    };
    Some(code.note(call.node, &what, message))
}

/// Whether it holds nothing that can be lost or that others wait for, or only until a command ends.
fn is_cheap<'a>(code: &Code<'a>, call: Call<'a>, resource: &Resource) -> bool {
    let is_command = matches!(code.place(call.node).as_str(), "main" | "Command.handle");
    resource.noun == "session"
        || call.name == "TemporaryFile"
        || is_command && (is_read(code, call) || resource.noun == "connection")
}

/// What is wrong with the way that a variable's handle is given back.
fn neglect<'a>(code: &Code<'a>, call: Call<'a>, variable: Node<'a>, resource: &Resource) -> Option<String> {
    // A module's variable lasts as long as the program.
    let scope = code.function_of(variable).filter(|_| is_local(code, variable));
    let is_script = || {
        let mut uses = code.mentions(code.root, variable).peekable();
        uses.peek().is_some() && uses.all(|it| code.function_of(it).is_none()) && !is_read(code, call)
    };
    let scope =
        scope.or_else(|| (code.function_of(variable).is_none() && is_script()).then_some(code.root))?;
    // A temporary file that is known by its name is there for as long as its variable is.
    let is_named = |it| matches!(code.act(code.user(it).0), Act::Member { name: "name", .. });
    if call.name == "NamedTemporaryFile"
        && !call.arguments().any(|it| matches!(code.act(it), Act::Pair { key: "delete", .. }))
        && code.mentions(scope, variable).any(is_named)
    {
        return None;
    }
    let settlements: Vec<_> =
        code.mentions(scope, variable).filter(|it| settles(code, call, *it, resource)).collect();
    if settlements.is_empty() {
        return Some("is never released or handed on".into());
    }
    // A child ends by itself, and is often waited for or killed only where that is needed.
    bypass(code, variable, &settlements).filter(|_| resource.noun != "process" || is_short(code, variable))
}

/// Whether a mention of a variable releases the handle that `call` made, or leaves it to others.
fn settles<'a>(code: &Code<'a>, call: Call<'a>, mention: Node<'a>, resource: &Resource) -> bool {
    // The same name may be given to another handle, which a scope manages.
    let is_rebound = code.around_locally(mention).any(|(item, act)| {
        matches!(act, Act::Managed) && item.text() != mention.text() && item.subtree().last() == Some(mention)
    });
    // A listener that uses it, or a function that is returned, needs it open after this one has returned.
    let closure = code.function_of(mention).filter(|closure| !closure.contains(call.node));
    let is_awaited = closure.is_some_and(|closure| match code.call_given(closure) {
        Some(taker) => code.resource(taker).is_some(),
        None => matches!(code.act(code.user(closure).0), Act::Return(_) | Act::Pair { .. }),
    });
    let is_left = match code.act(code.user(mention).0) {
        Act::Member { name: "pid", .. } => true,
        // A response that is read closes itself.
        Act::Member { name: "read", .. } => call.name == "urlopen",
        // A socket that is listened to is in use until its peer ends it.
        Act::Member { name: "on", .. } => code.call_on(mention).is_some_and(|it| {
            call.name == "createReadStream"
                || it.arguments().take(1).any(|event| code.literal(event) == Some(Literal::Text("data")))
        }),
        // A stream that is read to its end closes itself.
        Act::Loop { .. } if call.name == "createReadStream" => true,
        Act::Member { name: "fileno", .. } => {
            let taker = code.call_on(mention).and_then(|it| code.call_given(it.node));
            taker.is_some_and(|taker| code.purpose(taker) != Some(Purpose::Borrow))
        }
        _ => lends_part(code, mention),
    };
    // A stream that another function reads closes at its end.
    let is_consumed = call.name == "createReadStream" && code.call_given(mention).is_some();
    is_awaited
        || is_left
        || is_consumed
        || !is_rebound && !matches!(fate(code, mention, resource), Fate::Dropped)
}

/// Whether a cursor, a member of an archive or a lazy reader is made from a handle, and outlives the function.
fn lends_part<'a>(code: &Code<'a>, handle: Node<'a>) -> bool {
    let maker = code.call_on(handle).or(code.call_given(handle)).filter(|it| PARTS.ends(it.name));
    let generator = || code.user(handle).0.parent().filter(|it| it.kind() == "generator_expression");
    let Some(part) = maker.map(|it| it.node).or_else(generator) else { return false };
    // A cursor's `execute` gives the cursor back.
    let executed = |value| code.call_on(value).filter(|it| it.name == "execute").map_or(value, |it| it.node);
    let escapes = |value: Node<'a>| match code.act(code.user(executed(value)).0) {
        Act::Assign { target, .. } => matches!(code.act(target), Act::Member { .. }),
        act => matches!(act, Act::Return(_) | Act::Pair { .. }),
    };
    escapes(part)
        || matches!(code.act(code.user(part).0), Act::Assign { target, .. }
            if code.mentions(code.function_of(target).unwrap_or(code.root), target).any(escapes))
}

/// Whether a handle is put in a record that goes nowhere but to a call that borrows it, as an upload is.
fn is_only_sent<'a>(code: &Code<'a>, handle: Node<'a>) -> bool {
    let packed = |value: Node<'a>| {
        let packing =
            code.around(value).take_while(|(_, act)| matches!(act, Act::Pair { .. } | Act::Collection));
        packing.last().map_or(value, |(outer, _)| outer)
    };
    let is_sent =
        |value| code.call_given(packed(value)).is_some_and(|it| code.purpose(it) == Some(Purpose::Borrow));
    match (code.act(code.user(packed(handle)).0), code.function_of(handle)) {
        (Act::Assign { target, .. }, Some(function)) if is_local(code, target) => {
            let mut uses = code.mentions(function, target).peekable();
            uses.peek().is_some() && uses.all(is_sent)
        }
        _ => is_sent(handle),
    }
}

/// Whether nothing is lost by dropping it where it is made.
fn is_harmless<'a>(code: &Code<'a>, call: Call<'a>, resource: &Resource) -> bool {
    let (user, next) = (code.act(code.user(call.node).0), code.call_on(call.node));
    let writes_nothing = next.and_then(|it| code.literal(it.arguments().next()?)) == Some(Literal::Text(""));
    let repeats =
        |(_, act)| matches!(act, Act::Loop { over, .. } if over.is_none_or(|it| !it.contains(call.node)));
    let is_in_passing = !is_short(code, call.node) && !code.around_locally(call.node).any(repeats);
    writes_nothing
        || is_read(code, call) && is_in_passing && !matches!(user, Act::Loop { .. })
        || call.name == "NamedTemporaryFile" && matches!(user, Act::Member { name: "name", .. })
        || call.name == "urlopen"
        || call.name == "createReadStream"
        || call.name == "accept" && matches!(user, Act::Discard(_))
        || call.receiver.is_some_and(|pool| is_closed(code, pool))
        || resource.noun == "process" && matches!(user, Act::Discard(_)) && is_launched(code, call)
}

/// A child that has no pipe to this process, and is started for the user or in the midst of other work, is left
/// to its job on purpose.
fn is_launched<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    let function = code.named_function_of(call.node).map_or("", |(_, name)| name);
    let is_for_user = LAUNCHING.starts(function) || LAUNCHING.is_in(call.node.text());
    let is_aside = !is_short(code, call.node)
        || code.around_locally(call.node).any(|(_, act)| matches!(act, Act::If { .. }));
    !Vocabulary("pipe piped").is_in(call.node.text()) && (is_for_user || is_aside)
}

fn mode<'a>(code: &Code<'a>, argument: Node<'a>) -> Option<&'a str> {
    let value = if let Act::Pair { key: "mode", value } = code.act(argument) { value } else { argument };
    let Some(Literal::Text(mode)) = code.literal(value) else { return None };
    matches!(mode.trim_end_matches(['b', 't', '+']), "r" | "w" | "a" | "x").then_some(mode)
}

/// Whether it opens a file only to read it.
fn is_read<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    call.name == "open"
        && call.arguments().filter_map(|it| mode(code, it)).all(|mode| matches!(mode, "r" | "rb" | "rt"))
}

fn is_script_guard(act: Act) -> bool {
    matches!(act, Act::If { condition, .. } if condition.text().contains("__main__"))
}

/// Whatever is opened with only a mode or an encoding is a path.
fn opened_path<'a>(code: &Code<'a>, call: Call<'a>) -> Option<&'static Resource> {
    let first = call.arguments().next().filter(|_| call.name == "open")?;
    let is_path = mode(code, first).is_some() || matches!(code.act(first), Act::Pair { key: "encoding", .. });
    code.conduct
        .resource(&Callee { name: "open", receiver: "", import: "", arguments: 1 })
        .filter(|_| is_path)
}

/// Whether it is opened over something that is open already, or is only in memory.
fn wraps<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    call.arguments().take(1).any(|first| {
        let key = if let Act::Pair { key, .. } = code.act(first) { Some(key) } else { None };
        let name = code.call(first).map(|maker| maker.name).or(code.name(first)).or(key);
        matches!(code.act(first), Act::This | Act::Literal(Literal::Text(":memory:")))
            || name.is_some_and(|name| STREAMS.ends(name))
    })
}

/// Whether the function closes the pool that it takes a handle from.
fn is_closed<'a>(code: &Code<'a>, pool: Node<'a>) -> bool {
    let mut mentions = code.mentions(code.function_of(pool).unwrap_or(code.root), pool);
    !code.is_imported(pool.text())
        && mentions.any(|it| code.call_on(it).is_some_and(|call| call.name == "close"))
}

fn is_endless<'a>(code: &Code<'a>, step: Node<'a>) -> bool {
    matches!(code.act(step), Act::Loop { condition: Some(it), .. } if code.literal(it) == Some(Literal::Bool(true)))
        && !code.within(step).any(|(_, act)| matches!(act, Act::Jump | Act::Return(_)))
}

/// Whether it is cut loose from this process, becomes a standard stream, or is needed until this process ends.
fn lives_on<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    let statement = code.around_locally(call.node).find(|(_, act)| matches!(act, Act::Discard(_)));
    let mut later = successors(statement.map(|(node, _)| node), |node| node.next());
    let function = code.named_function_of(call.node).map_or("", |(_, name)| name);
    later
        .clone()
        .filter_map(|step| code.call(code.deed(step)))
        .any(|it| Vocabulary("exit dup").starts(it.name))
        || code.around_locally(call.node).any(|(_, act)| is_script_guard(act))
        || Vocabulary("stop shutdown exit quit").starts(function) && call.name != "open"
        || later.any(|step| is_endless(code, step))
        || call.arguments().any(|it| matches!(code.act(it), Act::Pair { key, .. } if DETACHING.ends(key)))
}
