//! The portable claim grammar: its parser and its evaluator.
//!
//! [`parse`] gives an [`Expr`], [`mentions`] says which names it needs, and [`Program::compile`] binds them.
//! A program then judges one input at a time, asking a [`Host`] for each call into the user's code.

mod data;
mod judgement;
mod ops;
mod program;
mod syntax;

pub use data::equality::equals;
pub use data::order::compare;
pub use data::repr::{escaped, repr};
pub use data::unicode::is_printable;
pub use judgement::{Closeness, Explanation, Host, Judgement, Margins};
pub use ops::comparison::{DEFAULT_FLOOR, DEFAULT_TOLERANCE, Margin};
pub use ops::types::is_known_class;
pub use program::Program;
pub use program::fold::{constant, constants};
pub use program::names::{Binding, Scope, builtin_names, is_builtin};
pub use syntax::Mistake;
pub use syntax::ast::*;
pub use syntax::mentions::{Argument, Mention, classes, mentions};
pub use syntax::parser::parse;
