//! Values with a fixed set of parts: tuples, records, constructed objects and complex numbers.

use std::sync::Arc;

use claimant_contract::{Call, Callee, Domain, Object, Parameter, Passing, Site, Symbol, Value};

use super::counting::cross;
use super::{Shape, Space};
use crate::annotations::{is_rest, unresolved};

pub enum Assembly {
    Tuple,
    Record,
    Complex,
    Instance { class: Symbol, types: Vec<String> },
}

pub struct Slot {
    /// A record's key, or a parameter's name.
    pub name: Value,
    pub space: Space,
    pub optional: bool,
    passing: Passing,
}

pub struct Product {
    pub assembly: Assembly,
    pub slots: Vec<Slot>,
    /// Whether it has parts that are always left out, so that its values are not all that the type has.
    partial: bool,
}

impl Product {
    pub fn positional(assembly: Assembly, spaces: impl IntoIterator<Item = Space>) -> Self {
        let slot = |space| Slot { name: Value::None, space, optional: false, passing: Passing::Positional };
        Self { assembly, slots: spaces.into_iter().map(slot).collect(), partial: false }
    }

    pub fn named(assembly: Assembly, parameters: &[Parameter]) -> Self {
        let mut partial = false;
        let slot = |parameter: &Parameter| {
            let rest = is_rest(parameter);
            let domain = parameter.domain.as_ref().filter(|domain| !rest && unresolved(domain).is_none());
            partial |= domain.is_none();
            Slot {
                name: parameter.name.as_str().into(),
                space: Space::new(domain.unwrap_or(&Domain::Union(Vec::new()))),
                optional: parameter.optional || rest,
                passing: parameter.passing,
            }
        };
        let slots = parameters.iter().map(slot).collect();
        Self { assembly, slots, partial }
    }

    /// The part in each slot, if the value is assembled this way.
    pub fn split(&self, value: &Value) -> Option<Vec<Option<Value>>> {
        let mut parts = vec![None; self.slots.len()];
        let index_of = |name: &Value| self.slots.iter().position(|slot| slot.name == *name);
        let mut place =
            |index: usize, part: &Value| parts.get_mut(index)?.replace(part.clone()).is_none().then_some(());
        match (&self.assembly, value) {
            (Assembly::Tuple, Value::Tuple(items)) => {
                items.iter().enumerate().try_for_each(|(index, item)| place(index, item))?;
            }
            (Assembly::Complex, Value::Complex(real, imaginary)) => {
                place(0, &Value::Float(*real))?;
                place(1, &Value::Float(*imaginary))?;
            }
            (Assembly::Record, Value::Dict(entries)) => {
                entries.iter().try_for_each(|(key, part)| place(index_of(key)?, part))?;
            }
            (Assembly::Instance { class, .. }, Value::Object(object)) => {
                let Call { site, args } = object.recipe.as_deref()?;
                if !matches!(&site.callee, Callee::Function(called) if called == class) {
                    return None;
                }
                let (positional, named) = args.split_at(args.len().checked_sub(site.keywords.len())?);
                positional.iter().enumerate().try_for_each(|(index, part)| place(index, part))?;
                for (name, part) in site.keywords.iter().zip(named) {
                    place(index_of(&name.as_str().into())?, part)?;
                }
            }
            _ => return None,
        }
        Some(parts)
    }

    /// `None` if a parameter that can only go by position follows one that is left out.
    pub fn join(&self, parts: Vec<Option<Value>>) -> Option<Value> {
        Some(match &self.assembly {
            Assembly::Tuple => Value::Tuple(parts.into_iter().collect::<Option<_>>()?),
            Assembly::Complex => match parts[..] {
                [Some(Value::Float(real)), Some(Value::Float(imaginary))] => Value::Complex(real, imaginary),
                _ => return None,
            },
            Assembly::Record => {
                let entry = |(slot, part): (&Slot, Option<Value>)| Some((slot.name.clone(), part?));
                Value::Dict(self.slots.iter().zip(parts).filter_map(entry).collect())
            }
            Assembly::Instance { class, types } => {
                let (mut args, mut keywords) = (Vec::new(), Vec::new());
                for (index, (slot, part)) in self.slots.iter().zip(parts).enumerate() {
                    let Some(part) = part else { continue };
                    let in_place = keywords.is_empty() && args.len() == index;
                    match (slot.passing, &slot.name) {
                        (Passing::Positional, _) if in_place => {}
                        (Passing::Either, _) if in_place && !slot.optional => {}
                        (Passing::Either | Passing::Keyword, Value::Str(name)) => {
                            keywords.push(name.to_string())
                        }
                        _ => return None,
                    }
                    args.push(part);
                }
                let site = Arc::new(Site { keywords, ..Callee::Function(class.clone()).into() });
                let recipe = Some(Arc::new(Call { site, args }));
                Object { types: types.clone(), recipe, ..Object::default() }.into()
            }
        })
    }

    /// As [`Self::join`], but a record's keys keep the order that they have in `model`.
    pub fn rejoin(&self, parts: Vec<Option<Value>>, model: &Value) -> Option<Value> {
        match (self.join(parts)?, model) {
            (Value::Dict(entries), Value::Dict(order)) => {
                let mut entries = entries.to_vec();
                entries.sort_by_key(|(key, _)| order.iter().position(|(known, _)| known == key));
                Some(Value::Dict(entries.into()))
            }
            (joined, _) => Some(joined),
        }
    }

    pub fn contains(&self, value: &Value) -> bool {
        self.split(value).is_some_and(|parts| {
            let holds = |(slot, part): (&Slot, &Option<Value>)| {
                part.as_ref().map_or(slot.optional, |part| slot.space.contains(part))
            };
            self.slots.iter().zip(&parts).all(holds)
        })
    }

    pub fn simplest(&self) -> Option<Value> {
        let part = |slot: &Slot| if slot.optional { Some(None) } else { slot.space.simplest().map(Some) };
        self.join(self.slots.iter().map(part).collect::<Option<_>>()?)
    }

    pub fn count(&self) -> Option<u64> {
        let count =
            |all: u64, slot: &Slot| all.checked_mul(slot.space.count()?.checked_add(slot.optional.into())?);
        self.slots.iter().try_fold(1, count).filter(|_| !self.partial)
    }

    pub fn all(&self) -> Vec<Value> {
        let choices = |slot: &Slot| -> Vec<_> {
            slot.optional.then_some(None).into_iter().chain(slot.space.all().into_iter().map(Some)).collect()
        };
        let choices: Vec<_> = self.slots.iter().map(choices).collect();
        let rows = cross(&choices.iter().map(Vec::as_slice).collect::<Vec<_>>());
        rows.into_iter().filter_map(|parts| self.join(parts)).collect()
    }
}

impl Space {
    /// The tuples with one value from each domain.
    pub fn tuple<'d>(domains: impl IntoIterator<Item = &'d Domain>) -> Self {
        Shape::Product(Product::positional(Assembly::Tuple, domains.into_iter().map(Self::new))).into()
    }

    /// The spaces of the places in a [`Self::tuple`].
    pub fn variables(&self) -> impl ExactSizeIterator<Item = &Self> + Clone {
        let slots = if let Shape::Product(product) = &self.shape { &product.slots[..] } else { &[] };
        slots.iter().map(|slot| &slot.space)
    }
}
