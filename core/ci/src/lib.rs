//! One gate for a repository: its claims, gates, living spec and changed code, and what a change does to those.

pub mod base;
pub mod doctor;
pub mod merge;
mod omissions;
pub mod policy;
pub mod report;
pub mod run;
