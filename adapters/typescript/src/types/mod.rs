//! Describes functions, classes and types from their source, since TypeScript's types are gone at run time.
//!
//! `lower` reads each file once into a `table`, `lookup` follows names between tables, and `evaluate` turns
//! types into domains. A type that is not known exactly stays unresolved: a wrong domain makes a wrong verdict.

mod algebra;
mod builtins;
mod classes;
mod constants;
mod evaluate;
mod functions;
mod lookup;
mod lower;
mod table;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use claimant_contract::{Description, Domain, Origin, Symbol, SymbolKind};
use claimant_syntax::{Layout, read_source};

use evaluate::{Evaluator, Scope};
use functions::Overload;
use lookup::{Meaning, Module, Modules, Place};
use table::{Declaration, Reference};

/// The types of one project. Files are read when first needed, and never again.
pub(crate) struct Types {
    root: PathBuf,
    modules: Modules,
    layout: Arc<Layout>,
    /// The types that a `declare module` block somewhere in the project adds to.
    augmented: OnceLock<Vec<Place>>,
}

impl Types {
    pub(crate) fn new(layout: Arc<Layout>) -> Self {
        let root = layout.root.canonicalize().unwrap_or_else(|_| layout.root.clone());
        Self { modules: Modules::new(&root), root, layout, augmented: OnceLock::new() }
    }

    fn is_augmented(&self, place: &Place) -> bool {
        let find = || {
            let scripts =
                self.layout.files.iter().filter(|file| file.ends_with("ts") || file.ends_with(".tsx"));
            let augments =
                |path: &PathBuf| read_source(path).is_ok_and(|text| text.contains("declare module"));
            let paths = scripts.map(|file| self.root.join(file)).filter(augments);
            paths
                .filter_map(|path| self.modules.load(&path))
                .flat_map(|it| self.modules.augmented_by(&it))
                .collect()
        };
        self.augmented.get_or_init(find).iter().any(|augmented| augmented.is(place))
    }

    pub(crate) fn describe(&self, symbol: &Symbol) -> Option<Description> {
        let (module, path) = self.entry(symbol)?;
        let find = |path: &[String], meaning| {
            let name = Reference { module: None, path: path.to_vec() };
            let local = symbol.file.as_ref().and_then(|_| self.modules.find(&module, "", &name, meaning));
            local.or_else(|| self.modules.find_export(&module, path, meaning))
        };
        let reached = |mut place: Place, length: usize| {
            if symbol.file.is_none() {
                place.key = symbol.name.rsplitn(path.len() - length + 1, '.').last().map(str::to_owned);
            }
            place
        };
        let value = find(&path, Meaning::Value).map(|place| reached(place, path.len()));
        let named_type = find(&path, Meaning::Type).map(|place| reached(place, path.len()));
        let owners: Vec<_> = (0..path.len())
            .filter_map(|length| {
                Some((reached(find(&path[..length], Meaning::Value)?, length), &path[length..]))
            })
            .collect();
        Evaluator::run(self, |evaluator| {
            let member = owners.iter().find_map(|(owner, path)| evaluator.describe_member(owner, path));
            member.or_else(|| evaluator.describe(value.as_ref(), named_type.as_ref()))
        })
    }

    /// The absolute paths that descriptions have rested on so far, in order.
    pub(crate) fn files_read(&self) -> Vec<String> {
        self.modules.files().iter().map(|file| file.to_string_lossy().into_owned()).collect()
    }

    /// The module where a symbol's name starts, and the path inside it.
    fn entry(&self, symbol: &Symbol) -> Option<(Arc<Module>, Vec<String>)> {
        let parts: Vec<_> = symbol.name.split('.').map(str::to_owned).collect();
        if let Some(file) = &symbol.file {
            return Some((self.modules.load(&self.root.join(file))?, parts));
        }
        let importer = self.root.join("package.json");
        if !symbol.module.is_empty() {
            return Some((self.modules.import(&importer, &symbol.module)?, parts));
        }
        // A package's name may hold dots, as `lodash.merge` does.
        (1..=parts.len()).find_map(|length| {
            Some((self.modules.import(&importer, &parts[..length].join("."))?, parts[length..].to_vec()))
        })
    }
}

impl Evaluator<'_> {
    fn describe(&mut self, value: Option<&Place>, named_type: Option<&Place>) -> Option<Description> {
        let place = value.or(named_type)?;
        let declares = |test: fn(&Declaration) -> bool| place.declarations().any(test);
        let overloads = self.signatures_at(place, &[]);
        let mut description = if let Some(lineage) = self.lineage(place, &[]) {
            Description { parameters: self.constructor(&lineage), ..described(SymbolKind::Class, place) }
        } else if !overloads.is_empty() {
            self.describe_function(place, &overloads)
        } else if value.is_none() || declares(|it| matches!(it, Declaration::Enum(_))) {
            described(SymbolKind::Type, place)
        } else if declares(|it| matches!(it, Declaration::Function(_))) {
            // A method on the prototype of something that is not a class.
            described(SymbolKind::Function, place)
        } else {
            described(SymbolKind::Constant, place)
        };
        description.domain = named_type.map(|place| self.values_of(place));
        Some(description)
    }

    /// A function that `owner` has through its class, its ancestors or its annotation.
    fn describe_member(&mut self, owner: &Place, path: &[String]) -> Option<Description> {
        let (name, rest) = path.split_first()?;
        let Some(lineage) = self.lineage(owner, &[]) else {
            let overloads = self.signatures_at(owner, path);
            return (!overloads.is_empty())
                .then(|| self.describe_function(&owner.member(&path.join(".")), &overloads));
        };
        let mut members = lineage.classes.iter().map(|(class, scope)| (class.member(name), scope));
        let (member, scope): (Place, &Scope) = members.find(|(member, _)| !member.entries().is_empty())?;
        [false, true].into_iter().find_map(|on_instance| {
            let overloads = self.member_signatures(&member, rest, scope, on_instance);
            let mut description =
                (!overloads.is_empty()).then(|| self.describe_function(&member, &overloads))?;
            if on_instance {
                description
                    .parameters
                    .as_mut()?
                    .insert(0, algebra::field("self", self.values_of(owner), false));
            }
            Some(description)
        })
    }

    fn describe_function(&mut self, place: &Place, overloads: &[Overload]) -> Description {
        let (parameters, returns) = self.overloaded(overloads);
        Description { parameters: Some(parameters), returns, ..described(SymbolKind::Function, place) }
    }

    fn values_of(&mut self, place: &Place) -> Domain {
        self.declared(place, &[]).unwrap_or_else(|| Domain::Unresolved(place.name().to_owned()))
    }
}

fn described(kind: SymbolKind, place: &Place) -> Description {
    let origin =
        Origin { file: place.module.file.to_string_lossy().into_owned(), name: place.name().to_owned() };
    Description { kind, origin: Some(origin), ..Description::default() }
}
