//! Tests in TypeScript of what a call does today.

use claimant_syntax::pin::Pinner;

pub struct TypeScriptPinner;

impl Pinner for TypeScriptPinner {}
