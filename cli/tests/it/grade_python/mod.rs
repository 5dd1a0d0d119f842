//! `grade` with pytest and unittest. A comment at the end of a source line says what becomes of its mutants.

mod fixtures;
mod installs;
mod isolation;
mod reach;
mod unittest;

use crate::support::{Repo, Verified};

/// Grades these files, and checks their comments: `# killed` and `# survived` hold for every mutant of the line, and
/// `# timeout` for some while the rest are killed.
#[track_caller]
fn grades_as_marked(repo: &Repo, files: &[&str]) -> Verified {
    let graded = repo.json(&[&["grade", "--jobs", "1"], files].concat());
    graded.exits(0);
    let mutants = graded.json["mutants"].as_array().unwrap();
    let mut wrong = Vec::new();
    for file in files {
        for (text, line) in repo.read(file).lines().zip(1..) {
            let Some((_, expected)) = text.rsplit_once("  # ") else { continue };
            let here: Vec<_> =
                mutants.iter().filter(|it| it["file"] == *file && it["line"] == line).collect();
            let outcomes: Vec<_> = here.iter().map(|mutant| mutant["outcome"].as_str().unwrap()).collect();
            let is_allowed =
                |outcome: &&str| *outcome == expected || (expected, *outcome) == ("timeout", "killed");
            if !outcomes.contains(&expected) || !outcomes.iter().all(is_allowed) {
                wrong.push(format!("{file}:{line}: {text}\n{}", serde_json::json!(here)));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    graded
}
