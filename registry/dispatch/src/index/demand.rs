//! Which lumps anything asks for: a use, a string in a script, or the engine itself.

use std::collections::HashSet;

use lumpkit_core::{
    Name, Namespace, Reference, ReferenceKind, ShortName,
    load::{LoadedLump, Standing},
    paths,
};

use super::{Index, Site, Target, four_letters, is_path, kind_of_lump, stock};

/// Whether something asks for a lump.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Asked {
    No,
    /// The game might, and is not at hand.
    Unknown,
    Yes,
}

#[derive(Default)]
pub(super) struct Demand {
    /// Pictures of any kind are among the graphics.
    names: HashSet<(Namespace, ShortName)>,
    paths: HashSet<Name>,
    /// The sprites that something draws, or that the game has.
    sprites: HashSet<[u8; 4]>,
    /// The strings of scripts, in lower case.
    words: HashSet<Vec<u8>>,
    /// The same for the archives' own scripts, without any folder or extension.
    stems: HashSet<Vec<u8>>,
    /// Strings that their scripts add to.
    prefixes: HashSet<Vec<u8>>,
}

impl Demand {
    fn of(index: &Index<'_>) -> Self {
        let mut demand = Self::default();
        for site in index.sites().filter(|it| !it.reference().relation.is_definition()) {
            demand.add(index, site);
        }
        let beneath = index.loaded().lumps().filter(|&lump| !index.is_own(lump));
        let sprites = beneath.filter(|lump| lump.visible().namespace == Namespace::Sprites);
        demand.sprites.extend(sprites.filter_map(|it| four_letters(&it.visible().name.into())));
        demand
    }

    fn add(&mut self, index: &Index<'_>, site: Site<'_>) {
        use ReferenceKind::{Any, File, Lump, Music, Skin, Sound, SpriteSet};
        let Reference { kind, name, .. } = site.reference();
        let namespace = match kind {
            Any => return self.add_word(name, site.is_own()),
            SpriteSet => return self.sprites.extend(four_letters(name)),
            Sound => Namespace::Sounds,
            Music => Namespace::Music,
            File | Lump => Namespace::Global,
            _ if kind.is_picture() => Namespace::Graphics,
            _ => return,
        };
        if is_path(name) || matches!(kind, File | Skin) {
            for lump in index.resolve(site).into_iter().filter_map(Target::lump) {
                self.paths.extend(lump.visible().path.clone());
                self.names.extend((*kind == Skin).then(|| (namespace, lump.visible().name)));
            }
        }
        if name.as_bytes().len() <= 8 {
            self.names.insert((namespace, ShortName::new(name)));
        }
        let frames = index.frames_of(site.reference()).iter();
        self.names.extend(frames.map(|frame| (namespace, frame.name)));
    }

    fn add_word(&mut self, word: &Name, is_own: bool) {
        let word = paths::fold(word);
        let bytes = word.as_bytes();
        match bytes.strip_suffix(b"*").or(bytes.ends_with(b"/").then_some(bytes)) {
            // One letter would reach too much to mean anything.
            Some(prefix) if is_own && prefix.len() > 1 => _ = self.prefixes.insert(prefix.into()),
            Some(_) => {}
            None => {
                self.stems.extend(is_own.then(|| word.stem().to_vec()));
                self.words.insert(bytes.into());
            }
        }
    }

    fn has_prefix_of(&self, name: &[u8]) -> bool {
        !self.prefixes.is_empty()
            && (1..=name.len()).any(|len| self.prefixes.contains(&name[..len]))
    }

    /// Whether a string could be made into this lump name.
    fn mentions_name(&self, name: ShortName, namespace: Namespace) -> bool {
        const FACES: [&[u8]; 9] =
            [b"st", b"tr", b"tl", b"ouch", b"evl", b"kill", b"god", b"dead", b"xdth"];
        let name = name.as_bytes().to_ascii_lowercase();
        let has = |word: Option<&[u8]>| word.is_some_and(|word| self.words.contains(word));
        let is_face = name.get(3..).is_some_and(|rest| FACES.iter().any(|it| rest.starts_with(it)));
        has(Some(&name))
            || has(name.strip_prefix(b"d_").or(name.strip_prefix(b"ds")))
            || has(name.get(..4).filter(|_| namespace == Namespace::Sprites))
            || has(name.get(..3).filter(|_| is_face))
            || self.has_prefix_of(&name)
    }

    fn mentions_path(&self, path: &Name) -> bool {
        self.words.contains(path.as_bytes())
            || self.stems.contains(path.stem())
            || self.has_prefix_of(path.as_bytes())
            || self.has_prefix_of(path.stem())
    }
}

impl Index<'_> {
    fn demand(&self) -> &Demand {
        self.demand.get_or_init(|| Demand::of(self))
    }

    /// Whether a use, a script's string or the engine may ask for a lump by its name. That holds
    /// for a lump that is hidden too.
    pub fn is_asked_for(&self, lump: LoadedLump<'_>) -> bool {
        self.asked_by_name(lump) == Asked::Yes
    }

    pub(crate) fn asked_by_name(&self, lump: LoadedLump<'_>) -> Asked {
        use Namespace::{
            Colormaps, Global, Graphics, Music, Other, Sounds, Sprites, Voices, Voxels,
        };
        let (visible, demand) = (lump.visible(), self.demand());
        let (name, is_picture) = (visible.name, kind_of_lump(lump).is_some());
        if visible.namespace == Other {
            return Asked::No;
        }
        let sprite = four_letters(&name.into()).filter(|_| visible.namespace == Sprites);
        let is_named = [Global, Sounds, Music]
            .into_iter()
            .any(|it| visible.answers(it) && demand.names.contains(&(it, name)));
        let is_asked = is_named
            || matches!(visible.namespace, Colormaps | Voices | Voxels)
            || (is_picture && demand.names.contains(&(Graphics, name)))
            || sprite.is_some_and(|it| demand.sprites.contains(&it))
            || demand.mentions_name(name, visible.namespace)
            || self.is_the_games(lump);
        match is_asked {
            true => Asked::Yes,
            false if self.is_all_known_about(lump) => Asked::No,
            false => Asked::Unknown,
        }
    }

    /// Whether the engine or an archive beneath asks for a lump's name.
    pub(crate) fn is_the_games(&self, lump: LoadedLump<'_>) -> bool {
        use Namespace::{Flats, Global, Graphics, Music, Sounds, Sprites, Textures};
        let (visible, is_doom) = (lump.visible(), self.game().kind() == "doom");
        let is_stock = |it| {
            visible.answers(it) && (is_doom || it == Global) && stock::asks_for(it, visible.name)
        };
        let sprite =
            four_letters(&visible.name.into()).filter(|_| is_doom && visible.namespace == Sprites);
        [Global, Sounds, Music, Graphics, Flats, Textures].into_iter().any(is_stock)
            || sprite.is_some_and(stock::is_doom_sprite)
            || self.replaces_the_games(lump)
            || self.is_known_lump(lump)
    }

    fn replaces_the_games(&self, lump: LoadedLump<'_>) -> bool {
        let (name, is_picture) = (lump.visible().name, kind_of_lump(lump).is_some());
        let is_rival = |other: LoadedLump<'_>| {
            other.visible().answers(lump.visible().namespace)
                || lump.visible().answers(other.visible().namespace)
                || (is_picture && kind_of_lump(other).is_some())
        };
        // Those beneath come last, and a name has few of them.
        let mut beneath = self.loaded().named(name).filter(|&it| !self.is_own(it));
        let is_defined = || {
            self.definitions_of(ReferenceKind::Surface, &name.into())
                .next()
                .is_some_and(|it| !it.is_own())
        };
        beneath.any(is_rival) || (is_picture && is_defined())
    }

    /// Whether a global lump has a name that its format knows, and so one that engines read.
    fn is_known_lump(&self, lump: LoadedLump<'_>) -> bool {
        let entry = self.entry(lump);
        let Ok(Some(format)) = entry.format() else { return false };
        let is_claimed_by = |name: ShortName| {
            let head = entry.data().head(lumpkit_core::Candidate::HEAD_LEN).unwrap_or_default();
            let mut candidate = entry.candidate(&head);
            (candidate.name, candidate.path) = (name, None);
            format.format().detect(&candidate).map(|claim| claim.confidence)
        };
        let name = lump.visible().name;
        lump.visible().namespace == Namespace::Global
            && (crate::loading::stock::namespace_of(name).is_some()
                || is_claimed_by(name) > is_claimed_by(ShortName::default()))
    }

    /// Whether all is known that the game would ask for, of lumps such as this.
    fn is_all_known_about(&self, lump: LoadedLump<'_>) -> bool {
        let is_beneath =
            self.view.stack.game_archive().is_some_and(|it| it < self.view.stack.base_count);
        let could_be_a_surface = match kind_of_lump(lump) {
            None | Some(ReferenceKind::Sprite) => false,
            Some(_) if lump.visible().path.is_some() => {
                lump.visible().namespace != Namespace::Graphics
            }
            Some(_) => !matches!(
                self.entry(lump).folder_namespace(),
                Ok(Namespace::Sounds | Namespace::Music | Namespace::Global)
            ),
        };
        is_beneath || (self.game().kind() == "doom" && (self.knows_game() || !could_be_a_surface))
    }

    /// Whether anything reaches a lump, by its name or by its path.
    pub(crate) fn reached(&self, lump: LoadedLump<'_>) -> Asked {
        let (visible, demand) = (lump.visible(), self.demand());
        if visible.standing != Standing::Ordinary && visible.standing != Standing::AlsoFlat {
            return Asked::Yes;
        }
        let is_by_path = |path: &Name| {
            let replaces = || self.loaded().at_path(path).any(|it| !self.is_own(it));
            let is_asked = demand.paths.contains(path)
                || demand.mentions_path(path)
                || stock::is_searched(path);
            (is_asked || replaces() || self.is_layer_of_used_path(path))
                && !self.is_hidden(lump, self.loaded().at_path(path))
        };
        if visible.path.as_ref().is_some_and(is_by_path) {
            return Asked::Yes;
        }
        let rivals =
            self.loaded().named(visible.name).filter(|it| it.visible().answers(visible.namespace));
        let is_each_read = || {
            self.entry(lump).is_cumulative()
                || (visible.namespace == Namespace::Global && self.view.stack.walks(visible.name))
        };
        let by_name = match self.is_hidden(lump, rivals) && !is_each_read() {
            true => Asked::No,
            false => self.asked_by_name(lump),
        };
        let name = visible.path.as_ref().map_or(visible.name, ShortName::of_path);
        let subject = stock::companion_of(visible.namespace, visible.path.as_ref(), name);
        by_name.max(subject.map_or(Asked::No, |name| self.picture_is_reached(name)))
    }

    /// A picture that is used by its path finds its brightmap under the same path, further down.
    fn is_layer_of_used_path(&self, path: &Name) -> bool {
        let depth = match path.as_bytes() {
            folders if folders.starts_with(b"brightmaps/") => 1,
            folders if folders.starts_with(b"materials/") => 2,
            _ => return false,
        };
        let below = paths::below(path, depth);
        let stem =
            &below.as_bytes()[..below.as_bytes().len() - below.extension().map_or(0, <[u8]>::len)];
        let paths =
            ["png", "jpg", "tga", "lmp"].map(|it| Name::from([stem, it.as_bytes()].concat()));
        paths.iter().chain([&below]).any(|path| self.loaded().at_path(path).next().is_some())
    }

    fn picture_is_reached(&self, name: ShortName) -> Asked {
        let is_picture = |it: &LoadedLump<'_>| {
            kind_of_lump(*it).is_some() && it.visible().namespace != Namespace::Hires
        };
        match self.loaded().named(name).find(is_picture) {
            _ if self.definitions_of(ReferenceKind::Surface, &name.into()).next().is_some() => {
                Asked::Yes
            }
            Some(picture) if self.is_own(picture) => self.asked_by_name(picture),
            Some(_) => Asked::Yes,
            None if self.knows_game() => Asked::No,
            None => Asked::Unknown,
        }
    }

    /// Whether one of these rivals, which come last loaded first, wins in every game that has it.
    fn is_hidden<'i>(
        &self,
        lump: LoadedLump<'_>,
        rivals: impl Iterator<Item = LoadedLump<'i>>,
    ) -> bool {
        let mut later = rivals.take_while(|rival| rival.position() > lump.position());
        later
            .any(|it| it.visible().filter.is_none() || it.visible().filter == lump.visible().filter)
    }
}
