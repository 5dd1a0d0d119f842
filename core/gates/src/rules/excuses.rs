//! Signs that a swallowed failure is meant, or is dealt with.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Literal};

use super::code::{Call, Code};
use super::losses::{PARSES, SERVICES};
use super::silent_failure::{Swallowed, default};
use super::words::{PREDICATES, RELEASES, Vocabulary, words};

/// They say that a function may come back with nothing.
const TENTATIVE: Vocabulary = Vocabulary(
    "try or if safe safely maybe attempt silent silently quiet quietly optional ignore suppress effort \
     probe detect guess check repr inspect",
);
/// A function with one of these in its name runs once something has ended or failed.
const AFTERMATHS: Vocabulary = Vocabulary("close closed shutdown exit cleanup error exception lost");
/// What these handle can be made again.
const CACHES: Vocabulary = Vocabulary("cache cached prefetch preload warm");
const DIAGNOSTICS: Vocabulary = Vocabulary("debug log logger console print telemetry ping");
/// These watch the program, and must never stop it.
const INSTRUMENTS: Vocabulary =
    Vocabulary("telemetry metric metrics collector observables statsd tracer span analytics");
/// What is being taken down may well be gone already.
const ENDINGS: Vocabulary = Vocabulary("close aclose stop kill terminate destroy shutdown abort disconnect");
/// What is to be removed may not be there.
const REMOVALS: Vocabulary = Vocabulary("delete rimraf uninstall");
/// To throw is their only way to say that a text is not of their kind.
const RECOGNISERS: Vocabulary =
    Vocabulary("url urlparse urlsearchparams regexp atob decodeuri decodeuricomponent");
/// They ask for something that may just not be on offer here, and failing is how they say no.
const PROBES: Vocabulary = Vocabulary(
    "os sys platform signal locale ctypes curses navigator window document stdout stderr require import url \
     stat lstat access mkdir getattr setattr validate verify ensure play focus intl",
);
/// "Ignore all errors" says what is done, and it takes more to say why.
const REASON_WORDS: usize = 4;
const CONFESSIONS: Vocabulary =
    Vocabulary("bug todo fixme xxx hack swallow swallowed swallows eslint pylint noqa pragma");

pub fn gives_reason<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let lines = handler.node.span();
    let above = handler.attempt().span().line.saturating_sub(1);
    let is_side_step = code.around_locally(handler.guarded).any(|(_, act)| matches!(act, Act::If { .. }));
    let mut comments = code
        .comments_on(lines.line, lines.end_line)
        .chain(code.comments_on(above, above).filter(|_| is_side_step));
    comments.any(|comment| comment.contains(char::is_alphabetic))
}

/// Whether a comment says why, in a sentence, and is no confession.
pub fn is_explained<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let lines = handler.node.span();
    let said: Vec<_> = code.comments_on(lines.line.saturating_sub(1), lines.end_line).collect();
    let said = said.join(" ");
    words(&said).count() >= REASON_WORDS && !CONFESSIONS.is_in(&said)
}

/// Whether the code goes another way after a failure: it skips what follows, or tests what it did not get.
pub fn is_dealt_with<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    // To leave a loop on failure is to have waited for it.
    if code.statements(handler.body).iter().any(|step| step.text().starts_with("break")) {
        return true;
    }
    let has_else = handler.node.next().is_some_and(|clause| clause.text().starts_with("else"));
    let Some(next) = handler.attempt().next().filter(|next| next.is_named()) else { return has_else };
    let tests_result = |(_, act)| match (act, code.act(code.deed(next))) {
        (Act::Assign { target, .. }, Act::If { condition, .. }) => {
            code.mentions(condition, target).next().is_some()
        }
        _ => false,
    };
    has_else || code.leaves(handler.body) || code.within(handler.guarded).any(tests_result)
}

/// Whether some step fails in the ordinary course of things: it ends something, or asks the machine or a parser.
pub fn is_expected_to_fail<'a>(calls: &[Call<'a>]) -> bool {
    let ends =
        calls.iter().any(|call| ENDINGS.is_in(call.name)) && !calls.iter().any(|call| call.name == "open");
    let asks = |call: &Call<'a>| {
        RECOGNISERS.has(call.name)
            || matches!(call.name, "getenv" | "execSync")
            || call.receiver_text() == "platform"
            || Vocabulary("listdir readdir scandir").is_in(call.name)
    };
    // To be given an abort signal is to be told to fail.
    let is_abortable =
        |call: &Call<'a>| call.arguments().any(|given| Vocabulary("signal").ends(given.text()));
    ends || calls.iter().any(asks) || calls.iter().any(is_abortable)
}

/// Whether what is guarded opens by trying a value as a number, and does no more than use that number.
pub fn is_probe<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let ([first] | [first, _]) = code.statements(handler.guarded)[..] else { return false };
    let deed = code.deed(first);
    let tried = if let Act::Assign { value, .. } = code.act(deed) { value } else { deed };
    let has_effect = code.within(handler.guarded).any(|(step, act)| {
        step != first && matches!(act, Act::Discard(_)) && code.call(code.deed(step)).is_some()
    });
    code.call(tried).is_some_and(|call| matches!(call.name, "int" | "float")) && !has_effect
}

fn reads_kernel<'a>(code: &Code<'a>, scope: Node<'a>) -> bool {
    code.within(scope).any(|(_, act)| {
        matches!(act, Act::Literal(Literal::Text(path)) if path.starts_with("/proc/") || path.starts_with("/sys/"))
    })
}

/// Whether the program can do without what is guarded.
pub fn is_best_effort<'a>(code: &Code<'a>, handler: &Swallowed<'a>, calls: &[Call<'a>]) -> bool {
    let is_minor = |call: &Call<'a>| {
        let head = words(call.callee_text()).next().unwrap_or_default();
        let is_release = RELEASES.starts(call.name) || REMOVALS.starts(call.name);
        is_release && !SERVICES.ends(call.receiver_text())
            || Vocabulary("close stop").is_in(call.name)
            || call.name == "flush" && (calls.len() > 1 || handler.attempt().next().is_some_and(Node::is_named))
            || PROBES.has(head)
            || PROBES.starts(call.name)
            || PROBES.ends(call.receiver_text())
            || DIAGNOSTICS.is_in(call.callee_text())
            // A browser may refuse its storage, but what was stored should parse.
            || call.name.ends_with("Item") && Vocabulary("storage").ends(call.receiver_text())
    };
    let mut outermost = calls.iter().filter(|call| code.call_given(call.node).is_none()).peekable();
    let is_unwinding =
        code.around_locally(handler.node).any(|(_, act)| matches!(act, Act::Handler { .. } | Act::Finally));
    let function = code.named_function_of(handler.node).map_or("", |(_, name)| name);
    let is_refillable = CACHES.is_in(&code.place(handler.node))
        || handler.guarded.subtree().filter_map(|node| code.name(node)).any(|name| CACHES.is_in(name));
    let is_measuring = calls
        .iter()
        .rfind(|call| code.call_given(call.node).is_none())
        .is_some_and(|last| INSTRUMENTS.is_in(last.receiver_text()));
    let effects =
        code.within(handler.guarded).filter(|(_, act)| matches!(act, Act::Discard(_) | Act::Return(_)));
    let mut effects = effects.map(|(step, _)| code.deed(step)).filter(|deed| {
        !matches!(code.act(*deed), Act::Assign { target, .. } if matches!(code.act(target), Act::Name))
    }).peekable();
    let warns = |deed| code.call(deed).is_some_and(|call| Vocabulary("warn warning").has(call.name));
    outermost.peek().is_some() && outermost.all(is_minor)
        || effects.peek().is_some() && effects.all(warns)
        || Vocabulary("uninstall").starts(function)
        || is_measuring
        || reads_kernel(code, code.function_of(handler.node).unwrap_or(handler.guarded))
        || is_unwinding
        || is_refillable
        || AFTERMATHS.is_in(function)
        || Vocabulary("error").starts(&code.place(handler.node))
        || DIAGNOSTICS.has(function)
        || Vocabulary("debug").is_in(function)
        || RELEASES.starts(function) && !Vocabulary("remove cancel").starts(function)
        || code.within(handler.guarded).any(|(_, act)| matches!(act, Act::Import))
}

/// Whether failing is one of the outcomes that the function is there to tell apart.
pub fn is_answer<'a>(code: &Code<'a>, handler: &Swallowed<'a>, default: Option<Literal>) -> bool {
    let function = code.named_function_of(handler.node).map_or("", |(_, name)| name);
    let is_opposite = |value: Node<'a>| match (code.act(code.bare(value)), default) {
        (Act::Comparison | Act::Not(_) | Act::Logic { .. }, Some(Literal::Bool(_))) => true,
        (Act::Member { name, .. }, Some(Literal::Bool(_))) => name == "ok",
        (Act::Literal(Literal::Bool(said)), _) => {
            default.map_or(said, |default| default == Literal::Bool(!said))
        }
        (_, Some(Literal::Bool(_))) => code.call(value).is_some_and(|call| call.name.starts_with("is")),
        _ => false,
    };
    let scope = code.function_of(handler.guarded).unwrap_or(handler.guarded);
    let tells_outcome = code.within(scope).any(|(node, act)| match act {
        Act::Return(Some(value)) | Act::Function { body: value, .. } => {
            is_opposite(value) && (default.is_some() || handler.guarded.contains(node))
        }
        _ => false,
    });
    // A service that refuses gets the same answer as one that cannot be reached, and data of the wrong shape
    // the same as data that does not parse.
    let parse = code.calls_in(handler.guarded).find(|call| PARSES.starts(call.name));
    let is_foreseen = default.is_some()
        && code.within(handler.guarded).any(|(_, act)| {
            let Act::If { condition, then } = act else { return false };
            (default == Some(Literal::Null) && Vocabulary("ok status").is_in(condition.text())
                || parse.is_some_and(|parse| parse.node.id() < condition.id()))
                && code
                    .within(then)
                    .any(|(_, act)| matches!(act, Act::Return(Some(it)) if code.literal(it) == default))
        });
    let is_predicate = matches!(code.act(scope), Act::Function { returns, .. } if Vocabulary("bool boolean").ends(returns) && words(returns).count() <= 2);
    tells_outcome
        || is_foreseen
        || is_predicate
        || PREDICATES.starts(function)
        || PREDICATES.ends(function)
        || TENTATIVE.is_in(function)
}

/// Whether success leaves the function or the loop, so that failure goes on to another attempt or to an error.
pub fn is_retried<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let Some(attempt) = handler.guarded.parent().filter(|attempt| attempt.contains(handler.node)) else {
        return false;
    };
    let ends_on_success = code.leaves(handler.guarded)
        || code.within(attempt).any(|(node, act)| match act {
            // It only cuts the work short.
            Act::Return(None) if handler.guarded.contains(node) => false,
            Act::Return(_) | Act::Jump => !handler.node.contains(node),
            _ => false,
        });
    let outer = code.around_locally(attempt).take(2).map(|(node, _)| node);
    let mut next =
        [attempt].into_iter().chain(outer).filter_map(|node| node.next().filter(|next| next.is_named()));
    let gives_up = |node| match code.act(node) {
        Act::Return(value) => value.is_none_or(|value| default(code, value).is_some()),
        _ => false,
    };
    let is_looped = code.around_locally(attempt).any(|(_, act)| matches!(act, Act::Loop { .. }));
    ends_on_success && (is_looped || next.any(|node| !gives_up(node)))
}
