//! Whether two pieces of a file are about the same thing, by the names in them.

use std::hash::Hash;

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Role};
use foldhash::HashSet;

use super::code::Code;
use super::words::{Vocabulary, module_name, words};

/// They say what a function does, and not what it is about.
const COMMON: Vocabulary = Vocabulary(
    "get set has from for with and make create build new parse format compute calculate render validate \
     normalize load save read write add remove find default max min all name value values items item text data \
     result length push append join split lower strip trim replace round map filter reduce error prototype module exports",
);
/// A file of such a name has no subject to hold its parts together.
const MIXTURES: Vocabulary =
    Vocabulary("util utils utilities helper helpers misc common core tools services");
/// A piece with so many names is long enough to have been put where it is on purpose.
const MANY_NAMES: usize = 20;

pub struct Speech<'a> {
    /// The words of the names that it defines, and of those that it uses.
    subjects: HashSet<String>,
    words: HashSet<String>,
    names: HashSet<&'a str>,
    imports: HashSet<&'a str>,
    methods: HashSet<&'a str>,
    bases: HashSet<&'a str>,
    /// Whether it speaks of what the file is named for. None in a mixture.
    is_at_home: Option<bool>,
}

impl<'a> Speech<'a> {
    pub fn of(
        code: &Code<'a>,
        file: &str,
        statements: impl Iterator<Item = Node<'a>>,
        defined: impl Iterator<Item = &'a str>,
    ) -> Self {
        let (mut names, mut imports, mut methods) = <(HashSet<_>, HashSet<_>, HashSet<_>)>::default();
        let mut bases = HashSet::default();
        for (node, act) in statements.flat_map(|statement| code.within(statement)) {
            let Some(name) = code.name(node).filter(|name| !name.starts_with("__")) else { continue };
            match act {
                Act::Name if code.is_imported(node.text()) => imports.insert(name),
                Act::Class { bases: Some(list), .. } => {
                    bases.extend(
                        list.subtree().filter_map(|base| code.name(base)).filter(|base| *base != "object"),
                    );
                    true
                }
                Act::Function { .. } if code.conduct.role(node) != Role::Constructor => methods.insert(name),
                _ => false,
            };
            names.extend(Some(name).filter(|name| is_telling(name)));
        }
        let words: HashSet<_> = names.iter().copied().flat_map(stems).collect();
        let subjects: HashSet<_> = defined.flat_map(stems).collect();
        let is_spoken = |title: String| words.iter().any(|word| word.starts_with(&title));
        let title = Some(module_name(file)).filter(|title| !MIXTURES.has(title.trim_matches('_')));
        let is_at_home = title.map(|title| stems(title).filter(|word| !MIXTURES.has(word)).any(is_spoken));
        Self { subjects, words, names, imports, methods, bases, is_at_home }
    }

    pub fn is_kin(&self, other: &Self) -> bool {
        let shared = self.names.intersection(&other.names).count();
        let fewest = self.names.len().min(other.names.len());
        let homes = self.is_at_home.zip(other.is_at_home);
        // Very long pieces have a word or an import in common by chance.
        let touches = self.imports.intersection(&other.imports).count() > 1
            || !self.subjects.is_disjoint(&other.words)
            || !other.subjects.is_disjoint(&self.words);
        let has_common_ground = shared > (fewest / 5).max(2) || touches && fewest < 2 * MANY_NAMES;
        homes == Some((true, true))
            // Where neither speaks of the file's subject, both may serve it.
            || homes == Some((false, false)) && fewest >= MANY_NAMES
            || !self.bases.is_disjoint(&other.bases)
            || overlap(&self.subjects, &other.subjects)
            || overlap(&self.methods, &other.methods)
            || has_common_ground
    }
}

/// Whether more than a fifth of the smaller set is in the other.
fn overlap<T: Eq + Hash>(one: &HashSet<T>, other: &HashSet<T>) -> bool {
    one.intersection(other).count() * 5 > one.len().min(other.len())
}

fn is_telling(word: &str) -> bool {
    word.len() > 2 && !COMMON.has(word)
}

fn stems(name: &str) -> impl Iterator<Item = String> {
    words(name)
        .filter(|word| is_telling(word))
        .map(|word| word.to_lowercase().trim_end_matches('s').to_owned())
}
