//! Checking a claim that the language's own engine searches and shrinks: a native statement or an adopted property.

mod variables;

use std::ops::ControlFlow;

use claimant_contract::{Failure, Probe, Probed, Property, Reply, Request, Witness};
use claimant_workspace::runner::SETUP_PATIENCE;

use self::variables::Words;
use super::binding::Usage;
use super::domains::{self, Variables};
use super::lab::Lab;
use super::names::Named;
use super::search::MIN_EVIDENCE;
use super::session::{Session, off_contract};
use super::{Ruling, Task};
use crate::verdict::Verdict;

pub fn check(session: &mut Session<'_>, task: &Task<'_>, subject: &Named) -> Result<Ruling, Box<Ruling>> {
    session.lab.require_native_engine("the claim is written for it")?;
    check_adopted(session, task).map_or_else(|| check_statement(session, task, subject), Ok)
}

/// None unless the claim adopts a property.
pub fn check_adopted(session: &mut Session<'_>, task: &Task<'_>) -> Option<Ruling> {
    let probe = adopted(session.lab, task)?;
    let attempt = run(session, task, &probe);
    Some(Ruling { pins_outside: Some(0), ..judge(session, task, &probe, attempt) })
}

/// Tells the runner of the adopted properties that are coming, so that it can start a test runner once for all.
pub fn foretell<'t>(session: &mut Session<'_>, tasks: impl Iterator<Item = &'t Task<'t>>) {
    let (probes, timeouts): (Vec<_>, Vec<_>) =
        tasks.filter_map(|task| Some((adopted(session.lab, task)?, task.timeout))).unzip();
    if probes.len() > 1 {
        // Whatever goes wrong here goes wrong again when a property runs alone, and is reported then.
        let _ =
            session.request(&Request::Foresee(probes), timeouts.into_iter().min().unwrap_or(SETUP_PATIENCE));
    }
}

fn adopted(lab: &Lab<'_>, task: &Task<'_>) -> Option<Probe> {
    let (file, name) = task.claim.terms.adopted()?;
    let property = Property::Adopted { file: file.to_owned(), name: name.to_owned() };
    let seed = super::seed_from(&(lab.config.seed, file, name));
    Some(Probe { property, seed, trials: task.trials, pins: task.pins.clone() })
}

fn check_statement(
    session: &mut Session<'_>,
    task: &Task<'_>,
    subject: &Named,
) -> Result<Ruling, Box<Ruling>> {
    let terms = &task.claim.terms;
    let (text, premise) = (terms.fill(&terms.statement), task.premise.map(|premise| terms.fill(premise)));
    let words = Words::of([text.as_str()].into_iter().chain(premise.as_deref()));
    let mut usages = words.usages(task, subject);
    loop {
        let variables = domains::resolve_all(session, task, subject, &usages)?;
        let probe = Probe {
            pins: task.pins.iter().filter_map(|pin| refitted(pin, &variables)).collect(),
            property: Property::Statement {
                function: subject.symbol.clone(),
                text: text.clone(),
                premise: premise.clone(),
                variables: variables.clone(),
            },
            seed: super::seed_from(&(session.lab.config.seed, &terms.statement)),
            trials: task.trials,
        };
        let attempt = run(session, task, &probe);
        if let Ok(Attempt::Answered(Probed::Unbound(name))) = &attempt
            && !usages.contains_key(name)
            && let akin_to @ Some(_) = words.parameter(session, subject, name)?
        {
            usages.insert(name.clone(), Usage { akin_to, ..Usage::default() });
            continue;
        }
        return Ok(Ruling {
            narrowed: domains::narrowing(session, task, subject, &usages, &variables),
            condition: domains::condition(&variables, task.premise),
            pins_outside: Some(task.pins.len() - probe.pins.len()),
            ..judge(session, task, &probe, attempt)
        });
    }
}

/// The pin as the present domains spell it, unless it lies outside them.
fn refitted(pin: &Witness, variables: &Variables) -> Option<Witness> {
    let is_pinned = |name: &String| pin.values.iter().any(|(pinned, _)| pinned == name);
    let pinned: Variables = variables.iter().filter(|(name, _)| is_pinned(name)).cloned().collect();
    let values = domains::replayable(pin, &pinned)?;
    Some(Witness { values: pinned.into_iter().map(|(name, _)| name).zip(values).collect(), ..pin.clone() })
}

enum Attempt {
    Answered(Probed),
    /// The engine went down with its process, on this input if it had named one.
    Lost(Failure, Option<Witness>),
}

fn run(session: &mut Session<'_>, task: &Task<'_>, probe: &Probe) -> Result<Attempt, Box<Ruling>> {
    match session.request(&Request::Probe(Box::new(probe.clone())), task.timeout)? {
        Ok(Reply::Probed(probed)) => Ok(Attempt::Answered(probed)),
        Ok(Reply::Failed(failure)) => {
            let ruling = session.illustrate(Ruling::of_import(&failure));
            // Half an import must not be mistaken for a whole one by the next claim.
            session.retire();
            Err(ruling)
        }
        Ok(_) => Err(off_contract()),
        Err(failure) => Ok(Attempt::Lost(failure, session.last_input.take())),
    }
}

fn judge(
    session: &mut Session<'_>,
    task: &Task<'_>,
    probe: &Probe,
    attempt: Result<Attempt, Box<Ruling>>,
) -> Ruling {
    let judged = attempt.and_then(|attempt| match conclude(session, task, probe, attempt)? {
        ControlFlow::Break(ruling) => Ok(ruling),
        // A busy machine can pass for a hang, so the search gets a second chance.
        ControlFlow::Continue(_) => {
            let again = session.in_fresh_process(|fresh| run(fresh, task, probe))?;
            let (ControlFlow::Break(ruling) | ControlFlow::Continue(ruling)) =
                conclude(session, task, probe, again)?;
            Ok(ruling)
        }
    });
    let route = Some(format!("probe:{}", session.lab.dialect.engine));
    Ruling { route, ..*judged.unwrap_or_else(|stopped| stopped) }
}

/// The ruling, which is final unless the process ran into a limit and no single input is to blame.
fn conclude(
    session: &mut Session<'_>,
    task: &Task<'_>,
    probe: &Probe,
    attempt: Attempt,
) -> Result<ControlFlow<Box<Ruling>, Box<Ruling>>, Box<Ruling>> {
    let ruling = match attempt {
        Attempt::Answered(Probed::Failed { runs, witness, failure }) => {
            let mut ruling = failing(failure.as_ref());
            if ruling.verdict == Verdict::FALSIFIED {
                ruling = replay(session, task, probe, &witness)?.unwrap_or_else(not_again);
            }
            // An effect may be refused outside any input.
            let is_input = !witness.values.is_empty() || ruling.verdict == Verdict::FALSIFIED;
            (ruling.n, ruling.witness) = (runs, is_input.then_some(witness));
            ruling
        }
        Attempt::Answered(other) => without_witness(other),
        Attempt::Lost(failure, input) => {
            let alone = input.as_ref().map(|input| replay(session, task, probe, input)).transpose()?;
            let ruling = match (alone, failure) {
                (Some(Some(ruling)), _) => ruling,
                (Some(None), Failure::Crashed(_)) => not_again(),
                (None, Failure::Crashed(how)) => {
                    Ruling::because(Verdict::UNKNOWN, format!("{how}, outside any input"))
                }
                (_, limit) => return Ok(ControlFlow::Continue(Ruling::of_failure(&limit))),
            };
            Box::new(Ruling { witness: input, ..*ruling })
        }
    };
    Ok(ControlFlow::Break(ruling))
}

/// How the input fails alone in a fresh process, if it does.
fn replay(
    session: &mut Session<'_>,
    task: &Task<'_>,
    probe: &Probe,
    input: &Witness,
) -> Result<Option<Box<Ruling>>, Box<Ruling>> {
    let probe = Probe { trials: 0, pins: vec![input.clone()], ..probe.clone() };
    session.in_fresh_process(|fresh| {
        Ok(match run(fresh, task, &probe)? {
            Attempt::Answered(Probed::Failed { failure, .. }) => {
                Some(fresh.illustrate(failing(failure.as_ref())))
            }
            Attempt::Lost(failure, Some(_)) => Some(fresh.illustrate(Ruling::of_failure(&failure))),
            Attempt::Answered(Probed::Unsettled(why)) => {
                Some(Ruling::because(Verdict::UNKNOWN, format!("it failed on this input, but then {why}")))
            }
            _ => None,
        })
    })
}

fn not_again() -> Box<Ruling> {
    Ruling::because(Verdict::FLAKY, "it failed on this input, but not again in a fresh process")
}

fn failing(failure: Option<&Failure>) -> Box<Ruling> {
    failure.map_or_else(|| Ruling::because(Verdict::FALSIFIED, super::STATEMENT_IS_FALSE), Ruling::of_failure)
}

fn without_witness(probed: Probed) -> Box<Ruling> {
    match probed {
        Probed::Passed { runs, exhausted } if runs >= MIN_EVIDENCE || (exhausted && runs > 0) => {
            Box::new(Ruling { n: runs, ..Ruling::new(Verdict::HOLDS) })
        }
        Probed::Passed { runs, .. } => Box::new(Ruling {
            n: runs,
            ..*Ruling::because(Verdict::VACUOUS, format!("only {runs} valid inputs ran"))
        }),
        Probed::Vacuous(why) => Ruling::because(Verdict::VACUOUS, why),
        Probed::Flaky(why) => Ruling::because(Verdict::FLAKY, why),
        Probed::Unsettled(why) => Ruling::because(Verdict::UNKNOWN, why),
        Probed::Broken(why) => Ruling::because(Verdict::BAD_STATEMENT, why),
        Probed::Unbound(name) => Ruling::because(
            Verdict::BAD_STATEMENT,
            format!("`{name}` has no domain, and its module does not define it"),
        )
        .advise(format!("if it is a variable, state one, as in `domain: {{{name}: \"int[0, 100]\"}}`")),
        Probed::Uninstalled(tool) => {
            Ruling::because(Verdict::ENVIRONMENT, format!("{tool} is not installed, and the claim needs it"))
                .advise(format!("install {tool} in the project's environment"))
        }
        Probed::Failed { failure, .. } => failing(failure.as_ref()),
    }
}
