//! Values and calls as Python expressions.

use std::collections::BTreeSet;

use claimant_contract::{
    Call, Callee, DICT_VIEW, DRAINED, DefinitionKind, Equality, GENERATED, Object, Symbol, Value,
};
use claimant_grammar::{escaped, is_printable, repr};
use claimant_syntax::pin::{Fact, Need, Style};

/// Python refuses to read a longer integer in base ten.
const MAX_DECIMAL_BITS: u64 = 2000;

pub struct Speller<'a> {
    pub style: &'a Style<'a>,
    pub needs: BTreeSet<Need>,
}

impl Speller<'_> {
    /// The lines that come first, and the expression that is then looked at.
    pub fn observation(&mut self, fact: &Fact<'_>) -> Option<(String, String)> {
        let fields: String = fact.fields.iter().map(|field| format!(".{field}")).collect();
        let made = self.call(fact.call, true)?;
        Some(match fact.call.site.after {
            None => (String::new(), made + &fields),
            Some(at) => {
                (format!("given = {}\n{made}\n", self.value(&fact.call.args[at])?), format!("given{fields}"))
            }
        })
    }

    /// An iterator equals nothing, so it is made a list first.
    pub fn drained<'v>(
        &self,
        seen: String,
        value: &'v Value,
        other: Option<&'v Value>,
    ) -> (String, &'v Value, Option<&'v Value>) {
        match [GENERATED, DRAINED, "range"].iter().any(|flavor| value.has_flavor(flavor)) {
            true => (format!("list({seen})"), value.bare(), other),
            false => (seen, value, other),
        }
    }

    /// What the test calls a symbol of the project.
    pub fn name(&mut self, symbol: &Symbol) -> Option<String> {
        let is_name = |part: &str| part.chars().all(|it| it == '_' || it.is_alphanumeric());
        let file = symbol.file.clone().filter(|_| symbol.module.split('.').all(is_name))?;
        let local = symbol.name.split('.').next()?.to_owned();
        // pytest would collect it as a test.
        (!local.starts_with("test")).then_some(())?;
        self.needs.insert(Need::Name { file, exported: local.clone(), local });
        Some(symbol.name.clone())
    }

    fn of_module(&mut self, module: &str, expression: String) -> String {
        self.needs.insert(Need::Module(module.to_owned()));
        expression
    }

    /// With `is_outermost`, the argument that is looked at afterwards goes by its variable.
    fn call(&mut self, call: &Call, is_outermost: bool) -> Option<String> {
        (is_outermost || call.site.after.is_none()).then_some(())?;
        let positional = call.args.len() - call.site.keywords.len();
        let given = call.args[..positional].iter().rposition(|it| !it.is_absent()).map_or(0, |at| at + 1);
        let mut arguments = Vec::new();
        for (at, value) in
            call.args.iter().enumerate().filter(|(at, value)| *at < given || !value.is_absent())
        {
            let keyword = at.checked_sub(positional).map(|at| format!("{}=", call.site.keywords[at]));
            let value = if call.site.after == Some(at) { "given".into() } else { self.value(value)? };
            arguments.push(keyword.unwrap_or_default() + &value);
        }
        let symbol = match &call.site.callee {
            Callee::Constant(symbol) => return self.name(symbol),
            Callee::Function(symbol) => symbol,
            _ => return None,
        };
        let (definition, source) = self.style.definition(symbol)?;
        let head = source.split("def ").next().unwrap_or_default();
        let made = match (definition.kind, arguments.as_slice(), symbol.name.rsplit('.').next()?) {
            (DefinitionKind::Method, [receiver], name) if head.contains("property") => {
                format!("{receiver}.{name}")
            }
            (DefinitionKind::Method, [receiver, rest @ ..], name) => {
                format!("{receiver}.{name}({})", rest.join(", "))
            }
            _ => format!("{}({})", self.name(symbol)?, arguments.join(", ")),
        };
        let is_async = definition.kind != DefinitionKind::Class && head.ends_with("async ");
        match is_async {
            true if source.contains("yield") => None,
            true => Some(self.of_module("asyncio", format!("asyncio.run({made})"))),
            false => Some(made),
        }
    }

    fn items(&mut self, items: &[Value]) -> Option<String> {
        Some(items.iter().map(|item| self.value(item)).collect::<Option<Vec<_>>>()?.join(", "))
    }

    pub fn value(&mut self, value: &Value) -> Option<String> {
        let quote = self.style.quote;
        Some(match value {
            Value::Undefined => return None,
            Value::None | Value::Bool(_) | Value::Bytes(_) => repr(value),
            Value::Int(int) if int.bits() > MAX_DECIMAL_BITS => format!("{int:#x}"),
            Value::Float(float) if !float.0.is_finite() => format!("float({quote}{}{quote})", repr(value)),
            Value::Int(_) | Value::Float(_) => repr(value),
            Value::Str(text) => format!("{quote}{}{quote}", escaped(text, quote, is_printable)),
            Value::List(items) => format!("[{}]", self.items(items)?),
            Value::Tuple(items) => {
                format!("({}{})", self.items(items)?, if items.len() == 1 { "," } else { "" })
            }
            Value::Set(items) if items.is_empty() => "set()".into(),
            Value::Set(items) => format!("{{{}}}", self.items(items)?),
            Value::Dict(entries) => {
                let entry = |(key, value): &(Value, Value)| {
                    Some(format!("{}: {}", self.value(key)?, self.value(value)?))
                };
                format!("{{{}}}", entries.iter().map(entry).collect::<Option<Vec<_>>>()?.join(", "))
            }
            Value::Decimal(digits) => {
                self.of_module("decimal", format!("decimal.Decimal({quote}{digits}{quote})"))
            }
            Value::Complex(real, imaginary) => {
                format!("complex({})", self.items(&[Value::Float(*real), Value::Float(*imaginary)])?)
            }
            Value::Date(_) | Value::DateTime(..) | Value::TimeDelta(_) => {
                self.of_module("datetime", repr(value))
            }
            Value::As(flavored) => {
                let (flavor, inner) = (flavored.flavor.as_str(), self.value(&flavored.value)?);
                match flavor {
                    _ if value.is_absent() => inner,
                    DICT_VIEW => inner,
                    "frozenset" | "bytearray" => format!("{flavor}({inner})"),
                    "iterator" => format!("iter({inner})"),
                    "deque" | "Counter" | "OrderedDict" => {
                        self.of_module("collections", format!("collections.{flavor}({inner})"))
                    }
                    _ => return None,
                }
            }
            Value::Object(object) => self.object(object)?,
        })
    }

    fn object(&mut self, object: &Object) -> Option<String> {
        match (&object.recipe, object.shared_data()) {
            (_, Some(data)) => self.value(data),
            (Some(recipe), _) if object.nth == 0 => self.call(recipe, false),
            (None, _) if object.equality == Equality::Singleton => {
                let (class, member) = object.text.split_once('.')?;
                let class = self.name(&self.style.class(class)?)?;
                member
                    .chars()
                    .all(|it| it == '_' || it.is_alphanumeric())
                    .then(|| format!("{class}.{member}"))
            }
            _ => None,
        }
    }
}
