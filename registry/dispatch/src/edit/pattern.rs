//! A pair of patterns, such as `TROO*` and `IMPX*`, that turns old names into new ones.

use lumpkit_core::{Error, Result, text::Printable};

const WILD: [char; 2] = ['*', '?'];

/// Each wildcard of `new` takes what the one in the same place of `old` matched.
pub(super) struct Renaming {
    old: Vec<char>,
    new: String,
}

pub(super) fn is_pattern(name: &str) -> bool {
    name.contains(WILD)
}

impl Renaming {
    pub(super) fn new(old: &str, new: &str) -> Result<Self> {
        if new.matches(WILD).count() > old.matches(WILD).count() {
            let message =
                format!("`{}` has more wildcards than `{}`", Printable(new), Printable(old));
            return Err(Error::invalid(message)
                .advise("each `*` or `?` of the new name stands for one of the old"));
        }
        Ok(Self { old: old.chars().collect(), new: new.into() })
    }

    /// The new name, if the old pattern matches this one in any letter case.
    pub(super) fn apply(&self, name: &[u8]) -> Option<String> {
        let name: Vec<_> = String::from_utf8_lossy(name).chars().collect();
        let mut matched = self.starts_in(&name)?.into_iter().map(|range| &name[range]);
        let mut renamed = String::new();
        for character in self.new.chars() {
            match WILD.contains(&character) {
                true => renamed.extend(matched.next()?),
                false => renamed.push(character),
            }
        }
        Some(renamed)
    }

    /// What each wildcard matches. An earlier `*` takes as little as it can.
    fn starts_in(&self, name: &[char]) -> Option<Vec<std::ops::Range<usize>>> {
        // Where in the name each character of the pattern begins.
        let mut starts = vec![0; self.old.len() + 1];
        let (mut at, mut taken, mut last_star) = (0, 0, None);
        while taken < name.len() || at < self.old.len() {
            starts[at] = taken;
            match (self.old.get(at), name.get(taken)) {
                (Some('*'), _) => (last_star, at) = (Some((at, taken)), at + 1),
                (Some(&wanted), Some(&found))
                    if wanted == '?' || wanted.to_lowercase().eq(found.to_lowercase()) =>
                {
                    (at, taken) = (at + 1, taken + 1);
                }
                _ => {
                    let (star, end) = last_star.filter(|&(_, end)| end < name.len())?;
                    (last_star, at, taken) = (Some((star, end + 1)), star + 1, end + 1);
                }
            }
        }
        starts[self.old.len()] = name.len();
        let wild = (0..self.old.len()).filter(|&at| WILD.contains(&self.old[at]));
        Some(wild.map(|at| starts[at]..starts[at + 1]).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_wildcard_takes_what_its_partner_matched() {
        let renamed =
            |old, new, name: &str| Renaming::new(old, new).unwrap().apply(name.as_bytes());
        assert_eq!(renamed("TROO*", "IMPX*", "trooa2a8").unwrap(), "IMPXa2a8");
        assert_eq!(renamed("TROO*", "IMPX*", "TROO").unwrap(), "IMPX");
        assert_eq!(renamed("*_?x", "*-?", "a_b_cx").unwrap(), "a_b-c");
        assert_eq!(renamed("MAP0?", "E1M?", "MAP07").unwrap(), "E1M7");
        assert_eq!(renamed("a*b", "*", "acbd"), None);
        assert!(Renaming::new("A", "B*").is_err());
    }
}
