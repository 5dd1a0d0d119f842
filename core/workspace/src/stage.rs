//! A copy of the working tree, in which code can be changed and run.
