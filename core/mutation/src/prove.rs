//! `prove`: whether each comparison with a limit is pinned by a test at that very limit.

use std::collections::HashMap;

use claimant_contract::{DefinitionKind, Value};
use claimant_languages::Adapters;
use claimant_syntax::mutation::Operator;
use claimant_syntax::{Index, Node};
use claimant_workspace::conclusion::Conclusion;
use claimant_workspace::finding::{Finding, Findings, Severity};
use claimant_workspace::problem::Problem;
use claimant_workspace::progress::Progress;
use claimant_workspace::project::Workspace;

use crate::batch::Run;
use crate::census;
use crate::grade::Options;
use crate::graded::Tried;
use crate::lessons::Effort;
use crate::mutant::{Mutant, Outcome};
use crate::settings::Settings;

/// The words that mark a name as that of a configured limit.
const LIMIT_WORDS: [&str; 17] = [
    "max",
    "min",
    "maximum",
    "minimum",
    "limit",
    "threshold",
    "cap",
    "capacity",
    "quota",
    "budget",
    "timeout",
    "ttl",
    "deadline",
    "cutoff",
    "tolerance",
    "ceiling",
    "maxsize",
];
const INDEX_NAMES: [&str; 7] = ["i", "j", "k", "idx", "index", "pos", "position"];

pub struct Proved {
    pub limits: Vec<Limit>,
    pub suppressed: usize,
}

/// A comparison with a limit, and what became of flipping it.
pub struct Limit {
    pub threshold: Threshold,
    pub tried: Tried,
}

#[derive(Clone, Debug)]
pub struct Threshold {
    /// As written.
    pub limit: String,
    /// What is compared with it, where that is known.
    pub compared: Option<String>,
    /// Its number, where that is known.
    pub value: Option<String>,
}

pub fn prove(
    workspace: &Workspace,
    adapters: &Adapters,
    options: &Options,
    progress: &dyn Progress,
) -> anyhow::Result<Proved> {
    let operators = vec![Operator::CmpBoundary.name().to_owned()];
    let options = Options { operators, effort: Effort::Full, ..options.clone() };
    let settings = Settings::read(&workspace.config)?;
    let mut mutants = census::take(workspace, adapters, &settings, &options)?;
    let mut thresholds = HashMap::new();
    for project in &workspace.projects {
        let index = census::index_of(project, adapters);
        for file in
            mutants.chunk_by(|one, other| one.file == other.file).filter(|it| it[0].project == project.name)
        {
            let subject = &file[0].mutant.subject;
            let tree = adapters
                .named(&subject.language)
                .and_then(|it| it.syntax.parse(&subject.file, &subject.source));
            for Tried { mutant, .. } in file {
                let found = match &tree {
                    Some(tree) => threshold(tree.root(), mutant, &index),
                    None => {
                        Some(Threshold { limit: mutant.original().to_owned(), compared: None, value: None })
                    }
                };
                thresholds.extend(found.map(|threshold| (mutant.id.clone(), threshold)));
            }
        }
    }
    mutants.retain(|tried| thresholds.contains_key(&tried.mutant.id));
    if mutants.is_empty() && options.since.is_none() {
        let problem = Problem::new("there is no comparison with a limit to prove");
        return Err(problem.help("`claimant grade --operator cmp-boundary` flips every comparison").into());
    }
    let graded = Run::new(workspace, adapters, &settings, &options, progress)?.judge(mutants)?;
    let limit = |tried: Tried| Some(Limit { threshold: thresholds.remove(&tried.mutant.id)?, tried });
    Ok(Proved {
        limits: graded.mutants.into_iter().filter_map(limit).collect(),
        suppressed: graded.suppressed.len(),
    })
}

fn threshold(root: Node<'_>, mutant: &Mutant, index: &Index) -> Option<Threshold> {
    let token = root.subtree().find(|it| !it.is_named() && it.bytes().end == mutant.mutation.end as usize)?;
    let (left, right) = (token.previous()?, token.next()?);
    let file = &mutant.subject.file;
    let is_constant = |name: &str| {
        index.find_from(file, name).is_some_and(|it| it.definition.kind == DefinitionKind::Constant)
    };
    let is_named = |side: Node<'_>| names(side).any(|name| names_a_limit(name) || is_constant(name));
    let is_literal = |side: Node<'_>| side.subtree().filter(is_leaf).all(|leaf| is_number(leaf.text()));
    let sides = [(right, left), (left, right)];
    let (limit, compared) = sides
        .into_iter()
        .find(|(limit, _)| is_literal(*limit))
        .or_else(|| sides.into_iter().find(|(limit, _)| is_named(*limit)))?;
    if is_literal(limit) && !is_named(compared) && counts_a_loop(token, compared) {
        return None;
    }
    let value =
        if is_literal(limit) { Some(limit.text().to_owned()) } else { value_of(index, file, limit.text()) };
    Some(Threshold { limit: limit.text().to_owned(), compared: Some(compared.text().to_owned()), value })
}

fn is_leaf(node: &Node<'_>) -> bool {
    node.is_named() && node.first_named().is_none()
}

fn is_number(text: &str) -> bool {
    text.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit())
}

/// The names in an operand, without those of the functions that it calls.
fn names(operand: Node<'_>) -> impl Iterator<Item = &str> {
    let is_called = |leaf: &Node<'_>| {
        leaf.field() == "function" || leaf.parent().is_some_and(|it| it.field() == "function")
    };
    operand
        .subtree()
        .filter(move |it| is_leaf(it) && it.kind().ends_with("identifier") && !is_called(it))
        .map(Node::text)
}

fn names_a_limit(name: &str) -> bool {
    let is_shouted =
        name.len() > 1 && name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
    let spaced: String = name
        .chars()
        .flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain(c.to_lowercase()))
        .collect();
    is_shouted || spaced.split(['_', '#']).any(|word| LIMIT_WORDS.contains(&word))
}

/// As in `for (let n = 0; n < 3; n++)` and `while i >= 0`.
fn counts_a_loop(token: Node<'_>, compared: Node<'_>) -> bool {
    let statement = token.ancestors().find(|it| it.field() == "condition").map_or("", Node::parent_kind);
    statement.starts_with("for") || (statement.starts_with("while") && INDEX_NAMES.contains(&compared.text()))
}

/// The number of a constant, if nothing else could be meant.
fn value_of(index: &Index, file: &str, name: &str) -> Option<String> {
    let constant = index.find_from(file, name).filter(|it| it.definition.kind == DefinitionKind::Constant)?;
    match constant.definition.constants.as_slice() {
        [value] if constant.definition.references.is_empty() => number(value),
        _ => None,
    }
}

fn number(value: &Value) -> Option<String> {
    serde_json::to_value(value).ok().filter(serde_json::Value::is_number).map(|number| number.to_string())
}

impl Limit {
    pub fn is_pinned(&self) -> bool {
        let outcome = self.tried.outcome();
        outcome.is_noticed() || outcome == Outcome::Equivalent
    }

    /// Such as "test with `total` exactly at `LIMIT` (100)".
    pub fn advice(&self) -> String {
        let Threshold { limit, compared, value } = &self.threshold;
        let value = value
            .as_ref()
            .filter(|value| *value != limit)
            .map(|value| format!(" ({value})"))
            .unwrap_or_default();
        match compared {
            Some(compared) => format!("test with `{compared}` exactly at `{limit}`{value}"),
            None => format!("test with both sides of `{limit}` equal"),
        }
    }
}

impl Proved {
    pub fn conclusion(&self) -> Conclusion {
        Conclusion::passed_if(self.limits.iter().all(Limit::is_pinned))
    }

    pub fn findings(&self) -> Findings {
        let (pinned, loose): (Vec<_>, Vec<_>) = self.limits.iter().partition(|limit| limit.is_pinned());
        let finding = |limit: &Limit| {
            let (tried, message) = (
                &limit.tried,
                format!("the limit `{}` is not pinned: {}", limit.threshold.limit, limit.advice()),
            );
            let Mutant { id, mutation, .. } = &tried.mutant;
            let finding = Finding::new(Severity::Error, &mutation.operator, Some(tried.place()), id, message);
            Finding { help: tried.difference().map(|it| it.assertion.clone()), ..finding }
        };
        let passed =
            pinned.iter().map(|limit| format!("{} {}", limit.tried.place(), limit.threshold.limit)).collect();
        Findings { source: "prove".into(), found: loose.into_iter().map(finding).collect(), passed }
    }
}
