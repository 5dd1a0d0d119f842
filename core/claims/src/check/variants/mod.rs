//! Running variants of a project's code in copies of it: against its claims, or beside the original. Nothing is recorded.

mod bench;
pub mod contrast;
mod entrant;
pub mod gauntlet;
mod tape;

use std::time::Duration;

use claimant_contract::{Definition, DefinitionKind, Mutation, Span};
use claimant_syntax::Index;
use indexmap::IndexMap;

pub(super) use self::tape::Tape;

/// Variants in one batch learn from each other. Batches depend on nothing but the variants, so results do not either.
const MAX_BATCH: usize = 48;
/// A runner that is at work says so ten times a second.
const LEAST_PATIENCE: Duration = Duration::from_millis(300);
/// How many times slower than the original a variant may be.
const SLOWDOWN: u32 = 10;

/// One file of the project with one change.
pub trait Variant: Sync {
    fn language(&self) -> &str;

    /// From the project's root.
    fn file(&self) -> &str;

    fn mutation(&self) -> &Mutation;

    /// The lines that differ.
    fn span(&self) -> Span;

    /// The whole file with the change made.
    fn text(&self) -> String;
}

/// Variants of one definition, each with its position.
struct Batch<'v> {
    file: &'v str,
    /// Its name is empty for top-level code.
    home: Definition,
    variants: Vec<(usize, &'v dyn Variant)>,
}

impl Batch<'_> {
    fn is_in_function(&self) -> bool {
        matches!(self.home.kind, DefinitionKind::Function | DefinitionKind::Method)
    }
}

/// Those of one language.
fn batches<'v>(index: &Index, language: &str, variants: &[&'v dyn Variant]) -> Vec<Batch<'v>> {
    let mut homes: IndexMap<_, (Definition, Vec<_>)> = IndexMap::new();
    for (at, &variant) in variants.iter().enumerate().filter(|(_, it)| it.language() == language) {
        let (file, line) = (index.file(variant.file()).unwrap_or_default(), variant.span().line);
        let holds_it = |it: &&Definition| {
            it.kind != DefinitionKind::Statements && (it.span.line..=it.span.end_line).contains(&line)
        };
        let home = file.definitions.iter().filter(holds_it).min_by_key(|it| it.span.end_line - it.span.line);
        let top_level = || Definition { kind: DefinitionKind::Statements, ..Definition::default() };
        let members = homes.entry((variant.file(), home.map(|it| it.name.clone())));
        members
            .or_insert_with(|| (home.cloned().unwrap_or_else(top_level), Vec::new()))
            .1
            .push((at, variant));
    }
    let split = |((file, _), (home, variants)): ((&'v str, _), (Definition, Vec<_>))| {
        let parts = variants.chunks(MAX_BATCH).map(|part| Batch {
            file,
            home: home.clone(),
            variants: part.to_vec(),
        });
        parts.collect::<Vec<_>>()
    };
    homes.into_iter().flat_map(split).collect()
}

/// How long a variant may take over what the original did in `taken`.
fn patience(taken: Duration) -> Duration {
    LEAST_PATIENCE + taken * SLOWDOWN
}
