//! The tests of a Python file.

use claimant_syntax::Tree;
use claimant_syntax::cases::TestCase;

pub fn test_cases<'t>(_file: &str, _tree: &'t Tree<'_>) -> Vec<TestCase<'t>> {
    Vec::new()
}
