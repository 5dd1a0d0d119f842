//! What TypeScript's syntax means to the hasher: what is only layout or types, and how names are scoped.

use std::iter::successors;

use claimant_contract::Value;
use claimant_syntax::{Binding, Exposure, Node, Notation, Operation, ScopeKind, Shape};

use super::{exchange, literals};

pub const FUNCTIONS: [&str; 6] = [
    "function_declaration",
    "generator_function_declaration",
    "function_expression",
    "generator_function",
    "arrow_function",
    "method_definition",
];
/// Expressions that evaluate to the one inside them.
const WRAPPERS: [&str; 5] = [
    "parenthesized_expression",
    "as_expression",
    "satisfies_expression",
    "non_null_expression",
    "type_assertion",
];

pub struct Script {
    /// False for JavaScript, where `f(a < b, c > (d))` compares.
    pub typed: bool,
}

impl Notation for Script {
    fn shape<'a>(&self, node: Node<'a>) -> Shape<'a> {
        if self.typed && is_annotation(node) {
            return Shape::Annotation;
        }
        if !node.is_named() {
            return if is_layout(node) { Shape::Ignored } else { Shape::Atom(node.text().into()) };
        }
        if let Some(key) = (node.field() == "key").then(|| literals::key(node)).flatten() {
            return Shape::Atom(key.into());
        }
        if let Some(value) = literals::value(node) {
            return Shape::Literal(value);
        }
        let parent = node.parent_kind();
        match node.kind() {
            "identifier" if is_intrinsic_element(node) => Shape::plain(node),
            "identifier" | "type_identifier" => Shape::Name,
            "shorthand_property_identifier" | "shorthand_property_identifier_pattern" => Shape::Shorthand,
            "property_identifier" | "private_property_identifier" if is_member_name(node) => Shape::Member,
            "empty_statement" if matches!(parent, "statement_block" | "program") => Shape::Ignored,
            "jsx_text" | "html_character_reference" if parent == "jsx_element" => Shape::Ignored,
            "jsx_element" => Shape::Labelled(jsx_text(node).into()),
            "formal_parameters" if parent == "arrow_function" => Shape::Transparent,
            // These make `{a}` the same as `{a: a}`, and a parameter the same with and without its type.
            "pair"
            | "pair_pattern"
            | "assignment_pattern"
            | "object_assignment_pattern"
            | "required_parameter"
            | "optional_parameter" => Shape::Transparent,
            kind if WRAPPERS.contains(&kind) && !is_meaningful_group(node) && !is_misparsed(node) => {
                Shape::Transparent
            }
            _ => Shape::plain(node),
        }
    }

    fn opens(&self, node: Node) -> Option<ScopeKind> {
        match node.kind() {
            kind if FUNCTIONS.contains(&kind) || kind.ends_with("_signature") => Some(ScopeKind::Function),
            "function_type" | "constructor_type" | "class_static_block" => Some(ScopeKind::Function),
            "statement_block" if FUNCTIONS.contains(&node.parent_kind()) => Some(ScopeKind::Body),
            "statement_block" | "for_statement" | "for_in_statement" | "catch_clause" | "switch_body"
            | "class" => Some(ScopeKind::Block),
            _ => None,
        }
    }

    fn is_outside(&self, node: Node) -> bool {
        node.field() == "name"
            && matches!(
                node.parent_kind(),
                "function_declaration" | "generator_function_declaration" | "method_definition"
            )
    }

    fn binding(&self, node: Node, inherited: Option<Binding>) -> Option<Binding> {
        let parent = node.parent()?;
        match (parent.kind(), node.field()) {
            ("variable_declarator", "name") if parent.parent_kind() == "variable_declaration" => {
                Some(Binding::Hoisted)
            }
            ("for_in_statement", "left") => parent
                .child("kind")
                .map(|kind| if kind.text() == "var" { Binding::Hoisted } else { Binding::Local }),
            ("required_parameter" | "optional_parameter", "pattern") if is_property(parent) => {
                Some(Binding::Spelled)
            }
            // Outside strict mode, a function declared in an inner block is also seen beyond it.
            ("function_declaration", "name") if !parent.parent().is_some_and(is_function_body) => {
                Some(Binding::Spelled)
            }
            ("class_declaration" | "abstract_class_declaration" | "class" | "enum_declaration", "name") => {
                Some(Binding::Spelled)
            }
            ("variable_declarator" | "type_alias_declaration" | "interface_declaration", "name")
            | ("required_parameter" | "optional_parameter", "pattern")
            | ("arrow_function" | "catch_clause", "parameter") => Some(Binding::Local),
            (kind, "name") if FUNCTIONS.contains(&kind) => Some(Binding::Local),
            ("object_pattern" | "array_pattern" | "rest_pattern", _)
            | ("pair_pattern", "value")
            | ("assignment_pattern" | "object_assignment_pattern", "left") => inherited,
            _ => None,
        }
    }

    fn exposes<'a>(&self, node: Node<'a>) -> Option<Exposure<'a>> {
        let is_dynamic =
            node.kind() == "with_statement" || (node.kind() == "identifier" && node.text() == "eval");
        is_dynamic.then_some(Exposure::Everything)
    }

    fn member_read<'a>(&self, node: Node<'a>) -> Option<&'a str> {
        let field = match (node.parent_kind(), node.field()) {
            ("member_expression" | "nested_identifier", "object") => "property",
            ("nested_type_identifier", "module") => "name",
            _ => return None,
        };
        Some(node.parent()?.child(field)?.text())
    }

    fn mentions(&self, node: Node) -> Vec<String> {
        exchange::unnamed_import(node).and_then(|import| import.local).into_iter().collect()
    }

    fn operation<'a>(&self, node: Node<'a>) -> Option<Operation<'a>> {
        let operator = || node.child("operator").map(Node::text);
        match node.kind() {
            "unary_expression" if operator()? == "-" => node.child("argument").map(Operation::Negate),
            "binary_expression" => {
                Some(Operation::Binary(node.child("left")?, operator()?, node.child("right")?))
            }
            _ => wrapped(node).map(Operation::Same),
        }
    }

    fn number(&self, exact: Value) -> Value {
        match &exact {
            Value::Int(int) => int.to_string().parse().map_or(exact, literals::double),
            Value::Float(float) => literals::double(float.0),
            _ => exact,
        }
    }

    fn is_pattern(&self, node: Node) -> bool {
        let callee = || node.parent().and_then(Node::previous).map(Node::text);
        let is_first_argument =
            node.parent_kind() == "arguments" && node.previous().is_some_and(|at| at.kind() == "(");
        node.kind() == "regex_pattern" || (is_first_argument && callee() == Some("RegExp"))
    }

    fn is_bare_key(&self, node: Node) -> bool {
        let is_entry = |member: Node| {
            let is_variable =
                |object: Node| object.kind() == "identifier" && object.text().starts_with(char::is_lowercase);
            member.field() != "function" && member.child("object").is_some_and(is_variable)
        };
        match (node.kind(), node.parent_kind()) {
            ("property_identifier", "pair") => true,
            ("property_identifier", "member_expression") => {
                node.text() != "length" && node.parent().is_some_and(is_entry)
            }
            _ => false,
        }
    }
}

fn wrapped(node: Node<'_>) -> Option<Node<'_>> {
    let wrapper = Some(node).filter(|node| WRAPPERS.contains(&node.kind()))?;
    wrapper.named_children().find(|inner| inner.kind() != "type_arguments")
}

/// An expression without the parentheses and assertions around it.
pub fn unwrapped(node: Node<'_>) -> Node<'_> {
    successors(Some(node), |&outer| wrapped(outer)).last().unwrap_or(node)
}

/// Whether parentheses do more than group: `(a?.b).c` throws where `a?.b.c` does not.
fn is_meaningful_group(node: Node) -> bool {
    let target = |link: Node<'_>| matches!(link.field(), "object" | "function");
    let chain = successors(node.first_named(), |link| link.children().next().filter(|&first| target(first)));
    node.kind() == "parenthesized_expression"
        && (target(node) || node.parent_kind() == "non_null_expression")
        && chain.into_iter().any(|link| link.has("optional_chain") || link.has("?."))
}

/// Whether the grammar may have grouped this wrongly, as it reads `a + b!.c` as `(a + b)!.c`.
/// Such code must not hash like code that really is grouped so.
fn is_misparsed(node: Node) -> bool {
    let Some(inner) = node.first_named() else { return false };
    let operator = |operation: Node<'_>, among: &[&str]| {
        operation.child("operator").is_some_and(|at| among.contains(&at.text()))
    };
    if node.kind() == "parenthesized_expression" {
        let compares = node
            .parent()
            .is_some_and(|outer| node.field() == "right" && operator(outer, &["<", "in", "instanceof"]));
        return compares && operator(inner, &["<"]);
    }
    let is_operation = match inner.kind() {
        "binary_expression" | "unary_expression" | "await_expression" | "update_expression" => true,
        kind => kind == "new_expression" && !inner.has("arguments"),
    };
    is_operation && matches!(node.field(), "object" | "function" | "left")
}

fn is_function_body(node: Node) -> bool {
    node.field() == "body" && FUNCTIONS.contains(&node.parent_kind())
}

/// Whether a constructor's parameter also declares a property.
fn is_property(parameter: Node) -> bool {
    ["accessibility_modifier", "override_modifier", "readonly"]
        .into_iter()
        .any(|modifier| parameter.has(modifier))
}

fn is_member_name(node: Node) -> bool {
    match (node.parent_kind(), node.field()) {
        ("method_definition" | "public_field_definition", "name") => true,
        ("member_expression", _) => node.parent().is_some_and(|access| access.has("this")),
        _ => false,
    }
}

/// Whether this is a tag such as `div`, which is a string rather than a variable.
fn is_intrinsic_element(node: Node) -> bool {
    node.parent_kind().starts_with("jsx_")
        && node.field() == "name"
        && node.text().starts_with(|first: char| first.is_ascii_lowercase())
}

/// Whether the node is erased before the code runs.
fn is_annotation(node: Node) -> bool {
    let parent = node.parent_kind();
    match node.kind() {
        "type_annotation"
        | "asserts_annotation"
        | "type_predicate_annotation"
        | "type_parameters"
        | "type_arguments"
        | "implements_clause"
        | "interface_declaration"
        | "type_alias_declaration"
        | "ambient_declaration"
        | "function_signature"
        | "method_signature"
        | "abstract_method_signature"
        | "index_signature" => true,
        "accessibility_modifier" | "override_modifier" | "readonly" => {
            matches!(parent, "method_definition" | "public_field_definition")
        }
        "?" | "!" => {
            matches!(
                parent,
                "optional_parameter"
                    | "public_field_definition"
                    | "non_null_expression"
                    | "variable_declarator"
            )
        }
        _ => matches!(parent, "as_expression" | "satisfies_expression") && node.previous().is_some(),
    }
}

fn is_layout(token: Node) -> bool {
    let parent = token.parent_kind();
    match token.kind() {
        ";" => parent != "for_statement",
        "(" | ")" => {
            parent == "parenthesized_expression"
                || (parent == "formal_parameters"
                    && token.parent().is_some_and(|list| list.parent_kind() == "arrow_function"))
        }
        ":" => matches!(parent, "pair" | "pair_pattern"),
        "," if matches!(parent, "object_type" | "interface_body") => true,
        // After another comma or a bracket, it marks a hole in an array.
        "," => {
            token.next().is_some_and(|next| matches!(next.kind(), ")" | "]" | "}" | ">"))
                && token.previous().is_some_and(Node::is_named)
        }
        _ => false,
    }
}

/// The text between an element's children, as JSX reads it: white space at a line break is only layout.
fn jsx_text(element: Node) -> String {
    let is_text = |child: &Node| matches!(child.kind(), "jsx_text" | "html_character_reference");
    let children: Vec<_> = element.children().filter(|child| !is_text(child)).collect();
    let cleaned = |text: &str| {
        let last = text.matches('\n').count();
        let lines = text.split('\n').enumerate().map(|(number, line)| {
            let line = if number > 0 { line.trim_start_matches([' ', '\t']) } else { line };
            if number < last { line.trim_end_matches([' ', '\t']) } else { line }
        });
        lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
    };
    children.windows(2).map(|pair| cleaned(pair[0].text_until(pair[1])) + "<").collect()
}
