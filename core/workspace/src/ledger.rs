//! Files that are only appended to, one JSON value a line.
