//! `check` and `status`, apart from what each gate finds.

mod adapters;
mod baseline;
mod changes;
mod evidence;
mod files;
mod manual;
mod modes;
mod parsers;
mod setup;
mod waivers;

use crate::support::{Repo, Verified};

/// A Python function, five lines long, with a silent failure on its fourth.
fn swallowing(name: &str) -> String {
    format!("def {name}(path):\n    try:\n        save(path)\n    except Exception:\n        pass\n")
}

/// A repository in which silent failures block.
fn strict() -> Repo {
    let repo = Repo::new();
    repo.write("claimant.yaml", "gates: {silent-failure: block, cohesion: off}");
    repo
}

fn check(repo: &Repo, args: &[&str]) -> Verified {
    repo.json(&[&["check"], args].concat())
}

trait Finds {
    /// Asserts the exit code and all the findings, each as `FILE:LINE MODE GATE`.
    fn finds(&self, code: i32, expected: &[&str]) -> &Self;
}

impl Finds for Verified {
    #[track_caller]
    fn finds(&self, code: i32, expected: &[&str]) -> &Self {
        let findings = self.json["findings"].as_array().unwrap_or_else(|| panic!("{}", self.json));
        let spell =
            |it: &serde_json::Value| format!("{}:{} {} {}", it["file"], it["line"], it["mode"], it["gate"]);
        let found: Vec<_> = findings.iter().map(|it| spell(it).replace('"', "")).collect();
        assert_eq!(found, expected, "{}", self.json);
        assert_eq!(self.code, code);
        self
    }
}
