//! A function's body as intermediate code.

use claimant_contract::{Code, Formal, Operation, Passing, Relation, Routine, Semantics, Value};
use claimant_syntax::Node;

use super::scopes::Locals;
use super::uses::is_too_deep;
use crate::syntax::literals;

/// No identifier is spelt like this.
const HELD: &str = "<value>";

pub fn routine(function: Node) -> Routine {
    let mut routine = Routine {
        semantics: Semantics::Portable,
        parameters: Vec::new(),
        body: Code::unsupported("deep nesting"),
    };
    if is_too_deep(function) {
        return routine;
    }
    let lifter = Lifter { locals: Locals::of(function) };
    routine.parameters = lifter.parameters(function);
    routine.body = lifter.field(function, "body");
    if function.subtree().any(|node| node.kind() == "yield") {
        routine.body = Code::Unsupported("a generator".to_owned(), vec![routine.body]);
    }
    routine
}

struct Lifter<'a> {
    locals: Locals<'a>,
}

impl<'a> Lifter<'a> {
    fn parameters(&self, function: Node<'a>) -> Vec<Formal> {
        let (mut formals, mut passing) = (Vec::<Formal>::new(), Passing::Either);
        for parameter in function.child("parameters").into_iter().flat_map(Node::named_children) {
            let name = parameter.subtree().find(|part| part.kind() == "identifier");
            let Some(name) = name.map(|name| name.text().to_owned()) else {
                match parameter.kind() {
                    "positional_separator" => {
                        formals.iter_mut().for_each(|formal| formal.passing = Passing::Positional)
                    }
                    _ => passing = Passing::Keyword,
                }
                continue;
            };
            let default = parameter.child("value").map(|value| self.code(value));
            formals.push(Formal {
                name,
                passing: if parameter.text().starts_with('*') { Passing::Rest } else { passing },
                default,
            });
        }
        formals
    }

    fn field(&self, node: Node<'a>, field: &str) -> Code {
        node.child(field).map_or_else(|| Code::unsupported("a syntax error"), |child| self.code(child))
    }

    fn parts(&self, node: Node<'a>) -> Vec<Code> {
        node.named_children().map(|part| self.code(part)).collect()
    }

    fn code(&self, node: Node<'a>) -> Code {
        self.statement(node).or_else(|| self.expression(node)).unwrap_or_else(|| {
            let construct = match node.kind() {
                "string" | "concatenated_string" => "building a string".to_owned(),
                "attribute" => "an attribute".to_owned(),
                "call" => "a call of a method or a local function".to_owned(),
                kind if kind.ends_with("_statement") => {
                    format!("this use of `{}`", kind.trim_end_matches("_statement"))
                }
                kind => format!("the {}", kind.replace('_', " ")),
            };
            let is_scope = matches!(node.kind(), "function_definition" | "lambda");
            Code::Unsupported(construct, if is_scope { Vec::new() } else { self.parts(node) })
        })
    }

    fn statement(&self, node: Node<'a>) -> Option<Code> {
        Some(match node.kind() {
            "expression_statement" if node.children().all(|part| literals::value(part).is_some()) => {
                Code::nothing()
            }
            "block" | "expression_statement" | "pass_statement" => Code::Block(self.parts(node)),
            "break_statement" => Code::Break,
            "continue_statement" => Code::Continue,
            "return_statement" => {
                Code::Return(Box::new(self.parts(node).pop().unwrap_or(Code::Literal(Value::None))))
            }
            "assignment" if node.child("right").is_none() => Code::nothing(),
            "assignment" => self.assign(node.child("left")?, self.field(node, "right"))?,
            "augmented_assignment" => {
                let operation = operation(node.child("operator")?.text().strip_suffix('=')?)?;
                self.assign(
                    node.child("left")?,
                    Code::Apply(operation, vec![self.field(node, "left"), self.field(node, "right")]),
                )?
            }
            "if_statement" => {
                let clauses: Vec<_> = [node]
                    .into_iter()
                    .chain(node.children().filter(|it| it.field() == "alternative"))
                    .collect();
                (clauses.len() <= 100).then_some(clauses)?.into_iter().rev().fold(
                    Code::nothing(),
                    |otherwise, clause| match clause.kind() {
                        "else_clause" => self.field(clause, "body"),
                        _ => Code::branch(
                            self.field(clause, "condition"),
                            self.field(clause, "consequence"),
                            otherwise,
                        ),
                    },
                )
            }
            "while_statement" if node.child("alternative").is_none() => Code::While(Box::new([
                self.field(node, "condition"),
                self.field(node, "body"),
                Code::nothing(),
            ])),
            "for_statement" if node.child("alternative").is_none() => {
                let body = vec![
                    self.assign(node.child("left")?, Code::Local(HELD.to_owned()))?,
                    self.field(node, "body"),
                ];
                Code::Each(HELD.to_owned(), Box::new([self.field(node, "right"), Code::Block(body)]))
            }
            "assert_statement" => {
                let mut parts = node.named_children();
                let condition = self.code(parts.next()?);
                let message = parts.map(|message| self.message(message, false)).collect();
                Code::branch(
                    condition,
                    Code::nothing(),
                    Code::Raise(vec!["AssertionError".to_owned()], message),
                )
            }
            "raise_statement" if node.child("cause").is_none() => self.raise(node.first_named()?)?,
            "match_statement" => self.matching(node)?,
            _ => return None,
        })
    }

    /// Its value is the one assigned, so that assignments can be chained.
    fn assign(&self, target: Node<'a>, value: Code) -> Option<Code> {
        let name = |node: Node<'a>| {
            (node.kind() == "identifier" && self.locals.holds(node)).then(|| node.text().to_owned())
        };
        let is_sequence = target.kind() == "list_pattern"
            || (matches!(target.kind(), "pattern_list" | "tuple_pattern") && target.has(","));
        if is_sequence && target.parent().is_none_or(|it| it.parent_kind() != "assignment") {
            return Some(Code::Unpack(
                target.named_children().map(name).collect::<Option<_>>()?,
                Box::new(value),
            ));
        }
        Some(Code::assign(name(target)?, value))
    }

    fn raise(&self, error: Node<'a>) -> Option<Code> {
        let class = self.locals.global_path(error.child("function").unwrap_or(error))?;
        let arguments = error.child("arguments").into_iter().flat_map(Node::named_children);
        let operands = arguments.map(|argument| self.message(argument, class == ["ValueError"])).collect();
        Some(Code::Raise(class, operands))
    }

    /// Formatting can fail, but on a number only with a `ValueError`, which may be what is being raised anyway.
    fn message(&self, node: Node<'a>, is_value_error: bool) -> Code {
        if !matches!(node.kind(), "string" | "concatenated_string") {
            return self.code(node);
        }
        let fields = node.subtree().filter(|part| part.kind() == "interpolation").map(|field| {
            let value = self.field(field, "expression");
            match field.child_of_kind("format_specifier") {
                None => value,
                Some(format)
                    if is_value_error && format.first_named().is_none() && !format.text().ends_with('c') =>
                {
                    Code::Apply(Operation::ToFloat, vec![value])
                }
                Some(_) => Code::unsupported("a format specification"),
            }
        });
        if is_value_error {
            Code::Block(fields.collect())
        } else {
            Code::Apply(Operation::Spell, fields.collect())
        }
    }

    fn matching(&self, node: Node<'a>) -> Option<Code> {
        let held = format!("{HELD} {}", node.span().line);
        let clauses: Vec<_> = node.child("body")?.named_children().collect();
        let mut code = Code::nothing();
        for clause in (clauses.len() <= 100 && !node.has(",")).then_some(clauses)?.into_iter().rev() {
            let mut test =
                self.pattern(clause.child_of_kind("case_pattern").filter(|_| !clause.has(","))?, &held)?;
            if let Some(guard) = clause.child("guard") {
                test = Code::And(Box::new([test, self.code(guard.first_named()?)]));
            }
            code = Code::branch(test, self.field(clause, "consequence"), code);
        }
        Some(Code::Block(vec![Code::assign(held, self.field(node, "subject")), code]))
    }

    /// Only `_`, and alternatives that are literals or dotted names.
    fn pattern(&self, pattern: Node<'a>, subject: &str) -> Option<Code> {
        if pattern.text() == "_" {
            return Some(Code::Literal(true.into()));
        }
        let group = pattern.child_of_kind("union_pattern").unwrap_or(pattern);
        let tests = group.named_children().take(100).map(|literal| {
            let (relation, mut value) = match literal.kind() {
                "none" | "true" | "false" => (Relation::Is, self.code(literal)),
                "dotted_name" if literal.has(".") => {
                    (Relation::Equal, Code::Global(self.locals.global_path(literal)?))
                }
                _ => (Relation::Equal, Code::Literal(literals::value(literal)?)),
            };
            if literal.previous().is_some_and(|sign| sign.kind() == "-") {
                value = Code::Apply(Operation::Negate, vec![value]);
            }
            Some(Code::compare(Code::Local(subject.to_owned()), relation, value))
        });
        let tests = tests.collect::<Option<Vec<_>>>().filter(|tests| tests.len() < 100 && !group.has("_"))?;
        tests.into_iter().reduce(|earlier, test| Code::Or(Box::new([earlier, test])))
    }

    fn expression(&self, node: Node<'a>) -> Option<Code> {
        let operator = || Some(node.child("operator")?.text());
        Some(match node.kind() {
            "none" => Code::Literal(Value::None),
            "true" | "false" => Code::Literal((node.kind() == "true").into()),
            "identifier" if self.locals.holds(node) => Code::Local(node.text().to_owned()),
            "identifier" | "attribute" => Code::Global(self.locals.global_path(node)?),
            "parenthesized_expression" => self.code(node.first_named()?),
            "tuple" | "expression_list" => Code::Tuple(self.parts(node)),
            "list" => Code::List(self.parts(node)),
            "set"
                if node.previous().is_some_and(|it| matches!(it.kind(), "in" | "not in"))
                    && node.next().is_none() =>
            {
                Code::Literal(Value::Set(node.named_children().map(literals::value).collect::<Option<_>>()?))
            }
            "dictionary" => {
                let key = |pair: Node| {
                    literals::value(pair.child("key")?).filter(|key| !matches!(key, Value::Float(_)))
                };
                Code::Record(
                    node.named_children()
                        .map(|pair| Some((key(pair)?, self.field(pair, "value"))))
                        .collect::<Option<_>>()?,
                )
            }
            "subscript" if !node.has(",") => Code::Apply(Operation::Index, self.parts(node)),
            "not_operator" => Code::Apply(Operation::Not, self.parts(node)),
            "unary_operator" if operator()? == "-" => Code::Apply(Operation::Negate, self.parts(node)),
            "unary_operator" if operator()? == "+" => Code::Apply(Operation::Plus, self.parts(node)),
            "binary_operator" => Code::Apply(operation(operator()?)?, self.parts(node)),
            "boolean_operator" if operator()? == "and" => Code::And(self.parts(node).try_into().ok()?),
            "boolean_operator" => Code::Or(self.parts(node).try_into().ok()?),
            "conditional_expression"
                if !node.named_children().any(|part| part.kind() == "named_expression") =>
            {
                let [then, condition, otherwise] = self.parts(node).try_into().ok()?;
                Code::branch(condition, then, otherwise)
            }
            "named_expression" if node.parent_kind() != "conditional_expression" => {
                self.assign(node.child("name")?, self.field(node, "value"))?
            }
            "comparison_operator" => {
                let mut operands = self.parts(node).into_iter();
                let relations = node
                    .children()
                    .filter(|part| !part.is_named())
                    .map(|operator| Relation::spelt(operator.kind()));
                Code::Compare(
                    Box::new(operands.next()?),
                    relations.collect::<Option<Vec<_>>>()?.into_iter().zip(operands).collect(),
                )
            }
            "call" => self.call(node)?,
            _ => Code::Literal(literals::value(node)?),
        })
    }

    fn call(&self, node: Node<'a>) -> Option<Code> {
        let callee = self.locals.global_path(node.child("function")?)?;
        let list = node.child("arguments")?;
        let given: Vec<_> =
            if list.kind() == "argument_list" { list.named_children().collect() } else { vec![list] };
        let (mut arguments, mut keywords) = (Vec::new(), Vec::new());
        for argument in given {
            match argument.child("name").filter(|_| argument.kind() == "keyword_argument") {
                Some(name) => keywords.push((name.text().to_owned(), self.field(argument, "value"))),
                None => arguments.push(self.code(argument)),
            }
        }
        Some(Code::Call { callee, arguments, keywords })
    }
}

fn operation(operator: &str) -> Option<Operation> {
    Some(match operator {
        "+" => Operation::Add,
        "-" => Operation::Subtract,
        "*" => Operation::Multiply,
        "/" => Operation::Divide,
        "//" => Operation::FloorDivide,
        "%" => Operation::Modulo,
        "**" => Operation::Power,
        "<<" => Operation::ShiftLeft,
        ">>" => Operation::ShiftRight,
        "&" => Operation::BitAnd,
        "|" => Operation::BitOr,
        _ => return None,
    })
}
