//! What stated domains mean.

use claimant_contract::{Domain, Parameter, Passing, Symbol, Value};
use claimant_inputs::{
    Hints, Stated, conform, contains, describe, has_flavors, includes, of_parameter, shrink, unresolved,
};

use crate::{domain, resolve, search, shown, written};

fn flavored(flavor: &str, text: &str) -> Domain {
    Domain::As { flavor: flavor.into(), domain: Box::new(domain(text)) }
}

fn parameter(name: &str, domain: Option<Domain>, optional: bool) -> Parameter {
    Parameter { name: name.into(), passing: Passing::Either, domain, optional, default: None }
}

pub fn cart() -> Domain {
    let parameters = vec![
        parameter("prices", Some(domain("list[int[0, 9999]]")), false),
        parameter("clock", Some(Domain::Unresolved("Clock".into())), true),
        parameter("coupon", Some(domain("str")), true),
    ];
    Domain::Instance {
        class: Symbol { name: "Cart".into(), ..Symbol::default() },
        types: vec!["Cart".into()],
        parameters,
    }
}

#[test]
fn each_form_has_its_meaning() {
    for (text, meaning) in [
        ("nat", "int[0, inf)"),
        ("int(0, 10**9]", "int[1, 1000000000]"),
        ("int[-inf, 1_000]", "int(-inf, 1000]"),
        ("real(0, 1e6]", "float(0.0, 1000000.0]"),
        ("float[0, inf]", "float[0.0, inf) (infinite)"),
        ("Optional[list[int[0, 9]]]", "list[int[0, 9]] | None"),
        ("{1, 2, 'a|b'}", "{1, 2, 'a|b'}"),
        (r#"["b", "a"]"#, "{'a', 'b'}"),
        (r#"{"a": null}"#, "{'a'}"),
        ("7", "{7}"),
        ("tuple[int, ...]", "tuple[int, ...]"),
        ("string[]", "list[str]"),
        ("decimal[0.01, 100]", "decimal[0.01, 100]"),
        ("date[2020-01-01, 2030-01-01)", "date[2020-01-01, 2030-01-01)"),
        ("timedelta[0, 2d]", "timedelta[0s, 48h]"),
        ("array[float[0, 1], (3, 1..4)]", "array[float[0.0, 1.0], (3, 1..4)]"),
        (
            r#"{"type": "str | None", "min_size": 1, "alphabet": "a-f-"}"#,
            r"str (length 1.., alphabet [\-a-f]) | None",
        ),
        (r#"{"pattern": "\\d{3}"}"#, "str (regex '[0-9]{3}')"),
        (r#"{"fields": {"a": "int", "b?": "bool"}}"#, "{a: int, b?: bool}"),
    ] {
        assert_eq!(describe(&domain(text)), meaning, "{text}");
    }
}

#[test]
fn the_canonical_spelling_tells_domains_apart_and_spellings_not() {
    let groups: &[&[&str]] = &[
        &["nat", "int[0, inf)", "int(-1, inf]", r#"{"type": "int", "min": 0}"#],
        &["int | None", "Optional[int]", "None|integer", r#"{"one_of": ["int", null]}"#],
        &["{1, 2, 3}", "[3, 2, 1]", "Literal[1, 2] | 3"],
        &["[0, 1000000]", "[0, 1e6]", r#"[0, "10**6"]"#],
        &["[0, 1000000)"],
        &["float[0, 1]", "real[0.0, 1.0]"],
        &["float[0, 1)"],
        &["float", r#"{"type": "float", "nan": false}"#, "float(-inf, inf)"],
        &["float[-inf, inf]"],
    ];
    let canonical = |text: &str| Stated::parse(&written(text)).unwrap().canonical();
    for (index, group) in groups.iter().enumerate() {
        assert!(group.iter().all(|text| canonical(text) == canonical(group[0])), "{group:?}");
        assert!(groups[..index].iter().all(|other| canonical(other[0]) != canonical(group[0])), "{group:?}");
    }
}

#[test]
fn mistakes_say_what_to_do() {
    for (text, advice) in [
        ("flaot[0, 1]", "did you mean `float`?"),
        ("strng", "did you mean `string`?"),
        (r#"{"type": "str", "max_lenght": 3}"#, "did you mean `max_length`?"),
        ("int[5, 1]", "is empty"),
        ("int(0, 1)", "is empty"),
        ("float(1, 1]", "is empty"),
        (r#"{"type": "set[bool]", "length": 3}"#, "is empty"),
        ("[]", "is empty"),
        ("[0, 100]", "write `int[0, 100]` or `float[0, 100]`"),
        ("list", "as in `list[int]`"),
        ("list[int", "leaves a bracket"),
        ("date[2021-02-30, 2022-01-01]", "cannot be an end"),
        (r#"{"type": "int", "regex": "a"}"#, "does not apply to int"),
        (r#"{"regex": "(?=a)b"}"#, "name a `strategy`"),
        (r#"{"type": "list[int]", "length": 1000000000}"#, "state smaller lengths"),
        (&format!("{}int{}", "list[".repeat(999), "]".repeat(999)), "nest at most"),
    ] {
        let problem = resolve(text, None, false).expect_err(text);
        assert!(problem.contains(advice), "{text}: {problem}");
    }
}

#[test]
fn annotations_give_types_items_and_flavors() {
    for (text, annotation, doubles_only, meaning) in [
        ("[0, 100]", domain("int | None"), false, "int[0, 100]"),
        ("[0, 100]", domain("float"), true, "float[0.0, 100.0]"),
        ("[0, 100]", flavored("bigint", "int"), true, "int[0, 100] as bigint"),
        ("nat", domain("float"), true, "int[0, 9007199254740991]"),
        ("nat", flavored("bigint", "int"), true, "int[0, inf) as bigint"),
        ("bigint", domain("float"), true, "int as bigint"),
        ("datetime", domain("str"), true, "datetime (aware, whole milliseconds)"),
        ("dict[str, bool]", flavored("Map", "dict[str, int]"), true, "dict[str, bool] as Map"),
        ("list[[0, 9]]", domain("list[int]"), false, "list[int[0, 9]]"),
        (r#"{"min_length": 1}"#, domain("list[str]"), false, "list[str] (length 1..)"),
        (r#"["2020-01-01", "2021-01-01"]"#, domain("date"), false, "date[2020-01-01, 2021-01-01]"),
        (r#"["2020-01-01", "2021-01-01"]"#, domain("str"), false, "{'2020-01-01', '2021-01-01'}"),
        (
            r#"{"fields": {"a": [1, 2]}}"#,
            domain(r#"{"fields": {"a": "int", "b": "str"}}"#),
            false,
            "{a: int[1, 2], b: str}",
        ),
    ] {
        assert_eq!(
            resolve(text, Some(&annotation), doubles_only).map(|domain| describe(&domain)).as_deref(),
            Ok(meaning)
        );
    }
}

#[test]
fn names_are_looked_up() {
    let stated =
        Stated::parse(&written(r#"{"one_of": ["list[shop.Cart]", {"strategy": "emails"}]}"#)).unwrap();
    assert_eq!(stated.names(), ["shop.Cart", "emails"]);
    let named = |name: &str| {
        Some(if name == "emails" {
            Domain::Custom(Symbol { name: name.into(), ..Symbol::default() })
        } else {
            cart()
        })
    };
    assert_eq!(describe(&stated.resolve(None, &named, false).unwrap()), "list[Cart] | strategy emails");
}

#[test]
fn only_a_type_that_must_be_drawn_is_unresolved() {
    assert_eq!(unresolved(&cart()), None);
    let required = Domain::Record(vec![parameter("clock", Some(Domain::Unresolved("Clock".into())), false)]);
    assert_eq!(unresolved(&Domain::Tuple(vec![required])), Some("Clock"));
}

#[test]
fn values_take_the_flavors_of_their_parameter() {
    let map = Domain::As {
        flavor: "Map".into(),
        domain: Box::new(Domain::Dict {
            key: Box::new(domain("str")),
            value: Box::new(flavored("bigint", "int")),
            length: <_>::default(),
        }),
    };
    let conformed = conform(&written(r#"{"a": 1}"#), &map).unwrap();
    assert!(contains(&map, &conformed) && has_flavors(&map));
    assert_eq!(conform(&conformed, &map), None);
    assert_eq!(conform(&1.into(), &Domain::Union(vec![flavored("bigint", "int"), domain("float")])), None);
}

#[test]
fn widening_is_recognized() {
    for (wide, narrow) in [
        ("int", "nat"),
        ("int[0, 9] | int[10, 20]", "int[5, 15]"),
        ("float[0, 1]", "float(0, 1)"),
        ("decimal[0, 1]", "decimal(0, 1)"),
        ("list[str | None]", r#"{"type": "list[str]", "length": 2}"#),
        ("str", r#"{"regex": "a+"}"#),
    ] {
        assert!(
            includes(&domain(wide), &domain(narrow)) && !includes(&domain(narrow), &domain(wide)),
            "{wide}, {narrow}"
        );
    }
}

#[test]
fn small_domains_run_whole_simplest_first() {
    for (texts, points, first) in [
        (&[][..], 1, ""),
        (&["float[2, 2]"], 1, "2.0"),
        (&["float[0, 0]"], 2, "0.0"),
        (&["int[-4, 5]", "bool"], 20, "0, False"),
        // Three of its eight sets have a second order.
        (&["set[{1, 1.0, True, 2}]"], 11, "set()"),
        (&["dict[bool, bool]"], 13, "{}"),
        (&[r#"{"regex": "[ab]{2}|c"}"#], 5, "'c'"),
        (&["date[2024-01-01, 2025-01-01)"], 366, "datetime.date(2024, 1, 1)"),
    ] {
        let (inputs, whole) =
            search(&texts.iter().map(|text| domain(text)).collect::<Vec<_>>(), &Hints::default(), 1, 5_000);
        assert_eq!((whole, inputs.len(), shown(&inputs[0]).as_str()), (true, points, first), "{texts:?}");
    }
    let (inputs, whole) = search(&[domain("int[0, 1500]")], &Hints::default(), 1, 5_000);
    assert_eq!((whole, inputs.len()), (false, 1_501));
}

#[test]
fn optional_arguments_shrink_to_absent() {
    let domains = [of_parameter(&parameter("limit", Some(domain("int")), true)).unwrap(), cart()];
    let arguments = |cart: &Value| match cart {
        Value::Object(object) => shown(&object.recipe.as_ref().unwrap().args),
        _ => panic!("not a handle"),
    };
    let fails =
        |input: &Vec<Value>| arguments(&input[1]).starts_with("[") && !arguments(&input[1]).starts_with("[]");
    let (inputs, _) = search(&domains, &Hints::default(), 1, 1_000);
    let witness = inputs
        .into_iter()
        .rfind(|input| fails(input) && !input[0].is_absent() && arguments(&input[1]).contains('\''))
        .unwrap();
    let shrunk = shrink(&domains, witness, &mut |batch| batch.iter().position(fails));
    assert_eq!((shrunk[0].is_absent(), arguments(&shrunk[1]).as_str()), (true, "[0]"));
}
