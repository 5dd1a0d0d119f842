//! Everything that some functions reach, and whether all of it is pure.
//!
//! The source says which names a definition uses; the runner says what each of them is now. A name is relied on only
//! if the two agree, and no file of the project could change it later.

mod library;

use std::sync::Arc;

use claimant_contract::{
    Builtin, Doubt, GlobalKind, Holder, Inspected, LiftedFile, Operation, Reference, Referent, Role, Routine,
    Symbol, Use, Value,
};
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use self::library::Change;
pub use self::library::Library;

const MAX_NAMES: usize = 400;

/// Asks the runner. None if it cannot say.
pub type Inspector<'i> = dyn FnMut(Vec<Reference>) -> Option<Vec<Inspected>> + 'i;

pub struct World<'a> {
    library: &'a Library<'a>,
    names: IndexMap<Reference, Inspected>,
    files: HashMap<String, Arc<LiftedFile>>,
    visited: HashSet<(String, String)>,
    waiting: Vec<Lead>,
    /// The first reason why something may be impure, as a sentence.
    pub doubt: Option<Doubt>,
    /// The files found to change a name. A verdict rests on them, though no runner may load them.
    pub changers: Vec<String>,
}

struct Lead {
    reference: Reference,
    used: Use,
    /// Whether a call reaches it, rather than only an import.
    in_call: bool,
}

/// What a reference comes to in the intermediate form.
pub(crate) enum Meaning<'w> {
    Routine { file: &'w str, routine: &'w Routine },
    Operation(Operation),
    Error(&'w [String]),
    Data { value: &'w Value, unread: usize },
}

impl<'a> World<'a> {
    pub fn new(library: &'a Library<'a>) -> Self {
        let (names, files, visited, waiting, changers) = Default::default();
        Self { library, names, files, visited, waiting, doubt: None, changers }
    }

    /// True or false where there is a basis for it.
    pub fn is_pure(&self) -> Option<bool> {
        self.doubt.as_ref().map_or(Some(true), |doubt| doubt.certain.then_some(false))
    }

    /// Takes in the symbols and all that they reach.
    pub fn explore(&mut self, symbols: impl IntoIterator<Item = Symbol>, inspect: &mut Inspector<'_>) {
        if !self.library.lifts() {
            return self.note(Doubt::unsure("its language is not lifted"));
        }
        for symbol in symbols {
            let used = Use { path: vec![symbol.name.clone()], role: Role::Called, harmless_member: false };
            // Its uses are asked for along with it, which saves a round trip. They are also wanted if it turns out
            // to be wrapped, for its branches.
            if let Some(file) = &symbol.file {
                self.visit(&self.library.absolute(file), &symbol.name, true);
            }
            self.waiting.insert(0, Lead { reference: Reference::Symbol(symbol), used, in_call: true });
        }
        while !self.waiting.is_empty() {
            let leads = std::mem::take(&mut self.waiting);
            let mut new = Vec::new();
            for Lead { reference, .. } in &leads {
                if !self.names.contains_key(reference) && !new.contains(reference) && new.len() <= MAX_NAMES {
                    new.push(reference.clone());
                }
            }
            if self.names.len() + new.len() > MAX_NAMES {
                return self.note(Doubt::unsure("it reaches too much code"));
            }
            let found = if new.is_empty() { Some(Vec::new()) } else { inspect(new.clone()) };
            let Some(found) = found.filter(|found| found.len() == new.len()) else {
                return self.note(Doubt::unsure("the runner cannot inspect it"));
            };
            self.names.extend(new.into_iter().zip(found));
            for lead in leads {
                if let Err(doubt) = self.judge(&lead) {
                    self.blame(&lead.used.path.join("."), &doubt, lead.in_call);
                }
            }
        }
    }

    /// Whether every name is still what it was when it was explored.
    pub fn is_unchanged(&self, inspect: &mut Inspector<'_>) -> bool {
        let same = |(now, then): (&Inspected, &Inspected)| now.referent == then.referent;
        inspect(self.names.keys().cloned().collect())
            .is_some_and(|now| now.len() == self.names.len() && now.iter().zip(self.names.values()).all(same))
    }

    fn note(&mut self, doubt: Doubt) {
        if self.doubt.as_ref().is_none_or(|first| doubt.certain && !first.certain) {
            self.doubt = Some(doubt);
        }
    }

    fn blame(&mut self, name: &str, doubt: &Doubt, in_call: bool) {
        let when = if in_call { "" } else { ", and a constant is computed from it" };
        self.note(Doubt {
            what: format!("`{name}` {}{when}", doubt.what),
            certain: doubt.certain && in_call,
        });
    }

    /// Follows up what the file's top-level name uses. The file, if it could be lifted.
    fn visit(&mut self, path: &str, name: &str, in_call: bool) -> Option<Arc<LiftedFile>> {
        let file = self.library.file(path)?;
        self.files.entry(path.to_owned()).or_insert_with(|| Arc::clone(&file));
        if self.visited.insert((path.to_owned(), name.to_owned())) {
            let global = file.globals.get(name);
            for doubt in global.and_then(|global| global.doubt.as_ref()).into_iter().chain(&file.doubt) {
                self.blame(name, doubt, in_call);
            }
            let in_call =
                in_call && global.is_some_and(|global| matches!(global.kind, GlobalKind::Function(_)));
            self.waiting.extend(global.iter().flat_map(|global| &global.uses).map(|used| Lead {
                reference: Reference::Use { file: path.to_owned(), path: used.path.clone() },
                used: used.clone(),
                in_call,
            }));
        }
        Some(file)
    }

    fn judge(&mut self, lead: &Lead) -> Result<(), Doubt> {
        let Inspected { referent, holders, unread } = self.names[&lead.reference].clone();
        let unless = |holds: bool, what: &str| if holds { Ok(()) } else { Err(Doubt::unsure(what)) };
        match &referent {
            Referent::Other(what) => return Err(Doubt::unsure(what)),
            Referent::Builtin { name, types } => match self.library.builtin(name) {
                Some(Builtin::Impure) => return Err(Doubt::impure("is not pure")),
                known => unless(known.is_some() || !types.is_empty(), "is not known to be pure")?,
            },
            Referent::Function { file, name } | Referent::Class { file, name, .. } => {
                let lifted = self.visit(file, name, lead.in_call);
                match (
                    &referent,
                    lifted.as_ref().and_then(|lifted| lifted.globals.get(name)).map(|it| &it.kind),
                ) {
                    (Referent::Class { .. }, Some(GlobalKind::Class)) => {}
                    (Referent::Function { .. }, Some(GlobalKind::Function(_))) => {
                        unless(lead.used.role == Role::Called, "is a function that is used as a value")?;
                    }
                    _ => return Err(Doubt::unsure("is not a plain top-level definition")),
                }
            }
            Referent::Data { value, .. } => {
                unless(unread == 0 || (unread == 1 && lead.used.harmless_member), "is not known to be pure")?;
                let is_searched = lead.used.role == Role::Searched && unread == 0;
                unless(is_searched || !value.any(&mut is_unordered), "is a set, whose order can vary")?;
            }
        }
        let mut defined = false;
        for holder in &holders {
            defined |= self.check_holder(holder, &referent, lead)?;
        }
        let owners = lead.used.path.iter().map(|owner| Change::PatchAny(owner.clone()));
        for change in owners.take(lead.used.path.len() - 1) {
            self.rule_out(&change, &holders, None)?;
        }
        let needs_source = matches!(referent, Referent::Data { builtin: false, .. });
        unless(defined || !needs_source, "is not defined where its source can be read")
    }

    /// Whether the holder is the definition of the referent, rather than an import of it.
    fn check_holder(&mut self, holder: &Holder, referent: &Referent, lead: &Lead) -> Result<bool, Doubt> {
        let (name, own) = (&holder.name, std::slice::from_ref(holder));
        let module = holder.file.as_deref().and_then(|file| self.library.module_of(file));
        if holder.open {
            let owners = module.iter().chain([name]).cloned().map(Change::PatchAny);
            for change in [Change::Patch(name.clone())].into_iter().chain(owners) {
                self.rule_out(&change, own, module.as_deref())?;
            }
        }
        let Some(path) = &holder.file else { return Ok(false) };
        let file = self
            .visit(path, name, lead.in_call)
            .ok_or_else(|| Doubt::unsure("is in a file that cannot be lifted"))?;
        let Some(global) = file.globals.get(name) else { return Ok(false) };
        match (&global.kind, referent) {
            (GlobalKind::Import { renamed: true }, Referent::Data { builtin: false, .. }) => {
                Err(Doubt::unsure("is a constant that is imported under another name"))
            }
            (GlobalKind::Import { .. }, _) => Ok(false),
            (GlobalKind::Table, Referent::Data { mutable: true, .. }) => {
                self.rule_out(&Change::Mutation(name.clone()), own, module.as_deref()).map(|()| true)
            }
            (_, Referent::Data { mutable: true, .. }) => Err(Doubt::unsure("is mutable, and may be shared")),
            (GlobalKind::Literal(written), Referent::Data { value, .. }) if written == value => Ok(true),
            (GlobalKind::Function(_), Referent::Function { file, name: its })
                if (file, its) == (path, name) =>
            {
                Ok(true)
            }
            (GlobalKind::Class, Referent::Class { .. } | Referent::Data { .. })
            | (GlobalKind::Table, Referent::Data { .. })
            | (GlobalKind::Computed, _) => Ok(true),
            _ => Err(Doubt::unsure("is not what its source defines")),
        }
    }

    /// The holders' own files are looked at too, since they may be outside the project.
    fn rule_out(&mut self, change: &Change, holders: &[Holder], module: Option<&str>) -> Result<(), Doubt> {
        let mut own = holders.iter().filter_map(|holder| holder.file.clone());
        let own = own.find(|path| self.library.file(path).is_some_and(|file| change.is_in(&file)));
        let Some(changer) = own.or_else(|| self.library.changer(change, module)) else { return Ok(()) };
        self.changers.push(changer);
        Err(Doubt::unsure(match change {
            Change::Mutation(_) => "may be changed in place",
            Change::Patch(_) | Change::PatchAny(_) => "may be replaced by other code",
        }))
    }

    /// Whether it holds an enum's member whose methods were not looked at. Only a statement that lifts is sure not
    /// to run those.
    pub fn has_unread_methods(&self) -> bool {
        let mut referents = self.names.values().map(|name| &name.referent);
        referents.any(|it| matches!(it, Referent::Data { value: Value::Object(_), builtin: true, .. }))
    }

    pub(crate) fn meaning(&self, reference: &Reference) -> Option<Meaning<'_>> {
        let routine = |file: &str, name: &str| {
            let (file, lifted) = self.files.get_key_value(file)?;
            let GlobalKind::Function(routine) = &lifted.globals.get(name)?.kind else { return None };
            Some(Meaning::Routine { file, routine })
        };
        let Inspected { referent, unread, .. } = self.names.get(reference)?;
        match (referent, reference) {
            (Referent::Function { file, name }, _) => routine(file, name),
            (Referent::Builtin { types, .. } | Referent::Class { types, .. }, _) if !types.is_empty() => {
                Some(Meaning::Error(types))
            }
            (Referent::Builtin { name, .. }, _) => match self.library.builtin(name)? {
                Builtin::Performs(operation) => Some(Meaning::Operation(operation)),
                Builtin::Pure | Builtin::Impure => None,
            },
            (Referent::Data { value, .. }, _) => Some(Meaning::Data { value, unread: *unread }),
            // There is a doubt, so nothing is proven; but the branches of a wrapped function are still worth solving.
            (Referent::Other(_), Reference::Symbol(symbol)) => {
                routine(&self.library.absolute(symbol.file.as_ref()?), &symbol.name)
            }
            (Referent::Other(_) | Referent::Class { .. }, _) => None,
        }
    }
}

/// The order of a set of anything but numbers can differ from one process to the next.
pub fn is_unordered(value: &Value) -> bool {
    matches!(value, Value::Set(items) if items.len() > 1 && !items.iter().all(|item| matches!(item, Value::Int(_))))
}
