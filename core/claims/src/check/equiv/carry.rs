//! One implementation's calls and values, put in the terms of another.

use std::sync::Arc;

use claimant_contract::{Call, Callee, Domain, Object, Parameter, Site, Symbol, Value};
use claimant_grammar::equals;
use claimant_inputs::{conform, inner_domains, is_rest};

use super::layout::{Argument, Arguments, absence, keyed, parameters_of, partners, rest_of, slot_of};
use super::likeness::member_value;
use super::sides::Side;
use crate::check::Ruling;
use crate::check::calls::Translator;
use crate::check::domains::admit;
use crate::verdict::Verdict;

type Carried<T> = Result<T, Box<Ruling>>;

/// The home is the side whose terms the values are in, and the guest is the one that they go to.
pub struct Carrier {
    /// What the guest's function is called at home.
    pub alias: Symbol,
    /// Whether the two are of different languages.
    pub foreign: bool,
    pub translator: Translator,
    guest: Symbol,
    home_parameters: Vec<Parameter>,
    guest_parameters: Vec<Parameter>,
    partners: Vec<Option<usize>>,
    /// Every domain in each signature, at any depth.
    home_types: Vec<Domain>,
    guest_types: Vec<Domain>,
}

fn types_of(side: &Side<'_>) -> Vec<Domain> {
    let description = &side.subject.description;
    let annotations = description.parameters.iter().flatten().flat_map(|parameter| &parameter.domain);
    annotations.chain(&description.returns).flat_map(all_inside).cloned().collect()
}

/// The domain and every one inside it.
pub fn all_inside(domain: &Domain) -> Vec<&Domain> {
    [domain].into_iter().chain(inner_domains(domain).into_iter().flat_map(all_inside)).collect()
}

/// The kinds of value that a domain offers.
fn alternatives(domain: &Domain) -> Vec<&Domain> {
    match domain {
        Domain::Union(members) => members.iter().flat_map(alternatives).collect(),
        Domain::As { domain, .. } => alternatives(domain),
        _ => vec![domain],
    }
}

fn literals(domain: &Domain) -> &[Value] {
    if let Domain::Literals(values) = domain { values } else { &[] }
}

fn recipe_of(value: &Value) -> Option<&Call> {
    if let Value::Object(object) = value { object.recipe.as_deref() } else { None }
}

/// What stands for a literal or an enum's member in another domain: the member of its name, else of its value.
pub fn counterpart(value: &Value, domain: &Domain) -> Option<Value> {
    let name_of = |value: &Value| match &recipe_of(value)?.site.callee {
        Callee::Constant(member) => member.name.rsplit('.').next().map(str::to_owned),
        _ => None,
    };
    let offered: Vec<_> =
        alternatives(domain).into_iter().flat_map(literals).filter(|it| !it.is_absent()).collect();
    let plain = member_value(value);
    let namesake =
        name_of(value).and_then(|name| offered.iter().find(|it| name_of(it).as_ref() == Some(&name)));
    // `True` is no stand-in for 1.
    let same_kind = |it: &Value| matches!(it, Value::Bool(_)) == matches!(plain, Value::Bool(_));
    let equal = || offered.iter().find(|it| same_kind(member_value(it)) && equals(member_value(it), plain));
    let same = offered.iter().find(|it| **it == value);
    same.or(namesake)
        .cloned()
        .cloned()
        .or_else(|| admit(domain, plain).map(|_| plain.clone()))
        .or_else(|| equal().cloned().cloned())
}

/// Whether fields of these names can fill the parameters.
fn fits(parameters: &[Parameter], fields: &[(String, Value)]) -> bool {
    let is_given = |parameter: &Parameter| fields.iter().any(|(name, _)| *name == parameter.name);
    fields.iter().all(|(name, _)| parameters.iter().any(|parameter| parameter.name == *name))
        && parameters.iter().all(|parameter| parameter.optional || is_rest(parameter) || is_given(parameter))
}

impl Carrier {
    pub fn new(home: &Side<'_>, guest: &Side<'_>, alias: Symbol) -> Self {
        let (home_parameters, guest_parameters) =
            (parameters_of(&home.subject), parameters_of(&guest.subject));
        let mut translator = Translator::new(guest.lab.dialect);
        translator.learn(guest.subject.symbol.clone(), guest.subject.description.clone());
        Self {
            alias,
            foreign: home.lab.language() != guest.lab.language(),
            translator,
            guest: guest.subject.symbol.clone(),
            partners: partners(&home_parameters, &guest_parameters),
            home_parameters,
            guest_parameters,
            home_types: types_of(home),
            guest_types: types_of(guest),
        }
    }

    /// Whether the call is of the guest's function, or needs an object that such a call made.
    pub fn is_guests(&self, site: &Site, args: &[Value]) -> bool {
        let mut is_guests =
            |value: &Value| recipe_of(value).is_some_and(|it| self.is_guests(&it.site, &it.args));
        matches!(&site.callee, Callee::Function(symbol) if *symbol == self.alias)
            || args.iter().any(|argument| argument.any(&mut is_guests))
    }

    /// The call as the guest's runner must get it.
    pub fn call(&self, site: &Arc<Site>, args: &[Value]) -> Carried<Call> {
        let Call { site, args } = match &site.callee {
            Callee::Function(symbol) if *symbol == self.alias => return self.call_of_guest(site, args),
            Callee::Function(symbol) | Callee::Constant(symbol) if self.foreign => {
                let why = format!("`{}` has no counterpart in the other language", symbol.name);
                return Err(Ruling::because(Verdict::INCOMPARABLE, why));
            }
            _ => Call {
                site: site.clone(),
                args: args.iter().map(|it| self.value(it, None)).collect::<Carried<_>>()?,
            },
        };
        Ok(self.translator.outward(&site, args))
    }

    /// The guest's function, given the arguments of a call of the home's.
    pub fn call_of_guest(&self, site: &Site, args: &[Value]) -> Carried<Call> {
        let theirs = &self.guest_parameters;
        let mut unpaired =
            (0..theirs.len()).filter(|at| !is_rest(&theirs[*at]) && !self.partners.contains(&Some(*at)));
        let mut arguments = Arguments::of(theirs);
        for (position, (keyword, value)) in keyed(site, args).enumerate() {
            let slot = match slot_of(&self.home_parameters, position, keyword) {
                Some(ours) => self.partners[ours],
                None if keyword.is_none() => unpaired.next(),
                None => None,
            };
            let parameter = slot.map(|at| &theirs[at]).or_else(|| rest_of(theirs));
            let is_optional = parameter.is_some_and(|parameter| parameter.optional);
            let value = match parameter {
                Some(parameter) if is_optional && (value.is_absent() || *value == Value::Undefined) => {
                    absence(parameter)
                }
                None if value.is_absent() => continue,
                _ => self.value(value, parameter.and_then(|parameter| parameter.domain.as_ref()))?,
            };
            let argument = Argument { value, is_result: site.after == Some(position) };
            match (slot, keyword) {
                (Some(at), _) => arguments.placed[at] = Some(argument),
                (None, Some(keyword)) => arguments.named.push((keyword.to_owned(), argument)),
                (None, None) => arguments.further.push(argument),
            }
        }
        let Call { site, args } = arguments.call(&self.guest);
        Ok(self.translator.outward(&site, args))
    }

    /// `to` is what the guest expects, if that is known.
    fn value(&self, value: &Value, to: Option<&Domain>) -> Carried<Value> {
        let to = to.filter(|domain| !matches!(domain, Domain::Unresolved(_)));
        let offered = to.map(alternatives).unwrap_or_default();
        let each =
            |items: &[Value], item| items.iter().map(|it| self.value(it, item)).collect::<Carried<Arc<_>>>();
        match value {
            Value::As(flavored) if to.is_some() || value.is_absent() => self.value(&flavored.value, to),
            Value::As(flavored) => Ok(Value::flavored(&flavored.flavor, self.value(&flavored.value, None)?)),
            Value::List(items) | Value::Tuple(items) => {
                self.sequence(items, matches!(value, Value::Tuple(_)), &offered)
            }
            Value::Set(items) => {
                let item = offered
                    .iter()
                    .find_map(|it| if let Domain::Set(items) = it { Some(&items.item) } else { None });
                each(items, item).map(Value::Set)
            }
            Value::Dict(entries) => self.dict(entries, &offered),
            Value::Object(object) => self.object(object, to),
            _ if offered.iter().all(|domain| literals(domain).is_empty()) => Ok(value.clone()),
            _ => Ok(to.and_then(|to| counterpart(value, to)).unwrap_or_else(|| value.clone())),
        }
    }

    fn sequence(&self, items: &[Value], is_tuple: bool, offered: &[&Domain]) -> Carried<Value> {
        let readings = offered.iter().filter_map(|domain| match domain {
            Domain::List(list) => Some((false, vec![&list.item; items.len()])),
            Domain::Sequence(list) => Some((true, vec![&list.item; items.len()])),
            Domain::Tuple(members) if members.len() == items.len() => Some((true, members.iter().collect())),
            _ => None,
        });
        let nearest = readings.min_by_key(|(as_tuple, _)| *as_tuple != is_tuple);
        let (as_tuple, domains) = nearest.unwrap_or((is_tuple, Vec::new()));
        let items = items.iter().enumerate().map(|(at, item)| self.value(item, domains.get(at).copied()));
        items.collect::<Carried<_>>().map(if as_tuple { Value::Tuple } else { Value::List })
    }

    fn dict(&self, entries: &[(Value, Value)], offered: &[&Domain]) -> Carried<Value> {
        let mapping = offered.iter().find_map(|domain| match domain {
            Domain::Dict { key, value, .. } => Some((&**key, &**value)),
            _ => None,
        });
        let field = |(key, value): &(Value, Value)| match key {
            Value::Str(name) => Some((name.to_utf8()?, value.clone())),
            _ => None,
        };
        if let Some(fields) =
            entries.iter().map(field).collect::<Option<Vec<_>>>().filter(|_| mapping.is_none())
            && let Some(built) = offered.iter().find_map(|domain| self.assemble(&fields, domain))
        {
            return built;
        }
        let (keys, values) = mapping.unzip();
        let entry = |(key, value): &(Value, Value)| Ok((self.value(key, keys)?, self.value(value, values)?));
        entries.iter().map(entry).collect::<Carried<_>>().map(Value::Dict)
    }

    fn object(&self, object: &Object, to: Option<&Domain>) -> Carried<Value> {
        let Some(recipe) = object.recipe.as_deref() else { return Ok(object.clone().into()) };
        let member =
            self.home_types.iter().flat_map(literals).find(|literal| recipe_of(literal) == Some(recipe));
        if let Some(member) = member {
            let known = || {
                self.guest_types.iter().filter(|domain| matches!(literals(domain), [Value::Object(_), ..]))
            };
            let found =
                to.into_iter().chain(known().filter(|_| to.is_none())).find_map(|to| counterpart(member, to));
            if let Some(found) = found.or_else(|| self.foreign.then(|| member_value(member).clone())) {
                return Ok(found);
            }
        }
        if let Some(built) = self.instance(recipe, to) {
            return built;
        }
        let recipe = Some(Arc::new(self.call(&recipe.site, &recipe.args)?));
        Ok(Object { recipe, nth: object.nth, ..Object::default() }.into())
    }

    /// What the guest has for an instance of one of the home's classes: its own class, or a record.
    fn instance(&self, recipe: &Call, to: Option<&Domain>) -> Option<Carried<Value>> {
        let Callee::Function(called) = &recipe.site.callee else { return None };
        let (types, parameters) = self.home_types.iter().find_map(|domain| match domain {
            Domain::Instance { class, types, parameters } if class == called && *class != self.alias => {
                Some((types, parameters))
            }
            _ => None,
        })?;
        let named = |(position, (keyword, value)): (usize, (Option<&str>, &Value))| {
            Some((parameters[slot_of(parameters, position, keyword)?].name.clone(), value.clone()))
        };
        let given = keyed(&recipe.site, &recipe.args)
            .enumerate()
            .filter(|(_, (_, value))| **value != Value::Undefined);
        let fields: Vec<_> = given.map(named).collect::<Option<_>>()?;
        let is_namesake = |domain: &&Domain| matches!(domain, Domain::Instance { types: other, .. } if other.first() == types.first());
        let mut offered =
            to.map_or_else(|| self.guest_types.iter().filter(is_namesake).collect(), alternatives);
        offered.sort_by_key(|domain| !is_namesake(domain));
        let by_name = offered.iter().find_map(|domain| self.assemble(&fields, domain));
        by_name.or_else(|| (self.foreign && offered.is_empty()).then(|| self.record(&fields, &[])))
    }

    /// A record or an instance with these fields, if the domain has such values.
    fn assemble(&self, fields: &[(String, Value)], domain: &Domain) -> Option<Carried<Value>> {
        match domain {
            Domain::Record(parameters) if fits(parameters, fields) => Some(self.record(fields, parameters)),
            Domain::Instance { class, parameters, .. } if fits(parameters, fields) => {
                Some(self.construct(class, parameters, fields))
            }
            _ => None,
        }
    }

    fn field(&self, (name, value): &(String, Value), parameters: &[Parameter]) -> Carried<Value> {
        let domain =
            parameters.iter().find(|parameter| parameter.name == *name).and_then(|it| it.domain.as_ref());
        let carried = self.value(value, domain)?;
        Ok(domain.and_then(|domain| conform(&carried, domain)).unwrap_or(carried))
    }

    fn record(&self, fields: &[(String, Value)], parameters: &[Parameter]) -> Carried<Value> {
        let entry = |field: &(String, Value)| Ok((field.0.as_str().into(), self.field(field, parameters)?));
        fields.iter().map(entry).collect::<Carried<_>>().map(Value::Dict)
    }

    fn construct(
        &self,
        class: &Symbol,
        parameters: &[Parameter],
        fields: &[(String, Value)],
    ) -> Carried<Value> {
        let mut arguments = Arguments::of(parameters);
        for (slot, parameter) in arguments.placed.iter_mut().zip(parameters) {
            let field = fields.iter().find(|(name, _)| *name == parameter.name);
            *slot = field.map(|field| self.field(field, parameters)).transpose()?.map(Argument::from);
        }
        let Call { site, args } = arguments.call(class);
        let mut translator = Translator::new(self.translator.dialect);
        let description =
            claimant_contract::Description { parameters: Some(parameters.to_vec()), ..Default::default() };
        translator.learn(class.clone(), Arc::new(description));
        Ok(Object { recipe: Some(Arc::new(translator.outward(&site, args))), ..Object::default() }.into())
    }
}
