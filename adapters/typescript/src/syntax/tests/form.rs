//! What `form` and `sig` notice.

use claimant_syntax::Language;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{TypeScriptSyntax, definitions};

/// The form of the first definition. Code that is not an export is given a function.
fn form(code: &str) -> String {
    let source =
        if code.starts_with("export ") { code.to_owned() } else { format!("function f(a, b) {{ {code} }}") };
    definitions(&source).remove(0).form
}

const SAME: &[(&str, &str)] = &[
    ("return a + b;", "/** Why. */\r\n// so\r\nreturn (a)+((b))"),
    ("return `x\ny${a}`", "return `x\r\ny${ a }`"),
    ("return ['it\\'s', 1.50, {'k': 1}]", "return [\"it's\", 1.5, {k: 1,},]"),
    ("g(a, b);; g(b);", "g(a, b,)\ng(b)"),
    ("return x => x", "return (y) => (y)"),
    ("const x = g(a).y; return x", "const x: T = g<T>(a as U)!.y satisfies T; type T = 1; return x"),
    ("export function f(a, b = 1, c) {}", "export function f<T>(a: T, b: number = 1, c?: T): void {}"),
    ("export const f = n => f(n - 1)", "export const g = ((m: number) => g(m - 1)) as F"),
    ("const {x, y = 1} = a; return {x, y}", "const {x: p, y: q = 1} = a; return {x: p, y: q}"),
    ("{ var x = 1 } return x", "{ var y = 1 } return y"),
    ("for (const [x, ...r] of a) g(x, r)", "for (const [y, ...s] of a) g(y, s)"),
    ("for (let i = 0; i < a; i++) g(i)", "for (let j = 0; j < a; j++) g(j);"),
    ("try {} catch (e) { g(e) }", "try {} catch (error) { g(error) }"),
    ("return g(); function g() {}", "return h(); function h() {}"),
    ("return <p k='v'>one two{a}</p>", "return (<p k=\"v\">\n  one\n  two\n  {a}\n</p>)"),
];

const DIFFERENT: &[(&str, &str)] = &[
    ("return a == b", "return a === b"),
    ("return a - b - 1", "return a - (b - 1)"),
    ("return a?.x.y", "return (a?.x).y"),
    ("return a?.x", "return a.x"),
    ("return a?.()", "return a()"),
    ("return a + b!.x", "return (a + b)!.x"),
    ("return a * b! + 1", "return a * (b! + 1)"),
    ("return !a!.x", "return (!a)!.x"),
    ("return a && b as T || 1", "return a && (b as T || 1)"),
    ("return a?.x!.y", "return (a?.x)!.y"),
    ("return new a!(b)", "return (new a)(b)"),
    ("return a || b as T * 2", "return (a || b) * 2"),
    ("return a < b < 1", "return a < (b < 1)"),
    ("return a++", "return ++a"),
    ("return a", "return\na"),
    ("return 1", "return 1n"),
    ("return 10", "return 010"),
    ("return 'a b'", "return 'a  b'"),
    ("return `${a} ${b}`", "return `${a}  ${b}`"),
    ("return g`\\n`", "return g`\n`"),
    ("return /a/", "return /a/g"),
    ("return / a/", "return /a/"),
    ("return <p>{a} {b}</p>", "return <p>{a}{b}</p>"),
    ("return <p>a b</p>", "return <p>a  b</p>"),
    ("return <a/>", "return <b/>"),
    ("return [a,,]", "return [a,]"),
    ("const [, x] = a", "const [x] = a"),
    ("const x = 1; return {x}", "const y = 1; return {y}"),
    ("const {x} = a; return x", "const {y} = a; return y"),
    ("const x = 1; return a.x", "const y = 1; return a.y"),
    ("return {a: 1}", "return {[a]: 1}"),
    ("let x = 1", "var x = 1"),
    ("{ let x = 1 } return x", "{ let y = 1 } return y"),
    ("let x = 1; return limit", "let limit = 1; return limit"),
    ("for (x of a) g()", "for (y of a) g()"),
    ("for (const x of a) g()", "for (const x in a) g()"),
    ("for (;a;) g()", "for (;;a) g()"),
    ("if (a) g()", "if (a); g()"),
    ("return x => a", "return a => a"),
    ("var a; return a", "var x; return x"),
    ("const x = 1; return eval('x')", "const y = 1; return eval('x')"),
    ("export function f(a = x) { var x }", "export function f(a = y) { var y }"),
    ("export const f = (a, b) => a - b", "export const f = (b, a) => a - b"),
    ("export const f = (a = 1) => a", "export const f = (a = 2) => a"),
    ("export const f = () => ({})", "export const f = () => {}"),
    ("export function f() {}", "export async function f() {}"),
    ("export function f() {}", "export function* f() {}"),
    ("export class C { constructor(public x) {} }", "export class C { constructor(public y) {} }"),
    ("export interface I { x: number }", "export interface I { x?: number }"),
    ("export enum E { A, B }", "export enum E { B, A }"),
];

#[test]
fn form_ignores_what_cannot_change_behaviour() {
    let moved: Vec<_> = SAME.iter().filter(|(left, right)| form(left) != form(right)).collect();
    assert!(moved.is_empty(), "{moved:#?}");
}

#[test]
fn form_moves_with_behaviour() {
    let unmoved: Vec<_> = DIFFERENT.iter().filter(|(left, right)| form(left) == form(right)).collect();
    assert!(unmoved.is_empty(), "{unmoved:#?}");
}

#[test]
fn sig_is_the_interface_alone() {
    let sig = |source: &str| definitions(source).remove(0).sig;
    let original = sig("function f(a: { x: 1; y: 2 }, b = 'x'): T { return 1 }");
    assert_eq!(original, sig("const g = (a: { x: 1, y: 2, }, b = \"x\",): T => 2"));
    for changed in [
        "(c: { x: 1; y: 2 }, b = 'x'): T",
        "(a?: { x: 1; y: 2 }, b = 'x'): T",
        "(a: { x: 1; z: 2 }, b = 'x'): T",
        "(a: { x: 1; y: 2 }, b = 'y'): T",
        "(a: { x: 1; y: 2 }, b = 'x'): U",
    ] {
        assert_ne!(original, sig(&format!("function f{changed} {{ return 1 }}")), "{changed}");
    }
}

#[test]
fn the_deepest_nesting_fits_the_stack() {
    let nested = |leaf| format!("return {}{leaf}{}", "g(".repeat(990), ")".repeat(990));
    assert_ne!(form(&nested("a")), form(&nested("b")));
}

/// Fully bracketed expressions, with `$` and `#` for two locals and `~` wherever a space may go.
fn expressions() -> impl Strategy<Value = String> {
    let leaves = prop::sample::select(&["$", "#", "g", "1", "1n", "'a'", "g.a"][..]).prop_map(str::to_owned);
    leaves.prop_recursive(3, 8, 2, |inner| {
        let shapes =
            prop::sample::select(&["(L~-~R)", "(L~??~R)", "[L,~R]", "({a:~L,~b:~R})", "g(L,~R)"][..]);
        (shapes, inner.clone(), inner)
            .prop_map(|(shape, left, right)| shape.replace('L', &left).replace('R', &right))
    })
}

fn spelled(expression: &str, [first, second, space]: [&str; 3]) -> String {
    let source = format!("export const f = ($, #) => {expression}");
    form(&source.replace('#', second).replace('$', first).replace('~', space))
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn forms_are_equal_exactly_when_expressions_are(left in expressions(), right in expressions()) {
        let original = spelled(&left, ["a", "b", ""]);
        prop_assert_eq!(&original, &spelled(&left, ["b", "größe", " /* why */\n"]));
        prop_assert_eq!(original == spelled(&right, ["a", "b", ""]), left == right);
    }

    #[test]
    fn broken_source_is_reported(noise in "(export |class |const |f|=|=>|:|\n|'|`|<|\\(|\\{|\\}|\\\\|é|/\\*\\*|import ){0,24}") {
        let source = format!(")\n{noise}");
        prop_assert!(TypeScriptSyntax.index("m.tsx", &source).syntax_error.is_some());
    }
}
