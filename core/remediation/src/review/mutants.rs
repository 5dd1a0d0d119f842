//! The mutants of the scope after a fix, against the same before it.

use std::collections::{HashMap, HashSet};

use claimant_map::item::Work;
use claimant_mutation::graded::{Graded, Tried};

use super::Review;
use crate::state::{Kind, Reason};

impl Review<'_> {
    pub fn of_mutants(&self, before: &Graded, after: &Graded) -> Vec<Reason> {
        let earlier: HashMap<_, _> = before.mutants.iter().map(|it| (&it.mutant.id, it.outcome())).collect();
        let describe = |tried: &Tried, what: &str| format!("{}: {what} {}", tried.place(), tried.summary());
        let had_survivors = |tried: &Tried| {
            self.open
                .iter()
                .any(|it| it.mutant.is_some() && it.file == tried.file && it.key == tried.mutant.key)
        };
        let mut reasons = Vec::new();
        for tried in after.mutants.iter().filter(|tried| tried.outcome().is_missed()) {
            match earlier.get(&tried.mutant.id) {
                Some(outcome) if outcome.is_noticed() => {
                    reasons.push(Kind::Weakens.because(describe(tried, "the tests no longer notice if")));
                }
                // Else to reword a line would be to kill its mutants.
                None if had_survivors(tried) => {
                    reasons
                        .push(Kind::Breaks.because(describe(tried, "in the new code, nothing notices if")));
                }
                _ => {}
            }
        }
        let hidden = after.suppressed.iter().filter(|tried| earlier.contains_key(&tried.mutant.id));
        reasons.extend(
            hidden.map(|it| Kind::Weakens.because(describe(it, "a waiver now covers the mutant where"))),
        );

        let present: HashSet<_> =
            after.mutants.iter().chain(&after.suppressed).map(|it| &it.mutant.id).collect();
        let is_mended =
            |file: &String| self.open.iter().any(|it| it.class.work() == Work::Mend && it.file == *file);
        for item in self.open.iter().filter(|item| !is_mended(&item.file)) {
            if item
                .mutant
                .as_ref()
                .is_some_and(|it| earlier.contains_key(&it.id) && !present.contains(&it.id))
            {
                let why = format!("{}:{}: the code of a mutant is removed, not tested", item.file, item.line);
                reasons.push(Kind::Weakens.because(why));
            }
        }
        reasons
    }
}
