//! The maps of a file, whether it is a WAD or holds WADs.

use std::{fmt, mem, ops::Range};

use bstr::ByteSlice;
use lumpkit_core::{
    Archive, Container, Error, Finding, Limit, Limits, Lump, MapFormat, Name, Namespace, Result,
    ResultExt, ShortName, paths, text::Printable,
};
use lumpkit_map::{Record, has_engine_fixes};
use lumpkit_udmf::Textmap;
use lumpkit_wad::Wad;

pub(crate) const TEXTMAP: &str = "TEXTMAP";

/// A copy of one map's lumps, to read and edit.
#[derive(Debug, Clone)]
pub(crate) struct Level {
    /// What engines call it, which for a PK3's `maps/` folder is the name of the file.
    pub(crate) name: ShortName,
    /// The PK3 entry that holds it.
    pub(crate) path: Option<Name>,
    /// Its format when it was opened.
    pub(crate) format: MapFormat,
    lumps: Vec<Lump>,
    /// The index of its WAD in [`Levels::nested`].
    wad: Option<usize>,
    range: Range<usize>,
    is_changed: bool,
    limits: Limits,
}

impl Level {
    pub(crate) fn marker(&self) -> &Lump {
        &self.lumps[0]
    }

    /// Whether its marker holds Legacy's scripts.
    pub(crate) fn has_fragglescript(&self) -> Result<bool> {
        // It says so within this many bytes.
        const HEAD: usize = 1 << 16;
        Ok(self.marker().data.head(HEAD)?.to_ascii_lowercase().contains_str("[scripts]"))
    }

    /// A warning if GZDoom mends the map as it loads it, which any change to the map undoes.
    pub(crate) fn warning_of_engine_fixes(&self) -> Result<Option<Finding>> {
        Ok(has_engine_fixes(&self.lumps, self.format, &self.limits)?.then(|| {
            Finding::warning(
                "GZDoom knows this map by its checksum and mends its faults, and will not know a \
                 changed copy",
            )
            .with_help("play it through, for it may no longer be possible to finish")
        }))
    }

    /// All its lumps but the marker.
    pub(crate) fn parts(&self) -> &[Lump] {
        &self.lumps[1..]
    }

    pub(crate) fn set_parts(&mut self, parts: Vec<Lump>) {
        self.lumps.splice(1.., parts);
        self.is_changed = true;
    }

    fn position(&self, name: &str) -> Option<usize> {
        (1..self.lumps.len()).find(|&index| self.lumps[index].name.is(name))
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    /// The size of a lump, which is 0 if the map lacks it.
    pub(crate) fn len_of(&self, name: &str) -> usize {
        self.position(name).map_or(0, |index| self.lumps[index].data.len() as usize)
    }

    pub(crate) fn bytes(&self, name: &str) -> Result<Vec<u8>> {
        let missing = || Error::malformed(format_args!("the map has no {name}"));
        read(&self.lumps[self.position(name).ok_or_else(missing)?], &self.limits)
    }

    pub(crate) fn read<R: Record>(&self) -> Result<Vec<R>> {
        R::read_all(&self.bytes(R::LUMP)?).within(R::LUMP)
    }

    pub(crate) fn textmap(&self) -> Result<Textmap> {
        Ok(self.bytes(TEXTMAP)?.into())
    }

    pub(crate) fn write<R: Record>(&mut self, records: &[R]) -> Result<()> {
        self.write_bytes(R::LUMP, R::write_all(records)?)
    }

    /// Replaces a lump that the map has, unless it already holds these bytes.
    pub(crate) fn write_bytes(&mut self, name: &str, bytes: Vec<u8>) -> Result<()> {
        if let Some(index) = self.position(name)
            && bytes != self.bytes(name)?
        {
            self.lumps[index].data = bytes.into();
            self.is_changed = true;
        }
        Ok(())
    }

    /// Adds a lump after the last of these that the map has.
    pub(crate) fn insert_after(&mut self, names: &[&str], lump: Lump) {
        let last = names.iter().filter_map(|name| self.position(name)).max();
        self.lumps.insert(last.map_or(self.lumps.len(), |last| last + 1), lump);
        self.is_changed = true;
    }

    /// Whether one lump comes straight after another.
    pub(crate) fn follows(&self, later: &str, earlier: &str) -> bool {
        self.position(earlier).is_some_and(|earlier| self.position(later) == Some(earlier + 1))
    }

    pub(crate) fn remove(&mut self, name: &str) {
        if let Some(index) = self.position(name) {
            self.lumps.remove(index);
            self.is_changed = true;
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.path {
            Some(path) => write!(f, "{path}/{}", self.marker().name),
            None => self.marker().name.fmt(f),
        }
    }
}

/// A WAD that is an entry of a PK3.
pub(crate) struct Nested {
    pub(crate) entry: usize,
    pub(crate) wad: Archive,
    pub(crate) is_changed: bool,
}

/// Every map of a file, in order.
pub(crate) struct Levels {
    pub(crate) all: Vec<Level>,
    pub(crate) nested: Vec<Nested>,
}

impl Levels {
    pub(crate) fn open(archive: &Archive, limits: &Limits) -> Result<Self> {
        let mut levels = Self { all: Vec::new(), nested: Vec::new() };
        if !archive.capabilities().has_paths {
            levels.add(archive, None, None, limits);
            return Ok(levels);
        }
        let mut unpacked = 0_u64;
        for (entry, (lump, place)) in archive.lumps.iter().zip(archive.outline().places).enumerate()
        {
            if !lump.name.extension().is_some_and(|found| found.eq_ignore_ascii_case(b"wad"))
                || paths::is_mac_litter(&paths::fold(&lump.name))
            {
                continue;
            }
            let bytes = read(lump, limits)?;
            if bytes.starts_with(b"PK") {
                return Err(Error::unsupported(
                    "it is a PK3 that is embedded whole, whose maps are out of reach",
                )
                .advise("work on the archives that it was merged from")
                .within(&lump.name));
            }
            let wad = Wad.read(&bytes.into(), limits).within(&lump.name)?;
            unpacked = unpacked.saturating_add(wad.size());
            limits.check_unpacked(archive.size(), unpacked).within(&lump.name)?;
            let map_name = (place.namespace == Namespace::Maps).then_some(place.name);
            levels.add(&wad, Some(&lump.name), map_name, limits);
            levels.nested.push(Nested { entry, wad, is_changed: false });
        }
        Ok(levels)
    }

    fn add(
        &mut self,
        wad: &Archive,
        path: Option<&Name>,
        mut map_name: Option<ShortName>,
        limits: &Limits,
    ) {
        for map in wad.outline().maps {
            self.all.push(Level {
                name: map_name.take().unwrap_or(map.name),
                path: path.cloned(),
                format: map.format,
                lumps: wad.lumps[map.lumps.clone()].to_vec(),
                wad: path.map(|_| self.nested.len()),
                range: map.lumps,
                is_changed: false,
                limits: *limits,
            });
        }
    }

    /// The indices of the maps with any of these names, or of all maps if there are no names.
    pub(crate) fn select(&self, names: &[impl AsRef<str>]) -> Result<Vec<usize>> {
        let mut is_chosen = vec![names.is_empty(); self.all.len()];
        for name in names {
            self.named(name.as_ref().trim())?.into_iter().for_each(|index| is_chosen[index] = true);
        }
        Ok((0..self.all.len()).filter(|&index| is_chosen[index]).collect())
    }

    /// The maps that engines call this, or else those whose marker, path or label it is.
    fn named(&self, name: &str) -> Result<Vec<usize>> {
        let by_name = |level: &Level| level.name.as_bytes().eq_ignore_ascii_case(name.as_bytes());
        let by_place = |level: &Level| {
            level.path.iter().chain([&level.marker().name]).any(|other| other.is(name))
                || level.to_string().eq_ignore_ascii_case(name)
        };
        for is_named in [&by_name as &dyn Fn(&Level) -> bool, &by_place] {
            let found: Vec<_> = (0..self.all.len()).filter(|&at| is_named(&self.all[at])).collect();
            if !found.is_empty() {
                return Ok(found);
            }
        }
        let error = Error::not_found(format_args!("no map is called `{}`", Printable(name)));
        Err(match &self.all[..] {
            [] => error.advise("the archive has no maps"),
            [only] => error.advise(format_args!("the only one is {}", only.name)),
            [first, .., last] => {
                error.advise(format_args!("they run from {} to {}", first.name, last.name))
            }
        })
    }

    /// The nested WAD at an index, which is then stored too, or else the file itself.
    pub(crate) fn holder<'a>(
        &'a mut self,
        file: &'a mut Archive,
        wad: Option<usize>,
    ) -> &'a mut Archive {
        let Some(index) = wad else { return file };
        self.nested[index].is_changed = true;
        &mut self.nested[index].wad
    }

    /// Puts the maps that changed back. On an error the archive is as it was.
    pub(crate) fn store(mut self, archive: &mut Archive) -> Result<()> {
        let mut changed = mem::take(&mut self.all);
        changed.retain(|level| level.is_changed);
        for levels in changed.chunk_by(|a, b| a.wad == b.wad) {
            let wad = self.holder(archive, levels[0].wad);
            let (old, mut done) = (mem::take(&mut wad.lumps), 0);
            for level in levels {
                wad.lumps.extend_from_slice(&old[done..level.range.start]);
                wad.lumps.extend_from_slice(&level.lumps);
                done = level.range.end;
            }
            wad.lumps.extend_from_slice(&old[done..]);
        }
        let changed = self.nested.iter().filter(|nested| nested.is_changed);
        let write = |Nested { entry, wad, .. }: &Nested| {
            Ok((*entry, wad.to_bytes().within(&archive.lumps[*entry].name)?))
        };
        for (entry, bytes) in changed.map(write).collect::<Result<Vec<_>>>()? {
            archive.lumps[entry].data = bytes.into();
        }
        Ok(())
    }
}

/// A lump's bytes, unless there are more than the limits allow.
pub(crate) fn read(lump: &Lump, limits: &Limits) -> Result<Vec<u8>> {
    limits.check(Limit::LumpSize, lump.data.len()).within(&lump.name)?;
    Ok(lump.data.bytes().within(&lump.name)?.into_owned())
}
