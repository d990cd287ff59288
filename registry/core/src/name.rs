use std::{borrow::Cow, fmt};

use crate::text::Printable;

/// A lump's name as its archive spells it: up to eight bytes in a WAD, a path in a PK3.
///
/// It prints with control characters escaped, so it is safe to send to a terminal.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(Box<[u8]>);

impl Name {
    /// The exact bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The name as text, with U+FFFD for bytes that are not UTF-8.
    pub fn to_text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.0)
    }

    /// Whether it is this name, in any letter case.
    pub fn is(&self, name: impl AsRef<[u8]>) -> bool {
        self.0.eq_ignore_ascii_case(name.as_ref())
    }

    /// Read as a path: what follows the last `/`, cut at its last dot.
    pub fn stem(&self) -> &[u8] {
        self.split_file_name().0
    }

    /// Read as a path: what follows the file name's last dot, if it has one.
    pub fn extension(&self) -> Option<&[u8]> {
        self.split_file_name().1
    }

    /// Read as a path: the whole [`stem`](Self::stem) as a WAD spells it, in upper case and
    /// with `\` for `^`.
    pub fn to_lump_name(&self) -> Name {
        self.stem().iter().map(|&byte| lump_byte(byte)).collect::<Vec<_>>().into()
    }

    fn split_file_name(&self) -> (&[u8], Option<&[u8]>) {
        let file_name = self.0.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
        match file_name.iter().rposition(|&byte| byte == b'.') {
            Some(dot) => (&file_name[..dot], Some(&file_name[dot + 1..])),
            None => (file_name, None),
        }
    }
}

fn lump_byte(path_byte: u8) -> u8 {
    if path_byte == b'^' { b'\\' } else { path_byte.to_ascii_uppercase() }
}

impl From<Vec<u8>> for Name {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes.into())
    }
}

impl From<&[u8]> for Name {
    fn from(bytes: &[u8]) -> Self {
        Self(bytes.into())
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        text.as_bytes().into()
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        text.into_bytes().into()
    }
}

impl From<ShortName> for Name {
    fn from(name: ShortName) -> Self {
        name.as_bytes().into()
    }
}

impl AsRef<[u8]> for Name {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printable(&self.0).fmt(f)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{self}\"")
    }
}

/// The name that an engine looks a lump up by: at most eight bytes, in upper case.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ShortName([u8; 8]);

impl ShortName {
    /// Upper-cases a name, and ends it at a NUL or after eight bytes.
    pub fn new(name: impl AsRef<[u8]>) -> Self {
        Self::collect(name.as_ref().iter().map(u8::to_ascii_uppercase))
    }

    /// The name that the ZDoom family gives a PK3 entry: `sprites/vile^1.png` is `VILE\1`.
    pub fn of_path(path: &Name) -> Self {
        Self::collect(path.stem().iter().map(|&byte| lump_byte(byte)))
    }

    fn collect(bytes: impl Iterator<Item = u8>) -> Self {
        let mut name = [0; 8];
        for (slot, byte) in name.iter_mut().zip(bytes.take_while(|&byte| byte != 0)) {
            *slot = byte;
        }
        Self(name)
    }

    /// The bytes, without padding.
    pub fn as_bytes(&self) -> &[u8] {
        let padding = u64::from_le_bytes(self.0).leading_zeros() as usize / 8;
        &self.0[..8 - padding]
    }

    /// Whether it begins with this upper-case text.
    pub fn starts_with(&self, prefix: &str) -> bool {
        self.0.starts_with(prefix.as_bytes())
    }

    /// Whether it is one of these upper-case names.
    pub fn is_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self == name)
    }
}

impl PartialEq<&str> for ShortName {
    #[inline]
    fn eq(&self, name: &&str) -> bool {
        // Detection compares each lump with a hundred names, and the first byte settles most.
        self.0[0] == name.bytes().next().unwrap_or(0) && self.as_bytes() == name.as_bytes()
    }
}

impl AsRef<[u8]> for ShortName {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl fmt::Display for ShortName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printable(self.as_bytes()).fmt(f)
    }
}

impl fmt::Debug for ShortName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{self}\"")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_cut_at_its_last_dot_then_at_eight_bytes() {
        let short = |path: &str| ShortName::of_path(&path.into());
        assert_eq!(short("a.b.png"), "A.B");
        assert_eq!(short("sprites/v.1/vile^1"), "VILE\\1");
        assert_eq!(short("graphics/titlepicture.png"), "TITLEPIC");
        assert_eq!(short(""), "");
    }
}
