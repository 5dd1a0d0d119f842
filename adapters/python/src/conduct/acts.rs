//! What each kind of node does.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Literal};

pub fn act(node: Node<'_>) -> Option<Act<'_>> {
    let text_of = |field| node.child(field).map(Node::text);
    Some(match node.kind() {
        "identifier" if node.field() == "attribute" => return None,
        "identifier" if node.field() == "name" && node.parent_kind() == "keyword_argument" => return None,
        "identifier" if matches!(node.text(), "self" | "cls") => Act::This,
        "identifier" => Act::Name,
        "attribute" => Act::Member { object: node.first_named()?, name: text_of("attribute")? },
        "subscript" => Act::Index { object: node.first_named()? },
        "call" => Act::Call { callee: node.first_named()?, arguments: node.child("arguments") },
        "none" => Act::Literal(Literal::Null),
        "true" | "false" => Act::Literal(Literal::Bool(node.kind() == "true")),
        "integer" | "float" => Act::number(node.text()),
        "string" if node.has("interpolation") => return None,
        "string" => Act::Literal(Literal::Text(node.child_of_kind("string_content").map_or("", Node::text))),
        "interpolation" => Act::Interpolation,
        "list" | "tuple" | "set" | "dictionary" | "expression_list" => Act::collection(node),
        "keyword_argument" => Act::Pair { key: text_of("name")?, value: node.child("value")? },
        "pair" => Act::Pair { key: text_of("key")?, value: node.child("value")? },
        "parenthesized_expression" => Act::Same(node.first_named()?),
        "await" => Act::Await(node.first_named()?),
        "yield" => Act::Yield,
        "not_operator" => Act::Not(node.first_named()?),
        "unary_operator" if node.has("-") => Act::Negative(node.first_named()?),
        "boolean_operator" | "binary_operator" => Act::binary(node)?,
        "comparison_operator" => Act::Comparison,
        "assignment" => {
            let is_constant = text_of("type").is_some_and(|declared| declared.contains("Final"));
            Act::Assign { target: node.child("left")?, value: node.child("right")?, is_constant }
        }
        "named_expression" => {
            Act::Assign { target: node.child("name")?, value: node.child("value")?, is_constant: false }
        }
        "delete_statement" => Act::Delete,
        "pass_statement" => Act::Nothing,
        "expression_statement" => match node.first_named()? {
            inner if matches!(inner.kind(), "string" | "ellipsis") => Act::Nothing,
            inner => Act::Discard(inner),
        },
        "with_item" => Act::Managed,
        "block" | "module" => Act::Block,
        "if_statement" | "elif_clause" => {
            Act::If { condition: node.child("condition")?, then: node.child("consequence")? }
        }
        "conditional_expression" => {
            Act::If { condition: node.named_children().nth(1)?, then: node.first_named()? }
        }
        "case_clause" if !node.has("if_clause") && !node.has(",") => Act::Case(node.first_named()?),
        "if_clause" if node.parent_kind() != "case_clause" => Act::Filter(node.first_named()?),
        "while_statement" | "for_statement" | "for_in_clause" => {
            Act::Loop { condition: node.child("condition"), over: node.child("right") }
        }
        "return_statement" => Act::Return(node.first_named()),
        "raise_statement" => Act::Raise(node.first_named()),
        "break_statement" | "continue_statement" => Act::Jump,
        "except_clause" => {
            let caught = node.first_named().filter(|first| first.kind() != "block");
            let caught =
                caught.and_then(|it| if it.kind() == "as_pattern" { it.first_named() } else { Some(it) });
            Act::Handler {
                guarded: node.parent()?.child("body")?,
                caught,
                body: node.child_of_kind("block")?,
            }
        }
        "finally_clause" => Act::Finally,
        "function_definition" | "lambda" => Act::Function {
            name: text_of("name").unwrap_or_default(),
            body: node.child("body")?,
            returns: text_of("return_type").unwrap_or_default(),
        },
        "class_definition" => Act::Class { name: text_of("name")?, bases: node.child("superclasses") },
        "import_statement" | "import_from_statement" => Act::Import,
        "aliased_import" => Act::Alias { original: text_of("name")?, local: text_of("alias")? },
        _ => return None,
    })
}
