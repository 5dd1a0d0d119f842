//! The dashboard, exported and served, in headless Chromium and over plain HTTP.

mod browser;
mod export;
mod http;

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::Value as Json;

use crate::support::Repo;

const LEDGER: &str = ".claimant/roadmap.jsonl";

/// A running `claimant dashboard`.
struct Served {
    child: Child,
    url: String,
}

impl Served {
    fn from(repo: &Repo) -> Self {
        let mut command = repo.command(&["dashboard"]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, url }
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

/// Two files that each hide a failure, and so make two units.
fn careless(repo: Repo) -> Repo {
    for (file, name) in [("shop/load.py", "load"), ("till/parse.py", "parse")] {
        let body = "    try:\n        return int(text)\n    except Exception:\n        pass\n";
        repo.write(file, &format!("def {name}(text: str):\n{body}"));
    }
    repo.commit().git(&["config", "user.name", "Ada"]);
    repo
}

/// What a page was given to show.
fn data_of(page: &str) -> Json {
    let (_, rest) = page.split_once(r#"<script type="application/json" id="data">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn ledger(repo: &Repo) -> Vec<Json> {
    let history = repo.json(&["roadmap"]).json["history"].take();
    history.as_array().unwrap().iter().map(|event| event["decision"].clone()).collect()
}
