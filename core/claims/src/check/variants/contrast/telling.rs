//! From two outcomes of one call to an assertion that only the first passes.

use claimant_contract::{Call, Equality, Failure, Outcome, Value};
use claimant_grammar::repr;
use claimant_syntax::pin::{Assertion, Fact, Pinner, Style};

use crate::check::summary;

/// A longer one is not worth reviewing.
const MAX_ASSERTION: usize = 2000;
const MAX_SHOWN: usize = 200;

pub struct Teller<'a> {
    pub pinner: &'a dyn Pinner,
    pub style: Style<'a>,
}

impl Teller<'_> {
    /// The assertion, and what the variant does instead.
    pub fn tell(&self, call: &Call, original: &Outcome, variant: &Outcome) -> Option<(Assertion, String)> {
        let (mut other, mut does) = match variant {
            _ if original == variant => return None,
            Ok(value) => (Some(Ok(value)), format!("returns {}", self.shown(value))),
            Err(Failure::Raised(raised) | Failure::Unbuilt(raised)) => {
                (Some(Err(&**raised)), format!("raises {}", summary(raised)))
            }
            Err(Failure::Timeout) => (None, "does not end".into()),
            Err(Failure::Memory) => (None, "runs out of memory".into()),
            Err(Failure::Crashed(_)) => (None, "ends the process".into()),
            Err(_) => return None,
        };
        let mut fields = Vec::new();
        let original = match original {
            Ok(value) => {
                let (ours, theirs) = focus(value, variant.as_ref().ok(), &mut fields);
                if let Some(theirs) = theirs.filter(|_| !fields.is_empty() || call.site.after.is_some()) {
                    (other, does) = (Some(Ok(theirs)), format!("has {} there", self.shown(theirs)));
                } else if !fields.is_empty() {
                    other = None;
                }
                Ok(ours)
            }
            Err(Failure::Raised(raised)) if raised.accident.is_none() => Err(&**raised),
            Err(_) => return None,
        };
        let assertion =
            self.pinner.assertion(&Fact { call, fields: &fields, original, other }, &self.style)?;
        (assertion.code.len() <= MAX_ASSERTION).then_some((assertion, does))
    }

    fn shown(&self, value: &Value) -> String {
        let text = self.pinner.spell(value, &self.style).unwrap_or_else(|| repr(value));
        text.char_indices()
            .nth(MAX_SHOWN)
            .map_or_else(|| text.clone(), |(end, _)| format!("{}…", &text[..end]))
    }
}

/// An object is looked at through the first of its public fields that differs.
fn focus<'v>(
    ours: &'v Value,
    theirs: Option<&'v Value>,
    fields: &mut Vec<String>,
) -> (&'v Value, Option<&'v Value>) {
    let fields_of = |value: &'v Value| match value {
        Value::Object(object) if object.equality != Equality::Singleton => object.fields.as_slice(),
        _ => &[],
    };
    let partner =
        |name: &String| fields_of(theirs?).iter().find(|(other, _)| other == name).map(|(_, value)| value);
    match fields_of(ours).iter().find(|(name, value)| !name.starts_with('_') && partner(name) != Some(value))
    {
        Some((name, value)) => {
            fields.push(name.clone());
            focus(value, partner(name), fields)
        }
        None => (ours, theirs),
    }
}
