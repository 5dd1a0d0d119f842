//! `claimant completions`.

use claimant_workspace::conclusion::Conclusion;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::report;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  claimant completions bash > ~/.local/share/bash-completion/completions/claimant
  claimant completions fish > ~/.config/fish/completions/claimant.fish")]
pub struct Args {
    shell: Shell,
}

impl Args {
    pub fn run(&self) -> anyhow::Result<Conclusion> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::args::Args::command(), "claimant", &mut script);
        report::write(&String::from_utf8(script)?)?;
        Ok(Conclusion::Passed)
    }
}
