//! `claimant show`.

use claimant_claims::catalog::Catalog;
use claimant_claims::show::{self, Timeline};
use claimant_mutation::last_known;
use claimant_workspace::conclusion::Conclusion;

use super::Context;
use crate::report::grade::recalled::Recalled;
use crate::report::{brief, print, profile};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  claimant show                     a line for each claimed function
  claimant show discounted --brief  what a writer of the function needs")]
pub struct Args {
    /// A function's key, a unique end of it, or KEY::CLAIM [default: a line for each claimed function]
    key: Option<String>,

    /// Print only the intent, signature, claims and pins, for whoever writes the function
    #[arg(long)]
    brief: bool,
}

impl Args {
    pub fn run(&self, context: &Context<'_>) -> anyhow::Result<Conclusion> {
        let (workspace, format) = (&context.workspace, context.format);
        let catalogs = Catalog::load_all(workspace, context.adapters)?;
        match self.key.as_deref().map(|key| show::one(workspace, &catalogs, key)).transpose()? {
            Some((_, one)) if self.brief => print(format, || brief::text(&one), || brief::json(&one))?,
            Some((catalog, one)) => {
                let timeline = Timeline::of(catalog, &one.key)?;
                let grade = last_known(workspace, context.adapters);
                let grade = Recalled::of(grade.of_function(&one.project, &one.key));
                let text = || profile::text(&one, &timeline) + &grade.section();
                print(format, text, || grade.beside(profile::json(&one, Some(&timeline))))?;
            }
            None => {
                let all = show::all(workspace, &catalogs)?;
                if self.brief {
                    let text = || all.iter().map(brief::text).collect::<Vec<_>>().join("\n");
                    print(format, text, || profile::Functions {
                        functions: all.iter().map(brief::json).collect(),
                    })?;
                } else {
                    let json = || profile::Functions {
                        functions: all.iter().map(|one| profile::json(one, None)).collect(),
                    };
                    print(format, || profile::list(&all), json)?;
                }
            }
        }
        Ok(Conclusion::Passed)
    }
}
