//! The modules that runners have asked for, each compiled once, with every path that went into it.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use claimant_contract::Frame;
use claimant_syntax::TOO_DEEP;
use oxc::span::SourceType;
use oxc_resolver::{ResolveContext, TsConfig};
use serde::{Serialize, Serializer};

use super::lower::{DEFAULT, Request, Shape, lower};
use super::patch::{Patched, locate_all};
use super::transform::{Fault, SourceMap, follows_node, transform};
use crate::resolve::{Purpose, Resolver, configuration_paths, is_installed};
use crate::syntax::nesting::too_deep;

/// The built-in modules that need no `node:` before their names.
const BUILTINS: &str = "assert assert/strict async_hooks buffer child_process cluster console constants crypto \
    dgram diagnostics_channel dns dns/promises domain events fs fs/promises http http2 https inspector \
    inspector/promises module net os path path/posix path/win32 perf_hooks process punycode querystring readline \
    readline/promises repl stream stream/consumers stream/promises stream/web string_decoder sys timers \
    timers/promises tls trace_events tty url util util/types v8 vm wasi worker_threads zlib";

pub(super) fn is_builtin(specifier: &str) -> bool {
    specifier.starts_with("node:") || BUILTINS.split(' ').any(|name| name == specifier)
}

/// The extensions of files that a bundler turns into a name, and that hold no code.
const ASSETS: &str =
    "css scss sass less styl svg png jpg jpeg gif webp avif ico woff woff2 ttf otf mp3 mp4 wav webm";

fn is_asset(file: &Path) -> bool {
    file.extension().is_some_and(|extension| ASSETS.split(' ').any(|it| it == extension))
}

/// The module that stands for an asset. Each class of a CSS module is its own name.
fn asset_module(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    if name.contains(".module.") {
        "module.exports = new Proxy({}, { get: (own, key) => typeof key === 'string' && key !== '__esModule' && key !== 'then' ? key : own[key] })".into()
    } else {
        format!("export default {}", serde_json::Value::from(name))
    }
}

/// Marks the cache's second entry for a file. Each runner must meet the first, to note the compiler among its paths.
const RECOMPILED: &str = "recompiled";

type Paths = BTreeSet<PathBuf>;
type Cache = HashMap<PathBuf, Arc<OnceLock<Arc<Loaded>>>>;

pub(super) struct Modules {
    resolver: Resolver,
    cache: Mutex<Cache>,
    /// How often each file has been forgotten.
    changes: Mutex<HashMap<PathBuf, u64>>,
}

/// An answer, and the files whose content or absence it rests on.
#[derive(Serialize)]
pub(super) struct Traced<T> {
    pub found: T,
    pub paths: Paths,
}

pub(super) type Loaded = Traced<Result<Module, Fault>>;

#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Target {
    File(PathBuf),
    Builtin(String),
    /// It has only a declaration file, and nothing to run.
    Types,
    Missing(String),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Module {
    #[serde(serialize_with = "text_of")]
    code: Patched,
    #[serde(flatten)]
    shape: Shape,
    /// Where each of its requests leads.
    targets: Vec<Target>,
    /// Whether it was TypeScript or JSX, which may use `require` beside `import`, and may import types.
    compiled: bool,
    /// Whether a default import from CommonJS heeds `__esModule`, as compilers do and Node does not.
    interop: bool,
    /// What `code` was made from, and the way from there to the source.
    #[serde(skip)]
    javascript: (String, SourceMap),
}

fn text_of<S: Serializer>(code: &Patched, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&code.text)
}

impl Modules {
    pub(super) fn new(root: &Path) -> Self {
        Self { resolver: Resolver::new(root), cache: Mutex::default(), changes: Mutex::default() }
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn load(&self, file: &Path) -> Arc<Loaded> {
        let slot = Arc::clone(self.cache().entry(file.to_owned()).or_default());
        Arc::clone(slot.get_or_init(|| {
            let mut paths = Paths::from([file.to_owned()]);
            let found = self.compile(file, None, &mut paths);
            Arc::new(Traced { found, paths })
        }))
    }

    pub(super) fn forget(&self, file: &Path) {
        self.cache().retain(|key, _| key != file && *key != file.with_added_extension(RECOMPILED));
        *self.changes.lock().unwrap_or_else(PoisonError::into_inner).entry(file.to_owned()).or_default() += 1;
    }

    pub(super) fn changes(&self) -> Vec<(PathBuf, u64)> {
        self.changes.lock().unwrap_or_else(PoisonError::into_inner).clone().into_iter().collect()
    }

    /// Replaces a module by what the project's own compiler made of it. `lines` has the source of each line.
    pub(super) fn reload(&self, file: &Path, javascript: String, lines: &[u32]) -> Arc<Loaded> {
        let mut paths = Paths::from([file.to_owned()]);
        let found = self.compile(file, Some((javascript, SourceMap::of_lines(lines))), &mut paths);
        let loaded = Arc::new(Traced { found, paths });
        self.cache().insert(file.with_added_extension(RECOMPILED), Arc::new(Arc::clone(&loaded).into()));
        loaded
    }

    pub(super) fn resolve(&self, from: &Path, specifier: &str, purpose: Purpose) -> Traced<Target> {
        let mut paths = Paths::new();
        // A broken configuration is reported when a file that it governs is compiled.
        self.tsconfig(from, &mut paths).ok();
        Traced { found: self.target(from, specifier, purpose, &mut paths), paths }
    }

    pub(super) fn locate(&self, frame: Frame) -> Frame {
        let file = Path::new(&frame.file);
        let cached = |key: &Path| self.cache().get(key).and_then(|slot| slot.get().cloned());
        let loaded = cached(&file.with_added_extension(RECOMPILED)).or_else(|| cached(file));
        let Some(Traced { found: Ok(module), .. }) = loaded.as_deref() else { return frame };
        let (javascript, map) = &module.javascript;
        let seen = (frame.line.saturating_sub(1), frame.column.saturating_sub(1));
        let (line, column) = map.origin(module.code.origin(javascript, seen));
        let function = frame.function.replace(DEFAULT, "default");
        Frame { line: line + 1, column: column + 1, function, ..frame }
    }

    fn compile(
        &self,
        file: &Path,
        given: Option<(String, SourceMap)>,
        paths: &mut Paths,
    ) -> Result<Module, Fault> {
        let bytes = if is_asset(file) {
            asset_module(file).into()
        } else {
            fs::read(file).map_err(Fault::unplaced)?
        };
        let source = String::from_utf8_lossy(&bytes);
        let source = source.trim_start_matches('\u{feff}');
        let extension =
            file.extension().and_then(|it| it.to_str()).filter(|_| !is_asset(file)).unwrap_or("js");
        let compiled = matches!(extension, "ts" | "tsx" | "mts" | "cts" | "jsx");
        if !compiled && !matches!(extension, "js" | "mjs" | "cjs") {
            return Err(Fault::unplaced(format!("a .{extension} file is not a module that Node can load")));
        }
        if let Some(line) = too_deep(file, source) {
            return Err(Fault { message: TOO_DEEP.to_owned(), position: (line - 1, 0) });
        }
        let declared_module = match extension {
            "mjs" | "mts" => true,
            "cjs" | "cts" => false,
            _ => !is_asset(file) && in_module_package(file, paths),
        };
        let tsconfig = self.tsconfig(file, paths)?;
        let config = tsconfig.as_ref().map(|tsconfig| &tsconfig.compiler_options);

        let (javascript, map) = if let Some(given) = given {
            given
        } else if compiled {
            transform(file, source, SourceType::from_path(file).map_err(Fault::unplaced)?, config)?
        } else {
            (source.to_owned(), SourceMap::default())
        };
        let source_type =
            if compiled || declared_module { SourceType::mjs() } else { SourceType::unambiguous() };
        let (code, mut shape) = lower(&javascript, source_type, !is_installed(file))
            .map_err(|fault| Fault { position: map.origin(fault.position), ..fault })?;
        let places = locate_all(&javascript, shape.marks.concat());
        shape.marks.iter_mut().flatten().for_each(|start| *start = map.origin(places[&*start]).0 + 1);
        if config.is_some_and(|config| config.emit_decorator_metadata == Some(true)) {
            // The metadata reads names that may turn out to be types.
            shape.requests.iter_mut().for_each(|request| request.used.clear());
        }

        let targets =
            shape.requests.iter().map(|request| self.import(file, request, compiled, paths)).collect();
        let interop = !declared_module || (compiled && !config.is_some_and(follows_node));
        Ok(Module { code, shape, targets, compiled, interop, javascript: (javascript, map) })
    }

    fn import(&self, file: &Path, request: &Request, compiled: bool, paths: &mut Paths) -> Target {
        let specifier = &request.specifier;
        let target = self.target(file, specifier, Purpose::Import, paths);
        if !compiled || !matches!(target, Target::Missing(_)) {
            return target;
        }
        // TypeScript that is compiled to CommonJS can import a package that has only a `require` condition.
        if let required @ Target::File(_) = self.target(file, specifier, Purpose::Require, paths) {
            return required;
        }
        match self.resolver.resolve(file, specifier, Purpose::Types) {
            Some(declarations) if request.used.is_empty() => {
                paths.insert(declarations);
                Target::Types
            }
            _ => target,
        }
    }

    fn target(&self, from: &Path, specifier: &str, purpose: Purpose, paths: &mut Paths) -> Target {
        if is_builtin(specifier) {
            return Target::Builtin(specifier.to_owned());
        }
        if specifier.contains('?')
            && (specifier.ends_with("?raw")
                || specifier.split('?').next().is_some_and(|path| is_asset(path.as_ref())))
        {
            return Target::Missing(format!("'{specifier}' needs a bundler"));
        }
        let mut consulted = ResolveContext::default();
        let found = self.resolver.trace(from, specifier, purpose, &mut consulted);
        let tried = consulted.file_dependencies.into_iter().chain(consulted.missing_dependencies);
        // A folder would count by all the names in it.
        paths.extend(tried.filter(|path| !path.is_dir()));
        found.map_or_else(|error| Target::Missing(error.to_string()), Target::File)
    }

    fn tsconfig(&self, file: &Path, paths: &mut Paths) -> Result<Option<Arc<TsConfig>>, Fault> {
        if is_installed(file) {
            return Ok(None);
        }
        let found = self.resolver.tsconfig(file);
        paths.extend(configuration_paths(file, found.as_ref().ok().and_then(Option::as_deref)));
        found.map_err(Fault::unplaced)
    }
}

/// Whether the nearest `package.json` says `"type": "module"`.
fn in_module_package(file: &Path, paths: &mut Paths) -> bool {
    let manifest = file.ancestors().skip(1).find_map(|folder| {
        let path = folder.join("package.json");
        let text = fs::read_to_string(&path).ok();
        paths.insert(path);
        text
    });
    manifest
        .and_then(|text| serde_json::from_str::<serde_json::Value>(text.trim_start_matches('\u{feff}')).ok())
        .is_some_and(|manifest| manifest["type"] == "module")
}
