//! Acorn sprite files (RISC OS file type FF9), which FSPConv made FastSpr files from.

mod codec;
mod pixels;

use binrw::binrw;
pub use codec::Acorn;
use lumpkit_core::{
    Error, Result,
    records::{self, NameField, fit, is_default, read_at},
};
use serde::{Deserialize, Serialize};

/// The sprites of one file.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SpriteFile {
    /// What a program put between the header and the first sprite.
    #[serde(default, skip_serializing_if = "is_default")]
    pub extension: Vec<u8>,
    /// The sprites, in order.
    pub sprites: Vec<AcornSprite>,
}

/// One sprite as it is stored. [`to_rgba`](Self::to_rgba) gives its picture.
#[binrw]
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AcornSprite {
    /// Its name.
    pub name: NameField<12>,
    last_word: u32,
    last_row: u32,
    first_bit: u32,
    last_bit: u32,
    image_offset: u32,
    mask_offset: u32,
    /// A screen mode's number, or from 256 up a description of the pixels.
    pub mode: u32,
    /// The palette, the image and the mask.
    #[br(ignore)]
    data: Vec<u8>,
}

/// Its offsets count a first word that is only there in memory.
#[binrw]
struct Header {
    count: u32,
    first: u32,
    end: u32,
}

const HEADER_LEN: usize = 12;
/// With the word before it, which gives the sprite's length.
const SPRITE_HEADER_LEN: usize = 44;

impl Header {
    /// Whether it describes a file of this length.
    fn fits(&self, len: u64) -> bool {
        let least = u64::from(self.first) + SPRITE_HEADER_LEN as u64 * u64::from(self.count);
        self.first >= 16 && self.first.is_multiple_of(4) && least <= len + 4
    }
}

impl SpriteFile {
    /// Reads a file.
    pub fn read(file: &[u8]) -> Result<Self> {
        let header = read_at::<Header>(file, 0).ok().filter(|it| it.fits(file.len() as u64));
        let header = header.ok_or_else(|| Error::malformed("this is not an Acorn sprite file"))?;
        let mut at = header.first as usize - 4;
        let (extension, mut sprites) = (file[HEADER_LEN..at].to_vec(), Vec::new());
        for index in 0..header.count {
            let (len, sprite): (u32, AcornSprite) = read_at(file, at as u64)?;
            let data = file[at..].get(SPRITE_HEADER_LEN..len as usize).ok_or_else(|| {
                let message = format!("sprite {index} cannot be {len} bytes long");
                Error::malformed(message).at(at as u64)
            })?;
            sprites.push(AcornSprite { data: data.to_vec(), ..sprite });
            at += len as usize;
        }
        Ok(Self { extension, sprites })
    }

    /// Writes the file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut body = self.extension.clone();
        for sprite in &self.sprites {
            let len: u32 = fit(SPRITE_HEADER_LEN + sprite.data.len(), "a sprite's length")?;
            body.extend(records::write(&(len, sprite))?);
        }
        let header = Header {
            count: fit(self.sprites.len(), "the number of sprites")?,
            first: fit(4 + HEADER_LEN + self.extension.len(), "the first sprite's offset")?,
            end: fit(4 + HEADER_LEN + body.len(), "the file's length")?,
        };
        records::write(&(header, body))
    }
}
