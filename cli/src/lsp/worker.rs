//! The slow work, on a thread of its own: looking at the workspace again, and running commands.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError, mpsc};

use claimant_claims::verify::{Options, verify};
use claimant_external::Answers;
use claimant_languages::Adapters;
use claimant_mutation::grade;
use claimant_workspace::finding::Finding;
use claimant_workspace::project::Workspace;
use claimant_workspace::registration::Program;
use claimant_workspace::wording::counted;
use lsp_server::{Connection, ErrorCode, Message, Notification, RequestId, Response};
use lsp_types::notification::{Notification as _, PublishDiagnostics, ShowMessage};
use lsp_types::{Diagnostic, ExecuteCommandParams, MessageType};
use serde_json::json;

use super::view::View;
use super::{GRADE, VERIFY};
use crate::WORKER_STACK;
use crate::registry::Registry;
use crate::report::findings::editor::{diagnostic, file_of, uri};
use crate::report::style::printable;

pub enum Job {
    Look,
    /// A file was saved, so what the last command found may no longer be so.
    Changed,
    Run(RequestId, ExecuteCommandParams),
}

pub struct Worker {
    folder: PathBuf,
    send: Box<dyn Fn(Message) + Send>,
    /// An adapter's command is the project's code too, so none starts until the user has asked for a run.
    may_run: bool,
    /// What the last `verify` found, which includes verdicts that no record keeps.
    verified: Vec<Finding>,
    published: BTreeMap<PathBuf, Vec<Diagnostic>>,
}

impl Worker {
    pub fn start(
        folder: PathBuf,
        connection: &Connection,
    ) -> anyhow::Result<(Arc<Mutex<View>>, mpsc::Sender<Job>)> {
        let sender = connection.sender.clone();
        // Once the client has gone, there is nobody to tell.
        let send = Box::new(move |message| drop(sender.send(message)));
        let mut worker =
            Self { folder, send, may_run: false, verified: Vec::new(), published: BTreeMap::new() };
        let (view, (jobs, queue)) = (Arc::new(Mutex::new(worker.look())), mpsc::channel());
        let shared = view.clone();
        let work = move || {
            while let Ok(first) = queue.recv() {
                let answers: Vec<_> =
                    [first].into_iter().chain(queue.try_iter()).filter_map(|job| worker.work(job)).collect();
                let view = worker.look();
                *shared.lock().unwrap_or_else(PoisonError::into_inner) = view;
                answers.into_iter().for_each(|answer| (worker.send)(answer.into()));
            }
        };
        std::thread::Builder::new().stack_size(WORKER_STACK).spawn(work)?;
        Ok((view, jobs))
    }

    fn work(&mut self, job: Job) -> Option<Response> {
        let Job::Run(id, command) = job else {
            self.verified.retain(|_| matches!(job, Job::Look));
            return None;
        };
        self.may_run = true;
        Some(match self.run(&command) {
            Ok(summary) => {
                let message = json!({"type": MessageType::INFO, "message": format!("claimant: {summary}")});
                (self.send)(Notification::new(ShowMessage::METHOD.into(), message).into());
                Response::new_ok(id, summary)
            }
            Err(error) => {
                Response::new_err(id, ErrorCode::RequestFailed as i32, printable(&format!("{error:#}")))
            }
        })
    }

    /// Also says whether every adapter is there.
    fn open(&self) -> anyhow::Result<(Workspace, Adapters, bool)> {
        let mut is_whole = true;
        let registry = Registry::load_where(&self.folder, Answers::Cached, |registration| {
            let may_start = self.may_run || matches!(registration.program, Program::Wasm { .. });
            is_whole &= may_start;
            may_start
        })?;
        Ok((Workspace::open(&self.folder, &registry.adapters.conventions())?, registry.adapters, is_whole))
    }

    fn run(&mut self, command: &ExecuteCommandParams) -> anyhow::Result<String> {
        let (workspace, adapters, _) = self.open()?;
        let operands: Vec<String> = serde_json::from_value(command.arguments.clone().into())?;
        match command.command.as_str() {
            VERIFY => {
                let report = verify(
                    &workspace,
                    &adapters,
                    &Options { selectors: operands, ..Options::default() },
                    &(),
                )?;
                let findings = report.findings(false);
                self.verified = findings.found;
                Ok(format!(
                    "{} of {} supported",
                    findings.passed.len(),
                    counted(report.claims.len(), "claim")
                ))
            }
            GRADE => {
                let options = grade::Options {
                    paths: operands.iter().map(PathBuf::from).collect(),
                    ..Default::default()
                };
                let totals = grade(&workspace, &adapters, &options, &())?.totals();
                Ok(format!("{} of {} noticed", totals.noticed(), counted(totals.scored(), "mutant")))
            }
            other => anyhow::bail!("there is no command `{other}`"),
        }
    }

    /// Publishes the diagnostics of each file whose have changed.
    fn look(&mut self) -> View {
        let view = match self.open() {
            Ok((workspace, adapters, is_whole)) => View::of(workspace, adapters, is_whole),
            Err(error) => View::of_error(self.folder.clone(), &error),
        };
        let recorded: HashSet<_> = view.findings.iter().map(|finding| &finding.fingerprint).collect();
        let unrecorded = self.verified.iter().filter(|finding| !recorded.contains(&finding.fingerprint));
        let mut by_file: BTreeMap<_, _> =
            self.published.keys().map(|path| (path.clone(), Vec::new())).collect();
        for finding in view.findings.iter().chain(unrecorded) {
            by_file.entry(view.root.join(file_of(finding))).or_default().push(diagnostic(finding));
        }
        for (path, diagnostics) in by_file.iter().filter(|(path, now)| self.published.get(*path) != Some(now))
        {
            let params = json!({"uri": uri(path), "diagnostics": diagnostics});
            (self.send)(Notification::new(PublishDiagnostics::METHOD.into(), params).into());
        }
        self.published = by_file;
        view
    }
}
