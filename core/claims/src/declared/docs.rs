//! Claims beside the code: a `Claims:` section, or `@claim` tags, in a function's documentation or above it.

use claimant_contract::Docs;
use claimant_syntax::Remark;
use claimant_workspace::problem::{Place, Problem, Problems};
use claimant_workspace::yaml;

use super::file::{CLAIM_FIELDS, Surface, read_claim};
use crate::claim::Claim;
use crate::mathema;

const HEADING: &str = "Claims:";
const TAG: &str = "@claim";

/// A claim's first line and the deeper ones below it.
struct Entry<'a> {
    line: u32,
    head: &'a str,
    body: &'a [&'a str],
}

/// How sure it is that a text is meant to hold claims.
#[derive(Clone, Copy, PartialEq)]
enum Setting {
    /// A function's own documentation.
    Documentation,
    /// Any other block of text.
    Remark,
    /// Line comments, where an indented or embedded mark belongs to code that is switched off.
    LineComments,
}

/// The lines of a source that may open claims. A file with none need not be parsed.
pub fn marked_lines(source: &str) -> Vec<u32> {
    let has_word = |text: &str| text.contains("laim") || text.contains("LAIM");
    if !has_word(source) {
        return Vec::new();
    }
    let is_marked = |line: &str| {
        let words = line.trim_start_matches(|c: char| c == 'r' || !c.is_alphabetic());
        line.contains(TAG) || is_heading(words) || !inline_heads(line).is_empty()
    };
    let lines = (1..).zip(source.lines());
    lines.filter(|(_, line)| has_word(line) && is_marked(line)).map(|(number, _)| number).collect()
}

/// `path` is the source file as reports name it.
pub fn parse(path: &str, docs: &Docs, surface: &Surface<'_>, problems: &mut Problems) -> Vec<Claim> {
    let lines: Vec<_> = docs.text.lines().collect();
    read(path, &entries(&lines, docs.line, surface.function, Setting::Documentation), surface, problems)
}

/// The claims in a remark that is no function's documentation. `surface` is that of the function below it, if any.
pub fn parse_remark(
    path: &str,
    remark: &Remark,
    surface: Option<&Surface<'_>>,
    problems: &mut Problems,
) -> Vec<Claim> {
    let lines: Vec<_> = remark.docs.text.lines().collect();
    let setting = if remark.is_run { Setting::LineComments } else { Setting::Remark };
    let entries = entries(&lines, remark.docs.line, surface.map_or("f", |it| it.function), setting);
    if let Some(surface) = surface {
        return read(path, &entries, surface, problems);
    }
    problems.0.extend(entries.first().map(|entry| {
        let problem = Place::new(path, entry.line).problem("this claim belongs to no function that can be called");
        problem.help(
            "put it in the documentation of a top-level function or a method, or in a comment just above one; \
             a nested function must first move to the top level",
        )
    }));
    Vec::new()
}

fn read(path: &str, entries: &[Entry<'_>], surface: &Surface<'_>, problems: &mut Problems) -> Vec<Claim> {
    let grammar = if entries.iter().any(Entry::is_mathemas) { mathema::GRAMMAR } else { surface.grammar };
    let surface = &Surface { grammar, ..*surface };
    entries.iter().filter_map(|entry| problems.note(entry.read(path, surface))).flatten().collect()
}

fn entries<'a>(lines: &'a [&'a str], first_line: u32, function: &str, setting: Setting) -> Vec<Entry<'a>> {
    let is_documentation = setting == Setting::Documentation;
    let mut entries: Vec<Entry<'_>> = Vec::new();
    let mut in_example = false;
    for (at, line) in lines.iter().enumerate() {
        let (text, number) = (line.trim(), first_line + at as u32);
        in_example ^= text.starts_with("```");
        let is_read = entries.last().is_some_and(|last| number <= last.line + last.body.len() as u32);
        let is_switched_off = setting == Setting::LineComments
            && (indent(line) > 0 || !text.starts_with(|c: char| c == '@' || c.is_alphabetic()));
        if is_read || is_switched_off || (in_example && !is_documentation) {
            continue;
        }
        let entry = |head| Entry { line: number, head, body: below_tag(&lines[at..]) };
        let below = |skipped: usize| section(&lines[at + 1 + skipped..], number + 1 + skipped as u32);
        let heads = inline_heads(text);
        if is_heading(text) {
            let section = below(usize::from(lines.get(at + 1).is_some_and(|next| is_underline(next))));
            let is_usual = is_documentation && text == HEADING;
            // Prose has claims too: those of a token, or of an insurance policy.
            if section.iter().any(|entry| {
                entry.is_evident(function) || (is_usual && (entry.mentions(function) || entry.is_mathemas()))
            }) {
                entries.extend(section);
            }
        } else if let Some(head) = text.strip_prefix(TAG).filter(|head| head.starts_with([' ', '\t'])) {
            let heads = head.split(" @claim ").map(str::trim);
            entries.extend(
                heads.map(entry).filter(|it| is_documentation || it.is_named() || it.is_evident(function)),
            );
        } else {
            let before = entries.len();
            entries.extend(heads.into_iter().map(entry).filter(|entry| entry.is_evident(function)));
            if let Some(last) = entries[before..].last() {
                let more = below(last.body.len()).into_iter();
                entries.extend(
                    more.take_while(|it| it.is_evident(function) && inline_heads(it.head).is_empty()),
                );
            }
        }
    }
    entries
}

/// `Claims:` or `Claim:` in any case, also as a title of Markdown or numpydoc.
fn is_heading(text: &str) -> bool {
    let word = text.trim_matches(['#', '*', ':', ' ', '\t']);
    word.eq_ignore_ascii_case("claims") || word.eq_ignore_ascii_case("claim")
}

fn is_underline(line: &str) -> bool {
    line.trim().len() >= 3 && line.trim().chars().all(|c| "-=~".contains(c))
}

/// What follows each tag or heading within a line, if it has a claim's shape.
fn inline_heads(line: &str) -> Vec<&str> {
    let lower = line.to_ascii_lowercase();
    let mut marks: Vec<_> = ["@claim ", "claims: ", "claim: "]
        .into_iter()
        .flat_map(|mark| lower.match_indices(mark).map(|(at, mark)| at..at + mark.len()))
        .filter(|mark| !line[..mark.start].ends_with(|c: char| c.is_alphanumeric() || "_`".contains(c)))
        .collect();
    marks.sort_by_key(|mark| mark.start);
    let ends = marks.iter().skip(1).map(|mark| mark.start).chain([line.len()]);
    let heads = marks.iter().zip(ends).filter_map(|(mark, end)| line.get(mark.end..end)).map(str::trim);
    heads.filter(|head| name_and_rest(head).is_some() || head.starts_with("f(")).collect()
}

/// The name, its route, and what follows the colon.
fn name_and_rest(head: &str) -> Option<((&str, Option<&str>), &str)> {
    let (name, rest) = head.strip_prefix("- ").unwrap_or(head).split_once(':')?;
    let (name, route) = without_route(name);
    let is_name = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    (is_name && !rest.starts_with(':')).then_some(((name, route), rest))
}

fn calls(line: &str, name: &str) -> bool {
    line.match_indices(&format!("{name}("))
        .any(|(at, _)| !line[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_'))
}

/// The first paragraph, as one line.
pub fn summary(docs: &Docs) -> Option<String> {
    let lines = docs.text.lines().map(str::trim).skip_while(|line| line.is_empty());
    let summary: Vec<_> =
        lines.take_while(|line| !line.is_empty() && !line.starts_with('@') && !is_heading(line)).collect();
    (!summary.is_empty()).then(|| summary.join(" "))
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn is_field(line: &str) -> bool {
    line.trim_start().split_once(':').is_some_and(|(name, _)| CLAIM_FIELDS.contains(&name))
}

fn deeper<'a>(lines: &'a [&'a str], belongs: impl Fn(&str) -> bool) -> &'a [&'a str] {
    let length = lines[1..].iter().take_while(|line| !line.trim().is_empty() && belongs(line)).count();
    &lines[1..=length]
}

fn below_tag<'a>(lines: &'a [&'a str]) -> &'a [&'a str] {
    deeper(lines, |line| {
        !line.trim_start().starts_with('@') && (indent(line) > indent(lines[0]) || is_field(line))
    })
}

/// The entries under a heading, which all start at the indentation of the first.
fn section<'a>(lines: &'a [&'a str], first_line: u32) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    let mut level = None;
    let mut at = 0;
    while let Some(line) = lines.get(at) {
        let head = line.trim();
        let mut length = 1;
        if !head.is_empty() {
            let is_entry = head.contains(": ")
                || (head.ends_with(':') && lines.get(at + 1).is_some_and(|next| is_field(next)));
            let level = *level.get_or_insert(indent(line));
            if indent(line) < level || head.starts_with('@') || (level == 0 && !is_entry) {
                break;
            }
            let body = deeper(&lines[at..], |next| indent(next) > indent(line));
            entries.push(Entry { line: first_line + at as u32, head, body });
            length += body.len();
        }
        at += length;
    }
    entries
}

impl Entry<'_> {
    fn is_mathemas(&self) -> bool {
        self.head.split_once(':').is_some_and(|(name, statement)| {
            without_route(name).1.is_some() || mathema::files::is_unmistakable(statement)
        })
    }

    fn is_named(&self) -> bool {
        name_and_rest(self.head).is_some()
    }

    /// Whether it can hardly be prose, wherever it stands.
    fn is_evident(&self, function: &str) -> bool {
        let compares = |line: &str| {
            line.contains('(') && [" == ", " != ", " <= ", " >= "].iter().any(|it| line.contains(it))
        };
        let states = |line: &&str| calls(line, "f") || calls(line, function) || compares(line);
        if self.is_named() {
            [self.head].iter().chain(self.body).any(states)
        } else {
            self.head.starts_with("f(") && compares(self.head)
        }
    }

    fn mentions(&self, function: &str) -> bool {
        let states = |line: &str| {
            ["self.", "==", "<=", ">=", "statement:", "property:"].iter().any(|mark| line.contains(mark))
        };
        [self.head]
            .iter()
            .chain(self.body)
            .any(|line| calls(line, "f") || calls(line, function) || states(line))
    }

    /// Rewrites the entry as a claims file would have it, line for line, so that errors keep their places.
    fn read(&self, path: &str, surface: &Surface<'_>) -> Result<Vec<Claim>, Problem> {
        let place = Place::new(path, self.line);
        let ((name, route), rest) = name_and_rest(self.head)
            .ok_or_else(|| place.problem("this claim has no name").help("write it as `name: statement`"))?;
        let wrapped = self.body.iter().take_while(|line| !is_field(line) && !looks_like_field(line)).count();
        let (continuation, fields) = self.body.split_at(wrapped);
        let statement =
            [rest].iter().chain(continuation).map(|line| line.trim()).collect::<Vec<_>>().join(" ");
        let margin = fields.first().map_or(0, |line| indent(line));
        let fields: Vec<_> =
            fields.iter().map(|line| &line[line.floor_char_boundary(margin.min(indent(line)))..]).collect();
        let quoted = |text: &str| serde_json::Value::from(text.trim()).to_string();
        let opening = match name {
            "name" if fields.iter().any(|line| line.starts_with("statement:")) => {
                format!("name: {statement}")
            }
            _ if statement.trim().is_empty() => format!("name: {}", quoted(name)),
            _ => {
                let route = route.unwrap_or("null");
                format!("<<: {{name: {}, statement: {}, route: {route}}}", quoted(name), quoted(&statement))
            }
        };
        let text = format!("{opening}{}{}", "\n".repeat(wrapped + 1), fields.join("\n"));
        let documents = yaml::parse(path, &text, self.line)?;
        documents.first().map_or(Ok(Vec::new()), |claim| read_claim(claim, surface))
    }
}

/// A misspelt field must be reported as one, not read as more of the statement.
fn looks_like_field(line: &str) -> bool {
    line.trim_start().split_once(": ").is_some_and(|(name, _)| name.chars().all(|c| c.is_ascii_lowercase()))
}

/// mathema lets a route follow the name: `grows [probe]`.
fn without_route(name: &str) -> (&str, Option<&str>) {
    let routed = name.strip_suffix(']').and_then(|name| name.split_once('['));
    let routed = routed.filter(|(_, route)| ["probe", "derive", "best"].contains(route));
    routed.map_or((name, None), |(name, route)| (name.trim_end(), Some(route)))
}
