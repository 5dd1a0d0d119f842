//! Declared claims, their checking, the ladder and the records.

pub mod accept;
pub mod catalog;
pub mod check;
pub mod claim;
pub mod coverage;
mod data;
pub mod declared;
pub mod diff;
pub mod doctor;
mod emit;
pub mod evidence;
mod history;
pub mod init;
pub mod keys;
mod ladder;
pub mod lock;
pub mod mathema;
mod prerequisites;
pub mod record;
pub mod report;
pub mod select;
pub mod show;
pub mod suggest;
pub mod trial;
pub mod verdict;
pub mod verify;
pub mod watch;
