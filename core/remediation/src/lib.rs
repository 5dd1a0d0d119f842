//! Fixes for the units of a roadmap, each tried in a worktree of its own.
