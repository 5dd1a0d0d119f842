//! A finding also goes away when its code does. These are the fixes that remove it so.

use claimant_contract::{Definition, DefinitionKind, Span};
use claimant_map::item::{Class, Work};
use claimant_syntax::Language;

use super::Review;
use crate::fix::Edit;

impl Review<'_> {
    pub(super) fn harm_to_code(&self, edit: &Edit, syntax: &dyn Language) -> Vec<String> {
        let (file, [old, new]) = (edit.file.as_str(), edit.texts());
        if syntax.is_test(file) {
            return Vec::new();
        }
        let [then, now] = [old, new].map(|text| syntax.index(file, text).definitions);
        let [did, does] = [old, new].map(|text| busy_lines(syntax, file, text));
        let only_pins =
            self.open.iter().all(|item| item.class.work() == Work::Pin) && self.unit.scope.is_empty();
        let harm = |definition: &Definition| {
            // Dead or unfinished code may be mended by deleting it.
            if self.findings_in(file, definition.span).any(|item| item.class == Class::Debt) {
                return None;
            }
            let namesakes: Vec<_> = now.iter().filter(|it| it.name == definition.name).collect();
            let is_same = namesakes.iter().any(|it| it.form == definition.form && it.sig == definition.sig);
            let harm = if namesakes.is_empty() {
                "is deleted or renamed"
            } else if is_same || definition.kind == DefinitionKind::Class {
                return None;
            } else if only_pins {
                "is changed, though the unit only asks for tests or claims"
            } else if holds_any(definition.span, &did)
                && !namesakes.iter().any(|it| holds_any(it.span, &does))
            {
                "no longer does anything"
            } else {
                return None;
            };
            Some(format!("`{}` {harm}", definition.name))
        };
        let mut harm: Vec<_> =
            then.iter().filter(|it| it.kind != DefinitionKind::Statements).filter_map(harm).collect();
        let must_change = |class| matches!(class, Class::SilentFailure | Class::Leak);
        if self.open.iter().any(|item| item.file == file && must_change(item.class))
            && then.iter().map(|it| &it.form).eq(now.iter().map(|it| &it.form))
            && self.edits.len() == 1
        {
            harm.push("only comments or layout change, which is a waiver by another name".to_owned());
        }
        harm
    }
}

/// Those with anything to mutate.
fn busy_lines(syntax: &dyn Language, file: &str, text: &str) -> Vec<u32> {
    let ends: Vec<_> = text.match_indices('\n').map(|(at, _)| at as u32).collect();
    let mutations = syntax.mutations(file, text).unwrap_or_default();
    mutations.iter().map(|it| ends.partition_point(|end| *end < it.start) as u32 + 1).collect()
}

fn holds_any(span: Span, lines: &[u32]) -> bool {
    lines.iter().any(|line| (span.line..=span.end_line).contains(line))
}
