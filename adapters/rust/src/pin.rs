//! Tests in Rust of what a call does today.

use claimant_syntax::pin::Pinner;

pub struct RustPinner;

impl Pinner for RustPinner {}
