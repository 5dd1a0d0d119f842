//! What a project's files are called in keys, and which of them an import means.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use claimant_contract::{Description, Symbol};
use claimant_syntax::{Layout, Modules, read_source};

use super::{TYPESCRIPT, literals};
use crate::resolve::{Purpose, Resolver};
use crate::types::Types;

pub struct ScriptModules {
    layout: Arc<Layout>,
    /// The source roots, longest first, each ending in a slash.
    prefixes: Vec<String>,
    /// With the project's real path, which is what it answers in.
    resolver: OnceLock<(Resolver, PathBuf)>,
    types: OnceLock<Types>,
}

impl ScriptModules {
    pub fn new(layout: &Arc<Layout>) -> Self {
        let roots = declared_root(&layout.root).into_iter().chain(["src".to_owned()]);
        let mut prefixes: Vec<_> = roots.map(|root| root + "/").collect();
        prefixes.sort_by_key(|prefix| std::cmp::Reverse(prefix.len()));
        Self { layout: Arc::clone(layout), prefixes, resolver: OnceLock::new(), types: OnceLock::new() }
    }

    fn dotted_path(&self, file: &str) -> String {
        let path = self.prefixes.iter().find_map(|prefix| file.strip_prefix(prefix)).unwrap_or(file);
        path.rsplit_once('.').map_or(path, |(stem, _)| stem).replace('/', ".")
    }
}

/// The `rootDir` in `tsconfig.json`, which is read as a script because it may hold comments.
fn declared_root(project: &Path) -> Option<String> {
    let config = read_source(project.join("tsconfig.json")).ok().filter(|text| text.contains("rootDir"))?;
    let script = format!("({config}\n)");
    let tree = TYPESCRIPT.parse(&script);
    let key = tree.root().subtree().find(|node| node.field() == "key" && node.text() == "\"rootDir\"")?;
    let folder = literals::string(key.parent()?.child("value")?)?;
    Some(folder.trim_start_matches("./").trim_end_matches('/').to_owned())
}

impl Modules for ScriptModules {
    fn name_of(&self, file: &str) -> String {
        let path = self.dotted_path(file);
        path.strip_suffix(".index").unwrap_or(&path).to_owned()
    }

    fn long_name_of(&self, file: &str) -> Option<String> {
        Some(self.dotted_path(file)).filter(|path| path.ends_with(".index"))
    }

    fn resolve(&self, from_file: &str, specifier: &str) -> Option<String> {
        let (resolver, root) = self.resolver.get_or_init(|| {
            let root = self.layout.root.canonicalize().unwrap_or_else(|_| self.layout.root.clone());
            (Resolver::new(&root), root)
        });
        let found = resolver.resolve(&root.join(from_file), specifier, Purpose::Import)?;
        let file = found.strip_prefix(root).ok()?.to_str()?;
        self.layout.contains(file).then(|| file.to_owned())
    }

    fn describe(&self, symbol: &Symbol) -> Option<Description> {
        self.types.get_or_init(|| Types::new(self.layout.clone())).describe(symbol)
    }

    fn files_described(&self) -> Vec<String> {
        self.types.get().map(Types::files_read).unwrap_or_default()
    }
}
