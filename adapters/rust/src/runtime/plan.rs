//! Every file that a harness is built from and that differs from the user's. A function's comments are left out, so
//! that editing a claim in one changes nothing here.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use claimant_syntax::read_source;
use claimant_workspace::cache::digest;
use toml::{Table, Value, toml};

use super::generate::{self, Line, REGISTER};
use super::mirror::{Mirror, edited};
use super::probes::Probe;
use crate::manifest::{MANIFEST, Manifest, TargetKind};
use crate::model::{Package, Program};

/// The runner knows a statement's own panics by this name.
pub const STATEMENT_FILE: &str = "/generated/statement.rs";
/// For a project that has no proptest of its own.
const PINNED_PROPTEST: &str = "=1.12.0";

pub struct Plan {
    /// By the path that each would have outside the mirror.
    pub files: BTreeMap<PathBuf, String>,
    /// The code that modules include, by the same kind of path, with the package of each.
    pub generated: BTreeMap<PathBuf, (usize, Vec<Line>)>,
    /// What `cargo rustc` is told to build.
    pub arguments: Vec<String>,
    /// The root of the workspace.
    pub top: PathBuf,
}

impl Plan {
    pub fn new(
        program: &Program,
        krate: usize,
        probe: Option<&Probe>,
        mirror: &Mirror,
        runner: &Path,
    ) -> Self {
        let (own, target) = (&program.packages[0], &program.crates[krate].target);
        let is_test = target.kind == TargetKind::Test || probe.is_some_and(|probe| probe.statement.is_none());
        let top = own.workspace.as_ref().unwrap_or(&own.manifest);
        let mut plan = Self {
            files: BTreeMap::new(),
            generated: BTreeMap::new(),
            arguments: Vec::new(),
            top: top.folder.clone(),
        };
        plan.add_sources(program, krate, probe, mirror);

        let mut manifests: HashMap<_, _> = [(&top.folder, top.table.clone())].into();
        for (at, package) in program.packages.iter().enumerate() {
            let table =
                manifests.entry(&package.manifest.folder).or_insert_with(|| package.manifest.table.clone());
            table.remove("lints");
            if !package.manifest.is_proc_macro() || at == 0 {
                let (path, searches) = (runner.to_string_lossy().into_owned(), at == 0 && probe.is_some());
                let entry = toml! { path = path default-features = searches };
                section(table, "dependencies").insert("claimant-runner".into(), entry.into());
            }
            // Cargo goes by modification times, which can only be set on a copy.
            let entry_points = package
                .manifest
                .build_script()
                .into_iter()
                .chain([package.manifest.folder.join(package.manifest.library_root())]);
            for (text, file) in entry_points.filter_map(|file| Some((read_source(&file).ok()?, file))) {
                if !program.sources.contains_key(&file) {
                    plan.files.insert(file, text);
                }
            }
        }
        let name = if target.kind == TargetKind::Library && !is_test {
            target.name.clone()
        } else {
            format!("{}_harness", target.name)
        };
        let kind = if is_test { "example" } else { "bin" };
        if let Some(table) = manifests.get_mut(&own.manifest.folder) {
            let root = mirror.path_of(&target.root).to_string_lossy().into_owned();
            retarget(
                table,
                kind,
                toml! { name = (name.clone()) path = root },
                target.kind == TargetKind::Library && !is_test,
            );
            if probe.is_some() && !has_proptest(own, top) {
                let pin = toml! { version = PINNED_PROPTEST default-features = false };
                section(table, "dependencies").insert("proptest".into(), pin.into());
            }
            if own.workspace.is_none() {
                let others = program.packages[1..]
                    .iter()
                    .map(|it| mirror.path_of(&it.manifest.folder).to_string_lossy().into_owned());
                section(table, "workspace").insert("exclude".into(), others.collect::<Vec<_>>().into());
            }
        }
        for (folder, mut table) in manifests {
            table.remove("profile");
            plan.files.insert(folder.join(MANIFEST), table.to_string());
        }
        plan.arguments =
            vec![format!("--{kind}={name}"), format!("--features={}", target.required_features.join(","))];
        // The checks are asked for here too, since a package's own profile in cargo's configuration beats ours.
        let flags = ["--", "--cap-lints=allow", "-Coverflow-checks=on", "-Cdebug-assertions=on"];
        plan.arguments.extend(flags.into_iter().chain(is_test.then_some("--cfg=test")).map(String::from));
        plan
    }

    fn add_sources(&mut self, program: &Program, krate: usize, probe: Option<&Probe>, mirror: &Mirror) {
        let include = |file: &Path| format!("include!({:?});", mirror.path_of(file));
        let mut edits: BTreeMap<&PathBuf, Vec<_>> = BTreeMap::new();
        let is_built = |module: usize| {
            let owner = program.modules[module].krate;
            owner == krate || program.crates[owner].target.kind == TargetKind::Library
        };
        let mut modules: Vec<_> = (0..program.modules.len()).filter(|&module| is_built(module)).collect();
        // Two crates may share a file.
        modules.sort_by_key(|&module| program.modules[module].krate != krate);
        for at in modules {
            let (module, probe) = (&program.modules[at], probe.filter(|probe| probe.module == at));
            let generated = PathBuf::from(format!(
                "/generated/{}.rs",
                digest(&(module.file.as_os_str(), &module.prefix))
            ));
            if self.generated.contains_key(&generated) {
                continue;
            }
            let mut addition =
                String::from(if module.prefix.is_empty() { "\n" } else { "" }) + &include(&generated);
            let lines = generate::module(program, at, probe.map(|probe| probe.registration.as_str()));
            self.generated.insert(generated, (program.crates[module.krate].package, lines));
            let edits = edits.entry(&module.file).or_default();
            edits.extend(probe.iter().flat_map(|probe| probe.edits.clone()));
            if let Some(statement) = probe.and_then(|probe| probe.statement.clone()) {
                addition += &include(STATEMENT_FILE.as_ref());
                self.files.insert(STATEMENT_FILE.into(), statement);
            }
            if module.parent.is_none() {
                addition += "extern crate claimant_runner;";
            }
            if at == program.crates[krate].root {
                addition +=
                    &format!("#[allow(dead_code)] fn main() {{ ::claimant_runner::serve({REGISTER}) }}");
                edits.extend(
                    program.sources[&module.file].mains.iter().map(|name| (name.clone(), "_main".to_owned())),
                );
            }
            edits.push((module.end..module.end, addition));
        }
        for (file, mut edits) in edits {
            let source = &program.sources[file];
            edits.extend(source.lint_levels.iter().map(|level| (level.clone(), "allow".to_owned())));
            let text = edited(&source.text, edits);
            let kept = (1..)
                .zip(text.split_inclusive('\n'))
                .filter(|(number, _)| source.comment_lines.binary_search(number).is_err());
            self.files.insert(file.clone(), kept.map(|(_, line)| line).collect());
        }
    }
}

fn section<'t>(table: &'t mut Table, name: &str) -> &'t mut Table {
    if !table.get(name).is_some_and(Value::is_table) {
        table.insert(name.into(), Table::new().into());
    }
    table[name].as_table_mut().expect("it was just made a table")
}

/// Leaves the package with one executable, and with its library unless that is what the executable is made from.
fn retarget(manifest: &mut Table, kind: &str, target: Table, replaces_library: bool) {
    let dropped = ["bin", "example", "test", "bench"].into_iter().chain(replaces_library.then_some("lib"));
    for (key, discovery) in dropped.zip(["autobins", "autoexamples", "autotests", "autobenches", "autolib"]) {
        manifest.remove(key);
        section(manifest, "package").insert(discovery.into(), false.into());
    }
    section(manifest, "package").remove("default-run");
    if let Some(library) = manifest.get_mut("lib").and_then(Value::as_table_mut) {
        library.remove("crate-type");
    }
    manifest.insert(kind.into(), vec![target].into());
}

fn has_proptest(package: &Package, top: &Manifest) -> bool {
    package.dependencies.iter().any(|dependency| dependency.package == "proptest")
        || read_source(top.folder.join("Cargo.lock")).is_ok_and(|lock| lock.contains("name = \"proptest\""))
}
