//! A command of the user's, run to its end under a time and a memory limit.
