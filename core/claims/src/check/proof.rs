//! Raising a claim that survived its search to `proven`, and helping that search with inputs that are solved for.

use claimant_contract::{Callee, Equality, Inspected, Outcome, Reference, Reply, Request, Symbol, Value};
use claimant_grammar::{Collection, Expr, Kind, is_builtin};
use claimant_inputs::contains;
use claimant_proof::{Agreement, Attempt, Formula, SOLVER, World, is_unordered, solved_inputs};
use claimant_workspace::config::SolverChoice;
use claimant_workspace::runner::SETUP_PATIENCE;
use indexmap::IndexSet;

use super::domains::Variables;
use super::lab::Lab;
use super::session::Session;
use super::statement::Statement;
use super::{Ruling, Task};
use crate::verdict::Verdict;

pub const EXHAUSTIVE: &str = "derive:exhaustive";
pub const SMT: &str = "derive:smt";
/// At most this part of a claim's inputs is solved for.
const SOLVED_SHARE: usize = 4;

/// Takes in the code that the symbols reach, as the session's runner has it.
pub fn explore(session: &mut Session<'_>, world: &mut World<'_>, symbols: impl IntoIterator<Item = Symbol>) {
    world.explore(symbols, &mut |references| inspect(session, references));
    session.rest_on(std::mem::take(&mut world.changers));
}

pub fn inspect(session: &mut Session<'_>, references: Vec<Reference>) -> Option<Vec<Inspected>> {
    // The calls go to another function than the one that the runner would describe.
    if session.stand_in.is_some() {
        return None;
    }
    match session.request(&Request::Inspect(references), SETUP_PATIENCE) {
        Ok(Ok(Reply::Inspected(found))) => Some(found),
        _ => None,
    }
}

/// Fails if the claim may need a solver that is pinned and missing.
pub fn require_solver(lab: &Lab<'_>, task: &Task<'_>) -> Result<(), Box<Ruling>> {
    if lab.config.solver == SolverChoice::Pinned && lab.solver.is_none() && !task.is_routed("probe") {
        let missing = format!("{SOLVER} is not installed, and claimant.yaml pins it");
        return Err(Ruling::because(Verdict::ENVIRONMENT, missing)
            .advise(format!("put {SOLVER} on PATH, or install z3-solver in the project's environment")));
    }
    Ok(())
}

/// Watches a search, and then says what can be proven.
pub struct Prover<'a> {
    world: World<'a>,
    formula: &'a Formula,
    agreement: Agreement<'a>,
    /// Why nothing can be proven, whatever the code.
    bar: Option<String>,
    /// The members of enums among the inputs, whose classes are code too.
    members: IndexSet<Symbol>,
    /// Whether it is to try for a proof at all.
    wanted: bool,
    /// Whether a call may be given a set, dict or record that was not tried in all of its orders.
    one_order: bool,
}

/// What the solver makes of a claim.
pub enum Lead {
    /// It is proven, if an input has met its premise. This one should.
    Proof {
        example: Option<Vec<Value>>,
    },
    /// The claim should fail here.
    Counterexample(Vec<Value>),
    /// Nothing is proven, but this input is worth a try.
    Suspect(Vec<Value>),
    None,
}

impl<'a> Prover<'a> {
    pub fn new(task: &Task<'_>, statement: &Statement, world: World<'a>, formula: &'a Formula) -> Self {
        let shuffles = statement.mentions.iter().any(|mention| mention.path == ["shuffled"]);
        let bar = shuffles.then(|| "`shuffled` tries one order of many".to_owned());
        let bar = world.doubt.as_ref().map(|doubt| doubt.what.clone()).or(bar);
        let wanted = !task.screening && !task.is_routed("probe");
        let one_order =
            [&statement.assertion].into_iter().chain(&statement.premise).any(|it| passes_set(it, false));
        Self {
            world,
            formula,
            agreement: formula.agreement(),
            bar,
            members: IndexSet::new(),
            wanted,
            one_order,
        }
    }

    /// Inputs for the branches of the code and the statement. `draw` gives a few ordinary ones to start from.
    pub fn inputs(
        &self,
        variables: &Variables,
        seed: u64,
        trials: usize,
        draw: &mut dyn Iterator<Item = Vec<Value>>,
    ) -> Vec<Vec<Value>> {
        let limit = trials / SOLVED_SHARE;
        let drawn: Vec<_> = draw.take(if self.formula.needs_fillers() { limit.min(24) } else { 0 }).collect();
        let mut solved = solved_inputs(self.formula, &drawn, seed, limit);
        solved
            .retain(|input| variables.iter().zip(input).all(|((_, domain), value)| contains(domain, value)));
        [solved, drawn].concat()
    }

    /// Whether [`Self::saw`] has a use for the outcomes of calls.
    pub fn compares_calls(&self) -> bool {
        self.wanted && self.bar.is_none() && self.agreement.objection.is_none()
    }

    /// An input that passed or was discarded, and what its calls came to.
    pub fn saw(&mut self, input: &[Value], passed: bool, outcomes: &[Outcome]) {
        if !self.wanted || self.bar.is_some() {
            return;
        }
        self.agreement.check(input, passed, outcomes);
        self.one_order = self.one_order || input.iter().any(|value| value.any(&mut has_orders));
        let mut has_state = |value: &Value| match value {
            Value::Object(object) => match object.recipe.as_ref().map(|recipe| &recipe.site.callee) {
                Some(Callee::Constant(member)) if object.equality == Equality::Singleton => {
                    self.members.insert(member.clone());
                    false
                }
                _ => true,
            },
            // Decimal arithmetic reads a context that the whole process shares.
            _ => matches!(value, Value::Decimal(_)) || is_unordered(value),
        };
        if input.iter().any(|value| value.any(&mut has_state)) {
            self.bar = Some("its inputs are objects, decimals or sets".to_owned());
        }
    }

    /// Running a whole domain needs no lifted form, unless there are other orders: lifted code cannot see those.
    fn objection(&self, whole: bool) -> Option<String> {
        let objection = self.agreement.objection.as_ref()?;
        match (whole, self.one_order) {
            (false, _) => Some(objection.clone()),
            _ if self.world.has_unread_methods() => Some(objection.clone()),
            (true, true) => {
                Some("the members of a set, dict or record may not have been tried in every order".to_owned())
            }
            (true, false) => None,
        }
    }

    /// Tries for a proof once the search has found nothing. `ruling` is told of whatever stops it.
    pub fn attempt(
        &mut self,
        session: &mut Session<'_>,
        whole: bool,
        passed: usize,
        ruling: &mut Ruling,
    ) -> Lead {
        if !self.wanted {
            return Lead::None;
        }
        ruling.unproven = self.bar.clone().or_else(|| self.objection(whole));
        if ruling.unproven.is_some() {
            return Lead::None;
        }
        if whole {
            return Lead::Proof { example: None };
        }
        let Some(solver) = &session.lab.solver else {
            ruling.lacks_solver = session.lab.config.solver != SolverChoice::Off;
            return Lead::None;
        };
        match solver.prove(self.formula) {
            Attempt::Proven => {
                Lead::Proof { example: (passed == 0).then(|| solver.example(self.formula)).flatten() }
            }
            Attempt::Refuted(input) => Lead::Counterexample(input),
            Attempt::Unsettled { why, candidate } => {
                ruling.unproven = Some(why);
                candidate.map_or(Lead::None, Lead::Suspect)
            }
            Attempt::Lost(why) => {
                session.forbid_reuse();
                ruling.unproven = Some(why);
                Lead::None
            }
        }
    }

    /// The proof's route, if the code is still what it was taken to be. Else, why it is no proof.
    pub fn confirm(&mut self, session: &mut Session<'_>, whole: bool) -> Result<&'static str, String> {
        explore(session, &mut self.world, self.members.drain(..));
        let doubt = self.world.doubt.as_ref().map(|doubt| doubt.what.clone()).or(self.bar.take());
        match doubt.or_else(|| self.objection(whole)) {
            Some(why) => Err(why),
            None if self.world.is_unchanged(&mut |references| inspect(session, references)) => {
                Ok(if whole { EXHAUSTIVE } else { SMT })
            }
            None => Err("a name that it uses changed while it ran".to_owned()),
        }
    }
}

fn has_orders(value: &Value) -> bool {
    matches!(value, Value::Set(items) if items.len() > 1)
        || matches!(value, Value::Dict(entries) if entries.len() > 1)
}

/// Whether a set is built among the arguments of a call of the user's code.
fn passes_set(expr: &Expr, is_passed: bool) -> bool {
    let callee = if let Kind::Call(callee, ..) = &expr.kind { callee.path() } else { None };
    let is_set = matches!(expr.kind, Kind::Set(_) | Kind::Comprehension(Collection::Set, ..))
        || matches!(callee.as_deref(), Some(["set" | "frozenset"]));
    let passes = match callee.as_deref() {
        Some(["sorted" | "len"]) => false,
        Some([name, ..]) => is_passed || !is_builtin(name),
        _ => is_passed,
    };
    (is_set && is_passed) || expr.kind.children().into_iter().any(|part| passes_set(part, passes))
}
