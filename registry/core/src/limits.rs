use crate::{Error, ErrorKind, Result};

/// One of the bounds on what a file may make lumpkit do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// Lumps in one archive.
    Lumps,
    /// Unpacked bytes of one archive's lumps together.
    Size,
    /// Bytes of one lump that is decoded, and so held in memory.
    LumpSize,
    /// How many times larger data may become when it is unpacked.
    Ratio,
    /// Archives inside archives.
    Nesting,
    /// Pixels that one lump may decode to.
    Pixels,
}

impl Limit {
    /// The default value, what is counted, and how to raise it.
    const fn facts(self) -> (u64, &'static str, &'static str) {
        match self {
            Self::Lumps => (1_000_000, "lumps", "raise it with {option max_lumps}"),
            Self::Size => (16 << 30, "unpacked bytes", "raise it with {option max_size}"),
            Self::LumpSize => {
                (256 << 20, "bytes in one lump", "raise it with {option max_lump_size}")
            }
            Self::Ratio => {
                (200, "unpacked bytes per stored byte", "raise it with {option max_ratio}")
            }
            Self::Nesting => (4, "levels of nested archives", "raise it with {option max_nesting}"),
            Self::Pixels => (8192 * 4096, "pixels", "raise it with {option max_pixels}"),
        }
    }
}

/// The value of every [`Limit`]. The defaults are well above real archives.
#[derive(Debug, Clone, Copy, Default)]
pub struct Limits([Option<u64>; 6]);

impl Limits {
    /// Below this many unpacked bytes any ratio passes: blank data packs very well.
    const RATIO_FLOOR: u64 = 64 << 20;

    /// The value in force.
    pub fn get(&self, limit: Limit) -> u64 {
        self.0[limit as usize].unwrap_or(limit.facts().0)
    }

    /// Raises or lowers one limit.
    pub fn set(&mut self, limit: Limit, value: u64) {
        self.0[limit as usize] = Some(value);
    }

    /// Refuses an amount past the limit. Call it before allocating or looping.
    pub fn check(&self, limit: Limit, amount: u64) -> Result<()> {
        let (allowed, (_, counted, advice)) = (self.get(limit), limit.facts());
        if amount <= allowed {
            return Ok(());
        }
        let message = format!("{amount} {counted} is past the limit of {allowed}");
        Err(Error::new(ErrorKind::Limit, message).suggest(advice))
    }

    /// Refuses data that unpacks past [`Limit::Size`] or [`Limit::Ratio`].
    pub fn check_unpacked(&self, stored: u64, unpacked: u64) -> Result<()> {
        self.check(Limit::Size, unpacked)?;
        if unpacked <= Self::RATIO_FLOOR {
            return Ok(());
        }
        self.check(Limit::Ratio, unpacked / stored.max(1))
    }
}
