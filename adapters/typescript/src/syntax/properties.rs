//! The tests that assert a fast-check property, under vitest, jest or `node:test`.

use std::collections::HashSet;

use claimant_syntax::{Node, PropertyTest, names_used};

use super::blocks::{Block, Imports, callee, calls};
use super::literals;

const NEVER_PASSES: [&str; 4] = ["skip", "todo", "fails", "failing"];

pub fn property_tests(program: Node) -> Vec<PropertyTest> {
    let file = File::read(program);
    let mut tests: Vec<_> = calls(program).filter_map(|call| file.property_test(call)).collect();
    let mut seen = HashSet::new();
    let repeated: HashSet<_> =
        tests.iter().map(|test| test.name.clone()).filter(|name| !seen.insert(name.clone())).collect();
    for test in tests.iter_mut().filter(|test| repeated.contains(&test.name)) {
        test.obstacle.get_or_insert("another test in its file has the same title");
    }
    tests
}

struct File<'a> {
    imports: Imports,
    /// The file's own functions that assert a property for their caller.
    helpers: Vec<&'a str>,
}

impl<'a> File<'a> {
    fn read(program: Node<'a>) -> Self {
        let mut file = Self { imports: Imports::of(program), helpers: Vec::new() };
        let assertions = calls(program).filter(|&call| file.asserts(call));
        let outside_tests =
            |call: Node<'a>| call.ancestors().take_while(|&outer| file.imports.block(outer).is_none());
        let holders = assertions.flat_map(outside_tests);
        let holders =
            holders.filter(|it| matches!(it.kind(), "function_declaration" | "variable_declarator"));
        file.helpers = holders.filter_map(|holder| Some(holder.child("name")?.text())).collect();
        file
    }

    fn asserts(&self, call: Node) -> bool {
        let origin =
            |name| self.imports.imported(name, &["fast-check", "@fast-check/vitest", "@fast-check/jest"]);
        match callee(call)[..] {
            [name] => origin(name) == Some("assert") || self.helpers.contains(&name),
            // A project may hand `fc` on from a module of its own.
            [name, "assert"] => name == "fc" || origin(name).is_some(),
            _ => false,
        }
    }

    fn property_test(&self, call: Node<'a>) -> Option<PropertyTest> {
        let test = self.imports.block(call).filter(|block| !block.is_suite)?;
        let is_in_test = |inner: Node<'a>| {
            inner.ancestors().find(|&outer| self.imports.block(outer).is_some()) == Some(call)
        };
        let asserts = calls(call).any(|inner| self.asserts(inner) && is_in_test(inner));
        (asserts || test.modifiers.contains(&"prop")).then_some(())?;
        let mut blocks: Vec<_> = call.ancestors().filter_map(|outer| self.imports.block(outer)).collect();
        let is_subtest = blocks.iter().any(|block| !block.is_suite);
        blocks.reverse();
        blocks.push(test);
        let has =
            |words: &[&str]| blocks.iter().any(|block| block.modifiers.iter().any(|it| words.contains(it)));
        let is_computed = blocks.iter().any(|block| literals::string(block.title).is_none());
        let obstacles = [
            (is_subtest, "it is a subtest, which cannot be run alone"),
            (has(&NEVER_PASSES), "it is skipped, or expected to fail"),
            (is_computed || has(&["each", "for"]), "its title is computed"),
        ];
        let titles: Vec<_> = blocks.iter().map(Block::name).collect();
        let is_used =
            |it: Node| matches!(it.field(), "function" | "constructor") || it.parent_kind() == "arguments";
        Some(PropertyTest {
            name: titles.join(" > "),
            title: titles.last()?.clone(),
            line: call.span().line,
            uses: names_used(call, is_used),
            obstacle: obstacles.into_iter().find_map(|(applies, why)| applies.then_some(why)),
        })
    }
}
