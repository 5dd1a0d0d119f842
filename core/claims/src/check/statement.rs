//! A portable claim's text, parsed, and the project's code that it names. Nothing here runs any.

use std::ops::Range;

use claimant_contract::DefinitionKind;
use claimant_grammar::{Expr, Mention, Mistake, is_builtin, mentions, parse};
use claimant_syntax::{Index, Located};

use super::Ruling;
use crate::catalog::Function;
use crate::claim::Terms;
use crate::verdict::Verdict;

#[derive(Clone)]
pub struct Statement {
    pub assertion: Expr,
    pub premise: Option<Expr>,
    /// Those of the assertion, then those of the premise, which have no span in the statement.
    pub mentions: Vec<Mention>,
}

pub fn broken(Mistake { message, span }: Mistake) -> Box<Ruling> {
    Ruling::because(Verdict::BAD_STATEMENT, message).blame(span)
}

impl Statement {
    pub fn parse(terms: &Terms, premise: Option<&str>) -> Result<Self, Box<Ruling>> {
        let assertion = parse(&terms.fill(&terms.statement)).map_err(broken)?;
        let premise = premise.map(|premise| parse(&terms.fill(premise))).transpose();
        let premise = premise.map_err(|mistake| {
            Ruling::because(Verdict::BAD_STATEMENT, format!("in the premise: {}", mistake.message))
        })?;
        let unplaced =
            premise.iter().flat_map(mentions).map(|mention| Mention { span: Range::default(), ..mention });
        Ok(Self { mentions: mentions(&assertion).into_iter().chain(unplaced).collect(), assertion, premise })
    }

    /// Whether the path means the claimed function. One named `sum` leaves that name to the built-in when the
    /// statement also calls `f`, or `f(xs) == sum(xs)` could never fail.
    pub fn means_subject(&self, path: &[String], function: &Function) -> bool {
        let calls_f = || self.mentions.iter().any(|mention| mention.path == ["f"]);
        match path {
            [name] if name == "f" => true,
            [name] => name == function.name() && !(is_builtin(name) && calls_f()),
            _ => false,
        }
    }

    /// The project's other functions, classes and constants that it names.
    pub fn named_code(&self, function: &Function, index: &Index) -> Vec<Located> {
        let others = self
            .mentions
            .iter()
            .filter(|it| !self.means_subject(&it.path, function) && !is_builtin(&it.path[0]));
        let found = others.filter_map(|mention| {
            let name = mention.path.join(".");
            let own = function.located().and_then(|located| index.find_from(&located.file, &name));
            let own =
                own.filter(|own| mention.call.is_some() || own.definition.kind == DefinitionKind::Constant);
            own.or_else(|| mention.call.as_ref().and_then(|_| index.find(&name).into_iter().next()))
        });
        let mut named: Vec<Located> = Vec::new();
        for located in found {
            if !named.iter().any(|known| known.key == located.key) {
                named.push(located);
            }
        }
        named
    }
}
