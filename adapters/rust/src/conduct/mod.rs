//! What Rust code does, for the gates.

use claimant_syntax::conduct::Conduct;

pub struct RustConduct;

impl Conduct for RustConduct {}
