//! Follows manifests to packages, and `mod` declarations to files.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use claimant_syntax::{MAX_NESTING, Node, read_source};

use super::{Block, Crate, Item, Kind, Mentions, Module, Package, Program, Source, certain, items};
use crate::manifest::{MANIFEST, Manifest, TargetKind};
use crate::syntax::GRAMMAR;
use crate::syntax::nodes::{self, attribute_argument, attributes};

/// Where a module's text is, and where the files of its own modules are.
struct Place<'a> {
    file: &'a Path,
    folder: PathBuf,
    prefix: String,
    depth: usize,
}

impl Program {
    pub fn load(root: &Path) -> anyhow::Result<Self> {
        let mut program = Self::default();
        let own = Manifest::read(root)?;
        ensure!(own.package().is_some(), "{} has no `[package]`", root.join(MANIFEST).display());
        let mut folders = own.workspace().as_ref().unwrap_or(&own).patches();
        folders.extend(program.add_package(own));
        while let Some(folder) = folders.pop() {
            if program.package_at(&folder).is_none() {
                folders.extend(program.add_package(Manifest::read(&folder)?));
            }
        }
        for (at, item) in program.items.iter().enumerate() {
            let names = if let Kind::Expansion(names) = &item.kind {
                names
            } else {
                std::slice::from_ref(&item.name)
            };
            names.iter().for_each(|name| {
                program.by_name.entry(name.trim_start_matches("r#").to_owned()).or_default().push(at)
            });
        }
        program.owners =
            (0..program.items.len()).filter_map(|at| Some((at, program.find_owner(at)?))).collect();
        Ok(program)
    }

    pub fn package_at(&self, folder: &Path) -> Option<usize> {
        self.packages.iter().position(|package| package.manifest.folder == folder)
    }

    /// The folders of the packages that it depends on.
    fn add_package(&mut self, manifest: Manifest) -> Vec<PathBuf> {
        let (package, workspace) = (self.packages.len(), manifest.workspace());
        let is_wanted = |kind| package == 0 || (kind == TargetKind::Library && !manifest.is_proc_macro());
        for target in manifest.targets().into_iter().filter(|target| is_wanted(target.kind)) {
            let file = target.root.clone();
            let folder = file.parent().unwrap_or(&file).to_owned();
            self.crates.push(Crate {
                package,
                target,
                root: self.modules.len(),
                macro_sources: Vec::new(),
                hides_macros: false,
            });
            self.add_file(
                "crate",
                None,
                String::new(),
                &Place { file: &file, folder, prefix: String::new(), depth: 0 },
            );
        }
        let dependencies = manifest.dependencies(workspace.as_ref());
        let folders = dependencies.iter().filter_map(|dependency| dependency.folder.clone()).collect();
        self.packages.push(Package { manifest, workspace, dependencies });
        folders
    }

    fn add_file(&mut self, name: &str, parent: Option<usize>, conditions: String, place: &Place) {
        let text = read_source(place.file).unwrap_or_default();
        let tree = GRAMMAR.parse(&text);
        self.sources.insert(place.file.to_owned(), source(&text, tree.root()));
        let module = self.add_module(name, parent, conditions, tree.root(), place);
        self.modules[module].end = text.len();
    }

    fn add_module(
        &mut self,
        name: &str,
        parent: Option<usize>,
        mut conditions: String,
        body: Node,
        place: &Place,
    ) -> usize {
        let (module, krate) = (self.modules.len(), self.crates.len() - 1);
        conditions +=
            &items::conditions(body.children().filter(|node| node.kind() == "inner_attribute_item"));
        self.modules.push(Module {
            krate,
            name: name.to_owned(),
            parent,
            children: Vec::new(),
            file: place.file.to_owned(),
            prefix: place.prefix.clone(),
            end: body.bytes().end.saturating_sub(1),
            is_as_written: conditions.is_empty(),
            conditions,
            imports: Vec::new(),
            doubtful_imports: Vec::new(),
            traits: Vec::new(),
            may_define_more: body.kind() == "ERROR" || nodes::items(body).any(certain::may_define_more),
        });
        parent.into_iter().for_each(|parent| self.modules[parent].children.push(module));
        for item in nodes::items(body) {
            let members = || item.child("body").into_iter().flat_map(nodes::items);
            self.crates[krate].hides_macros |= certain::may_hide_macros(item);
            match item.kind() {
                "mod_item" if place.depth < MAX_NESTING => {
                    let child = self.modules.len();
                    self.add_child(module, item, place);
                    match self.modules.get_mut(child) {
                        Some(child) => child.is_as_written &= certain::is_plain_module(item),
                        None => self.modules[module].may_define_more = true,
                    }
                }
                "use_declaration" | "extern_crate_declaration" => {
                    if attributes(item).any(|it| attribute_argument(it, "macro_use").is_some()) {
                        self.crates[krate].macro_sources.extend(nodes::name_of(item).map(str::to_owned));
                    }
                    let (scope, uses) = (&mut self.modules[module], nodes::uses(item));
                    if !certain::is_plain_import(item) {
                        scope.doubtful_imports.extend(uses.iter().map(|it| it.path.clone()));
                    }
                    scope.imports.extend(uses);
                }
                "impl_item" | "trait_item" => {
                    let block = items::block(item);
                    self.modules[module].traits.extend(nodes::name_of(item).map(str::to_owned));
                    members().for_each(|member| {
                        self.add_item(module, member, Some((item, &block)), items::kind(member))
                    });
                }
                "foreign_mod_item" => {
                    members().for_each(|member| self.add_item(module, member, None, Some(Kind::Foreign)))
                }
                _ => self.add_item(module, item, None, items::kind(item)),
            }
        }
        module
    }

    fn add_child(&mut self, parent: usize, item: Node, place: &Place) {
        let name = nodes::name_of(item).unwrap_or_default();
        let (bare, depth) = (name.trim_start_matches("r#"), place.depth + 1);
        let conditions = items::conditions(attributes(item));
        let stated = attributes(item).find_map(|it| attribute_argument(it, "path")?.split('"').nth(1));
        if let Some(body) = item.child("body") {
            let (folder, prefix) =
                (place.folder.join(stated.unwrap_or(bare)), format!("{}{bare}.", place.prefix));
            self.add_module(
                name,
                Some(parent),
                conditions,
                body,
                &Place { file: place.file, folder, prefix, depth },
            );
            return;
        }
        let beside = place.file.parent().filter(|_| place.prefix.is_empty()).unwrap_or(&place.folder);
        let (file, folder) = match stated {
            Some(stated) => {
                let file = beside.join(stated).canonicalize().unwrap_or_default();
                (file.clone(), file.parent().unwrap_or(beside).to_owned())
            }
            None => {
                let (flat, folder) = (place.folder.join(format!("{bare}.rs")), place.folder.join(bare));
                (if flat.is_file() { flat } else { folder.join("mod.rs") }, folder)
            }
        };
        let mut around = std::iter::successors(Some(parent), |&module| self.modules[module].parent);
        if file.is_file() && around.all(|module| self.modules[module].file != file) {
            self.add_file(
                name,
                Some(parent),
                conditions,
                &Place { file: &file, folder, prefix: String::new(), depth },
            );
        }
    }

    fn add_item(&mut self, module: usize, node: Node, block: Option<(Node, &Block)>, kind: Option<Kind>) {
        let Some(kind) = kind else { return };
        let is_code = |part: &Node| match kind {
            Kind::Data(_) | Kind::Alias(_) => false,
            Kind::Macro | Kind::Expansion(_) => true,
            _ => matches!(part.field(), "body" | "value"),
        };
        let (code, mut declaration): (Vec<_>, Vec<_>) =
            node.children().filter(|part| part.field() != "name").partition(is_code);
        declaration.extend(block.and_then(|(block, _)| block.child("type")));
        let around = block.into_iter().flat_map(|(block, _)| attributes(block));
        self.items.push(Item {
            module,
            name: nodes::name_of(node).unwrap_or_default().to_owned(),
            line: node.span().line,
            bytes: node.bytes(),
            is_as_written: certain::is_as_written(node),
            conditions: items::conditions(attributes(node).chain(around)),
            block: block.map(|(_, block)| block.clone()),
            kind,
            declared: Mentions::of(declaration),
            used: Mentions::of(code),
        });
    }
}

fn source(text: &str, root: Node) -> Source {
    let lines: Vec<_> = text.lines().collect();
    let mut source = Source {
        text: text.to_owned(),
        conduct_targets: certain::conduct_targets(text),
        ..Source::default()
    };
    for node in root.subtree() {
        if node.kind() == "function_item" {
            for (comment, first) in nodes::comments(node)
                .filter(|(comment, _)| !comment[2..].starts_with('!') && !comment[2..].starts_with("*!"))
            {
                let numbers = first..first + comment.trim().lines().count() as u32;
                let held = lines.get(first as usize - 1..numbers.end as usize - 1).unwrap_or_default();
                source.comment_lines.extend(numbers.filter(|_| held.join("\n").trim() == comment.trim()));
            }
            source.mains.extend(
                node.child("name")
                    .filter(|name| name.text() == "main" && node.parent() == Some(root))
                    .map(Node::bytes),
            );
        } else if node.kind() == "attribute" {
            let is_level = |name: &Node| {
                matches!(name.text(), "warn" | "deny" | "forbid")
                    && name.next().is_some_and(|it| it.kind() == "token_tree")
            };
            let sets_levels = |name: Node| name.text() == "cfg_attr" || is_level(&name);
            source.lint_levels.extend(
                node.subtree()
                    .filter(is_level)
                    .filter(|_| node.first_named().is_some_and(sets_levels))
                    .map(Node::bytes),
            );
        }
    }
    source.comment_lines.sort_unstable();
    source
}
