//! YAML that people write, read with the line of everything in it. Scalars stay text until their use is known.

mod bulk;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use claimant_contract::{BigInt, Value};
use saphyr_parser::{Event, Parser, ScalarStyle, Tag};

use self::bulk::Bulk;
pub use self::bulk::refuse_excess;
use crate::problem::{Place, Problem, did_you_mean};

const MAX_DEPTH: usize = 40;
const MAX_TIMEOUT_SECONDS: f64 = 86_400.0;

#[derive(Clone, Debug)]
pub struct Node {
    pub content: Content,
    pub line: u32,
    /// In full: `!own`, or `tag:yaml.org,2002:set` for `!!set`.
    pub tag: Option<Arc<str>>,
    file: Arc<str>,
    depth: usize,
}

#[derive(Clone, Debug)]
pub enum Content {
    Scalar {
        text: Arc<str>,
        plain: bool,
    },
    Sequence(Arc<[Node]>),
    /// With merge keys applied.
    Mapping(Arc<[(Node, Node)]>),
}

/// The documents of `text`, which starts at `first_line` of `file`.
pub fn parse(file: &str, text: &str, first_line: u32) -> Result<Vec<Node>, Problem> {
    refuse_conflict_markers(file, text)?;
    let file: Arc<str> = file.into();
    let line_of = |line: usize| first_line + line.saturating_sub(1) as u32;
    let spell = |tag: Option<Cow<'_, Tag>>| tag.map(|tag| format!("{}{}", tag.handle, tag.suffix).into());
    let mut anchors: HashMap<usize, Node> = HashMap::new();
    let mut open: Vec<(usize, u32, _, Vec<Node>)> = Vec::new();
    let (mut documents, mut bulk) = (Vec::new(), Bulk::default());
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| {
            Place::new(&file, line_of(error.marker().line()))
                .problem(format!("this is not valid YAML: {}", error.info()))
                .help(syntax_advice(text))
        })?;
        let line = line_of(span.start.line());
        let here = |message: &str| Place::new(&file, line).problem(message);
        bulk.add(&event).map_err(here)?;
        let (anchor, node) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                let plain = style == ScalarStyle::Plain && tag.is_none();
                let content = Content::Scalar { text: text.into(), plain };
                (anchor, Node { content, line, tag: spell(tag), file: file.clone(), depth: 0 })
            }
            Event::Alias(anchor) => {
                (0, anchors.get(&anchor).ok_or_else(|| here("this alias refers to itself"))?.clone())
            }
            Event::SequenceStart(anchor, tag) | Event::MappingStart(anchor, tag)
                if open.len() < MAX_DEPTH =>
            {
                open.push((anchor, line, spell(tag), Vec::new()));
                continue;
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                return Err(here("this nests more than 40 levels deep"));
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some((anchor, line, tag, items)) = open.pop() else { continue };
                let depth = 1 + items.iter().map(|item| item.depth).max().unwrap_or(0);
                if depth > MAX_DEPTH {
                    return Err(here("with its aliases expanded, this nests more than 40 levels deep"));
                }
                let content = if event == Event::MappingEnd {
                    mapping(items)?
                } else {
                    Content::Sequence(items.into())
                };
                (anchor, Node { content, line, tag, file: file.clone(), depth })
            }
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, node.clone());
        }
        open.last_mut().map_or(&mut documents, |(.., items)| items).push(node);
    }
    Ok(documents)
}

fn syntax_advice(text: &str) -> String {
    match text.lines().position(|line| line.contains(":\u{a0}") || line.trim_start_matches(' ').starts_with('\u{a0}')) {
        Some(index) => format!("line {} has a no-break space; make it an ordinary one", index + 1),
        None if text.starts_with("```") => "remove the lines of ``` round it".into(),
        None => "indent with spaces, and put quotes round a statement or a domain that holds `:`, `#`, `,` or brackets".into(),
    }
}

pub fn refuse_conflict_markers(file: &str, text: &str) -> Result<(), Problem> {
    match text.lines().position(|line| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>")) {
        Some(index) => Err(Place::new(file, index as u32 + 1)
            .problem("this is a git conflict marker")
            .help("finish the merge; in a record, keep the claims and pins of both sides")),
        None => Ok(()),
    }
}

fn mapping(items: Vec<Node>) -> Result<Content, Problem> {
    let (mut entries, mut merged, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    let mut items = items.into_iter();
    while let (Some(key), Some(value)) = (items.next(), items.next()) {
        match &key.content {
            Content::Scalar { text, plain: true } if &**text == "<<" => {
                merged.extend_from_slice(value.one_or_many())
            }
            Content::Scalar { text, .. } if !seen.insert(key.to_value()) => {
                return Err(key
                    .problem(format!("`{text}` appears twice in one mapping"))
                    .help("merge the two into one"));
            }
            _ => entries.push((key, value)),
        }
    }
    for source in merged {
        entries.extend(
            source
                .entries("what `<<` merges")?
                .iter()
                .filter(|(key, _)| seen.insert(key.to_value()))
                .cloned(),
        );
    }
    Ok(Content::Mapping(entries.into()))
}

/// Each reader takes `what`, which names the node in an error.
impl Node {
    pub fn place(&self) -> Place {
        Place::new(&self.file, self.line)
    }

    pub fn problem(&self, message: impl Into<String>) -> Problem {
        self.place().problem(message)
    }

    pub fn is_null(&self) -> bool {
        matches!(&self.content, Content::Scalar { text, plain: true } if matches!(&**text, "" | "~" | "null" | "Null" | "NULL"))
    }

    pub fn text(&self, what: &str) -> Result<&str, Problem> {
        match &self.content {
            Content::Scalar { text, .. } if !self.is_null() => Ok(text),
            Content::Scalar { .. } => Err(self.problem(format!("{what} is empty"))),
            _ => Err(self.problem(format!("{what} must be text")).help("put it in quotes")),
        }
    }

    /// One text, or a list of them.
    pub fn texts(&self, what: &str) -> Result<Vec<String>, Problem> {
        self.one_or_many().iter().map(|item| item.text(what).map(str::to_owned)).collect()
    }

    pub fn one_or_many(&self) -> &[Node] {
        match &self.content {
            Content::Sequence(items) => items,
            _ if self.is_null() => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn items(&self, what: &str) -> Result<&[Node], Problem> {
        match &self.content {
            Content::Sequence(items) => Ok(items),
            _ if self.is_null() => Ok(&[]),
            _ => Err(self.problem(format!("{what} must be a list")).help("start each item with `- `")),
        }
    }

    pub fn entries(&self, what: &str) -> Result<&[(Node, Node)], Problem> {
        match &self.content {
            Content::Mapping(entries) => Ok(entries),
            _ if self.is_null() => Ok(&[]),
            _ => Err(self
                .problem(format!("{what} must be a mapping"))
                .help("write each entry as `name: value`")),
        }
    }

    /// The entries that have a value, of a mapping whose keys must be among `known`.
    pub fn fields(&self, what: &str, known: &[&str]) -> Result<Vec<(&str, &Node)>, Problem> {
        let mut fields = Vec::new();
        for (key, value) in self.entries(what)? {
            let name = key.text("a field's name")?;
            if !known.contains(&name) {
                return Err(key
                    .problem(format!(
                        "{what} has no field `{name}`{}",
                        did_you_mean(name, known.iter().copied())
                    ))
                    .help(format!("its fields are {}", known.join(", "))));
            }
            fields.extend((!value.is_null()).then_some((name, value)));
        }
        Ok(fields)
    }

    pub fn count(&self, what: &str, range: RangeInclusive<u64>) -> Result<u64, Problem> {
        let count = self.text(what)?.replace('_', "").parse().ok().filter(|count| range.contains(count));
        count.ok_or_else(|| {
            self.problem(format!("{what} must be a whole number from {} to {}", range.start(), range.end()))
        })
    }

    pub fn flag(&self, what: &str) -> Result<bool, Problem> {
        match self.text(what)?.to_lowercase().as_str() {
            "true" | "yes" => Ok(true),
            "false" | "no" => Ok(false),
            _ => Err(self.problem(format!("{what} must be `true` or `false`"))),
        }
    }

    pub fn seconds(&self, what: &str) -> Result<Duration, Problem> {
        let seconds = self.text(what)?.trim_end_matches('s').parse().ok();
        let seconds = seconds.filter(|seconds| (0.001..=MAX_TIMEOUT_SECONDS).contains(seconds));
        seconds
            .map(Duration::from_secs_f64)
            .ok_or_else(|| self.problem(format!("{what} must be a number of seconds, up to a day")))
    }

    /// As data, by YAML 1.2: `no` is a string, and `1e-9` a number.
    pub fn to_value(&self) -> Value {
        match &self.content {
            _ if self.is_null() => Value::None,
            Content::Scalar { text, plain: true } => typed_scalar(text).unwrap_or_else(|| (&**text).into()),
            Content::Scalar { text, .. } => (&**text).into(),
            Content::Sequence(items) => Value::List(items.iter().map(Self::to_value).collect()),
            Content::Mapping(entries) => {
                Value::Dict(entries.iter().map(|(key, value)| (key.to_value(), value.to_value())).collect())
            }
        }
    }
}

fn typed_scalar(text: &str) -> Option<Value> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    match text.to_lowercase().as_str() {
        "true" => Some(true.into()),
        "false" => Some(false.into()),
        special @ (".inf" | "+.inf" | "-.inf" | ".nan") => {
            special.replace('.', "").parse::<f64>().ok().map(Value::from)
        }
        _ if unsigned.starts_with("0x") => {
            BigInt::parse_bytes(text.replacen("0x", "", 1).as_bytes(), 16).map(Value::Int)
        }
        _ if unsigned.starts_with("0o") => {
            BigInt::parse_bytes(text.replacen("0o", "", 1).as_bytes(), 8).map(Value::Int)
        }
        _ if unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') => {
            let digits = text.replace('_', "");
            digits.parse().map(Value::Int).ok().or_else(|| digits.parse::<f64>().ok().map(Value::from))
        }
        _ => None,
    }
}
