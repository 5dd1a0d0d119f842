//! What claimant knows of Rust.

mod cases;
mod conduct;
mod lift;
mod manifest;
mod model;
mod mutate;
mod pin;
mod runtime;
mod syntax;

pub use runtime::RustRuntime;
pub use syntax::RustSyntax;
