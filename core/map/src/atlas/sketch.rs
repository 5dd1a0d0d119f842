//! What the atlas keeps of one file: its definitions, the names that each uses, and its traps.

use claimant_contract::{Definition, DefinitionKind, FileIndex, Import};
use claimant_gates::rules::code::{Code, DEPTH};
use claimant_gates::rules::words::{Id, id};
use claimant_syntax::conduct::{Act, Role};
use claimant_syntax::{Language, Node, Tree};
use foldhash::{HashMap, HashSet};

use super::traps::{self, Note};

#[derive(Default)]
pub struct Sketch {
    pub index: FileIndex,
    pub lines: usize,
    /// False if it cannot be read, or does not parse.
    pub is_sound: bool,
    /// One for each definition.
    pub parts: Vec<Part>,
    /// For each line, the definition that holds it. One inside a function counts as part of that.
    owners: Vec<Option<u32>>,
    /// What runs whenever it is loaded.
    pub on_load: Uses,
    /// What runs at its top only under some condition, as a script's start does.
    pub on_start: Uses,
    pub in_tests: Uses,
    /// The last part of each name that its tests call.
    pub called_by_tests: Vec<Id>,
    /// What it loads as it is loaded, with the line.
    pub loads: Vec<(Import, u32)>,
    pub traps: Vec<Note>,
    /// What it does as it is loaded. That is a trap only if something imports it.
    pub effects: Vec<Note>,
}

#[derive(Clone, Default)]
pub struct Part {
    /// The class, or the like, that holds it.
    pub holder: Option<usize>,
    pub uses: Uses,
    /// Whether it is a function outside the tests, with code of its own.
    pub has_code: bool,
    /// How many branches, loops and handlers it has.
    pub decisions: u32,
    pub computes: bool,
    /// It runs for whoever uses its class, without being named.
    pub is_implicit: bool,
    /// Its class has a base, whose code may call it.
    pub may_override: bool,
}

#[derive(Clone, Default)]
pub struct Uses {
    /// Dotted names that may mean a definition, each with its first line.
    pub names: Vec<(String, u32)>,
    /// The members that it reads, of whatever object.
    pub members: Vec<Id>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum User {
    Part(usize),
    Load,
    Start,
    Tests,
}

impl Sketch {
    /// `file` is from its project's root.
    pub fn of_tree(language: &dyn Language, file: &str, tree: &Tree<'_>) -> Self {
        let Some(conduct) = language.conduct() else { return Self::of_text(language, file, tree.source()) };
        let mut sketch = Self::outlined(language.outline(file, tree), tree.source());
        sketch.is_sound = sketch.is_sound || language.syntax_error(file, tree).is_none();
        let is_test = language.is_test(file);
        let code = &Code::new(conduct, tree, language.test_cases(file, tree), is_test);
        sketch.read(code);
        if let Some(loading) = language.loading() {
            let loads = |statement: Node<'_>| {
                let line = statement.span().line;
                loading.loads(statement).into_iter().map(move |import| (import, line))
            };
            sketch.loads = tree.root().named_children().flat_map(loads).collect();
        }
        if sketch.is_sound && !is_test {
            (sketch.traps, sketch.effects) = traps::find(code, language.loading());
        }
        sketch
    }

    /// For a language whose parser is not built in. Any dotted name's last part may be a member.
    pub fn of_text(language: &dyn Language, file: &str, text: &str) -> Self {
        let (index, is_test) = (language.index(file, text), language.is_test(file));
        let mut sketch = Self::outlined(index.clone(), text);
        for (at, definition) in index.definitions.into_iter().enumerate() {
            sketch.parts[at].has_code = !is_test && is_function(&definition);
            let uses = sketch.uses(match definition.kind {
                _ if is_test => User::Tests,
                DefinitionKind::Statements => User::Load,
                _ => User::Part(at),
            });
            let last_parts: Vec<_> = definition.references.iter().map(|name| id(last_part(name))).collect();
            uses.members.extend(&last_parts);
            uses.names.extend(definition.references.into_iter().map(|name| (name, definition.span.line)));
            sketch.called_by_tests.extend(last_parts.into_iter().filter(|_| is_test));
        }
        sketch
    }

    fn outlined(index: FileIndex, text: &str) -> Self {
        let (definitions, lines) = (&index.definitions, text.lines().count());
        let positions: HashMap<_, _> = definitions.iter().map(|it| it.name.as_str()).zip(0..).collect();
        let holder = |it: &Definition| positions.get(it.name.rsplit_once('.')?.0).copied();
        let parts: Vec<_> =
            definitions.iter().map(|it| Part { holder: holder(it), ..Part::default() }).collect();

        let is_own = |at: &usize| {
            let mut holders = std::iter::successors(parts[*at].holder, |holder| parts[*holder].holder);
            definitions[*at].kind != DefinitionKind::Statements
                && !holders.any(|it| is_function(&definitions[it]))
        };
        let mut outermost_first: Vec<_> = (0..definitions.len()).filter(is_own).collect();
        outermost_first
            .sort_by_key(|at| (std::cmp::Reverse(length(&definitions[*at])), definitions[*at].name.len()));
        let mut owners = vec![None; lines + 1];
        for at in outermost_first {
            let own =
                owners.iter_mut().skip(definitions[at].span.line as usize).take(length(&definitions[at]));
            own.for_each(|owner| *owner = Some(at as u32));
        }
        Self { is_sound: index.syntax_error.is_none(), index, lines, parts, owners, ..Self::default() }
    }

    /// The position of the definition that holds the line.
    pub fn owner(&self, line: u32) -> Option<usize> {
        self.owners.get(line as usize).copied().flatten().map(|at| at as usize)
    }

    fn uses(&mut self, user: User) -> &mut Uses {
        match user {
            User::Part(at) => &mut self.parts[at].uses,
            User::Load => &mut self.on_load,
            User::Start => &mut self.on_start,
            User::Tests => &mut self.in_tests,
        }
    }

    fn read(&mut self, code: &Code<'_>) {
        let imports = &self.index.imports;
        let takes_all = imports.iter().any(|import| import.local.is_none());
        let defined = self.index.definitions.iter().filter_map(|it| it.name.split('.').next());
        let known: HashSet<_> =
            imports.iter().filter_map(|it| it.local.as_deref()).chain(defined).map(id).collect();
        let mut skipped = code.cases.iter().filter(|case| case.is_skipped).map(|case| case.node).peekable();
        let (mut seen, mut passed_over) = (HashSet::default(), None::<Node<'_>>);
        for (node, act) in code.within(code.root) {
            let is_skipped = skipped.next_if(|case| case.id() <= node.id()).is_some();
            if passed_over.is_some_and(|outer| outer.contains(node)) {
                continue;
            }
            match act {
                _ if is_skipped => passed_over = Some(node),
                Act::Import => passed_over = Some(node),
                Act::Name | Act::Member { .. } => {
                    let Some(user) = self.user(code, node) else { continue };
                    self.note_member(code, node, user);
                    let is_whole =
                        !node.parent().is_some_and(|it| matches!(code.act(it), Act::Member { .. }));
                    let may_be_known = |head: &str| takes_all || known.contains(&id(head));
                    if is_whole
                        && head(code, node).is_some_and(may_be_known)
                        && seen.insert((user, node.text()))
                    {
                        self.uses(user).names.push((dotted(code, node), node.span().line));
                    }
                }
                Act::Other => {}
                _ if code.is_test(node) => {}
                _ => self.measure(code, node, act),
            }
        }
    }

    /// None for a name at the top of the file that is only passed on, as an export is.
    fn user<'a>(&self, code: &Code<'a>, node: Node<'a>) -> Option<User> {
        if code.is_test(node) {
            return Some(User::Tests);
        }
        let at_the_top = || {
            code.around(node).find(|(_, act)| matches!(act, Act::Call { .. }))?;
            let is_guarded = code.around(node).any(|(_, act)| matches!(act, Act::If { .. }));
            Some(if is_guarded { User::Start } else { User::Load })
        };
        self.owner(node.span().line).map(User::Part).or_else(at_the_top)
    }

    fn note_member<'a>(&mut self, code: &Code<'a>, node: Node<'a>, user: User) {
        let (name, is_member) = match code.act(node) {
            Act::Member { name, .. } => (name, true),
            // In a macro's arguments a member is only a name after a mark.
            _ => (node.text(), node.previous().is_some_and(|mark| matches!(mark.kind(), "." | "::"))),
        };
        // In a class's own body, a bare name may be one of its methods.
        let is_field =
            |at: usize| self.parts[at].holder.is_some() && !is_function(&self.index.definitions[at]);
        if is_member || matches!(user, User::Part(at) if is_field(at)) {
            self.uses(user).members.push(id(name));
        }
        if user == User::Tests && node.next().is_some_and(|next| next.text().starts_with('(')) {
            self.called_by_tests.push(id(name));
        }
    }

    fn measure<'a>(&mut self, code: &Code<'a>, node: Node<'a>, act: Act<'a>) {
        let Some(at) = self.owner(node.span().line) else { return };
        let part = &mut self.parts[at];
        match act {
            Act::If { .. } | Act::Loop { .. } | Act::Handler { .. } | Act::Filter(_) | Act::Logic { .. } => {
                part.decisions += 1;
            }
            Act::Comparison | Act::Arithmetic { .. } => part.computes = true,
            Act::Function { body, .. } if !part.has_code && is_function(&self.index.definitions[at]) => {
                let (role, class) = (code.conduct.role(node), code.class_of(node).map(|it| code.act(it)));
                part.has_code = role != Role::Abstract && !code.statements(body).is_empty();
                part.is_implicit = matches!(role, Role::Constructor | Role::Implicit);
                part.may_override = matches!(class, Some(Act::Class { bases: Some(_), .. }));
            }
            _ => {}
        }
    }
}

pub fn is_function(definition: &Definition) -> bool {
    matches!(definition.kind, DefinitionKind::Function | DefinitionKind::Method)
}

/// In lines.
pub fn length(definition: &Definition) -> usize {
    definition.span.end_line.saturating_sub(definition.span.line) as usize + 1
}

pub fn last_part(dotted: &str) -> &str {
    dotted.rsplit('.').next().unwrap_or(dotted)
}

/// A chain of members, from the whole of it down to what it starts with.
fn chain<'a>(code: &Code<'a>, node: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    let object =
        |node: &Node<'a>| if let Act::Member { object, .. } = code.act(*node) { Some(object) } else { None };
    std::iter::successors(Some(node), object).take(DEPTH)
}

/// The one word that a chain of members starts with.
fn head<'a>(code: &Code<'a>, node: Node<'a>) -> Option<&'a str> {
    chain(code, node).last().filter(|start| start.first_named().is_none()).map(Node::text)
}

fn dotted<'a>(code: &Code<'a>, node: Node<'a>) -> String {
    let word =
        |node: Node<'a>| if let Act::Member { name, .. } = code.act(node) { name } else { node.text() };
    let mut words: Vec<_> = chain(code, node).map(word).collect();
    words.reverse();
    words.join(".")
}
