//! The requirement ids that documents define, for `trace-requirements`.

use std::collections::BTreeSet;

use claimant_workspace::problem::Problem;
use claimant_workspace::yaml::Node;
use regex::Regex;
use serde::Serialize;

use crate::policy::Pattern;
use crate::rules::{Evidence, Requirement};
use crate::state::State;

pub const GATE: &str = "trace-requirements";
/// Any capitals before a number would take `UTF-8` and `SHA-256` for requirements.
const DEFAULT_PATTERN: &str = r"\b(?:REQ|N?FR|SRS|AC)(?:-[A-Z]+)*-[0-9]+(?:\.[0-9]+)*\b";
const DEFAULT_NAMES: [&str; 4] = ["requirements", "spec", "specs", "specification"];

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RequirementSource {
    /// If there are none: Markdown files that are called, or lie in a folder called, `requirements` or `spec`.
    pub files: Vec<Pattern>,
    /// A regular expression. If it has a group called `id`, that is the id.
    pub pattern: String,
}

impl Default for RequirementSource {
    fn default() -> Self {
        Self { files: Vec::new(), pattern: DEFAULT_PATTERN.to_owned() }
    }
}

impl RequirementSource {
    pub(crate) fn read(&mut self, field: &str, value: &Node) -> Result<(), Problem> {
        if field == "files" {
            self.files = value.one_or_many().iter().map(Pattern::read).collect::<Result<_, _>>()?;
            return Ok(());
        }
        self.pattern = value.text("`pattern`")?.to_owned();
        match Regex::new(&self.pattern) {
            Ok(regex) if regex.is_match("") => Err(value.problem("`pattern` matches the empty text")),
            Ok(_) => Ok(()),
            Err(error) => Err(value.problem(format!("`pattern` is not a regular expression: {error}"))),
        }
    }

    fn holds(&self, file: &str) -> bool {
        if !self.files.is_empty() {
            return self.files.iter().any(|pattern| pattern.matches(file));
        }
        let is_telling = |part: &str| DEFAULT_NAMES.iter().any(|name| part.eq_ignore_ascii_case(name));
        file.strip_suffix(".md").is_some_and(|path| path.split('/').any(is_telling))
    }

    /// Adds each id where it first appears, and drops the requirements that this state's files do not hold. One whose
    /// name has an id goes by that. `lead` is the workspace's root as seen from the configuration's folder.
    pub(crate) fn add_to(
        &self,
        evidence: &mut Evidence,
        state: &State<'_>,
        lead: &str,
    ) -> anyhow::Result<()> {
        let regex = Regex::new(&self.pattern)?;
        let ids_in = |text: &str| -> Vec<String> {
            let found = regex.captures_iter(text).filter_map(|groups| groups.name("id").or(groups.get(0)));
            found.map(|id| id.as_str().to_owned()).collect()
        };
        let traced_ids: Vec<_> = evidence.traced.iter().flat_map(|name| ids_in(name)).collect();
        evidence.traced.extend(traced_ids);

        let given = std::mem::take(&mut evidence.requirements);
        let is_source =
            |path: &str| self.holds(&format!("{lead}{path}")) && state.authorship.by_path(path).is_none();
        let named: BTreeSet<_> = given.iter().map(|requirement| requirement.file.as_str()).collect();
        let paths = state.files.iter().map(|file| file.path.as_str());
        let files: Vec<_> = paths.filter(|path| is_source(path) || named.contains(path)).collect();
        let mut seen = BTreeSet::new();
        for (file, text) in files.iter().zip(state.texts(&files)?) {
            let text =
                text.map_err(|why| Problem::new(format!("cannot read the requirements in {file}: {why}")))?;
            let held = given.iter().filter(|it| it.file == *file && text.contains(&it.id));
            let held =
                held.map(|it| (ids_in(&it.id).into_iter().next().unwrap_or_else(|| it.id.clone()), it.line));
            let lines = is_source(file).then(|| text.lines().zip(1..)).into_iter().flatten();
            let written = lines.flat_map(|(text, line)| ids_in(text).into_iter().map(move |id| (id, line)));
            for (id, line) in held.chain(written).filter(|(id, _)| seen.insert(id.clone())) {
                evidence.requirements.push(Requirement { id, file: (*file).to_owned(), line });
            }
        }
        Ok(())
    }
}
