//! The files of one language, joined by the names that they use.
//!
//! Names are matched without types.

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};

use super::Examined;
use super::outline::{Kind, Unit};
use super::words::{Id, id, module_name};

/// How many definitions of one name are looked at.
const MOST_NAMESAKES: usize = 3000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: u32,
    pub unit: u32,
}

pub struct World<'a> {
    pub files: Vec<&'a Examined<'a>>,
    /// The name of each file's module.
    modules: Vec<Id>,
    definitions: Chains,
    uses: OnceLock<Chains>,
    bases: HashMap<Id, Vec<Id>>,
    heirs: HashMap<Id, Vec<Id>>,
    classes: HashSet<Id>,
}

/// The places that each name leads to, without an allocation for each name.
#[derive(Default)]
struct Chains {
    last: HashMap<Id, u32>,
    links: Vec<(Place, Option<u32>)>,
}

impl Chains {
    fn push(&mut self, name: Id, place: Place) {
        let previous = self.last.insert(name, self.links.len() as u32);
        self.links.push((place, previous));
    }

    fn get(&self, name: Id) -> impl Iterator<Item = Place> {
        let link = |at: u32| self.links[at as usize];
        std::iter::successors(self.last.get(&name).copied().map(link), move |(_, previous)| {
            previous.map(link)
        })
        .map(|(place, _)| place)
    }
}

impl<'a> World<'a> {
    pub fn new(files: Vec<&'a Examined<'a>>) -> Self {
        let (mut definitions, mut classes) = (Chains::default(), HashSet::default());
        let (mut bases, mut heirs) = (HashMap::<_, Vec<_>>::default(), HashMap::<_, Vec<_>>::default());
        for (place, unit) in units(&files) {
            unit.name.into_iter().for_each(|name| definitions.push(name, place));
        }
        for outline in files.iter().map(|file| &file.facts.outline) {
            classes.extend(&outline.classes);
            for &(class, base) in &outline.bases {
                bases.entry(class).or_default().push(base);
                heirs.entry(base).or_default().push(class);
            }
        }
        let modules = files.iter().map(|file| id(module_name(file.file))).collect();
        Self { files, modules, definitions, uses: OnceLock::new(), bases, heirs, classes }
    }

    pub fn unit(&self, place: Place) -> &'a Unit {
        &self.files[place.file as usize].facts.outline.units[place.unit as usize]
    }

    pub fn definitions(&self, name: Id) -> impl Iterator<Item = &'a Unit> {
        self.places(name).map(|place| self.unit(place))
    }

    pub fn places(&self, name: Id) -> impl Iterator<Item = Place> {
        self.definitions.get(name).take(MOST_NAMESAKES)
    }

    /// The definitions of a name that a file can be seen to know of.
    pub fn definitions_known(&self, file: u32, name: Id) -> impl Iterator<Item = &'a Unit> {
        self.places_known(file, name).map(|place| self.unit(place))
    }

    /// Where those definitions are.
    pub fn places_known(&self, file: u32, name: Id) -> impl Iterator<Item = Place> {
        self.places(name).filter(move |place| self.knows(file, *place))
    }

    /// The units that mention a name.
    pub fn uses(&self, name: Id) -> impl Iterator<Item = Place> {
        let index = || {
            let wanted: HashSet<_> = self.files.iter().flat_map(|file| file.facts.limits.names()).collect();
            let mut uses = Chains::default();
            for (place, unit) in units(&self.files).filter(|(_, unit)| unit.kind != Kind::Skipped) {
                let names = unit
                    .mentions
                    .iter()
                    .filter(|name| self.definitions.last.contains_key(name) || wanted.contains(name));
                names.for_each(|name| uses.push(*name, place));
            }
            uses
        };
        self.uses.get_or_init(index).get(name)
    }

    pub fn is_base(&self, class: Id) -> bool {
        self.heirs.contains_key(&class)
    }

    /// Whether it extends a class that the project does not define.
    pub fn has_foreign_base(&self, class: Id) -> bool {
        self.bases.get(&class).into_iter().flatten().any(|base| !self.classes.contains(base))
    }

    /// Whether the project defines the class, and it has neither a base nor an heir.
    pub fn stands_alone(&self, class: Id) -> bool {
        self.classes.contains(&class) && !self.bases.contains_key(&class) && !self.is_base(class)
    }

    /// Whether one file is the other, or names it in an import.
    pub fn imports(&self, file: u32, other: u32) -> bool {
        file == other || self.has_imported(file, self.modules[other as usize])
    }

    fn has_imported(&self, file: u32, name: Id) -> bool {
        self.files[file as usize].facts.outline.imported.binary_search(&name).is_ok()
    }

    fn knows(&self, file: u32, place: Place) -> bool {
        let unit = self.unit(place);
        let heirs = unit.class.and_then(|class| self.heirs.get(&class)).into_iter().flatten().copied();
        self.imports(file, place.file)
            || unit.class.into_iter().chain(heirs).any(|class| self.has_imported(file, class))
    }

    /// Whether a use of the name may be of this definition, and not of one of its namesakes.
    pub fn may_mean(&self, user: Place, meant: Place, namesakes: &[Place]) -> bool {
        let (using, class) = (self.unit(user), self.unit(meant).class);
        let is_heir = |heir: Id| {
            class.is_some_and(|class| self.bases.get(&heir).is_some_and(|bases| bases.contains(&class)))
        };
        let names_class = |place: Place| self.unit(place).class.is_some_and(|class| using.mentions(class));
        if namesakes.is_empty() || names_class(meant) || using.class.is_some_and(is_heir) {
            return true;
        }
        let is_rival = |other: &Place| self.unit(*other).kind == Kind::Source;
        let mut rivals = namesakes.iter().copied().filter(is_rival);
        if rivals.clone().any(|rival| names_class(rival) && !self.unit(rival).class.is_some_and(is_heir)) {
            return false;
        }
        self.knows(user.file, meant)
            || using.kind != Kind::Source && !rivals.any(|rival| self.knows(user.file, rival))
    }
}

fn units<'a>(files: &[&'a Examined<'a>]) -> impl Iterator<Item = (Place, &'a Unit)> {
    (0..).zip(files).flat_map(|(file, examined)| {
        (0..).zip(&examined.facts.outline.units).map(move |(unit, found)| (Place { file, unit }, found))
    })
}
