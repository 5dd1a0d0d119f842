//! How a language spells a test of what a call does today.

pub trait Pinner: Send + Sync {}
