//! The handlers that neither report their error nor raise it.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Breadth, Literal, Purpose};

use super::code::{Call, Code};
use super::words::Vocabulary;

/// About two lines of code, in nodes.
const BRIEF_NODES: usize = 64;

pub struct Swallowed<'a> {
    pub node: Node<'a>,
    pub guarded: Node<'a>,
    /// None where errors are suppressed, and no handler is written.
    pub body: Option<Node<'a>>,
    /// What is guarded, together with its handlers.
    pub attempt: Node<'a>,
    /// Whether it takes every error.
    pub is_broad: bool,
    /// What stands in for the result, as it is written and as a value.
    pub default: Option<(&'a str, Literal<'a>)>,
    /// Whether the code after the attempt still runs.
    pub goes_on: bool,
    /// Whether what is guarded awaits anything.
    pub waits: bool,
    /// The calls that are guarded, in source order.
    pub calls: Vec<Call<'a>>,
}

impl<'a> Swallowed<'a> {
    fn new(
        code: &Code<'a>,
        node: Node<'a>,
        guarded: Node<'a>,
        caught: Option<Node<'a>>,
        body: Option<Node<'a>>,
    ) -> Option<Self> {
        let breadth = Some(breadth(code, caught)).filter(|breadth| *breadth != Breadth::Answer)?;
        let (default, goes_on) = match body.map_or(Vec::new(), |body| code.statements(body))[..] {
            [] => (None, true),
            [only] if is_noop(only) => (None, true),
            [only] => match code.act(code.deed(only)) {
                Act::Return(None) => (None, false),
                // To leave a loop on failure is to have waited for it.
                Act::Jump if !only.text().starts_with("break") => (None, false),
                Act::Return(Some(value)) => (Some(default(code, value)?), false),
                // A flag records the failure.
                Act::Assign { value, .. } => {
                    (Some(default(code, value).filter(|(_, it)| !matches!(it, Literal::Bool(_)))?), true)
                }
                _ => (Some(default(code, code.deed(only))?), false),
            },
            _ => return None,
        };
        let attempt = guarded.ancestors().find(|outer| outer.contains(node))?;
        let (is_broad, calls) = (breadth == Breadth::Everything, code.calls_in(guarded).collect());
        let waits = code.within(guarded).any(|(_, act)| matches!(act, Act::Await(_)));
        Some(Self { node, guarded, body, attempt, is_broad, default, goes_on, waits, calls })
    }

    /// Whether it does nothing at all.
    pub fn is_empty(&self) -> bool {
        self.goes_on && self.default.is_none()
    }

    /// Whether it gives no value, or null.
    pub fn is_null(&self) -> bool {
        self.default.is_none_or(|(_, value)| matches!(value, Literal::Null | Literal::Undefined))
    }

    /// Whether its default could be a true answer, as an empty list or zero could.
    pub fn is_plausible(&self) -> bool {
        matches!(self.default, Some((_, Literal::Empty | Literal::Text(_) | Literal::Number(_))))
    }

    /// Whether the attempt has no other handler.
    pub fn is_alone(&self, code: &Code<'a>) -> bool {
        self.attempt.children().filter(|it| matches!(code.act(*it), Act::Handler { .. })).count() <= 1
    }

    pub fn is_brief(&self) -> bool {
        self.guarded.subtree().len() <= BRIEF_NODES
    }

    /// Whether the attempt is brief, and is all that its function does.
    pub fn is_whole(&self, code: &Code<'a>) -> bool {
        let has_one_step = |(body, _)| code.statements(body).len() == 1;
        self.is_brief() && code.is_main_work(self.attempt) && self.function(code).is_some_and(has_one_step)
    }

    /// The body of the function that it is in, and the type declared for its result.
    pub fn function(&self, code: &Code<'a>) -> Option<(Node<'a>, &'a str)> {
        match code.act(code.function_of(self.guarded)?) {
            Act::Function { body, returns, .. } => Some((body, returns)),
            _ => None,
        }
    }

    /// Whether the function gives a value when nothing fails.
    pub fn returns_value(&self, code: &Code<'a>) -> bool {
        let function = code.function_of(self.guarded);
        function.into_iter().flat_map(|function| code.within(function)).any(|(node, act)| {
            matches!(act, Act::Return(Some(value)) if code.literal(value) != Some(Literal::Null))
                && code.function_of(node) == function
                && !self.node.contains(node)
        })
    }
}

pub fn swallowed<'a>(code: &Code<'a>) -> impl Iterator<Item = Swallowed<'a>> {
    let handlers = code.source().filter_map(|(node, act)| {
        let Act::Handler { guarded, caught, body } = act else { return None };
        Swallowed::new(code, node, guarded, caught, Some(body))
    });
    handlers.chain(code.calls.iter().filter_map(|call| match code.purpose(*call)? {
        Purpose::Rescue => rescue(code, *call),
        Purpose::Suppress => suppression(code, *call),
        _ => None,
    }))
}

fn breadth<'a>(code: &Code<'a>, caught: Option<Node<'a>>) -> Breadth {
    let is_qualifier = |part: &Node<'a>| matches!(code.act(code.user(*part).0), Act::Member { .. });
    let classes = caught.into_iter().flat_map(Node::subtree).filter(|part| !is_qualifier(part));
    let breadths = classes.filter_map(|class| code.name(class)).map(|class| code.conduct.breadth(class));
    breadths.max().unwrap_or(Breadth::Everything)
}

fn suppression<'a>(code: &Code<'a>, call: Call<'a>) -> Option<Swallowed<'a>> {
    let guarded = call.node.ancestors().take(3).find_map(|outer| outer.child("body"))?;
    Swallowed::new(code, call.node, guarded, Some(call.arguments().next()?.parent()?), None)
}

/// The handler of a rejection.
fn rescue<'a>(code: &Code<'a>, call: Call<'a>) -> Option<Swallowed<'a>> {
    let (guarded, handler) = (call.receiver?, call.arguments().last()?);
    let body = if let Act::Function { body, .. } = code.act(handler) { body } else { handler };
    let swallowed = Swallowed::new(code, handler, guarded, None, Some(body))?;
    // A chain that goes on has a use for the default.
    let is_chained = code.call_on(call.node).is_some_and(|next| next.name == "then");
    let is_elsewhere_heard = match code.call(guarded) {
        // To drop the result as well is to ask only when it ends, and to mark a call with no data as unawaited
        // is to start something that reports for itself.
        Some(before) => {
            let is_voided = call.node.previous().is_some_and(|operator| operator.kind() == "void");
            before.arguments().any(is_noop) || is_voided && before.arguments().next().is_none()
        }
        // A promise that is kept has others to hear of its failure.
        None => {
            let scope = code.function_of(call.node).unwrap_or(code.root);
            !matches!(code.act(guarded), Act::Name) || code.mentions(scope, guarded).take(2).count() != 1
        }
    };
    // What is stored unawaited is there to be waited on, however it ends.
    let (user, whole) = code.user(call.node);
    let is_turn = whole == call.node && matches!(code.act(user), Act::Assign { .. });
    (!is_chained && !is_elsewhere_heard && !is_turn).then_some(swallowed)
}

fn is_noop(node: Node) -> bool {
    node.text().eq_ignore_ascii_case("noop")
}

/// The value as it is written, if it is one that says nothing. Named defaults are as plausible as an empty list.
pub fn default<'a>(code: &Code<'a>, value: Node<'a>) -> Option<(&'a str, Literal<'a>)> {
    let value = code.bare(value);
    let says_nothing = |literal: &Literal| match literal {
        Literal::Text(text) => text.is_empty(),
        Literal::Number(number) => [0.0, -1.0].contains(number),
        _ => true,
    };
    let is_named = matches!(code.act(value), Act::Name)
        && Vocabulary("default defaults").starts(value.text())
        && !code.function_of(value).is_some_and(|function| code.has_parameter(function, value.text()));
    let literal = if is_named { Literal::Empty } else { code.literal(value).filter(says_nothing)? };
    Some((value.text(), literal))
}
