//! The published schemas of `claimant.yaml` and of claims files say what claimant reads.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use crate::support::{Repo, Run, checkout, tools};

const CONFIG: &str = "config.schema.json";
const CLAIMS: &str = "claims.schema.json";

/// Prints each file that its schema refuses.
const VALIDATE: &str = "
import json, sys, jsonschema, yaml
schema = json.load(open(sys.argv[1]))
jsonschema.Draft7Validator.check_schema(schema)
for file in sys.argv[2:]:
    for document in yaml.safe_load_all(open(file)):
        if error := next(jsonschema.Draft7Validator(schema).iter_errors(document), None):
            print(file, error.message)
";

fn schema(name: &str) -> Json {
    serde_json::from_slice(&std::fs::read(checkout().join("docs").join(name)).unwrap()).unwrap()
}

fn names_at(name: &str, pointer: &str) -> BTreeSet<String> {
    let schema = schema(name);
    schema
        .pointer(pointer)
        .and_then(|it| it["properties"].as_object())
        .expect(pointer)
        .keys()
        .cloned()
        .collect()
}

#[test]
fn each_mapping_has_the_fields_that_claimant_lists() {
    let cases = [
        (CONFIG, "", "{zz: 1}", "status"),
        (CONFIG, "/properties/coverage", "coverage: {zz: 1}", "status"),
        (CONFIG, "/definitions/adapter", "adapters: [{zz: 1}]", "status"),
        (CONFIG, "/definitions/gate/anyOf/1", "gates: {cohesion: {zz: 1}}", "status"),
        (CONFIG, "/properties/tests", "tests: {zz: 1}", "grade"),
        (CONFIG, "/properties/grade", "grade: {zz: 1}", "grade"),
        (CONFIG, "/properties/spec", "spec: {zz: 1}", "spec check"),
        (CONFIG, "/properties/map", "map: {zz: 1}", "map --agent"),
        (CONFIG, "/properties/ci", "ci: {zz: 1}", "ci"),
        (CLAIMS, "/definitions/function", "a.f: {zz: 1}", "verify"),
        (CLAIMS, "/definitions/claim", "a.f: {claims: [{zz: 1}]}", "verify"),
        (CLAIMS, "/definitions/dependency", "a.f: {claims: [{dependencies: [{zz: 1}]}]}", "verify"),
    ];
    for (name, pointer, text, command) in cases {
        let repo = Repo::new();
        repo.write("a.py", "def f(): return 1")
            .write(if name == CONFIG { "claimant.yaml" } else { "a.claims.yaml" }, text);
        let Run { stdout, stderr, .. } = repo.run(&command.split(' ').collect::<Vec<_>>());
        let output = stdout + &stderr;
        let listed = output.lines().find_map(|line| line.split_once("its fields are ")).expect(&output).1;
        assert_eq!(names_at(name, pointer), listed.split(", ").map(str::to_owned).collect(), "{text}");
    }
}

#[test]
fn every_gate_is_named() {
    let status = Repo::new().json(&["status"]).json;
    let gates = status["gates"].as_array().unwrap().iter().map(|gate| gate["name"].as_str().unwrap());
    assert_eq!(names_at(CONFIG, "/properties/gates"), gates.chain(["paths"]).map(str::to_owned).collect());
}

#[test]
fn they_accept_this_repository_s_files_and_refuse_slips() {
    let repo = Repo::new();
    repo.write("claimant.yaml", "gates: {cohesion: blok}")
        .write("a.claims.yaml", "a.f: {claims: [{name: x}]}");
    for (name, pattern, slip) in
        [(CONFIG, "*claimant.yaml", "claimant.yaml"), (CLAIMS, "*.claims.yaml", "a.claims.yaml")]
    {
        let listed = Run::from(
            repo.program("git").current_dir(checkout()).args(["ls-files", pattern]).output().unwrap(),
        );
        let files: Vec<_> = listed.stdout.lines().map(|file| checkout().join(file)).collect();
        let mut validate = repo.program(tools().join(".venv/bin/python").to_str().unwrap());
        validate.args(["-c", VALIDATE]).arg(checkout().join("docs").join(name)).args(&files).arg(slip);
        let refused = Run::from(validate.output().unwrap());
        assert!(!files.is_empty() && refused.shows(0, &[]).stdout.starts_with(slip), "{}", refused.stdout);
    }
}
