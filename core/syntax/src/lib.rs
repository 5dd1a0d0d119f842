//! The source index: definitions, hashes, references and what a function reaches.
//!
//! An adapter parses a file into a [`Tree`], lists its definitions in an [`Outline`], and says through a
//! [`Notation`] what each node means. An [`Index`] joins a project's files.

pub mod callers;
pub mod cases;
mod clock;
pub mod conduct;
mod evidence;
mod fold;
mod form;
mod index;
mod inheritance;
mod language;
pub mod loading;
mod lookup;
pub mod mutation;
mod notation;
mod outline;
pub mod pin;
mod reach;
mod remarks;
mod resolution;
mod scopes;
mod tree;
pub mod waiver;

pub use evidence::{DecoratedClaim, PropertyTest, names_used};
pub use fold::{integer, take_code_point};
pub use index::{Index, Located, ReadError};
pub use language::{Language, Layout, MAX_SOURCE, Modules, TOO_LARGE, decode, read_source};
pub use notation::{Binding, Exposure, Notation, Operation, ScopeKind, Shape};
pub use outline::{Draft, MAX_NESTING, Outline, dedent, one_line};
pub use reach::Reach;
pub use remarks::{Marked, Remark};
pub use tree::{Grammar, Node, TOO_DEEP, Tree};
