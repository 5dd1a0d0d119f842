//! What YAML makes of words and numbers, and of several documents.

use crate::support::Repo;

#[test]
fn scalars_are_read_as_yaml_1_2_has_them() {
    let repo = Repo::new();
    repo.write("m.py", "def same(x): return x").claims(&[
        ("m.same::floats", "isinstance(f(x), float)", "domain: {x: [1e-9, 1E3, .inf, -.inf]}"),
        ("m.same::words", "f(no) in ['no', 'yes', 'on', '1:30']", "domain: {no: [no, yes, on, 1:30]}"),
        ("m.same::integers", "f(x) in [8, 16, 10, 1000]", "domain: {x: [0o10, 0x10, 010, 1_000]}"),
    ]);
    repo.verify().passes();
}

#[test]
fn a_setting_in_two_documents_is_refused_in_the_format_asked_for() {
    let repo = Repo::new();
    repo.write("claimant.yaml", "seed: 1\n---\nseed: 2");
    let run = repo.run(&["spec", "check", "--json"]);
    assert!(run.shows(2, &["earlier document"]).stdout.starts_with(r#"{"error":"claimant.yaml:3"#));
}
