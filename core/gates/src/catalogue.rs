//! Every gate that has a mode: the built-in ones, those of adapters, and those that watch over `check` itself.

use claimant_languages::Adapters;
use claimant_workspace::problem::{Problem, did_you_mean};
use serde::Serialize;

use crate::rules::{GATES, Mode};

pub const SYNTAX_ERROR: &str = "syntax-error";
pub const BAD_WAIVER: &str = "bad-waiver";
pub const UNUSED_WAIVER: &str = "unused-waiver";

const UPKEEP: [(&str, Mode, &str, &str); 3] = [
    (
        SYNTAX_ERROR,
        Mode::Block,
        "A source file that does not parse, or cannot be read",
        "No gate can judge a file that it cannot read, so passing it would prove nothing. The other gates report \
         nothing in it until it is mended. If it is broken on purpose, as a test's input may be, list it under \
         `exclude` in `claimant.yaml`.",
    ),
    (
        BAD_WAIVER,
        Mode::Block,
        "A waiver with no reason, or one that names no known rule",
        "A waiver tells the next reader why the code is right as it stands. One without a reason waives nothing, and \
         no baseline holds this finding. Write `claimant-ignore[GATE]: reason`.",
    ),
    (
        UNUSED_WAIVER,
        Mode::Warn,
        "A waiver for a gate that finds nothing there",
        "It misleads the reader, and would hide the next fault to be written in that place. Delete it, or move it \
         to the line that it excuses.",
    ),
];

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Listed<'a> {
    pub name: &'a str,
    pub default: Mode,
    pub summary: &'a str,
    /// In Markdown.
    #[serde(skip)]
    pub explanation: &'a str,
    /// The adapter that brings it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adapter: Option<&'a str>,
}

impl Listed<'_> {
    /// Whether it guards the run itself, and so runs whichever gates are chosen.
    pub fn is_upkeep(&self) -> bool {
        UPKEEP.iter().any(|(name, ..)| *name == self.name)
    }
}

pub struct Catalogue<'a>(pub Vec<Listed<'a>>);

impl<'a> Catalogue<'a> {
    /// An adapter may report under the name of a built-in gate, whose mode then applies.
    pub fn of(adapters: &'a Adapters) -> Self {
        let listed = |(name, default, summary, explanation)| Listed {
            name,
            default,
            summary,
            explanation,
            adapter: None,
        };
        let built_in = GATES.iter().map(|gate| (gate.name, gate.default, gate.summary, gate.explanation));
        let mut gates: Vec<Listed<'a>> = built_in.chain(UPKEEP).map(listed).collect();
        for adapter in &adapters.0 {
            for own in adapter.syntax.gates() {
                if gates.iter().all(|gate| gate.name != own.name) {
                    let gate = listed((&own.name, Mode::Warn, &own.summary, &own.explanation));
                    gates.push(Listed { adapter: Some(adapter.name()), ..gate });
                }
            }
        }
        gates.sort_by_key(Listed::is_upkeep);
        Self(gates)
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.0.iter().map(|gate| gate.name)
    }

    pub fn find(&self, name: &str) -> Result<&Listed<'a>, Problem> {
        self.0.iter().find(|gate| gate.name == name).ok_or_else(|| {
            Problem::new(format!("there is no gate `{name}`{}", did_you_mean(name, self.names())))
                .help(format!("the gates are {}", Vec::from_iter(self.names()).join(", ")))
        })
    }
}
