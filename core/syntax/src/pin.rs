//! How a language spells a test of what a call does today.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use claimant_contract::{Call, Definition, Import, Raised, Symbol, Value};
use serde::{Deserialize, Serialize};

use crate::{Index, Language, Node};

pub trait Pinner: Send + Sync {
    /// The value of an expression that is written out in full.
    fn literal(&self, node: Node<'_>) -> Option<Value>;

    /// The node as a call, if it is one.
    fn call<'t>(&self, node: Node<'t>) -> Option<WrittenCall<'t>>;

    /// Whether a parameter of this file has a type even where none is written, so that its values cannot be guessed.
    fn infers_types(&self, _file: &str) -> bool {
        false
    }

    /// The value as an expression, if it has a spelling.
    fn spell(&self, value: &Value, style: &Style<'_>) -> Option<String>;

    /// What the original passes and the other does not. None if a value has no spelling, or no assertion can tell.
    fn assertion(&self, fact: &Fact<'_>, style: &Style<'_>) -> Option<Assertion>;

    /// Where the project's test runner would find new tests of the style's subject.
    fn file(&self, style: &Style<'_>) -> String;

    /// The text of that file with the tests added. Nothing that it holds is changed.
    fn extend(&self, text: &str, tests: &[Test<'_>], style: &Style<'_>) -> String;
}

/// What the name of each new file holds.
pub const MARK: &str = "pinned";

/// What the first comment of a new file says.
pub const PREFACE: &str =
    "These tests record what the code does today, right or wrong. Review each before you keep it.";

pub struct WrittenCall<'t> {
    /// The last part of the callee's name.
    pub name: &'t str,
    /// Each with its keyword, if it has one.
    pub arguments: Vec<(Option<&'t str>, Node<'t>)>,
}

/// A call on which two versions of the code part ways.
pub struct Fact<'a> {
    /// If its site has an `after`, what is looked at is that argument rather than the result.
    pub call: &'a Call,
    /// The fields that lead from there to the values below.
    pub fields: &'a [String],
    pub original: Result<&'a Value, &'a Raised>,
    /// None if it neither returns nor raises.
    pub other: Option<Result<&'a Value, &'a Raised>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Assertion {
    /// One or more lines, not indented.
    pub code: String,
    pub needs: BTreeSet<Need>,
}

/// What an assertion needs to have imported.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Need {
    /// A module of the language's library or of the test framework.
    Module(String),
    /// A name that a file of the project exports, and what it is called in the test.
    Name { file: String, exported: String, local: String },
}

pub struct Test<'a> {
    /// The name of what it calls.
    pub subject: &'a str,
    pub assertion: &'a Assertion,
}

/// How a project writes the tests of one file.
#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub index: &'a Index,
    pub framework: Option<&'a str>,
    /// The file that is tested.
    pub subject: &'a str,
    /// The test file that new ones are modelled on.
    pub model: Option<&'a str>,
    /// The model's text, else the subject's.
    pub sample: &'a str,
    pub quote: char,
    /// None if the sample has no indented line.
    pub indent: Option<&'a str>,
}

impl<'a> Style<'a> {
    pub fn of(
        index: &'a Index,
        language: &dyn Language,
        subject: &'a str,
        framework: Option<&'a str>,
    ) -> Self {
        let model = model_for(index, language, subject);
        let sample = index.text(model.unwrap_or(subject)).unwrap_or_default();
        let openings =
            |quote: char| ["(", " ", "["].map(|it| sample.matches(&format!("{it}{quote}")).count());
        let is_single = openings('\'').iter().sum::<usize>() > openings('"').iter().sum();
        let margins =
            sample.lines().filter(|line| !line.trim_start().starts_with('*') && !line.trim().is_empty());
        let indent =
            margins.map(|line| &line[..line.len() - line.trim_start().len()]).find(|it| !it.is_empty());
        Self { index, framework, subject, model, sample, quote: if is_single { '\'' } else { '"' }, indent }
    }

    /// Where new tests of this name go: where an earlier run put them, else in `folder`, which ends with a slash.
    pub fn place(&self, language: &dyn Language, folder: &str, name: &str) -> String {
        let mut files = self.index.sources(language.name()).map(|(file, _)| file);
        let earlier = files.find(|file| file.rsplit('/').next() == Some(name));
        earlier.map_or_else(|| format!("{folder}{name}"), str::to_owned)
    }

    /// What a symbol of the project is, and the lines that define it.
    pub fn definition(&self, symbol: &Symbol) -> Option<(Definition, String)> {
        let located = self.index.find_from(symbol.file.as_ref()?, &symbol.name)?;
        let span = located.definition.span;
        let lines = self.index.text(&located.file)?.lines().take(span.end_line as usize);
        let lines: Vec<_> = lines.skip(span.line as usize - 1).collect();
        Some(((*located.definition).clone(), lines.join("\n")))
    }

    /// The public class of this name, as the subject sees it or else anywhere in the project.
    pub fn class(&self, name: &str) -> Option<Symbol> {
        let only = |found: Vec<_>| <[_; 1]>::try_from(found).ok().map(|[only]| only);
        let found = self.index.find_from(self.subject, name).or_else(|| only(self.index.find(name)))?;
        (!found.definition.private).then(|| found.symbol())
    }
}

/// The file of tests that is closest to the subject: one that imports it, is named after it, and shares its folders.
fn model_for<'a>(index: &'a Index, language: &dyn Language, subject: &str) -> Option<&'a str> {
    let module = index.module_of(subject).unwrap_or_default();
    let stem = module.rsplit('.').next().unwrap_or_default();
    let is_written = |file: &str| !file.rsplit('/').next().is_some_and(|name| name.contains(MARK));
    let files =
        || index.sources(language.name()).filter(|(file, _)| language.is_test(file) && is_written(file));
    let imports_it = |(file, source): &(&str, &str)| {
        let leads_there = |import: &Import| index.resolve(file, &import.from).as_deref() == Some(subject);
        source.contains(stem) && index.file(file).is_ok_and(|file| file.imports.iter().any(leads_there))
    };
    let defines_tests = |(file, source): &(&str, &str)| {
        language.parse(file, source).is_some_and(|tree| !language.test_cases(file, &tree).is_empty())
    };
    let folders: Vec<_> = subject.rsplit('/').skip(1).collect();
    let mut ranked: Vec<_> = files().collect();
    ranked.sort_by_cached_key(|test| {
        let (folder, name) = test.0.rsplit_once('/').unwrap_or(("", test.0));
        let (imports, shared) =
            (imports_it(test), folder.split('/').filter(|it| folders.contains(it)).count());
        Reverse((imports, imports && name.contains(stem), shared))
    });
    ranked.into_iter().find(defines_tests).map(|(file, _)| file)
}

/// Each line of the code behind a margin.
pub fn indented(code: &str, margin: &str) -> String {
    code.lines().map(|line| format!("{margin}{line}\n")).collect()
}

/// The first of `name(1)`, `name(2)` and so on that the text does not hold.
pub fn unused(text: &str, name: impl Fn(usize) -> String) -> String {
    (1..).map(name).find(|name| !text.contains(name)).expect("a text is finite")
}

/// The text with more lines after the last of its statements that `is_import` accepts.
pub fn after_imports(
    text: &str,
    root: Node<'_>,
    is_import: impl Fn(Node<'_>) -> bool,
    lines: &str,
) -> String {
    let statements = || root.named_children();
    let at = match statements().take_while(|statement| is_import(*statement)).last() {
        Some(last) => text[last.bytes().end..].find('\n').map_or(text.len(), |at| last.bytes().end + at + 1),
        None => statements().next().map_or(text.len(), |first| first.bytes().start),
    };
    [&text[..at], lines, &text[at..]].concat()
}
