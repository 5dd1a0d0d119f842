//! Reads a function's code, and gives each expression a type and a counterpart in the intermediate form.
//!
//! What is understood is pure. Anything else could be impure, or could change the type of a literal elsewhere, so
//! it casts doubt on the whole function, and the rest is read only for its branches.

use claimant_contract::{Code, Operation, Relation};
use claimant_syntax::Node;

use super::code::{after, and, binary, compare, int, member, none, panic_if, truth, unary};
use super::types::{Former, Inference, Integer, Ty};
use crate::model::{Program, Written};

const MAX_DEPTH: usize = 80;
/// The most statements, arms, alternatives or arguments in one place.
const MAX_WIDTH: usize = 300;

pub type Typed = (Code, Ty);
/// The error is what was not understood, as a noun phrase.
pub type Read<T = Typed> = Result<T, String>;

pub struct Body<'p> {
    pub program: &'p Program,
    pub module: usize,
    pub types: Inference,
    pub returns: Ty,
    /// The first thing that was not understood.
    pub obstacle: Option<String>,
    /// The constants that blocks define. They are held as locals, and no pattern may name one.
    pub constants: Vec<String>,
    /// Each name in scope, innermost last, with the local that stands for it.
    scope: Vec<(String, Typed)>,
    locals: usize,
    depth: usize,
}

pub fn part<'t>(node: Node<'t>, field: &str) -> Read<Node<'t>> {
    node.child(field).ok_or_else(|| named(node))
}

pub fn first(node: Node<'_>) -> Read<Node<'_>> {
    node.first_named().ok_or_else(|| named(node))
}

pub fn assigns(node: Node) -> bool {
    node.subtree().any(|it| it.kind().contains("assignment"))
}

/// The construct, as a noun phrase.
pub fn named(node: Node) -> String {
    let line = node.text().lines().next().unwrap_or_default();
    let is_whole = line.len() == node.text().len() && line.chars().count() <= 40;
    format!("`{}{}`", line.chars().take(40).collect::<String>().trim_end(), if is_whole { "" } else { "..." })
}

impl<'p> Body<'p> {
    pub fn new(program: &'p Program, module: usize) -> Self {
        let (types, obstacle, constants, scope) = Default::default();
        Self { program, module, types, returns: Ty::UNIT, obstacle, constants, scope, locals: 0, depth: 0 }
    }

    /// Does the reading twice: to infer types, and then with them known.
    pub fn twice(&mut self, read: impl Fn(&mut Self) -> Code) -> Code {
        self.scoped(&read);
        let met = self.types.solve();
        let code = self.scoped(&read);
        if self.types.met() != met {
            self.object("a type that cannot be inferred".into());
        }
        code
    }

    pub fn object(&mut self, what: String) -> Code {
        self.obstacle.get_or_insert_with(|| what.clone());
        Code::unsupported(what)
    }

    pub fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.len();
        let result = read(self);
        self.scope.truncate(outer);
        result
    }

    /// Does the reading one level down, if the code is not too large.
    pub fn nested<T>(&mut self, node: Node, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        if self.depth >= MAX_DEPTH || node.named_children().nth(MAX_WIDTH).is_some() {
            return Err("code that is too long or too deeply nested".into());
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    pub fn new_local(&mut self) -> String {
        self.locals += 1;
        self.locals.to_string()
    }

    pub fn declare(&mut self, name: &str, ty: Ty) -> String {
        let local = self.new_local();
        self.scope.push((name.to_owned(), (Code::Local(local.clone()), ty)));
        local
    }

    pub fn local(&self, name: &str) -> Option<Typed> {
        self.scope.iter().rev().find(|(its, _)| its == name).map(|(_, local)| local.clone())
    }

    /// Evaluates the operands once and in order, for code that may read each of them often.
    pub fn with(
        &mut self,
        operands: Vec<Code>,
        work: impl FnOnce(&mut Self, &[Code]) -> Read<Code>,
    ) -> Read<Code> {
        let (mut steps, mut held) = (Vec::new(), Vec::new());
        let are_all_simple = operands.iter().all(|it| matches!(it, Code::Literal(_) | Code::Local(_)));
        for operand in operands {
            if are_all_simple || matches!(operand, Code::Literal(_)) {
                held.push(operand);
            } else {
                let local = self.new_local();
                steps.push(Code::assign(&local, operand));
                held.push(Code::Local(local));
            }
        }
        let result = work(self, &held)?;
        Ok(if steps.is_empty() { result } else { Code::Block(steps.into_iter().chain([result]).collect()) })
    }

    /// Evaluates the value into a local of its own, which nothing else assigns.
    pub fn hold(&mut self, value: Code) -> (Code, Code) {
        let local = self.new_local();
        (Code::assign(&local, value), Code::Local(local))
    }

    pub fn unify(&mut self, a: &Ty, b: &Ty) {
        if !self.types.unify(a, b) {
            self.object("a conversion between types".into());
        }
    }

    pub fn any_type(&mut self) -> Ty {
        self.types.fresh(None)
    }

    pub fn written(&mut self, node: Node) -> Ty {
        let has_absolute_path = node.subtree().any(|it| it.kind() == "::" && it.previous().is_none());
        let ty =
            Ty::written(self.program, self.module, &Written::of(node).parsed).filter(|_| !has_absolute_path);
        ty.unwrap_or_else(|| {
            self.object(format!("the type {}", named(node)));
            self.any_type()
        })
    }

    /// Code that depends on a type. It is made in the second reading, when that is known.
    pub fn once_known(&mut self, ty: &Ty, make: impl FnOnce(&mut Self, Ty) -> Read<Code>) -> Code {
        if !self.types.is_solved {
            return Code::nothing();
        }
        make(self, self.types.known(ty)).unwrap_or_else(|what| self.object(what))
    }

    pub fn expression(&mut self, node: Node) -> Typed {
        self.nested(node, |body| body.read(node)).unwrap_or_else(|what| (self.object(what), self.any_type()))
    }

    pub fn expect(&mut self, node: Node, wanted: &Ty) -> Code {
        let (code, ty) = self.expression(node);
        self.unify(&ty, wanted);
        code
    }

    fn read(&mut self, node: Node) -> Read {
        let is_plain =
            |inner: Node| !matches!(inner.kind(), "label" | "attribute_item" | "inner_attribute_item");
        if let Some(extra) = node.children().find(|&inner| !is_plain(inner)) {
            return Err(named(extra));
        }
        Ok(match node.kind() {
            "integer_literal" | "float_literal" | "boolean_literal" | "string_literal" => {
                self.literal(node, false)?
            }
            "unit_expression" => (none(), Ty::UNIT),
            "identifier" | "scoped_identifier" => self.name(node)?,
            "parenthesized_expression" => self.expression(first(node)?),
            "block" => self.scoped(|body| body.block(node)),
            "unary_expression" => self.unary(node)?,
            "binary_expression" => self.binary(node)?,
            "type_cast_expression" => self.cast(node)?,
            "assignment_expression" | "compound_assignment_expr" => self.assignment(node)?,
            "call_expression" => self.call(node)?,
            "try_expression" => self.question_mark(node)?,
            "macro_invocation" => self.invocation(node)?,
            "tuple_expression" => {
                let (members, types) = node.named_children().map(|it| self.expression(it)).unzip();
                (Code::Tuple(members), Ty::Built(Former::Tuple, types))
            }
            "array_expression" if node.child("length").is_none() => {
                let item = self.any_type();
                let items = node.named_children().map(|it| self.expect(it, &item)).collect();
                (Code::List(items), Ty::Built(Former::Array, vec![item]))
            }
            "field_expression" => self.field(node)?,
            "index_expression" => self.index(node)?,
            "if_expression" => self.choice(node)?,
            "match_expression" => self.matching(node)?,
            // A `loop` that nothing breaks may have any type.
            "while_expression" | "loop_expression" | "for_expression" => {
                (after(self.scoped(|body| body.repetition(node))?, none()), self.any_type())
            }
            "return_expression" => {
                let returns = self.returns.clone();
                let value = node.first_named().map_or_else(none, |value| self.expect(value, &returns));
                (Code::Return(Box::new(value)), self.any_type())
            }
            "break_expression" if node.first_named().is_none() => (Code::Break, self.any_type()),
            "continue_expression" => (Code::Continue, self.any_type()),
            _ => return Err(named(node)),
        })
    }

    /// Without a last expression it is the unit or never ends, so it may have any type.
    fn block(&mut self, node: Node) -> Typed {
        let mut statements: Vec<_> = node.named_children().collect();
        let last = statements.pop_if(|last| !last.text().ends_with(';') && !last.kind().ends_with("_item"));
        let mut steps = self.constants_of(node).unwrap_or_else(|what| vec![self.object(what)]);
        for statement in statements {
            let step = match statement.kind() {
                "empty_statement" | "const_item" => continue,
                "let_declaration" => self.declaration(statement),
                "expression_statement" => first(statement).map(|inner| self.expression(inner).0),
                "macro_invocation" => Ok(self.expression(statement).0),
                _ => Err(named(statement)),
            };
            steps.push(step.unwrap_or_else(|what| self.object(what)));
        }
        let last =
            last.and_then(|it| if it.kind() == "expression_statement" { it.first_named() } else { Some(it) });
        let (value, ty) = match last {
            Some(last) => self.expression(last),
            None => (none(), self.any_type()),
        };
        (if steps.is_empty() { value } else { Code::Block(steps.into_iter().chain([value]).collect()) }, ty)
    }

    /// A constant is in scope in the whole of its block.
    fn constants_of(&mut self, block: Node) -> Read<Vec<Code>> {
        let mut declared = Vec::new();
        for constant in block.named_children().filter(|it| it.kind() == "const_item") {
            let (name, ty) = (part(constant, "name")?.text(), self.written(part(constant, "type")?));
            if name.starts_with("r#") || !name.is_ascii() {
                return Err(named(constant));
            }
            self.constants.push(name.to_owned());
            declared.push((self.declare(name, ty.clone()), part(constant, "value")?, ty));
        }
        Ok(declared
            .into_iter()
            .map(|(local, value, ty)| Code::assign(local, self.expect(value, &ty)))
            .collect())
    }

    fn declaration(&mut self, node: Node) -> Read<Code> {
        let ty = match node.child("type") {
            Some(written) => self.written(written),
            None => self.any_type(),
        };
        let pattern = part(node, "pattern")?;
        let Some(value) = node.child("value") else {
            self.binding(pattern, &ty)?;
            return Ok(Code::nothing());
        };
        let value = self.expect(value, &ty);
        let otherwise = node.child("alternative").map(|it| self.expression(it).0);
        if otherwise.is_none() && pattern.kind() == "identifier" {
            return Ok(Code::assign(self.binding(pattern, &ty)?, value));
        }
        let matches = self.test(pattern, value, &ty)?;
        Ok(otherwise.map_or(matches.clone(), |otherwise| Code::branch(matches, none(), otherwise)))
    }

    fn field(&mut self, node: Node) -> Read {
        let (tuple, ty) = self.expression(part(node, "value")?);
        match (self.types.known(&ty), part(node, "field")?.text().parse::<usize>()) {
            (Ty::Built(Former::Tuple, members), Ok(at)) if at < members.len() => {
                Ok((member(&tuple, at), members[at].clone()))
            }
            _ => Err(named(node)),
        }
    }

    fn index(&mut self, node: Node) -> Read {
        let [owner, key] = node.named_children().collect::<Vec<_>>()[..] else { return Err(named(node)) };
        // The array is read after its index.
        if assigns(key) {
            return Err("an index that assigns".into());
        }
        let (array, ty) = self.operand(owner)?;
        let Ty::Built(Former::Array, item) = self.types.known(&ty) else { return Err(named(node)) };
        let position = self.expect(key, &Ty::Int(Integer::USIZE));
        let code = self.with(vec![array, position], |_, held| {
            let is_beyond = compare(&held[1], Relation::GreaterOrEqual, &unary(Operation::Length, &held[0]));
            Ok(panic_if(is_beyond, binary(&held[0], Operation::Index, &held[1])))
        })?;
        Ok((code, item[0].clone()))
    }

    /// What an operator follows. The compiler may end a statement after a block where the parser here goes on.
    pub fn operand(&mut self, node: Node) -> Read {
        if node.text().ends_with('}') {
            return Err(format!("an operator after {}", named(node)));
        }
        Ok(self.expression(node))
    }

    /// A condition, whose patterns bind names in the present scope.
    pub fn condition(&mut self, node: Node) -> Read<Code> {
        match node.kind() {
            "let_condition" => {
                let (value, ty) = self.expression(part(node, "value")?);
                self.test(part(node, "pattern")?, value, &ty)
            }
            "let_chain" => self.nested(node, |body| {
                let mut links = node.named_children();
                links.try_fold(truth(true), |all, link| Ok(and(all, body.condition(link)?)))
            }),
            _ => Ok(self.expect(node, &Ty::Bool)),
        }
    }

    fn choice(&mut self, node: Node) -> Read {
        let (condition, (then, ty)) = self.scoped(|body| {
            Read::Ok((body.condition(part(node, "condition")?)?, body.expression(part(node, "consequence")?)))
        })?;
        let otherwise = match node.child("alternative") {
            Some(clause) => self.expect(first(clause)?, &ty),
            None => {
                self.unify(&ty, &Ty::UNIT);
                none()
            }
        };
        Ok((Code::branch(condition, then, otherwise), ty))
    }

    fn repetition(&mut self, node: Node) -> Read<Code> {
        let condition = match node.kind() {
            "while_expression" => self.condition(part(node, "condition")?)?,
            "loop_expression" => truth(true),
            _ => {
                let (items, item) = self.items(part(node, "value")?)?;
                let local = self.new_local();
                let bound = self.test(part(node, "pattern")?, Code::Local(local.clone()), &item)?;
                let turn = after(bound, self.expression(part(node, "body")?).0);
                return Ok(Code::Each(local, Box::new([items, turn])));
            }
        };
        Ok(Code::While(Box::new([condition, self.expression(part(node, "body")?).0, Code::nothing()])))
    }

    /// What a `for` runs over, and the type of each item.
    fn items(&mut self, node: Node) -> Read {
        if let Ok((start, end, is_inclusive, ty)) = self.range(node) {
            let stop = binary(&end, Operation::Add, &int(u8::from(is_inclusive)));
            return Ok((binary(&start, Operation::Range, &stop), ty));
        }
        let (array, ty) = self.expression(node);
        match self.types.known(&ty) {
            Ty::Built(Former::Array, item) => Ok((array, item[0].clone())),
            _ => Err(format!("a loop over {}", named(node))),
        }
    }

    /// The two ends of a range, whether the second belongs, and their type.
    pub fn range(&mut self, mut node: Node) -> Read<(Code, Code, bool, Ty)> {
        while node.kind() == "parenthesized_expression" {
            node = first(node)?;
        }
        let ("range_expression", &[start, end]) =
            (node.kind(), &node.named_children().collect::<Vec<_>>()[..])
        else {
            return Err(named(node));
        };
        let (start, ty) = self.expression(start);
        Ok((start, self.expect(end, &ty), node.has("..="), ty))
    }
}
