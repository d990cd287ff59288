//! Renames lumps or definitions, and rewrites each use so that it leads where it did.

mod code;
mod proof;
mod spelling;
mod uses;

use std::collections::{BTreeSet, HashMap, hash_map::Entry::Vacant};

use lumpkit_core::{
    Error, ErrorKind, Finding, Name, Namespace, Reference, ReferenceKind, Result, ResultExt,
    ShortName, load::LoadedLump,
};
use serde::Serialize;
use spelling::NewName;

use super::{Rewrites, pattern::Renaming, rename::Move};
use crate::{
    Document,
    index::{Index, LineCache, Target, four_letters, kind_of_lump, stock},
    loading::{Stack, sprite_slots},
};

/// What [`Document::rename_with_uses`] did.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Renamed {
    /// How many lumps and definitions have new names.
    pub renamed: usize,
    /// How many uses were rewritten.
    pub rewritten: usize,
    /// The strings and words that hold an old name, and were left: they may mean something else.
    pub unsure: Vec<Unsure>,
}

/// A string that a rename left alone.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Unsure {
    /// The label of its archive.
    pub archive: String,
    /// Its lump.
    pub name: String,
    /// Its line, if the lump is a text.
    pub line: Option<usize>,
    /// The string.
    pub text: String,
}

struct Plan<'i> {
    index: &'i Index<'i>,
    /// By position.
    lumps: HashMap<usize, NewName>,
    /// By the number of the site.
    definitions: HashMap<usize, Name>,
    /// The new letters of each sprite whose own pictures are all renamed alike.
    sprites: HashMap<[u8; 4], [u8; 4]>,
    rewrites: Rewrites,
    texts: HashMap<Option<usize>, Vec<u8>>,
    lines: LineCache,
    done: Renamed,
}

impl Document {
    /// [`rename`](Self::rename), and rewrites every use of the old names. If no lump matches, it
    /// renames what is defined inside lumps, such as a texture, a class or a sound's name.
    ///
    /// It fails, and changes nothing, if any use would then lead somewhere else.
    pub fn rename_with_uses(&mut self, selector: &str, name: &str) -> Result<Renamed> {
        let (moves, no_match) = match self.plan_moves(selector, name) {
            Err(error) if error.kind() == ErrorKind::NotFound => (Vec::new(), Some(error)),
            moves => (moves?, None),
        };
        let stack = Stack::of(self);
        let index = Index::showing_all(&stack)?;
        index.ensure_complete()?;
        let mut plan = Plan::new(&index);
        plan.add_lumps(self, &moves);
        plan.add_definitions(selector, name, no_match.is_some())?;
        if let Some(error) = no_match.filter(|_| plan.definitions.is_empty()) {
            return Err(error);
        }
        let (edited, done) = plan.carry_out(self, moves)?;
        *self = edited;
        Ok(done)
    }

    /// Moves files, and rewrites the uses of their paths.
    pub(super) fn move_with_uses(&mut self, moves: Vec<Move>) -> Result<()> {
        let stack = Stack::of(self);
        let index = Index::showing_all(&stack)?;
        index.ensure_complete()?;
        let mut plan = Plan::new(&index);
        plan.add_lumps(self, &moves);
        *self = plan.carry_out(self, moves)?.0;
        Ok(())
    }

    /// A copy in which these lumps and definitions of its index have new names, as do their uses.
    pub(crate) fn with_new_names(
        &self,
        index: &Index<'_>,
        names: &[(Target<'_>, ShortName)],
    ) -> Result<Self> {
        index.ensure_complete()?;
        let (mut plan, mut moves) = (Plan::new(index), Vec::new());
        for &(target, name) in names {
            match target {
                Target::Definition(site) => _ = plan.definitions.insert(site.number(), name.into()),
                Target::Lump(lump) => {
                    let name = super::rename::renamed(index.entry(lump), &name.to_string());
                    let (route, index) = address(index, self, lump);
                    moves.push(Move { route, index, name });
                }
            }
        }
        plan.add_lumps(self, &moves);
        Ok(plan.carry_out(self, moves)?.0)
    }
}

/// The route from a document to a loaded lump's archive, and the lump's index.
fn address(index: &Index<'_>, document: &Document, lump: LoadedLump<'_>) -> (Vec<usize>, usize) {
    let entry = index.entry(lump);
    (entry.document().nesting.route()[document.nesting.route().len()..].into(), entry.index())
}

impl<'i> Plan<'i> {
    fn new(index: &'i Index<'i>) -> Self {
        Self {
            index,
            lumps: HashMap::new(),
            definitions: HashMap::new(),
            sprites: HashMap::new(),
            rewrites: Rewrites::default(),
            texts: HashMap::new(),
            lines: LineCache::default(),
            done: Renamed::default(),
        }
    }

    fn carry_out(
        mut self,
        document: &Document,
        mut moves: Vec<Move>,
    ) -> Result<(Document, Renamed)> {
        self.add_companions(document, &mut moves);
        self.ensure_sprites_keep_frames()?;
        self.find_whole_sprites();
        self.rewrite_uses()?;
        self.list_class_names_in_code()?;

        let mut edited = document.clone();
        std::mem::take(&mut self.rewrites).apply(&mut edited)?;
        // An inner archive's route holds until the outer one is renamed.
        moves.sort_by(|one, other| other.route.cmp(&one.route));
        edited.apply_moves(&moves, true)?;
        let stack = Stack::of(&edited);
        let after = Index::showing_all(&stack)?;
        proof::ensure_uses_hold(self.index, &after).within(document.label())?;
        let notes = self.notes(&after);
        document.dispatcher.note_all(notes.into_iter().map(|note| note.within(document.label())));
        Ok((edited, Renamed { renamed: moves.len() + self.definitions.len(), ..self.done }))
    }

    fn add_lumps(&mut self, document: &Document, moves: &[Move]) {
        let names: HashMap<_, _> =
            moves.iter().map(|it| ((it.route.clone(), it.index), &it.name)).collect();
        for lump in self.index.own_lumps() {
            if let Some(name) = names.get(&address(self.index, document, lump)) {
                self.lumps.insert(lump.position(), NewName::of(self.index.entry(lump), name));
            }
        }
    }

    /// Pictures that a text adds to a renamed sprite go with it. With `takes_any`, every
    /// definition that matches is renamed.
    fn add_definitions(&mut self, selector: &str, name: &str, takes_any: bool) -> Result<()> {
        let loaded = self.index.loaded();
        let has_sprites =
            self.lumps.keys().any(|&it| loaded.lump(it).visible().namespace == Namespace::Sprites);
        let old =
            if takes_any { selector } else { selector.rsplit('/').next().unwrap_or_default() };
        if !takes_any && (!has_sprites || name.contains(['/', '.'])) {
            return Ok(());
        }
        let renaming = Renaming::new(old, name)?;
        for site in self.index.sites().filter(|site| site.is_own()) {
            let Reference { kind, name, relation, span, .. } = site.reference();
            let is_wanted = relation.is_definition()
                && span.is_some()
                && (takes_any || *kind == ReferenceKind::Sprite);
            if let Some(new) = is_wanted.then(|| renaming.apply(name.as_bytes())).flatten() {
                let new = if site.is_in_text() { new } else { new.to_ascii_uppercase() };
                self.definitions.insert(site.number(), new.into());
            }
        }
        Ok(())
    }

    /// Engines join some files to a picture by its name, so those get the new name too.
    fn add_companions(&mut self, document: &Document, moves: &mut Vec<Move>) {
        let index = self.index;
        let lumps = self.lumps.iter().map(|(&at, new)| (index.loaded().lump(at), new.short));
        let lumps = lumps
            .filter(|(lump, _)| kind_of_lump(*lump).is_some())
            .map(|(it, new)| (it.visible().name, new));
        let defined = self.definitions.iter().map(|(&at, new)| (index.site(at).reference(), new));
        let defined = defined
            .filter(|(it, _)| it.kind.is_picture())
            .map(|(it, new)| (ShortName::new(&it.name), ShortName::new(new)));
        let pictures: HashMap<_, _> = lumps.chain(defined).collect();
        for lump in index.own_lumps() {
            let (visible, entry) = (lump.visible(), index.entry(lump));
            let own = visible.path.as_ref().map_or(visible.name, ShortName::of_path);
            let subject = stock::companion_of(visible.namespace, visible.path.as_ref(), own);
            let Some(new) = subject.and_then(|it| pictures.get(&it)) else { continue };
            if let Vacant(slot) = self.lumps.entry(lump.position()) {
                let name = super::rename::renamed(entry, &new.to_string());
                slot.insert(NewName::of(entry, &name));
                let (route, index) = address(index, document, lump);
                moves.push(Move { route, index, name });
            }
        }
    }

    fn ensure_sprites_keep_frames(&self) -> Result<()> {
        let loses_frame = |lump: &LoadedLump<'_>| {
            lump.visible().namespace == Namespace::Sprites
                && self.lumps.get(&lump.position()).is_some_and(|new| {
                    new.may_be_sprite()
                        && sprite_slots(new.short).is_empty()
                        && !sprite_slots(lump.visible().name).is_empty()
                })
        };
        let Some(lump) = self.index.own_lumps().find(loses_frame) else { return Ok(()) };
        let new = self.lumps[&lump.position()].short;
        let error = Error::invalid(format_args!("as `{new}` it would be no frame of a sprite"))
            .advise("a sprite's picture has four letters, and then a frame and a rotation");
        Err(self.index.entry(lump).locate(error))
    }

    fn find_whole_sprites(&mut self) {
        let index = self.index;
        let lumps = index.own_lumps().filter(|it| it.visible().namespace == Namespace::Sprites);
        let lumps = lumps.map(|it| (Name::from(it.visible().name), Target::Lump(it)));
        let defined =
            index.sites().filter(|it| it.is_own() && it.reference().kind == ReferenceKind::Sprite);
        let defined = defined.filter(|it| it.reference().relation.is_definition());
        let mut fates = HashMap::<_, BTreeSet<_>>::new();
        for (name, picture) in
            lumps.chain(defined.map(|it| (it.reference().name.clone(), Target::Definition(it))))
        {
            fates.entry(four_letters(&name)).or_default().insert(self.new_letters(picture));
        }
        for (old, new) in fates.into_iter().filter(|(_, fates)| fates.len() == 1) {
            self.sprites.extend(old.zip(new.into_iter().next().flatten()));
        }
    }

    fn new_letters(&self, picture: Target<'_>) -> Option<[u8; 4]> {
        match picture {
            Target::Lump(lump) => four_letters(&self.lumps.get(&lump.position())?.short.into()),
            Target::Definition(site) => four_letters(self.definitions.get(&site.number())?),
        }
    }

    /// What the game itself asks for cannot be rewritten.
    fn notes(&self, after: &Index<'_>) -> Vec<Finding> {
        let lumps = self.lumps.iter().map(|(&at, new)| (self.index.loaded().lump(at), new.short));
        let (mut lost, mut taken) = (BTreeSet::new(), BTreeSet::new());
        for (lump, new) in lumps.filter(|(lump, new)| *new != lump.visible().name) {
            lost.extend(self.index.is_the_games(lump).then(|| lump.visible().name));
            let mut renamed = after.loaded().named(new).filter(|&it| after.is_own(it));
            taken.extend(renamed.any(|it| after.is_the_games(it)).then_some(new));
        }
        let note = |(names, outcome): (BTreeSet<ShortName>, _)| {
            let others = match names.len() {
                0 | 1 => String::new(),
                count => format!(" and {} more", count - 1),
            };
            let first = names.first()?;
            Some(Finding::warning(format_args!(
                "the game asks for {first}{others} by name, and {outcome} this archive's"
            )))
        };
        [(lost, "no longer gets"), (taken, "now gets")].into_iter().filter_map(note).collect()
    }
}
