//! Simpler candidates for one value, leaving its parts to be shrunk in their turn.

use claimant_contract::Value;

use super::numbers;
use crate::size::size;
use crate::space::{
    Array, Collection, Product, Shape, Space, TROUBLESOME, Texts, ascii_by_rank, character_rank, points_of,
};

/// The most places at which runs of one length are cut out of a sequence.
const CUTS: usize = 32;

/// The candidates of one step, simplest first, or `None` after the last step. Only strings have more than one.
pub fn simpler(space: &Space, value: &Value, step: usize) -> Option<Vec<Value>> {
    Some(match &space.shape {
        Shape::Texts(texts) => return simpler_text(texts, &points_of(value)?, step),
        _ if step > 0 => return None,
        Shape::Finite(values) => {
            let rank = |value: &Value| (size(value), values.iter().position(|own| own == value));
            let current = rank(value);
            let mut earlier: Vec<Value> =
                values.iter().take(1_000).filter(|other| rank(other) < current).cloned().collect();
            earlier.sort_by_cached_key(rank);
            earlier
        }
        Shape::Line(_) | Shape::Floats(_) => numbers::simpler(space, value),
        Shape::Collection(collection) => simpler_collection(collection, &collection.items(value)?),
        Shape::Product(product) => simpler_product(product, value)?,
        Shape::Array(array) => smaller_arrays(array, value)?,
        Shape::Union(members) => {
            let earlier = members.iter().take_while(|member| !member.contains(value));
            // In a recursive type, a part of the value may do as well as the whole.
            let inside = space.nodes(value).into_iter().skip(2).take(CUTS).map(|node| node.value);
            let inside = inside.filter(|part| part != value && space.is_transparent());
            earlier.flat_map(|member| member.first(8)).chain(inside).collect()
        }
        Shape::Flavored(..) | Shape::Opaque => return None,
    })
}

/// `items` with a run cut out, the longest cuts first.
fn shorter<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    let count = items.len();
    let singles = items.iter().take(if count > 1 { CUTS } else { 0 }).map(|item| vec![item.clone()]);
    let halvings = std::iter::successors(Some(count), |width| Some(width / 2)).take_while(|&width| width > 8);
    let cuts = halvings.chain((1..=count.min(8)).rev()).flat_map(move |width| {
        let last = count - width;
        let stride = if width == 1 { 1 } else { last.div_ceil(CUTS).max(1) };
        let starts = (0..=last).rev().step_by(stride).chain([0]);
        starts.map(move |start| [&items[..start], &items[start + width..]].concat())
    });
    (count > 0).then(Vec::new).into_iter().chain(singles).chain(cuts).take(8 * CUTS + 20_000 / (count + 1))
}

fn simpler_collection(collection: &Collection, items: &[Value]) -> Vec<Value> {
    let current = size(&collection.build(items.to_vec()));
    // For a fault that depends on the length alone, search the lengths first.
    let lengths = numbers::nearer(&items.len().into(), &0.into(), 8)
        .into_iter()
        .filter_map(|length| usize::try_from(length).ok());
    let sparse = lengths.filter(|&length| length <= 8 || (items.len() - length).is_power_of_two());
    let plainest = sparse.chain([items.len()]).filter_map(|length| collection.plainest(length));
    let mut sorted = items.to_vec();
    sorted.sort_by_cached_key(size);
    let swaps = (1..items.len().min(CUTS)).map(|index| {
        let mut swapped = items.to_vec();
        swapped.swap(index - 1, index);
        swapped
    });
    let is_simpler = |value: &Value| size(value) < current;
    let reordered = [sorted].into_iter().chain(swaps).map(|items| collection.build(items)).filter(is_simpler);
    let (short, long): (Vec<_>, Vec<_>) =
        plainest.filter(is_simpler).partition(|value| crate::size::length_of(value) < Some(items.len()));
    short
        .into_iter()
        .chain(long)
        .chain(shorter(items).map(|items| collection.build(items)))
        .chain(reordered)
        .collect()
}

/// A record with its keys in their declared order, and then the value without optional parts.
fn simpler_product(product: &Product, value: &Value) -> Option<Vec<Value>> {
    let parts = product.split(value)?;
    let present: Vec<usize> =
        (0..parts.len()).filter(|&index| product.slots[index].optional && parts[index].is_some()).collect();
    let without = |indices: &[usize]| {
        let mut parts = parts.clone();
        indices.iter().for_each(|&index| parts[index] = None);
        product.rejoin(parts, value)
    };
    let in_order = product.join(parts.clone()).filter(|it| matches!(it, Value::Dict(_)) && it != value);
    Some(
        in_order
            .into_iter()
            .chain([&present[..]].into_iter().chain(present.chunks(1)).filter_map(without))
            .collect(),
    )
}

/// The array with one slice taken out along one axis or along all, or with every item at its simplest.
fn smaller_arrays(array: &Array, value: &Value) -> Option<Vec<Value>> {
    let (shape, items) = array.split(value)?;
    let without = |axes: &[usize], slice: usize| {
        let cut = |cell: usize| {
            axes.iter().any(|&axis| cell / shape[axis + 1..].iter().product::<usize>() % shape[axis] == slice)
        };
        let kept: Vec<Value> =
            (0..items.len()).filter(|&cell| !cut(cell)).map(|cell| items[cell].clone()).collect();
        let mut smaller = shape.clone();
        axes.iter().for_each(|&axis| smaller[axis] -= 1);
        array.build(&smaller, &kept)
    };
    let axes: Vec<usize> = (0..shape.len()).collect();
    let slices = [&axes[..]].into_iter().chain(axes.chunks(1)).flat_map(|axes| {
        let count = axes.iter().map(|&axis| shape[axis]).min().unwrap_or(0);
        (0..count).rev().take(CUTS).map(move |slice| (axes, slice))
    });
    let plainest =
        [array.least_shape(), shape.clone()].into_iter().filter_map(|shape| array.plainest(&shape));
    Some(plainest.chain(slices.map(|(axes, slice)| without(axes, slice))).collect())
}

/// Characters simpler than `point`, the simplest first.
pub fn simpler_characters(texts: &Texts, point: u32) -> Vec<u32> {
    let below = numbers::nearer(&point.into(), &0.into(), 255)
        .into_iter()
        .filter_map(|point| u32::try_from(point).ok());
    let rank = |&point: &u32| if texts.bytes { point } else { character_rank(point) };
    let known = ascii_by_rank().chain(TROUBLESOME.chars().map(u32::from)).chain(texts.alphabet.simplest());
    let mut found: Vec<u32> = if point < 0x80 { known.collect() } else { known.chain(below).collect() };
    let current = rank(&point);
    found.retain(|other| rank(other) < current && texts.alphabet.has(*other));
    found.sort_by_cached_key(rank);
    found.dedup();
    found
}

/// Step 0 shortens the string, and each later step simplifies one character.
fn simpler_text(texts: &Texts, points: &[u32], step: usize) -> Option<Vec<Value>> {
    let Some(index) = step.checked_sub(1) else {
        let current = size(&texts.at(points)?);
        let plainest = texts
            .simplest()
            .into_iter()
            .chain(texts.plainest(points.len()))
            .filter(|value| size(value) < current);
        // Two characters may only be needed because neither is the right one: `10` for `9`.
        let merged = (1..points.len()).filter(|_| points.len() <= 4).flat_map(|at| {
            ['a', '0', '9', 'A', ' ']
                .map(|one| [&points[..at - 1], &[one.into()], &points[at + 1..]].concat())
        });
        return Some(
            plainest.chain(shorter(points).chain(merged).filter_map(|points| texts.at(&points))).collect(),
        );
    };
    let old = *points.get(index)?;
    if Some(old) == texts.plainest_character() {
        return Some(Vec::new());
    }
    let replace = |new: u32| {
        let everywhere: Vec<u32> =
            points.iter().map(|&point| if point == old { new } else { point }).collect();
        [everywhere, [&points[..index], &[new], &points[index + 1..]].concat()]
    };
    let replaced =
        simpler_characters(texts, old).into_iter().take(20_000 / points.len() + 2).flat_map(replace);
    let later_is_simpler =
        points.get(index + 1).filter(|&&next| !texts.bytes && character_rank(next) < character_rank(old));
    let swapped =
        later_is_simpler.map(|&next| [&points[..index], &[next, old], &points[index + 2..]].concat());
    Some(replaced.chain(swapped).filter_map(|points| texts.at(&points)).collect())
}
