//! Which lines a change touched.

use std::collections::BTreeMap;
use std::ops::Range;

use claimant_contract::Span;

use crate::git::Git;

/// Spelt out, so that no setting of the user's changes the answer.
const DIFF: [&str; 15] = [
    "diff",
    "--unified=0",
    "--inter-hunk-context=0",
    "--diff-algorithm=myers",
    "--indent-heuristic",
    "--ignore-cr-at-eol",
    "--ignore-submodules",
    "--no-color",
    "--no-ext-diff",
    "--no-prefix",
    "--no-renames",
    "--no-textconv",
    "--relative",
    "--text",
    "-O/dev/null",
];

/// The working tree against a commit. A renamed file is one deleted and one added.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// The commit's id.
    pub base: String,
    /// By their paths from the folder that git was asked in.
    pub files: BTreeMap<String, FileChange>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FileChange {
    /// Git has never seen it. It is wholly new, and has no hunks.
    pub is_untracked: bool,
    pub hunks: Vec<Hunk>,
}

/// Lines count from 1. An empty range starts at the line that follows the gap.
#[derive(Clone, Debug, PartialEq)]
pub struct Hunk {
    pub old: Range<u32>,
    pub new: Range<u32>,
    /// The text of the old lines.
    pub removed: Vec<String>,
}

impl Changes {
    pub fn since(git: &Git<'_>, revision: &str) -> anyhow::Result<Self> {
        let base = git.commit(revision)?;
        let mut files = parse(&git.run(&[&DIFF[..], &[&base, "--"]].concat())?);
        let untracked = FileChange { is_untracked: true, hunks: Vec::new() };
        files.extend(git.untracked()?.into_iter().map(|file| (file, untracked.clone())));
        Ok(Self { base, files })
    }

    /// Whether any of these lines of the file, as it is now, was written, or lines were cut from among them.
    pub fn touches(&self, file: &str, span: Span) -> bool {
        self.files.get(file).is_some_and(|change| {
            change.is_untracked || change.hunks.iter().any(|hunk| hunk.writes(span) || hunk.cuts(span))
        })
    }
}

impl Hunk {
    /// Whether it wrote any of these lines of the file as it is.
    pub fn writes(&self, span: Span) -> bool {
        overlaps(&self.new, span)
    }

    /// Whether it took away any of these lines of the file as it was.
    pub fn removes(&self, span: Span) -> bool {
        overlaps(&self.old, span)
    }

    /// Lines that stood right against the span, as a last statement or a decorator does, count as its own.
    fn cuts(&self, span: Span) -> bool {
        let is_code = |line: &String| !line.trim().is_empty();
        let first_code = self.removed.iter().position(is_code);
        let went_on = first_code.is_some_and(|at| at == 0 || self.removed[at].starts_with([' ', '\t']));
        let next = self.new.start;
        self.new.is_empty()
            && ((span.line < next && next <= span.end_line)
                || (next == span.line && self.removed.last().is_some_and(is_code))
                || (next - 1 == span.end_line && went_on))
    }
}

fn overlaps(lines: &Range<u32>, span: Span) -> bool {
    !lines.is_empty() && lines.start <= span.end_line && span.line < lines.end
}

/// Hunks are counted from their lines, since `GIT_DIFF_OPTS` can force context on them.
fn parse(patch: &str) -> BTreeMap<String, FileChange> {
    let mut files = BTreeMap::<String, FileChange>::new();
    for section in format!("\n{patch}").split("\ndiff --git ").skip(1) {
        let mut lines = section.split('\n');
        let Some(path) = lines.next().and_then(|twice| twice.get(..twice.len() / 2)) else { continue };
        let hunks = &mut files.entry(unquote(path)).or_default().hunks;
        let (mut old, mut new) = (1, 1);
        for line in lines.skip_while(|line| !line.starts_with("@@")) {
            match line.as_bytes().first() {
                Some(b'@') => (old, new) = starts(line).unwrap_or((old, new)),
                Some(&sign @ (b'-' | b'+')) => {
                    let open = hunks.pop_if(|last| (last.old.end, last.new.end) == (old, new));
                    let mut hunk = open.unwrap_or(Hunk { old: old..old, new: new..new, removed: Vec::new() });
                    if sign == b'-' {
                        hunk.removed.push(line[1..].to_owned());
                        old += 1;
                    } else {
                        new += 1;
                    }
                    (hunk.old.end, hunk.new.end) = (old, new);
                    hunks.push(hunk);
                }
                Some(b'\\') => {}
                _ => (old, new) = (old + 1, new + 1),
            }
        }
    }
    files
}

/// The first old and new line of `@@ -3,2 +2,0 @@`. Git numbers an empty range by the line before it.
fn starts(header: &str) -> Option<(u32, u32)> {
    let mut sides = header.split(' ').skip(1).map(|side| {
        let (start, count) = side.split_once(',').unwrap_or((side, "1"));
        Some(start.get(1..)?.parse::<u32>().ok()? + u32::from(count == "0"))
    });
    sides.next()?.zip(sides.next()?)
}

/// Git writes an unusual path as a C string.
fn unquote(path: &str) -> String {
    let Some(quoted) = path.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return path.to_owned();
    };
    let (mut rest, mut bytes) = (quoted.bytes(), Vec::new());
    while let Some(byte) = rest.next() {
        bytes.push(match if byte == b'\\' { rest.next() } else { None } {
            None => byte,
            Some(first @ b'0'..=b'3') => {
                rest.by_ref().take(2).fold(first & 7, |value, digit| (value << 3) | (digit & 7))
            }
            Some(letter) => (7..).zip(b"abtnvfr").find(|&(_, &it)| it == letter).map_or(letter, |it| it.0),
        });
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATCH: &str = r#"diff --git "caf\303\251\t\"x\".py" "caf\303\251\t\"x\".py"
--- a
+++ b
@@ -3 +2,0 @@ def f():
-    last()
@@ -8,3 +7,4 @@
 kept
--- old
+++ new
+more
 kept
diff --git my file.py my file.py
old mode 100644
"#;

    #[test]
    fn hunks_are_read_whatever_their_paths_text_and_context() {
        let changes = Changes { base: String::new(), files: parse(PATCH) };
        let file = "café\t\"x\".py";
        assert_eq!(changes.files.keys().collect::<Vec<_>>(), [file, "my file.py"]);
        let ranges: Vec<_> = changes.files[file].hunks.iter().map(|it| (&it.old, &it.new)).collect();
        assert_eq!(ranges, [(&(3..4), &(3..3)), (&(9..10), &(8..10))]);
        let touched = |line, end_line| changes.touches(file, Span { line, end_line });
        assert!(touched(1, 2) && touched(2, 5) && touched(9, 12));
        assert!(!touched(1, 1) && !touched(4, 7) && !touched(10, 12));
    }
}
