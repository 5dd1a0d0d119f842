//! Why a command could not run.

use claimant_workspace::problem::{Problem, Problems};
use serde_json::json;

use super::style::{ACCENT, BAD, BOLD, paint, printable};
use crate::args::Format;

const MAX_SHOWN: usize = 20;

/// People read it on stderr. With `--format json`, stdout gets it too, so that it is always JSON.
pub fn print(error: &anyhow::Error, format: Format) {
    let Problems(problems) = error.into();
    for Problem { place, message, help } in problems.iter().take(MAX_SHOWN) {
        let place = place.as_ref().map(|place| format!("{}: ", paint(BOLD, place))).unwrap_or_default();
        anstream::eprintln!("{} {place}{}", paint(BAD, "error:"), printable(message));
        if let Some(help) = help {
            anstream::eprintln!("  {} {}", paint(ACCENT, "help:"), printable(help));
        }
    }
    if problems.len() > MAX_SHOWN {
        anstream::eprintln!("and {} more", problems.len() - MAX_SHOWN);
    }
    let as_json = |Problem { place, message, help }: &Problem| json!({"message": message, "help": help, "file": place.as_ref().map(|it| &it.file), "line": place.as_ref().map(|it| it.line)});
    let _ = super::print(
        format,
        String::new,
        || json!({"errors": problems.iter().map(as_json).collect::<Vec<_>>()}),
    );
}
