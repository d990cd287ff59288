//! A map's collision grid: a header, an offset for each block, and the blocks' lists of lines.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
};

const HEADER_WORDS: usize = 4;
const END_OF_LIST: u16 = 0xFFFF;

fn words_of(lump: &[u8]) -> Vec<u16> {
    lump.as_chunks().0.iter().map(|&word| u16::from_le_bytes(word)).collect()
}

/// Where each block's list begins.
fn starts(words: &[u16]) -> Option<&[u16]> {
    let [_, _, columns, rows] = *words.first_chunk::<HEADER_WORDS>()?;
    words[HEADER_WORDS..].get(..usize::from(columns) * usize::from(rows))
}

/// The header, and a hash of each block's list. `None` if a list lies outside the lump.
pub(crate) fn unpacked_form(lump: &[u8]) -> Option<Vec<u8>> {
    let words = words_of(lump);
    let starts = starts(&words)?;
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

/// A smaller lump that stores equal lists once. Each keeps its lines and their order, which
/// demos depend on.
pub(crate) fn share_lists(lump: &[u8]) -> Option<Vec<u8>> {
    let words = words_of(lump);
    // Ports make their own in place of one that is too large for its offsets, and must go on so.
    if words.len() > usize::from(u16::MAX) {
        return None;
    }
    let starts = starts(&words)?;
    let table_end = HEADER_WORDS + starts.len();
    let (mut shared, mut by_start, mut by_list) =
        (words[..table_end].to_vec(), HashMap::new(), HashMap::new());
    for (block, &start) in starts.iter().enumerate() {
        if let Some(&known) = by_start.get(&start) {
            shared[HEADER_WORDS + block] = known;
            continue;
        }
        let rest = words.get(usize::from(start)..).filter(|_| usize::from(start) >= table_end)?;
        let list = &rest[..=rest.iter().position(|&word| word == END_OF_LIST)?];
        let offset = *by_list.entry(list).or_insert_with(|| {
            shared.extend(list);
            (shared.len() - list.len()) as u16
        });
        if shared.len() >= words.len() {
            return None;
        }
        shared[HEADER_WORDS + block] = offset;
        by_start.insert(start, offset);
    }
    let is_smaller = !starts.is_empty() && shared.len() < words.len();
    is_smaller.then(|| shared.into_iter().flat_map(u16::to_le_bytes).collect())
}
