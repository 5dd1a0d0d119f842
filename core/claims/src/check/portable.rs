//! Checking a claim in the portable grammar: the runner makes the calls, and the core judges.

use std::sync::Arc;

use claimant_grammar::Program;
use claimant_proof::{Effort, Formula, Question, World};

use super::binding::bind;
use super::lockstep::Evaluator;
use super::names::{self, Named};
use super::order::Order;
use super::proof::{self, Prover};
use super::search::Probing;
use super::session::Session;
use super::statement::{Statement, broken};
use super::{Ruling, Task, domains};

pub fn check(
    session: &mut Session<'_>,
    task: &Task<'_>,
    statement: &Statement,
    subject: &Named,
    mut world: World<'_>,
) -> Result<Ruling, Box<Ruling>> {
    let engine = session.lab.engine()?;
    proof::require_solver(session.lab, task)?;
    let bound = bind(session, task, statement, subject)?;
    let mut program =
        Program::compile(&statement.assertion, statement.premise.as_ref(), &bound.scope).map_err(broken)?;
    let variables = domains::resolve_all(session, task, subject, &bound.variables)?;
    program.allow_missing(bound.translator.optional_fields(variables.iter().map(|(_, domain)| domain)));
    let narrowed = domains::narrowing(session, task, subject, &bound.variables, &variables);
    let mut pins: Vec<_> = task.pins.iter().filter_map(|pin| domains::replayable(pin, &variables)).collect();
    let pins_outside = Some(task.pins.len() - pins.len());
    pins.dedup();
    let seed = super::seed_from(&(session.lab.config.seed, statement.assertion.canonical()));
    let question = Question {
        assertion: &statement.assertion,
        premise: statement.premise.as_ref(),
        scope: &bound.scope,
        variables: &variables,
        converts: bound.translator.converts(),
        effort: if task.is_routed("derive") { Effort::Thorough } else { Effort::Brief },
    };
    proof::explore(session, &mut world, question.symbols());
    let formula = Formula::new(&question, &world);
    let is_cut_off = task.translation.as_ref().is_some_and(|translation| translation.cut_off);
    let order = Order::new(world.is_pure() != Some(true));
    let prover = (!is_cut_off).then(|| Prover::new(task, statement, world, &formula));
    let evaluator = Evaluator { program: Arc::new(program), translator: bound.translator, seed, order };
    let ruling = Probing { session, task, evaluator, variables: &variables, pins, prover }
        .run(engine)
        .unwrap_or_else(|stopped| *stopped);
    let ruling = names::blame_unknown_class(session, statement, &subject.symbol, ruling);
    let premise = task.translation.as_ref().map_or(task.premise, |it| it.terms.premise.as_deref());
    let condition = domains::condition(&variables, premise);
    let route = ruling.route.clone().or_else(|| Some(format!("probe:{engine}")));
    Ok(Ruling { route, condition, pins_outside, narrowed, ..ruling })
}
