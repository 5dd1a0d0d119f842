//! The lifted files of one language in one project, and which of them could change a name's value.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use claimant_contract::{Builtin, GlobalKind, LiftedFile};
use claimant_syntax::{Index, Language, read_source};
use claimant_workspace::runtime::Environment;
use foldhash::HashMap;
use memchr::memmem::Finder;

/// A way to change what a name means from another file.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Change {
    /// Assigning the attribute of this name.
    Patch(String),
    /// Assigning an attribute of this owner whose name is computed.
    PatchAny(String),
    /// Changing the container of this name in place.
    Mutation(String),
}

pub struct Library<'a> {
    language: &'a dyn Language,
    environment: Arc<dyn Environment>,
    index: &'a Index,
    files: Memo<String, Option<Arc<LiftedFile>>>,
    changers: Memo<(Change, Option<String>), Option<String>>,
}

type Memo<K, V> = Mutex<HashMap<K, Arc<OnceLock<V>>>>;

fn recall<K: Eq + std::hash::Hash, V: Clone>(memo: &Memo<K, V>, key: K, work: impl FnOnce() -> V) -> V {
    let slot = Arc::clone(memo.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default());
    slot.get_or_init(work).clone()
}

impl<'a> Library<'a> {
    pub fn new(language: &'a dyn Language, environment: Arc<dyn Environment>, index: &'a Index) -> Self {
        Self { language, environment, index, files: Memo::default(), changers: Memo::default() }
    }

    /// Drops all that was read from a file that has changed, by its absolute path.
    pub fn forget(&self, path: &str) {
        self.files.lock().unwrap_or_else(PoisonError::into_inner).remove(path);
        self.changers.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    pub(super) fn lifts(&self) -> bool {
        self.language.lifts()
    }

    pub(super) fn builtin(&self, name: &str) -> Option<Builtin> {
        self.language.builtin(name)
    }

    /// The last part of the name that a file of the project is imported by.
    pub(super) fn module_of(&self, path: &str) -> Option<String> {
        let file = Path::new(path).strip_prefix(&self.index.layout().root).ok()?.to_str()?;
        Some(self.index.module_of(file)?.rsplit('.').next()?.to_owned()).filter(|name| !name.is_empty())
    }

    pub(super) fn absolute(&self, file: &str) -> String {
        self.index.layout().root.join(file).to_string_lossy().into_owned()
    }

    /// By its absolute path.
    pub(super) fn file(&self, path: &str) -> Option<Arc<LiftedFile>> {
        recall(&self.files, path.to_owned(), || {
            let alone = || self.language.lift(path, &read_source(path).ok()?);
            self.environment.lift(Path::new(path)).or_else(alone).map(Arc::new)
        })
    }

    /// The absolute path of a file of the project, loaded or not, that may make the change to a name of the module.
    /// Without a module, the name is the language's own.
    pub(super) fn changer(&self, change: &Change, module: Option<&str>) -> Option<String> {
        recall(&self.changers, (change.clone(), module.map(str::to_owned)), || {
            let mut suspects =
                self.index.sources(self.language.name()).filter(|(_, source)| change.may_be_in(source));
            suspects.find_map(|(file, source)| {
                let names_module = module.is_none_or(|module| has_word(source, module));
                let path = self.absolute(file);
                let is_its_own = |lifted: &LiftedFile, name| {
                    lifted.globals.get(name).is_some_and(|it| it.kind == GlobalKind::Table)
                };
                let makes_it = match change {
                    // A container may have come by way of any other module.
                    Change::Mutation(name) => self
                        .file(&path)
                        .is_some_and(|it| change.is_in(&it) && (names_module || !is_its_own(&it, name))),
                    _ => names_module && self.file(&path).is_some_and(|lifted| change.is_in(&lifted)),
                };
                makes_it.then_some(path)
            })
        })
    }
}

fn has_word(source: &str, word: &str) -> bool {
    let is_letter = |character: char| character == '_' || character.is_alphanumeric();
    let mut places = memchr::memmem::find_iter(source.as_bytes(), word);
    places.any(|at| !source[..at].ends_with(is_letter) && !source[at + word.len()..].starts_with(is_letter))
}

impl Change {
    pub(super) fn is_in(&self, file: &LiftedFile) -> bool {
        match self {
            Self::Patch(name) => file.patched.contains(name),
            Self::PatchAny(owner) => file.patched.contains(&format!("{owner}.*")),
            Self::Mutation(name) => file.escaping.contains(name),
        }
    }

    /// Spares most files from being parsed: a name that is only called, or is no attribute, is not patched.
    fn may_be_in(&self, source: &str) -> bool {
        let (Self::Patch(name) | Self::PatchAny(name) | Self::Mutation(name)) = self;
        Finder::new(name).find_iter(source.as_bytes()).any(|at| {
            let (before, after) = (source[..at].trim_end(), source[at + name.len()..].trim_start());
            let is_dunder = after.starts_with(".__");
            match self {
                Self::Patch(_) => !after.starts_with('(') && before.ends_with(['.', '"', '\'', '`']),
                Self::PatchAny(_) => {
                    is_dunder || after.starts_with([',', ')', '[']) || after.starts_with("as ")
                }
                Self::Mutation(_) => true,
            }
        })
    }
}
