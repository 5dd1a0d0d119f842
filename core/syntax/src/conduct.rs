//! What code does, in terms that no language owns. The gates judge it.

pub trait Conduct: Send + Sync {}
