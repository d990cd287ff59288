use std::borrow::Cow;

use crate::{Data, Error, Result};

/// Small named facts that an exact rebuild needs, in the order they were set.
///
/// A container or codec chooses the keys. They are stored in the manifest, so a key that has
/// been released keeps its meaning.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Properties(Vec<(Cow<'static, str>, Property)>);

/// The value of one of the [`Properties`].
#[derive(Debug, Clone)]
pub enum Property {
    /// Yes or no.
    Flag(bool),
    /// A whole number.
    Number(i64),
    /// Text.
    Text(String),
    /// Bytes of any length.
    Bytes(Data),
}

impl PartialEq for Property {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Flag(ours), Self::Flag(theirs)) => ours == theirs,
            (Self::Number(ours), Self::Number(theirs)) => ours == theirs,
            (Self::Text(ours), Self::Text(theirs)) => ours == theirs,
            (Self::Bytes(ours), Self::Bytes(theirs)) => ours.same_bytes(theirs).unwrap_or(false),
            _ => false,
        }
    }
}

impl Properties {
    /// Sets a key, replacing its earlier value.
    pub fn set(&mut self, key: impl Into<Cow<'static, str>>, value: impl Into<Property>) {
        let (key, value) = (key.into(), value.into());
        match self.0.iter_mut().find(|(known, _)| *known == key) {
            Some((_, slot)) => *slot = value,
            None => {
                // Most lumps have at most two, and there can be a million lumps.
                self.0.reserve_exact(usize::from(self.0.len() < 2));
                self.0.push((key, value));
            }
        }
    }

    /// Removes a key.
    pub fn remove(&mut self, key: &str) {
        self.0.retain(|(known, _)| known != key);
    }

    /// A value of any type.
    pub fn get(&self, key: &str) -> Option<&Property> {
        self.iter().find_map(|(known, value)| (known == key).then_some(value))
    }

    /// Every key and value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Property)> {
        self.0.iter().map(|(key, value)| (&**key, value))
    }

    /// Whether no key is set.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A flag, which is off when absent.
    pub fn flag(&self, key: &str) -> Result<bool> {
        match self.get(key) {
            None => Ok(false),
            Some(Property::Flag(flag)) => Ok(*flag),
            Some(_) => Err(wrong_type(key, "true or false")),
        }
    }

    /// A number, which must fit `T`.
    pub fn number<T: TryFrom<i64>>(&self, key: &str) -> Result<Option<T>> {
        match self.get(key) {
            None => Ok(None),
            Some(&Property::Number(number)) => T::try_from(number).map(Some).map_err(|_| {
                let field = std::any::type_name::<T>();
                Error::invalid(format_args!("`{key}` is {number}, which does not fit {field}"))
            }),
            Some(_) => Err(wrong_type(key, "a whole number")),
        }
    }

    /// Text.
    pub fn text(&self, key: &str) -> Result<Option<&str>> {
        match self.get(key) {
            None => Ok(None),
            Some(Property::Text(text)) => Ok(Some(text)),
            Some(_) => Err(wrong_type(key, "text")),
        }
    }

    /// Bytes, unread.
    pub fn data(&self, key: &str) -> Result<Option<&Data>> {
        match self.get(key) {
            None => Ok(None),
            Some(Property::Bytes(data)) => Ok(Some(data)),
            Some(_) => Err(wrong_type(key, "bytes")),
        }
    }

    /// Bytes, of which there are none when the key is absent.
    pub fn bytes(&self, key: &str) -> Result<Cow<'_, [u8]>> {
        self.data(key)?.map_or(Ok(Cow::Borrowed(&[])), Data::bytes)
    }
}

fn wrong_type(key: &str, wanted: &str) -> Error {
    Error::invalid(format_args!("`{key}` must be {wanted}"))
}

macro_rules! property_from {
    ($variant:ident: $($source:ty),+) => {$(
        impl From<$source> for Property {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )+};
}

property_from!(Flag: bool);
property_from!(Number: u8, i16, u16, i32, u32, i64);
property_from!(Text: &str, String);
property_from!(Bytes: Data, Vec<u8>, &[u8]);
