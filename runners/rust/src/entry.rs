//! What generated code uses to make a function callable and a type passable.

use std::collections::HashMap;
use std::future::Future;
use std::sync::Arc;
use std::task::{Context, Poll, Wake};
use std::thread::{self, Thread};

use crate::convert::Take;
use crate::{Failure, Outcome, Value};

const MAX_DRAINED: usize = 100_000;

pub(crate) type Entry = fn(&mut Call) -> Outcome;

#[derive(Default)]
pub struct Registry {
    pub(crate) entries: HashMap<&'static str, Entry>,
    #[cfg(feature = "proptest")]
    pub property: Option<crate::probe::Property>,
}

impl Registry {
    pub fn add(&mut self, id: &'static str, entry: fn(&mut Call) -> Outcome) {
        self.entries.insert(id, entry);
    }
}

pub struct Call {
    arguments: std::vec::IntoIter<Value>,
    /// The position of the argument that is wanted instead of the result, and a copy of it.
    after: Option<(usize, Value)>,
}

impl Call {
    pub(crate) fn new(arguments: Vec<Value>, after: Option<(usize, Value)>) -> Self {
        Self { arguments: arguments.into_iter(), after }
    }

    pub fn argument<T: Take>(&mut self) -> Result<T, Failure> {
        let missing = || Failure::Unsupported("the statement passes too few arguments".into());
        T::take(self.arguments.next().ok_or_else(missing)?)
    }

    pub fn expect_no_more(&self) -> Result<(), Failure> {
        let surplus = || Failure::Unsupported("the statement passes too many arguments".into());
        self.arguments.as_slice().is_empty().then_some(()).ok_or_else(surplus)
    }

    pub fn wants(&self, position: usize) -> bool {
        self.after.as_ref().is_some_and(|(wanted, _)| *wanted == position)
    }

    /// An argument that was moved into the call is, to the caller, as it was.
    pub fn conclude(&mut self, result: Value) -> Outcome {
        Ok(self.after.take().map_or(result, |(_, unchanged)| unchanged))
    }
}

pub fn drain<T>(items: impl IntoIterator<Item = T>) -> Result<Vec<T>, Failure> {
    let items: Vec<_> = items.into_iter().take(MAX_DRAINED + 1).collect();
    let endless = || Failure::Oversized(format!("an iterator gave more than {MAX_DRAINED} items"));
    (items.len() <= MAX_DRAINED).then_some(items).ok_or_else(endless)
}

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}

pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    let mut future = std::pin::pin!(future);
    let waker = Arc::new(Unpark(thread::current())).into();
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(value) => return value,
            Poll::Pending => thread::park(),
        }
    }
}

/// Calls a method of [`crate::traits`] on a value or a reference.
#[macro_export]
macro_rules! choose {
    ($method:ident, move $value:ident) => {{
        use $crate::traits::*;
        (&&Owned::new($value)).$method()
    }};
    ($method:ident, $value:expr $(, $operand:expr)?) => {{
        use $crate::traits::*;
        (&&&Of($value)).$method($($operand)?)
    }};
}

/// Registers a function. Each parameter has a local name, a position and a way to be passed.
#[macro_export]
macro_rules! function {
    ($registry:ident, $id:literal, $callee:expr, [$($name:ident $position:literal $passing:ident),*] $($step:ident)*) => {
        $registry.add($id, |call| {
            $(let mut $name = call.argument()?;)*
            call.expect_no_more()?;
            let result = {
                let returned = ($callee)($($crate::function!(@pass $passing $name)),*);
                $(let returned = $crate::function!(@step $step returned);)*
                let split = $crate::choose!(__split, move returned);
                match split {
                    ::core::result::Result::Ok(value) => $crate::function!(@hold value),
                    ::core::result::Result::Err(error) => {
                        let (debug, display) = $crate::traits::wording(|| {
                            ($crate::choose!(__debug, &error), $crate::choose!(__display, &error))
                        });
                        let failure = $crate::traits::raised(&$crate::choose!(__show, &error), debug, display, &error);
                        return ::core::result::Result::Err(failure);
                    }
                }
            };
            $($crate::function!(@after $passing $name, call.wants($position));)*
            call.conclude(result)
        })
    };
    (@pass moved $name:ident) => { $name };
    (@pass shared $name:ident) => { $crate::convert::lend(&$name) };
    (@pass exclusive $name:ident) => { $crate::convert::lend_mut(&mut $name) };
    (@step awaited $value:ident) => { $crate::block_on($value) };
    (@step drained $value:ident) => { $crate::drain($value)? };
    (@step drained_if_ok $value:ident) => {
        match $value {
            ::core::result::Result::Ok(items) => ::core::result::Result::Ok($crate::drain(items)?),
            ::core::result::Result::Err(error) => ::core::result::Result::Err(error),
        }
    };
    (@after moved $name:ident, $wanted:expr) => {};
    (@after $lent:ident $name:ident, $wanted:expr) => {
        if $wanted {
            return ::core::result::Result::Ok($crate::function!(@hold $name));
        }
    };
    (@hold $value:ident) => {{
        let shown = $crate::choose!(__show, &$value);
        let held = $crate::choose!(__keep, move $value);
        shown.holding(held)
    }};
}

/// Makes a struct or an enum passable. `$shown` is the type with any lifetimes, `$type` with `'static` ones. Each
/// variant lists its fields as member, local name, label, and whether a value can be made for it.
#[macro_export]
macro_rules! data {
    (
        $shown:ty, $type:ty, $id:literal, $name:literal, $keeping:ident,
        $($variant:literal [$($path:tt)*] {$($member:tt $local:ident $label:literal $making:ident),*})*
    ) => {
        #[allow(warnings)]
        const _: () = {
            use ::core::option::Option::{self, None, Some};
            use ::core::result::Result::{self, Err, Ok};

            const __CLASS: $crate::Class = $crate::Class { id: $id, name: $name, operate: |operator, operands| {
                let mut operands = ::core::iter::IntoIterator::into_iter(operands);
                let mut next = || <$type as $crate::convert::Take>::take(::core::iter::Iterator::next(&mut operands)?).ok();
                let first = next()?;
                Some(Ok(match operator {
                    "eq" => $crate::Value::Bool($crate::choose!(__equals, &first, &next()?)?),
                    "lt" | "le" | "gt" | "ge" => {
                        $crate::Value::Bool($crate::traits::compared(operator, $crate::choose!(__order, &first, &next()?)?))
                    }
                    "str" => $crate::Value::Str($crate::choose!(__display, &first)?),
                    "repr" => $crate::Value::Str($crate::choose!(__debug, &first)?),
                    _ => return None,
                }))
            }};

            impl $crate::convert::Show for $shown {
                fn show(&self) -> $crate::Value {
                    let text = $crate::traits::caption(|| $crate::choose!(__debug, self));
                    match *self {$(
                        $($path)* {$($member: ref $local),*} => $crate::Object::show(__CLASS, $variant, text, || {
                            ::core::convert::From::from([$(($label, $crate::choose!(__show, $local))),*])
                        }),
                    )*}
                }

                $crate::data!(@keep $keeping);
            }

            impl $crate::convert::Take for $type {
                fn take(value: $crate::Value) -> Result<Self, $crate::Failure> {
                    let mut object = $crate::Object::of_class(value, __CLASS)?;
                    if let Some(held) = object.release() {
                        return Ok(held);
                    }
                    match object.variant {
                        $($variant => Ok($($path)* {$($member: $crate::data!(@make $making object $label)),*}),)*
                        other => object.unbuildable(other),
                    }
                }
            }
        };
    };
    (@keep borrowing) => {};
    (@keep owning) => {
        fn keep(self) -> ::core::option::Option<$crate::convert::Held> {
            ::core::option::Option::Some($crate::convert::hold(self))
        }
    };
    (@make known $object:ident $label:literal) => { $crate::convert::Take::take($object.field($label)?)? };
    (@make unknown $object:ident $label:literal) => { $object.unbuildable($label)? };
}
