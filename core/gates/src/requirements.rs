//! The requirement ids that documents define, for `trace-requirements`.

use std::collections::BTreeSet;

use claimant_workspace::problem::Problem;
use claimant_workspace::yaml::Node;
use regex::Regex;
use serde::Serialize;

use crate::policy::Pattern;
use crate::rules::words::Vocabulary;
use crate::rules::{Evidence, Requirement};
use crate::state::State;

pub const GATE: &str = "trace-requirements";
/// Any capitals before a number would take `UTF-8` and `SHA-256` for requirements.
const DEFAULT_PATTERN: &str = r"\b(?:[A-Z]+-)*(?:REQ|N?FR|SRS|AC)(?:-[A-Z]+)*-[0-9]+(?:\.[0-9]+)*\b";
const DEFAULT_NAMES: Vocabulary = Vocabulary("requirements spec specs specification prd srs");

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RequirementSource {
    /// If there are none: Markdown files whose name, or whose folder's, ends in a word like `requirements`.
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
        file.strip_suffix(".md").is_some_and(|path| path.split('/').any(|part| DEFAULT_NAMES.ends(part)))
    }

    /// Adds each id where it is defined, and drops the requirements that this state's files do not hold. One whose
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
        let mut found = Vec::new();
        for (file, text) in files.iter().zip(state.texts(&files)?) {
            let text =
                text.map_err(|why| Problem::new(format!("cannot read the requirements in {file}: {why}")))?;
            let held = given.iter().filter(|it| it.file == *file && text.contains(&it.id));
            let held = held.map(|it| {
                (
                    Standing::Defined,
                    ids_in(&it.id).into_iter().next().unwrap_or_else(|| it.id.clone()),
                    it.line,
                )
            });
            let lines = is_source(file).then(|| text.lines().zip(1..)).into_iter().flatten();
            let written = lines.flat_map(|(text, line)| {
                standings(text, ids_in(text)).map(move |(standing, id)| (standing, id, line))
            });
            found.extend(
                held.chain(written).map(|(standing, id, line)| {
                    (standing, Requirement { id, file: (*file).to_owned(), line })
                }),
            );
        }
        found.sort_by_key(|(standing, _)| *standing);
        let mut seen = BTreeSet::new();
        found.retain(|(standing, it)| seen.insert(it.id.clone()) && *standing != Standing::Withdrawn);
        evidence.requirements.extend(found.into_iter().map(|(_, requirement)| requirement));
        Ok(())
    }
}

/// What a line makes of an id. The first that any line gives it holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Defined,
    Withdrawn,
    Mentioned,
}

/// A line that opens with an id defines it, and only refers to any others, which may be long gone.
fn standings(line: &str, mut ids: Vec<String>) -> impl Iterator<Item = (Standing, String)> {
    let lead = ids.first().and_then(|id| line.split_once(id.as_str())).map_or("", |(lead, _)| lead);
    let standing = match lead.replace("[x]", "").contains(char::is_alphabetic) {
        true => Standing::Mentioned,
        false if lead.contains("~~") => Standing::Withdrawn,
        false => Standing::Defined,
    };
    if standing != Standing::Mentioned {
        ids.truncate(1);
    }
    ids.into_iter().map(move |id| (standing, id))
}
