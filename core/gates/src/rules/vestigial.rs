//! Work that was left unfinished: markers in comments, and stubs.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Callee, Literal, Purpose, Role};
use serde::{Deserialize, Serialize};

use super::code::Code;
use super::words::{Id, Vocabulary, brief, id};
use super::world::World;
use super::{Gate, Mode, Note};

pub const GATE: Gate = Gate {
    name: "vestigial",
    default: Mode::Warn,
    summary: "A marker of unfinished work, or a stub that is not implemented",
    help: "finish it, or move it to the issue tracker and remove it",
    explanation: r#"Reports `TODO`, `FIXME` and `TBD` where they mark a comment, and code that only says that
it is not implemented.

Unfinished work that is merged looks finished, until something calls it.

It leaves alone those words in strings, names and ordinary prose, abstract methods, protocols and overloads,
methods that other classes implement, errors that say that something is deliberately unsupported, and a `TODO`
that only asks a question.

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

const MARKERS: [&str; 3] = ["TODO", "FIXME", "TBD"];
const UNFINISHED: Vocabulary = Vocabulary("todo fixme tbd yet later soon");
const DELIBERATE: Vocabulary = Vocabulary(
    "subclass subclasses subclassed override overridden overriding abstract derived child must should \
     supported unsupported support supports cannot instead only unavailable",
);
const REASONS: Vocabulary = Vocabulary("because rather instead unsupported");
const BASES: Vocabulary = Vocabulary("base abstract mixin interface protocol");

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Vestige {
    /// The class and the name of a method that others may be meant to implement.
    method: Option<(Id, Id)>,
    note: Note,
}

pub fn examine(code: &Code) -> Vec<Vestige> {
    let documentation = code.within(code.root).filter(|(_, act)| matches!(act, Act::Nothing));
    let documentation = documentation.map(|(node, _)| (node.text(), node.span().line, true));
    let mut found = Vec::new();
    for (text, first, is_prose) in
        code.comments.iter().map(|(text, line)| (*text, *line, false)).chain(documentation)
    {
        for (line, text) in (first..).zip(text.lines()) {
            let Some(marked) = marked(text, is_prose) else { continue };
            if marked.starts_with("TODO") && marked.trim_end_matches(['*', '/', ' ']).ends_with('?') {
                continue;
            }
            let subject = brief(marked.trim_end_matches(['*', '/', '"', '\'']));
            found.push(Vestige {
                method: None,
                note: Note { line, message: format!("unfinished work: {subject}"), subject },
            });
        }
    }
    found.extend(code.source().filter_map(|(node, act)| stub(code, node, act)));
    found
}

/// The line from its marker on.
fn marked(line: &str, is_prose: bool) -> Option<&str> {
    let opening =
        line.trim_start_matches(|letter: char| letter.is_whitespace() || "/*#!-@[\"'".contains(letter));
    let is_label = |rest: &str| rest.starts_with([':', '(']);
    let ends_word = |rest: &str| {
        !rest.starts_with(|letter: char| letter.is_alphanumeric() || "_`'/".contains(letter))
            && !rest.starts_with(".md")
    };
    MARKERS.iter().find_map(|marker| {
        if let Some((word, rest)) =
            opening.split_at_checked(marker.len()).filter(|(word, _)| word.eq_ignore_ascii_case(marker))
        {
            let is_tag = line[..line.len() - opening.len()].ends_with('@');
            let is_plain = !is_prose && (word == *marker || rest.trim().is_empty());
            return (ends_word(rest) && (is_label(rest) || is_tag || is_plain)).then_some(opening);
        }
        let (before, from) = line.split_at(line.find(marker)?);
        let rest = &from[marker.len()..];
        let is_quoted = before.matches(['`', '"']).count() % 2 == 1;
        let starts_clause = before.trim_end().ends_with(['.', ';', '#', '-', '(', ':'])
            || rest.trim_end_matches(['.', ' ', '*', '/']).is_empty() && *marker == "TBD";
        let is_word = before.ends_with([' ', '(', '#']) && ends_word(rest);
        (is_word && !is_prose && !is_quoted && (is_label(rest) || starts_clause)).then_some(from)
    })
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
            (node, Some(code.purpose(call)?))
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
    if code.conduct.role(function) == Role::Abstract {
        return None;
    }
    let note = code.note(node, "stub", format!("`{}` is not implemented", code.place(node)));
    if purpose == Some(Purpose::Unfinished) || UNFINISHED.is_in(&said) {
        return Some(Vestige { method: None, note });
    }
    let is_whole = matches!(code.statements(body)[..], [only] if code.deed(only) == node);
    let documentation = code.documentation(body).unwrap_or_default();
    let is_deliberate = DELIBERATE.is_in(&said)
        || !said.is_empty() && !says_missing && !said.contains(name)
        || if class.is_some() { DELIBERATE } else { REASONS }.is_in(documentation);
    let is_abstract = class.is_some_and(|class| {
        code.conduct.role(class) == Role::Abstract || BASES.is_in(code.name(class).unwrap_or_default())
    });
    let method = class.and_then(|class| code.name(class)).map(|class| (id(class), id(name)));
    (is_whole && !is_deliberate && !is_abstract && code.conduct.role(function) == Role::Ordinary)
        .then_some(Vestige { method, note })
}

pub fn judge<'a>(world: &World<'a>, file: u32) -> impl Iterator<Item = Note> {
    let vestiges = &world.files[file as usize].facts.vestiges;
    let stubs_of =
        move |class| vestiges.iter().filter(|it| it.method.is_some_and(|(of, _)| of == class)).count();
    let is_for_others = move |(class, name)| {
        let mut namesakes = world.definitions(name).filter(|other| other.class != Some(class));
        !world.stands_alone(class) && namesakes.next().is_some()
            || world.is_base(class) && stubs_of(class) > 1
    };
    vestiges
        .iter()
        .filter(move |vestige| !vestige.method.is_some_and(is_for_others))
        .map(|vestige| vestige.note.clone())
}
