//! Gives new lumps their names and places.

use std::collections::BTreeMap;

use lumpkit_core::{
    Archive, Container, Error, Limits, Lump, Name, Namespace, Result, ResultExt, Role, ShortName,
};

use crate::{Wad, directory::check_name, key, maps::gl_marker, markers};

pub(crate) fn admit(archive: &mut Archive, files: Vec<Lump>, limits: &Limits) -> Result<()> {
    let mut groups: BTreeMap<Namespace, Vec<Lump>> = BTreeMap::new();
    for file in files {
        let (namespace, name) = (Namespace::of_path(&file.name), file.name.to_lump_name());
        if namespace == Namespace::Maps {
            let lumps = map_lumps(&file, name, limits).within(&file.name)?;
            groups.entry(Namespace::Global).or_default().extend(lumps);
            continue;
        }
        check_new_name(&name).within(&file.name)?;
        let namespace =
            if namespace == Namespace::Other { Namespace::Global } else { namespace.in_wad() };
        groups.entry(namespace).or_default().push(Lump::new(name, file.data));
    }
    let is_iwad = archive.properties.flag(key::IWAD)?;
    for (namespace, mut lumps) in groups {
        let at = end_of(archive, namespace).unwrap_or_else(|| {
            if let Some([start, end]) = markers::new_pair(namespace, is_iwad) {
                lumps.insert(0, Lump::empty(start));
                lumps.push(Lump::empty(end));
            }
            archive.lumps.len()
        });
        archive.lumps.splice(at..at, lumps);
    }
    Ok(())
}

/// The index of the marker that closes a namespace's last range.
fn end_of(archive: &Archive, namespace: Namespace) -> Option<usize> {
    let places = archive.outline().places;
    let closes = |index: &usize| {
        places[*index].role == Role::Marker
            && markers::Marker::parse(places[*index].name).is_some_and(|marker| {
                marker.namespace == namespace && !marker.opens && !marker.is_numbered
            })
    };
    let last = (0..places.len()).rfind(closes)?;
    // Of SS_END and S_END together, the first ends the range.
    (0..=last).rev().take_while(closes).last()
}

/// The lumps of a file in `maps/`. As in an engine, the file's name is its first map's.
fn map_lumps(file: &Lump, name: Name, limits: &Limits) -> Result<Vec<Lump>> {
    let not_a_map = || Error::invalid("only a WAD that holds a map can go from maps/ into a WAD");
    if !file.name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(b"wad")) {
        return Err(not_a_map());
    }
    let mut inner = Wad.read(&file.data.load()?, limits)?;
    let marker = inner.outline().maps.first().ok_or_else(not_a_map)?.lumps.start;
    rename(&mut inner, marker, name)?;
    Ok(inner.lumps.into_iter().map(|lump| Lump::new(lump.name, lump.data)).collect())
}

pub(crate) fn rename(archive: &mut Archive, index: usize, name: Name) -> Result<()> {
    check_new_name(&name)?;
    let outline = archive.outline();
    if let Some(map) = outline.map_of(index).filter(|map| map.lumps.start == index)
        && let Some(gl) =
            map.lumps.clone().find(|&at| outline.places[at].name == gl_marker(map.name))
    {
        rename_gl_marker(&mut archive.lumps[gl], map.name, ShortName::new(&name))?;
    }
    set_name(&mut archive.lumps[index], name);
    Ok(())
}

/// A GL marker names its map twice: in its own name, and in a `LEVEL=` line.
fn rename_gl_marker(lump: &mut Lump, old: ShortName, new: ShortName) -> Result<()> {
    if old == new {
        return Ok(());
    }
    let text = lump.data.bytes()?;
    let is_level = |line: &&[u8]| line.starts_with(b"LEVEL=");
    let lines = || text.split_inclusive(|&byte| byte == b'\n');
    if gl_marker(new) == "GL_LEVEL" || lines().any(|line| is_level(&line)) {
        let mut renamed = [b"LEVEL=", new.as_bytes(), b"\n"].concat();
        renamed.extend(lines().filter(|line| !is_level(line)).flatten());
        lump.data = renamed.into();
    }
    set_name(lump, gl_marker(new).into());
    Ok(())
}

fn set_name(lump: &mut Lump, name: Name) {
    lump.name = name;
    lump.properties.remove(key::NAME_TAIL);
}

fn check_new_name(name: &Name) -> Result<()> {
    if name.as_bytes().is_empty() {
        return Err(Error::invalid("the lump would have no name"));
    }
    check_name(name)
}
