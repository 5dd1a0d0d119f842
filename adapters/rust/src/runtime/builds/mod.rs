//! Builds each harness at most once a run, and only if what it is made from has changed.
//!
//! Everything is in the user's cache. Projects share one build folder, and take turns in it.

mod compile;
mod front;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::{env, fs};

use anyhow::Context;
use claimant_contract::Observed;
use claimant_workspace::basis::stamp;
use claimant_workspace::cache::{digest, user_folder};
use claimant_workspace::files::lock_folder;
use claimant_workspace::runtime::ProjectSite;
use serde::{Deserialize, Serialize};

use super::cargo::{self, Built};
use super::dependencies::Conduct;
use super::mirror::Mirror;
use super::plan::Plan;
use super::probes::Probe;
use super::toolchain::Toolchain;
use crate::manifest::MANIFEST;
use crate::model::Program;

const LOCK_FILE: &str = "Cargo.lock";

/// A built harness, as it is remembered beside its executable.
#[derive(Default, Serialize, Deserialize)]
pub struct Harness {
    pub executable: PathBuf,
    /// Why the compiler rejected each entry that had to be left out.
    pub rejected: BTreeMap<String, String>,
    pub packages: BTreeMap<String, Conduct>,
    /// What the build read beyond its plan.
    files: BTreeSet<PathBuf>,
    variables: BTreeSet<String>,
    /// A hash of the plan, the toolchain and those.
    basis: String,
}

#[derive(Clone)]
pub enum Unbuilt {
    /// The user's code does not compile.
    Code(String),
    Statement(String),
    Other(String),
}

impl From<anyhow::Error> for Unbuilt {
    fn from(error: anyhow::Error) -> Self {
        Self::Other(format!("{error:#}"))
    }
}

type Outcome = Result<Arc<Harness>, Unbuilt>;

pub struct Builds {
    pub toolchain: Toolchain,
    pub mirror: Mirror,
    root: PathBuf,
    repository: PathBuf,
    shared: PathBuf,
    own: PathBuf,
    runner: PathBuf,
    /// A hash of the toolchain's files and variables.
    tools: String,
    front: OnceLock<Result<(), String>>,
    harnesses: Mutex<HashMap<String, Arc<OnceLock<Outcome>>>>,
}

impl Builds {
    pub fn new(toolchain: Toolchain, site: &ProjectSite<'_>) -> anyhow::Result<Self> {
        let shared = user_folder()?.join("rust");
        let own = shared.join("projects").join(digest(&site.root.as_os_str()));
        let files: Vec<_> = toolchain.footing.paths.iter().map(|path| stamp(path)).collect();
        let variables: Vec<_> =
            toolchain.footing.variables.iter().map(|name| (name, env::var_os(name))).collect();
        Ok(Self {
            tools: digest(&(files, variables)),
            toolchain,
            mirror: Mirror::inside(&own),
            root: site.root.to_owned(),
            repository: site.repository.to_owned(),
            runner: shared.join("runners").join(digest(&front::RUNNER_FILES)),
            shared,
            own,
            front: OnceLock::new(),
            harnesses: Mutex::default(),
        })
    }

    /// The threads of one run queue among themselves, so that only another run is ever waited for aloud.
    fn take_turn(&self) -> anyhow::Result<(fs::File, MutexGuard<'static, ()>)> {
        static QUEUE: Mutex<()> = Mutex::new(());
        let place = QUEUE.lock().unwrap_or_else(PoisonError::into_inner);
        fs::create_dir_all(&self.shared).with_context(|| format!("cannot make {}", self.shared.display()))?;
        Ok((lock_folder(&self.shared)?, place))
    }

    fn cargo(&self, manifest: &Path, arguments: &[String]) -> anyhow::Result<Built> {
        cargo::build(&self.toolchain.cargo, &self.root, manifest, &self.shared.join("target"), arguments)
    }

    pub fn harness(&self, program: &Program, krate: usize, probe: Option<&Probe>) -> Outcome {
        let property = probe.map(|probe| {
            (program.modules[probe.module].file.as_os_str(), &probe.registration, &probe.statement)
        });
        let name = digest(&(program.crates[krate].target.root.as_os_str(), property));
        let slot = self
            .harnesses
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(name.clone())
            .or_default()
            .clone();
        let obtain = || {
            let plan = Plan::new(program, krate, probe, &self.mirror, &self.runner);
            let record = self.own.join(name).with_extension("json");
            let recall = || {
                let harness: Harness = serde_json::from_slice(&fs::read(&record).ok()?).ok()?;
                (harness.basis == self.basis(&plan, &harness) && harness.executable.is_file())
                    .then_some(harness)
            };
            recall().map_or_else(|| self.build(program, &plan, &record), Ok).map(Arc::new)
        };
        slot.get_or_init(obtain).clone()
    }

    /// Adds all that the harnesses were made from.
    pub fn observe(&self, program: &Program, observed: &mut Observed) {
        let manifests = program.packages.iter().flat_map(|it| it.workspace.iter().chain([&it.manifest]));
        let mut paths: BTreeSet<_> =
            manifests.flat_map(|it| [it.folder.join(MANIFEST), it.folder.join(LOCK_FILE)]).collect();
        paths.extend(program.sources.keys().cloned());
        paths.extend(program.packages.iter().flat_map(|it| {
            [it.manifest.folder.join("build.rs"), it.manifest.folder.join(it.manifest.library_root())]
        }));
        paths.extend(program.packages.iter().filter_map(|it| it.manifest.build_script()));
        for outcome in self
            .harnesses
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .values()
            .filter_map(|slot| slot.get())
        {
            match outcome {
                Ok(harness) => {
                    paths.extend(harness.files.iter().cloned());
                    observed.variables.extend(harness.variables.iter().cloned());
                }
                Err(Unbuilt::Statement(_)) => {}
                Err(_) => observed.volatile = true,
            }
        }
        observed.paths.extend(paths.iter().map(|path| path.to_string_lossy().into_owned()));
    }

    fn basis(&self, plan: &Plan, harness: &Harness) -> String {
        let generated: Vec<_> =
            plan.generated.values().flat_map(|(_, lines)| lines).map(|line| &line.code).collect();
        let lock = plan.top.join(LOCK_FILE);
        let read: Vec<_> = harness.files.iter().chain([&lock]).map(|file| content(file)).collect();
        let variables: Vec<_> = harness.variables.iter().map(env::var_os).collect();
        digest(&(
            &self.tools,
            plan.files.values().collect::<Vec<_>>(),
            generated,
            &plan.arguments,
            read,
            variables,
        ))
    }
}

/// Keeps an executable outside the build folder. Making a link, unlike a copy, opens no descriptor for writing that
/// another thread's child could inherit, which would keep it from starting.
fn install(executable: &Path, place: &Path) -> anyhow::Result<()> {
    let draft = place.with_extension("new");
    let _ = fs::remove_file(&draft);
    fs::hard_link(executable, &draft)
        .and_then(|()| fs::rename(&draft, place))
        .context("cannot keep the harness")
}

fn content(path: &Path) -> Option<String> {
    fs::read(path).ok().map(|bytes| digest(&bytes))
}
