//! A statement means what it would in the function's own language, or is refused.

use crate::support::{Repo, Verified};

const FEW: &str = "domain: {n: 'int[2, 4]'}";
const MANY: &str = "domain: {n: 'int[0, 1000000000]'}";
const REFUSED: &str = "skipped:statement";

/// Each case is a function of the module, a statement, further fields, and the verdict. There is a solver.
#[track_caller]
fn assert_verdicts(file: &str, source: &str, cases: &[(&str, &str, &str, &str)]) -> Verified {
    let repo = Repo::with_engines();
    repo.write("claimant.yaml", "engine: proptest").write(file, source);
    let ids: Vec<_> = cases.iter().enumerate().map(|(at, case)| format!("m.{}::c{at}", case.0)).collect();
    let claims: Vec<_> = ids.iter().zip(cases).map(|(id, case)| (id.as_str(), case.1, case.2)).collect();
    let verified = repo.claims(&claims).verify();
    verified.has(&ids.iter().zip(cases).map(|(id, case)| (id.as_str(), case.3)).collect::<Vec<_>>());
    verified
}

#[test]
fn one_order_of_many_proves_nothing() {
    assert_verdicts(
        "m.py",
        "def first(s): return list(s)[0] if s else 0",
        &[
            ("first", "f(s) in (0, 8)", "domain: {s: 'set[{0, 8}]'}", "holds"),
            ("first", "f({n, 8}) > 0", FEW, "holds"),
        ],
    );
    assert_verdicts(
        "m.ts",
        "
        export function key(o: {a: boolean, b: boolean}) { return Object.keys(o)[0] }
        export function walk(o: {a: number, b: number}) { for (const k in o) return k }
        export function both(o: {a: boolean, b: boolean}) { return o.a && o.b }
        ",
        &[
            ("key", "f(o) == 'a'", "", "falsified"),
            ("walk", "f(o) in ('a', 'b')", "", "holds"),
            ("both", "f(o) == (o.a and o.b)", "", "proven"),
        ],
    );
}

#[test]
fn a_statement_that_depends_on_the_order_of_a_set_is_refused() {
    assert_verdicts(
        "m.py",
        "
        def listed(xs: set[int]): return list(xs)
        def keys(d: dict[str, int]): return list(d)
        def same(n: int): return n
        ",
        &[
            ("listed", "f(xs) == list(xs)", "", REFUSED),
            ("listed", "f(xs) == [x for x in xs]", "", REFUSED),
            ("same", "f(n) == [*{n, 8}][0]", FEW, REFUSED),
            ("listed", "sorted(f(xs)) == sorted(list(xs))", "", "holds"),
            ("listed", "len(f(set(list(xs)))) == len([x for x in xs])", "", "holds"),
            ("listed", "[x + 0 for x in xs] == list(xs) and len(f(xs)) >= 0", "", "holds"),
            ("listed", "len(f(xs)) < 2 or sum(x for x in xs) != sum(f(xs))", "", "falsified"),
            ("keys", "f(d) == list(d.keys())", "", "holds"),
            ("keys", "f(d) == list(d.keys())[::-1]", "", "falsified"),
        ],
    )
    .says("c0", "sorted");
}

#[test]
fn what_a_result_shares_is_shared_when_it_is_passed_on() {
    let cases = [
        ("grid", "mark(f(n)) == 1", FEW, "falsified"),
        ("grid", "mark(f(n)) == n", FEW, ""),
        ("boxed", "mark(f(n).rows) == n", FEW, ""),
        ("grid", "f(n) + [] == [[0] * n] * n and f(n)[1:].count([0] * n) == n - 1", FEW, ""),
        ("grid", "isinstance(f(n), list) and str(f(2)) == '[[0, 0], [0, 0]]'", FEW, ""),
    ];
    let ending_in = |pass| {
        cases.map(|(name, text, fields, verdict)| {
            (name, text, fields, if verdict.is_empty() { pass } else { verdict })
        })
    };
    assert_verdicts(
        "m.py",
        "
        def grid(n: int): return [[0] * n] * n
        def boxed(n: int): return {'rows': grid(n)}
        def mark(rows):
            rows[0][0] = 1
            return sum(row[0] for row in rows)
        ",
        &ending_in("proven"),
    );
    assert_verdicts(
        "m.ts",
        "
        export function grid(n: number) { Date.now(); return new Array(n).fill(new Array(n).fill(0)) }
        export function boxed(n: number) { return {rows: grid(n)} }
        export function mark(rows: number[][]) { rows[0][0] = 1; return rows.filter((row) => row[0]).length }
        ",
        &ending_in("holds"),
    );
}

#[test]
fn a_typescript_enum_is_its_members() {
    assert_verdicts(
        "m.ts",
        "
        export enum Color { R, G }
        export enum Size { Small = 's', Large = 'l' }
        export function color(c: Color) { return c }
        export function size(s: Size) { return s }
        ",
        &[
            ("color", "f(c) in Color", "", "proven"),
            ("color", "f(c) not in Color", "", "falsified"),
            ("color", "all(f(c) != k for k in Color)", "", "falsified"),
            ("color", "len(Color) == 2 and list(Color) == [Color.R, Color.G] and f(c) < 2", "", "proven"),
            ("color", "Color[Color[f(c)]] == c", "", "proven"),
            ("size", "f(s) in Size and 'Small' not in Size and Size['Small'] == 's'", "", "proven"),
        ],
    );
}

#[test]
fn a_statement_that_checks_nothing_is_not_supported() {
    assert_verdicts(
        "m.py",
        "def same(n: int): return n",
        &[
            ("same", "(f(n) == n + i for i in [1, 2])", FEW, REFUSED),
            ("same", "implies(n > 0, [f(n) == n + 1])", FEW, REFUSED),
            ("same", "list(f(n) == i for i in [0])", FEW, REFUSED),
            ("same", "f", FEW, REFUSED),
            ("same", "'f(n) == n + 1'", FEW, REFUSED),
            ("same", "f(n) and not [i for i in [0] if f(n) == i]", FEW, "proven"),
            ("same", "implies(n < 0, f(n) == 0) and implies(n < -1, f(n) == 1)", MANY, "unknown:vacuous"),
            ("same", "implies(n < 5, f(n) < 5) and implies(n > 9, f(n) > 9)", MANY, "proven"),
            ("same", "implies(n < 5, f(n) < 5) and implies(n > 9, f(n) > 10)", MANY, "falsified"),
        ],
    )
    .says("c0", "all(...)");
    assert_verdicts(
        "m.ts",
        "export function nan(n: number) { return NaN }",
        &[("nan", "f(n)", FEW, "falsified")],
    );
}

#[test]
fn hidden_state_stops_a_proof() {
    assert_verdicts(
        "m.ts",
        "
        export function alias(n: number) { const p: any = Math.abs; p.n = (p.n ?? 0) + 1; return p.n < 500 }
        export function method(n: number) { const p: any = [].map; p.n = (p.n ?? 0) + 1; return p.n < 500 }
        export function fresh(n: number) { const p = new Array(2).fill(0); p[0] = n; return p[0] > 0 }
        ",
        &[
            ("alias", "f(n)", FEW, "holds"),
            ("method", "f(n)", FEW, "holds"),
            ("fresh", "f(n)", FEW, "proven"),
        ],
    );
    assert_verdicts(
        "m.py",
        "
        def changed(n: int, *, k=-1): return n - k
        def kept(n: int, j=2 * 3, *, k=-1): return n + j - k
        getattr(changed, '__kw' + 'defaults__').update(k=-2)
        ",
        &[("changed", "f(n) > 0", FEW, "holds"), ("kept", "f(n) > 0", MANY, "proven")],
    );
}

#[test]
fn isinstance_sees_the_real_class() {
    assert_verdicts(
        "m.py",
        "
        def lazy(n: int): return (i for i in range(n))
        def frozen(n: int): return frozenset([n])
        def buffer(n: int): return bytearray(n)
        def size(xs): return len(xs)
        ",
        &[
            ("lazy", "isinstance(f(n), list)", FEW, "falsified"),
            ("lazy", "type(f(n)) is list", FEW, "falsified"),
            (
                "lazy",
                "isinstance(f(n), Generator) and f(n) == list(range(n)) and size(f(n)) == n",
                FEW,
                "proven",
            ),
            ("frozen", "isinstance(f(n), set)", FEW, "falsified"),
            ("frozen", "isinstance(f(n), frozenset) and not isinstance({n}, frozenset)", FEW, "holds"),
            ("buffer", "isinstance(f(n), bytes)", FEW, "falsified"),
        ],
    );
    assert_verdicts(
        "m.ts",
        "export function* lazy(n: number) { yield n }",
        &[("lazy", "isinstance(f(n), list)", FEW, "falsified")],
    );
}

#[test]
fn an_optional_field_reads_as_undefined_in_javascript() {
    assert_verdicts(
        "m.ts",
        "
        export interface Item { a: number; tag?: string }
        export function copy(i: Item): Item { return {...i} }
        export function plain(n: number) { return {n} }
        class Box { tag?: string }
        export function boxed(n: number) { return Object.create(Box.prototype) }
        ",
        &[
            ("copy", "f(i).tag == i.tag and f(i)['tag'] == i['tag']", "", "holds"),
            ("copy", "f(i).tag is undefined or len(f(i).tag) >= 0", "", "holds"),
            ("copy", "f(i).tga == i.tag", "", "falsified"),
            ("plain", "f(n).other is undefined", FEW, "proven"),
            ("boxed", "f(n).tag is None", FEW, "holds"),
        ],
    );
}

#[test]
fn habits_of_python_work_and_those_of_javascript_get_advice() {
    assert_verdicts(
        "m.py",
        "
        def table(n: int): return {n: 0}
        def lazy(n: int):
            yield n
            raise ValueError
        ",
        &[
            ("table", "f(n).keys() & [n, 9] == {n} and [n, 9] - f(n).keys() == {9}", FEW, "proven"),
            ("lazy", "raises(list(f(n)), ValueError)", FEW, "proven"),
            ("table", "Math.abs(f(n)[n]) == 0", FEW, REFUSED),
        ],
    )
    .says("c2", "did you mean `abs`");
}
