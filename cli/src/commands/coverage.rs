//! `claimant coverage`.

use std::path::PathBuf;

use claimant_claims::catalog::Catalog;
use claimant_claims::coverage::coverage;
use claimant_mutation::last_known;
use claimant_workspace::conclusion::Conclusion;
use claimant_workspace::config::parse_percent;
use claimant_workspace::files::write_atomically;

use super::Context;
use crate::report::grade::recalled::Recalled;
use crate::report::{self, badge};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  claimant coverage src --min 60
  claimant coverage --badge claims.svg")]
pub struct Args {
    /// Count only the functions in these files and folders
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Fail if a smaller share of the functions has an adjudicated claim
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    min: Option<f64>,

    /// Also write the result as a badge
    #[arg(long, value_name = "FILE.svg", value_parser = svg_file)]
    badge: Option<PathBuf>,
}

/// `--badge src/cart.py` is more likely a slip than a wish to replace that file.
fn svg_file(text: &str) -> Result<PathBuf, &'static str> {
    let is_svg =
        |path: &PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    Some(PathBuf::from(text)).filter(is_svg).ok_or("the badge's name must end in .svg")
}

impl Args {
    pub fn run(&self, context: &Context<'_>) -> anyhow::Result<Conclusion> {
        let workspace = &context.workspace;
        let coverage =
            coverage(workspace, &Catalog::load_all(workspace, context.adapters)?, &self.paths, self.min)?;
        if let Some(file) = &self.badge {
            write_atomically(&workspace.start.join(file), badge::svg(&coverage).as_bytes())?;
        }
        let grade = last_known(workspace, context.adapters);
        let grade = Recalled::of(grade.within(workspace, &self.paths));
        let text = || report::coverage::text(&coverage) + &grade.scores();
        report::print(context.format, text, || grade.beside(&coverage))?;
        Ok(Conclusion::passed_if(coverage.passed))
    }
}
