//! The imports of a file of tests, written as the project writes its own.

use std::collections::{BTreeMap, BTreeSet};

use claimant_syntax::pin::{Need, Style};

use super::{Framework, terminator};

const SOURCE_EXTENSIONS: [&str; 8] = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"];

/// What a module is asked for: its default export's name here, and the others.
#[derive(Default)]
struct Taken {
    default: Option<String>,
    named: Vec<(String, String)>,
}

/// The lines that bring in what is needed and not yet `bound`.
pub fn lines(file: &str, needs: &BTreeSet<&Need>, bound: &[String], style: &Style<'_>) -> String {
    let of_framework: &[(&str, &str, &str)] = match Framework::of(style) {
        Framework::Vitest => &[("vitest", "expect", "expect"), ("vitest", "test", "test")],
        Framework::Jest if style.sample.contains("@jest/globals") => {
            &[("@jest/globals", "expect", "expect"), ("@jest/globals", "test", "test")]
        }
        Framework::Jest => &[],
        Framework::Node => &[("node:assert", "default", "assert"), ("node:test", "test", "test")],
    };
    let of_project = needs.iter().filter_map(|need| match need {
        Need::Name { file: target, exported, local } => {
            Some((specifier(file, target, style), exported.as_str(), local.as_str()))
        }
        Need::Module(_) => None,
    });
    let wanted =
        of_framework.iter().map(|&(from, name, local)| (from.to_owned(), name, local)).chain(of_project);
    let mut modules: BTreeMap<_, Taken> = BTreeMap::new();
    for (from, name, local) in wanted.filter(|(.., local)| !bound.iter().any(|it| it == local)) {
        let taken = modules.entry((from.starts_with('.'), from)).or_default();
        match name {
            "default" => taken.default = Some(local.to_owned()),
            _ => taken.named.push((name.to_owned(), local.to_owned())),
        }
    }
    modules.iter().map(|((_, from), taken)| statements(from, taken, style)).collect()
}

fn statements(from: &str, taken: &Taken, style: &Style<'_>) -> String {
    let is_module =
        style.sample.lines().any(|line| line.starts_with("import ") || line.starts_with("export "));
    let (from, end) = (format!("{0}{from}{0}", style.quote), terminator(style));
    let named = taken.named.iter().map(|(name, local)| match (name == local, is_module) {
        (true, _) => name.clone(),
        (false, true) => format!("{name} as {local}"),
        (false, false) => format!("{name}: {local}"),
    });
    let named = (!taken.named.is_empty()).then(|| format!("{{ {} }}", named.collect::<Vec<_>>().join(", ")));
    let parts: Vec<_> = taken.default.clone().into_iter().chain(named).collect();
    match is_module {
        true => format!("import {} from {from}{end}\n", parts.join(", ")),
        false => parts.iter().map(|part| format!("const {part} = require({from}){end}\n")).collect(),
    }
}

fn extension_of(path: &str) -> Option<&str> {
    path.rsplit_once('.').map(|(_, extension)| extension).filter(|it| SOURCE_EXTENSIONS.contains(it))
}

/// The way from one file to another, ending as the model's own relative imports do.
fn specifier(file: &str, target: &str, style: &Style<'_>) -> String {
    let (mut here, there): (Vec<_>, Vec<_>) = (file.split('/').collect(), target.split('/').collect());
    here.pop();
    let shared = here.iter().zip(&there).take_while(|(a, b)| a == b).count();
    let up = if here.len() == shared { "./".into() } else { "../".repeat(here.len() - shared) };
    let path = up + &there[shared..].join("/");

    let imports = style.index.file(style.model.unwrap_or(style.subject)).map(|it| it.imports.clone());
    let relative = imports.unwrap_or_default().into_iter().map(|it| it.from).find(|it| it.starts_with('.'));
    let extension = extension_of(target).unwrap_or_default();
    let stem = path.strip_suffix(extension).unwrap_or(&path).trim_end_matches('.');
    match relative.as_deref().map(extension_of) {
        Some(None) | None if matches!(extension, "ts" | "tsx") => stem.to_owned(),
        Some(None) if matches!(extension, "js" | "jsx") => stem.to_owned(),
        Some(Some(written)) if written.contains("ts") => path,
        _ => format!("{stem}.{}", extension.replace("tsx", "js").replace("ts", "js")),
    }
}
