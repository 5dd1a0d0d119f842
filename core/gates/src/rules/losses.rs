//! Signs that a swallowed failure costs something. Most swallowed failures do not.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Literal};

use super::code::{Call, Code};
use super::heeded::is_trusted;
use super::swallowed::Swallowed;
use super::unset::unset;
use super::words::{RELEASES, Vocabulary};

const READS: Vocabulary = Vocabulary("open read");
const PARSES: Vocabulary = Vocabulary("parse load loads deserialize");
const SETTINGS: Vocabulary = Vocabulary("config configuration settings");
const SAVES: Vocabulary = Vocabulary("save persist commit upload charge write");
const OUTPUTS: Vocabulary = Vocabulary("write writelines dump safe_dump");
const CHECKS: Vocabulary = Vocabulary("validate verify authenticate authorize");
const CONTINUATIONS: Vocabulary = Vocabulary("callback cb done next resolve");
const COMMANDS: Vocabulary = Vocabulary("send publish dispatch submit notify enqueue process");
/// To send to one of these fails whenever the other end has left.
const PEERS: Vocabulary =
    Vocabulary("ws websocket sock socket conn connection transport pipe stdin writer wfile");
const SERVICES: Vocabulary = Vocabulary("requests httpx axios http api db database client repository cursor");
/// What is asked of a service, where it changes something.
const CHANGES: Vocabulary = Vocabulary("post put patch update delete create insert");
pub const DIAGNOSTICS: Vocabulary = Vocabulary("debug log logger logging console print warn ping span");
/// They ask for something that may just not be on offer here, and failing is how they say no.
const PROBES: Vocabulary = Vocabulary(
    "os sys platform signal locale ctypes curses inspect navigator window document stdout stderr require \
     import stat lstat access mkdir getattr setattr validate ensure play focus wait sleep",
);
/// So much code can fail in more ways than its author had in mind. It takes less if it waits for something.
const LONG_NODES: usize = 80;
const VERY_LONG_NODES: usize = 200;

#[derive(Clone, Copy)]
pub enum Loss<'a> {
    /// What was to be saved is not.
    Change,
    /// Corrupt data looks like no data.
    Stored,
    /// An outage looks like an answer.
    Request,
    /// The function gives null, which its type rules out.
    Contract,
    /// The function is there to do what failed.
    Job,
    /// Data is handed over, and the code goes on as if it had arrived.
    Step,
    /// Some steps of a long block are taken, and others not.
    Blanket,
    /// A check is made, and the code goes on whatever it finds.
    Check,
    /// The callback that ends the work is never called.
    Reply,
    /// The code goes on to use this variable, which the failed step was to set.
    Unset(&'a str),
}

/// What is lost, and the call that shows it.
pub fn loss<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> Option<(Loss<'a>, Option<Call<'a>>)> {
    let work: Vec<_> = handler.calls.iter().copied().filter(|call| !is_minor(*call)).collect();
    let by_call = |loss, shows: fn(&Code<'a>, &Swallowed<'a>, Call<'a>) -> bool| {
        work.iter().find(|call| shows(code, handler, **call)).map(|call| (loss, Some(*call)))
    };
    by_call(Loss::Change, changes)
        .or_else(|| work.iter().any(|call| is_step(code, handler, *call)).then_some((Loss::Step, None)))
        .or_else(|| by_call(Loss::Stored, parses_store))
        .or_else(|| by_call(Loss::Request, requests))
        .or_else(|| breaks_contract(code, handler).then_some((Loss::Contract, None)))
        .or_else(|| is_the_job(code, handler).then_some((Loss::Job, None)))
        .or_else(|| is_blanket(code, handler, &work).then_some((Loss::Blanket, None)))
        .or_else(|| voids_check(code, handler).then_some((Loss::Check, None)))
        .or_else(|| leaves_waiting(code, handler).then_some((Loss::Reply, None)))
        .or_else(|| Some((Loss::Unset(unset(code, handler)?), None)))
}

/// Whether the call fails in the ordinary course of things, or the program can do without it.
fn is_minor(call: Call) -> bool {
    let (name, receiver) = (call.name, call.receiver_text());
    let is_release = RELEASES.starts(name) || Vocabulary("delete").starts(name);
    is_release && !is_remote(call)
        || Vocabulary("close aclose stop disconnect").is_in(name)
        || PROBES.starts(call.callee_text())
        || PROBES.starts(name)
        || PROBES.ends(receiver)
        || DIAGNOSTICS.is_in(name)
        || DIAGNOSTICS.ends(receiver)
        // A browser may refuse its storage.
        || name.ends_with("Item") && Vocabulary("storage").ends(receiver)
}

fn changes<'a>(code: &Code<'a>, handler: &Swallowed<'a>, call: Call<'a>) -> bool {
    let saves = match call.name {
        "open" => handler.calls.iter().any(|it| OUTPUTS.has(it.name)),
        // It is a stream, unless a file is opened for it.
        "write" => false,
        "insert" | "upsert" => is_awaited(code, call),
        name => SAVES.starts(name) && !name.starts_with(char::is_uppercase),
    };
    let has_method = |argument| {
        matches!(code.act(argument), Act::Pair { key: "method", value }
            if matches!(code.literal(value), Some(Literal::Text(verb)) if CHANGES.has(verb)))
    };
    let posts = is_remote(call) && CHANGES.starts(call.name)
        || call.arguments().flat_map(Node::named_children).any(has_method);
    (saves || posts) && (handler.is_broad || is_promised(code, handler))
        // Rust matches on the result of a single call.
        || call.name == "write" && call.node == handler.guarded && !handler.is_broad
}

fn is_step<'a>(code: &Code<'a>, handler: &Swallowed<'a>, call: Call<'a>) -> bool {
    if !is_effect(code, handler, call) || !takes_data(code, call) || PEERS.ends(call.receiver_text()) {
        return false;
    }
    let is_command = COMMANDS.starts(call.name) || call.name == "write";
    // The function takes it every time, and guards nothing but such steps.
    let is_sure = || {
        handler.is_brief()
            && code.statements(handler.guarded).into_iter().all(|step| code.call(code.deed(step)).is_some())
            && is_public(code, handler)
            && !code
                .around_locally(handler.attempt)
                .any(|(_, act)| matches!(act, Act::If { .. } | Act::Loop { condition: Some(_), .. }))
    };
    is_command && is_promised(code, handler)
        || handler.is_broad && (is_remote(call) || (is_command || is_awaited(code, call)) && is_sure())
}

/// Whether it is at the top of a file or in a public function. Any other is a step of something larger.
fn is_public<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    code.function_of(handler.guarded).is_none_or(|function| {
        code.name(function).is_some_and(|name| !name.starts_with(['_', '#']))
            && !function.text().starts_with("private ")
            && code.function_of(function).is_none()
    })
}

/// Whether the function is named for saving or sending, or does nothing else.
fn is_promised<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let promises = |name| SAVES.starts(name) || COMMANDS.starts(name);
    handler.is_brief()
        && code.function_of(handler.guarded).is_some_and(|function| {
            code.function_of(function).is_none()
                && (code.name(function).is_some_and(promises) || handler.is_whole(code))
        })
}

fn parses_store<'a>(code: &Code<'a>, handler: &Swallowed<'a>, call: Call<'a>) -> bool {
    // A short function may read the data before it tries to parse it.
    let short = handler.function(code).filter(|_| handler.is_brief() && code.is_main_work(handler.attempt));
    let reads = |call: Call<'a>| {
        READS.starts(call.name)
            || call.name == "getItem"
                && call.receiver_text().ends_with("localStorage")
                && short.is_some()
                && handler.default.is_some()
    };
    let is_central = || {
        handler.is_whole(code)
            || handler.is_broad && (handler.is_plausible() || code.is_main_work(handler.attempt))
            || handler.is_brief() && SETTINGS.is_in(&code.place(handler.node))
    };
    (PARSES.starts(call.name) || PARSES.ends(call.name))
        && is_central()
        && code.calls_in(short.map_or(handler.guarded, |(body, _)| body)).any(reads)
}

fn requests<'a>(code: &Code<'a>, handler: &Swallowed<'a>, call: Call<'a>) -> bool {
    let is_rescued = code.call(handler.guarded).is_some();
    let is_waited_for = is_rescued || is_awaited(code, call);
    let is_blocking = !handler.waits && call.arguments().next().is_some();
    let asks = is_remote(call) && (is_waited_for || is_blocking)
        || is_waited_for && Vocabulary("fetch").starts(call.name);
    let is_main = code.is_main_work(handler.attempt);
    if handler.is_broad && handler.is_plausible() {
        asks && (is_main || !handler.goes_on) || is_main && is_awaited(code, call) && takes_data(code, call)
    } else {
        let is_misused =
            || is_rescued && !is_effect(code, handler, call) && is_trusted(code, handler.attempt);
        // An error that is named may be expected of another step.
        let is_its_error =
            handler.is_broad || code.statements(handler.guarded).len() == 1 || handler.default.is_some();
        asks && (is_main && handler.is_brief() && is_its_error || is_misused())
    }
}

fn breaks_contract<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let Some((body, returns)) = handler.function(code) else { return false };
    let gives_null = match handler.body.map_or(Vec::new(), |body| code.statements(body))[..] {
        [only] => matches!(code.act(code.deed(only)), Act::Return(_)),
        _ => code.statements(body).last() == Some(&handler.attempt),
    };
    let is_open = Vocabulary("none optional null undefined void any unknown object iterator generator");
    gives_null
        && handler.is_null()
        && handler.is_broad
        && !returns.is_empty()
        && !is_open.is_in(returns)
        && handler.returns_value(code)
}

fn is_the_job<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let function = code.function_of(handler.guarded);
    if !is_public(code, handler) || !handler.is_brief() || !code.is_main_work(handler.attempt) {
        return false;
    }
    let is_parameter = |name: &str| function.is_some_and(|owner| code.has_parameter(owner, name));
    let outermost: Vec<_> =
        handler.calls.iter().copied().filter(|call| code.call_given(call.node).is_none()).collect();
    let hands_on = |call: &Call<'a>| {
        is_effect(code, handler, *call) && call.arguments().any(|given| is_parameter(given.text()))
    };
    if outermost.iter().any(|call| is_minor(*call)) {
        return false;
    }
    if !handler.is_broad {
        // To name the error is to expect it, as from a conversion or a container.
        let is_work = |call: &Call<'a>| call.receiver.is_none() && !code.conduct.is_plain_type(call.name);
        return handler.is_whole(code) && matches!(&outermost[..], [only] if is_work(only) && hands_on(only));
    }
    let is_direct = |call: &Call<'a>| call.receiver.is_none();
    let has_branch = code.within(function.unwrap_or(code.root)).any(|(_, act)| matches!(act, Act::If { .. }));
    let is_central = outermost.iter().any(hands_on)
        || !has_branch && (function.is_none() || handler.is_whole(code) || outermost.iter().all(is_direct));
    // To ask for something by a fixed name is to ask whether it is there.
    let looks_up = |call: &Call<'a>| {
        let key = call.arguments().next().and_then(|first| code.literal(first));
        matches!(key, Some(Literal::Text(_))) && !READS.starts(call.name) && !is_effect(code, handler, *call)
    };
    let computes = !outermost.is_empty()
        || matches!(code.act(handler.guarded), Act::Name)
        || code.within(handler.guarded).any(|(_, act)| matches!(act, Act::Arithmetic { .. }));
    // A value that owes nothing to the caller is a matter of state, and may just not be there yet.
    let is_asked_for = handler.default.is_none()
        || outermost.iter().all(|call| is_direct(call) && call.arguments().next().is_none())
        || code
            .within(handler.guarded)
            .any(|(node, act)| matches!(act, Act::Name) && is_parameter(node.text()));
    // To dig for a value in several steps is to allow that there is none.
    let digs = handler.is_null() && code.statements(handler.guarded).len() > 1 && handler.returns_value(code);
    is_central
        && !digs
        && computes
        && is_asked_for
        && handler.is_alone(code)
        && !handler.calls.iter().any(looks_up)
}

fn is_blanket<'a>(code: &Code<'a>, handler: &Swallowed<'a>, work: &[Call<'a>]) -> bool {
    if !handler.is_broad || !handler.is_null() || !matches!(code.act(handler.guarded), Act::Block) {
        return false;
    }
    let size = handler.guarded.subtree().len();
    let is_main = code.is_main_work(handler.attempt);
    // The caller is promised a result, and gets undefined.
    let falls_off = work.iter().any(|call| is_awaited(code, *call) && takes_data(code, *call))
        && is_main
        && handler.is_empty()
        && is_public(code, handler)
        && code.leaves(handler.guarded);
    falls_off
        || work.len() > 1
            && work.iter().any(|call| is_effect(code, handler, *call))
            && (handler.waits && size > LONG_NODES || is_main && size > VERY_LONG_NODES)
}

fn voids_check<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let [only] = code.statements(handler.guarded)[..] else { return false };
    handler.is_empty()
        && handler.is_alone(code)
        && code.call(code.deed(only)).is_some_and(|call| CHECKS.starts(call.name) && takes_data(code, call))
}

fn leaves_waiting<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let Some((body, _)) = handler.function(code) else { return false };
    let [_, .., last] = code.statements(handler.guarded)[..] else { return false };
    let is_reply = |call: Call<'a>| {
        call.receiver.is_none()
            && CONTINUATIONS.has(call.name)
            && code.functions_around(call.node).any(|function| code.has_parameter(function, call.name))
    };
    handler.is_broad
        && (!handler.goes_on || code.statements(body).last() == Some(&handler.attempt))
        && !handler.attempt.children().any(|clause| matches!(code.act(clause), Act::Finally))
        && code.call(code.deed(last)).is_some_and(is_reply)
}

fn is_remote(call: Call) -> bool {
    call.receiver_text().split('.').take(2).any(|part| !part.contains('(') && SERVICES.ends(part))
        || matches!(call.name, "fetch" | "urlopen")
}

fn is_awaited<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    call.node.parent().is_some_and(|outer| matches!(code.act(outer), Act::Await(_)))
}

/// Whether it is made for what it does, and its result is dropped.
fn is_effect<'a>(code: &Code<'a>, handler: &Swallowed<'a>, call: Call<'a>) -> bool {
    let whole = if call.node == handler.guarded { handler.attempt } else { call.node };
    let user = code.user(whole).0;
    matches!(code.act(user), Act::Discard(_)) || user.has("void")
}

fn takes_data<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    call.arguments().any(|given| code.literal(given).is_none())
}
