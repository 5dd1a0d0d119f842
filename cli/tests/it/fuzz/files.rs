//! Each kind of file in a repository, read as the commands read it.

use std::path::Path;
use std::sync::Arc;

use claimant_claims::catalog::Catalog;
use claimant_claims::show;
use claimant_gates::baseline::Baseline;
use claimant_languages::{Adapter, Adapters};
use claimant_map::roadmap;
use claimant_spec::{Folders, Spec};
use claimant_syntax::waiver::{waivers, waivers_in_text};
use claimant_workspace::config::Config;
use claimant_workspace::project::Workspace;

use super::fuzz;
use crate::support::{Repo, checkout};

const DOCUMENTED: [&str; 2] = [
    r#"
# @claim small: f(n) < 9 @claim even: f(n) % 2 == 0
def fee(n):
    """Costs.

    Claims:
        grows: f(n) >=
            n
            domain: {n: "int[0, 9]"}
            tolerance: 1e-9
    """
"#,
    "def fee(n):\n    '''Claims\n    ------\n    - one: `f(n) == 1`\n    '''\n# Claims: two: f(n) == 2\ndef b(n): 1",
];
const CLAIMS: &str = "x-a: &a {tolerance: 1e-9, route: probe, trials: 5, timeout: 2s}\nbill.fee:\n  intent: It costs\n  \
    claims:\n    - {<<: *a, name: a, statement: f(cents) > 0, premise: cents > 1, domain: {cents: [0, 9]}}\n---\n";
const WAIVED: &str =
    "# claimant-ignore[silent-failure, cohesion]: why\ndef a():\n    pass  # claimant-ignore[x]: é\n";

fn adapters() -> Adapters {
    let (syntax, runtime) =
        (Arc::new(claimant_python::PythonSyntax), Arc::new(claimant_python::PythonRuntime));
    Adapters(vec![Adapter { syntax, runtime }])
}

/// A file of the repository that an earlier release left.
fn stored(file: &str) -> String {
    std::fs::read_to_string(checkout().join("cli/tests/stored/0.1.0").join(file)).unwrap()
}

/// Damages `file`, in a repository that also holds the `others` of the stored one.
fn fuzz_file(
    file: &str,
    samples: &[&str],
    others: &[&str],
    read: impl Fn(&Workspace, &Adapters) -> bool + Sync,
) {
    let (repo, adapters) = (Repo::new(), adapters());
    for other in others.iter().chain([&file]) {
        repo.write_bytes(other, if *other == file { String::new() } else { stored(other) }.as_bytes());
    }
    let workspace = Workspace::open(&repo.root, &adapters.conventions()).unwrap();
    fuzz(150, samples, |text| {
        repo.write_bytes(file, text.as_bytes());
        read(&workspace, &adapters)
    });
}

fn has_claims(workspace: &Workspace, adapters: &Adapters) -> bool {
    let (catalogs, problems) = Catalog::load_readable(workspace, adapters);
    show::all(workspace, &catalogs).is_ok() && problems.0.is_empty()
}

/// What `spec write` leaves, it must not change again.
fn has_spec(workspace: &Workspace, adapters: &Adapters) -> bool {
    let write = || claimant_spec::write(&Spec::load(workspace, adapters, &Folders::default())?);
    let Ok(spec) = Spec::load(workspace, adapters, &Folders::default()) else { return false };
    let _ = claimant_spec::render(&spec, &workspace.root, "build");
    let capabilities = std::fs::read(workspace.root.join("specs/bills.md")).unwrap();
    if write().is_ok() {
        assert_eq!(write().unwrap_or_default(), Vec::<String>::new());
    }
    std::fs::write(workspace.root.join("specs/bills.md"), capabilities).unwrap();
    spec.passes()
}

#[test]
fn claims_in_documentation() {
    fuzz_file("m.py", &DOCUMENTED, &[], has_claims);
}

#[test]
fn claims_files() {
    let samples = [CLAIMS, &stored("bill.claims.yaml"), &stored("imported/maths.claims.yaml")];
    fuzz_file("a.claims.yaml", &samples, &[], has_claims);
}

#[test]
fn records() {
    let samples =
        ["fee", "split", "gratuity"].map(|name| stored(&format!(".claimant/records/bill.{name}.yaml")));
    fuzz_file(".claimant/records/a.yaml", &samples.each_ref().map(String::as_str), &[], has_claims);
}

#[test]
fn spec_tags() {
    fuzz_file("tests/test_bill.py", &[&stored("tests/test_bill.py")], &["specs/bills.md"], has_spec);
}

#[test]
fn capability_files() {
    fuzz_file("specs/bills.md", &[&stored("specs/bills.md")], &["tests/test_bill.py"], has_spec);
}

#[test]
fn the_roadmaps_ledger() {
    let samples = [&stored(roadmap::LEDGER), include_str!("../map/roadmap-1.jsonl")];
    fuzz_file(roadmap::LEDGER, &samples, &["jobs.py"], |workspace, adapters| {
        roadmap::load(workspace, adapters).is_ok()
    });
}

#[test]
fn baselines() {
    fuzz(500, &[&stored(".claimant/baseline.jsonl")], |text| Baseline::parse(text).is_ok());
}

#[test]
fn the_configuration() {
    fuzz(500, &[&stored("claimant.yaml")], |text| Config::parse(Path::new("."), text).is_ok());
}

#[test]
fn waivers_in_comments() {
    let python = &adapters().0[0].syntax;
    fuzz(500, &[WAIVED], |text| {
        waivers(&python.parse("m.py", text).unwrap()).len() + waivers_in_text(text).len() == 4
    });
}
