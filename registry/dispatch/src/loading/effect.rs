//! What an engine gets for each thing that it asks for.

use lumpkit_core::{
    Data, Lump, Name, Namespace, ReferenceKind, Relation, Result, Role, ShortName,
    load::{LoadedLump, Standing},
};

use super::{
    key::Key,
    survey::{Proviso, Texture},
    view::View,
};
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
    Path(Name),
    /// The rotations that the next part is drawn for, a bit each, and whether it is mirrored.
    Sides(u32, bool),
}

impl Content {
    pub(super) fn is_same(&self, other: &Self) -> Result<bool> {
        Ok(match (self, other) {
            (Self::Bytes(ours), Self::Bytes(theirs)) => ours.same_bytes(theirs)?,
            (Self::Definition(ours), Self::Definition(theirs)) => ours == theirs,
            (Self::Name(ours), Self::Name(theirs)) => ours == theirs,
            (Self::Path(ours), Self::Path(theirs)) => ours == theirs,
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
            Key::Path(path) => self.taken_at(path).into_iter().map(whole).collect(),
            Key::Font(name) => self.font_effect(name),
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
        let is_cumulative =
            || all.iter().any(|&lump| self.entry(lump).is_cumulative()) || self.stack.walks(name);
        if all.len() > 1 && !(namespace == Namespace::Global && is_cumulative()) {
            all.truncate(1);
        }
        if namespace == Namespace::Hires {
            all.retain(|hires| self.last_picture_file(name) <= Some(hires.file_number()));
        }
        all.reverse();
        all
    }

    /// The same for a path.
    pub(super) fn taken_at(&self, path: &Name) -> Vec<LoadedLump<'_>> {
        let mut all: Vec<_> = self.loaded.at_path(path).collect();
        if all.len() > 1 && !self.stack.walks(path) {
            all.truncate(1);
        }
        all.reverse();
        all
    }

    /// The number of the last file that makes a picture of this name, of whatever kind.
    fn last_picture_file(&self, name: ShortName) -> Option<usize> {
        let places = self.survey.textures_named.get(&name).into_iter().flatten();
        let graphic = self.loaded.find(Namespace::Graphics, name).map(LoadedLump::file_number);
        places.map(|&place| self.survey.textures[place].file).chain(graphic).max()
    }

    fn named_effect(&self, namespace: Namespace, name: ShortName) -> Vec<Part> {
        let taken = self.taken(namespace, name);
        let file = taken.last().map(|lump| lump.file_number());
        let defined = (namespace == Namespace::Graphics)
            .then(|| self.survey.texture(ReferenceKind::Graphic, name))
            .flatten()
            .map(|place| &self.survey.textures[place])
            .filter(|defined| file <= Some(defined.file));
        if let Some(defined) = defined {
            return self.drawn(defined);
        }
        let mut parts: Vec<_> = taken.into_iter().map(whole).collect();
        parts.extend(file.into_iter().flat_map(|file| self.alterations(namespace, name, file)));
        parts
    }

    /// What changes or replaces a lump, given the number of the file that it is taken from. A
    /// high-resolution picture replaces those that are loaded by its time, and no later.
    fn alterations(&self, namespace: Namespace, name: ShortName, file: usize) -> Vec<Part> {
        let is_picture = matches!(namespace, Namespace::Graphics | Namespace::Textures);
        let holds = |proviso: &&Proviso| {
            let said_in = self.loaded.lump(proviso.lump).file_number();
            let is_about_it = match proviso.kind {
                ReferenceKind::Lump => namespace == Namespace::Global,
                ReferenceKind::Music => namespace == Namespace::Music,
                _ => is_picture,
            };
            is_about_it
                && (said_in == file || (said_in > file && proviso.relation == Relation::Replaces))
        };
        let part = |proviso: &Proviso| Part {
            lump: proviso.lump,
            content: Content::Definition(proviso.relation.clone()),
        };
        let provisos = self.survey.provisos.get(&name).into_iter().flatten();
        let hires = is_picture.then(|| self.loaded.find(Namespace::Hires, name)).flatten();
        let hires = hires.filter(|it| it.file_number() >= file).map(whole);
        provisos.filter(holds).map(part).chain(hires).collect()
    }

    fn drawn(&self, texture: &Texture) -> Vec<Part> {
        let mut parts = vec![self.picture(texture)];
        parts.extend(self.alterations(Namespace::Textures, texture.name, texture.file));
        parts
    }

    /// The folder of the last archive that has one, unless that or a later one has it as a lump.
    pub(super) fn font_effect(&self, name: &Name) -> Vec<Part> {
        let positions = self.survey.fonts.get(name).map_or(&[][..], |positions| positions);
        let files = positions.iter().map(|&position| self.loaded.lump(position));
        let last = files.clone().next_back().map(LoadedLump::file_number);
        let single = self.loaded.find_file(Namespace::Global, name);
        if let Some(single) = single.filter(|it| Some(it.file_number()) >= last) {
            return vec![whole(single)];
        }
        let parts = |file: LoadedLump<'_>| {
            let content = Content::Path(file.visible().path.clone().unwrap_or_default());
            [Part { lump: file.position(), content }, whole(file)]
        };
        files.filter(|file| Some(file.file_number()) == last).flat_map(parts).collect()
    }

    fn picture(&self, texture: &Texture) -> Part {
        match &texture.relation {
            Relation::Uses => whole(self.loaded.lump(texture.lump)),
            definition => {
                Part { lump: texture.lump, content: Content::Definition(definition.clone()) }
            }
        }
    }

    fn surface_effect(&self, kind: ReferenceKind, name: ShortName) -> Vec<Part> {
        let place = self.survey.texture(kind, name);
        place.map(|place| self.drawn(&self.survey.textures[place])).unwrap_or_default()
    }

    pub(super) fn frame_effect(&self, sprite: [u8; 4], frame: u8) -> Vec<Part> {
        let parts = |(sides, texture, is_mirrored): (u32, &Texture, bool)| {
            let sides = Part { lump: texture.lump, content: Content::Sides(sides, is_mirrored) };
            [sides].into_iter().chain(self.drawn(texture))
        };
        self.survey.drawn_for(sprite, frame).into_iter().flat_map(parts).collect()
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
            // It is no map, and hides the one that has its name.
            _ if lump.visible().namespace != Namespace::Maps => return Ok(vec![whole(lump)]),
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
