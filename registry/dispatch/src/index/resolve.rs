//! What an engine finds for a name that is used.

use lumpkit_core::{
    Name, Namespace, Reference, ReferenceKind, Relation, ShortName,
    load::{Family, LoadedLump},
    sprite::Slot,
};

use super::{Index, Site};
use crate::loading::Texture;

/// What a use leads to.
#[derive(Clone, Copy)]
pub enum Target<'i> {
    /// A lump, a file or a map.
    Lump(LoadedLump<'i>),
    /// A definition inside a lump.
    Definition(Site<'i>),
}

impl<'i> Target<'i> {
    /// The lump that it is, or is in.
    pub fn lump(self) -> Option<LoadedLump<'i>> {
        match self {
            Self::Lump(lump) => Some(lump),
            Self::Definition(site) => site.lump(),
        }
    }
}

/// The file that an include gets. A path that begins with a dot is from the includer's folder.
pub(super) fn included_file<'l>(includer: LoadedLump<'l>, name: &Name) -> Option<LoadedLump<'l>> {
    let mut rest = name.as_bytes();
    if !(rest.starts_with(b"./") || rest.starts_with(b"../")) {
        return includer.loaded().find_file(Namespace::Global, name);
    }
    let own = includer.visible().path.as_ref().map_or(&[][..], Name::as_bytes);
    let mut parts: Vec<_> = own.split(|&byte| byte == b'/').collect();
    parts.pop();
    rest = rest.strip_prefix(b"./").unwrap_or(rest);
    while let Some(above) = rest.strip_prefix(b"../") {
        parts.pop()?;
        rest = above;
    }
    parts.push(rest);
    includer.loaded().find_file(Namespace::Global, &parts.join(&b'/').into())
}

fn short(name: &[u8]) -> Option<ShortName> {
    (name.len() <= 8).then(|| ShortName::new(name))
}

impl Index<'_> {
    /// What a site's name leads to: one thing, or each picture of a sprite's frames. It is empty
    /// if nothing loaded has the name.
    pub fn resolve<'i>(&'i self, site: Site<'i>) -> Vec<Target<'i>> {
        use ReferenceKind::{Any, File, Lump, Map, Music, Skin, Sound, SpriteSet};
        let Reference { kind, name, relation, .. } = site.reference();
        let loaded = self.loaded();
        let lump = match (kind, relation) {
            (Any, _) => None,
            (SpriteSet, Relation::Shows(frames) | Relation::Models(frames)) => {
                return self.sprite_targets(name, frames.as_bytes());
            }
            (File, _) => site.lump().and_then(|includer| included_file(includer, name)),
            (Lump, _) => short(name.as_bytes()).and_then(|it| loaded.find(Namespace::Global, it)),
            (Sound, _) => loaded.find_file(Namespace::Sounds, name),
            (Music, _) => loaded.find_file(Namespace::Music, name),
            (Map, _) => loaded.maps_named(name).into_iter().find(|it| it.is_map()),
            (Skin, _) => return Vec::from_iter(self.skin(site)),
            _ if kind.is_picture() => return Vec::from_iter(self.picture(*kind, name, Some(site))),
            _ => {
                return Vec::from_iter(
                    self.definitions_of(*kind, name).next_back().map(Target::Definition),
                );
            }
        };
        Vec::from_iter(lump.map(Target::Lump))
    }

    /// The picture that the engine takes for a name. `user` is the site that asks.
    pub fn picture<'i>(
        &'i self,
        kind: ReferenceKind,
        name: &Name,
        user: Option<Site<'i>>,
    ) -> Option<Target<'i>> {
        let lumps = short(name.as_bytes()).into_iter().flat_map(|it| self.loaded().named(it));
        let lumps = lumps.filter_map(|lump| Some((kind_of_lump(lump)?, Target::Lump(lump))));
        let is_users_own =
            |definition: &Site<'_>| user.is_some_and(|it| self.is_part_of(it, *definition));
        let definitions = self.definitions_of(kind, name).rev().filter(|it| !is_users_own(it));
        let definitions = definitions.map(|it| (it.reference().kind, Target::Definition(it)));
        let rank = |(own, target): (ReferenceKind, Target<'i>)| {
            let file = target.lump().map(LoadedLump::file_number);
            Some((self.fit(kind, own)?, file, matches!(target, Target::Definition(_))))
        };
        // The first of equals is the last loaded. A name's oldest rivals cannot win.
        const MOST_RIVALS: usize = 64;
        let rivals = lumps.take(MOST_RIVALS).chain(definitions.take(MOST_RIVALS));
        let ranked = rivals.filter_map(|rival| Some((rank(rival)?, rival.1)));
        let best =
            ranked.min_by_key(|&(rank, _)| std::cmp::Reverse(rank)).map(|(_, target)| target);
        let by_path =
            || self.loaded().at_path(name).next().filter(|_| name.as_bytes().contains(&b'/'));
        best.or_else(|| by_path().map(Target::Lump))
    }

    /// Whether a picture is of the kind that is asked for, or only stands in. `None` is neither.
    pub(crate) fn fit(&self, asked: ReferenceKind, own: ReferenceKind) -> Option<bool> {
        use ReferenceKind::{Flat, Graphic, Patch, Surface, Texture};
        match (asked, own) {
            _ if asked == own => Some(true),
            (Texture | Flat, Surface) | (Surface, Texture | Flat) => Some(true),
            // A WAD's patches are global lumps, as its graphics are.
            (Patch, Graphic) => Some(true),
            _ if self.family() == Family::ZDoom => Some(false),
            // The original program finds a flat by its name alone, and a screen's backdrop is one.
            (Flat, Graphic) if self.family() == Family::Vanilla => Some(false),
            (Graphic, Flat) => Some(false),
            _ => None,
        }
    }

    /// Whether a use is one of the parts that a definition is made of.
    fn is_part_of(&self, user: Site<'_>, definition: Site<'_>) -> bool {
        let is_in_list = user.source_number() == definition.source_number()
            && matches!(definition.reference().relation, Relation::Defines(_));
        is_in_list
            && definition.number < user.number
            && (definition.number + 1..user.number)
                .all(|it| !self.site(it).reference().relation.is_definition())
    }

    /// A file with this or another picture's extension, or else a picture of the skin's own name.
    fn skin<'i>(&'i self, site: Site<'i>) -> Option<Target<'i>> {
        let Reference { name, span, .. } = site.reference();
        let path = name.as_bytes();
        let stem = &path[..path.len() - name.extension().map_or(0, |it| it.len() + 1)];
        let others =
            ["png", "jpg", "tga", "pcx"].map(|it| [stem, b".", it.as_bytes()].concat().into());
        let at_path = |path: &Name| self.loaded().at_path(path).next();
        let other = || others.iter().filter_map(at_path).max_by_key(|it| it.position());
        let written: Name =
            path[path.len() - span.as_ref().map_or(path.len(), |it| it.len())..].into();
        let by_name = || {
            self.picture(ReferenceKind::Graphic, &written, None)
                .or_else(|| at_path(&written).map(Target::Lump))
        };
        at_path(name).or_else(other).map(Target::Lump).or_else(by_name)
    }

    /// With no letters, the pictures of every frame.
    fn sprite_targets(&self, sprite: &Name, letters: &[u8]) -> Vec<Target<'_>> {
        let Some(sprite) = four_letters(sprite) else { return Vec::new() };
        let frames = (b'A'..=b']').filter(|frame| letters.is_empty() || letters.contains(frame));
        let pictures = frames.flat_map(|frame| self.view.survey.drawn_for(sprite, frame));
        pictures.filter_map(|(_, texture, _)| self.target_of(texture)).collect()
    }

    /// Each picture that fills a rotation of a frame, the last loaded first.
    pub(crate) fn frame_pictures(&self, sprite: [u8; 4], frame: u8) -> Vec<(Slot, Target<'_>)> {
        let survey = &self.view.survey;
        let all = survey.frames.get(&(sprite, frame)).into_iter().flatten().rev();
        all.filter_map(|&(place, slot)| Some((slot, self.target_of(&survey.textures[place])?)))
            .collect()
    }

    fn target_of(&self, texture: &Texture) -> Option<Target<'_>> {
        if texture.relation == Relation::Uses {
            return Some(Target::Lump(self.loaded().lump(texture.lump)));
        }
        let mut definitions = self.definitions_of(texture.kind, &texture.name.into());
        definitions.rfind(|it| it.reference().kind == texture.kind).map(Target::Definition)
    }

    /// The pictures that an animation runs through. Any other reference has none.
    pub(crate) fn frames_of(&self, reference: &Reference) -> &[Texture] {
        let survey = &self.view.survey;
        let place = |name| survey.texture(reference.kind, ShortName::new(name));
        let ends = match &reference.relation {
            Relation::AnimatesTo(last) => place(&reference.name).zip(place(last)),
            Relation::AnimatesCount(count) => {
                place(&reference.name).map(|it| (it, it.saturating_add(count.saturating_sub(1))))
            }
            _ => None,
        };
        ends.map_or(&[], |(first, last)| {
            &survey.textures[first.min(last)..=first.max(last).min(survey.textures.len() - 1)]
        })
    }

    /// The places of two textures, or two flats, in the order that the engine numbers them.
    pub fn order_of(&self, kind: ReferenceKind, names: [&Name; 2]) -> [Option<usize>; 2] {
        names.map(|name| self.view.survey.texture(kind, ShortName::new(name)))
    }
}

pub(crate) fn four_letters(name: &Name) -> Option<[u8; 4]> {
    Some(name.as_bytes().first_chunk()?.map(|letter| letter.to_ascii_uppercase()))
}

/// The kind of picture that an engine would make of a lump, going by its place alone.
pub(crate) fn kind_of_lump(lump: LoadedLump<'_>) -> Option<ReferenceKind> {
    let visible = lump.visible();
    Some(match visible.namespace {
        _ if visible.answers(Namespace::Flats) => ReferenceKind::Flat,
        Namespace::Sprites => ReferenceKind::Sprite,
        Namespace::Textures => ReferenceKind::Surface,
        Namespace::Patches => ReferenceKind::Patch,
        Namespace::Hires => ReferenceKind::Skin,
        _ if visible.answers(Namespace::Graphics) && !lump.is_map() => ReferenceKind::Graphic,
        _ => return None,
    })
}

/// Whether a name is one that only a path can answer to.
pub(crate) fn is_path(name: &Name) -> bool {
    name.as_bytes().iter().any(|byte| b"/.".contains(byte))
}
