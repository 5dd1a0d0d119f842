//! `claimant.yaml`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::files::read_text;
use crate::problem::{Place, Problem, did_you_mean};
use crate::project::folders_above;
use crate::registration::Registration;
use crate::yaml::{self, Node};

pub const CONFIG_FILE: &str = "claimant.yaml";
pub const EMBEDDED_ENGINE: &str = "proptest";
pub const MAX_TRIALS: u64 = 100_000_000;

const FIELDS: [&str; 9] =
    ["engine", "solver", "trials", "seed", "timeout", "memory", "exclude", "coverage", "adapters"];
/// The fields that the feature of the same name reads for itself.
const SECTIONS: [&str; 7] = ["tests", "grade", "gates", "spec", "map", "remediate", "ci"];
const MEGABYTE: u64 = 1024 * 1024;

#[derive(Clone, Debug)]
pub struct Config {
    /// The engines that are pinned. A language with none here uses its own if that is installed.
    pub engines: Vec<String>,
    /// Where they are pinned.
    pub engines_place: Place,
    pub solver: SolverChoice,
    pub trials: usize,
    pub seed: u64,
    /// For one call.
    pub timeout: Duration,
    /// For one runner, in bytes.
    pub memory: u64,
    /// Patterns as in `.gitignore`.
    pub exclude: Vec<String>,
    /// The least claim coverage that passes, as a percentage.
    pub min_coverage: Option<f64>,
    pub adapters: Vec<Registration>,
    /// The folder of the file, which its paths start from.
    pub folder: Option<PathBuf>,
    pub sections: BTreeMap<String, Node>,
    /// The fields that stand in the file, even with nothing under them.
    pub stated: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum SolverChoice {
    IfInstalled,
    Pinned,
    Off,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            engines: Vec::new(),
            engines_place: Place::default(),
            solver: SolverChoice::IfInstalled,
            trials: 1000,
            seed: 0,
            timeout: Duration::from_secs(10),
            memory: 2048 * MEGABYTE,
            exclude: Vec::new(),
            min_coverage: None,
            adapters: Vec::new(),
            folder: None,
            sections: BTreeMap::new(),
            stated: BTreeSet::new(),
        }
    }
}

impl Config {
    /// Refuses a pinned engine that is neither the embedded one nor among those of the adapters.
    pub(crate) fn check_engines(&self, of_adapters: &[String]) -> Result<(), Problem> {
        let known: BTreeSet<_> = of_adapters.iter().map(String::as_str).chain([EMBEDDED_ENGINE]).collect();
        let Some(name) = self.engines.iter().find(|name| !known.contains(name.as_str())) else {
            return Ok(());
        };
        let message = format!("there is no engine `{name}`{}", did_you_mean(name, known.iter().copied()));
        Err(self
            .engines_place
            .problem(message)
            .help(format!("the engines are {}", Vec::from_iter(known).join(", "))))
    }

    /// The nearest at or above `start`.
    pub fn governing(start: &Path) -> Result<Self, Problem> {
        let start = start.canonicalize();
        let above = start.as_deref().map(folders_above).unwrap_or_default();
        Self::folder_among(&above).map_or_else(|| Ok(Self::default()), Self::read)
    }

    pub(crate) fn folder_among<'a>(folders: &[&'a Path]) -> Option<&'a Path> {
        folders.iter().copied().find(|folder| folder.join(CONFIG_FILE).is_file())
    }

    pub fn read(folder: &Path) -> Result<Self, Problem> {
        Self::parse(folder, &read_text(folder, CONFIG_FILE)?)
    }

    pub fn section(&self, name: &str) -> Option<&Node> {
        debug_assert!(SECTIONS.contains(&name));
        self.sections.get(name)
    }

    pub fn parse(folder: &Path, text: &str) -> Result<Self, Problem> {
        let mut config = Self { folder: Some(folder.to_owned()), ..Self::default() };
        let known = [FIELDS.as_slice(), &SECTIONS].concat();
        let (documents, mut seen) = (yaml::parse(CONFIG_FILE, text, 1)?, BTreeSet::new());
        for document in &documents {
            for (field, _) in document.entries("the configuration")? {
                config.stated.insert(field.text("a field's name")?.to_owned());
            }
            for (field, value) in document.fields("the configuration", &known)? {
                if !seen.insert(field) {
                    let twice = value.problem(format!("`{field}` is also set in an earlier document"));
                    return Err(twice.help("merge the two into one"));
                }
                match field {
                    "engine" => {
                        (config.engines, config.engines_place) = (value.texts("`engine`")?, value.place())
                    }
                    "solver" => config.solver = solver(value)?,
                    "trials" => config.trials = value.count("`trials`", 1..=MAX_TRIALS)? as usize,
                    "seed" => config.seed = value.count("`seed`", 0..=u64::MAX)?,
                    "timeout" => config.timeout = value.seconds("`timeout`")?,
                    "coverage" => config.min_coverage = minimum(value)?,
                    "adapters" => config.adapters = Registration::read_all(value, folder)?,
                    "memory" => {
                        config.memory = value.count("`memory`, in megabytes,", 64..=1 << 30)? * MEGABYTE
                    }
                    "exclude" => config.exclude = value.texts("`exclude`")?,
                    section => drop(config.sections.insert(section.to_owned(), value.clone())),
                }
            }
        }
        Ok(config)
    }
}

pub fn parse_percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.strip_suffix('%').unwrap_or(text).parse().ok();
    percent.filter(|percent| (0.0..=100.0).contains(percent)).ok_or("a percentage is a number from 0 to 100")
}

fn minimum(node: &Node) -> Result<Option<f64>, Problem> {
    let read = |(_, min): &(&str, &Node)| parse_percent(min.text("`min`")?).map_err(|why| min.problem(why));
    node.fields("`coverage`", &["min"])?.first().map(read).transpose()
}

fn solver(node: &Node) -> Result<SolverChoice, Problem> {
    match node.text("`solver`")? {
        "auto" => Ok(SolverChoice::IfInstalled),
        "z3" => Ok(SolverChoice::Pinned),
        "off" | "none" | "false" => Ok(SolverChoice::Off),
        other => Err(node
            .problem(format!("there is no solver `{other}`"))
            .help("write `z3` to require it, `off` to do without, or `auto` to use it if it is installed")),
    }
}
