//! One state of the workspace, judged with the evidence that holds for it and then waived.

use std::collections::HashSet;

use crate::catalogue::{Catalogue, SYNTAX_ERROR};
use crate::check::Beyond;
use crate::requirements;
use crate::rules::{Alarm, Evidence, Mode};
use crate::scope::Scope;
use crate::state::State;
use crate::survey::{Role, Survey, Surveyor};
use crate::waiving::Waiving;

pub(crate) struct Run<'a> {
    pub scope: &'a Scope,
    pub catalogue: &'a Catalogue<'a>,
    pub beyond: &'a Beyond,
    pub surveyor: Surveyor<'a>,
}

/// One state's alarms once its waivers have had their say.
pub(crate) struct Look {
    /// By file and line.
    pub alarms: Vec<Alarm>,
    pub waived: Vec<Alarm>,
    pub unparsed: HashSet<String>,
    /// The files that define requirements.
    pub documents: Vec<String>,
    /// Without its alarms.
    pub survey: Survey,
}

impl Run<'_> {
    pub fn look(&mut self, state: &State<'_>, role: Role) -> anyhow::Result<Look> {
        let evidence = self.evidence_for(state)?;
        let mut survey = self.surveyor.survey(state, &evidence, role)?;
        let runs = |gate: &str, file: &str| self.scope.mode(gate, file) != Mode::Off;
        let waiving =
            Waiving { catalogue: self.catalogue, other_rules: &self.beyond.other_rules, runs: &runs };
        let (mut alarms, waived) = waiving.apply(std::mem::take(&mut survey.alarms), &survey.waivers);
        // What a gate makes of a broken tree is not to be trusted.
        let unparsed: HashSet<_> =
            alarms.iter().filter(|it| it.gate == SYNTAX_ERROR).map(|it| it.file.clone()).collect();
        alarms.retain(|alarm| alarm.gate == SYNTAX_ERROR || !unparsed.contains(&alarm.file));
        alarms.sort_by(|one, other| order(one).cmp(&order(other)));
        let documents = evidence.requirements.into_iter().map(|requirement| requirement.file).collect();
        Ok(Look { alarms, waived, unparsed, documents, survey })
    }

    /// Evidence about lines holds only for the files that are as the working tree has them.
    fn evidence_for(&self, state: &State<'_>) -> anyhow::Result<Evidence> {
        let mut evidence = self.beyond.evidence.clone();
        if !evidence.boundaries.is_empty() || !evidence.claims.is_empty() {
            let unlike: HashSet<_> = state.unlike_working_tree()?.into_iter().collect();
            evidence.boundaries.retain(|(file, ..)| !unlike.contains(file));
            evidence.claims.retain(|claim| !unlike.contains(&claim.file));
        }
        if self.scope.runs(requirements::GATE) {
            self.scope.policy.requirements.add_to(&mut evidence, state, &self.scope.lead)?;
        }
        Ok(evidence)
    }
}

fn order(alarm: &Alarm) -> (&str, u32, &str, &str) {
    (&alarm.file, alarm.line, &alarm.gate, &alarm.subject)
}
