//! `grade` on TypeScript and JavaScript, under each framework.
//!
//! Each number in a source is one mutant, and the comment that ends its line says what must become of it.

mod jest;
mod node;
mod projects;
mod vitest;

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::{Repo, tools};

/// A project whose `node_modules` is a folder of its own, with links to these packages of `tools/`.
fn project(manifest: &str, packages: &[&str]) -> Repo {
    let repo = Repo::new();
    repo.write("package.json", manifest);
    fs::create_dir(repo.root.join("node_modules")).unwrap();
    for package in packages {
        symlink(tools().join("node_modules").join(package), repo.root.join("node_modules").join(package))
            .unwrap();
    }
    repo
}

/// Asserts that the mutants of these files are those that their comments foretell, and that no file is touched.
#[track_caller]
fn grades_as_noted(repo: &Repo, files: &[&str]) {
    let sources: Vec<_> = files.iter().map(|file| repo.read(file)).collect();
    let installed = || fs::read_dir(repo.root.join("node_modules")).unwrap().count();
    let packages = installed();
    let graded =
        repo.json(&[&["grade", "--operator", "num-offbyone", "--no-lessons", "--jobs", "1"], files].concat());
    let mutants = graded.exits(0).json["mutants"].as_array().unwrap();
    let mut found: Vec<_> = mutants
        .iter()
        .map(|it| {
            format!("{}:{} {}", it["file"].as_str().unwrap(), it["line"], it["outcome"].as_str().unwrap())
        })
        .collect();
    let mut noted = Vec::new();
    for (file, source) in files.iter().zip(&sources) {
        let notes =
            (1..).zip(source.lines()).filter_map(|(line, text)| Some((line, text.split_once(" // ")?.1)));
        noted.extend(notes.map(|(line, outcome)| format!("{file}:{line} {outcome}")));
        assert_eq!(&repo.read(file), source);
    }
    found.sort();
    noted.sort();
    let unexpected: Vec<_> = found.iter().filter(|mutant| !noted.contains(mutant)).collect();
    assert!(found == noted, "unexpected: {unexpected:?}\n{:#}", graded.json);
    assert_eq!(installed(), packages);
}
