//! What the static half of an adapter says about one source file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Passing, Value};

/// Where the 256 private-use characters begin that stand, in a source's text, for bytes that are not UTF-8.
pub const UNDECODABLE: u32 = 0x10_FE00;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FileIndex {
    pub definitions: Vec<Definition>,
    pub imports: Vec<Import>,
    /// The first place where the file does not parse.
    pub syntax_error: Option<Span>,
}

/// Lines count from 1, and `end_line` is the last one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Span {
    pub line: u32,
    pub end_line: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Definition {
    /// The dotted path inside the file: `total`, `Cart.add`.
    pub name: String,
    /// Other names that the file exports it by, `default` among them.
    pub aliases: Vec<String>,
    pub kind: DefinitionKind,
    /// Code in other files is not meant to use it.
    pub private: bool,
    pub span: Span,
    /// For display: `(cents: int, pct: int = 0) -> int`.
    pub signature: String,
    pub parameters: Vec<DeclaredParameter>,
    pub docs: Option<Docs>,
    /// A hash of the implementation that ignores its own name, comments, layout and local names.
    pub form: String,
    /// A hash of the interface: parameter names, kinds, annotations and defaults, and the return annotation.
    pub sig: String,
    /// The dotted names that it uses and does not bind itself.
    pub references: Vec<String>,
    /// Its literals, and the values of its constant expressions.
    pub constants: Vec<Value>,
    /// Its regular expressions.
    pub patterns: Vec<String>,
    /// A file, process or network API that it uses. Where the runner has no guard, code that reaches one is not run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effect: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DefinitionKind {
    #[default]
    Function,
    /// A function whose first argument is an instance of the class that holds it.
    Method,
    Class,
    /// An interface, alias or enum.
    Type,
    Constant,
    /// The file's top-level code that defines nothing. Its name is empty.
    Statements,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DeclaredParameter {
    pub name: String,
    pub passing: Passing,
    /// As written.
    pub annotation: Option<String>,
    pub optional: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Docs {
    /// Without quotes, comment marks or common indentation; one line of text for each line of source.
    pub text: String,
    /// The line of source that holds the first line of `text`.
    pub line: u32,
}

/// A name that a file takes from another module, whether to use it or to export it again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Import {
    /// The module, as written.
    pub from: String,
    /// The name there. Absent for the module itself.
    pub name: Option<String>,
    /// The name here. Absent when every name is taken.
    pub local: Option<String>,
}

/// One small change to a file, which its tests ought to notice.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mutation {
    /// Such as `cmp-boundary`.
    pub operator: String,
    /// The offset in UTF-8 bytes, in the source as it was given, of the first byte that is replaced.
    pub start: u32,
    /// The offset after the last.
    pub end: u32,
    pub replacement: String,
    /// The change has no effect unless one of these lines runs.
    pub runs_with: Span,
}

/// A fault that an adapter's own gate found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Reported {
    pub gate: String,
    pub line: u32,
    pub message: String,
}
