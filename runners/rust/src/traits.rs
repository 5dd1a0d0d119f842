//! Uses a trait if a concrete type has it, and something plainer if not.
//!
//! Method lookup tries `(&&&Of(x)).method()` with fewer and fewer references, so the implementation on the most
//! references whose bounds hold is the one that is called.

use std::any::{type_name, Any};
use std::cell::Cell;
use std::cmp::Ordering;
use std::convert::Infallible;
use std::fmt::{Debug, Display};

use crate::convert::Show;
use crate::failure::Raised;
use crate::panics::is_tracing;
use crate::{Failure, Object, Value};

pub struct Of<'a, T: ?Sized>(pub &'a T);

/// A value that one of the methods below moves out.
pub struct Owned<T>(Cell<Option<T>>);

impl<T> Owned<T> {
    pub fn new(value: T) -> Self {
        Self(Cell::new(Some(value)))
    }

    fn release(&self) -> T {
        self.0.take().expect("only one method is called")
    }
}

macro_rules! choices {
    ($(
        $trait:ident [$($generics:tt)*] $type:ty:
        fn $method:ident($self:ident $(, $argument:ident)?) -> $result:ty $body:block
    )*) => {$(
        pub trait $trait {
            type Result;
            type Operand: ?Sized;

            fn $method(&self $(, $argument: &Self::Operand)?) -> Self::Result;
        }

        impl<$($generics)*> $trait for $type {
            type Result = $result;
            type Operand = T;

            fn $method(&$self $(, $argument: &T)?) -> $result $body
        }
    )*};
}

choices! {
    Debugged [T: Debug + ?Sized] &Of<'_, T>: fn __debug(self) -> Option<String> { Some(format!("{:?}", self.0)) }
    NotDebugged [T: ?Sized] Of<'_, T>: fn __debug(self) -> Option<String> { None }

    Displayed [T: Display + ?Sized] &Of<'_, T>: fn __display(self) -> Option<String> { Some(self.0.to_string()) }
    NotDisplayed [T: ?Sized] Of<'_, T>: fn __display(self) -> Option<String> { None }

    Equated [T: PartialEq] &Of<'_, T>: fn __equals(self, other) -> Option<bool> { Some(self.0 == other) }
    NotEquated [T] Of<'_, T>: fn __equals(self, _other) -> Option<bool> { None }

    Ordered [T: PartialOrd] &Of<'_, T>:
    fn __order(self, other) -> Option<Option<Ordering>> { Some(self.0.partial_cmp(other)) }
    NotOrdered [T] Of<'_, T>: fn __order(self, _other) -> Option<Option<Ordering>> { None }

    Shown [T: Show + ?Sized] &&Of<'_, T>: fn __show(self) -> Value { self.0.show() }
    ShownIfSome [T] &Of<'_, Option<T>>: fn __show(self) -> Value { self.0.as_ref().map_or(Value::None, opaque) }
    ShownIfLentSome [T] &Of<'_, &Option<T>>: fn __show(self) -> Value { self.0.as_ref().map_or(Value::None, opaque) }
    ShownByItem [T] &Of<'_, Vec<T>>: fn __show(self) -> Value { Value::List(self.0.iter().map(opaque).collect()) }
    NotShown [T: ?Sized] Of<'_, T>: fn __show(self) -> Value { opaque(self.0) }

    Kept [T: Show] &Owned<T>: fn __keep(self) -> Option<Box<dyn Any>> { self.release().keep() }
    NotKept [T] Owned<T>: fn __keep(self) -> Option<Box<dyn Any>> { None }

    Fallible [T, E] &Owned<Result<T, E>>: fn __split(self) -> Result<T, E> { self.release() }
    NotFallible [T] Owned<T>: fn __split(self) -> Result<T, Infallible> { Ok(self.release()) }
}

fn opaque<T: ?Sized>(_: &T) -> Value {
    Object::opaque(type_name::<T>(), None)
}

/// The user's `Debug` runs only for a report.
pub fn caption(debug: impl FnOnce() -> Option<String>) -> Option<String> {
    is_tracing().then(debug).flatten()
}

/// How an error reads. A function that returned one has not panicked, even if writing it out does.
pub fn wording<T: Default>(write: impl FnOnce() -> T) -> T {
    crate::panics::catch(write).unwrap_or_default()
}

/// An `Err`, known by its type's name, its variant's, and `Err`.
pub fn raised<E>(shown: &Value, debug: Option<String>, display: Option<String>, _: &E) -> Failure {
    let path = type_name::<E>().split('<').next().unwrap_or_default();
    let mut types = vec![path.rsplit([':', '&']).next().unwrap_or(path), "Err"];
    if let Value::Object(object) = shown {
        types.extend(Some(object.variant).filter(|variant| !variant.is_empty()));
    }
    let types = types.into_iter().map(str::to_owned).collect();
    Failure::Raised(Raised { types, message: display.or(debug).unwrap_or_default(), frames: Vec::new() })
}

/// The result of a comparison that goes by its name in the contract.
pub fn compared(operator: &str, order: Option<Ordering>) -> bool {
    order.is_some_and(|order| match operator {
        "lt" => order.is_lt(),
        "le" => order.is_le(),
        "gt" => order.is_gt(),
        _ => order.is_ge(),
    })
}
