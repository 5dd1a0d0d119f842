//! Keeps the machine's paths and the environment's values out of what the user's code says, which reports repeat.

use std::cmp::Reverse;
use std::env;
use std::path::Path;
use std::sync::{LazyLock, PoisonError, RwLock};

use crate::problem::{Problem, Problems};

const SECRET_NAMES: [&str; 6] = ["SECRET", "TOKEN", "PASS", "KEY", "CREDENTIAL", "AUTH"];
/// They name folders that are renamed anyway, or that say nothing.
const FOLDER_NAMES: [&str; 4] = ["HOME", "TMPDIR", "PWD", "OLDPWD"];
const SHORTEST_SECRET: usize = 6;
const SHORTEST_VALUE: usize = 8;
const LONGEST_WORD: usize = 19;

/// Texts with what stands for each, the longest first.
type StandIns = Vec<(String, String)>;

static FOLDERS: RwLock<StandIns> = RwLock::new(Vec::new());
static ENVIRONMENT: LazyLock<StandIns> = LazyLock::new(|| {
    let variables =
        env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    let telling = variables.filter(|(name, value)| is_telling(name, value));
    let mut stand_ins: StandIns = telling.map(|(name, value)| (value, format!("${name}"))).collect();
    stand_ins.extend(env::home_dir().and_then(|home| stand_in(&home, "~")));
    stand_ins.sort_by_key(|(value, name)| (Reverse(value.len()), name.clone()));
    stand_ins
});

/// From now on `name` stands for the folder.
pub(crate) fn rename_folder(folder: &Path, name: &str) {
    let mut folders = FOLDERS.write().unwrap_or_else(PoisonError::into_inner);
    let new = stand_in(folder, name).filter(|(path, _)| folders.iter().all(|(known, _)| known != path));
    folders.extend(new);
    folders.sort_by_key(|(path, _)| Reverse(path.len()));
}

pub fn redact(text: &str) -> String {
    shorten_paths(&with_stand_ins(text))
}

/// Whether it holds a value of the environment, or the path of the project, of a copy of it or of the home folder.
pub fn is_of_this_machine(text: &str) -> bool {
    with_stand_ins(text) != text
}

pub fn redact_error(error: anyhow::Error) -> anyhow::Error {
    let Problems(problems) = (&error).into();
    let redacted = |problem: Problem| Problem { message: redact(&problem.message), ..problem };
    Problems(problems.into_iter().map(redacted).collect()).into()
}

/// A short word or a number is as likely to be the program's own.
fn is_telling(name: &str, value: &str) -> bool {
    let is_word = value.len() <= LONGEST_WORD && value.chars().all(|c| c.is_alphabetic() || c == '_');
    if SECRET_NAMES.iter().any(|part| name.to_uppercase().contains(part)) {
        value.len() >= SHORTEST_SECRET
    } else {
        value.len() >= SHORTEST_VALUE
            && !is_word
            && value.parse::<f64>().is_err()
            && !FOLDER_NAMES.contains(&name)
    }
}

fn stand_in(folder: &Path, name: &str) -> Option<(String, String)> {
    let path = folder.to_str()?.trim_end_matches('/');
    (!path.is_empty()).then(|| (path.to_owned(), name.to_owned()))
}

fn with_stand_ins(text: &str) -> String {
    let folders = FOLDERS.read().unwrap_or_else(PoisonError::into_inner);
    let replace = |text: String, (old, new): &(String, String)| match text.contains(old) {
        true if old.starts_with('/') => renamed(&text, old, new),
        true => text.replace(old, new),
        false => text,
    };
    folders.iter().chain(&*ENVIRONMENT).fold(text.to_owned(), replace)
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-')
}

/// Not in the middle of a path, unless it is too deep to be there by chance: `/app` is no part of `src/app`.
fn renamed(text: &str, folder: &str, name: &str) -> String {
    let is_deep = folder.matches('/').count() > 2;
    let (mut result, mut copied) = (String::new(), 0);
    for (at, _) in text.match_indices(folder) {
        let end = at + folder.len();
        let may_start = is_deep || !text[..at].ends_with(|c| is_in_name(c) || c == '.');
        if may_start && !text[end..].starts_with(is_in_name) {
            result.extend([&text[copied..at], name]);
            copied = end;
        }
    }
    result + &text[copied..]
}

/// Of any other file of this machine, such as a library's, the last folder and the name say enough.
fn shorten_paths(text: &str) -> String {
    let is_in_path = |c: char| is_in_name(c) || "/.@+~$…".contains(c);
    let shorten = |piece: &str| {
        let path = piece.trim_end_matches(|c| !is_in_name(c));
        match path.rmatch_indices('/').nth(1) {
            Some((start, _))
                if path.starts_with('/') && path[..start].len() > 2 && Path::new(path).exists() =>
            {
                format!("…{}", &piece[start..])
            }
            _ => piece.to_owned(),
        }
    };
    text.split_inclusive(|c| !is_in_path(c)).map(shorten).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_renamed_only_where_a_path_starts_with_it() {
        let text = "/app: cannot read `/app/a.py`, src/app/b.py, ./app or /apple";
        assert_eq!(renamed(text, "/app", "."), ".: cannot read `./a.py`, src/app/b.py, ./app or /apple");
    }

    #[test]
    fn only_a_path_that_exists_is_shortened() {
        let text = "(/usr/bin/env:3), /usr/bin/env. /bin/sh /api/v1/users a/usr/bin/env";
        assert_eq!(shorten_paths(text), "(…/bin/env:3), …/bin/env. /bin/sh /api/v1/users a/usr/bin/env");
    }

    #[test]
    fn words_and_numbers_are_hidden_only_as_secrets() {
        let is_hidden =
            |setting: &str| setting.split_once('=').is_some_and(|(name, value)| is_telling(name, value));
        assert!(
            ["db_password=hunter2", "API_KEY=123456", "URL=postgres://db/shop"].into_iter().all(is_hidden)
        );
        assert!(!["MODE=production", "MOST=10000000", "HAS_KEY=true", "TZ=UTC"].into_iter().any(is_hidden));
    }
}
