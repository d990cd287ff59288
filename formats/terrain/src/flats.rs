//! The flats of the archives, and the palette that raw ones need.

use indexmap::IndexMap;
use lumpkit_core::{Data, Limit, Limits, Result, ShortName};
use lumpkit_indexed::Palette;

use crate::shade;

/// A flat replaces an earlier one of its name, and a palette the earlier palette.
#[derive(Debug, Default)]
pub(crate) struct Flats {
    /// The names are in upper case.
    pub(crate) by_name: IndexMap<String, Data>,
    palette: Option<Palette>,
}

impl Flats {
    pub(crate) fn add(&mut self, name: ShortName, data: Data) {
        self.by_name.insert(String::from_utf8_lossy(name.as_bytes()).into(), data);
    }

    pub(crate) fn read_palette(&mut self, playpal: &Data) -> Result<()> {
        self.palette = Palette::from_bytes(&playpal.head(Palette::LEN)?);
        Ok(())
    }

    pub(crate) fn average_colour(&self, flat: &str, limits: &Limits) -> Result<Option<[u8; 3]>> {
        let Some(data) = self.by_name.get(flat) else { return Ok(None) };
        limits.check(Limit::LumpSize, data.len())?;
        shade::average(&data.bytes()?, self.palette.as_ref(), limits)
    }
}
