//! What Python's syntax means to the hasher: what is only layout, and how names are scoped.

use claimant_syntax::{Binding, Exposure, Node, Notation, Operation, ScopeKind, Shape};

use super::literals;

const COMPREHENSIONS: [&str; 4] =
    ["list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression"];
const PARAMETERS: [&str; 3] = ["default_parameter", "typed_parameter", "typed_default_parameter"];
/// What passes a binding on to the names inside it.
const PATTERNS: [&str; 12] = [
    "pattern_list",
    "tuple_pattern",
    "list_pattern",
    "list_splat_pattern",
    "dictionary_splat_pattern",
    "as_pattern_target",
    "expression_list",
    "tuple",
    "list",
    "list_splat",
    "parenthesized_expression",
    "typed_parameter",
];
const REGEX_FUNCTIONS: [&str; 9] =
    ["compile", "match", "fullmatch", "search", "sub", "subn", "split", "findall", "finditer"];
/// How far inside an annotation a string is still taken for the name of a type.
const QUOTED_TYPE_DEPTH: usize = 12;

pub struct Python;

impl Notation for Python {
    fn shape<'a>(&self, node: Node<'a>) -> Shape<'a> {
        if !node.is_named() {
            return punctuation(node);
        }
        if let Some(value) = literals::value(node) {
            return Shape::Literal(value);
        }
        match node.kind() {
            "identifier" => identifier(node),
            "pass_statement" | "string_end" => Shape::Ignored,
            "expression_statement" if docstring(node).is_some() => Shape::Ignored,
            "type" if node.field() == "return_type" => Shape::Annotation,
            "type" if node.field() == "type" && !node.parent().is_some_and(is_field) => Shape::Annotation,
            "type_parameter" if node.field() == "type_parameters" => Shape::Annotation,
            "parenthesized_expression" if !is_misparsed_without_parentheses(node) => Shape::Transparent,
            "tuple_pattern" if !node.has(",") && node.first_named().is_some() => Shape::Transparent,
            "tuple" | "expression_list" | "tuple_pattern" | "pattern_list" => Shape::Labelled("tuple".into()),
            "block" => Shape::Labelled("block".into()),
            kind if PARAMETERS.contains(&kind) => Shape::Transparent,
            "string_start" => Shape::Atom(literals::prefix(node).replace('r', "").into()),
            "string_content" => {
                let prefix = node.parent().map(literals::prefix).unwrap_or_default();
                let points = literals::unescape(node.text(), &prefix);
                points.map_or(Shape::Atom(node.text().into()), |points| {
                    Shape::Literal(claimant_contract::Value::Str(points.into_iter().collect()))
                })
            }
            // `f"{x = }"` prints its own source.
            "interpolation" | "format_expression" if node.has("=") => Shape::Labelled(node.text().into()),
            "format_specifier" => Shape::Labelled(format_text(node).into()),
            _ => Shape::plain(node),
        }
    }

    fn opens(&self, node: Node) -> Option<ScopeKind> {
        match node.kind() {
            "function_definition" => Some(ScopeKind::Function),
            "lambda" if node.is_named() => Some(ScopeKind::Function),
            "class_definition" => Some(ScopeKind::Class),
            kind => COMPREHENSIONS.contains(&kind).then_some(ScopeKind::Block),
        }
    }

    fn is_outside(&self, node: Node) -> bool {
        match (node.parent_kind(), node.field()) {
            ("function_definition" | "class_definition", "name" | "return_type" | "superclasses") => true,
            (parent, "value" | "type") => PARAMETERS.contains(&parent),
            ("for_in_clause", "right") => {
                node.parent().and_then(Node::previous).is_some_and(|at| at.field() == "body")
            }
            _ => false,
        }
    }

    fn binding(&self, node: Node, inherited: Option<Binding>) -> Option<Binding> {
        let parent = node.parent()?;
        match (parent.kind(), node.field()) {
            ("assignment" | "augmented_assignment" | "for_statement" | "for_in_clause", "left")
            | ("function_definition", "name")
            | ("as_pattern" | "except_clause", "alias")
            | ("delete_statement" | "splat_pattern", _) => Some(Binding::Local),
            ("as_pattern", _) if node.previous().is_some() => Some(Binding::Local),
            ("named_expression", "name") => Some(Binding::Hoisted),
            ("parameters" | "lambda_parameters", _)
            | ("default_parameter" | "typed_default_parameter", "name") => Some(Binding::Parameter),
            ("class_definition", "name") | ("aliased_import", "alias") => Some(Binding::Spelled),
            ("global_statement", _) => Some(Binding::Global),
            ("nonlocal_statement", _) => Some(Binding::Enclosing),
            ("dotted_name", _) if parent.field() == "name" => Some(Binding::Spelled),
            // A lone name in a `case` captures.
            ("dotted_name", _) => (parent.subtree().len() == 2 && parent.parent_kind() != "class_pattern")
                .then_some(Binding::Local),
            (kind, _) => inherited.filter(|_| PATTERNS.contains(&kind)),
        }
    }

    fn exposes<'a>(&self, node: Node<'a>) -> Option<Exposure<'a>> {
        let takes_nothing = || node.next().is_some_and(|arguments| arguments.first_named().is_none());
        match (node.kind(), node.parent_kind(), node.field()) {
            ("identifier", "keyword_argument", "name") => Some(Exposure::Keyword(node.text())),
            ("dictionary_splat", "argument_list", _) => Some(Exposure::AnyKeyword),
            ("identifier", _, field) => match node.text() {
                "locals" | "eval" | "exec" | "f_locals" => Some(Exposure::Everything),
                "vars" | "dir" if field == "function" && takes_nothing() => Some(Exposure::Everything),
                _ => None,
            },
            _ => None,
        }
    }

    fn member_read<'a>(&self, node: Node<'a>) -> Option<&'a str> {
        let parent =
            node.parent().filter(|parent| parent.kind() == "attribute" && node.field() == "object")?;
        Some(parent.child("attribute")?.text())
    }

    fn mentions(&self, node: Node) -> Vec<String> {
        let in_annotation = || node.ancestors().take(QUOTED_TYPE_DEPTH).any(|outer| outer.kind() == "type");
        if node.kind() != "string" || !in_annotation() {
            return Vec::new();
        }
        let words = literals::contents(node)
            .unwrap_or_default()
            .split(|c: char| !c.is_alphanumeric() && !"_.".contains(c));
        words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
    }

    fn operation<'a>(&self, node: Node<'a>) -> Option<Operation<'a>> {
        let operator = || node.child("operator").map(Node::text);
        match node.kind() {
            "parenthesized_expression" => node.first_named().map(Operation::Same),
            "unary_operator" if operator()? == "-" => node.child("argument").map(Operation::Negate),
            "binary_operator" => {
                Some(Operation::Binary(node.child("left")?, operator()?, node.child("right")?))
            }
            _ => None,
        }
    }

    fn is_pattern(&self, node: Node) -> bool {
        let is_first_argument =
            node.parent_kind() == "argument_list" && node.previous().is_some_and(|at| at.kind() == "(");
        if is_first_argument {
            let callee =
                node.parent().and_then(Node::previous).and_then(|callee| callee.text().split_once('.'));
            return matches!(callee, Some(("re" | "regex", function)) if REGEX_FUNCTIONS.contains(&function));
        }
        node.parent_kind() == "keyword_argument"
            && node
                .parent()
                .and_then(|argument| argument.child("name"))
                .is_some_and(|name| name.text() == "pattern")
    }
}

/// The string that a statement consists of, if evaluating it does nothing.
pub fn docstring(statement: Node<'_>) -> Option<Node<'_>> {
    let string = statement.children().next().filter(|_| statement.kind() == "expression_statement")?;
    (string.kind() == "string" && string.next().is_none() && !literals::is_interpolated(string))
        .then_some(string)
}

/// Whether an assignment is in a class's body, where its annotation may declare a field.
fn is_field(node: Node) -> bool {
    node.kind() == "assignment"
        && node.ancestors().nth(2).is_some_and(|owner| owner.kind() == "class_definition")
}

fn identifier(node: Node<'_>) -> Shape<'_> {
    let Some(parent) = node.parent() else { return Shape::Name };
    let is_variable = match (parent.kind(), node.field()) {
        ("attribute", "attribute") => {
            if parent.child("object").is_some_and(|object| matches!(object.text(), "self" | "cls")) {
                return Shape::Member;
            }
            false
        }
        ("keyword_argument", "name") | ("keyword_pattern", _) => false,
        ("dotted_name", _) => {
            let is_imported_from = parent.field() == "module_name"
                || matches!(parent.parent_kind(), "aliased_import" | "relative_import");
            node.previous().is_none() && !is_imported_from
        }
        _ => true,
    };
    if is_variable { Shape::Name } else { Shape::plain(node) }
}

fn punctuation(node: Node<'_>) -> Shape<'_> {
    let Some(parent) = node.parent() else { return Shape::Ignored };
    let is_tuple = matches!(parent.kind(), "tuple" | "expression_list" | "tuple_pattern" | "pattern_list");
    let is_layout = match node.kind() {
        ";" | "->" => true,
        "(" | ")" => {
            is_tuple
                || matches!(
                    parent.kind(),
                    "parenthesized_expression" | "with_clause" | "import_from_statement"
                )
        }
        ":" => parent.kind() == "assignment" || PARAMETERS.contains(&parent.kind()),
        "," => is_tuple || is_idle_comma(node, parent),
        _ => false,
    };
    if is_layout { Shape::Ignored } else { Shape::Atom(node.kind().into()) }
}

/// Whether a comma is a trailing one that makes no tuple, as the one in `x[1,]` does.
fn is_idle_comma(comma: Node, parent: Node) -> bool {
    let is_list = matches!(
        parent.kind(),
        "argument_list"
            | "parameters"
            | "lambda_parameters"
            | "list"
            | "set"
            | "dictionary"
            | "list_pattern"
            | "dict_pattern"
            | "class_pattern"
            | "with_clause"
            | "import_from_statement"
    );
    comma.next().is_none_or(|next| matches!(next.kind(), ")" | "]" | "}"))
        && (is_list || parent.child_of_kind(",") != Some(comma))
}

/// Whether the grammar, whose precedences differ from Python's in places, would group other code in the same way.
fn is_misparsed_without_parentheses(group: Node) -> bool {
    let (Some(inner), Some(outer)) = (group.first_named(), group.parent()) else { return false };
    let operator = |node: Node| node.child("operator").map(|operator| operator.text().to_owned());
    match (outer.kind(), inner.kind()) {
        ("await", "binary_operator") | ("conditional_expression", "named_expression") => true,
        ("binary_operator", "binary_operator") => {
            operator(outer).as_deref() == Some("&") && operator(inner).as_deref() == Some("^")
        }
        _ => false,
    }
}

/// A format specifier's own text, with `{}` for each expression in it.
fn format_text(specifier: Node) -> String {
    let after = |part: Node| {
        let end = part.next().or(specifier.next());
        end.map_or(specifier.text(), |end| part.text_until(end)).to_owned()
    };
    specifier.children().map(after).collect::<Vec<_>>().join("{}")
}
