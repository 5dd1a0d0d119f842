//! What each kind of node does.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Literal};

pub fn act(node: Node<'_>) -> Option<Act<'_>> {
    let text_of = |field| node.child(field).map(Node::text);
    Some(match node.kind() {
        "identifier"
        | "type_identifier"
        | "shorthand_property_identifier"
        | "shorthand_property_identifier_pattern" => Act::Name,
        "this" => Act::This,
        "member_expression" => Act::Member { object: node.first_named()?, name: text_of("property")? },
        "subscript_expression" => Act::Index { object: node.first_named()? },
        "call_expression" | "new_expression" => {
            Act::Call { callee: node.first_named()?, arguments: node.child("arguments") }
        }
        "null" => Act::Literal(Literal::Null),
        "undefined" => Act::Literal(Literal::Undefined),
        "true" | "false" => Act::Literal(Literal::Bool(node.kind() == "true")),
        "number" => Act::number(node.text().trim_end_matches('n')),
        "template_string" if node.has("template_substitution") => return None,
        "string" | "template_string" => {
            Act::Literal(Literal::Text(node.text().get(1..node.text().len().checked_sub(1)?)?))
        }
        "template_substitution" => Act::Interpolation,
        "array" | "object" => Act::collection(node),
        "pair" => Act::Pair { key: text_of("key")?, value: node.child("value")? },
        "parenthesized_expression" | "as_expression" | "satisfies_expression" | "non_null_expression" => {
            Act::Same(node.first_named()?)
        }
        "await_expression" => Act::Await(node.first_named()?),
        "yield_expression" => Act::Yield,
        "unary_expression" => unary(node)?,
        "binary_expression" => Act::binary(node)?,
        "variable_declarator" => declarator(node)?,
        "public_field_definition" => Act::Assign {
            target: node.child("name")?,
            value: node.child("value")?,
            is_constant: node.has("readonly"),
        },
        "assignment_expression" if node.has("using") => Act::Managed,
        "assignment_expression" => {
            Act::Assign { target: node.child("left")?, value: node.child("right")?, is_constant: false }
        }
        "augmented_assignment_expression" if node.has("??=") || node.has("||=") => {
            Act::Assign { target: node.child("left")?, value: node.child("right")?, is_constant: false }
        }
        "empty_statement" => Act::Nothing,
        "expression_statement" => Act::Discard(node.first_named()?),
        "statement_block" | "program" => Act::Block,
        "if_statement" | "ternary_expression" => {
            Act::If { condition: node.child("condition")?, then: node.child("consequence")? }
        }
        "switch_case" => Act::Case(node.child("value")?),
        "while_statement" | "do_statement" | "for_statement" | "for_in_statement" => {
            Act::Loop { condition: node.child("condition"), over: node.child("right") }
        }
        "return_statement" => Act::Return(node.first_named()),
        "throw_statement" => Act::Raise(node.first_named()),
        "break_statement" | "continue_statement" => Act::Jump,
        "catch_clause" => {
            Act::Handler { guarded: node.parent()?.child("body")?, caught: None, body: node.child("body")? }
        }
        "finally_clause" => Act::Finally,
        "function_declaration"
        | "function_expression"
        | "generator_function"
        | "generator_function_declaration"
        | "arrow_function"
        | "method_definition" => Act::Function {
            name: name_of(node).unwrap_or_default(),
            body: node.child("body")?,
            returns: text_of("return_type").unwrap_or_default(),
        },
        "class_declaration" | "abstract_class_declaration" | "class" => Act::Class {
            name: name_of(node).unwrap_or_default(),
            bases: node.child_of_kind("class_heritage"),
        },
        "interface_declaration" | "type_alias_declaration" | "enum_declaration" => {
            Act::Type { name: text_of("name")? }
        }
        "import_statement" => Act::Import,
        "import_specifier" => Act::Alias { original: text_of("name")?, local: text_of("alias")? },
        _ => return None,
    })
}

fn unary(node: Node<'_>) -> Option<Act<'_>> {
    let operand = node.child("argument")?;
    Some(match node.child("operator")?.kind() {
        "!" => Act::Not(operand),
        "-" => Act::Negative(operand),
        "typeof" => Act::TypeOf,
        "delete" => Act::Delete,
        "void" if operand.kind() == "number" => Act::Literal(Literal::Undefined),
        _ => return None,
    })
}

fn declarator(node: Node<'_>) -> Option<Act<'_>> {
    let value = node.child("value")?;
    if value.text().starts_with("require(") {
        return Some(Act::Import);
    }
    Some(Act::Assign { target: node.child("name")?, value, is_constant: node.parent()?.has("const") })
}

/// Its own name, or that of what it is assigned to.
fn name_of(definition: Node<'_>) -> Option<&str> {
    let assigned = || {
        let parent = definition.parent().filter(|_| matches!(definition.field(), "value" | "right"))?;
        let target = parent.child("name").or_else(|| parent.child("key")).or_else(|| parent.child("left"))?;
        Some(target.child("property").unwrap_or(target))
    };
    definition.child("name").or_else(assigned).map(Node::text)
}
