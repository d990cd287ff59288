//! Puts a contributor's map into a slot, with the song and the title that go with it.

use lumpkit_core::{
    Error, Finding, Namespace, Result, ShortName,
    load::LoadedLump,
    text::{Printable, counted},
};

use super::PatchNumbers;
use crate::{
    Document,
    entry::contested_name,
    index::{Index, Target, stock},
    loading::Stack,
    merge::Contributions,
};

impl Document {
    /// Takes in an archive that has one map, with that map in a slot such as `MAP07`. Its song
    /// and its title patch get the slot's names, and its other lumps are [merged](Self::merge).
    ///
    /// Textures that clash are [renamed](crate::OnClash::Rename). A slot that has a map is an error
    /// unless `replaces` is set, and then the newcomer's textures win where no other map has them.
    pub fn add_map(&mut self, contribution: &Document, slot: &str, replaces: bool) -> Result<()> {
        let slot = parse_slot(slot)?;
        let is_taken = self.units().any(|it| contested_name(it) == Some((Namespace::Maps, slot)));
        if is_taken && !replaces {
            return Err(Error::invalid(format_args!("it has a map in {slot}"))
                .suggest("give {option replace} to put the new one in its place")
                .within(self.label()));
        }
        if !is_taken && numbers_of(slot).is_none() {
            let warning = Finding::warning(format_args!("no game has a map called {slot}"))
                .with_help(
                    "slots are named like MAP07 or E1M3; any other needs MAPINFO to lead to it",
                );
            self.dispatcher.note(warning);
        }
        let (dispatcher, container) = (self.dispatcher.clone(), self.archive().container());
        let moved = in_slot(contribution, slot)?;
        let mut inputs = Contributions::new(&dispatcher, vec![self.clone(), moved]);
        let shown = is_taken.then(|| inputs.shown_outside(slot)).transpose()?;
        let must_stay = |name| shown.as_ref().is_none_or(|shown| shown.contains(&name));
        dispatcher.note_all(inputs.rename_clashing_pictures(must_stay)?.iter().map(Finding::note));
        inputs.follow_changes_to_base()?;
        let (mut merged, mut overrides) =
            dispatcher.merge_as_loaded(inputs.documents.clone(), container, false)?;
        inputs.keep_real(&mut overrides)?;
        merged.start_lists_from_base(PatchNumbers::AsInBase)?;
        let finding = if is_taken { Finding::note } else { Finding::warning };
        dispatcher.note_all(overrides.iter().map(finding));
        *self = merged;
        Ok(())
    }
}

fn parse_slot(name: &str) -> Result<ShortName> {
    let name = name.trim();
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    match is_plain && (1..=8).contains(&name.len()) {
        true => Ok(ShortName::new(name)),
        false => Err(Error::invalid(format_args!(
            "`{}` is not the name of a map, such as MAP07 or E1M3",
            Printable(name)
        ))),
    }
}

/// The archive with its map, song and title renamed, and their uses too.
fn in_slot(contribution: &Document, slot: ShortName) -> Result<Document> {
    let stack = Stack::of(contribution);
    let index = Index::showing_all(&stack)?;
    let is_map = |it: &LoadedLump<'_>| {
        matches!(contested_name(index.entry(*it)), Some((Namespace::Maps, _)))
    };
    let maps: Vec<_> = index.own_lumps().filter(is_map).collect();
    let [map] = maps[..] else {
        let message = format!("it has {}, and a slot takes one", counted(maps.len(), "map"));
        return Err(Error::invalid(message).within(contribution.label()));
    };
    let old = map.visible().name;
    let own = |namespace, name: String| {
        index.loaded().find(namespace, ShortName::new(name)).filter(|&lump| index.is_own(lump))
    };
    let mut names = vec![(map, slot)];
    for prefix in ["D_", "MUS_"] {
        let Some(song) = own(Namespace::Music, song_of(old, prefix)) else { continue };
        let name = ShortName::new(song_of(slot, prefix));
        if old != slot && !has_own_song(slot, prefix) {
            let warning =
                format!("the game has no song for {slot} alone, so this one is called {name}");
            let warning = Finding::warning(warning).with_help("name it in MAPINFO or UMAPINFO");
            contribution.dispatcher.note(warning.within(contribution.label()));
        }
        names.push((song, name));
    }
    let title = own(Namespace::Graphics, title_of(old));
    names.extend(title.map(|title| (title, ShortName::new(title_of(slot)))));

    names.retain(|(lump, new)| lump.visible().name != *new);
    for (lump, new) in &names {
        let note = Finding::note(format_args!("{} is now {new}", lump.visible().name));
        contribution.dispatcher.note(note.within(contribution.label()));
    }
    let names: Vec<_> = names.into_iter().map(|(lump, new)| (Target::Lump(lump), new)).collect();
    match names.is_empty() {
        true => Ok(contribution.clone()),
        // That the game no longer gets the old names is the point here, and no warning.
        false => {
            contribution.dispatcher.holding_notes(|| contribution.with_new_names(&index, &names)).0
        }
    }
}

/// A slot's number, from 1, and its episode's if it has one.
fn numbers_of(slot: ShortName) -> Option<(Option<u8>, u8)> {
    match *slot.as_bytes() {
        [b'M', b'A', b'P', tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => {
            Some((None, 10 * (tens - b'0') + ones - b'0')).filter(|&(_, map)| map > 0)
        }
        [b'E', episode @ b'1'..=b'9', b'M', map @ b'1'..=b'9'] => {
            Some((Some(episode - b'0'), map - b'0'))
        }
        _ => None,
    }
}

/// Whether the game's program plays a song in this slot that it plays in no earlier one.
fn has_own_song(slot: ShortName, prefix: &str) -> bool {
    match (prefix, numbers_of(slot)) {
        ("D_", Some((None, ..=32) | (Some(..=3), _))) => true,
        ("MUS_", Some((Some(episode), map))) => {
            matches!((episode, map), (1, _) | (2, ..=4 | 6..) | (3, 2 | 3))
        }
        _ => false,
    }
}

fn song_of(slot: ShortName, prefix: &str) -> String {
    let listed = match numbers_of(slot) {
        Some((None, map)) => stock::MAP_SONGS.split_whitespace().nth(usize::from(map) - 1),
        _ => None,
    };
    format!("{prefix}{}", listed.map_or_else(|| slot.to_string(), String::from))
}

fn title_of(slot: ShortName) -> String {
    match numbers_of(slot) {
        Some((None, map)) => format!("CWILV{:02}", map - 1),
        Some((Some(episode), map)) => format!("WILV{}{}", episode - 1, map - 1),
        None => format!("WI{slot}"),
    }
}
