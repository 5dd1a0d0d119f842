//! What each gate reports, and the look-alikes that it leaves alone.

use std::collections::BTreeSet;
use std::fs;

use claimant_gates::rules::GATES;

use crate::support::{Repo, checkout};

/// The fenced blocks of some Markdown, each with what follows its opening fence.
fn blocks(markdown: &str) -> impl Iterator<Item = (&str, &str)> {
    markdown.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

fn findings(repo: &Repo, gate: &str) -> BTreeSet<(String, u64)> {
    let report = repo.json(&["check", "--gate", gate]).json;
    let all = report["findings"].as_array().unwrap_or_else(|| panic!("{report:#}"));
    assert!(all.iter().all(|found| found["gate"] == gate), "{report:#}");
    all.iter()
        .map(|found| (found["file"].as_str().unwrap().into(), found["line"].as_u64().unwrap()))
        .collect()
}

/// Each file of `cases` is a project for the gate that starts its name. The lines to be reported end with an arrow.
#[test]
fn each_gate_reports_the_marked_lines_and_no_others() {
    let mut wrong = Vec::new();
    for case in fs::read_dir(checkout().join("cli/tests/it/gates/cases")).unwrap() {
        let case = case.unwrap().path();
        let gate = case.file_name().unwrap().to_str().unwrap().split('.').next().unwrap();
        let (repo, mut expected) = (Repo::new(), BTreeSet::new());
        for (heading, text) in blocks(&fs::read_to_string(&case).unwrap()) {
            let file = heading.split_once(' ').unwrap().1;
            repo.write(file, text);
            let marked = (1..).zip(text.lines()).filter(|(_, line)| line.ends_with("<-"));
            expected.extend(marked.map(|(line, _)| (file.to_owned(), line)));
        }
        let found = findings(&repo, gate);
        wrong.extend(expected.difference(&found).map(|place| format!("{gate} missed {place:?}")));
        wrong.extend(found.difference(&expected).map(|place| format!("{gate} reported {place:?}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn long_groups_among_loose_helpers_are_reported_only_in_an_overgrown_file() {
    let group = |subject: &str| {
        let steps: String = (0..80).map(|step| format!("    {subject} += {step}\n")).collect();
        format!("def {subject}_of({subject}):\n{steps}def twice_{subject}s(): return {subject}_of(2)\n")
    };
    let module = |helpers: usize| {
        let loose: String = (0..helpers).map(|at| format!("def helper{at}(n): return n + {at}\n")).collect();
        group("price").replace("twice", "gross") + &group("pixel") + &loose
    };
    let repo = Repo::new();
    repo.write("utils.py", &module(600)).write("helpers.py", &module(300)).write("shop.py", &module(600));
    assert_eq!(findings(&repo, "cohesion"), [("utils.py".to_owned(), 83)].into());
}

fn with_requirements(ids: &[&str]) -> Repo {
    let repo = Repo::new();
    repo.write("claimant.yaml", "gates: {trace-requirements: warn}");
    repo.write("requirements.md", &ids.iter().map(|id| format!("- {id}: it works\n")).collect::<String>());
    repo
}

#[test]
fn each_bad_example_is_reported_and_each_good_one_is_not() {
    for gate in GATES {
        let reported = blocks(gate.explanation).map(|(language, example)| {
            let repo = with_requirements(&["REQ-12"]);
            let tests = ["def test_", "test("].iter().find_map(|opening| example.find(opening));
            let (source, tests) = example.split_at(tests.unwrap_or(example.len()));
            match language {
                "python" => repo
                    .write("example.py", source)
                    .write("test_example.py", &format!("from example import *\n{tests}")),
                _ => repo.write("example.ts", source).write("example.test.ts", tests),
            };
            !findings(&repo, gate.name).is_empty()
        });
        assert_eq!(reported.collect::<Vec<_>>(), [true, false], "{}", gate.name);
    }
}

#[test]
fn a_requirement_is_traced_by_the_labels_of_a_test_that_runs() {
    let repo =
        with_requirements(&["REQ-1", "REQ-2", "REQ-3", "REQ-4", "REQ-5", "REQ-6", "REQ-7", "REQ-8", "REQ-9"]);
    repo.write("shop.py", "# REQ-6");
    repo.write(
        "test_shop.py",
        r#"
        def test_req_1_refunds(): assert refund(1) == 1

        # Covers REQ-2
        def test_tagged(): assert refund(1) == 1

        @pytest.mark.requirement("REQ-3")
        def test_marked(): assert label() == "REQ-7"
        "#,
    );
    repo.write(
        "shop.test.ts",
        r#"
        describe("REQ-4", () => {
          it("[REQ-5] and REQ-80 hold", () => expect(1).toBe(1));
          it.skip("REQ-9", () => expect(1).toBe(1));
        });
        "#,
    );
    let lines: Vec<_> = findings(&repo, "trace-requirements").into_iter().map(|(_, line)| line).collect();
    assert_eq!(lines, [6, 7, 8, 9]);
}

#[test]
fn a_requirement_is_reported_where_it_is_defined_unless_a_group_or_a_clause_is_tested() {
    let repo = with_requirements(&[]);
    repo.write(
        "shop-prd.md",
        "
        Start with WEB-REQ-1.
        - WEB-REQ-1: it is not API-REQ-1, and replaces FR-9
        - API-REQ-1
        - ~~FR-2~~
        - FR-003
        - FR-4
        - FR-5
        It also locks (FR-6).
        ",
    );
    repo.write(
        "test_shop.py",
        r#"
        """API-REQ-1"""

        @pytest.mark.requirement("FR-4.2")
        class TestShop:
            def test_fr_3(self): assert refund(1) == 1
        "#,
    );
    repo.write(
        "shop.test.ts",
        "/**\n * FR-5\n */\ndescribe('shop', () => it('sums', () => expect(1).toBe(1)));",
    );
    let lines: Vec<_> = findings(&repo, "trace-requirements").into_iter().map(|(_, line)| line).collect();
    assert_eq!(lines, [2, 8]);
}

#[test]
fn a_supported_claim_covers_the_limit_that_it_states() {
    let repo = Repo::new();
    repo.write(
        "fees.py",
        "FREE_FROM = 50\n\ndef fee(total: int) -> int:\n    return 0 if total >= FREE_FROM else 5",
    );
    repo.claims(&[("fees.fee::bounded", "f(total) <= 5", "domain: {total: \"int[0, 99]\"}")])
        .verify()
        .passes();
    assert_eq!(findings(&repo, "boundary-tests"), [("fees.py".to_owned(), 4)].into());
    repo.claims(&[("fees.fee::free", "(f(total) == 0) == (total >= 50)", "domain: {total: \"int[0, 99]\"}")])
        .verify()
        .passes();
    assert_eq!(findings(&repo, "boundary-tests"), [].into());
}

#[test]
fn deep_and_long_code_is_judged() {
    let repo = Repo::new();
    let sum = vec!["x"; 1500].join(" + ");
    let guards: String = (0..2000).map(|n| format!("  if (x === {n}) return {n};\n")).collect();
    let nested = format!("{}x{}", "!(".repeat(900), ")".repeat(900));
    repo.write("deep.ts", &format!("function f(x: number) {{\n  if (x > 9e9) return {sum};\n  if (x > 9e10) return {nested};\n{guards}}}"));
    assert_eq!(findings(&repo, "dead-branch"), [("deep.ts".to_owned(), 3)].into());
}
