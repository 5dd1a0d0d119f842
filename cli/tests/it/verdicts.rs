//! Each way that a claim earns a verdict.

// Capability: verify

use serde_json::json;

use crate::support::Repo;

const PYTHON: &str = r#"
    import math

    def cap(n: int) -> int:
        return n if n < 1000 else 999

    def root(n: int) -> int:
        if n < 0:
            raise ValueError("negative")
        return math.isqrt(n)

    def find(xs: list[int]) -> int | None:
        return xs[0] if xs else None

    def third(x: float) -> float:
        return x / 3

    def typo(n: int) -> int:
        return m

    def loose(x):
        return x

    def sum(xs: list[int]) -> int:
        return len(xs)

    def scale(n: int, by: int = 2, *, plus: int = 0) -> int:
        return n * by + plus
"#;

const TYPESCRIPT: &str = r#"
    export function cap(n: number): number { return n < 1000 ? n : 999; }
    export function root(n: number): number {
      if (n < 0) throw new RangeError("negative");
      return Math.floor(Math.sqrt(n));
    }
    export function find(xs: number[]): number | undefined { return xs[0]; }
    export function third(x: number): number { return x / 3; }
    export function typo(n: number): number { return m; }
    export function loose(x: any) { return x; }
    export function sum(xs: number[]): number { return xs.length; }
    export function scale(n: number, by = 2, plus = 0): number { return n * by + plus; }
"#;

/// The same functions in each language, with each engine.
fn each_setting(check: impl Fn(&Repo, &str)) {
    for (repo, file, source, engine) in [
        (Repo::with_engines(), "m.py", PYTHON, "hypothesis"),
        (Repo::with_engines(), "m.ts", TYPESCRIPT, "fast-check"),
        (Repo::new(), "m.py", PYTHON, "proptest"),
        (Repo::new(), "m.ts", TYPESCRIPT, "proptest"),
    ] {
        check(repo.write(file, source), engine);
    }
}

// Requirement: A verdict is earned
// Scenario: A false claim gets its smallest witness
// GIVEN a true claim and a false one
// WHEN they are verified
// THEN the first is supported, and the second falsified at a shrunk input
#[test]
fn a_true_claim_holds_and_a_false_one_gets_its_smallest_witness() {
    each_setting(|repo, engine| {
        repo.claims(&[
            ("m.third::shrinks", "abs(f(x)) <= abs(x)", "route: probe"),
            ("m.cap::identity", "f(n) == n", "domain: {n: nat}"),
            ("m.root::total", "f(n) >= 0", "domain: {n: int}"),
            ("m.find::positive", "f(xs) > 0", "domain: {xs: 'list[int[1, 9]]'}"),
        ]);
        let verified = repo.verify();
        verified
            .exits(1)
            .refutes("identity", json!({"n": 1000}))
            .refutes("total", json!({"n": -1}))
            .says("total", "negative");
        verified.refutes("positive", json!({"xs": []})).says("positive", "returned");
        let holds = verified.has(&[("shrinks", "holds")]).claim("shrinks");
        assert_eq!((&holds["route"], &holds["n"]), (&json!(format!("probe:{engine}")), &json!(1000)));
    });
}

// Requirement: A verdict is earned
// Scenario: A broken claim is not a broken function
// GIVEN claims that cannot be judged
// WHEN they are verified
// THEN each is skipped or unknown, with its reason
#[test]
fn what_cannot_be_judged_is_named_and_never_blamed_on_the_function() {
    each_setting(|repo, _| {
        repo.claims(&[
            ("m.cap::syntax", "f(n) <= ", ""),
            ("m.cap::unknown_name", "rooot(n) >= 0", "domain: {n: nat}"),
            ("m.cap::misspelt", "f(count) <= cuont", "domain: {count: nat}"),
            ("m.cap::arity", "f(n, n) <= n", "domain: {n: nat}"),
            ("m.cap::too_few", "f() <= 5", ""),
            ("m.cap::own_input", "f(n) <= n + 1 // n", "domain: {n: nat}"),
            ("m.cap::stray_domain", "f(count) <= count", "domain: {cuont: nat}"),
            ("m.cap::grammar", "(assert true)", "grammar: smt-lib2"),
            ("m.loose::untyped", "f(x) == x", ""),
            ("m.cap::vacuous", "f(n) <= n", "domain: {n: nat}, premise: 'n < 0'"),
            ("m.cap::thin", "implies(n < 5, f(n) == n)", "domain: {n: nat}, route: probe"),
            ("m.capp::absent", "f(n) == n", ""),
        ]);
        let verified = repo.verify();
        let statement = "skipped:statement";
        verified.has(&[
            ("syntax", statement),
            ("unknown_name", statement),
            ("misspelt", statement),
            ("arity", statement),
        ]);
        verified.has(&[
            ("too_few", statement),
            ("own_input", statement),
            ("grammar", "skipped:grammar"),
            ("absent", "unknown"),
        ]);
        verified.has(&[("untyped", "skipped:domain"), ("stray_domain", "skipped:domain")]);
        verified.has(&[("vacuous", "unknown:vacuous"), ("thin", "unknown:vacuous")]);
        verified
            .says("unknown_name", "did you mean `root`")
            .says("misspelt", "did you mean `count`")
            .says("untyped", "`x`");
        verified.says("stray_domain", "did you mean `count`").says("absent", "did you mean `m.cap`");
    });
}

#[test]
fn raises_is_met_only_by_a_deliberate_error() {
    each_setting(|repo, _| {
        let negative = "domain: {n: 'int[-5000, -1]'}";
        repo.claims(&[
            ("m.root::rejects", "raises(f(n))", negative),
            ("m.root::by_class", "raises(f(n), (ValueError, RangeError))", negative),
            ("m.root::other_class", "raises(f(n), TypeError)", negative),
            ("m.root::no_class", "raises(f(n), Eror)", negative),
            ("m.root::no_type", "isinstance(f(1), Integr)", ""),
            ("m.root::returns", "raises(f(n))", "domain: {n: int}"),
            ("m.typo::accident", "raises(f(n))", negative),
        ]);
        let verified = repo.verify();
        verified.supports(&["rejects", "by_class"]).refutes("other_class", json!({"n": -1}));
        verified.has(&[("no_class", "skipped:statement"), ("no_type", "skipped:statement")]);
        verified.refutes("returns", json!({"n": 0})).refutes("accident", json!({"n": -1}));
    });
}

#[test]
fn tolerance_covers_float_equality_and_nothing_else() {
    each_setting(|repo, _| {
        let unit = "domain: {x: 'float[1, 2]'}";
        repo.claims(&[
            ("m.third::close", "f(x) * 3 == x * (1 + 1e-12)", unit),
            ("m.third::far", "f(x) * 3 == x + 1e-6", unit),
            ("m.third::stated", "f(x) * 3 == x + 1e-6", &format!("{unit}, tolerance: 1e-5")),
            ("m.third::filled", "abs(f(x) * 3 - x) <= {tolerance}", &format!("{unit}, tolerance: 1e-5")),
            ("m.third::inequality", "f(x) * 3 >= x + 1e-12", unit),
            ("m.third::floor", "f(x) == x", "domain: {x: 'float[1e-20, 1e-15]'}"),
        ]);
        let verified = repo.verify();
        verified.supports(&["close", "stated", "filled"]);
        verified.has(&[("far", "falsified"), ("inequality", "falsified"), ("floor", "unknown")]);
    });
}

#[test]
fn a_small_domain_is_run_whole_and_n_counts_what_met_the_premise() {
    each_setting(|repo, _| {
        repo.claims(&[
            ("m.cap::point", "f(n) == 7", "domain: {n: 'int[7, 7]'}"),
            ("m.cap::even", "f(n) == n", "domain: {n: 'int[0, 99]'}, premise: 'n % 2 == 0'"),
            ("m.cap::derived", "f(n) < 1000", "domain: {n: 'int[0, 4999]'}, route: derive"),
            ("m.third::float_point", "f(x) == 0.5", "domain: {x: [1.5, 1.5]}"),
        ]);
        let verified = repo.verify();
        verified.passes();
        assert_eq!(
            ["point", "even", "derived", "float_point"].map(|name| verified.claim(name)["n"].as_u64()),
            [1, 50, 5000, 1].map(Some)
        );
    });
}

#[test]
fn defaults_and_keywords_reach_the_function() {
    each_setting(|repo, _| {
        let small = "domain: {n: 'int[-999, 999]'}";
        repo.claims(&[
            ("m.scale::omitted", "f(n) == 2 * n", small),
            ("m.scale::named", "scale(n, plus=1) == 2 * n + 1", small),
            ("m.scale::unpacked", "f(*[n, 3]) == 3 * n", small),
            ("m.scale::also_absent", "f(1, by) == by", ""),
        ]);
        repo.verify().passes();
    });
}

#[test]
fn a_function_named_like_a_built_in_is_not_compared_with_itself() {
    each_setting(|repo, _| {
        repo.claims(&[
            ("m.sum::adds", "f(xs) == sum(xs)", "domain: {xs: 'list[nat]'}"),
            ("m.sum::own", "sum(xs) == len(xs)", ""),
        ]);
        repo.verify().refutes("adds", json!({"xs": [0]})).supports(&["own"]);
    });
}

#[test]
fn lenient_passes_a_skipped_claim_and_nothing_worse() {
    let repo = Repo::new();
    repo.write("m.py", PYTHON);
    for (statement, fields, lenient) in
        [("f(n) <", "", 0), ("f(n) == n", "premise: 'n != n'", 1), ("f(n) == n", "", 1)]
    {
        repo.claims(&[("m.cap::claim", statement, fields)]);
        let verdict = repo.json(&["verify", "--check"]).exits(1).claim("claim")["verdict"].clone();
        repo.json(&["verify", "--lenient"]).exits(lenient).has(&[("claim", verdict.as_str().unwrap())]);
        repo.remove(".claimant");
    }
}

#[test]
fn a_bare_range_on_a_number_holds_fractions_and_says_so() {
    let repo = Repo::new();
    repo.write("m.ts", "export const half = (n: number) => Math.floor(n / 2) + Math.ceil(n / 2);");
    repo.claims(&[
        ("m.half::whole", "f(n) == n", "domain: {n: [0, 100]}"),
        ("m.half::safe", "f(n) == n", "domain: {n: int}"),
    ]);
    let verified = repo.verify();
    assert!(
        verified.has(&[("whole", "falsified")]).claim("whole")["advice"]
            .as_str()
            .unwrap()
            .contains("int[0, 100]")
    );
    assert!(
        verified.supports(&["safe"]).claim("safe")["condition"]
            .as_str()
            .unwrap()
            .contains("9007199254740991")
    );
}

#[test]
fn a_missing_interpreter_or_pinned_engine_is_exit_2_and_leaves_the_record() {
    let mut repo = Repo::new();
    repo.write("m.py", PYTHON).claims(&[("m.cap::bounded", "f(n) < 1000", "")]).verify().passes();
    let records = repo.records();
    repo.write("claimant.yaml", "engine: hypothesis").replace("m.py", "999", "998");
    repo.json(&["verify", "--lenient"])
        .exits(2)
        .has(&[("bounded", "skipped:environment")])
        .says("bounded", "hypothesis");
    repo.remove("claimant.yaml");
    repo.set_env("PATH", "/nonexistent");
    repo.verify().exits(2).has(&[("bounded", "skipped:environment")]);
    assert_eq!(repo.records(), records);
}

#[test]
fn inputs_do_not_depend_on_jobs_or_on_other_claims() {
    let repo = Repo::with_engines();
    repo.write("m.py", PYTHON).write("n.ts", TYPESCRIPT);
    let premise = "premise: 'n % 3 == 0', domain: {n: int}";
    repo.claims(&[
        ("m.cap::a", "f(n) <= n", premise),
        ("m.third::b", "f(x) == f(x)", ""),
        ("n.cap::c", "f(n) <= n", premise),
    ]);
    let counts = |args: &[&str]| {
        let verified = repo.json(&[&["verify", "--check"], args].concat());
        ["a", "c"].map(|name| verified.claim(name)["n"].clone())
    };
    assert_eq!(counts(&["--jobs=1"]), counts(&["--jobs=4", "cap"]));
    assert_ne!(counts(&[]), counts(&["--seed=1"]));
}
