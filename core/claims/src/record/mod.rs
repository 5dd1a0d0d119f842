//! Records in CDD's verified shape. They are edited in place as YAML, so what another tool wrote in one survives.

mod entry;
pub(crate) mod exotic;
mod row;
mod shared;
mod store;

pub use entry::{Exit, Facts, Record};
pub use row::Row;
use serde_yaml::{Mapping, Value as Yaml};
pub use store::{RECORDS_FOLDER, Records, parse_file};

pub fn timestamp() -> String {
    jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
}

/// Reading and editing a mapping by the names of its fields.
pub trait Fields {
    fn text(&self, field: &str) -> Option<&str>;

    fn section(&self, field: &str) -> Option<&Mapping>;

    /// The mappings in a list.
    fn list(&self, field: &str) -> impl Iterator<Item = &Mapping>;

    fn set(&mut self, field: &str, value: impl Into<Yaml>);

    /// Sets the field, or removes it.
    fn put(&mut self, field: &str, value: Option<impl Into<Yaml>>);

    fn section_mut(&mut self, field: &str) -> &mut Mapping;

    fn list_mut(&mut self, field: &str) -> &mut Vec<Yaml>;
}

impl Fields for Mapping {
    fn text(&self, field: &str) -> Option<&str> {
        self.get(field)?.as_str()
    }

    fn section(&self, field: &str) -> Option<&Mapping> {
        self.get(field)?.as_mapping()
    }

    fn list(&self, field: &str) -> impl Iterator<Item = &Mapping> {
        self.get(field).and_then(Yaml::as_sequence).into_iter().flatten().filter_map(Yaml::as_mapping)
    }

    fn set(&mut self, field: &str, value: impl Into<Yaml>) {
        self.insert(field.into(), value.into());
    }

    fn put(&mut self, field: &str, value: Option<impl Into<Yaml>>) {
        match value {
            Some(value) => self.set(field, value),
            None => drop(self.shift_remove(field)),
        }
    }

    fn section_mut(&mut self, field: &str) -> &mut Mapping {
        if self.section(field).is_none() {
            self.set(field, Mapping::new());
        }
        self[field].as_mapping_mut().expect("it was just made a mapping")
    }

    fn list_mut(&mut self, field: &str) -> &mut Vec<Yaml> {
        if !self.get(field).is_some_and(Yaml::is_sequence) {
            self.set(field, Vec::<Yaml>::new());
        }
        self[field].as_sequence_mut().expect("it was just made a list")
    }
}
