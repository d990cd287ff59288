//! Stores a picture's equal columns once.

use std::{cmp::Reverse, collections::HashMap};

use byteorder::{ByteOrder, LE};
use lumpkit_core::Limits;

use crate::posts::{self, END_OF_COLUMN, HEADER_LEN};

/// Some ports take any lump of this size for a raw screen.
const RAW_SCREEN_LEN: usize = 320 * 200;

/// A smaller lump in which every column has the bytes that it had. `None` if there is none.
pub(crate) fn share_columns(lump: &[u8], limits: &Limits) -> Option<Vec<u8>> {
    // This bounds the work too, however the columns overlap.
    let width = posts::read(lump, limits).ok()?.0.width();
    let table = HEADER_LEN..HEADER_LEN + 4 * width;
    let starts = lump[table.clone()].chunks_exact(4).map(|start| LE::read_u32(start) as usize);
    let columns = starts.map(|start| column_at(lump, start)).collect::<Option<Vec<_>>>()?;

    // The longest come first, so that a column can be the last posts of another.
    let mut order = Vec::from_iter(0..width);
    order.sort_by_key(|&x| Reverse(columns[x].len()));
    let (mut shared, mut stored) = (lump[..table.end].to_vec(), HashMap::new());
    for x in order {
        let column = columns[x];
        if !stored.contains_key(column) {
            for tail in tails(column) {
                stored.entry(tail).or_insert(shared.len() + column.len() - tail.len());
            }
            shared.extend(column);
        }
        LE::write_u32(&mut shared[HEADER_LEN + 4 * x..], stored[column].try_into().ok()?);
    }
    (shared.len() < lump.len() && shared.len() != RAW_SCREEN_LEN).then_some(shared)
}

/// A column's posts and its end mark.
fn column_at(lump: &[u8], start: usize) -> Option<&[u8]> {
    const MOST_POSTS: usize = 256;
    let rest = lump.get(start..)?;
    // An old tool wrote 256 pixels as a post of none, which GZDoom knows by the layout.
    if LE::read_i16(&lump[2..]) == 256 && rest.starts_with(&[0, 0]) {
        return None;
    }
    let end = tails(rest).take(MOST_POSTS).find(|tail| tail.first() == Some(&END_OF_COLUMN))?;
    Some(&rest[..=rest.len() - end.len()])
}

/// The bytes from each post on, and then from the end mark.
fn tails(column: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::successors(Some(column), |rest| match rest {
        [END_OF_COLUMN, ..] => None,
        _ => rest.get(usize::from(*rest.get(1)?) + 4..),
    })
}
