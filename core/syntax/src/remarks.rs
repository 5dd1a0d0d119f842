//! Comments and documentation, whether or not they belong to a definition.

use claimant_contract::Docs;
use rayon::prelude::*;

use crate::{Index, Located, Node, Tree, dedent};

/// A block comment, a run of line comments, or a string that stands as documentation.
pub struct Remark {
    pub docs: Docs,
    /// The line where the code that it stands above starts.
    pub above: Option<u32>,
    /// Whether it is made of line comments, which is also how code is switched off.
    pub is_run: bool,
}

/// A file with some lines of interest.
pub struct Marked<'a> {
    pub file: &'a str,
    pub lines: Vec<u32>,
    pub definitions: Vec<Located>,
}

impl Index {
    /// The files in which `marks` finds lines. No other is parsed.
    pub fn marked(&self, marks: impl Fn(&str) -> Vec<u32> + Sync) -> Vec<Marked<'_>> {
        let mark = |(id, file): (usize, _)| {
            self.owner(id)?;
            let lines = Some(marks(self.source(id).ok()?)).filter(|lines| !lines.is_empty())?;
            let definitions = self.ids_in(id).filter_map(|id| self.locate(id)).collect();
            Some(Marked { file, lines, definitions })
        };
        self.layout().files.par_iter().map(String::as_str).enumerate().filter_map(mark).collect()
    }

    /// It parses the file again.
    pub fn remarks(&self, file: &str) -> Vec<Remark> {
        let read = |id| Some(self.owner(id)?.0.remarks(file, self.source(id).ok()?));
        self.file_id(file).and_then(read).unwrap_or_default()
    }
}

pub(crate) struct Comment<'a> {
    pub text: &'a str,
    pub line: u32,
    pub parent: Node<'a>,
    /// The last node to start before it.
    pub previous: Option<Node<'a>>,
    /// The code that follows, unless other code comes before it on its own line.
    pub next: Option<Node<'a>>,
}

impl<'a> Comment<'a> {
    fn above(&self) -> Option<u32> {
        self.next.map(|node| node.span().line)
    }

    /// The marks that open a line comment, and the rest. None for a block.
    fn split(&self) -> Option<(&'a str, &'a str)> {
        let opener = self.text.len() - self.text.trim_start_matches(['/', '#', '!']).len();
        (!self.text.starts_with("/*")).then(|| self.text.split_at(opener))
    }

    fn continues(&self, earlier: &Self) -> bool {
        let same_opener = self.split().zip(earlier.split()).is_some_and(|(one, other)| one.0 == other.0);
        same_opener && self.line == earlier.line + 1 && self.above() == earlier.above()
    }
}

impl Tree<'_> {
    pub fn remarks(&self) -> Vec<Remark> {
        let remark = |run: &[Comment<'_>]| {
            let first = &run[0];
            let is_run = first.split().is_some();
            let docs = if is_run {
                // The empty line in front has every real one lose the same margin.
                let lines = run.iter().filter_map(Comment::split).map(|(_, text)| text);
                dedent([""].into_iter().chain(lines), first.line - 1)
            } else {
                let lines = first.text.trim_start_matches(['/', '*', '!']).trim_end_matches("*/").split('\n');
                dedent(lines.map(|line| line.trim_start().strip_prefix('*').unwrap_or(line)), first.line)
            };
            Some(Remark { docs: docs?, above: first.above(), is_run })
        };
        let comments: Vec<_> = self.comments().collect();
        comments.chunk_by(|earlier, later| later.continues(earlier)).filter_map(remark).collect()
    }
}
