//! The static half: files are indexed by the adapter, and named by their paths.

use std::path::{Component, Path};
use std::sync::Arc;

use claimant_contract::{Capability, FileIndex, Mutation, OwnGate, Reported};
use claimant_syntax::{Language, Layout, Modules};

use crate::External;
use crate::half::Half;

/// Top-level folders that are left out of a key.
const SOURCE_ROOTS: [&str; 2] = ["src/", "lib/"];
const TEST_FOLDERS: [&str; 3] = ["test", "tests", "spec"];

pub struct ExternalSyntax(pub Arc<External>);

impl ExternalSyntax {
    fn half_that(&self, can: Capability) -> Option<&Half> {
        self.0.contact.as_ref().map(|contact| &contact.indexer).filter(|half| half.can(can))
    }

    /// None once the adapter has failed, which its fault then tells.
    fn ask<T>(&self, what: &str, file: &str, ask: impl FnOnce(&Half) -> anyhow::Result<T>) -> Option<T> {
        let contact = self.0.contact.as_ref().filter(|_| self.fault().is_none())?;
        ask(&contact.indexer)
            .map_err(|error| self.0.give_up(format_args!("asked {what} {file}, {error:#}")))
            .ok()
    }
}

impl Language for ExternalSyntax {
    fn name(&self) -> &str {
        &self.0.name
    }

    fn owns(&self, file: &str) -> bool {
        self.0.owns(file)
    }

    fn is_test(&self, file: &str) -> bool {
        file.split('/').any(|folder| TEST_FOLDERS.contains(&folder))
    }

    fn index(&self, file: &str, source: &str) -> FileIndex {
        self.ask("to index", file, |half| half.index(file, source)).unwrap_or_default()
    }

    fn gates(&self) -> &[OwnGate] {
        self.half_that(Capability::Findings).map_or(&[], |half| &half.hello.gates)
    }

    fn findings(&self, file: &str, source: &str) -> Vec<Reported> {
        let ask = |_| self.ask("for the findings of", file, |half| half.findings(file, source));
        self.half_that(Capability::Findings).and_then(ask).unwrap_or_default()
    }

    fn mutations(&self, file: &str, source: &str) -> Option<Vec<Mutation>> {
        self.half_that(Capability::Mutants)?;
        self.ask("for the mutants of", file, |half| half.mutations(file, source))
    }

    fn fault(&self) -> Option<&str> {
        self.0.fault.get().map(String::as_str)
    }

    fn modules(&self, layout: &Arc<Layout>) -> Box<dyn Modules> {
        Box::new(Paths(layout.clone()))
    }
}

struct Paths(Arc<Layout>);

impl Modules for Paths {
    fn name_of(&self, file: &str) -> String {
        dotted(SOURCE_ROOTS.iter().find_map(|root| file.strip_prefix(root)).unwrap_or(file))
    }

    fn long_name_of(&self, file: &str) -> Option<String> {
        SOURCE_ROOTS.iter().any(|root| file.starts_with(root)).then(|| dotted(file))
    }

    /// A specifier is a path, with or without the importer's extension: from its folder, the root or a source root.
    fn resolve(&self, from_file: &str, specifier: &str) -> Option<String> {
        let importer = Path::new(from_file);
        let extension = importer.extension().unwrap_or_default().to_string_lossy();
        let roots = [""].iter().chain(&SOURCE_ROOTS).map(Path::new);
        let paths =
            importer.parent().into_iter().chain(roots).filter_map(|base| normal(&base.join(specifier)));
        paths.flat_map(|path| [format!("{path}.{extension}"), path]).find(|path| self.0.contains(path))
    }
}

fn dotted(file: &str) -> String {
    Path::new(file).with_extension("").to_string_lossy().replace('/', ".")
}

/// None if the path leaves the project.
fn normal(path: &Path) -> Option<String> {
    let mut parts = Vec::new();
    for component in path.components() {
        match component {
            Component::Normal(part) => parts.push(part.to_str()?),
            Component::ParentDir => parts.truncate(parts.len().checked_sub(1)?),
            Component::CurDir => {}
            Component::RootDir | Component::Prefix(_) => return None,
        }
    }
    Some(parts.join("/"))
}
