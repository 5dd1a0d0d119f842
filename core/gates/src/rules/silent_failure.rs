//! Handlers that make a failure look like success, or like absence.

use serde::{Deserialize, Serialize};

use super::code::{Call, Code};
use super::excuses::{gives_answer, is_aside, is_excused};
use super::heeded::heeded;
use super::losses::{Loss, loss};
use super::swallowed::{Swallowed, swallowed};
use super::words::{Id, brief, id, module_name};
use super::world::World;
use super::{Gate, Mode, Note};

pub const GATE: Gate = Gate {
    name: "silent-failure",
    default: Mode::Warn,
    summary: "An empty handler, a swallowed rejection, or a handler that only returns a default",
    help: "catch only the error that you expect, and report or raise the rest",
    explanation: r#"Reports a handler that does nothing, or only gives a default such as null or an empty list,
where the code shows what is lost. `.catch(() => {})` and `contextlib.suppress` count as handlers.

- Something is saved, to a file, a database or a service, or is sent or handed over by a public function.
- Stored data is read and parsed, or a service is asked, and the caller gets the default.
- A short public function is there to do one thing, and swallows any failure of it.
- Any error at all of a long block is dropped.
- The code goes on with a variable unset, past a failed validation, or without calling its callback.
- The function gives null, which its type rules out.

A broken system then looks healthy, and corrupt data looks like no data.

A comment that says why excuses a handler, unless something is saved or stored data is parsed: then only a waiver
does. "Ignore errors" gives no reason, and excuses only a side step or a long block. It also leaves alone
errors that are answers (a missing key, file or optional import, a text that is no URL), a null that is
documented, functions that say whether they succeeded or are named like `try_parse`, a failure
that the next lines deal with, an attempt that is followed by another, cleanup, caches, telemetry, questions about
the machine, and examples, fixtures and scripts. A null that a caller tests for is an answer too, unless the function
does nothing but load or request the data.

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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Silences {
    found: Vec<Silence>,
    heeded: Vec<Id>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Silence {
    /// The function that answers null or false on failure. That is no silence if a caller tests for it.
    answerer: Option<Id>,
    note: Note,
}

pub fn examine(code: &Code) -> Silences {
    let found = swallowed(code).filter_map(|handler| silence(code, &handler)).collect();
    Silences { found, heeded: heeded(code) }
}

pub fn judge<'a>(world: &World<'a>, file: u32) -> impl Iterator<Item = Note> {
    let is_heeded = move |name: Id| {
        (0..).zip(&world.files).any(|(other, it)| {
            it.facts.silences.heeded.binary_search(&name).is_ok() && world.imports(other, file)
        })
    };
    let examined = world.files[file as usize];
    let matters = !is_aside(module_name(examined.file));
    let found = examined.facts.silences.found.iter().filter(move |_| matters);
    found.filter(move |it| !it.answerer.is_some_and(is_heeded)).map(|it| it.note.clone())
}

fn silence<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> Option<Silence> {
    let (loss, call) = loss(code, handler).filter(|(loss, _)| !is_excused(code, handler, *loss))?;
    let is_chained = |call: &Call<'a>| call.receiver.is_some_and(|receiver| code.call(receiver).is_some());
    let telling = call.or(handler.calls.iter().copied().find(|call| !is_chained(call)));
    let what = brief(telling.map_or(handler.guarded.text(), Call::callee_text));
    let message = match (loss, handler.default) {
        (Loss::Unset(name), _) => {
            format!("a failure of `{what}` is swallowed, and `{name}` is then used unset")
        }
        (_, Some((text, _))) => {
            format!("a failure of `{what}` is turned into `{text}`, and nothing reports it")
        }
        (_, None) => format!("a failure of `{what}` is swallowed"),
    };
    let answers = match loss {
        Loss::Unset(_) => false,
        // A caller that tests for null cannot tell corrupt data, or an outage, from no data.
        Loss::Stored | Loss::Request if handler.default.is_some() && handler.is_whole(code) => false,
        _ => gives_answer(code, handler),
    };
    let answerer = code.named_function_of(handler.node).filter(|_| answers).map(|(_, name)| id(name));
    Some(Silence { answerer, note: code.note(handler.node, &what, message) })
}
