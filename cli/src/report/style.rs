//! Colours, and keeping users' text from acting on a terminal.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use claimant_claims::verdict::{Stance, Verdict};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
pub const ACCENT: Style = AnsiColor::Cyan.on_default();

const MAX_SHOWN: usize = 400;

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", printable(&text.to_string()))
}

/// The mark and the colour of a verdict.
pub fn look(verdict: &Verdict) -> (&'static str, Style) {
    match verdict.stance() {
        Stance::Supported => ("✓", GOOD),
        Stance::Refuted => ("✗", BAD),
        Stance::Undecided => ("?", DOUBTFUL),
        Stance::Blocked => ("-", DOUBTFUL),
    }
}

/// The text with control characters, other than line breaks and tabs, spelt out.
pub fn printable(text: &str) -> String {
    let acts = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.chars().fold(String::with_capacity(text.len()), |mut shown, c| {
        if acts(c) {
            shown.extend(c.escape_default())
        } else {
            shown.push(c)
        }
        shown
    })
}

/// The text, without its middle if it is long.
pub fn abridged(text: &str) -> String {
    let length = text.chars().count();
    if length <= MAX_SHOWN {
        return text.to_owned();
    }
    let (start, end): (String, String) =
        (text.chars().take(MAX_SHOWN / 2).collect(), text.chars().skip(length - MAX_SHOWN / 8).collect());
    format!("{start} … {end} ({length} characters)")
}
