//! Sprites that are drawn, and that lack rotations or offsets.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use lumpkit_core::{
    Finding, Namespace, ReferenceKind, Relation, Result, ShortName,
    load::{Family, LoadedLump},
    sprite::Slot,
    text::Printable,
};
use rayon::prelude::*;

use super::{Check, Report, gaps::Supplier};
use crate::{
    Entry,
    index::{Index, Site, Target, four_letters, stock},
    loading::sprite_slots,
};

pub(super) struct Sprites;

const MISSING_ROTATION: &str = "missing-rotation";
const MISSING_OFFSETS: &str = "missing-offsets";
const SPRITE_NAME: &str = "sprite-name";

type Found<'i> = Vec<(Option<Entry<'i>>, Finding)>;

impl Check for Sprites {
    fn codes(&self) -> &'static [&'static str] {
        &[MISSING_ROTATION, MISSING_OFFSETS, SPRITE_NAME]
    }

    fn run(&self, index: &Index<'_>, report: &mut Report) -> Result<()> {
        let drawn = drawn_sprites(index);
        let mut own = BTreeMap::<_, Vec<_>>::new();
        for lump in index.own_lumps().filter(|it| it.visible().namespace == Namespace::Sprites) {
            own.entry(four_letters(&lump.visible().name.into())).or_default().push(lump);
        }
        let defined =
            index.sites().filter(|it| it.is_own() && it.reference().kind == ReferenceKind::Sprite);
        defined.for_each(|site| _ = own.entry(four_letters(&site.reference().name)).or_default());
        let is_drawn = |sprite: &[u8; 4]| {
            drawn.contains(sprite)
                || (index.game().kind() == "doom" && stock::is_doom_sprite(*sprite))
        };
        let sets =
            own.into_iter().filter_map(|(sprite, lumps)| Some((sprite.filter(is_drawn)?, lumps)));
        let icons = icons(index);
        let check = |(sprite, lumps): ([u8; 4], Vec<_>)| {
            let others = [bad_names(index, &lumps), offsets(index, sprite, &icons)].concat();
            (sprite, rotations(index, sprite), others)
        };
        let found: Vec<_> = Vec::from_iter(sets).into_par_iter().map(check).collect();
        for (sprite, mut rotations, others) in found {
            // The game's own pictures may fill the gaps.
            if !rotations.is_empty() && !index.knows_game() && stock::is_doom_sprite(sprite) {
                report.gaps.add(Supplier::Game, ReferenceKind::SpriteSet, &sprite[..].into());
                rotations.clear();
            }
            rotations
                .into_iter()
                .chain(others)
                .for_each(|(entry, finding)| report.add(entry, finding));
        }
        Ok(())
    }
}

/// Those that a state has, and those of a game whose program we have no list of.
fn drawn_sprites(index: &Index<'_>) -> BTreeSet<[u8; 4]> {
    let shown = index
        .sites()
        .filter(|it| it.is_read() && matches!(it.reference().relation, Relation::Shows(_)));
    // A light is tied to a frame without drawing it.
    let shown = shown.filter(|it| it.language() != "GLDEFS");
    let mut drawn: BTreeSet<_> =
        shown.filter_map(|it| four_letters(&it.reference().name)).collect();
    let game = index.view.stack.game_archive().filter(|_| index.game().kind() != "doom");
    let is_games = |it: &LoadedLump<'_>| {
        it.visible().namespace == Namespace::Sprites && game == Some(it.file().source)
    };
    // Heretic and Hexen keep icons such as ARTIEGGC there too.
    let mut are_frames = BTreeMap::new();
    for name in index.loaded().lumps().filter(is_games).map(|lump| lump.visible().name) {
        let slots = sprite_slots(name);
        *are_frames.entry(four_letters(&name.into())).or_insert(true) &=
            !slots.is_empty() && slots.iter().all(|it| it.rotation <= 8);
    }
    drawn.extend(
        are_frames.into_iter().filter_map(|(sprite, is_frames)| sprite.filter(|_| is_frames)),
    );
    drawn
}

fn bad_names<'i>(index: &'i Index<'_>, lumps: &[LoadedLump<'_>]) -> Found<'i> {
    let finding = |lump: &LoadedLump<'_>| {
        let (name, is_zdoom) = (lump.visible().name, index.family() == Family::ZDoom);
        let slots = sprite_slots(name);
        let is_too_fine =
            index.family() == Family::Vanilla && slots.iter().any(|slot| slot.rotation > 8);
        // ZDoom takes a shorter name for no frame at all.
        let is_bad = (slots.is_empty() && !(is_zdoom && name.as_bytes().len() < 6)) || is_too_fine;
        let message =
            format!("`{name}` does not end in a frame and a rotation, such as A1 or A2A8");
        let finding = if is_zdoom { Finding::warning(message) } else { Finding::error(message) };
        (is_bad && !is_no_picture(index, *lump))
            .then(|| (Some(index.entry(*lump)), finding.with_code(SPRITE_NAME)))
    };
    lumps.iter().filter_map(finding).collect()
}

/// Engines read picture formats that are not known here, so only a text is surely none.
fn is_no_picture(index: &Index<'_>, lump: LoadedLump<'_>) -> bool {
    index.is_own(lump) && matches!(index.entry(lump).format(), Ok(Some(it)) if it.info().is_text)
}

fn rotations<'i>(index: &'i Index<'_>, sprite: [u8; 4]) -> Found<'i> {
    let (mut found, mut empty_frame) = (Vec::new(), None);
    for frame in b'A'..=b']' {
        let pictures = index.frame_pictures(sprite, frame);
        let is_own =
            |(_, target): &&(Slot, Target<'_>)| target.lump().is_some_and(|it| index.is_own(it));
        let Some(&(_, own)) = pictures.iter().rfind(is_own) else {
            empty_frame = empty_frame.or(pictures.is_empty().then_some(frame));
            continue;
        };
        let (real, false_ones): (Vec<_>, Vec<_>) = pictures
            .iter()
            .partition(|(_, it)| !matches!(it, Target::Lump(it) if is_no_picture(index, *it)));
        let subject = format!("frame {} of sprite {}", char::from(frame), Printable(sprite));
        let slots: Vec<Slot> = real.into_iter().map(|(slot, _)| slot).collect();
        let (at, cause) = match false_ones.first() {
            Some(&(_, target)) => (target, ", for this file is no picture"),
            None => (own, ""),
        };
        let problem = match (missing_sides(&slots), index.family()) {
            (Some(sides), _) => Some(format!("{subject} lacks {sides}{cause}")),
            (None, Family::Vanilla) => {
                vanilla_problem(&slots, empty_frame.take()).map(|it| format!("{subject} {it}"))
            }
            _ => None,
        };
        found.extend(problem.map(|problem| {
            let finding = if index.knows_game() {
                Finding::error(problem)
            } else {
                Finding::warning(problem)
            };
            let finding = finding.with_code(MISSING_ROTATION);
            let finding = finding
                .suggest("add the pictures, or give {option base} if another archive has them");
            match at {
                Target::Lump(lump) => (Some(index.entry(lump)), finding),
                Target::Definition(site) => (site.entry(), site.locate(finding)),
            }
        }));
    }
    found
}

fn missing_sides(slots: &[Slot]) -> Option<String> {
    // Each of ZDoom's extra sides stands in for the one before.
    let has = |side: u8| slots.iter().any(|it| [0, side, side + 8].contains(&it.rotation));
    let missing: Vec<_> = (1..=8).filter(|&side| !has(side)).map(|side| side.to_string()).collect();
    let plural = if missing.len() > 1 { "s" } else { "" };
    (!missing.is_empty() && !slots.is_empty())
        .then(|| format!("rotation{plural} {}", missing.join(", ")))
}

/// The original program takes each rotation once, and no gap between frames.
fn vanilla_problem(slots: &[Slot], empty_frame: Option<u8>) -> Option<String> {
    match empty_frame {
        Some(frame) => Some(format!("follows frame {}, which has no picture", char::from(frame))),
        None if slots.len() == 8 || slots.len() == 1 => None,
        None => Some("has two pictures for one rotation".into()),
    }
}

/// The pictures that are used by their own names, and so are placed by other rules.
fn icons(index: &Index<'_>) -> HashSet<ShortName> {
    let references = index.sites().map(Site::reference);
    let icons =
        references.filter(|it| matches!(it.kind, ReferenceKind::Graphic | ReferenceKind::Any));
    icons.map(|it| ShortName::new(&it.name)).collect()
}

/// A picture that has none, where all the others of its sprite have them.
fn offsets<'i>(index: &'i Index<'_>, sprite: [u8; 4], icons: &HashSet<ShortName>) -> Found<'i> {
    let drawn = (b'A'..=b']').flat_map(|frame| index.view.survey.drawn_for(sprite, frame));
    let drawn =
        drawn.filter(|(_, it, _)| it.relation == Relation::Uses && !icons.contains(&it.name));
    let drawn: BTreeSet<_> = drawn.map(|(_, texture, _)| texture.lump).collect();
    let offsets_of = |position: usize| {
        let lump = index.loaded().lump(position);
        let header =
            index.entry(lump).format().ok()??.format().picture_header(&lump.lump().data)?;
        // A speck is there to show nothing.
        (header.width > 2 || header.height > 2).then_some((lump, header.offsets))
    };
    let (lacking, having): (Vec<_>, Vec<_>) = drawn
        .into_iter()
        .filter_map(offsets_of)
        .partition(|(_, it)| it.is_none_or(|it| it == (0, 0)));
    // Where several are at 0,0, one that states no offsets at all is still alone.
    let unstated: Vec<_> =
        lacking.iter().copied().filter(|(_, offsets)| offsets.is_none()).collect();
    let (([(lump, _)], _) | (_, [(lump, _)])) = (&lacking[..], &unstated[..]) else {
        return Vec::new();
    };
    if having.is_empty() || !index.is_own(*lump) {
        return Vec::new();
    }
    let message =
        format!("it has no offsets, though other pictures of sprite {} have", Printable(sprite));
    let finding =
        Finding::warning(message).with_help("engines draw it below the floor and to one side");
    vec![(Some(index.entry(*lump)), finding.with_code(MISSING_OFFSETS))]
}
