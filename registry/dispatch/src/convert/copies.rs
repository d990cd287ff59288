//! The second files of lumps that engines ask for in two folders. A record of them tells, on the
//! way back, which of the two was edited.

use lumpkit_core::{Data, Error, Lump, Name, Result, ResultExt, text};
use serde::{Deserialize, Serialize};

use crate::folder::Tree;

const RECORD: &str = ".lumpkit/copies.toml";

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Copies {
    copies: Vec<Twin>,
}

#[derive(Serialize, Deserialize)]
struct Twin {
    file: String,
    /// The file that the manifest lists.
    of: String,
    /// Of both, as they were written.
    crc32: u32,
}

fn crc32(data: &Data) -> Result<u32> {
    Ok(crc32fast::hash(&data.bytes()?))
}

impl Copies {
    pub(super) fn add(&mut self, path: &Name, original: &Lump) -> Result<Lump> {
        let (file, of) = (path.to_text().into(), original.name.to_text().into());
        self.copies.push(Twin { file, of, crc32: crc32(&original.data)? });
        Ok(Lump::new(path.clone(), original.data.clone()))
    }

    pub(super) fn into_record(self) -> Result<Option<Lump>> {
        let text = toml::to_string(&self).map_err(Error::invalid)?;
        Ok((!self.copies.is_empty()).then(|| Lump::new(RECORD, text.into_bytes())))
    }

    /// Makes one file of each pair, with the content that was edited. A pair that was edited in
    /// two ways stays, and so does a copy whose original is gone.
    pub(super) fn reunite(tree: &mut Tree) -> Result<()> {
        let Some(record) = tree.take(RECORD)? else { return Ok(()) };
        let parsed = toml::from_str(text::utf8(&record.bytes()?).within(RECORD)?);
        let Self { copies } = parsed.map_err(|it| Error::malformed(it.message())).within(RECORD)?;
        for Twin { file, of, crc32: written } in copies {
            let (Some(copy), Some(original)) = (tree.data_mut(&file).cloned(), tree.data_mut(&of))
            else {
                continue;
            };
            if crc32(original)? == written {
                *original = copy;
            } else if crc32(&copy)? != written && !copy.same_bytes(original)? {
                continue;
            }
            tree.remove(&file);
        }
        Ok(())
    }
}
