//! Other orders of a set's members and of a record's keys, which code can see although they are one value.

use claimant_contract::Value;
use fastrand::Rng;

use crate::seen::Seen;
use crate::space::{Assembly, Container, Shape, Space};

/// After so many repeats in a row, a domain is taken to have no other orders.
const REPEATS_TO_STOP: usize = 200;

pub fn has_orders(space: &Space) -> bool {
    let is_unordered = match &space.shape {
        Shape::Collection(collection) => collection.container == Container::Set,
        Shape::Product(product) => matches!(product.assembly, Assembly::Record) && product.slots.len() > 1,
        _ => false,
    };
    is_unordered || space.children().into_iter().any(has_orders)
}

/// The value with each set and record in it shuffled.
pub fn reordered(space: &Space, value: &Value, rng: &mut Rng) -> Value {
    has_orders(space).then(|| shuffled(space, value, rng)).flatten().unwrap_or_else(|| value.clone())
}

fn shuffled(space: &Space, value: &Value, rng: &mut Rng) -> Option<Value> {
    let mut parts: Vec<_> =
        space.parts(value).iter().map(|(space, part)| reordered(space, part, rng)).collect();
    if let Shape::Collection(collection) = &space.shape {
        if collection.container == Container::Set {
            rng.shuffle(&mut parts);
        }
        return Some(collection.build(parts));
    }
    let put = |whole: Value, (index, part)| space.with_part(&whole, index, part);
    match (&space.shape, parts.into_iter().enumerate().try_fold(value.clone(), put)?) {
        (Shape::Product(_), Value::Dict(entries)) => {
            let mut entries = entries.to_vec();
            rng.shuffle(&mut entries);
            Some(Value::Dict(entries.into()))
        }
        (_, whole) => Some(whole),
    }
}

/// Up to `count` values that differ from `points` and from each other, and only in order.
pub fn others(space: &Space, points: &[Value], count: usize, rng: &mut Rng) -> Vec<Value> {
    let (mut seen, mut found, mut repeats) = (Seen::default(), Vec::new(), 0);
    for point in points {
        seen.insert(point);
    }
    while found.len() < count
        && repeats < REPEATS_TO_STOP
        && let Some(point) = rng.choice(points)
    {
        let other = reordered(space, point, rng);
        repeats += 1;
        if seen.insert(&other) {
            found.push(other);
            repeats = 0;
        }
    }
    found
}
