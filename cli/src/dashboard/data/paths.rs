//! Keeps the machine's own paths out of messages, so that a page is the same wherever it was made.

use std::env;
use std::path::PathBuf;

use claimant_workspace::project::Workspace;
use serde_json::Value as Json;

/// The fields that hold messages. Code and inputs are shown as they are, whatever they look like.
const PROSE: [&str; 5] = ["errors", "notes", "detail", "message", "remediation"];

pub fn shorten(data: &mut Json, workspace: &Workspace) {
    let repository = workspace.repository();
    let top = pathdiff::diff_paths(repository, &workspace.root).unwrap_or_default();
    let temporary = env::temp_dir();
    let folders = [
        (Some(workspace.root.clone()), ".".to_owned()),
        (Some(repository.to_owned()), top.display().to_string()),
        (temporary.canonicalize().ok(), "$TMPDIR".to_owned()),
        (Some(temporary), "$TMPDIR".to_owned()),
        (env::home_dir(), "~".to_owned()),
    ];
    let named = |(folder, name): (Option<PathBuf>, _)| {
        let folder = folder?.to_str()?.trim_end_matches('/').to_owned();
        (!folder.is_empty()).then_some((folder, name))
    };
    walk(data, false, &Vec::from_iter(folders.into_iter().filter_map(named)));
}

fn walk(data: &mut Json, is_prose: bool, folders: &[(String, String)]) {
    match data {
        Json::String(text) if is_prose => {
            folders.iter().for_each(|(folder, name)| *text = renamed(text, folder, name));
        }
        Json::Array(items) => items.iter_mut().for_each(|item| walk(item, is_prose, folders)),
        Json::Object(fields) => {
            for (name, field) in fields {
                walk(field, is_prose || PROSE.contains(&name.as_str()), folders);
            }
        }
        _ => {}
    }
}

/// Only where the folder is the start of a path: `/app` is no part of `src/app` or of `/apple`.
fn renamed(text: &str, folder: &str, name: &str) -> String {
    let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
    let (mut result, mut copied) = (String::new(), 0);
    for (at, _) in text.match_indices(folder) {
        let end = at + folder.len();
        if !text[..at].ends_with(|c| is_in_name(c) || c == '.') && !text[end..].starts_with(is_in_name) {
            result.extend([&text[copied..at], name]);
            copied = end;
        }
    }
    result + &text[copied..]
}

#[cfg(test)]
mod tests {
    use super::renamed;

    #[test]
    fn a_folder_is_renamed_only_where_a_path_starts_with_it() {
        let text = "/app: cannot read `/app/a.py`, src/app/b.py, ./app or /apple";
        assert_eq!(renamed(text, "/app", "."), ".: cannot read `./a.py`, src/app/b.py, ./app or /apple");
    }
}
