//! The standard macros that panic, match or format. Their arguments are only tokens, so they are parsed again.

use claimant_contract::{Code, Relation};
use claimant_syntax::Node;

use super::body::{Body, Read, first, named, part};
use super::code::{after, none, panic};
use super::types::Ty;
use crate::syntax::GRAMMAR;

/// Reads the text as an expression.
fn parsed<T>(expression: &str, read: impl FnOnce(Node) -> Read<T>) -> Read<T> {
    let source = format!("const _: () = {expression};");
    let tree = GRAMMAR.parse(&source);
    if tree.first_error().is_some() {
        return Err("a macro's arguments".into());
    }
    read(part(first(tree.root())?, "value")?)
}

/// The tokens, and their text without the brackets.
fn tokens(invocation: Node<'_>) -> Read<(Node<'_>, &str)> {
    let tree = invocation.child_of_kind("token_tree").ok_or_else(|| named(invocation))?;
    Ok((tree, tree.text().get(1..tree.text().len() - 1).unwrap_or_default()))
}

impl Body<'_> {
    pub fn standard_macro<'t>(&self, invocation: Node<'t>) -> Read<&'t str> {
        let name = part(invocation, "macro")?.text();
        let is_standard = self.program.is_standard_macro(self.module, name);
        is_standard.then_some(name).ok_or_else(|| format!("`{name}!`, which may not be the standard macro"))
    }

    pub fn with_arguments(
        &mut self,
        invocation: Node,
        read: impl FnOnce(&mut Self, &[Node]) -> Read<Code>,
    ) -> Read<Code> {
        parsed(&format!("[{}]", tokens(invocation)?.1), |list| {
            self.nested(list, |body| read(body, &list.named_children().collect::<Vec<_>>()))
        })
    }

    /// A harness has debug assertions on.
    pub fn invocation(&mut self, node: Node) -> Read {
        let name = self.standard_macro(node)?;
        Ok(match name.strip_prefix("debug_").filter(|it| it.starts_with("assert")).unwrap_or(name) {
            "panic" | "unreachable" | "todo" | "unimplemented" => {
                (after(self.with_arguments(node, Self::message)?, panic()), self.any_type())
            }
            "format" => {
                (after(self.with_arguments(node, Self::message)?, Code::unsupported("`format!`")), Ty::Text)
            }
            name @ ("assert" | "assert_eq" | "assert_ne") => {
                (self.with_arguments(node, |body, arguments| body.assertion(name, arguments))?, Ty::UNIT)
            }
            "matches" => {
                let (tree, inside) = tokens(node)?;
                let comma = tree.child_of_kind(",").ok_or_else(|| named(node))?;
                let (value, pattern) = inside.split_at(comma.bytes().start - tree.bytes().start - 1);
                let pattern = pattern[1..].trim_end().trim_end_matches(',');
                parsed(&format!("match ({value}) {{ {pattern} => true, _ => false }}"), |it| {
                    Ok(self.expression(it))
                })?
            }
            _ => return Err(format!("`{name}!`")),
        })
    }

    fn assertion(&mut self, name: &str, arguments: &[Node]) -> Read<Code> {
        let (holds, message) = match (name, arguments) {
            ("assert", [condition, message @ ..]) => (self.expect(*condition, &Ty::Bool), message),
            (_, [a, b, message @ ..]) => {
                let relation = if name == "assert_eq" { Relation::Equal } else { Relation::NotEqual };
                let (a, b) = (self.expression(*a), self.expression(*b));
                (self.comparison(a, relation, b), message)
            }
            _ => return Err(format!("`{name}!`")),
        };
        Ok(Code::branch(holds, none(), after(self.message(message)?, panic())))
    }

    /// Evaluates what a format string is given. Writing that out must not panic or run the user's code.
    pub fn message(&mut self, arguments: &[Node]) -> Read<Code> {
        let Some((template, values)) = arguments.split_first() else { return Ok(Code::nothing()) };
        let has_escapes = template.text().contains("\\x") || template.text().contains("\\u");
        if template.kind() != "string_literal" || has_escapes {
            return Err(format!("the message {}", named(*template)));
        }
        let mut written: Vec<_> = values.iter().map(|&value| self.expression(value)).collect();
        for hole in template.text().replace("{{", "").split('{').skip(1) {
            let hole = hole.split('}').next().unwrap_or_default();
            let name = hole.split(':').next().unwrap_or_default();
            // A width that is computed panics if it is too large.
            if hole.contains(['$', '*']) {
                return Err(format!("the message {}", named(*template)));
            }
            if !name.chars().all(|it| it.is_ascii_digit()) {
                written.push(parsed(name, |name| self.name(name))?);
            }
        }
        let mut steps = Vec::new();
        for (code, ty) in written {
            steps.push(self.once_known(&ty, |_, ty| match ty {
                Ty::Int(_) | Ty::Float | Ty::Bool | Ty::Text => Ok(code),
                _ => Err(format!("a compound value in the message {}", named(*template))),
            }));
        }
        Ok(Code::Block(steps))
    }
}
