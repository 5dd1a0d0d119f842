//! Cases that put a claim through `verify`.

use std::fs;

use claimant_claims::report::Checked as Claim;
use claimant_claims::verify::{Options, verify};
use claimant_contract::Value;
use claimant_workspace::project::{OWN_FOLDER, Workspace};
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use crate::rig::Rig;
use crate::{Checked, Stop, require, spelt};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Verifies {
    function: String,
    claim: Map<String, Json>,
    /// Text of the function's file to replace after a first run, and its replacement.
    edit: Option<[String; 2]>,
    verdict: String,
    counterexample: Option<Vec<Value>>,
}

impl Verifies {
    pub fn check(&self, rig: &Rig<'_>) -> Checked {
        let function = rig.function(&[&self.function])?;
        let mut claim = self.claim.clone();
        claim.insert("name".into(), "case".into());
        fs::write(rig.root.join("case.claims.yaml"), spelt(&json!({ &function.key: {"claims": [claim]} })))?;
        let records = rig.root.join(OWN_FOLDER).join("records");
        if records.exists() {
            fs::remove_dir_all(records)?;
        }
        let mut checked = run(rig, &function.key)?;
        if let Some([old, new]) = &self.edit {
            let path = rig.root.join(&function.file);
            let source = fs::read_to_string(&path)?;
            fs::write(&path, source.replace(old, new))?;
            let edited = run(rig, &function.key);
            fs::write(&path, source)?;
            checked = edited?;
        }
        require(checked.verdict.as_str() == self.verdict, || {
            let reason = checked.ruling.reason.as_ref().map(|why| format!(": {why}")).unwrap_or_default();
            format!("expected {}, got {}{reason}", self.verdict, checked.verdict)
        })?;
        let Some(expected) = &self.counterexample else { return Ok(()) };
        let witness = checked.ruling.witness.unwrap_or_default();
        let found: Vec<_> = witness.values.iter().map(|(_, value)| value.bare().clone()).collect();
        require(found == *expected, || {
            format!("expected it to fail at {}, got {}", spelt(expected), spelt(&found))
        })
    }
}

fn run(rig: &Rig<'_>, key: &str) -> Result<Claim, Stop> {
    let workspace = Workspace::open(&rig.root, &rig.adapters.conventions())?;
    let options = Options { selectors: vec![format!("{key}::case")], force: true, ..Options::default() };
    let claim = verify(&workspace, &rig.adapters, &options, &())?.claims.pop();
    claim.ok_or_else(|| Stop::Failed("the claim was not checked".into()))
}
