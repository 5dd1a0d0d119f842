//! Named limits that no test holds to their exact value.

use std::collections::BTreeMap;

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Literal};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::code::Code;
use super::outline::{Kind, Unit};
use super::reach::Reach;
use super::stakes::{BOUNDS, Bound, Stake};
use super::words::{Id, Vocabulary, brief, id, is_upper_case, number_id};
use super::world::{Place, World};
use super::{Evidence, Gate, Mode, Note};

pub const GATE: Gate = Gate {
    name: "boundary-tests",
    default: Mode::Warn,
    summary: "A named limit in a comparison that no test refers to",
    help: "test the value at the limit and the one just past it; `claimant prove` confirms that they pin it",
    explanation: r#"Reports a numeric constant of a module or a class that is compared with `<`, `<=`, `>` or `>=`
as a rule, when no test uses its name, and no test that reaches the comparison uses its value. A text or a list of
that length counts as the value, and from 100 up so does the next number. There is one finding for each constant.

Only an input exactly at the limit tells `>` from `>=`. Tests far from it pass either way.

A limit is a rule in these places:

- Passing it raises or reports an error. A large round figure that a long or an inner function applies in passing
  only guards memory, and is left alone.
- It decides what a short function does, and a test calls that function.
- It decides the result of a very short function, or allows up to ten retries. At most one caller stands between
  that function and a test, or the project's users.

A limit is covered if `prove` saw its flip noticed, or if a supported claim of the function states its name or its
value. If the flip survived, it is reported even though a test names it. A doctest counts as a test. A name in a
comment or a title does not count. It leaves alone tolerances, distances and coordinates, clamps that give the
same result at the limit, loop counters, limits that only shape a log or a list being gathered, those of 2³¹ − 1
or more, states, levels and versions, examples, fixtures and scripts, and comparisons that `dead-branch` reports.

Bad:

```python
MAX_ITEMS = 50

def fits(count):
    return count <= MAX_ITEMS

def test_fits():
    assert fits(3)
```

Good:

```python
MAX_ITEMS = 50

def fits(count):
    return count <= MAX_ITEMS

def test_fits():
    assert fits(MAX_ITEMS)
    assert not fits(MAX_ITEMS + 1)
```"#,
};

const TOLERANCES: Vocabulary = Vocabulary("eps epsilon tolerance tol atol rtol");
/// A limit as large as this is the range of a type or a safety valve, where one step changes nothing.
const VAST: f64 = i32::MAX as f64;
/// From here on, a limit that a function applies in passing is a round figure that guards memory.
const LARGE: f64 = 10_000.0;
/// The same, where a test calls the function.
const HUGE: f64 = 100_000.0;
/// It stands for no value, and is no limit.
const SENTINEL: f64 = -1.0;
/// Codes and dates are ordered, but are not limits.
const CODES: Vocabulary =
    Vocabulary("debug trace info warn warning error critical version priority timestamp");
const STATES: Vocabulary = Vocabulary("state states status phase stage");
/// A smaller number may be in a test by chance.
const DISTINCTIVE: f64 = 100.0;
/// So many tries only stand for a time to wait.
const MANY_TRIES: f64 = 11.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Limits {
    constants: Vec<Constant>,
    comparisons: Vec<Comparison>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Constant {
    name: Id,
    value: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Comparison {
    limit: String,
    is_imported: bool,
    stake: Stake,
    is_the_point: bool,
    is_of_a_length: bool,
    unit: u32,
    line: u32,
    text: String,
}

impl Limits {
    pub fn names(&self) -> impl Iterator<Item = Id> {
        self.constants.iter().map(|constant| constant.name)
    }
}

/// The constants of a file by name, each with its value if that can be worked out.
pub fn constants<'a>(code: &Code<'a>) -> HashMap<&'a str, Option<f64>> {
    let mut found = HashMap::default();
    let mut reassigned = Vec::new();
    for (node, act) in code.source() {
        let Act::Assign { target, value, is_constant } = act else { continue };
        let Some(name) = code.name(target).or(Some(target.text()).filter(|_| target.subtree().len() == 1))
        else {
            continue;
        };
        if code.function_of(node).is_some() {
            reassigned.extend(
                (is_upper_case(name) || matches!(code.act(target), Act::Member { .. })).then_some(name),
            );
        } else if is_constant || is_upper_case(name) {
            let number = worked_out(code, &found, value);
            let is_quantity = |(part, act): (Node<'a>, Act<'a>)| {
                matches!(act, Act::Name) && found.contains_key(part.text()) || code.number(part).is_some()
            };
            let is_computed =
                matches!(code.act(code.bare(value)), Act::Arithmetic { .. } | Act::Call { .. } | Act::Name);
            if number.is_some() || is_computed && is_upper_case(name) && code.within(value).any(is_quantity) {
                found.entry(name).and_modify(|known| *known = None).or_insert(number);
            }
        }
    }
    found.retain(|name, _| !reassigned.contains(name));
    found
}

/// The value of arithmetic on numerals, or of a multiple of an earlier constant, such as `5 * MEGABYTE`.
fn worked_out<'a>(code: &Code<'a>, known: &HashMap<&str, Option<f64>>, value: Node<'a>) -> Option<f64> {
    let operand = |node: Node<'a>| code.number(node).or_else(|| *known.get(node.text())?);
    match code.act(code.bare(value)) {
        Act::Arithmetic { left, operator: "*", right } => Some(operand(left)? * operand(right)?),
        _ => code.number(value),
    }
}

pub fn examine<'a>(
    code: &Code<'a>,
    homes: &[u32],
    constants: &HashMap<&str, Option<f64>>,
    dead: &[Node],
) -> Limits {
    let mut limits = Limits::default();
    let settings = settings(code);
    for (name, value) in constants.iter().chain(&settings) {
        if !TOLERANCES.is_in(name)
            && value.is_none_or(|value| value == 0.0 || value.abs() > 1e-4 && value.is_finite())
        {
            limits.constants.push(Constant { name: id(name), value: *value });
        }
    }
    limits.constants.sort_unstable_by_key(|constant| constant.name);
    for (node, _) in
        code.source().filter(|(node, act)| matches!(act, Act::Comparison) && !dead.contains(node))
    {
        let links = code.links(node).filter(|(_, relation, _)| relation.is_ordering());
        for (limit, other) in links.flat_map(|(left, _, right)| [(left, right), (right, left)]) {
            let Some(name) = code.name(limit) else { continue };
            let head = limit.text().split(['.', ':']).next().unwrap_or_default();
            let is_imported = code.is_imported(head)
                && (is_upper_case(name) || is_upper_case(head) || head == limit.text());
            let is_setting = is_upper_case(head) && head != limit.text();
            let is_own = constants.contains_key(name) && (is_upper_case(name) || !is_shadowed(code, limit))
                || is_setting && settings.contains_key(name);
            let is_inherited = is_upper_case(name) && head != limit.text();
            let is_qualified = matches!(code.act(limit), Act::Member { object, .. } if !matches!(code.act(object), Act::This))
                && head.starts_with(char::is_uppercase)
                && !is_own;
            let bound = Bound { comparison: node, limit, quantity: other };
            if (is_own || is_imported || is_inherited)
                && (BOUNDS.is_in(name) || !is_qualified)
                && !CODES.ends(name)
                && (BOUNDS.is_in(name) || !STATES.ends(head) && !STATES.ends(other.text()))
                && !is_state(name, constants.get(name).copied().flatten())
                && bound.is_observable(code)
            {
                let (unit, line) = (homes[node.id()], node.span().line);
                let text = brief(node.text());
                limits.comparisons.push(Comparison {
                    limit: name.into(),
                    is_imported: !is_own,
                    stake: bound.stake(code),
                    is_the_point: bound.is_the_point(code),
                    is_of_a_length: bound.is_of_a_length(code),
                    unit,
                    line,
                    text,
                });
            }
        }
    }
    limits
}

/// The constant that a test swaps for a value of its own, by naming it in a string or as a key.
pub fn replaced_constant<'a>(code: &Code<'a>, node: Node<'a>) -> Option<&'a str> {
    let name = match code.act(node) {
        Act::Pair { key, .. } => key,
        Act::Literal(Literal::Text(path)) => path.rsplit('.').next()?.trim_matches(['"', '\'']),
        _ => return None,
    };
    let is_given = || code.call_given(node).is_some() && !is_title(code, node);
    (is_upper_case(name) && (matches!(code.act(node), Act::Pair { .. }) || is_given())).then_some(name)
}

/// The length of a text or a list that a test writes out, apart from the numbers that it writes.
pub fn written_length<'a>(code: &Code<'a>, node: Node<'a>) -> Option<Id> {
    let length = match code.act(node) {
        Act::Literal(Literal::Text(text)) if !is_title(code, node) => text.chars().count(),
        Act::Collection => node.named_children().count(),
        _ => return None,
    };
    Some(!number_id(length as f64))
}

fn is_title<'a>(code: &Code<'a>, text: Node<'a>) -> bool {
    text.next().and_then(Node::next).is_some_and(|body| matches!(code.act(body), Act::Function { .. }))
}

/// Whether it is a small number with a name like `RUNNING` or `CLOSED`.
fn is_state(name: &str, value: Option<f64>) -> bool {
    let is_participle = ["ING", "ED"].iter().any(|ending| name.ends_with(ending));
    is_participle && !name.contains('_') && value.is_some_and(|value| value < 10.0)
}

/// The limits that are entries of a constant record, such as `maxUsers` in `LIMITS = { maxUsers: 9 }`.
fn settings<'a>(code: &Code<'a>) -> HashMap<&'a str, Option<f64>> {
    let records = code.source().filter_map(|(node, act)| match act {
        Act::Assign { target, value, .. } if code.function_of(node).is_none() => {
            is_upper_case(target.text()).then(|| code.bare(value))
        }
        _ => None,
    });
    let entries = records.flat_map(Node::named_children).filter_map(|entry| match code.act(entry) {
        Act::Pair { key, value } if BOUNDS.is_in(key) => Some((key, Some(code.number(value)?))),
        _ => None,
    });
    entries.collect()
}

/// Whether a name that is spelt like a variable may be one.
fn is_shadowed<'a>(code: &Code<'a>, limit: Node<'a>) -> bool {
    if let Act::Member { object, .. } = code.act(limit) {
        return !matches!(code.act(object), Act::This) && !object.text().starts_with(char::is_uppercase);
    }
    code.function_of(limit).is_some_and(|function| {
        code.has_parameter(function, limit.text())
            || code.mentions(function, limit).any(|other| code.is_assigned(other))
    })
}

/// A constant, and the comparisons with it, each with its file.
struct Limit<'a> {
    home: u32,
    constant: Constant,
    /// The files that define a constant of the same name, its own among them.
    namesakes: Vec<u32>,
    comparisons: Vec<(u32, &'a Comparison)>,
}

fn limits<'a>(world: &World<'a>) -> impl Iterator<Item = Limit<'a>> {
    let mut definitions = HashMap::<Id, Vec<(u32, Constant)>>::default();
    for (file, examined) in (0..).zip(&world.files) {
        for constant in &examined.facts.limits.constants {
            definitions.entry(constant.name).or_default().push((file, *constant));
        }
    }
    let mut limits = BTreeMap::new();
    for (file, examined) in (0..).zip(&world.files) {
        for at in examined.facts.limits.comparisons.iter().filter(|_| examined.is_shipped()) {
            let Some(all) = definitions.get(&id(&at.limit)) else { continue };
            let is_meant = |home| if at.is_imported { world.imports(file, home) } else { home == file };
            let is_only = all.len() == 1 && at.is_imported && is_upper_case(&at.limit);
            let Some(&(home, constant)) = all.iter().find(|(home, _)| is_only || is_meant(*home)) else {
                continue;
            };
            let new = || Limit {
                home,
                constant,
                namesakes: all.iter().map(|(file, _)| *file).collect(),
                comparisons: Vec::new(),
            };
            limits.entry((home, constant.name)).or_insert_with(new).comparisons.push((file, at));
        }
    }
    limits.into_values()
}

impl<'a> Limit<'a> {
    fn is_named_by_a_test(&self, world: &World) -> bool {
        let mut tests = world.uses(self.constant.name).filter(|user| world.unit(*user).kind != Kind::Source);
        tests.any(|test| {
            let is_known = |file: u32| world.imports(test.file, file);
            is_known(self.home)
                || self.comparisons.iter().any(|(file, _)| is_known(*file))
                || !self.namesakes.iter().copied().any(is_known)
        })
    }

    /// Whether a test that may run the comparison has the limit's value in it. Where that is not known, any may.
    fn is_met(&self, at: &Comparison, reach: &Reach) -> bool {
        let Some(value) = self.constant.value else {
            return !reach.is_called_by_a_test() && reach.has_test(|_| true);
        };
        let has = |test: &Unit, number| test.numbers.binary_search(&number).is_ok();
        // A test of retries counts the first try too.
        let is_next_telling = value >= DISTINCTIVE || at.stake == Stake::Retries;
        let has_value =
            |test: &Unit| has(test, number_id(value)) || is_next_telling && has(test, number_id(value + 1.0));
        let may_be_unseen = !reach.is_whole || value >= DISTINCTIVE && !reach.is_called_by_a_test();
        reach.has_test(has_value)
            || at.is_of_a_length && reach.has_test_within(1, |test| has(test, !number_id(value)))
            || may_be_unseen && reach.has_test_nearby(has_value)
    }

    /// Whether one step across the limit is worth a test.
    fn matters(&self, at: &Comparison, reach: &Reach) -> bool {
        let is_below = |most| self.constant.value.is_some_and(|it| it.abs() < most);
        let is_count = self.constant.value.is_some_and(|it| it >= 0.0 && it.fract() == 0.0);
        let is_called = reach.is_called_by_a_test();
        match at.stake {
            Stake::Tuning => false,
            Stake::Step => is_called && is_count && reach.is_in_a_tested_module(),
            Stake::Result if is_called => true,
            Stake::Result if reach.is_exposed() => at.is_the_point && self.constant.value != Some(SENTINEL),
            Stake::Result => at.is_the_point && is_count && is_below(LARGE) && reach.is_in_sight(),
            Stake::Retries => is_below(MANY_TRIES) && reach.is_in_sight(),
            Stake::Refusal if at.is_the_point => is_below(LARGE) || reach.is_in_sight(),
            Stake::Refusal => is_below(if is_called { HUGE } else { LARGE }),
        }
    }

    /// The comparison with most at stake, if that calls for a test and no test refers to the limit.
    fn untested(&self, world: &World) -> Option<(u32, &'a Comparison)> {
        if self.constant.value.is_some_and(|value| value.abs() >= VAST)
            || self.comparisons.iter().all(|(_, at)| at.stake == Stake::Tuning)
            || self.is_named_by_a_test(world)
        {
            return None;
        }
        let mut worst = None::<(u32, &Comparison)>;
        for &(file, at) in &self.comparisons {
            let reach = Reach::of(world, Place { file, unit: at.unit });
            if self.is_met(at, &reach) {
                return None;
            }
            if worst.is_none_or(|(_, other)| at.stake > other.stake) && self.matters(at, &reach) {
                worst = Some((file, at));
            }
        }
        worst
    }
}

pub fn judge(world: &World, evidence: &Evidence) -> Vec<(u32, Note)> {
    let flips: HashMap<_, _> =
        evidence.boundaries.iter().map(|(file, line, noticed)| ((file.as_str(), *line), *noticed)).collect();
    let judge_one = |limit: Limit| {
        // Whether the boundary is pinned, where that is known.
        let is_pinned = |&(file, at): &(u32, &Comparison)| {
            let path = world.files[file as usize].path();
            is_claimed(evidence, &path, at, limit.constant)
                .then_some(true)
                .or(flips.get(&(path.as_str(), at.line)).copied())
        };
        let (why, (file, at)) = match limit.comparisons.iter().find(|at| is_pinned(at) == Some(false)) {
            Some(survivor) => ("nothing failed when the boundary was flipped at", *survivor),
            None if limit.comparisons.iter().any(|at| is_pinned(at).is_some()) => return None,
            None => ("no test refers to", limit.untested(world)?),
        };
        let message = format!("{why} `{}`, the limit in `{}`", at.limit, at.text);
        Some((file, Note { line: at.line, subject: at.limit.clone(), message }))
    };
    limits(world).filter_map(judge_one).collect()
}

fn is_claimed(evidence: &Evidence, path: &str, at: &Comparison, constant: Constant) -> bool {
    let claims = evidence
        .claims
        .iter()
        .filter(|claim| claim.file == path && (claim.span.line..=claim.span.end_line).contains(&at.line));
    let mut tokens = claims.flat_map(|claim| {
        claim.statement.split(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter))
    });
    let is_value =
        |token: &str| constant.value.is_some_and(|value| token.replace('_', "").parse() == Ok(value.abs()));
    tokens.any(|token| token.rsplit('.').next() == Some(&at.limit) || is_value(token))
}
