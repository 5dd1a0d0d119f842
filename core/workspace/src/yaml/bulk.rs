//! How large a YAML text comes to once its aliases are expanded, counted without expanding them.

use std::collections::HashMap;

use saphyr_parser::{Event, Parser};

use crate::problem::{Place, Problem};

const MAX_VALUES: usize = 4_000_000;
const MAX_REPEATED: usize = 250_000;
/// A long scalar counts once more for each so many bytes.
const BYTES_A_VALUE: usize = 16;
/// A shorter text cannot nest deeply enough to slow a parser down.
const SHORT: usize = 16 * 1024;

#[derive(Default)]
pub(super) struct Bulk {
    values: usize,
    /// Those among them that aliases brought.
    repeated: usize,
    of_anchor: HashMap<usize, usize>,
    /// The anchor of each open collection, and how many values came before it.
    open: Vec<(usize, usize)>,
}

impl Bulk {
    pub fn add(&mut self, event: &Event<'_>) -> Result<(), &'static str> {
        match *event {
            Event::Scalar(ref text, _, anchor, _) => {
                let before = self.values;
                self.values += 1 + text.len() / BYTES_A_VALUE;
                self.close(anchor, before);
            }
            Event::Alias(anchor) => {
                let values = self.of_anchor.get(&anchor).copied().unwrap_or(0);
                self.values += values;
                self.repeated += values;
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                self.open.push((anchor, self.values));
                self.values += 1;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                if let Some((anchor, before)) = self.open.pop() {
                    self.close(anchor, before);
                }
            }
            _ => {}
        }
        if self.repeated > MAX_REPEATED {
            Err("with its aliases expanded, this is too large: they may repeat 250,000 values in a file")
        } else if self.values > MAX_VALUES {
            Err("this is too large: a file may hold 4,000,000 values")
        } else {
            Ok(())
        }
    }

    fn close(&mut self, anchor: usize, before: usize) {
        if anchor != 0 {
            self.of_anchor.insert(anchor, self.values - before);
        }
    }
}

/// For a text that serde is about to read, which would expand every alias. Mistakes of syntax are left for it to name.
pub fn refuse_excess(file: &str, text: &str) -> Result<(), Problem> {
    if text.len() < SHORT && !text.contains('&') {
        return Ok(());
    }
    let mut bulk = Bulk::default();
    for event in Parser::new_from_str(text) {
        let (line, added) = match event {
            Ok((event, span)) => (span.start.line(), bulk.add(&event)),
            Err(error) if error.info().contains("recursion limit") => {
                (error.marker().line(), Err("this nests too deeply"))
            }
            Err(_) => break,
        };
        added.map_err(|why| Place::new(file, line as u32).problem(why))?;
    }
    Ok(())
}
