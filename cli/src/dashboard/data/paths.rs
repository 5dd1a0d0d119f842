//! Keeps the machine's own paths out of messages, so that a page is the same wherever it was made.

use claimant_workspace::redaction::redact;
use serde_json::Value as Json;

/// The fields that hold messages. Code and inputs are shown as they are, whatever they look like.
const PROSE: [&str; 5] = ["errors", "notes", "detail", "message", "remediation"];

pub fn shorten(data: &mut Json) {
    walk(data, false);
}

fn walk(data: &mut Json, is_prose: bool) {
    match data {
        Json::String(text) if is_prose => *text = redact(text),
        Json::Array(items) => items.iter_mut().for_each(|item| walk(item, is_prose)),
        Json::Object(fields) => {
            for (name, field) in fields {
                walk(field, is_prose || PROSE.contains(&name.as_str()));
            }
        }
        _ => {}
    }
}
