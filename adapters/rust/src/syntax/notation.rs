//! What Rust's syntax means to the hasher.
//!
//! A function is one scope, as a `let` may shadow a name that its own value uses: `form` forgives a rename only if
//! it is applied to every local of that name. Types decide what code does, so they count in it.

use claimant_syntax::{Binding, Exposure, Node, Notation, Operation, ScopeKind, Shape};

use super::literals;
use super::nodes::{self, STANDARD_MACROS};

/// How far a question about one node looks among its ancestors.
const NEARBY: usize = 64;

pub struct Rust;

impl Notation for Rust {
    fn shape<'a>(&self, node: Node<'a>) -> Shape<'a> {
        if !node.is_named() {
            return if is_idle_comma(node) || node.parent().is_some_and(is_grouping) {
                Shape::Ignored
            } else {
                Shape::Atom(node.kind().into())
            };
        }
        if let Some(value) = literals::value(node) {
            let kind = match node.kind() {
                "integer_literal" | "float_literal" => literals::split_suffix(node.text()).1,
                "char_literal" => "char",
                _ if node.text().starts_with('c') => "c",
                _ => "",
            };
            // `1u8` and `'a'` do not do what `1` and `"a"` do.
            return Shape::Literal(if kind.is_empty() {
                value
            } else {
                claimant_contract::Value::flavored(kind, value)
            });
        }
        match node.kind() {
            "visibility_modifier" | "empty_statement" => Shape::Ignored,
            _ if is_grouping(node) => Shape::Transparent,
            "shorthand_field_identifier" => Shape::Shorthand,
            "identifier" if node.parent_kind() == "shorthand_field_initializer" => Shape::Shorthand,
            "field_identifier" | "identifier"
                if qualifier(node).is_some_and(|it| matches!(it, "self" | "Self")) =>
            {
                Shape::Member
            }
            "identifier" | "type_identifier" | "crate" | "super"
                if qualifier(node).is_none() && !is_shadowed_callee(node) =>
            {
                Shape::Name
            }
            _ => Shape::plain(node),
        }
    }

    fn opens(&self, node: Node) -> Option<ScopeKind> {
        (node.kind() == "function_item").then_some(ScopeKind::Function)
    }

    fn is_outside(&self, node: Node) -> bool {
        node.field() == "name" && node.parent_kind() == "function_item"
    }

    fn binding(&self, node: Node, inherited: Option<Binding>) -> Option<Binding> {
        let parent = node.parent_kind();
        if node.field() == "name" && parent.ends_with("_item") {
            return Some(Binding::Local);
        }
        // By convention only constants and variants have capitals.
        let is_matched = node.kind().starts_with("scoped_")
            || (node.kind() == "identifier" && node.text().starts_with(char::is_uppercase));
        match (parent, node.field()) {
            (_, "type" | "condition") | ("range_pattern", _) => None,
            _ if is_matched => None,
            (_, "pattern") | ("closure_parameters", _) => Some(Binding::Local),
            _ => inherited,
        }
    }

    fn exposes<'a>(&self, node: Node<'a>) -> Option<Exposure<'a>> {
        let captures = |after_brace: &str| {
            after_brace.starts_with(|c: char| c.is_alphabetic() || c == '_')
                || after_brace.split('}').next().is_some_and(|it| it.contains('$'))
        };
        let exposes = match node.kind() {
            "macro_invocation" => !STANDARD_MACROS.contains(&nodes::macro_name(node)),
            "string_literal" | "raw_string_literal" => {
                node.parent_kind() == "token_tree" && node.text().split('{').skip(1).any(captures)
            }
            // Among a macro's tokens, a field's name looks like a variable.
            "{" => node.parent_kind() == "token_tree",
            _ => false,
        };
        exposes.then_some(Exposure::Everything)
    }

    fn member_read<'a>(&self, node: Node<'a>) -> Option<&'a str> {
        let parent =
            node.parent().filter(|parent| parent.kind().starts_with("scoped_") && node.field() == "path")?;
        nodes::name_of(parent)
    }

    fn mentions(&self, node: Node) -> Vec<String> {
        if node.kind() == "string_literal" && node.parent_kind() == "token_tree" {
            let captured = node.text().split('{').skip(1).filter_map(|rest| rest.split(['}', ':']).next());
            return captured.filter(|name| name.starts_with(char::is_uppercase)).map(str::to_owned).collect();
        }
        if !matches!(node.kind(), "identifier" | "type_identifier" | "field_identifier" | "crate" | "super") {
            return Vec::new();
        }
        let around = || node.ancestors().take(NEARBY);
        let name = match qualifier(node) {
            Some("self" | "Self") => {
                let block = around().find(|outer| matches!(outer.kind(), "impl_item" | "trait_item"));
                block.map_or(String::new(), |block| nodes::owner_name(block) + ".") + node.text()
            }
            Some("super") if around().any(|outer| outer.kind() == "mod_item") => {
                return vec![node.text().to_owned()];
            }
            None if node.field() == "function" => node.text().to_owned(),
            None if node.next().is_some_and(|next| next.kind() == "::")
                && node.parent_kind() == "token_tree" =>
            {
                let rest =
                    std::iter::successors(Some(node), |at| at.next().filter(|it| it.kind() == "::")?.next());
                rest.map(Node::text).collect::<Vec<_>>().join(".")
            }
            _ => return Vec::new(),
        };
        let modules = around().filter(|outer| outer.kind() == "mod_item").filter_map(nodes::name_of);
        let qualified = modules.fold(name.clone(), |inner, module| format!("{module}.{inner}"));
        if qualified == name { vec![name] } else { vec![qualified, name] }
    }

    fn operation<'a>(&self, node: Node<'a>) -> Option<Operation<'a>> {
        match node.kind() {
            "parenthesized_expression" | "type_cast_expression" => node.first_named().map(Operation::Same),
            "unary_expression" | "negative_literal" if node.has("-") => {
                node.first_named().map(Operation::Negate)
            }
            "binary_expression" => {
                let is_whole = !node.text().contains('.');
                let operator = node.child("operator")?.text();
                Some(Operation::Binary(
                    node.child("left")?,
                    if operator == "/" && is_whole { "//" } else { operator },
                    node.child("right")?,
                ))
            }
            _ => None,
        }
    }

    fn is_pattern(&self, node: Node) -> bool {
        let callee = node.parent().filter(|parent| parent.kind() == "arguments").and_then(Node::previous);
        callee.is_some_and(|callee| callee.text().ends_with("Regex::new"))
    }
}

/// What stands before the `.` or `::` in front of a name.
fn qualifier(name: Node<'_>) -> Option<&str> {
    let mark = name.previous().filter(|mark| matches!(mark.kind(), "." | "::"))?;
    Some(mark.previous().map_or("", Node::text))
}

/// `let total = total(xs)` calls a function, not the variable.
fn is_shadowed_callee(name: Node) -> bool {
    let shadows = |outer: Node| {
        outer.kind() == "let_declaration" && outer.child("pattern").is_some_and(|it| it.text() == name.text())
    };
    name.field() == "function" && name.ancestors().take(NEARBY).any(shadows)
}

/// Parentheses that only group, unlike those in `(shape.area)()`.
fn is_grouping(node: Node) -> bool {
    node.kind() == "parenthesized_expression" && node.field() != "function"
}

/// A trailing comma, unless it makes a tuple of one or a macro may see it.
fn is_idle_comma(node: Node) -> bool {
    let Some(parent) = node.parent().filter(|_| node.kind() == ",") else { return false };
    let is_last = node.next().is_none_or(|next| matches!(next.kind(), ")" | "]" | "}" | ">"));
    let makes_tuple = matches!(parent.kind(), "tuple_expression" | "tuple_type" | "tuple_pattern")
        && parent.child_of_kind(",") == Some(node);
    is_last && !makes_tuple && !parent.kind().starts_with("token_")
}
