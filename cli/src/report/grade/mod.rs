//! What `grade` prints.
