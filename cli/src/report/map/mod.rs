//! What `map` prints.
