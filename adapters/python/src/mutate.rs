//! The mutations of a Python file.

use claimant_contract::{Mutation, Span};
use claimant_syntax::mutation::{self, Edits, GUARDS, Mutator, Operator, TERNARIES, counterpart, header};
use claimant_syntax::{Node, Tree};

const BOOLEANS: [&str; 2] = ["True", "False"];
const TOOL_FILES: [&str; 5] = ["setup.py", "noxfile.py", "toxfile.py", "hatch_build.py", "versioneer.py"];
const TOOL_FOLDERS: [&str; 2] = ["doc", "docs"];
/// Calls whose arguments describe a type.
const TYPE_MAKERS: [&str; 6] = ["TypeVar", "NewType", "ParamSpec", "TypeVarTuple", "TypedDict", "NamedTuple"];
const GENERICS: [&str; 6] = ["Literal", "Union", "Optional", "Callable", "Annotated", "Type"];
const FUNCTIONS: [(&str, &str); 2] = [("min", "max"), ("any", "all")];
const METHODS: [(&str, &str); 11] = [
    ("lower", "upper"),
    ("islower", "isupper"),
    ("startswith", "endswith"),
    ("lstrip", "rstrip"),
    ("find", "rfind"),
    ("ljust", "rjust"),
    ("partition", "rpartition"),
    ("removeprefix", "removesuffix"),
    ("floor", "ceil"),
    ("union", "intersection"),
    ("issubset", "issuperset"),
];

pub fn mutations(file: &str, tree: &Tree<'_>) -> Vec<Mutation> {
    let is_for_a_tool = TOOL_FILES.contains(&file)
        || file.split_once('/').is_some_and(|(folder, _)| TOOL_FOLDERS.contains(&folder));
    if is_for_a_tool { Vec::new() } else { mutation::list(tree, &Python) }
}

struct Python;

impl Mutator for Python {
    fn skips(&self, node: Node<'_>) -> bool {
        let text_of = |field| node.child(field).map_or("", Node::text);
        match node.kind() {
            "type" | "type_parameter" | "type_alias_statement" | "format_specifier" => true,
            "import_statement" | "import_from_statement" | "future_import_statement" => true,
            "expression_statement" => node.first_named().is_some_and(is_string),
            "assignment" | "augmented_assignment" => {
                text_of("left") == "__all__" || last_name(text_of("type")) == "TypeAlias"
            }
            "call" => TYPE_MAKERS.contains(&last_name(text_of("function"))),
            "subscript" => GENERICS.contains(&last_name(text_of("value"))),
            _ => is_cast_type(node) || is_never_imported(node),
        }
    }

    fn runs_with(&self, node: Node<'_>) -> Option<Span> {
        match node.kind() {
            _ if node.field() == "body" && node.parent_kind() == "lambda" => Some(node.span()),
            // Each pattern is tried by the `match`, whether or not its own case is taken.
            "case_clause" => None,
            "decorator" | "elif_clause" | "except_clause" | "function_definition" | "class_definition" => {
                Some(header(node, node.child_of_kind("block")))
            }
            kind => kind.ends_with("_statement").then(|| header(node, node.child_of_kind("block"))),
        }
    }

    fn mutate(&self, node: Node<'_>, edits: &mut Edits<'_>) {
        match node.kind() {
            "comparison_operator" => {
                node.children().filter(|it| !it.is_named()).for_each(|it| compare(it, edits))
            }
            "binary_operator" if node.child("left").is_some_and(is_string) && node.has("%") => {}
            "binary_operator" | "boolean_operator" | "augmented_assignment" => {
                node.child("operator").into_iter().for_each(|token| edits.swap(token))
            }
            "not_operator" => edits.unwrap(node),
            "unary_operator" if !node.has("+") => edits.unwrap(node),
            "true" => edits.replace(Operator::BoolFlip, node, "False"),
            "false" => edits.replace(Operator::BoolFlip, node, "True"),
            "integer" | "float" => edits.increment(node),
            "string" | "concatenated_string" if node.parent_kind() != "concatenated_string" => {
                change_string(node, edits)
            }
            "list" | "dictionary" if node.first_named().is_some() && !is_target(node) => edits.replace(
                Operator::CollectionEmpty,
                node,
                if node.kind() == "list" { "[]" } else { "{}" },
            ),
            "if_statement" | "elif_clause" if !guards_what_is_not_imported(node) => {
                edits.force(GUARDS, node.child("condition"), BOOLEANS)
            }
            "if_clause" => edits.force(GUARDS, node.first_named(), BOOLEANS),
            "conditional_expression" => edits.force(TERNARIES, node.named_children().nth(1), BOOLEANS),
            "while_statement" => node
                .child("condition")
                .into_iter()
                .for_each(|it| edits.replace(Operator::LoopFalse, it, "False")),
            "return_statement" => node
                .first_named()
                .into_iter()
                .for_each(|it| edits.replace(Operator::ReturnUndefined, it, "None")),
            "break_statement" => edits.replace(Operator::BreakContinue, node, "continue"),
            "continue_statement" => edits.replace(Operator::BreakContinue, node, "break"),
            "call" => swap_callee(node, edits),
            "expression_statement" | "raise_statement" | "delete_statement" => remove(node, edits),
            _ => {}
        }
    }
}

fn is_string(node: Node<'_>) -> bool {
    matches!(node.kind(), "string" | "concatenated_string")
}

fn last_name(dotted: &str) -> &str {
    dotted.rsplit('.').next().unwrap_or(dotted)
}

fn is_target(node: Node<'_>) -> bool {
    matches!(node.parent_kind(), "as_pattern_target" | "delete_statement")
}

fn is_cast_type(node: Node<'_>) -> bool {
    let list =
        node.parent().filter(|list| list.kind() == "argument_list" && list.first_named() == Some(node));
    list.and_then(|list| list.parent()?.child("function")).is_some_and(|it| last_name(it.text()) == "cast")
}

/// The condition and the body of `if __name__ == "__main__"` and of `if TYPE_CHECKING`.
fn is_never_imported(node: Node<'_>) -> bool {
    matches!(node.field(), "condition" | "consequence")
        && node.parent().is_some_and(guards_what_is_not_imported)
}

fn guards_what_is_not_imported(statement: Node<'_>) -> bool {
    let condition = statement.child("condition").map_or("", Node::text);
    last_name(condition) == "TYPE_CHECKING"
        || ["__name__", "==", "__main__"].iter().all(|part| condition.contains(part))
}

fn compare(token: Node<'_>, edits: &mut Edits<'_>) {
    match token.kind() {
        _ if token.text().contains('\n') => {}
        "is" => edits.replace(Operator::EqFlip, token, "is not"),
        "is not" => edits.replace(Operator::EqFlip, token, "is"),
        "in" => edits.replace(Operator::MembershipFlip, token, "not in"),
        "not in" => edits.replace(Operator::MembershipFlip, token, "in"),
        _ => edits.swap(token),
    }
}

fn change_string(string: Node<'_>, edits: &mut Edits<'_>) {
    let Some(opening) = string.subtree().find(|part| part.kind() == "string_start") else { return };
    let is_empty = !string.subtree().any(|part| matches!(part.kind(), "string_content" | "interpolation"));
    let prefix = if opening.text().contains(['b', 'B']) { "b" } else { "" };
    // Before Python 3.12, a string inside an f-string could not use the same quotes.
    edits.change_string(string, is_empty, prefix, if opening.text().ends_with('\'') { '\'' } else { '"' });
}

fn swap_callee(call: Node<'_>, edits: &mut Edits<'_>) {
    let Some(callee) = call.child("function") else { return };
    let (name, other) = match callee.child("attribute") {
        Some(name) if name.text() == "strip" => (name, Some("lstrip")),
        Some(name) => (name, counterpart(&METHODS, name.text())),
        None => (callee, counterpart(&FUNCTIONS, callee.text())),
    };
    other.into_iter().for_each(|other| edits.replace(Operator::MethodSwap, name, other));
}

/// A statement that binds a name stays, since any use of that name would notice.
fn remove(statement: Node<'_>, edits: &mut Edits<'_>) {
    let inner = statement.first_named().filter(|_| statement.kind() == "expression_statement");
    let binds_no_name =
        |it: Node<'_>| it.child("left").is_some_and(|it| matches!(it.kind(), "attribute" | "subscript"));
    let operator = match inner.map(|inner| (inner.kind(), inner)) {
        Some(("call" | "await", _)) => Operator::CallRemoval,
        Some(("assignment", it)) if binds_no_name(it) && it.child("right").is_some() => {
            Operator::StatementRemoval
        }
        Some(("augmented_assignment", _)) | None => Operator::StatementRemoval,
        Some(_) => return,
    };
    edits.replace(operator, statement, if statement.text().contains('\n') { "None" } else { "pass" });
}
