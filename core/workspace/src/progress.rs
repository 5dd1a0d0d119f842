//! How far a long job has come.

/// Told of the work as it goes, from any thread.
pub trait Progress: Sync {
    /// There are this many more pieces of work.
    fn planned(&self, _pieces: usize) {}

    fn started(&self, _subject: &str, _piece: &str) {}

    fn finished(&self) {}
}

impl Progress for () {}
