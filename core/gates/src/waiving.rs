//! Takes out the alarms that waivers excuse, and raises alarms about the waivers themselves.

use std::collections::{BTreeMap, BTreeSet};

use claimant_contract::Span;
use claimant_syntax::waiver::{MARK, Waiver};
use claimant_workspace::problem::did_you_mean;

use crate::catalogue::{BAD_WAIVER, Catalogue, UNUSED_WAIVER};
use crate::rules::Alarm;

pub(crate) struct Waiving<'a> {
    pub catalogue: &'a Catalogue<'a>,
    /// The rules that other commands let a waiver name.
    pub other_rules: &'a [&'a str],
    /// Whether a gate runs on a file. If not, nothing is said of its unused waivers.
    pub runs: &'a dyn Fn(&str, &str) -> bool,
}

impl Waiving<'_> {
    /// The alarms that stand, and those that are waived.
    pub fn apply(
        &self,
        alarms: Vec<Alarm>,
        waivers: &BTreeMap<String, Vec<Waiver>>,
    ) -> (Vec<Alarm>, Vec<Alarm>) {
        let mut of_file: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (at, alarm) in alarms.iter().enumerate().filter(|(_, alarm)| waivers.contains_key(&alarm.file)) {
            of_file.entry(&alarm.file).or_default().push(at);
        }
        let (mut excused, mut raised) = (BTreeSet::new(), Vec::new());
        for (file, waiver) in waivers.iter().flat_map(|(file, all)| all.iter().map(move |it| (file, it))) {
            if let Some(fault) = self.fault_of(waiver) {
                let help = format!("write `{MARK}[GATE]: why this is right as it stands`");
                raised.push(about(waiver, file, BAD_WAIVER, &waiver.rules.join(", "), fault, help));
                continue;
            }
            for rule in waiver.rules.iter().filter(|rule| !self.other_rules.contains(&rule.as_str())) {
                let within = |span: Span| -> Vec<usize> {
                    let is_excused =
                        |it: &Alarm| it.gate == *rule && (span.line..=span.end_line).contains(&it.line);
                    let here = of_file.get(file.as_str()).into_iter().flatten().copied();
                    here.filter(|at| is_excused(&alarms[*at])).collect()
                };
                let mut spans = [waiver.covers].into_iter().chain(waiver.inside);
                match spans.find_map(|span| Some(within(span)).filter(|found| !found.is_empty())) {
                    Some(found) => excused.extend(found),
                    None if (self.runs)(rule, file) => {
                        let message = format!("this waiver is unused: `{rule}` finds nothing here");
                        let help = "delete it, or move it to the line that it excuses".to_owned();
                        raised.push(about(waiver, file, UNUSED_WAIVER, rule, message, help));
                    }
                    None => {}
                }
            }
        }
        let mut waived = Vec::new();
        for (at, alarm) in alarms.into_iter().enumerate() {
            if excused.contains(&at) { &mut waived } else { &mut raised }.push(alarm);
        }
        (raised, waived)
    }

    fn fault_of(&self, waiver: &Waiver) -> Option<String> {
        let gates = self.catalogue.names().filter(|name| ![BAD_WAIVER, UNUSED_WAIVER].contains(name));
        let known: Vec<_> = gates.chain(self.other_rules.iter().copied()).collect();
        if waiver.rules.is_empty() {
            Some("this waiver names no gate".into())
        } else if let Some(rule) = waiver.rules.iter().find(|rule| !known.contains(&rule.as_str())) {
            Some(format!("this waiver names an unknown rule, `{rule}`{}", did_you_mean(rule, known)))
        } else {
            waiver.reason.is_none().then(|| "this waiver gives no reason, so it waives nothing".into())
        }
    }
}

fn about(waiver: &Waiver, file: &str, gate: &str, rules: &str, message: String, help: String) -> Alarm {
    let subject = format!("{rules}: {}", waiver.reason.as_deref().unwrap_or_default());
    Alarm { gate: gate.into(), file: file.into(), line: waiver.line, subject, message, help: Some(help) }
}
