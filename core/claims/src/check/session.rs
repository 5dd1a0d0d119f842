//! A runner with the user's code in it, replaced whenever it is lost, and all that it has observed.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use claimant_contract::{
    BorrowedRequest, Capability, Description, Failure, Observed, Outcome, Reply, Request, Site, Symbol,
    Value, Witness,
};
use claimant_workspace::runner::{Lost, Outgoing, Runner, SETUP_PATIENCE};

use super::Ruling;
use super::equiv::StandIn;
use super::lab::Lab;
use super::variants::Tape;
use crate::verdict::Verdict;

const SHOWN_OUTPUT: usize = 600;

/// What a symbol turned out to be, or the names that exist where it does not.
pub type Lookup = Result<Arc<Description>, Vec<String>>;

pub struct Session<'a> {
    pub lab: &'a Lab<'a>,
    /// Another implementation, which takes some of the calls.
    pub stand_in: Option<Box<StandIn<'a>>>,
    allow_effects: bool,
    runner: Option<Runner>,
    /// What a new runner must load before its calls are timed.
    loaded: Vec<Symbol>,
    lookups: HashMap<Symbol, Result<Lookup, Box<Ruling>>>,
    /// By this session's runners since the claim began, and by the present one before that.
    observed: Observed,
    /// The end of what the last runner to be lost had printed.
    last_words: String,
    /// The input that it had said it was trying.
    pub last_input: Option<Witness>,
    /// How long importing a module may take.
    pub import_patience: Duration,
    /// Whether a search leaves what it tries in `tape`.
    pub is_taping: bool,
    pub tape: Option<Tape>,
}

pub fn off_contract() -> Box<Ruling> {
    Ruling::because(Verdict::ENVIRONMENT, "the runner gave an answer that does not fit the request")
}

impl<'a> Session<'a> {
    pub fn new(lab: &'a Lab<'a>, allow_effects: bool) -> Self {
        Self {
            lab,
            stand_in: None,
            allow_effects,
            runner: None,
            loaded: Vec::new(),
            lookups: HashMap::new(),
            observed: Observed::default(),
            last_words: String::new(),
            last_input: None,
            import_patience: SETUP_PATIENCE,
            is_taping: false,
            tape: None,
        }
    }

    /// Runs `work` in a new process that has only imported the modules, and takes over what it observes.
    pub fn in_fresh_process<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, Box<Ruling>>,
    ) -> Result<T, Box<Ruling>> {
        let mut fresh = self.afresh()?;
        let result = work(&mut fresh);
        self.absorb(fresh.observations());
        result
    }

    /// A session in a new process that has only imported the modules.
    pub fn afresh(&self) -> Result<Self, Box<Ruling>> {
        let mut fresh = Self::new(self.lab, self.allow_effects);
        fresh.stand_in = self.stand_in.as_deref().map(StandIn::afresh).transpose()?;
        fresh.loaded.clone_from(&self.loaded);
        fresh.adopt(self.lab.launcher.start(self.allow_effects))?;
        Ok(fresh)
    }

    pub fn adopt(&mut self, runner: anyhow::Result<Runner>) -> Result<(), Box<Ruling>> {
        let mut runner =
            runner.map_err(|error| Ruling::because(Verdict::ENVIRONMENT, format!("{error:#}")))?;
        self.lab.native_engine.get_or_init(|| runner.hello.engine.clone().map(|engine| engine.version));
        for symbol in &self.loaded {
            let failure = match runner.request(&Request::Describe(symbol.clone()), SETUP_PATIENCE) {
                Ok(Reply::Failed(failure)) => failure,
                Err(lost) => failure_of(lost)?,
                Ok(_) => continue,
            };
            return Err(Ruling::of_import(&failure));
        }
        self.runner = Some(runner);
        Ok(())
    }

    /// The reply, or how the runner was lost. `answer` takes its questions ahead of the environment.
    pub fn converse(
        &mut self,
        request: &impl Outgoing,
        patience: Duration,
        answer: &mut dyn FnMut(&serde_json::Value) -> Option<serde_json::Value>,
    ) -> Result<Result<Reply, Failure>, Box<Ruling>> {
        if self.runner.is_none() {
            self.adopt(self.lab.launcher.obtain(self.allow_effects))?;
        }
        let runner = self.runner.as_mut().expect("one was just adopted");
        let environment = &self.lab.launcher.environment;
        match runner.converse(request, patience, &mut |question| {
            answer(&question).unwrap_or_else(|| environment.answer(question))
        }) {
            Ok(reply) => Ok(Ok(reply)),
            Err(lost) => {
                self.last_words = runner.output();
                self.last_input = runner.trying.take();
                self.runner = None;
                // What it had read went with it.
                self.observed.volatile = true;
                Ok(Err(failure_of(lost)?))
            }
        }
    }

    pub fn request(
        &mut self,
        request: &impl Outgoing,
        patience: Duration,
    ) -> Result<Result<Reply, Failure>, Box<Ruling>> {
        self.converse(request, patience, &mut |_| None)
    }

    /// Loads the symbol's module and describes it. Types that are resolved statically take the runner's place.
    pub fn look_up(&mut self, symbol: &Symbol) -> Result<Lookup, Box<Ruling>> {
        if let Some(known) = self.lookups.get(symbol) {
            return known.clone();
        }
        let declared = self.lab.catalog.index.describe(self.lab.language(), symbol);
        let lookup = match self.request(&Request::Describe(symbol.clone()), self.import_patience)? {
            Ok(Reply::Description(found)) => {
                if !self
                    .loaded
                    .iter()
                    .any(|loaded| !symbol.module.is_empty() && loaded.module == symbol.module)
                {
                    self.loaded.push(symbol.clone());
                }
                let found = *found;
                Ok(Ok(Arc::new(match declared {
                    Some(declared) => Description {
                        origin: found.origin,
                        domain: found.domain.or(declared.domain),
                        ..declared
                    },
                    None => found,
                })))
            }
            // A type need not exist at run time.
            Ok(Reply::Missing(names)) => Ok(declared
                .filter(|declared| declared.parameters.is_none() && declared.domain.is_some())
                .map(Arc::new)
                .ok_or(names)),
            Ok(Reply::Failed(failure)) | Err(failure) => {
                let ruling = self.illustrate(Ruling::of_import(&failure));
                // Half an import must not be mistaken for a whole one by the next claim.
                self.retire();
                Err(ruling)
            }
            Ok(_) => Err(off_contract()),
        };
        self.lookups.insert(symbol.clone(), lookup.clone());
        lookup
    }

    /// Loads the symbol's module, unless that has been done.
    pub fn load(&mut self, symbol: &Symbol) -> Result<(), Box<Ruling>> {
        let is_loaded = self.loaded.iter().any(|loaded| loaded.module == symbol.module);
        if is_loaded { Ok(()) } else { self.look_up(symbol).map(drop) }
    }

    /// One outcome for each input, or how the runner was lost among them.
    pub fn call(
        &mut self,
        site: &Arc<Site>,
        inputs: &[Vec<Value>],
        trace: bool,
        patience: Duration,
    ) -> Result<Result<Vec<Outcome>, Failure>, Box<Ruling>> {
        if let Some(mut stand_in) = self.stand_in.take() {
            let outcomes = stand_in.call(self, site, inputs, trace, patience);
            self.stand_in = Some(stand_in);
            return outcomes;
        }
        match self.request(&BorrowedRequest::Call { site, inputs, trace }, patience)? {
            Ok(Reply::Results { values, failures }) if values.len() == inputs.len() => {
                let mut outcomes: Vec<Outcome> = values.into_iter().map(Ok).collect();
                for (at, failure) in failures {
                    *outcomes.get_mut(at).ok_or_else(off_contract)? = Err(failure);
                }
                Ok(Ok(outcomes))
            }
            Ok(Reply::Failed(failure)) => Err(Ruling::of_import(&failure)),
            Ok(_) => Err(off_contract()),
            Err(failure) => Ok(Err(failure)),
        }
    }

    /// Whether the present runner has said that it has the capability.
    pub fn can(&self, capability: Capability) -> bool {
        self.runner.as_ref().is_some_and(|runner| runner.hello.capabilities.contains(&capability))
    }

    pub fn last_reply_size(&self) -> usize {
        self.runner.as_ref().map_or(0, |runner| runner.last_reply_size)
    }

    /// Adds what the code printed, and puts the traceback in the user's own lines.
    pub fn illustrate(&mut self, mut ruling: Box<Ruling>) -> Box<Ruling> {
        let output = self.runner.as_mut().map_or_else(|| self.last_words.clone(), Runner::output);
        let start = output.char_indices().rev().nth(SHOWN_OUTPUT).map_or(0, |(start, _)| start);
        ruling.diagnosis.output = output[start..].trim_end().to_owned();
        for frame in ruling.diagnosis.raised.iter_mut().flat_map(|raised| &mut raised.frames) {
            *frame = self.lab.launcher.environment.locate(std::mem::take(frame));
        }
        ruling
    }

    /// Ends the present runner, whose state can no longer be trusted.
    pub fn retire(&mut self) {
        self.observe();
        self.runner = None;
        self.stand_in.iter_mut().for_each(|stand_in| stand_in.session.retire());
    }

    /// Adds files that a verdict depends on, though no runner need have read them.
    pub fn rest_on(&mut self, paths: Vec<String>) {
        if !paths.is_empty() {
            self.absorb(Observed { paths, ..Observed::default() });
        }
    }

    pub fn forbid_reuse(&mut self) {
        self.observed.volatile = true;
    }

    /// Everything that the session's calls have depended on.
    pub fn observations(&mut self) -> Observed {
        self.observe();
        let observed = self.observed.clone();
        // A lost runner taints only the claim that lost it: the next starts from a new one, which reports for itself.
        self.observed.volatile = false;
        self.observed.late_failure = None;
        observed
    }

    fn observe(&mut self) {
        if self.runner.is_some() {
            match self.request(&Request::Observe, SETUP_PATIENCE) {
                Ok(Ok(Reply::Observed(observed))) => self.absorb(observed),
                _ => self.observed.volatile = true,
            }
        }
    }

    fn absorb(&mut self, more: Observed) {
        let observed = &mut self.observed;
        for (known, more) in [
            (&mut observed.paths, more.paths),
            (&mut observed.examined, more.examined),
            (&mut observed.variables, more.variables),
        ] {
            known.extend(more);
            known.sort();
            known.dedup();
        }
        observed.all_variables |= more.all_variables;
        observed.volatile |= more.volatile;
        observed.late_failure = observed.late_failure.take().or(more.late_failure);
    }

    /// Gives up the runner, as the user's code has left it.
    pub fn release(self) -> Option<Runner> {
        self.runner
    }

    /// Hands the runner back for the next module.
    pub fn close(self) {
        if let Some(runner) = self.runner {
            self.lab.launcher.recycle(runner);
        }
    }
}

fn failure_of(lost: Lost) -> Result<Failure, Box<Ruling>> {
    match lost {
        Lost::Timeout => Ok(Failure::Timeout),
        Lost::Memory => Ok(Failure::Memory),
        Lost::Oversized => Ok(Failure::Oversized(lost.to_string())),
        Lost::Ended(how) => Ok(Failure::Crashed(how)),
        // The runner's fault is not the function's.
        Lost::Garbled(_) => Err(Ruling::because(Verdict::UNKNOWN, format!("the runner failed: {lost}"))),
        Lost::Faulty(how) => Err(Ruling::because(Verdict::ENVIRONMENT, how)),
    }
}
