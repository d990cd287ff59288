//! What an engine gets for each thing that it asks for.

use std::collections::BTreeMap;

use lumpkit_core::{
    Data, Lump, Name, Namespace, ReferenceKind, Relation, Result, Role, ShortName,
    load::{LoadedLump, Standing},
};

use super::{key::Key, survey::Texture, view::View};
use crate::folder::unwritten_map;

/// One piece of an answer, and the position of the lump that it comes from.
pub(super) struct Part {
    pub(super) lump: usize,
    pub(super) content: Content,
}

pub(super) enum Content {
    Bytes(Data),
    Definition(Relation),
    Name(ShortName),
    /// The rotations that the next part is drawn for, a bit each, and whether it is mirrored.
    Sides(u32, bool),
}

impl Content {
    pub(super) fn is_same(&self, other: &Self) -> Result<bool> {
        Ok(match (self, other) {
            (Self::Bytes(ours), Self::Bytes(theirs)) => ours.same_bytes(theirs)?,
            (Self::Definition(ours), Self::Definition(theirs)) => ours == theirs,
            (Self::Name(ours), Self::Name(theirs)) => ours == theirs,
            (Self::Sides(ours, flip), Self::Sides(theirs, other)) => {
                (ours, flip) == (theirs, other)
            }
            _ => false,
        })
    }
}

pub(super) fn are_same(ours: &[Part], theirs: &[Part]) -> Result<bool> {
    let mut pairs = ours.iter().zip(theirs);
    let is_same =
        |so_far, (our, their): (&Part, &Part)| Ok(so_far && our.content.is_same(&their.content)?);
    pairs.try_fold(ours.len() == theirs.len(), is_same)
}

fn whole(lump: LoadedLump<'_>) -> Part {
    Part { lump: lump.position(), content: Content::Bytes(lump.lump().data.clone()) }
}

fn named(position: usize, lump: &Lump) -> [Part; 2] {
    [Content::Name(ShortName::new(&lump.name)), Content::Bytes(lump.data.clone())]
        .map(|content| Part { lump: position, content })
}

impl View<'_> {
    /// What the engine gets. Nothing is an empty list.
    pub(super) fn effect(&self, key: &Key) -> Result<Vec<Part>> {
        Ok(match key {
            &Key::Named(namespace, name) => self.named_effect(namespace, name),
            Key::Group(names) => {
                let group = self.group_of(ShortName::new(names[0]));
                let parts = |lump: LoadedLump<'_>| {
                    let content = Content::Name(lump.visible().name);
                    [Part { lump: lump.position(), content }, whole(lump)]
                };
                group.into_iter().flat_map(|it| self.loaded.read_of(it)).flat_map(parts).collect()
            }
            Key::Path(path) => self.loaded.at_path(path).take(1).map(whole).collect(),
            Key::Map(name) => self.map_effect(name)?,
            &Key::Frame(sprite, frame) => self.frame_effect(sprite, frame),
            &Key::Wall(name) => self.surface_effect(ReferenceKind::Texture, name),
            &Key::Floor(name) => self.surface_effect(ReferenceKind::Flat, name),
            &Key::Animation(kind, first) => self.animation_effect(kind, first).unwrap_or_default(),
            Key::Skins => {
                let private =
                    self.loaded.lumps().filter(|it| it.visible().standing == Standing::Private);
                private.flat_map(|lump| named(lump.position(), lump.lump())).collect()
            }
        })
    }

    /// The lumps that the engine takes for a name, in load order.
    pub(super) fn taken(&self, namespace: Namespace, name: ShortName) -> Vec<LoadedLump<'_>> {
        let mut all: Vec<_> =
            self.loaded.named(name).filter(|it| it.visible().answers(namespace)).collect();
        let is_cumulative = || all.iter().any(|&lump| self.entry(lump).is_cumulative());
        if all.len() > 1 && !(namespace == Namespace::Global && is_cumulative()) {
            all.truncate(1);
        }
        all.reverse();
        all
    }

    fn named_effect(&self, namespace: Namespace, name: ShortName) -> Vec<Part> {
        let taken = self.taken(namespace, name);
        let defined = (namespace == Namespace::Graphics)
            .then(|| self.survey.texture(ReferenceKind::Graphic, name))
            .flatten()
            .map(|place| &self.survey.textures[place])
            .filter(|defined| taken.iter().all(|lump| lump.file_number() <= defined.file));
        defined.map_or_else(|| taken.into_iter().map(whole).collect(), |it| vec![self.picture(it)])
    }

    fn picture(&self, texture: &Texture) -> Part {
        match &texture.relation {
            Relation::Uses => whole(self.loaded.lump(texture.lump)),
            definition => {
                Part { lump: texture.lump, content: Content::Definition(definition.clone()) }
            }
        }
    }

    /// A high-resolution picture replaces the textures that are loaded by its time, and no later.
    fn surface_effect(&self, kind: ReferenceKind, name: ShortName) -> Vec<Part> {
        let Some(place) = self.survey.texture(kind, name) else { return Vec::new() };
        let texture = &self.survey.textures[place];
        let hires =
            self.loaded.find(Namespace::Hires, name).filter(|it| it.file_number() >= texture.file);
        [self.picture(texture)].into_iter().chain(hires.map(whole)).collect()
    }

    /// The last picture that offers a rotation has it.
    fn frame_effect(&self, sprite: [u8; 4], frame: u8) -> Vec<Part> {
        const EIGHT_SIDES: u32 = 0b1_1111_1110;
        let (mut filled, mut by_sides) = (0, BTreeMap::new());
        for &(place, slot) in self.survey.frames.get(&(sprite, frame)).into_iter().flatten().rev() {
            let sides = !filled & if slot.rotation == 0 { EIGHT_SIDES } else { 1 << slot.rotation };
            filled |= sides;
            if sides != 0 {
                by_sides.insert(sides, (&self.survey.textures[place], slot.is_mirrored));
            }
        }
        let parts = |(sides, (texture, is_mirrored)): (u32, (&Texture, bool))| {
            [
                Part { lump: texture.lump, content: Content::Sides(sides, is_mirrored) },
                self.picture(texture),
            ]
        };
        by_sides.into_iter().flat_map(parts).collect()
    }

    /// All that is loaded between the first frame and the last.
    fn animation_effect(&self, kind: ReferenceKind, name: ShortName) -> Option<Vec<Part>> {
        let (textures, first) = (&self.survey.textures, self.survey.texture(kind, name)?);
        let last = match self.survey.animations.get(&(kind, name))? {
            Relation::AnimatesTo(last) => self.survey.texture(kind, ShortName::new(last))?,
            Relation::AnimatesCount(count) => {
                first.saturating_add(count.checked_sub(1)?).min(textures.len() - 1)
            }
            _ => return None,
        };
        // With one end in the game and one in a mod, it is an accident of both.
        let is_own = |place: usize| self.input_of(self.loaded.lump(textures[place].lump)).is_some();
        if is_own(first) != is_own(last) {
            return None;
        }
        let between = textures[first.min(last)..=first.max(last)].iter();
        let frames = between.filter(|frame| frame.kind == textures[first].kind);
        Some(frames.map(|it| Part { lump: it.lump, content: Content::Name(it.name) }).collect())
    }

    /// Of a file in `maps/`, only the map is read.
    fn map_effect(&self, name: &Name) -> Result<Vec<Part>> {
        let Some(&lump) = self.loaded.maps_named(name).first() else { return Ok(Vec::new()) };
        let entry = self.entry(lump);
        let lumps = match (entry.map(), unwritten_map(entry.data())) {
            (Some(map), _) if lump.place().role == Role::MapMarker => {
                entry.document().archive().lumps[map.lumps.clone()].to_vec()
            }
            _ if lump.visible().namespace != Namespace::Maps => Vec::new(),
            (_, Some(archive)) => archive.lumps.clone(),
            _ => match entry.nested().map_err(|error| entry.locate(error))? {
                Some(inner) if !inner.outline().maps.is_empty() => {
                    inner.archive().lumps[inner.outline().maps[0].lumps.clone()].to_vec()
                }
                _ => return Ok(vec![whole(lump)]),
            },
        };
        let Some((marker, parts)) = lumps.split_first() else { return Ok(Vec::new()) };
        let script = Part { lump: lump.position(), content: Content::Bytes(marker.data.clone()) };
        // The marker of GL nodes holds the map's name, and changes with it.
        let is_gl_marker = |part: &Lump| {
            let own = ShortName::new(&part.name);
            own == "GL_LEVEL" || own == ShortName::new([b"GL_", marker.name.as_bytes()].concat())
        };
        let parts = parts.iter().filter(|part| !is_gl_marker(part));
        Ok([script]
            .into_iter()
            .chain(parts.flat_map(|part| named(lump.position(), part)))
            .collect())
    }
}
