//! The general path: any command as a suite of one test, whose lines cannot be seen.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use claimant_languages::Adapter;
use claimant_workspace::command::{self, Limits};
use claimant_workspace::process::Lost;
use claimant_workspace::project::{Project, Workspace};
use claimant_workspace::runtime::{Footing, ProjectSite, Runtime};
use claimant_workspace::testing::{Builder, Change, Order, Ran, Stage, Suite, Survey, Test, Tester};

pub const FRAMEWORK: &str = "command";
const QUOTED_LINES: usize = 20;

pub struct CommandSuite {
    /// None for the language's own.
    line: Option<String>,
    runtime: Arc<dyn Runtime>,
    repository: PathBuf,
    /// The root and the files of each project in its language.
    projects: Vec<(PathBuf, Vec<String>)>,
    footing: Footing,
    programs: Vec<PathBuf>,
    timeout: Duration,
}

impl CommandSuite {
    pub fn new(
        workspace: &Workspace,
        project: &Project,
        adapter: &Adapter,
        line: Option<String>,
        timeout: Duration,
    ) -> Self {
        // The command may well bring an interpreter of its own.
        let environment = project.environment(&*adapter.runtime).ok();
        let mut projects: Vec<_> = workspace.projects.iter().filter(|it| adapter.is_used_in(it)).collect();
        projects.sort_by_key(|other| other.name != project.name);
        Self {
            line,
            runtime: adapter.runtime.clone(),
            repository: project.repository.clone(),
            projects: projects.iter().map(|it| (it.root.clone(), it.files.clone())).collect(),
            footing: environment.as_ref().map(|it| it.footing()).unwrap_or_default(),
            programs: environment.map(|it| it.program_folders()).unwrap_or_default(),
            timeout,
        }
    }
}

impl Suite for CommandSuite {
    fn framework(&self) -> &str {
        FRAMEWORK
    }

    fn footing(&self) -> Footing {
        self.footing.clone()
    }

    fn start(&self, stage: &Stage<'_>) -> anyhow::Result<Box<dyn Tester>> {
        let staged =
            |root: &PathBuf| stage.repository.join(root.strip_prefix(&self.repository).unwrap_or(root));
        let roots: Vec<_> = self.projects.iter().map(|(root, _)| staged(root)).collect();
        let sites = roots.iter().zip(&self.projects).map(|(root, (_, files))| ProjectSite {
            root,
            repository: stage.repository,
            files,
        });
        let mut variables = self.runtime.redirect(stage, &Vec::from_iter(sites), &self.repository)?;
        let inherited = env::var_os("PATH").unwrap_or_default();
        variables.push((
            "PATH",
            env::join_paths(self.programs.iter().cloned().chain(env::split_paths(&inherited)))?,
        ));
        let builder = self.runtime.builder();
        Ok(Box::new(CommandTester {
            build: builder.filter(|_| self.line.is_none()).map(|builder| builder.build),
            line: self.line.as_deref().or(builder.map(|builder| builder.test)).unwrap_or_default().to_owned(),
            builder,
            root: stage.root.to_owned(),
            variables,
            limits: Limits { time: self.timeout, memory: stage.memory_limit },
            output: String::new(),
        }))
    }
}

struct CommandTester {
    /// Run first, so that the time it takes is not laid on the tests.
    build: Option<&'static str>,
    line: String,
    builder: Option<Builder>,
    root: PathBuf,
    variables: Vec<(&'static str, OsString)>,
    limits: Limits,
    output: String,
}

impl CommandTester {
    /// With the time that the tests took.
    fn build_and_test(&mut self, patience: Duration) -> Result<(Ran, Duration), Lost> {
        if let Some(build) = self.build {
            // Compilers that work side by side rightly hold more than any one test should.
            match self.execute(build, Limits { memory: u64::MAX, ..self.limits })? {
                Ran::Passed(_) => {}
                Ran::Stopped(limit) => return Err(Lost::Faulty(format!("`{build}` was stopped: {limit}"))),
                _ => return Ok((Ran::Invalid("it does not compile".into()), Duration::ZERO)),
            }
        }
        let (line, started) = (self.line.clone(), Instant::now());
        Ok((self.execute(&line, Limits { time: patience, ..self.limits })?, started.elapsed()))
    }

    fn execute(&mut self, line: &str, limits: Limits) -> Result<Ran, Lost> {
        let mut command = command::shell(line, &self.root);
        command.envs(self.variables.iter().cloned());
        let finished = command::run(command, limits)
            .map_err(|error| Lost::Faulty(format!("cannot run `{line}`: {error}")))?;
        self.output = finished.output;
        let says =
            |test: fn(Builder) -> fn(&str) -> bool| self.builder.is_some_and(|it| test(it)(&self.output));
        Ok(match finished.status {
            Ok(status) if status.success() => Ran::Passed(usize::from(!says(|it| it.ran_no_test))),
            Ok(_) if says(|it| it.did_not_compile) => Ran::Invalid("it does not compile".into()),
            Ok(_) => Ran::Failed(line.to_owned()),
            Err(limit) => Ran::Stopped(limit),
        })
    }
}

impl Tester for CommandTester {
    fn survey(&mut self, _order: Order, patience: Duration) -> Result<Survey, Lost> {
        let (ran, duration) = self.build_and_test(patience)?;
        let failure = match ran {
            Ran::Passed(0) => return Ok(Survey::default()),
            Ran::Passed(_) => None,
            Ran::Stopped(limit) => return Err(limit),
            _ => Some(last_lines(&self.output)),
        };
        let test = Test { id: self.line.clone(), duration, failure, opaque: true, ..Test::default() };
        Ok(Survey { tests: vec![test], ..Survey::default() })
    }

    fn run(
        &mut self,
        _change: Option<&Change<'_>>,
        _tests: &[&str],
        patience: Duration,
    ) -> Result<Ran, Lost> {
        Ok(self.build_and_test(patience)?.0)
    }

    fn output(&mut self) -> String {
        self.output.clone()
    }
}

pub fn last_lines(output: &str) -> String {
    let lines: Vec<_> = output.trim_end().lines().collect();
    lines[lines.len().saturating_sub(QUOTED_LINES)..].join("\n")
}
