//! The `gates` section of `claimant.yaml`: each gate's mode, and where it differs.

use std::collections::BTreeMap;

use claimant_workspace::config::Config;
use claimant_workspace::problem::{Problem, did_you_mean};
use claimant_workspace::yaml::{Content, Node};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Serialize;

use crate::catalogue::Catalogue;
use crate::requirements::{self, RequirementSource};
use crate::rules::Mode;

const MODES: [Mode; 3] = [Mode::Block, Mode::Warn, Mode::Off];

/// Plain data, so that two commits' policies can be compared. Its patterns start from the configuration's folder.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Policy {
    /// Of every gate, whether or not it is configured.
    pub modes: BTreeMap<String, Mode>,
    /// The last that applies wins.
    pub paths: Vec<PathRule>,
    pub requirements: RequirementSource,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PathRule {
    pub path: Pattern,
    /// None for all of them.
    pub gate: Option<String>,
    pub mode: Mode,
}

/// As in `.gitignore`.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Pattern {
    pub text: String,
    #[serde(skip)]
    matcher: Gitignore,
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Pattern {
    pub(crate) fn read(node: &Node) -> Result<Self, Problem> {
        let text = node.text("a path")?;
        let anchored = text.strip_prefix("./").map_or_else(|| text.to_owned(), |rest| format!("/{rest}"));
        let mut builder = GitignoreBuilder::new("");
        let built = builder.add_line(None, &anchored).and_then(|builder| builder.build());
        let matcher =
            built.map_err(|error| node.problem(format!("this is not a pattern of paths: {error}")))?;
        if matcher.num_ignores() == 0 {
            let help = "name the paths that it is for; to make an exception, add a later rule";
            return Err(node.problem(format!("`{text}` can match no path")).help(help));
        }
        Ok(Self { text: text.to_owned(), matcher })
    }

    pub fn matches(&self, file: &str) -> bool {
        self.matcher.matched_path_or_any_parents(file, false).is_ignore()
    }
}

impl Policy {
    pub fn of(config: &Config, catalogue: &Catalogue<'_>) -> Result<Self, Problem> {
        let modes = catalogue.0.iter().map(|gate| (gate.name.to_owned(), gate.default)).collect();
        let mut policy = Self { modes, paths: Vec::new(), requirements: RequirementSource::default() };
        let Some(section) = config.section("gates") else { return Ok(policy) };
        for (key, value) in section.entries("`gates`")? {
            if key.text("a gate's name")? == "paths" {
                policy.read_paths(value, catalogue)?;
            } else {
                policy.read_gate(&gate_named(key, catalogue)?, value)?;
            }
        }
        Ok(policy)
    }

    /// `file` is from the configuration's folder.
    pub fn mode_of(&self, gate: &str, file: &str) -> Mode {
        let applies =
            |rule: &&PathRule| rule.gate.as_ref().is_none_or(|it| it == gate) && rule.path.matches(file);
        let rule = self.paths.iter().rev().find(applies);
        rule.map(|rule| rule.mode).or_else(|| self.modes.get(gate).copied()).unwrap_or(Mode::Off)
    }

    /// Whether the gate is on for any path.
    pub fn uses(&self, gate: &str) -> bool {
        let rules = self.paths.iter().filter(|rule| rule.gate.as_ref().is_none_or(|it| it == gate));
        rules.map(|rule| &rule.mode).chain(self.modes.get(gate)).any(|mode| *mode != Mode::Off)
    }

    fn read_gate(&mut self, gate: &str, settings: &Node) -> Result<(), Problem> {
        if !matches!(settings.content, Content::Mapping(_)) {
            self.modes.insert(gate.to_owned(), mode(settings)?);
            return Ok(());
        }
        let known: &[&str] = if gate == requirements::GATE {
            &["mode", "paths", "files", "pattern"]
        } else {
            &["mode", "paths"]
        };
        let mut chosen = None;
        for (field, value) in settings.fields(&format!("`{gate}`"), known)? {
            match field {
                "mode" => chosen = Some(mode(value)?),
                "paths" => {
                    for (path, value) in value.entries("`paths`")? {
                        self.add_rule(path, Some(gate.to_owned()), value)?;
                    }
                }
                // To say where the requirements are is to ask for the gate.
                _ => {
                    self.requirements.read(field, value)?;
                    chosen.get_or_insert(Mode::Warn);
                }
            }
        }
        self.modes.extend(chosen.map(|mode| (gate.to_owned(), mode)));
        Ok(())
    }

    fn read_paths(&mut self, paths: &Node, catalogue: &Catalogue<'_>) -> Result<(), Problem> {
        for rules in paths.one_or_many() {
            for (path, modes) in rules.entries("`paths`")? {
                let Content::Mapping(modes) = &modes.content else {
                    self.add_rule(path, None, modes)?;
                    continue;
                };
                for (gate, value) in modes.iter() {
                    self.add_rule(path, Some(gate_named(gate, catalogue)?), value)?;
                }
            }
        }
        Ok(())
    }

    fn add_rule(&mut self, path: &Node, gate: Option<String>, value: &Node) -> Result<(), Problem> {
        self.paths.push(PathRule { path: Pattern::read(path)?, gate, mode: mode(value)? });
        Ok(())
    }
}

fn gate_named(key: &Node, catalogue: &Catalogue<'_>) -> Result<String, Problem> {
    let found = catalogue.find(key.text("a gate's name")?);
    found.map(|gate| gate.name.to_owned()).map_err(|problem| Problem { place: Some(key.place()), ..problem })
}

pub fn mode_name(mode: Mode) -> &'static str {
    match mode {
        Mode::Off => "off",
        Mode::Warn => "warn",
        Mode::Block => "block",
    }
}

fn mode(node: &Node) -> Result<Mode, Problem> {
    let text = node.text("a mode")?;
    // A tool that reads YAML 1.1 writes `off` back as `false`.
    let name = text.to_lowercase().replace("false", "off");
    MODES.into_iter().find(|mode| mode_name(*mode) == name).ok_or_else(|| {
        node.problem(format!("there is no mode `{text}`{}", did_you_mean(text, MODES.map(mode_name))))
            .help("write `block` to fail the run, `warn` only to report, or `off`")
    })
}
