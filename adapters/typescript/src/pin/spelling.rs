//! Values and calls as JavaScript expressions.

use std::collections::BTreeSet;

use claimant_contract::{Call, Callee, DRAINED, DefinitionKind, GENERATED, Symbol, Value};
use claimant_grammar::{is_printable, repr};
use claimant_syntax::pin::{Fact, Need, Style};

pub struct Speller<'a> {
    pub style: &'a Style<'a>,
    pub needs: BTreeSet<Need>,
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|it: char| !it.is_ascii_digit())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || matches!(it, '_' | '$'))
}

/// The inside of a literal, in which each of `special` needs a backslash.
fn escaped(points: impl Iterator<Item = u32>, special: &str) -> String {
    let spell = |point: u32| match char::from_u32(point) {
        Some(it) if it == '\\' || special.contains(it) => format!("\\{it}"),
        Some('\n') => "\\n".into(),
        Some('\r') => "\\r".into(),
        Some('\t') => "\\t".into(),
        Some(it) if is_printable(point) => it.into(),
        Some(it) => it.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
        None => format!("\\u{point:04x}"),
    };
    points.map(spell).collect()
}

/// A regular expression that matches only the text.
pub fn whole_match(text: &str) -> String {
    format!("/^{}$/", escaped(text.chars().map(u32::from), "^$.*+?()[]{}|/"))
}

/// An iterator equals nothing, so it is spread first. None for one that must be awaited.
pub fn drained(seen: String, value: &Value) -> Option<(String, &Value)> {
    match value.has_flavor(GENERATED) || value.has_flavor(DRAINED) {
        true => (!seen.contains("await ")).then(|| (format!("[...{seen}]"), value.bare())),
        false => Some((seen, value)),
    }
}

/// The value with its keys and members in one order.
pub fn unordered(value: &Value) -> Value {
    match value.map_children(&mut unordered) {
        Value::Dict(entries) => {
            let mut entries = entries.to_vec();
            entries.sort_by_cached_key(|(key, _)| repr(key));
            Value::Dict(entries.into())
        }
        Value::Set(items) => {
            let mut items = items.to_vec();
            items.sort_by_cached_key(repr);
            Value::Set(items.into())
        }
        Value::Object(ref object) if let Some(data) = object.shared_data() => data.clone(),
        Value::As(drained) if [GENERATED, DRAINED].contains(&drained.flavor.as_str()) => {
            drained.value.clone()
        }
        other => other,
    }
}

impl Speller<'_> {
    /// The statements that come first, and the expression that is then looked at.
    pub fn observation(&mut self, fact: &Fact<'_>) -> Option<(Vec<String>, String)> {
        fact.fields.iter().all(|field| is_identifier(field)).then_some(())?;
        let fields: String = fact.fields.iter().map(|field| format!(".{field}")).collect();
        let made = self.call(fact.call, true)?;
        Some(match fact.call.site.after {
            None if made.starts_with("await ") && !fields.is_empty() => {
                (Vec::new(), format!("({made}){fields}"))
            }
            None => (Vec::new(), made + &fields),
            Some(at) => (
                vec![format!("const given = {}", self.value(&fact.call.args[at])?), made],
                format!("given{fields}"),
            ),
        })
    }

    /// What the test calls a symbol of the project.
    pub fn name(&mut self, symbol: &Symbol) -> Option<String> {
        let own = symbol.name.split('.').next()?;
        let located =
            self.style.index.find_from(symbol.file.as_ref()?, own).filter(|it| !it.definition.private)?;
        let definition = &located.definition;
        let is_commonjs = !self.style.index.text(&located.file)?.contains("export default");
        let exported = match definition.aliases.first().map(|alias| (alias, alias.strip_prefix("default."))) {
            Some((_, Some(member))) if is_commonjs => member.to_owned(),
            Some((_, Some(_))) => {
                self.style.definition(&located.symbol())?.1.starts_with("export ").then(|| own.to_owned())?
            }
            Some((alias, None)) => alias.clone(),
            None => definition.name.clone(),
        };
        let local = match own {
            "default" | "test" | "expect" | "assert" | "given" => format!("{own}Export"),
            _ => own.to_owned(),
        };
        let name = format!("{local}{}", &symbol.name[own.len()..]);
        self.needs.insert(Need::Name { file: located.file.clone(), exported, local });
        name.split('.').all(is_identifier).then_some(name)
    }

    /// With `is_outermost`, the argument that is looked at afterwards goes by its variable.
    fn call(&mut self, call: &Call, is_outermost: bool) -> Option<String> {
        (is_outermost || call.site.after.is_none()).then_some(())?;
        let is_given = |value: &Value| !value.is_absent() && (is_outermost || *value != Value::Undefined);
        let given = call.args.iter().rposition(is_given).map_or(0, |at| at + 1);
        let argument =
            |(at, value)| if call.site.after == Some(at) { Some("given".into()) } else { self.value(value) };
        let arguments = call.args[..given].iter().enumerate().map(argument).collect::<Option<Vec<_>>>()?;
        let symbol = match &call.site.callee {
            Callee::Constant(symbol) => return self.name(symbol),
            Callee::Function(symbol) => symbol,
            _ => return None,
        };
        let (definition, source) = self.style.definition(symbol)?;
        let own = symbol.name.rsplit('.').next()?;
        let made = match (definition.kind, arguments.as_slice()) {
            (DefinitionKind::Class, _) => {
                return Some(format!("new {}({})", self.name(symbol)?, arguments.join(", ")));
            }
            (DefinitionKind::Method, [receiver]) if source.contains(&format!("get {own}(")) => {
                format!("{receiver}.{own}")
            }
            (DefinitionKind::Method, _) if !is_identifier(own) || source.contains(&format!("set {own}(")) => {
                return None;
            }
            (DefinitionKind::Method, [receiver, rest @ ..]) => {
                format!("{receiver}.{own}({})", rest.join(", "))
            }
            _ => format!("{}({})", self.name(symbol)?, arguments.join(", ")),
        };
        // Awaiting what is no promise does no harm.
        let may_promise = ["async ", "Promise", ".then("].iter().any(|sign| source.contains(sign));
        Some(if may_promise { format!("await {made}") } else { made })
    }

    fn items<'v>(&mut self, items: impl IntoIterator<Item = &'v Value>) -> Option<String> {
        Some(items.into_iter().map(|item| self.value(item)).collect::<Option<Vec<_>>>()?.join(", "))
    }

    fn field(&mut self, (key, value): &(Value, Value)) -> Option<String> {
        let key = match key {
            // Written plainly, it would set the prototype.
            Value::Str(name) if name.to_string() == "__proto__" => format!("[{}]", self.value(key)?),
            Value::Str(name) if is_identifier(&name.to_string()) => name.to_string(),
            Value::Str(_) => self.value(key)?,
            _ => format!("[{}]", self.value(key)?),
        };
        Some(format!("{key}: {}", self.value(value)?))
    }

    pub fn value(&mut self, value: &Value) -> Option<String> {
        let quote = self.style.quote;
        Some(match value {
            Value::None => "null".into(),
            Value::Undefined => "undefined".into(),
            Value::Bool(truth) => truth.to_string(),
            Value::Int(int) => int.to_string(),
            Value::Float(float) if float.0.is_nan() => "NaN".into(),
            Value::Float(_) => repr(value).trim_end_matches(".0").replace("inf", "Infinity"),
            Value::Str(text) => {
                format!("{quote}{}{quote}", escaped(text.iter().copied(), &quote.to_string()))
            }
            Value::Bytes(bytes) => format!("new Uint8Array({bytes:?})"),
            Value::List(items) | Value::Tuple(items) => format!("[{}]", self.items(items.iter())?),
            Value::Set(items) => format!("new Set([{}])", self.items(items.iter())?),
            Value::Dict(entries) if entries.is_empty() => "{}".into(),
            Value::Dict(entries) => {
                format!(
                    "{{ {} }}",
                    entries.iter().map(|it| self.field(it)).collect::<Option<Vec<_>>>()?.join(", ")
                )
            }
            Value::DateTime(at, None | Some(0)) => format!("new Date({quote}{at}Z{quote})"),
            Value::As(_) if value.is_absent() => "undefined".into(),
            Value::As(flavored) => match (flavored.flavor.as_str(), &flavored.value) {
                ("bigint", Value::Int(int)) => format!("{int}n"),
                ("Buffer", Value::Bytes(bytes)) => format!("Buffer.from({bytes:?})"),
                ("Map", Value::Dict(entries)) => {
                    let pairs =
                        entries.iter().map(|(key, value)| Value::List([key.clone(), value.clone()].into()));
                    format!("new Map([{}])", self.items(&pairs.collect::<Vec<_>>())?)
                }
                (class, Value::List(items)) if class.ends_with("Array") && !class.starts_with("Big") => {
                    format!("new {class}([{}])", self.items(items.iter())?)
                }
                _ => return None,
            },
            Value::Object(object) => match (object.shared_data(), &object.recipe) {
                (Some(data), _) => self.value(data)?,
                (None, Some(recipe)) if object.nth == 0 => {
                    self.call(recipe, false).filter(|it| !it.starts_with("await "))?
                }
                _ => return None,
            },
            _ => return None,
        })
    }
}
