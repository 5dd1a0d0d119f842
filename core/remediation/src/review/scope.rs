//! Which files a fix may change, and in what way.

use claimant_claims::declared::file::is_claims_file;
use claimant_workspace::authorship::{Authorship, by_text};
use claimant_workspace::config::CONFIG_FILE;
use claimant_workspace::project::OWN_FOLDER;

use super::{Review, only_gains};
use crate::fix::{EXECUTABLE, Edit, REGULAR};
use crate::state::{Kind, Reason};

/// What marks a file as a tool's settings, as a part of its name after the first dot.
const SETTINGS_MARKS: [&str; 6] = ["ini", "cfg", "toml", "config", "workspace", "setup"];

impl Review<'_> {
    /// Why the file may not change as it does, whatever its code says.
    pub(super) fn trespass(&self, edit: &Edit) -> Option<Reason> {
        let Edit { file, before, after, .. } = edit;
        let strays = |why: &str| Some(Kind::OutOfScope.because(format!("{file}: {why}")));
        let weakens = |why: &str| Some(Kind::Weakens.because(format!("{file}: {why}")));
        let [old, new] = edit.texts();
        if !edit.is_inside {
            return strays("it lies outside the workspace");
        }
        if file.split('/').any(|part| part == OWN_FOLDER) {
            return weakens("records, baselines and ledgers are not for a fix to edit");
        }
        if self.is_settings(file) {
            return weakens("configuration is not for a fix to edit");
        }
        let Some(after) = after else { return weakens("it is deleted or renamed") };
        if ![REGULAR, EXECUTABLE].contains(&after.mode) {
            return strays("it is a link or a submodule");
        }
        if before.as_ref().is_some_and(|before| before.mode != after.mode) {
            return strays("its mode is changed");
        }
        let by_path = || Authorship::of(&self.base.workspace).by_path(file).filter(|_| before.is_none());
        if let Some(mark) = by_text(new).filter(|_| by_text(old).is_none()).or_else(by_path) {
            return weakens(&format!("it would count as {mark}, and be left out of the checks"));
        }
        let is_document = self.language_of(file).is_none() && !is_claims_file(file);
        if self.base.capabilities.contains(file) || (is_document && self.unit.files.contains(file)) {
            return weakens("a requirement or a scenario is lost or changed")
                .filter(|_| !only_gains(promises(old), promises(new)));
        }
        match self.language_of(file).filter(|syntax| syntax.is_test(file)) {
            _ if self.unit.files.contains(file) || is_claims_file(file) => None,
            // An empty file may be what makes a package of a folder of tests.
            Some(_) if before.is_none() && new.trim().is_empty() => None,
            Some(syntax)
                if syntax.parse(file, new).is_some_and(|it| syntax.test_cases(file, &it).is_empty()) =>
            {
                weakens("it holds no test, and what sets tests up is not for a fix to edit")
            }
            Some(_) => None,
            None if self.unit.covers(file) => None,
            None => strays("it is not in the unit's scope"),
        }
    }

    /// Whether it is hidden, a manifest, or named as tools name their settings. Code with a finding in it is not.
    fn is_settings(&self, file: &str) -> bool {
        let name = file.rsplit('/').next().unwrap_or(file);
        let is_marked = name.split('.').skip(1).any(|part| SETTINGS_MARKS.contains(&part));
        let is_own_code = self.unit.files.iter().any(|own| own == file) && self.language_of(file).is_some();
        let looks_so = name == CONFIG_FILE
            || name.ends_with("config.json")
            || file.split('/').any(|part| part.starts_with('.'))
            || self.adapters.0.iter().any(|adapter| adapter.runtime.manifests().contains(&name))
            || (is_marked && !self.is_test(file));
        looks_so && !is_own_code
    }
}

/// The lines of a document, without the files that the spec's entries point to, since a scenario may move.
fn promises(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(|line| line.rsplit_once("\" → ").map_or(line, |(scenario, _)| scenario))
}
