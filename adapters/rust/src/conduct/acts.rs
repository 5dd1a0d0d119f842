//! What each kind of node does.

use std::iter::successors;

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Literal};

pub fn act(node: Node<'_>) -> Option<Act<'_>> {
    let text_of = |field| node.child(field).map(Node::text);
    Some(match node.kind() {
        "identifier" if node.text() == "None" => Act::Literal(Literal::Null),
        "identifier" | "type_identifier" => Act::Name,
        "self" => Act::This,
        "field_expression" => Act::Member { object: node.first_named()?, name: text_of("field")? },
        "scoped_identifier" => Act::Member { object: node.child("path")?, name: text_of("name")? },
        "index_expression" => Act::Index { object: node.first_named()? },
        "call_expression" => call(node)?,
        "macro_invocation" => match text_of("macro")? {
            "panic" | "bail" | "unreachable" => Act::Raise(None),
            "vec" if node.text() == "vec![]" => Act::Literal(Literal::Empty),
            _ => Act::Call { callee: node.first_named()?, arguments: node.child_of_kind("token_tree") },
        },
        "boolean_literal" => Act::Literal(Literal::Bool(node.text() == "true")),
        "integer_literal" => Act::number(node.text().split(['u', 'i']).next()?),
        "float_literal" => Act::number(node.text().split('f').next()?),
        "string_literal" => Act::Literal(Literal::Text(node.text().trim_matches('"'))),
        "unit_expression" => Act::Nothing,
        "array_expression" | "tuple_expression" | "struct_expression" => Act::collection(node),
        "parenthesized_expression" | "try_expression" | "generic_function" => Act::Same(node.first_named()?),
        "await_expression" => Act::Await(node.first_named()?),
        "unary_expression" if node.has("!") => Act::Not(node.first_named()?),
        "unary_expression" if node.has("-") => Act::Negative(node.first_named()?),
        "binary_expression" => Act::binary(node)?,
        "let_declaration" => {
            Act::Assign { target: node.child("pattern")?, value: node.child("value")?, is_constant: false }
        }
        "const_item" | "static_item" => {
            Act::Assign { target: node.child("name")?, value: node.child("value")?, is_constant: true }
        }
        "assignment_expression" => {
            Act::Assign { target: node.child("left")?, value: node.child("right")?, is_constant: false }
        }
        "expression_statement" if node.has(";") => Act::Discard(node.first_named()?),
        "expression_statement" => Act::Same(node.first_named()?),
        "block" | "source_file" => Act::Block,
        "if_expression" => Act::If { condition: node.child("condition")?, then: node.child("consequence")? },
        "while_expression" | "for_expression" | "loop_expression" => {
            Act::Loop { condition: node.child("condition"), over: node.child("value") }
        }
        "return_expression" => Act::Return(node.first_named()),
        "break_expression" | "continue_expression" => Act::Jump,
        "match_arm" if matches!(text_of("pattern")?, "Err(_)" | "Err(..)" | "Err(_e)") => Act::Handler {
            guarded: node.ancestors().nth(1)?.child("value")?,
            caught: node.child("pattern"),
            body: node.child("value")?,
        },
        "function_item" | "closure_expression" => Act::Function {
            name: text_of("name").unwrap_or_default(),
            body: node.child("body")?,
            returns: text_of("return_type").unwrap_or_default(),
        },
        "impl_item" => Act::Class { name: text_of("type")?.split('<').next()?, bases: node.child("trait") },
        "trait_item" => Act::Class { name: text_of("name")?, bases: None },
        "struct_item" | "enum_item" | "type_item" | "macro_definition" => {
            Act::Type { name: text_of("name")? }
        }
        "use_declaration" => Act::Import,
        "use_as_clause" => {
            Act::Alias { original: text_of("path")?.rsplit(':').next()?, local: text_of("alias")? }
        }
        "mod_item" if is_for_tests(node) => Act::Tests,
        _ => return None,
    })
}

fn call(node: Node<'_>) -> Option<Act<'_>> {
    let callee = node.first_named()?;
    Some(match callee.child("field").map(Node::text) {
        Some("unwrap" | "expect") => Act::Same(callee.first_named()?),
        _ => Act::Call { callee, arguments: node.child("arguments") },
    })
}

fn is_for_tests(module: Node) -> bool {
    successors(module.previous(), |node| node.previous())
        .take_while(|node| node.kind() == "attribute_item")
        .any(|attribute| attribute.text().contains("cfg(test") || attribute.text().contains("(all(test"))
}
