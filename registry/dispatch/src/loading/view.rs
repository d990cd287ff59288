//! One engine's sight of a stack, and the things that it asks for.

use lumpkit_core::{
    Name, Namespace, ReferenceKind, Result, Role, Scope, ShortName,
    load::{Family, GroupRule, Loaded, LoadedLump, LumpGroup, Setup, Standing, usual_namespace},
};
use rayon::prelude::*;

use super::{key::Key, stack::Stack, stock, survey::Survey};
use crate::{Document, Entry, folder::is_private};

pub(crate) struct View<'s> {
    pub(crate) stack: &'s Stack,
    pub(crate) setup: Setup,
    pub(crate) loaded: Loaded,
    pub(crate) survey: Survey,
    /// One for each of the loaded files.
    pub(crate) documents: Vec<Document>,
    pub(crate) groups: Vec<&'static LumpGroup>,
    /// Whether the game's own patch names are among those of the survey.
    knows_game: bool,
}

impl<'s> View<'s> {
    pub(crate) fn new(stack: &'s Stack, setup: &Setup) -> Result<Self> {
        let (loaded, documents) = stack.load(setup)?;
        let (registry, scope) =
            (stack.dispatcher.registry(), Scope::new(*stack.dispatcher.limits()));
        Ok(Self {
            survey: Survey::of(&loaded, setup.family, registry, scope),
            groups: registry.handlers().flat_map(|handler| handler.format().groups()).collect(),
            knows_game: stack.game_of_iwad().is_some(),
            stack,
            setup: setup.clone(),
            loaded,
            documents,
        })
    }

    pub(crate) fn entry(&self, lump: LoadedLump<'_>) -> Entry<'_> {
        self.documents[lump.file_number()].entry(lump.visible().index)
    }

    /// The place of the input that a lump is from, or `None` for a base.
    pub(crate) fn input_of(&self, lump: LoadedLump<'_>) -> Option<usize> {
        lump.file().source.checked_sub(self.stack.base_count)
    }

    pub(crate) fn group_of(&self, name: ShortName) -> Option<&'static LumpGroup> {
        self.groups.iter().copied().find(|group| name.is_any(group.names))
    }

    /// The namespaces that a lump's name is asked for in, the likeliest first.
    ///
    /// A folder or a marker says that. A WAD's other lumps answer for several namespaces, so for
    /// those it follows from what uses them, or else from their name and format.
    pub(crate) fn namespaces_of(&self, lump: LoadedLump<'_>) -> Result<Vec<Namespace>> {
        use Namespace::{Flats, Global, Graphics, Music, Patches, Sounds};
        let (visible, stored) = (lump.visible(), lump.place().namespace);
        if visible.namespace != Global || visible.path.is_some() {
            return Ok(vec![visible.namespace]);
        }
        if visible.standing == Standing::AlsoFlat {
            return Ok(vec![Flats]);
        }
        let is_used_in =
            |namespace: &Namespace| self.survey.uses.contains(&(visible.name, *namespace));
        let usual = || usual_namespace(visible.name);
        if stored == Patches {
            return Ok([Patches].into_iter().chain(usual().filter(|it| *it == Graphics)).collect());
        }
        let (format, natural) = self.entry(lump).format_and_folder_namespace()?;
        let second = format.and_then(|format| format.info().second_namespace);
        let possible: &[_] = match natural {
            Graphics => &[Patches],
            Sounds | Music => &[Sounds, Music],
            _ if format.is_none() => &[Sounds, Music, Patches],
            _ => &[],
        };
        let mut used: Vec<_> = possible.iter().copied().filter(is_used_in).collect();
        if !matches!(natural, Graphics | Sounds | Music) {
            if used.is_empty() && format.is_none() {
                let head = lump.lump().data.head(stock::HEAD_LEN)?;
                match stock::namespace_of_content(&head).or_else(usual) {
                    // A beginning such as `WI` is too little to go by alone.
                    Some(Graphics) => used.extend([Global, Graphics]),
                    other => used.extend(other),
                }
            }
            return Ok(if used.is_empty() { vec![Global] } else { used });
        }
        if usual() == Some(natural) && !used.contains(&natural) {
            used.push(natural);
        }
        if used.is_empty() {
            let is_settled = natural == Graphics && self.knows_game;
            used.extend(
                [natural].into_iter().chain(second.filter(|it| *it != natural && !is_settled)),
            );
        }
        Ok(used)
    }

    /// What the engine asks for that the inputs have a part in. `with_paths` adds every path.
    pub(super) fn keys(&self, with_paths: bool) -> Result<Vec<Key>> {
        let own: Vec<_> = self.loaded.lumps().filter(|&it| self.input_of(it).is_some()).collect();
        let keys_of = |&lump: &LoadedLump<'_>| {
            self.keys_of(lump, with_paths).map_err(|error| self.entry(lump).locate(error))
        };
        let keys = own.par_iter().map(keys_of).collect::<Result<Vec<_>>>()?;
        let mut keys: Vec<_> = keys.into_iter().flatten().collect();
        for texture in &self.survey.textures {
            if self.input_of(self.loaded.lump(texture.lump)).is_some() {
                keys.extend(texture_keys(texture.kind, texture.name));
            }
        }
        keys.extend(
            self.survey.animations.keys().map(|&(kind, first)| Key::Animation(kind, first)),
        );
        Ok(keys)
    }

    fn keys_of(&self, lump: LoadedLump<'_>, with_paths: bool) -> Result<Vec<Key>> {
        let (visible, mut keys) = (lump.visible(), Vec::new());
        match (visible.standing, &visible.path) {
            (Standing::Private, _) => return Ok(vec![Key::Skins]),
            (Standing::Embedded | Standing::Structure, _) => return Ok(keys),
            (_, Some(path)) if is_private(path) => return Ok(keys),
            (_, Some(path)) if visible.namespace == Namespace::Maps => {
                return Ok(vec![Key::Map(Name::from(path.stem().to_ascii_uppercase()))]);
            }
            _ if lump.place().role == Role::MapMarker => {
                return Ok(vec![Key::Map(visible.name.into())]);
            }
            // A lump between the sprite markers that is too short to be a picture.
            _ if lump.place().namespace == Namespace::Sprites && lump.lump().data.len() < 8 => {
                return Ok(keys);
            }
            (_, path) => keys.extend(path.clone().filter(|_| with_paths).map(Key::Path)),
        }
        keys.extend(visible.path.as_ref().and_then(stock::font_of).map(Key::Font));
        keys.extend(self.hidden_by(lump)?);
        for namespace in self.namespaces_of(lump)? {
            let group = self.group_of(visible.name).filter(|_| namespace == Namespace::Global);
            keys.extend(match (namespace, group.map(|group| (group.names, group.rule))) {
                // These count through the textures that they make.
                (Namespace::Flats | Namespace::Textures | Namespace::Other, _) => None,
                (_, Some((_, GroupRule::LastOfEachFile))) if self.setup.family == Family::ZDoom => {
                    None
                }
                (_, Some((names, GroupRule::InOrder | GroupRule::FirstHidesRest))) => {
                    Some(Key::Group(names))
                }
                _ => Some(Key::Named(namespace, visible.name)),
            });
        }
        Ok(keys)
    }

    /// What the game asks for and would get this global lump for, whatever the lump is meant as.
    fn hidden_by(&self, lump: LoadedLump<'_>) -> Result<Vec<Key>> {
        let (visible, name) = (lump.visible(), lump.visible().name);
        if visible.namespace != Namespace::Global {
            return Ok(Vec::new());
        }
        let mut namespaces = Vec::from_iter(stock::namespace_of(name));
        if self.stack.base_count > 0 {
            for theirs in self.loaded.named(name).filter(|&it| self.input_of(it).is_none()) {
                let is_map = theirs.place().role == Role::MapMarker;
                namespaces.push(if is_map {
                    Namespace::Maps
                } else {
                    self.namespaces_of(theirs)?[0]
                });
            }
        }
        let key = |namespace| match namespace {
            Namespace::Maps => Some(Key::Map(name.into())),
            Namespace::Global if self.group_of(name).is_some() => None,
            Namespace::Flats => None,
            _ => visible.answers(namespace).then_some(Key::Named(namespace, name)),
        };
        Ok(namespaces.into_iter().filter_map(key).collect())
    }
}

fn texture_keys(kind: ReferenceKind, name: ShortName) -> Vec<Key> {
    match kind {
        ReferenceKind::Texture => vec![Key::Wall(name)],
        ReferenceKind::Flat => vec![Key::Floor(name)],
        ReferenceKind::Surface => vec![Key::Wall(name), Key::Floor(name)],
        ReferenceKind::Sprite => super::survey::sprite_slots(name)
            .iter()
            .map(|it| Key::Frame(it.sprite, it.frame))
            .collect(),
        _ => vec![Key::Named(Namespace::Graphics, name)],
    }
}
