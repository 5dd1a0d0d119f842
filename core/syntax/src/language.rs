//! What an adapter tells the index about its language.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use claimant_contract::{
    Builtin, Definition, Description, FileIndex, LiftedFile, Mutation, OwnGate, Reported, Symbol, UNDECODABLE,
};

use crate::cases::{Sketch, TestCase};
use crate::conduct::Conduct;
use crate::loading::Loading;
use crate::pin::Pinner;
use crate::{DecoratedClaim, PropertyTest, Remark, Tree};

/// A project's files.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// An absolute path.
    pub root: PathBuf,
    /// Relative to the root, with forward slashes, sorted.
    pub files: Vec<String>,
}

impl Layout {
    pub fn contains(&self, file: &str) -> bool {
        self.files.binary_search_by(|listed| listed.as_str().cmp(file)).is_ok()
    }
}

/// The static half of an adapter.
pub trait Language: Send + Sync {
    /// What a key may be prefixed with.
    fn name(&self) -> &str;

    fn owns(&self, file: &str) -> bool;

    /// Whether one of its files holds tests, or what only tests use.
    fn is_test(&self, _file: &str) -> bool {
        false
    }

    /// Whether the file is named as test runners expect, or tests may stand in any file of the language.
    fn may_hold_tests(&self, file: &str) -> bool {
        self.is_test(file)
    }

    fn index(&self, file: &str, source: &str) -> FileIndex;

    /// None if its parser is not built in.
    fn parse<'a>(&self, _file: &str, _source: &'a str) -> Option<Tree<'a>> {
        None
    }

    /// None if the language has no shortcut, or the file is not valid.
    fn sketch<'a>(&self, _file: &str, _source: &'a str) -> Option<Sketch<'a>> {
        None
    }

    /// The index of a file that [`Self::parse`] has read. It may lack the hashes and what each definition uses.
    fn outline(&self, file: &str, tree: &Tree<'_>) -> FileIndex {
        self.index(file, tree.source())
    }

    /// None if no code runs as a file is loaded.
    fn loading(&self) -> Option<&dyn Loading> {
        None
    }

    /// The tests of a file that [`Self::parse`] has read, in source order.
    fn test_cases<'t>(&self, _file: &str, _tree: &'t Tree<'_>) -> Vec<TestCase<'t>> {
        Vec::new()
    }

    /// How the gates read its trees.
    fn conduct(&self) -> Option<&dyn Conduct> {
        None
    }

    /// The line where a file that [`Self::parse`] has read first breaks the language's rules, which its grammar
    /// may not know exactly.
    fn syntax_error(&self, _file: &str, tree: &Tree<'_>) -> Option<u32> {
        tree.first_error().map(|span| span.line)
    }

    /// The gates that it brings itself.
    fn gates(&self) -> &[OwnGate] {
        &[]
    }

    /// What its own gates find in the file.
    fn findings(&self, _file: &str, _source: &str) -> Vec<Reported> {
        Vec::new()
    }

    /// The file's mutations, in source order. None if it cannot list any.
    fn mutations(&self, _file: &str, _source: &str) -> Option<Vec<Mutation>> {
        None
    }

    /// A line that, as the whole of a file, fails whatever loads that file.
    fn canary(&self) -> &str {
        ")]} canary"
    }

    fn pinner(&self) -> Option<&dyn Pinner> {
        None
    }

    /// Why it cannot be relied on to find a project's functions, once that is known.
    fn fault(&self) -> Option<&str> {
        None
    }

    /// Whether it or its environment implements `lift`, and its runner answers `inspect`. If not, nothing is proven.
    fn lifts(&self) -> bool {
        false
    }

    /// The file in the intermediate form, unless it does not parse.
    fn lift(&self, _file: &str, _source: &str) -> Option<LiftedFile> {
        None
    }

    /// What is known of a built-in, by the name that the runner gives it.
    fn builtin(&self, _name: &str) -> Option<Builtin> {
        None
    }

    /// The file's existing properties. It is asked of every file, so one without any should not be parsed.
    fn property_tests(&self, _file: &str, _source: &str) -> Vec<PropertyTest> {
        Vec::new()
    }

    /// The claims in the file's decorators. It too is asked of every file.
    fn decorated_claims(&self, _source: &str) -> Vec<DecoratedClaim> {
        Vec::new()
    }

    /// The file's comments and documentation, wherever they stand.
    fn remarks(&self, _file: &str, _source: &str) -> Vec<Remark> {
        Vec::new()
    }

    /// The dotted names of the classes that a class of the file extends, in the order that they are searched.
    fn bases(&self, _file: &str, _source: &str, _class: &Definition) -> Vec<String> {
        Vec::new()
    }

    /// How code that reads a clock is spelt. A verdict on what reaches one of these is not reused.
    fn clocks(&self) -> &[&str] {
        &[]
    }

    /// The language's view of one project. It must be cheap to make.
    fn modules(&self, layout: &Arc<Layout>) -> Box<dyn Modules>;
}

/// How the files of one project name each other.
pub trait Modules: Send + Sync {
    /// The file's dotted name from the project's source root.
    fn name_of(&self, file: &str) -> String;

    /// The file of this project that an import's `from` names.
    fn resolve(&self, from_file: &str, specifier: &str) -> Option<String>;

    /// The specifier of the module `name` inside the module `specifier`, in a language where modules nest.
    fn submodule(&self, _specifier: &str, _name: &str) -> Option<String> {
        None
    }

    /// Another dotted name that finds the file, such as one that spells out a folder's entry point.
    fn long_name_of(&self, _file: &str) -> Option<String> {
        None
    }

    /// The symbol's types, where they can be resolved without running it.
    fn describe(&self, _symbol: &Symbol) -> Option<Description> {
        None
    }

    /// The absolute paths that `describe` has read. A verdict rests on them, though no runner may load them.
    fn files_described(&self) -> Vec<String> {
        Vec::new()
    }
}

pub const MAX_SOURCE: u64 = 16 * 1024 * 1024;
pub const TOO_LARGE: &str = "it is larger than 16 MB";

/// A source file's text, without a byte order mark and with `\n` for every line ending.
/// Each byte that is not UTF-8 becomes a character of its own, so that changing one still changes the text.
pub fn read_source(path: impl AsRef<Path>) -> io::Result<String> {
    let metadata = fs::metadata(&path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > MAX_SOURCE {
        return Err(io::Error::other(TOO_LARGE));
    }
    fs::read(path).map(decode)
}

/// Claims:
///     reads_utf8: f(text.encode()) == text.removeprefix('\ufeff').replace('\r\n', '\n').replace('\r', '\n')
///         domain: {text: str}
///     tells_bytes_apart: (f([a]) == f([b])) == (a == b)
///         domain: {a: "int[0, 255]", b: "int[0, 255]"}
///     never_grows: len(f(data)) <= len(data)
pub fn decode(bytes: Vec<u8>) -> String {
    let mut text = String::from_utf8(bytes).unwrap_or_else(|error| {
        let mut text = String::new();
        for chunk in error.as_bytes().utf8_chunks() {
            text.push_str(chunk.valid());
            text.extend(
                chunk.invalid().iter().filter_map(|&byte| char::from_u32(UNDECODABLE + u32::from(byte))),
            );
        }
        text
    });
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}
