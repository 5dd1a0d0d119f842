//! Between a statement's calls and a language's: arguments on their way in, results on their way out.

use std::collections::HashMap;
use std::sync::Arc;

use claimant_contract::{
    Call, Callee, Description, Domain, Equality, Float, Object, Parameter, Passing, Site, Symbol, SymbolKind,
    Value,
};
use claimant_inputs::{conform, contains, has_flavors, inner_domains};
use claimant_workspace::runtime::Dialect;
use indexmap::IndexMap;
use num_traits::ToPrimitive;

#[derive(Clone)]
pub struct Translator {
    pub dialect: Dialect,
    signatures: HashMap<Symbol, Signature>,
}

#[derive(Clone)]
struct Signature {
    description: Arc<Description>,
    has_flavors: bool,
}

impl Signature {
    /// The values of the type that it names, if it names one.
    fn members(&self) -> Option<&Domain> {
        self.description.domain.as_ref().filter(|_| self.description.kind == SymbolKind::Type)
    }
}

/// The parameter that an argument at this position, or with this keyword, is bound to.
pub fn parameter_for<'a>(
    parameters: &'a [Parameter],
    position: usize,
    keyword: Option<&str>,
    dialect: Dialect,
) -> Option<&'a Parameter> {
    let rest = |passing| parameters.iter().find(|parameter| parameter.passing == passing);
    let by_position =
        |parameter: &&Parameter| matches!(parameter.passing, Passing::Either | Passing::Positional);
    let by_name = |parameter: &&Parameter| match parameter.passing {
        Passing::Either | Passing::Keyword => true,
        Passing::Positional => !dialect.keywords,
        Passing::Rest | Passing::KeywordRest => false,
    };
    match keyword {
        Some(keyword) => parameters
            .iter()
            .filter(by_name)
            .find(|it| it.name == keyword)
            .or_else(|| rest(Passing::KeywordRest)),
        None => parameters.iter().filter(by_position).nth(position).or_else(|| rest(Passing::Rest)),
    }
}

impl Translator {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, signatures: HashMap::new() }
    }

    pub fn learn(&mut self, symbol: Symbol, description: Arc<Description>) {
        let has_flavors =
            description.parameters.iter().flatten().filter_map(|it| it.domain.as_ref()).any(has_flavors);
        self.signatures.insert(symbol, Signature { description, has_flavors });
    }

    /// Whether it may give an argument a flavor, or show an enum as its members.
    pub fn converts(&self) -> bool {
        self.signatures.values().any(|signature| {
            signature.has_flavors || (self.dialect.doubles_only && signature.members().is_some())
        })
    }

    /// The fields that these domains, or the callees' results, may lack, if a missing field is `undefined`.
    pub fn optional_fields<'a>(&'a self, domains: impl Iterator<Item = &'a Domain>) -> Vec<Value> {
        let returned =
            self.signatures.values().filter_map(|signature| signature.description.returns.as_ref());
        let mut waiting: Vec<_> = domains.chain(returned).filter(|_| self.dialect.doubles_only).collect();
        let mut names = Vec::new();
        while let Some(domain) = waiting.pop() {
            if let Domain::Record(fields) = domain {
                names.extend(
                    fields.iter().filter(|field| field.optional).map(|field| Value::from(&*field.name)),
                );
            }
            waiting.extend(inner_domains(domain));
        }
        names
    }

    fn signature(&self, site: &Site, receiver: Option<&Value>) -> Option<&Signature> {
        match (&site.callee, receiver) {
            (Callee::Function(symbol), _) => self.signatures.get(symbol),
            (Callee::Method(method), Some(Value::Object(receiver))) => {
                let is_its_method = |symbol: &Symbol| {
                    let mut path = symbol.name.rsplit('.');
                    path.next() == Some(method) && path.next() == receiver.types.first().map(String::as_str)
                };
                self.signatures
                    .iter()
                    .find(|(symbol, _)| is_its_method(symbol))
                    .map(|(_, signature)| signature)
            }
            _ => None,
        }
    }

    /// Whether calls at this site, with arguments that hold no handle or absence, can go as they are.
    pub fn passes_through(&self, site: &Site) -> bool {
        matches!(site.callee, Callee::Function(_))
            && (self.dialect.keywords || site.keywords.is_empty())
            && self.signature(site, None).is_none_or(|signature| !signature.has_flavors)
    }

    /// The call as the runner must get it.
    pub fn outward(&self, site: &Arc<Site>, args: Vec<Value>) -> Call {
        let parameters = self
            .signature(site, args.first())
            .and_then(|it| it.description.parameters.as_deref())
            .unwrap_or_default();
        let positional = args.len() - site.keywords.len();
        let mut arguments: Vec<Argument<'_>> = (args.iter().enumerate())
            .map(|(at, value)| {
                let keyword = at.checked_sub(positional).map(|at| site.keywords[at].as_str());
                let parameter = parameter_for(parameters, at, keyword, self.dialect);
                let is_result = site.after == Some(at);
                // Leaving it out must mean the value that the statement sees.
                let defaults_to_it = |parameter: &Parameter| {
                    parameter.optional
                        && parameter.default.as_ref().map_or(&Value::Undefined, |[default]| default).bare()
                            == value.bare()
                };
                let omitted = value.is_absent() && !is_result && parameter.is_some_and(defaults_to_it);
                let conformed = parameter.and_then(|parameter| conform(value, parameter.domain.as_ref()?));
                Argument {
                    keyword,
                    parameter,
                    value: lean(conformed.as_ref().unwrap_or(value)),
                    omitted,
                    is_result,
                }
            })
            .collect();
        if self.dialect.keywords {
            name_after_gaps(&mut arguments);
        } else {
            arguments = place_keywords(arguments, parameters);
        }
        let laid_out = Site {
            callee: site.callee.clone(),
            keywords: arguments.iter().filter_map(|argument| argument.keyword.map(str::to_owned)).collect(),
            after: arguments.iter().position(|argument| argument.is_result),
        };
        let site = if laid_out == **site { site.clone() } else { Arc::new(laid_out) };
        Call { site, args: arguments.into_iter().map(|argument| argument.value).collect() }
    }

    /// The result as the statement must see it.
    pub fn inward(&self, site: &Arc<Site>, args: &[Value], mut result: Value) -> Value {
        // The commonest results need no look at the arguments, or inside themselves.
        match &result {
            Value::Bool(_) | Value::Str(_) | Value::None => return result,
            Value::Int(_) | Value::Float(_) if !self.dialect.doubles_only => return result,
            _ => {}
        }
        if self.dialect.doubles_only {
            if let (Callee::Constant(symbol), Value::Dict(entries)) = (&site.callee, &result)
                && let Some(members) = self.signatures.get(symbol).and_then(Signature::members)
            {
                result = enumeration(symbol, entries, members);
            }
            if args.iter().any(holds_float) {
                result = as_floats(&result);
            } else if result.any(&mut is_negative_zero) {
                result = without_negative_zero(&result);
            }
        }
        if result.any(&mut |value| matches!(value, Value::Object(object) if object.recipe.is_none())) {
            result = with_recipe(&result, &Arc::new(Call { site: site.clone(), args: args.to_vec() }));
        }
        result
    }
}

struct Argument<'a> {
    keyword: Option<&'a str>,
    parameter: Option<&'a Parameter>,
    value: Value,
    omitted: bool,
    is_result: bool,
}

/// Leaves out what is omitted, passing the arguments after it by name. Where they have none, its default is passed.
fn name_after_gaps(arguments: &mut Vec<Argument<'_>>) {
    let can_be_named = |argument: &Argument<'_>| {
        argument.omitted
            || argument.keyword.is_some()
            || argument.parameter.is_some_and(|it| it.passing == Passing::Either)
    };
    let first_free = arguments.iter().rposition(|argument| !can_be_named(argument)).map_or(0, |at| at + 1);
    let mut after_gap = false;
    for argument in &mut arguments[first_free..] {
        after_gap |= argument.omitted;
        if after_gap && argument.keyword.is_none() {
            argument.keyword = argument.parameter.map(|parameter| parameter.name.as_str());
        }
    }
    let mut at = 0..;
    arguments.retain(|argument| at.next() < Some(first_free) || !argument.omitted);
}

fn place_keywords<'a>(arguments: Vec<Argument<'a>>, parameters: &[Parameter]) -> Vec<Argument<'a>> {
    let gap = || Argument {
        keyword: None,
        parameter: None,
        value: Value::Undefined,
        omitted: true,
        is_result: false,
    };
    let mut placed = Vec::new();
    for argument in arguments {
        let at = argument
            .keyword
            .and_then(|name| parameters.iter().position(|it| it.name == name))
            .unwrap_or(placed.len());
        if placed.len() <= at {
            placed.resize_with(at + 1, gap);
        }
        placed[at] = if argument.omitted { gap() } else { Argument { keyword: None, ..argument } };
    }
    placed.truncate(placed.iter().rposition(|argument| !argument.omitted).map_or(0, |at| at + 1));
    placed
}

/// Whether an argument needs [`Translator::outward`] whatever its site.
pub fn is_special(value: &Value) -> bool {
    value.is_absent() || value.any(&mut |value| matches!(value, Value::Object(_)))
}

/// A runner needs only a handle's recipe.
fn lean(value: &Value) -> Value {
    match value {
        Value::Object(object) => {
            let recipe = object.recipe.as_ref().map(|recipe| Call {
                site: recipe.site.clone(),
                args: recipe.args.iter().map(lean).collect(),
            });
            Object { recipe: recipe.map(Arc::new), nth: object.nth, ..Object::default() }.into()
        }
        _ => value.map_children(&mut lean),
    }
}

/// An enum that is a table at run time, as a handle whose items are its members. Indexing still reads the table.
fn enumeration(symbol: &Symbol, table: &[(Value, Value)], members: &Domain) -> Value {
    // The domain lacks a number that is computed.
    let is_member =
        |value: &&Value| matches!(value, Value::Int(_) | Value::Float(_)) || contains(members, value);
    let with_entry = |member: &Value| {
        let key = if let Value::Str(_) = member {
            member.clone()
        } else {
            Value::from(&*claimant_grammar::repr(member))
        };
        (
            member.clone(),
            table.iter().find(|entry| entry.0 == key).map_or(Value::Undefined, |entry| entry.1.clone()),
        )
    };
    let view: IndexMap<_, _> =
        table.iter().map(|(_, value)| value).filter(is_member).map(with_entry).collect();
    Value::from(Object {
        types: vec!["Enum".to_owned()],
        equality: Equality::View,
        view: Some(Value::Dict(view.into_iter().collect())),
        text: symbol.name.clone(),
        ..Object::default()
    })
}

fn with_recipe(value: &Value, call: &Arc<Call>) -> Value {
    let mut value = value.map_children(&mut |child| with_recipe(child, call));
    if let Value::Object(object) = &mut value {
        Arc::make_mut(object).recipe.get_or_insert_with(|| call.clone());
    }
    value
}

fn holds_float(value: &Value) -> bool {
    value.any(&mut |value| match value {
        Value::Float(_) => true,
        Value::Object(object) => object.recipe.iter().any(|recipe| recipe.args.iter().any(holds_float)),
        _ => false,
    })
}

fn as_floats(value: &Value) -> Value {
    match value {
        Value::Int(int) => int.to_f64().map_or_else(|| value.clone(), Value::from),
        // A flavored integer is of an integer type.
        Value::As(flavored) if matches!(flavored.value, Value::Int(_)) => value.clone(),
        _ => value.map_children(&mut as_floats),
    }
}

fn is_negative_zero(value: &Value) -> bool {
    *value == Value::Float(Float(-0.0))
}

fn without_negative_zero(value: &Value) -> Value {
    if is_negative_zero(value) { 0.into() } else { value.map_children(&mut without_negative_zero) }
}
