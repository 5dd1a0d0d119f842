//! A capability file: prose that people write, around blocks that `write` fills.

use std::ops::Range;

use crate::name::{Name, trim};

const HEADING: &str = "### Requirement:";
const OPEN: &str = "<!-- scenarios: generated -->";
const CLOSE: &str = "<!-- /scenarios -->";
const ARROW: &str = "\" → ";

pub(crate) struct Document<'a> {
    /// Each with its own ending.
    lines: Vec<&'a str>,
    pub sections: Vec<Section>,
}

pub(crate) struct Section {
    pub name: Name,
    pub line: u32,
    pub description: String,
    pub entries: Vec<Entry>,
    /// The positions of the block's lines. Empty, and where one would go, if there is none.
    block: Range<usize>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Entry {
    pub scenario: Name,
    pub file: Name,
    pub line: u32,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Self {
        let lines = lines_of(text);
        let fences: Vec<_> = (0..lines.len()).filter(|&at| trim(lines[at]).starts_with("```")).collect();
        // What is fenced is an example, and holds no heading or marker.
        let mut live = lines.clone();
        fences.chunks_exact(2).for_each(|pair| live[pair[0]..=pair[1]].fill(""));
        let headings = (0..lines.len()).filter(|&at| live[at].starts_with(HEADING));
        let bounds: Vec<_> = headings.chain([lines.len()]).collect();
        let sections = bounds.windows(2).map(|pair| section(&lines, &live, pair[0], pair[1])).collect();
        Self { lines, sections }
    }

    /// The text with each block holding the scenarios and files that `entries` gives for its requirement.
    pub fn with_entries(&self, entries: impl Fn(&Name) -> Vec<(Name, Name)>) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        for section in &self.sections {
            let Range { start, end } = section.block;
            let nearest = self.lines[..=start.min(end - 1)].iter().rev().find_map(|line| ending_of(line));
            let (ending, is_ended) = (nearest.unwrap_or("\n"), ending_of(self.lines[end - 1]).is_some());
            text.extend(self.lines[copied..start].iter().copied());
            if start == end {
                text += &ending.repeat(if is_ended { 1 } else { 2 });
            }
            text.extend([OPEN, ending]);
            for (scenario, file) in entries(&section.name) {
                text.extend(["- \"", &scenario, ARROW, &file, ending]);
            }
            text.extend([CLOSE, if is_ended { ending } else { "" }]);
            copied = end;
        }
        text.extend(self.lines[copied..].iter().copied());
        text
    }
}

fn lines_of(text: &str) -> Vec<&str> {
    let ends =
        text.match_indices(['\n', '\r']).map(|(at, _)| at).filter(|&at| !text[at..].starts_with("\r\n"));
    let bounds: Vec<_> = [0].into_iter().chain(ends.map(|at| at + 1)).chain([text.len()]).collect();
    bounds.windows(2).map(|pair| &text[pair[0]..pair[1]]).filter(|line| !line.is_empty()).collect()
}

fn ending_of(line: &str) -> Option<&'static str> {
    ["\r\n", "\n", "\r"].into_iter().find(|ending| line.ends_with(ending))
}

fn section(lines: &[&str], live: &[&str], heading: usize, end: usize) -> Section {
    let find = |marker: &str, from: usize| {
        (from..end).find(|&at| live[at].strip_prefix(marker).is_some_and(|rest| trim(rest).is_empty()))
    };
    let written_end = (heading..end).rfind(|&at| !trim(lines[at]).is_empty()).unwrap_or(heading) + 1;
    let block = match find(OPEN, heading) {
        Some(open) => open..find(CLOSE, open).map_or(written_end, |close| close + 1),
        None => written_end..written_end,
    };
    Section {
        name: trim(&lines[heading][HEADING.len()..]).into(),
        line: heading as u32 + 1,
        description: trim(&lines[heading + 1..block.start].concat())
            .replace("\r\n", "\n")
            .replace('\r', "\n"),
        entries: block.clone().filter_map(|at| entry(lines[at], at as u32 + 1)).collect(),
        block,
    }
}

fn entry(text: &str, line: u32) -> Option<Entry> {
    let (scenario, file) = trim(text).strip_prefix("- \"")?.rsplit_once(ARROW)?;
    Some(Entry { scenario: scenario.into(), file: trim(file).into(), line })
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINES: [&str; 12] = [
        "### Requirement: a",
        "### Requirement:b ",
        "## Other",
        "",
        "  ",
        "prose é",
        "```\n### Requirement: example\n<!-- /scenarios -->\n  ```",
        OPEN,
        CLOSE,
        " <!-- scenarios: generated -->",
        "- \"old\" → a.py",
        "- \" → ",
    ];

    fn written(text: &str) -> String {
        Document::parse(text).with_entries(|name| vec![(format!("{name}\" → x").into(), "t é.rs".into())])
    }

    fn prose(document: &Document<'_>) -> Vec<String> {
        let is_generated = |at: &usize| document.sections.iter().any(|section| section.block.contains(at));
        let lines = (0..document.lines.len()).filter(|at| !is_generated(at)).map(|at| document.lines[at]);
        lines.filter(|line| *line != "\n").map(|line| line.trim_end_matches('\n').to_owned()).collect()
    }

    #[test]
    fn writing_records_the_entries_and_comes_to_rest_without_touching_the_prose() {
        for seed in 0..1000 {
            let mut random = fastrand::Rng::with_seed(seed);
            let lines: Vec<_> = (0..random.usize(..14)).filter_map(|_| random.choice(LINES)).collect();
            let text = format!("# Title\n{}", lines.join("\n"));
            let once = written(&text);
            assert_eq!(written(&once), once, "{text}");
            for ending in ["\r\n", "\r"] {
                assert_eq!(written(&text.replace('\n', ending)), once.replace('\n', ending), "{text}");
            }
            let (before, after) = (Document::parse(&text), Document::parse(&once));
            assert_eq!(prose(&before), prose(&after), "{text}");
            assert_eq!(before.sections.len(), lines.iter().filter(|line| line.starts_with(HEADING)).count());
            for (old, new) in before.sections.iter().zip(&after.sections) {
                let entries: Vec<_> = new.entries.iter().map(|it| (&*it.scenario, &*it.file)).collect();
                assert_eq!(entries, [(format!("{}\" → x", old.name).as_str(), "t é.rs")], "{text}");
                assert_eq!(old.description, new.description, "{text}");
            }
        }
    }

    #[test]
    fn a_fence_that_is_never_closed_hides_nothing() {
        assert_eq!(Document::parse("```\n### Requirement: a\n").sections[0].line, 2);
    }
}
