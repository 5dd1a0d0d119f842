//! The `tests` and `grade` sections of `claimant.yaml`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use claimant_syntax::mutation::Operator;
use claimant_workspace::config::{Config, parse_percent};
use claimant_workspace::problem::{Problem, did_you_mean};
use claimant_workspace::project::Project;
use claimant_workspace::yaml::Node;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// Stands for the nine operators of Proof-Driven Development.
const PDD: &str = "pdd";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);
const TEST_FIELDS: [&str; 5] = ["framework", "command", "paths", "timeout", "projects"];

#[derive(Default)]
pub struct Settings {
    /// As a percentage.
    pub min: Option<f64>,
    pub operators: Vec<String>,
    exclude: Option<Gitignore>,
    tests: Tests,
    /// By each project's root.
    tests_by_project: Vec<(PathBuf, Tests)>,
}

/// How a project's tests are run.
#[derive(Clone, Debug, Default)]
pub struct Tests {
    pub framework: Option<String>,
    /// A line for the shell.
    pub command: Option<String>,
    /// From the project's root.
    pub paths: Vec<String>,
    timeout: Option<Duration>,
}

impl Settings {
    pub fn read(config: &Config) -> Result<Self, Problem> {
        let mut settings = Self::default();
        let Some(folder) = &config.folder else { return Ok(settings) };
        if let Some(grade) = config.section("grade") {
            for (field, value) in grade.fields("`grade`", &["min", "operators", "exclude"])? {
                match field {
                    "min" => {
                        settings.min =
                            Some(parse_percent(value.text("`min`")?).map_err(|why| value.problem(why))?)
                    }
                    "operators" => settings.operators = value.texts("`operators`")?,
                    _ => settings.exclude = Some(patterns(value, folder)?),
                }
            }
        }
        if let Some(tests) = config.section("tests") {
            let fields = tests.fields("`tests`", &TEST_FIELDS)?;
            settings.tests = Tests::default().with(&fields)?;
            for (_, projects) in fields.iter().filter(|(field, _)| *field == "projects") {
                for (name, own) in projects.entries("`projects`")? {
                    let root = folder.join(name.text("a project's folder")?).canonicalize();
                    let root =
                        root.map_err(|error| name.problem(format!("cannot open this project: {error}")))?;
                    let own = own.fields("a project's tests", &TEST_FIELDS[..4])?;
                    settings.tests_by_project.push((root, settings.tests.clone().with(&own)?));
                }
            }
        }
        Ok(settings)
    }

    pub fn tests_of(&self, project: &Project) -> &Tests {
        self.tests_by_project
            .iter()
            .find(|(root, _)| *root == project.root)
            .map_or(&self.tests, |(_, tests)| tests)
    }

    pub fn has_own_tests(&self, project: &Project) -> bool {
        self.tests_by_project.iter().any(|(root, _)| *root == project.root)
    }

    /// `file` is an absolute path.
    pub fn excludes(&self, file: &Path) -> bool {
        let patterns = self.exclude.as_ref().filter(|patterns| file.starts_with(patterns.path()));
        patterns.is_some_and(|patterns| patterns.matched_path_or_any_parents(file, false).is_ignore())
    }
}

impl Tests {
    /// For one run of them all.
    pub fn timeout(&self) -> Duration {
        self.timeout.unwrap_or(DEFAULT_TIMEOUT)
    }

    fn with(mut self, fields: &[(&str, &Node)]) -> Result<Self, Problem> {
        let has = |name| fields.iter().any(|(field, _)| *field == name);
        for (field, value) in fields {
            match *field {
                "command" if has("framework") || has("paths") => {
                    let problem = value.problem("`command` cannot stand beside `framework` or `paths`");
                    return Err(problem.help("a command chooses its own tests, so keep it or the others"));
                }
                "command" => {
                    (self.command, self.paths) = (Some(value.text("`command`")?.to_owned()), Vec::new())
                }
                "framework" => {
                    (self.framework, self.command) = (Some(value.text("`framework`")?.to_owned()), None)
                }
                "paths" => (self.paths, self.command) = (value.texts("`paths`")?, None),
                "timeout" => self.timeout = Some(value.seconds("`timeout`")?),
                _ => {}
            }
        }
        Ok(self)
    }
}

fn patterns(node: &Node, folder: &Path) -> Result<Gitignore, Problem> {
    let bad = |error: ignore::Error| node.problem(format!("`exclude` has a bad pattern: {error}"));
    let mut patterns = GitignoreBuilder::new(folder);
    for pattern in node.texts("`exclude`")? {
        patterns.add_line(None, &pattern).map_err(bad)?;
    }
    patterns.build().map_err(bad)
}

/// The operators that the names stand for. `in_use` are those of the mutants at hand, which an adapter may have made up.
pub fn operators_named<'a>(
    names: &'a [String],
    in_use: impl Iterator<Item = &'a str> + Clone,
) -> Result<Vec<String>, Problem> {
    let built_in = || Operator::ALL.iter().map(|operator| operator.name());
    let mut named = Vec::new();
    for name in names {
        if name == PDD {
            named.extend(Operator::of_pdd().iter().map(|operator| operator.name().to_owned()));
        } else if built_in().any(|known| known == name) || in_use.clone().any(|known| known == name) {
            named.push(name.clone());
        } else if name.contains(['/', '.']) {
            return Err(
                Problem::new(format!("there is no operator `{name}`")).help("put paths before `--operator`")
            );
        } else {
            let problem =
                Problem::new(format!("there is no operator `{name}`{}", did_you_mean(name, built_in())));
            let all = Vec::from_iter(built_in()).join(", ");
            return Err(problem.help(format!("the operators are {all}; `{PDD}` names the first nine")));
        }
    }
    Ok(named)
}
