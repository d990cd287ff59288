//! Recovers the intact entries of a damaged zip, from its local headers if need be.

use std::{collections::HashMap, io, sync::Arc};

use bstr::ByteSlice;
use lumpkit_core::{
    Archive, Data, Error, ErrorKind, Limit, Limits, Lump, Result, records::read_at,
};

use crate::{
    Pk3,
    entry::Entry,
    read::read,
    records::{Central, DESCRIPTOR_SIGNATURE, Descriptor, LOCAL_SIGNATURE, Local, flag},
    unpack::{Source, Stored},
};

pub(crate) fn salvage(data: &Data, limits: &Limits) -> Result<(Archive, Vec<Error>)> {
    let mut losses = Vec::new();
    match read(data, limits) {
        Ok(mut archive) => {
            archive.lumps.retain(|lump| is_intact(lump, &mut losses));
            Ok((archive, losses))
        }
        Err(error) if error.kind() == ErrorKind::Malformed => {
            losses.push(error.advise("entries were found by their local headers"));
            let lumps = scan(data, limits, &mut losses)?;
            Ok((Archive::with_lumps(&Pk3, lumps), losses))
        }
        Err(error) => Err(error),
    }
}

/// An entry that we cannot unpack is not known to be damaged, and is kept.
fn is_intact(lump: &Lump, losses: &mut Vec<Error>) -> bool {
    match lump.data.copy_to(&mut io::sink()) {
        Err(loss) if loss.kind() == ErrorKind::Malformed => {
            losses.push(loss.within(&lump.name));
            false
        }
        _ => true,
    }
}

fn scan(data: &Data, limits: &Limits, losses: &mut Vec<Error>) -> Result<Vec<Lump>> {
    let bytes = data.bytes()?;
    let descriptors = descriptors_by_data_start(&bytes);
    let source = Arc::new(Source { file: data.clone(), limits: *limits });
    let (mut lumps, mut intact_to, mut work) = (Vec::new(), 0, 0_u64);
    for at in bytes.find_iter(LOCAL_SIGNATURE).map(|at| at as u64) {
        // A header inside an intact entry belongs to a nested zip.
        if at < intact_to {
            continue;
        }
        limits.check(Limit::Lumps, (lumps.len() + losses.len()) as u64)?;
        let Some((entry, start)) = local_entry(&bytes, at, &descriptors) else {
            losses.push(Error::malformed("an entry's header is cut short").at(at));
            continue;
        };
        let end = start.saturating_add(entry.stored_len);
        // False headers can overlap, and each must be unpacked to be found out.
        let cost = if end <= data.len() { entry.len.max(entry.stored_len) } else { 0 };
        work = work.saturating_add(cost).saturating_add(start - at);
        limits.check_unpacked(data.len(), work)?;
        let lump = Stored { source: source.clone(), entry, end: None }.into_lump();
        if is_intact(&lump, losses) {
            lumps.push(lump);
            intact_to = end;
        }
    }
    Ok(lumps)
}

fn descriptors_by_data_start(bytes: &[u8]) -> HashMap<u64, Descriptor> {
    let parse = |at: usize| {
        let descriptor: Descriptor = read_at(bytes, at as u64).ok()?;
        Some(((at as u64).checked_sub(descriptor.stored_len.into())?, descriptor))
    };
    bytes.find_iter(DESCRIPTOR_SIGNATURE).filter_map(parse).collect()
}

/// The entry whose local header is at an offset, and where its data starts.
fn local_entry(
    bytes: &[u8],
    at: u64,
    descriptors: &HashMap<u64, Descriptor>,
) -> Option<(Entry, u64)> {
    let local: Local = read_at(bytes, at).ok()?;
    let (start, mut fields) = (at + local.whole_len(), local.0);
    let variable = bytes.get((at + Local::LEN) as usize..start as usize)?;
    let (name, extra) = variable.split_at(fields.name_len.into());
    if fields.flags & flag::DESCRIPTOR != 0 {
        // With no descriptor left, a size past the file's end reports the entry as cut short.
        let cut = Descriptor { crc: 0, stored_len: u32::MAX - 1, len: 0 };
        let found = descriptors.get(&start).unwrap_or(&cut);
        (fields.crc, fields.stored_len, fields.len) = (found.crc, found.stored_len, found.len);
    }
    let entry = Entry::parse(Central { fields, ..Central::default() }, name, extra, &[]).ok()?;
    Some((Entry { offset: at, ..entry }, start))
}
