//! Stands between the core and an adapter's runner. The runner gets only the requests that it listed, the others are
//! answered from its index, and whatever goes wrong with it is laid to the adapter.

use std::sync::{Arc, PoisonError};
use std::time::Duration;

use claimant_contract::{
    Callee, Capability, Failure, Observed, Reply, Request, Site, Symbol, SymbolKind, Value,
};
use claimant_workspace::runner::Lost;
use claimant_workspace::runtime::{Forward, Mediator};

use crate::declared;
use crate::half::Half;
use crate::runtime::Project;

const SHOWN: usize = 600;

impl Mediator for Project {
    fn mediate(
        &self,
        request: &Request,
        patience: Duration,
        runner: &mut dyn Forward,
    ) -> Result<Reply, Lost> {
        let half = self.adapter.running_half().map_err(Lost::Faulty)?;
        let reply = Exchange { project: self, half, runner: &mut *runner }.answer(request, patience);
        let runs_functions = matches!(request, Request::Call { .. } | Request::Probe(_));
        match reply {
            // Indexing may have failed on the way.
            Ok(reply) => self.adapter.running_half().map(|_| reply).map_err(Lost::Faulty),
            Err(limit @ (Lost::Timeout | Lost::Memory | Lost::Oversized)) if runs_functions => Err(limit),
            // An adapter that dies cannot be told from a function that kills it, so it must report exits itself.
            Err(lost) => {
                let doing = match request {
                    Request::Describe(Symbol { file: Some(file), .. }) => format!("loading {file}, "),
                    _ => String::new(),
                };
                let fault = self.adapter.blame(format_args!("{doing}{lost}\n{}", runner.output()));
                if lost == Lost::Timeout {
                    self.hung.get_or_init(|| fault.clone());
                }
                Err(Lost::Faulty(fault))
            }
        }
    }
}

struct Exchange<'a> {
    project: &'a Project,
    half: &'a Half,
    runner: &'a mut dyn Forward,
}

impl Exchange<'_> {
    fn answer(&mut self, request: &Request, patience: Duration) -> Result<Reply, Lost> {
        let (half, index) = (self.half, &self.project.index);
        let lists = |capability| half.can(capability);
        match request {
            Request::Hello(_) => half.start.mediate(request, patience, self.runner),
            Request::Call { site, inputs, .. } => match self.effect_of_call(site, inputs.iter().flatten()) {
                Some(effect) => Ok(Reply::Results {
                    values: vec![Value::None; inputs.len()],
                    failures: (0..inputs.len()).map(|at| (at, Failure::Refused(effect.clone()))).collect(),
                }),
                None => self.send(request, patience),
            },
            Request::Describe(symbol) => self.describe(symbol),
            Request::Exports(module) if !lists(Capability::Exports) || !self.is_guarded() => {
                Ok(declared::exports(index, module))
            }
            Request::Observe => self.observe(),
            Request::Reset if !lists(Capability::Reset) => Ok(Reply::Reset(false)),
            Request::Reset => Ok(self.send(request, patience).unwrap_or(Reply::Reset(false))),
            Request::Exports(_) => self.send(request, half.start.patience),
            Request::Draw { .. } if lists(Capability::Draw) => self.send(request, patience),
            Request::Find { .. } if lists(Capability::Find) => self.send(request, patience),
            Request::Watch { .. } | Request::Reach { .. } if lists(Capability::Watch) => {
                self.send(request, half.start.patience)
            }
            Request::Probe(_) if lists(Capability::Probe) && !self.is_guarded() => {
                Ok(Reply::Failed(Failure::Refused("the adapter has no guard for native code".into())))
            }
            Request::Probe(_) if lists(Capability::Probe) => self.send(request, patience),
            _ => {
                let why = format!("the adapter `{}` does not answer this request", self.project.adapter.name);
                Ok(Reply::Failed(Failure::Unsupported(why)))
            }
        }
    }

    fn send(&mut self, request: &Request, patience: Duration) -> Result<Reply, Lost> {
        fit(request, self.runner.forward(request, patience)?)
    }

    fn describe(&mut self, symbol: &Symbol) -> Result<Reply, Lost> {
        let patience = self.half.start.patience;
        // Loading the file could have the effect. Its calls will be refused.
        let may_load = self.effect_of(symbol).is_none();
        if may_load && self.half.can(Capability::Describe) {
            return self.send(&Request::Describe(symbol.clone()), patience);
        }
        let declared = declared::describe(&self.project.index, symbol, self.half.hello.doubles_only);
        if may_load && let Reply::Description(found) = &declared {
            // A call with no inputs only loads the file, so that loading is not timed as a call.
            let callee = if found.kind == SymbolKind::Constant { Callee::Constant } else { Callee::Function };
            let site = Arc::new(callee(symbol.clone()).into());
            let loaded = self.send(&Request::Call { site, inputs: Vec::new(), trace: true }, patience)?;
            if matches!(loaded, Reply::Failed(_)) {
                return Ok(loaded);
            }
        }
        Ok(declared)
    }

    fn observe(&mut self) -> Result<Reply, Lost> {
        let layout = self.project.index.layout();
        let absolute = |file: &String| layout.root.join(file).to_string_lossy().into_owned();
        let mut reply = if self.half.can(Capability::Observe) {
            self.send(&Request::Observe, self.half.start.patience)?
        } else if self.half.can(Capability::Sandboxed) {
            Reply::Observed(Observed::default())
        } else {
            let (paths, volatile) =
                (layout.files.iter().map(absolute).collect(), self.runner.allows_effects());
            Reply::Observed(Observed { paths, all_variables: true, volatile, ..Observed::default() })
        };
        if let Reply::Observed(observed) = &mut reply {
            let handed = self.project.handed.lock().unwrap_or_else(PoisonError::into_inner);
            observed.paths.extend(handed.iter().map(absolute));
        }
        Ok(reply)
    }

    /// Whether effects need no refusing here.
    fn is_guarded(&self) -> bool {
        self.runner.allows_effects()
            || self.half.can(Capability::Guard)
            || self.half.can(Capability::Sandboxed)
    }

    /// The effect that the symbol's code can reach, if that forbids running it.
    fn effect_of(&self, symbol: &Symbol) -> Option<String> {
        let (index, file) = (&self.project.index, symbol.file.as_ref().filter(|_| !self.is_guarded())?);
        index.reach(&index.find_from(file, &symbol.name)?).effect
    }

    /// The same for a callee and for the recipes of its arguments.
    fn effect_of_call<'v>(&self, site: &Site, arguments: impl Iterator<Item = &'v Value>) -> Option<String> {
        let mut effect = match &site.callee {
            Callee::Function(symbol) | Callee::Constant(symbol) => self.effect_of(symbol),
            _ => None,
        };
        for argument in arguments {
            argument.any(&mut |value| {
                if let (None, Value::Object(object)) = (&effect, value) {
                    effect =
                        object.recipe.as_ref().and_then(|it| self.effect_of_call(&it.site, it.args.iter()));
                }
                effect.is_some()
            });
        }
        effect
    }
}

/// The reply, if it is one that the request can have.
pub fn fit(request: &Request, reply: Reply) -> Result<Reply, Lost> {
    let fits = match (request, &reply) {
        (Request::Call { inputs, .. }, Reply::Results { values, failures }) => {
            values.len() == inputs.len() && failures.iter().all(|(at, _)| *at < inputs.len())
        }
        (Request::Hello(_), Reply::Hello(_))
        | (Request::Index { .. }, Reply::Index(_))
        | (Request::Findings { .. }, Reply::Findings(_))
        | (Request::Mutants { .. }, Reply::Mutants(_))
        | (Request::Describe(_), Reply::Description(_) | Reply::Missing(_))
        | (Request::Exports(_), Reply::Exports(_) | Reply::Missing(_))
        | (Request::Draw { .. } | Request::Find { .. }, Reply::Drawn(_))
        | (Request::Probe(_), Reply::Probed(_))
        | (Request::Watch { .. } | Request::Reach { .. }, Reply::Reach(_))
        | (Request::Observe, Reply::Observed(_))
        | (Request::Reset, Reply::Reset(_)) => true,
        (Request::Hello(_) | Request::Index { .. } | Request::Observe | Request::Reset, _) => false,
        (_, reply) => matches!(reply, Reply::Failed(_)),
    };
    if fits {
        return Ok(reply);
    }
    let shown: String = serde_json::to_string(&reply).unwrap_or_default().chars().take(SHOWN).collect();
    Err(Lost::Garbled(format!("this answer does not fit the request: {shown}")))
}
