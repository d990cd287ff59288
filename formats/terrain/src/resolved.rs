//! A definition after all overrides, with the origin of each value.

use indexmap::IndexMap;
use serde::{Serialize, Serializer, ser::SerializeMap};

use crate::{Origin, Value};

/// A property's final value.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// `None` for a name that is not set.
    pub value: Option<Value>,
    /// `None` for the engine's default.
    pub origin: Option<Origin>,
}

/// A splash, terrain, bootprint or player class, after all overrides.
///
/// Its JSON form is one object: `name`, each property under its keyword, and `defined_at` and
/// `set_at` for the origins.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Resolved {
    /// As its definition spells it.
    pub name: String,
    /// Where it was last defined from scratch. `None` if the engine defines it.
    pub origin: Option<Origin>,
    /// Whether it comes from the engine's own TERRAIN, which was not among the files. Only what
    /// the files modify is then known.
    pub is_stock: bool,
    /// By keyword.
    pub properties: IndexMap<&'static str, Setting>,
}

impl Resolved {
    pub(crate) fn new(
        name: &str,
        origin: Option<Origin>,
        defaults: impl IntoIterator<Item = (&'static str, Option<Value>)>,
    ) -> Self {
        let settings =
            defaults.into_iter().map(|(key, value)| (key, Setting { value, origin: None }));
        Self { name: name.into(), origin, is_stock: false, properties: settings.collect() }
    }

    /// A property's value.
    pub fn get(&self, keyword: &str) -> Option<&Value> {
        self.properties.get(keyword)?.value.as_ref()
    }

    pub(crate) fn set(&mut self, keyword: &'static str, value: Option<Value>, origin: Origin) {
        self.properties.insert(keyword, Setting { value, origin: Some(origin) });
    }
}

impl Serialize for Resolved {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", &self.name)?;
        self.properties
            .iter()
            .try_for_each(|(key, setting)| map.serialize_entry(key, &setting.value))?;
        if self.is_stock {
            map.serialize_entry("stock", &true)?;
        }
        let origins = self
            .properties
            .iter()
            .filter_map(|(key, setting)| Some((key, setting.origin.as_ref()?)));
        map.serialize_entry("defined_at", &self.origin)?;
        map.serialize_entry("set_at", &origins.collect::<IndexMap<_, _>>())?;
        map.end()
    }
}
