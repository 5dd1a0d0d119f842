//! Running both sides on the same inputs. The search, shrinking and confirmation are those of any claim.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use claimant_contract::{Call, Callee, Equality, Failure, Object, Outcome, Site, Symbol, Value};
use claimant_grammar::{Explanation, Host, Judgement, Program};
use claimant_inputs::Hints;

use super::layout::keyed;
use super::likeness::Likeness;
use super::sides::Side;
use super::stand_in::{StandIn, echo, uncalled};
use super::variables::{Pairing, Variable};
use super::{Question, both};
use crate::check::binding::bind;
use crate::check::lockstep::{Evaluator, Judge};
use crate::check::names::find_subject;
use crate::check::order::Order;
use crate::check::search::Probing;
use crate::check::session::Session;
use crate::check::statement::broken;
use crate::check::{Ruling, Task, seed_from};
use crate::claim::{Claim, PORTABLE_GRAMMAR, Terms};
use crate::verdict::Verdict;

/// What came of running both sides on the same inputs.
pub struct Agreement {
    /// It is falsified by a difference. Its `n` counts the inputs on which both sides returned.
    pub ruling: Ruling,
    /// On how many more inputs both sides raised alike.
    pub raised: usize,
    pub variables: Vec<Variable>,
    /// The parameters that only one side has, and that were never given.
    pub left_out: Vec<String>,
    /// What each side did on the ruling's witness.
    pub conduct: Option<[Conduct; 2]>,
}

#[derive(Clone)]
pub struct Conduct {
    pub outcome: Outcome,
    /// An argument's name, and what the call left of it, where the two sides differ in that.
    pub left: Option<(String, Value)>,
}

/// Judges an input by whether the two sides do the same with it.
struct Comparison {
    /// The second is an alias, which the session's stand-in answers.
    functions: [Symbol; 2],
    pairing: Pairing,
    /// A statement that is true wherever the premise is met, and the position of each of its variables in an input.
    premise: (Program, Vec<usize>),
    foreign: bool,
    results: Likeness,
    arguments: Likeness,
    raised: AtomicUsize,
    /// The first class whose objects could not be compared.
    opaque: OnceLock<String>,
    /// The inputs that were run by themselves, for the report.
    explained: Mutex<Vec<(Vec<Value>, [Conduct; 2])>>,
}

pub fn run(sides: &[Side<'_>; 2], question: &Question<'_>) -> Agreement {
    let ruling = Ruling::new(Verdict::UNKNOWN);
    let mut agreement =
        Agreement { ruling, raised: 0, variables: Vec::new(), left_out: Vec::new(), conduct: None };
    agreement.ruling = search(sides, question, &mut agreement).unwrap_or_else(|stopped| *stopped);
    reword(&mut agreement);
    agreement
}

fn search(
    sides: &[Side<'_>; 2],
    question: &Question<'_>,
    agreement: &mut Agreement,
) -> Result<Ruling, Box<Ruling>> {
    let [ours, theirs] = sides;
    let (catalog, config) = (ours.lab.catalog, ours.lab.config);
    let terms =
        Terms { statement: "True".into(), grammar: PORTABLE_GRAMMAR.into(), ..question.terms.clone() };
    let claim = Claim::inline("equiv", terms);
    let mut task =
        Task::new(catalog, ours.function, &claim, &Default::default(), None, config, question.effort.trials);
    gather_hints(&mut task.hints, sides);
    let pairing = Pairing::new(sides, &claim.terms.domain.keys().map(String::as_str).collect::<Vec<_>>())?;
    agreement.left_out.clone_from(&pairing.left_out);

    let allow_effects = claim.terms.effects.is_some();
    let mut session = Session::new(ours.lab, allow_effects);
    find_subject(&mut session, ours.function)?;
    agreement.variables = pairing.variables(sides, &mut session, &task)?;
    let pins = pairing.pins(sides, &agreement.variables);

    let statement = task.statement.as_ref().expect("the claim is portable").as_ref().map_err(Clone::clone)?;
    let mut bound = bind(&mut session, &task, statement, &ours.subject)?;
    let premise =
        Program::compile(&statement.assertion, statement.premise.as_ref(), &bound.scope).map_err(broken)?;
    let positions = bound.variables.keys().map(|name| pairing.position(name)).collect::<Result<_, _>>()?;
    let functions =
        [ours.subject.symbol.clone(), Symbol { name: "(the other side)".into(), ..Symbol::default() }];
    for symbol in functions.iter().cloned().chain([uncalled()]) {
        bound.translator.learn(symbol, ours.subject.description.clone());
    }
    let stand_in = StandIn::new(ours, theirs, functions[1].clone(), allow_effects)?;
    let foreign = stand_in.is_foreign();
    session.stand_in = Some(stand_in);
    let comparison = Arc::new(Comparison {
        functions,
        pairing,
        premise: (premise, positions),
        foreign,
        results: Likeness::new(claim.terms.tolerance, foreign || ours.lab.dialect.doubles_only),
        arguments: Likeness::new(claim.terms.tolerance, true),
        raised: AtomicUsize::new(0),
        opaque: OnceLock::new(),
        explained: Mutex::default(),
    });

    let engine = ours.lab.engine()?;
    let evaluator = Evaluator {
        program: comparison.clone(),
        translator: bound.translator,
        seed: seed_from(&config.seed),
        // Both sides see the same calls in the same order, whatever that is.
        order: Order::new(false),
    };
    let variables =
        agreement.variables.iter().map(|variable| (variable.name.clone(), variable.domain.clone())).collect();
    let mut ruling =
        Probing { session: &mut session, task: &task, evaluator, variables: &variables, pins, prover: None }
            .run(engine)?;
    if let Some(class) = comparison.opaque.get().filter(|_| ruling.verdict == Verdict::INCOMPARABLE) {
        ruling.reason =
            Some(format!("`{class}` objects keep state that cannot be seen from outside their process"));
        ruling.advice =
            Some("compare functions that give plain data, or state claims that use its methods".into());
    }
    if ruling.witness.is_none() {
        agreement.raised = comparison.raised.load(Ordering::Relaxed);
    }
    let witness: Vec<_> =
        ruling.witness.iter().flat_map(|it| &it.values).map(|(_, value)| value.clone()).collect();
    let mut explained = comparison.explained.lock().unwrap_or_else(PoisonError::into_inner);
    let seen = explained.drain(..).find(|(input, _)| ruling.witness.is_some() && *input == witness);
    agreement.conduct = seen.map(|(_, conduct)| conduct).filter(|_| ruling.verdict != Verdict::FLAKY);
    Ok(Ruling { route: Some(format!("probe:{engine}")), ..ruling })
}

/// Adds the constants of both sides' code, claims and pins. One that only one side has is the likeliest to tell.
fn gather_hints(hints: &mut Hints, sides: &[Side<'_>; 2]) {
    let [ours, theirs] = sides.each_ref().map(|side| side.lab.catalog.reach(side.function));
    let in_code = ours.constants.iter().chain(&theirs.constants);
    let (shared, own): (Vec<_>, Vec<_>) =
        in_code.partition(|it| ours.constants.contains(it) && theirs.constants.contains(it));
    let tasks = || sides.iter().flat_map(|side| &side.tasks);
    let pinned = tasks().flat_map(|task| &task.pins).flat_map(|pin| &pin.values).map(|(_, value)| value);
    let claimed = tasks().flat_map(|task| &task.hints.constants);
    let mut seen = std::collections::HashSet::new();
    let constants =
        own.into_iter().chain(shared).chain(pinned).chain(claimed).filter(|constant| seen.insert(*constant));
    hints.constants.extend(constants.cloned());
    hints.patterns.extend(ours.patterns.into_iter().chain(theirs.patterns));
}

/// The search speaks of a claim and its statement, where here there are two functions and a command line.
fn reword(Agreement { ruling, raised, conduct, .. }: &mut Agreement) {
    let (reason, advice) = match (&ruling.verdict, conduct.as_ref()) {
        (verdict, Some([ours, theirs])) if *verdict == Verdict::FALSIFIED => {
            (Some(difference(ours, theirs).to_owned()), None)
        }
        (verdict, _) if *verdict == Verdict::VACUOUS && *raised > 0 => (
            Some(format!("both raised on {raised} inputs, and returned on only {}", ruling.n)),
            Some("give them a --domain that they accept"),
        ),
        (verdict, _) if *verdict == Verdict::FLAKY && ruling.witness.is_some() => {
            (Some("they differed on this input, but not in the same way in fresh processes".into()), None)
        }
        (verdict, _) if *verdict == Verdict::EFFECTS => {
            (None, Some("if that is safe on any input, add --allow-effects"))
        }
        (verdict, _) if *verdict == Verdict::TIMEOUT => {
            (None, Some("bound the --domain, or raise `timeout` in claimant.yaml"))
        }
        _ => (None, None),
    };
    ruling.reason = reason.or(ruling.reason.take());
    ruling.advice = advice.map(str::to_owned).or(ruling.advice.take());
}

fn difference(ours: &Conduct, theirs: &Conduct) -> &'static str {
    match (&ours.outcome, &theirs.outcome) {
        (Ok(_), Ok(_)) if ours.left.is_some() => "they leave an argument in different states",
        (Ok(_), Ok(_)) => "they return different values",
        (Err(Failure::Crashed(_)), _) | (_, Err(Failure::Crashed(_))) => "a call ended its process",
        (Ok(_), _) | (_, Ok(_)) => "only one of them returns",
        (ours, theirs) if is_accident(ours) || is_accident(theirs) => {
            "both raise, but by accident rather than to reject the input"
        }
        _ => "they raise different classes of error",
    }
}

fn is_accident(outcome: &Outcome) -> bool {
    matches!(outcome, Err(Failure::Raised(raised) | Failure::Unbuilt(raised)) if raised.accident.is_some())
}

fn can_change(argument: &Value) -> bool {
    let mut is_mutable = |value: &Value| match value {
        Value::Object(object) => object.equality != Equality::Singleton,
        _ => matches!(value, Value::List(_) | Value::Set(_) | Value::Dict(_) | Value::Bytes(_)),
    };
    !argument.is_absent() && argument.any(&mut is_mutable)
}

/// Whether a list went in as an iterator, which has nothing to show afterwards.
fn is_spent(argument: &Value, after: &Value) -> bool {
    let shows_nothing = |object: &Object| !object.whole && object.fields.is_empty() && object.view.is_none();
    matches!((argument.bare(), after), (Value::List(_), Value::Object(object)) if shows_nothing(object))
}

impl Comparison {
    fn compare(&self, input: &[Value], seed: u64, host: &mut dyn Host) -> (Judgement, Option<[Conduct; 2]>) {
        let (premise, positions) = &self.premise;
        match premise.evaluate(&positions.iter().map(|at| input[*at].clone()).collect::<Vec<_>>(), seed, host)
        {
            Judgement::Pass(_) => {}
            // A premise that cannot be evaluated is no difference between the sides.
            Judgement::BrokeOnResult(why) => return (Judgement::BrokeOnInput(why), None),
            Judgement::Failed(Failure::Raised(_)) => {
                return (Judgement::BrokeOnInput("the premise raises".into()), None);
            }
            other => return (other, None),
        }
        let calls = self.functions.each_ref().map(|function| self.pairing.call(function, input));
        let outcomes = calls.each_ref().map(|call| host.call(&call.site, call.args.clone()));
        let mut judgement = self.judge_outcomes(&outcomes);
        let mut conduct = outcomes.map(|outcome| Conduct { outcome, left: None });
        let returned = conduct.iter().all(|conduct| conduct.outcome.is_ok());
        for (at, (keyword, _)) in
            keyed(&calls[0].site, &calls[0].args).enumerate().filter(|(_, (_, it))| can_change(it))
        {
            if !returned || !matches!(judgement, Judgement::Pass(_) | Judgement::Incomparable(_)) {
                break;
            }
            match self.judge_argument(&calls, at, host) {
                Ok(None) => {}
                Ok(Some((objection, states))) => {
                    judgement = objection;
                    for (conduct, state) in conduct.iter_mut().zip(states) {
                        conduct.left = Some((self.pairing.name_of(at, keyword), state));
                    }
                }
                Err(failure) => judgement = Judgement::Failed(failure),
            }
        }
        if let Judgement::Incomparable(class) = &judgement {
            self.opaque.get_or_init(|| class.clone());
        }
        (judgement, Some(conduct))
    }

    fn judge_outcomes(&self, outcomes: &[Outcome; 2]) -> Judgement {
        let failures = || outcomes.iter().filter_map(|outcome| outcome.as_ref().err());
        if let Some(unfinished) =
            failures().find(|failure| !matches!(failure, Failure::Raised(_) | Failure::Unbuilt(_)))
        {
            return Judgement::Failed(unfinished.clone());
        }
        match outcomes {
            [Ok(ours), Ok(theirs)] => self.results.judge(ours, theirs),
            _ if outcomes.iter().any(is_accident) => Judgement::False,
            [Err(Failure::Unbuilt(_)), _] | [_, Err(Failure::Unbuilt(_))] => Judgement::Discarded,
            // Agreeing to reject an input says little, so it does not count towards enough evidence.
            [Err(Failure::Raised(ours)), Err(Failure::Raised(theirs))]
                if self.foreign || ours.types.first() == theirs.types.first() =>
            {
                self.raised.fetch_add(1, Ordering::Relaxed);
                Judgement::Discarded
            }
            _ => Judgement::False,
        }
    }

    /// The objection, if there is one, to what the two calls leave of an argument, and what each leaves.
    fn judge_argument(
        &self,
        calls: &[Call; 2],
        at: usize,
        host: &mut dyn Host,
    ) -> Result<Option<(Judgement, [Value; 2])>, Failure> {
        let argument = &calls[0].args[at];
        let showing = |callee: Callee, Call { site, args }: &Call| Call {
            site: Arc::new(Site { callee, keywords: site.keywords.clone(), after: Some(at) }),
            args: args.clone(),
        };
        let mut make = |Call { site, args }| host.call(&site, args);
        let after = both(calls.each_ref(), |call| make(showing(call.site.callee.clone(), call)))?;
        let objection = self.arguments.judge(&after[0], &of_the_class(&after[1], &after[0]));
        if matches!(objection, Judgement::Pass(_)) {
            return Ok(None);
        }
        // The two may hold the same argument in different forms, which matters only if either changes it.
        let before = both([echo(argument.clone()), showing(Callee::Function(uncalled()), &calls[1])], make)?;
        let changes = (0..2).filter(|&side| !is_spent(argument, &after[side]));
        let changes = changes.map(|side| self.arguments.judge(&before[side], &after[side]));
        let change =
            changes.filter(|it| !matches!(it, Judgement::Pass(_))).max_by_key(|it| *it == Judgement::False);
        Ok(change.map(|change| (if change == Judgement::False { objection } else { change }, after)))
    }
}

/// Each side is given an instance of its own class, so the names of those are no difference.
fn of_the_class(value: &Value, model: &Value) -> Value {
    match (value, model) {
        (Value::Object(object), Value::Object(model)) => {
            Object { types: model.types.clone(), ..(**object).clone() }.into()
        }
        _ => value.clone(),
    }
}

impl Judge for Comparison {
    fn evaluate(&self, input: &[Value], seed: u64, host: &mut dyn Host) -> Judgement {
        self.compare(input, seed, host).0
    }

    fn explain(&self, input: &[Value], seed: u64, host: &mut dyn Host) -> (Judgement, Explanation) {
        let (judgement, conduct) = self.compare(input, seed, host);
        let results = conduct.iter().flatten().filter_map(|conduct| conduct.outcome.clone().ok());
        let sides = results.map(|result| (String::new(), result)).collect();
        let mut explained = self.explained.lock().unwrap_or_else(PoisonError::into_inner);
        explained.extend(conduct.map(|conduct| (input.to_vec(), conduct)));
        (judgement, Explanation { sides, span: None })
    }
}
