//! Tells whether two collision grids are the same, however their lists are shared.

use std::hash::{DefaultHasher, Hash, Hasher};

const HEADER_WORDS: usize = 4;
const END_OF_LIST: u16 = 0xFFFF;

/// The header, and a hash of each block's list. `None` if a list lies outside the lump.
pub(crate) fn unpacked_form(lump: &[u8]) -> Option<Vec<u8>> {
    let words: Vec<_> = lump.as_chunks().0.iter().map(|&word| u16::from_le_bytes(word)).collect();
    let [_, _, columns, rows] = *words.first_chunk::<HEADER_WORDS>()?;
    let starts = words[HEADER_WORDS..].get(..usize::from(columns) * usize::from(rows))?;

    // From the end, so that lists that share their tails are hashed in one pass.
    let mut hashes = vec![None; words.len() + 1];
    for (index, &word) in words.iter().enumerate().rev() {
        let rest = if word == END_OF_LIST { Some(0) } else { hashes[index + 1] };
        hashes[index] = rest.map(|rest: u64| {
            let mut hasher = DefaultHasher::new();
            (word, rest).hash(&mut hasher);
            hasher.finish()
        });
    }
    let mut form = lump[..2 * HEADER_WORDS].to_vec();
    for &start in starts {
        form.extend((*hashes.get(usize::from(start))?)?.to_le_bytes());
    }
    Some(form)
}
