//! Hover, completion and code actions.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::PathBuf;

use claimant_claims::standing::Claimed;
use lsp_types::{
    CodeActionParams, Command, CompletionItem, CompletionItemKind, CompletionParams, CompletionTextEdit,
    Hover, HoverContents, HoverParams, MarkupContent, MarkupKind, Position, Range, TextEdit,
};

use super::view::View;
use super::{GRADE, VERIFY, path_of};
use crate::report::style::{abridged, look, printable};

pub fn hover(view: &View, params: &HoverParams) -> Option<Hover> {
    let at = &params.text_document_position_params;
    let function = view.function_at(&path_of(&at.text_document.uri), at.position.line.saturating_add(1))?;
    let contents = MarkupContent { kind: MarkupKind::PlainText, value: printable(&evidence(function)) };
    Some(Hover { contents: HoverContents::Markup(contents), range: None })
}

fn evidence(function: &Claimed) -> String {
    let mut out = function.intent.iter().fold(function.key.clone(), |key, intent| format!("{key}: {intent}"));
    for claim in &function.claims {
        let mark = claim.verdict.as_ref().map_or("?", |verdict| look(verdict).0);
        let how = claim.route.as_ref().zip(claim.n).map(|(route, n)| format!(" ({route}, n = {n})"));
        let (status, statement) = (abridged(&claim.status()), abridged(claim.statement.trim()));
        let _ = write!(out, "\n\n{mark} {}: {status}{}\n  {statement}", claim.name, how.unwrap_or_default());
    }
    out
}

/// Offered where a key stands: at the start of a line of a claims file.
pub fn keys(
    view: &View,
    open: &HashMap<PathBuf, String>,
    params: &CompletionParams,
) -> Option<Vec<CompletionItem>> {
    let (path, end) =
        (path_of(&params.text_document_position.text_document.uri), params.text_document_position.position);
    let line = open.get(&path)?.lines().nth(end.line as usize).unwrap_or_default();
    if line.starts_with([' ', '\t', '#']) {
        return None;
    }
    let range = Range::new(Position::new(end.line, 0), end);
    let item = |(key, file): &(String, String)| CompletionItem {
        label: key.clone(),
        kind: Some(CompletionItemKind::FUNCTION),
        detail: Some(file.clone()),
        text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(range, key.clone()))),
        ..CompletionItem::default()
    };
    Some(view.keys_for(&path)?.iter().map(item).collect())
}

pub fn actions(view: &View, params: &CodeActionParams) -> Vec<Command> {
    let path = path_of(&params.text_document.uri);
    let command = |title: String, name: &str, argument: &str| {
        Command::new(printable(&title), name.to_owned(), Some(vec![argument.into()]))
    };
    let function = view.function_at(&path, params.range.start.line.saturating_add(1));
    let verify = function.map(|it| command(format!("claimant: verify {}", it.key), VERIFY, &it.key));
    let grade = path.to_str().filter(|_| view.is_gradable(&path));
    verify
        .into_iter()
        .chain(grade.map(|path| command("claimant: grade this file's tests".into(), GRADE, path)))
        .collect()
}
