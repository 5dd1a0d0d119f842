//! What Python code does, for the gates.

use claimant_syntax::conduct::Conduct;

pub struct PythonConduct;

impl Conduct for PythonConduct {}
