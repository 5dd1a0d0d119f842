//! What a statement says it needs, and the mistakes that compiling finds.

use claimant_contract::Value;
use claimant_grammar::{Binding, classes, constants, is_builtin, mentions, parse};

use crate::host::{World, value};

#[test]
fn mentions_are_the_free_paths_in_source_order() {
    let text = "[(r := a.b.c(v)) + r for v in xs if isinstance(v, Cart)] and raises(f(lambda k: k + n), (e.Bad, Worse))";
    let expr = parse(text).unwrap();
    let paths: Vec<_> = mentions(&expr).into_iter().map(|mention| &text[mention.span]).collect();
    assert_eq!(paths, ["a.b.c", "xs", "isinstance", "raises", "f", "n"]);
    assert_eq!(
        classes(&expr, "raises").iter().map(|(path, _)| path.join(".")).collect::<Vec<_>>(),
        ["e.Bad", "Worse"]
    );
    assert!(is_builtin("math") && is_builtin("raises") && !is_builtin("sqrt"));
}

#[test]
fn an_argument_says_which_names_take_its_type() {
    let found = mentions(&parse("f(a, -b + c, sorted(d)[:n], g(e), [h], *i, k=j)").unwrap());
    let described: Vec<_> = (found[0].call.iter().flatten())
        .map(|argument| {
            (argument.variable.as_deref(), argument.names.join(""), argument.arithmetic, argument.starred)
        })
        .collect();
    let expected = [
        (Some("a"), "a", true, false),
        (None, "bc", true, false),
        (None, "d", true, false),
        (None, "", false, false),
        (None, "h", false, false),
        (Some("i"), "i", true, true),
        (Some("j"), "j", true, false),
    ];
    assert_eq!(
        described,
        expected.map(|(variable, names, arithmetic, starred)| (
            variable,
            names.to_owned(),
            arithmetic,
            starred
        ))
    );
}

#[test]
fn constants_are_folded() {
    let found = constants(&parse("f(x) < 24 * 60 and x != 'a' and 1 / 0 > -1").unwrap());
    assert_eq!(Value::List(found.into()), value("[24, 60, 1440, 'a', 1, 0, -1]"));
}

#[test]
fn the_longest_path_wins_and_shadows_built_ins() {
    let mut world = World::echo().with(value("{'a': 1}"), 2.into());
    world.scope.names.extend([
        (vec!["x".into(), "b".into()], Binding::Variable(1)),
        (vec!["len".into()], Binding::Variable(1)),
    ]);
    world.expect("Pass", &["x.a == 1 and x.b == 2 and len == 2", "all(x == 5 for x in [5])"]);
}

#[test]
fn compiling_finds_mistakes() {
    for (statement, advice) in [
        ("lenn(x)", "did you mean `len`"),
        ("math.sqr(x)", "did you mean `math.sqrt`"),
        ("len(x, y)", "takes 1 argument, not 2"),
        ("sorted(x, revers=True)", "did you mean `reverse`"),
        ("raises(x)", "a call of your code"),
        ("raises(int(x))", "a call of your code"),
        ("after(f(x), y)", "must be the receiver"),
        ("implies(x)", "takes 2 arguments"),
        ("x is 1", "write `==`"),
        ("matches(x, 'a)(b')", "regular expression"),
        ("f(lambda v: v)", "a lambda can only"),
        ("(x := 1)", "already a variable"),
    ] {
        let message =
            World::echo().compile(statement).err().map(|mistake| mistake.message).unwrap_or_default();
        assert!(message.contains(advice), "{statement}: {message}");
    }
}

#[test]
fn matches_is_a_full_match_of_any_text() {
    World::echo().expect(
        "Pass",
        &[
            "matches('ab', 'a|ab')",
            "not matches('ab\\n', 'ab')",
            r"matches('\ud800', '.')",
            r"not matches('\ud800', '\udc00')",
            r"matches('7', f(r'^\d\Z'))",
            r"matches('é²½_', r'\w+') and matches('\u0301\u203f\u200d\u24b6', r'\W+')",
            r"matches('²-', r'[\w-]+') and not matches('²', r'[^\w]') and not matches('_', r'[^\W_]')",
            r"matches('\x1c\x85 ', r'\s+') and not matches('\x1f', r'\S')",
            r"matches('\\w', r'\\w') and not matches('é', r'(?-u)\w')",
        ],
    );
}
