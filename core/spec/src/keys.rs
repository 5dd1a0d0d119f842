//! The keys that requirements are fetched by and reviews are filed under. Ledgers hold them, so they never change.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::name::Id;
use crate::tags::Step;

pub(crate) fn of_requirement(capability: &str, requirement: &str) -> String {
    key(&json!(["requirement", capability, requirement]))
}

pub(crate) fn of_gone(id: &Id) -> String {
    key(&json!(["gone", id.capability, id.requirement, id.scenario]))
}

pub(crate) fn of_review(id: &Id, description: Option<&str>, steps: &[Step], proof: &[&str]) -> String {
    let steps: Vec<_> = steps.iter().map(|step| (step.keyword, &step.text)).collect();
    key(&json!(["scenario", id.capability, id.requirement, id.scenario, description, steps, proof]))
}

fn key(parts: &Value) -> String {
    hex::encode(&Sha256::digest(parts.to_string())[..6])
}
