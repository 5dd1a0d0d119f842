//! What claimant knows of TypeScript and JavaScript.

mod cases;
mod conduct;
mod lift;
mod mutate;
mod pin;
mod resolve;
mod runtime;
mod suite;
mod syntax;
mod types;

pub use syntax::TypeScriptSyntax;

pub use runtime::NodeRuntime;
