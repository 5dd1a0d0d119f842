//! Everything in a project that a definition depends on.

use claimant_contract::{Definition, Value};
use indexmap::IndexSet;

use crate::form::{Digest, MAX_CONSTANTS, Tag};
use crate::index::{Id, prefixes};
use crate::resolution::{Resolution, Target};
use crate::{Index, Located};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reach {
    /// Moves with the form or sig of the definition, or of anything that it reaches.
    pub hash: String,
    /// The definitions that it names itself.
    pub direct: Vec<Located>,
    /// Its own and those of what it reaches, nearest first.
    pub constants: Vec<Value>,
    pub patterns: Vec<String>,
    /// The nearest effect that the index knows of.
    pub effect: Option<String>,
}

/// One thing that a definition depends on.
pub(crate) struct Edge {
    /// The reference that leads there. Empty for one that is implied, or is the definition's own name.
    label: String,
    end: End,
}

enum End {
    Definition(Id),
    /// The top-level code of a file that is involved.
    Statements(Id),
    /// The spelling of an import from outside the project, or the hash of a file of data.
    Text(String),
}

impl Index {
    pub fn reach(&self, located: &Located) -> Reach {
        let root = self.id_of(located);
        let mut summary = Summary::default();
        let Some(root) = root else {
            summary.add(&located.definition);
            return summary.finish(Vec::new());
        };
        // Definitions are numbered as they are met, so that neither their files nor the root's name count.
        let mut reached = IndexSet::from([root]);
        let mut visited = 0;
        while let Some(&id) = reached.get_index(visited) {
            visited += 1;
            summary.add(self.get(id).1);
            for Edge { label, end } in self.edges(id) {
                match end {
                    End::Statements(other) => {
                        reached.insert(*other);
                    }
                    End::Definition(other) => {
                        summary.digest.add(Tag::Free, label);
                        summary.digest.add_number(Tag::Local, reached.insert_full(*other).0);
                    }
                    End::Text(text) => {
                        summary.digest.add(Tag::Free, label);
                        summary.digest.add(Tag::Atom, text);
                    }
                }
            }
        }
        let direct = self.edges(root).iter().filter_map(|edge| match edge.end {
            End::Definition(id) if !edge.label.is_empty() => Some(id),
            _ => None,
        });
        summary.finish(direct.collect::<IndexSet<_>>().into_iter().filter_map(|id| self.locate(id)).collect())
    }

    /// The file and the name of the definition, then of all that it reaches, nearest first. The name of a file's
    /// top-level code is empty.
    pub fn names_reached(&self, located: &Located) -> Vec<(&str, &str)> {
        let reached = self.id_of(located).into_iter().flat_map(|root| self.closure(root).0);
        reached.map(|id| self.name_of(id)).collect()
    }

    /// As [`Self::names_reached`], without what it reaches only because importing a file runs its top-level code.
    pub fn names_used(&self, located: &Located) -> Vec<(&str, &str)> {
        let (mut used, mut visited) = (IndexSet::<Id>::from_iter(self.id_of(located)), 0);
        while let Some(&id) = used.get_index(visited) {
            visited += 1;
            used.extend(self.edges(id).iter().filter_map(|edge| match edge.end {
                End::Definition(other) => Some(other),
                End::Statements(_) | End::Text(_) => None,
            }));
        }
        used.into_iter().map(|id| self.name_of(id)).collect()
    }

    fn name_of(&self, id: Id) -> (&str, &str) {
        (&self.layout().files[id.file], &self.get(id).1.name)
    }

    /// For an inherited method that of its class, which reaches all that the method does.
    pub(crate) fn id_of(&self, located: &Located) -> Option<Id> {
        let (file, name) = (self.file_id(&located.file)?, &located.definition.name);
        let names = &self.parsed(file).ok()?.names;
        Some(Id { file, position: *names.get(name).or_else(|| names.get(name.rsplit_once('.')?.0))? })
    }

    /// The definition with all that it reaches, and the spellings of what those import from outside the project.
    pub(crate) fn closure(&self, root: Id) -> (IndexSet<Id>, Vec<&str>) {
        let (mut reached, mut foreign) = (IndexSet::from([root]), Vec::new());
        let mut visited = 0;
        while let Some(&id) = reached.get_index(visited) {
            visited += 1;
            for edge in self.edges(id) {
                match &edge.end {
                    End::Definition(other) | End::Statements(other) => reached.extend([*other]),
                    End::Text(text) => foreign.push(text.as_str()),
                }
            }
        }
        (reached, foreign)
    }

    fn edges(&self, id: Id) -> &[Edge] {
        let (parsed, definition) = self.get(id);
        parsed.edges[id.position].get_or_init(|| {
            let name = &definition.name;
            let mut edges = Vec::new();
            // Its own name is among them, as an import may rebind it.
            for reference in definition.references.iter().chain([name]).filter(|dotted| !dotted.is_empty()) {
                let is_own = prefixes(reference).any(|(start, _)| start == name);
                let label = if is_own { "" } else { reference };
                let ends = Resolution::new(self, id.file, reference).flat_map(|target| self.ends(target));
                edges.extend(ends.map(|end| Edge { label: label.to_owned(), end }));
            }
            let holder = name.rsplit_once('.').and_then(|(holder, _)| parsed.names.get(holder)).copied();
            let members = parsed.index.definitions.iter().enumerate().filter_map(|(position, other)| {
                other.name.strip_prefix(name.as_str())?.starts_with('.').then_some(position)
            });
            let family =
                holder.into_iter().chain(members).map(|position| End::Definition(Id { position, ..id }));
            edges.extend(family.map(|end| Edge { label: String::new(), end }));
            edges.retain(|edge| !matches!(edge.end, End::Definition(other) if other == id));
            edges.sort_by_key(|edge| matches!(edge.end, End::Statements(_)));
            edges
        })
    }

    fn ends(&self, target: Target) -> Vec<End> {
        match target {
            Target::Definition(id) | Target::Within(id) => vec![End::Definition(id)],
            Target::Foreign(spelling) => vec![End::Text(spelling)],
            Target::Passed(file) => {
                let position = self.parsed(file).ok().and_then(|parsed| parsed.names.get(""));
                position.map(|&position| End::Statements(Id { file, position })).into_iter().collect()
            }
            Target::Module(file) => self.whole_module(file),
        }
    }

    pub(crate) fn offered_by(&self, file: usize) -> impl Iterator<Item = Id> {
        let ends = self.whole_module(file).into_iter();
        ends.filter_map(|end| if let End::Definition(id) = end { Some(id) } else { None })
    }

    /// A module that is used as a value offers all that it defines or imports.
    fn whole_module(&self, file: usize) -> Vec<End> {
        let mut files = IndexSet::from([file]);
        let mut ends = Vec::new();
        let mut visited = 0;
        while let Some(&file) = files.get_index(visited) {
            visited += 1;
            let (Ok(parsed), Some((_, modules))) = (self.parsed(file), self.owner(file)) else {
                ends.extend(
                    self.source(file).map(|data| End::Text(blake3::hash(data.as_bytes()).to_string())),
                );
                continue;
            };
            for id in self.ids_in(file) {
                ends.extend([End::Text(self.get(id).1.name.clone()), End::Definition(id)]);
            }
            for import in &parsed.index.imports {
                let inner = import.name.as_ref().and_then(|name| modules.submodule(&import.from, name));
                let specifiers = [&import.from].into_iter().chain(&inner);
                let paths = specifiers.filter_map(|from| modules.resolve(&self.layout().files[file], from));
                files.extend(paths.filter_map(|path| self.file_id(&path)));
                let [name, local] = [&import.name, &import.local].map(|name| name.as_deref().unwrap_or("*"));
                ends.push(End::Text(format!("{} {name} {local}", import.from)));
            }
        }
        ends
    }
}

#[derive(Default)]
struct Summary<'a> {
    digest: Digest,
    constants: IndexSet<&'a Value>,
    patterns: IndexSet<&'a String>,
    effect: Option<&'a String>,
}

impl<'a> Summary<'a> {
    fn add(&mut self, definition: &'a Definition) {
        self.digest.add(Tag::Part, &definition.form);
        self.digest.add(Tag::Part, &definition.sig);
        if self.constants.len() < MAX_CONSTANTS {
            self.constants.extend(&definition.constants);
        }
        self.patterns.extend(&definition.patterns);
        self.effect = self.effect.or(definition.effect.as_ref());
    }

    fn finish(self, direct: Vec<Located>) -> Reach {
        Reach {
            hash: self.digest.finish(),
            direct,
            effect: self.effect.cloned(),
            constants: self.constants.into_iter().take(MAX_CONSTANTS).cloned().collect(),
            patterns: self.patterns.into_iter().take(MAX_CONSTANTS).cloned().collect(),
        }
    }
}
