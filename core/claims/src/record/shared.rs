//! A mapping whose copies share their memory until one is edited. A record is copied often, and seldom changes.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use serde_yaml::Mapping;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shared(Arc<Mapping>);

impl From<Mapping> for Shared {
    fn from(mapping: Mapping) -> Self {
        Self(Arc::new(mapping))
    }
}

impl Deref for Shared {
    type Target = Mapping;

    fn deref(&self) -> &Mapping {
        &self.0
    }
}

impl DerefMut for Shared {
    fn deref_mut(&mut self) -> &mut Mapping {
        Arc::make_mut(&mut self.0)
    }
}
