//! Statements and domains.

use std::sync::Arc;

use claimant_claims::declared::inline_domain;
use claimant_contract::{Outcome, Site, Symbol, Value};
use claimant_grammar::{Binding, Host, Program, Scope, parse, repr};
use claimant_inputs::{Stated, contains, describe, draw_embedded, pools_wanted};
use claimant_workspace::yaml;

use super::fuzz;

const EXPRESSIONS: &str = include_str!("../../../../core/grammar/tests/it/expressions.txt");
const STATEMENTS: [&str; 5] = [
    "implies(x > 0 and y, 0 <= f(x, k=1) <= x ** 2 // 3)",
    "raises(f(*y), ValueError) or after(f(y), y) == shuffled(y)",
    r"matches(f(f'{x:>5d}|{y!r}'), r'\s*[0-9]{1,3}.*') is not None",
    "all(a < b for a, b in zip(y, y[1:][::-1]) if a) and math.isclose(f(x) / 3, 1e-9)",
    "'%5.2f {}'.format(round(f(x), -1)).split('.', 2)[0].center(9) in {'a': [1, (2,)]}",
];
const DOMAINS: [&str; 12] = [
    "dict[str, list[int[-2**31, 1_000) | None]]",
    "tuple[float(0, 1e6], decimal[0.01, 100]] | tuple[bytes, ...]",
    "array[float[0, inf], (3, 1..4, _)]",
    "Optional[Union[Literal['a', b'c'], nat[], frozenset[bool]]]",
    "date[2020-01-01, 2030-01-01] | timedelta[0, 36h] | complex",
    "datetime[2020-01-01T00:00:00+01:00, 2030-01-01T12:00:00Z]",
    "'{1, 2.5, None, (3, 4)}'",
    "[a, 1e-9, .inf, no]",
    "{type: str, min_length: 1, max_length: 20, alphabet: a-z0-9}",
    r"{type: str, regex: '[a-f]{2,8}(-\d+|x?)*'}",
    "{type: float, above: -0.0, max: 1e308}",
    "{type: list, items: int, length: [1, 3]}",
];

/// Each call returns its first argument.
struct Echo;

impl Host for Echo {
    fn call(&mut self, _: &Arc<Site>, args: Vec<Value>) -> Outcome {
        Ok(args.into_iter().next().unwrap_or(Value::None))
    }
}

#[test]
fn a_statement_is_evaluated_or_refused_at_a_place_in_it() {
    let names = [
        ("f", Binding::Function(Symbol::default())),
        ("x", Binding::Variable(0)),
        ("y", Binding::Variable(1)),
    ];
    let scope =
        Scope { names: names.map(|(name, it)| (vec![name.to_owned()], it)).into(), ..Scope::default() };
    let inputs = [7.into(), Value::List([1.into(), 2.into()].into())];
    let compile = |text: &str| {
        let statement = parse(text)?;
        let canonical = statement.canonical();
        // The canonical spelling may be the longer one, and past the limit.
        assert!(text.len() > 5000 || parse(&canonical).is_ok_and(|again| again.canonical() == canonical));
        Program::compile(&statement, None, &scope)
    };
    let samples = EXPRESSIONS.lines().filter(|line| compile(line).is_ok()).chain(STATEMENTS.repeat(4));
    fuzz(1500, &Vec::from_iter(samples), |text| {
        let explained = compile(text).map(|program| program.explain(&inputs, 0, &mut Echo).1.span);
        let span = explained.clone().unwrap_or_else(|mistake| Some(mistake.span));
        assert!(span.is_none_or(|span| text.get(span).is_some()));
        explained.is_ok()
    });
}

#[test]
fn a_domain_holds_what_is_drawn_from_it_or_is_refused() {
    let resolve = |text: &str| {
        let _ = inline_domain(&format!("x={text}"));
        let stated = Stated::parse(&yaml::parse("", text, 1).ok()?.first()?.to_value()).ok()?;
        assert!(!stated.canonical().is_empty());
        stated.resolve(None, &|_| None, text.len().is_multiple_of(3)).ok()
    };
    fuzz(1500, &DOMAINS, |text| {
        let Some(domain) = resolve(text) else { return false };
        assert!(!describe(&domain).is_empty());
        for leaf in pools_wanted(&domain) {
            let drawn = draw_embedded(&leaf, 0, 3).unwrap_or_default();
            assert_eq!(drawn.iter().find(|value| !contains(&leaf, value)).map(repr), None);
        }
        true
    });
}
