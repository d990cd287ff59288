//! What a classic engine needs of a WAD: its markers, its formats and its size.

use std::collections::BTreeSet;

use lumpkit_core::{
    Finding, Namespace, Result, Role, code,
    load::{DOOM_SPRITES, Family, LoadedLump, Standing},
    text::counted,
};
use lumpkit_dispatch::{Check, Report, index::Index};

pub(crate) struct Archives;

const ARCHIVE_KIND: &str = "archive-kind";
const LUMP_FORMAT: &str = "lump-format";
const LUMP_LIMIT: &str = "lump-limit";
const NOT_READ: &str = "not-read";

/// In a PWAD. The original program reads the directory onto its stack.
const MOST_LUMPS: usize = 4046;
const FLAT_LEN: u64 = 64 * 64;

impl Check for Archives {
    fn codes(&self) -> &'static [&'static str] {
        &[ARCHIVE_KIND, LUMP_FORMAT, LUMP_LIMIT, NOT_READ, code::MARKERS]
    }

    fn run(&self, index: &Index<'_>, report: &mut Report) -> Result<()> {
        if index.family() == Family::ZDoom {
            return Ok(());
        }
        let lumps: Vec<_> =
            index.own_lumps().filter(|it| it.visible().standing != Standing::Embedded).collect();
        if lumps.is_empty()
            && index.loaded().files().last().is_some_and(|it| it.layer.0.capabilities().has_paths)
        {
            let finding = Finding::error(format_args!(
                "it holds no WAD, and only a WAD is for {}",
                index.family()
            ));
            report.add(
                None,
                finding.with_code(ARCHIVE_KIND).suggest("make one with {command repack}"),
            );
        }
        for &lump in &lumps {
            wrong_format(index, lump)?
                .into_iter()
                .for_each(|it| report.add(Some(index.entry(lump)), it.with_code(LUMP_FORMAT)));
        }
        if index.family() == Family::Vanilla {
            for file in lumps.chunk_by(|one, next| one.file_number() == next.file_number()) {
                check_for_vanilla(index, file, report)?;
            }
        }
        Ok(())
    }
}

fn wrong_format(index: &Index<'_>, lump: LoadedLump<'_>) -> Result<Option<Finding>> {
    let (entry, family) = (index.entry(lump), index.family());
    let (Role::Content, Ok(format)) = (lump.place().role, entry.format()) else { return Ok(None) };
    let is_flat = lump.place().namespace == Namespace::Flats;
    let is_placed = is_flat || lump.place().namespace == Namespace::Patches;
    let is_used = || is_placed || index.is_asked_for(lump);
    let Some(info) = format.map(|it| it.info()).filter(|it| !["picture", "flat"].contains(&it.id))
    else {
        let len = entry.data().len();
        let is_short = is_flat && (1..FLAT_LEN).contains(&len) && index.game().kind() == "doom";
        return Ok(is_short.then(|| {
            Finding::warning(format_args!("a flat has {FLAT_LEN} bytes, and this has {len}"))
        }));
    };
    let unread = |what| format!("its format is `{}`, which is no {what} to {family}", info.id);
    let advice = "`extract` and `pack` convert a PNG or a WAV";
    Ok(match (info.default_namespace(), info.id) {
        // Some MBF21 ports read PNG.
        (Namespace::Graphics, "png") if index.engine() == Some("mbf21") && is_used() => Some(
            Finding::warning("it is a PNG, which not every MBF21 port reads").with_help(advice),
        ),
        (Namespace::Graphics, "png" | "jpeg" | "gif" | "webp" | "dds") if is_used() => {
            Some(Finding::error(unread("picture")).with_help(advice))
        }
        (
            Namespace::Sounds | Namespace::Music,
            "wav" | "ogg" | "flac" | "mp3" | "mod" | "s3m" | "xm" | "it",
        ) if family == Family::Vanilla && is_used() => {
            let advice = if info.id == "wav" {
                advice
            } else {
                "make a sound a WAV and `convert` it; make a song a MIDI file"
            };
            Some(Finding::warning(unread("sound or song")).with_help(advice))
        }
        _ => None,
    })
}

fn check_for_vanilla(
    index: &Index<'_>,
    lumps: &[LoadedLump<'_>],
    report: &mut Report,
) -> Result<()> {
    let archive = &lumps[0].file().layer.0;
    if archive.properties.flag("iwad")? {
        return Ok(());
    }
    if archive.lumps.len() > MOST_LUMPS {
        let message = format!(
            "it has {} lumps, and vanilla Doom takes {MOST_LUMPS} in a PWAD",
            archive.lumps.len()
        );
        report.add(None, Finding::error(message).with_code(LUMP_LIMIT));
    }
    for &lump in
        lumps.iter().filter(|it| it.visible().name.is_any(&["ANIMATED", "SWITCHES", "UMAPINFO"]))
    {
        let finding = Finding::warning("vanilla Doom does not read it").with_code(NOT_READ);
        report.add(Some(index.entry(lump)), finding);
    }
    for (lump, finding) in [sprite_markers(index, lumps), flat_markers(lumps)].into_iter().flatten()
    {
        report.add(Some(index.entry(lump)), finding.with_code(code::MARKERS));
    }
    Ok(())
}

fn stored_in<'a, 'l>(
    lumps: &'a [LoadedLump<'l>],
    namespace: Namespace,
) -> impl Iterator<Item = &'a LoadedLump<'l>> {
    lumps
        .iter()
        .filter(move |it| it.place().namespace == namespace && it.place().role == Role::Content)
}

/// The original program takes all sprites from the last S_START, and replaces others by name.
fn sprite_markers<'l>(
    index: &Index<'_>,
    lumps: &[LoadedLump<'l>],
) -> Option<(LoadedLump<'l>, Finding)> {
    let marker = |name| lumps.iter().copied().find(|lump| lump.visible().name == name);
    let sprites: BTreeSet<_> = stored_in(lumps, Namespace::Sprites)
        .filter_map(|it| it.lump().name.as_bytes().get(..4))
        .collect();
    if let Some(start) = marker("S_START") {
        // The shareware game has about half of them.
        let is_whole = sprites.len() > DOOM_SPRITES.len() / 2;
        let finding = Finding::error("it hides every sprite of the game from vanilla Doom");
        return (!is_whole)
            .then(|| (start, finding.with_help("call the markers SS_START and SS_END")));
    }
    let is_new = |lump: &&LoadedLump<'_>| {
        index.loaded().named(lump.visible().name).all(|it| index.is_own(it))
    };
    let new = stored_in(lumps, Namespace::Sprites).filter(is_new).count();
    let finding = Finding::warning(format_args!(
        "vanilla Doom does not see {} under names that the game lacks",
        counted(new, "sprite")
    ));
    let start = marker("SS_START").filter(|_| new > 0 && index.knows_game())?;
    Some((start, finding.with_help("players must merge it, with DeuSF or Chocolate Doom's -merge")))
}

/// It counts flats from the last F_START to the last F_END.
fn flat_markers<'l>(lumps: &[LoadedLump<'l>]) -> Option<(LoadedLump<'l>, Finding)> {
    let marker = |name| lumps.iter().copied().find(|lump| lump.visible().name == name);
    let finding = match (marker("F_START"), marker("F_END")) {
        (Some(start), _) => {
            (start, Finding::warning("it hides every flat of the game from vanilla Doom"))
        }
        (None, None) => (
            *stored_in(lumps, Namespace::Flats).next()?,
            Finding::warning("no F_END follows it, so vanilla Doom cannot draw these flats"),
        ),
        (None, Some(_)) => return None,
    };
    Some((finding.0, finding.1.with_help("call the markers FF_START and F_END")))
}
