//! Which gates and files a run reports on, and in what mode.

use std::path::{Path, PathBuf};

use claimant_workspace::config::Config;
use claimant_workspace::problem::Problem;
use claimant_workspace::project::Workspace;

use crate::catalogue::Catalogue;
use crate::policy::Policy;
use crate::rules::Mode;

pub(crate) struct Scope {
    pub policy: Policy,
    /// The workspace's root as seen from the configuration's folder.
    pub lead: String,
    /// Those that run.
    pub gates: Vec<String>,
    /// Each as it was given, and from the workspace's root. If there are none, all files count.
    pub paths: Vec<(PathBuf, PathBuf)>,
}

impl Scope {
    pub fn new(
        workspace: &Workspace,
        config: &Config,
        catalogue: &Catalogue<'_>,
        chosen: &[String],
        paths: &[PathBuf],
    ) -> Result<Self, Problem> {
        let mut policy = Policy::of(config, catalogue)?;
        for name in chosen {
            catalogue.find(name)?;
            policy.modes.entry(name.clone()).and_modify(|mode| *mode = Mode::Warn.max(*mode));
        }
        let wanted = catalogue.0.iter().filter(|gate| {
            policy.uses(gate.name)
                && (chosen.is_empty() || gate.is_upkeep() || chosen.iter().any(|it| it == gate.name))
        });
        Ok(Self {
            gates: wanted.map(|gate| gate.name.to_owned()).collect(),
            lead: config.folder.as_ref().map(|folder| workspace.prefix_from(folder)).unwrap_or_default(),
            paths: paths
                .iter()
                .map(|path| Ok((path.clone(), from_root(path, workspace)?)))
                .collect::<Result<_, _>>()?,
            policy,
        })
    }

    pub fn runs(&self, gate: &str) -> bool {
        self.gates.iter().any(|name| name == gate)
    }

    pub fn holds(&self, file: &str) -> bool {
        self.paths.is_empty() || self.paths.iter().any(|(_, path)| Path::new(file).starts_with(path))
    }

    /// Off for what the run does not report on.
    pub fn mode(&self, gate: &str, file: &str) -> Mode {
        if self.runs(gate) && self.holds(file) {
            self.policy.mode_of(gate, &format!("{}{file}", self.lead))
        } else {
            Mode::Off
        }
    }
}

fn from_root(given: &Path, workspace: &Workspace) -> Result<PathBuf, Problem> {
    let path = workspace.start.join(given);
    // A file that is staged may be gone from the disk.
    let path = path.canonicalize().unwrap_or_else(|_| path.components().collect());
    path.strip_prefix(&workspace.root).map(Path::to_owned).map_err(|_| {
        Problem::new(format!("{} is outside {}", given.display(), workspace.root.display()))
            .help("run claimant in a folder that holds it, or name that folder with `-C`")
    })
}
