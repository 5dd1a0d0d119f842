//! Runs a portable statement on the machine, as the grammar's evaluator runs it on one input.

use claimant_contract::{MAX_SAFE_INTEGER, Operation, Reference, Relation, Semantics, Symbol, Value};
use claimant_grammar::{Binary, Binding, Comparison, Connective, Expr, Kind, Scope, Unary, mentions};

use crate::machine::{Leeway, Machine, Raise, Tolerance};
use crate::purity::Meaning;
use crate::symbolic::{Atom, Container, Symbolic};
use crate::term::{FALSE, TRUE, Term};

/// A call that the statement makes.
pub struct Made {
    pub reached: Term,
    pub raises: Vec<Raise>,
    pub result: Symbolic,
}

pub struct Reader<'a> {
    pub scope: &'a Scope,
    pub inputs: Vec<Symbolic>,
    pub calls: Vec<Made>,
}

type Named = [(Option<String>, Expr)];

impl Reader<'_> {
    /// Which inputs a premise discards, and which pass.
    pub fn judge(
        &mut self,
        machine: &mut Machine<'_>,
        premise: Option<&Expr>,
        mut assertion: &Expr,
    ) -> (Term, Term) {
        let mut premises = Vec::from_iter(premise);
        while let Some([premise, consequence]) = self.implication(machine, assertion) {
            premises.push(premise);
            assertion = consequence;
        }
        let mut discarded = FALSE;
        for (at, condition) in premises.into_iter().enumerate() {
            let met = self.holds(machine, condition, false);
            let guard = machine.guard();
            let unmet = machine.terms.and_not(guard, met);
            discarded = machine.terms.or(discarded, unmet);
            let guard = machine.terms.and(guard, met);
            machine.set_guard(guard);
            if at == 0 && premise.is_some() {
                machine.forget_locals();
            }
        }
        if let Kind::Logic(Connective::And, cases) = &assertion.kind
            && let Some(cases) = cases.iter().map(|case| self.implication(machine, case)).collect()
        {
            let (met, guard) = (self.cases(machine, cases), machine.guard());
            let unmet = machine.terms.and_not(guard, met);
            return (machine.terms.or(discarded, unmet), machine.terms.and(guard, met));
        }
        let (holds, guard) = (self.holds(machine, assertion, true), machine.guard());
        (discarded, machine.terms.and(guard, holds))
    }

    fn implication<'e>(&self, machine: &Machine<'_>, expr: &'e Expr) -> Option<&'e [Expr; 2]> {
        self.builtin(machine, expr).filter(|(name, _)| name == "implies")?.1.try_into().ok()
    }

    /// Goes on only where every implication holds, and says where the condition of one was met.
    fn cases(&mut self, machine: &mut Machine<'_>, cases: Vec<&[Expr; 2]>) -> Term {
        let mut any = FALSE;
        for [condition, consequence] in cases {
            let met = self.holds(machine, condition, false);
            any = machine.terms.or(any, met);
            let follows = self.follows(machine, met, consequence, true);
            let (holds, guard) = (machine.truth(&follows), machine.guard());
            let guard = machine.terms.and(guard, holds);
            machine.set_guard(guard);
        }
        any
    }

    fn follows(
        &mut self,
        machine: &mut Machine<'_>,
        premise: Term,
        consequence: &Expr,
        asserted: bool,
    ) -> Symbolic {
        machine.branch(premise, &mut |machine, met| {
            Atom::Bool(if met { self.holds(machine, consequence, asserted) } else { TRUE }).into()
        })
    }

    fn holds(&mut self, machine: &mut Machine<'_>, expr: &Expr, asserted: bool) -> Term {
        let value = self.read(machine, expr, asserted);
        machine.truth(&value)
    }

    fn value(&mut self, machine: &mut Machine<'_>, expr: &Expr) -> Symbolic {
        self.read(machine, expr, false)
    }

    fn values(&mut self, machine: &mut Machine<'_>, exprs: &[Expr]) -> Vec<Symbolic> {
        exprs.iter().map(|expr| self.value(machine, expr)).collect()
    }

    /// Tolerance applies to what is `asserted`, and only the truth of that is used.
    fn read(&mut self, machine: &mut Machine<'_>, expr: &Expr, asserted: bool) -> Symbolic {
        machine.nested(|machine| match &expr.kind {
            Kind::Literal(value) => machine.literal(value),
            Kind::Name(_) | Kind::Attribute(..) => self.name(machine, expr),
            Kind::Call(callee, positional, named) => {
                self.call(machine, expr, callee, positional, named, asserted)
            }
            Kind::Index(owner, key) => self.apply(machine, Operation::Index, &[owner, key]),
            Kind::Not(operand) => self.apply(machine, Operation::Not, &[operand]),
            Kind::Unary(Unary::Minus, operand) => self.apply(machine, Operation::Negate, &[operand]),
            Kind::Unary(Unary::Plus, operand) => self.apply(machine, Operation::Plus, &[operand]),
            Kind::Binary(operator, a, b) if let Some(operation) = arithmetic(*operator) => {
                self.apply(machine, operation, &[a, b])
            }
            Kind::Logic(connective, operands) => {
                self.connect(machine, *connective == Connective::And, operands, asserted)
            }
            Kind::Compare(first, links) => {
                let stated = self.scope.tolerance.map_or(Tolerance::Default, Tolerance::Stated);
                let (first, sequences_alike) = (self.value(machine, first), self.scope.sequences_alike);
                machine.chain(first, links, &mut |machine, (comparison, right), left| {
                    let (right, relation) = (self.value(machine, right), relation(*comparison));
                    let is_loose =
                        asserted && !matches!(relation, Relation::NotEqual | Relation::In | Relation::NotIn);
                    let leeway = Leeway {
                        sequences_alike,
                        tolerance: if is_loose { stated } else { Tolerance::Exact },
                    };
                    (machine.relate(relation, left, &right, Some(leeway)), right)
                })
            }
            Kind::Conditional { condition, then, otherwise } => {
                let condition = self.holds(machine, condition, false);
                machine.branch(condition, &mut |machine, holds| {
                    self.read(machine, if holds { then } else { otherwise }, asserted)
                })
            }
            Kind::List(items) => Atom::Items(Container::List, self.values(machine, items).into()).into(),
            Kind::Tuple(items) => Atom::Items(Container::Tuple, self.values(machine, items).into()).into(),
            Kind::Dict(entries) if let Some(keys) = text_keys(entries) => Machine::record(
                keys.into_iter()
                    .zip(entries)
                    .map(|(key, entry)| (key, self.value(machine, &entry.1)))
                    .collect(),
            ),
            Kind::Set(_)
                if mentions(expr).is_empty()
                    && let Some(set) = claimant_grammar::constant(expr) =>
            {
                machine.literal(&set)
            }
            Kind::Assign(name, value) => {
                let value = self.value(machine, value);
                machine.bind(name, value.clone());
                value
            }
            Kind::Comprehension(..) => machine.escape("a comprehension in the statement"),
            _ => self.unsupported(machine, expr, &format!("`{}` in the statement", expr.canonical())),
        })
    }

    /// Its parts are still run, for their branches.
    fn unsupported(&mut self, machine: &mut Machine<'_>, expr: &Expr, construct: &str) -> Symbolic {
        machine.escape(construct);
        expr.kind.children().into_iter().for_each(|part| drop(self.value(machine, part)));
        Symbolic::opaque()
    }

    fn apply(&mut self, machine: &mut Machine<'_>, operation: Operation, operands: &[&Expr]) -> Symbolic {
        let operands: Vec<_> = operands.iter().map(|operand| self.value(machine, operand)).collect();
        machine.apply(operation, &operands)
    }

    fn connect(
        &mut self,
        machine: &mut Machine<'_>,
        is_and: bool,
        operands: &[Expr],
        asserted: bool,
    ) -> Symbolic {
        let first = self.read(machine, &operands[0], asserted);
        if operands.len() == 1 {
            return first;
        }
        machine.connect(is_and, first, &mut |machine| {
            machine.nested(|machine| self.connect(machine, is_and, &operands[1..], asserted))
        })
    }

    /// The function, constant or enum's member that the path names.
    fn symbol(&self, machine: &Machine<'_>, expr: &Expr) -> Option<Symbol> {
        let path = expr.path().filter(|path| machine.local(path[0]).is_none())?;
        crate::formula::symbol_of(self.scope, &path).filter(|(_, rest)| *rest == 0).map(|(symbol, _)| symbol)
    }

    fn builtin<'e>(&self, machine: &Machine<'_>, expr: &'e Expr) -> Option<(String, &'e [Expr])> {
        let Kind::Call(callee, positional, named) = &expr.kind else { return None };
        let path = callee
            .path()
            .filter(|path| machine.local(path[0]).is_none() && self.scope.resolve(path).is_none())?;
        named.is_empty().then(|| (path.join("."), positional.as_slice()))
    }

    fn name(&mut self, machine: &mut Machine<'_>, expr: &Expr) -> Symbolic {
        let path = expr.path().unwrap_or_default();
        if let Some(symbol) = self.symbol(machine, expr) {
            let is_constant = matches!(self.scope.resolve(&path), Some((_, Binding::Constant(_))));
            return match machine.world.meaning(&Reference::Symbol(symbol)) {
                Some(Meaning::Data { value, unread: 0 }) => machine.literal(value),
                // A constant that a compiler works out is lifted as the code that computes it.
                Some(Meaning::Routine { file, routine }) if is_constant => {
                    machine.enter(file, routine, Vec::new(), Vec::new())
                }
                _ => machine.escape(&format!("`{}` in the statement", expr.canonical())),
            };
        }
        match (&expr.kind, self.scope.resolve(&path)) {
            (Kind::Name(name), _) if let Some(value) = machine.local(name) => machine.assigned(value),
            (_, Some((length, Binding::Variable(at)))) if length == path.len() => self.inputs[*at].clone(),
            (_, None) if path.first() == Some(&"math") && machine.local("math").is_none() => {
                machine.literal(&claimant_grammar::constant(expr).unwrap_or(f64::NAN.into()))
            }
            (Kind::Attribute(owner, field), _) => {
                let operands = [self.value(machine, owner), Atom::Fixed(field.as_str().into()).into()];
                machine.apply(Operation::Index, &operands)
            }
            _ => machine.escape(&format!("`{}` in the statement", expr.canonical())),
        }
    }

    fn call(
        &mut self,
        machine: &mut Machine<'_>,
        expr: &Expr,
        callee: &Expr,
        positional: &[Expr],
        named: &Named,
        asserted: bool,
    ) -> Symbolic {
        if let Some(symbol) = self.symbol(machine, callee) {
            return self.call_code(machine, symbol, positional, named);
        }
        let builtin = self.builtin(machine, expr);
        match builtin.as_ref().map(|(name, given)| (name.as_str(), *given)) {
            Some(("implies", [premise, consequence])) => {
                let premise = self.holds(machine, premise, false);
                self.follows(machine, premise, consequence, asserted)
            }
            Some(("raises", [call, classes @ ..])) => self.raises(machine, call, classes.first()),
            Some((name, operands)) if let Some(operation) = function(name) => {
                let operands = self.values(machine, operands);
                machine.apply(operation, &operands)
            }
            _ => self.unsupported(machine, expr, &format!("`{}` in the statement", callee.canonical())),
        }
    }

    fn raises(&mut self, machine: &mut Machine<'_>, call: &Expr, classes: Option<&Expr>) -> Symbolic {
        let is_plain_call =
            matches!(&call.kind, Kind::Call(callee, ..) if self.symbol(machine, callee).is_some());
        let (guard, earlier) = (machine.guard(), self.calls.len());
        self.value(machine, call);
        let Some(made) = self.calls[earlier..].last().filter(|_| is_plain_call) else {
            machine.set_guard(guard);
            return machine.escape("`raises` of what is not a plain call");
        };
        let meets = |raise: &&Raise| {
            !raise.discards && classes.is_none_or(|classes| names_one_of(classes, &raise.types))
        };
        let met = machine.terms.any(made.raises.iter().filter(meets).map(|raise| raise.condition));
        let returned = machine.guard();
        let goes_on = machine.terms.or(returned, met);
        machine.set_guard(goes_on);
        Atom::Bool(met).into()
    }

    fn call_code(
        &mut self,
        machine: &mut Machine<'_>,
        symbol: Symbol,
        positional: &[Expr],
        named: &Named,
    ) -> Symbolic {
        let mut arguments = self.values(machine, positional);
        let mut keywords: Vec<_> = named
            .iter()
            .map(|(name, value)| (name.as_deref().unwrap_or("**"), self.value(machine, value)))
            .collect();
        let (reached, earlier, name) = (machine.guard(), machine.raises.len(), symbol.name.clone());
        let result = match machine.world.meaning(&Reference::Symbol(symbol)) {
            Some(Meaning::Routine { file, routine }) if routine.semantics == Semantics::Doubles => {
                let mut floats = FALSE;
                for argument in arguments.iter_mut().chain(keywords.iter_mut().map(|(_, value)| value)) {
                    *argument = map_numbers(machine, argument, &mut |machine, atom| {
                        pass_as_double(machine, atom, &mut floats)
                    });
                }
                let result = machine.enter(file, routine, arguments, keywords);
                map_numbers(machine, &result, &mut |machine, atom| take_from_double(machine, atom, floats))
            }
            Some(Meaning::Routine { file, routine }) => machine.enter(file, routine, arguments, keywords),
            _ => machine.escape(&format!("a call of `{name}`")),
        };
        self.calls.push(Made { reached, raises: machine.raises[earlier..].to_vec(), result: result.clone() });
        result
    }
}

/// Changes each number in the value. A sequence becomes a list, the only kind beside doubles.
fn map_numbers<'w>(
    machine: &mut Machine<'w>,
    value: &Symbolic,
    change: &mut dyn FnMut(&mut Machine<'w>, &Atom) -> Symbolic,
) -> Symbolic {
    machine.cases(value, &mut |machine, atom| match atom {
        Atom::Int(_) | Atom::Float(_) => change(machine, atom),
        Atom::Items(Container::Set, _) | Atom::Range(_) => machine.escape("passing a set or a range"),
        Atom::Items(_, items) => Atom::Items(
            Container::List,
            items.iter().map(|item| map_numbers(machine, item, change)).collect(),
        )
        .into(),
        Atom::Fields(fields) => Atom::Fields(
            fields.iter().map(|(key, value)| (key.clone(), map_numbers(machine, value, change))).collect(),
        )
        .into(),
        _ => atom.clone().into(),
    })
}

/// `floats` gathers the inputs on which a float goes into the call.
fn pass_as_double(machine: &mut Machine<'_>, atom: &Atom, floats: &mut Term) -> Symbolic {
    let Atom::Int(int) = *atom else {
        let here = machine.guard();
        *floats = machine.terms.or(*floats, here);
        return atom.clone().into();
    };
    let safe = machine.terms.is_within(int, MAX_SAFE_INTEGER);
    let is_unsafe = machine.terms.not(safe);
    machine.escape_if(is_unsafe, "an argument beyond the safe integers");
    Atom::Int(machine.confined(int)).into()
}

/// A result is an int when it is a safe integer and no float went into the call.
fn take_from_double(machine: &mut Machine<'_>, atom: &Atom, floats: Term) -> Symbolic {
    let (Atom::Int(number) | Atom::Float(number)) = *atom else { return atom.clone().into() };
    let here = machine.guard();
    let floats = if floats == here { TRUE } else { floats };
    let whole = if matches!(atom, Atom::Int(_)) { TRUE } else { machine.is_whole(number, true) };
    let (is_int, floor) = (machine.terms.and_not(whole, floats), machine.floor(number));
    let (int, float) = (machine.confined(floor), machine.terms.as_float(number));
    Symbolic::choose(is_int, Atom::Int(int).into(), Atom::Float(float).into(), &mut machine.terms)
}

/// Whether `A`, `(A, b.B)` or `A | B` names one of the classes.
fn names_one_of(classes: &Expr, types: &[String]) -> bool {
    match &classes.kind {
        Kind::Name(name) | Kind::Attribute(_, name) => types.contains(name),
        Kind::Tuple(_) | Kind::Binary(..) => {
            classes.kind.children().into_iter().any(|class| names_one_of(class, types))
        }
        _ => false,
    }
}

fn text_keys(entries: &[(Option<Expr>, Expr)]) -> Option<Vec<Value>> {
    let key = |(key, _): &(Option<Expr>, Expr)| match &key.as_ref()?.kind {
        Kind::Literal(text @ Value::Str(_)) => Some(text.clone()),
        _ => None,
    };
    entries.iter().map(key).collect()
}

fn arithmetic(operator: Binary) -> Option<Operation> {
    Some(match operator {
        Binary::Add => Operation::Add,
        Binary::Subtract => Operation::Subtract,
        Binary::Multiply => Operation::Multiply,
        Binary::Divide => Operation::Divide,
        Binary::FloorDivide => Operation::FloorDivide,
        Binary::Modulo => Operation::Modulo,
        Binary::Power => Operation::Power,
        Binary::ShiftLeft => Operation::ShiftLeft,
        Binary::ShiftRight => Operation::ShiftRight,
        Binary::BitAnd => Operation::BitAnd,
        Binary::BitOr => Operation::BitOr,
        Binary::BitXor | Binary::MatrixMultiply => return None,
    })
}

fn relation(comparison: Comparison) -> Relation {
    match comparison {
        Comparison::Equal => Relation::Equal,
        Comparison::NotEqual => Relation::NotEqual,
        Comparison::Less => Relation::Less,
        Comparison::LessOrEqual => Relation::LessOrEqual,
        Comparison::Greater => Relation::Greater,
        Comparison::GreaterOrEqual => Relation::GreaterOrEqual,
        Comparison::In => Relation::In,
        Comparison::NotIn => Relation::NotIn,
        Comparison::Is => Relation::Is,
        Comparison::IsNot => Relation::IsNot,
    }
}

fn function(name: &str) -> Option<Operation> {
    Some(match name {
        "abs" => Operation::Abs,
        "bool" => Operation::Truth,
        "divmod" => Operation::DivMod,
        "float" => Operation::ToFloat,
        "int" | "math.trunc" => Operation::Truncate,
        "len" => Operation::Length,
        "max" => Operation::Max,
        "min" => Operation::Min,
        "pow" => Operation::Power,
        "range" => Operation::Range,
        "round" => Operation::RoundHalfEven,
        "sum" => Operation::Sum,
        "math.ceil" => Operation::Ceil,
        "math.floor" => Operation::Floor,
        "math.isfinite" => Operation::IsFinite,
        "math.isnan" => Operation::IsNan,
        _ => return None,
    })
}
