//! What the lumps that an engine reads say about the others: which are used as what, which
//! textures there are and in what order, and which of those animate.

use std::collections::{BTreeMap, HashMap, HashSet};

use lumpkit_core::{
    Format, Name, Namespace, Reference, ReferenceKind, Registry, Relation, Scope, ShortName,
    load::{Family, GroupRule, Loaded, LoadedLump},
    sprite::{self, Slot},
};

use super::stock;

#[derive(Default)]
pub(crate) struct Survey {
    /// The namespaces that other lumps ask for a name in.
    pub(super) uses: HashSet<(ShortName, Namespace)>,
    /// In the order that the engine numbers them.
    pub(crate) textures: Vec<Texture>,
    /// The places in `textures` of each name, in order.
    pub(super) textures_named: HashMap<ShortName, Vec<usize>>,
    /// The places in `textures` of the pictures of each sprite's frame, in order.
    pub(crate) frames: HashMap<Frame, Vec<(usize, Slot)>>,
    pub(super) animations: BTreeMap<(ReferenceKind, ShortName), Relation>,
    /// What is said of each name that holds for some archives' lumps and not for others'.
    pub(super) provisos: HashMap<ShortName, Vec<Proviso>>,
    /// The positions of the files in each font's folder.
    pub(super) fonts: HashMap<Name, Vec<usize>>,
}

pub(super) struct Proviso {
    pub(super) kind: ReferenceKind,
    /// [`Relation::Replaces`] or [`Relation::AltersOwn`].
    pub(super) relation: Relation,
    /// The position of the lump that says it.
    pub(super) lump: usize,
}

/// A sprite's four letters, and a frame's.
type Frame = ([u8; 4], u8);

/// A picture that the engine can draw: a lump, or a definition in one.
pub(crate) struct Texture {
    pub(crate) name: ShortName,
    pub(crate) kind: ReferenceKind,
    /// The position of that lump.
    pub(crate) lump: usize,
    /// [`Relation::Uses`] if the lump is the picture.
    pub(crate) relation: Relation,
    /// The number of the file that it is made with.
    pub(super) file: usize,
}

/// The slots of a name that is wholly a sprite's. Other pictures are kept among the sprites too.
pub(crate) fn sprite_slots(name: ShortName) -> Vec<Slot> {
    let slots: Vec<_> = sprite::slots(name).collect();
    if name.as_bytes().len() == 4 + 2 * slots.len() { slots } else { Vec::new() }
}

impl Survey {
    pub(super) fn of(loaded: &Loaded, family: Family, registry: &Registry, scope: Scope) -> Self {
        let mut survey = Self::default();
        survey.add_pictures(loaded);
        for lump in loaded.lumps() {
            if let Some(font) = lump.visible().path.as_ref().and_then(stock::font_of) {
                survey.fonts.entry(font).or_default().push(lump.position());
            }
        }
        // Each file's lumps are read with the files before it in sight.
        let mut scopes = vec![scope];
        for file in loaded.files() {
            scopes.push(scopes[scopes.len() - 1].fork().with_layer(file.layer.clone()));
        }
        // The classic engines take none of these from text.
        let formats =
            registry.handlers().filter(|it| family == Family::ZDoom || !it.info().is_text);
        for format in formats.map(|handler| handler.format()) {
            let mut is_loaded = false;
            for group in format.groups() {
                let mut lumps = loaded.read_of(group);
                if group.rule == GroupRule::LastOfEachFile {
                    lumps.sort_by_key(|lump| (lump.file_number(), lump.visible().name));
                }
                let mut defined = HashSet::new();
                for lump in lumps {
                    is_loaded = true;
                    let scope = &scopes[1 + lump.file_number()];
                    for reference in references(format, lump, loaded, scope) {
                        // Of a file's binary definitions of one name, the first counts.
                        let key = || (lump.file_number(), reference.kind, reference.name.clone());
                        if group.rule != GroupRule::LastOfEachFile || defined.insert(key()) {
                            survey.add(reference, Some(lump));
                        }
                    }
                }
            }
            if !is_loaded {
                format
                    .built_in_references(&scopes[0].context())
                    .into_iter()
                    .for_each(|it| survey.add(it, None));
            }
        }
        survey.number_textures();
        survey
    }

    /// A picture that a later one of its name hides is never made.
    fn add_pictures(&mut self, loaded: &Loaded) {
        for lump in loaded.lumps() {
            let visible = lump.visible();
            let (namespace, kind) = match visible.namespace {
                Namespace::Sprites if lump.lump().data.len() >= 8 => {
                    (Namespace::Sprites, ReferenceKind::Sprite)
                }
                Namespace::Textures => (Namespace::Textures, ReferenceKind::Surface),
                _ if visible.answers(Namespace::Flats) => (Namespace::Flats, ReferenceKind::Flat),
                _ => continue,
            };
            let is_taken = |winner: LoadedLump<'_>| winner.position() == lump.position();
            if loaded.find(namespace, visible.name).is_some_and(is_taken) {
                let (name, file) = (visible.name, lump.file_number());
                let (lump, relation) = (lump.position(), Relation::Uses);
                self.textures.push(Texture { name, kind, lump, relation, file });
            }
        }
    }

    fn add(&mut self, reference: Reference, lump: Option<LoadedLump<'_>>) {
        let Reference { kind, name, relation, .. } = reference;
        if name.as_bytes().len() > 8 && relation == Relation::Uses {
            return;
        }
        let name = ShortName::new(name);
        match (relation, kind, lump) {
            (Relation::Uses, ReferenceKind::Patch, _) => {
                self.uses.extend([(name, Namespace::Patches)])
            }
            (Relation::Uses, ReferenceKind::Sound, _) => {
                self.uses.extend([(name, Namespace::Sounds)])
            }
            (Relation::Uses, ReferenceKind::Music, _) => {
                self.uses.extend([(name, Namespace::Music)])
            }
            (relation @ (Relation::Defines(_) | Relation::Reserves), _, Some(lump))
                if kind.is_picture() =>
            {
                let (lump, file) = (lump.position(), lump.file_number());
                self.textures.push(Texture { name, kind, lump, relation, file });
            }
            (relation @ (Relation::Replaces | Relation::AltersOwn), _, Some(lump)) => {
                let proviso = Proviso { kind, relation, lump: lump.position() };
                self.provisos.entry(name).or_default().push(proviso);
            }
            (Relation::AnimatesCount(count), ..) => {
                let known =
                    self.animations.entry((kind, name)).or_insert(Relation::AnimatesCount(0));
                if !matches!(known, Relation::AnimatesCount(more) if *more > count) {
                    *known = Relation::AnimatesCount(count);
                }
            }
            (range @ Relation::AnimatesTo(_), ..) => {
                self.animations.insert((kind, name), range);
            }
            _ => {}
        }
    }

    /// File by file, and within a file kind by kind.
    fn number_textures(&mut self) {
        self.textures.sort_by_key(|texture| (texture.file, texture.kind));
        for (place, texture) in self.textures.iter().enumerate() {
            self.textures_named.entry(texture.name).or_default().push(place);
            if texture.kind == ReferenceKind::Sprite {
                for slot in sprite_slots(texture.name) {
                    self.frames.entry((slot.sprite, slot.frame)).or_default().push((place, slot));
                }
            }
        }
    }

    /// The pictures that are drawn for a frame, each with a bit for every rotation that it has,
    /// and whether it is mirrored. The last picture that offers a rotation has it.
    pub(crate) fn drawn_for(&self, sprite: [u8; 4], frame: u8) -> Vec<(u32, &Texture, bool)> {
        const EIGHT_SIDES: u32 = 0b1_1111_1110;
        let (mut filled, mut drawn) = (0, Vec::new());
        for &(place, slot) in self.frames.get(&(sprite, frame)).into_iter().flatten().rev() {
            let sides = !filled & if slot.rotation == 0 { EIGHT_SIDES } else { 1 << slot.rotation };
            filled |= sides;
            if sides != 0 {
                drawn.push((sides, &self.textures[place], slot.is_mirrored));
            }
        }
        drawn.sort_by_key(|&(sides, ..)| sides);
        drawn
    }

    /// The place of the last texture of a name that is of this kind, or can stand for it.
    pub(crate) fn texture(&self, kind: ReferenceKind, name: ShortName) -> Option<usize> {
        let is_surface = matches!(kind, ReferenceKind::Texture | ReferenceKind::Flat);
        let serves = |&place: &usize| match self.textures[place].kind {
            ReferenceKind::Surface => is_surface,
            own => own == kind,
        };
        self.textures_named.get(&name)?.iter().copied().rfind(serves)
    }
}

/// A lump's references, with those of the files that it includes in their place.
///
/// A lump that cannot be read has none. It is compared by its bytes all the same.
fn references(
    format: &dyn Format,
    lump: LoadedLump<'_>,
    loaded: &Loaded,
    scope: &Scope,
) -> Vec<Reference> {
    let context = scope.context_of(lump.visible().index);
    let read = |file: LoadedLump<'_>| {
        let found = format.references(lump.visible().name, &file.lump().data, &context);
        found.unwrap_or_default().into_iter()
    };
    let (mut all, mut open, mut included) = (Vec::new(), vec![read(lump)], HashSet::new());
    while let Some(file) = open.last_mut() {
        match file.next() {
            None => drop(open.pop()),
            Some(include) if include.relation == Relation::INCLUDES => {
                let file = loaded.find_file(Namespace::Global, &include.name);
                open.extend(file.filter(|file| included.insert(file.position())).map(read));
            }
            Some(reference) => all.push(reference),
        }
    }
    all
}
