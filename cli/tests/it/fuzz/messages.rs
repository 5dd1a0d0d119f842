//! What adapters, editors and agents send.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::sync::Mutex;

use claimant_contract::{Reply, Value};
use claimant_grammar::{compare, equals, repr};
use serde_json::{Value as Json, json};

use super::fuzz;
use crate::support::Repo;

const VALUES: [&str; 4] = [
    r#"[null,true,-7,1.5e3,"é",{"undefined":true},{"int":"-0x1f"},{"float":"nan"},{"decimal":"1.50"},{"bytes":"00ff"}]"#,
    r#"{"dict":[[{"tuple":[1,{"codepoints":[55296,65]}]},{"set":[{"complex":[1.0,2.0]}]}]]}"#,
    r#"[{"date":"2020-02-29"},{"datetime":["2020-01-01T00:00:00",3600]},{"timedelta":[86400,500]}]"#,
    r#"{"as":{"flavor":"frozenset","value":{"set":[{"int":"123456789012345678901234567890"}]}}}"#,
];
const REPLIES: [&str; 4] = [
    r#"{"hello":{"contract":1,"language":"toy","files":["*.toy"],"capabilities":["findings"]}}"#,
    r#"{"index":{"definitions":[{"name":"a","span":{"line":1,"end_line":2},"form":"9f","sig":"4","constants":[1]}]}}"#,
    r#"{"mutants":[{"operator":"arith-flip","start":7,"end":8,"replacement":"-","runs_with":{"line":1,"end_line":1}}]}"#,
    r#"{"results":{"values":[2,null],"failures":[[1,{"raised":{"types":["TypeError"],"message":"no"}}]]}}"#,
];

#[test]
fn a_wire_value_is_written_as_it_was_read_or_is_refused() {
    fuzz(3000, &VALUES, |text| {
        let Ok(value) = serde_json::from_str::<Value>(text) else { return false };
        let again: Value = serde_json::from_str(&serde_json::to_string(&value).unwrap()).unwrap();
        assert_eq!((repr(&again), &again), (repr(&value), &value));
        let _ = (equals(&value, &again), compare(&value, &again));
        true
    });
}

#[test]
fn a_reply_is_written_as_it_was_read_or_is_refused() {
    fuzz(2000, &REPLIES, |text| {
        let Ok(reply) = serde_json::from_str::<Reply>(text) else { return false };
        assert_eq!(serde_json::from_str::<Reply>(&serde_json::to_string(&reply).unwrap()).unwrap(), reply);
        true
    });
}

struct Server {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    /// Messages have a header, and not a line each.
    is_lsp: bool,
}

impl Server {
    fn start(repo: &Repo, command: &str, setup: &str, ready: &str) -> Self {
        let mut child =
            repo.command(&[command]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
        let mut server = Self { child, input, output, is_lsp: command == "lsp" };
        assert!(server.ask("initialize", serde_json::from_str(setup).unwrap())["result"].is_object());
        server.send(&json!({"jsonrpc": "2.0", "method": ready, "params": {}}));
        server
    }

    fn send(&mut self, message: &Json) {
        let text = format!("{message}\n");
        let header =
            if self.is_lsp { format!("Content-Length: {}\r\n\r\n", text.len()) } else { String::new() };
        self.input.write_all((header + &text).as_bytes()).unwrap();
    }

    fn ask(&mut self, method: &str, params: Json) -> Json {
        self.send(&json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        loop {
            let mut line = String::new();
            assert!(self.output.read_line(&mut line).unwrap() > 0, "the server has ended");
            if let Some(length) = line.strip_prefix("Content-Length:") {
                let length = length.trim().parse::<u64>().unwrap() + "\r\n".len() as u64;
                line.clear();
                self.output.by_ref().take(length).read_to_string(&mut line).unwrap();
            }
            let message: Json = serde_json::from_str(&line).unwrap();
            if message.get("method").is_none() {
                return message;
            }
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

/// Each sample is a method and its parameters. JSON and its framing are the libraries' to read, so a sample that is no
/// longer such a pair is not sent.
fn fuzz_server(cases: u32, server: Server, samples: &[&str]) {
    let server = Mutex::new(server);
    fuzz(cases, samples, |text| {
        let Ok((method, params @ Json::Object(_))) = serde_json::from_str::<(String, Json)>(text) else {
            return false;
        };
        let mut server = server.lock().unwrap();
        if method.contains("/did") {
            server.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}));
            return server.ask("ping", json!({})).get("id").is_some();
        }
        let answer = server.ask(&method, params);
        assert!(!answer.to_string().contains("panicked"), "{answer}");
        answer.get("error").is_none()
    });
}

fn project() -> Repo {
    let repo = Repo::new();
    repo.write("m.py", "def one(): return 1").claims(&[("m.one::is", "f() == 1", "")]);
    repo
}

#[test]
fn the_language_server_answers_every_request() {
    let repo = project();
    let uri = format!("file://{}/all.claims.yaml", repo.root.display()).replace(' ', "%20");
    let document = json!({"uri": uri.replace('é', "%C3%A9").replace('ô', "%C3%B4")});
    let far = json!({"line": u32::MAX, "character": u32::MAX});
    let samples = [
        json!(["textDocument/didChange", {
            "textDocument": {"uri": document["uri"], "version": 1}, "contentChanges": [{"text": "m.\né"}],
        }]),
        json!(["textDocument/hover", {"textDocument": document, "position": far}]),
        json!(["textDocument/completion", {"textDocument": document, "position": {"line": 1, "character": 9}}]),
        json!(["textDocument/codeAction", {
            "textDocument": document, "range": {"start": far, "end": far}, "context": {"diagnostics": []},
        }]),
        json!(["workspace/executeCommand", {"command": "claimant.verify", "arguments": ["m.one"]}]),
    ];
    let server = Server::start(&repo, "lsp", r#"{"capabilities": {}}"#, "initialized");
    fuzz_server(200, server, &samples.map(|it| it.to_string()).each_ref().map(String::as_str));
}

#[test]
fn the_agents_server_answers_every_request() {
    let setup = r#"{"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}"#;
    let samples = [
        r#"["tools/call", {"name": "show", "arguments": {"key": "m.one"}}]"#,
        r#"["tools/call", {"name": "verify", "arguments": {"selectors": ["m.one::is", "m.py"]}}]"#,
        r#"["tools/call", {"name": "check", "arguments": {"paths": ["m.py"]}}]"#,
    ];
    let repo = project();
    fuzz_server(60, Server::start(&repo, "mcp", setup, "notifications/initialized"), &samples);
}
