//! How hard a difference is looked for. Every bound that can move a score is a count, so that a busy machine gives the
//! score of an idle one.

use std::time::Duration;

/// Neither bounds what a difference or a proof must pass before it counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Effort {
    #[default]
    Quick,
    Full,
}

#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// How many public functions a variant is tried through.
    pub entries: usize,
    /// Once this many variants of a definition in a row have shown nothing, the next gets only the likeliest.
    pub misses: usize,
    /// How many parts the results of one round of inputs may have in all. Large results cost the most.
    pub parts: usize,
    pub shrinks: usize,
    /// A function gets no more inputs once a batch of them takes this long, unless it is pure and so might be proven.
    pub slow: Duration,
    /// Whether a function is given up once it has exited on all its first inputs, as a command's `main` does.
    pub skips_commands: bool,
}

impl Effort {
    pub(super) fn limits(self) -> Limits {
        match self {
            Self::Quick => Limits {
                entries: 3,
                misses: 3,
                parts: 5000,
                shrinks: 20,
                slow: Duration::from_millis(10),
                skips_commands: true,
            },
            Self::Full => Limits {
                entries: 5,
                misses: usize::MAX,
                parts: usize::MAX,
                shrinks: 60,
                slow: Duration::MAX,
                skips_commands: false,
            },
        }
    }
}
