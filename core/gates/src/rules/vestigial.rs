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
    explanation: r#"Reports `TODO`, `FIXME` and `TBD` where they mark a comment that names work or stands in an
empty function, and code that only says that it is not implemented.

Unfinished work that is merged looks finished, until something calls it.

It leaves alone those words in strings, names and ordinary prose, abstract methods, protocols and overloads,
methods that are left for subclasses, a subclass's refusal of what it inherits, errors that turn away input or
say that something is deliberately unsupported, examples and documentation, and a marker that says nothing,
asks a question, only describes the code or wishes that it were cleaner, or only muses, with a word such as
"consider" or "investigate".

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
const REASONS: Vocabulary = Vocabulary("because rather instead unsupported");
/// A class of such a name is meant to leave things undone.
const HOLLOW: Vocabulary = Vocabulary("base abstract mixin interface protocol dummy noop null fake mock");

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Vestiges {
    found: Vec<Vestige>,
    /// The names of the abstract methods.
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
        Act::Function { name, .. } if code.conduct.role(node) == Role::Abstract => Some(id(name)),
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
    let Act::Function { body, .. } = code.act(function) else { return None };
    let class = code.class_of(function);
    // Before classes, a method that only throws was the way to write an abstract one.
    let is_on_prototype = matches!(code.act(code.user(function).0), Act::Assign { target, .. } if target.text().contains(".prototype."));
    if code.conduct.role(function) == Role::Abstract || is_on_prototype {
        return None;
    }
    let note = code.note(node, "stub", format!("`{}` is not implemented", code.place(node)));
    let is_whole = matches!(code.statements(body)[..], [only] if code.deed(only) == node);
    // An error that quotes a value is there for any that the code does not know.
    let turns_away = !is_whole && code.within(error).filter(|(_, act)| matches!(act, Act::Name)).count() > 1;
    if purpose == Some(Purpose::Unfinished) || UNFINISHED.is_in(&said) && !turns_away {
        return Some(Vestige { method: None, note });
    }
    let documentation = code.documentation(body).unwrap_or_default();
    let is_deliberate = DELIBERATE.is_in(error.text())
        || !says_missing && !said.is_empty() && words(&said).ne(words(&name.to_lowercase()))
        || if class.is_some() { DELIBERATE } else { REASONS }.is_in(documentation);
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
        let is_only_stub =
            || found.iter().filter(|it| it.method.is_some_and(|of| of.class == class)).count() == 1;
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
            is_only_stub() || is_in_working_class && !is_hook || !has_namesake()
        } else if world.is_base(class) {
            !is_hook && !has_namesake() && (is_only_stub() || is_in_working_class)
        } else {
            let is_inherited =
                || world.definitions(name).any(|it| it.class.is_some_and(|of| world.is_base(of)));
            let may_refuse = || if world.has_foreign_base(class) { has_namesake() } else { is_inherited() };
            says_missing || is_only_stub() && (!is_hook && !may_refuse() || is_promised())
        }
    };
    found.iter().filter(move |vestige| vestige.method.is_none_or(is_unfinished)).map(|it| it.note.clone())
}
