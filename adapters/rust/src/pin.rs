//! Tests in Rust of what a call does today, for free functions of numbers, text, and lists and options of those.

use claimant_contract::{Callee, DefinitionKind, Value};
use claimant_syntax::pin::{
    Assertion, Fact, MARK, PREFACE, Pinner, Style, Test, WrittenCall, indented, unused,
};
use claimant_syntax::{Node, integer, read_source};

use crate::manifest::MANIFEST;

pub struct RustPinner;

/// The value as an expression of the type that is written so.
fn typed(value: &Value, written: &str) -> Option<String> {
    let written = written.trim();
    let inside = |open: &str, close: char| written.strip_prefix(open)?.strip_suffix(close);
    let items = |item: &str| {
        let spelt: Option<Vec<_>> = match value.bare() {
            Value::List(items) => items.iter().map(|it| typed(it, item)).collect(),
            Value::Bytes(bytes) => Some(bytes.iter().map(u8::to_string).collect()),
            _ => None,
        };
        Some(spelt?.join(", "))
    };
    let is_integer =
        written.strip_prefix(['i', 'u']).is_some_and(|size| size == "size" || size.parse::<u8>().is_ok());
    Some(match (value.bare(), written) {
        (Value::None, _) if written.starts_with("Option<") => "None".into(),
        _ if let Some(inner) = inside("Option<", '>') => format!("Some({})", typed(value, inner)?),
        _ if let Some(item) = inside("Vec<", '>') => format!("Vec::<{item}>::from([{}])", items(item)?),
        _ if let Some(item) = inside("&[", ']') => format!("&[{}]", items(item)?),
        (Value::Bool(truth), "bool") => truth.to_string(),
        (Value::Int(int), _) if is_integer => int.to_string(),
        (Value::Float(float), "f64") if float.0.is_finite() => format!("{:?}", float.0),
        (Value::Str(text), "&str" | "&'static str") => format!("{:?}", text.to_utf8()?),
        (Value::Str(text), "String") => format!("String::from({:?})", text.to_utf8()?),
        (Value::Str(text), "char") => format!("{:?}", text.to_utf8()?.chars().next()?),
        _ => return None,
    })
}

/// The path by which a test in `tests/` names a function of the library, if each module on the way is public.
fn path_of(file: &str, name: &str, style: &Style<'_>) -> Option<String> {
    let manifest: toml::Table = read_source(style.index.layout().root.join(MANIFEST)).ok()?.parse().ok()?;
    let named = |section: &str| manifest.get(section)?.get("name")?.as_str();
    let mut path = vec![named("lib").or_else(|| named("package"))?.replace('-', "_")];
    let (mut folder, mut text) = ("src".to_owned(), style.index.text("src/lib.rs")?);
    let modules =
        file.strip_prefix("src/")?.strip_suffix(".rs")?.split('/').filter(|it| !matches!(*it, "lib" | "mod"));
    for module in modules {
        text.contains(&format!("pub mod {module};")).then_some(())?;
        folder = format!("{folder}/{module}");
        text = style
            .index
            .text(&format!("{folder}.rs"))
            .or_else(|| style.index.text(&format!("{folder}/mod.rs")))?;
        path.push(module.to_owned());
    }
    Some(format!("{}::{name}", path.join("::")))
}

impl Pinner for RustPinner {
    fn literal(&self, node: Node<'_>) -> Option<Value> {
        match node.kind() {
            "integer_literal" => integer(node.text()).map(Value::Int),
            "float_literal" => node.text().parse::<f64>().ok().map(Value::from),
            "string_content" => Some(node.text().into()),
            _ => None,
        }
    }

    /// Every parameter has a type, so the calls in tests are not needed.
    fn call<'t>(&self, _node: Node<'t>) -> Option<WrittenCall<'t>> {
        None
    }

    fn spell(&self, value: &Value, _style: &Style<'_>) -> Option<String> {
        ["bool", "&str", "Option<i128>"]
            .iter()
            .find_map(|written| typed(value, written))
            .filter(|it| !it.starts_with("Some"))
    }

    fn assertion(&self, fact: &Fact<'_>, style: &Style<'_>) -> Option<Assertion> {
        let Callee::Function(symbol) = &fact.call.site.callee else { return None };
        let (definition, source) = style.definition(symbol)?;
        let is_free = definition.kind == DefinitionKind::Function
            && source.contains(&format!("pub fn {}(", symbol.name));
        (is_free && fact.fields.is_empty() && fact.call.site.after.is_none()).then_some(())?;
        let arguments = fact
            .call
            .args
            .iter()
            .zip(&definition.parameters)
            .map(|(value, it)| typed(value, it.annotation.as_ref()?));
        let arguments = arguments.collect::<Option<Vec<_>>>()?.join(", ");
        let made = format!("{}({arguments})", path_of(symbol.file.as_ref()?, &symbol.name, style)?);
        let returned = definition.signature.rsplit_once("->")?.1.trim();
        let success =
            returned.strip_prefix("Result<").and_then(|it| it.split_once(',')).map(|(success, _)| success);
        let code = match (fact.original, fact.other, success) {
            (Ok(ours), Some(Ok(theirs)), _) if claimant_grammar::equals(ours, theirs) => return None,
            (Ok(value), _, Some(success)) => {
                format!("assert_eq!({made}.ok(), Some({}));", typed(value, success)?)
            }
            (Ok(value), _, None) => format!("assert_eq!({made}, {});", typed(value, returned)?),
            (Err(raised), Some(Ok(_)), _)
                if raised.types.iter().any(|it| it.eq_ignore_ascii_case("panic")) =>
            {
                format!("assert!(std::panic::catch_unwind(|| {made}).is_err());")
            }
            (Err(_), Some(Ok(_)), Some(_)) => format!("assert!({made}.is_err());"),
            (Err(_), ..) => return None,
        };
        Some(Assertion { code, needs: Default::default() })
    }

    fn file(&self, _style: &Style<'_>) -> String {
        format!("tests/{MARK}.rs")
    }

    fn extend(&self, text: &str, tests: &[Test<'_>], _style: &Style<'_>) -> String {
        let mut text = if text.trim().is_empty() { format!("//! {PREFACE}\n") } else { text.to_owned() };
        for Test { subject, assertion } in tests {
            let head = unused(&text, |nth| format!("fn {subject}_{nth}()"));
            text += &format!("\n#[test]\n{head} {{\n{}}}\n", indented(&assertion.code, "    "));
        }
        text
    }
}
