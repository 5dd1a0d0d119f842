//! Running a TypeScript project's own tests, in vitest, jest or `node:test`.

mod drafter;
mod framework;
mod host;
mod learned;
mod marked;
mod messages;
mod node_files;
mod package_calls;
mod places;
mod script;
mod survey;
mod tester;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::Context;
use claimant_workspace::runtime::{Environment, Footing, ProjectSite};
use claimant_workspace::testing::{Stage, Suite, Tester};

use self::framework::Framework;
pub(crate) use self::framework::starts;
use self::host::Launcher;
use self::learned::Learned;
use self::script::Script;
use self::tester::NodeTester;
use crate::runtime::{Node, lend};

pub fn find(site: &ProjectSite<'_>, framework: Option<&str>) -> anyhow::Result<Option<Arc<dyn Suite>>> {
    let Some((framework, script)) = Framework::choose(site, framework)? else { return Ok(None) };
    let node = Node::find(site)?;
    let mut footing = node.footing();
    footing.paths.extend(framework.installation(site)?);
    Ok(Some(Arc::new(NodeSuite {
        framework,
        script,
        fallback: (framework == Framework::Vitest).then(|| framework::vitest_above(site)).flatten(),
        program: node.program,
        footing,
        repository: site.repository.to_owned(),
        files: site.files.to_vec(),
        learned: Arc::default(),
    })))
}

struct NodeSuite {
    framework: Framework,
    script: Script,
    /// For when `script` finds no tests, as in a workspace that configures them only at its root.
    fallback: Option<Script>,
    program: PathBuf,
    footing: Footing,
    repository: PathBuf,
    files: Vec<String>,
    learned: Arc<Mutex<Learned>>,
}

impl Suite for NodeSuite {
    fn framework(&self) -> &str {
        self.framework.name()
    }

    fn footing(&self) -> Footing {
        self.footing.clone()
    }

    fn start(&self, stage: &Stage<'_>) -> anyhow::Result<Box<dyn Tester>> {
        lend(&self.repository, stage.repository).context("cannot link the installed packages")?;
        let marked = marked::Marked::of(stage, self.framework)?;
        let launcher = Launcher::new(self, stage, marked.count())?;
        Ok(Box::new(NodeTester::new(launcher, marked, self.learned.clone())))
    }
}
