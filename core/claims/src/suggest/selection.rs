//! Which functions a run is about.

use std::collections::BTreeMap;

use claimant_contract::{DefinitionKind, Symbol};
use claimant_syntax::Located;
use claimant_workspace::problem::{Place, Problem};
use claimant_workspace::project::Workspace;

use crate::catalog::{Catalog, Function};
use crate::check::Workbench;
use crate::keys::{Target, Whereabouts};
use crate::verdict::Verdict;

/// Folders of code that only serves the product.
const AUXILIARY_FOLDERS: [&str; 11] = [
    "e2e",
    "fixtures",
    "mocks",
    "example",
    "examples",
    "docs",
    "bench",
    "benchmarks",
    "scripts",
    "migrations",
    "vendor",
];
/// What the name of a file of tooling or built code holds.
const AUXILIARY_MARKS: [&str; 5] = ["/setup.", ".config.", ".min.", ".bench.", ".stories."];
/// It is there to act on the world.
const ENTRY_POINT: &str = "main";

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Wanted {
    AsSibling,
    IfPublic,
    ByName,
}

pub struct Member {
    pub function: Function,
    pub name: String,
    wanted: Wanted,
}

/// The members of one project's modules, by file or by installed module, and then by key.
#[derive(Default)]
pub struct Selection(pub(super) BTreeMap<String, Vec<Member>>);

impl Selection {
    /// One for each project.
    pub fn all(
        workspace: &Workspace,
        benches: &[Workbench<'_>],
        selectors: &[String],
    ) -> Result<Vec<Self>, Problem> {
        let mut selections: Vec<_> = benches.iter().map(|bench| Self::of_project(bench.catalog())).collect();
        if selectors.is_empty() {
            for (selection, bench) in selections.iter_mut().zip(benches) {
                let catalog = bench.catalog();
                selection.want(Wanted::IfPublic, |located| {
                    !is_auxiliary(catalog, located, &catalog.project.path_of(&located.file))
                });
            }
        }
        for selector in selectors {
            let mut matched = false;
            for (selection, bench) in selections.iter_mut().zip(benches) {
                matched |= selection.select(workspace, bench.catalog(), selector);
            }
            if !matched {
                selections[0].select_installed(&benches[0], selector)?;
            }
        }
        selections.iter_mut().for_each(|it| it.0.retain(|_, members| members.iter().any(Member::is_wanted)));
        Ok(selections)
    }

    fn of_project(catalog: &Catalog<'_>) -> Self {
        let mut selection = Self::default();
        for located in catalog.index.definitions() {
            // A constant may hold a function that a call made.
            if !matches!(located.definition.kind, DefinitionKind::Class | DefinitionKind::Type) {
                let (file, name) = (located.file.clone(), located.definition.name.clone());
                let function =
                    Function::new(&located.key.clone(), Target::Project(located), Place::default());
                selection.0.entry(file).or_default().push(Member {
                    function,
                    name,
                    wanted: Wanted::AsSibling,
                });
            }
        }
        selection
    }

    /// Whether any function passed the test.
    fn want(&mut self, wanted: Wanted, test: impl Fn(&Located) -> bool) -> bool {
        let mut matched = false;
        for member in self.0.values_mut().flatten() {
            let is_wanted = |located: &Located| {
                let is_plain = !located.definition.private && member.name != ENTRY_POINT;
                test(located) && (wanted == Wanted::ByName || is_plain)
            };
            if member.function.located().is_some_and(is_wanted) {
                matched = true;
                if wanted > member.wanted {
                    member.wanted = wanted;
                }
            }
        }
        matched
    }

    fn select(&mut self, workspace: &Workspace, catalog: &Catalog<'_>, selector: &str) -> bool {
        if let Ok(path) = workspace.start.join(selector).canonicalize() {
            let is_below = |located: &Located| {
                let file = catalog.project.root.join(&located.file);
                file == path
                    || file
                        .strip_prefix(&path)
                        .is_ok_and(|below| !is_auxiliary(catalog, located, &below.to_string_lossy()))
            };
            return self.want(Wanted::IfPublic, is_below);
        }
        let named = catalog.index.find(selector);
        let by_name = self.want(Wanted::ByName, |located| named.contains(located));
        let (language, key) = catalog.adapters.split_key(selector);
        let holder = format!(".{key}.");
        let is_inside = |located: &Located| {
            language.is_none_or(|it| it.name() == located.language)
                && format!(".{}", located.key).contains(&holder)
                && (!is_auxiliary(catalog, located, &located.file) || located.module.ends_with(key))
        };
        // `slugify` may be both a module and its one function.
        self.want(Wanted::IfPublic, is_inside) || by_name
    }

    /// An installed module, or a function or class of one.
    fn select_installed(&mut self, bench: &Workbench<'_>, selector: &str) -> Result<(), Problem> {
        let catalog = bench.catalog();
        let installed =
            |key: String| Function::new(&key, Target::Elsewhere(Whereabouts::Unknown), Place::default());
        let holders =
            [selector].into_iter().chain(selector.rmatch_indices('.').map(|(dot, _)| &selector[..dot]));
        for module in holders {
            let symbol =
                Symbol { name: catalog.adapters.split_key(module).1.to_owned(), ..Symbol::default() };
            let names = match bench
                .sit(&installed(format!("{module}.member")))
                .and_then(|mut it| it.exports(&symbol))
            {
                Ok(Some(names)) => names,
                Err(ruling) if ruling.verdict != Verdict::UNKNOWN => {
                    let problem = Problem::new(format!("`{module}`: {}", ruling.reason.unwrap_or_default()));
                    return Err(Problem { help: ruling.advice, ..problem });
                }
                _ => continue,
            };
            let members = self.0.entry(module.to_owned()).or_insert_with(|| {
                let member = |name| Member {
                    function: installed(format!("{module}.{name}")),
                    name,
                    wanted: Wanted::AsSibling,
                };
                names.into_iter().map(member).collect()
            });
            let wanted = |member: &Member| match member.function.key == selector || member.name != ENTRY_POINT
            {
                true => Wanted::ByName,
                false => member.wanted,
            };
            let is_named = |member: &&mut Member| {
                format!("{}.", member.function.key).starts_with(&format!("{selector}."))
            };
            let named = members.iter_mut().filter(is_named).map(|member| member.wanted = wanted(member));
            if named.count() > 0 {
                return Ok(());
            }
        }
        let hint = catalog
            .keys()
            .nearest(selector)
            .map(|near| format!("; did you mean `{near}`?"))
            .unwrap_or_default();
        let problem = Problem::new(format!("no public function matches `{selector}`{hint}"));
        Err(problem.help("give a function's key, a module, a path or an installed package"))
    }
}

impl Member {
    pub fn is_wanted(&self) -> bool {
        self.wanted != Wanted::AsSibling
    }

    pub fn is_named(&self) -> bool {
        self.wanted == Wanted::ByName
    }

    pub fn is_constant(&self) -> bool {
        self.function.located().is_some_and(|it| it.definition.kind == DefinitionKind::Constant)
    }

    /// `exports` are those of its own module.
    pub fn is_public(&self, catalog: &Catalog<'_>, exports: &[String]) -> bool {
        let Some(located) = self.function.located() else { return true };
        let head = |name: &str| name.split('.').next().unwrap_or_default().to_owned();
        let mut names = [&self.name].into_iter().chain(&located.definition.aliases);
        let holder = catalog.index.find_from(&located.file, &head(&self.name)).filter(|it| it != located);
        // An object of functions is not among a module's exported functions and classes.
        let is_in_object = holder.is_some_and(|it| it.definition.kind == DefinitionKind::Constant);
        let is_exported =
            names.any(|name| exports.iter().any(|export| head(export) == head(name))) || is_in_object;
        // A private module's function is public where a package above it takes it in.
        let is_in_private_module = located.module.split('.').any(|part| part.starts_with('_'));
        let mut packages = located.module.rmatch_indices('.').map(|(dot, _)| &located.module[..dot]);
        let is_passed_on =
            |package: &str| catalog.index.find(&format!("{package}.{}", self.name)).contains(located);
        is_exported && !located.definition.private && (!is_in_private_module || packages.any(is_passed_on))
    }
}

/// `path` is that of its file, from the folder that was asked about.
fn is_auxiliary(catalog: &Catalog<'_>, located: &Located, path: &str) -> bool {
    catalog.adapters.named(&located.language).is_some_and(|adapter| adapter.syntax.is_test(path))
        || path.rsplit('/').skip(1).any(|folder| AUXILIARY_FOLDERS.contains(&folder.trim_matches('_')))
        || AUXILIARY_MARKS.iter().any(|mark| format!("/{path}").contains(mark))
}
