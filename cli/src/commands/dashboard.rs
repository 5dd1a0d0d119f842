//! `claimant dashboard`.

use std::path::PathBuf;

use claimant_workspace::conclusion::Conclusion;
use claimant_workspace::files::write_atomically;
use serde_json::json;

use super::Context;
use crate::args::Format;
use crate::dashboard::{Server, export};
use crate::report;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  claimant dashboard                    serve it on this machine, and print its address
  claimant dashboard --port 7700
  claimant dashboard --out report.html  one read-only file, for a CI artifact

It runs none of the project's code: `verify`, `grade` and `map` make what it shows.")]
pub struct Args {
    /// Write a read-only page that needs no server
    #[arg(long, value_name = "FILE.html", value_parser = html_file, conflicts_with = "port")]
    out: Option<PathBuf>,

    /// Listen on this port of 127.0.0.1 [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

/// `--out src/cart.py` is more likely a slip than a wish to replace that file.
fn html_file(text: &str) -> Result<PathBuf, &'static str> {
    let is_html = [".html", ".htm"].iter().any(|ending| text.to_lowercase().ends_with(ending));
    is_html.then(|| text.into()).ok_or("the page's name must end in .html")
}

impl Args {
    pub fn run(&self, context: &Context<'_>) -> anyhow::Result<Conclusion> {
        let Context { workspace, adapters, format, .. } = context;
        if let Some(file) = &self.out {
            write_atomically(&workspace.start.join(file), export(workspace, adapters).as_bytes())?;
            return report::done(context, &format!("wrote {}", file.display()));
        }
        let server = Server::listen(self.port.unwrap_or(0))?;
        let url = server.url();
        // The output stays open, so a program must be able to stop reading after one line.
        let format = if *format == Format::Json { Format::JsonLine } else { *format };
        report::print(format, || format!("{url}\n"), || json!({"url": url}))?;
        eprintln!("Whoever has this address can read the page and decide on the roadmap. Ctrl-C ends it.");
        Err(server.serve(&workspace.start, adapters))
    }
}
