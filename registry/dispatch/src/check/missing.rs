//! Names that are used, and that nothing loaded has.

use std::collections::{BTreeSet, HashMap, HashSet};

use lumpkit_core::{
    Finding, Name, Namespace, Need, Reference, ReferenceKind, Relation, Result, code,
    load::{Family, LoadedLump},
    paths,
    text::{Printable, counted},
};

use super::{Check, Report, gaps::Supplier, near::near_name};
use crate::index::{Index, Site, four_letters, is_path, stock};

pub(super) struct Missing;

const DEFINED_LATE: &str = "defined-late";

/// To look for a near name reads every name, so it is done for this many.
const MOST_SUGGESTIONS: usize = 100;

/// The first use of a name in one lump, which speaks for the others.
struct Absence<'i> {
    site: Site<'i>,
    need: Need,
    uses: usize,
    /// The frames that are missing, if the name is a sprite's.
    frames: BTreeSet<u8>,
}

impl Check for Missing {
    fn codes(&self) -> &'static [&'static str] {
        &[
            "missing-lump",
            "missing-class",
            "missing-decal",
            "missing-file",
            "missing-flat",
            "missing-frame",
            "missing-light",
            "missing-map",
            "missing-music",
            "missing-picture",
            "missing-sound",
            "missing-sprite",
            "missing-texture",
            "unknown-thing",
            DEFINED_LATE,
        ]
    }

    fn run(&self, index: &Index<'_>, report: &mut Report) -> Result<()> {
        let lookup = Lookup::new(index);
        let (mut absences, mut places) = (Vec::<Absence<'_>>::new(), HashMap::new());
        for site in index.sites().filter(|&site| lookup.matters(site)) {
            let Reference { kind, name, need, relation, .. } = site.reference();
            let frames = lookup.missing_frames(site);
            let absence = |absences: &mut Vec<_>| {
                absences.push(Absence { site, need: *need, uses: 0, frames: BTreeSet::new() });
                absences.len() - 1
            };
            if *relation == Relation::UsesEarlier {
                report_if_late(index, site, report);
            }
            let place = match frames {
                Some(ref frames) if frames.is_empty() && lookup.has_sprite(name) => continue,
                Some(_) => *places
                    .entry((site.source_number(), *kind, name))
                    .or_insert_with(|| Some(absence(&mut absences))),
                None => *places
                    .entry((site.source_number(), *kind, name))
                    .or_insert_with(|| (!lookup.is_found(site)).then(|| absence(&mut absences))),
            };
            if let Some(absence) = place.map(|place| &mut absences[place]) {
                absence.frames.extend(frames.into_iter().flatten());
                (absence.need, absence.uses) = (absence.need.max(*need), absence.uses + 1);
            }
        }
        let mut reported = 0;
        for absence in absences {
            let Reference { kind, name, .. } = absence.site.reference();
            if let Some(supplier) = lookup.absent_supplier(absence.site) {
                report.gaps.add(supplier, *kind, name);
                continue;
            }
            reported += 1;
            let near =
                (reported <= MOST_SUGGESTIONS).then(|| near_name(index, absence.site)).flatten();
            report.add(
                absence.site.entry(),
                absence.site.locate(absence.finding(index, &lookup, near)),
            );
        }
        Ok(())
    }
}

struct Lookup<'i> {
    index: &'i Index<'i>,
    /// The frames that a model or a voxel is drawn for. `None` is all of a sprite's.
    solid: HashSet<([u8; 4], Option<u8>)>,
    /// The songs that play another in their place.
    aliases: HashSet<Name>,
    /// Whether a list of textures could not be read, so that any picture may be in it.
    has_unread_list: bool,
}

impl<'i> Lookup<'i> {
    fn new(index: &'i Index<'i>) -> Self {
        let (mut solid, mut aliases) = (HashSet::new(), HashSet::new());
        for site in index.sites() {
            let Reference { kind, name, relation, .. } = site.reference();
            match (relation, four_letters(name)) {
                (Relation::Models(frames), Some(sprite)) => {
                    solid.extend(frames.as_bytes().iter().map(|&it| (sprite, Some(it))))
                }
                (Relation::Mentions, Some(sprite)) if site.language() == "VOXELDEF" => {
                    solid.extend([(sprite, None)])
                }
                (Relation::Replaces, _) if *kind == ReferenceKind::Music => {
                    aliases.extend([paths::fold(name)])
                }
                _ => {}
            }
        }
        let voxels =
            index.loaded().lumps().filter(|it| it.visible().namespace == Namespace::Voxels);
        solid
            .extend(voxels.filter_map(|it| Some((four_letters(&it.visible().name.into())?, None))));
        let is_unread_list = |(lump, entry): (LoadedLump<'_>, crate::Entry<'_>)| {
            let is_as_text = entry.format().is_ok_and(|it| it.is_some_and(|it| it.info().is_text));
            is_as_text
                && index
                    .view
                    .group_of(lump.visible().name)
                    .is_some_and(|it| it.rule == lumpkit_core::load::GroupRule::LastOfEachFile)
        };
        let has_unread_list = index.unreadable().any(|(it, _)| it.map().is_none())
            || index.roots().any(is_unread_list);
        Self { index, solid, aliases, has_unread_list }
    }

    /// Whether a site is a use that someone would miss.
    fn matters(&self, site: Site<'_>) -> bool {
        use ReferenceKind::{Class, Decal, File, Light, SoundName};
        let Reference { kind, relation, need, .. } = site.reference();
        let is_use = *need != Need::Optional && !relation.is_definition() && site.is_read();
        let is_ours = match site.lump() {
            _ if !is_use => return false,
            // An engine's own PK3 names the lumps of every game.
            Some(lump) if self.index.is_engines_own(lump) => {
                site.is_own() && matches!(kind, Class | File)
            }
            Some(_) => site.is_own(),
            None => self.index.knows_game(),
        };
        is_ours
            && (self.index.family() == Family::ZDoom
                || !matches!(kind, Class | Decal | Light | SoundName))
    }

    /// The frames that a use of a sprite draws, and that have no picture.
    fn missing_frames(&self, site: Site<'_>) -> Option<Vec<u8>> {
        let Reference { name, relation: Relation::Shows(frames), .. } = site.reference() else {
            return None;
        };
        let sprite = four_letters(name)?;
        Some(
            frames
                .as_bytes()
                .iter()
                .copied()
                .filter(|&frame| !self.has_frame(sprite, frame))
                .collect(),
        )
    }

    fn has_frame(&self, sprite: [u8; 4], frame: u8) -> bool {
        self.index.view.survey.frames.contains_key(&(sprite, frame))
            || [Some(frame), None].iter().any(|&it| self.solid.contains(&(sprite, it)))
    }

    fn has_sprite(&self, name: &Name) -> bool {
        four_letters(name)
            .is_some_and(|sprite| (b'A'..=b']').any(|frame| self.has_frame(sprite, frame)))
    }

    fn is_found(&self, site: Site<'i>) -> bool {
        let Reference { kind, name, .. } = site.reference();
        let is_built_in = match kind {
            ReferenceKind::EditorNumber => self.has_thing(name) == Some(true),
            ReferenceKind::Music => self.aliases.contains(&paths::fold(name)),
            // Strife's speech has its names from its lumps.
            ReferenceKind::SoundName => paths::fold(name).as_bytes().starts_with(b"svox/"),
            _ => false,
        };
        is_built_in || !self.index.resolve(site).is_empty()
    }

    fn has_thing(&self, number: &Name) -> Option<bool> {
        stock::has_thing(self.index.game(), self.index.engine(), number.to_text().parse().ok()?)
    }

    /// What might have a name, and is not among the archives.
    fn absent_supplier(&self, site: Site<'_>) -> Option<Supplier> {
        use ReferenceKind::{Class, Decal, DehackedFrame, EditorNumber, File, Light, SoundName};
        let (index, Reference { kind, name, .. }) = (self.index, site.reference());
        let engine = (!index.knows_engine()).then_some(Supplier::Engine);
        let game = (!index.knows_game()).then_some(Supplier::Game);
        match kind {
            EditorNumber if index.family() == Family::ZDoom => {
                engine.or(game.filter(|_| !self.has_chosen_game()))
            }
            EditorNumber if self.has_thing(name).is_none() => Some(Supplier::Engine),
            EditorNumber => game.filter(|_| !self.has_chosen_game()),
            Class | Decal | Light => engine,
            // Hexen and Strife name their sounds in their IWADs.
            SoundName => {
                engine.or(game.filter(|_| matches!(index.game().kind(), "hexen" | "strife")))
            }
            DehackedFrame => None,
            _ if engine.is_some()
                && stock::ports_may_supply(*kind, name)
                && index.family() != Family::Vanilla =>
            {
                engine
            }
            _ if kind.is_picture() && self.has_unread_list && !is_path(name) => {
                Some(Supplier::Game)
            }
            // No IWAD has a path, or a lump that a mod includes.
            _ if is_path(name) || *kind == File => None,
            _ => game,
        }
    }

    /// A classic engine that the user names plays Doom, unless they name a game too.
    fn has_chosen_game(&self) -> bool {
        let scope = self.index.view.stack.inputs()[0].scope();
        scope.option("game").is_some() || scope.option("engine").is_some()
    }
}

impl Absence<'_> {
    fn finding(&self, index: &Index<'_>, lookup: &Lookup<'_>, near: Option<String>) -> Finding {
        let Reference { kind, name, .. } = self.site.reference();
        let frames = Printable(Vec::from_iter(self.frames.iter().copied()));
        let is_partial = *kind == ReferenceKind::SpriteSet && lookup.has_sprite(name);
        let mut message = match kind {
            _ if is_partial => format!(
                "sprite `{name}` has no frame{} {frames}",
                if self.frames.len() > 1 { "s" } else { "" }
            ),
            ReferenceKind::EditorNumber => {
                format!("no thing has the editor number {name} in {}", index.family())
            }
            ReferenceKind::SoundName => format!("no SNDINFO names a sound `{name}`"),
            ReferenceKind::DehackedFrame => format!("no patch defines frame {name}"),
            _ => format!("there is no {kind} `{name}`"),
        };
        if self.site.entry().is_none() {
            message += &format!(", which {} asks for", index.family());
        }
        let finding = if self.need == Need::Required {
            Finding::error(message)
        } else {
            Finding::warning(message)
        };
        let others = match self.uses - 1 {
            0 => String::new(),
            more => format!("it has {} here; ", counted(more, "more use")),
        };
        let finding = finding.with_code(code_of(*kind));
        match near.filter(|_| !is_partial) {
            Some(near) => {
                finding.with_help(format_args!("{others}did you mean `{}`?", Printable(near)))
            }
            None if others.is_empty() => finding.suggest(ADD_IT),
            None => finding.with_help(others.trim_end_matches("; ")).suggest(ADD_IT),
        }
    }
}

const ADD_IT: &str = "add it, or give {option base} if another archive has it";

fn code_of(kind: ReferenceKind) -> &'static str {
    use ReferenceKind::*;
    match kind {
        Texture | Surface => "missing-texture",
        Flat => "missing-flat",
        Patch => code::MISSING_PATCH,
        Graphic | Skin => "missing-picture",
        Sprite | SpriteSet => "missing-sprite",
        Sound | SoundName => "missing-sound",
        Music => "missing-music",
        File => "missing-file",
        Map => "missing-map",
        Class => "missing-class",
        EditorNumber => "unknown-thing",
        Light => "missing-light",
        Decal => "missing-decal",
        DehackedFrame => "missing-frame",
        _ => "missing-lump",
    }
}

/// Another language's definitions are all read before or after, and an engine's come first.
fn report_if_late(index: &Index<'_>, site: Site<'_>, report: &mut Report) {
    let Reference { kind, name, .. } = site.reference();
    let is_late = |it: Site<'_>| {
        it.is_own() && it.language() == site.language() && it.number() > site.number()
    };
    if index.definitions_of(*kind, name).next().is_some_and(is_late)
        && index.definitions_of(*kind, name).all(is_late)
    {
        let finding = Finding::error(format_args!("{kind} `{name}` is defined only after this"));
        let finding = finding.with_code(DEFINED_LATE).with_help("move its definition up");
        report.add(site.entry(), site.locate(finding));
    }
}
