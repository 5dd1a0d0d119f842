//! A package and the local packages that it depends on, as far as their source shows them without being compiled.

mod certain;
mod describe;
mod effects;
mod items;
mod load;
mod mentions;
mod names;
mod symbols;
mod types;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::PathBuf;

pub use certain::{Certain, Namespace};
pub use effects::Reached;
pub use mentions::Mentions;
pub use symbols::Entity;
pub use types::{Type, Written};

use crate::manifest::{Dependency, Manifest, Target};
use crate::syntax::nodes::Use;

/// Packages, crates, modules and items refer to each other by their positions here.
#[derive(Default)]
pub struct Program {
    /// The project's own comes first.
    pub packages: Vec<Package>,
    pub crates: Vec<Crate>,
    pub modules: Vec<Module>,
    pub items: Vec<Item>,
    pub sources: BTreeMap<PathBuf, Source>,
    /// The items that go by each name.
    by_name: HashMap<String, Vec<usize>>,
    /// For each item in an `impl`, the local type that it is for.
    owners: HashMap<usize, usize>,
}

pub struct Package {
    pub manifest: Manifest,
    pub workspace: Option<Manifest>,
    pub dependencies: Vec<Dependency>,
}

pub struct Crate {
    pub package: usize,
    pub target: Target,
    pub root: usize,
    /// The crates whose macros it takes with `#[macro_use]`.
    macro_sources: Vec<String>,
    /// Whether one of its macros may define others.
    hides_macros: bool,
}

pub struct Module {
    pub krate: usize,
    pub name: String,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub file: PathBuf,
    /// The inline modules of the file that it is, each followed by a dot.
    pub prefix: String,
    /// The byte at which more items can be put in it.
    pub end: usize,
    /// Its `#[cfg]` attributes.
    pub conditions: String,
    imports: Vec<Use>,
    /// The paths of the imports that have a `cfg`, or that may not start where they seem to.
    doubtful_imports: Vec<Vec<String>>,
    traits: Vec<String>,
    /// Whether no attribute may change it or leave it out.
    pub is_as_written: bool,
    /// Whether a macro may define names in it.
    may_define_more: bool,
}

#[derive(Default)]
pub struct Source {
    pub text: String,
    /// The lines, in order, that hold only the comments of a function, where claims are written.
    pub comment_lines: Vec<u32>,
    /// The names of the attributes that raise a lint's level.
    pub lint_levels: Vec<Range<usize>>,
    /// The name of `fn main`.
    pub mains: Vec<Range<usize>>,
    /// What it implements `Drop` or `PartialEq` for, as written.
    conduct_targets: Vec<String>,
}

pub struct Item {
    pub module: usize,
    /// As written.
    pub name: String,
    pub line: u32,
    /// Its place in its file, without its attributes.
    pub bytes: Range<usize>,
    /// Whether no attribute may change it or leave it out.
    pub is_as_written: bool,
    pub conditions: String,
    /// The `impl` or trait that it is in.
    pub block: Option<Block>,
    pub kind: Kind,
    /// What its declaration names, and what its code does.
    declared: Mentions,
    used: Mentions,
}

#[derive(Clone)]
pub struct Block {
    pub owner: String,
    /// Absent in a trait.
    pub target: Option<Written>,
    pub implements: Option<String>,
    is_generic: bool,
}

pub enum Kind {
    Function(Function),
    Data(Data),
    Alias(Written),
    /// With its value, as written.
    Constant(String),
    Static,
    Macro,
    /// A macro in the place of an item, with the names that it seems to define.
    Expansion(Vec<String>),
    /// A function in an `extern` block.
    Foreign,
}

pub struct Function {
    pub parameters: Vec<(String, Written)>,
    pub returns: Option<Written>,
    pub is_async: bool,
    is_visible: bool,
    /// Why its declaration alone keeps it from being called.
    obstacle: Option<&'static str>,
}

pub struct Data {
    /// A struct has one, without a name.
    pub variants: Vec<Variant>,
    pub lifetimes: usize,
    pub is_generic: bool,
    is_public: bool,
    /// Whether code outside its module can give it any values for its fields.
    is_open: bool,
}

pub struct Variant {
    pub name: String,
    /// Each is named as in a pattern: a tuple's by its position.
    pub fields: Vec<(String, Written)>,
}
