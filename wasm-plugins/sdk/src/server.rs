//! Answers the contract's requests from a [`Plugin`].

use claimant_contract::{
    CONTRACT_VERSION, Capability, Failure, Hello, Observed, Quit, Reply, Request, Site, Value,
};
use serde_json::json;

use crate::{Plugin, Sources, Stop};

const CAPABILITIES: [Capability; 4] =
    [Capability::Describe, Capability::Observe, Capability::Reset, Capability::Sandboxed];

#[derive(Default)]
pub struct Server<P> {
    plugin: P,
    sources: Sources,
    /// The file that has been asked for, and the request that waits for it.
    waiting: Option<(String, Request)>,
}

impl<P: Plugin> Server<P> {
    pub fn answer(&mut self, message: &[u8]) -> Reply {
        let request = match (serde_json::from_slice(message), self.waiting.take()) {
            (Ok(Request::Answer(text)), Some((file, request))) => {
                self.sources.files.insert(file, text.as_str().map(str::to_owned));
                request
            }
            (Ok(request), _) => request,
            (Err(error), _) => return Reply::Quit(Quit::Fault(format!("cannot read the request: {error}"))),
        };
        match self.serve(&request) {
            Ok(reply) => reply,
            Err(Stop::Failed(failure)) => Reply::Failed(failure),
            Err(Stop::Missing(names)) => Reply::Missing(names),
            Err(Stop::Needs(file)) => {
                let question = json!({ "source": file });
                self.waiting = Some((file, request));
                Reply::Ask(question)
            }
        }
    }

    fn serve(&mut self, request: &Request) -> Result<Reply, Stop> {
        Ok(match request {
            Request::Hello(setup) => {
                self.sources.root.clone_from(&setup.root);
                let mut hello = Hello { contract: CONTRACT_VERSION, ..self.plugin.hello() };
                hello.capabilities.retain(|capability| *capability == Capability::Mutants);
                hello.capabilities.extend(CAPABILITIES);
                hello.capabilities.extend((!hello.gates.is_empty()).then_some(Capability::Findings));
                Reply::Hello(hello)
            }
            Request::Index { file, source } => Reply::Index(self.plugin.index(file, source)),
            Request::Findings { file, source } => Reply::Findings(self.plugin.findings(file, source)),
            Request::Mutants { file, source } => Reply::Mutants(self.plugin.mutants(file, source)),
            Request::Describe(symbol) => {
                Reply::Description(self.plugin.describe(symbol, &self.sources)?.into())
            }
            Request::Call { site, inputs, trace } => self.call(site, inputs, *trace)?,
            Request::Observe => {
                let paths = self.sources.files.keys().map(|file| self.sources.path(file)).collect();
                Reply::Observed(Observed { paths, ..Observed::default() })
            }
            Request::Reset => {
                self.plugin = P::default();
                self.sources.files.clear();
                Reply::Reset(true)
            }
            _ => Reply::Failed(Failure::Unsupported("the plugin does not answer this request".into())),
        })
    }

    fn call(&mut self, site: &Site, inputs: &[Vec<Value>], trace: bool) -> Result<Reply, Stop> {
        let (mut values, mut failures) = (Vec::new(), Vec::new());
        for (at, args) in inputs.iter().enumerate() {
            let outcome = match self.plugin.call(site, args, trace, &self.sources) {
                Ok(value) => Ok(value),
                Err(Stop::Failed(failure)) => Err(failure),
                Err(Stop::Missing(_)) => Err(Failure::Unsupported("what is called does not exist".into())),
                Err(needs @ Stop::Needs(_)) => return Err(needs),
            };
            values.push(outcome.unwrap_or_else(|failure| {
                failures.push((at, failure));
                Value::None
            }));
        }
        Ok(Reply::Results { values, failures })
    }
}

#[cfg(test)]
mod tests {
    use claimant_contract::{Description, FileIndex, Mutation, OwnGate, Reported, Symbol};

    use super::*;

    #[derive(Default)]
    struct Linter;

    impl Plugin for Linter {
        fn hello(&self) -> Hello {
            Hello {
                gates: vec![OwnGate::default()],
                capabilities: vec![Capability::Mutants],
                ..Hello::default()
            }
        }

        fn index(&self, _: &str, _: &str) -> FileIndex {
            FileIndex::default()
        }

        fn findings(&self, file: &str, source: &str) -> Vec<Reported> {
            vec![Reported { gate: file.into(), line: 1, message: source.into() }]
        }

        fn mutants(&self, _: &str, source: &str) -> Vec<Mutation> {
            vec![Mutation { replacement: source.into(), ..Mutation::default() }]
        }

        fn describe(&mut self, _: &Symbol, _: &Sources) -> Result<Description, Stop> {
            Err(Stop::Missing(Vec::new()))
        }

        fn call(&mut self, _: &Site, _: &[Value], _: bool, _: &Sources) -> Result<Value, Stop> {
            Ok(Value::None)
        }
    }

    #[test]
    fn a_plugin_offers_its_gates_and_mutants() {
        let mut server = Server::<Linter>::default();
        let mut ask = |request: serde_json::Value| json!(server.answer(request.to_string().as_bytes()));
        let hello =
            ask(json!({"hello": {"contract": 1, "root": "/", "scratch": "/", "allow_effects": false}}));
        let capabilities = json!(["mutants", "describe", "observe", "reset", "sandboxed", "findings"]);
        assert_eq!(hello["hello"]["capabilities"], capabilities);
        let about = json!({"file": "a", "source": "b"});
        assert_eq!(
            ask(json!({"findings": about})),
            json!({"findings": [{"gate": "a", "line": 1, "message": "b"}]})
        );
        assert_eq!(ask(json!({"mutants": about}))["mutants"][0]["replacement"], "b");
    }
}
