//! Reads comments into tags and steps.

use claimant_contract::Span;
use serde::Serialize;

use crate::name::{Name, trim};

const KEYWORDS: [&str; 3] = ["GIVEN", "WHEN", "THEN"];

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Step {
    pub keyword: &'static str,
    pub text: String,
    pub line: u32,
}

/// A line comment that is alone on its line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Comment<'a> {
    Capability(&'a str),
    Requirement(&'a str),
    Scenario(&'a str),
    Step(&'static str, &'a str),
    And,
    Prose(&'a str),
}

impl<'a> Comment<'a> {
    /// None unless the line starts with `//` or `#`.
    pub fn read(line: &'a str) -> Option<Self> {
        let line = trim(line);
        let text = trim(["/// ", "//! ", "//", "#"].iter().find_map(|mark| line.strip_prefix(mark))?);
        let after = |tag: &str| text.strip_prefix(tag).map(trim);
        let after_word = |word: &str| {
            let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
            text.strip_prefix(word).filter(|rest| !rest.starts_with(is_in_word)).map(trim)
        };
        let comment = (after("Capability:").map(Self::Capability))
            .or_else(|| after("Requirement:").map(Self::Requirement))
            .or_else(|| after("Scenario:").map(Self::Scenario))
            .or_else(|| after_word("AND").map(|_| Self::And))
            .or_else(|| KEYWORDS.iter().find_map(|word| Some(Self::Step(word, after_word(word)?))));
        Some(comment.unwrap_or(Self::Prose(if line == "///" { "" } else { text })))
    }

    pub fn is_tag(self) -> bool {
        matches!(self, Self::Capability(_) | Self::Requirement(_) | Self::Scenario(_))
    }
}

/// Comments on lines that follow each other.
#[derive(Debug, Default)]
pub(crate) struct Run {
    pub span: Span,
    pub requirement: Option<Name>,
    pub scenario: Option<Name>,
    /// The line of its first `Requirement:` or `Scenario:`.
    pub tag_line: Option<u32>,
    pub steps: Vec<Step>,
    pub and_lines: Vec<u32>,
}

impl Run {
    pub fn all(comments: &[(Comment<'_>, u32)]) -> Vec<Self> {
        comments.chunk_by(|earlier, later| later.1 == earlier.1 + 1).map(Self::read).collect()
    }

    fn read(comments: &[(Comment<'_>, u32)]) -> Self {
        let span = Span { line: comments[0].1, end_line: comments[comments.len() - 1].1 };
        let (mut run, mut is_in_step) = (Self { span, ..Self::default() }, false);
        for &(comment, line) in comments {
            match comment {
                Comment::Requirement(name) => run.requirement = Some(name.into()),
                Comment::Scenario(name) => run.scenario = Some(name.into()),
                Comment::Step(keyword, text) => run.steps.push(Step { keyword, text: text.to_owned(), line }),
                Comment::And => run.and_lines.push(line),
                Comment::Capability(_) => {}
                Comment::Prose(more) => {
                    if let Some(step) = run.steps.last_mut().filter(|_| is_in_step && !more.is_empty()) {
                        step.text.extend([if step.text.is_empty() { "" } else { " " }, more]);
                    }
                    continue;
                }
            }
            is_in_step = matches!(comment, Comment::Step(..));
            if matches!(comment, Comment::Requirement(_) | Comment::Scenario(_)) {
                run.tag_line.get_or_insert(line);
            }
        }
        run
    }

    pub fn tags(&self) -> Option<(Name, Name)> {
        self.requirement.clone().zip(self.scenario.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn runs(text: &str) -> Vec<Run> {
        let read = |(line, number)| Some((Comment::read(line)?, number));
        Run::all(&text.lines().zip(1..).filter_map(read).collect::<Vec<_>>())
    }

    #[test]
    fn a_keyword_is_a_whole_word_and_a_tag_closes_a_step() {
        let run = &runs("# GIVEN: a\n# WHENEVER b\n# ANDROID\n# Scenario: s\n# lost\n# AND\n# lost")[0];
        assert_eq!(run.steps, [Step { keyword: "GIVEN", text: ": a WHENEVER b ANDROID".into(), line: 1 }]);
        assert_eq!((&run.scenario, &run.and_lines), (&Some("s".into()), &vec![6]));
    }

    #[test]
    fn steps_survive_any_wrapping_in_any_comment_style() {
        let words = ["a", "é😀", "//", "#", "given", "THENx", "Scenario", "\"q\"", "AND_"];
        for seed in 0..300 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mark = random.choice(["//", "  // ", "\t/// ", "# ", "#"]).unwrap();
            let (mut text, mut expected) = (format!("{mark}Scenario:  s \n"), Vec::new());
            for _ in 0..random.usize(..5) {
                let keyword = random.choice(KEYWORDS).unwrap();
                let said: Vec<_> = (0..random.usize(..6)).filter_map(|_| random.choice(words)).collect();
                text += &format!("{mark}{keyword}");
                for word in &said {
                    text += &if random.bool() { format!(" {word}") } else { format!(" \n{mark}  {word}") };
                }
                text += "\n";
                expected.push((keyword, said.join(" ")));
            }
            let [run] = &runs(&format!("{text}{mark}Requirement:r"))[..] else { panic!("{text}") };
            let steps: Vec<_> = run.steps.iter().map(|step| (step.keyword, step.text.clone())).collect();
            assert_eq!((steps, run.tags()), (expected, Some(("r".into(), "s".into()))), "{text}");
        }
    }
}
