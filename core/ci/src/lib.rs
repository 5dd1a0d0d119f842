//! One gate for a repository: its claims, gates, living spec and changed code, and what a change does to those.

pub mod base;
pub mod merge;
pub mod policy;
pub mod report;
pub mod run;
