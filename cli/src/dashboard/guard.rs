//! Who may ask the server, and for what. Any site that the user visits can send requests to a local port.

use std::io::{BufReader, Read};

use sha2::{Digest, Sha256};
use tiny_http::{Method, Request};

use super::triage::Proposal;

/// Enough to name every unit of a large roadmap.
const MAX_BODY: usize = 1024 * 1024;

pub struct Guard {
    port: u16,
    token: String,
}

pub enum Wish {
    Page,
    History { project: String, key: String },
    Decide(Proposal),
}

/// An HTTP status, and the reason for it.
pub struct Refusal(pub u16, pub &'static str);

impl Guard {
    pub fn new(port: u16) -> anyhow::Result<Self> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| anyhow::anyhow!("cannot make a token: {error}"))?;
        Ok(Self { port, token: format!("{:032x}", u128::from_le_bytes(secret)) })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    pub fn admit(&self, request: &mut Request) -> Result<Wish, Refusal> {
        // A name that a stranger has pointed at 127.0.0.1 would make their site the page's origin.
        let host = header(request, "Host").filter(|host| self.is_own(host));
        let host = host.ok_or(Refusal(403, "This server answers only to 127.0.0.1 and localhost."))?;
        let origin = header(request, "Origin");
        let is_from_page = origin.and_then(|origin| origin.strip_prefix("http://")) == Some(host);
        if !is_from_page && (origin.is_some() || *request.method() != Method::Get) {
            return Err(Refusal(403, "This request does not come from the dashboard's own page."));
        }
        let (path, query) = request.url().split_once('?').unwrap_or((request.url(), ""));
        // How long it takes to compare hashes tells nothing of the token.
        if Sha256::digest(parameter(query, "token")) != Sha256::digest(&self.token) {
            return Err(Refusal(403, "Open the address that `claimant dashboard` printed, with its token."));
        }
        match (request.method(), path) {
            (Method::Get, "/") => Ok(Wish::Page),
            (Method::Get, "/history") => {
                Ok(Wish::History { project: parameter(query, "project"), key: parameter(query, "key") })
            }
            (Method::Post, "/decide") => proposal(request).map(Wish::Decide),
            _ => Err(Refusal(404, "There is no such page.")),
        }
    }

    fn is_own(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && port == self.port.to_string()
    }
}

fn proposal(request: &mut Request) -> Result<Proposal, Refusal> {
    let kind = header(request, "Content-Type").and_then(|kind| kind.split(';').next());
    if !kind.is_some_and(|kind| kind.trim().eq_ignore_ascii_case("application/json")) {
        return Err(Refusal(415, "A decision must be sent as application/json."));
    }
    let length = request.body_length().ok_or(Refusal(411, "A decision must state its length."))?;
    if length > MAX_BODY {
        return Err(Refusal(413, "A decision may take 1 MB at most."));
    }
    let read = serde_json::from_reader(BufReader::new(request.as_reader().take(length as u64))).ok();
    read.filter(Proposal::is_triage).ok_or(Refusal(400, "That is not a decision that the page can make."))
}

fn header<'r>(request: &'r Request, name: &'static str) -> Option<&'r str> {
    request.headers().iter().find(|header| header.field.equiv(name)).map(|header| header.value.as_str())
}

/// Empty if it is absent.
fn parameter(query: &str, name: &str) -> String {
    let value = query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
    percent_encoding::percent_decode_str(value.unwrap_or_default()).decode_utf8_lossy().into_owned()
}
