//! A language server on stdin and stdout. It reads the files as they are saved, and runs none of the project's code
//! until a command asks for that.

mod answers;
mod view;
mod worker;

use std::collections::HashMap;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, mpsc};

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument, Notification as Notice,
};
use lsp_types::request::{CodeActionRequest, Completion, ExecuteCommand, HoverRequest, Request as Question};
use lsp_types::{InitializeParams, Uri};
use percent_encoding::percent_decode_str;
use serde_json::json;

use self::view::View;
use self::worker::{Job, Worker};

const VERIFY: &str = "claimant.verify";
const GRADE: &str = "claimant.grade";

struct Server {
    /// What the worker saw last.
    view: Arc<Mutex<View>>,
    jobs: mpsc::Sender<Job>,
    /// The text of each open file.
    open: HashMap<PathBuf, String>,
}

/// Returns when the client says to exit. `folder` serves if the client names none.
pub fn serve(folder: &Path) -> anyhow::Result<()> {
    let (connection, _threads) = Connection::stdio();
    let capabilities = json!({
        "textDocumentSync": {"openClose": true, "change": 1, "save": true},
        "hoverProvider": true,
        "completionProvider": {"triggerCharacters": ["."]},
        "codeActionProvider": true,
        "executeCommandProvider": {"commands": [VERIFY, GRADE]},
    });
    let setup: InitializeParams = serde_json::from_value(connection.initialize(capabilities)?)?;
    #[expect(deprecated, reason = "a client without workspace folders sends only this")]
    let named = setup.workspace_folders.into_iter().flatten().map(|it| it.uri).chain(setup.root_uri).next();
    let (view, jobs) = Worker::start(named.as_ref().map_or_else(|| folder.to_owned(), path_of), &connection)?;
    let mut server = Server { view, jobs, open: HashMap::new() };
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => break,
            Message::Request(request) => {
                if let Some(answer) = server.answer(request) {
                    connection.sender.send(answer.into())?;
                }
            }
            // A notification has no answer, so one that cannot be read is dropped.
            Message::Notification(notification) => drop(server.note(notification)),
            Message::Response(_) => {}
        }
    }
    Ok(())
}

impl Server {
    /// None if the worker will answer.
    fn answer(&self, Request { id, method, params }: Request) -> Option<Response> {
        let view = || self.view.lock().unwrap_or_else(PoisonError::into_inner);
        let answered = match method.as_str() {
            HoverRequest::METHOD => {
                serde_json::from_value(params).map(|it| json!(answers::hover(&view(), &it)))
            }
            CodeActionRequest::METHOD => {
                serde_json::from_value(params).map(|it| json!(answers::actions(&view(), &it)))
            }
            Completion::METHOD => {
                serde_json::from_value(params).map(|it| json!(answers::keys(&view(), &self.open, &it)))
            }
            ExecuteCommand::METHOD => match serde_json::from_value(params) {
                Ok(command) => return self.jobs.send(Job::Run(id, command)).ok().and(None),
                Err(error) => Err(error),
            },
            _ => {
                return Some(Response::new_err(
                    id,
                    ErrorCode::MethodNotFound as i32,
                    format!("there is no `{method}`"),
                ));
            }
        };
        Some(match answered {
            Ok(answer) => Response::new_ok(id, answer),
            Err(error) => Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()),
        })
    }

    fn note(&mut self, Notification { method, params }: Notification) -> anyhow::Result<()> {
        match method.as_str() {
            DidOpenTextDocument::METHOD => {
                let document = read::<DidOpenTextDocument>(params)?.text_document;
                self.open.insert(path_of(&document.uri), document.text);
                self.jobs.send(Job::Look)?;
            }
            DidChangeTextDocument::METHOD => {
                let mut changed = read::<DidChangeTextDocument>(params)?;
                self.open.extend(
                    changed.content_changes.pop().map(|it| (path_of(&changed.text_document.uri), it.text)),
                );
            }
            DidCloseTextDocument::METHOD => {
                self.open.remove(&path_of(&read::<DidCloseTextDocument>(params)?.text_document.uri));
            }
            DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => self.jobs.send(Job::Changed)?,
            _ => {}
        }
        Ok(())
    }
}

fn read<N: Notice>(params: serde_json::Value) -> serde_json::Result<N::Params> {
    serde_json::from_value(params)
}

/// With links resolved, as the workspace's own paths are.
fn path_of(uri: &Uri) -> PathBuf {
    let path = PathBuf::from(OsString::from_vec(percent_decode_str(uri.path().as_str()).collect()));
    path.canonicalize().unwrap_or(path)
}
