//! Whether the owner of a listener, a timer or a handle comes to an end before the program does.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Literal, Role};

use super::code::{Call, Code};
use super::handles::is_field;
use super::sources::is_registered;
use super::words::{RELEASES, Vocabulary, words};

const STARTUP: Vocabulary = Vocabulary("main bootstrap install");
pub const SETUP: Vocabulary = Vocabulary("init initialize setup register configure");
pub const ATTACHING: Vocabulary =
    Vocabulary("attach bind start mount connect listen subscribe open watch enable activate track show");
const PROGRAMS: Vocabulary = Vocabulary("app application plugin root module");
const VIEWS: Vocabulary = Vocabulary("component directive");
const MOUNTS: Vocabulary = Vocabulary("ngoninit ngondestroy componentdidmount connectedcallback mounted");
const EFFECTS: Vocabulary = Vocabulary("effect mount mounted");
const TEARDOWNS: Vocabulary = Vocabulary("dispose disposable destroy destroyed teardown unmount unmounted");
/// Frameworks put these before the name of a teardown.
const HOOKS: Vocabulary = Vocabulary("on ng do before will component module");
/// Each is an object's end, unless the object can begin again, or does it to itself as a menu does.
pub const STOPS: Vocabulary = Vocabulary("close stop shutdown disconnect cleanup");
const BEGINNINGS: Vocabulary = Vocabulary("open show start play connect");
/// The opposites that are not made by a prefix, as `unbind` and `deactivate` are.
const INVERSES: [(Vocabulary, Vocabulary); 6] = [
    (Vocabulary("add onadd addto"), Vocabulary("remove onremove")),
    (Vocabulary("start open connect listen"), STOPS),
    (Vocabulary("show open"), Vocabulary("hide dismiss")),
    (Vocabulary("attach"), Vocabulary("detach")),
    (Vocabulary("enable"), Vocabulary("disable")),
    (Vocabulary("join"), Vocabulary("leave")),
];

/// The statements of a function that has one job, at any depth.
const FEW_STEPS: usize = 6;
const MANY_METHODS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Life {
    /// It is set up once, as the program starts.
    Program,
    /// It is run again for each subscriber, or whenever what it depends on changes.
    Effect,
    /// A framework makes it and takes it down, again and again.
    View,
    /// It has a teardown of its own.
    Ends,
    Unknown,
}

/// The class that a node is in, or else the outermost function, or else the file.
pub fn owner<'a>(code: &Code<'a>, node: Node<'a>) -> Node<'a> {
    code.class_of(node).or_else(|| code.functions_around(node).last()).unwrap_or(code.root)
}

/// The class or the record of methods that a node is in.
pub fn object<'a>(code: &Code<'a>, node: Node<'a>) -> Option<Node<'a>> {
    let record = || {
        let (method, _) = code.named_function_of(node)?;
        let (outer, act) = code.around(method).find(|(_, act)| !matches!(act, Act::Pair { .. }))?;
        matches!(act, Act::Collection).then_some(outer)
    };
    code.class_of(node).or_else(record)
}

/// The callback around a node that is run again and again, and should return the way to undo each run.
pub fn effect<'a>(code: &Code<'a>, node: Node<'a>) -> Option<Node<'a>> {
    let reruns = |taker: Call<'a>| {
        Vocabulary("use on").starts(taker.name) && EFFECTS.ends(taker.name)
            || matches!(taker.callee_text(), "Observable" | "Observable.create")
                // A longer one is a task, which ends by itself.
                && is_short(code, node)
                && code.class_of(node).is_none_or(|class| code.conduct.role(class) != Role::Singleton)
    };
    code.functions_around(node).find(|function| code.call_given(*function).is_some_and(reruns))
}

/// Whether a node is in a function of so few steps that it is no side matter there.
pub fn is_short<'a>(code: &Code<'a>, node: Node<'a>) -> bool {
    let function = code.named_function_of(node).map(|(function, _)| function).or(code.function_of(node));
    function.is_some_and(|function| {
        let blocks = code.within(function).filter(|(_, act)| matches!(act, Act::Block));
        blocks.flat_map(|(block, _)| code.statements(block)).nth(FEW_STEPS).is_none()
    })
}

/// Whether a function returns a way to undo its work: a function that releases, or a record with a teardown.
pub fn returns_undoing<'a>(code: &Code<'a>, function: Node<'a>) -> bool {
    let undoes = |value: Node<'a>| match code.act(value) {
        Act::Function { body, .. } => code
            .statements(body)
            .into_iter()
            .all(|step| code.call(code.deed(step)).is_some_and(|call| RELEASES.starts(call.name))),
        Act::Collection => methods(code, value).any(is_teardown),
        _ => false,
    };
    code.within(function).any(|(node, act)| {
        matches!(act, Act::Return(Some(value)) if code.function_of(node) == Some(function) && undoes(value))
    })
}

/// How long what is set up at a node is needed.
pub fn life<'a>(code: &Code<'a>, node: Node<'a>) -> Life {
    if effect(code, node).is_some() {
        return Life::Effect;
    }
    if code.function_of(node).is_some_and(|function| returns_undoing(code, function)) {
        return Life::Ends;
    }
    let function = code.named_function_of(node).map(|(_, name)| name);
    let Some(class) = object(code, node) else {
        return match function {
            Some(_) if has_inverse(code, node) => Life::Ends,
            Some(name) if !STARTUP.starts(name) => Life::Unknown,
            _ => Life::Program,
        };
    };
    let name = code.name(class).unwrap_or_default();
    let is_program = words(name).filter(|word| !VIEWS.has(word)).last().is_some_and(|it| PROGRAMS.has(it));
    let is_single = is_program
        || code.conduct.role(class) == Role::Singleton
        || methods(code, class).any(|it| Vocabulary("instance getinstance").has(it));
    match (is_single, has_end(code, class) || has_inverse(code, node)) {
        (true, false) => Life::Program,
        (false, _) if VIEWS.ends(name) || methods(code, class).any(|it| MOUNTS.has(it)) => Life::View,
        (false, true) => Life::Ends,
        _ => Life::Unknown,
    }
}

/// Whether it is in a static method, or in a large object that its file makes once, as a page does its controller.
pub fn is_sole<'a>(code: &Code<'a>, node: Node<'a>) -> bool {
    let is_made_once = |object: Node<'a>| match code.act(object) {
        Act::Class { name, .. } => code.calls.iter().filter(|it| it.name == name).count() == 1,
        _ => code.function_of(object).is_none() && object.previous().is_none_or(|it| it.kind() != "default"),
    };
    code.named_function_of(node).is_some_and(|(method, _)| method.has("static"))
        || object(code, node)
            .is_some_and(|it| methods(code, it).nth(MANY_METHODS).is_some() && is_made_once(it))
}

/// Whether it is done by code that is there to set something up, and not in the course of a longer command.
pub fn is_set_up<'a>(code: &Code<'a>, node: Node<'a>) -> bool {
    code.is_main_work(node)
        || code.function_of(node).is_some_and(|function| returns_undoing(code, function))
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

pub fn is_teardown(method: &str) -> bool {
    matches!(method, "exit" | "aexit")
        || TEARDOWNS.ends(method) && words(method).all(|word| TEARDOWNS.has(word) || HOOKS.has(word))
}

/// Whether the method that a node is in has its opposite beside it, as `addHooks` has `removeHooks`.
pub fn has_inverse<'a>(code: &Code<'a>, node: Node<'a>) -> bool {
    let Some((method, name)) = code.named_function_of(node) else { return false };
    let is_turned = |(one, other): (&str, &str)| {
        let is_prefixed = other.len().checked_sub(one.len()).and_then(|at| other.split_at_checked(at));
        is_prefixed.is_some_and(|(prefix, rest)| {
            Vocabulary("un de dis").has(prefix) && rest.eq_ignore_ascii_case(one)
        }) || INVERSES.iter().any(|(on, off)| on.has(one) && off.has(other))
    };
    let is_opposite = |other: &str| {
        let mut changes = words(name).zip(words(other)).filter(|(one, other)| one != other);
        words(name).count() == words(other).count()
            && changes.next().is_some_and(is_turned)
            && changes.next().is_none()
            || is_turned((name, other))
    };
    methods(code, object(code, node).or(code.function_of(method)).unwrap_or(code.root)).any(is_opposite)
}

/// Whether a class has a method that is there to give back what it holds.
pub fn has_stop<'a>(code: &Code<'a>, class: Node<'a>) -> bool {
    methods(code, class)
        .any(|name| STOPS.has(name.trim_start_matches("on_")) || is_teardown(name) || name == "aclose")
}

/// Whether the objects of a class are there to be taken down.
fn has_end<'a>(code: &Code<'a>, class: Node<'a>) -> bool {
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
        || code.calls_in(class).any(collects)
}
