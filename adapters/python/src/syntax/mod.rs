//! The index of a Python file.

mod definitions;
pub(crate) mod evidence;
pub(crate) mod literals;
mod loading;
mod modules;
mod notation;
mod registries;
mod signature;
#[cfg(test)]
mod tests;
mod validity;

use std::sync::{Arc, LazyLock};

use claimant_contract::{Builtin, Definition, FileIndex, LiftedFile, Mutation};
use claimant_syntax::cases::TestCase;
use claimant_syntax::conduct::Conduct;
use claimant_syntax::loading::Loading;
use claimant_syntax::pin::Pinner;
use claimant_syntax::{DecoratedClaim, Grammar, Language, Layout, Modules, PropertyTest, Remark, Tree};

pub use modules::source_roots;

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_python::LANGUAGE));

fn mark_private(mut index: FileIndex) -> FileIndex {
    for definition in &mut index.definitions {
        definition.private = definition.name.split('.').any(|part| part.starts_with('_'));
    }
    index
}

pub struct PythonSyntax;

impl Language for PythonSyntax {
    fn name(&self) -> &str {
        "python"
    }

    fn owns(&self, file: &str) -> bool {
        file.ends_with(".py")
    }

    fn may_hold_tests(&self, file: &str) -> bool {
        crate::cases::is_test_name(file)
    }

    fn is_test(&self, file: &str) -> bool {
        let (folder, name) = file.rsplit_once('/').unwrap_or(("", file));
        folder.split('/').any(|part| matches!(part, "test" | "tests"))
            || name.starts_with("test_")
            || name.ends_with("_test.py")
            || name == "conftest.py"
    }

    fn index(&self, _file: &str, source: &str) -> FileIndex {
        // Python reads every kind of line ending as `\n`, inside strings too.
        let source = source.replace("\r\n", "\n").replace('\r', "\n");
        let tree = GRAMMAR.parse(&source);
        mark_private(definitions::outline(tree.root()).finish(&notation::Python, &tree))
    }

    fn outline(&self, _file: &str, tree: &Tree<'_>) -> FileIndex {
        mark_private(definitions::outline(tree.root()).without_hashes(tree))
    }

    fn loading(&self) -> Option<&dyn Loading> {
        Some(&loading::PythonLoading)
    }

    fn lifts(&self) -> bool {
        true
    }

    fn lift(&self, _file: &str, source: &str) -> Option<LiftedFile> {
        Some(crate::lift::lift(&GRAMMAR.parse(&source.replace("\r\n", "\n").replace('\r', "\n"))))
    }

    fn builtin(&self, name: &str) -> Option<Builtin> {
        crate::lift::builtin(name)
    }

    fn parse<'a>(&self, _file: &str, source: &'a str) -> Option<Tree<'a>> {
        Some(GRAMMAR.parse(source))
    }

    fn syntax_error(&self, _file: &str, tree: &Tree<'_>) -> Option<u32> {
        validity::syntax_error(tree)
    }

    fn test_cases<'t>(&self, file: &str, tree: &'t Tree<'_>) -> Vec<TestCase<'t>> {
        crate::cases::test_cases(file, tree)
    }

    fn conduct(&self) -> Option<&dyn Conduct> {
        Some(&crate::conduct::PythonConduct)
    }

    fn mutations(&self, file: &str, source: &str) -> Option<Vec<Mutation>> {
        Some(crate::mutate::mutations(file, &GRAMMAR.parse(source)))
    }

    fn canary(&self) -> &str {
        "raise SystemExit('canary')"
    }

    fn pinner(&self) -> Option<&dyn Pinner> {
        Some(&crate::pin::PythonPinner)
    }

    fn property_tests(&self, _file: &str, source: &str) -> Vec<PropertyTest> {
        let tree = source.contains("hypothesis").then(|| GRAMMAR.parse(source));
        tree.map(|tree| evidence::property_tests(tree.root())).unwrap_or_default()
    }

    fn decorated_claims(&self, source: &str) -> Vec<DecoratedClaim> {
        let tree = source.contains("mathema").then(|| GRAMMAR.parse(source));
        tree.map(|tree| evidence::decorated_claims(tree.root())).unwrap_or_default()
    }

    fn remarks(&self, _file: &str, source: &str) -> Vec<Remark> {
        let tree = GRAMMAR.parse(source);
        let strings = tree.root().subtree().filter_map(definitions::docs_in);
        strings.map(|docs| Remark { docs, above: None, is_run: false }).chain(tree.remarks()).collect()
    }

    fn bases(&self, _file: &str, source: &str, class: &Definition) -> Vec<String> {
        definitions::bases(GRAMMAR.parse(source).root(), class.span)
    }

    fn clocks(&self) -> &[&str] {
        &[
            ".now",
            ".utcnow",
            ".today",
            "time.time",
            "time.time_ns",
            "time.monotonic",
            "time.monotonic_ns",
            "time.perf_counter",
            "time.perf_counter_ns",
            "time.process_time",
            "time.clock_gettime",
            "time.localtime",
            "time.gmtime",
            "time.ctime",
            "time.asctime",
            "time.strftime",
        ]
    }

    fn modules(&self, layout: &Arc<Layout>) -> Box<dyn Modules> {
        Box::new(modules::PythonModules::new(layout))
    }
}
