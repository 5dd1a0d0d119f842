//! Proofs, and inputs that are solved for.
//!
//! A [`World`] gathers what a statement's functions reach, and says whether all of it is pure. A [`Formula`] is the
//! statement run on symbolic inputs. A [`Solver`] is asked whether it can fail, [`Agreement`] holds it against the
//! real calls, and [`solved_inputs`] finds inputs for its branches with no solver.

mod branches;
mod formula;
mod machine;
mod purity;
mod shape;
mod solver;
mod statement;
mod symbolic;
mod term;

pub use branches::solved_inputs;
pub use formula::{Agreement, Effort, Formula, Question, Twins};
pub use purity::{Inspector, Library, World, is_unordered};
pub use solver::{Attempt, SOLVER, Solver};
