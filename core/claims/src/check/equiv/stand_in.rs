//! A second runner, which takes over a session's calls of one function and of the objects that come of them.

use std::sync::Arc;
use std::time::Duration;

use claimant_contract::{Call, Callee, Failure, MAX_SAFE_INTEGER, Outcome, Raised, Site, Symbol, Value};

use super::carry::Carrier;
use super::sides::Side;
use crate::check::Ruling;
use crate::check::names::find_subject;
use crate::check::session::Session;

pub struct StandIn<'a> {
    pub session: Session<'a>,
    carrier: Arc<Carrier>,
    /// Classes of error that only the home's language has. Any deliberate error of the guest's passes for them.
    pub(super) errors: Vec<String>,
}

/// Calls that go to one runner together, each with its position in the batch.
struct Share {
    to_guest: bool,
    site: Arc<Site>,
    positions: Vec<usize>,
    inputs: Vec<Vec<Value>>,
}

/// Calling it with `after` set gives that argument as the guest would receive it. The guest's function is not run.
pub fn uncalled() -> Symbol {
    Symbol { name: "(the other side's argument)".into(), ..Symbol::default() }
}

/// A call that gives the value back as the runner builds it.
pub fn echo(value: Value) -> Call {
    let site = Arc::new(Callee::Operator("getitem".into()).into());
    Call { site, args: vec![Value::List([value].into()), 0.into()] }
}

impl<'a> StandIn<'a> {
    /// The guest's function answers the home's calls of `alias`.
    pub(super) fn new(
        home: &Side<'_>,
        guest: &Side<'a>,
        alias: Symbol,
        allow_effects: bool,
    ) -> Result<Box<Self>, Box<Ruling>> {
        let mut session = Session::new(guest.lab, allow_effects);
        find_subject(&mut session, guest.function)?;
        Ok(Box::new(Self {
            session,
            carrier: Arc::new(Carrier::new(home, guest, alias)),
            errors: Vec::new(),
        }))
    }

    pub fn is_foreign(&self) -> bool {
        self.carrier.foreign
    }

    /// The same, in a new process.
    pub fn afresh(&self) -> Result<Box<Self>, Box<Ruling>> {
        Ok(Box::new(Self {
            session: self.session.afresh()?,
            carrier: self.carrier.clone(),
            errors: self.errors.clone(),
        }))
    }

    /// As [`Session::call`], with each call made on the side that it belongs to.
    pub fn call(
        &mut self,
        home: &mut Session<'_>,
        site: &Arc<Site>,
        inputs: &[Vec<Value>],
        trace: bool,
        patience: Duration,
    ) -> Result<Result<Vec<Outcome>, Failure>, Box<Ruling>> {
        // An input that the guest cannot be given stays as one that could not be built, and so is discarded.
        let mut outcomes: Vec<Outcome> = vec![Err(Failure::Unbuilt(Box::default())); inputs.len()];
        for share in self.divide(site, inputs)? {
            let session = if share.to_guest {
                self.session.call(&share.site, &share.inputs, trace, patience)
            } else {
                home.call(&share.site, &share.inputs, trace, patience)
            };
            let answers = match session? {
                Ok(answers) => answers,
                lost => return Ok(lost),
            };
            for ((at, args), outcome) in share.positions.into_iter().zip(&share.inputs).zip(answers) {
                outcomes[at] =
                    if share.to_guest { self.bring_home(&share.site, args, outcome) } else { outcome };
            }
        }
        Ok(Ok(outcomes))
    }

    fn divide(&self, site: &Arc<Site>, inputs: &[Vec<Value>]) -> Result<Vec<Share>, Box<Ruling>> {
        let shown = site.after.filter(|_| site.callee == Callee::Function(uncalled()));
        let rounds = self.carrier.foreign && self.carrier.translator.dialect.doubles_only;
        let mut shares: Vec<Share> = Vec::new();
        for (position, args) in inputs.iter().enumerate() {
            let to_guest = shown.is_some() || self.carrier.is_guests(site, args);
            let call = if shown.is_some() {
                let mut call = self.carrier.call_of_guest(site, args)?;
                echo(call.site.after.map_or(Value::None, |at| call.args.swap_remove(at)))
            } else if to_guest {
                self.carrier.call(site, args)?
            } else {
                Call { site: site.clone(), args: args.clone() }
            };
            if to_guest && rounds && call.args.iter().any(exceeds_doubles) {
                continue;
            }
            let known = shares.iter().position(|share| share.to_guest == to_guest && share.site == call.site);
            let at = known.unwrap_or_else(|| {
                shares.push(Share { to_guest, site: call.site, positions: Vec::new(), inputs: Vec::new() });
                shares.len() - 1
            });
            shares[at].positions.push(position);
            shares[at].inputs.push(call.args);
        }
        Ok(shares)
    }

    fn bring_home(&self, site: &Arc<Site>, args: &[Value], outcome: Outcome) -> Outcome {
        match outcome {
            Ok(result) => Ok(without_recipes(&self.carrier.translator.inward(site, args, result))),
            Err(Failure::Raised(raised)) if raised.accident.is_none() => {
                let types = [raised.types.as_slice(), &self.errors].concat();
                Err(Failure::Raised(Box::new(Raised { types, ..*raised })))
            }
            failed => failed,
        }
    }
}

/// The home then gives each handle its own call as the recipe, which is how a later use of it finds its way here.
fn without_recipes(value: &Value) -> Value {
    let mut value = value.map_children(&mut without_recipes);
    if let Value::Object(object) = &mut value {
        Arc::make_mut(object).recipe = None;
    }
    value
}

/// Whether it holds an integer that would be rounded on its way into a double.
fn exceeds_doubles(value: &Value) -> bool {
    match value {
        Value::Int(int) => *int.magnitude() > MAX_SAFE_INTEGER.unsigned_abs().into(),
        Value::As(flavored) => !matches!(flavored.value, Value::Int(_)) && exceeds_doubles(&flavored.value),
        Value::List(items) | Value::Tuple(items) | Value::Set(items) => items.iter().any(exceeds_doubles),
        Value::Dict(entries) => {
            entries.iter().any(|(key, value)| exceeds_doubles(key) || exceeds_doubles(value))
        }
        Value::Object(object) => object.recipe.iter().flat_map(|recipe| &recipe.args).any(exceeds_doubles),
        _ => false,
    }
}
