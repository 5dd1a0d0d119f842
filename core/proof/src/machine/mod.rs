//! Runs lifted code on symbolic values, all paths at once.
//!
//! Wherever the result might differ from the real one, the machine notes an escape: the condition under which that
//! happens, and why. It then carries on with a guess. A proof must show that no escape can be taken.

mod arithmetic;
mod comparison;
mod flow;
mod operations;

use std::collections::BTreeMap;

use claimant_contract::{Code, Operation, Reference, Semantics, Value};

pub use self::comparison::{Leeway, Tolerance};
use crate::purity::{Meaning, World};
use crate::symbolic::{Atom, Container, Symbolic};
use crate::term::{FALSE, TRUE, Term, Terms};

const MAX_NESTING: usize = 100;

/// How much code may be unrolled.
#[derive(Clone, Copy)]
pub struct Limits {
    pub terms: usize,
    /// The turns of one loop, not counting those that every input takes.
    pub turns: usize,
}

pub struct Escape {
    pub condition: Term,
    /// A noun phrase.
    pub construct: String,
}

#[derive(Clone)]
pub struct Raise {
    pub condition: Term,
    /// The error's class, then its ancestors.
    pub types: Vec<String>,
    /// Whether it is no error, but a call that could not be made, which discards the input.
    pub discards: bool,
}

/// Two numbers that are compared, and the condition under which that is reached.
#[derive(Clone, Copy, PartialEq)]
pub struct Edge {
    pub reached: Term,
    pub sides: [Term; 2],
}

#[derive(Clone)]
struct State {
    /// Which of the inputs that entered the function are here.
    guard: Term,
    locals: BTreeMap<String, Symbolic>,
}

struct Frame<'w> {
    file: &'w str,
    semantics: Semantics,
    /// Which inputs entered the function.
    entered: Term,
    state: State,
    returns: Vec<(Term, Symbolic)>,
    breaks: Vec<State>,
    continues: Vec<State>,
}

pub struct Machine<'w> {
    pub terms: Terms,
    pub escapes: Vec<Escape>,
    pub raises: Vec<Raise>,
    /// What each error that the code raises is made from: its operands, and the locals that they may read.
    pub messages: Vec<(&'w [Code], BTreeMap<String, Symbolic>)>,
    pub edges: Vec<Edge>,
    pub world: &'w World<'w>,
    frame: Frame<'w>,
    limits: Limits,
    steps: usize,
    nesting: usize,
}

impl<'w> Frame<'w> {
    fn new(file: &'w str, semantics: Semantics, entered: Term) -> Self {
        let state = State { guard: TRUE, locals: BTreeMap::new() };
        Self {
            file,
            semantics,
            entered,
            state,
            returns: Vec::new(),
            breaks: Vec::new(),
            continues: Vec::new(),
        }
    }
}

impl<'w> Machine<'w> {
    pub fn new(world: &'w World<'w>, limits: Limits) -> Self {
        let (escapes, raises, messages, edges) = Default::default();
        let frame = Frame::new("", Semantics::Portable, TRUE);
        let terms = Terms::new();
        Self { terms, escapes, raises, messages, edges, world, frame, limits, steps: 0, nesting: 0 }
    }

    pub fn guard(&self) -> Term {
        self.frame.state.guard
    }

    pub fn set_guard(&mut self, guard: Term) {
        self.frame.state.guard = guard;
    }

    pub fn local(&self, name: &str) -> Option<Symbolic> {
        self.frame.state.locals.get(name).cloned()
    }

    pub fn bind(&mut self, name: &str, value: Symbolic) {
        self.frame.state.locals.insert(name.to_owned(), value);
    }

    pub fn forget_locals(&mut self) {
        self.frame.state.locals.clear();
    }

    fn doubles(&self) -> bool {
        self.frame.semantics == Semantics::Doubles
    }

    /// Which inputs are here and meet the condition.
    fn reaching(&mut self, condition: Term) -> Term {
        let here = self.terms.and(self.frame.entered, self.guard());
        self.terms.and(here, condition)
    }

    pub fn escape_if(&mut self, condition: Term, construct: &str) {
        let condition = self.reaching(condition);
        if condition != FALSE {
            self.escapes.push(Escape { condition, construct: construct.to_owned() });
        }
    }

    pub fn escape(&mut self, construct: &str) -> Symbolic {
        self.escape_if(TRUE, construct);
        Symbolic::opaque()
    }

    fn raise_if(&mut self, condition: Term, types: &[impl ToString]) {
        let raised = self.reaching(condition);
        if raised != FALSE {
            let types = types.iter().map(ToString::to_string).collect();
            self.raises.push(Raise { condition: raised, types, discards: false });
        }
        self.frame.state.guard = self.terms.and_not(self.guard(), condition);
    }

    fn discard(&mut self) -> Symbolic {
        let condition = self.reaching(TRUE);
        self.raises.push(Raise { condition, types: Vec::new(), discards: true });
        self.set_guard(FALSE);
        Symbolic::opaque()
    }

    fn note_edge(&mut self, a: Term, b: Term) {
        let edge = Edge { reached: self.reaching(TRUE), sides: [a, b] };
        if self.terms.value(a).is_none() || self.terms.value(b).is_none() {
            self.edges.push(edge);
        }
    }

    pub fn literal(&mut self, value: &Value) -> Symbolic {
        Symbolic::of(value, &mut self.terms)
            .unwrap_or_else(|| self.escape("a constant that is not a finite number"))
    }

    /// Does the work one level down, unless there has been too much.
    pub fn nested(&mut self, work: impl FnOnce(&mut Self) -> Symbolic) -> Symbolic {
        self.steps += 1;
        if self.guard() == FALSE {
            return Symbolic::opaque();
        }
        if self.nesting >= MAX_NESTING || self.is_spent() {
            return self.escape("more loops, recursion or code than can be unrolled");
        }
        self.nesting += 1;
        let value = work(self);
        self.nesting -= 1;
        value
    }

    fn is_spent(&self) -> bool {
        self.terms.count() > self.limits.terms || self.steps > self.limits.terms * 4
    }

    fn run(&mut self, code: &'w Code) -> Symbolic {
        self.nested(|machine| machine.step(code))
    }

    fn run_all(&mut self, codes: &'w [Code]) -> Vec<Symbolic> {
        codes.iter().map(|code| self.run(code)).collect()
    }

    fn step(&mut self, code: &'w Code) -> Symbolic {
        match code {
            Code::Literal(value) => self.literal(value),
            Code::Local(name) => self.assigned(self.local(name).unwrap_or_else(Symbolic::opaque)),
            Code::Global(path) => self.global(path),
            Code::Tuple(items) => Atom::Items(Container::Tuple, self.run_all(items).into()).into(),
            Code::List(items) => Atom::Items(Container::List, self.run_all(items).into()).into(),
            Code::Record(fields) => {
                let fields = fields.iter().map(|(key, value)| (key.clone(), self.run(value))).collect();
                Self::record(fields)
            }
            Code::Apply(operation, operands) => {
                let operands = self.run_all(operands);
                self.apply(*operation, &operands)
            }
            Code::Compare(first, links) => {
                let first = self.run(first);
                self.chain(first, links, &mut |machine, (relation, code), left| {
                    let right = machine.run(code);
                    (machine.relate(*relation, left, &right, None), right)
                })
            }
            Code::Call { callee, arguments, keywords } => self.call(callee, arguments, keywords),
            Code::And(sides) | Code::Or(sides) => {
                let first = self.run(&sides[0]);
                self.connect(matches!(code, Code::And(_)), first, &mut |machine| machine.run(&sides[1]))
            }
            Code::If(parts) => {
                let condition = self.test(&parts[0]);
                self.branch(condition, &mut |machine, holds| machine.run(&parts[if holds { 1 } else { 2 }]))
            }
            Code::Assign(name, value) => {
                let value = self.run(value);
                self.bind(name, value.clone());
                value
            }
            Code::Block(codes) => self.run_all(codes).pop().unwrap_or_else(Symbolic::opaque),
            Code::Unsupported(construct, parts) => {
                self.escape(construct);
                self.run_all(parts);
                Symbolic::opaque()
            }
            _ => {
                self.execute(code);
                Symbolic::opaque()
            }
        }
    }

    /// A later field replaces an earlier one of its name.
    pub fn record(fields: indexmap::IndexMap<Value, Symbolic>) -> Symbolic {
        Atom::Fields(fields.into_iter().collect()).into()
    }

    fn test(&mut self, code: &'w Code) -> Term {
        let value = self.run(code);
        self.truth(&value)
    }

    /// A local's value, as it is read.
    pub fn assigned(&mut self, value: Symbolic) -> Symbolic {
        for (condition, _) in value.0.iter().filter(|(_, atom)| *atom == Atom::Opaque) {
            self.escape_if(*condition, "a variable that may be unassigned");
        }
        value
    }

    fn meaning(&self, path: &[String]) -> Option<Meaning<'w>> {
        self.world.meaning(&Reference::Use { file: self.frame.file.to_owned(), path: path.to_vec() })
    }

    fn global(&mut self, path: &[String]) -> Symbolic {
        match (self.meaning(path), path.last()) {
            (Some(Meaning::Data { value, unread: 0 }), _) => self.literal(value),
            (Some(Meaning::Data { value, unread: 1 }), Some(field)) if self.doubles() => {
                let operands = [self.literal(value), Atom::Fixed(field.as_str().into()).into()];
                self.apply(Operation::Index, &operands)
            }
            _ => self.escape(&format!("`{}`", path.join("."))),
        }
    }

    fn call(&mut self, callee: &[String], arguments: &'w [Code], keywords: &'w [(String, Code)]) -> Symbolic {
        let arguments = self.run_all(arguments);
        let keywords: Vec<_> = keywords.iter().map(|(name, code)| (name.as_str(), self.run(code))).collect();
        match self.meaning(callee) {
            Some(Meaning::Routine { file, routine }) => self.enter(file, routine, arguments, keywords),
            Some(Meaning::Operation(operation)) if keywords.is_empty() => self.apply(operation, &arguments),
            _ => self.escape(&format!("a call of `{}`", callee.join("."))),
        }
    }
}
