//! Listing the mutants of a workspace, and choosing among them.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use claimant_contract::{Definition, DefinitionKind, Mutation, Span};
use claimant_languages::{Adapter, Adapters};
use claimant_syntax::waiver::{MARK, Waiver, waivers, waivers_in_text};
use claimant_syntax::{Index, Layout, read_source};
use claimant_workspace::authorship::Authorship;
use claimant_workspace::cache::digest;
use claimant_workspace::changes::Changes;
use claimant_workspace::git::Git;
use claimant_workspace::problem::{Place, Problem, Problems};
use claimant_workspace::project::{Project, Workspace};
use rayon::prelude::*;

use crate::grade::Options;
use crate::graded::Tried;
use crate::mutant::{Mutant, Subject};
use crate::settings::{Settings, operators_named};

/// What a waiver names to cover every operator.
pub const EVERY_OPERATOR: &str = "mutation";

/// The mutants that the options ask for, with those that are suppressed, by project, file and position.
pub fn take(
    workspace: &Workspace,
    adapters: &Adapters,
    settings: &Settings,
    options: &Options,
) -> anyhow::Result<Vec<Tried>> {
    let roots = resolve(workspace, &options.paths)?;
    let changes = options.since.as_deref().map(|revision| changes(workspace, revision)).transpose()?;
    let authorship = Authorship::of(workspace);
    let is_chosen = |project: &Project, file: &str| {
        let path = project.root.join(file);
        let is_authored =
            || authorship.disowns(&project.path_of(file), &read_source(&path).unwrap_or_default()).is_none();
        (roots.is_empty() || roots.iter().any(|root| path.starts_with(root)))
            && !settings.excludes(&path)
            && changes.as_ref().is_none_or(|changes| changes.files.contains_key(&project.path_of(file)))
            && is_authored()
    };
    let mut mutants = list(workspace, adapters, &is_chosen)?;

    let names = if options.operators.is_empty() { &settings.operators } else { &options.operators };
    let operators = operators_named(names, mutants.iter().map(|it| it.mutant.mutation.operator.as_str()))?;
    mutants.retain(|it| operators.is_empty() || operators.contains(&it.mutant.mutation.operator));
    let is_empty =
        |root: &&PathBuf| !mutants.iter().any(|it| workspace.root.join(&it.file).starts_with(root));
    if let Some(empty) = roots.iter().chain([&workspace.root]).find(is_empty).filter(|_| changes.is_none()) {
        let path = empty.strip_prefix(&workspace.root).unwrap_or(empty).to_string_lossy();
        let place = if path.is_empty() { "the workspace" } else { &path };
        let problem = Problem::new(format!("there is nothing to mutate in {place}"));
        return Err(problem
            .help("tests, tools' configuration and what is vendored, generated or excluded are left alone")
            .into());
    }
    mutants.retain(|it| changes.as_ref().is_none_or(|changes| changes.touches(&it.file, it.mutant.span)));
    Ok(mutants)
}

/// The mutants of one line stay together, since the test that kills one is likely to kill the next.
pub fn keep_shard(mutants: &mut Vec<Tried>, options: &Options) {
    let Some(shard) = options.shard else { return };
    let mut sizes = BTreeMap::new();
    mutants.iter().for_each(|it| *sizes.entry(it.place()).or_default() += 1);
    let ours = shard.share(sizes);
    mutants.retain(|it| ours.contains(&it.place()));
}

/// Paths that the user gave, made absolute.
pub fn resolve(workspace: &Workspace, paths: &[PathBuf]) -> Result<Vec<PathBuf>, Problem> {
    let resolve = |path: &PathBuf| {
        let resolved = workspace.start.join(path).canonicalize();
        resolved.map_err(|error| Problem::new(format!("cannot open {}: {error}", path.display())))
    };
    paths.iter().map(resolve).collect()
}

/// What the revision has gained since `HEAD` left it is no part of the change, nor is a file that has only moved.
fn changes(workspace: &Workspace, revision: &str) -> anyhow::Result<Changes> {
    let git = Git::at(&workspace.root).ok_or_else(|| Problem::new("`--since` needs a git repository"))?;
    let named = git.commit(revision)?;
    // A shallow clone may not reach the commit that they share.
    let shared = git.run(&["merge-base", &named, "HEAD"]).unwrap_or(named);
    let mut changes = Changes::since(&git, shared.trim())?;
    let only_moved = ["diff", "-z", "--name-only", "--relative", "--find-renames=100%", "--diff-filter=R"];
    for file in git.run(&[&only_moved[..], &[&changes.base, "--"]].concat())?.split_terminator('\0') {
        changes.files.remove(file);
    }
    Ok(changes)
}

/// The adapter whose source file this is, unless it holds tests.
pub fn owner<'a>(adapters: &'a Adapters, file: &str) -> Option<&'a Adapter> {
    adapters.0.iter().find(|it| it.syntax.owns(file)).filter(|it| !it.syntax.is_test(file))
}

pub fn index_of(project: &Project, adapters: &Adapters) -> Index {
    Index::new(
        Arc::new(Layout { root: project.root.clone(), files: project.files.clone() }),
        &adapters.languages(),
    )
}

/// Every mutant of the chosen files.
pub fn list(
    workspace: &Workspace,
    adapters: &Adapters,
    is_chosen: &(dyn Fn(&Project, &str) -> bool + Sync),
) -> Result<Vec<Tried>, Problems> {
    let (mut mutants, mut problems) = (Vec::new(), Problems::default());
    for project in &workspace.projects {
        let index = index_of(project, adapters);
        let of_file = |file: &String| {
            // A link's target is mutated where it lies.
            let adapter = owner(adapters, file)
                .filter(|_| is_chosen(project, file) && !project.root.join(file).is_symlink())?;
            Some(mutate(project, &index, adapter, file))
        };
        let listed: Vec<_> = project.files.par_iter().filter_map(of_file).collect();
        mutants.extend(listed.into_iter().filter_map(|it| problems.note(it)).flatten());
    }
    problems.or(mutants)
}

fn mutate(project: &Project, index: &Index, adapter: &Adapter, file: &str) -> Result<Vec<Tried>, Problem> {
    let path = project.path_of(file);
    let unreadable = |why: String| Problem::new(format!("cannot read {path}: {why}"));
    let source = read_source(project.root.join(file)).map_err(|error| unreadable(error.to_string()))?;
    let Some(mutations) = adapter.syntax.mutations(file, &source) else { return Ok(Vec::new()) };
    let outline = index.file(file).map_err(|error| unreadable(error.reason))?;
    if let Some(span) = outline.syntax_error {
        let line = adapter
            .syntax
            .parse(file, &source)
            .map_or(Some(span.line), |tree| adapter.syntax.syntax_error(file, &tree));
        if let Some(line) = line {
            let problem = Place::new(&path, line).problem("this does not parse, so it cannot be mutated");
            return Err(
                problem.help("mend it, or list the file under `grade: {exclude: [...]}` in claimant.yaml")
            );
        }
    }
    let waivers = waivers_of(adapter, file, &source);
    let (module, ends) = (index.module_of(file).unwrap_or_default(), line_ends(&source));
    let subject = Arc::new(Subject { language: adapter.name().to_owned(), file: file.to_owned(), source });
    let mut ordinals: HashMap<String, usize> = HashMap::new();
    let mut mutants = Vec::new();
    for mutation in mutations {
        let (mutation, span) = checked(mutation, &subject.source, &ends).map_err(|why| {
            Problem::new(format!("the {} adapter gave a mutation of {path} that {why}", adapter.name()))
        })?;
        let holder = holder(&outline.definitions, span).map(|definition| &definition.name);
        let key = holder.map(|name| format!("{module}.{name}"));
        let mut mutant = Mutant { id: String::new(), subject: subject.clone(), mutation, span, key };
        let likeness = digest(&(
            &path,
            holder,
            &mutant.mutation.operator,
            mutant.original(),
            &mutant.mutation.replacement,
        ));
        let ordinal = ordinals.entry(likeness.clone()).and_modify(|ordinal| *ordinal += 1).or_default();
        mutant.id = digest(&(likeness, *ordinal))[..12].to_owned();
        let suppressed = suppression(&waivers, &mutant, &path)?;
        mutants.push(Tried { suppressed, ..Tried::new(mutant, project) });
    }
    Ok(mutants)
}

fn line_ends(source: &str) -> Vec<u32> {
    source.match_indices('\n').map(|(at, _)| at as u32).collect()
}

/// The mutation with its lines, if it is one that testers can be given.
fn checked(mut mutation: Mutation, source: &str, ends: &[u32]) -> Result<(Mutation, Span), &'static str> {
    let original =
        source.get(mutation.start as usize..mutation.end as usize).ok_or("is not a range of its text")?;
    if original == mutation.replacement {
        return Err("changes nothing");
    }
    let lost = original.matches('\n').count().checked_sub(mutation.replacement.matches('\n').count());
    mutation.replacement += &"\n".repeat(lost.ok_or("adds a line")?);
    let line_of = |offset: u32| ends.partition_point(|end| *end < offset) as u32 + 1;
    let span = Span {
        line: line_of(mutation.start),
        end_line: line_of(mutation.end.saturating_sub(1).max(mutation.start)),
    };
    if mutation.runs_with.line == 0 {
        mutation.runs_with = span;
    }
    Ok((mutation, span))
}

/// The innermost named definition around these lines.
fn holder(definitions: &[Definition], span: Span) -> Option<&Definition> {
    let holds = |it: &&Definition| {
        it.kind != DefinitionKind::Statements
            && it.span.line <= span.line
            && span.end_line <= it.span.end_line
    };
    definitions
        .iter()
        .filter(holds)
        .min_by_key(|it| (it.span.end_line - it.span.line, usize::MAX - it.name.len()))
}

fn waivers_of(adapter: &Adapter, file: &str, source: &str) -> Vec<Waiver> {
    if !source.contains(MARK) {
        return Vec::new();
    }
    adapter.syntax.parse(file, source).map_or_else(|| waivers_in_text(source), |tree| waivers(&tree))
}

/// The reason why the mutant is not to be tried.
fn suppression(waivers: &[Waiver], mutant: &Mutant, path: &str) -> Result<Option<String>, Problem> {
    let covers = |waiver: &&Waiver| {
        (waiver.covers.line..=waiver.covers.end_line).contains(&mutant.span.line)
            && waiver.rules.iter().any(|rule| rule == EVERY_OPERATOR || *rule == mutant.mutation.operator)
    };
    let reason = |waiver: &Waiver| {
        waiver.reason.clone().ok_or_else(|| {
            let problem = Place::new(path, waiver.line).problem("this suppression gives no reason");
            problem.help(format!("write `{MARK}[{}]: why no test needs to notice`", waiver.rules.join(", ")))
        })
    };
    waivers.iter().find(covers).map(reason).transpose()
}
