//! Work that was left unfinished: markers in comments, and stubs.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Callee, Literal, Purpose, Role};
use serde::{Deserialize, Serialize};

use super::code::Code;
use super::markers::{MARKERS, markers};
use super::words::{Id, Vocabulary, id, module_name, words};
use super::world::World;
use super::{Gate, Mode, Note};

pub const GATE: Gate = Gate {
    name: "vestigial",
    default: Mode::Warn,
    summary: "A marker of unfinished work, or a stub that is not implemented",
    help: "finish it, or move it to the issue tracker and remove it",
    explanation: r#"Reports `TODO`, `FIXME` and `TBD` where the marker stands alone or in an empty function, or
names something that is missing, broken or to be removed. It also reports code that only says that it is not
implemented.

Unfinished work that is merged looks finished, until something calls it.

It leaves alone those words in strings, names and ordinary prose, abstract methods, protocols and overloads,
methods that are left for subclasses, a subclass's refusal of what it inherits, the unused parts of a wide
interface, errors that turn away input or say that something is deliberately unsupported, examples, fixtures and
documentation, and a marker that asks a question, only describes the code, only asks to move, rename or tidy
what works, or only muses, with a word such as "consider" or "investigate".

Bad:

```python
def refund(order):
    # TODO: handle partial refunds
    raise NotImplementedError
```

Good:

```python
class Gateway(ABC):
    @abstractmethod
    def refund(self, order):
        raise NotImplementedError
```"#,
};

const UNFINISHED: Vocabulary = Vocabulary("todo fixme tbd yet later soon");
const DELIBERATE: Vocabulary = Vocabulary(
    "subclass subclasses subclassed override overridden overriding abstract derived child must should \
     supported unsupported support supports cannot instead only unavailable",
);
/// They say where a thing is not to be had, rather than that it is still to come.
const LIMITATIONS: [&str; 3] = ["implemented by", "implemented for", "implemented in"];
/// In a stub's documentation or comments, they say that it is to stay so.
const REFUSALS: Vocabulary = Vocabulary("because rather instead unsupported supported never unused");
/// A function that is declared to return this is meant to fail.
const ENDLESS: Vocabulary = Vocabulary("never no");
/// A working class with more stubs takes only what it needs of another project's interface.
const FEW_STUBS: usize = 2;
/// A function of such a name is there to fail.
const PLACEHOLDERS: Vocabulary = Vocabulary("stub implemented unimplemented");
/// A folder of such a name holds the input of tests.
const FIXTURES: Vocabulary = Vocabulary("fixture fixtures testdata snapshots");
/// A class of such a name is meant to leave things undone.
const HOLLOW: Vocabulary = Vocabulary("base abstract mixin interface protocol dummy noop null fake mock");

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Vestiges {
    found: Vec<Vestige>,
    /// The names of the methods that are abstract, or do nothing until they are overridden.
    promises: Vec<Id>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Vestige {
    /// Whether it is a fault depends on the class's family.
    method: Option<Method>,
    note: Note,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Method {
    class: Id,
    name: Id,
    /// Its message says that it is not implemented. A bare error may be a refusal.
    says_missing: bool,
    /// Its own class relies on it, as on a constructor.
    is_hook: bool,
    /// Its class has a working method, and so is no mere interface.
    is_in_working_class: bool,
}

pub fn examine(code: &Code) -> Vestiges {
    let mut found: Vec<_> = markers(code).into_iter().map(|note| Vestige { method: None, note }).collect();
    found.extend(code.source().filter_map(|(node, act)| stub(code, node, act)));
    let promises = code.source().filter_map(|(node, act)| match act {
        Act::Function { name, body, .. } => {
            let is_blank = || code.statements(body).is_empty() && code.class_of(node).is_some();
            (code.conduct.role(node) == Role::Abstract || is_blank()).then(|| id(name))
        }
        _ => None,
    });
    Vestiges { found, promises: promises.collect() }
}

fn stub<'a>(code: &Code<'a>, node: Node<'a>, act: Act<'a>) -> Option<Vestige> {
    let (error, purpose) = match act {
        Act::Raise(Some(error)) => {
            let name =
                code.call(error).map(|call| call.name).or_else(|| code.name(error)).unwrap_or_default();
            (error, code.conduct.purpose(&Callee { name, receiver: "", import: "", arguments: 0 }))
        }
        Act::Call { .. }
            if matches!(code.act(code.user(node).0), Act::Discard(_) | Act::Block | Act::Other) =>
        {
            let call = code
                .call(node)
                .filter(|call| call.receiver.is_none() && call.name.starts_with(char::is_lowercase))?;
            (node, Some(code.purpose(call).filter(|purpose| *purpose != Purpose::Borrow)?))
        }
        _ => return None,
    };
    let texts = error.subtree().filter_map(|part| {
        if let Act::Literal(Literal::Text(text)) = code.act(part) { Some(text) } else { None }
    });
    let said = texts.collect::<Vec<_>>().join(" ").to_lowercase();
    let says_missing = ["not implemented", "not yet implemented", "unimplemented", "implement me"]
        .iter()
        .any(|phrase| said.contains(phrase))
        || MARKERS
            .iter()
            .any(|marker| said.split(':').next().is_some_and(|start| start.eq_ignore_ascii_case(marker)));
    if !says_missing && !matches!(purpose, Some(Purpose::Unimplemented | Purpose::Unfinished)) {
        return None;
    }
    let (function, name) = code.named_function_of(node)?;
    let Act::Function { body, returns, .. } = code.act(function) else { return None };
    let class =
        code.class_of(function).filter(|class| code.function_of(function) == code.function_of(*class));
    // Before classes, a method that only throws was the way to write an abstract one.
    let is_on_prototype = matches!(code.act(code.user(function).0), Act::Assign { target, .. } if target.text().contains(".prototype."));
    if code.conduct.role(function) == Role::Abstract || is_on_prototype {
        return None;
    }
    let note = code.note(node, "stub", format!("`{}` is not implemented", code.place(node)));
    let is_whole = code.statements(body).last().is_some_and(|last| code.deed(*last) == node)
        && code.within(body).all(|(_, act)| is_straight(act));
    // An error that quotes a value is there for any that the code does not know.
    let turns_away = !is_whole && code.within(error).filter(|(_, act)| matches!(act, Act::Name)).count() > 1;
    if purpose == Some(Purpose::Unfinished) || UNFINISHED.is_in(&said) && !turns_away {
        return Some(Vestige { method: None, note });
    }
    let comments = code.comments_on(function.span().line, function.span().end_line);
    let is_explained = code
        .documentation(body)
        .into_iter()
        .chain(comments)
        .any(|text| REFUSALS.is_in(text) || class.is_some() && DELIBERATE.is_in(text));
    let is_deliberate = DELIBERATE.is_in(error.text())
        || !says_missing && !said.is_empty() && words(&said).ne(words(&name.to_lowercase()))
        || LIMITATIONS.iter().any(|phrase| said.contains(phrase))
        || ENDLESS.is_in(returns)
        || PLACEHOLDERS.is_in(name)
        // An error with a cause reports why this cannot be done.
        || node.named_children().count() > 1 && matches!(act, Act::Raise(_))
        || is_explained;
    let is_abstract = class.is_some_and(|class| {
        code.conduct.role(class) == Role::Abstract || HOLLOW.is_in(code.name(class).unwrap_or_default())
    });
    let method = class.map(|class| Method {
        class: id(code.name(class).unwrap_or_default()),
        name: id(name),
        says_missing,
        is_hook: code.conduct.role(function) == Role::Constructor
            || code
                .within(class)
                .any(|(_, act)| matches!(act, Act::Member { name: used, .. } if used == name)),
        is_in_working_class: works(code, class),
    });
    (is_whole && !is_deliberate && !is_abstract && code.conduct.role(function) != Role::Implicit)
        .then_some(Vestige { method, note })
}

/// Whether the code after it is sure to run.
fn is_straight(act: Act) -> bool {
    !matches!(act, Act::If { .. } | Act::Loop { .. } | Act::Return(_) | Act::Yield | Act::Handler { .. })
}

fn works<'a>(code: &Code<'a>, class: Node<'a>) -> bool {
    code.within(class).any(|(node, act)| {
        let Act::Function { body, .. } = act else { return false };
        code.conduct.role(node) == Role::Ordinary
            && code.statements(body).first().is_some_and(|step| !matches!(code.act(*step), Act::Raise(_)))
    })
}

pub fn judge<'a>(world: &World<'a>, file: u32) -> impl Iterator<Item = Note> {
    let found = &world.files[file as usize].facts.vestiges.found;
    let is_unfinished = move |Method { class, name, says_missing, is_hook, is_in_working_class }| {
        let stubs = || found.iter().filter(|it| it.method.is_some_and(|of| of.class == class)).count();
        let is_only_stub = || stubs() == 1;
        let has_namesake = || world.definitions(name).any(|other| other.class != Some(class));
        let is_promised = || {
            let mut all = world.files.iter().map(|file| &file.facts.vestiges);
            let is_left = |of: Method| of.name == name && of.class != class && world.is_base(of.class);
            all.any(|it| {
                it.promises.contains(&name) || it.found.iter().filter_map(|it| it.method).any(is_left)
            })
        };
        if HOLLOW.has(module_name(world.files[file as usize].file)) {
            false
        } else if world.stands_alone(class) {
            // Its heirs may know it by another name.
            is_only_stub() && says_missing
                || is_in_working_class && (!is_hook || is_only_stub())
                || !has_namesake()
        } else if world.is_base(class) {
            // An heir may have its base's name.
            let is_overridden = world.definitions(name).nth(1).is_some();
            !is_hook && !is_overridden && (is_only_stub() || is_in_working_class)
        } else {
            let is_inherited =
                || world.definitions(name).any(|it| it.class.is_some_and(|of| world.is_base(of)));
            let may_refuse = || if world.has_foreign_base(class) { has_namesake() } else { is_inherited() };
            let is_adapter = || is_in_working_class && world.has_foreign_base(class) && stubs() > FEW_STUBS;
            says_missing && !is_adapter() || is_only_stub() && (!is_hook && !may_refuse() || is_promised())
        }
    };
    let is_fixture =
        world.files[file as usize].path().rsplit('/').skip(1).any(|folder| FIXTURES.ends(folder));
    found
        .iter()
        .filter(move |vestige| !is_fixture && vestige.method.is_none_or(is_unfinished))
        .map(|it| it.note.clone())
}
