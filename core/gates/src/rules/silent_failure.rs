//! Handlers that make a failure look like success, or like absence.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Breadth, Literal, Purpose};

use super::code::{Call, Code};
use super::words::{PREDICATES, RELEASES, Vocabulary, brief, words};
use super::{Gate, Mode, Note};

pub const GATE: Gate = Gate {
    name: "silent-failure",
    default: Mode::Warn,
    summary: "An empty handler, a swallowed rejection, or a handler that only returns a default",
    help: "catch only the error that you expect, and report or raise the rest",
    explanation: r#"Reports a handler that does nothing, or only returns a default such as null or an empty list, when it catches
everything, or catches a fault in reading, writing or sending data.

A broken system then looks healthy, and corrupt data looks like no data.

It leaves alone errors that are answers (a missing key, file or optional import), predicates and functions named like
`try_parse` or `load_or_none`, best-effort cleanup, an attempt that is followed by another, and a handler with a
comment that gives a reason.

Bad:

```typescript
export function loadOrders(path: string): Order[] {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch {
    return [];
  }
}
```

Good:

```typescript
export function loadOrders(path: string): Order[] {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch (error) {
    if (isMissingFile(error)) return [];
    throw error;
  }
}
```"#,
};

/// They say that a function may come back with nothing.
const TENTATIVE: Vocabulary = Vocabulary(
    "try safe safely maybe attempt silent silently quiet quietly optional ignore suppress probe detect guess",
);
const TRANSFERS: Vocabulary = Vocabulary(
    "open read write load loads dump dumps save send sendall post put fetch request urlopen commit execute insert \
     update upload download store persist publish charge process sync copy",
);
/// A failure of these loses nothing that the program needs.
const INCIDENTAL: Vocabulary = Vocabulary(
    "log logger console print debug warn storage require import focus play chmod chown utime setlocale \
     getattr stat access telemetry analytics",
);
/// A comment of these words alone gives no reason.
const FILLER: Vocabulary = Vocabulary(
    "ignore ignored ignoring swallow swallowed swallows silent silently error errors exception exceptions failure failures the a \
     an any all it this is to do nothing no op noop empty here just pass on and for now we skip handle later catch oops",
);
const DIRECTIVES: Vocabulary = Vocabulary("claimant pdd todo fixme noqa pragma pylint eslint nosec istanbul");

struct Swallowed<'a> {
    node: Node<'a>,
    guarded: Node<'a>,
    body: Node<'a>,
    breadth: Breadth,
}

pub fn examine(code: &Code) -> Vec<Note> {
    let handlers = code.source().filter_map(|(node, act)| {
        let Act::Handler { guarded, caught, body } = act else { return None };
        let classes = caught
            .into_iter()
            .flat_map(Node::subtree)
            .filter(|class| !matches!(code.act(code.user(*class).0), Act::Member { .. }));
        let breadth =
            classes.filter_map(|class| code.name(class)).map(|class| code.conduct.breadth(class)).max();
        Some(Swallowed { node, guarded, body, breadth: breadth.unwrap_or(Breadth::Everything) })
    });
    let rescues = code.calls.iter().filter_map(|call| rescue(code, *call));
    handlers.chain(rescues).filter_map(|handler| judge(code, &handler)).collect()
}

fn rescue<'a>(code: &Code<'a>, call: Call<'a>) -> Option<Swallowed<'a>> {
    let (guarded, handler) = (call.receiver?, call.arguments().last()?);
    let body = match code.act(handler) {
        Act::Function { body, .. } => body,
        _ => Some(handler).filter(|handler| code.name(*handler).is_some_and(is_noop))?,
    };
    (code.purpose(call)? == Purpose::Rescue).then_some(())?;
    // A promise that is kept has others to hear of its failure.
    let scope = code.function_of(call.node).unwrap_or(code.root);
    let is_kept = code.call(guarded).is_none()
        && (!matches!(code.act(guarded), Act::Name) || code.mentions(scope, guarded).count() != 1);
    (!is_kept).then_some(Swallowed { node: handler, guarded, body, breadth: Breadth::Everything })
}

fn is_noop(name: &str) -> bool {
    name.eq_ignore_ascii_case("noop")
}

fn judge<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> Option<Note> {
    let default = match code.statements(handler.body)[..] {
        [] => None,
        [only] => match code.act(code.deed(only)) {
            Act::Return(None) => None,
            Act::Jump if handler.breadth == Breadth::Everything => None,
            Act::Return(Some(value)) => Some(code.bare(value)),
            _ if is_noop(only.text()) => None,
            Act::Assign { .. } => return None,
            _ => Some(code.deed(only)),
        },
        _ => return None,
    };
    if default.is_some_and(|value| !is_default(code, value)) {
        return None;
    }
    let calls: Vec<_> = code.calls_in(handler.guarded).collect();
    let is_serious = match handler.breadth {
        Breadth::Answer => false,
        Breadth::Fault => calls.iter().any(|call| TRANSFERS.starts(call.name)),
        Breadth::Everything => {
            !calls.is_empty()
                || code.within(handler.guarded).all(|(_, act)| !matches!(act, Act::Import | Act::Block))
                || awaits(code, handler.guarded)
        }
    };
    if !is_serious
        || is_best_effort(code, handler, &calls)
        || is_answer(code, handler, default)
        || gives_reason(code, handler)
    {
        return None;
    }
    let what = brief(calls.first().map_or(handler.guarded.text(), |call| call.callee_text()));
    let message = match default {
        Some(value) => {
            format!("a failure of `{what}` is turned into `{}`, and nothing reports it", value.text())
        }
        None => format!("a failure of `{what}` is swallowed"),
    };
    Some(code.note(handler.node, &what, message))
}

fn awaits<'a>(code: &Code<'a>, node: Node<'a>) -> bool {
    code.within(node).any(|(_, act)| matches!(act, Act::Await(_)))
}

fn is_default<'a>(code: &Code<'a>, value: Node<'a>) -> bool {
    code.literal(value).is_some_and(|literal| match literal {
        Literal::Text(text) => text.is_empty(),
        Literal::Number(number) => number == 0.0,
        _ => true,
    })
}

fn is_best_effort<'a>(code: &Code<'a>, handler: &Swallowed<'a>, calls: &[Call<'a>]) -> bool {
    let is_argument = |call: &Call<'a>| {
        calls.iter().any(|outer| outer.arguments().any(|argument| argument.contains(call.node)))
    };
    let is_minor = |call: &Call<'a>| {
        let is_flag = || {
            !Vocabulary("storage").is_in(call.receiver_text())
                || !calls.iter().any(|call| matches!(call.name, "parse" | "stringify"))
        };
        RELEASES.starts(call.name) || INCIDENTAL.is_in(call.callee_text()) && is_flag()
    };
    let mut outermost = calls.iter().take(32).filter(|call| !is_argument(call)).peekable();
    let is_unwinding =
        code.around_locally(handler.node).any(|(_, act)| matches!(act, Act::Handler { .. } | Act::Finally));
    let function = code.named_function_of(handler.node).map_or("", |(_, name)| name);
    outermost.peek().is_some() && outermost.all(is_minor)
        || is_unwinding
        || RELEASES.starts(function) && !Vocabulary("remove cancel").starts(function)
        || code.within(handler.guarded).any(|(_, act)| matches!(act, Act::Import))
}

/// Whether failing is one of the outcomes that the function is there to tell apart.
fn is_answer<'a>(code: &Code<'a>, handler: &Swallowed<'a>, default: Option<Node<'a>>) -> bool {
    let function = code.named_function_of(handler.node).map_or("", |(_, name)| name);
    let has_fallback =
        words(function).any(|word| word.eq_ignore_ascii_case("or") || word.eq_ignore_ascii_case("if"));
    let returned = |node: Node<'a>| {
        code.within(node).filter_map(|(_, act)| if let Act::Return(value) = act { value } else { None })
    };
    let verdict =
        default.and_then(|value| code.literal(value)).filter(|literal| matches!(literal, Literal::Bool(_)));
    let attempt = handler.node.parent().unwrap_or(handler.node);
    let is_retried = default.is_none()
        && code.within(attempt).any(|(node, act)| matches!(act, Act::Return(_) | Act::Jump) && !handler.node.contains(node))
        && (code.around_locally(attempt).any(|(_, act)| matches!(act, Act::Loop { .. }))
            || std::iter::successors(Some(attempt), |node| node.parent()).take(3).filter_map(Node::next).filter(|next| next.is_named()).any(|next| {
                code.function_of(next) == code.function_of(attempt) && !matches!(code.act(next), Act::Return(value) if value.is_none_or(|value| is_default(code, value)))
            }));
    let tells_outcome = verdict.is_some_and(|verdict| {
        let scope = code.function_of(handler.guarded).unwrap_or(attempt);
        let is_opposite = |value: Node<'a>| {
            matches!(code.act(code.bare(value)), Act::Comparison | Act::Not(_) | Act::Logic { .. })
                || code
                    .literal(value)
                    .is_some_and(|other| matches!(other, Literal::Bool(_)) && other != verdict)
        };
        returned(scope).any(is_opposite)
            || code
                .within(handler.guarded)
                .any(|(_, act)| matches!(act, Act::Function { body, .. } if is_opposite(body)))
    });
    PREDICATES.starts(function)
        || PREDICATES.ends(function)
        || TENTATIVE.is_in(function)
        || has_fallback
        || is_retried
        || tells_outcome
}

fn gives_reason<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let (first, last) = (handler.node.span().line, handler.node.span().end_line);
    let comments = code.comments_on(first, last).filter(|comment| !DIRECTIVES.starts(comment));
    comments.flat_map(words).filter(|word| !FILLER.has(word)).count() >= 2
}
