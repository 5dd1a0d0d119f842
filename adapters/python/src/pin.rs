//! Tests in Python of what a call does today.

mod spelling;

use std::collections::BTreeSet;

use claimant_contract::{Equality, Raised, Value};
use claimant_grammar::equals;
use claimant_syntax::pin::{
    Assertion, Fact, MARK, Need, PREFACE, Pinner, Style, Test, WrittenCall, after_imports, indented, unused,
};
use claimant_syntax::{Language, Node};

use self::spelling::Speller;
use crate::PythonSyntax;
use crate::syntax::literals;

const BUILTIN_ERRORS: &str = "ArithmeticError AssertionError AttributeError BaseException Exception IndexError \
    KeyError LookupError NotImplementedError OSError OverflowError RecursionError RuntimeError StopIteration \
    TypeError UnicodeDecodeError UnicodeEncodeError UnicodeError ValueError ZeroDivisionError";
/// A longer `repr` may have been cut.
const MAX_REPR: usize = 100;

pub struct PythonPinner;

fn is_unittest(style: &Style<'_>) -> bool {
    let only_has_cases = style.sample.contains("TestCase") && !style.sample.contains("pytest");
    style.framework == Some("unittest") || (style.model.is_some() && only_has_cases)
}

fn indent<'a>(style: &Style<'a>) -> &'a str {
    style.indent.unwrap_or("    ")
}

impl Pinner for PythonPinner {
    fn literal(&self, node: Node<'_>) -> Option<Value> {
        let items = || node.named_children().map(|item| self.literal(item)).collect::<Option<_>>();
        let entry = |pair: Node<'_>| self.literal(pair.child("key")?).zip(self.literal(pair.child("value")?));
        match node.kind() {
            "true" | "false" => Some((node.kind() == "true").into()),
            "none" => Some(Value::None),
            "list" => items().map(Value::List),
            "tuple" => items().map(Value::Tuple),
            "set" => items().map(Value::Set),
            "dictionary" => node.named_children().map(entry).collect::<Option<_>>().map(Value::Dict),
            "unary_operator" if node.text().starts_with('-') => match literals::value(node.first_named()?)? {
                Value::Int(int) => Some(Value::Int(-int)),
                Value::Float(float) => Some((-float.0).into()),
                _ => None,
            },
            _ => literals::value(node),
        }
    }

    fn call<'t>(&self, node: Node<'t>) -> Option<WrittenCall<'t>> {
        let callee = node.child("function")?;
        let argument = |given: Node<'t>| match (given.kind(), given.child("name").zip(given.child("value"))) {
            ("keyword_argument", Some((name, value))) => (Some(name.text()), value),
            _ => (None, given),
        };
        let arguments = node.child("arguments")?.named_children().map(argument).collect();
        Some(WrittenCall { name: callee.child("attribute").unwrap_or(callee).text(), arguments })
    }

    fn spell(&self, value: &Value, style: &Style<'_>) -> Option<String> {
        Speller { style, needs: BTreeSet::new() }.value(value)
    }

    fn assertion(&self, fact: &Fact<'_>, style: &Style<'_>) -> Option<Assertion> {
        let mut speller = Speller { style, needs: BTreeSet::new() };
        let (steps, seen) = speller.observation(fact)?;
        let code = match fact.original {
            Ok(value) => steps + &returning(&mut speller, seen, value, fact.other.and_then(Result::ok))?,
            Err(raised) => {
                raising(&mut speller, if steps.is_empty() { &seen } else { &steps }, raised, fact)?
            }
        };
        Some(Assertion { code, needs: speller.needs })
    }

    fn file(&self, style: &Style<'_>) -> String {
        let module = style.index.module_of(style.subject).unwrap_or_default().replace(['.', '-'], "_");
        let model = style.model.unwrap_or("tests/test_");
        let folder = &model[..model.rfind('/').map_or(0, |slash| slash + 1)];
        let name = match model.ends_with("_test.py") {
            true => format!("{module}_{MARK}_test.py"),
            false => format!("test_{module}_{MARK}.py"),
        };
        style.place(&crate::PythonSyntax, folder, &name)
    }

    fn extend(&self, text: &str, tests: &[Test<'_>], style: &Style<'_>) -> String {
        let mut needs: BTreeSet<_> = tests.iter().flat_map(|test| test.assertion.needs.clone()).collect();
        needs.extend(is_unittest(style).then(|| Need::Module("unittest".into())));
        let mut text = match PythonSyntax.parse("", text).filter(|_| !text.trim().is_empty()) {
            Some(tree) => {
                let bound: Vec<_> =
                    PythonSyntax.index("", text).imports.into_iter().flat_map(|it| it.local).collect();
                needs.retain(|(Need::Module(local) | Need::Name { local, .. })| !bound.contains(local));
                let is_import = |it: Node<'_>| {
                    it.kind().contains("import") || it.first_named().is_some_and(|it| it.kind() == "string")
                };
                after_imports(text, tree.root(), is_import, &imports(&needs, style)).trim_end().to_owned()
                    + "\n"
            }
            None => format!("# {PREFACE}\n\n{}", imports(&needs, style)),
        };
        let step = indent(style);
        if is_unittest(style) {
            let class = unused(&text, |nth| {
                format!("class TestPinned{}(", if nth > 1 { nth.to_string() } else { String::new() })
            });
            text += &format!("\n\n{class}unittest.TestCase):");
        }
        for Test { subject, assertion } in tests {
            let head =
                unused(&text, |nth| format!("def test_{}_{nth}(", subject.replace('.', "_").to_lowercase()));
            let body = indented(&assertion.code, step);
            text += &match is_unittest(style) {
                true => format!("\n{}", indented(&format!("{head}self):\n{body}"), step)),
                false => format!("\n\n{head}):\n{body}"),
            };
        }
        text
    }
}

fn imports(needs: &BTreeSet<Need>, style: &Style<'_>) -> String {
    let needs: Vec<_> = needs.iter().collect();
    let same_line = |a: &&Need, b: &&Need| matches!((a, b), (Need::Name { file, .. }, Need::Name { file: other, .. }) if file == other);
    let line = |needs: &[&Need]| match needs[0] {
        Need::Module(module) => format!("import {module}\n"),
        Need::Name { file, .. } => {
            let names =
                needs.iter().map(|(Need::Module(name) | Need::Name { local: name, .. })| name.as_str());
            let module = style.index.module_of(file).unwrap_or_default();
            format!("from {module} import {}\n", names.collect::<Vec<_>>().join(", "))
        }
    };
    needs.chunk_by(same_line).map(line).collect()
}

fn equality(style: &Style<'_>, seen: &str, expected: &str) -> String {
    match (is_unittest(style), matches!(expected, "None" | "True" | "False")) {
        (true, true) => format!("self.assertIs({seen}, {expected})"),
        (true, false) => format!("self.assertEqual({seen}, {expected})"),
        (false, true) => format!("assert {seen} is {expected}"),
        (false, false) => format!("assert {seen} == {expected}"),
    }
}

/// `==` takes `1` for `1.0` and `0.0` for `-0.0`, and NaN for nothing. There, what is compared is the `repr`.
fn returning(
    speller: &mut Speller<'_>,
    seen: String,
    value: &Value,
    other: Option<&Value>,
) -> Option<String> {
    let (seen, value, other) = speller.drained(seen, value, other);
    let has = |value: &Value, test: fn(&Value) -> bool| value.any(&mut |part| test(part));
    let text = match value.bare() {
        Value::Object(object) if object.equality != Equality::Singleton => {
            let is_other = !matches!(other, Some(Value::Object(other)) if other.text == object.text);
            (is_other && !object.text.contains('<') && object.text.len() < MAX_REPR)
                .then(|| object.text.clone())?
        }
        Value::None | Value::Bool(_) => return Some(equality(speller.style, &seen, &speller.value(value)?)),
        _ if equals(value, value)
            && !has(value, is_nan)
            && other.is_none_or(|other| !equals(value, other)) =>
        {
            return Some(equality(speller.style, &seen, &speller.value(value)?));
        }
        _ if has(value, lacks_plain_repr) => return None,
        _ => Some(claimant_grammar::repr(value))
            .filter(|it| other.map(claimant_grammar::repr).as_ref() != Some(it))?,
    };
    Some(equality(speller.style, &format!("repr({seen})"), &speller.value(&text.as_str().into())?))
}

fn is_nan(value: &Value) -> bool {
    match value {
        Value::Float(float) => float.0.is_nan(),
        Value::Complex(real, imaginary) => real.0.is_nan() || imaginary.0.is_nan(),
        Value::Decimal(spelling) => spelling.contains("NaN"),
        _ => false,
    }
}

fn lacks_plain_repr(value: &Value) -> bool {
    matches!(value, Value::Set(_) | Value::As(_) | Value::Object(_))
}

/// The message is pinned only where the class does not tell the two apart.
fn raising(speller: &mut Speller<'_>, steps: &str, raised: &Raised, fact: &Fact<'_>) -> Option<String> {
    let style = speller.style;
    let class = raised.types.iter().find_map(|name| match style.class(name) {
        Some(class) => speller.name(&class),
        None => BUILTIN_ERRORS.split(' ').any(|it| it == name).then(|| name.clone()),
    })?;
    let alike = fact.other.and_then(Result::err).filter(|other| other.types.contains(&class));
    let (context, error) = match is_unittest(style) {
        true => ("self.assertRaises", "raised.exception"),
        false => ("pytest.raises", "raised.value"),
    };
    speller.needs.extend((!is_unittest(style)).then(|| Need::Module("pytest".into())));
    let steps = indented(steps, indent(style));
    match alike {
        None => Some(format!("with {context}({class}):\n{}", steps.trim_end())),
        Some(other) if other.message == raised.message => None,
        Some(_) => {
            let said =
                equality(style, &format!("str({error})"), &speller.value(&raised.message.as_str().into())?);
            Some(format!("with {context}({class}) as raised:\n{steps}{said}"))
        }
    }
}
