//! The index of a Rust file.

mod definitions;
pub mod literals;
mod modules;
pub mod nodes;
mod notation;
pub mod properties;
#[cfg(test)]
mod tests;

use std::sync::{Arc, LazyLock};

use claimant_contract::{FileIndex, Mutation};
use claimant_syntax::cases::TestCase;
use claimant_syntax::conduct::Conduct;
use claimant_syntax::pin::Pinner;
use claimant_syntax::{Grammar, Language, Layout, Modules, PropertyTest, Remark, Tree};

pub static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_rust::LANGUAGE));

/// What syn can bear on a worker's stack.
const MAX_RECURSION: u32 = 600;

pub struct RustSyntax;

impl Language for RustSyntax {
    fn name(&self) -> &str {
        "rust"
    }

    fn owns(&self, file: &str) -> bool {
        file.ends_with(".rs")
    }

    fn index(&self, _file: &str, source: &str) -> FileIndex {
        let source = source.replace("\r\n", "\n");
        let tree = GRAMMAR.parse(&source);
        definitions::outline(tree.root()).finish(&notation::Rust, &tree)
    }

    fn outline(&self, _file: &str, tree: &Tree<'_>) -> FileIndex {
        definitions::outline(tree.root()).without_hashes(tree)
    }

    fn may_hold_tests(&self, _file: &str) -> bool {
        true
    }

    fn is_test(&self, file: &str) -> bool {
        file.split('/').any(|part| matches!(part, "tests" | "tests.rs" | "benches" | "examples" | "build.rs"))
    }

    fn parse<'a>(&self, _file: &str, source: &'a str) -> Option<Tree<'a>> {
        Some(GRAMMAR.parse(source))
    }

    /// The grammar lags behind the language, so syn has the last word.
    fn syntax_error(&self, _file: &str, tree: &Tree<'_>) -> Option<u32> {
        let is_valid = || tree.is_shallower_than(MAX_RECURSION) && syn::parse_file(tree.source()).is_ok();
        tree.first_error().filter(|_| !is_valid()).map(|span| span.line)
    }

    fn test_cases<'t>(&self, file: &str, tree: &'t Tree<'_>) -> Vec<TestCase<'t>> {
        crate::cases::test_cases(file, tree)
    }

    fn conduct(&self) -> Option<&dyn Conduct> {
        Some(&crate::conduct::RustConduct)
    }

    fn mutations(&self, _file: &str, source: &str) -> Option<Vec<Mutation>> {
        Some(crate::mutate::mutations(&GRAMMAR.parse(source)))
    }

    fn canary(&self) -> &str {
        "compile_error!(\"canary\");"
    }

    fn pinner(&self) -> Option<&dyn Pinner> {
        Some(&crate::pin::RustPinner)
    }

    fn lifts(&self) -> bool {
        true
    }

    fn property_tests(&self, _file: &str, source: &str) -> Vec<PropertyTest> {
        let tree = source.contains("proptest!").then(|| GRAMMAR.parse(source));
        tree.iter().flat_map(|tree| properties::tests(tree.root())).map(|test| test.summary()).collect()
    }

    fn remarks(&self, _file: &str, source: &str) -> Vec<Remark> {
        GRAMMAR.parse(source).remarks()
    }

    fn clocks(&self) -> &[&str] {
        &["::now", "::now_utc", "::now_local", ".elapsed"]
    }

    fn modules(&self, layout: &Arc<Layout>) -> Box<dyn Modules> {
        Box::new(modules::RustModules::new(layout))
    }
}
