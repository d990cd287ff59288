//! Keeps encoded lumps until they are written, without holding a large archive in memory.

use std::{
    io::{Cursor, Read},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering},
    },
};

use lumpkit_core::{Data, Packed, Result};
use positioned_io::{RandomAccessFile, ReadAt, WriteAt};

/// What comes after this many bytes goes to a temporary file.
const IN_MEMORY: u64 = 32 << 20;

#[derive(Default)]
pub(super) struct Spill {
    len: AtomicU64,
    file: OnceLock<Option<Arc<RandomAccessFile>>>,
}

impl Spill {
    /// For lumps that are made from so many bytes. A job that is sure to need the file holds
    /// nothing, since the memory would save it little time.
    pub(super) fn for_input(len: u64) -> Self {
        Self { len: if len > IN_MEMORY { IN_MEMORY } else { 0 }.into(), file: OnceLock::new() }
    }

    /// Bytes that the temporary folder has no room for stay in memory.
    pub(super) fn keep(&self, bytes: Vec<u8>) -> Data {
        let start = self.len.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        let spilled = start.checked_sub(IN_MEMORY).and_then(|start| self.write(start, &bytes));
        spilled.map_or_else(|| bytes.into(), Data::from_packed)
    }

    fn write(&self, start: u64, bytes: &[u8]) -> Option<Spilled> {
        let open = || tempfile::tempfile().and_then(RandomAccessFile::try_new).ok().map(Arc::new);
        let file = self.file.get_or_init(open).clone()?;
        (&*file).write_all_at(start, bytes).ok()?;
        Some(Spilled { file, start, len: bytes.len() })
    }
}

struct Spilled {
    file: Arc<RandomAccessFile>,
    start: u64,
    len: usize,
}

impl Packed for Spilled {
    fn unpacked_len(&self) -> u64 {
        self.len as u64
    }

    fn reader(&self) -> Result<Box<dyn Read + '_>> {
        Ok(Box::new(Cursor::new(self.unpack()?)))
    }

    fn unpack(&self) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.len];
        self.file.read_exact_at(self.start, &mut bytes)?;
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_past_the_budget_is_read_back_from_the_file() {
        let spill = Spill { len: (IN_MEMORY - 1).into(), ..Spill::default() };
        let kept = ["held", "first", "second"].map(|text| (text, spill.keep(text.into())));
        for (text, data) in kept {
            assert_eq!(
                (&*data.bytes().unwrap(), data.is_packed()),
                (text.as_bytes(), text != "held")
            );
        }
    }
}
