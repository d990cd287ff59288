//! Decides where each part of a WAD goes.
//!
//! A recorded position is a wish, not an order. It sets the order of storage, and lets parts
//! overlap for as long as their bytes agree. So an unedited archive comes out as it went in, and
//! in an edited one the rest closes up around the change.

use lumpkit_core::{Archive, Data, Error, Result};

use crate::key;

/// How often parts that stopped agreeing with their neighbours may regroup among themselves.
const REGROUPINGS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Item {
    Header,
    Lump(usize),
    Directory,
}

/// Something to be stored.
pub(crate) struct Piece {
    pub(crate) item: Item,
    pub(crate) data: Data,
    /// Its recorded position, or that of the piece it is to follow.
    pub(crate) at: u64,
    /// Whether `at` is its own, and was recorded for a piece of this size.
    pub(crate) may_overlap: bool,
    pub(crate) after: Option<Data>,
}

/// A run of the file.
pub(crate) enum Run {
    /// An item's bytes from this offset in it on. An overlap has supplied those before.
    Item(Item, u64),
    Unused(Data),
}

#[derive(Default)]
pub(crate) struct Layout {
    pub(crate) runs: Vec<Run>,
    pub(crate) offsets: Vec<(Item, u64)>,
    pub(crate) len: u64,
}

/// The alignment of an archive, and the bytes that pad to it.
pub(crate) struct Padding {
    /// One byte shorter than the alignment.
    filler: Vec<u8>,
}

impl Padding {
    pub(crate) const NONE: Self = Self { filler: Vec::new() };

    pub(crate) fn of(archive: &Archive) -> Result<Self> {
        let alignment: u16 = archive.properties.number(key::ALIGN)?.unwrap_or(1);
        let len = alignment.checked_sub(1).ok_or_else(|| Error::invalid("`align` cannot be 0"))?;
        let mut filler = archive.properties.bytes(key::FILLER)?.into_owned();
        filler.resize(len.into(), 0);
        Ok(Self { filler })
    }

    pub(crate) fn aligned(&self, offset: u64) -> u64 {
        offset.next_multiple_of(self.filler.len() as u64 + 1)
    }

    pub(crate) fn after(&self, offset: u64) -> &[u8] {
        &self.filler[..(self.aligned(offset) - offset) as usize]
    }
}

impl Piece {
    fn end(&self) -> u64 {
        self.at + self.data.len()
    }

    /// Whether this piece's start matches the bytes of `earlier` that it lies over.
    fn agrees_with(&self, earlier: &Self) -> Result<bool> {
        let len = self.end().min(earlier.end()) - self.at;
        match (self.data.slice(0, len), earlier.data.slice(self.at - earlier.at, len)) {
            (Some(ours), Some(theirs)) => ours.same_bytes(&theirs),
            _ => Ok(false),
        }
    }
}

/// Pieces that overlap, the first at the lowest position.
type Block<'a> = Vec<&'a Piece>;

/// Lays out pieces that come in default order.
pub(crate) fn lay_out(pieces: &[Piece], padding: &Padding) -> Result<Layout> {
    let mut waiting: Vec<&Piece> = pieces.iter().collect();
    waiting.sort_by_key(|piece| piece.at);
    let mut blocks = Vec::new();
    for _ in 0..=REGROUPINGS {
        waiting = group(waiting, &mut blocks)?;
    }
    blocks.extend(waiting.into_iter().map(|piece| vec![piece]));
    blocks.sort_by_key(|block| block[0].at);

    let mut layout = Layout::default();
    for block in blocks {
        let pad = padding.after(layout.len);
        if !pad.is_empty() {
            layout.push_unused(pad.into());
        }
        layout.push_block(&block);
    }
    Ok(layout)
}

/// Groups sorted pieces into blocks, and returns those that overlap one and disagree with it.
fn group<'a>(pieces: Vec<&'a Piece>, blocks: &mut Vec<Block<'a>>) -> Result<Vec<&'a Piece>> {
    let mut rejected = Vec::new();
    // The open block, and its piece that reaches furthest. Any overlap lies within that piece.
    let mut open: Option<(usize, &Piece)> = None;
    for piece in pieces {
        match open {
            Some((block, furthest)) if piece.may_overlap && piece.at < furthest.end() => {
                if !piece.agrees_with(furthest)? {
                    rejected.push(piece);
                    continue;
                }
                blocks[block].push(piece);
                if piece.end() > furthest.end() {
                    open = Some((block, piece));
                }
            }
            _ => {
                if piece.may_overlap {
                    open = Some((blocks.len(), piece));
                }
                blocks.push(vec![piece]);
            }
        }
    }
    Ok(rejected)
}

impl Layout {
    fn push_block(&mut self, block: &Block<'_>) {
        let (start, mut covered) = (block[0].at, block[0].at);
        for piece in block {
            self.offsets.push((piece.item, self.len + (piece.at - start)));
            if piece.end() > covered {
                self.runs.push(Run::Item(piece.item, covered - piece.at));
                covered = piece.end();
            }
        }
        self.len += covered - start;
        for unused in block.iter().filter_map(|piece| piece.after.clone()) {
            self.push_unused(unused);
        }
    }

    pub(crate) fn push_unused(&mut self, data: Data) {
        self.len += data.len();
        self.runs.push(Run::Unused(data));
    }
}
