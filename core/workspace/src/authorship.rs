//! Which files the project's own people did not write, and so are not theirs to mend.

use std::collections::BTreeSet;
use std::{fmt, fs};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::{Deserialize, Serialize};

use crate::project::Workspace;

const ATTRIBUTES: &str = ".gitattributes";
const SUBMODULES: &str = ".gitmodules";
const VENDORED_FOLDERS: [&str; 10] = [
    "vendor",
    "vendored",
    "_vendor",
    "_vendored",
    "third_party",
    "third-party",
    "thirdparty",
    "3rdparty",
    "extern",
    "bower_components",
];
const GENERATED_FOLDER: &str = "__generated__";
const GENERATED_STEMS: [&str; 7] = ["_pb2", "_pb2_grpc", "_pb", ".generated", ".gen", ".umd", ".bundle"];
/// Nobody writes a line this long that is also full of statements.
const MINIFIED_LINE: usize = 500;
/// Nobody writes this much in one file.
const BUNDLE_BYTES: usize = 500_000;
/// Within so many lines, a bundler has signed what it builds.
const PREAMBLE: usize = 10;
/// The most lines of its own helpers that a compiler puts before its mark.
const HELPERS: usize = 100;
/// Only a compiler or a bundler starts a line so.
const COMPILED_LINES: [&str; 4] = [
    "//# sourceMappingURL=",
    "Object.defineProperty(exports, \"__esModule\"",
    "Object.defineProperty(exports, '__esModule'",
    "var __defProp = Object.defineProperty",
];
/// In an opening comment, a line that starts with one of these may speak of the file itself.
const SELF_REFERENCES: [&str; 4] = ["this file", "this code", "this module", "file"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unauthored {
    Vendored,
    Generated,
    Minified,
    /// A symbolic link. What it leads to is checked in its own place, or is not the workspace's.
    Linked,
}

impl fmt::Display for Unauthored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Vendored => "vendored",
            Self::Generated => "generated",
            Self::Minified => "minified",
            Self::Linked => "linked",
        })
    }
}

/// What a repository says about who wrote its files.
pub struct Authorship {
    /// The workspace's root, as [`Workspace::prefix`] gives it.
    prefix: String,
    /// Shallowest first, each with its folder.
    attributes: Vec<(String, Unauthored, Gitignore)>,
    submodules: Vec<String>,
}

impl Authorship {
    /// As the working tree has it.
    pub fn of(workspace: &Workspace) -> Self {
        let top = workspace.repository();
        let folders =
            workspace.folders.iter().map(|folder| folder.as_path()).chain(workspace.root.ancestors());
        let folders: BTreeSet<_> = folders.filter_map(|folder| folder.strip_prefix(top).ok()).collect();
        let files = folders.iter().map(|folder| folder.join(ATTRIBUTES)).chain([SUBMODULES.into()]);
        let read = files.filter_map(|file| Some((file.to_str()?.to_owned(), fs::read(top.join(file)).ok()?)));
        Self::from_files(&workspace.prefix(), read)
    }

    /// Whether [`Self::from_files`] has a use for the file.
    pub fn reads(path: &str) -> bool {
        path == SUBMODULES || path.rsplit('/').next() == Some(ATTRIBUTES)
    }

    /// The files' paths are from the top of the repository.
    pub fn from_files(prefix: &str, files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Self {
        let mut known = Self { prefix: prefix.to_owned(), attributes: Vec::new(), submodules: Vec::new() };
        for (path, bytes) in files {
            let text = encoding_rs::UTF_8.decode(&bytes).0;
            if let Some(folder) = path.strip_suffix(ATTRIBUTES) {
                let kinds = [
                    (Unauthored::Vendored, "linguist-vendored"),
                    (Unauthored::Generated, "linguist-generated"),
                ];
                known
                    .attributes
                    .extend(kinds.map(|(kind, name)| (folder.to_owned(), kind, marked(&text, name))));
            } else {
                let settings = text.lines().filter_map(|line| line.split_once('='));
                let paths = settings.filter(|(name, _)| name.trim() == "path");
                known
                    .submodules
                    .extend(paths.map(|(_, folder)| format!("{}/", folder.trim().trim_matches('"'))));
            }
        }
        known.attributes.sort_by_key(|(folder, ..)| folder.len());
        known
    }

    /// Why the file, named from the workspace's root, is left out, if it is.
    pub fn disowns(&self, file: &str, source: &str) -> Option<Unauthored> {
        self.by_path(file).or_else(|| by_text(source).filter(|_| !self.is_vouched_for(file)))
    }

    /// The same, as far as can be told without reading it.
    pub fn by_path(&self, file: &str) -> Option<Unauthored> {
        let (folders, name) = file.rsplit_once('/').unwrap_or(("", file));
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let vendored = || {
            folders.split('/').any(|folder| VENDORED_FOLDERS.contains(&folder))
                || self
                    .submodules
                    .iter()
                    .any(|it| it.strip_prefix(&self.prefix).is_some_and(|it| file.starts_with(it)))
        };
        let generated = || {
            folders.split('/').any(|folder| folder == GENERATED_FOLDER)
                || GENERATED_STEMS.iter().any(|ending| stem.ends_with(ending)) && !stem.starts_with("test_")
        };
        if self.attribute(Unauthored::Vendored, file).unwrap_or_else(vendored) {
            Some(Unauthored::Vendored)
        } else if self.attribute(Unauthored::Generated, file).unwrap_or_else(generated) {
            Some(Unauthored::Generated)
        } else {
            (stem.ends_with(".min") && !self.is_vouched_for(file)).then_some(Unauthored::Minified)
        }
    }

    /// Whether `.gitattributes` says that it is not generated, or not vendored, whatever its text suggests.
    pub fn is_vouched_for(&self, file: &str) -> bool {
        [Unauthored::Generated, Unauthored::Vendored]
            .iter()
            .any(|kind| self.attribute(*kind, file) == Some(false))
    }

    fn attribute(&self, wanted: Unauthored, file: &str) -> Option<bool> {
        let relevant = self.attributes.iter().filter(|(_, kind, marks)| *kind == wanted && !marks.is_empty());
        relevant.rev().find_map(|(folder, _, marks)| {
            let found = marks.matched(format!("{}{file}", self.prefix).strip_prefix(folder)?, false);
            (!found.is_none()).then(|| found.is_ignore())
        })
    }
}

/// Matches the paths for which the attribute is set, and exempts those for which it is unset.
fn marked(attributes: &str, name: &str) -> Gitignore {
    let mut marks = GitignoreBuilder::new("");
    for line in attributes.lines().filter(|line| !line.starts_with('#')) {
        let mut words = line.split_whitespace();
        let Some(pattern) = words.next() else { continue };
        for parts in words.filter_map(|word| word.split_once(name)) {
            let sign = match parts {
                ("", "" | "=true") => "",
                ("-", "") | ("", "=false") => "!",
                _ => continue,
            };
            // Like git, pass over a pattern that cannot be read.
            marks.add_line(None, &format!("{sign}{pattern}")).ok();
        }
    }
    marks.build().unwrap_or_else(|_| Gitignore::empty())
}

/// What the text alone shows.
pub fn by_text(source: &str) -> Option<Unauthored> {
    let statements = |line: &str| line.matches(';').count() + line.matches("){").count();
    let is_packed = |line: &&str| line.len() > MINIFIED_LINE && statements(line) * 200 > line.len();
    if says_generated(source) || is_built(source) {
        return Some(Unauthored::Generated);
    }
    let packed: usize = source.lines().filter(is_packed).map(str::len).sum();
    if packed * 2 > source.len() {
        return Some(Unauthored::Minified);
    }
    is_bundle(source).then_some(Unauthored::Vendored)
}

/// Whether a compiler or a bundler has left its mark.
fn is_built(source: &str) -> bool {
    let is_bundlers = |line: &str| {
        line.contains("***/ (") && line.contains("webpack")
            || line.starts_with(['(', '!']) && line.contains(".code=\"MODULE_NOT_FOUND\"")
    };
    let is_compilers = |line: &str| COMPILED_LINES.iter().any(|start| line.starts_with(start));
    let opening = source.lines().take(HELPERS).take_while(|line| !opens_long_string(line));
    source.lines().take(PREAMBLE).any(is_bundlers)
        || opening.chain(source.trim_end().lines().next_back()).any(is_compilers)
}

/// Whether it is a library as released for browsers: a banner, and then everything in one wrapper.
fn is_bundle(source: &str) -> bool {
    let mut code = source.trim_start();
    while let Some((_, rest)) = [("/*", "*/"), ("//", "\n")]
        .iter()
        .find_map(|(opening, closing)| code.strip_prefix(opening)?.split_once(closing))
    {
        code = rest.trim_start();
    }
    let banner = source[..source.len() - code.len()].to_lowercase();
    let is_release = |word: &str| {
        let parts = word.trim_start_matches('v').split('.');
        parts.clone().count() == 3 && parts.into_iter().all(|part| part.parse::<u32>().is_ok())
    };
    let signs = [
        ["copyright", "license", "(c)"].iter().any(|word| banner.contains(word)),
        banner.split(|letter: char| letter.is_whitespace() || letter == '@').any(is_release),
        code.contains("define.amd"),
        code.len() > BUNDLE_BYTES,
    ];
    code.starts_with([';', '(', '!'])
        && code.trim_start_matches([';', '(', '!', ' ']).starts_with("function")
        && signs.iter().filter(|sign| **sign).count() > 1
}

fn opens_long_string(line: &str) -> bool {
    ["`", "\"\"\"", "'''"].iter().any(|quote| line.matches(quote).count() % 2 == 1)
}

/// Whether its opening comments or documentation say that a tool wrote it.
fn says_generated(source: &str) -> bool {
    let mut is_in_string = false;
    let header = source.lines().map(str::trim_start).take_while(|line| {
        let is_prose = is_in_string || line.is_empty() || line.starts_with(['#', '/', '*', '"', '\'', '-']);
        is_in_string ^=
            (is_in_string || line.starts_with(['"', '\''])) && line.matches("\"\"\"").count() == 1;
        is_prose
    });
    let plain =
        |line: &str| line.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '@').to_lowercase();
    let header: Vec<_> = header.map(plain).collect();
    let forbids_edits = header.iter().any(|line| line.contains("do not edit"));
    header.iter().any(|line| {
        let speaks_of_itself = || {
            let openings = ["code generated", "generated", "auto", "do not edit"];
            SELF_REFERENCES.iter().chain(&openings).any(|start| line.starts_with(start))
        };
        let is_marked = line.contains("@generated") || forbids_edits && line.contains("generated");
        line.starts_with("@generated") || is_marked && speaks_of_itself() || states_generation(line)
    })
}

/// Whether it opens as "This file was auto-generated" or "Autogenerated by" do.
fn states_generation(line: &str) -> bool {
    let Some((before, after)) = line.split_once("generated") else { return false };
    let subject = SELF_REFERENCES.iter().find_map(|subject| before.strip_prefix(subject));
    let mut links = subject.unwrap_or(before).split([' ', '-']);
    let names_maker = !after.starts_with(' ') || after.starts_with(" by ") || after.starts_with(" from ");
    // What "was generated" once, by a template or a model, is the project's own code from then on.
    let is_repeated = before.contains("auto") || before.contains(" is ");
    links.all(|word| matches!(word, "" | "is" | "was" | "has" | "been" | "auto" | "automatically"))
        && is_repeated
        && (subject.is_some() || before.starts_with("auto") && names_maker)
}
