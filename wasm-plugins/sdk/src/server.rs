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
