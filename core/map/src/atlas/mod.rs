//! What the source itself shows: who uses what, what has changed, and where the traps are.

mod churn;
mod cycles;
mod findings;
mod links;
mod sketch;
mod subsystems;
mod traps;
mod vouching;

use std::sync::{Arc, OnceLock};

use claimant_contract::Definition;
use claimant_gates::rules::is_product;
use claimant_languages::Adapters;
use claimant_syntax::{Index, Language, Layout, Tree, read_source};
use claimant_workspace::authorship::Authorship;
use claimant_workspace::project::Workspace;
use foldhash::HashMap;
use rayon::prelude::*;

pub use self::churn::Churn;
use self::links::{Linker, Links};
use self::sketch::{Sketch, length};
pub use self::subsystems::{subsystem_of, subsystems};

pub struct Atlas {
    /// By path.
    pub sheets: Vec<Sheet>,
    pub churn: Churn,
    /// One for each sheet.
    links: Vec<Links>,
}

/// A source file.
pub struct Sheet {
    /// From the workspace's root.
    pub path: String,
    pub project: usize,
    pub is_test: bool,
    /// Neither a test, nor an example or the like.
    pub is_product: bool,
    /// How many files of the product need it.
    pub used_by: usize,
    /// Whether a file at the edge of the product offers one of its definitions to the outside.
    pub is_offered: bool,
    /// Whether any file needs it, a test included.
    is_imported: bool,
    /// How much of `path` is its project's folder.
    lead: usize,
    language: String,
    module: String,
    sketch: Sketch,
    /// For each definition, whether a test, a claim or a grade reaches it.
    vouched: Vec<bool>,
}

/// A definition, by the position of its sheet and its position there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Spot {
    sheet: usize,
    part: usize,
}

/// The files to sketch, by path. Each is sketched from a tree that it is shown, or else parsed at the end.
pub struct Drawing<'a> {
    workspace: &'a Workspace,
    adapters: &'a Adapters,
    authorship: Authorship,
    blanks: Vec<Blank<'a>>,
}

struct Blank<'a> {
    path: String,
    project: usize,
    inside: &'a str,
    language: &'a dyn Language,
    sketch: OnceLock<Sketch>,
}

impl Spot {
    fn definition(self, sheets: &[Sheet]) -> &Definition {
        &sheets[self.sheet].sketch.index.definitions[self.part]
    }
}

impl<'a> Drawing<'a> {
    pub fn new(workspace: &'a Workspace, adapters: &'a Adapters) -> Self {
        let (authorship, mut blanks) = (Authorship::of(workspace), Vec::new());
        for (at, project) in workspace.projects.iter().enumerate() {
            for inside in &project.files {
                let Some(adapter) = adapters.0.iter().find(|it| it.syntax.owns(inside)) else { continue };
                let (path, language) = (project.path_of(inside), &*adapter.syntax);
                if authorship.by_path(&path).is_none() {
                    blanks.push(Blank { path, project: at, inside, language, sketch: OnceLock::new() });
                }
            }
        }
        blanks.sort_unstable_by(|one, other| one.path.cmp(&other.path));
        Self { workspace, adapters, authorship, blanks }
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.blanks.iter().map(|blank| blank.path.as_str())
    }

    pub fn see(&self, path: &str, tree: &Tree<'_>) {
        if let Ok(at) = self.blanks.binary_search_by(|blank| blank.path.as_str().cmp(path)) {
            let Blank { inside, language, sketch, .. } = &self.blanks[at];
            sketch.get_or_init(|| Sketch::of_tree(*language, inside, tree));
        }
    }

    pub fn finish(mut self, churn: Churn) -> Atlas {
        let blanks = std::mem::take(&mut self.blanks).into_par_iter().with_max_len(1);
        let mut sheets: Vec<_> = blanks.filter_map(|blank| self.fill(blank)).collect();
        let links = self.link(&mut sheets);
        for (user, links) in links.iter().enumerate() {
            for &needed in links.needs.keys() {
                sheets[needed].used_by += usize::from(sheets[user].is_product);
                sheets[needed].is_imported = true;
            }
        }
        let mut atlas = Atlas { sheets, churn, links };
        for spot in atlas.offered().map(|(spot, _)| spot).collect::<Vec<_>>() {
            atlas.sheets[spot.sheet].is_offered = true;
        }
        atlas
    }

    /// None for what the project's people did not write.
    fn fill(&self, Blank { path, project, inside, language, sketch }: Blank<'_>) -> Option<Sheet> {
        let read = || {
            let whole = Some(self.workspace.root.join(&path)).filter(|it| !it.is_symlink())?;
            let Ok(text) = read_source(whole) else { return Some(Sketch::default()) };
            self.authorship.disowns(&path, &text).is_none().then(|| match language.parse(inside, &text) {
                Some(tree) => Sketch::of_tree(language, inside, &tree),
                None => Sketch::of_text(language, inside, &text),
            })
        };
        let (sketch, is_test) = (sketch.into_inner().or_else(read)?, language.is_test(inside));
        Some(Sheet {
            lead: path.len() - inside.len(),
            is_product: !is_test && is_product(&path),
            path,
            project,
            is_test,
            used_by: 0,
            is_offered: false,
            is_imported: false,
            language: language.name().to_owned(),
            module: String::new(),
            sketch,
            vouched: Vec::new(),
        })
    }

    /// Names each sheet's module, and follows its names.
    fn link(&self, sheets: &mut [Sheet]) -> Vec<Links> {
        let indexes = self.workspace.projects.iter().map(|project| {
            let layout = Layout { root: project.root.clone(), files: project.files.clone() };
            Index::new(Arc::new(layout), &self.adapters.languages())
        });
        let indexes: Vec<_> = indexes.collect();
        sheets.par_iter_mut().for_each(|sheet| {
            indexes[sheet.project].adopt(sheet.inside(), sheet.sketch.index.clone());
            sheet.module = indexes[sheet.project].module_of(sheet.inside()).unwrap_or_default();
        });
        let (sheets, mut positions) = (&*sheets, vec![HashMap::default(); indexes.len()]);
        for (at, sheet) in sheets.iter().enumerate() {
            positions[sheet.project].insert(sheet.inside(), at);
        }
        let link = |(at, sheet): (usize, &Sheet)| {
            Linker { sheets, index: &indexes[sheet.project], positions: &positions[sheet.project] }.link(at)
        };
        sheets.par_iter().enumerate().map(link).collect()
    }
}

impl Atlas {
    fn position(&self, path: &str) -> Option<usize> {
        self.sheets.binary_search_by(|sheet| sheet.path.as_str().cmp(path)).ok()
    }

    pub fn sheet(&self, path: &str) -> Option<&Sheet> {
        self.position(path).map(|at| &self.sheets[at])
    }

    /// Works out what the tests reach, and the functions at these files and lines, which other evidence vouches for.
    pub fn vouch<'p>(&mut self, places: impl Iterator<Item = (&'p str, u32)>) {
        let spot = |(path, line)| {
            let sheet = self.position(path)?;
            Some(Spot { sheet, part: self.sheets[sheet].sketch.owner(line)? })
        };
        let reached = vouching::reached(self, places.filter_map(spot).collect());
        self.sheets.iter_mut().zip(reached).for_each(|(sheet, vouched)| sheet.vouched = vouched);
    }

    /// What the files at the product's edge pass on, each with the file that does.
    fn offered(&self) -> impl Iterator<Item = (Spot, &Sheet)> {
        let edge =
            self.sheets.iter().zip(&self.links).filter(|(sheet, _)| sheet.is_product && sheet.used_by == 0);
        edge.flat_map(|(sheet, links)| links.passed_on.iter().map(move |spot| (*spot, sheet)))
    }
}

impl Sheet {
    fn inside(&self) -> &str {
        &self.path[self.lead..]
    }

    pub fn lines(&self) -> usize {
        self.sketch.lines
    }

    pub fn is_sound(&self) -> bool {
        self.sketch.is_sound
    }

    fn key(&self, part: usize) -> String {
        format!("{}.{}", self.module, self.sketch.index.definitions[part].name)
    }

    /// The key of the definition that holds the line.
    pub fn key_at(&self, line: u32) -> Option<String> {
        self.sketch.owner(line).map(|part| self.key(part))
    }

    /// The positions of its functions that have code.
    fn functions(&self) -> impl Iterator<Item = usize> {
        (0..self.sketch.parts.len()).filter(|at| self.sketch.parts[*at].has_code)
    }

    /// The share of its functions' lines that is vouched for.
    pub fn evidence(&self) -> f64 {
        let lines = |at: usize| length(&self.sketch.index.definitions[at]);
        let all: usize = self.functions().map(lines).sum();
        let vouched: usize = self.functions().filter(|at| self.vouched[*at]).map(lines).sum();
        if all == 0 { 1.0 } else { vouched as f64 / all as f64 }
    }
}
