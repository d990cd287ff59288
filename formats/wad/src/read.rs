//! Reads the directory into lumps.

use lumpkit_core::{Archive, Data, Error, Limit, Limits, Lump, Name, Result, records};

use crate::{
    Wad,
    directory::{ENTRY_LEN, Entry, HEADER_LEN, Header, Kind},
    key, survey,
};

pub(crate) fn read(data: &Data, limits: &Limits) -> Result<Archive> {
    let (mut archive, header, entries) = skim(data, limits)?;
    survey::record_layout(&mut archive, data, &header, &entries)?;
    Ok(archive)
}

pub(crate) fn skim(data: &Data, limits: &Limits) -> Result<(Archive, Header, Vec<Entry>)> {
    let header = read_header(data)?;
    let entries = read_entries(data, &header, header.count.into(), limits)?;
    let mut lumps = Vec::with_capacity(entries.len());
    for (index, entry) in entries.iter().enumerate() {
        lumps.push(lump_of(data, &header, index, entry)?);
    }
    Ok((archive_of(&header, lumps, data, limits)?, header, entries))
}

pub(crate) fn salvage(data: &Data, limits: &Limits) -> Result<(Archive, Vec<Error>)> {
    if let Ok(archive) = read(data, limits) {
        return Ok((archive, Vec::new()));
    }
    let header = read_header(data)?;
    let room = data.len().saturating_sub(header.directory.into()) / ENTRY_LEN;
    let (mut lumps, mut losses) = (Vec::new(), Vec::new());
    if room == 0 {
        return Err(cut_directory(data, &header).advise("no entry is left to find a lump by"));
    }
    if room < header.count.into() {
        let lost = format!("lumps {room} to {} are lost", header.count - 1);
        losses.push(cut_directory(data, &header).advise(lost));
    }
    let entries = read_entries(data, &header, room.min(header.count.into()), limits)?;
    for (index, entry) in entries.iter().enumerate() {
        match lump_of(data, &header, index, entry) {
            Ok(lump) => lumps.push(lump),
            Err(loss) => losses.push(loss),
        }
    }
    Ok((archive_of(&header, lumps, data, limits)?, losses))
}

fn read_header(data: &Data) -> Result<Header> {
    if data.len() < HEADER_LEN {
        return Err(Error::malformed("the file ends inside the 12-byte WAD header").at(data.len()));
    }
    // As engines do, take the other byte order only where the usual one makes no sense.
    let header: Header = records::read_at(&data.head(HEADER_LEN as usize)?, 0)?;
    let is_big_endian = !header.fits(data.len()) && header.swapped().fits(data.len());
    Ok(if is_big_endian { header.swapped() } else { header })
}

fn read_entries(data: &Data, header: &Header, count: u64, limits: &Limits) -> Result<Vec<Entry>> {
    if count == 0 {
        return Ok(Vec::new());
    }
    let table = data.slice(header.directory.into(), count * ENTRY_LEN);
    let table = table.ok_or_else(|| cut_directory(data, header))?;
    limits.check(Limit::Lumps, count)?;
    let mut entries = records::read_table(&table.bytes()?, ENTRY_LEN as usize)?;
    if header.is_big_endian {
        entries.iter_mut().for_each(Entry::swap);
    }
    Ok(entries)
}

fn cut_directory(data: &Data, header: &Header) -> Error {
    let (count, start, len) = (header.count, header.directory, data.len());
    let message = format!(
        "the header puts a directory of {count} lumps at byte {start}, and the file ends at {len}"
    );
    Error::malformed(message).at(4)
}

fn lump_of(data: &Data, header: &Header, index: usize, entry: &Entry) -> Result<Lump> {
    let name = Name::from(entry.name.name());
    // An empty lump's offset means nothing, and real files hold all sorts there.
    let offset = if entry.size == 0 { 0 } else { entry.offset };
    let Some(content) = data.slice(offset.into(), entry.size.into()) else {
        let (size, len) = (entry.size, data.len());
        let message = format!("its {size} bytes start at {offset}, and the file ends at {len}");
        return Err(Error::malformed(message)
            .at(u64::from(header.directory) + index as u64 * ENTRY_LEN)
            .within(format_args!("lump {index} ({name})")));
    };
    let mut lump = Lump::new(name, content);
    if let Some(tail) = entry.name.unpadded().get(entry.name.name().len() + 1..) {
        lump.properties.set(key::NAME_TAIL, tail);
    }
    Ok(lump)
}

fn archive_of(header: &Header, lumps: Vec<Lump>, data: &Data, limits: &Limits) -> Result<Archive> {
    let mut archive = Archive::with_lumps(&Wad, lumps);
    // Shared data lets a small file stand for a huge one.
    limits.check_unpacked(data.len(), archive.size())?;
    if header.is_big_endian {
        archive.properties.set(key::BIG_ENDIAN, true);
    }
    if header.kind == Kind::Iwad {
        Wad::mark_as_iwad(&mut archive);
    }
    Ok(archive)
}
