//! Imports and exports, in ES modules and in CommonJS.

use claimant_contract::{Definition, Import};
use claimant_syntax::Node;

use super::literals;
use super::notation::unwrapped;

pub const DEFAULT: &str = "default";

fn import(from: &str, name: Option<&str>, local: &str) -> Import {
    Import { from: from.to_owned(), name: name.map(str::to_owned), local: Some(local.to_owned()) }
}

/// A required module, which is also called as its default export is.
fn required(from: &str, local: &str) -> Vec<Import> {
    vec![import(from, None, local), import(from, Some(DEFAULT), local)]
}

/// Each `name as alias` in the braces of an import or an export.
pub fn specifiers(list: Node) -> impl Iterator<Item = (String, String)> {
    let name = |node: Node| literals::string(node).unwrap_or_else(|| node.text().to_owned());
    list.named_children().filter_map(move |specifier| {
        let original = specifier.child("name")?;
        Some((name(original), name(specifier.child("alias").unwrap_or(original))))
    })
}

/// What an `import` or an `export ... from` statement takes. Absent if it is neither, or takes nothing.
pub fn imports(statement: Node) -> Option<Vec<Import>> {
    if let Some(clause) = statement.child_of_kind("import_require_clause") {
        return Some(required(&literals::string(clause.child("source")?)?, clause.first_named()?.text()));
    }
    let from = literals::string(statement.child("source")?)?;
    let clause = if statement.kind() == "import_statement" {
        statement.child_of_kind("import_clause")?
    } else {
        statement
    };
    let mut taken = Vec::new();
    for part in clause.children() {
        match part.kind() {
            "identifier" => taken.push(import(&from, Some(DEFAULT), part.text())),
            "namespace_import" | "namespace_export" => {
                taken.extend(
                    part.first_named().and_then(literals::key).map(|local| import(&from, None, &local)),
                );
            }
            "named_imports" | "export_clause" => {
                taken.extend(specifiers(part).map(|(name, local)| import(&from, Some(&name), &local)));
            }
            "*" => taken.push(Import { from: from.clone(), name: None, local: None }),
            _ => {}
        }
    }
    Some(taken)
}

/// The module that a call of `callee` loads.
fn loaded(call: Node, callee: &str) -> Option<String> {
    (call.kind() == "call_expression" && call.child("function")?.text() == callee).then_some(())?;
    literals::string(call.child("arguments")?.first_named()?)
}

pub fn required_module(expression: Node) -> Option<String> {
    loaded(unwrapped(expression), "require")
}

/// What `pattern = value` takes, if the value is a required module or one of its members.
pub fn requirements(pattern: Node, value: Node) -> Option<Vec<Import>> {
    let value = unwrapped(value);
    match (pattern.kind(), value.kind()) {
        ("identifier", "member_expression") => {
            let from = required_module(value.child("object")?)?;
            Some(vec![import(&from, Some(value.child("property")?.text()), pattern.text())])
        }
        ("identifier", _) => Some(required(&required_module(value)?, pattern.text())),
        ("object_pattern", _) => {
            let from = required_module(value)?;
            let taken = |entry: Node| {
                let local = Some(entry.child("value").unwrap_or(entry))
                    .filter(|local| local.kind().contains("identifier"))?;
                let name = entry.child("key").map_or(Some(local.text().to_owned()), literals::key)?;
                Some(import(&from, Some(&name), local.text()))
            };
            pattern.named_children().map(taken).collect()
        }
        _ => None,
    }
}

/// A module that is loaded in the middle of code, or only for its effects, under a name that no variable can have.
pub fn unnamed_import(node: Node) -> Option<Import> {
    let from = match node.kind() {
        "call_expression" => loaded(node, "require").or_else(|| loaded(node, "import"))?,
        "import_statement" if !node.has("import_clause") => literals::string(node.child("source")?)?,
        _ => return None,
    };
    Some(import(&from, None, &format!("import({})", from.replace('.', "_"))))
}

/// The export that assigning to `target` sets: `x` for `exports.x`, and the default for `module.exports`.
pub fn exported_as(target: Node<'_>) -> Option<&str> {
    match target.text() {
        "module.exports" | "exports" => Some(DEFAULT),
        text => own_export(text).filter(|name| !name.contains(['.', '['])),
    }
}

fn own_export(dotted: &str) -> Option<&str> {
    dotted.strip_prefix("module.").unwrap_or(dotted).strip_prefix("exports.")
}

/// Makes a use of `exports.x` a reference to `x`.
pub fn unqualify_own_exports(definition: &mut Definition) {
    for reference in &mut definition.references {
        if let Some(name) = own_export(reference) {
            *reference = name.to_owned();
        }
    }
}
