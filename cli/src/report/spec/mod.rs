//! What `spec` prints.
