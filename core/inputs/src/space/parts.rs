//! Taking a value apart by its space, and putting it back with a part changed.

use claimant_contract::Value;

use super::{Shape, Space};

/// A value inside another, and the indices that lead to it.
pub struct Node<'s> {
    pub path: Vec<usize>,
    pub space: &'s Space,
    pub value: Value,
}

impl Space {
    /// The values directly inside `value`, each with its space. A union's only part is the value itself.
    pub fn parts(&self, value: &Value) -> Vec<(&Self, Value)> {
        match (&self.shape, value) {
            (Shape::Collection(collection), _) => collection
                .items(value)
                .unwrap_or_default()
                .iter()
                .map(|item| (&collection.item, item.clone()))
                .collect(),
            (Shape::Product(product), _) => {
                let parts = product.slots.iter().zip(product.split(value).unwrap_or_default());
                parts.filter_map(|(slot, part)| Some((&slot.space, part?))).collect()
            }
            (Shape::Array(array), _) => {
                array.split(value).unwrap_or_default().1.into_iter().map(|item| (&array.item, item)).collect()
            }
            (Shape::Union(members), _) => {
                // A value that a custom strategy may have drawn is not taken for another member's.
                let owner = members
                    .iter()
                    .filter(|member| member.contains(value))
                    .min_by_key(|member| member.is_transparent());
                owner.map(|member| (member, value.clone())).into_iter().collect()
            }
            (Shape::Flavored(_, inner), Value::As(flavored)) => vec![(inner, flavored.value.clone())],
            _ => Vec::new(),
        }
    }

    /// `value` with one of its [`Self::parts`] replaced. The result may lie outside the space.
    pub fn with_part(&self, value: &Value, index: usize, part: Value) -> Option<Value> {
        match &self.shape {
            Shape::Collection(collection) => {
                let mut items = collection.items(value)?.into_owned();
                *items.get_mut(index)? = part;
                Some(collection.build(items))
            }
            Shape::Product(product) => {
                let mut parts = product.split(value)?;
                *parts.iter_mut().flatten().nth(index)? = part;
                product.rejoin(parts, value)
            }
            Shape::Array(array) => {
                let (shape, mut items) = array.split(value)?;
                *items.get_mut(index)? = part;
                Some(array.build(&shape, &items))
            }
            Shape::Union(_) => Some(part),
            Shape::Flavored(flavor, _) => Some(Value::flavored(flavor, part)),
            _ => None,
        }
    }

    /// The part of `value` at the end of `path`.
    pub fn part_at(&self, value: &Value, path: &[usize]) -> Option<(&Self, Value)> {
        path.iter().try_fold((self, value.clone()), |(space, value), &index| {
            space.parts(&value).into_iter().nth(index)
        })
    }

    /// `value` with the part at the end of `path` replaced.
    pub fn with_part_at(&self, value: &Value, path: &[usize], part: Value) -> Option<Value> {
        let Some((&index, rest)) = path.split_first() else { return Some(part) };
        let (space, old) = self.parts(value).into_iter().nth(index)?;
        self.with_part(value, index, space.with_part_at(&old, rest, part)?)
    }

    /// `value` and everything inside it, the outermost first.
    pub fn nodes(&self, value: &Value) -> Vec<Node<'_>> {
        let mut nodes = vec![Node { path: Vec::new(), space: self, value: value.clone() }];
        let mut next = 0;
        while let Some(node) = nodes.get(next) {
            let (path, parts) = (node.path.clone(), node.space.parts(&node.value));
            let node = |(index, (space, value))| Node { path: [&path[..], &[index]].concat(), space, value };
            nodes.extend(parts.into_iter().enumerate().map(node));
            next += 1;
        }
        nodes
    }
}
