//! Whether a file is Python. The grammar refuses a few forms that are, and lets bad indentation pass.

use claimant_syntax::{Node, Tree};

use super::GRAMMAR;

pub fn syntax_error(tree: &Tree<'_>) -> Option<u32> {
    match tree.first_error() {
        Some(_) => GRAMMAR.parse(&plainer(tree.source())).first_error().map(|span| span.line),
        None => {
            tree.root().subtree().find_map(|node| let_pass(node, tree.source())).map(|node| node.span().line)
        }
    }
}

/// What is wrong in a node that the grammar accepted.
fn let_pass<'t>(node: Node<'t>, source: &str) -> Option<Node<'t>> {
    match node.kind() {
        "module" => misaligned(node, source, Some("")),
        "block" if node.first_named().is_none() => node.parent(),
        "block" => misaligned(node, source, None),
        "try_statement" => {
            let is_closed =
                node.children().any(|it| it.kind().starts_with("except") || it.kind() == "finally_clause");
            (!is_closed).then_some(node)
        }
        // `print -1` and `print >> log, x` are expressions too.
        "print_statement" | "exec_statement" => {
            let operand = node.first_named()?.text();
            operand.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '"' | '\'')).then_some(node)
        }
        _ => None,
    }
}

fn misaligned<'t, 's>(block: Node<'t>, source: &'s str, mut margin: Option<&'s str>) -> Option<Node<'t>> {
    block.named_children().find(|statement| {
        let before = &source[..statement.bytes().start];
        let earlier = before.trim_end_matches([' ', '\t']);
        let starts_line = earlier.is_empty() || (earlier.ends_with('\n') && !earlier.ends_with("\\\n"));
        let indent = &before[earlier.len()..];
        starts_line && margin.get_or_insert(indent).len() != indent.len()
    })
}

/// The same program, line for line, without the forms that the grammar lacks: a line inside brackets that is less
/// indented than its statement, a type parameter's default, a starred display outside brackets, a lazy import,
/// unpacking in a comprehension, and an annotation such as `A[B].C[D]`.
fn plainer(source: &str) -> String {
    let (mut plain, mut rest) = (String::with_capacity(source.len()), source);
    let (mut depth, mut in_type_parameters, mut in_default) = (0_usize, false, false);
    while let Some(first) = rest.chars().next() {
        let (token, after) = rest.split_at(token_length(rest, first));
        if let Some(inside) = subscripted_member(after).filter(|_| first == ']' && !in_type_parameters) {
            plain.push(',');
            rest = inside;
            continue;
        }
        match first {
            '(' | '[' | '{' => {
                in_type_parameters |= depth == 0 && first == '[' && names_a_generic(&plain);
                depth += 1;
            }
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            '=' | ',' if in_type_parameters && depth == 1 => in_default = first == '=',
            _ => {}
        }
        in_type_parameters &= depth > 0;
        in_default &= depth > 0;
        let is_spare = match token {
            "*" if plain.trim_end_matches([' ', '\t', '\\', '\r', '\n']).ends_with(['(', '[', '{']) => {
                is_comprehension(after)
            }
            "*" => depth == 0 && after.starts_with(['(', '[', '{']) && starts_a_value(&plain),
            "lazy" => after.starts_with(" import ") || after.starts_with(" from "),
            _ => first == '#',
        };
        if first == '\n' && depth > 0 {
            plain.push_str("\\\n");
        } else if !in_default && !is_spare {
            plain.push_str(token);
        }
        rest = after;
    }
    plain
}

/// Whether `for` follows the item that the text starts with.
fn is_comprehension(mut rest: &str) -> bool {
    let mut depth = 0_usize;
    while let Some(first) = rest.chars().next() {
        let (token, after) = rest.split_at(token_length(rest, first));
        match token {
            "(" | "[" | "{" => depth += 1,
            "for" | "," | ")" | "]" | "}" if depth == 0 => return token == "for",
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        rest = after;
    }
    false
}

/// What follows an opening such as `.name[`.
fn subscripted_member(text: &str) -> Option<&str> {
    text.strip_prefix('.')?
        .trim_start_matches(|c: char| c.is_alphanumeric() || "_.".contains(c))
        .strip_prefix('[')
}

/// That of a word, a comment, a string, an escape or one other character.
fn token_length(text: &str, first: char) -> usize {
    let is_wordy = |c: char| c.is_alphanumeric() || c == '_';
    let length = match first {
        '#' => text.find('\n'),
        '\\' => text.chars().nth(1).map(|escaped| 1 + escaped.len_utf8()),
        '"' | '\'' => {
            let quote = &text[..if text.as_bytes().starts_with(&[first as u8; 3]) { 3 } else { 1 }];
            let mut is_escaped = false;
            let closing = text[quote.len()..].char_indices().find(|&(at, c)| {
                let closes = !is_escaped && text[quote.len() + at..].starts_with(quote);
                is_escaped = !is_escaped && c == '\\';
                closes
            });
            closing.map(|(at, _)| at + 2 * quote.len())
        }
        _ if is_wordy(first) => text.find(|c| !is_wordy(c)),
        _ => Some(first.len_utf8()),
    };
    length.unwrap_or(text.len())
}

fn names_a_generic(before: &str) -> bool {
    matches!(before.split_whitespace().nth_back(1), Some("def" | "class" | "type"))
}

fn starts_a_value(before: &str) -> bool {
    before.trim_end().ends_with(['=', ','])
        || matches!(before.split_whitespace().next_back(), Some("return" | "yield" | "in"))
}
