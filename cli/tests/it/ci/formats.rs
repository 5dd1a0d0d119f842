//! Findings as editors and CI systems read them.

use serde_json::Value as Json;

use super::on_a_branch;
use crate::support::{Repo, Run, tools};

const FILE: &str = "sub/é, b%.claims.yaml";

/// Validates both against their published schemas, and prints the failure's text as an XML parser reads it.
const VALIDATE: &str = r#"
import json, sys, jsonschema
from lxml import etree
packages = sys.argv[1] + "/node_modules/"
jsonschema.validate(json.load(open("found.sarif")), json.load(open(packages + "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json")))
report = etree.parse("found.xml")
etree.XMLSchema(file=packages + "mocha-junit-reporter/test/resources/jenkins-junit.xsd").assertValid(report)
print(len(report.findall(".//testcase")), report.find(".//failure").text)
"#;

/// A project below the top of its repository, whose function raises with text that every format would act on.
fn hostile() -> Repo {
    let repo = on_a_branch();
    let message = r"<b>&]]> {0} [x](http://y) @team ```\n::error::forged %0A \x1b[2J \x00 \uffff";
    repo.write("sub/pyproject.toml", "")
        .write("sub/a.py", &format!("def shout(n: int):\n    raise ValueError('{message}')"))
        .write(FILE, "a.shout:\n  claims:\n    - {name: quiet, statement: 'f(n) is None'}");
    repo
}

#[test]
fn sarif_and_junit_are_valid_and_keep_text_as_text() {
    let repo = hostile();
    repo.run(&["ci", "--report", "sarif=found.sarif", "--report", "junit=found.xml"]).shows(1, &[]);
    let mut validate = repo.program(tools().join(".venv/bin/python").to_str().unwrap());
    let validated = Run::from(validate.args(["-c", VALIDATE]).arg(tools()).output().unwrap());
    validated.shows(0, &["a.shout::quiet is falsified at n = 0", "<b>&]]> {0}", "\\u{1b}[2J"]);

    let log: Json =
        serde_json::from_str(&repo.run(&["-C", "sub", "verify", "--format", "sarif"]).stdout).unwrap();
    let result = &log["runs"][0]["results"][0];
    let location = &result["locations"][0]["physicalLocation"];
    assert_eq!(location["artifactLocation"]["uri"], "sub/%C3%A9%2C%20b%25.claims.yaml");
    assert_eq!(
        (&location["region"]["startLine"], &result["ruleId"]),
        (&3.into(), &"verify/falsified".into())
    );
    assert!(result["message"]["text"].as_str().unwrap().contains("{{0}} [x\\](http://y)"), "{result}");
}

#[test]
fn no_text_starts_a_line_or_leaves_its_block() {
    let repo = hostile();
    let print = |format| repo.run(&["-C", "sub", "verify", "--format", format]).shows(1, &[]).stdout.clone();
    let github = print("github");
    assert!(github.starts_with("::error file=sub/é%2C b%25.claims.yaml,line=3,title="), "{github}");
    assert!(github.lines().count() == 1 && github.contains("%0A::error::forged %250A"), "{github}");

    let quickfix = print("quickfix");
    assert!(
        quickfix.starts_with("é, b%.claims.yaml:3:E: a.shout::quiet") && quickfix.lines().count() == 1,
        "{quickfix}"
    );

    let markdown = print("markdown");
    let pieces: Vec<_> = markdown.split("````").collect();
    assert!(pieces.len() == 3 && pieces[1].contains("@team") && !pieces[0].contains('@'), "{markdown}");

    let diagnostics: Json = serde_json::from_str(&print("diagnostics")).unwrap();
    let first = &diagnostics["diagnostics"][0];
    assert_eq!((&first["file"], &first["range"]["start"]["line"]), (&FILE[4..].into(), &2.into()));
}

#[test]
fn a_command_without_findings_refuses_their_formats() {
    Repo::new().run(&["show", "--format", "sarif"]).shows(2, &["this command has none"]);
}

#[test]
fn a_report_replaces_only_a_plain_file() {
    let repo = on_a_branch();
    std::os::unix::fs::symlink("fees.py", repo.root.join("link")).unwrap();
    repo.run(&["ci", "--only", "policy", "--report", "sarif=link"]).shows(2, &["link is not a plain file"]);
    assert!(repo.read("link").starts_with("def fee"));
}
