//! Works out what Vite would make of a changed source, from what it made of the unchanged one, at a tenth of the cost.
//!
//! claimant compiles both sources itself. A draft is made only if they differ within one function or statement, and
//! Vite's code for the unchanged one is the same there as claimant's, token for token.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use oxc::ast::AstKind;
use oxc::ast::ast::{
    ArrowFunctionExpression, Expression, Function, ImportDeclarationSpecifier, Program, Statement,
    TSEnumDeclaration,
};
use oxc::ast_visit::{Visit, walk};
use oxc::codegen::{Codegen, CodegenOptions, CommentOptions, Context, Gen, GenExpr};
use oxc::semantic::{ScopeFlags, SemanticBuilder};
use oxc::span::{GetSpan, SourceType, Span};
use oxc::syntax::precedence::Precedence;
use oxc::transformer::TransformOptions;

use super::environment::on_deep_stack;
use super::parse;
use super::patch::Edits;
use super::transform::transform_with;

/// How many nodes around a change are tried, from the innermost. One is too narrow if the grouping has changed.
const WIDENINGS: usize = 4;

/// A source, and Vite's code for it.
pub(crate) struct Compiled {
    file: PathBuf,
    source: String,
    /// Their values may be copied to wherever they are used.
    enums: Vec<Span>,
    ours: String,
    theirs: String,
    /// The regions that are alike in our code and in theirs, and like no other.
    twins: Vec<(Region, Region)>,
}

/// An outermost function, or an expression that stands as a statement outside any.
struct Region {
    span: Span,
    /// Printed without comments, in one style.
    text: String,
    /// Its statements and expressions, each before those within it.
    nodes: Vec<Span>,
}

impl Compiled {
    pub(crate) fn new(file: &Path, source: &str, theirs: String) -> Option<Self> {
        let ours = compile(file, source)?;
        let mut others = unique(regions(&theirs, None)?);
        let pair = |(text, region)| Some((region, others.remove(&text)?));
        let twins = unique(regions(&ours, None)?).into_iter().filter_map(pair).collect();
        let enums = parse(file, source, |parsed| {
            let mut enums = Enums::default();
            enums.visit_program(&parsed.program);
            enums.0
        })?;
        Some(Self { file: file.to_owned(), source: source.to_owned(), enums, ours, theirs, twins })
    }

    /// Vite's code for another text of the file. Each line stays where it was, so the source map still serves.
    pub(crate) fn draft(&self, source: &str) -> Option<String> {
        if source == self.source {
            return Some(self.theirs.clone());
        }
        let edited = difference(&self.source, source);
        if self.enums.iter().any(|it| it.start <= edited.end && edited.start <= it.end) {
            return None;
        }
        let changed = compile(&self.file, source)?;
        let edited = difference(&self.ours, &changed);
        let (ours, theirs) = self.twins.iter().find(|(ours, _)| ours.span.contains_inclusive(edited))?;
        let wanted = region_for(ours.span, &self.ours, &changed)?.text;
        let around = ours.nodes.iter().zip(&theirs.nodes).filter(|(node, _)| node.contains_inclusive(edited));
        around.rev().take(WIDENINGS).find_map(|(&node, &twin)| {
            let text = stretched(node, &self.ours, &changed)?.source_text(&changed);
            let breaks = |text: &str| text.matches('\n').count();
            let padding = breaks(twin.source_text(&self.theirs)).checked_sub(breaks(text))?;
            let mut edits = Edits::default();
            edits.replace(twin, text.to_owned() + &"\n".repeat(padding));
            let draft = edits.apply(&self.theirs).text;
            let region = regions(&draft, Some(theirs.span.start))?.pop()?;
            (region.text == wanted).then_some(draft)
        })
    }
}

/// The bytes of `old` between what both texts begin with and what they end with.
fn difference(old: &str, new: &str) -> Span {
    let start = old.bytes().zip(new.bytes()).take_while(|(one, other)| one == other).count();
    let ends = old.as_bytes()[start..].iter().rev().zip(new.as_bytes()[start..].iter().rev());
    Span::new(start as u32, (old.len() - ends.take_while(|(one, other)| one == other).count()) as u32)
}

/// What has become in `new` of a span of `old` that holds all their difference.
fn stretched(span: Span, old: &str, new: &str) -> Option<Span> {
    let end = (span.end + new.len() as u32).checked_sub(old.len() as u32)?;
    (span.start <= end).then(|| Span::new(span.start, end))
}

fn region_for(span: Span, old: &str, new: &str) -> Option<Region> {
    let region = regions(new, Some(span.start))?.pop()?;
    (Some(region.span) == stretched(span, old, new)).then_some(region)
}

/// What `read` makes of JavaScript that has no syntax error.
fn read_code<T: Send>(code: &str, read: impl FnOnce(&Program<'_>) -> T + Send) -> Option<T> {
    let file = Path::new("code.mjs");
    parse(file, code, |parsed| parsed.diagnostics.errors().next().is_none().then(|| read(&parsed.program)))?
}

/// JavaScript in which imported names and the members of enums are spelled as Vite spells them.
fn compile(file: &Path, source: &str) -> Option<String> {
    let kind = SourceType::from_path(file).ok()?;
    let (code, _) = on_deep_stack(|| {
        let mut options = TransformOptions::default();
        (options.typescript.optimize_enums, options.typescript.optimize_const_enums) = (true, true);
        transform_with(file, source, kind, &options).ok()
    })??;
    Some(read_code(&code, respell_imports)?.apply(&code).text)
}

fn respell_imports(program: &Program<'_>) -> Edits {
    let semantic = SemanticBuilder::new().with_build_nodes(true).build(program).semantic;
    let loads = program.body.iter().filter(|statement| {
        matches!(
            statement,
            Statement::ImportDeclaration(_)
                | Statement::ExportFromDeclaration(_)
                | Statement::ExportAllDeclaration(_)
        )
    });
    let mut edits = Edits::default();
    for (nth, statement) in loads.enumerate() {
        let Statement::ImportDeclaration(import) = statement else { continue };
        for specifier in import.specifiers.iter().flatten() {
            let member = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(it) => format!(".{}", it.imported),
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => ".default".into(),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => String::new(),
            };
            let (local, binding) = (specifier.local(), format!("__vite_ssr_import_{nth}__{member}"));
            for reference in semantic.symbol_references(local.symbol_id()) {
                let text = match semantic.nodes().parent_kind(reference.node_id()) {
                    AstKind::ExportSpecifier(_) => continue,
                    AstKind::CallExpression(_) => format!("(0, {binding})"),
                    AstKind::ObjectProperty(it) if it.shorthand => format!("{}: {binding}", local.name),
                    _ => binding.clone(),
                };
                edits.replace(semantic.reference_span(reference), text);
            }
        }
    }
    edits
}

/// All of them, or only the one that starts at an offset.
fn regions(code: &str, only: Option<u32>) -> Option<Vec<Region>> {
    read_code(code, |program| {
        let mut outline = Outline { only, regions: Vec::new() };
        outline.visit_program(program);
        outline.regions
    })
}

fn unique(regions: Vec<Region>) -> HashMap<String, Region> {
    let mut by_text = HashMap::new();
    for region in regions {
        by_text.entry(region.text.clone()).and_modify(|it| *it = None).or_insert(Some(region));
    }
    by_text.into_iter().filter_map(|(text, region)| Some((text, region?))).collect()
}

struct Outline {
    only: Option<u32>,
    regions: Vec<Region>,
}

impl Outline {
    fn add(&mut self, span: Span, print: impl FnOnce(&mut Codegen<'_>), list: impl FnOnce(&mut Nodes)) {
        if self.only.is_some_and(|start| start != span.start) {
            return;
        }
        let options = CodegenOptions { comments: CommentOptions::disabled(), ..CodegenOptions::default() };
        let (mut printer, mut nodes) = (Codegen::new().with_options(options), Nodes::default());
        print(&mut printer);
        list(&mut nodes);
        // Vite puts an empty statement after each `if` and loop.
        let text =
            printer.into_source_text().split_inclusive('\n').filter(|line| line.trim() != ";").collect();
        self.regions.push(Region { span, text, nodes: nodes.0 });
    }
}

impl<'a> Visit<'a> for Outline {
    fn visit_function(&mut self, it: &Function<'a>, flags: ScopeFlags) {
        self.add(it.span, |to| it.print(to, Context::empty()), |nodes| nodes.visit_function(it, flags));
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        let print = |to: &mut Codegen<'_>| it.print_expr(to, Precedence::Lowest, Context::empty());
        self.add(it.span, print, |nodes| nodes.visit_arrow_function_expression(it));
    }

    fn visit_statement(&mut self, it: &Statement<'a>) {
        if matches!(it, Statement::ExpressionStatement(_) | Statement::EmptyStatement(_)) {
            self.add(it.span(), |to| it.print(to, Context::empty()), |nodes| nodes.visit_statement(it));
        } else {
            walk::walk_statement(self, it);
        }
    }
}

#[derive(Default)]
struct Nodes(Vec<Span>);

impl<'a> Visit<'a> for Nodes {
    fn visit_statement(&mut self, it: &Statement<'a>) {
        if !matches!(it, Statement::EmptyStatement(_)) {
            self.0.push(it.span());
        }
        walk::walk_statement(self, it);
    }

    fn visit_expression(&mut self, it: &Expression<'a>) {
        if !matches!(it, Expression::ParenthesizedExpression(_)) {
            self.0.push(it.span());
        }
        walk::walk_expression(self, it);
    }
}

#[derive(Default)]
struct Enums(Vec<Span>);

impl<'a> Visit<'a> for Enums {
    fn visit_ts_enum_declaration(&mut self, it: &TSEnumDeclaration<'a>) {
        self.0.push(it.span);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = r#"import type { Cart } from "./cart";
import { rate, round } from "./rate";
export enum Size { Small = 1 }
const LIMIT = 2;
export function total(cart: Cart, extra?: number): number {
  if (!cart.open && (cart.big || cart.dear)) {
    throw new Error('shut');
  }
  return round({ rate }, extra! * (LIMIT as number), Size.Small);
}
round(5);
export const isTesting = () => import.meta.env.MODE === "test";
export const [one, other] = [() => 3, () => 3];
"#;
    const VITES: &str = r#"const __vite_ssr_import_0__ = await __vite_ssr_import__("/rate.ts");
var Size = function(Size) { Size[Size["Small"] = 1] = "Small"; return Size; }(Size || {});
const LIMIT = 2;
function total(cart, extra) {
  if (!cart.open && (cart.big || cart.dear)) {
    throw new Error("shut");
  };
  return (0,__vite_ssr_import_0__.round)({ rate: __vite_ssr_import_0__.rate }, extra * LIMIT, 1);
}
(0,__vite_ssr_import_0__.round)(5);
const isTesting = () => __vite_ssr_import_meta__.env.MODE === "test";
const [one, other] = [() => 3, () => 3];
"#;

    fn draft(old: &str, new: &str) -> Option<String> {
        let compiled = Compiled::new(Path::new("total.ts"), SOURCE, VITES.into());
        compiled.unwrap().draft(&SOURCE.replacen(old, new, 1))
    }

    #[test]
    fn a_change_within_a_function_is_made_in_vites_code() {
        for (old, new, before, after) in [
            ("'shut'", "''", "\"shut\"", "\"\""),
            ("!cart.open", "cart.open", "!cart.open", "cart.open"),
            ("open && (", "open || (", "&& (cart.big || cart.dear)", "|| cart.big || cart.dear"),
            ("extra! * (", "extra! / (", "extra * LIMIT", "extra / LIMIT"),
            ("round(5);", ";", "(0,__vite_ssr_import_0__.round)(5);", ";"),
        ] {
            let expected = VITES.replace(before, after);
            assert_eq!(draft(old, new), Some(expected), "{new}");
        }
    }

    #[test]
    fn any_other_change_is_left_to_vite() {
        for (old, new) in [
            ("Small = 1", "Small = 2"),
            ("LIMIT = 2", "LIMIT = 3"),
            // An import is no longer used.
            ("round({ rate }, extra! * (LIMIT as number), Size.Small);\n}\nround(5);", "0;\n}"),
            // Vite has done more here than to strip types.
            ("=== \"test\"", "!== \"test\""),
            ("[() => 3", "[() => 4"),
            ("extra! *", "extra! * *"),
        ] {
            assert_eq!(draft(old, new), None, "{new}");
        }
    }
}
