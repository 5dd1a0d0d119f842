//! Finds a project's interpreter by looking at files alone.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use claimant_workspace::runtime::ProjectSite;

use super::poetry;

/// The environment variables that are set and not empty.
pub type Variables = BTreeMap<String, OsString>;

const PROGRAMS: [&str; 2] = ["python3", "python"];

pub struct Interpreter {
    /// With its links unresolved, since Python finds a virtual environment by the path that it was started as.
    pub program: PathBuf,
}

impl Interpreter {
    pub fn find(site: &ProjectSite<'_>, variables: &Variables) -> Result<Self> {
        let program = if let Some(prefix) = active(variables) {
            program_in(prefix).with_context(|| {
                format!(
                    "the active environment {} has no working Python; create it again, or deactivate it",
                    prefix.display()
                )
            })?
        } else if let Some(prefix) = projects(site, variables) {
            program_in(&prefix).with_context(|| {
                format!(
                    "the environment {} has no working Python; create it again, or delete it",
                    prefix.display()
                )
            })?
        } else {
            PROGRAMS
                .iter()
                .find_map(|name| which::which_in(name, variables.get("PATH"), site.root).ok())
                .context(
                    "no Python was found; install Python 3.10 or later, or activate a virtual environment",
                )?
        };
        Ok(Self { program: std::path::absolute(program)? })
    }

    /// The real binary, and the configuration and package folders of the environment around it.
    pub fn footing(&self) -> Vec<PathBuf> {
        let binary = self.program.canonicalize().unwrap_or_else(|_| self.program.clone());
        // The binary may be a stub that is the same in every release.
        let shared = binary.ancestors().nth(2).map(|home| entries(&home.join("lib"), "libpython3"));
        let mut paths: Vec<_> = [binary].into_iter().chain(shared.unwrap_or_default()).collect();
        paths.extend(self.prefix().map(|prefix| prefix.join("pyvenv.cfg")));
        paths.extend(self.package_folders());
        paths
    }

    pub fn package_folders(&self) -> Vec<PathBuf> {
        let versions = self.prefix().into_iter().flat_map(|prefix| entries(&prefix.join("lib"), "python3"));
        versions.map(|lib| lib.join("site-packages")).filter(|folder| folder.is_dir()).collect()
    }

    fn prefix(&self) -> Option<&Path> {
        self.program.ancestors().nth(2)
    }
}

/// What a folder holds whose names start with `prefix`, sorted.
pub fn entries(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = all
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix))
        .map(|e| e.path())
        .collect();
    paths.sort();
    paths
}

/// A file that is missing or malformed says nothing of an environment.
pub fn read_toml(path: &Path) -> toml::Value {
    let table =
        fs::read_to_string(path).ok().and_then(|text| text.trim_start_matches('\u{feff}').parse().ok());
    toml::Value::Table(table.unwrap_or_default())
}

pub fn lookup<'a>(table: &'a toml::Value, keys: &[&str]) -> Option<&'a toml::Value> {
    keys.iter().try_fold(table, |value, key| value.get(key))
}

fn program_in(prefix: &Path) -> Option<PathBuf> {
    PROGRAMS.iter().find_map(|name| which::which(prefix.join("bin").join(name)).ok())
}

/// Conda's base environment is active in most of its users' shells, whatever they work on.
fn active(variables: &Variables) -> Option<&Path> {
    let is_base = variables.get("CONDA_DEFAULT_ENV").is_some_and(|name| name == "base");
    variables.get("VIRTUAL_ENV").or(variables.get("CONDA_PREFIX").filter(|_| !is_base)).map(Path::new)
}

fn is_environment(prefix: &Path) -> bool {
    prefix.join("pyvenv.cfg").is_file() || prefix.join("conda-meta").is_dir()
}

/// The project's own environment, else the nearest that it shares with the projects beside it.
fn projects(site: &ProjectSite<'_>, variables: &Variables) -> Option<PathBuf> {
    let names = variables.get("UV_PROJECT_ENVIRONMENT").map(Path::new).into_iter();
    let names = names.chain([".venv", "venv"].map(Path::new));
    let in_folder =
        |folder: &Path| names.clone().map(|name| folder.join(name)).find(|path| is_environment(path));
    let mut above = site.root.ancestors().skip(1).take_while(|folder| folder.starts_with(site.repository));
    in_folder(site.root)
        .or_else(|| poetry::cached_environment(site.root, variables))
        .or_else(|| above.find_map(in_folder))
}
