//! The progress bar, which is drawn on stderr only when that is a terminal.

use std::time::Duration;

use claimant_workspace::progress::Progress;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::report::style::printable;

pub struct Bar(ProgressBar);

impl Default for Bar {
    fn default() -> Self {
        let style =
            ProgressStyle::with_template("{spinner:.cyan} {bar:28.cyan/black} {pos}/{len} {wide_msg:.dim}");
        let style = style.expect("the template is valid").progress_chars("━━─");
        Self(ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear))
    }
}

impl Progress for Bar {
    fn planned(&self, pieces: usize) {
        if pieces > 0 && !self.0.is_hidden() {
            self.0.inc_length(pieces as u64);
            self.0.enable_steady_tick(Duration::from_millis(80));
        }
    }

    fn started(&self, subject: &str, piece: &str) {
        self.0.set_message(printable(&format!("{subject}::{piece}")));
    }

    fn finished(&self) {
        self.0.inc(1);
    }
}
