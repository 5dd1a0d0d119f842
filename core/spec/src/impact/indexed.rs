//! The call graph of the workspace's own index, and where a change enters it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use claimant_contract::{Definition, DefinitionKind, FileIndex, Span};
use claimant_languages::Adapters;
use claimant_syntax::callers::{Unit, own_lines};
use claimant_syntax::{Index, Layout, read_source};
use claimant_workspace::project::{Project, Workspace};
use rayon::prelude::*;

use super::graph::{Call, Graph, Kind, Node};
use super::{Start, Unresolved};
use crate::Spec;
use crate::change::Change;
use crate::name::{At, Name};
use crate::scan::language_of;
use crate::sites::lines;

fn index_of(project: &Project, adapters: &Adapters) -> Index {
    let layout = Layout { root: project.root.clone(), files: project.files.clone() };
    Index::new(Arc::new(layout), &adapters.languages())
}

pub(super) fn is_callable(definition: &Definition) -> bool {
    matches!(definition.kind, DefinitionKind::Function | DefinitionKind::Method)
}

/// A language, and a name in it.
type Importable<'a> = (&'a str, String);

struct Builder<'a> {
    spec: &'a Spec,
    adapters: &'a Adapters,
    start: Start,
    /// By file and name. A file's own name is empty.
    positions: HashMap<(Name, String), usize>,
    /// What another project could import, by language and name, with the project that has it.
    offered: HashMap<Importable<'a>, Vec<(usize, Option<usize>)>>,
    /// Imports that their own project could not follow: the name, the project, and the use.
    wanted: Vec<(Importable<'a>, usize, (usize, u32))>,
}

/// `changed` are the files to start from.
pub(super) fn start(
    spec: &Spec,
    workspace: &Workspace,
    adapters: &Adapters,
    change: &Change<'_>,
    changed: &[&str],
) -> anyhow::Result<Start> {
    let (start, positions, offered, wanted) = Default::default();
    let mut builder = Builder { spec, adapters, start, positions, offered, wanted };
    for (number, project) in workspace.projects.iter().enumerate() {
        builder.add_project(number, project);
    }
    let sources: Vec<_> =
        changed.iter().copied().filter(|file| language_of(adapters, file).is_some()).collect();
    let compare =
        |(before, file): (Option<String>, &&str)| Difference::of(spec, adapters, change, file, before);
    let differences: Vec<_> =
        change.before(&sources)?.into_par_iter().zip(&sources).filter_map(compare).collect();
    differences.into_iter().for_each(|difference| builder.add_roots(difference));
    for file in changed.iter().filter(|file| language_of(adapters, file).is_none()) {
        let data = builder.positions.get(&((*file).into(), String::new())).copied();
        builder.start.roots.extend(data.filter(|&at| !builder.start.graph.calls[at].is_empty()));
    }
    Ok(builder.finish())
}

impl<'a> Builder<'a> {
    fn language(&self, file: &str) -> &'a str {
        language_of(self.adapters, file).map_or("", |language| language.name())
    }

    fn add_project(&mut self, number: usize, project: &Project) {
        let index = index_of(project, self.adapters);
        let (graph, first) = (index.call_graph(), self.start.graph.nodes.len());
        for unit in &graph.units {
            let (node, at) = (self.node(project, unit), self.start.graph.nodes.len());
            let name = unit.definition.map_or("", |it| &it.name);
            self.positions.insert((node.file.clone(), name.to_owned()), at);
            match unit.definition {
                Some(definition) if !node.is_test => self.offer(&node.file, definition, at, Some(number)),
                Some(_) => {}
                None => {
                    self.start.unresolved.extend(self.unreadable(&index, unit.file, &node.file));
                    let is_support =
                        language_of(self.adapters, unit.file).is_some_and(|it| !it.may_hold_tests(unit.file));
                    self.start.graph.support.extend((node.is_test && is_support).then(|| node.file.clone()));
                }
            }
            self.start.observable.extend(unit.definition.is_some_and(is_callable).then_some(at));
            self.start.graph.add(node);
        }
        for it in graph.uses {
            let call = Call { caller: first + it.user, line: it.line, is_guess: it.is_guess };
            self.start.graph.calls[first + it.used].push(call);
        }
        for it in graph.foreign {
            let language = self.language(graph.units[it.user].file);
            self.wanted.push(((language, it.name), number, (first + it.user, it.line)));
        }
    }

    fn node(&self, project: &Project, unit: &Unit<'_>) -> Node {
        let file = self.spec.layout.name_of(&project.root.join(unit.file));
        let span = unit.definition.map_or(lines(1, 1), |it| it.span);
        let is_tagged = |test: Span| test.line <= span.line && span.end_line <= test.end_line;
        let mut sites = self.spec.scan_of(&file).into_iter().flat_map(|scan| &scan.sites);
        let is_test = language_of(self.adapters, unit.file)
            .is_some_and(|language| language.is_test(unit.file))
            || self.spec.layout.is_among_tests(&file)
            || unit.definition.is_some() && sites.any(|site| is_tagged(site.prover.span));
        let (id, name, kind) = match unit.definition {
            Some(definition) => {
                (format!("{file}::{}", definition.name), definition.name.clone(), Kind::Function)
            }
            None => (file.to_string(), file.to_string(), Kind::File),
        };
        Node { id: id.into(), name, kind, file, from: span.line, to: span.end_line, is_test }
    }

    fn unreadable(&self, index: &Index, in_project: &str, file: &Name) -> Option<Unresolved> {
        language_of(self.adapters, file)?;
        let line =
            index.file(in_project).map_or(Some(1), |parsed| parsed.syntax_error.map(|span| span.line))?;
        let message = "this file does not parse here, so some of its calls may be missed".to_owned();
        Some(Unresolved { at: At { file: file.clone(), line }, message })
    }

    fn offer(&mut self, file: &str, definition: &Definition, at: usize, project: Option<usize>) {
        let language = self.language(file);
        let names = definition.aliases.iter().chain([&definition.name]).filter(|name| *name != "default");
        names.for_each(|name| self.offered.entry((language, name.clone())).or_default().push((at, project)));
    }

    fn add_roots(&mut self, Difference { file, names, deleted }: Difference) {
        let Some(deleted) = deleted else {
            let roots = names.into_iter().filter_map(|name| self.positions.get(&(file.clone(), name)));
            return self.start.roots.extend(roots.filter(|&&at| !self.start.graph.nodes[at].is_test));
        };
        let at = self.start.graph.nodes.len();
        deleted.definitions.iter().for_each(|definition| self.offer(&file, definition, at, None));
        let name = file.to_string();
        self.start.graph.add(Node {
            id: name.as_str().into(),
            name,
            kind: Kind::File,
            file,
            ..Node::default()
        });
        self.start.roots.push(at);
    }

    /// An import from outside a project may be from another one, or from a file that has been deleted.
    fn finish(mut self) -> Start {
        let Graph { calls, .. } = &mut self.start.graph;
        for (name, project, (caller, line)) in self.wanted {
            let offers = self.offered.get(&name).into_iter().flatten().filter(|it| it.1 != Some(project));
            offers.for_each(|&(at, _)| calls[at].push(Call { caller, line, is_guess: true }));
        }
        self.start
    }
}

/// What changed in one source file.
struct Difference {
    file: Name,
    /// Of definitions, and the empty one if the file changed in a way that bears on all that it offers.
    names: Vec<String>,
    /// What it held, if it is no more.
    deleted: Option<FileIndex>,
}

impl Difference {
    fn of(
        spec: &Spec,
        adapters: &Adapters,
        change: &Change<'_>,
        file: &str,
        before: Option<String>,
    ) -> Option<Self> {
        let language = language_of(adapters, file)?;
        let before = before.map(|source| language.index(file, &source)).unwrap_or_default();
        let Ok(source) = read_source(spec.root().join(file)) else {
            return Some(Self { file: file.into(), names: Vec::new(), deleted: Some(before) });
        };
        let (now, text) = (language.index(file, &source), Vec::from_iter(source.lines()));
        let (old, new) = (forms(&before), forms(&now));
        let holders: HashSet<_> = new.keys().filter_map(|name| Some(name.rsplit_once('.')?.0)).collect();
        let has_moved = |name: &str| old.get(name) != new.get(name);
        let is_changed = |definition: &Definition, own: &[u32]| match definition.name.as_str() {
            "" => false,
            // A class is not changed just because a method is.
            name if holders.contains(name) && !is_callable(definition) => {
                let mut members =
                    new.keys().filter(|it| it.strip_prefix(name).is_some_and(|it| it.starts_with('.')));
                let mut written = own.iter().filter(|&&line| !text[line as usize - 1].trim().is_empty());
                has_moved(name)
                    && (!members.any(|member| has_moved(member))
                        || written.any(|&line| change.lines.touches(file, lines(line, line))))
            }
            name => has_moved(name) || change.lines.touches(file, definition.span),
        };
        let definitions = now.definitions.iter().zip(own_lines(&now.definitions, text.len()));
        let mut names: Vec<_> =
            definitions.filter(|(it, own)| is_changed(it, own)).map(|it| it.0.name.clone()).collect();
        let has_lost = old.keys().any(|name| !new.contains_key(name))
            || before.imports.iter().any(|import| !now.imports.contains(import));
        names.extend((has_lost || has_moved("") || now.syntax_error.is_some()).then(String::new));
        Some(Self { file: file.into(), names, deleted: None })
    }
}

fn forms(index: &FileIndex) -> HashMap<&str, (&str, &str, &[String])> {
    index.definitions.iter().map(|it| (&*it.name, (&*it.form, &*it.sig, &*it.aliases))).collect()
}
