//! `claimant adapter list`, `new` and `test`.

use std::path::{Path, PathBuf};

use claimant_conformance::fixture::{self, Fixture};
use claimant_conformance::{Subject, Tested, check_adapter, check_records, conclusion};
use claimant_contract::Capability;
use claimant_external::{Answers, Scaffold};
use claimant_languages::Adapter;
use claimant_wasm_host::scaffold as plugin;
use claimant_workspace::conclusion::Conclusion;
use claimant_workspace::config::CONFIG_FILE;
use claimant_workspace::problem::{Problem, did_you_mean};

use crate::args::Format;
use crate::registry::Registry;
use crate::report::adapter::Listed;
use crate::report::{self, style::printable};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show the built-in adapters and those of claimant.yaml
    List,
    /// Write a working adapter to start from, in the folder NAME
    New(New),
    /// Run the conformance suite on an adapter, or on any tool's records
    Test(Test),
}

#[derive(clap::Args)]
pub struct New {
    /// The language's name
    name: String,

    /// A script that claimant starts [default]
    #[arg(long, conflicts_with = "wasm")]
    subprocess: bool,

    /// A sandboxed plugin, in Rust
    #[arg(long)]
    wasm: bool,
}

#[derive(clap::Args)]
pub struct Test {
    /// An adapter's name, or a folder whose claimant.yaml registers one
    #[arg(required_unless_present = "records")]
    name: Option<String>,

    /// Run only this level, or this LEVEL/CASE
    #[arg(long = "case", value_name = "CASE")]
    cases: Vec<String>,

    /// Take the functions to call from this folder
    #[arg(long, value_name = "DIR")]
    fixture: Option<PathBuf>,

    /// Check this file or folder of CDD records instead
    #[arg(long, value_name = "PATH", conflicts_with_all = ["name", "cases", "fixture"])]
    records: Option<PathBuf>,
}

impl Command {
    pub fn run(&self, folder: &Path, format: Format) -> anyhow::Result<Conclusion> {
        match self {
            Self::List => list(folder, format),
            Self::New(new) => new.run(folder, format),
            Self::Test(test) => {
                let tested = test.run(folder)?;
                report::print(format, || report::adapter::cases(&tested), || report::adapter::json(&tested))?;
                Ok(conclusion(&tested))
            }
        }
    }
}

fn list(folder: &Path, format: Format) -> anyhow::Result<Conclusion> {
    let registry = Registry::load(folder, Answers::Fresh)?;
    let listed: Vec<_> =
        registry.entries().map(|(adapter, external)| Listed::new(adapter, external)).collect();
    report::print(format, || report::adapter::list(&listed), || serde_json::json!({"adapters": listed}))?;
    Ok(if listed.iter().any(|it| it.problem.is_some()) {
        Conclusion::CouldNotRun
    } else {
        Conclusion::Passed
    })
}

impl New {
    fn run(&self, folder: &Path, format: Format) -> anyhow::Result<Conclusion> {
        let (name, built_in) = (&self.name, crate::registry::built_in());
        let (scaffold, build) = if self.wasm {
            let scaffold = Scaffold { files: plugin::files(name), registration: plugin::REGISTRATION };
            (scaffold, format!("(cd {name} && {})\n  ", plugin::BUILD))
        } else {
            (Scaffold::script(name, fixture::PYTHON), String::new())
        };
        let paths = scaffold.write(folder, name, &built_in.each_ref().map(Adapter::name))?;
        let done = format!(
            "wrote {name}/, which {name}/{CONFIG_FILE} registers; check it with\n  {build}claimant adapter test {name}"
        );
        report::print(
            format,
            || printable(&done) + "\n",
            || serde_json::json!({"done": done, "files": paths}),
        )?;
        Ok(Conclusion::Passed)
    }
}

impl Test {
    fn run(&self, folder: &Path) -> anyhow::Result<Vec<Tested>> {
        if let Some(records) = &self.records {
            return check_records(&folder.join(records), records);
        }
        let name = self.name.as_deref().unwrap_or_default();
        let mut registry = Registry::load(folder, Answers::Fresh)?;
        let is_folder =
            registry.adapters.named(name).is_none() && folder.join(name).join(CONFIG_FILE).is_file();
        if is_folder {
            registry = Registry::load(&folder.join(name), Answers::Fresh)?;
        }
        let found = registry
            .entries()
            .find(|(it, external)| if is_folder { external.is_some() } else { it.name() == name });
        let (adapter, external) = found.ok_or_else(|| no_such_adapter(&registry, name))?;
        if let Some(fault) = adapter.syntax.fault() {
            return Err(Problem::new(fault).into());
        }
        let fixture =
            self.fixture.as_ref().map(|fixture| folder.join(fixture)).or(external.map(|it| it.fixture()));
        let subject = Subject {
            adapter,
            fixture: &fixture.map_or_else(|| Ok(Fixture::built_in(name)), |it| Fixture::read(&it))?,
            sandboxed: external.is_some_and(|it| it.capabilities().contains(&Capability::Sandboxed)),
            packages: &folder.canonicalize()?,
        };
        check_adapter(&subject, &self.cases)
    }
}

/// One that does not work has not said its name.
fn no_such_adapter(registry: &Registry, name: &str) -> Problem {
    let names = || registry.adapters.0.iter().map(|adapter| adapter.name());
    let problem = Problem::new(format!("there is no adapter `{name}`{}", did_you_mean(name, names())));
    let known = format!("the adapters here are {}", names().collect::<Vec<_>>().join(", "));
    problem.help(registry.adapters.fault().map_or(known, str::to_owned))
}
