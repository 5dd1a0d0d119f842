//! The mutations of a TypeScript or JavaScript file.

use claimant_contract::{Mutation, Span};
use claimant_syntax::mutation::{self, Edits, GUARDS, Mutator, Operator, TERNARIES, counterpart, header};
use claimant_syntax::{Node, Tree};

const BOOLEANS: [&str; 2] = ["true", "false"];
/// As in `vite.config.ts`, at the project's root.
const TOOL_MARKS: [&str; 4] = ["config", "conf", "setup", "workspace"];
/// As in `vendor.min.js`, anywhere.
const UNSHIPPED_MARKS: [&str; 4] = ["min", "stories", "bench", "test-d"];
const TOOL_FILES: [&str; 3] = ["gulpfile", "Gruntfile", "setupTests"];
const TOOL_FOLDERS: [&str; 3] = ["doc", "docs", "coverage"];
const LOOPS: [&str; 4] = ["for_statement", "for_in_statement", "while_statement", "do_statement"];
const METHODS: [(&str, &str); 12] = [
    ("toLowerCase", "toUpperCase"),
    ("toLocaleLowerCase", "toLocaleUpperCase"),
    ("startsWith", "endsWith"),
    ("trimStart", "trimEnd"),
    ("padStart", "padEnd"),
    ("some", "every"),
    ("min", "max"),
    ("floor", "ceil"),
    ("indexOf", "lastIndexOf"),
    ("find", "findLast"),
    ("push", "unshift"),
    ("pop", "shift"),
];
/// Methods that give back the kind of thing that they are called on.
const REFINEMENTS: [&str; 8] =
    ["filter", "slice", "sort", "toSorted", "reverse", "toReversed", "trim", "substring"];

pub fn mutations(file: &str, tree: &Tree<'_>) -> Vec<Mutation> {
    if is_for_a_tool(file) { Vec::new() } else { mutation::list(tree, &Script) }
}

fn is_for_a_tool(file: &str) -> bool {
    let parts: Vec<_> = file.rsplit('/').next().unwrap_or(file).split('.').collect();
    let is_marked = |marks: &[&str]| parts[1..].iter().any(|part| marks.contains(part));
    is_marked(&UNSHIPPED_MARKS)
        || TOOL_FILES.contains(&parts[0])
        || file.split_once('/').map_or_else(|| is_marked(&TOOL_MARKS), |(top, _)| TOOL_FOLDERS.contains(&top))
}

struct Script;

impl Mutator for Script {
    fn skips(&self, node: Node<'_>) -> bool {
        match node.kind() {
            "type_annotation" | "type_arguments" | "type_parameters" | "literal_type" => true,
            "type_alias_declaration" | "interface_declaration" | "ambient_declaration" => true,
            "function_signature" | "method_signature" | "abstract_method_signature" => true,
            "import_statement" | "export_clause" | "namespace_export" | "import_attribute" => true,
            "expression_statement" => {
                node.first_named().is_some_and(|it| it.kind() == "string" || is_export(it))
            }
            "call_expression" => {
                node.child("function").is_some_and(|it| matches!(it.text(), "require" | "import"))
            }
            "string" | "number" => {
                matches!(node.field(), "source" | "key" | "name") || node.parent_kind() == "enum_body"
            }
            _ => {
                matches!(node.field(), "condition" | "consequence")
                    && node.parent().is_some_and(guards_what_is_not_imported)
            }
        }
    }

    fn runs_with(&self, node: Node<'_>) -> Option<Span> {
        match node.kind() {
            "statement_block" => None,
            _ if node.field() == "body" && node.parent_kind() == "arrow_function" => Some(node.span()),
            // A default is computed when its function is called.
            "formal_parameters" => node.parent().map(Node::span),
            "public_field_definition" => Some(node.span()),
            "if_statement" => Some(header(node, node.child("consequence"))),
            "for_statement" | "for_in_statement" | "while_statement" | "switch_statement" => {
                Some(header(node, node.child("body")))
            }
            kind => (kind.ends_with("_statement") || kind.ends_with("_declaration")).then(|| node.span()),
        }
    }

    fn mutate(&self, node: Node<'_>, edits: &mut Edits<'_>) {
        match node.kind() {
            "binary_expression" | "augmented_assignment_expression" | "update_expression" => {
                node.child("operator").into_iter().for_each(|token| edits.swap(token))
            }
            "unary_expression" if node.text().starts_with(['!', '-', '~']) => edits.unwrap(node),
            "true" => edits.replace(Operator::BoolFlip, node, "false"),
            "false" => edits.replace(Operator::BoolFlip, node, "true"),
            "number" => edits.increment(node),
            "string" | "template_string"
                if node.field() != "arguments" && node.parent_kind() != "jsx_attribute" =>
            {
                let quote = if node.text().starts_with('\'') { '\'' } else { '"' };
                edits.change_string(node, node.text().len() == 2, "", quote)
            }
            "array" if node.first_named().is_some() => edits.replace(Operator::CollectionEmpty, node, "[]"),
            "object" if node.first_named().is_some() && !node.parent().is_some_and(is_export) => {
                edits.replace(Operator::CollectionEmpty, node, "{}")
            }
            "if_statement" if !guards_what_is_not_imported(node) => {
                edits.force(GUARDS, condition(node), BOOLEANS)
            }
            "ternary_expression" => edits.force(TERNARIES, node.child("condition"), BOOLEANS),
            "while_statement" | "do_statement" | "for_statement" => {
                condition(node).into_iter().for_each(|it| edits.replace(Operator::LoopFalse, it, "false"))
            }
            "return_statement" => node
                .first_named()
                .into_iter()
                .for_each(|value| edits.replace(Operator::ReturnUndefined, value, "undefined")),
            "break_statement" | "continue_statement" => swap_jump(node, edits),
            "optional_chain" => {
                let plain = if node.parent_kind() == "member_expression" { "." } else { "" };
                edits.replace(Operator::OptionalChaining, node, plain)
            }
            "call_expression" => change_call(node, edits),
            "expression_statement" => remove(node, edits),
            "throw_statement" => edits.splice(Operator::StatementRemoval, node.bytes(), ";"),
            _ => {}
        }
    }

    fn separator(&self, node: Node<'_>, replacement: &str) -> &'static str {
        let starts_here = |above: &Node<'_>| above.bytes().start == node.bytes().start;
        let follows_another = || {
            let statement =
                node.ancestors().take_while(starts_here).find(|it| it.kind() == "expression_statement");
            statement.is_some_and(|it| {
                matches!(it.parent_kind(), "program" | "statement_block" | "switch_case" | "switch_default")
            })
        };
        let continues = replacement.starts_with(['(', '[', '`', '+', '-', '/']);
        if continues && replacement.get(..1) != node.text().get(..1) && follows_another() { ";" } else { "" }
    }
}

/// An assignment that does in CommonJS what `export` does, and no more.
fn is_export(node: Node<'_>) -> bool {
    let text_of = |field| node.child(field).map_or("", Node::text);
    let is_a_name = |it: Node<'_>| matches!(it.kind(), "identifier" | "shorthand_property_identifier");
    let only_names =
        |it: Node<'_>| is_a_name(it) || (it.kind() == "object" && it.named_children().all(is_a_name));
    node.kind() == "assignment_expression"
        && ["module.exports", "exports."].iter().any(|start| text_of("left").starts_with(start))
        && node.child("right").is_some_and(only_names)
}

/// A script's entry point, or tests that are kept in the source.
fn guards_what_is_not_imported(statement: Node<'_>) -> bool {
    let condition = statement.child("condition").filter(|_| statement.kind() == "if_statement");
    let marks = ["require.main", "import.meta.main", "import.meta.vitest"];
    condition.is_some_and(|condition| marks.iter().any(|mark| condition.text().contains(mark)))
}

/// Without the punctuation that the statement needs around it.
fn condition(statement: Node<'_>) -> Option<Node<'_>> {
    let condition = statement.child("condition")?;
    let is_wrapped = matches!(condition.kind(), "parenthesized_expression" | "empty_statement");
    if is_wrapped { condition.first_named() } else { Some(condition) }
}

fn swap_jump(jump: Node<'_>, edits: &mut Edits<'_>) {
    let target = jump.ancestors().find(|it| LOOPS.contains(&it.kind()) || it.kind() == "switch_statement");
    let Some(keyword) = jump.children().next().filter(|_| jump.child("label").is_none()) else { return };
    match (keyword.text(), target.map(Node::kind)) {
        ("continue", _) => edits.replace(Operator::BreakContinue, keyword, "break"),
        (_, Some("switch_statement")) if jump.parent().and_then(Node::next).is_some_and(Node::is_named) => {
            edits.splice(Operator::StatementRemoval, jump.bytes(), ";")
        }
        (_, Some("switch_statement")) => {}
        _ => edits.replace(Operator::BreakContinue, keyword, "continue"),
    }
}

fn change_call(call: Node<'_>, edits: &mut Edits<'_>) {
    if let Some(token) = call.child_of_kind("?.") {
        edits.replace(Operator::OptionalChaining, token, "");
    }
    let Some(callee) = call.child("function") else { return };
    let (Some(object), Some(name)) = (callee.child("object"), callee.child("property")) else { return };
    if let Some(other) = counterpart(&METHODS, name.text()) {
        edits.replace(Operator::MethodSwap, name, other);
    } else if REFINEMENTS.contains(&name.text())
        && object.kind() != "super"
        && call.parent_kind() != "expression_statement"
    {
        edits.replace(Operator::MethodSwap, call, object.text());
    }
}

fn remove(statement: Node<'_>, edits: &mut Edits<'_>) {
    let Some(inner) = statement.first_named() else { return };
    let operator = match inner.kind() {
        "call_expression"
            if inner.child("function").is_some_and(|it| matches!(it.text(), "super" | "require")) =>
        {
            return;
        }
        "call_expression" | "await_expression" => Operator::CallRemoval,
        "assignment_expression" | "augmented_assignment_expression" | "update_expression" => {
            Operator::StatementRemoval
        }
        "unary_expression" if inner.has("delete") => Operator::StatementRemoval,
        _ => return,
    };
    edits.splice(operator, statement.bytes(), ";");
}
