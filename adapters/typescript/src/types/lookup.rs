//! Follows a name through namespaces, imports and re-exports to its declarations.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::lower::lower;
use super::table::{AUGMENTED, Declaration, EXPORTS, Entry, Reference, Table, join};
use crate::resolve::{Purpose, Resolver};

/// The longest chain of links that is followed.
const MAX_LINKS: usize = 100;

pub(super) struct Module {
    pub file: PathBuf,
    table: Table,
}

/// Computes each value once, without holding up other keys meanwhile.
struct Memo<K>(Mutex<HashMap<K, Arc<Slot>>>);

type Slot = OnceLock<Option<Arc<Module>>>;

impl<K: Eq + std::hash::Hash> Memo<K> {
    fn get(&self, key: K, compute: impl FnOnce() -> Option<Arc<Module>>) -> Option<Arc<Module>> {
        let cell = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        cell.get_or_init(compute).clone()
    }
}

pub(super) struct Modules {
    resolver: Resolver,
    files: Memo<PathBuf>,
    imports: Memo<(PathBuf, String)>,
    /// What the resolver has looked at.
    consulted: Mutex<BTreeSet<PathBuf>>,
}

/// A path that a module declares.
#[derive(Clone)]
pub(super) struct Place {
    pub module: Arc<Module>,
    pub path: String,
    /// The whole key by which it was reached, if that was through a package's name.
    pub key: Option<String>,
}

impl Place {
    pub fn new(module: &Arc<Module>, path: &str) -> Self {
        Self { module: module.clone(), path: path.to_owned(), key: None }
    }

    pub fn entries(&self) -> &[Entry] {
        self.module.table.get(&self.path).map_or(&[], Vec::as_slice)
    }

    pub fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.entries().iter().map(|entry| &entry.declaration)
    }

    pub fn member(&self, name: &str) -> Self {
        Self { module: self.module.clone(), path: join(&self.path, name), key: self.key.clone() }
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.module, &other.module) && self.path == other.path
    }

    /// The path as users write it.
    pub fn name(&self) -> &str {
        self.path.strip_prefix(EXPORTS).map_or(&self.path, |rest| rest.strip_prefix('.').unwrap_or("default"))
    }
}

/// A type and a value may share a name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Type,
    Value,
}

impl Meaning {
    fn of(self, declaration: &Declaration) -> bool {
        match declaration {
            Declaration::Class(_) | Declaration::Enum(_) | Declaration::EnumMember(_) => true,
            Declaration::Type(..) => self == Self::Type,
            Declaration::Function(_) | Declaration::Variable(_) => self == Self::Value,
            Declaration::Namespace | Declaration::Link(_) | Declaration::Star(_) => false,
        }
    }
}

impl Modules {
    pub fn new(root: &Path) -> Self {
        Self {
            resolver: Resolver::new(root),
            files: Memo(Mutex::default()),
            imports: Memo(Mutex::default()),
            consulted: Mutex::default(),
        }
    }

    pub fn load(&self, file: &Path) -> Option<Arc<Module>> {
        self.files.get(file.to_owned(), || {
            let real = file.canonicalize().ok()?;
            if real != file {
                return self.load(&real);
            }
            let table = lower(file, &String::from_utf8_lossy(&std::fs::read(file).ok()?))?;
            Some(Arc::new(Module { file: real, table }))
        })
    }

    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = self.consulted.lock().unwrap_or_else(PoisonError::into_inner).clone();
        files.extend(self.files.0.lock().unwrap_or_else(PoisonError::into_inner).keys().cloned());
        files.into_iter().collect()
    }

    pub fn import(&self, from: &Path, specifier: &str) -> Option<Arc<Module>> {
        let resolve = || {
            let found = self.resolver.resolve(from, specifier, Purpose::Types);
            let grounds = self.resolver.grounds(from, specifier, found.as_deref());
            self.consulted.lock().unwrap_or_else(PoisonError::into_inner).extend(grounds);
            self.load(&found?)
        };
        self.imports.get((from.to_owned(), specifier.to_owned()), resolve)
    }

    /// What a name means where `namespace` of `module` mentions it.
    pub fn find(
        &self,
        module: &Arc<Module>,
        namespace: &str,
        name: &Reference,
        meaning: Meaning,
    ) -> Option<Place> {
        Search::new(self, meaning).reference(module, namespace, name, &[])
    }

    pub fn augmented_by(&self, module: &Arc<Module>) -> Vec<Place> {
        let target = |link: &Declaration| match link {
            Declaration::Link(name) => self.find(module, "", name, Meaning::Type),
            _ => None,
        };
        Place::new(module, AUGMENTED).declarations().filter_map(target).collect()
    }

    pub fn find_export(&self, module: &Arc<Module>, path: &[String], meaning: Meaning) -> Option<Place> {
        Search::new(self, meaning).export(module, path)
    }
}

/// The declarations that an identifier may mean, innermost first.
pub(super) fn in_scope(module: &Arc<Module>, namespace: &str, name: &str) -> impl Iterator<Item = Place> {
    let outer = |inner: &&str| (!inner.is_empty()).then_some(inner.rfind('.').unwrap_or(0));
    std::iter::successors(Some(namespace), move |inner| outer(inner).map(|end| &inner[..end]))
        .map(move |namespace| Place::new(module, &join(namespace, name)))
        .filter(|place| !place.entries().is_empty())
}

struct Search<'m> {
    modules: &'m Modules,
    meaning: Meaning,
    seen: HashSet<(*const Module, String, Vec<String>)>,
    depth: usize,
}

impl<'m> Search<'m> {
    fn new(modules: &'m Modules, meaning: Meaning) -> Self {
        Self { modules, meaning, seen: HashSet::new(), depth: 0 }
    }

    fn reference(
        &mut self,
        module: &Arc<Module>,
        namespace: &str,
        name: &Reference,
        rest: &[String],
    ) -> Option<Place> {
        let path = [&name.path, rest].concat();
        let Some(specifier) = &name.module else {
            let (first, rest) = path.split_first()?;
            return in_scope(module, namespace, first).find_map(|place| self.walk(place, rest));
        };
        let mut place = self.export(&self.modules.import(&module.file, specifier)?, &path)?;
        if !specifier.starts_with('.') {
            place.key = Some(path.iter().fold(specifier.clone(), |key, name| join(&key, name)));
        }
        Some(place)
    }

    fn export(&mut self, module: &Arc<Module>, path: &[String]) -> Option<Place> {
        let exports = Place::new(module, EXPORTS);
        match path.split_first() {
            // The default export of a CommonJS module is all of `module.exports`.
            Some((first, rest)) if first == "default" && exports.member(first).entries().is_empty() => {
                self.walk(exports, rest)
            }
            _ => self.walk(exports, path),
        }
    }

    fn walk(&mut self, place: Place, rest: &[String]) -> Option<Place> {
        let step = (Arc::as_ptr(&place.module), place.path.clone(), rest.to_vec());
        if self.depth == MAX_LINKS || rest.len() > MAX_LINKS || !self.seen.insert(step) {
            return None;
        }
        self.depth += 1;
        let found = self.step(place, rest);
        self.depth -= 1;
        found
    }

    fn step(&mut self, place: Place, rest: &[String]) -> Option<Place> {
        let meaning = self.meaning;
        if let Some((first, deeper)) = rest.split_first() {
            let member = place.member(first);
            // A module's own export hides one that `export *` would bring.
            if !member.entries().is_empty() {
                return self.walk(member, deeper);
            }
            return self.links(&place, rest);
        }
        // `const g = f` is both a link and a variable, and the link says more.
        if place.declarations().any(|it| meaning.of(it) && !matches!(it, Declaration::Variable(_))) {
            return Some(place);
        }
        let declared = place.declarations().any(|it| meaning.of(it));
        self.links(&place, rest).or(declared.then_some(place))
    }

    fn links(&mut self, place: &Place, rest: &[String]) -> Option<Place> {
        place.entries().iter().find_map(|entry| match &entry.declaration {
            Declaration::Link(target) => self.reference(&place.module, &entry.namespace, target, rest),
            Declaration::Star(specifier) if rest.first().is_some_and(|name| name != "default") => {
                self.reference(&place.module, "", &Reference::exports_of(specifier), rest)
            }
            _ => None,
        })
    }
}
