//! Writes lumps and their directory.

use std::collections::HashMap;

use lumpkit_core::{Archive, Data, Error, Result, ResultExt, Sink, WriteOptions, records};

use crate::{
    directory::{ENTRY_LEN, Entry, HEADER_LEN, Header, Kind, name_field},
    key,
    layout::{Item, Layout, Padding, Piece, Run, lay_out},
};

/// The bytes of the header and the directory.
#[derive(PartialEq)]
struct Tables {
    header: Vec<u8>,
    directory: Vec<u8>,
}

pub(crate) fn write(archive: &Archive, out: &mut dyn Sink, options: &WriteOptions) -> Result<()> {
    let (layout, tables) = if options.compact { plan_compact(archive)? } else { plan(archive)? };
    for run in &layout.runs {
        match *run {
            Run::Item(Item::Header, skip) => out.write_all(&tables.header[skip as usize..])?,
            Run::Item(Item::Directory, skip) => {
                out.write_all(&tables.directory[skip as usize..])?
            }
            Run::Item(Item::Lump(index), skip) => {
                let lump = &archive.lumps[index];
                let rest = lump.data.slice(skip, lump.data.len() - skip).unwrap_or_default();
                rest.copy_to(out).within(&lump.name)?;
                options.progress.advance(rest.len());
            }
            Run::Unused(ref data) => data.copy_to(out)?,
        }
    }
    Ok(())
}

fn plan(archive: &Archive) -> Result<(Layout, Tables)> {
    let padding = Padding::of(archive)?;
    let attempt = |recorded: Option<&Tables>| -> Result<(Layout, Tables)> {
        let mut layout = lay_out(&pieces(archive, recorded)?, &padding)?;
        if let Some(trailing) = archive.properties.data(key::TRAILING)? {
            layout.push_unused(trailing.clone());
        }
        let tables = tables(archive, &layout, &padding)?;
        Ok((layout, tables))
    };
    // A lump can lie over the header or directory, whose bytes depend on the layout. That can be
    // kept only if they come out as they were.
    if let Some(recorded) = recorded_tables(archive, &padding)? {
        let (layout, tables) = attempt(Some(&recorded))?;
        if tables == recorded {
            return Ok((layout, tables));
        }
    }
    attempt(None)
}

/// The header and directory as they would be if every recorded position held.
fn recorded_tables(archive: &Archive, padding: &Padding) -> Result<Option<Tables>> {
    let Some(directory) = archive.properties.number::<u32>(key::DIRECTORY_AT)? else {
        return Ok(None);
    };
    let mut layout = Layout::default();
    layout.offsets.push((Item::Directory, directory.into()));
    layout.len = u64::from(directory) + archive.lumps.len() as u64 * ENTRY_LEN;
    for (index, lump) in archive.lumps.iter().enumerate() {
        if let Some(at) = lump.properties.number::<u32>(key::AT).within(&lump.name)? {
            layout.offsets.push((Item::Lump(index), at.into()));
            layout.len = layout.len.max(u64::from(at) + lump.data.len());
        }
    }
    layout.len += archive.properties.data(key::TRAILING)?.map_or(0, Data::len);
    Ok(tables(archive, &layout, padding).ok())
}

fn pieces(archive: &Archive, recorded: Option<&Tables>) -> Result<Vec<Piece>> {
    let properties = &archive.properties;
    let table = |item, at, bytes: Vec<u8>, after| -> Result<Piece> {
        let after = properties.data(after)?.cloned();
        Ok(Piece { item, at, data: bytes.into(), may_overlap: recorded.is_some(), after })
    };
    let (header, directory) = match recorded {
        Some(tables) => (tables.header.clone(), tables.directory.clone()),
        None => (vec![0; HEADER_LEN as usize], vec![0; archive.lumps.len() * ENTRY_LEN as usize]),
    };
    let mut pieces = vec![table(Item::Header, 0, header, key::AFTER_HEADER)?];
    let mut at = 0;
    for (index, lump) in archive.lumps.iter().enumerate().filter(|(_, lump)| !lump.data.is_empty())
    {
        let recorded_at = lump.properties.number::<u32>(key::AT).within(&lump.name)?;
        let recorded_size = lump.properties.number(key::SIZE).within(&lump.name)?;
        at = recorded_at.map_or(at, u64::from);
        pieces.push(Piece {
            item: Item::Lump(index),
            data: lump.data.clone(),
            at,
            may_overlap: recorded_at.is_some() && recorded_size == Some(lump.data.len()),
            after: lump.properties.data(key::AFTER).within(&lump.name)?.cloned(),
        });
    }
    if !directory.is_empty() {
        let at = properties.number(key::DIRECTORY_AT)?.unwrap_or(u32::MAX);
        pieces.push(table(Item::Directory, at.into(), directory, key::AFTER_DIRECTORY)?);
    }
    Ok(pieces)
}

/// Stores each distinct content once, with nothing between.
fn plan_compact(archive: &Archive) -> Result<(Layout, Tables)> {
    let mut layout = Layout { len: HEADER_LEN, ..Layout::default() };
    layout.runs.push(Run::Item(Item::Header, 0));
    let mut stored: HashMap<(u64, u32), (&Data, u64)> = HashMap::new();
    let mut bare = archive.clone();
    for (index, lump) in archive.lumps.iter().enumerate() {
        bare.lumps[index].properties = <_>::default();
        let content = (lump.data.len(), crc32fast::hash(&lump.data.bytes().within(&lump.name)?));
        let offset = match stored.get(&content) {
            Some(&(earlier, offset)) if earlier.same_bytes(&lump.data)? => offset,
            _ => {
                stored.insert(content, (&lump.data, layout.len));
                layout.runs.push(Run::Item(Item::Lump(index), 0));
                layout.len += lump.data.len();
                layout.len - lump.data.len()
            }
        };
        layout.offsets.push((Item::Lump(index), offset));
    }
    layout.offsets.push((Item::Directory, layout.len));
    layout.runs.push(Run::Item(Item::Directory, 0));
    layout.len += archive.lumps.len() as u64 * ENTRY_LEN;
    bare.properties.remove(key::STRAY_OFFSET);
    let tables = tables(&bare, &layout, &Padding::NONE)?;
    Ok((layout, tables))
}

fn tables(archive: &Archive, layout: &Layout, padding: &Padding) -> Result<Tables> {
    let len = u32::try_from(layout.len).map_err(|_| {
        Error::invalid(format_args!("{} bytes is more than the 4 GiB that a WAD holds", layout.len))
    })?;
    let (mut offsets, mut directory) = (vec![0; archive.lumps.len()], None);
    for &(item, offset) in &layout.offsets {
        match item {
            Item::Lump(index) => offsets[index] = offset as u32,
            Item::Directory => directory = Some(offset as u32),
            Item::Header => {}
        }
    }
    let mut entries = Vec::with_capacity(archive.lumps.len());
    let mut usual = HEADER_LEN as u32;
    for (lump, mut offset) in archive.lumps.iter().zip(offsets) {
        let size = lump.data.len() as u32;
        if size > 0 {
            usual = padding.aligned(u64::from(offset) + u64::from(size)).min(layout.len) as u32;
        } else {
            // GZDoom ignores even an empty lump that starts past the end of the file.
            let inside =
                lump.properties.number(key::OFFSET).within(&lump.name)?.unwrap_or(usual).min(len);
            offset =
                lump.properties.number(key::STRAY_OFFSET).within(&lump.name)?.unwrap_or(inside);
        }
        entries.push(Entry { offset, size, name: name_field(lump)? });
    }
    let mut header = Header {
        kind: if archive.properties.flag(key::IWAD)? { Kind::Iwad } else { Kind::Pwad },
        count: records::fit(entries.len(), "the lump count")?,
        directory: directory.or(archive.properties.number(key::STRAY_OFFSET)?).unwrap_or(len),
        is_big_endian: false,
    };
    if archive.properties.flag(key::BIG_ENDIAN)? {
        header = header.swapped();
        entries.iter_mut().for_each(Entry::swap);
    }
    Ok(Tables { header: records::write(&header)?, directory: records::write(&entries)? })
}
