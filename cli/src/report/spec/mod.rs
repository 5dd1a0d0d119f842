//! The living spec's answers, in the shapes and on the streams that ProofSpec uses.

pub mod check;
pub mod impact;
pub mod touched;

use serde::Serialize;
use serde_json::json;

use super::style::printable;
use crate::args::Format;

#[derive(Clone, Copy)]
pub struct Output {
    pub format: Format,
    pub pretty: bool,
}

impl Output {
    fn is_json(self) -> bool {
        matches!(self.format, Format::Json | Format::Diagnostics)
    }

    /// Whether the format is one of claimant's own, for a CI system.
    fn is_for_ci(self) -> bool {
        !self.is_json() && !matches!(self.format, Format::Text | Format::Quickfix)
    }

    pub fn print<J: Serialize>(
        self,
        text: impl FnOnce() -> String,
        json: impl FnOnce() -> J,
    ) -> anyhow::Result<()> {
        let format = match (self.is_json(), self.pretty) {
            (false, _) => Format::Text,
            (true, true) => Format::Json,
            (true, false) => Format::JsonLine,
        };
        super::print(format, || printable(&text()), json)
    }

    /// Says why the command cannot run. That is an answer too, so it goes to stdout, unless a CI system reads that.
    pub fn refuse(self, error: anyhow::Error) -> anyhow::Result<()> {
        if self.is_for_ci() {
            return Err(error);
        }
        let reason = format!("{error:#}");
        self.print(|| format!("{reason}\n"), || json!({"error": reason.replace("\n  help:", ";")}))
    }

    pub fn written(self, files: &[String]) -> anyhow::Result<()> {
        let text = || match files.len() {
            0 => "nothing to write\n".to_owned(),
            count => format!("wrote {count} file(s):\n  {}\n", files.join("\n  ")),
        };
        self.print(text, || json!({"changed": files}))
    }
}

/// As one word of a shell's command line.
pub fn quoted(word: &str) -> String {
    shlex::Quoter::new().allow_nul(true).quote(word).unwrap_or_default().into_owned()
}

fn short(commit: &str) -> &str {
    commit.get(..7).unwrap_or(commit)
}

fn joined(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| line + "\n").collect()
}
