//! What TypeScript code does, for the gates.

use claimant_syntax::conduct::Conduct;

pub struct TypeScriptConduct;

impl Conduct for TypeScriptConduct {}
