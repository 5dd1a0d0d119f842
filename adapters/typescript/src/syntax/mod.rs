//! The index of a TypeScript or JavaScript file.

pub(crate) mod blocks;
mod definitions;
mod exchange;
pub(crate) mod literals;
mod loading;
mod modules;
pub(crate) mod nesting;
mod notation;
mod properties;
mod signature;
mod sketch;
#[cfg(test)]
mod tests;
mod validity;
mod visibility;

use std::sync::{Arc, LazyLock};

use claimant_contract::{Builtin, FileIndex, LiftedFile, Mutation};
use claimant_syntax::cases::{Sketch, TestCase};
use claimant_syntax::conduct::Conduct;
use claimant_syntax::loading::Loading;
use claimant_syntax::pin::Pinner;
use claimant_syntax::{Grammar, Language, Layout, Modules, PropertyTest, Remark, Tree};

static TYPESCRIPT: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TYPESCRIPT));
/// Reads JavaScript too.
static TSX: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TSX));

fn grammar_of(file: &str) -> &'static Grammar {
    if file.ends_with("ts") { &TYPESCRIPT } else { &TSX }
}

pub struct TypeScriptSyntax;

impl Language for TypeScriptSyntax {
    fn name(&self) -> &str {
        "typescript"
    }

    fn owns(&self, file: &str) -> bool {
        match file.rsplit_once('.') {
            Some((stem, "ts" | "mts" | "cts")) => !stem.ends_with(".d"),
            Some((_, extension)) => matches!(extension, "tsx" | "js" | "jsx" | "mjs" | "cjs"),
            None => false,
        }
    }

    fn may_hold_tests(&self, file: &str) -> bool {
        crate::cases::is_test_name(file)
    }

    fn is_test(&self, file: &str) -> bool {
        visibility::is_test(file)
    }

    fn index(&self, file: &str, source: &str) -> FileIndex {
        // JavaScript reads every kind of line ending as `\n`, inside templates too.
        let source = source.replace("\r\n", "\n").replace('\r', "\n");
        let tree = grammar_of(file).parse(&source);
        let dialect = notation::Script { typed: file.ends_with("ts") || file.ends_with("tsx") };
        let mut index = definitions::outline(tree.root()).finish(&dialect, &tree);
        index.definitions.iter_mut().for_each(exchange::unqualify_own_exports);
        visibility::mark_private(&mut index, tree.root());
        index
    }

    fn outline(&self, _file: &str, tree: &Tree<'_>) -> FileIndex {
        let mut index = definitions::outline(tree.root()).without_hashes(tree);
        visibility::mark_private(&mut index, tree.root());
        index
    }

    fn loading(&self) -> Option<&dyn Loading> {
        Some(&loading::ScriptLoading)
    }

    fn lifts(&self) -> bool {
        true
    }

    fn lift(&self, file: &str, source: &str) -> Option<LiftedFile> {
        crate::lift::lift(file, source)
    }

    fn builtin(&self, name: &str) -> Option<Builtin> {
        crate::lift::builtin(name)
    }

    fn parse<'a>(&self, file: &str, source: &'a str) -> Option<Tree<'a>> {
        Some(grammar_of(file).parse(source))
    }

    fn syntax_error(&self, file: &str, tree: &Tree<'_>) -> Option<u32> {
        validity::syntax_error(file, tree)
    }

    fn sketch<'a>(&self, file: &str, source: &'a str) -> Option<Sketch<'a>> {
        sketch::sketch(file, source)
    }

    fn test_cases<'t>(&self, file: &str, tree: &'t Tree<'_>) -> Vec<TestCase<'t>> {
        crate::cases::test_cases(file, tree)
    }

    fn conduct(&self) -> Option<&dyn Conduct> {
        Some(&crate::conduct::TypeScriptConduct)
    }

    fn mutations(&self, file: &str, source: &str) -> Option<Vec<Mutation>> {
        Some(crate::mutate::mutations(file, &grammar_of(file).parse(source)))
    }

    fn canary(&self) -> &str {
        "throw new Error('canary');"
    }

    fn pinner(&self) -> Option<&dyn Pinner> {
        Some(&crate::pin::TypeScriptPinner)
    }

    fn property_tests(&self, file: &str, source: &str) -> Vec<PropertyTest> {
        let may_have_some = ["fast-check", "fc.assert"].iter().any(|mark| source.contains(mark));
        let tree = may_have_some.then(|| grammar_of(file).parse(source));
        tree.map(|tree| properties::property_tests(tree.root())).unwrap_or_default()
    }

    fn remarks(&self, file: &str, source: &str) -> Vec<Remark> {
        grammar_of(file).parse(source).remarks()
    }

    fn clocks(&self) -> &[&str] {
        &[
            ".now",
            "Date()",
            "new Date;",
            "new Date)",
            "hrtime",
            "uptime",
            "Temporal.Now",
            "dayjs()",
            "moment()",
        ]
    }

    fn modules(&self, layout: &Arc<Layout>) -> Box<dyn Modules> {
        Box::new(modules::ScriptModules::new(layout))
    }
}
