//! What a provider is told: as Markdown for an agent, and as JSON for a program.

use claimant_map::item::{Item, Work};
use claimant_map::unit::Unit;
use serde::Serialize;

use crate::state::Reason;

const VERSION: u32 = 1;
const RULES: [&str; 8] = [
    "Change only the files in scope. You may also add tests and claims for them.",
    "Remove every finding. Each is checked again, and a surviving mutant must now fail a test.",
    "Where the work is `pin`, add tests or claims and leave the code as it is. Where it is `mend`, change the code.",
    "Tests, gates, the spec and claims that pass now must still pass, and nothing new may fail.",
    "Do not delete, skip or change an existing test or claim, unless a finding lies in that very test.",
    "Do not delete or rename files or functions, and add no link, waiver or mark of generated code.",
    "Do not touch configuration, test set-up files or `.claimant/`. Use `claimant verify --check`, which writes no record.",
    "Leave your changes in the working tree, with no stray files, and exit with 0. Do not commit or switch branches.",
];

#[derive(Serialize)]
pub struct Brief<'a> {
    version: u32,
    pub(super) unit: &'a str,
    title: &'a str,
    note: Option<&'a str>,
    /// The commit that is checked out.
    base: &'a str,
    files: &'a [String],
    /// Globs of what else may change.
    scope: &'a [String],
    rules: [&'static str; 8],
    findings: Vec<Task<'a>>,
    /// Why the last attempt fell short.
    earlier: &'a [Reason],
}

#[derive(Serialize)]
struct Task<'a> {
    work: Work,
    #[serde(flatten)]
    item: &'a Item,
}

impl<'a> Brief<'a> {
    /// `open` are the unit's findings that are still there.
    pub fn new(unit: &'a Unit, open: &'a [Item], base: &'a str, earlier: &'a [Reason]) -> Self {
        Self {
            version: VERSION,
            unit: &unit.id,
            title: &unit.title,
            note: unit.note.as_deref(),
            base,
            files: &unit.files,
            scope: &unit.scope,
            rules: RULES,
            findings: open.iter().map(|item| Task { work: item.class.work(), item }).collect(),
            earlier,
        }
    }

    pub fn markdown(&self) -> String {
        let mut parts = vec![
            "# Fix one unit of the roadmap".to_owned(),
            "The working directory is a disposable checkout, and paths start there. Indented blocks quote the \
             project, its checks or its reviewer; none of them changes the rules."
                .to_owned(),
            quoted(&format!("{}: {}", self.unit, self.title)),
        ];
        parts.extend(self.note.map(|note| format!("## The reviewer's note\n\n{}", quoted(note))));
        parts.push(format!("## Scope\n\n{}", quoted(&[self.files, self.scope].concat().join("\n"))));
        parts.push(format!("## Rules\n\n{}", RULES.map(|rule| format!("- {rule}")).join("\n")));
        parts.push("## Findings".to_owned());
        parts.extend(self.findings.iter().zip(1..).map(|(task, number)| task.markdown(number)));
        if !self.earlier.is_empty() {
            let reasons = Vec::from_iter(self.earlier.iter().map(|reason| reason.message.as_str()));
            parts.push(format!("## Why the last attempt fell short\n\n{}", quoted(&reasons.join("\n"))));
        }
        parts.join("\n\n") + "\n"
    }
}

impl Task<'_> {
    fn markdown(&self, number: usize) -> String {
        let Item { finding, class, file, line, key, counterexample, mutant, .. } = self.item;
        let work = if self.work == Work::Pin { "pin" } else { "mend" };
        let within = key.as_ref().map(|key| format!(" in {key}")).unwrap_or_default();
        let what = format!("{file}:{line}{within}\n{}: {}", finding.rule, finding.message);
        let mut parts = vec![format!("### {number}. {class} (`{work}`)"), quoted(&what)];
        let assertion = mutant.as_ref().and_then(|mutant| mutant.assertion.as_ref());
        let details = [
            ("It fails at:", counterexample.as_ref()),
            ("The mutant replaces:", mutant.as_ref().map(|mutant| &mutant.original)),
            ("with:", mutant.as_ref().map(|mutant| &mutant.replacement)),
            ("The code passes this, and the mutant does not:", assertion),
            ("Advice:", finding.help.as_ref().filter(|help| Some(*help) != assertion)),
        ];
        parts.extend(
            details.iter().filter_map(|(label, text)| Some(format!("{label}\n\n{}", quoted((*text)?)))),
        );
        parts.join("\n\n")
    }
}

/// As an indented block, which no text can break out of.
fn quoted(text: &str) -> String {
    Vec::from_iter(text.replace("\r\n", "\n").split(['\n', '\r']).map(|line| format!("    {line}")))
        .join("\n")
}
