//! All that the gates find in the working tree, old debt included.

use std::collections::{BTreeMap, HashSet};

use claimant_languages::Adapters;
use claimant_syntax::Tree;
use claimant_workspace::project::Workspace;

use crate::baseline::Entry;
use crate::catalogue::Catalogue;
use crate::check::Beyond;
use crate::look::Run;
use crate::report::GateFinding;
use crate::rules::Mode;
use crate::scope::Scope;
use crate::state::State;
use crate::survey::{Role, Surveyor};

/// Shown each file that the gates parse, with its path from the workspace's root, so that it need not parse it too.
pub type Onlooker<'a> = &'a (dyn Fn(&str, &Tree<'_>) + Sync);

pub struct Audit {
    /// By file and line, whether or not the baseline holds them.
    pub findings: Vec<GateFinding>,
    scope: Scope,
    /// The files that were read and understood.
    judged: HashSet<String>,
}

/// Runs no user code. `gather` is told which gates run.
pub fn audit(
    workspace: &Workspace,
    adapters: &Adapters,
    gather: impl FnOnce(&[String]) -> anyhow::Result<Beyond>,
    onlooker: Onlooker<'_>,
) -> anyhow::Result<Audit> {
    let catalogue = &Catalogue::of(adapters);
    let scope = Scope::new(workspace, &workspace.config, catalogue, &[], &[])?;
    let mut surveyor = Surveyor::new(workspace, adapters)?;
    surveyor.onlooker = Some(onlooker);
    let mut run = Run { scope: &scope, catalogue, beyond: &gather(&scope.gates)?, surveyor };
    let look = run.look(&State::working(workspace), Role::WorkingTree)?;
    run.surveyor.finish();

    let (mut findings, mut seen) = (Vec::new(), BTreeMap::new());
    for alarm in look.alarms {
        let likes = *seen.entry(Entry::from(&alarm)).and_modify(|likes| *likes += 1).or_default();
        let mode = scope.mode(&alarm.gate, &alarm.file);
        findings.extend((mode != Mode::Off).then(|| GateFinding::new(alarm, mode, likes)));
    }
    let read = look.survey.checked.into_iter().chain(look.documents);
    Ok(Audit { findings, scope, judged: read.filter(|file| !look.unparsed.contains(file)).collect() })
}

impl Audit {
    /// Whether the gate is on for the file, which need not exist.
    pub fn is_on(&self, gate: &str, file: &str) -> bool {
        self.scope.mode(gate, file) != Mode::Off
    }

    pub fn has_judged(&self, file: &str) -> bool {
        self.judged.contains(file)
    }
}
