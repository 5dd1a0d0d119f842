//! Configuration, projects, git, files, findings and supervised processes.

pub mod basis;
pub mod cache;
pub mod changes;
pub mod command;
pub mod conclusion;
pub mod config;
pub mod files;
pub mod finding;
pub mod git;
pub mod ledger;
pub mod problem;
pub mod process;
pub mod progress;
pub mod project;
pub mod registration;
pub mod runner;
pub mod runtime;
pub mod shard;
pub mod shutdown;
pub mod snapshot;
pub mod stage;
pub mod testing;
pub mod transcript;
pub mod watch;
pub mod yaml;
