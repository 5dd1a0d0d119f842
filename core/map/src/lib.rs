//! A map of the risks in a codebase, and the roadmap that people make of it.
