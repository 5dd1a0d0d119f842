//! One claim's row in a record.

use claimant_contract::{DeclaredParameter, Witness};
use claimant_workspace::problem::Place;
use serde::Deserialize;
use serde_yaml::{Mapping, Value as Yaml};

use super::Fields;
use crate::check::Ruling;
use crate::claim::{Claim, Difference, Terms};
use crate::data::from_yaml;
use crate::verdict::Verdict;

/// No variable can have this name.
const REPLAY: &str = "$replay";
const LOST: &str = "previous_verdict";
const FOUND: &str = "regressed_to";
const EVIDENCE: [&str; 7] =
    ["n", "condition", "unproven", "capped_by", "counterexample", "pins_outside", "code"];

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub fields: Mapping,
    /// Its record's grammar, for a row that names none.
    grammar: String,
}

impl Row {
    pub(crate) fn of(fields: Mapping, grammar: &str) -> Self {
        Self { fields, grammar: grammar.to_owned() }
    }

    /// The row of a claim that has not been checked yet.
    pub fn new(claim: &Claim) -> Self {
        let mut row = Self::of(Mapping::from_iter([("name".into(), claim.name.as_str().into())]), "");
        row.write_terms(&claim.terms);
        row.fields.set("verdict", Verdict::UNKNOWN.as_str());
        row.fields.set("route", Yaml::Null);
        row.restate(claim);
        row
    }

    /// The row of a claim that takes this one's place: it has the pins, and none of the evidence.
    pub fn successor(&self, claim: &Claim) -> Self {
        let mut successor = self.clone();
        successor.keep_counterexample();
        successor.lapse_acceptance();
        successor.forget_loss();
        successor.fields.retain(|field, _| !EVIDENCE.iter().any(|evidence| field == evidence));
        successor.fields.extend(Self::new(claim).fields.into_iter().filter(|(field, _)| field != "meta"));
        successor.write_terms(&claim.terms);
        successor
    }

    pub fn has_been_checked(&self) -> bool {
        self.code().is_some() || self.verdict() != Verdict::UNKNOWN
    }

    pub fn name(&self) -> &str {
        self.fields.text("name").unwrap_or_default()
    }

    pub fn verdict(&self) -> Verdict {
        self.fields.text("verdict").map_or(Verdict::UNKNOWN, Verdict::from)
    }

    /// The verdict that an invalidated claim had.
    pub fn lost_verdict(&self) -> Option<&str> {
        self.fields.section("meta")?.text(LOST)
    }

    /// A hash of all the code that the claim reached when its verdict was recorded.
    pub fn code(&self) -> Option<&str> {
        self.fields.text("code")
    }

    /// Whether it was ever supported or refuted, and so can neither vanish nor change its meaning.
    pub fn is_binding(&self) -> bool {
        self.verdict().is_adjudicated() || self.has_pins() || self.fields.contains_key("supersedes")
    }

    pub fn has_pins(&self) -> bool {
        self.fields.list("pins").next().is_some()
    }

    pub fn has_counterexample(&self) -> bool {
        self.fields.get("counterexample").is_some_and(|counterexample| !counterexample.is_null())
    }

    /// Takes over from a retired row. Its pins may lie outside this claim's domain, which is no narrowing.
    pub fn inherit(&mut self, retired: &Self) {
        self.add_pins(retired.pins().unwrap_or_default());
        self.fields.set("supersedes", retired.name());
        self.fields.put("pins_outside", self.has_pins().then(|| self.fields.list("pins").count()));
    }

    pub fn terms(&self) -> Result<Terms, serde_yaml::Error> {
        let mut known: Mapping = Terms::FIELDS
            .iter()
            .filter_map(|field| {
                Some(((*field).into(), self.fields.get(field).filter(|value| !value.is_null())?.clone()))
            })
            .collect();
        known.entry("grammar".into()).or_insert_with(|| self.grammar.as_str().into());
        Terms::deserialize(Yaml::Mapping(known.clone()))
            .or_else(|error| self.code().map_or_else(|| foreign_terms(known), |_| Err(error)))
    }

    pub fn difference(&self, terms: &Terms) -> Difference {
        self.terms().map_or(Difference::Meaning("statement"), |recorded| recorded.difference(terms))
    }

    /// The claim, as the record alone states it.
    pub fn claim(&self, place: Place) -> Result<Claim, serde_yaml::Error> {
        let mut authored = self.authored();
        authored.entry("surface".into()).or_insert_with(|| "claims-file".into());
        let route = authored.text("route").map(str::to_owned);
        Ok(Claim {
            name: self.name().to_owned(),
            terms: self.terms()?,
            route,
            authored,
            meta: Mapping::new(),
            place,
        })
    }

    /// Takes the claim's present wording, and keeps the evidence.
    pub fn restate(&mut self, claim: &Claim) {
        // A respelling is no new fact.
        let mut terms = claim.terms.clone();
        if let Some(recorded) =
            self.terms().ok().filter(|recorded| recorded.difference(&terms) == Difference::None)
        {
            terms = Terms { premise: recorded.premise, domain: recorded.domain, ..terms };
            if terms.property.is_none() {
                terms.statement = recorded.statement;
            }
        }
        if self.terms().ok().as_ref() != Some(&terms) {
            self.write_terms(&terms);
        }
        let mut authored = self.authored();
        authored.extend(claim.authored.clone());
        authored.put("route", claim.route.as_deref());
        self.fields.set("authored", authored);
        if !claim.meta.is_empty() {
            self.fields.section_mut("meta").extend(claim.meta.clone());
        }
    }

    pub(crate) fn write_terms(&mut self, terms: &Terms) {
        let written = serde_yaml::to_value(terms).expect("terms are plain data");
        for field in Terms::FIELDS {
            self.fields.put(field, written.get(field).cloned());
        }
    }

    /// CDD v0.1.0 had a bare reference here.
    fn authored(&self) -> Mapping {
        match self.fields.get("authored") {
            Some(Yaml::Mapping(authored)) => authored.clone(),
            Some(Yaml::String(reference)) => Mapping::from_iter([("ref".into(), reference.as_str().into())]),
            _ => Mapping::new(),
        }
    }

    /// Takes a verdict and its evidence.
    pub fn settle(&mut self, verdict: &Verdict, ruling: &Ruling, code: &str) {
        let was = self.verdict();
        if *verdict == Verdict::INVALIDATED {
            let meta = self.fields.section_mut("meta");
            if was.is_supported() {
                meta.set(LOST, was.as_str());
            }
            meta.set(FOUND, ruling.verdict.as_str());
        } else {
            self.forget_loss();
        }
        self.keep_counterexample();
        let witness = ruling.witness.as_ref().filter(|_| ruling.verdict == Verdict::FALSIFIED);
        self.add_pins(witness.cloned());
        let decided = ruling.verdict.is_adjudicated();
        self.fields.set("verdict", verdict.as_str());
        self.fields.set("route", ruling.route.as_deref().filter(|_| decided).map_or(Yaml::Null, Yaml::from));
        self.fields.set("n", ruling.n);
        self.fields.put("condition", ruling.condition.as_deref().filter(|_| decided));
        self.fields.put("unproven", ruling.unproven.as_deref().filter(|_| *verdict == Verdict::HOLDS));
        self.fields.put("capped_by", ruling.capped_by.as_deref());
        self.fields.set("counterexample", witness.map_or(Yaml::Null, |witness| write_pin(witness).into()));
        if let Some(outside) = ruling.pins_outside {
            self.fields.put("pins_outside", (outside > 0).then_some(outside));
        }
        // A bare `true`, `false` or name is about the code that the row was.
        let accepted_on =
            self.fields.section("accepted").map_or(self.code().or(Some(code)), |it| it.text("code"));
        if accepted_on != Some(code) {
            self.lapse_acceptance();
        }
        self.fields.set("code", code);
    }

    fn forget_loss(&mut self) {
        if self.lost_verdict().is_some() {
            let mut meta = self.fields.section("meta").cloned().unwrap_or_default();
            meta.retain(|key, _| key != LOST && key != FOUND);
            self.fields.put("meta", (!meta.is_empty()).then_some(meta));
        }
    }

    /// Another tool's counterexample may be prose or a bare list, which cannot be replayed but is kept for good.
    fn keep_counterexample(&mut self) {
        match self.fields.get("counterexample").cloned() {
            None | Some(Yaml::Null) => {}
            Some(Yaml::Mapping(pin)) if read_pin(&pin).is_ok() => self.add_pins(read_pin(&pin)),
            Some(other) => self.fields.list_mut("earlier_counterexamples").push(other),
        }
    }

    pub fn lapse_acceptance(&mut self) {
        if let Some(accepted) = self.fields.shift_remove("accepted").filter(|it| !it.is_null()) {
            self.fields.list_mut("acceptance_history").push(accepted);
        }
    }

    /// Whether a person accepted its being `unknown`, on this code.
    pub fn gap_accepted(&self, code: &str) -> bool {
        self.fields
            .section("accepted")
            .is_some_and(|it| it.text("as") == Some("risk") && it.text("code") == Some(code))
    }

    /// The present witness, if it can be replayed.
    pub fn counterexample(&self) -> Option<Witness> {
        read_pin(self.fields.section("counterexample")?).ok()
    }

    /// The counterexamples that another tool gave as lists of arguments.
    pub fn positional_pins(&self, parameters: &[DeclaredParameter]) -> Vec<Witness> {
        let earlier = self.fields.get("earlier_counterexamples").and_then(Yaml::as_sequence);
        let lists = earlier
            .into_iter()
            .flatten()
            .chain(self.fields.get("counterexample"))
            .filter_map(Yaml::as_sequence);
        let pin = |arguments: &Vec<Yaml>| {
            let names = parameters.iter().map(|parameter| parameter.name.clone());
            Witness { values: names.zip(arguments.iter().map(from_yaml)).collect(), replay: None }
        };
        lists.map(pin).collect()
    }

    /// Every witness, oldest first.
    pub fn pins(&self) -> Result<Vec<Witness>, serde_yaml::Error> {
        let mut pins = self.fields.list("pins").map(read_pin).collect::<Result<Vec<_>, _>>()?;
        pins.extend(self.counterexample().filter(|latest| !pins.contains(latest)));
        Ok(pins)
    }

    /// How many of its pins, inherited from a wider claim, lay outside its domain when it was last checked.
    pub fn pins_outside(&self) -> usize {
        self.fields.get("pins_outside").and_then(Yaml::as_u64).unwrap_or(0) as usize
    }

    pub fn add_pins(&mut self, pins: impl IntoIterator<Item = Witness>) {
        for pin in pins {
            if !self.fields.list("pins").any(|known| read_pin(known).is_ok_and(|known| known == pin)) {
                self.fields.list_mut("pins").push(write_pin(&pin).into());
            }
        }
    }
}

/// Another tool may give a field a shape of its own. Checking the rest would check another claim, so the grammar
/// becomes one that nothing reads.
fn foreign_terms(fields: Mapping) -> Result<Terms, serde_yaml::Error> {
    let is_read =
        |field: &(Yaml, Yaml)| Terms::deserialize(Yaml::from(Mapping::from_iter([field.clone()]))).is_ok();
    let (read, unread): (Mapping, Mapping) = fields.into_iter().partition(is_read);
    let terms = Terms::deserialize(Yaml::Mapping(read))?;
    let unread = unread.keys().filter_map(Yaml::as_str).collect::<Vec<_>>().join(" and ");
    Ok(Terms { grammar: format!("{} with another tool's {unread}", terms.grammar), ..terms })
}

/// By way of JSON, because serde's YAML would spell the wire's tags as its own.
fn write_pin(pin: &Witness) -> Mapping {
    let spell = |value| {
        serde_json::to_value(value)
            .ok()
            .and_then(|json| serde_yaml::to_value(json).ok())
            .expect("a value has a wire form")
    };
    let values = pin.values.iter().map(|(name, value)| (name.as_str().into(), spell(value)));
    values.chain(pin.replay.as_deref().map(|token| (REPLAY.into(), token.into()))).collect()
}

fn read_pin(pin: &Mapping) -> Result<Witness, serde_yaml::Error> {
    let read = |(name, value): (&Yaml, &Yaml)| {
        let value = match value {
            Yaml::Tagged(_) => from_yaml(value),
            _ => serde_json::to_value(value)
                .and_then(serde_json::from_value)
                .map_err(<serde_yaml::Error as serde::de::Error>::custom)?,
        };
        Ok((String::deserialize(name)?, value))
    };
    let values =
        pin.iter().filter(|(name, _)| *name != REPLAY).map(read).collect::<Result<_, serde_yaml::Error>>()?;
    Ok(Witness { values, replay: pin.text(REPLAY).map(str::to_owned) })
}
