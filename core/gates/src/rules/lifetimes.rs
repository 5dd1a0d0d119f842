//! Whether the owner of a listener, a timer or a handle comes to an end before the program does.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Literal, Role};

use super::code::{Call, Code};
use super::handles::is_field;
use super::sources::is_registered;
use super::words::{Vocabulary, words};

const STARTUP: Vocabulary = Vocabulary("main bootstrap install");
pub const SETUP: Vocabulary = Vocabulary("init initialize setup register configure");
pub const ATTACHING: Vocabulary =
    Vocabulary("attach bind start mount connect listen subscribe open watch enable activate track show");
const PROGRAMS: Vocabulary = Vocabulary("app application plugin root module");
const VIEWS: Vocabulary = Vocabulary("component directive");
const MOUNTS: Vocabulary = Vocabulary("ngoninit ngondestroy componentdidmount connectedcallback");
const EFFECTS: Vocabulary = Vocabulary("effect mount mounted");
const TEARDOWNS: Vocabulary = Vocabulary("dispose disposable destroy teardown unmount");
/// Frameworks put these before the name of a teardown.
const HOOKS: Vocabulary = Vocabulary("on ng do before will component module");
/// Each is an object's end, unless the object can begin again, or does it to itself as a menu does.
pub const STOPS: Vocabulary = Vocabulary("close stop shutdown disconnect cleanup");
const BEGINNINGS: Vocabulary = Vocabulary("open show start play connect");
const INVERSES: [(Vocabulary, Vocabulary); 9] = [
    (Vocabulary("add"), Vocabulary("remove")),
    (Vocabulary("mount"), Vocabulary("unmount")),
    (Vocabulary("start open connect listen"), STOPS),
    (Vocabulary("show open"), Vocabulary("hide dismiss")),
    (Vocabulary("attach"), Vocabulary("detach")),
    (Vocabulary("bind"), Vocabulary("unbind")),
    (Vocabulary("enable"), Vocabulary("disable")),
    (Vocabulary("activate"), Vocabulary("deactivate")),
    (Vocabulary("onadd addto"), Vocabulary("onremove remove")),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Life {
    /// It is set up once, as the program starts.
    Program,
    /// It is run again whenever what it depends on changes.
    Effect,
    /// A framework makes it and takes it down, again and again.
    View,
    /// It has a teardown of its own.
    Ends,
    Unknown,
}

/// The class that a node is in, or else the outermost function, or else the file.
pub fn owner<'a>(code: &Code<'a>, node: Node<'a>) -> Node<'a> {
    let functions = code.around(node).filter(|(_, act)| matches!(act, Act::Function { .. }));
    code.class_of(node).or(functions.last().map(|(function, _)| function)).unwrap_or(code.root)
}

pub fn is_effect<'a>(code: &Code<'a>, function: Node<'a>) -> bool {
    matches!(code.act(function), Act::Function { .. })
        && code
            .call_given(function)
            .is_some_and(|hook| Vocabulary("use on").starts(hook.name) && EFFECTS.ends(hook.name))
}

/// How long what is set up at a node is needed.
pub fn life<'a>(code: &Code<'a>, node: Node<'a>) -> Life {
    if code.around(node).any(|(outer, _)| is_effect(code, outer)) {
        return Life::Effect;
    }
    let function = code.named_function_of(node).map(|(_, name)| name);
    let Some(class) = code.class_of(node) else {
        return if function.is_none_or(|name| STARTUP.starts(name)) { Life::Program } else { Life::Unknown };
    };
    let name = code.name(class).unwrap_or_default();
    let is_program = words(name).filter(|word| !VIEWS.has(word)).last().is_some_and(|it| PROGRAMS.has(it));
    let is_single = is_program
        || code.conduct.role(class) == Role::Singleton
        || methods(code, class).any(|it| Vocabulary("instance getinstance").has(it));
    match (is_single, is_undone(code, class, function.unwrap_or_default())) {
        (true, false) => Life::Program,
        (false, _) if VIEWS.ends(name) || methods(code, class).any(|it| MOUNTS.has(it)) => Life::View,
        (false, true) => Life::Ends,
        _ => Life::Unknown,
    }
}

/// Whether it is done by code that is there to set something up, and not in the course of a longer command.
pub fn is_set_up<'a>(code: &Code<'a>, node: Node<'a>) -> bool {
    code.is_main_work(node)
        || code.named_function_of(node).is_some_and(|(function, name)| {
            code.conduct.role(function) == Role::Constructor || ATTACHING.starts(name) || SETUP.starts(name)
        })
}

/// Whether a field sees to it that this is done only once.
pub fn is_done_once<'a>(code: &Code<'a>, node: Node<'a>) -> bool {
    let is_unset = |value| matches!(code.literal(value), Some(Literal::Null | Literal::Number(0.0)));
    code.around_locally(node).any(|(_, act)| {
        let Act::If { condition, .. } = act else { return false };
        code.within(condition).any(|(part, act)| match act {
            Act::Not(field) => is_field(code, field),
            _ => code.links(part).any(|(left, _, right)| is_field(code, left) && is_unset(right)),
        })
    })
}

fn methods<'a>(code: &Code<'a>, class: Node<'a>) -> impl Iterator<Item = &'a str> {
    code.within(class).filter_map(move |(node, act)| match act {
        Act::Function { name, .. } if code.function_of(node) == code.function_of(class) => {
            Some(name.trim_matches(['_', '#']))
        }
        _ => None,
    })
}

fn is_teardown(method: &str) -> bool {
    matches!(method, "exit" | "aexit")
        || TEARDOWNS.ends(method) && words(method).all(|word| TEARDOWNS.has(word) || HOOKS.has(word))
}

/// Whether the method that a node is in has its opposite beside it, as `addHooks` has `removeHooks`.
pub fn has_inverse<'a>(code: &Code<'a>, node: Node<'a>) -> bool {
    let Some((method, name)) = code.named_function_of(node) else { return false };
    let is_opposite = |other: &str| {
        let mut changes = words(name).zip(words(other)).filter(|(one, other)| one != other);
        let is_turned = |(one, other)| INVERSES.iter().any(|(on, off)| on.has(one) && off.has(other));
        words(name).count() == words(other).count()
            && changes.next().is_some_and(is_turned)
            && changes.next().is_none()
    };
    let holder = code.around(method).find(|(_, act)| matches!(act, Act::Class { .. } | Act::Collection));
    holder.is_some_and(|(holder, _)| methods(code, holder).any(is_opposite))
}

/// Whether a class has a method that is there to give back what it holds.
pub fn has_stop<'a>(code: &Code<'a>, class: Node<'a>) -> bool {
    methods(code, class)
        .any(|name| STOPS.has(name.trim_start_matches("on_")) || is_teardown(name) || name == "aclose")
}

/// Whether a class has an end, or an inverse of this one of its methods.
fn is_undone<'a>(code: &Code<'a>, class: Node<'a>, method: &str) -> bool {
    let has = |verbs: Vocabulary| methods(code, class).any(|name| verbs.has(name));
    let is_disposable =
        matches!(code.act(class), Act::Class { bases: Some(bases), .. } if TEARDOWNS.is_in(bases.text()));
    let stops_itself = |(node, act): (Node<'a>, Act<'a>)| {
        matches!(act, Act::Member { name, .. } if STOPS.has(name)) && is_field(code, node)
    };
    let collects = |call: Call<'a>| {
        is_registered(code, call.node)
            && code
                .call_given(call.node)
                .and_then(|keeper| keeper.receiver)
                .is_some_and(|it| matches!(code.act(it), Act::This) || is_field(code, it))
    };
    is_disposable
        || methods(code, class).any(is_teardown)
        || has(STOPS) && !has(BEGINNINGS) && !code.within(class).any(stops_itself)
        || INVERSES.iter().any(|(forward, inverse)| forward.has(method) && has(*inverse))
        || code.calls_in(class).any(collects)
}
