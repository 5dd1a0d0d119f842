//! Every command that the documentation shows is run, and prints what it is shown to print.

mod page;
mod settings;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use rayon::prelude::*;

use self::page::{Page, Shown, Step};
use crate::support::{Repo, Run, checkout};

const TUTORIAL: &str = "docs/tutorial.md";

/// Commands that serve until they are stopped, build or fetch something, or take long, with the test that runs each.
const TESTED_ELSEWHERE: [(&str, &str, &str); 9] = [
    ("claimant dashboard", "dashboard/http.rs", "it_follows_the_files_until_it_is_interrupted"),
    (
        "claimant lsp",
        "servers/mod.rs",
        "an_editor_is_told_of_verdicts_and_findings_and_runs_code_only_on_request",
    ),
    ("claimant mcp", "servers/mod.rs", "an_agent_can_close_the_loop_and_cannot_accept"),
    ("claimant wasm-host", "plugins.rs", "a_plugin_needs_only_plain_exports"),
    (
        "hyperfine --warmup 3 'claimant wasm-host claimant_starlark.wasm 3<hello.json 4>/dev/null'",
        "plugins.rs",
        "a_module_is_compiled_again_only_if_its_entry_is_damaged",
    ),
    ("claimant adapter test lua", "conformance.rs", "a_new_adapter_conforms_as_generated"),
    ("claimant adapter test python", "conformance.rs", "python_conforms"),
    (
        "(cd mylang && cargo build --release --target wasm32-unknown-unknown)",
        "conformance.rs",
        "a_new_plugin_conforms_as_generated",
    ),
    ("claimant adapter test mylang", "conformance.rs", "a_new_plugin_conforms_as_generated"),
];

/// What a synopsis is run with.
const PLACEHOLDERS: [(&str, &str); 9] = [
    ("A", "fee@HEAD"),
    ("B", "fee"),
    ("COMMAND", "status"),
    ("DECISION", "historical"),
    ("GATE", "silent-failure"),
    ("KEY", "shipping.fee"),
    ("KEY::CLAIM", "shipping.fee::never_rises"),
    ("SHELL", "bash"),
    ("WHY", "Obsolete"),
];

/// A sentence may name these without the arguments that they need.
const NAMES: [&str; 2] = ["claimant spec", "claimant try"];

fn read(file: &str) -> String {
    fs::read_to_string(checkout().join(file)).unwrap_or_else(|error| panic!("{file}: {error}"))
}

/// All but the tutorial.
fn pages() -> Vec<(String, Page)> {
    let patterns = ["ls-files", "--cached", "--others", "--exclude-standard", "docs/*.md", "*README.md"];
    let listed = Repo::new().program("git").current_dir(checkout()).args(patterns).output().unwrap();
    let listed = Run::from(listed).shows(0, &[TUTORIAL]).stdout.clone();
    let files = listed.lines().filter(|file| *file != TUTORIAL);
    files.map(|file| (file.to_owned(), Page::parse(&read(file)))).collect()
}

#[test]
fn each_page_can_be_followed_in_the_example_shop() {
    let mut pages = pages();
    // A command that a block shows, or that another page mentions, is not run again.
    let shown = pages.iter().flat_map(|(_, page)| page.shown());
    let mut seen: BTreeSet<_> = shown.map(|shown| shown.command.clone()).collect();
    for (_, page) in &mut pages {
        let new = page.mentions.drain(..).filter(|command| seen.insert(command.clone()));
        page.steps.extend(new.map(|command| Step::Run(Shown { command, output: Vec::new() })));
    }
    for (command, file, test) in TESTED_ELSEWHERE {
        assert!(seen.contains(command), "no page shows `{command}` any more");
        assert!(read(&format!("cli/tests/it/{file}")).contains(&format!("#[test]\nfn {test}()")), "{test}");
    }

    let shop = settings::shop();
    let with_commands = pages.par_iter().filter(|(_, page)| page.shown().next().is_some());
    let faults: Vec<_> = with_commands
        .filter_map(|(file, page)| {
            Some(format!("{file}: {}", follow(page, &settings::for_page(file, &shop)).err()?))
        })
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn the_tutorial_can_be_followed_in_python() {
    follow_tutorial("Python");
}

#[test]
fn the_tutorial_can_be_followed_in_typescript() {
    follow_tutorial("TypeScript");
}

#[test]
fn a_wrong_example_is_noticed() {
    let repo = settings::empty();
    let follows = |block: &str| follow(&Page::parse(&format!("```{block}\n```")), &repo).is_ok();
    assert!(follows("console\n$ claimant --help\nUsage…verify"));
    for block in [
        "console\n$ claimant --help\nverify…no such text",
        "console\n$ claimant --help\nOptions:…Commands:",
        "sh\nclaimant verify no.such.key",
        "sh\nscripts/no-such-script",
        "\nclaimant status [--no-such-flag]",
    ] {
        assert!(!follows(block), "{block}");
    }
}

fn follow_tutorial(language: &str) {
    let tutorial = read(TUTORIAL);
    let page = Page::parse(tutorial.split("\n## ").find(|section| section.starts_with(language)).unwrap());
    assert!(page.shown().count() > 5);
    follow(&page, &settings::empty()).unwrap_or_else(|fault| panic!("{fault}"));
}

/// Stops at the first fault, since a step may need those before it.
fn follow(page: &Page, repo: &Repo) -> Result<(), String> {
    page.steps.iter().try_for_each(|step| match step {
        Step::Write { file, text } => {
            repo.write(file, text);
            Ok(())
        }
        Step::Run(shown) => run(shown, repo).map_err(|fault| format!("`{}` {fault}", shown.command)),
    })
}

fn run(Shown { command, output }: &Shown, repo: &Repo) -> Result<(), String> {
    if TESTED_ELSEWHERE.iter().any(|(tested, ..)| tested == command) {
        return Ok(());
    }
    // This repository's own scripts install what they need, and CI runs them or they time something.
    if let Some(script) = command.split(' ').find(|it| it.starts_with("scripts/") || it.starts_with("bench/"))
    {
        return checkout().join(script).is_file().then_some(()).ok_or(format!("names no script: {script}"));
    }
    let (required, optional) = without_options(command);
    let mut flags = optional.split([' ', '|']).filter(|word| word.starts_with('-')).peekable();
    if flags.peek().is_some() {
        let help = shell(&format!("{required} --help"), repo).stdout;
        if let Some(flag) = flags.find(|flag| !help.contains(flag)) {
            return Err(format!("has no flag {flag}"));
        }
    }

    let line = if NAMES.contains(&command.as_str()) { format!("{command} --help") } else { required };
    let Run { code, stdout, .. } = shell(&line, repo);
    let shows = |start| output.iter().any(|part| part.starts_with(start));
    let is_expected = match code {
        _ if shows("error:") => code == 2,
        _ if shows("failed,") => code == 1,
        1 => command.starts_with("claimant ") && !shows("passed,"),
        _ => code == 0,
    };
    if !is_expected {
        return Err(format!("exits with {code}:\n{stdout}"));
    }
    let mut rest = stdout.as_str();
    for part in output {
        (_, rest) = rest.split_once(part).ok_or_else(|| format!("does not print {part:?}:\n{stdout}"))?;
    }
    Ok(())
}

/// A synopsis as a command that can run, and what it has in square brackets.
fn without_options(command: &str) -> (String, String) {
    let mut pieces = command.split(" [");
    let (mut required, mut optional) = (pieces.next().unwrap_or_default().to_owned(), String::new());
    for (inside, after) in pieces.map(|piece| piece.rsplit_once(']').unwrap_or((piece, ""))) {
        optional += &format!("{inside} ");
        required += after.trim_start_matches("...");
    }
    let values = BTreeMap::from(PLACEHOLDERS);
    let words: Vec<_> = required.split(' ').map(|word| values.get(word).copied().unwrap_or(word)).collect();
    (words.join(" "), optional)
}

/// With all that it prints as `stdout`.
fn shell(line: &str, repo: &Repo) -> Run {
    let folder = Path::new(env!("CARGO_BIN_EXE_claimant")).parent().unwrap();
    let script = format!("exec 2>&1; PATH=\"$0:$PATH\"; {line}");
    repo.program("sh").args(["-c", &script]).arg(folder).output().unwrap().into()
}
