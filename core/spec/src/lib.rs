//! The test suite as the living spec.
