//! The ladder: what a claim's verdict becomes, given what was recorded and what was just found.

use crate::verdict::{Stance, Verdict};

/// What the record said, and what has changed since.
#[derive(Clone, Debug)]
pub struct Past {
    pub verdict: Verdict,
    /// The function, or something that the claim reaches.
    /// None if another tool wrote the row, and nothing says which code it was about.
    pub code_changed: Option<bool>,
    /// The claim is not worded as it was, though it is still the same claim.
    pub claim_changed: bool,
    /// A person accepted its being `unknown`, on this code.
    pub gap_accepted: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub verdict: Verdict,
    /// Whether the record takes this verdict and its evidence.
    pub recorded: bool,
    /// The run fails on it even when lenient.
    pub always_fails: bool,
}

pub fn climb(past: Option<&Past>, found: &Verdict, new_witness: bool) -> Step {
    let step = |verdict: &Verdict, recorded| Step { verdict: verdict.clone(), recorded, always_fails: false };
    let unsettled = || Step { always_fails: true, ..step(found, false) };
    if *found == Verdict::ENVIRONMENT {
        return unsettled();
    }
    let Some(past) = past else { return step(found, true) };
    let was = &past.verdict;
    let code_changed = past.code_changed != Some(false);
    let changed = code_changed || past.claim_changed;
    let once_supported = was.is_supported() || was.bucket() == Verdict::INVALIDATED.bucket();
    match found.stance() {
        Stance::Supported => step(found, changed || found.strength() > was.strength()),
        Stance::Refuted => {
            let verdict = if once_supported { &Verdict::INVALIDATED } else { found };
            step(verdict, changed || new_witness || verdict != was)
        }
        // Being unable to read another tool's grammar says nothing against its evidence.
        _ if past.code_changed.is_none() && *found == Verdict::BAD_GRAMMAR => {
            Step { always_fails: was.stance() == Stance::Refuted, ..step(found, false) }
        }
        _ if past.code_changed.is_none() && was.is_adjudicated() => unsettled(),
        _ if once_supported && code_changed => step(&Verdict::INVALIDATED, true),
        _ if once_supported && !was.is_supported() => step(&Verdict::INVALIDATED, false),
        // A failure is not mended by making it impossible to check.
        _ if was.is_adjudicated() => unsettled(),
        Stance::Undecided if past.gap_accepted => step(&Verdict::ACCEPTED_GAP, changed),
        _ => step(found, changed || found.strength() > was.strength()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERDICTS: [&str; 12] = [
        "proven",
        "holds",
        "falsified",
        "invalidated",
        "unknown",
        "unknown:timeout",
        "unknown:vacuous",
        "skipped:import",
        "skipped:effects",
        "skipped:environment",
        "skipped:unknown_but_accepted",
        "fuzzed:elsewhere",
    ];

    /// The ladder has so few inputs that each property is checked on all of them.
    fn for_every_step(check: impl Fn(&Past, &Verdict, bool, &Step)) {
        let rulings = VERDICTS.map(Verdict::from).into_iter();
        for found in rulings.filter(|found| ![Verdict::INVALIDATED, Verdict::ACCEPTED_GAP].contains(found)) {
            for (was, flags) in VERDICTS.iter().flat_map(|was| (0..16).map(move |flags| (*was, flags))) {
                let flag = |bit: u8| flags >> bit & 1 == 1;
                let past = Past {
                    verdict: was.into(),
                    code_changed: Some(flag(0)),
                    claim_changed: flag(1),
                    gap_accepted: flag(2),
                };
                let new_witness = flag(3) && found == Verdict::FALSIFIED;
                check(&past, &found, new_witness, &climb(Some(&past), &found, new_witness));
            }
        }
    }

    #[test]
    fn only_fresh_evidence_supports_a_claim() {
        for_every_step(|_, found, _, step| assert_eq!(step.verdict.is_supported(), found.is_supported()));
    }

    #[test]
    fn a_witness_refutes_and_is_recorded() {
        for_every_step(|past, found, new_witness, step| {
            if *found == Verdict::FALSIFIED {
                assert_eq!(step.verdict.stance(), Stance::Refuted);
                assert!(step.recorded || (!new_witness && past.verdict == step.verdict));
            }
        });
    }

    #[test]
    fn lost_support_fails_in_both_modes_and_is_recorded_only_as_invalidated() {
        for_every_step(|past, found, _, step| {
            if (past.verdict.is_supported() || past.verdict == Verdict::INVALIDATED) && !found.is_supported()
            {
                assert!(step.always_fails || !step.verdict.passes(true), "{past:?} {found}");
                assert!(!step.recorded || step.verdict == Verdict::INVALIDATED);
                assert!(step.recorded || past.code_changed == Some(false) || *found == Verdict::ENVIRONMENT);
            }
        });
    }

    #[test]
    fn only_support_clears_a_refutation() {
        for_every_step(|past, found, _, step| {
            if past.verdict.stance() == Stance::Refuted && !found.is_supported() {
                assert!(step.always_fails || !step.verdict.passes(true));
                assert!(!step.recorded || step.verdict.stance() == Stance::Refuted);
            }
        });
    }

    #[test]
    fn with_nothing_changed_a_record_moves_only_up_or_to_a_witness() {
        for_every_step(|past, found, _, step| {
            if step.recorded && past.code_changed == Some(false) && !past.claim_changed {
                assert!(*found == Verdict::FALSIFIED || step.verdict.strength() > past.verdict.strength());
            }
        });
    }

    #[test]
    fn a_missing_environment_never_reaches_the_record() {
        for_every_step(|_, found, _, step| assert!(*found != Verdict::ENVIRONMENT || !step.recorded));
        assert!(!climb(None, &Verdict::ENVIRONMENT, false).recorded);
    }
}
