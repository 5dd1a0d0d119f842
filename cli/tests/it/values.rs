//! Values cross the wire whole, and faults that the engines' users have reported do not happen here.

use serde_json::json;

use crate::support::Repo;

#[test]
fn awkward_python_values_cross_the_wire() {
    let repo = Repo::with_engines();
    repo.write("m.py", "def same(x):\n    return x\n\ndef spell(x):\n    return ascii(x)\n\ndef power(n: int) -> int:\n    return 10**n");
    repo.claims(&[
        ("m.spell::surrogate_in", r"f('\ud800\udc00') == '\'\\ud800\\udc00\''", ""),
        ("m.same::surrogate_out", r"[ord(c) for c in f('\ud800\udc00')] == [0xd800, 0xdc00]", ""),
        ("m.same::negative_zero", "math.copysign(1, f(-0.0)) == -1", ""),
        ("m.same::special", "math.isnan(f(math.nan)) and f(-math.inf) == -math.inf", ""),
        ("m.same::huge", "f(10**5000 + 1) - 10**5000 == 1", ""),
        (
            "m.spell::containers",
            "f(((1,), {2}, {(3,): b'x'}, 1.0, None)) == \"((1,), {2}, {(3,): b'x'}, 1.0, None)\"",
            "",
        ),
        ("m.same::bounded", "0 <= f(x) <= 1", "domain: {x: 'float[0, 1]'}"),
        ("m.power::small", "f(n) < 10**4999", "domain: {n: 'int[4990, 5000]'}"),
    ]);
    let verified = repo.verify();
    verified.supports(&[
        "surrogate_in",
        "surrogate_out",
        "negative_zero",
        "special",
        "huge",
        "containers",
        "bounded",
    ]);
    verified.refutes("small", json!({"n": 4999}));
}

#[test]
fn awkward_javascript_values_cross_the_wire() {
    let repo = Repo::with_engines();
    repo.write(
        "m.ts",
        r#"
        export const same = (x: unknown) => x;
        export const unit = (s: string) => s.charCodeAt(0);
        export const first = (s: string) => s[0];
        export const isNegativeZero = (x: number) => Object.is(x, -0);
        export const twice = (n: bigint) => n * 2n;
        export const size = (map: Map<string, number>) => map.size;
        export const pair = (a: number) => ({ a, list: [a, null, undefined] });
        export const largest = (xs: number[]) => xs.indexOf(Math.max(...xs));
        "#,
    );
    repo.claims(&[
        ("m.unit::surrogate_in", r"f('\ud800') == 0xd800", ""),
        ("m.first::surrogate_out", r"f('😀') == '\ud83d'", ""),
        ("m.isNegativeZero::zero_in", "f(-0.0) and not f(0.0)", ""),
        ("m.same::zero_out", "math.copysign(1, f(-0.0)) == -1", ""),
        ("m.twice::huge", "f(10**5000 + n) == 2 * 10**5000 + 2 * n", "domain: {n: 'int[0, 40]'}"),
        ("m.twice::annotated", "f(n) == n + n", ""),
        ("m.size::map", "f(m) == len(m)", ""),
        ("m.pair::plain", "f(a) == {'a': a, 'list': (a, None, None)} and f(a).list[2] is undefined", ""),
        ("m.same::whole", "isinstance(f(3), int) and isinstance(f(3.0), float)", ""),
        ("m.largest::index", "xs[f(xs)] == max(xs)", "premise: 'len(xs) > 0'"),
    ]);
    repo.verify().passes();
}

#[test]
fn symbol_keys_and_the_properties_of_arrays_are_data() {
    let repo = Repo::new();
    repo.write(
        "m.ts",
        r"
        const TAG = Symbol('tag');
        export const tagged = (n: number) => ({ size: 1, [TAG]: n });
        export const tagOf = (it: any) => it[TAG];
        export const page = (total: number) => Object.assign([1, 2], { total });
        export const totalOf = (it: any) => it.total;
        export const digits = (s: string) => /\d+/.exec(s);
        ",
    );
    let small = "domain: {n: 'int[0, 5]'}";
    repo.claims(&[
        ("m.tagged::same", "f(n) == f(n) and f(n / 10 * 3) == f(n * 0.3) and tagOf(f(n)) == n", small),
        ("m.tagged::differs", "f(n) == f(0)", small),
        ("m.page::alike", "f(n) == f(n) == [1, 2] and totalOf(f(n)) == f(n).total == n", small),
        ("m.page::unlike", "f(n) == f(0)", small),
        ("m.digits::found", "f('a' * n + '7').index == n and f('a7')[0] == '7' and len(f('7')) == 1", small),
    ]);
    let run = repo.verify();
    run.supports(&["same", "alike", "found"]);
    run.refutes("differs", json!({"n": 1})).refutes("unlike", json!({"n": 1}));
}

#[test]
fn a_pin_keeps_an_awkward_witness_exactly() {
    let repo = Repo::new();
    repo.write("m.py", "def no(x) -> bool:\n    return False");
    let witnesses = [
        r"'\ud800'",
        "-0.0",
        "10**5000",
        "'no'",
        "'1_000'",
        r"'\x00\x85\ufeff \n'",
        "b'x'",
        "(1, 2.0)",
        "1e-09",
    ];
    for (at, witness) in witnesses.iter().enumerate() {
        let domain = json!(format!("Literal[{witness}]"));
        repo.claims(&[(&format!("m.no::claim{at}"), "f(x)", &format!("domain: {{x: {domain}}}"))]);
        repo.run(&["verify"]).shows(1, &["falsified"]);
    }
    let records = repo.records();
    repo.run(&["verify", "--force"]).shows(1, &[&format!("{} falsified", witnesses.len())]);
    assert_eq!(repo.records(), records);
}

#[test]
fn mutating_an_argument_corrupts_neither_the_witness_nor_the_next_call() {
    for (file, source) in [
        ("m.py", "def drain(xs: list[int]) -> int:\n    xs.clear()\n    return 0"),
        ("m.ts", "export function drain(xs: number[]) { xs.length = 0; return 0; }"),
    ] {
        let repo = Repo::new();
        let digits = "domain: {xs: 'list[int[1, 9]]'}";
        repo.write(file, source).claims(&[
            ("m.drain::adds", "f(xs) == sum(xs)", digits),
            ("m.drain::keeps", "after(f(xs), xs) == xs", digits),
        ]);
        repo.verify().refutes("adds", json!({"xs": [1]})).refutes("keeps", json!({"xs": [1]}));
    }
}

#[test]
fn promises_and_coroutines_are_awaited_and_iterators_drained() {
    let python = r#"
        import asyncio
        async def slow(n: int) -> int:
            await asyncio.sleep(0)
            if n > 20:
                raise ValueError("late")
            return n
        def count(n: int):
            yield from range(n)
        def forever(n: int):
            while True:
                yield n
    "#;
    let typescript = r#"
        export async function slow(n: number) { await null; if (n > 20) throw new Error("late"); return n; }
        export function* count(n: number) { for (let i = 0; i < n; i++) yield i; }
        export function* forever(n: number) { for (;;) yield n; }
    "#;
    for (file, source) in [("m.py", python), ("m.ts", typescript)] {
        let repo = Repo::new();
        let range = "domain: {n: 'int[0, 40]'}";
        repo.write(file, source).claims(&[
            ("m.slow::rejected", "f(n) is not None", range),
            ("m.slow::resolved", "f(n) == n", "domain: {n: 'int[0, 20]'}"),
            ("m.count::drained", "f(n) == list(range(n))", range),
            ("m.forever::endless", "f(1)[0] == 1", ""),
        ]);
        repo.verify()
            .refutes("rejected", json!({"n": 21}))
            .supports(&["resolved", "drained"])
            .has(&[("endless", "unknown:memory")]);
    }
}

#[test]
fn shrinking_is_bounded() {
    let repo = Repo::new();
    // Half of all long lists fail, with no pattern that shrinking could follow to the end.
    repo.write(
        "m.py",
        "import zlib\n\ndef noise(xs: list[int]) -> bool:\n    return zlib.crc32(repr(xs).encode()) % 2 == 0",
    );
    repo.claims(&[("m.noise::always", "f(xs)", "domain: {xs: {type: 'list[int]', min_length: 60}}")]);
    let verified = repo.verify();
    assert_eq!(
        verified.has(&[("always", "falsified")]).claim("always")["counterexample"]["xs"]
            .as_array()
            .unwrap()
            .len(),
        60
    );
}

#[test]
fn tables_are_tried_with_the_keys_that_objects_inherit() {
    let repo = Repo::new();
    repo.write("m.ts", "export function copy(d: Record<string, number>) { const o: any = {}; for (const k in d) o[k] = d[k]; return o; }");
    let verified = repo.claims(&[("m.copy::same", "f(d) == d", "")]).verify();
    assert!(
        verified.claim("same")["counterexample"].to_string().contains("__proto__"),
        "{:#}",
        verified.json
    );
}

#[test]
fn the_places_of_a_destructured_rest_parameter_keep_their_names() {
    let repo = Repo::new();
    repo.write("m.ts", "export const pick = (...[text, shown]: [string, () => void]) => shown && text;");
    repo.run(&["suggest"]).shows(0, &["`shown` has no domain"]);
}
