//! What `claimant adapter new` writes.

use std::path::Path;

use claimant_workspace::config::CONFIG_FILE;
use claimant_workspace::files::write_atomically;
use claimant_workspace::problem::Problem;
use claimant_workspace::registration::{NAME_RULE, is_language_name};

/// A working adapter to start from.
pub struct Scaffold {
    /// By relative path.
    pub files: Vec<(String, String)>,
    /// Its entry under `adapters`.
    pub registration: &'static str,
}

impl Scaffold {
    /// A script for `*.NAME`. `fixture` is in the template's language.
    pub fn script(name: &str, fixture: &str) -> Self {
        let adapter = include_str!("../scaffold/adapter.py").replace("\"example\"", &format!("\"{name}\""));
        let files = vec![("adapter.py".into(), adapter), (format!("fixture/fixture.{name}"), fixture.into())];
        Self { files, registration: "command: [python3, adapter.py]" }
    }

    /// Makes the folder `name`, with a `claimant.yaml` that registers it. Gives the paths from `folder`.
    pub fn write(mut self, folder: &Path, name: &str, built_in: &[&str]) -> anyhow::Result<Vec<String>> {
        let home = folder.join(name);
        if !is_language_name(name) {
            return Err(Problem::new(format!("`{name}` cannot name an adapter")).help(NAME_RULE).into());
        }
        if built_in.contains(&name) {
            return Err(Problem::new(format!("`{name}` is built in")).help("choose another name").into());
        }
        if home.symlink_metadata().is_ok() {
            let problem = Problem::new(format!("{} already exists", home.display()));
            return Err(problem.help("choose another name, or remove it").into());
        }
        self.files.push((CONFIG_FILE.into(), format!("adapters:\n  - {}\n", self.registration)));
        self.files.iter().try_for_each(|(file, text)| write_atomically(&home.join(file), text.as_bytes()))?;
        Ok(self.files.iter().map(|(file, _)| format!("{name}/{file}")).collect())
    }
}
