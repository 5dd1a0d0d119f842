//! Whether what is known of a variable decides a test of it, found by trying every kind of value.

use claimant_syntax::conduct::{Literal, Relation};

/// A question about one variable.
#[derive(Clone, Copy, PartialEq)]
pub enum Test<'a> {
    Truthy,
    Against(Relation, Literal<'a>),
    /// A comparison with another variable, or with a constant whose value is not known.
    AgainstName(Relation, &'a str),
}

impl<'a> Test<'a> {
    pub fn is_ordering(self) -> bool {
        matches!(self, Self::Against(relation, _) | Self::AgainstName(relation, _) if relation.is_ordering())
    }

    pub fn name(self) -> Option<&'a str> {
        if let Self::AgainstName(_, name) = self { Some(name) } else { None }
    }

    /// Its answer for a value, where every language agrees on it. None stands for any other object.
    fn answer(self, value: Option<Literal>) -> Option<bool> {
        let (relation, bound) = match self {
            Self::Truthy => {
                return match value? {
                    Literal::Null | Literal::Undefined => Some(false),
                    Literal::Bool(value) => Some(value),
                    Literal::Number(number) => (!number.is_nan()).then_some(number != 0.0),
                    Literal::Text(text) => Some(!text.is_empty()),
                    Literal::Empty => None,
                };
            }
            Self::Against(relation, bound) => (relation, bound),
            // The value is then the difference between the two.
            Self::AgainstName(relation, _) => (relation, Literal::Number(0.0)),
        };
        let is_null = |literal| matches!(literal, Some(Literal::Null | Literal::Undefined));
        let is_equal = || value == Some(bound) || is_null(value) && is_null(Some(bound));
        match (relation, value, bound) {
            (Relation::Identical, ..) => Some(value == Some(bound)),
            (Relation::Distinct, ..) => Some(value != Some(bound)),
            (Relation::Equal, ..) => Some(is_equal()),
            (Relation::Unequal, ..) => Some(!is_equal()),
            (Relation::Less, Some(Literal::Number(value)), Literal::Number(bound)) => Some(value < bound),
            (Relation::AtMost, Some(Literal::Number(value)), Literal::Number(bound)) => Some(value <= bound),
            (Relation::Greater, Some(Literal::Number(value)), Literal::Number(bound)) => Some(value > bound),
            (Relation::AtLeast, Some(Literal::Number(value)), Literal::Number(bound)) => Some(value >= bound),
            _ => None,
        }
    }
}

/// The one answer that `asked` can have, given the answers in `known`.
pub fn decide(known: &[(Test, bool)], asked: Test, may_be_nan: bool) -> Option<bool> {
    let tests = || known.iter().map(|(test, _)| *test).chain([asked]);
    let mut values =
        vec![Some(Literal::Number(0.0)), Some(Literal::Number(1.0)), Some(Literal::Number(-1.0))];
    for test in tests() {
        match test {
            Test::Against(_, Literal::Number(bound)) => {
                values.extend(
                    [bound.next_down(), bound, bound.next_up()].map(|near| Some(Literal::Number(near))),
                );
            }
            Test::Against(_, literal) => values.push(Some(literal)),
            Test::Truthy | Test::AgainstName(..) => {}
        }
    }
    values.extend(may_be_nan.then_some(Some(Literal::Number(f64::NAN))));
    // What is put in order is taken to be a number, unless it is also compared with something else.
    let is_other = |test| matches!(test, Test::Against(_, literal) if !matches!(literal, Literal::Number(_)));
    if !tests().any(Test::is_ordering) || tests().any(is_other) {
        values.extend([None, Some(Literal::Null), Some(Literal::Undefined)]);
    }
    values.retain(|value| known.iter().all(|(test, answer)| test.answer(*value) != Some(!answer)));
    let mut answers = values.iter().map(|value| asked.answer(*value));
    let first = answers.next()??;
    let is_repeated = known.iter().any(|(test, _)| *test == asked);
    (answers.all(|answer| answer == Some(first) || is_repeated && answer.is_none())).then_some(first)
}
