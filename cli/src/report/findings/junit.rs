//! JUnit XML: a suite for each command, and a case for each finding and each check that passed.

use std::io;

use claimant_workspace::finding::{Finding, Findings, Severity};
use claimant_workspace::project::Workspace;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{account, count, in_repository, on_one_line};
use crate::report::style::abridged;

type Xml = Writer<Vec<u8>>;

pub fn render(workspace: &Workspace, all: &[Findings]) -> String {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    let mut write = || {
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        let suites = xml.create_element("testsuites").with_attribute(("name", "claimant"));
        suites.write_inner_content(|xml| all.iter().try_for_each(|it| suite(xml, workspace, it))).map(drop)
    };
    write().expect("writing to memory cannot fail");
    // XML has no way to hold these two, and the other characters that it bars are already spelt out.
    String::from_utf8_lossy(&xml.into_inner()).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}") + "\n"
}

fn suite(xml: &mut Xml, workspace: &Workspace, findings: &Findings) -> io::Result<()> {
    let Findings { source, found, passed } = findings;
    let failures = count(findings, Severity::Error);
    let counts = [
        ("tests", found.len() + passed.len()),
        ("failures", failures),
        ("errors", 0),
        ("skipped", found.len() - failures),
    ]
    .map(|(name, count)| (name, count.to_string()));
    let cases = |xml: &mut Xml| {
        found.iter().try_for_each(|finding| case(xml, workspace, source, finding))?;
        passed.iter().try_for_each(|name| {
            let names = [("classname", source.as_str()), ("name", &on_one_line(name))];
            xml.create_element("testcase").with_attributes(names).write_empty().map(drop)
        })
    };
    xml.create_element("testsuite")
        .with_attribute(("name", source.as_str()))
        .with_attributes(counts.iter().map(|(name, count)| (*name, count.as_str())))
        .write_inner_content(cases)
        .map(drop)
}

/// What does not fail the run shows as skipped, which is the only other mark that viewers have.
fn case(xml: &mut Xml, workspace: &Workspace, source: &str, finding: &Finding) -> io::Result<()> {
    let place = finding.place.as_ref().map(|place| {
        on_one_line(&format!("{}:{}", in_repository(workspace, &place.file).display(), place.line)) + " "
    });
    // Viewers keep one case of each name.
    let name =
        format!("{}{} ({})", place.unwrap_or_default(), on_one_line(&finding.rule), finding.fingerprint);
    let outcome = |xml: &mut Xml| {
        let (is_failure, message) =
            (finding.severity == Severity::Error, on_one_line(&abridged(&finding.message)));
        // Jenkins's schema gives `skipped` no attribute.
        xml.create_element(if is_failure { "failure" } else { "skipped" })
            .with_attributes(is_failure.then_some(("message", message.as_str())))
            .write_text_content(BytesText::new(&account(finding)))
            .map(drop)
    };
    xml.create_element("testcase")
        .with_attributes([("classname", source), ("name", &name)])
        .write_inner_content(outcome)
        .map(drop)
}
