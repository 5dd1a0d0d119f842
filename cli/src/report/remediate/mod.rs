//! What `remediate` prints.
