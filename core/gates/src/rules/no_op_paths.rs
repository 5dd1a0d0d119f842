//! Conditional cleanup that no test shows to keep anything.

use super::cleanups::{Cleanup, Removal};
use super::outline::Unit;
use super::reach::Reach;
use super::world::{Place, World};
use super::{Gate, Mode, Note};

pub const GATE: Gate = Gate {
    name: "no-op-paths",
    default: Mode::Block,
    summary: "Conditional cleanup with no test that anything is kept",
    help: "add a test in which the condition is not met, and assert that what was there still is",
    explanation: r#"Reports a function that prunes, evicts, expires or purges under a condition, when no test that
reaches it asserts that something is still there afterwards or that nothing was removed. It may thin out a
collection, a folder or a table. A function with a vaguer name, such as `cleanup`, `trim_history` or `remove_files`,
counts only if an age, a size, the state of each item or a flag in its name decides what goes, or if it picks files.

Tests of cleanup tend to check that the stale entry goes. They still pass when everything goes. Where
one condition triggers the whole of a short cleanup, a test that is seen to meet it does not count.

A test counts for what it asserts. If it is more than two callers away, its title must also speak of cleanup. Such
a test of the module counts too, where no test calls the function itself. It leaves alone cleanup that has no
condition, that takes down what belongs to one owner, that only asks whether the thing to remove exists, what
kind of file it is or which mode is set, or that removes nothing, and examples, fixtures and scripts.

Bad:

```python
def prune(sessions, now):
    for key, expiry in list(sessions.items()):
        if expiry < now:
            del sessions[key]

def test_prune():
    sessions = {"old": 1}
    prune(sessions, now=5)
    assert sessions == {}
```

Good:

```python
def prune(sessions, now):
    for key, expiry in list(sessions.items()):
        if expiry < now:
            del sessions[key]

def test_prune():
    sessions = {"old": 1, "live": 9}
    prune(sessions, now=5)
    assert sessions == {"live": 9}
```"#,
};

/// A test that reaches a cleanup through more callers than this runs it in passing, if at all.
const NEAR: usize = 2;

pub fn judge<'a>(world: &World<'a>, file: u32) -> impl Iterator<Item = Note> {
    let is_tested = move |cleanup: &Cleanup| {
        let reach = Reach::of(world, Place { file, unit: cleanup.unit });
        let keeps =
            |test: &Unit| test.shows.keeps(cleanup.removal == Removal::Selection, cleanup.is_triggered);
        let is_about_it = |test: &Unit| test.shows.speaks_of_cleanup && keeps(test);
        let is_about_it_unseen = |test: &Unit| is_about_it(test) && !test.shows.calls_cleanup;
        reach.has_test_within(NEAR, keeps)
            || reach.has_test(is_about_it)
            || !reach.is_called_by_a_test() && reach.has_test_nearby(is_about_it_unseen)
    };
    let cleanups = world.files[file as usize].facts.cleanups.iter();
    cleanups.filter(move |cleanup| !is_tested(cleanup)).map(|cleanup| cleanup.note.clone())
}
