//! A project's records on disk.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;

use anyhow::Context;
use claimant_workspace::cache::digest;
use claimant_workspace::files::{own_path, read_text, write_own};
use claimant_workspace::git::Git;
use claimant_workspace::problem::{Place, Problem, Problems};
use claimant_workspace::project::{Project, Workspace};
use claimant_workspace::yaml::{self, refuse_conflict_markers, refuse_excess};
use rayon::prelude::*;
use serde_yaml::{Mapping, Value as Yaml};

use super::entry::{FORMAT, FORMAT_FIELD};
use super::{Fields, Record, exotic};
use crate::emit;

pub const RECORDS_FOLDER: &str = ".claimant/records";
const READABLE_SPECS: [&str; 2] = ["0.1", "0.2"];
const MAX_STEM: usize = 180;

#[derive(Clone, Default)]
pub struct Records {
    /// As they are now, by key.
    pub current: BTreeMap<String, Record>,
    /// As they were read, with the file that held each, from the project's root.
    stored: BTreeMap<String, (String, Record)>,
}

impl Records {
    pub fn load(workspace: &Workspace, project: &Project, problems: &mut Problems) -> Self {
        Self::load_from(workspace, project, RECORDS_FOLDER, problems)
    }

    /// `folder` is relative to the project's root.
    pub(crate) fn load_from(
        workspace: &Workspace,
        project: &Project,
        folder: &str,
        problems: &mut Problems,
    ) -> Self {
        let files = match fs::read_dir(project.root.join(folder)) {
            Ok(entries) => {
                entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect()
            }
            Err(error) if error.kind() == ErrorKind::NotFound => BTreeSet::new(),
            Err(error) => {
                problems.0.push(Problem::new(format!("cannot read {}: {error}", project.path_of(folder))));
                BTreeSet::new()
            }
        };
        // macOS leaves `._name` beside a file on some disks.
        let files = files.par_iter().filter(|name| name.ends_with(".yaml") && !name.starts_with('.'));
        let read = |name| {
            let file = format!("{folder}/{name}");
            let path = project.path_of(&file);
            (file, read_text(&workspace.root, &path).and_then(|text| parse_file(&path, &text)))
        };
        let mut records = Self::default();
        for (file, entries) in files.map(read).collect::<Vec<_>>() {
            for (key, record) in problems.note(entries).unwrap_or_default() {
                if let Some((other, _)) = records.stored.insert(key.clone(), (file.clone(), record.clone())) {
                    let twice = Place::new(&project.path_of(&file), 1)
                        .problem(format!("`{key}` also has a record in {other}"));
                    problems.0.push(twice.help("merge the two, keeping the claims and pins of both"));
                }
                records.current.insert(key, record);
            }
        }
        records
    }

    /// The record as it was read.
    pub fn stored(&self, key: &str) -> Option<&Record> {
        self.stored.get(key).map(|(_, record)| record)
    }

    /// The keys whose records differ from those on disk.
    pub fn changed(&self) -> BTreeSet<&str> {
        let keys = self.current.keys().chain(self.stored.keys());
        keys.filter(|key| self.current.get(*key) != self.stored(key)).map(String::as_str).collect()
    }

    /// Lets go of the copy that editing has made, if the edits changed nothing.
    pub fn forget_idle_edits(&mut self, key: &str) {
        if let (Some(edited), Some((_, stored))) = (self.current.get_mut(key), self.stored.get(key))
            && edited == stored
        {
            edited.clone_from(stored);
        }
    }

    /// Gives the record another key. Its history goes with it.
    pub fn rename(&mut self, old: &str, new: &str) {
        if let Some(mut record) = self.current.remove(old) {
            record.fields.list_mut("former_keys").push(old.into());
            self.current.insert(new.to_owned(), record);
        }
    }

    /// The file that holds the key's record, or would if no other had its name.
    pub fn file_of(&self, key: &str) -> String {
        self.stored.get(key).map_or_else(|| file_name(key, false), |(file, _)| file.clone())
    }

    /// Writes the records that changed, each in one step, and only then removes those that are gone.
    pub fn save(&mut self, project: &Project) -> anyhow::Result<()> {
        let changed: Vec<_> = self.changed().into_iter().map(str::to_owned).collect();
        if changed.is_empty() {
            return Ok(());
        }
        let commit = Git::at(&project.root).and_then(|git| git.commit("HEAD").ok());
        let mut taken: BTreeSet<_> = self.stored.values().map(|(file, _)| file.to_lowercase()).collect();
        let mut files = BTreeMap::new();
        for key in changed {
            let mut file = self.file_of(&key);
            if self.stored.remove(&key).is_none() && !taken.insert(file.to_lowercase()) {
                file = file_name(&key, true);
            }
            if let Some(record) = self.current.get_mut(&key) {
                record.stamp(commit.as_deref());
                self.stored.insert(key, (file.clone(), record.clone()));
            }
            files.insert(file, Vec::new());
        }
        for (key, (file, record)) in &self.stored {
            if let Some(records) = files.get_mut(file) {
                records.push((key, record));
            }
        }
        let (emptied, written): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|(_, records)| records.is_empty());
        written.par_iter().try_for_each(|(file, records)| {
            let mut entries = Mapping::new();
            records.iter().for_each(|(key, record)| entries.set(key, Mapping::clone(&record.fields)));
            write_own(&project.root, file, emit::yaml(entries.into())?.as_bytes())
        })?;
        emptied.iter().try_for_each(|(file, _)| {
            fs::remove_file(own_path(&project.root, file)?)
                .with_context(|| format!("cannot remove {}", project.path_of(file)))
        })
    }
}

/// The key itself where that is safe; else, or when asked, with a hash that sets it apart.
fn file_name(key: &str, distinguish: bool) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() || "._-".contains(c) { c } else { '_' };
    let stem: String = key.trim_start_matches(['.', '-']).chars().map(safe).take(MAX_STEM).collect();
    if stem == key && !distinguish {
        format!("{RECORDS_FOLDER}/{stem}.yaml")
    } else {
        format!("{RECORDS_FOLDER}/{stem}-{}.yaml", &digest(&key)[..8])
    }
}

/// The records in one file's text.
pub fn parse_file(path: &str, text: &str) -> Result<Vec<(String, Record)>, Problem> {
    refuse_conflict_markers(path, text)?;
    refuse_excess(path, text)?;
    let damaged = |line: usize, why: String| {
        let problem = Place::new(path, line as u32).problem(format!("this record is damaged: {why}"));
        problem.help("restore it from git; it holds evidence that cannot be made again")
    };
    let documents = exotic::may_be_in(text).then(|| yaml::parse(path, text, 1).ok()).flatten();
    let entries: Option<BTreeMap<String, Mapping>> = match documents.as_deref() {
        Some([document]) => serde_yaml::from_value(exotic::read(document)),
        _ => serde_yaml::from_str(text),
    }
    .map_err(|error| damaged(error.location().map_or(1, |at| at.line()), error.to_string()))?;
    let entries =
        entries.filter(|entries| !entries.is_empty()).ok_or_else(|| damaged(1, "it is empty".into()))?;
    let read = |(key, fields): (String, Mapping)| {
        let mut record = Record { fields: fields.into() };
        refuse_newer(&record).map_err(|why| {
            Place::new(path, 1).problem(why).help("upgrade claimant; the record is untouched")
        })?;
        let is_row = |row: &Yaml| row["name"].is_string();
        if record.fields.get("claims").is_some_and(|rows| {
            !rows.is_null() && !rows.as_sequence().is_some_and(|rows| rows.iter().all(is_row))
        }) {
            return Err(damaged(1, "`claims` must be a list of named claims".into()));
        }
        tell_namesakes_apart(&mut record);
        for row in record.rows() {
            let line = text
                .lines()
                .position(|line| line.contains("name:") && line.contains(row.name()))
                .unwrap_or(0)
                + 1;
            row.terms()
                .and_then(|_| row.pins())
                .map_err(|error| damaged(line, format!("in claim `{}`: {error}", row.name())))?;
        }
        Ok((key, record))
    };
    entries.into_iter().map(read).collect()
}

/// Another tool may give two rows one name. Each later one gets a number, so that it is checked too.
fn tell_namesakes_apart(record: &mut Record) {
    let rows = record.fields.get_mut("claims").and_then(Yaml::as_sequence_mut);
    let mut rows: Vec<_> = rows.into_iter().flatten().filter_map(Yaml::as_mapping_mut).collect();
    // A claim keeps its name rather than a note.
    rows.sort_by_key(|row| row.text("statement").is_none());
    let mut counts = BTreeMap::<_, usize>::new();
    for row in rows {
        let name = row.text("name").unwrap_or_default().to_owned();
        let count = counts.entry(name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            row.set("name", format!("{name}~{count}"));
        }
    }
}

fn refuse_newer(record: &Record) -> Result<(), String> {
    let Some(lineage) = record.fields.section("lineage") else { return Ok(()) };
    if let Some(format) =
        lineage.get(FORMAT_FIELD).filter(|format| format.as_u64().is_none_or(|format| format > FORMAT))
    {
        let format = serde_yaml::to_string(format).unwrap_or_default();
        return Err(format!("this record has format {}, from a newer claimant", format.trim()));
    }
    let spec = lineage
        .get("CDD_spec_version")
        .and_then(|spec| spec.as_str().map(str::to_owned).or(spec.as_f64().map(|it| it.to_string())));
    match spec {
        Some(spec)
            if !READABLE_SPECS.contains(
                &spec.trim_start_matches('v').split('.').take(2).collect::<Vec<_>>().join(".").as_str(),
            ) =>
        {
            Err(format!(
                "this record follows CDD {spec}, which is newer than the 0.1 and 0.2 that claimant reads"
            ))
        }
        _ => Ok(()),
    }
}
