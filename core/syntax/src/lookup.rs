//! From a key, or part of one, to definitions.

use claimant_contract::Import;
use indexmap::IndexSet;

use crate::index::{Id, prefixes};
use crate::resolution::{Resolution, Target};
use crate::{Index, Located};

impl Index {
    /// The definitions whose whole key this is or, failing that, whose key ends with it, or else inherited methods.
    /// It may start with a language and a colon.
    pub fn find(&self, key: &str) -> Vec<Located> {
        let (language, key) = match key.split_once(':') {
            Some((language, key)) if self.has_language(language) => (Some(language), key),
            _ => (None, key),
        };
        let in_language = |file| {
            language.is_none_or(|name| self.owner(file).is_some_and(|(owner, _)| owner.name() == name))
        };
        let defined = |key| {
            let exact = self.find_exact(key, in_language);
            if exact.is_empty() { self.find_by_suffix(key, in_language) } else { exact }
        };
        let found = defined(key);
        match key.rsplit_once('.') {
            Some((class, name)) if found.is_empty() => {
                defined(class).into_iter().filter_map(|class| self.inherited(class, name)).collect()
            }
            _ => found.into_iter().filter_map(|id| self.locate(id)).collect(),
        }
    }

    /// The files of the modules that start the key.
    pub fn files_for(&self, key: &str) -> impl Iterator<Item = &str> {
        let modules = prefixes(key).filter(|(_, name)| !name.is_empty());
        modules
            .flat_map(|(module, _)| self.files_of_module(module))
            .map(|&file| self.layout().files[file].as_str())
    }

    /// A name as code in `file` sees it.
    pub fn find_from(&self, file: &str, dotted: &str) -> Option<Located> {
        self.locate(Resolution::new(self, self.file_id(file)?, dotted).definition()?)
    }

    /// The definition that a name in `file` means or is a part of, as its file and its position among those there.
    pub fn position_from(&self, file: &str, dotted: &str) -> Option<(&str, usize)> {
        Resolution::new(self, self.file_id(file)?, dotted).find_map(|target| match target {
            Target::Definition(id) | Target::Within(id) => {
                Some((self.layout().files[id.file].as_str(), id.position))
            }
            _ => None,
        })
    }

    /// The file that an import in `file` loads last.
    pub fn imported(&self, file: &str, import: &Import) -> Option<String> {
        let (_, modules) = self.owner(self.file_id(file)?)?;
        let inner = import.name.as_ref().and_then(|name| modules.submodule(&import.from, name));
        inner.iter().chain([&import.from]).find_map(|specifier| modules.resolve(file, specifier))
    }

    /// The file's code outside any definition.
    pub fn top_level(&self, file: &str) -> Option<Located> {
        let file = self.file_id(file)?;
        Some(self.place(Id { file, position: *self.parsed(file).ok()?.names.get("")? }))
    }

    fn find_exact(&self, key: &str, in_language: impl Fn(usize) -> bool) -> Vec<Id> {
        let mut found = IndexSet::new();
        for (module, name) in prefixes(key).filter(|(_, name)| !name.is_empty()) {
            let files = self.files_of_module(module).iter().filter(|&&file| in_language(file));
            found.extend(files.filter_map(|&file| Resolution::new(self, file, name).definition()));
        }
        // A definition's own key must find it alone, whatever another module imports under that name.
        let language_of = |id| &self.get(id).0.language;
        let has_key = |id| {
            let (parsed, definition) = self.get(id);
            format!("{}.{}", parsed.module, definition.name) == key
        };
        let is_outranked =
            |id| found.iter().any(|&other| has_key(other) && language_of(other) == language_of(id));
        found.iter().copied().filter(|&id| has_key(id) || !is_outranked(id)).collect()
    }

    fn find_by_suffix(&self, suffix: &str, in_language: impl Fn(usize) -> bool) -> Vec<Id> {
        let Some(last) = suffix.rsplit('.').next().filter(|last| !last.is_empty()) else { return Vec::new() };
        let suffix = format!(".{suffix}");
        let ends_key = |file, name: &str| {
            name.ends_with(last)
                && self.module_names(file).any(|module| format!(".{module}.{name}").ends_with(&suffix))
        };
        let candidates = self.ids_mentioning(&[last]).into_iter().filter(|id| in_language(id.file));
        let (named, mut others): (Vec<_>, Vec<_>) =
            candidates.partition(|&id| ends_key(id.file, &self.get(id).1.name));
        if !named.is_empty() {
            return named;
        }
        others.retain(|&id| self.get(id).1.aliases.iter().any(|alias| ends_key(id.file, alias)));
        others
    }
}
