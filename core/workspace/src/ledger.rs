//! Files that are only appended to, one JSON value a line.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use anyhow::Context;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files::{own_path, read_regular, write_atomically};
use crate::problem::{Place, Problem};

const MAX_LEDGER: u64 = 1 << 30;

pub struct Ledger<'a> {
    root: &'a Path,
    file: &'a str,
}

impl<'a> Ledger<'a> {
    /// `file` is relative to `root`, in a folder below it.
    pub fn at(root: &'a Path, file: &'a str) -> Self {
        Self { root, file }
    }

    /// Oldest first. A ledger that does not exist is empty, and one that cannot be read is not.
    pub fn read<T: DeserializeOwned>(&self) -> Result<Vec<T>, Problem> {
        let bytes = contents(&self.root.join(self.file))
            .map_err(|error| Problem::new(format!("cannot read {}: {error}", self.file)))?;
        parse_lines(self.file, &bytes).map_err(|problem| problem.help("mend that line, or delete it"))
    }

    /// Adds a line. Writers take turns, and the file is replaced in one step, so a crash leaves no half line.
    pub fn append(&self, entry: &impl Serialize) -> anyhow::Result<()> {
        self.append_with(|| Ok(entry)).map(drop)
    }

    /// The same for a line that depends on those before it: no other writer comes between `make` and the write.
    pub fn append_with<T: Serialize>(&self, make: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
        let (folder, name) = self.file.rsplit_once('/').context("a ledger needs a folder")?;
        let path = own_path(self.root, self.file)?;
        let attributes = own_path(self.root, &format!("{folder}/.gitattributes"))?;
        let folder = &self.root.join(folder);
        let turn = fs::create_dir_all(folder).and_then(|()| File::open(folder));
        let _turn = turn
            .and_then(|turn| turn.lock().map(|()| turn))
            .with_context(|| format!("cannot lock {}", folder.display()))?;
        let entry = make()?;

        // It has git keep the lines of both branches in a merge.
        let rule = format!("{name} merge=union");
        if !String::from_utf8_lossy(&contents(&attributes)?).lines().any(|line| line.trim() == rule) {
            add_line(&attributes, &rule)?;
        }
        add_line(&path, &serde_json::to_string(&entry)?).map(|()| entry)
    }
}

/// One value for each line that is not blank. A damaged line is named.
pub fn parse_lines<T: DeserializeOwned>(file: &str, bytes: &[u8]) -> Result<Vec<T>, Problem> {
    let lines = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).split(|&byte| byte == b'\n');
    let parse = |(line, number): (&[u8], u32)| {
        serde_json::from_slice(line).map_err(|error| {
            let error = error.to_string();
            let reason = error.rsplit_once(" at line ").map_or(error.as_str(), |(reason, _)| reason);
            Place::new(file, number).problem(format!("line {number} is damaged: {reason}"))
        })
    };
    lines.zip(1..).filter(|(line, _)| !line.trim_ascii().is_empty()).map(parse).collect()
}

fn contents(path: &Path) -> io::Result<Vec<u8>> {
    match read_regular(path, MAX_LEDGER) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        read => read,
    }
}

fn add_line(path: &Path, line: &str) -> anyhow::Result<()> {
    let mut bytes = contents(path).with_context(|| format!("cannot read {}", path.display()))?;
    if bytes.last().is_some_and(|&last| last != b'\n') {
        bytes.push(b'\n');
    }
    bytes.extend(line.bytes().chain([b'\n']));
    write_atomically(path, &bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writers_at_once_lose_no_line() {
        let root = tempfile::tempdir().unwrap();
        let ledger = &Ledger::at(root.path(), "log/a.jsonl");
        std::thread::scope(|scope| {
            for writer in 0..4 {
                scope.spawn(move || (0..10).for_each(|n| ledger.append(&(writer * 10 + n)).unwrap()));
            }
        });
        let mut entries: Vec<u32> = ledger.read().unwrap();
        entries.sort_unstable();
        assert_eq!(entries, (0..40).collect::<Vec<_>>());
        assert_eq!(fs::read(root.path().join("log/.gitattributes")).unwrap(), b"a.jsonl merge=union\n");
    }

    #[test]
    fn a_damaged_line_is_named_and_spoils_no_other() {
        let root = tempfile::tempdir().unwrap();
        let ledger = Ledger::at(root.path(), "log/a.jsonl");
        assert_eq!(ledger.read::<Vec<u32>>(), Ok(Vec::new()));
        write_atomically(&root.path().join("log/a.jsonl"), "\u{feff}[1]\r\n\r\n[2,".as_bytes()).unwrap();
        ledger.append(&[3]).unwrap();
        assert_eq!(ledger.read::<Vec<u32>>().unwrap_err().place, Some(Place::new("log/a.jsonl", 3)));
        assert!(fs::read(root.path().join("log/a.jsonl")).unwrap().ends_with(b"[2,\n[3]\n"));
    }
}
