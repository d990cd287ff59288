use std::io::{self, Seek, SeekFrom, Write};

use lumpkit_core::{Archive, Result, WriteOptions};

/// The size that an archive has when it is written.
pub(crate) fn written_size(archive: &Archive, options: &WriteOptions) -> Result<u64> {
    let mut measure = Measure::default();
    archive.container().write(archive, &mut measure, options)?;
    Ok(measure.len)
}

/// A sink that keeps only its length.
#[derive(Default)]
struct Measure {
    position: u64,
    len: u64,
}

impl Write for Measure {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.position += bytes.len() as u64;
        self.len = self.len.max(self.position);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Measure {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = match to {
            SeekFrom::Start(position) => position,
            SeekFrom::End(offset) => self.len.saturating_add_signed(offset),
            SeekFrom::Current(offset) => self.position.saturating_add_signed(offset),
        };
        Ok(self.position)
    }
}
