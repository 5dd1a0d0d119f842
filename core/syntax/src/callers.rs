//! Who uses each definition: the references of the index, turned round. It errs toward too many.

use claimant_contract::{Definition, DefinitionKind, Span};
use foldhash::HashMap;
use rayon::prelude::*;

use crate::Index;
use crate::index::Id;
use crate::resolution::{Resolution, Target};

pub struct CallGraph<'a> {
    /// Each file of the layout, in its order, and then each definition.
    pub units: Vec<Unit<'a>>,
    pub uses: Vec<Use>,
    /// What the project imports from outside itself.
    pub foreign: Vec<ForeignUse>,
}

pub struct Unit<'a> {
    pub file: &'a str,
    /// None for the file itself: its top-level code and its imports, or its data.
    pub definition: Option<&'a Definition>,
}

/// Units are known by their positions.
pub struct Use {
    pub user: usize,
    pub used: usize,
    /// In the user's file.
    pub line: u32,
    /// The use may be of something else: of another method of that name, or another part of that module.
    pub is_guess: bool,
}

pub struct ForeignUse {
    pub user: usize,
    pub name: String,
    pub line: u32,
}

struct Builder<'a> {
    index: &'a Index,
    positions: HashMap<Id, usize>,
    /// The definitions inside others, by language and last name.
    members: HashMap<(&'a str, &'a str), Vec<usize>>,
}

impl Index {
    /// It parses every file.
    pub fn call_graph(&self) -> CallGraph<'_> {
        let mut units: Vec<_> =
            self.layout().files.iter().map(|file| Unit { file, definition: None }).collect();
        let mut builder = Builder { index: self, positions: HashMap::default(), members: HashMap::default() };
        let ids = self.ids_mentioning(&[""]);
        for &id in &ids {
            let (parsed, definition) = self.get(id);
            if definition.kind == DefinitionKind::Statements {
                builder.positions.insert(id, id.file);
                continue;
            }
            builder.positions.insert(id, units.len());
            if let Some((_, name)) = definition.name.rsplit_once('.') {
                builder.members.entry((&parsed.language, name)).or_default().push(units.len());
            }
            units.push(Unit { file: units[id.file].file, definition: Some(definition) });
        }
        let files = ids.par_chunk_by(|one, other| one.file == other.file);
        let (uses, foreign): (Vec<_>, Vec<_>) = files.map(|ids| builder.read(ids)).unzip();
        CallGraph {
            units,
            uses: uses.into_iter().flatten().collect(),
            foreign: foreign.into_iter().flatten().collect(),
        }
    }
}

/// For each definition, the lines of its span that no smaller one holds. The file's statements have what is left.
pub fn own_lines(definitions: &[Definition], line_count: usize) -> Vec<Vec<u32>> {
    let extent = |definition: &Definition| match (definition.kind, definition.span) {
        (DefinitionKind::Statements, _) => (1..=line_count as u32, u32::MAX),
        (_, Span { line, end_line }) => {
            (line.max(1)..=end_line.min(line_count as u32), end_line.saturating_sub(line))
        }
    };
    let mut smallest = vec![u32::MAX; line_count + 1];
    for (lines, size) in definitions.iter().map(extent) {
        lines.for_each(|line| smallest[line as usize] = smallest[line as usize].min(size));
    }
    let own = definitions.iter().map(extent);
    own.map(|(lines, size)| lines.filter(|&line| smallest[line as usize] == size).collect()).collect()
}

/// Where a word first stands in some code: called, read as a member, or anyhow.
#[derive(Default)]
struct Mention {
    call: Option<u32>,
    member: Option<u32>,
    first: u32,
}

fn mentions<'a>(text: &[&'a str], lines: &[u32]) -> HashMap<&'a str, Mention> {
    let mut found = HashMap::default();
    for &number in lines {
        let mut before = "";
        for piece in text[number as usize - 1].split_inclusive(|c| !is_in_word(c)) {
            let word = piece.trim_end_matches(|c| !is_in_word(c));
            let mention = found.entry(word).or_insert(Mention { first: number, ..Mention::default() });
            mention.call = mention.call.or(piece.ends_with('(').then_some(number));
            mention.member = mention.member.or(before.ends_with(['.', '#']).then_some(number));
            before = piece;
        }
    }
    found
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

impl Builder<'_> {
    /// What the definitions of one file use.
    fn read(&self, ids: &[Id]) -> (Vec<Use>, Vec<ForeignUse>) {
        let (file, (parsed, _)) = (ids[0].file, self.index.get(ids[0]));
        let text: Vec<_> = self.index.source(file).unwrap_or_default().lines().collect();
        let own_lines = own_lines(&parsed.index.definitions, text.len());
        let (mut uses, mut foreign) = (Vec::new(), Vec::new());
        for &id in ids {
            let (user, definition) = (self.positions[&id], self.index.get(id).1);
            let mentions = mentions(&text, &own_lines[id.position]);
            // For each unit: whether it is only guessed, and where. The least holds.
            let mut used = HashMap::<usize, (bool, u32)>::default();
            let mut add = |unit, how| {
                let known = used.entry(unit).or_insert(how);
                *known = (*known).min(how);
            };
            add(file, (false, definition.span.line));
            for reference in &definition.references {
                let mention = reference.rsplit('.').find_map(|word| mentions.get(word));
                let line = mention.map_or(definition.span.line, |it| it.call.unwrap_or(it.first));
                for target in Resolution::new(self.index, file, reference) {
                    match target {
                        Target::Definition(id) | Target::Within(id) => {
                            add(self.positions[&id], (false, line))
                        }
                        Target::Passed(file) => add(file, (false, line)),
                        Target::Module(file) => {
                            add(file, (false, line));
                            self.index.offered_by(file).for_each(|id| add(self.positions[&id], (true, line)));
                        }
                        Target::Foreign(spelling) => {
                            let there = spelling.rsplit(' ').next().unwrap_or_default();
                            let names = there.split('.').chain(reference.split('.'));
                            foreign.extend(names.map(|name| ForeignUse {
                                user,
                                name: name.to_owned(),
                                line,
                            }));
                        }
                    }
                }
            }
            // The index does not know what a receiver is, so `x.name` may be any member called that.
            for (word, line) in mentions.iter().filter_map(|(word, it)| Some((*word, it.member?))) {
                let members = self.members.get(&(parsed.language.as_str(), word)).into_iter().flatten();
                members.for_each(|&member| add(member, (true, line)));
            }
            uses.extend(used.into_iter().map(|(used, (is_guess, line))| Use { user, used, line, is_guess }));
            // Constructors, operators and the like run without being named, for whoever uses their class.
            let holder = definition.name.rsplit_once('.').and_then(|(holder, _)| parsed.names.get(holder));
            uses.extend(holder.map(|&position| Use {
                user: self.positions[&Id { file, position }],
                used: user,
                line: definition.span.line,
                is_guess: false,
            }));
        }
        uses.retain(|it| it.user != it.used);
        (uses, foreign)
    }
}
