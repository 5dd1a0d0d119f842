//! The variables of a native statement. Only its runner can parse it, so they are found among its words, and the
//! runner draws those that the code really reads.

use std::sync::LazyLock;

use claimant_contract::Parameter;
use indexmap::IndexMap;
use regex::Regex;

use crate::check::binding::Usage;
use crate::check::calls::parameter_for;
use crate::check::names::{self, Named};
use crate::check::session::Session;
use crate::check::{Ruling, Task};

/// A string with nothing interpolated, a dotted name, an operator that ends in `=`, or any other character.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#""(?:[^"\\\n{]|\\.)*"|'(?:[^'\\\n{]|\\.)*'|\.\.\.?|\.?[\w$]+(?:\.[\w$]+)*|[=!<>]=+|\S"#;
    Regex::new(pattern).expect("the pattern is valid")
});

pub struct Words<'t>(Vec<&'t str>);

#[derive(Clone, Copy, Debug, PartialEq)]
struct Passed<'t> {
    callee: &'t str,
    position: usize,
    keyword: Option<&'t str>,
}

impl<'t> Words<'t> {
    pub fn of(texts: impl IntoIterator<Item = &'t str>) -> Self {
        Self(texts.into_iter().flat_map(|text| TOKEN.find_iter(text)).map(|token| token.as_str()).collect())
    }

    /// Whether the name is there as more than a field, a keyword or a part of a string.
    fn reads(&self, name: &str) -> bool {
        let is_label = |at: usize| match self.0.get(at + 1) {
            Some(&"=") => true,
            Some(&":") => at > 0 && ["{", ","].contains(&self.0[at - 1]),
            _ => false,
        };
        self.0.iter().enumerate().any(|(at, word)| word.split('.').next() == Some(name) && !is_label(at))
    }

    /// Each call that has the name as a whole argument.
    fn passings(&self, name: &str) -> Vec<Passed<'t>> {
        let mut open: Vec<Option<Passed<'t>>> = Vec::new();
        let mut found = Vec::new();
        for (at, &word) in self.0.iter().enumerate() {
            let before = |steps: usize| at.checked_sub(steps).map_or("", |at| self.0[at]);
            match (word, open.last_mut()) {
                ("(", _) => open.push(Some(Passed { callee: before(1), position: 0, keyword: None })),
                ("[" | "{", _) => open.push(None),
                (")" | "]" | "}", _) => drop(open.pop()),
                (",", Some(Some(call))) => {
                    *call = Passed { position: call.position + 1, keyword: None, ..*call }
                }
                ("=", Some(Some(call))) => call.keyword = Some(before(1)),
                (_, Some(Some(call))) if word == name && ["(", ",", "="].contains(&before(1)) => {
                    found.extend(matches!(self.0.get(at + 1), Some(&("," | ")"))).then_some(*call));
                }
                _ => {}
            }
        }
        found.retain(|passed| passed.callee.starts_with(|c: char| c.is_alphabetic() || "_$".contains(c)));
        found
    }

    /// The stated variables, and those of the function's parameters that are named.
    pub fn usages(&self, task: &Task<'_>, subject: &Named) -> IndexMap<String, Usage> {
        let stated = task.claim.terms.domain.keys();
        let mut usages: IndexMap<_, _> = stated.map(|name| (name.clone(), Usage::default())).collect();
        for parameter in subject.description.parameters.iter().flatten().filter(|it| self.reads(&it.name)) {
            usages.entry(parameter.name.clone()).or_default().akin_to = Some(parameter.clone());
        }
        usages
    }

    /// The parameter that has this name, or that it is passed as, the claimed function's before any other's.
    pub fn parameter(
        &self,
        session: &mut Session<'_>,
        subject: &Named,
        name: &str,
    ) -> Result<Option<Parameter>, Box<Ruling>> {
        if let Some(namesake) = subject.description.parameters.iter().flatten().find(|it| it.name == name) {
            return Ok(Some(namesake.clone()));
        }
        let is_subject = |callee| callee == "f" || subject.symbol.name.rsplit('.').next() == Some(callee);
        let mut passings = self.passings(name);
        passings.sort_by_key(|passed| !is_subject(passed.callee));
        for Passed { callee, position, keyword } in passings {
            let named = match is_subject(callee) {
                true => Some(subject.clone()),
                false => names::find(session, &subject.symbol, callee)?.ok(),
            };
            let parameters = named.as_ref().and_then(|named| named.description.parameters.as_deref());
            if let Some(parameter) =
                parameter_for(parameters.unwrap_or_default(), position, keyword, session.lab.dialect)
            {
                return Ok(Some(parameter.clone()));
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_labels_and_strings_are_not_read() {
        let words = Words::of(["f(a.b, c=d, ...e, {g: h}).i == 'j' + f'{k}' or l == m"]);
        let read: String = ('a'..='m').filter(|name| words.reads(&name.to_string())).collect();
        assert_eq!(read, "adefhklm");
    }

    #[test]
    fn only_a_whole_argument_is_passed() {
        let words = Words::of(["f([1, x], ',', x) <= m.g(x + 1, (x), by=x)"]);
        let passed = |callee, keyword| Passed { callee, position: 2, keyword };
        assert_eq!(words.passings("x"), [passed("f", None), passed("m.g", Some("by"))]);
    }
}
