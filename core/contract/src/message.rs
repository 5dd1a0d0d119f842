//! The exchange. Each message is one line of JSON: an object with one key, or a bare string.
//!
//! A subprocess reads requests from descriptor 3 and writes replies to descriptor 4, so the user's code keeps the
//! standard streams. Each request gets one final reply, which `progress`, `trying` and `ask` may precede.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Description, Domain, Failure, FileIndex, Inspected, Mutation, Probe, Probed, Reference, Reported, Site,
    Span, Symbol, Value, Witness,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// Always first. Answered by `hello`.
    Hello(Setup),
    /// Answered by `index`.
    Index { file: String, source: String },
    /// What the adapter's own gates find in the file. Answered by `findings`.
    Findings { file: String, source: String },
    /// The small changes that the file's tests ought to notice. Answered by `mutants`.
    Mutants { file: String, source: String },
    /// Imports the symbol's module and looks it up. Answered by `description`, `missing` or `failed`.
    Describe(Symbol),
    /// Imports a module: the symbol's own or, if it has none, the installed one that its name is the key of. Answered
    /// by `exports`, `missing` or `failed`.
    Exports(Symbol),
    /// Makes one call for each list of arguments, in order. Answered by `results`.
    Call {
        site: Arc<Site>,
        inputs: Vec<Vec<Value>>,
        /// Whether errors should carry their frames.
        trace: bool,
    },
    /// Up to `count` values from the engine, the same for the same seed. Answered by `drawn` or `failed`.
    Draw { domain: Domain, seed: u64, count: usize },
    /// Goes through the values that `draw` gives, asking `{"fails": VALUE}` of each, and has the engine shrink the
    /// first that gets `true`. Answered by `drawn`, holding the smallest if there is one, or `failed`.
    Find { domain: Domain, seed: u64, count: usize },
    /// Answered by `probed` or `failed`.
    Probe(Box<Probe>),
    /// These probes, all of one file's tests, will be asked next. A runner may run them together now and keep the
    /// answers. Answered by `ready`, or by `failed`, which changes nothing.
    Foresee(Vec<Probe>),
    /// Says what each name is now, running none of the user's code. Answered by `inspected`, or `failed` by a runner
    /// that takes no part in proofs.
    Inspect(Vec<Reference>),
    /// Starts to watch which lines of a function later calls reach, in place of any earlier watch. It must not change
    /// what they do. Answered by `reach`. This and `reach` go only to a runner with the capability `watch`.
    Watch { symbol: Symbol, span: Span },
    /// Answered by `reach`. A watch ends with `stop`, or by itself once nothing is unreached.
    Reach { stop: bool },
    /// Answered by `observed`.
    Observe,
    /// Forgets the user's modules and all that was observed. Answered by `reset`.
    Reset,
    /// The response to an `ask`.
    Answer(serde_json::Value),
}

/// [`Request::Call`] for a sender that keeps its inputs. There are too many to copy.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum BorrowedRequest<'a> {
    Call { site: &'a Site, inputs: &'a [Vec<Value>], trace: bool },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Setup {
    pub contract: u32,
    /// The project's root, which is also the working directory.
    pub root: String,
    /// The only folder that guarded code may write to, which is also `TMPDIR`.
    pub scratch: String,
    /// Whether effects are let through, and reported, rather than refused.
    pub allow_effects: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Hello(Hello),
    Index(FileIndex),
    Findings(Vec<Reported>),
    Mutants(Vec<Mutation>),
    Description(Box<Description>),
    /// The public functions of a module, and the public methods of its classes as `Class.method`.
    Exports(Vec<String>),
    /// The module, or the name in it, does not exist. These names do, at the step that failed.
    Missing(Vec<String>),
    /// The module did not import, or the engine could not draw.
    Failed(Failure),
    /// One value for each input. Where a call failed it is null, and `failures` has the position and the cause.
    Results {
        values: Vec<Value>,
        #[serde(default)]
        failures: Vec<(usize, Failure)>,
    },
    Drawn(Vec<Value>),
    Probed(Probed),
    Ready,
    Inspected(Vec<Inspected>),
    /// Null if nothing is being watched, or if watching was given up.
    Reach(Option<Reached>),
    Observed(Observed),
    /// Whether the process is now as good as a new one. If not, claimant replaces it.
    Reset(bool),
    /// A call has ended since the last message. Sent about ten times a second, it keeps a long batch from being
    /// taken for a hung call.
    Progress,
    /// A probe is about to run this input, which is a suspect if the runner is then lost. Null says that it is at
    /// other work, such as starting a test runner, to which the time limit of a call does not apply.
    Trying(Option<Witness>),
    /// A question for claimant, such as how to load a module. The runner waits for an `answer`.
    Ask(serde_json::Value),
    /// The runner gives up the request, and is of no further use.
    Quit(Quit),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Quit {
    /// The user's code ran past a limit on time that the runner keeps itself.
    Timeout,
    /// The same for memory, the stack included.
    Memory,
    /// The adapter itself went wrong, in the way described. That says nothing about any claim.
    Fault(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Hello {
    pub contract: u32,
    pub language: String,
    /// The interpreter's name and version.
    pub interpreter: String,
    /// The engine that `draw` would use, if the project has one installed.
    pub engine: Option<Engine>,
    /// The native grammars that `probe` reads.
    pub grammars: Vec<String>,
    /// The source files that it indexes, as patterns of `.gitignore`. Only an adapter that is not built in says this
    /// and what follows.
    pub files: Vec<String>,
    /// The names of the files that make a folder a project.
    pub manifests: Vec<String>,
    pub capabilities: Vec<Capability>,
    /// The gates that its `findings` may name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gates: Vec<OwnGate>,
    /// Its language has one type of number, the double.
    pub doubles_only: bool,
    /// Its calls take arguments by name. If not, claimant puts each in its position.
    pub keywords: bool,
    /// A command that answers in its place all but `index`, `findings` and `mutants`.
    /// It starts only if `claimant.yaml` allows it.
    pub runner: Vec<String>,
    /// The folder of functions for the conformance suite, from that of the adapter's own file.
    pub fixture: Option<String>,
}

/// A gate that an adapter brings. It warns unless `claimant.yaml` gives it another mode.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OwnGate {
    pub name: String,
    /// What it reports, in a line.
    #[serde(default)]
    pub summary: String,
    /// What `check --explain` prints, in Markdown.
    #[serde(default)]
    pub explanation: String,
}

/// What an adapter does beyond `hello`, `index` and `call`. Most are the name of a request that it answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Capability {
    Describe,
    Exports,
    Draw,
    Find,
    Probe,
    Observe,
    Reset,
    Watch,
    Findings,
    Mutants,
    /// It refuses effects while the user's code runs.
    Guard,
    /// The user's code has no way to have an effect.
    Sandboxed,
    /// One that a later version of the contract defines.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Engine {
    pub name: String,
    pub version: String,
}

/// How much of a watched function has run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Reached {
    /// The lines of its source that hold code which no call has reached, in order.
    pub unreached: Vec<u32>,
    /// The calls that were the first to reach some code, counted from 0 since the last `reach` was sent.
    pub firsts: Vec<usize>,
}

/// Everything outside its arguments that the user's code has depended on, since the start or the last `reset`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Observed {
    /// Absolute paths that were loaded, read, listed or looked for, found or not. The interpreter's own library and
    /// the scratch folder are left out.
    pub paths: Vec<String>,
    /// Absolute paths whose size, mode, owner or times were asked for. Equal content does not make these the same.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub examined: Vec<String>,
    /// The environment variables that were read, set or not.
    pub variables: Vec<String>,
    /// Whether the environment was read as a whole.
    pub all_variables: bool,
    /// Whether it used an allowed effect, or something else that these lists cannot capture.
    pub volatile: bool,
    /// How work that a call left behind has failed since the last `observe`, too late to be laid to that call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late_failure: Option<Failure>,
}
