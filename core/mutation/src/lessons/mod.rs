//! What a surviving mutant teaches: an input that tells it from the original, or a proof that none does.

use claimant_claims::catalog::Catalog;
pub use claimant_claims::check::variants::contrast::Effort;
use claimant_claims::check::variants::contrast::{self, Finding};
use claimant_syntax::pin::Need;
use claimant_workspace::progress::Progress;
use claimant_workspace::project::Workspace;
use claimant_workspace::redaction::{is_of_this_machine, redact};
use serde::{Deserialize, Serialize};

use crate::by_claims::as_variants;
use crate::mutant::Mutant;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Lesson {
    Differs(Difference),
    /// It is proven to do what the original does. This is the proof's route.
    Equivalent(String),
    /// Why there is neither.
    Unknown(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Difference {
    /// In the project's language and test style. The original passes it, and the mutant does not.
    pub assertion: String,
    /// What the mutant does there, such as `returns 3`.
    pub mutant_does: String,
    /// The file and the name of what the assertion calls.
    pub(crate) called: (String, String),
    pub(crate) needs: Vec<Need>,
}

/// One for each of `survivors`. `framework` is that of the project's tests.
pub fn learn(
    workspace: &Workspace,
    catalog: &Catalog<'_>,
    survivors: &[&Mutant],
    framework: Option<&str>,
    effort: Effort,
    progress: &dyn Progress,
) -> anyhow::Result<Vec<Lesson>> {
    let lesson = |finding| match finding {
        Finding::Differs { assertion, .. } if is_of_this_machine(&assertion.code) => Lesson::Unknown(
            "the assertion that tells them apart would hold this machine's paths or environment".into(),
        ),
        Finding::Differs { through, assertion, variant_does } => Lesson::Differs(Difference {
            assertion: assertion.code,
            mutant_does: redact(&variant_does),
            called: (through.file, through.definition.name.clone()),
            needs: Vec::from_iter(assertion.needs),
        }),
        Finding::Same(route) => Lesson::Equivalent(route.to_owned()),
        Finding::Unknown(why) => Lesson::Unknown(why),
    };
    let findings = contrast::run(workspace, catalog, &as_variants(survivors), framework, effort, progress)?;
    Ok(findings.into_iter().map(lesson).collect())
}
