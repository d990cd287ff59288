use std::{
    any::Any,
    borrow::Cow,
    fmt,
    fs::{self, File, Metadata},
    io::{self, Read, Write},
    ops::Range,
    path::{Path, PathBuf},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU32, Ordering},
    },
    time::SystemTime,
};

use positioned_io::{RandomAccessFile, ReadAt};

use crate::{Error, Result, ResultExt};

/// Bytes that are read when asked for. Cloning copies none of them.
#[derive(Clone)]
pub struct Data {
    source: Source,
    range: Range<u64>,
}

#[derive(Clone)]
enum Source {
    Memory(Arc<Vec<u8>>),
    File(Arc<DiskFile>),
    Packed(Arc<dyn Packed>),
}

struct DiskFile {
    path: PathBuf,
    /// Absent for the files of a folder, which can outnumber the handles a process may hold.
    handle: Option<RandomAccessFile>,
    stamp: Stamp,
    reads: AtomicU32,
    content: OnceLock<Option<Vec<u8>>>,
}

impl DiskFile {
    /// All of a small file that is read often, which is quicker than a system call for each lump.
    fn content(&self) -> Option<&[u8]> {
        const LARGEST: u64 = 4 << 20;
        const OFTEN: u32 = 512;
        let handle = self.handle.as_ref().filter(|_| self.stamp.len <= LARGEST)?;
        if self.content.get().is_none() && self.reads.fetch_add(1, Ordering::Relaxed) < OFTEN {
            return None;
        }
        let read = || {
            let mut bytes = vec![0; self.stamp.len as usize];
            handle.read_exact_at(0, &mut bytes).ok().map(|()| bytes)
        };
        self.content.get_or_init(read).as_deref()
    }
}

#[derive(PartialEq)]
struct Stamp {
    len: u64,
    modified: Option<SystemTime>,
    /// It tells a file from one that replaced it within a tick of the clock.
    #[cfg(unix)]
    inode: u64,
}

/// Compressed bytes that a [`Container`](crate::Container) knows how to unpack.
///
/// A container that finds its own type here when it writes can copy the stored bytes.
pub trait Packed: Any + Send + Sync {
    /// The size when unpacked.
    fn unpacked_len(&self) -> u64;

    /// Streams exactly that many bytes, or fails.
    fn reader(&self) -> Result<Box<dyn Read + '_>>;

    /// Unpacks everything at once.
    fn unpack(&self) -> Result<Vec<u8>>;
}

/// The most that is held in memory while copying or comparing. It fits a core's own cache.
const CHUNK: u64 = 1 << 18;

impl Data {
    /// Opens a file and keeps it open.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let open = || -> Result<Self> {
            let mut file = File::open(path)?;
            let metadata = file.metadata()?;
            if metadata.is_dir() {
                return Err(Error::invalid("this is a folder, and a file is needed"));
            }
            if !metadata.is_file() {
                // A pipe has no length and cannot be read twice.
                let mut bytes = Vec::new();
                file.read_to_end(&mut bytes)?;
                return Ok(bytes.into());
            }
            Ok(Self::of_file(path.into(), Some(RandomAccessFile::try_new(file)?), &metadata))
        };
        open().within(path.display())
    }

    /// Refers to a file that is opened each time it is read.
    pub fn at_path(path: PathBuf, metadata: &Metadata) -> Self {
        Self::of_file(path, None, metadata)
    }

    fn of_file(path: PathBuf, handle: Option<RandomAccessFile>, metadata: &Metadata) -> Self {
        let file = DiskFile {
            path,
            handle,
            stamp: metadata.into(),
            reads: 0.into(),
            content: OnceLock::new(),
        };
        Self { source: Source::File(Arc::new(file)), range: 0..metadata.len() }
    }

    /// Wraps compressed bytes.
    pub fn from_packed(packed: impl Packed) -> Self {
        Self { range: 0..packed.unpacked_len(), source: Source::Packed(Arc::new(packed)) }
    }

    /// The compressed form, if this is the whole of one of type `P`.
    pub fn as_packed<P: Packed>(&self) -> Option<&P> {
        match &self.source {
            Source::Packed(packed) if packed.unpacked_len() == self.len() => {
                (&**packed as &dyn Any).downcast_ref()
            }
            _ => None,
        }
    }

    /// The number of bytes.
    pub fn len(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// Whether there are no bytes.
    pub fn is_empty(&self) -> bool {
        self.range.is_empty()
    }

    /// A part of the bytes, or `None` if it does not lie inside them.
    pub fn slice(&self, offset: u64, len: u64) -> Option<Self> {
        let end = offset.checked_add(len).filter(|&end| end <= self.len())?;
        let range = self.range.start + offset..self.range.start + end;
        Some(Self { source: self.source.clone(), range })
    }

    /// All the bytes.
    pub fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        match &self.source {
            Source::Packed(packed) if packed.unpacked_len() == self.len() => {
                packed.unpack().map(Cow::Owned)
            }
            _ => self.head(usize::MAX),
        }
    }

    /// The first `count` bytes, or all if there are fewer.
    pub fn head(&self, count: usize) -> Result<Cow<'_, [u8]>> {
        let count = self.len().min(count as u64) as usize;
        let at_hand = match &self.source {
            Source::Memory(bytes) => Some(&bytes[..]),
            Source::File(file) => file.content(),
            Source::Packed(_) => None,
        };
        if let Some(bytes) = at_hand {
            return Ok(Cow::Borrowed(&bytes[self.range.start as usize..][..count]));
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(count).map_err(io::Error::from)?;
        bytes.resize(count, 0);
        if count > 0 {
            self.reader()?.read_exact(&mut bytes)?;
        }
        Ok(Cow::Owned(bytes))
    }

    /// The same bytes, held in memory.
    pub fn load(&self) -> Result<Self> {
        match self.source {
            Source::Memory(_) => Ok(self.clone()),
            _ => Ok(self.bytes()?.into_owned().into()),
        }
    }

    /// Whether reading from the middle means unpacking all that comes before.
    pub fn is_packed(&self) -> bool {
        matches!(self.source, Source::Packed(_))
    }

    /// Streams the bytes.
    pub fn reader(&self) -> Result<Box<dyn Read + '_>> {
        let range = self.range.clone();
        Ok(match &self.source {
            Source::Memory(bytes) => Box::new(&bytes[range.start as usize..range.end as usize]),
            Source::File(file) => match &file.handle {
                Some(handle) => Box::new(FileReader { handle, range }),
                None => {
                    let handle = File::open(&file.path).within(file.path.display())?;
                    Box::new(FileReader { handle, range })
                }
            },
            Source::Packed(packed) => {
                let mut reader = packed.reader()?;
                io::copy(&mut (&mut reader).take(range.start), &mut io::sink())?;
                Box::new(reader.take(self.len()))
            }
        })
    }

    /// Streams the bytes from a reader that owns them.
    pub fn into_reader(self) -> Result<Box<dyn Read>> {
        match &self.source {
            Source::File(file) if file.handle.is_some() => Ok(Box::new(OwnedReader(self))),
            _ => Ok(Box::new(OwnedReader(self.load()?))),
        }
    }

    /// Writes the bytes out, holding only a bounded part in memory.
    pub fn copy_to(&self, out: &mut (impl Write + ?Sized)) -> Result<()> {
        if self.len() <= CHUNK || matches!(self.source, Source::Memory(_)) {
            return Ok(out.write_all(&self.bytes()?)?);
        }
        io::copy(&mut io::BufReader::with_capacity(CHUNK as usize, self.reader()?), out)?;
        Ok(())
    }

    /// Compares contents. Two views of one place are equal without being read.
    pub fn same_bytes(&self, other: &Self) -> Result<bool> {
        if self.len() != other.len() {
            return Ok(false);
        }
        if self.range == other.range && self.source.address() == other.source.address() {
            return Ok(true);
        }
        if self.len() <= CHUNK {
            return Ok(self.bytes()? == other.bytes()?);
        }
        let (mut ours, mut theirs) = (self.reader()?, other.reader()?);
        let (mut our_chunk, mut their_chunk) = (vec![0; CHUNK as usize], vec![0; CHUNK as usize]);
        for start in (0..self.len()).step_by(CHUNK as usize) {
            let count = CHUNK.min(self.len() - start) as usize;
            ours.read_exact(&mut our_chunk[..count])?;
            theirs.read_exact(&mut their_chunk[..count])?;
            if our_chunk[..count] != their_chunk[..count] {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Fails if these bytes come from a file that has been rewritten or replaced since.
    pub fn ensure_unchanged(&self) -> Result<()> {
        let Source::File(file) = &self.source else { return Ok(()) };
        match fs::metadata(&file.path) {
            Ok(now) if Stamp::from(&now) == file.stamp => Ok(()),
            _ => Err(changed_on_disk().within(file.path.display())),
        }
    }
}

fn changed_on_disk() -> Error {
    Error::invalid("the file changed on disk after it was read").advise("run the command again")
}

impl Source {
    fn address(&self) -> *const () {
        match self {
            Self::Memory(bytes) => Arc::as_ptr(bytes).cast(),
            Self::File(file) => Arc::as_ptr(file).cast(),
            Self::Packed(packed) => Arc::as_ptr(packed).cast(),
        }
    }
}

struct FileReader<F> {
    handle: F,
    range: Range<u64>,
}

impl<F: ReadAt> Read for FileReader<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = (self.range.end - self.range.start).min(buffer.len() as u64) as usize;
        if wanted == 0 {
            return Ok(0);
        }
        match self.handle.read_at(self.range.start, &mut buffer[..wanted])? {
            0 => Err(changed_on_disk().into()),
            count => {
                self.range.start += count as u64;
                Ok(count)
            }
        }
    }
}

struct OwnedReader(Data);

impl Read for OwnedReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.reader()?.read(buffer)?;
        self.0.range.start += count as u64;
        Ok(count)
    }
}

impl From<&Metadata> for Stamp {
    fn from(metadata: &Metadata) -> Self {
        Self {
            len: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            inode: std::os::unix::fs::MetadataExt::ino(metadata),
        }
    }
}

impl From<Vec<u8>> for Data {
    fn from(bytes: Vec<u8>) -> Self {
        Self { range: 0..bytes.len() as u64, source: Source::Memory(Arc::new(bytes)) }
    }
}

impl From<&[u8]> for Data {
    fn from(bytes: &[u8]) -> Self {
        bytes.to_vec().into()
    }
}

impl From<&str> for Data {
    fn from(text: &str) -> Self {
        text.as_bytes().into()
    }
}

impl Default for Data {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl fmt::Debug for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Data({} bytes)", self.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slice_must_lie_inside() {
        let data = Data::from("abcdef");
        let inner = data.slice(1, 4).unwrap().slice(1, 2).unwrap();
        assert_eq!(*inner.bytes().unwrap(), *b"cd");
        assert!(data.slice(4, 3).is_none());
        assert!(data.slice(u64::MAX, 2).is_none());
    }

    #[test]
    fn a_file_that_is_read_often_gives_the_same_bytes() {
        let (file, bytes) = (tempfile::NamedTempFile::new().unwrap(), b"0123456789".repeat(200));
        fs::write(&file, &bytes).unwrap();
        let data = Data::open(&file).unwrap();
        for (at, expected) in (0..).zip(bytes.windows(3)) {
            assert_eq!(*data.slice(at, 3).unwrap().bytes().unwrap(), *expected);
        }
    }

    #[test]
    fn a_file_that_shrank_is_an_error_not_short_data() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, "abcdef").unwrap();
        let data = Data::open(&file).unwrap();
        data.ensure_unchanged().unwrap();
        fs::write(&file, "abc").unwrap();
        assert!(data.ensure_unchanged().is_err());
        assert!(data.bytes().unwrap_err().message().contains("changed on disk"));
    }
}
