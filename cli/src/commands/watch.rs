//! `claimant verify --watch`.

use claimant_claims::watch::extras;
use claimant_external::Answers;
use claimant_languages::Adapters;
use claimant_workspace::conclusion::Conclusion;
use claimant_workspace::watch::{Extras, Watch};

use super::{Context, verify};
use crate::args::{Args, Format};
use crate::registry::{Registry, built_in};
use crate::report;
use crate::report::style::{DIM, paint};

/// Goes on until it is interrupted, or the files cannot be watched.
pub fn run(args: &Args, verify: &verify::Args) -> anyhow::Result<Conclusion> {
    let format = match args.format.unwrap_or_default() {
        Format::Json => Format::JsonLine,
        other => other,
    };
    let mut verify = verify.clone();
    loop {
        let conventions = Registry::load(&args.directory, Answers::Cached)
            .map_or_else(|_| Adapters(built_in().into()), |registry| registry.adapters)
            .conventions();
        let watch = Watch::begin(&args.directory, &conventions)?;
        let mut also = Extras::default();
        let ran = super::with_adapters(args, |adapters| {
            let context = Context { format, ..Context::open(args, adapters)? };
            let ran = verify.run(&context);
            also = extras(&context.workspace);
            ran
        });
        if let Err(error) = ran {
            report::error::print(&error, format);
        }
        verify.force = false;
        anstream::eprintln!("{}", paint(DIM, "watching for changes; Ctrl-C stops"));
        watch.wait(&also)?;
        anstream::eprintln!("\n{}\n", paint(DIM, "─".repeat(60)));
    }
}
