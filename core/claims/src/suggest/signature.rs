//! A function's parameters as the variables of a claim, and the broad shapes that the families go by.

use claimant_contract::{Description, Domain, Parameter, Passing, Value};
use claimant_grammar::{Kind, is_builtin, parse};
use claimant_inputs::why_undrawable;

use crate::check::Ruling;
use crate::verdict::Verdict;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Bool,
    Number,
    Text,
    Bytes,
    List,
    Set,
    Dict,
    Other,
}

impl Shape {
    pub fn of(domain: &Domain) -> Self {
        match plain(domain) {
            Domain::Literals(values) if values.iter().all(|it| matches!(it, Value::Bool(_))) => Self::Bool,
            Domain::Int(_) | Domain::Float { .. } | Domain::Decimal { .. } => Self::Number,
            Domain::Str { .. } => Self::Text,
            Domain::Bytes(_) => Self::Bytes,
            Domain::List(_) | Domain::Sequence(_) => Self::List,
            Domain::Set(_) => Self::Set,
            Domain::Dict { .. } => Self::Dict,
            Domain::Union(members) => {
                let first = members.first().map_or(Self::Other, Self::of);
                if members.iter().all(|member| Self::of(member) == first) { first } else { Self::Other }
            }
            _ => Self::Other,
        }
    }

    pub fn has_length(self) -> bool {
        matches!(self, Self::Text | Self::Bytes | Self::List | Self::Set | Self::Dict)
    }
}

/// The domain without its flavors.
pub fn plain(domain: &Domain) -> &Domain {
    match domain {
        Domain::As { domain, .. } => plain(domain),
        domain => domain,
    }
}

/// One parameter, as a variable.
#[derive(Clone, Debug)]
pub struct Slot {
    pub variable: String,
    /// For a rest parameter, that of the whole list.
    pub domain: Domain,
    /// What stands before its argument: nothing, `*` or `name=`.
    prefix: String,
}

impl Slot {
    pub fn shape(&self) -> Shape {
        Shape::of(&self.domain)
    }

    /// The shape of a list's items.
    pub fn items(&self) -> Option<Shape> {
        match plain(&self.domain) {
            Domain::List(items) | Domain::Sequence(items) => Some(Shape::of(&items.item)),
            _ => None,
        }
    }

    /// A second variable for the same parameter.
    pub fn twin(&self) -> String {
        format!("other_{}", self.variable)
    }

    pub fn is_rest(&self) -> bool {
        self.prefix == "*"
    }

    pub fn argument(&self, value: &str) -> String {
        format!("{}{value}", self.prefix)
    }
}

#[derive(Clone, Debug)]
pub struct Signature {
    /// The parameters that every call passes: the required ones, or else the first.
    pub slots: Vec<Slot>,
    /// The optional parameters that can be drawn.
    pub options: Vec<Slot>,
    pub returns: Option<Domain>,
}

impl Signature {
    /// An error says why no input can be drawn for it. None is ever guessed.
    pub fn of(key: &str, description: &Description) -> Result<Self, Box<Ruling>> {
        let key = shlex::try_quote(key).unwrap_or_default();
        let needs_types = |why: String, variable: &str| {
            let advice = format!(
                "add types, or state a domain: claimant try {key} STATEMENT --domain {variable}=DOMAIN"
            );
            Ruling::because(Verdict::BAD_DOMAIN, why).advise(advice)
        };
        let parameters = description.parameters.as_deref();
        let parameters =
            parameters.ok_or_else(|| needs_types("its parameters have no types".into(), "NAME"))?;
        let (mut slots, mut options) = (Vec::new(), Vec::new());
        let mut in_order = true;
        for (at, parameter) in
            parameters.iter().enumerate().filter(|(_, it)| it.passing != Passing::KeywordRest)
        {
            let is_needed = at == 0 || !(parameter.optional || parameter.passing == Passing::Rest);
            let name = &parameter.name;
            match parameter.domain.as_ref().map(|domain| (domain, why_undrawable(domain))) {
                Some((domain, None)) => {
                    in_order &= parameter.passing != Passing::Keyword && (!is_needed || options.is_empty());
                    if is_needed { &mut slots } else { &mut options }
                        .extend(slot(parameter, at, domain, in_order));
                }
                _ if !is_needed || (parameter.optional && parameter.passing == Passing::Keyword) => {
                    in_order = false
                }
                Some((_, Some(why))) => {
                    return Err(needs_types(format!("`{name}` has no domain: {why}"), name));
                }
                None => return Err(needs_types(format!("`{name}` has no type"), name)),
            }
        }
        let returns = description.returns.clone().filter(|domain| !matches!(domain, Domain::Unresolved(_)));
        Ok(Self { slots, options, returns })
    }

    /// `f(a, b)`.
    pub fn call(&self) -> String {
        self.call_with(&[])
    }

    /// The call with other expressions in some positions.
    pub fn call_with(&self, changes: &[(usize, &str)]) -> String {
        let argument = |(at, slot): (usize, &Slot)| {
            let changed = changes.iter().find(|(position, _)| *position == at);
            slot.argument(changed.map_or(&slot.variable, |(_, value)| value))
        };
        format!("f({})", self.slots.iter().enumerate().map(argument).collect::<Vec<_>>().join(", "))
    }

    /// The signature in which every optional parameter is passed too.
    pub fn with_options(&self) -> Self {
        Self {
            slots: [&self.slots[..], &self.options].concat(),
            options: Vec::new(),
            returns: self.returns.clone(),
        }
    }
}

fn slot(parameter: &Parameter, at: usize, domain: &Domain, in_order: bool) -> Option<Slot> {
    let name = &parameter.name;
    let is_name = parse(name).is_ok_and(|parsed| matches!(parsed.kind, Kind::Name(_)));
    let variable = match is_name {
        true if name == "f" || is_builtin(name) => format!("{name}_value"),
        true => name.clone(),
        false => format!("arg{}", at + 1),
    };
    let (prefix, domain) = match parameter.passing {
        Passing::Rest if in_order => {
            let items = claimant_contract::Items { item: domain.clone(), length: Default::default() };
            ("*".into(), Domain::List(Box::new(items)))
        }
        _ if in_order => (String::new(), domain.clone()),
        Passing::Either | Passing::Keyword if is_name => (format!("{name}="), domain.clone()),
        _ => return None,
    };
    Some(Slot { variable, domain, prefix })
}

/// What `value` being of the domain's type comes to in a statement, if that can be said.
pub fn type_test(value: &str, domain: &Domain) -> Option<String> {
    let mut classes = Vec::new();
    let mut may_be_none = false;
    gather_classes(domain, &mut classes, &mut may_be_none)?;
    let test = match classes.as_slice() {
        [] => return None,
        [only] => format!("isinstance({value}, {only})"),
        several => format!("isinstance({value}, ({}))", several.join(", ")),
    };
    Some(if may_be_none { format!("{test} or {value} == None") } else { test })
}

fn gather_classes(domain: &Domain, classes: &mut Vec<&str>, may_be_none: &mut bool) -> Option<()> {
    let names: &[&str] = match domain {
        Domain::Union(members) => {
            return members.iter().try_for_each(|it| gather_classes(it, classes, may_be_none));
        }
        Domain::Literals(values) if values.iter().all(|it| matches!(it, Value::None | Value::Undefined)) => {
            *may_be_none = true;
            &[]
        }
        Domain::Literals(_) if Shape::of(domain) == Shape::Bool => &["bool"],
        Domain::Int(_) => &["int"],
        Domain::Float { .. } => &["int", "float"],
        Domain::Str { .. } => &["str"],
        Domain::Bytes(_) => &["bytes"],
        // An abstract container resolves to the domain of one concrete kind, so its class says too little.
        _ => return None,
    };
    for name in names {
        if !classes.contains(name) {
            classes.push(name);
        }
    }
    Some(())
}
