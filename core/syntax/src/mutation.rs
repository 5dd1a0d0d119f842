//! What the adapters share in listing mutations.
