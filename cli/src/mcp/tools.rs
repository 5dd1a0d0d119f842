//! The tools, and the command line that each call becomes. No argument can reach a flag that is not named here.

use std::collections::BTreeMap;
use std::sync::Arc;

use rmcp::handler::server::common::schema_for_input;
use rmcp::model::{JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub struct Tool {
    pub name: &'static str,
    description: &'static str,
    /// It runs none of the project's code, and writes nothing but the cache.
    read_only: bool,
    schema: fn() -> Result<Arc<JsonObject>, String>,
    pub words: fn(Value) -> anyhow::Result<Vec<String>>,
}

pub static TOOLS: [Tool; 7] = [
    tool::<Verify>(
        "verify",
        false,
        "Check the claims and update their records. A failure comes with its smallest input.",
    ),
    tool::<Try>("try", false, "Check one statement about a function, and record nothing."),
    tool::<Suggest>(
        "suggest",
        false,
        "Propose claims, try them, and list those that survive and any crashes.",
    ),
    tool::<Show>("show", true, "A function's intent, claims, counterexamples and history, as recorded."),
    tool::<Check>(
        "check",
        true,
        "Run the static gates: silent failures, leaks, untested limits, weak tests and more.",
    ),
    tool::<Grade>(
        "grade",
        false,
        "Mutate code, and list the changes that nothing notices, with assertions that would.",
    ),
    tool::<Touched>(
        "touched",
        true,
        "List the scenarios of the living spec that a change reached and nobody has reviewed.",
    ),
];

const fn tool<A: Arguments>(name: &'static str, read_only: bool, description: &'static str) -> Tool {
    Tool {
        name,
        description,
        read_only,
        schema: schema_for_input::<A>,
        words: |arguments| Ok(serde_json::from_value::<A>(arguments)?.words()),
    }
}

impl Tool {
    pub fn listed(&self) -> rmcp::model::Tool {
        let schema = (self.schema)().expect("every tool takes an object");
        let annotations =
            ToolAnnotations::new().read_only(self.read_only).destructive(false).open_world(false);
        rmcp::model::Tool::new(self.name, self.description, schema).with_annotations(annotations)
    }
}

trait Arguments: DeserializeOwned + JsonSchema + 'static {
    fn words(self) -> Vec<String>;
}

fn line(
    command: &str,
    flags: impl IntoIterator<Item = (&'static str, Option<String>)>,
    operands: Vec<String>,
) -> Vec<String> {
    let flags = flags.into_iter().filter_map(|(name, value)| Some(format!("--{name}={}", value?)));
    command.split(' ').map(str::to_owned).chain(flags).chain(["--".to_owned()]).chain(operands).collect()
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Verify {
    /// Keys such as `pricing.discounted`, `KEY::CLAIM`, or paths. With none, every claim.
    selectors: Vec<String>,
}

impl Arguments for Verify {
    fn words(self) -> Vec<String> {
        line("verify", [], self.selectors)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Try {
    /// The function's key, or a unique end of it.
    key: String,
    /// A Python expression in any language, with the function as `f`: `0 <= f(cents, pct) <= cents`.
    statement: String,
    /// Each variable's domain, such as `{"pct": "int[0, 100]"}`. The default is its parameter's type.
    #[serde(default)]
    domain: BTreeMap<String, String>,
    /// A condition that inputs must meet.
    premise: Option<String>,
}

impl Arguments for Try {
    fn words(self) -> Vec<String> {
        let domains = self.domain.iter().map(|(name, domain)| ("domain", Some(format!("{name}={domain}"))));
        line("try", domains.chain([("premise", self.premise)]), vec![self.key, self.statement])
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Suggest {
    /// Functions, modules or paths.
    selectors: Vec<String>,
}

impl Arguments for Suggest {
    fn words(self) -> Vec<String> {
        line("suggest", [], self.selectors)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Show {
    /// A function's key, or `KEY::CLAIM`. With none, a line for each claimed function.
    key: Option<String>,
}

impl Arguments for Show {
    fn words(self) -> Vec<String> {
        line("show", [], self.key.into_iter().collect())
    }
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Check {
    /// Files and folders to report on. With none, all.
    paths: Vec<String>,
    /// Only this gate.
    gate: Option<String>,
    /// Only what has come since this git revision, such as `HEAD`.
    since: Option<String>,
}

impl Arguments for Check {
    fn words(self) -> Vec<String> {
        line("check", [("gate", self.gate), ("since", self.since)], self.paths)
    }
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Grade {
    /// Files and folders to mutate. With none, all, which can be slow.
    paths: Vec<String>,
    /// What is asked to notice: `tests` (the default), `claims` or `both`.
    by: Option<String>,
    /// Only the lines changed since this git revision, such as `HEAD`.
    since: Option<String>,
}

impl Arguments for Grade {
    fn words(self) -> Vec<String> {
        line("grade", [("by", self.by), ("since", self.since)], self.paths)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Touched {
    /// The git revision to compare with. The default is where this branch left the default one.
    since: Option<String>,
    /// A key from the list, to get that requirement's scenarios with their claims and proofs.
    requirement: Option<String>,
}

impl Arguments for Touched {
    fn words(self) -> Vec<String> {
        line("spec touched", [("since", self.since), ("requirement", self.requirement)], Vec::new())
    }
}
