//! Control flow: branches that are run apart and joined, loops that are unrolled, and calls that are inlined.

use std::collections::BTreeSet;
use std::mem::{replace, take};

use claimant_contract::{Code, Passing, Routine, Semantics, Value};

use super::{Frame, Machine, State};
use crate::purity::Meaning;
use crate::symbolic::{Atom, Container, Symbolic};
use crate::term::{FALSE, TRUE, Term};

impl<'w> Machine<'w> {
    /// Does the work where the condition holds, and again where it does not.
    pub fn branch(&mut self, condition: Term, work: &mut dyn FnMut(&mut Self, bool) -> Symbolic) -> Symbolic {
        if condition == TRUE || condition == FALSE {
            return work(self, condition == TRUE);
        }
        let (outer, unless) = (self.guard(), self.terms.not(condition));
        let guards = [condition, unless].map(|side| self.terms.and(outer, side));
        let waiting = State { guard: guards[1], locals: self.frame.state.locals.clone() };
        self.set_guard(guards[0]);
        let first = work(self, true);
        let after_first = replace(&mut self.frame.state, waiting);
        let second = work(self, false);
        let after_second = self.leave();
        let nobody_left = [after_first.guard, after_second.guard] == guards;
        let live = |condition, state: &State| if state.guard == FALSE { FALSE } else { condition };
        let values = vec![(live(condition, &after_first), first), (live(unless, &after_second), second)];
        self.merge(vec![(condition, after_first), (unless, after_second)]);
        if nobody_left {
            self.set_guard(outer);
        }
        Symbolic::join(values, &mut self.terms)
    }

    /// The present state, which no input is in afterwards.
    fn leave(&mut self) -> State {
        replace(&mut self.frame.state, State { guard: FALSE, locals: Default::default() })
    }

    /// Continues from all of the states. Each comes with a condition that tells it from the others.
    fn merge(&mut self, mut states: Vec<(Term, State)>) {
        states.retain(|(_, state)| state.guard != FALSE);
        let names: BTreeSet<_> = states.iter().flat_map(|(_, state)| state.locals.keys()).collect();
        let locals = names.into_iter().map(|name| {
            let value = |state: &State| state.locals.get(name).cloned().unwrap_or_else(Symbolic::opaque);
            let options = states.iter().map(|(condition, state)| (*condition, value(state))).collect();
            (name.clone(), Symbolic::join(options, &mut self.terms))
        });
        let locals = locals.collect();
        self.frame.state =
            State { guard: self.terms.any(states.iter().map(|(_, state)| state.guard)), locals };
    }

    fn gather(&mut self, mut states: Vec<State>) {
        states.push(self.leave());
        self.merge(states.into_iter().map(|state| (state.guard, state)).collect());
    }

    /// Does the work for each case of the value, and joins the results.
    pub fn cases(
        &mut self,
        value: &Symbolic,
        work: &mut dyn FnMut(&mut Self, &Atom) -> Symbolic,
    ) -> Symbolic {
        let outer = self.guard();
        let (mut results, mut guards, mut nobody_left) = (Vec::new(), Vec::new(), true);
        for (condition, atom) in &value.0 {
            let guard = self.terms.and(outer, *condition);
            self.set_guard(guard);
            let result = if guard == FALSE { Symbolic::opaque() } else { work(self, atom) };
            nobody_left &= self.guard() == guard;
            guards.push(self.guard());
            results.push((if self.guard() == FALSE { FALSE } else { *condition }, result));
        }
        self.frame.state.guard = if nobody_left { outer } else { self.terms.any(guards) };
        Symbolic::join(results, &mut self.terms)
    }

    /// `first and second`, or `first or second`.
    pub fn connect(
        &mut self,
        is_and: bool,
        first: Symbolic,
        second: &mut dyn FnMut(&mut Self) -> Symbolic,
    ) -> Symbolic {
        let truth = self.truth(&first);
        let goes_on = if is_and { truth } else { self.terms.not(truth) };
        let is_bool = matches!(first.only(), Some(Atom::Bool(_)));
        let settled = if is_bool { Atom::Bool(if is_and { FALSE } else { TRUE }).into() } else { first };
        self.branch(goes_on, &mut |machine, goes_on| {
            if goes_on { second(machine) } else { Symbolic::clone(&settled) }
        })
    }

    /// `link` gives whether one comparison holds, and its right side.
    pub fn chain<'l, L>(
        &mut self,
        left: Symbolic,
        links: &'l [L],
        link: &mut dyn FnMut(&mut Self, &'l L, &Symbolic) -> (Term, Symbolic),
    ) -> Symbolic {
        let Some((first, rest)) = links.split_first() else { return Atom::Bool(TRUE).into() };
        let (holds, right) = link(self, first, &left);
        self.connect(true, Atom::Bool(holds).into(), &mut |machine| {
            machine.nested(|machine| machine.chain(right.clone(), rest, link))
        })
    }

    /// Runs code that has no value.
    pub(super) fn execute(&mut self, code: &'w Code) {
        match code {
            Code::Unpack(names, value) => {
                let value = self.run(value);
                for (at, name) in names.iter().enumerate() {
                    let item = self.cases(&value, &mut |machine, atom| match atom {
                        Atom::Items(Container::List | Container::Tuple, items)
                            if items.len() == names.len() =>
                        {
                            items[at].clone()
                        }
                        _ => machine.escape("unpacking"),
                    });
                    self.bind(name, item);
                }
            }
            Code::While(parts) => {
                self.repeat(&mut |machine, _| machine.test(&parts[0]), &mut |machine, _| {
                    machine.turn(&parts[1]);
                    machine.run(&parts[2]);
                })
            }
            Code::Each(name, parts) => {
                let items = self.run(&parts[0]);
                self.each(&items, &mut |machine, item| {
                    machine.bind(name, item);
                    machine.turn(&parts[1]);
                });
            }
            Code::Break => {
                let state = self.leave();
                self.frame.breaks.push(state);
            }
            Code::Continue => {
                let state = self.leave();
                self.frame.continues.push(state);
            }
            Code::Return(value) => {
                let value = self.run(value);
                let guard = self.leave().guard;
                self.frame.returns.push((guard, value));
            }
            Code::Raise(class, operands) => {
                self.run_all(operands);
                self.messages.push((operands, self.frame.state.locals.clone()));
                let types = if let Some(Meaning::Error(types)) = self.meaning(class) { types } else { &[] };
                self.escape_if(
                    if types.is_empty() { TRUE } else { FALSE },
                    "raising what is not a plain error class",
                );
                self.raise_if(TRUE, types);
            }
            _ => drop(self.escape("an expression as a statement")),
        }
    }

    fn turn(&mut self, body: &'w Code) {
        let outer = take(&mut self.frame.continues);
        self.run(body);
        let continues = replace(&mut self.frame.continues, outer);
        if !continues.is_empty() {
            self.gather(continues);
        }
    }

    /// Unrolls a loop. Each closure is given the number of the turn.
    fn repeat(
        &mut self,
        goes_on: &mut dyn FnMut(&mut Self, usize) -> Term,
        body: &mut dyn FnMut(&mut Self, usize),
    ) {
        let (entered, outer) = (self.guard(), take(&mut self.frame.breaks));
        let departures = (self.raises.len(), self.frame.returns.len());
        let mut uncertain = 0;
        for turn in 0.. {
            let before = self.guard();
            let condition = goes_on(self, turn);
            let done = State {
                guard: self.terms.and_not(self.guard(), condition),
                locals: self.frame.state.locals.clone(),
            };
            self.frame.breaks.extend((done.guard != FALSE).then_some(done));
            self.frame.state.guard = self.terms.and(self.guard(), condition);
            if self.guard() == FALSE {
                break;
            }
            self.steps += 1;
            if uncertain >= self.limits.turns || self.is_spent() {
                self.escape("a loop with no small bound");
                break;
            }
            body(self, turn);
            uncertain += usize::from(self.guard() != before);
        }
        let exits = replace(&mut self.frame.breaks, outer);
        self.gather(exits);
        if departures == (self.raises.len(), self.frame.returns.len()) {
            self.set_guard(entered);
        }
    }

    /// Does the work for each item of a sequence or a range.
    pub fn each(&mut self, items: &Symbolic, work: &mut dyn FnMut(&mut Self, Symbolic)) {
        match items.only() {
            Some(Atom::Items(Container::List | Container::Tuple, items)) => self.repeat(
                &mut |_, turn| if turn < items.len() { TRUE } else { FALSE },
                &mut |machine, turn| work(machine, items[turn].clone()),
            ),
            Some(&Atom::Range([start, stop, step])) => {
                let item = |machine: &mut Self, turn: usize| {
                    let turn = machine.terms.int(turn);
                    let offset = machine.terms.multiply(turn, step);
                    machine.terms.add(start, offset)
                };
                let rises = self.terms.range(step).low > 0.0;
                let mut goes_on = |machine: &mut Self, turn| {
                    let item = item(machine, turn);
                    if rises { machine.terms.less(item, stop) } else { machine.terms.less(stop, item) }
                };
                self.repeat(&mut goes_on, &mut |machine, turn| {
                    let item = Atom::Int(item(machine, turn));
                    work(machine, item.into());
                });
            }
            // One turn on an unknown item still shows the body's branches.
            _ => {
                let (item, once) = (self.escape("a loop over a collection"), self.terms.unknown());
                self.repeat(&mut |_, turn| if turn == 0 { once } else { FALSE }, &mut |machine, _| {
                    work(machine, item.clone())
                });
            }
        }
    }

    pub fn enter(
        &mut self,
        file: &'w str,
        routine: &'w Routine,
        arguments: Vec<Symbolic>,
        keywords: Vec<(&str, Symbolic)>,
    ) -> Symbolic {
        let (entered, raises) = (self.reaching(TRUE), self.raises.len());
        if entered == FALSE {
            return Symbolic::opaque();
        }
        let caller = replace(&mut self.frame, Frame::new(file, routine.semantics, entered));
        self.bind_parameters(routine, arguments, keywords);
        self.run(&routine.body);
        let nothing = if self.doubles() { Value::Undefined } else { Value::None };
        let Frame { mut returns, state, .. } = replace(&mut self.frame, caller);
        returns.push((state.guard, Atom::Fixed(nothing).into()));
        if self.raises.len() > raises {
            let returned = self.terms.any(returns.iter().map(|(guard, _)| *guard));
            self.frame.state.guard = self.terms.and(self.guard(), returned);
        }
        Symbolic::join(returns, &mut self.terms)
    }

    fn bind_parameters(
        &mut self,
        routine: &'w Routine,
        arguments: Vec<Symbolic>,
        mut keywords: Vec<(&str, Symbolic)>,
    ) {
        const MISFIT: &str = "arguments that do not fit the parameters one to one";
        let lenient = routine.semantics == Semantics::Doubles;
        let mut arguments = arguments.into_iter();
        for formal in &routine.parameters {
            let mut by_name =
                || Some(keywords.remove(keywords.iter().position(|(name, _)| *name == formal.name)?).1);
            let given = match formal.passing {
                Passing::Either => arguments.next().or_else(by_name),
                Passing::Positional => arguments.next(),
                Passing::Keyword => by_name(),
                Passing::Rest | Passing::KeywordRest => Some(self.escape("a rest parameter")),
            };
            let undefined = Atom::Fixed(Value::Undefined);
            let value = match (given.or_else(|| lenient.then(|| undefined.clone().into())), &formal.default) {
                (Some(given), Some(default)) if lenient => {
                    let absent = self.terms.any(given.0.iter().filter(|it| it.1 == undefined).map(|it| it.0));
                    let present = given
                        .0
                        .into_iter()
                        .filter(|it| it.1 != undefined)
                        .map(|(when, atom)| (when, atom.into()));
                    let present = Symbolic::join(present.collect(), &mut self.terms);
                    self.branch(absent, &mut |machine, absent| {
                        if absent { machine.run(default) } else { present.clone() }
                    })
                }
                (Some(given), _) => given,
                (None, Some(default)) => self.run(default),
                (None, None) => self.escape(MISFIT),
            };
            self.bind(&formal.name, value);
        }
        if !keywords.is_empty() || (!lenient && arguments.len() > 0) {
            self.escape(MISFIT);
        }
    }
}
