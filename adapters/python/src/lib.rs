//! What claimant knows of Python.

mod cases;
mod conduct;
mod lift;
mod mutate;
mod pin;
mod runtime;
mod suite;
mod syntax;

pub use runtime::PythonRuntime;
pub use syntax::{PythonSyntax, source_roots};
