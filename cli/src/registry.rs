//! The adapters: those that are built in, and those that `claimant.yaml` registers.

use std::path::Path;
use std::sync::Arc;

use claimant_external::{Answers, External, ExternalRuntime, ExternalSyntax};
use claimant_languages::{Adapter, Adapters};
use claimant_workspace::config::Config;
use claimant_workspace::problem::Problem;
use claimant_workspace::registration::Registration;

pub struct Registry {
    /// The external ones come first, so that they own the files that they ask for.
    pub adapters: Adapters,
    externals: Vec<Arc<External>>,
}

impl Registry {
    /// Those in force in `folder`.
    pub fn load(folder: &Path, answers: Answers) -> Result<Self, Problem> {
        Self::load_where(folder, answers, |_| true)
    }

    pub fn load_where(
        folder: &Path,
        answers: Answers,
        mut is_wanted: impl FnMut(&Registration) -> bool,
    ) -> Result<Self, Problem> {
        let (config, built_in) = (Config::governing(folder)?, built_in());
        let mut externals: Vec<Arc<External>> = Vec::new();
        for registration in config.adapters.iter().filter(|it| is_wanted(it)) {
            let names = externals.iter().map(|external| external.name.as_str());
            let taken: Vec<_> = names.chain(built_in.iter().map(Adapter::name)).collect();
            externals.push(Arc::new(External::connect(registration, config.memory, answers, &taken)));
        }
        let adapt = |external: &Arc<External>| Adapter {
            syntax: Arc::new(ExternalSyntax(external.clone())),
            runtime: Arc::new(ExternalRuntime(external.clone())),
        };
        Ok(Self { adapters: Adapters(externals.iter().map(adapt).chain(built_in).collect()), externals })
    }

    /// Each adapter, and what is behind it if it is not built in.
    pub fn entries(&self) -> impl Iterator<Item = (&Adapter, Option<&External>)> {
        self.adapters
            .0
            .iter()
            .enumerate()
            .map(|(at, adapter)| (adapter, self.externals.get(at).map(Arc::as_ref)))
    }
}

/// Node can tell from its folders whether a package is installed and Python cannot, so Node is asked first.
pub fn built_in() -> [Adapter; 3] {
    [
        Adapter {
            syntax: Arc::new(claimant_typescript::TypeScriptSyntax),
            runtime: Arc::new(claimant_typescript::NodeRuntime),
        },
        Adapter {
            syntax: Arc::new(claimant_python::PythonSyntax),
            runtime: Arc::new(claimant_python::PythonRuntime),
        },
        Adapter {
            syntax: Arc::new(claimant_rust::RustSyntax),
            runtime: Arc::new(claimant_rust::RustRuntime),
        },
    ]
}
