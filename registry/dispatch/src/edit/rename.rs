//! Renames lumps and maps, one or many.

use std::collections::HashMap;

use lumpkit_core::{Archive, Error, Name, Namespace, Result, Role, ShortName, paths};

use super::{
    dependents::Meanings,
    pattern::{Renaming, is_pattern},
};
use crate::{Document, Entry, Match};

/// A lump, and the whole name or path that it is to have.
pub(super) struct Move {
    pub(super) route: Vec<usize>,
    pub(super) index: usize,
    pub(super) name: Name,
}

impl Document {
    /// Renames a lump or a map. In a PK3, a name with no `/` keeps the folder, and one with no
    /// dot keeps the extension too.
    ///
    /// If the name has a `*` or `?`, all that the selector matches is renamed, and each wildcard
    /// stands for what the selector's matched: `TROO*` to `IMPX*`.
    pub fn rename(&mut self, selector: &str, name: &str) -> Result<()> {
        let moves = self.plan_moves(selector, name)?;
        self.apply_moves(&moves, is_pattern(name))
    }

    pub(super) fn plan_moves(&self, selector: &str, name: &str) -> Result<Vec<Move>> {
        if !is_pattern(name) {
            let Match { route, lumps } = self.select_one(selector)?;
            let name = renamed(self.follow(&route)?.entry(lumps.start), name);
            return Ok(vec![Move { route, index: lumps.start, name }]);
        }
        let last_part = selector.rsplit('/').next().unwrap_or_default();
        let old = if name.contains('/') { selector } else { last_part };
        let renaming = Renaming::new(
            &if selector.ends_with('/') { format!("{old}*") } else { old.into() },
            name,
        )?;
        let mut moves = Vec::new();
        for together in self.select_all(&[selector])?.chunk_by(|one, next| one.route == next.route)
        {
            let document = self.follow(&together[0].route)?;
            for entry in together.iter().map(|found| document.entry(found.lumps.start)) {
                // A folder's entry is no file, and `S*` does not mean S_START.
                if entry.place().role != Role::Marker
                    || (!entry.has_path() && selector.contains('_'))
                {
                    let name = renamed_by_pattern(entry, &renaming, name.contains('/'))?;
                    moves.push(Move {
                        route: together[0].route.clone(),
                        index: entry.index(),
                        name,
                    });
                }
            }
        }
        Ok(moves)
    }

    /// `must_be_free` refuses a name that another lump of a WAD has, as a PK3 always does.
    pub(super) fn apply_moves(&mut self, moves: &[Move], must_be_free: bool) -> Result<()> {
        let mut edited = self.clone();
        for together in moves.chunk_by(|one, next| one.route == next.route) {
            edited.edit_at(&together[0].route, |document| {
                document.move_here(together, must_be_free)
            })?;
        }
        *self = edited;
        Ok(())
    }

    fn move_here(&mut self, moves: &[Move], must_be_free: bool) -> Result<()> {
        let before = self.clone();
        let map_files = moves.iter().map(|it| renamed_map_file(before.entry(it.index), &it.name));
        let map_files = map_files.collect::<Result<Vec<_>>>()?;
        let meanings = Meanings::before_changing(moves.iter().map(|it| before.entry(it.index)))?;
        self.edit(|archive| {
            for (Move { index, name, .. }, map_file) in moves.iter().zip(map_files) {
                rename_lump(archive, before.entry(*index), name)?;
                map_file.into_iter().for_each(|bytes| archive.lumps[*index].data = bytes.into());
            }
            match must_be_free || archive.capabilities().has_paths {
                true => ensure_distinct(&before, archive, moves),
                false => Ok(()),
            }
        })?;
        self.warn_of_repeated_maps(before.outline());
        meanings.warn(self)
    }
}

/// A map's file and its marker carry one name.
fn renamed_map_file(entry: Entry<'_>, name: &Name) -> Result<Option<Vec<u8>>> {
    let is_map_file = entry.has_path() && entry.place().namespace == Namespace::Maps;
    let (true, Ok(Some(mut inner))) =
        (is_map_file, if is_map_file { entry.nested() } else { Ok(None) })
    else {
        return Ok(None);
    };
    let [map] = &inner.outline().maps[..] else { return Ok(None) };
    let marker = map.lumps.start;
    inner.edit(|map| map.container().rename(map, marker, name.to_lump_name()))?;
    inner.is_changed().then(|| inner.to_bytes()).transpose()
}

/// A container looks at all its lumps for each rename, so it is shown this one, or its map, alone.
fn rename_lump(archive: &mut Archive, entry: Entry<'_>, name: &Name) -> Result<()> {
    let (container, extent) = (archive.container(), crate::select::extent(entry));
    let mut lumps = archive.lumps[extent.clone()].to_vec();
    let top = &entry.document().outline().top_folder;
    let name = match entry.has_path() {
        true if !paths::fold(name).as_bytes().starts_with(paths::fold(top).as_bytes()) => {
            [top.as_bytes(), name.as_bytes()].concat().into()
        }
        _ => name.clone(),
    };
    if entry.has_path() {
        // With no folder, it cannot be taken for a mod inside one.
        lumps[0].name = "unnamed".into();
    }
    let mut alone = Archive::with_lumps(container, lumps);
    container.rename(&mut alone, 0, name)?;
    archive.lumps[extent].clone_from_slice(&alone.lumps);
    Ok(())
}

/// Lumps that had different names must not come to have one.
fn ensure_distinct(before: &Document, after: &Archive, moves: &[Move]) -> Result<()> {
    let key = |entry: Entry<'_>, name: &Name| match entry.has_path() {
        true => (Namespace::Global, None, paths::fold(name)),
        false => {
            let place = entry.place();
            (
                place.namespace,
                place.map.filter(|_| place.role != Role::MapMarker),
                ShortName::new(name).into(),
            )
        }
    };
    let mut taken = HashMap::<_, Vec<_>>::new();
    for entry in before.entries() {
        taken.entry(key(entry, &after.lumps[entry.index()].name)).or_default().push(entry);
    }
    for entry in moves.iter().map(|it| before.entry(it.index)) {
        let name = &after.lumps[entry.index()].name;
        let sharers = taken.remove(&key(entry, name)).unwrap_or_default();
        if sharers.iter().any(|&other| key(other, other.name()) != key(entry, entry.name())) {
            return Err(Error::invalid(format_args!("the archive already has `{name}`")));
        }
    }
    Ok(())
}

fn renamed_by_pattern(entry: Entry<'_>, renaming: &Renaming, is_path: bool) -> Result<Name> {
    let path = entry.path().unwrap_or_else(|| entry.name().clone());
    let file_name = path.as_bytes().rsplit(|&byte| byte == b'/').next().unwrap_or_default();
    let extension = path.extension().filter(|_| entry.has_path());
    let without_extension =
        |name: &[u8]| name[..name.len() - extension.map_or(0, |it| it.len() + 1)].to_vec();
    let whole = if is_path { path.as_bytes() } else { file_name };
    // A wildcard takes no extension unless the pattern has one, so `*_old` ends the stem.
    let stem = without_extension(whole);
    let by_stem = || {
        let new =
            renaming.apply(&stem).or_else(|| renaming.apply(path.to_lump_name().as_bytes()))?;
        let has_own =
            new.rsplit('/').next().is_some_and(|it| it.contains('.')) && !stem.contains(&b'.');
        let extension =
            extension.filter(|_| !has_own).map(|it| format!(".{}", String::from_utf8_lossy(it)));
        Some(new + &extension.unwrap_or_default())
    };
    let new = by_stem().or_else(|| renaming.apply(whole));
    let unclear = || {
        Error::invalid("the pattern matches its folder, and not its name")
            .advise("give the new name with its folder")
    };
    Ok(renamed(entry, &new.ok_or_else(|| entry.locate(unclear()))?))
}

pub(super) fn renamed(entry: Entry<'_>, new: &str) -> Name {
    let old = paths::with_slashes(entry.name());
    if !entry.has_path() {
        return new.to_ascii_uppercase().into();
    }
    if new.contains('/') {
        return new.trim_start_matches('/').into();
    }
    let folder_len =
        old.as_bytes().iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1);
    let mut path = [&old.as_bytes()[..folder_len], new.replace('\\', "^").as_bytes()].concat();
    if let (false, Some(extension)) = (new.contains('.'), old.extension()) {
        path.extend([b".", extension].concat());
    }
    path.into()
}
