//! What `form` and `sig` notice.

use claimant_syntax::Language;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{PythonSyntax, definitions};

/// The form of the first definition. Code that is only a body is given a function.
fn form(code: &str) -> String {
    let is_whole = ["def ", "async ", "class ", "@"].iter().any(|start| code.starts_with(start));
    let source =
        if is_whole { code.to_owned() } else { format!("def f(a, b):\n  {}", code.replace('\n', "\n  ")) };
    definitions(&source).remove(0).form
}

const SAME: &[(&str, &str)] = &[
    ("return a + b", "'''Docs.'''\n# why\nreturn a+b  # so"),
    ("def f(a):\n  if a:\n    return '''x\ny'''\n", "def f(a):\r\n\tif a: return '''x\r\ny'''\r\n"),
    ("return 'it\\'s', 16", "return (\"it's\", 0x10,)"),
    ("return fr'{a}\\d'", "return rf'{a}\\d'"),
    ("return 'ab'", "return ('a'\n 'b')"),
    ("return f'{a}!{b:>{a}}'", "return F\"{ a }!{b:>{ a }}\""),
    ("return a * b + 1", "return ((a * b) + \\\n (1))"),
    ("return g([a, b], {a: b}, x[a, b])", "return g(\n[a, b,],\n{a: b,}, x[a, b,],\n)"),
    ("g(a); g(b);", "g(a)\ng(b)"),
    ("x, y = a\nreturn x", "(p, q) = a\nreturn p"),
    ("def f(a, *r, b=1, **k):\n  c = a", "def f(a: int, *r: T, b: 'X' = 1, **k: T) -> int:\n  c: int = a"),
    ("def f(n):\n  return f(n - 1)", "def g(m):\n  return g(m - 1)"),
    ("def f(a):\n  return g(a=a, **a)", "def f(b):\n  return g(a=b, **b)"),
    ("return [x for x in a if (y := x)], y", "return [a for a in a if (z := a)], z"),
    ("return lambda x, y=a: x + y", "return lambda a, z=a: a + z"),
    ("x = 1\ndef g():\n  nonlocal x\n  x += 1\ng()", "y = 1\ndef h():\n  nonlocal y\n  y += 1\nh()"),
    ("with a as (x, y), b as z: g(x, y, z)", "with a as (p, q), b as r: g(p, q, r)"),
    ("try: g()\nexcept E as e: g(e)", "try: g()\nexcept E as error: g(error)"),
    (
        "match a:\n  case [x, *r] | P(k=x, j=r) as w: g(x, r, w)",
        "match a:\n  case [y, *s] | P(k=y, j=s) as v: g(y, s, v)",
    ),
];

const DIFFERENT: &[(&str, &str)] = &[
    ("return a < b", "return a <= b"),
    ("return a is b", "return a is not b"),
    ("return a - b", "return b - a"),
    ("return a - b - 1", "return a - (b - 1)"),
    ("return a ^ b & 1", "return (a ^ b) & 1"),
    ("return a < b < 1", "return (a < b) < 1"),
    ("return await a ** b", "return await (a ** b)"),
    ("return (x := a if b else 1)", "return (x := a) if b else 1"),
    ("return 1", "return 1.0"),
    ("return 1", "return 1j"),
    ("return 'a'", "return b'a'"),
    ("return '\\n'", "return r'\\n'"),
    ("return f'{a}\\n'", "return rf'{a}\\n'"),
    ("return '{a}'", "return f'{a}'"),
    ("return 'a b'", "return 'a  b'"),
    ("return '\\N{BULLET} '", "return '\\N{BULLET}'"),
    ("return f'{a} {b}'", "return f'{a}  {b}'"),
    ("return f'{a:.2f}'", "return f'{a:.3f}'"),
    ("return f'{a:{b}d}'", "return f'{a:{b}x}'"),
    ("return f'{a!r}'", "return f'{a!s}'"),
    ("return f'{a=}'", "return f'{a = }'"),
    ("x = a\nreturn f'{x=}'", "y = a\nreturn f'{y=}'"),
    ("if a:\n  g()\n  h()", "if a:\n  g()\nh()"),
    ("return (a,)", "return (a)"),
    ("return a,", "return a"),
    ("return a[b,]", "return a[b]"),
    ("return a[b:]", "return a[:b]"),
    ("(x,) = a", "(x) = a"),
    ("match a:\n  case (x,): g()", "match a:\n  case (x): g()"),
    ("match a:\n  case P(x=1): g()", "match a:\n  case P(y=1): g()"),
    ("match a:\n  case K.x: g()", "match a:\n  case K.y: g()"),
    ("x = 1\nreturn a.x", "y = 1\nreturn a.y"),
    ("x = 1\nreturn g(x=x)", "y = 1\nreturn g(y=y)"),
    ("return g(a)", "return h(a)"),
    ("global x\nx = 1", "global y\ny = 1"),
    ("x = 1\ndef g():\n  nonlocal x\n  x = 2", "x = 1\ndef g():\n  x = 2"),
    ("x = 1\nreturn limit", "limit = 1\nreturn limit"),
    ("return [x for x in x]", "return [y for y in y]"),
    ("g([x for x in a])\nreturn x", "g([y for y in a])\nreturn y"),
    ("return lambda x=x: x", "return lambda y=y: y"),
    ("return lambda x: a", "return lambda a: a"),
    ("import x", "import y"),
    ("from m import x as z", "from m import y as z"),
    ("class C:\n  x = 1\nreturn C", "class C:\n  y = 1\nreturn C"),
    ("g = lambda x, y: x - y\ng(x=1, y=2)", "g = lambda y, x: y - x\ng(x=1, y=2)"),
    ("x = 1\nreturn locals()", "y = 1\nreturn locals()"),
    ("x = 1\nreturn eval('x')", "y = 1\nreturn eval('x')"),
    ("type(a).x = 1", "type(a).x = 2"),
    ("def f(a, b): return a - b", "def f(b, a): return a - b"),
    ("def f(a, b): return f(a=a, b=1)", "def f(b, a): return f(a=b, b=1)"),
    ("def f(a=1): pass", "def f(a=2): pass"),
    ("def f(a): pass", "def f(*a): pass"),
    ("def f(a): pass", "async def f(a): pass"),
    ("def f(a): pass", "@cache\ndef f(a): pass"),
    ("class C:\n  x: int = 1", "class C:\n  x = 1"),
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
fn a_method_ignores_its_own_name_but_not_a_function_of_that_name() {
    let method =
        |name, callee| definitions(&format!("class C:\n  def {name}(self): {callee}()")).remove(1).form;
    assert_eq!(method("a", "self.a"), method("b", "self.b"));
    assert_ne!(method("a", "a"), method("b", "b"));
}

#[test]
fn sig_is_the_interface_alone() {
    let sig = |source: &str| definitions(source).remove(0).sig;
    let original = sig("def f(a: int, b: str = 'x') -> int: return 1");
    assert_eq!(original, sig("def g(\n  a : int,  # why\n  b: str=\"x\",\n) -> int: return 2"));
    for changed in [
        "(c: int, b: str = 'x') -> int",
        "(a: float, b: str = 'x') -> int",
        "(a: int, b: str = 'y') -> int",
        "(a: int, *, b: str = 'x') -> int",
        "(a: int, b: str = 'x')",
    ] {
        assert_ne!(original, sig(&format!("def f{changed}: return 1")), "{changed}");
    }
}

#[test]
fn the_deepest_nesting_fits_the_stack() {
    let nested = |leaf| format!("return {}{leaf}{}", "[".repeat(1990), "]".repeat(1990));
    assert_ne!(form(&nested("a")), form(&nested("b")));
}

/// Fully bracketed expressions, with `$` and `#` for two locals and `~` wherever a space may go.
fn expressions() -> impl Strategy<Value = String> {
    let leaves = prop::sample::select(&["$", "#", "g", "1", "1.0", "'a'", "g.a"][..]).prop_map(str::to_owned);
    leaves.prop_recursive(3, 8, 2, |inner| {
        let shapes = prop::sample::select(&["(L~-~R)", "(L~<~R)", "[L,~R]", "(L,~R)", "g(L,~a~=~R)"][..]);
        (shapes, inner.clone(), inner)
            .prop_map(|(shape, left, right)| shape.replace('L', &left).replace('R', &right))
    })
}

fn spelled(expression: &str, [first, second, space]: [&str; 3]) -> String {
    form(
        &format!("def f($, #): return {expression}")
            .replace('#', second)
            .replace('$', first)
            .replace('~', space),
    )
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn forms_are_equal_exactly_when_expressions_are(left in expressions(), right in expressions()) {
        let original = spelled(&left, ["a", "b", ""]);
        prop_assert_eq!(&original, &spelled(&left, ["b", "größe", "  "]));
        prop_assert_eq!(original == spelled(&right, ["a", "b", ""]), left == right);
    }

    #[test]
    fn broken_source_is_reported(noise in "(def |class |f|x|=|:|\n| |'|\"\"\"|\\(|\\{|\\\\|é|@|import |lambda ){0,24}") {
        let source = format!("?\n{noise}");
        prop_assert!(PythonSyntax.index("m.py", &source).syntax_error.is_some());
    }
}
