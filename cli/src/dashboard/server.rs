//! Serves the page on the loopback interface. Each request waits on a thread of its own, so a slow one holds up no
//! other, and the work is done one piece at a time by the thread that called.

use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::{io, thread};

use anyhow::anyhow;
use claimant_languages::Adapters;
use claimant_workspace::problem::Problem;
use claimant_workspace::project::Workspace;
use serde_json::json;
use tiny_http::{Header, Request, Response};

use super::data::{self, Histories};
use super::guard::{Guard, Refusal, Wish};
use super::page::Edition;

pub struct Server {
    http: tiny_http::Server,
    guard: Arc<Guard>,
}

struct Answer {
    status: u16,
    kind: &'static str,
    body: String,
}

/// A wish and where its answer goes, or why no more will come.
type Job = io::Result<(Wish, mpsc::Sender<Answer>)>;

impl Server {
    /// Port 0 is any free one.
    pub fn listen(port: u16) -> anyhow::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            Problem::new(format!("cannot listen on port {port}: {error}"))
                .help("leave out `--port` to take a free one")
        })?;
        let guard = Arc::new(Guard::new(listener.local_addr()?.port())?);
        let http = tiny_http::Server::from_listener(listener, None).map_err(|error| anyhow!(error))?;
        Ok(Self { http, guard })
    }

    pub fn url(&self) -> String {
        self.guard.url()
    }

    /// Returns only if it can take no more connections.
    pub fn serve(self, start: &Path, adapters: &Adapters) -> anyhow::Error {
        let (jobs, queue) = mpsc::channel::<Job>();
        thread::spawn(move || jobs.send(Err(self.accept(&jobs))).ok());
        loop {
            match queue.recv().map_err(io::Error::other).flatten() {
                Ok((wish, reply)) => {
                    let failed = |error| Answer::text(500, format!("{error:#}"));
                    reply.send(grant(wish, start, adapters).unwrap_or_else(failed)).ok();
                }
                Err(error) => return anyhow!(error).context("cannot take connections"),
            }
        }
    }

    fn accept(&self, jobs: &mpsc::Sender<Job>) -> io::Error {
        loop {
            let (guard, jobs) = (self.guard.clone(), jobs.clone());
            let hand_over = |request| thread::Builder::new().spawn(move || attend(request, &guard, &jobs));
            if let Err(error) = self.http.recv().and_then(hand_over) {
                return error;
            }
        }
    }
}

/// None if the client or the server has gone, and there is nobody to tell.
fn attend(mut request: Request, guard: &Guard, jobs: &mpsc::Sender<Job>) -> Option<()> {
    let Answer { status, kind, body } = match guard.admit(&mut request) {
        Ok(wish) => {
            let (reply, answer) = mpsc::channel();
            jobs.send(Ok((wish, reply))).ok()?;
            answer.recv().ok()?
        }
        Err(Refusal(status, why)) => Answer::text(status, why.to_owned()),
    };
    let headers = [
        ("Content-Type", format!("{kind}; charset=utf-8")),
        ("Content-Security-Policy", Edition::Served.policy() + "; frame-ancestors 'none'"),
        ("Cache-Control", "no-store".into()),
        ("Cross-Origin-Resource-Policy", "same-origin".into()),
        ("Referrer-Policy", "same-origin".into()),
        ("X-Content-Type-Options", "nosniff".into()),
    ];
    let mut response = Response::from_data(body).with_status_code(status).with_chunked_threshold(usize::MAX);
    for (name, value) in headers {
        response.add_header(Header::from_bytes(name, value).expect("it is ASCII"));
    }
    request.respond(response).ok()
}

/// Every answer is about the files as they are now.
fn grant(wish: Wish, start: &Path, adapters: &Adapters) -> anyhow::Result<Answer> {
    let workspace = &Workspace::open(start, &adapters.conventions())?;
    let (status, json) = match wish {
        Wish::Page => {
            let body = Edition::Served.page(data::gather(workspace, adapters, Histories::OnRequest));
            return Ok(Answer { status: 200, kind: "text/html", body });
        }
        Wish::History { project, key } => {
            (200, json!(data::claims::history(workspace, adapters, &project, &key)))
        }
        Wish::Decide(proposal) => {
            let refused = proposal.decide(workspace, adapters).err().map(|error| format!("{error:#}"));
            let status = if refused.is_some() { 409 } else { 200 };
            (status, json!({"refused": refused, "plan": data::plan::read(workspace, adapters)}))
        }
    };
    Ok(Answer { status, kind: "application/json", body: json.to_string() })
}

impl Answer {
    fn text(status: u16, body: String) -> Self {
        Self { status, kind: "text/plain", body: body + "\n" }
    }
}
