//! The domains of a symbol's types.

use std::sync::Arc;

use claimant_contract::{
    BigInt, Bounds, Call, Callee, Description, Domain, Equality, Items, Length, Object, Parameter, Passing,
    SINGLE, SymbolKind, Value,
};

use super::names::Meaning;
use super::{Entity, Kind, Program, Type, Written};

/// How many times a recursive type is unrolled.
const UNROLLINGS: usize = 3;
/// How many of the user's types one domain may be made of, as each is spelled out wherever it is used.
const MAX_TYPES: usize = 2000;
const MAX_DEPTH: usize = 48;

/// The user's types that a domain is being made of, outermost first.
#[derive(Default)]
struct Nesting {
    open: Vec<usize>,
    spent: usize,
    /// Whether only the types themselves are asked about, not what they hold.
    shallow: bool,
}

impl Program {
    /// Whether a value of the type can be made from a statement's.
    pub fn is_passable(&self, item: usize, written: &Written) -> bool {
        self.domain(item, &written.parsed, &mut Nesting { shallow: true, ..Nesting::default() }).is_some()
    }

    pub fn describe(&self, entity: Entity) -> Description {
        let item = entity.item();
        let parameters = || Some(self.describe_parameters(self.callee(entity), &mut Nesting::default()));
        let domain = || {
            let own = Type::Path(vec![self.items[item].name.clone()], Vec::new());
            Some(
                self.domain(item, &own, &mut Nesting::default())
                    .unwrap_or(Domain::Unresolved(self.items[item].name.clone())),
            )
        };
        let described =
            |kind, parameters, domain| Description { kind, parameters, domain, ..Description::default() };
        match (entity, &self.items[item].kind) {
            (Entity::Variant(..), _) if self.parameters(entity).is_empty() => {
                described(SymbolKind::Constant, None, None)
            }
            (Entity::Variant(_, at), _) => described(
                SymbolKind::Class,
                parameters(),
                Some(self.variant_domain(item, at, &mut Nesting::default())),
            ),
            (_, Kind::Function(function)) => {
                let returned =
                    function.returns.as_ref().map(|it| it.parsed.inside(&["Result"]).unwrap_or(&it.parsed));
                let returns =
                    returned.and_then(|returned| self.domain(item, returned, &mut Nesting::default()));
                Description { returns, ..described(SymbolKind::Function, parameters(), None) }
            }
            (_, Kind::Data(_)) if self.callee(entity) != entity => {
                described(SymbolKind::Class, parameters(), domain())
            }
            (_, Kind::Data(_) | Kind::Alias(_)) => described(SymbolKind::Type, None, domain()),
            _ => described(SymbolKind::Constant, None, None),
        }
    }

    fn describe_parameters(&self, entity: Entity, nesting: &mut Nesting) -> Vec<Parameter> {
        let describe = |(name, written): &(String, Written)| Parameter {
            name: name.trim_start_matches("r#").to_owned(),
            passing: Passing::Positional,
            domain: Some(
                self.domain(entity.item(), &written.parsed, nesting)
                    .unwrap_or(Domain::Unresolved(written.text.clone())),
            ),
            optional: false,
            default: None,
        };
        self.parameters(entity).iter().map(describe).collect()
    }

    /// The values of a type that is written in `item`.
    fn domain(&self, item: usize, written: &Type, nesting: &mut Nesting) -> Option<Domain> {
        let list = |item, length| Domain::List(Box::new(Items { item, length }));
        let (path, arguments) = match written {
            Type::Path(path, arguments) => (path, arguments),
            Type::Reference { target, .. } => return self.domain(item, target, nesting),
            Type::Slice(element) => {
                return Some(list(self.domain(item, element, nesting)?, Length::default()));
            }
            Type::Array(element, length) => {
                let length = self.length(item, length)?;
                return Some(list(
                    self.domain(item, element, nesting)?,
                    Length { min: length, max: Some(length) },
                ));
            }
            Type::Tuple(members) if members.is_empty() => return Some(Domain::Literals(vec![Value::None])),
            Type::Tuple(members) => {
                return members
                    .iter()
                    .map(|it| self.domain(item, it, nesting))
                    .collect::<Option<_>>()
                    .map(Domain::Tuple);
            }
            Type::Iterator | Type::Other => return None,
        };
        if path == &["Self"] {
            let target = self.items[item].block.as_ref().map(|block| block.target.as_ref());
            return match target {
                Some(target) => {
                    self.domain(item, &target.filter(|it| !it.text.contains("Self"))?.parsed, nesting)
                }
                None => self.data_domain(item, nesting),
            };
        }
        let meanings = self.resolve(self.items[item].module, path);
        let local = meanings.iter().find_map(|meaning| match meaning {
            Meaning::Item(item) if matches!(self.items[*item].kind, Kind::Data(_) | Kind::Alias(_)) => {
                Some(*item)
            }
            _ => None,
        });
        if let Some(local) = local {
            return arguments.is_empty().then(|| self.data_domain(local, nesting))?;
        }
        let name = meanings.iter().find_map(|meaning| match meaning {
            Meaning::Outside(path) if path.len() == 1 || matches!(&*path[0], "std" | "core" | "alloc") => {
                path.last()
            }
            _ => None,
        });
        let arguments: Vec<_> =
            arguments.iter().map(|it| self.domain(item, it, nesting)).collect::<Option<_>>()?;
        standard(name?, arguments)
    }

    fn length(&self, item: usize, written: &str) -> Option<usize> {
        let path: Vec<_> = written.split("::").map(str::to_owned).collect();
        let constant =
            self.resolve(self.items[item].module, &path).into_iter().find_map(|meaning| match meaning {
                Meaning::Item(item) => {
                    if let Kind::Constant(value) = &self.items[item].kind {
                        Some(value.as_str())
                    } else {
                        None
                    }
                }
                _ => None,
            });
        claimant_syntax::integer(constant.unwrap_or(written).trim_end_matches("usize"))?.try_into().ok()
    }

    fn data_domain(&self, item: usize, nesting: &mut Nesting) -> Option<Domain> {
        let kind = &self.items[item].kind;
        let is_data = matches!(kind, Kind::Data(data) if !data.is_generic);
        if is_data
            && (nesting.shallow || nesting.open.iter().filter(|&&open| open == item).count() >= UNROLLINGS)
        {
            return Some(Domain::Union(Vec::new()));
        }
        nesting.spent += 1;
        if nesting.spent > MAX_TYPES || nesting.open.len() > MAX_DEPTH {
            return None;
        }
        nesting.open.push(item);
        let domain = match kind {
            Kind::Alias(target) => self.domain(item, &target.parsed, nesting),
            Kind::Data(data) if is_data => match self.callee(Entity::Item(item)) {
                Entity::Item(same) if same == item => Some(Domain::Union(
                    (0..data.variants.len()).map(|at| self.variant_domain(item, at, nesting)).collect(),
                )),
                // Values that no code outside its module could make may break what the type promises.
                Entity::Variant(..) if data.is_public && !data.is_open => None,
                maker => Some(Domain::Instance {
                    class: self.symbol(Entity::Item(item)),
                    types: vec![self.items[item].name.clone()],
                    parameters: self.describe_parameters(maker, nesting),
                }),
            },
            _ => None,
        };
        nesting.open.pop();
        domain
    }

    /// The value of a variant that has no fields.
    pub fn member(&self, item: usize, at: usize) -> Option<Value> {
        let is_member = self.parameters(Entity::Variant(item, at)).is_empty();
        match is_member.then(|| self.variant_domain(item, at, &mut Nesting::default()))? {
            Domain::Literals(mut values) => values.pop(),
            _ => None,
        }
    }

    fn variant_domain(&self, item: usize, at: usize, nesting: &mut Nesting) -> Domain {
        let entity = Entity::Variant(item, at);
        let (class, parameters) = (self.symbol(entity), self.describe_parameters(entity, nesting));
        let types =
            vec![self.items[item].name.clone(), class.name.rsplit('.').next().unwrap_or_default().to_owned()];
        if !parameters.is_empty() {
            return Domain::Instance { class, types, parameters };
        }
        let recipe =
            Some(Arc::new(Call { site: Arc::new(Callee::Constant(class).into()), args: Vec::new() }));
        Domain::Literals(vec![
            Object {
                text: types.join("."),
                types,
                recipe,
                equality: Equality::Singleton,
                ..Object::default()
            }
            .into(),
        ])
    }
}

/// A type of the standard library.
fn standard(name: &str, mut arguments: Vec<Domain>) -> Option<Domain> {
    let items = |item| Box::new(Items { item, length: Length::default() });
    let text = |length| Domain::Str { length, alphabet: None, regex: None };
    let floats = |bounds| Domain::Float { bounds, nan: false, infinite: false };
    let (last, first) = (arguments.pop(), arguments.pop());
    Some(match (name, first, last) {
        _ if !arguments.is_empty() => return None,
        ("bool", None, None) => Domain::Literals(vec![false.into(), true.into()]),
        ("char", None, None) => text(Length { min: 1, max: Some(1) }),
        ("str" | "String", None, None) => text(Length::default()),
        ("f64", None, None) => floats(Bounds::default()),
        ("f32", None, None) => {
            let bounds = Bounds {
                min: Some(f64::from(f32::MIN).into()),
                max: Some(f64::from(f32::MAX).into()),
                ..Bounds::default()
            };
            Domain::As { flavor: SINGLE.to_owned(), domain: Box::new(floats(bounds)) }
        }
        (_, None, None) => integers(name)?,
        ("Box" | "Rc" | "Arc" | "Cow", None, Some(inner)) => inner,
        ("Vec" | "VecDeque", None, Some(item)) => Domain::List(items(item)),
        ("HashSet" | "BTreeSet", None, Some(item)) => Domain::Set(items(item)),
        ("HashMap" | "BTreeMap", Some(key), Some(value)) => {
            Domain::Dict { key: key.into(), value: value.into(), length: Length::default() }
        }
        ("Option", None, Some(inner)) => {
            let none = Domain::Literals(vec![Value::None]);
            match inner {
                Domain::Union(members) if members.first() == Some(&none) => {
                    Domain::Union([members, vec![Domain::Tuple(vec![none])]].concat())
                }
                inner if inner == none => Domain::Union(vec![inner, Domain::Tuple(vec![none])]),
                inner => Domain::Union(vec![none, inner]),
            }
        }
        _ => return None,
    })
}

fn integers(name: &str) -> Option<Domain> {
    let (least, name) =
        name.strip_prefix("NonZeroU").map_or((0, name.to_owned()), |width| (1, format!("u{width}")));
    let (sign, width) = name.split_at_checked(1)?;
    let bits = if width == "size" {
        usize::BITS
    } else {
        width.parse().ok().filter(|bits| [8, 16, 32, 64, 128].contains(bits))?
    };
    let power = |bits| BigInt::from(1) << bits;
    let (min, end): (BigInt, BigInt) = match sign {
        "u" => (least.into(), power(bits)),
        "i" => (-power(bits - 1), power(bits - 1)),
        _ => return None,
    };
    Some(Domain::Int(Bounds {
        min: Some(Value::Int(min)),
        max: Some(Value::Int(end - 1)),
        ..Bounds::default()
    }))
}
