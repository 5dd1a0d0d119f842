//! Calls into the user's code, and what can come of one.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Value;
use crate::value::is_default;

/// A function, class or constant, as a runner finds it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Symbol {
    /// What the language imports it by. Empty if `name` is a whole key that starts with an installed module.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub module: String,
    /// The module's source, relative to the project's root with forward slashes. Absent for installed code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The dotted path inside the module: `total`, `Cart.add`, `Color.RED`.
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Callee {
    /// Calls a function or constructs a class. An instance method takes its receiver first.
    Function(Symbol),
    /// Reads a constant or an enum's member. It takes no arguments.
    Constant(Symbol),
    /// Calls a method of the first argument.
    Method(String),
    /// Reads an attribute of the only argument.
    Attribute(String),
    /// Applies the language's own form of an operation. These go by their names in Python's `operator`
    /// module (`eq`, `lt`, `add`, `neg`, `getitem`, `contains`, `truth`, ...) or built-ins (`len`, `list`, `str`,
    /// `repr`, `int`, `float`, `abs`, `round`, `hash`), plus: `slice` (object, start, stop, step); `call` (callable,
    /// arguments); `array` (nested lists, shape, element type); and `rebuild`, whose arguments the runner chose.
    Operator(String),
}

/// What a call is, apart from its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Site {
    pub callee: Callee,
    /// Names for the last arguments.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub keywords: Vec<String>,
    /// The result is this argument, as the call left it, instead of the returned value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<usize>,
}

impl From<Callee> for Site {
    fn from(callee: Callee) -> Self {
        Self { callee, keywords: Vec::new(), after: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Call {
    pub site: Arc<Site>,
    pub args: Vec<Value>,
}

/// What stands for the class of an error when a compiler has rejected the code.
pub const COMPILE_ERROR: &str = "a compile error";

/// What one call came to.
pub type Outcome = Result<Value, Failure>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Failure {
    /// It raised, threw or rejected.
    Raised(Box<Raised>),
    /// The recipe of an argument raised, so the call was not made.
    Unbuilt(Box<Raised>),
    /// It tried the effect described, and the guard refused, whether or not the code caught that.
    Refused(String),
    /// `eq` met objects of this class, which have only identity equality.
    Incomparable(String),
    /// The result cannot be sent: it is too large or too deep, or an iterator did not end.
    Oversized(String),
    /// The language cannot make this call, for the reason given. That is no fault of the function.
    Unsupported(String),
    /// The process ended, in the way described.
    Crashed(String),
    Timeout,
    Memory,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Raised {
    /// The name of the error's class, then those of its ancestors, unqualified.
    pub types: Vec<String>,
    pub message: String,
    /// Set when this is no deliberate rejection of the input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accident: Option<Accident>,
    /// Outermost first, without the runner's own. Sent only when a trace is asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub frames: Vec<Frame>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Accident {
    /// The code used a name or a module that does not exist.
    Name,
    /// The arguments did not fit the parameters, so the body never ran.
    Binding,
    /// The code asked to end the process.
    Exit,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Frame {
    /// An absolute path.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1; 0 if unknown.
    #[serde(skip_serializing_if = "is_default")]
    pub column: u32,
    pub function: String,
}
