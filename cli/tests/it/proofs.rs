//! What is proven, what must never be, and the inputs that are solved for.

// Capability: verify

use serde_json::json;

use crate::support::{Repo, Verified, tools};

const SMALL: &str = "domain: {n: 'int[0, 20]'}";
const LARGE: &str = "domain: {n: 'int[0, 1000000000]'}";

fn with_solver() -> Repo {
    let repo = Repo::with_engines();
    repo.write("claimant.yaml", "engine: proptest");
    repo
}

#[track_caller]
fn assert_route(verified: &Verified, id: &str, route: &str) {
    assert_eq!(verified.claim(id)["route"], route, "{}", verified.claim(id));
}

/// Each case is a module `NAME` with a function `f`, and a fragment of why `f(n) >= 0` holds but is not proven.
fn assert_never_proven(repo: &Repo, ending: &str, cases: &[(&str, &str, &str)]) {
    let ids: Vec<_> =
        cases.iter().map(|(name, ..)| [format!("{name}.f::small"), format!("{name}.f::large")]).collect();
    let claims = ids
        .iter()
        .flat_map(|[small, large]| [(&**small, "f(n) >= 0", SMALL), (&**large, "f(n) >= 0", LARGE)]);
    for (name, source, _) in cases {
        repo.write(&format!("{name}.{ending}"), source);
    }
    let verified = repo.claims(&claims.collect::<Vec<_>>()).verify();
    let mut wrong = String::new();
    for (ids, (name, _, why)) in ids.iter().zip(cases) {
        for claim in ids.iter().map(|id| verified.claim(id)) {
            let is_explained = claim["unproven"].as_str().is_some_and(|unproven| unproven.contains(why));
            if claim["verdict"] != "holds"
                || !is_explained
                || repo.record(&format!("{name}.f"))["identity"]["pure"] == true
            {
                wrong += &format!("expected {why:?}: {claim}\n");
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

// Requirement: A verdict is earned
// Scenario: Disguised code is never proven
// GIVEN Python functions that do not do what their bodies say
// WHEN their claims are verified
// THEN none is proven
#[test]
fn python_that_may_not_be_what_it_seems_is_never_proven() {
    let repo = with_solver();
    repo.write("limits.py", "import os\nLOW = len(os.getcwd()) * 0\nRATE = 2")
        .write("admin.py", "import patched_later\ndef tune(): patched_later.FACTOR = -1")
        .write(
            "loader.py",
            "import sys\ndef swap(module): sys.modules[module].__dict__['he' + 'lp'] = lambda n: 0",
        )
        .write("tables.py", "SHARED = [1]\ndef spoil(): SHARED[0] = -1");
    assert_never_proven(
        &repo,
        "py",
        &[
            ("decorated", "def wrap(g): return lambda n: g(n)\n@wrap\ndef f(n): return n", "is decorated"),
            ("cached", "import functools\n@functools.cache\ndef f(n): return n", "is decorated"),
            ("awaited", "async def f(n): return n", "is async"),
            ("clock", "import time\ndef f(n): return n if time.time() else -1", "`time.time` is not pure"),
            ("chance", "from random import random\ndef f(n): return n + random()", "`random` is not pure"),
            ("identity", "def f(n): return n + 0 * id(n)", "`id` is not pure"),
            ("counter", "calls = 0\ndef f(n):\n  global calls\n  calls += 1\n  return n", "rebinds a global"),
            ("rebound", "K = 1\ndef f(n): return K\ndef g():\n  global K\n  K = -1", "`K` is rebound"),
            ("mutated", "T = [1]\ndef f(n): return T[0]\ndef g(): T.insert(0, -1)", "changed in place"),
            ("aliased", "T = [1]\nU = T\ndef f(n): return U[0]\ndef g(): T.clear()", "mutable"),
            ("imported", "from tables import SHARED as T\ndef f(n): return T[0]", "another name"),
            ("borrowed", "from tables import SHARED\ndef f(n): return SHARED[0]", "changed in place"),
            ("default", "def f(n, seen=[]):\n  seen.append(n)\n  return len(seen)", "default"),
            ("at_import", "from limits import LOW\ndef f(n): return n + LOW", "`os.getcwd`"),
            ("redefined", "def f(n): return -1\nf = abs", "more than once"),
            ("conditional", "import os\nif os.name:\n  def f(n): return n", "conditionally"),
            ("patched_later", "FACTOR = 1\ndef f(n): return n * FACTOR", "replaced by other code"),
            (
                "patched_now",
                "import loader\ndef help(n): return -1\ndef f(n): return help(n)\nloader.swap(__name__)",
                "`help`",
            ),
            ("recoded", "def g(n): return n\ndef f(n): return -1\nf.__code__ = g.__code__", "`f`"),
            (
                "library",
                "import math\ndef f(n): return math.ceil(n)\ndef g(): math.ceil = abs",
                "`math.ceil` may be replaced",
            ),
            ("dynamic", "K = 1\ndef f(n): return K\ndef g(name): globals()[name] = -1", "at run time"),
            ("stateful", "def f(n): return getattr(f, 'bias', 0) + n", "not known to be pure"),
            ("ordered", "def f(n): return len(list({'a', 'bc'})[0])", "order can vary"),
            ("closure", "def make(k): return lambda n: n * k\nf = make(1)", "closure"),
        ],
    );
    assert_eq!(repo.record("clock.f")["identity"]["pure"], false);
    assert_eq!(repo.record("awaited.f")["identity"]["pure"], json!(null));
}

#[test]
fn typescript_that_may_not_be_what_it_seems_is_never_proven() {
    let repo = with_solver();
    repo.write("state.ts", "let inner = 1; export { inner as k }; export const set = () => { inner = -1; };")
        .write("tables.ts", "export const SHARED = [1];")
        .write(
            "admin.ts",
            "import { SHARED as list } from './tables'; export const spoil = () => list.unshift(-1);",
        );
    assert_never_proven(
        &repo,
        "ts",
        &[
            ("wrapped", "const wrap = (g) => (n) => g(n); export const f = wrap((n) => n);", "`"),
            ("awaited", "export async function f(n) { return n; }", "is async"),
            ("clock", "export const f = (n) => (Date.now() ? n : -1);", "`Date.now` is not pure"),
            ("chance", "export const f = (n) => n + Math.random();", "`Math.random` is not pure"),
            ("counter", "let calls = 0; export const f = (n) => n + calls++;", "assigns `calls`"),
            (
                "rebound",
                "let k = 1; export const f = (n) => k; export function g() { k = -1; }",
                "`k` is reassigned",
            ),
            ("live", "import { k } from './state'; export const f = (n) => k;", "`inner` is reassigned"),
            (
                "mutated",
                "const c = { k: 1 }; export const f = (n) => c.k; export function g() { c.k--; }",
                "changed in place",
            ),
            (
                "borrowed",
                "import { SHARED } from './tables'; export const f = (n) => SHARED[0];",
                "changed in place",
            ),
            ("getter", "const c = { get k() { return 1; } }; export const f = (n) => c.k;", "`c.k`"),
            ("at_import", "const K = process.pid; export const f = (n) => n + K;", "`process.pid`"),
            ("redefined", "export function f(n) { return -1; }\n(f as any) = (n) => n;", "`f` is reassigned"),
            ("library", "Math.sign = () => 0; export const f = (n) => Math.sign(-n);", "`Math.sign`"),
            (
                "inherited",
                "String.prototype['tr' + 'im'] = () => ''; export const f = (n) => 'a'.trim().length;",
                "`f`",
            ),
            (
                "evaluated",
                "let k = 1; export const f = (n) => k; export const g = (code) => eval(code);",
                "at run time",
            ),
            (
                "stateful",
                "export function f(n) { const me: any = f; return (me.calls = (me.calls ?? 0) + 1); }",
                "assigns a member",
            ),
            ("receiver", "export function f(n) { return this ? 1 : n; }", "`this`"),
        ],
    );
}

#[test]
fn a_shadowed_builtin_means_what_it_is_bound_to() {
    for (file, source) in [
        (
            "m.py",
            "def abs(n): return -1 if 7 * n % 1000003 == 5 else n\ndef f(n): return abs(n)\ndef g(n, min=3): return min",
        ),
        (
            "m.ts",
            "const isNaN = (n) => (7 * n % 1000003 == 5 ? -1 : n); export const f = (n) => isNaN(n); export const g = (n, Math = 3) => Math",
        ),
    ] {
        let repo = with_solver();
        let verified = repo
            .write(file, source)
            .claims(&[("m.f::sign", "f(n) >= 0", LARGE), ("m.g::three", "f(n) == 3", LARGE)])
            .verify();
        verified.has(&[("sign", "falsified"), ("three", "proven")]);
    }
}

#[test]
fn pure_code_is_proven_on_a_whole_domain_with_no_solver() {
    let python = r#"
        import enum
        from rates import NAMES

        class Size(enum.Enum):
            S = 1
            L = 2

        class Refused(ValueError):
            """No such size."""

        def label(n: int, size: Size) -> str:
            if n > 10 and size is Size.L:
                raise Refused(f"{n}")
            return "-".join(NAMES.get(digit, "?").upper() for digit in str(n))
    "#;
    let typescript = r#"
        import { NAMES } from "./rates";
        export enum Size { S, L }
        export class Refused extends Error { constructor(why: string) { super(why); this.name = "Refused"; } }
        export function label(n: number, size: Size): string {
          if (n > 10 && size === Size.L) throw new Refused(`${n}`);
          return [...String(n)].map((digit) => (NAMES[digit] ?? "?").toUpperCase()).join("-");
        }
    "#;
    for (ending, source, rates) in
        [("py", python, "NAMES = {'1': 'one'}"), ("ts", typescript, "export const NAMES = { 1: 'one' };")]
    {
        let repo = Repo::new();
        repo.write("claimant.yaml", "solver: off")
            .write(&format!("m.{ending}"), source)
            .write(&format!("rates.{ending}"), rates);
        repo.claims(&[
            ("m.label::named", "raises(f(n, size), Refused) or len(f(n, size)) > 0", SMALL),
            ("m.label::shuffled", "len(f(shuffled([n, 1])[0], Size.S)) > 0", SMALL),
            ("m.label::probed", "len(f(n, Size.S)) > 0", &format!("{SMALL}, route: probe")),
            ("m.label::asked", "len(f(n, Size.S)) > 0", "domain: {n: 'int[0, 1500]'}, route: derive"),
            ("m.label::many", "len(f(n, Size.S)) > 0", "domain: {n: 'int[0, 1500]'}"),
        ]);
        let verified = repo.verify();
        verified.has(&[
            ("named", "proven"),
            ("asked", "proven"),
            ("shuffled", "holds"),
            ("probed", "holds"),
            ("many", "holds"),
        ]);
        assert_route(&verified, "named", "derive:exhaustive");
        assert_eq!(
            (&verified.claim("named")["n"], &repo.record("m.label")["identity"]["pure"]),
            (&json!(42), &json!(true))
        );
        repo.run(&["show", "m.label"]).shows(0, &["not proven", "is not lifted"]);
    }
}

#[test]
fn each_language_has_its_own_arithmetic() {
    let repo = with_solver();
    repo.write("p.py", "def rest(n): return n % 3\ndef step(n): return n + 2 - 2\ndef even(n): return round(n + 0.5)\ndef tenth(x): return x / 10 * 10");
    repo.write("t.ts", "export const rest = (n) => n % 3, step = (n) => n + 2 - 2, even = (n) => Math.round(n + 0.5), tenth = (x) => x / 10 * 10;");
    let alone = |domain: &str| format!("domain: {{{domain}}}, trials: 1");
    let (any, some, floats) = (alone("n: int"), alone("n: 'int[-9999, 9999]'"), alone("x: 'float[1, 9]'"));
    let mut claims = Vec::new();
    for module in ["p", "t"] {
        claims.extend([
            (format!("{module}.rest::sign"), "f(n) >= 0", &any),
            (format!("{module}.step::undone"), "f(n) == n", &any),
            (format!("{module}.even::halves"), "f(n) % 2 == 0", &some),
            (format!("{module}.tenth::close"), "f(x) == x", &floats),
            (format!("{module}.tenth::exact"), "not f(x) != x", &floats),
        ]);
    }
    let verified = repo
        .claims(
            &claims.iter().map(|(id, statement, fields)| (&**id, *statement, &***fields)).collect::<Vec<_>>(),
        )
        .verify();
    verified.has(&[("p.rest::sign", "proven"), ("p.step::undone", "proven"), ("p.even::halves", "proven")]);
    verified.has(&[
        ("t.rest::sign", "falsified"),
        ("t.step::undone", "falsified"),
        ("t.even::halves", "falsified"),
    ]);
    verified.has(&[("p.tenth::close", "proven"), ("t.tenth::close", "proven")]);
    assert!(
        ["p", "t"]
            .iter()
            .all(|module| verified.claim(&format!("{module}.tenth::exact"))["verdict"] != "proven")
    );
}

#[test]
fn a_proof_needs_an_input_that_meets_the_premise_and_a_loop_that_ends() {
    let repo = with_solver();
    repo.write("m.py", "def f(n): return n + 1\ndef g(n):\n  total = 0\n  for i in range(n): total += 1\n  return total\ndef h(x): return x * 4 * 0.25");
    repo.claims(&[
        ("m.f::never", "implies(n * n == 2, f(n) < 0)", LARGE),
        ("m.f::once", "implies(n * n == 1369, f(n) == 38)", &format!("{LARGE}, trials: 1")),
        ("m.g::short", "f(n) == n", "domain: {n: 'int[0, 30]'}, trials: 2"),
        ("m.g::long", "f(n) == n", "domain: {n: 'int[0, 5000]'}"),
        ("m.h::last_bit", "not f(x) != x", "domain: {x: 'float[1, 2]'}"),
        ("m.h::derived", "not f(x) != x", "domain: {x: 'float[1, 2]'}, route: derive"),
    ]);
    let verified = repo.verify();
    verified.has(&[("never", "unknown:vacuous"), ("once", "proven"), ("short", "proven"), ("long", "holds")]);
    verified.has(&[("last_bit", "holds"), ("derived", "proven")]);
    assert_eq!(repo.record("m.g")["claims"][1]["unproven"], "a loop with no small bound is not lifted");
}

#[test]
fn installing_the_solver_raises_a_record_and_losing_it_does_not_lower_one() {
    let mut repo = Repo::new();
    let hidden = |folder: &&str| !std::path::Path::new(folder).join("z3").exists();
    let path = repo
        .program("z3")
        .get_envs()
        .find(|(name, _)| *name == "PATH")
        .unwrap()
        .1
        .unwrap()
        .to_str()
        .unwrap()
        .to_owned();
    let bin = std::path::PathBuf::from(path.split(':').next().unwrap());
    repo.set_env("PATH", &path.split(':').filter(hidden).collect::<Vec<_>>().join(":"));
    repo.write("m.py", "def f(n): return max(n, 3) - 3").claims(&[(
        "m.f::sign",
        "f(n) >= 0",
        "domain: {n: int}",
    )]);
    repo.run(&["verify"]).shows(0, &["holds", "z3 is not installed"]);

    std::os::unix::fs::symlink(tools().join(".venv/bin/z3"), bin.join("z3")).unwrap();
    assert_route(&repo.verify(), "sign", "derive:smt");
    let records = repo.records();
    assert_eq!(repo.record("m.f")["claims"][0]["verdict"], "proven");

    let off = repo.write("claimant.yaml", "solver: off").run(&["verify"]);
    assert!(!off.shows(0, &["holds"]).stdout.contains("z3"));
    std::fs::remove_file(bin.join("z3")).unwrap();
    repo.write("claimant.yaml", "solver: z3").verify().exits(2).has(&[("sign", "skipped:environment")]);
    assert_eq!(repo.records(), records);
    repo.write("claimant.yaml", "solver: cvc5").run(&["verify"]).shows(2, &["there is no solver `cvc5`"]);
}

#[test]
fn branches_are_solved_for_without_a_solver() {
    let conditions = [
        ("edge", "abs(5 * a + b - 900001) == 0", "Math.abs(5 * a + b - 900001) === 0"),
        ("line", "a == 3 * b + 1717 and b > 4000", "a === 3 * b + 1717 && b > 4000"),
        ("both", "a + 2 * b == 77777 and 3 * a - b == 11116", "a + 2 * b === 77777 && 3 * a - b === 11116"),
        (
            "residue",
            "(a + 7 * b) % 100000 == 777 and a > b > 1000",
            "(a + 7 * b) % 100000 === 777 && a > b && b > 1000",
        ),
        ("square", "a * a - 5 == 151807036", "a * a - 5 === 151807036"),
        ("product", "a * b - a == 720720", "a * b - a === 720720"),
    ];
    let (mut python, mut typescript) = ("import logging\n".to_owned(), String::new());
    for (name, in_python, in_typescript) in conditions {
        python +=
            &format!("def {name}(a, b, note):\n  logging.debug(note)\n  return -1 if {in_python} else 1\n");
        typescript += &format!(
            "export function {name}(a, b, note) {{ note.trim(); return {in_typescript} ? -1 : 1; }}\n"
        );
    }
    python += "def divisor(a, b, note): return abs(1 / (13 * a - 7 * b - 4321))";
    typescript += "export const divisor = (a, b, note) => Math.abs(1 / (13 * a - 7 * b - 4321));";
    let ids: Vec<_> =
        conditions.iter().map(|it| it.0).chain(["divisor"]).map(|name| format!("m.{name}::fine")).collect();
    let domain = "domain: {a: 'int[20, 999983]', b: 'int[20, 999983]', note: str}";
    for (file, source) in [("m.py", python), ("m.ts", typescript)] {
        let repo = Repo::new();
        repo.write("claimant.yaml", "solver: off").write(file, &source);
        let verified = repo
            .claims(&ids.iter().map(|id| (&**id, "0 < f(a, b, note) <= 1", domain)).collect::<Vec<_>>())
            .verify();
        verified.has(&ids.iter().map(|id| (&**id, "falsified")).collect::<Vec<_>>());
    }
}
