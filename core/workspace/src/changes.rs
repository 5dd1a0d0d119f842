//! Which lines a change touched.
