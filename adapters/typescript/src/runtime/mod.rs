//! Running TypeScript and JavaScript: finds Node, and turns the project's files into code that its runner can load.

mod drafts;
mod environment;
mod lower;
mod marks;
mod modules;
mod packages;
mod patch;
mod probes;
mod statement;
#[cfg(test)]
mod tests;
mod transform;

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use claimant_workspace::runtime::{Dialect, Environment, ErrorSigns, ProjectSite, Runtime};
use claimant_workspace::testing::{Stage, Suite};

pub(crate) use self::drafts::Compiled;
pub(crate) use self::environment::{Node, embed, on_deep_stack, package_of, ran_out_of_memory};
pub(crate) use self::packages::lend;
pub(crate) use self::probes::{has_syntax_error, parse, probe};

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

    fn error_signs(&self) -> ErrorSigns {
        ErrorSigns {
            rejections: &["RangeError", "SyntaxError", "URIError"],
            too_large: &["Invalid string length", "Invalid array length"],
            ..ErrorSigns::default()
        }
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

    fn redirect(
        &self,
        stage: &Stage<'_>,
        _projects: &[ProjectSite<'_>],
        present: &Path,
    ) -> anyhow::Result<Vec<(&'static str, OsString)>> {
        packages::lend(present, stage.repository).context("cannot link the installed packages")?;
        Ok(Vec::new())
    }

    fn environment_of_copy(
        &self,
        site: &ProjectSite<'_>,
        present: &Path,
    ) -> anyhow::Result<Arc<dyn Environment>> {
        packages::lend(present, site.repository).context("cannot link the installed packages")?;
        self.environment(site)
    }

    fn suite_of_copy(
        &self,
        site: &ProjectSite<'_>,
        framework: Option<&str>,
        present: &Path,
    ) -> anyhow::Result<Option<Arc<dyn Suite>>> {
        packages::lend(present, site.repository).context("cannot link the installed packages")?;
        self.suite(site, framework)
    }
}
