//! Answers the runner's questions. It knows only how to call; what a name means and may do is decided here.

use claimant_contract::{
    CONTRACT_VERSION, Engine, Failure, Hello, Observed, Probed, Property, Raised, Reference, Reply, Symbol,
};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::builds::{Builds, Harness, Unbuilt};
use super::{ENGINE, GRAMMAR, generate, probes};
use crate::model::{Entity, Program, Reached};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Question {
    Hello,
    Describe(Symbol),
    Exports(Symbol),
    Observe(Observed),
    Inspect(Vec<Reference>),
    Call(Symbol),
    /// A type's id, and the name of a method.
    Method(String, String),
    Probe(Property),
}

pub fn answer(program: &Program, builds: &Builds, question: Json) -> Json {
    let Ok(question) = serde_json::from_value(question) else { return Json::Null };
    let answerer = Answerer { program, builds };
    match question {
        Question::Hello => json!(Reply::Hello(Hello {
            contract: CONTRACT_VERSION,
            language: "rust".into(),
            interpreter: "cargo".into(),
            engine: Some(Engine { name: ENGINE.into(), version: "1".into() }),
            grammars: vec![GRAMMAR.into()],
            ..Hello::default()
        })),
        Question::Describe(symbol) => json!(answerer.describe(&symbol)),
        Question::Exports(module) => {
            json!(program.exports(&module).map_or(Reply::Missing(Vec::new()), Reply::Exports))
        }
        Question::Observe(mut observed) => {
            builds.observe(program, &mut observed);
            json!(Reply::Observed(observed))
        }
        Question::Inspect(references) => {
            json!(Reply::Inspected(references.iter().map(|it| crate::lift::inspect(program, it)).collect()))
        }
        Question::Call(symbol) => {
            answerer.call(program.find(&symbol).ok_or(format!("there is no `{}`", symbol.name)))
        }
        Question::Method(id, name) => {
            let (file, class) = id.rsplit_once('#').unwrap_or_default();
            let data =
                program.find(&Symbol { module: String::new(), file: Some(file.into()), name: class.into() });
            let method = data.and_then(|data| program.method(data.item(), &name));
            answerer.call(method.ok_or(format!("`{class}` has no method `{name}` that claimant can call")))
        }
        Question::Probe(property) => {
            answerer.probe(&property).unwrap_or_else(|reply| json!({ "reply": reply }))
        }
    }
}

struct Answerer<'a> {
    program: &'a Program,
    builds: &'a Builds,
}

impl Answerer<'_> {
    /// The project's crate whose harness holds the module: its own or, for a dependency's, the first.
    fn crate_for(&self, module: usize) -> usize {
        Some(self.program.modules[module].krate)
            .filter(|&krate| self.program.crates[krate].package == 0)
            .unwrap_or(0)
    }

    fn describe(&self, symbol: &Symbol) -> Reply {
        let program = self.program;
        let Some(module) = program.module_of(symbol) else {
            let file = symbol.file.as_deref().unwrap_or(&symbol.name);
            return Reply::Failed(Failure::Unsupported(format!(
                "no `mod` of the library, a binary or a test leads to {file}"
            )));
        };
        if let Err(unbuilt) = self.builds.harness(program, self.crate_for(module), None) {
            return failure(unbuilt);
        }
        let neighbours =
            || program.items.iter().filter(|item| item.module == module && !item.name.is_empty());
        match program.find(symbol) {
            Some(entity) => Reply::Description(Box::new(program.describe(entity))),
            None => Reply::Missing(neighbours().map(|item| item.name.clone()).collect()),
        }
    }

    fn call(&self, found: Result<Entity, String>) -> Json {
        let program = self.program;
        let route = found.and_then(|named| {
            let entity = program.callee(named);
            let refuse = |why: &str| format!("`{}` cannot be called: {why}", program.path_of(named));
            program.obstacle(entity).map_or(Ok(()), |why| Err(refuse(&why)))?;
            let harness =
                self.builds.harness(program, self.crate_for(program.items[entity.item()].module), None);
            let harness = harness.map_err(|_| refuse("its crate does not compile"))?;
            let id = generate::id(program, entity);
            harness.rejected.get(&id).map_or(Ok(()), |why| Err(refuse(why)))?;
            Ok(route(&harness, &id, program.reach(Some(entity.item()), None)))
        });
        route.unwrap_or_else(|why| json!({ "unsupported": why }))
    }

    fn probe(&self, property: &Property) -> Result<Json, Box<Reply>> {
        let probe =
            probes::prepare(self.program, property).map_err(|why| Reply::Probed(Probed::Broken(why)))?;
        let harness =
            self.builds.harness(self.program, self.crate_for(probe.module), Some(&probe)).map_err(failure)?;
        let mut reached = self.program.reach(probe.function, Some((probe.module, &probe.mentions)));
        // Its own use of files is turned off.
        reached.packages.remove(ENGINE);
        Ok(route(&harness, "", reached))
    }
}

fn route(harness: &Harness, entry: &str, mut reached: Reached) -> Json {
    for (package, place) in &reached.packages {
        let Some(conduct) = harness.packages.get(package) else { continue };
        reached.reads_environment |= conduct.reads_environment;
        reached.effect = reached.effect.or(conduct
            .effect
            .as_ref()
            .map(|api| format!("{place} calls `{package}`, which can reach {api}")));
    }
    json!({
        "harness": harness.executable.to_string_lossy(),
        "entry": entry,
        "effect": reached.effect,
        "environment": reached.reads_environment,
    })
}

fn failure(unbuilt: Unbuilt) -> Reply {
    match unbuilt {
        Unbuilt::Code(message) => Reply::Failed(Failure::Raised(Box::new(Raised {
            types: vec![claimant_contract::COMPILE_ERROR.into()],
            message,
            ..Raised::default()
        }))),
        Unbuilt::Statement(why) => {
            Reply::Probed(Probed::Broken(format!("the statement does not compile: {why}")))
        }
        Unbuilt::Other(why) => Reply::Failed(Failure::Unsupported(why)),
    }
}
