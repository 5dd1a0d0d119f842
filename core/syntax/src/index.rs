//! A project's definitions. Each file is read and parsed at most once, when it is first needed.

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use claimant_contract::{Definition, DefinitionKind, Description, FileIndex, Origin, Symbol};
use foldhash::HashMap;
use indexmap::IndexSet;
use memchr::memmem::Finder;
use rayon::prelude::*;

use crate::form::MAX_CONSTANTS;
use crate::reach::Edge;
use crate::{Language, Layout, Modules, TOO_DEEP, read_source};

pub struct Index {
    layout: Arc<Layout>,
    languages: Vec<Registered>,
    /// One for each file of the layout. A file's position is its id.
    slots: Vec<Slot>,
    files_by_module: OnceLock<HashMap<String, Vec<usize>>>,
    /// Files that are not the project's, by absolute path.
    outsiders: Mutex<HashMap<String, Outsider>>,
}

/// A language, and its view of the project once that is needed.
type Registered = (Arc<dyn Language>, OnceLock<Box<dyn Modules>>);

/// None if the file cannot be read.
type Outsider = Arc<OnceLock<Option<Parsed>>>;

#[derive(Default)]
struct Slot {
    source: OnceLock<Result<String, ReadError>>,
    parsed: OnceLock<Result<Box<Parsed>, ReadError>>,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot index {file}: {reason}")]
pub struct ReadError {
    pub file: String,
    pub reason: String,
}

/// A definition and where it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Located {
    pub language: String,
    pub key: String,
    pub file: String,
    pub module: String,
    pub definition: Arc<Definition>,
}

impl Located {
    pub fn symbol(&self) -> Symbol {
        Symbol {
            module: self.module.clone(),
            file: Some(self.file.clone()),
            name: self.definition.name.clone(),
        }
    }
}

/// A definition, by the position of its file and its position there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Id {
    pub file: usize,
    pub position: usize,
}

pub(crate) struct Parsed {
    pub index: Arc<FileIndex>,
    pub language: String,
    pub module: String,
    pub names: HashMap<String, usize>,
    pub aliases: HashMap<String, usize>,
    /// For each definition, what it uses.
    pub edges: Vec<OnceLock<Vec<Edge>>>,
}

impl Parsed {
    fn new(index: FileIndex, language: &str, module: String) -> Self {
        let (mut names, mut aliases) = (HashMap::default(), HashMap::default());
        for (position, definition) in index.definitions.iter().enumerate() {
            names.insert(definition.name.clone(), position);
            aliases.extend(definition.aliases.iter().map(|alias| (alias.clone(), position)));
        }
        let edges = index.definitions.iter().map(|_| OnceLock::new()).collect();
        Self { index: Arc::new(index), language: language.to_owned(), module, names, aliases, edges }
    }

    fn with_literals_it_reaches(&self, position: usize) -> Definition {
        let definitions = &self.index.definitions;
        let mut reached = IndexSet::from([position]);
        let mut visited = 0;
        while let Some(&at) = reached.get_index(visited) {
            visited += 1;
            let used = definitions[at].references.iter().filter_map(|name| self.longest_match(name, false));
            reached.extend(used.map(|(position, _)| position));
        }
        let all = || reached.iter().map(|&at| &definitions[at]);
        Definition {
            constants: all().flat_map(|it| &it.constants).take(MAX_CONSTANTS).cloned().collect(),
            patterns: all().flat_map(|it| &it.patterns).take(MAX_CONSTANTS).cloned().collect(),
            ..definitions[position].clone()
        }
    }

    /// The definition that the longest start of `dotted` names, and whether that is all of it.
    /// A name and an alias may clash: code in the file means the name, and code that imports it the alias.
    pub fn longest_match(&self, dotted: &str, imported: bool) -> Option<(usize, bool)> {
        let tables = if imported { [&self.aliases, &self.names] } else { [&self.names, &self.aliases] };
        let (position, rest) = prefixes(dotted)
            .find_map(|(start, rest)| Some((*tables.iter().find_map(|table| table.get(start))?, rest)))?;
        if rest.is_empty() {
            return Some((position, true));
        }
        // The start may be the alias of a class, whose members go by its name.
        let unaliased = format!("{}.{rest}", self.index.definitions[position].name);
        prefixes(&unaliased).find_map(|(start, rest)| Some((*self.names.get(start)?, rest.is_empty())))
    }
}

/// Each way to split a dotted name in two, starting with the whole of it and nothing.
///
/// Claims:
///     rejoin: all(dotted in (start, start + '.' + rest) for start, rest in f(dotted))
///     longest_first: f(dotted) == sorted(f(dotted), key=lambda split: -len(split[0]))
pub(crate) fn prefixes(dotted: &str) -> impl Iterator<Item = (&str, &str)> {
    let splits = dotted.rmatch_indices('.').map(|(dot, _)| (&dotted[..dot], &dotted[dot + 1..]));
    [(dotted, "")].into_iter().chain(splits).filter(|(start, _)| !start.is_empty())
}

impl Index {
    pub fn new(layout: Arc<Layout>, languages: &[Arc<dyn Language>]) -> Self {
        Self {
            languages: languages.iter().map(|language| (Arc::clone(language), OnceLock::new())).collect(),
            slots: layout.files.iter().map(|_| Slot::default()).collect(),
            files_by_module: OnceLock::new(),
            outsiders: Mutex::default(),
            layout,
        }
    }

    pub fn layout(&self) -> &Arc<Layout> {
        &self.layout
    }

    pub fn file(&self, file: &str) -> Result<Arc<FileIndex>, ReadError> {
        let id =
            self.file_id(file).ok_or_else(|| ReadError::new(file, "it is not a file of this project"))?;
        self.parsed(id).map(|parsed| Arc::clone(&parsed.index))
    }

    /// Takes this as the file's index, unless it has one already.
    pub fn adopt(&self, file: &str, index: FileIndex) {
        let Some(id) = self.file_id(file) else { return };
        if let Some((language, modules)) = self.owner(id) {
            let parse = || Ok(Box::new(Parsed::new(index, language.name(), modules.name_of(file))));
            self.slots[id].parsed.get_or_init(parse);
        }
    }

    /// Every named definition, in the order of the files.
    pub fn definitions(&self) -> Vec<Located> {
        self.ids_mentioning(&[""]).into_par_iter().filter_map(|id| self.locate(id)).collect()
    }

    /// The file's dotted name.
    pub fn module_of(&self, file: &str) -> Option<String> {
        self.module_names(self.file_id(file)?).next()
    }

    /// Each file of the language that can be read, with its text.
    pub fn sources(&self, language: &str) -> impl Iterator<Item = (&str, &str)> {
        let files = (0..self.slots.len())
            .filter(move |&file| self.owner(file).is_some_and(|it| it.0.name() == language));
        files.filter_map(|file| Some((self.layout.files[file].as_str(), self.source(file).ok()?)))
    }

    /// The sources that cannot be read, and those that have been found too deep to parse.
    pub fn unreadable(&self) -> impl Iterator<Item = ReadError> {
        let sources = (0..self.slots.len()).filter(|&file| self.owner(file).is_some());
        let too_deep = |file: usize| self.slots[file].parsed.get()?.as_ref().err().cloned();
        sources.filter_map(move |file| self.source(file).err().or_else(|| too_deep(file)))
    }

    pub fn describe(&self, language: &str, symbol: &Symbol) -> Option<Description> {
        self.language_where(|known| known.name() == language)?.1.describe(symbol)
    }

    /// The absolute paths that [`Self::describe`] has read.
    pub fn files_described(&self, language: &str) -> Vec<String> {
        self.language_where(|known| known.name() == language)
            .map(|(_, modules)| modules.files_described())
            .unwrap_or_default()
    }

    /// A definition in a file that is not the project's, such as an installed package's. Its constants and
    /// patterns include those of what it uses in that file.
    pub fn outside(&self, language: &str, origin: &Origin) -> Option<Definition> {
        let (language, _) = self.language_where(|known| known.name() == language)?;
        let parse = || {
            let index = language.index(&origin.file, &read_source(&origin.file).ok()?);
            Some(Parsed::new(index, language.name(), String::new()))
        };
        let mut outsiders = self.outsiders.lock().unwrap_or_else(PoisonError::into_inner);
        let outsider = Arc::clone(outsiders.entry(origin.file.clone()).or_default());
        drop(outsiders);
        let parsed = outsider.get_or_init(parse).as_ref()?;
        let (position, exact) = parsed.longest_match(&origin.name, false)?;
        exact.then(|| parsed.with_literals_it_reaches(position))
    }

    pub(crate) fn ids_mentioning(&self, needles: &[&str]) -> Vec<Id> {
        let finders: Vec<_> = needles.iter().map(Finder::new).collect();
        let mentions = |source: &str| finders.iter().any(|finder| finder.find(source.as_bytes()).is_some());
        (0..self.slots.len())
            .into_par_iter()
            .filter(|&file| self.owner(file).is_some() && self.source(file).is_ok_and(mentions))
            .flat_map_iter(|file| self.ids_in(file))
            .collect()
    }

    pub(crate) fn ids_in(&self, file: usize) -> impl Iterator<Item = Id> + use<> {
        let count = self.parsed(file).map_or(0, |parsed| parsed.index.definitions.len());
        (0..count).map(move |position| Id { file, position })
    }

    pub(crate) fn file_id(&self, file: &str) -> Option<usize> {
        self.layout.files.binary_search_by(|listed| listed.as_str().cmp(file)).ok()
    }

    pub fn text(&self, file: &str) -> Option<&str> {
        self.source(self.file_id(file)?).ok()
    }

    /// The file that an import in `file` names.
    pub fn resolve(&self, file: &str, specifier: &str) -> Option<String> {
        self.owner(self.file_id(file)?)?.1.resolve(file, specifier)
    }

    pub(crate) fn has_language(&self, name: &str) -> bool {
        self.languages.iter().any(|(language, _)| language.name() == name)
    }

    fn language_where(&self, test: impl Fn(&dyn Language) -> bool) -> Option<(&dyn Language, &dyn Modules)> {
        let (language, modules) = self.languages.iter().find(|(language, _)| test(&**language))?;
        Some((&**language, &**modules.get_or_init(|| language.modules(&self.layout))))
    }

    pub(crate) fn owner(&self, file: usize) -> Option<(&dyn Language, &dyn Modules)> {
        self.language_where(|language| language.owns(&self.layout.files[file]))
    }

    /// The dotted names that find a file.
    pub(crate) fn module_names(&self, file: usize) -> impl Iterator<Item = String> {
        let path = &self.layout.files[file];
        let names =
            self.owner(file).map(|(_, modules)| [Some(modules.name_of(path)), modules.long_name_of(path)]);
        names.into_iter().flatten().flatten()
    }

    pub(crate) fn files_of_module(&self, module: &str) -> &[usize] {
        let table = self.files_by_module.get_or_init(|| {
            let mut table = HashMap::<_, Vec<_>>::default();
            for file in 0..self.slots.len() {
                self.module_names(file).for_each(|name| table.entry(name).or_default().push(file));
            }
            table
        });
        table.get(module).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn source(&self, file: usize) -> Result<&str, ReadError> {
        let path = &self.layout.files[file];
        let read = || read_source(self.layout.root.join(path)).map_err(|error| ReadError::new(path, error));
        self.slots[file].source.get_or_init(read).as_deref().map_err(Clone::clone)
    }

    pub(crate) fn parsed(&self, file: usize) -> Result<&Parsed, ReadError> {
        let path = &self.layout.files[file];
        let parse = || {
            let (language, modules) =
                self.owner(file).ok_or_else(|| ReadError::new(path, "no adapter reads it"))?;
            let source = self.source(file)?;
            let index = language.index(path, source);
            let is_blank = index.definitions.iter().all(|it| it.kind == DefinitionKind::Statements);
            let suspect = index.syntax_error.filter(|_| is_blank);
            if let Some(line) = suspect.and_then(|_| language.parse(path, source)?.too_deep()) {
                return Err(ReadError::new(path, format_args!("at line {line}, {TOO_DEEP}")));
            }
            Ok(Box::new(Parsed::new(index, language.name(), modules.name_of(path))))
        };
        self.slots[file].parsed.get_or_init(parse).as_deref().map_err(Clone::clone)
    }

    /// A definition and the file that holds it.
    pub(crate) fn get(&self, id: Id) -> (&Parsed, &Definition) {
        let parsed = self.parsed(id.file).expect("an id comes from a parsed file");
        (parsed, &parsed.index.definitions[id.position])
    }

    /// Absent for a file's statements, which have no key.
    pub(crate) fn locate(&self, id: Id) -> Option<Located> {
        (self.get(id).1.kind != DefinitionKind::Statements).then(|| self.place(id))
    }

    pub(crate) fn place(&self, id: Id) -> Located {
        let (parsed, definition) = self.get(id);
        Located {
            language: parsed.language.clone(),
            key: format!("{}.{}", parsed.module, definition.name),
            file: self.layout.files[id.file].clone(),
            module: parsed.module.clone(),
            definition: Arc::new(definition.clone()),
        }
    }
}

impl ReadError {
    fn new(file: &str, reason: impl fmt::Display) -> Self {
        Self { file: file.to_owned(), reason: reason.to_string() }
    }
}
