//! Claim files, in CDD's declared shape.

use claimant_inputs::Stated;
use claimant_workspace::config::MAX_TRIALS;
use claimant_workspace::files::{path_within, read_text, write_atomically};
use claimant_workspace::problem::{Problem, Problems};
use claimant_workspace::project::Project;
use claimant_workspace::yaml::{self, Content, Node};
use serde_yaml::{Mapping, Value as Yaml};

use super::{Declaration, enforcement};
use crate::claim::{Claim, Dependency, Effects, PORTABLE_GRAMMAR, Terms, parse_tolerance};
use crate::data::{from_yaml, to_yaml};
use crate::emit;
use crate::keys::last_name;
use crate::mathema;
use crate::mathema::ledger::Ledger;

const ENTRY_FIELDS: [&str; 5] = ["claims", "intent", "signature", "grammar", "meta"];
pub const CLAIM_FIELDS: [&str; 16] = [
    "name",
    "statement",
    "domain",
    "premise",
    "tolerance",
    "grammar",
    "property",
    "route",
    "dependencies",
    "enforce",
    "effects",
    "timeout",
    "trials",
    "note",
    "authored",
    "meta",
];

/// `*.claims.yaml`, any YAML file below a folder named `claims`, or mathema's `claimspec.yaml`.
pub fn is_claims_file(path: &str) -> bool {
    let stem = path.strip_suffix(".yaml").or_else(|| path.strip_suffix(".yml"));
    stem.is_some_and(|stem| {
        stem.ends_with(".claims")
            || mathema::files::is_spec_file(path)
            || stem.rsplit('/').skip(1).any(|folder| folder == "claims")
    })
}

/// Tells how to be rid of a file that is read only because of the folder that it is in.
pub(crate) fn explain_inclusion(file: &str, problem: &mut Problem) {
    if !is_claims_file(file.rsplit('/').next().unwrap_or(file)) {
        let advice = "it is read because it is under `claims/`; if it holds something else, list it under `exclude` in claimant.yaml";
        problem.help = Some(problem.help.as_ref().map_or(advice.into(), |help| format!("{help}; {advice}")));
    }
}

/// Where a claim was found, and the grammar that it inherits there.
pub struct Surface<'a> {
    pub name: &'a str,
    /// The file, from its project's root.
    pub file: &'a str,
    pub grammar: &'a str,
    /// The last part of the function's key.
    pub function: &'a str,
}

/// `path` is the file as reports name it, and `file` as its project does.
pub(crate) fn parse(
    path: &str,
    file: &str,
    text: &str,
    ledger: &mut Ledger,
    problems: &mut Problems,
) -> Vec<Declaration> {
    let mut declarations = Vec::new();
    for document in problems.note(yaml::parse(path, text, 1)).unwrap_or_default() {
        let document = mathema::files::adapt(document, file, ledger);
        let entries = problems.note(document.entries("a claims file")).unwrap_or_default();
        let is_default_grammar = |key: &Node| key.text("").is_ok_and(|key| key == "grammar");
        let grammar = entries.iter().find(|(key, _)| is_default_grammar(key));
        let grammar = grammar
            .and_then(|(_, grammar)| problems.note(grammar.text("`grammar`")))
            .unwrap_or(PORTABLE_GRAMMAR);
        // As in Compose files, `x-` keys hold anchors for the rest.
        let is_extension =
            |key: &Node| key.text("").is_ok_and(|key| key.starts_with("x-") && !key.contains('.'));
        for (key, entry) in entries.iter().filter(|(key, _)| !is_default_grammar(key) && !is_extension(key)) {
            let declaration = read_entry(key, entry, file, grammar, problems);
            declarations.extend(problems.note(declaration));
        }
    }
    declarations
}

/// Adds a YAML document to one of the project's files, so that whatever is there keeps its text and may have the same
/// keys. A new file starts with `header`.
pub(crate) fn append(project: &Project, file: &str, header: &str, entries: &Mapping) -> anyhow::Result<()> {
    let path = path_within(&project.repository, &project.root.join(file))?;
    let mut text = if path.exists() { read_text(&project.root, file)? } else { String::new() };
    let opening = match text.chars().last() {
        None => header,
        Some('\n') => "---\n",
        Some(_) => "\n---\n",
    };
    let addition = format!("{opening}{}", emit::yaml(entries.clone().into())?);
    text += &if text.contains("\r\n") { addition.replace('\n', "\r\n") } else { addition };
    write_atomically(&path, text.as_bytes())
}

fn read_entry(
    key: &Node,
    entry: &Node,
    file: &str,
    grammar: &str,
    problems: &mut Problems,
) -> Result<Declaration, Problem> {
    let mut declaration = Declaration {
        key: key.text("a function's key")?.trim().to_owned(),
        place: key.place(),
        ..Default::default()
    };
    if !matches!(entry.content, Content::Mapping(_)) && !entry.is_null() {
        return Err(key
            .problem(format!("`{}` must be a mapping", declaration.key))
            .help("list its claims under `claims:`"));
    }
    let (mut grammar, mut claims) = (grammar, [].as_slice());
    for (field, value) in entry.fields("a function's entry", &ENTRY_FIELDS)? {
        match field {
            "claims" => claims = value.items("`claims`")?,
            "intent" => declaration.intent = Some(value.text("`intent`")?.trim().to_owned()),
            "signature" => declaration.signature = Some(value.text("`signature`")?.to_owned()),
            "grammar" => grammar = value.text("`grammar`")?,
            _ => declaration.meta = mapping(value, "`meta`")?,
        }
    }
    let function = last_name(&declaration.key);
    let surface = Surface { name: "claims-file", file, grammar, function };
    declaration.claims =
        claims.iter().filter_map(|claim| problems.note(read_claim(claim, &surface))).flatten().collect();
    Ok(declaration)
}

/// The claim, followed by any that it asks to have derived.
pub fn read_claim(node: &Node, surface: &Surface<'_>) -> Result<Vec<Claim>, Problem> {
    let terms = Terms { grammar: surface.grammar.to_owned(), ..Terms::default() };
    let mut claim = Claim { terms, place: node.place(), ..Claim::default() };
    let (mut enforce, mut note) = (None, None);
    for (field, value) in node.fields("a claim", &CLAIM_FIELDS)? {
        let what = format!("`{field}`");
        let text = || value.text(&what).map(|text| text.trim().to_owned());
        let terms = &mut claim.terms;
        match field {
            "name" => claim.name = text()?,
            "statement" => terms.statement = text()?,
            "grammar" => terms.grammar = text()?,
            "property" => terms.property = Some(property(value)?),
            "premise" => terms.premise = premise(value)?,
            "domain" => {
                terms.domain = value.entries(&what)?.iter().map(variable).collect::<Result<_, _>>()?
            }
            "tolerance" => terms.tolerance = Some(tolerance(value)?),
            "dependencies" => {
                terms.dependencies = value.one_or_many().iter().map(dependency).collect::<Result<_, _>>()?
            }
            "effects" if text()? == "allow" => terms.effects = Some(Effects::Allow),
            "effects" => {
                return Err(value
                    .problem("`effects` can only be `allow`")
                    .help("without it, effects are refused"));
            }
            "timeout" => terms.timeout = Some(value.seconds(&what)?.as_secs_f64()),
            "trials" => terms.trials = Some(value.count(&what, 1..=MAX_TRIALS)? as usize),
            "route" => claim.route = Some(text()?),
            "enforce" => enforce = value.flag(&what)?.then_some(value),
            "note" => note = Some(text()?),
            "authored" => claim.authored = authored(value)?,
            _ => claim.meta = mapping(value, &what)?,
        }
    }
    claim.meta.extend(note.map(|note| ("note".into(), note.into())));
    if claim.terms.statement.is_empty() {
        claim.terms.statement = claim.terms.property.clone().unwrap_or_default();
    }
    if let Some((field, _)) = [("name", &claim.name), ("statement", &claim.terms.statement)]
        .iter()
        .find(|(_, text)| text.is_empty())
    {
        return Err(node
            .problem(format!("this claim has no `{field}`"))
            .help("every claim needs a `name` and a `statement`"));
    }
    // The mark of a proposed claim stays with it when it is written to a file.
    if claim.surface() != "generated" {
        claim.authored.insert("surface".into(), surface.name.into());
    }
    claim.authored.entry("ref".into()).or_insert_with(|| surface.file.into());
    let derived =
        enforce.map(|at| enforcement::derive(&claim, surface.function).map_err(|why| at.problem(why)));
    Ok([claim].into_iter().chain(derived.transpose()?.unwrap_or_default()).collect())
}

fn mapping(node: &Node, what: &str) -> Result<Mapping, Problem> {
    Ok(node
        .entries(what)?
        .iter()
        .map(|(key, value)| (to_yaml(&key.to_value()), to_yaml(&value.to_value())))
        .collect())
}

fn authored(node: &Node) -> Result<Mapping, Problem> {
    match node.text("") {
        Ok(reference) => Ok(Mapping::from_iter([("ref".into(), reference.into())])),
        Err(_) => mapping(node, "`authored`"),
    }
}

fn variable((name, domain): &(Node, Node)) -> Result<(String, Yaml), Problem> {
    let name = name.text("a variable's name")?;
    let written = to_yaml(&domain.to_value());
    match Stated::parse(&from_yaml(&written)) {
        Ok(_) => Ok((name.to_owned(), written)),
        Err(why) => Err(domain.problem(format!("the domain of `{name}`: {why}"))),
    }
}

fn premise(node: &Node) -> Result<Option<String>, Problem> {
    Ok(match node.texts("`premise`")?.as_slice() {
        [] => None,
        [only] => Some(only.trim().to_owned()),
        several => {
            Some(several.iter().map(|each| format!("({})", each.trim())).collect::<Vec<_>>().join(" and "))
        }
    })
}

fn property(node: &Node) -> Result<String, Problem> {
    let text = node.text("`property`")?;
    text.contains("::")
        .then(|| text.to_owned())
        .ok_or_else(|| node.problem("`property` must be `FILE::NAME`"))
}

fn tolerance(node: &Node) -> Result<f64, Problem> {
    let tolerance = parse_tolerance(node.text("`tolerance`")?);
    tolerance.ok_or_else(|| node.problem("`tolerance` must be a finite number, zero or more"))
}

fn dependency(node: &Node) -> Result<Dependency, Problem> {
    let mut dependency = Dependency { kind: "claim".into(), ..Dependency::default() };
    if let Ok(reference) = node.text("") {
        return Ok(Dependency { reference: reference.to_owned(), ..dependency });
    }
    for (field, value) in node.fields("a dependency", &["kind", "ref", "requires"])? {
        let text = value.text(&format!("`{field}`"))?.to_owned();
        match field {
            "kind" => dependency.kind = text,
            "ref" => dependency.reference = text,
            _ => dependency.requires = Some(text),
        }
    }
    if dependency.reference.is_empty() {
        Err(node.problem("this dependency has no `ref`"))
    } else {
        Ok(dependency)
    }
}
