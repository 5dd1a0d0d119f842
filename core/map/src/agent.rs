//! An agent reads the map and proposes notes and classes. What it says is checked, and only ever shown.

use std::fs;
use std::time::Duration;

use anyhow::{Context, bail};
use claimant_languages::Adapters;
use claimant_syntax::read_source;
use claimant_workspace::command::{Limits, run, shell};
use claimant_workspace::config::{CONFIG_FILE, Config};
use claimant_workspace::files::read_text;
use claimant_workspace::problem::Problem;
use claimant_workspace::project::Workspace;
use claimant_workspace::shutdown;
use claimant_workspace::stage::Copy;
use foldhash::HashSet;

use crate::item::Item;
use crate::map::{Map, Proposal};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);
const PROPOSALS: &str = "proposals.jsonl";

/// The `map` section of `claimant.yaml`.
pub struct Agent {
    command: String,
    limits: Limits,
}

impl Agent {
    pub fn configured(config: &Config) -> Result<Self, Problem> {
        let limits = Limits { time: DEFAULT_TIMEOUT, memory: config.memory };
        let mut agent = Self { command: String::new(), limits };
        let fields = config.section("map").map(|section| section.fields("`map`", &["agent", "timeout"]));
        for (field, value) in fields.transpose()?.unwrap_or_default() {
            match field {
                "agent" => agent.command = value.text("`agent`")?.trim().to_owned(),
                _ => agent.limits.time = value.seconds("`timeout`")?,
            }
        }
        if agent.command.is_empty() {
            let help = format!("write `map: {{agent: COMMAND}}` in {CONFIG_FILE}");
            return Err(Problem::new("`--agent` needs a command to run").help(help));
        }
        Ok(agent)
    }

    /// The valid proposals, and why the others were turned down. An agent that fails has proposed nothing.
    pub fn consult(
        &self,
        workspace: &Workspace,
        adapters: &Adapters,
        map: &Map,
    ) -> (Vec<Proposal>, Vec<String>) {
        let answer = match self.ask(workspace, adapters, map) {
            Ok(answer) => answer,
            Err(error) => return (Vec::new(), vec![format!("the agent failed: {error:#}")]),
        };
        let findings = map.units.iter().flat_map(|unit| &unit.findings).map(Item::id).collect();
        let (mut proposals, mut rejected) = (Vec::new(), Vec::new());
        for (line, number) in answer.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
            match validated(line, workspace, &findings) {
                Ok(proposal) => proposals.push(proposal),
                Err(why) => rejected.push(format!("proposal {number}: {why}")),
            }
        }
        (proposals, rejected)
    }

    /// It works in a copy, so what it edits there is thrown away.
    fn ask(&self, workspace: &Workspace, adapters: &Adapters, map: &Map) -> anyhow::Result<String> {
        let copy = Copy::of(workspace, &adapters.conventions())?;
        let folder = tempfile::tempdir_in(shutdown::temporary_folder()?)?;
        let (given, answer) = (folder.path().join("map.json"), folder.path().join(PROPOSALS));
        fs::write(&given, serde_json::to_vec_pretty(map)?)?;
        fs::write(&answer, "")?;
        let mut command = shell(&self.command, &copy.root_of(&workspace.projects[0]));
        command.env("CLAIMANT_MAP", &given).env("CLAIMANT_PROPOSALS", &answer);
        let finished = run(command, self.limits).context("cannot start it")?;
        let last_words = finished.output.lines().next_back().unwrap_or_default();
        match finished.status {
            Ok(status) if status.success() => Ok(read_text(folder.path(), PROPOSALS)?),
            Ok(status) => bail!("{status}: {last_words}"),
            Err(limit) => bail!("{limit}"),
        }
    }
}

fn validated(line: &str, workspace: &Workspace, findings: &HashSet<&str>) -> Result<Proposal, String> {
    let proposal = serde_json::from_str(line).map_err(|error| error.to_string())?;
    match &proposal {
        Proposal::Note { text, .. } if text.trim().is_empty() => Err("a note needs some text".into()),
        Proposal::Note { file, line, .. } => {
            let path = workspace.root.join(file);
            let is_ours =
                !file.starts_with('/') && workspace.projects.iter().any(|project| project.holds(&path));
            let text = is_ours
                .then(|| read_source(&path).ok())
                .flatten()
                .ok_or(format!("there is no file {file}"))?;
            let is_there = (1..=text.lines().count()).contains(&(*line as usize));
            if is_there { Ok(proposal) } else { Err(format!("{file} has no line {line}")) }
        }
        Proposal::Class { finding, rationale, .. } | Proposal::Drop { finding, rationale } => {
            if !findings.contains(finding.as_str()) {
                Err(format!("there is no finding {finding}"))
            } else if rationale.trim().is_empty() {
                Err(format!("what is proposed for {finding} needs a rationale"))
            } else {
                Ok(proposal)
            }
        }
    }
}
