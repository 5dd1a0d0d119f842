//! Domains, the search for inputs, and shrinking. No I/O happens here.

mod annotations;
mod describe;
mod flavors;
mod includes;
mod pools;
mod scaled;
mod search;
mod seen;
mod shrink;
mod single;
mod size;
mod space;
mod stated;

pub use annotations::{inner_domains, is_rest, of_parameter, unresolved, why_undrawable};
pub use describe::describe;
pub use flavors::{conform, has_flavors};
pub use includes::includes;
pub use pools::{POOL_SIZE, draw_embedded, pools_wanted};
pub use search::{Feedback, Hints, Inputs, Search};
pub use shrink::shrink;
pub use single::{has_singles, is_too_precise};
pub use size::{Size, size};
pub use space::contains;
pub use stated::Stated;
