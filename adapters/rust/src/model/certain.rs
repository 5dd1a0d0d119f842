//! What a path is sure to mean. Proofs rest on this, so it gives no answer wherever a macro, a `cfg` or a glob
//! could give the compiler another one.

use claimant_syntax::Node;

use super::{Kind, Program};
use crate::syntax::nodes::{self, attributes};

/// How many imports one path may be followed through. It also ends their cycles.
const MAX_STEPS: usize = 200;
/// Attributes that neither change an item nor add any beside it.
const INERT: &str = "allow cold deny deprecated derive doc expect forbid inline must_use no_mangle non_exhaustive \
    repr track_caller warn rustfmt::skip";
/// Attributes that add no item.
const BARREN: &str = "cfg ignore macro_export macro_use path should_panic test";
/// What every module has in scope, unless it shadows it.
const PRELUDE: &str = "bool str f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize Option Some None \
    Result Ok Err String char f32 Box Vec drop size_of size_of_val align_of align_of_val";

#[derive(Clone, PartialEq)]
pub enum Certain {
    Module(usize),
    Item(usize),
    /// An enum, and the position of a variant.
    Variant(usize, usize),
    /// A path in the standard library, without its crate.
    Standard(String),
    /// Nothing of the package's has the name.
    Absent,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Namespace {
    Types,
    Values,
}

/// Whether each attribute of the item is one of the names, or a derive's helper, which only that derive reads.
fn has_only(item: Node, names: &[&str]) -> bool {
    let name = |attribute: Node| {
        attribute.first_named().and_then(Node::first_named).map(Node::text).map(str::to_owned)
    };
    let mut written: Vec<_> = attributes(item).map(|attribute| (name(attribute), attribute.text())).collect();
    written.reverse();
    let mut has_derived = false;
    written.into_iter().all(|(name, text)| {
        let name = name.unwrap_or_default();
        has_derived |= name == "derive";
        names.iter().flat_map(|list| list.split_whitespace()).any(|known| known == name)
            || (name == "cfg_attr" && only_derives(text))
            || (has_derived && matches!(&*name, "serde" | "error" | "command" | "clap" | "strum"))
    })
}

fn only_derives(attribute: &str) -> bool {
    let last = attribute.rsplit_once("derive(").map(|(before, _)| before.trim_end());
    last.and_then(|before| before.strip_suffix(',')).is_some_and(|condition| !condition.contains(','))
}

/// Whether the compiler takes the item just as it is written.
pub(super) fn is_as_written(item: Node) -> bool {
    let is_generic_alias = item.kind() == "type_item" && item.child("type_parameters").is_some();
    let mut inner = item.subtree().filter(|it| item.kind() == "enum_item" && it.kind() == "attribute_item");
    has_only(item, &[INERT]) && !is_generic_alias && !inner.any(|it| it.text().contains("cfg"))
}

pub(super) fn is_plain_module(item: Node) -> bool {
    has_only(item, &[INERT, "macro_use path"])
}

pub(super) fn is_plain_import(item: Node) -> bool {
    let is_absolute = item.subtree().any(|token| token.kind() == "::" && token.previous().is_none());
    item.kind() == "use_declaration" && !is_absolute && is_as_written(item)
}

/// Whether the item may define names that its source does not show.
pub(super) fn may_define_more(item: Node) -> bool {
    let expands = matches!(item.kind(), "macro_invocation" | "expression_statement");
    let is_known = nodes::invocation(item).is_some_and(|it| nodes::macro_name(it) == "thread_local");
    (expands && !is_known) || item.kind() == "ERROR" || !has_only(item, &[INERT, BARREN])
}

/// Whether the item may define a macro that the model does not list.
pub(super) fn may_hide_macros(item: Node) -> bool {
    let definitions = || item.subtree().skip(2).filter(|token| token.text() == "macro_rules").count();
    let includes = nodes::invocation(item).is_some_and(|it| nodes::macro_name(it) == "include");
    matches!(item.kind(), "macro_definition" | "macro_invocation" | "expression_statement")
        && (includes || definitions() > 0)
}

/// What the text implements `Drop` or `PartialEq` for, in macros and function bodies too.
pub(super) fn conduct_targets(text: &str) -> Vec<String> {
    let starts = ["Drop for ", "PartialEq for "].into_iter().flat_map(|start| text.split(start).skip(1));
    starts.map(|rest| rest.split('{').next().unwrap_or_default().to_owned()).collect()
}

impl Program {
    pub fn certainly(&self, module: usize, path: &[String], space: Namespace) -> Option<Certain> {
        Resolver { program: self, steps: 0, open: Vec::new() }.path(module, path, space)
    }

    /// Whether the module itself defines or imports the name, so that it is surely in scope.
    pub fn spells_out(&self, module: usize, name: &str) -> bool {
        self.modules[module].imports.iter().any(|import| import.local.as_deref() == Some(name))
            || self.named(name).any(|at| self.items[at].module == module && self.items[at].block.is_none())
    }

    /// Whether `name!` is the standard library's macro in the module.
    pub fn is_standard_macro(&self, module: usize, name: &str) -> bool {
        let krate = &self.crates[self.modules[module].krate];
        let is_defined = self.named(name).any(|item| matches!(self.items[item].kind, Kind::Macro));
        let absent = self.certainly(module, &[name.to_owned()], Namespace::Values) == Some(Certain::Absent);
        let mut imports = self.modules.iter().flat_map(|module| &module.imports);
        let is_imported = imports.any(|import| import.local.as_deref() == Some(name));
        absent && !is_imported && !is_defined && !krate.hides_macros && krate.macro_sources.is_empty()
    }

    /// Whether a trait of the program's own gives some type a method of this name.
    pub fn is_trait_method(&self, name: &str) -> bool {
        let mut blocks = self.named(name).filter_map(|item| self.items[item].block.as_ref());
        blocks.any(|block| {
            let is_conversion = block.implements.as_deref().is_some_and(|it| it.starts_with("From<"));
            block.target.is_none() || (block.implements.is_some() && !is_conversion)
        })
    }

    /// Whether comparing or dropping a value of the type may run code that is written by hand.
    pub fn has_own_conduct(&self, data: usize) -> bool {
        let mut targets = self.sources.values().flat_map(|source| &source.conduct_targets);
        ["drop", "eq"].iter().any(|name| self.members(data, name).next().is_some())
            || targets.any(|target| target.contains('$') || target.contains(&self.items[data].name))
    }
}

struct Resolver<'a> {
    program: &'a Program,
    steps: usize,
    /// The modules whose globs are being searched, each for a name. Globs may go round in a circle.
    open: Vec<(usize, String)>,
}

impl Resolver<'_> {
    fn path(&mut self, module: usize, path: &[String], space: Namespace) -> Option<Certain> {
        let space_at = |at: usize| if at + 1 == path.len() { space } else { Namespace::Types };
        let head = path.first()?;
        let mut found = match self.name(module, head, space_at(0))? {
            Certain::Absent if matches!(&**head, "std" | "core") => Certain::Standard(String::new()),
            Certain::Absent if is_in_prelude(head) => Certain::Standard(head.clone()),
            Certain::Absent if path.len() > 1 => return None,
            found => found,
        };
        for (at, name) in path.iter().enumerate().skip(1) {
            found = self.member(found, name, space_at(at))?;
        }
        Some(found)
    }

    fn member(&mut self, owner: Certain, name: &str, space: Namespace) -> Option<Certain> {
        match owner {
            Certain::Module(module) => self.name(module, name, space),
            Certain::Item(data) => Some(Certain::Variant(data, self.program.variant(data, name)?)),
            Certain::Standard(start) if start.is_empty() => Some(Certain::Standard(name.to_owned())),
            Certain::Standard(start) => Some(Certain::Standard(format!("{start}::{name}"))),
            Certain::Variant(..) | Certain::Absent => None,
        }
    }

    fn name(&mut self, module: usize, name: &str, space: Namespace) -> Option<Certain> {
        let (program, scope) = (self.program, &self.program.modules[module]);
        self.steps += 1;
        match name {
            _ if self.steps > MAX_STEPS || name.starts_with("r#") || !name.is_ascii() => return None,
            "crate" => return Some(Certain::Module(program.crates[scope.krate].root)),
            "self" => return Some(Certain::Module(module)),
            "super" => return scope.parent.map(Certain::Module),
            _ => {}
        }
        let mut explicit = self.defined(module, name, space)?;
        let is_it = |local: &str| local.trim_start_matches("r#") == name;
        for import in scope.imports.iter().filter(|import| import.local.as_deref().is_some_and(is_it)) {
            if scope.doubtful_imports.contains(&import.path) {
                return None;
            }
            let found = self.import(module, &import.path, space)?;
            // A local module may lack the name in this namespace and have it in the other.
            explicit.extend((found != Certain::Absent).then_some(found));
        }
        match explicit.len() {
            0 if scope.may_define_more => None,
            0 if self.open.contains(&(module, name.to_owned())) => Some(Certain::Absent),
            0 => {
                self.open.push((module, name.to_owned()));
                let found = self.globbed(module, name, space);
                self.open.pop();
                found
            }
            1 => explicit.pop(),
            _ => None,
        }
    }

    /// What the module itself defines under the name.
    fn defined(&self, module: usize, name: &str, space: Namespace) -> Option<Vec<Certain>> {
        let program = self.program;
        let mut found = Vec::new();
        for at in program.named(name) {
            let item = &program.items[at];
            let is_in_space = match &item.kind {
                Kind::Macro => false,
                Kind::Alias(_) => space == Namespace::Types,
                Kind::Function(_) | Kind::Constant(_) => space == Namespace::Values,
                Kind::Data(_) | Kind::Static | Kind::Expansion(_) | Kind::Foreign => true,
            };
            if item.module == module && item.block.is_none() && is_in_space {
                found.push(item.is_as_written.then_some(Certain::Item(at))?);
            }
        }
        for &child in program.modules[module].children.iter().filter(|_| space == Namespace::Types) {
            let inner = &program.modules[child];
            if inner.name.trim_start_matches("r#") == name {
                found.push(inner.is_as_written.then_some(Certain::Module(child))?);
            }
        }
        (!program.modules[module].traits.iter().any(|it| it == name)).then_some(found)
    }

    /// Before the 2018 edition an import starts at the crate's root, so the root must not disagree.
    fn import(&mut self, module: usize, path: &[String], space: Namespace) -> Option<Certain> {
        let root = self.program.crates[self.program.modules[module].krate].root;
        let head = path.first().filter(|_| path.len() > 1)?;
        let is_anchored = module == root || matches!(&**head, "crate" | "self" | "super");
        if !is_anchored && !self.defined(root, head, Namespace::Types)?.is_empty() {
            return None;
        }
        // Where a glob brought in another `std`, the compiler would reject the import as ambiguous.
        let is_bound = self.program.modules[module].imports.iter().any(|it| it.local.as_ref() == Some(head));
        if matches!(&**head, "std" | "core")
            && !is_bound
            && self.defined(module, head, Namespace::Types)?.is_empty()
        {
            return Some(Certain::Standard(path[1..].join("::")));
        }
        self.path(module, path, space)
    }

    fn globbed(&mut self, module: usize, name: &str, space: Namespace) -> Option<Certain> {
        let scope = &self.program.modules[module];
        let mut found = Certain::Absent;
        for glob in scope.imports.iter().filter(|import| import.local.is_none()) {
            let is_anchored = glob.path.len() == 1 && matches!(&*glob.path[0], "crate" | "super");
            let source = match &glob.path[..] {
                _ if scope.doubtful_imports.contains(&glob.path) => return None,
                _ if is_anchored => self.path(module, &glob.path, Namespace::Types)?,
                [only] if scope.parent.is_none() => self.defined(module, only, Namespace::Types)?.pop()?,
                _ => self.import(module, &glob.path, Namespace::Types)?,
            };
            let offered = match source {
                Certain::Module(source) => self.name(source, name, space)?,
                Certain::Item(data) if matches!(self.program.items[data].kind, Kind::Data(_)) => {
                    self.program.variant(data, name).map_or(Certain::Absent, |at| Certain::Variant(data, at))
                }
                _ => return None,
            };
            match offered {
                Certain::Absent => {}
                // A glob skips what is private, and the name would then be the prelude's or a crate's.
                Certain::Module(_) => return None,
                _ if is_in_prelude(name) || (found != Certain::Absent && found != offered) => return None,
                _ => found = offered,
            }
        }
        Some(found)
    }
}

fn is_in_prelude(name: &str) -> bool {
    PRELUDE.split_whitespace().any(|known| known == name)
}
