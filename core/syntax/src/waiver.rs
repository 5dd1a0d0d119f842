//! Comments that switch a rule off for the code that they stand on or above.

use claimant_contract::Span;

pub struct Waiver {
    pub line: u32,
    /// Gates or mutation operators, or `mutation` for all of those.
    pub rules: Vec<String>,
    pub reason: Option<String>,
    pub covers: Span,
}
