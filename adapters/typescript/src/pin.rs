//! Tests in TypeScript and JavaScript of what a call does today.

mod imports;
mod spelling;

use std::collections::BTreeSet;

use claimant_contract::{Raised, Value};
use claimant_syntax::pin::{
    Assertion, Fact, MARK, PREFACE, Pinner, Style, Test, WrittenCall, after_imports, indented, unused,
};
use claimant_syntax::{Language, Node};

use self::spelling::Speller;
use crate::TypeScriptSyntax;
use crate::syntax::literals;

const BUILTIN_ERRORS: [&str; 6] =
    ["Error", "EvalError", "RangeError", "SyntaxError", "TypeError", "URIError"];

pub struct TypeScriptPinner;

#[derive(Clone, Copy, PartialEq)]
enum Framework {
    Vitest,
    Jest,
    Node,
}

impl Framework {
    fn of(style: &Style<'_>) -> Self {
        let uses = |name: &str| style.model.is_some() && style.sample.contains(name);
        match style.framework {
            Some("vitest") => Self::Vitest,
            Some("jest") => Self::Jest,
            None if uses("vitest") => Self::Vitest,
            None if uses("expect(") => Self::Jest,
            _ => Self::Node,
        }
    }
}

/// What ends a statement.
fn terminator(style: &Style<'_>) -> &'static str {
    if style.sample.lines().any(|line| line.ends_with(';')) { ";" } else { "" }
}

impl Pinner for TypeScriptPinner {
    fn literal(&self, node: Node<'_>) -> Option<Value> {
        let entry = |pair: Node<'_>| {
            Some((literals::key(pair.child("key")?)?.as_str().into(), self.literal(pair.child("value")?)?))
        };
        match node.kind() {
            "true" | "false" => Some((node.kind() == "true").into()),
            "null" => Some(Value::None),
            "undefined" => Some(Value::Undefined),
            "array" => {
                node.named_children().map(|item| self.literal(item)).collect::<Option<_>>().map(Value::List)
            }
            "object" => node.named_children().map(entry).collect::<Option<_>>().map(Value::Dict),
            "unary_expression" if node.text().starts_with('-') => match literals::value(node.first_named()?)?
            {
                Value::Int(int) => Some(Value::Int(-int)),
                Value::Float(float) => Some((-float.0).into()),
                _ => None,
            },
            _ => literals::value(node),
        }
    }

    fn call<'t>(&self, node: Node<'t>) -> Option<WrittenCall<'t>> {
        let callee = node.child("function").or_else(|| node.child("constructor"))?;
        let arguments = node.child("arguments")?.named_children().map(|given| (None, given)).collect();
        Some(WrittenCall { name: callee.child("property").unwrap_or(callee).text(), arguments })
    }

    fn infers_types(&self, file: &str) -> bool {
        file.ends_with("ts") || file.ends_with("tsx")
    }

    fn spell(&self, value: &Value, style: &Style<'_>) -> Option<String> {
        Speller { style, needs: BTreeSet::new() }.value(value)
    }

    fn assertion(&self, fact: &Fact<'_>, style: &Style<'_>) -> Option<Assertion> {
        let mut speller = Speller { style, needs: BTreeSet::new() };
        let (mut steps, seen) = speller.observation(fact)?;
        let last = match fact.original {
            Ok(value) => returning(&mut speller, seen, value, fact.other.and_then(Result::ok))?,
            Err(raised) => {
                let made = steps.pop().unwrap_or(seen);
                raising(&mut speller, &made, raised, fact.other.and_then(Result::err))?
            }
        };
        let lines: Vec<_> = steps.into_iter().chain([last]).map(|line| line + terminator(style)).collect();
        Some(Assertion { code: lines.join("\n"), needs: speller.needs })
    }

    fn file(&self, style: &Style<'_>) -> String {
        let module = style.index.module_of(style.subject).unwrap_or_default().replace('.', "-");
        let like = style.model.unwrap_or(style.subject);
        let name = &like[folder_of(like).len()..];
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, "js"));
        let kind = if stem.ends_with(".spec") { "spec" } else { "test" };
        style.place(
            &TypeScriptSyntax,
            &folder_for(style, like),
            &format!("{module}.{MARK}.{kind}.{extension}"),
        )
    }

    fn extend(&self, text: &str, tests: &[Test<'_>], style: &Style<'_>) -> String {
        let file = self.file(style);
        let bound: Vec<_> =
            TypeScriptSyntax.index(&file, text).imports.into_iter().flat_map(|it| it.local).collect();
        let needs = tests.iter().flat_map(|test| &test.assertion.needs).collect();
        let imports = imports::lines(&file, &needs, &bound, style);
        let mut text = match TypeScriptSyntax.parse(&file, text).filter(|_| !text.trim().is_empty()) {
            Some(tree) => {
                let is_import =
                    |it: Node<'_>| it.kind() == "import_statement" || it.text().contains("require(");
                after_imports(text, tree.root(), is_import, &imports).trim_end().to_owned() + "\n"
            }
            None => format!("// {PREFACE}\n\n{imports}"),
        };
        let quote = style.quote;
        for Test { subject, assertion } in tests {
            let title = unused(&text, |nth| format!("{quote}{subject} does as it did, case {nth}{quote}"));
            let is_async = if assertion.code.contains("await ") { "async " } else { "" };
            let body = indented(&assertion.code, style.indent.unwrap_or("  "));
            text += &format!("\ntest({title}, {is_async}() => {{\n{body}}}){}\n", terminator(style));
        }
        text
    }
}

/// With its slash.
fn folder_of(file: &str) -> &str {
    &file[..file.rfind('/').map_or(0, |slash| slash + 1)]
}

/// The model's folder, unless the model stands by other sources: then the same place by the subject.
fn folder_for(style: &Style<'_>, model: &str) -> String {
    let (folder, own) = (folder_of(model), folder_of(style.subject));
    let home = folder.find("__tests__/").map_or(folder, |at| &folder[..at]);
    let mut files = style.index.sources(TypeScriptSyntax.name()).map(|(file, _)| file);
    let is_by_others = !own.starts_with(home)
        && files.any(|file| folder_of(file) == home && !TypeScriptSyntax.is_test(file));
    match (is_by_others, home == folder) {
        (false, _) => folder.to_owned(),
        (true, true) => own.to_owned(),
        (true, false) => format!("{own}__tests__/"),
    }
}

fn returning(
    speller: &mut Speller<'_>,
    seen: String,
    value: &Value,
    other: Option<&Value>,
) -> Option<String> {
    let (seen, value) = spelling::drained(seen, value)?;
    // Objects are equal whatever the order of their keys.
    (!other.is_some_and(|other| spelling::unordered(other) == spelling::unordered(value))).then_some(())?;
    let is_primitive = value.has_flavor("bigint")
        || !matches!(
            value,
            Value::List(_)
                | Value::Set(_)
                | Value::Dict(_)
                | Value::Bytes(_)
                | Value::DateTime(..)
                | Value::As(_)
                | Value::Object(_)
        );
    let expected = speller.value(value)?;
    Some(match (Framework::of(speller.style), is_primitive) {
        (Framework::Node, true) => format!("assert.strictEqual({seen}, {expected})"),
        (Framework::Node, false) => format!("assert.deepStrictEqual({seen}, {expected})"),
        (_, true) => format!("expect({seen}).toBe({expected})"),
        (_, false) => format!("expect({seen}).toStrictEqual({expected})"),
    })
}

/// By the class where that tells the two apart, else by the whole message.
fn raising(speller: &mut Speller<'_>, made: &str, raised: &Raised, other: Option<&Raised>) -> Option<String> {
    let style = speller.style;
    let is_telling = |name: &&String| other.is_none_or(|other| !other.types.contains(name));
    let class = raised.types.iter().filter(is_telling).find_map(|name| match style.class(name) {
        Some(class) => speller.name(&class),
        None => BUILTIN_ERRORS.contains(&name.as_str()).then(|| name.clone()),
    });
    let is_node = Framework::of(style) == Framework::Node;
    let is_error = raised.types.iter().any(|it| it == "Error");
    let expected = match class {
        Some(class) => class,
        None if !is_error || other.is_some_and(|other| other.message == raised.message) => return None,
        None if is_node => format!("{{ message: {} }}", speller.value(&raised.message.as_str().into())?),
        None => spelling::whole_match(&raised.message),
    };
    Some(match (is_node, made.contains("await ")) {
        (true, true) => format!("await assert.rejects(async () => {made}, {expected})"),
        (true, false) => format!("assert.throws(() => {made}, {expected})"),
        (false, true) => format!("await expect(async () => {made}).rejects.toThrow({expected})"),
        (false, false) => format!("expect(() => {made}).toThrow({expected})"),
    })
}
