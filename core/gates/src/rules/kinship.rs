//! Whether two pieces of a file are about the same thing, by the names in them.

use std::hash::Hash;

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Role};
use foldhash::HashSet;

use super::code::Code;
use super::words::{Vocabulary, has_stem, module_name, words};

/// They say what a function does, and not what it is about.
const COMMON: Vocabulary = Vocabulary(
    "get set has from for with and make create build new parse format compute calculate render validate \
     normalize load save read write add remove find default max min all name value values items item text data \
     result length push append join split lower strip trim replace round map filter reduce error prototype module exports \
     len range print isinstance console promise math base sum count index key",
);
/// Any part of a file may use its logger.
pub const LOGGERS: Vocabulary = Vocabulary("log logger debug");
/// A file of such a name has no subject to hold its parts together.
const MIXTURES: Vocabulary =
    Vocabulary("util utils utilities helper helpers misc common core tools services");
/// A piece with so many names is long enough to have been put where it is on purpose.
const MANY_NAMES: usize = 12;

/// What a file is named for.
pub struct Title {
    subjects: Vec<String>,
    pub is_mixture: bool,
}

impl Title {
    pub fn of(file: &str) -> Self {
        let name = module_name(file);
        Self {
            subjects: words(name).filter(|word| word.len() > 2 && !MIXTURES.has(word)).map(stem).collect(),
            is_mixture: MIXTURES.ends(name) || name.ends_with("utils") || name.ends_with("helpers"),
        }
    }

    fn is_in(&self, name: &str) -> bool {
        self.subjects.iter().any(|subject| has_stem(name, subject))
    }
}

#[derive(Default)]
pub struct Speech<'a> {
    /// The words of the names that it defines, and of those that it uses.
    subjects: HashSet<String>,
    words: HashSet<String>,
    names: HashSet<&'a str>,
    imports: HashSet<&'a str>,
    methods: HashSet<&'a str>,
    bases: HashSet<&'a str>,
    /// Whether it speaks of what the file is named for.
    is_at_home: bool,
}

impl<'a> Speech<'a> {
    pub fn of(
        code: &Code<'a>,
        title: &Title,
        statements: impl Iterator<Item = Node<'a>>,
        defined: impl Iterator<Item = &'a str>,
    ) -> Self {
        let mut speech = Self::default();
        for (node, act) in statements.flat_map(|statement| code.within(statement)) {
            let Some(name) = code.name(node).filter(|name| !name.starts_with("__")) else { continue };
            match act {
                Act::Name if code.is_imported(node.text()) => drop(speech.imports.insert(name)),
                Act::Class { bases: Some(list), .. } => {
                    let bases = list.subtree().filter_map(|base| code.name(base));
                    speech.bases.extend(bases.filter(|base| *base != "object"));
                }
                Act::Function { .. } if code.conduct.role(node) != Role::Constructor => {
                    speech.methods.insert(name);
                }
                _ => {}
            }
            speech.names.insert(name);
        }
        speech.is_at_home = speech.names.iter().any(|name| title.is_in(name));
        speech.names.retain(|name| is_telling(name) && !code.conduct.is_plain_type(name));
        speech.imports.retain(|name| speech.names.contains(name));
        speech.words = speech.names.iter().copied().flat_map(stems).collect();
        speech.subjects = defined.flat_map(stems).collect();
        speech
    }

    /// Long pieces have words in common by chance, and short ones seldom do.
    pub fn is_kin(&self, other: &Self, title: &Title, are_long: bool) -> bool {
        let at_home = usize::from(self.is_at_home) + usize::from(other.is_at_home);
        let are_deliberate = self.names.len().min(other.names.len()) >= MANY_NAMES;
        let has_common_ground = if are_long {
            overlap(&self.names, &other.names, 5)
        } else {
            self.words.intersection(&other.words).count() > usize::from(at_home == 0)
                || overlap(&self.words, &other.words, 5)
                || !self.imports.is_disjoint(&other.imports)
                || !self.subjects.is_disjoint(&other.words)
                || !other.subjects.is_disjoint(&self.words)
        };
        at_home == 2
            // Where neither speaks of the file's subject, both may serve it.
            || at_home == 0 && !title.is_mixture && are_deliberate
            || !self.bases.is_disjoint(&other.bases)
            || overlap(&self.subjects, &other.subjects, 5)
            || overlap(&self.methods, &other.methods, 2)
            || has_common_ground
    }
}

/// Whether more than one in so many of the smaller set is in the other.
fn overlap<T: Eq + Hash>(one: &HashSet<T>, other: &HashSet<T>, one_in: usize) -> bool {
    one.intersection(other).count() * one_in > one.len().min(other.len())
}

fn is_telling(word: &str) -> bool {
    word.len() > 2 && !COMMON.has(word) && !LOGGERS.has(word) && !MIXTURES.has(word)
}

fn stem(word: &str) -> String {
    word.to_lowercase().trim_end_matches('s').to_owned()
}

fn stems(name: &str) -> impl Iterator<Item = String> {
    words(name).filter(|word| is_telling(word)).map(stem)
}
