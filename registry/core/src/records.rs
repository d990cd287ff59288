//! Little-endian binrw records: tables of them, and the name fields they hold.

use std::{fmt, io::Cursor};

use binrw::{BinRead, BinWrite};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Error, Result, ShortName, text::Printable};

/// Reads one record at an offset.
pub fn read_at<T: for<'a> BinRead<Args<'a> = ()>>(bytes: &[u8], offset: u64) -> Result<T> {
    let mut cursor = Cursor::new(bytes);
    cursor.set_position(offset);
    T::read_le(&mut cursor).map_err(|error| match Error::from(error) {
        error if error.position().is_none() => error.at(offset),
        error => error,
    })
}

/// Reads a lump that is nothing but records of `size` bytes.
pub fn read_table<T: for<'a> BinRead<Args<'a> = ()>>(bytes: &[u8], size: usize) -> Result<Vec<T>> {
    let (len, spare) = (bytes.len(), bytes.len() % size);
    if spare != 0 {
        let message = format!("{len} bytes is not a whole number of {size}-byte records");
        return Err(Error::malformed(message).at((len - spare) as u64));
    }
    (0..len).step_by(size).map(|offset| read_at(bytes, offset as u64)).collect()
}

/// Writes a record, or a `Vec` or slice of them.
pub fn write<T: for<'a> BinWrite<Args<'a> = ()> + ?Sized>(records: &T) -> Result<Vec<u8>> {
    let mut cursor = Cursor::new(Vec::with_capacity(size_of_val(records)));
    records.write_le(&mut cursor)?;
    Ok(cursor.into_inner())
}

/// Narrows a number for a field, or names the field that it does not fit.
pub fn fit<T: TryFrom<N>, N: Copy + fmt::Display>(number: N, field: &str) -> Result<T> {
    T::try_from(number).map_err(|_| {
        let bits = 8 * size_of::<T>();
        Error::invalid(format_args!("{field} is {number}, which does not fit its {bits}-bit field"))
    })
}

/// Whether a field can be left out of the JSON form, for serde's `skip_serializing_if`.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A NUL-padded name inside a record, with its letter case and any bytes after the NUL.
///
/// In JSON it is a string of one character for each byte (Latin-1), without the padding.
#[derive(BinRead, BinWrite, Clone, Copy, PartialEq, Eq, Hash)]
pub struct NameField<const N: usize = 8>(pub [u8; N]);

impl<const N: usize> NameField<N> {
    /// Pads a name. One that is too long is an error.
    pub fn new(name: impl AsRef<[u8]>) -> Result<Self> {
        let (name, mut field) = (name.as_ref(), [0; N]);
        let too_long = || {
            Error::invalid(format_args!("the name `{}` is longer than {N} bytes", Printable(name)))
        };
        field.get_mut(..name.len()).ok_or_else(too_long)?.copy_from_slice(name);
        Ok(Self(field))
    }

    /// The bytes before the first NUL.
    pub fn name(&self) -> &[u8] {
        self.0.split(|&byte| byte == 0).next().unwrap_or_default()
    }

    /// The bytes up to the last that is not NUL.
    pub fn unpadded(&self) -> &[u8] {
        &self.0[..self.0.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]
    }

    /// The name that an engine looks up.
    pub fn short(&self) -> ShortName {
        ShortName::new(self.0)
    }
}

impl<const N: usize> Default for NameField<N> {
    fn default() -> Self {
        Self([0; N])
    }
}

impl<const N: usize> fmt::Display for NameField<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printable(self.name()).fmt(f)
    }
}

impl<const N: usize> fmt::Debug for NameField<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", Printable(self.unpadded()))
    }
}

impl<const N: usize> Serialize for NameField<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let text: String = self.unpadded().iter().copied().map(char::from).collect();
        serializer.serialize_str(&text)
    }
}

impl<'de, const N: usize> Deserialize<'de> for NameField<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let bytes: Vec<u8> =
            text.chars().map(u8::try_from).collect::<Result<_, _>>().map_err(|_| {
                de::Error::custom(format_args!("the name `{text}` has a character outside Latin-1"))
            })?;
        Self::new(bytes).map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Position, json};

    #[test]
    fn a_partial_record_is_an_error_with_its_offset() {
        let error = read_table::<u32>(&[0; 9], 4).unwrap_err();
        assert_eq!(error.position(), Some(Position::Offset(8)));
    }

    #[test]
    fn a_name_keeps_every_byte_through_json() {
        let field = NameField(*b"a\xff\0junk\0");
        assert_eq!(json::from_json::<NameField>(json::to_json(&field).unwrap()).unwrap(), field);
        assert!(json::from_json::<NameField>("NINEBYTES".into()).is_err());
    }
}
