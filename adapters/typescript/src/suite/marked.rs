//! The watched files with marks in them, and the way back from a mark to its lines.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{fs, io};

use claimant_syntax::read_source;
use claimant_workspace::process::Lost;
use claimant_workspace::testing::{Lines, Stage};

use super::framework::Framework;
use super::host::Launcher;
use crate::runtime::probe;

pub(super) struct Marked {
    root: PathBuf,
    files: Vec<MarkedFile>,
    /// The position of each mark's file, and its lines.
    marks: Vec<(usize, Vec<u32>)>,
    /// The lines of the files that could not be marked, which any test may run.
    pub unmarked: Lines,
}

struct MarkedFile {
    name: String,
    original: Vec<u8>,
    source: String,
    text: String,
    /// The mark that says that it was loaded.
    first: usize,
}

impl Marked {
    pub(super) fn of(stage: &Stage<'_>, framework: Framework) -> io::Result<Self> {
        let mut marked = Self {
            root: stage.root.to_owned(),
            files: Vec::new(),
            marks: Vec::new(),
            unmarked: Lines::new(),
        };
        for name in stage.watched {
            let (path, first) = (stage.root.join(name), marked.marks.len());
            let source = read_source(&path)?;
            let Some(probed) = probe(&path, &source, first) else {
                marked.unmarked.insert(name.clone(), (1..=source.lines().count() as u32).collect());
                continue;
            };
            let text = if framework == Framework::Jest { unchecked(probed.text) } else { probed.text };
            marked.marks.extend(probed.marks.into_iter().map(|lines| (marked.files.len(), lines)));
            marked.files.push(MarkedFile {
                name: name.clone(),
                original: fs::read(&path)?,
                source,
                text,
                first,
            });
        }
        Ok(marked)
    }

    pub(super) fn count(&self) -> usize {
        self.marks.len()
    }

    /// A file's text without marks. None if it could not be parsed.
    pub(super) fn source(&self, name: &str) -> Option<&str> {
        self.files.iter().find(|file| file.name == name).map(|file| &*file.source)
    }

    pub(super) fn put_in(&self, launcher: &mut Launcher) -> Result<(), Lost> {
        self.write(launcher, |file| file.text.as_bytes())
    }

    pub(super) fn take_out(&self, launcher: &mut Launcher) -> Result<(), Lost> {
        self.write(launcher, |file| &file.original)
    }

    fn write(&self, launcher: &mut Launcher, bytes: impl Fn(&MarkedFile) -> &[u8]) -> Result<(), Lost> {
        launcher.invalidate(self.files.iter().map(|file| &*file.name));
        let written =
            self.files.iter().try_for_each(|file| fs::write(self.root.join(&file.name), bytes(file)));
        written.map_err(|error| Lost::Faulty(format!("cannot write to the copy of the project: {error}")))
    }

    pub(super) fn lines(&self, marks: impl IntoIterator<Item = usize>) -> Lines {
        let mut ran = Lines::new();
        for (file, lines) in marks.into_iter().filter_map(|mark| self.marks.get(mark)) {
            ran.entry(self.files[*file].name.clone()).or_default().extend(lines);
        }
        ran
    }

    /// The positions of the files whose loading is among these marks.
    pub(super) fn loaded<'a>(&self, marks: impl IntoIterator<Item = &'a usize>) -> BTreeSet<usize> {
        let files = marks.into_iter().filter_map(|&mark| Some((mark, self.marks.get(mark)?.0)));
        files.filter(|&(mark, file)| self.files[file].first == mark).map(|(_, file)| file).collect()
    }

    /// The lines that have a mark, in the files at these positions.
    pub(super) fn executable(&self, files: &BTreeSet<usize>) -> Lines {
        self.lines((0..self.count()).filter(|&mark| files.contains(&self.marks[mark].0)))
    }
}

/// ts-jest would refuse the marks, whose array is not declared.
fn unchecked(text: String) -> String {
    let (hashbang, rest) =
        text.split_at(if text.starts_with("#!") { text.find('\n').unwrap_or(0) } else { 0 });
    // A comment that opens the file may hold pragmas, which count only there.
    let opening =
        rest.trim_start().starts_with("/*").then(|| rest.find("*/")).flatten().map_or(0, |end| end + 2);
    format!("{hashbang}{}\n// @ts-nocheck\n{}", &rest[..opening], &rest[opening..])
}
