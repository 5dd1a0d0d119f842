//! Builds harnesses around a copy of the user's crate, and tells their runners what to call.

mod answers;
mod builds;
mod cargo;
mod dependencies;
mod generate;
mod mirror;
mod plan;
mod probes;
mod toolchain;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use claimant_contract::{Frame, LiftedFile};
use claimant_workspace::runtime::{
    Dialect, Environment, ErrorSigns, Footing, Launch, LaunchContext, ProjectSite, Runtime,
};
use claimant_workspace::testing::{Builder, Stage};

use self::builds::Builds;
use self::toolchain::Toolchain;
use crate::manifest::MANIFEST;
use crate::model::Program;

const GRAMMAR: &str = "rust-proptest";
const ENGINE: &str = "proptest";

pub struct RustRuntime;

impl Runtime for RustRuntime {
    fn language(&self) -> &str {
        "rust"
    }

    fn manifests(&self) -> &[&str] {
        &[MANIFEST]
    }

    /// Cargo marks its build folders with the first, and vendored packages with the second.
    fn foreign_folders(&self) -> &[&str] {
        &["CACHEDIR.TAG", ".cargo-checksum.json"]
    }

    fn error_signs(&self) -> ErrorSigns {
        ErrorSigns { returned: Some("Err"), ..ErrorSigns::default() }
    }

    fn dialect(&self) -> Dialect {
        Dialect { doubles_only: false, keywords: false, engine: ENGINE, grammars: &[GRAMMAR] }
    }

    fn builder(&self) -> Option<Builder> {
        Some(Builder {
            build: "cargo test --no-run",
            test: "cargo test",
            did_not_compile: |output| output.contains("could not compile `"),
            ran_no_test: |output| {
                let results: Vec<_> =
                    output.lines().filter(|line| line.starts_with("test result: ")).collect();
                !results.is_empty() && results.iter().all(|result| result.contains(" 0 passed"))
            },
        })
    }

    fn redirect(
        &self,
        stage: &Stage<'_>,
        _projects: &[ProjectSite<'_>],
        _present: &Path,
    ) -> anyhow::Result<Vec<(&'static str, OsString)>> {
        Ok(vec![("CARGO_TARGET_DIR", stage.scratch.join("target").into())])
    }

    fn environment(&self, site: &ProjectSite<'_>) -> anyhow::Result<Arc<dyn Environment>> {
        let builds = Builds::new(Toolchain::find(site.root)?, site)?;
        Ok(Arc::new(RustEnvironment { root: site.root.to_owned(), builds, program: OnceLock::new() }))
    }
}

struct RustEnvironment {
    root: PathBuf,
    builds: Builds,
    program: OnceLock<Result<Program, String>>,
}

impl RustEnvironment {
    fn program(&self) -> Result<&Program, &String> {
        self.program.get_or_init(|| Program::load(&self.root).map_err(|error| format!("{error:#}"))).as_ref()
    }
}

impl Environment for RustEnvironment {
    fn footing(&self) -> Footing {
        self.builds.toolchain.footing.clone()
    }

    fn may_provide(&self, _key: &str) -> bool {
        false
    }

    /// Cargo needs the runner's source at a path that outlasts the run, so `prepare` unpacks it.
    fn runner_files(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    fn prepare(&self) -> anyhow::Result<()> {
        self.program().map_err(|why| anyhow::anyhow!("{why}"))?;
        self.builds.prepare_front()
    }

    fn launch(&self, _context: &LaunchContext<'_>) -> Launch {
        // Capturing one for every `anyhow::Error` is slow, and would put addresses in its text.
        let env = ["RUST_BACKTRACE", "RUST_LIB_BACKTRACE"].map(|name| (name.into(), "0".into()));
        Launch { program: self.builds.front(), args: Vec::new(), env: env.into() }
    }

    fn answer(&self, question: serde_json::Value) -> serde_json::Value {
        self.program()
            .map_or(serde_json::Value::Null, |program| answers::answer(program, &self.builds, question))
    }

    fn lift(&self, file: &Path) -> Option<LiftedFile> {
        self.program().ok().map(|program| crate::lift::lift(program, file))
    }

    fn locate(&self, frame: Frame) -> Frame {
        let Ok(program) = self.program() else { return frame };
        let (file, line) = self.builds.mirror.locate(program, Path::new(&frame.file), frame.line);
        Frame { file: file.to_string_lossy().into_owned(), line, ..frame }
    }

    fn ran_out_of_memory(&self, output: &str) -> bool {
        output.lines().rev().take(3).any(|line| line.starts_with("memory allocation of "))
    }
}
