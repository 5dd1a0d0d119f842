//! Reads a file of tests, or of claims, for its sites.

use claimant_claims::declared::file::is_claims_file;
use claimant_languages::Adapters;
use claimant_syntax::Language;
use claimant_syntax::cases::TestCase;
use claimant_workspace::yaml::{self, Node};

use crate::finding::Reason;
use crate::name::Name;
use crate::sites::{Candidate, Prover, Scan, lines};
use crate::tags::Comment;

pub(crate) fn language_of<'a>(adapters: &'a Adapters, file: &str) -> Option<&'a dyn Language> {
    adapters.0.iter().map(|adapter| &*adapter.syntax).find(|language| language.owns(file))
}

/// None for a file with nothing that looks like a tag, which is not parsed. `and_counts` makes an `AND` one.
pub(crate) fn scan(adapters: &Adapters, file: &Name, source: String, and_counts: bool) -> Option<Scan> {
    let mut comments = source.lines().filter_map(Comment::read);
    comments.find(|&comment| comment.is_tag() || and_counts && comment == Comment::And)?;
    let scan = if is_claims_file(file) {
        of_claims(file, &source)
    } else {
        of_tests(language_of(adapters, file)?, file, &source)?
    };
    Some(Scan { source, ..scan })
}

fn of_tests(language: &dyn Language, file: &Name, source: &str) -> Option<Scan> {
    let sketch = language.sketch(file, source);
    let tree = language.parse(file, sketch.as_ref().map_or(source, |it| &it.source))?;
    let lines: Vec<_> = source.split('\n').collect();
    let alone = |(text, line): (&str, u32)| {
        let whole = lines.get(line as usize - 1).filter(|whole| whole.trim() == text.trim())?;
        Some((Comment::read(whole)?, line))
    };
    let sketched = sketch.iter().flat_map(|it| it.comments.iter().copied());
    let comments: Vec<_> = tree.comment_texts().chain(sketched).filter_map(alone).collect();
    let candidates = language.test_cases(file, &tree).into_iter().map(of_test).collect();
    let mut scan = Scan::of(file.clone(), &comments, candidates);
    if let Some(line) = language.syntax_error(file, &tree) {
        scan.findings.clear();
        let why = match tree.too_deep() {
            Some(_) => &format!("the tests of this file cannot be read: {}", claimant_syntax::TOO_DEEP),
            None => "this file has a syntax error, so its tests cannot be read",
        };
        scan.refuse(Reason::SyntaxError, line, why);
    }
    Some(scan)
}

fn of_test(case: TestCase<'_>) -> Candidate {
    Candidate {
        own_line: case.own_line(),
        statements: case.statements,
        subject: None,
        prover: Prover {
            name: case.name,
            span: case.span,
            function: None,
            verdict: None,
            obstacle: case.is_skipped.then(|| "its test is skipped".to_owned()),
            caveat: case.caveat,
        },
    }
}

fn of_claims(file: &Name, source: &str) -> Scan {
    let text: Vec<_> = source.split('\n').collect();
    let comment = |(line, number)| Some((Comment::read(line)?, number));
    let comments: Vec<_> = text.iter().copied().zip(1..).filter_map(comment).collect();
    match yaml::parse(file, source, 1) {
        Ok(documents) => {
            let entries = documents.iter().flat_map(|document| document.entries("").unwrap_or_default());
            let claims = entries.flat_map(|(key, entry)| {
                let claims = field(entry, "claims").map_or(&[][..], Node::one_or_many);
                claims.iter().filter_map(|claim| of_claim(key, claim, &text))
            });
            Scan::of(file.clone(), &comments, claims.collect())
        }
        Err(problem) => {
            let mut scan = Scan { findings: Vec::new(), ..Scan::of(file.clone(), &comments, Vec::new()) };
            scan.refuse(Reason::SyntaxError, problem.place.map_or(1, |place| place.line), &problem.message);
            scan
        }
    }
}

/// A claim lasts as long as the lines are indented further than its first.
fn of_claim(key: &Node, claim: &Node, text: &[&str]) -> Option<Candidate> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let (first, rest) = text.get(claim.line as usize - 1..)?.split_first()?;
    let written = rest.iter().zip(claim.line + 1..);
    let written = written.filter(|(line, _)| !line.trim().is_empty() && Comment::read(line).is_none());
    let last = written.take_while(|(line, _)| indent(line) > indent(first)).last();
    Some(Candidate {
        own_line: claim.line,
        statements: Vec::new(),
        subject: Some(lines(key.line, key.line)).filter(|_| key.line < claim.line),
        prover: Prover {
            name: field(claim, "name")?.text("").ok()?.trim().to_owned(),
            span: lines(claim.line, last.map_or(claim.line, |(_, line)| line)),
            function: Some(key.text("").ok()?.trim().to_owned()),
            verdict: None,
            obstacle: Some("its claim is not one of this workspace's".to_owned()),
            caveat: None,
        },
    })
}

fn field<'a>(mapping: &'a Node, name: &str) -> Option<&'a Node> {
    let entries = mapping.entries("").ok()?;
    entries.iter().find(|(key, _)| key.text("").is_ok_and(|key| key == name)).map(|(_, value)| value)
}
