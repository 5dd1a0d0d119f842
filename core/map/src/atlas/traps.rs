//! What one file does that its reader would not expect. Each rule prefers silence to a guess.

use claimant_gates::rules::code::Code;
use claimant_gates::rules::words::{PREDICATES, Vocabulary, brief};
use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Literal};
use claimant_syntax::loading::Loading;
use foldhash::{HashMap, HashSet};

const GETTERS: Vocabulary = Vocabulary("get find peek lookup count calculate compute format to as");
/// A name with one of these says that it does more, or hands things out in turn.
const FRANK: Vocabulary =
    Vocabulary("and or next pop take new unique random token lock mut nowait consume create");
const ADDS: Vocabulary = Vocabulary("append push add extend insert unshift update set setdefault");
const TAKES: Vocabulary = Vocabulary("pop popleft popitem remove clear delete discard shift splice");
const REORDERS: Vocabulary = Vocabulary("sort reverse");
/// State that is meant to be filled, and that no answer should depend on.
const SCRATCH: Vocabulary = Vocabulary(
    "cache cached caches memo memoized seen visited acc out result results context ctx kwargs kw kwds options opts \
     stack warned instance singleton pool buffer buf",
);

#[derive(Clone)]
pub struct Note {
    pub rule: &'static str,
    pub line: u32,
    /// Tells it from the rule's other notes in the file.
    pub subject: String,
    pub message: String,
    pub help: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
enum How {
    Adds,
    Takes,
    Reorders,
    /// One of its members or items is assigned to.
    Sets,
    /// It is given another value.
    Replaces,
}

/// A statement in a function that changes a variable, or a member of the function's object.
#[derive(Clone, Copy)]
struct Change<'a> {
    node: Node<'a>,
    function: Node<'a>,
    /// What the changed thing is reached from: a variable, or a member of the object.
    root: Node<'a>,
    name: &'a str,
    is_member: bool,
    how: How,
}

struct Changes<'a, 'c> {
    code: &'c Code<'a>,
    /// By the name of what is changed, in source order.
    by_name: HashMap<&'a str, Vec<Change<'a>>>,
    /// The variables that each function gives a value, by the function's id.
    bound: HashSet<(usize, &'a str)>,
}

/// The file's traps, and what it does as it is loaded.
pub fn find(code: &Code<'_>, loading: Option<&dyn Loading>) -> (Vec<Note>, Vec<Note>) {
    // A language in which no code runs on loading declares what may change, and so holds no surprise of this kind.
    let Some(loading) = loading else { return Default::default() };
    let changes = Changes::of(code, loading);
    let mut traps = [changes.misleading_names(), changes.shared_state(loading)].concat();
    traps.sort_by(|one, other| (one.line, &one.subject).cmp(&(other.line, &other.subject)));
    let mut seen = HashSet::default();
    traps.retain(|note| seen.insert((note.rule, note.subject.clone())));
    (traps, effects(code, loading))
}

fn effects(code: &Code<'_>, loading: &dyn Loading) -> Vec<Note> {
    let at_the_top = code.calls.iter().filter(|call| code.function_of(call.node).is_none());
    let mut seen = HashSet::default();
    let notes = at_the_top.filter_map(|call| {
        let effect = loading.effect(&code.callee(*call))?;
        (!is_conditional(code, call.node) && seen.insert(call.callee_text())).then(|| Note {
            rule: "import-time-effect",
            line: call.node.span().line,
            subject: brief(call.callee_text()),
            message: format!("importing this file {effect}: `{}`", brief(call.node.text())),
            help: "move it into a function that the program calls when it starts",
        })
    });
    notes.collect()
}

fn is_conditional<'a>(code: &Code<'a>, node: Node<'a>) -> bool {
    code.around_locally(node).any(|(_, act)| matches!(act, Act::If { .. } | Act::Handler { .. }))
}

/// What a node changes, and how.
fn changed<'a>(code: &Code<'a>, node: Node<'a>, act: Act<'a>) -> Option<(Node<'a>, How)> {
    let assigned = |target: Node<'a>| match code.act(target) {
        Act::Index { object } => (object, How::Sets),
        Act::Member { object, .. } if !matches!(code.act(object), Act::This) => (object, How::Sets),
        _ => (target, How::Replaces),
    };
    match act {
        Act::Assign { target, .. } => Some(assigned(target)),
        Act::Delete => {
            let (from, how) = assigned(node.first_named()?);
            (how == How::Sets).then_some((from, How::Takes))
        }
        Act::Call { .. } => {
            let call = code.call(node)?;
            let kinds = [(ADDS, How::Adds), (TAKES, How::Takes), (REORDERS, How::Reorders)];
            Some((call.receiver?, kinds.into_iter().find(|(verbs, _)| verbs.has(call.name))?.1))
        }
        Act::Discard(inner) if matches!(code.act(inner), Act::Other) => {
            let is_update = |operator: &str| operator.ends_with('=') || matches!(operator, "++" | "--");
            is_update(inner.child("operator")?.kind()).then(|| inner.first_named().map(assigned))?
        }
        _ => None,
    }
}

impl<'a, 'c> Changes<'a, 'c> {
    fn of(code: &'c Code<'a>, loading: &dyn Loading) -> Self {
        let mut changes = Self { code, by_name: HashMap::default(), bound: HashSet::default() };
        for (node, act) in code.source() {
            let Some((function, (mut root, how))) = code.function_of(node).zip(changed(code, node, act))
            else {
                continue;
            };
            while let Act::Index { object } = code.act(root) {
                root = object;
            }
            let (name, is_member) = match code.act(root) {
                Act::Name => (root.text(), false),
                Act::Member { object, name } if matches!(code.act(object), Act::This) => (name, true),
                _ => continue,
            };
            if how == How::Replaces && !is_member && !loading.assigns_outside(root) {
                changes.bound.insert((function.id(), name));
            } else if !SCRATCH.is_in(name) {
                changes.by_name.entry(name).or_default().push(Change {
                    node,
                    function,
                    root,
                    name,
                    is_member,
                    how,
                });
            }
        }
        changes
    }

    fn named(&self, name: &str) -> &[Change<'a>] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether the variable that is changed belongs to a function around the change.
    fn is_local(&self, change: &Change<'a>) -> bool {
        let mut functions = std::iter::successors(Some(change.function), |it| self.code.function_of(*it));
        functions.any(|it| {
            self.bound.contains(&(it.id(), change.name)) || self.code.has_parameter(it, change.name)
        })
    }

    /// Whether a condition in its function looks at the variable before it is changed.
    fn is_tested_first(&self, change: &Change<'a>) -> bool {
        let mut before = self.code.within(change.function).take_while(|(node, _)| *node != change.node);
        before.any(|(_, act)| {
            matches!(act, Act::If { condition, .. } if self.code.mentions(condition, change.root).next().is_some())
        })
    }

    /// A question or a getter that always changes its argument, or takes something from its object.
    fn misleading_names(&self) -> Vec<Note> {
        let code = self.code;
        let note = |all: &[Change<'a>], change: &Change<'a>| {
            let function = code.name(change.function).filter(|name| !FRANK.is_in(name))?;
            let asks = PREDICATES.starts(function);
            if !(asks || GETTERS.starts(function)) || is_conditional(code, change.node) {
                return None;
            }
            let mut beside = all.iter().filter(|other| other.function == change.function);
            let whose = if change.is_member {
                // To take and put back is to reorder, as a cache does.
                let only_takes = beside.all(|other| other.how == How::Takes);
                let counts =
                    change.how == How::Replaces && !matches!(code.act(change.node), Act::Assign { .. });
                (only_takes || asks && (counts || change.how == How::Adds)).then_some("its object")?
            } else {
                let is_copied = beside.any(|other| other.how == How::Replaces)
                    || self.bound.contains(&(change.function.id(), change.name));
                (!is_copied && code.has_parameter(change.function, change.name)).then_some("its argument")?
            };
            let kind = if asks { "a question" } else { "a getter" };
            Some(Note {
                rule: "misleading-name",
                line: change.node.span().line,
                subject: code.place(change.function),
                message: format!(
                    "`{function}` is named as {kind}, but changes {whose}: `{}`",
                    brief(change.node.text())
                ),
                help: "work on a copy, or give it a name that says what it changes",
            })
        };
        self.by_name.values().flat_map(|all| all.iter().filter_map(|change| note(all, change))).collect()
    }

    /// A variable of the file, a default or a class's field that a function changes.
    fn shared_state(&self, loading: &dyn Loading) -> Vec<Note> {
        if self.by_name.is_empty() {
            return Vec::new();
        }
        let code = self.code;
        let is_collection = |value: Node<'a>| {
            matches!(code.act(code.bare(value)), Act::Collection)
                || code.literal(value) == Some(Literal::Empty)
        };
        let is_unset = |value| matches!(code.literal(value), Some(Literal::Null | Literal::Undefined));
        let note = |(node, act): (Node<'a>, Act<'a>)| {
            let (change, sharers) = if let Some((name, value)) = loading.shared_default(node) {
                is_collection(value).then(|| self.change_of_default(node, name))??
            } else {
                let Act::Assign { target, value, .. } = act else { return None };
                (code.function_of(node).is_none() && code.class_of(node).is_none()).then_some(())?;
                let counts = |it: &&Change<'a>| match it.how {
                    // A value that is made on first use never changes after that.
                    How::Replaces => !is_unset(value) || !self.is_tested_first(it),
                    _ => is_collection(value),
                };
                let changes = self.named(target.text()).iter().filter(|it| !it.is_member);
                (changes.filter(counts).find(|it| !self.is_local(it))?, "all that imports this file")
            };
            let changer =
                code.named_function_of(change.node).map_or("a function".into(), |it| format!("`{}`", it.1));
            Some(Note {
                rule: "shared-state",
                line: node.span().line,
                subject: format!("{} {}", code.place(node), change.name),
                message: format!(
                    "`{}` is shared by {sharers}, and {changer} changes it: `{}`",
                    change.root.text(),
                    brief(change.node.text())
                ),
                help: "pass it in, or make a new one for each use",
            })
        };
        let named = code.within(code.root).filter(|(node, _)| node.is_named() && !code.is_test(*node));
        named.filter_map(note).collect()
    }

    fn change_of_default(&self, default: Node<'a>, name: &str) -> Option<(&Change<'a>, &'static str)> {
        let all = self.named(name);
        if let Some(function) = self.code.function_of(default) {
            let change = all.iter().find(|it| !it.is_member && it.function == function)?;
            return (!self.bound.contains(&(function.id(), name)))
                .then_some((change, "every call that leaves it out"));
        }
        let class = self.code.class_of(default)?;
        let mut in_class = all.iter().filter(|it| it.is_member && class.contains(it.node));
        let is_own = in_class.clone().any(|it| it.how == How::Replaces);
        Some((in_class.next().filter(|_| !is_own)?, "every instance"))
    }
}
