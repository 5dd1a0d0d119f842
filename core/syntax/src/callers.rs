//! The call graph, read backwards.
