//! The reports of `grade` and `prove`.

pub mod json;
pub mod recalled;
pub mod stryker;
pub mod text;
