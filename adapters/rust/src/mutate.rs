//! The mutations of a Rust file.

use claimant_contract::{Mutation, Span};
use claimant_syntax::mutation::{self, Edits, GUARDS, Mutator, Operator, counterpart};
use claimant_syntax::{Node, Tree};

use crate::syntax::nodes::attributes;

const BOOLEANS: [&str; 2] = ["true", "false"];
const METHODS: [(&str, &str); 17] = [
    ("min", "max"),
    ("any", "all"),
    ("first", "last"),
    ("floor", "ceil"),
    ("take", "skip"),
    ("is_some", "is_none"),
    ("is_ok", "is_err"),
    ("starts_with", "ends_with"),
    ("strip_prefix", "strip_suffix"),
    ("trim_start", "trim_end"),
    ("split_once", "rsplit_once"),
    ("to_lowercase", "to_uppercase"),
    ("to_ascii_lowercase", "to_ascii_uppercase"),
    ("checked_add", "checked_sub"),
    ("saturating_add", "saturating_sub"),
    ("wrapping_add", "wrapping_sub"),
    ("min_by_key", "max_by_key"),
];

pub fn mutations(tree: &Tree<'_>) -> Vec<Mutation> {
    mutation::list(tree, &Rust)
}

struct Rust;

impl Mutator for Rust {
    fn skips(&self, node: Node<'_>) -> bool {
        match node.kind() {
            "attribute_item" | "inner_attribute_item" | "token_tree" | "macro_definition" => true,
            "use_declaration" | "extern_modifier" | "foreign_mod_item" => true,
            "type_arguments" | "type_parameters" | "array_type" | "range_pattern" => true,
            "integer_literal" => node.field() == "field",
            "source_file" => {
                node.children().any(|it| it.kind() == "inner_attribute_item" && marks_a_test(it))
            }
            kind => kind.ends_with("_item") && attributes(node).any(marks_a_test),
        }
    }

    fn runs_with(&self, node: Node<'_>) -> Option<Span> {
        matches!(node.parent_kind(), "block" | "declaration_list" | "source_file").then(|| node.span())
    }

    fn mutate(&self, node: Node<'_>, edits: &mut Edits<'_>) {
        match node.kind() {
            "binary_expression" | "compound_assignment_expr" => swap_operator(node, edits),
            "unary_expression" if !node.has("*") => edits.unwrap(node),
            "boolean_literal" => {
                edits.replace(Operator::BoolFlip, node, if node.text() == "true" { "false" } else { "true" })
            }
            "integer_literal" | "float_literal" => edits.increment(node),
            "string_literal" | "raw_string_literal"
                if node.text().starts_with(['"', 'r']) && !is_expectation(node) =>
            {
                edits.change_string(
                    node,
                    node.subtree().skip(1).all(|it| !it.is_named() || it.text().is_empty()),
                    "",
                    '"',
                )
            }
            "if_expression" | "match_pattern" => edits.force(GUARDS, plain_condition(node), BOOLEANS),
            "while_expression" => plain_condition(node)
                .into_iter()
                .for_each(|it| edits.replace(Operator::LoopFalse, it, "false")),
            "function_item" => return_default(node, node.child("body").and_then(tail), edits),
            "return_expression" => {
                let function =
                    node.ancestors().find(|it| matches!(it.kind(), "function_item" | "closure_expression"));
                function.into_iter().for_each(|function| return_default(function, node.first_named(), edits))
            }
            "break_expression" if node.text() == "break" => {
                edits.replace(Operator::BreakContinue, node, "continue")
            }
            "continue_expression" if node.text() == "continue" => {
                edits.replace(Operator::BreakContinue, node, "break")
            }
            "call_expression" => swap_method(node, edits),
            "expression_statement" if node.has(";") => remove(node, edits),
            _ => {}
        }
    }
}

/// `#[test]`, `#[tokio::test]` and `#[cfg(test)]`, but not `#[cfg(not(test))]`.
fn marks_a_test(attribute: Node<'_>) -> bool {
    let text: String = attribute.text().split_whitespace().collect();
    let text = text.trim_start_matches(['#', '!', '[']).trim_end_matches(']');
    let name = text.split('(').next().unwrap_or(text);
    name.ends_with("test") || name == "bench" || text == "cfg(test)" || text.starts_with("cfg(all(test")
}

/// The message of `.expect("...")`, which says why it cannot be seen.
fn is_expectation(string: Node<'_>) -> bool {
    let callee = string.parent().and_then(|arguments| arguments.parent()?.child("function"));
    callee.is_some_and(|callee| callee.text().ends_with(".expect"))
}

/// None if it binds names, which the body needs.
fn plain_condition(node: Node<'_>) -> Option<Node<'_>> {
    node.child("condition").filter(|condition| !matches!(condition.kind(), "let_condition" | "let_chain"))
}

fn swap_operator(operation: Node<'_>, edits: &mut Edits<'_>) {
    let (Some(left), Some(token)) = (operation.child("left"), operation.child("operator")) else { return };
    let ends_with_a_type =
        || left.subtree().any(|it| it.kind() == "type_cast_expression" && it.bytes().end == left.bytes().end);
    // After a type, `<` would open its arguments.
    let boundary = match token.text() {
        "<=" if ends_with_a_type() => "<",
        ">=" if ends_with_a_type() => ">",
        ">>" if ends_with_a_type() => return,
        _ => return edits.swap(token),
    };
    let text = format!("({}){}{boundary}", left.text(), left.text_until(token));
    edits.splice(Operator::CmpBoundary, left.bytes().start..token.bytes().end, &text);
}

/// The expression that gives a block its value.
fn tail(block: Node<'_>) -> Option<Node<'_>> {
    let last = block.named_children().last().filter(|last| !last.has(";"))?;
    if last.kind() == "expression_statement" { last.first_named() } else { Some(last) }
}

/// Rust has no undefined value, so its place is taken by the type's default.
fn return_default(function: Node<'_>, value: Option<Node<'_>>, edits: &mut Edits<'_>) {
    let (Some(returned), Some(value)) = (function.child("return_type"), value) else { return };
    let name = returned.text().split('<').next().unwrap_or_default().rsplit("::").next().unwrap_or_default();
    let default = match (returned.kind(), name) {
        ("abstract_type" | "never_type" | "unit_type", _) => return,
        (_, "bool") => "false",
        (_, "Option") => "None",
        (_, "f32" | "f64") => "0.0",
        (_, "Result") if value.text() == "Ok(())" => return,
        (_, "Result") => "Ok(Default::default())",
        ("primitive_type", name) if name.starts_with(['i', 'u']) => "0",
        _ => "Default::default()",
    };
    edits.replace(Operator::ReturnUndefined, value, default);
}

fn swap_method(call: Node<'_>, edits: &mut Edits<'_>) {
    let Some(name) = call.child("function").and_then(|callee| callee.child("field")) else { return };
    if let Some(other) = counterpart(&METHODS, name.text()) {
        edits.replace(Operator::MethodSwap, name, other);
    }
}

fn remove(statement: Node<'_>, edits: &mut Edits<'_>) {
    let operator = match statement.first_named().map(Node::kind) {
        Some("call_expression" | "try_expression" | "await_expression") => Operator::CallRemoval,
        Some("assignment_expression" | "compound_assignment_expr") => Operator::StatementRemoval,
        _ => return,
    };
    edits.splice(operator, statement.bytes(), "();");
}
