//! Hypothesis tests, and the claims in mathema's decorators.

use claimant_contract::{Import, Value};
use claimant_syntax::{DecoratedClaim, Node, PropertyTest, names_used};

use super::{definitions, literals};

const GIVEN: [&str; 2] = ["hypothesis.given", "hypothesis.core.given"];
const CLAIMS: [&str; 2] = ["mathema.claims_decorator", "mathema.authoring.claims"];
const NEVER_PASSES: [&str; 5] = [
    "pytest.mark.skip",
    "pytest.mark.xfail",
    "unittest.skip",
    "unittest.expectedFailure",
    "unittest.case.skip",
];

pub fn property_tests(module: Node) -> Vec<PropertyTest> {
    let imports = Imports::of(module);
    let test = |function: Node| {
        decorators(function).find(|&decorator| imports.is_any(decorator, &GIVEN))?;
        let path = path(function);
        let title = (*path.last()?).to_owned();
        let is_marked = |holder| decorators(holder).any(|decorator| imports.is_any(decorator, &NEVER_PASSES));
        let obstacles = [
            (is_nested(function), "it is defined inside a function"),
            (!title.starts_with("test"), "its name does not start with `test`"),
            (function.ancestors().chain([function]).any(is_marked), "it is skipped, or expected to fail"),
        ];
        let is_used = |node: Node| node.field() == "function" || node.parent_kind() == "argument_list";
        // Its strategies only build inputs, so what they name comes last.
        let uses =
            [function].into_iter().chain(decorators(function)).flat_map(|code| names_used(code, is_used));
        Some(PropertyTest {
            name: path.join("::"),
            title,
            line: function.span().line,
            uses: uses.collect(),
            obstacle: obstacles.into_iter().find_map(|(applies, why)| applies.then_some(why)),
        })
    };
    functions(module).filter_map(test).collect()
}

pub fn decorated_claims(module: Node) -> Vec<DecoratedClaim> {
    let imports = Imports::of(module);
    let mut claims = Vec::new();
    for function in functions(module).filter(|&function| !is_nested(function)) {
        let calls = decorators(function).filter(|&decorator| imports.is_any(decorator, &CLAIMS));
        let arguments = calls.filter_map(|call| call.child("arguments")).flat_map(Node::named_children);
        claims.extend(arguments.filter(|it| it.kind() != "keyword_argument").map(|argument| {
            DecoratedClaim {
                definition: path(function).join("."),
                line: argument.span().line,
                // What only running it could tell is kept as its source, and reported as unreadable.
                fields: claim_fields(argument)
                    .unwrap_or_else(|| vec![("statement".into(), argument.text().into())]),
            }
        }));
    }
    claims
}

/// A statement, or `claim(statement, name=...)`.
fn claim_fields(argument: Node) -> Option<Vec<(String, Value)>> {
    let Some(arguments) = argument.child("arguments") else {
        return Some(vec![("statement".into(), literals::value(argument)?)]);
    };
    let mut positional = ["statement", "name"].into_iter();
    let field = |argument: Node| match argument.child("name") {
        Some(name) => Some((name.text().to_owned(), literals::value(argument.child("value")?)?)),
        None => Some((positional.next()?.to_owned(), literals::value(argument)?)),
    };
    argument
        .child("function")?
        .text()
        .ends_with("claim")
        .then(|| arguments.named_children().map(field).collect())?
}

fn functions(module: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    module.subtree().filter(|node| node.kind() == "function_definition")
}

pub fn is_nested(function: Node) -> bool {
    function.ancestors().any(|outer| outer.kind() == "function_definition")
}

/// The names of what holds the function, outermost first, and then its own.
fn path(function: Node<'_>) -> Vec<&str> {
    let definitions =
        [function].into_iter().chain(function.ancestors()).filter(|it| it.kind().ends_with("_definition"));
    let mut path: Vec<_> = definitions.filter_map(|it| Some(it.child("name")?.text())).collect();
    path.reverse();
    path
}

/// The expression of each decorator of a function or a class.
pub fn decorators(definition: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let whole = definition.parent().filter(|_| definition.field() == "definition");
    whole
        .into_iter()
        .flat_map(Node::children)
        .filter(|it| it.kind() == "decorator")
        .filter_map(Node::first_named)
}

pub struct Imports(Vec<Import>);

impl Imports {
    pub fn of(module: Node) -> Self {
        Self(
            module
                .subtree()
                .filter(|&node| definitions::is_import(node))
                .flat_map(definitions::imports)
                .collect(),
        )
    }

    /// Whether the expression names or calls one of these, by whatever name it was imported.
    pub fn is_any(&self, expression: Node, origins: &[&str]) -> bool {
        let dotted = expression.child("function").unwrap_or(expression).text();
        let (head, members) = dotted.split_at(dotted.find('.').unwrap_or(dotted.len()));
        let origin = |Import { from, name, local }: &Import| match (name, local) {
            (_, None) => Some(format!("{from}.{dotted}")),
            (Some(name), Some(local)) => (local == head).then(|| format!("{from}.{name}{members}")),
            (None, Some(local)) => (local == head).then(|| format!("{from}{members}")),
        };
        self.0.iter().filter_map(origin).any(|origin| origins.contains(&origin.as_str()))
    }
}
