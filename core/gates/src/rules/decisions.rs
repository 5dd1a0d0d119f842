//! Whether what is known of a value decides a condition, found by trying every kind of value.

use claimant_syntax::conduct::{Literal, Relation};

use super::conditions::{Condition, Test, Topic};

#[derive(Clone, Copy, PartialEq)]
enum Value<'a> {
    Exactly(Literal<'a>),
    /// It equals the literal, and is not identical to it.
    Like(Literal<'a>),
    /// It equals no literal, and is truthy or not.
    Object(bool),
}

/// The values that a topic can take.
#[derive(Clone, Copy, PartialEq)]
pub enum Domain {
    Any,
    /// NaN is among them.
    Floats,
    Lengths,
}

/// The one outcome that `asked` can have, given the outcomes in `known`.
pub fn decide(topic: Topic, domain: Domain, known: &[(&Condition, bool)], asked: &Condition) -> Option<bool> {
    let conditions = known.iter().map(|(condition, _)| *condition).chain([asked]);
    let tests: Vec<_> = conditions.flat_map(|it| it.atoms_on(topic)).map(|atom| atom.test).collect();
    let is_possible =
        |value: &Value| known.iter().all(|(it, held)| outcome(it, topic, *value) != Some(!held));
    let mut outcomes =
        values(&tests, domain).into_iter().filter(is_possible).map(|it| outcome(asked, topic, it));
    let first = outcomes.next()??;
    outcomes.all(|outcome| outcome == Some(first)).then_some(first)
}

/// One value of each kind that the tests can tell apart.
fn values<'a>(tests: &[Test<'a>], domain: Domain) -> Vec<Value<'a>> {
    let uses = |wanted: fn(Relation) -> bool| {
        tests.iter().any(|test| matches!(test, Test::Against(relation, _) if wanted(*relation)))
    };
    let mixes_equalities = uses(|it| matches!(it, Relation::Identical | Relation::Distinct))
        && uses(|it| matches!(it, Relation::Equal | Relation::Unequal));
    let (mut numbers, mut values) = (vec![0.0, 1.0, -1.0], Vec::new());
    for test in tests {
        let Test::Against(_, literal) = *test else { continue };
        match literal {
            Literal::Number(bound) if domain == Domain::Lengths => {
                numbers.extend([bound.floor() - 1.0, bound.floor(), bound.floor() + 1.0]);
            }
            Literal::Number(bound) => numbers.extend([bound.next_down(), bound, bound.next_up()]),
            _ => values.push(Value::Exactly(literal)),
        }
        values.extend((mixes_equalities && domain != Domain::Lengths).then_some(Value::Like(literal)));
    }
    if domain == Domain::Lengths {
        numbers.retain(|length| *length >= 0.0);
    } else if !uses(Relation::is_ordering) {
        // What is put in order is taken to be a number, unless it is also compared with something else.
        values.extend([Value::Object(true), Value::Object(false)]);
    } else if domain == Domain::Floats {
        numbers.push(f64::NAN);
    }
    values.extend(numbers.into_iter().map(|number| Value::Exactly(Literal::Number(number))));
    values
}

/// None where it depends on some other topic.
fn outcome(condition: &Condition, topic: Topic, value: Value) -> Option<bool> {
    match condition {
        Condition::Unknown => None,
        Condition::Atom(atom) | Condition::Joint { whole: Some(atom), .. } if atom.is_on(topic) => {
            answer(atom.test, value)
        }
        Condition::Atom(_) => None,
        Condition::Not(inner) => outcome(inner, topic, value).map(|it| !it),
        Condition::Joint { is_and, parts, .. } => {
            let mut so_far = Some(*is_and);
            for part in parts {
                match outcome(part, topic, value) {
                    Some(it) if it != *is_and => return Some(it),
                    Some(_) => {}
                    None => so_far = None,
                }
            }
            so_far
        }
    }
}

/// None where languages disagree.
fn answer(test: Test, value: Value) -> Option<bool> {
    let Test::Against(relation, bound) = test else {
        return match value {
            Value::Object(is_truthy) | Value::Exactly(Literal::Bool(is_truthy)) => Some(is_truthy),
            Value::Exactly(Literal::Null | Literal::Undefined) | Value::Like(Literal::Null) => Some(false),
            Value::Exactly(Literal::Number(number)) => (!number.is_nan()).then_some(number != 0.0),
            Value::Exactly(Literal::Text(text)) => Some(!text.is_empty()),
            _ => None,
        };
    };
    let literal = match value {
        Value::Exactly(literal) | Value::Like(literal) => Some(literal),
        Value::Object(_) => None,
    };
    let is_null = |literal| matches!(literal, Some(Literal::Null | Literal::Undefined));
    let is_equal = || literal == Some(bound) || is_null(literal) && is_null(Some(bound));
    match (relation, literal, bound) {
        (Relation::Identical, ..) => Some(value == Value::Exactly(bound)),
        (Relation::Distinct, ..) => Some(value != Value::Exactly(bound)),
        (Relation::Equal, ..) => Some(is_equal()),
        (Relation::Unequal, ..) => Some(!is_equal()),
        (Relation::Less, Some(Literal::Number(value)), Literal::Number(bound)) => Some(value < bound),
        (Relation::AtMost, Some(Literal::Number(value)), Literal::Number(bound)) => Some(value <= bound),
        (Relation::Greater, Some(Literal::Number(value)), Literal::Number(bound)) => Some(value > bound),
        (Relation::AtLeast, Some(Literal::Number(value)), Literal::Number(bound)) => Some(value >= bound),
        _ => None,
    }
}
