//! One project's claimed functions: what is declared, merged with what is recorded.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use claimant_contract::{Definition, DefinitionKind};
use claimant_syntax::{Index, Layout, Located, Marked, Reach};
use claimant_workspace::files::read_text;
use claimant_workspace::problem::{Place, Problem, Problems};
use claimant_workspace::project::{Project, Workspace};
use rayon::prelude::*;
use serde_yaml::Mapping;

use crate::claim::{Claim, Difference, PORTABLE_GRAMMAR};
use crate::declared::file::{self, Surface};
use crate::declared::{Declaration, decorators, docs};
use crate::keys::{Keys, Target, last_name};
use crate::mathema::{self, ledger::Ledger};
use crate::record::{Exit, Facts, Record, Records, Row};
use claimant_languages::Adapters;

pub struct Catalog<'w> {
    pub project: &'w Project,
    pub adapters: &'w Adapters,
    pub index: Index,
    pub records: Records,
    /// By full key.
    pub functions: BTreeMap<String, Function>,
    /// The records that follow their function to another key: old, new.
    pub moves: Vec<(String, String)>,
    /// The files whose claims are written for mathema.
    pub(crate) mathema_files: BTreeSet<String>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub key: String,
    pub target: Target,
    /// Where it is first declared.
    pub place: Place,
    pub intent: Option<String>,
    pub signature: Option<String>,
    pub meta: Mapping,
    /// The declared claims, then those that only the record still holds.
    pub claims: Vec<Claim>,
    /// How many of `claims` are declared.
    pub declared: usize,
    /// Claims that are still declared, though a person has retired them.
    pub retired: Vec<(Exit, Claim)>,
}

impl Function {
    pub fn new(key: &str, target: Target, place: Place) -> Self {
        let (claims, retired) = (Vec::new(), Vec::new());
        Self {
            key: key.to_owned(),
            target,
            place,
            intent: None,
            signature: None,
            meta: Mapping::new(),
            claims,
            declared: 0,
            retired,
        }
    }

    /// The last part of its key.
    pub fn name(&self) -> &str {
        last_name(&self.key)
    }

    pub fn located(&self) -> Option<&Located> {
        match &self.target {
            Target::Project(located) => Some(located),
            Target::Elsewhere(_) | Target::Unreadable(_) => None,
        }
    }

    pub fn claim(&self, name: &str) -> Option<&Claim> {
        self.claims.iter().find(|claim| claim.name == name)
    }

    /// What its record says of it. `installed` is its source, if that is not the project's.
    pub fn facts<'a>(
        &'a self,
        language: &'a str,
        installed: Option<&'a Definition>,
        uses: &'a [Located],
    ) -> Facts<'a> {
        Facts {
            name: self.name(),
            language,
            installed: self.located().is_none(),
            definition: self.located().map(|located| &*located.definition).or(installed),
            uses,
            declared_intent: self.intent.as_deref(),
            declared_signature: self.signature.as_deref(),
            meta: &self.meta,
        }
    }

    fn merge(&mut self, declaration: Declaration, problems: &mut Problems) {
        self.intent = self.intent.take().or(declaration.intent);
        self.signature = self.signature.take().or(declaration.signature);
        self.meta.extend(declaration.meta);
        for claim in declaration.claims {
            match self.claims.iter_mut().find(|known| known.name == claim.name) {
                None => self.claims.push(claim),
                Some(known) => match mathema::files::prevails(&claim, known) {
                    Some(true) => *known = claim,
                    Some(false) => {}
                    None => drop(problems.note(unite(known, claim, &self.key))),
                },
            }
        }
    }

    /// Sets aside what the record has retired, and brings back what it alone holds, another tool's rows included.
    fn recall(&mut self, record: &Record, place: &Place) {
        let retired: Vec<_> = record.retired().collect();
        for claim in std::mem::take(&mut self.claims) {
            let is_this =
                |row: &Row| row.name() == claim.name && row.difference(&claim.terms) == Difference::None;
            let exit = retired
                .iter()
                .find(|(_, row)| is_this(row) && !record.row(&claim.name).is_some_and(|live| is_this(&live)));
            match exit {
                Some((exit, _)) => self.retired.push((*exit, claim)),
                None => self.claims.push(claim),
            }
        }
        self.declared = self.claims.len();
        for row in record.rows().filter(|row| row.is_binding() || row.code().is_none()) {
            if self.claim(row.name()).is_none() {
                self.claims.extend(row.claim(place.clone()));
            }
        }
    }
}

/// The same name and statement make one claim, which takes from each declaration what the other leaves out.
fn unite(known: &mut Claim, mut other: Claim, key: &str) -> Result<(), Problem> {
    let mut united = known.terms.clone();
    let (ours, theirs) = (&mut united, &mut other.terms);
    for (variable, domain) in ours.domain.clone() {
        theirs.domain.entry(variable).or_insert(domain);
    }
    for (variable, domain) in theirs.domain.clone() {
        ours.domain.entry(variable).or_insert(domain);
    }
    let field = match ours.difference(theirs) {
        Difference::Meaning(field) => field,
        Difference::Domain => "domain",
        Difference::None => {
            theirs.dependencies.retain(|dependency| !ours.dependencies.contains(dependency));
            ours.dependencies.append(&mut theirs.dependencies);
            (ours.effects, ours.timeout) = (ours.effects.or(theirs.effects), ours.timeout.or(theirs.timeout));
            ours.trials = ours.trials.max(theirs.trials);
            other.meta.extend(std::mem::take(&mut known.meta));
            other.authored.extend(std::mem::take(&mut known.authored));
            *known = Claim {
                terms: united,
                route: known.route.take().or(other.route),
                place: known.place.clone(),
                ..other
            };
            return Ok(());
        }
    };
    let message = format!(
        "claim `{}` of `{key}` is also declared at {}, with another {field}",
        other.name, known.place
    );
    Err(other.place.problem(message).help("make the two the same, or give one another name"))
}

impl<'w> Catalog<'w> {
    /// Every project's catalog, or everything that is wrong with any of them.
    pub fn load_all(workspace: &'w Workspace, adapters: &'w Adapters) -> Result<Vec<Self>, Problems> {
        Self::load_only(workspace, workspace.projects.iter().collect(), adapters)
    }

    pub(crate) fn load_only(
        workspace: &Workspace,
        projects: Vec<&'w Project>,
        adapters: &'w Adapters,
    ) -> Result<Vec<Self>, Problems> {
        let (catalogs, problems) = Self::load_each(workspace, projects, adapters);
        Problems(problems.concat()).or(catalogs)
    }

    /// Every project's catalog, without what could not be read.
    pub fn load_readable(workspace: &'w Workspace, adapters: &'w Adapters) -> (Vec<Self>, Problems) {
        let (catalogs, problems) = Self::load_each(workspace, &workspace.projects, adapters);
        (catalogs, Problems(problems.concat()))
    }

    /// The catalogs of the projects in which nothing is wrong, and what is wrong with the others.
    pub fn load_sound(workspace: &'w Workspace, adapters: &'w Adapters) -> (Vec<Self>, Problems) {
        let (catalogs, problems) = Self::load_each(workspace, &workspace.projects, adapters);
        let sound = catalogs.into_iter().zip(&problems).filter(|(_, problems)| problems.is_empty());
        (sound.map(|(catalog, _)| catalog).collect(), Problems(problems.concat()))
    }

    fn load_each(
        workspace: &Workspace,
        projects: impl IntoParallelIterator<Item = &'w Project>,
        adapters: &'w Adapters,
    ) -> (Vec<Self>, Vec<Vec<Problem>>) {
        let load = |project| {
            let mut problems = Problems::default();
            (Self::load(workspace, project, adapters, &mut problems), problems.0)
        };
        projects.into_par_iter().map(load).unzip()
    }

    pub fn load(
        workspace: &Workspace,
        project: &'w Project,
        adapters: &'w Adapters,
        problems: &mut Problems,
    ) -> Self {
        let layout = Layout { root: project.root.clone(), files: project.files.clone() };
        let index = Index::new(Arc::new(layout), &adapters.languages());
        let mut ledger = problems.note(Ledger::load(workspace, project)).unwrap_or_default();
        let mut record_problems = Problems::default();
        let (mut records, declarations) = rayon::join(
            || Records::load(workspace, project, &mut record_problems),
            || declarations(workspace, project, &index, adapters, &mut ledger, problems),
        );
        problems.0.extend(record_problems.0);
        let keys = Keys { index: &index, adapters };
        let mut functions = BTreeMap::new();
        for (key, target, declaration) in declarations {
            let function = functions.entry(key.clone());
            function
                .or_insert_with(|| Function::new(&key, target, declaration.place.clone()))
                .merge(declaration, problems);
        }
        let moves = keys.follow_moves(&mut records);
        for (key, record) in &records.current {
            let place = Place::new(&project.path_of(&records.file_of(key)), 1);
            let function = functions.entry(key.clone());
            function
                .or_insert_with(|| Function::new(key, keys.recorded(key, record), place.clone()))
                .recall(record, &place);
        }
        for function in functions.values_mut() {
            function.claims.shrink_to_fit();
            if !records.current.contains_key(&function.key) {
                function.declared = function.claims.len();
            }
        }
        Self { project, adapters, index, records, functions, moves, mathema_files: ledger.files }
    }

    pub fn keys(&self) -> Keys<'_> {
        Keys { index: &self.index, adapters: self.adapters }
    }

    pub fn reach(&self, function: &Function) -> Reach {
        function.located().map(|located| self.index.reach(located)).unwrap_or_default()
    }

    pub fn no_such_function(&self, key: &str) -> Problem {
        let hint =
            self.keys().nearest(key).map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
        Problem::new(format!("the project has no function `{key}`{hint}"))
    }

    /// Where the function is defined, or else declared.
    pub fn place_of(&self, function: &Function) -> Place {
        let defined =
            function.located().map(|it| Place::new(&self.project.path_of(&it.file), it.definition.span.line));
        defined.unwrap_or_else(|| function.place.clone())
    }

    /// A command line that acts on this project, ready for a shell in the folder that claimant was run from.
    pub fn command(&self, subcommand: &str, args: &[&str]) -> String {
        let here = std::env::current_dir().unwrap_or_default();
        let root = &self.project.root;
        let folder = root.strip_prefix(&here).unwrap_or(root).to_string_lossy();
        let move_there = if folder.is_empty() { Vec::new() } else { vec!["-C", &folder] };
        let words =
            ["claimant"].into_iter().chain(move_there).chain([subcommand]).chain(args.iter().copied());
        shlex::Quoter::new().allow_nul(true).join(words).unwrap_or_default()
    }

    pub fn record(&self, function: &Function) -> Option<&Record> {
        self.records.current.get(&function.key)
    }
}

pub(crate) fn no_claims(workspace: &Workspace) -> Problem {
    let problem = Problem::new(format!("there are no claims in {}", workspace.root.display()));
    problem.help("write some in a file named NAME.claims.yaml, or run `claimant init`")
}

/// What the claim files say, then the source, each with the full key and the function that it is about.
fn declarations(
    workspace: &Workspace,
    project: &Project,
    index: &Index,
    adapters: &Adapters,
    ledger: &mut Ledger,
    problems: &mut Problems,
) -> Vec<(String, Target, Declaration)> {
    let mut declarations = Vec::new();
    for claims_file in project.files.iter().filter(|file| file::is_claims_file(file)) {
        let (path, earlier) = (project.path_of(claims_file), problems.0.len());
        if let Some(text) = problems.note(read_text(&workspace.root, &path)) {
            declarations.extend(file::parse(&path, claims_file, &text, ledger, problems));
        }
        if let Some(problem) = problems.0.get_mut(earlier) {
            file::explain_inclusion(claims_file, problem);
        }
    }
    let keys = Keys { index, adapters };
    let found: Vec<_> = declarations.par_iter().map(|declaration| keys.resolve(&declaration.key)).collect();
    let mut resolved = Vec::new();
    for (found, declaration) in found.into_iter().zip(declarations) {
        let found = found.map_err(|problem| Problem { place: Some(declaration.place.clone()), ..problem });
        resolved.extend(problems.note(found).map(|(key, target)| (key, target, declaration)));
    }
    let mut beside_code = Vec::new();
    for marked in index.marked(docs::marked_lines) {
        let grammar = if ledger.covers(marked.file) { mathema::GRAMMAR } else { PORTABLE_GRAMMAR };
        beside_code.extend(documented(&project.path_of(marked.file), &marked, grammar, index, problems));
    }
    for adapter in &adapters.0 {
        for (file, source) in index.sources(adapter.name()) {
            for claim in adapter.syntax.decorated_claims(source) {
                let Some(located) = index.find_from(file, &claim.definition) else { continue };
                let function = last_name(&located.key);
                let surface = Surface { name: "decorator", file, grammar: mathema::GRAMMAR, function };
                let claims = problems.note(decorators::read(&project.path_of(file), &claim, &surface));
                beside_code.push((located, claims.unwrap_or_default()));
            }
        }
    }
    for (located, claims) in beside_code.into_iter().filter(|(_, claims)| !claims.is_empty()) {
        if claims.iter().any(|claim| mathema::is_grammar(&claim.terms.grammar)) {
            ledger.files.insert(located.file.clone());
        }
        let place = Place::new(&project.path_of(&located.file), located.definition.span.line);
        let declaration = Declaration { place, claims, ..Declaration::default() };
        resolved.push((keys.full_key(&located), Target::Project(located), declaration));
    }
    resolved
}

/// The claims in one file's documentation and comments. `path` is the file as reports name it.
fn documented(
    path: &str,
    marked: &Marked<'_>,
    grammar: &str,
    index: &Index,
    problems: &mut Problems,
) -> Vec<(Located, Vec<Claim>)> {
    if let Err(error) = index.file(marked.file) {
        let place = Place::new(path, marked.lines[0]);
        problems.0.push(place.problem(format!("cannot read the claims of this file: {}", error.reason)));
    }
    let claimable = marked.definitions.iter().filter(|it| it.definition.kind != DefinitionKind::Type);
    let claimable: Vec<_> = claimable
        .map(|it| {
            (it, Surface { name: "docstring", file: marked.file, grammar, function: last_name(&it.key) })
        })
        .collect();
    let (mut found, mut read) = (Vec::new(), BTreeSet::new());
    for (located, surface) in &claimable {
        if let Some(docs) = &located.definition.docs {
            read.extend((docs.line..).take(docs.text.lines().count()));
            found.push(((*located).clone(), docs::parse(path, docs, surface, problems)));
        }
    }
    if marked.lines.iter().all(|line| read.contains(line)) {
        return found;
    }
    for remark in index.remarks(marked.file).iter().filter(|remark| !read.contains(&remark.docs.line)) {
        let below = claimable.iter().find(|(it, _)| Some(it.definition.span.line) == remark.above);
        let claims = docs::parse_remark(path, remark, below.map(|(_, surface)| surface), problems);
        found.extend(below.map(|(located, _)| ((*located).clone(), claims)));
    }
    found
}
