//! Running TypeScript and JavaScript: finds Node, and turns the project's files into code that its runner can load.

mod environment;
mod lower;
mod marks;
mod modules;
mod packages;
mod patch;
mod statement;
#[cfg(test)]
mod tests;
mod transform;

use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use claimant_workspace::runtime::{Dialect, Environment, ProjectSite, Runtime};
use claimant_workspace::testing::Suite;

pub struct NodeRuntime;

impl Runtime for NodeRuntime {
    fn language(&self) -> &str {
        "typescript"
    }

    fn manifests(&self) -> &[&str] {
        &["package.json"]
    }

    fn foreign_folders(&self) -> &[&str] {
        &["node_modules"]
    }

    fn dialect(&self) -> Dialect {
        Dialect { doubles_only: true, keywords: false, engine: "fast-check", grammars: &["js-fast-check"] }
    }

    fn suite(
        &self,
        site: &ProjectSite<'_>,
        framework: Option<&str>,
    ) -> anyhow::Result<Option<Arc<dyn Suite>>> {
        crate::suite::find(site, framework)
    }

    fn environment(&self, site: &ProjectSite<'_>) -> anyhow::Result<Arc<dyn Environment>> {
        Ok(Arc::new(environment::Node::find(site)?))
    }

    fn environment_of_copy(
        &self,
        site: &ProjectSite<'_>,
        present: &Path,
    ) -> anyhow::Result<Arc<dyn Environment>> {
        packages::lend(present, site.repository).context("cannot link the installed packages")?;
        self.environment(site)
    }
}
