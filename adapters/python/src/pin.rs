//! Tests in Python of what a call does today.

use claimant_syntax::pin::Pinner;

pub struct PythonPinner;

impl Pinner for PythonPinner {}
