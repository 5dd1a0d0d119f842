//! Turns each part of the data into its text at once, since a tree of JSON takes ten times the memory.

use claimant_workspace::redaction::redact;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value as Json, json};

pub type Sealed = Box<RawValue>;

/// The fields that hold messages. Code and inputs are shown as they are, whatever they look like.
const PROSE: [&str; 5] = ["errors", "notes", "detail", "message", "remediation"];

/// Without the machine's own paths in its messages, so that a page is the same wherever it was made.
pub fn seal(field: &str, value: impl Serialize) -> Sealed {
    let mut tree = json!(value);
    drop(value);
    walk(&mut tree, PROSE.contains(&field));
    verbatim(tree)
}

pub fn verbatim(value: impl Serialize) -> Sealed {
    to_raw_value(&value).expect("every part has a JSON form")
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
