//! The files that `node --test` would run.

use std::fs;
use std::path::Path;

use claimant_workspace::runtime::ProjectSite;
use globset::GlobBuilder;

use super::script::Script;

/// Whether Node takes it for a test when it searches a folder.
fn is_found(file: &str) -> bool {
    let (folder, name) = file.rsplit_once('/').unwrap_or(("", file));
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    folder.split('/').any(|part| part == "test")
        || stem == "test"
        || stem.starts_with("test-")
        || [".test", "-test", "_test"].iter().any(|ending| stem.ends_with(ending))
}

fn has_extension(file: &str, extensions: &[&str]) -> bool {
    file.rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
}

fn imports_node_test(root: &Path, file: &str) -> bool {
    fs::read_to_string(root.join(file)).is_ok_and(|text| text.contains("node:test"))
}

pub(super) fn uses_node_test(site: &ProjectSite<'_>) -> bool {
    list(site.root, site.files, &Script::default(), &[]).iter().any(|file| imports_node_test(site.root, file))
}

/// Those that the script names or Node finds, and any that the selection names outright.
pub(super) fn list(root: &Path, files: &[String], script: &Script, selection: &[String]) -> Vec<String> {
    // Only some versions of Node load TypeScript, so a helper in that language is not taken for a test.
    let is_searched = |file: &str| {
        is_found(file)
            && (has_extension(file, &["js", "cjs", "mjs"])
                || has_extension(file, &["ts", "cts", "mts"]) && imports_node_test(root, file))
    };
    let patterns: Vec<_> = script.arguments.iter().map(|pattern| pattern.trim_start_matches("./")).collect();
    let globs = patterns.iter().flat_map(|pattern| GlobBuilder::new(pattern).literal_separator(true).build());
    let globs: Vec<_> = globs.map(|glob| glob.compile_matcher()).collect();
    let is_run = |file: &&String| {
        let is_within =
            patterns.is_empty() || patterns.iter().any(|it| Path::new(file).starts_with(it) || *it == ".");
        selection.contains(file)
            || globs.iter().any(|glob| glob.is_match(file))
            || is_within && is_searched(file)
    };
    files.iter().filter(is_run).cloned().collect()
}
