//! The lines of source that the page quotes. Each is sent once, and no other leaves the machine in an export.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use claimant_contract::Span;
use claimant_syntax::read_source;

use crate::report::style::abridged;

/// As in `page/source.js`.
const CONTEXT: u32 = 6;
const MAX_LINES: usize = 80;

/// Line numbers, by path from the workspace's root.
#[derive(Default)]
pub struct Sources(BTreeMap<String, BTreeSet<u32>>);

impl Sources {
    pub fn quote(&mut self, file: &str, span: Span) {
        self.0.entry(file.to_owned()).or_default().extend((span.line..=span.end_line).take(MAX_LINES));
    }

    pub fn around(&mut self, file: &str, Span { line, end_line }: Span) {
        self.quote(file, Span { line: line.saturating_sub(CONTEXT), end_line: line });
        self.quote(file, Span { line: end_line, end_line: end_line.saturating_add(CONTEXT) });
    }

    /// A file that cannot be read is left out, and so is a link, which could lead to anything.
    pub fn read(&self, root: &Path) -> BTreeMap<&str, BTreeMap<u32, String>> {
        let lines = |file: &str, wanted: &BTreeSet<u32>| {
            let path = Some(root.join(file)).filter(|path| !path.is_symlink())?;
            let source = read_source(path).ok()?;
            let quoted = (1..).zip(source.lines()).filter(|(number, _)| wanted.contains(number));
            Some(quoted.map(|(number, line)| (number, abridged(line))).collect())
        };
        self.0.iter().filter_map(|(file, wanted)| Some((file.as_str(), lines(file, wanted)?))).collect()
    }
}
