//! How hard a difference is looked for. Every bound is a count, so that a busy machine finds what an idle one does.

/// Neither bounds what a difference or a proof must pass before it counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Effort {
    #[default]
    Quick,
    Full,
}

pub(super) struct Limits {
    /// How many public functions a variant is tried through.
    pub entries: usize,
    /// Once this many variants of a definition in a row have shown nothing, the next gets only the likeliest.
    pub misses: usize,
    /// How many parts the results of one round of inputs may have in all. Large results cost the most.
    pub parts: usize,
    pub shrinks: usize,
}

impl Effort {
    pub(super) fn limits(self) -> Limits {
        match self {
            Self::Quick => Limits { entries: 3, misses: 3, parts: 5000, shrinks: 20 },
            Self::Full => Limits { entries: 5, misses: usize::MAX, parts: usize::MAX, shrinks: 60 },
        }
    }
}
