//! What a fix does to the text of the tests that were there.

use claimant_contract::{Definition, DefinitionKind};
use claimant_syntax::cases::TestCase;
use claimant_syntax::{Language, Node, Tree};

use super::{Review, only_gains};
use crate::fix::Edit;

impl Review<'_> {
    pub(super) fn harm_to_tests(&self, edit: &Edit, syntax: &dyn Language) -> Vec<String> {
        let (file, [old, new]) = (edit.file.as_str(), edit.texts());
        // Where a finding lies among tests, they may be what is wrong.
        let must_only_gain = syntax.is_test(file) && self.findings_of(file).next().is_none();
        let loses = || vec!["it loses or changes code that was there".to_owned()];
        let Some((before, after)) = syntax.parse(file, old).zip(syntax.parse(file, new)) else {
            return if must_only_gain && !only_gains(old.lines(), new.lines()) {
                loses()
            } else {
                Vec::new()
            };
        };
        let (cases, successors) = (syntax.test_cases(file, &before), syntax.test_cases(file, &after));
        let mut harm: Vec<_> =
            cases.iter().filter_map(|case| self.harm_to_case(file, case, &successors)).collect();
        if must_only_gain && harm.is_empty() {
            let is_helper = |it: &&Definition| {
                matches!(it.kind, DefinitionKind::Function | DefinitionKind::Method)
                    && cases
                        .iter()
                        .all(|case| case.span.end_line < it.span.line || it.span.end_line < case.span.line)
            };
            let [then, now] = [old, new].map(|text| syntax.index(file, text).definitions);
            let is_altered = |it: &&Definition| {
                let is_new = |other: &Definition| then.iter().all(|known| known.form != other.form);
                now.iter().any(|other| other.name == it.name && is_new(other))
            };
            let altered = then.iter().filter(is_helper).filter(is_altered);
            harm.extend(altered.map(|it| format!("`{}`, which tests rely on, is changed", it.name)));
            if harm.is_empty() && !only_gains(tokens(&before), tokens(&after)) {
                return loses();
            }
        }
        harm
    }

    /// A test may gain statements at its end. One that holds a finding may be rewritten.
    fn harm_to_case(&self, file: &str, case: &TestCase<'_>, successors: &[TestCase<'_>]) -> Option<String> {
        let namesakes: Vec<_> = successors.iter().filter(|it| it.name == case.name).collect();
        let still_runs = |it: &&&TestCase<'_>| {
            (case.is_skipped || !it.is_skipped) && (case.caveat.is_some() || it.caveat.is_none())
        };
        let is_faulty = self.findings_in(file, case.span).next().is_some();
        let is_whole = |it: &&TestCase<'_>| match is_faulty {
            true => !statements(it).is_empty(),
            false => statements(it).starts_with(&statements(case)),
        };
        let harm = if namesakes.is_empty() {
            "deleted or renamed"
        } else if !namesakes.iter().any(|it| still_runs(&it)) {
            "skipped, or expected to fail"
        } else if !namesakes.iter().filter(still_runs).any(is_whole) {
            "changed"
        } else {
            return None;
        };
        Some(format!("the test `{}` is {harm}", case.name))
    }
}

/// Without their layout.
fn statements(case: &TestCase<'_>) -> Vec<String> {
    let squeezed = |node: Node<'_>| node.text().split_whitespace().collect();
    case.body.map_or_else(|| vec![squeezed(case.node)], |body| body.named_children().map(squeezed).collect())
}

/// Comments are not among them, so code that is commented out is lost.
fn tokens<'t>(tree: &'t Tree<'_>) -> impl Iterator<Item = &'t str> {
    let leaves = tree.root().subtree().filter(|node| node.children().next().is_none());
    leaves.map(Node::text).filter(|text| !text.trim().is_empty())
}
