//! What a page of Markdown tells its reader to do.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

pub enum Step {
    /// A block whose label names a file, as in `python bill.py`.
    Write {
        file: String,
        text: String,
    },
    Run(Shown),
}

/// A line for the shell.
pub struct Shown {
    pub command: String,
    /// Parts of what it prints, in order.
    pub output: Vec<String>,
}

#[derive(Default)]
pub struct Page {
    /// What its blocks hold.
    pub steps: Vec<Step>,
    /// The commands in its sentences and tables.
    pub mentions: Vec<String>,
}

impl Page {
    pub fn parse(markdown: &str) -> Self {
        let (mut page, mut events) = (Self::default(), Parser::new(markdown));
        while let Some(event) = events.next() {
            match event {
                Event::Code(code) if code.starts_with("claimant ") => page.mentions.push(code.into_string()),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(label))) => {
                    let lines = events.by_ref().map_while(|event| match event {
                        Event::Text(text) => Some(text.into_string()),
                        _ => None,
                    });
                    page.steps.extend(steps(&label, &lines.collect::<String>()));
                }
                _ => {}
            }
        }
        page
    }

    pub fn shown(&self) -> impl Iterator<Item = &Shown> {
        self.steps.iter().filter_map(|step| match step {
            Step::Run(shown) => Some(shown),
            Step::Write { .. } => None,
        })
    }
}

/// A `console` block is commands after `$ ` and their output, in which `…` stands for what is left out. An `sh`
/// block is all commands. In any other, the lines that start with `claimant` are.
fn steps(label: &str, text: &str) -> Vec<Step> {
    if let Some((_, file)) = label.split_once(' ') {
        return vec![Step::Write { file: file.into(), text: text.into() }];
    }
    if label == "console" {
        return format!("\n{text}").split("\n$ ").skip(1).map(exchange).collect();
    }
    let lines = text.lines().map(|line| line.trim_start_matches("$ "));
    lines.filter(|line| label == "sh" || line.starts_with("claimant ")).map(exchange).collect()
}

fn exchange(text: &str) -> Step {
    let (line, output) = text.split_once('\n').unwrap_or((text, ""));
    let command = line.split_once(" # ").map_or(line, |(command, _)| command).trim().to_owned();
    Step::Run(Shown { command, output: output.split(['\n', '…']).map(str::to_owned).collect() })
}
