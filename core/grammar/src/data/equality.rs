//! Python's `==`. A referee settles what plain data cannot: handles, and how near is near enough.

use std::cmp::Ordering;
use std::convert::Infallible;

use claimant_contract::{Equality, OCTETS, Object, Value};

use super::number::{self, Real};
use super::table::Table;
use super::time;

/// Up to this many items, a scan is quicker than a table.
pub const FEW: usize = 8;

pub trait Referee {
    type Stop;

    /// Whether a list equals a tuple with equal items.
    fn sequences_alike(&self) -> bool;

    /// Decides a pair in which a handle has its own equality, or both have only identity.
    fn handles(&mut self, a: &Value, b: &Value) -> Result<bool, Self::Stop>;

    /// Decides a pair of numbers, at least one a float or complex, where tolerance applies.
    fn close(&mut self, a: &Value, b: &Value) -> bool;

    /// Counts work, and may refuse more.
    fn spend(&mut self, steps: usize) -> Result<(), Self::Stop>;
}

/// Python's exact `==`. Handles that only a runner could compare are equal if they look the same.
pub fn equals(a: &Value, b: &Value) -> bool {
    let Ok(verdict) = equal(&mut Structural, a, b, false);
    verdict
}

pub struct Structural;

impl Referee for Structural {
    type Stop = Infallible;

    fn sequences_alike(&self) -> bool {
        false
    }

    fn handles(&mut self, a: &Value, b: &Value) -> Result<bool, Infallible> {
        let (Value::Object(a), Value::Object(b)) = (a, b) else { return Ok(equals_view(a, b)) };
        let shows_nothing = a.text.is_empty() && a.fields.is_empty() && a.view.is_none();
        Ok((&a.types, &a.text, &a.view, &a.fields) == (&b.types, &b.text, &b.view, &b.fields)
            && (!shows_nothing || (&a.recipe, a.nth) == (&b.recipe, b.nth)))
    }

    fn close(&mut self, a: &Value, b: &Value) -> bool {
        equals(a, b)
    }

    fn spend(&mut self, _: usize) -> Result<(), Infallible> {
        Ok(())
    }
}

fn equals_view(a: &Value, b: &Value) -> bool {
    let (a, b) = (viewed(a), viewed(b));
    !matches!(a, Value::Object(_)) && !matches!(b, Value::Object(_)) && equals(a, b)
}

/// The plain data that a value is: without flavors, and a handle's view if it has one.
pub fn viewed(value: &Value) -> &Value {
    match value.bare() {
        bare @ Value::Object(object) => object.view.as_ref().map_or(bare, viewed),
        bare => bare,
    }
}

/// `a == b`, within the referee's tolerance if `loose`.
pub fn equal<R: Referee>(referee: &mut R, a: &Value, b: &Value, loose: bool) -> Result<bool, R::Stop> {
    if let (Value::As(held), Value::Bytes(bytes)) | (Value::Bytes(bytes), Value::As(held)) = (a, b)
        && held.flavor == OCTETS
    {
        let listed = Value::List(bytes.iter().map(|&byte| i64::from(byte).into()).collect());
        return equal(referee, &held.value, &listed, loose);
    }
    let (a, b) = (a.bare(), b.bare());
    Ok(match (a, b) {
        (Value::Int(a), Value::Int(b)) => a == b,
        (Value::Str(a), Value::Str(b)) => referee.spend(a.len() / 64).map(|()| a == b)?,
        (Value::Bytes(a), Value::Bytes(b)) => referee.spend(a.len() / 64).map(|()| a == b)?,
        (Value::None | Value::Undefined, other) | (other, Value::None | Value::Undefined) => {
            matches!(other, Value::None | Value::Undefined)
        }
        (Value::Object(_), _) | (_, Value::Object(_)) => equal_handles(referee, a, b, loose)?,
        (Value::List(xs) | Value::Tuple(xs), Value::List(ys) | Value::Tuple(ys)) => {
            xs.len() == ys.len() && alike(referee, a, b) && difference(referee, xs, ys, loose)?.is_none()
        }
        (Value::Set(a), Value::Set(b)) => a.len() == b.len() && equal_sets(referee, a, b, loose)?,
        (Value::Dict(a), Value::Dict(b)) => a.len() == b.len() && equal_dicts(referee, a, b, loose)?,
        (Value::Date(a), Value::Date(b)) => a == b,
        (Value::TimeDelta(a), Value::TimeDelta(b)) => a == b,
        (Value::DateTime(a, here), Value::DateTime(b, there)) => {
            here.is_some() == there.is_some() && time::instant(*a, *here) == time::instant(*b, *there)
        }
        _ => match (number::parts(a), number::parts(b)) {
            (Some(_), Some(_)) if loose && (is_inexact(a) || is_inexact(b)) => referee.close(a, b),
            (Some((a, i)), Some((b, j))) => i == j && a.compare(&b) == Some(Ordering::Equal),
            _ => false,
        },
    })
}

fn is_inexact(value: &Value) -> bool {
    matches!(value, Value::Float(_) | Value::Complex(..))
}

/// Whether two sequences are of types that can be compared.
pub fn alike(referee: &impl Referee, a: &Value, b: &Value) -> bool {
    std::mem::discriminant(a) == std::mem::discriminant(b) || referee.sequences_alike()
}

/// The first position at which two sequences both have an item, and the items differ.
pub fn difference<R: Referee>(
    referee: &mut R,
    a: &[Value],
    b: &[Value],
    loose: bool,
) -> Result<Option<usize>, R::Stop> {
    for (position, (a, b)) in a.iter().zip(b).enumerate() {
        referee.spend(1)?;
        if !equal(referee, a, b, loose)? {
            return Ok(Some(position));
        }
    }
    Ok(None)
}

fn handle(value: &Value) -> Option<&Object> {
    if let Value::Object(object) = value { Some(object) } else { None }
}

fn fields(value: &Value) -> Value {
    let fields = handle(value).into_iter().flat_map(|object| &object.fields);
    Value::Dict(fields.map(|(name, value)| (name.as_str().into(), value.clone())).collect())
}

fn equal_handles<R: Referee>(referee: &mut R, a: &Value, b: &Value, loose: bool) -> Result<bool, R::Stop> {
    use Equality::{Identity, Own, Singleton, View};
    let kind = |value| handle(value).map(|object| object.equality);
    let view = |value| handle(value).and_then(|object| object.view.as_ref());
    match ((kind(a), view(a)), (kind(b), view(b))) {
        ((Some(Singleton), _), (Some(Singleton), _)) if same_singleton(a, b) => Ok(true),
        ((Some(Own), _) | (Some(View), None), _) | (_, (Some(Own), _) | (Some(View), None)) => {
            referee.handles(a, b)
        }
        ((Some(Identity), _), (Some(_), _)) | ((Some(_), _), (Some(Identity), _)) => referee.handles(a, b),
        ((Some(View), Some(mine)), (Some(View), Some(theirs))) if referee.sequences_alike() => {
            // Where one kind of array stands for every sequence, what else two of them carry is data too.
            Ok(equal(referee, mine, theirs, loose)? && equal(referee, &fields(a), &fields(b), loose)?)
        }
        // A member that has a view is also that int or string.
        ((Some(View | Singleton), Some(view)), _) => equal(referee, view, b, loose),
        (_, (Some(View | Singleton), Some(view))) => equal(referee, a, view, loose),
        _ => Ok(false),
    }
}

pub fn same_singleton(a: &Value, b: &Value) -> bool {
    handle(a).zip(handle(b)).is_some_and(|(a, b)| a.text == b.text && a.types == b.types)
}

/// The first of `positions` whose key equals `wanted`.
pub fn find<'a, R: Referee>(
    referee: &mut R,
    wanted: &Value,
    positions: impl Iterator<Item = usize>,
    key: impl Fn(usize) -> &'a Value,
) -> Result<Option<usize>, R::Stop> {
    for position in positions {
        referee.spend(1)?;
        if equal(referee, key(position), wanted, false)? {
            return Ok(Some(position));
        }
    }
    Ok(None)
}

/// For each of `a`, where an exactly equal key is in `b`, which is as long.
fn pair<'a, T, R: Referee>(
    referee: &mut R,
    a: &'a [T],
    b: &'a [T],
    key: impl Fn(&'a T) -> &'a Value,
) -> Result<Vec<Option<usize>>, R::Stop> {
    let table = (b.len() > FEW).then(|| b.iter().map(&key).collect::<Table>());
    let at = |position: usize| key(&b[position]);
    // The same position comes first: it is usually right, and a handle's `==` costs a call.
    (a.iter().map(&key).enumerate())
        .map(|(same, wanted)| match &table {
            Some(table) => find(referee, wanted, [same].into_iter().chain(table.candidates(wanted)), at),
            None => find(referee, wanted, (same..b.len()).chain(0..same), at),
        })
        .collect()
}

fn equal_sets<R: Referee>(referee: &mut R, a: &[Value], b: &[Value], loose: bool) -> Result<bool, R::Stop> {
    let partners = pair(referee, a, b, |item| item)?;
    if !loose {
        return Ok(partners.iter().all(Option::is_some));
    }
    let (mut ours, mut theirs) = (Vec::new(), b.iter().map(Some).collect::<Vec<_>>());
    for (item, partner) in a.iter().zip(partners) {
        match partner.and_then(|position| theirs[position].take()) {
            // Tolerance should learn of the floats that agree exactly, too.
            Some(partner) if item.any(&mut is_inexact) => _ = equal(referee, item, partner, true)?,
            Some(_) => {}
            None => ours.push(item),
        }
    }
    let mut theirs: Vec<_> = theirs.into_iter().flatten().collect();
    // In like order, each item's near partner is found at once.
    let size = |item: &Value| Real::of(viewed(item)).map_or(0.0, |real| real.nearest());
    ours.sort_by(|a, b| size(a).total_cmp(&size(b)));
    theirs.sort_by(|a, b| size(b).total_cmp(&size(a)));
    'ours: for item in ours {
        for position in (0..theirs.len()).rev() {
            referee.spend(1)?;
            if equal(referee, item, theirs[position], true)? {
                theirs.remove(position);
                continue 'ours;
            }
        }
        return Ok(false);
    }
    Ok(true)
}

fn equal_dicts<R: Referee>(
    referee: &mut R,
    a: &[(Value, Value)],
    b: &[(Value, Value)],
    loose: bool,
) -> Result<bool, R::Stop> {
    for ((_, value), partner) in a.iter().zip(pair(referee, a, b, |entry| &entry.0)?) {
        match partner {
            Some(position) if equal(referee, value, &b[position].1, loose)? => {}
            _ => return Ok(false),
        }
    }
    Ok(true)
}
