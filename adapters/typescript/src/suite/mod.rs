//! Running a TypeScript project's own tests.

use std::sync::Arc;

use claimant_workspace::runtime::ProjectSite;
use claimant_workspace::testing::Suite;

pub fn find(_site: &ProjectSite<'_>, _framework: Option<&str>) -> anyhow::Result<Option<Arc<dyn Suite>>> {
    Ok(None)
}
