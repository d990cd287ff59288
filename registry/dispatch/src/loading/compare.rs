//! Compares what an engine takes from two stacks.

use std::collections::{BTreeMap, BTreeSet};

use lumpkit_core::{
    Confidence, Finding, Name, Namespace, Relation, Result, ShortName, Side,
    load::{Family, LoadedLump, Setup, usual_namespace},
};
use rayon::prelude::*;

use super::{
    effect::{Content, Part, are_same},
    key::Key,
    stack::Stack,
    stock,
    survey::sprite_slots,
    view::View,
};

/// How many lumps or frames a message names on each side.
const LISTED: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Strictness {
    /// Only what the player of a merged or converted archive could notice.
    Play,
    /// Every file and every list, whether or not anything is known to ask for it.
    Exact,
}

/// One thing for which an engine gets another answer.
#[derive(Clone)]
pub(crate) struct Difference {
    pub(crate) key: Key,
    /// What it got before, and what it gets after, in words. Empty for nothing.
    pub(crate) before: String,
    pub(crate) after: String,
    /// The engine or game, if it is not so in all.
    pub(crate) only_in: Option<String>,
    /// The lumps of the inputs that it got before.
    pub(crate) origins: Vec<Origin>,
    /// The names of the lumps on both sides.
    pub(crate) names: BTreeSet<ShortName>,
}

/// A lump of an input.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Origin {
    /// Its place in load order.
    pub(crate) position: usize,
    pub(crate) input: usize,
    pub(crate) index: usize,
    pub(crate) is_embedded: bool,
    /// The namespace whose folder it could be put in to be found, if there is one.
    pub(crate) folder: Option<Namespace>,
}

impl Difference {
    pub(crate) fn to_finding(&self) -> Finding {
        let Self { key, before, after, .. } = self;
        let change = match (&**before, &**after) {
            ("", _) => format!("{key} would come alive, from {after}"),
            (_, "") => format!("{key} would be lost: {before}"),
            _ => format!("{key} would be {after}, and not {before}"),
        };
        let place = self.only_in.as_ref().map(|it| format!("in {it}, ")).unwrap_or_default();
        Finding::warning(place + &change)
    }
}

/// What differs between two stacks, in any engine or game that they are for.
pub(crate) fn differences(
    old: &Stack,
    new: &Stack,
    strictness: Strictness,
) -> Result<Vec<Difference>> {
    let (setups, mut found) =
        (old.setups_with(new)?, BTreeMap::<_, (Difference, Vec<&Setup>)>::new());
    for setup in &setups {
        let (old, new) = rayon::join(|| View::new(old, setup), || View::new(new, setup));
        let (old, new) = (old?, new?);
        for difference in (Comparison { old: &old, new: &new, strictness }).run()? {
            found.entry(difference.key.clone()).or_insert((difference, Vec::new())).1.push(setup);
        }
    }
    let usual = || setups.iter().filter(|setup| setup.family == setups[0].family);
    let placed = |(mut difference, seen_in): (Difference, Vec<&Setup>)| {
        difference.only_in = match (seen_in[0].family, &seen_in[0].game) {
            (family, _) if family != setups[0].family => Some(family.to_string()),
            (_, Some(game)) if seen_in.len() < usual().count() => Some(game.to_string()),
            _ => None,
        };
        difference
    };
    Ok(found.into_values().map(placed).collect())
}

struct Comparison<'v> {
    old: &'v View<'v>,
    new: &'v View<'v>,
    strictness: Strictness,
}

impl Comparison<'_> {
    fn run(&self) -> Result<Vec<Difference>> {
        let is_exact = self.strictness == Strictness::Exact;
        let (old, new) = rayon::join(|| self.old.keys(true), || self.new.keys(is_exact));
        let mut keys = old?;
        keys.append(&mut new?);
        keys.par_sort_unstable();
        keys.dedup();
        let compare = |key: Key| -> Result<_> {
            let (old, new) = (self.old.effect(&key)?, self.new.effect(&key)?);
            let differs = !are_same(&old, &new)? && self.matters(&key, &old, &new)?;
            Ok(differs.then(|| self.describe(key, &old, &new)))
        };
        keys.into_par_iter().filter_map(|key| compare(key).transpose()).collect()
    }

    fn matters(&self, key: &Key, old: &[Part], new: &[Part]) -> Result<bool> {
        let (family, is_gain) = (self.old.setup.family, old.is_empty());
        let mentions = |word: &[u8]| self.old.stack.mentions(word);
        // Its frame's key speaks for a sprite's picture, unless a script asks for it by name.
        if let Key::Named(Namespace::Sprites, name) = key
            && !sprite_slots(*name).is_empty()
        {
            return Ok(family == Family::ZDoom && mentions(name.as_bytes())?);
        }
        // Vanilla Doom loads few mods whole. Unless it is the chosen engine, it is enough that the
        // flats which it could count are still counted.
        if family == Family::Vanilla && self.old.stack.chosen_family()?.is_none() {
            return Ok(matches!(key, Key::Floor(_)) && new.is_empty());
        }
        if let (Family::Boom, Key::Floor(name) | Key::Named(Namespace::Global, name)) =
            (family, key)
            && self.is_newly_marked_flat(*name)?
        {
            return Ok(false);
        }
        let is_reserved = |parts: &[Part]| {
            matches!(parts, [Part { content: Content::Definition(Relation::Reserves), .. }, ..])
        };
        Ok(match key {
            Key::Path(path) => self.path_matters(path, old, new)?,
            _ if self.strictness == Strictness::Exact => true,
            Key::Named(Namespace::Global, name) => self.global_matters(*name, old, new)?,
            Key::Named(Namespace::Sounds | Namespace::Music, name) if !is_gain => {
                !self.is_used_only_by_path(*name)?
            }
            // It would hide the game's own.
            Key::Named(namespace, name) if stock::namespace_of(*name) == Some(*namespace) => true,
            Key::Named(
                Namespace::Graphics | Namespace::Patches | Namespace::Sounds | Namespace::Music,
                _,
            ) => !is_gain,
            Key::Wall(_) if is_reserved(old) || (is_gain && is_reserved(new)) => false,
            // Lists of textures and animations are combined, where a later one hid the earlier.
            Key::Wall(_) => !is_gain || family == Family::ZDoom,
            Key::Animation(kind, first) if is_gain => {
                family == Family::ZDoom && self.old.survey.animations.contains_key(&(*kind, *first))
            }
            _ => true,
        })
    }

    /// Boom finds no flats before a lone `F_END`, so an archive that has them was not made for it.
    fn is_newly_marked_flat(&self, name: ShortName) -> Result<bool> {
        let old =
            self.old.loaded.named(name).next().filter(|it| it.visible().answers(Namespace::Global));
        match (old, self.new.loaded.find(Namespace::Flats, name)) {
            (Some(old), Some(new)) if self.strictness == Strictness::Play => {
                old.lump().data.same_bytes(&new.lump().data)
            }
            _ => Ok(false),
        }
    }

    /// A file that has a name is asked for by that, unless something spells out its path.
    fn path_matters(&self, path: &Name, old: &[Part], new: &[Part]) -> Result<bool> {
        let (view, part) = old.first().map_or((self.new, new.first()), |it| (self.old, Some(it)));
        let Some(lump) = part.map(|part| view.loaded.lump(part.lump)) else { return Ok(false) };
        let is_exact = self.strictness == Strictness::Exact;
        Ok(match lump.visible().namespace {
            Namespace::Other if is_exact || !is_plain_text(view, lump)? => true,
            _ => self.old.stack.mentions(path)? || (is_exact && self.new.stack.mentions(path)?),
        })
    }

    fn global_matters(&self, name: ShortName, old: &[Part], new: &[Part]) -> Result<bool> {
        let ours = old.last().map(|part| self.old.loaded.lump(part.lump));
        let theirs = new.last().map(|part| self.new.loaded.lump(part.lump));
        let is_known = match (ours, theirs) {
            (Some(ours), Some(theirs)) if self.is_combined(ours, theirs) => return Ok(false),
            (Some(ours), _) => !is_plain_text(self.old, ours)?,
            (_, Some(theirs)) => {
                self.new.entry(theirs).format()?.is_some() && !is_plain_text(self.new, theirs)?
            }
            (None, None) => false,
        };
        Ok(is_known || self.old.stack.mentions(name)?)
    }

    /// Whether the new lump is a list that has all of the old one, as a merge makes it.
    fn is_combined(&self, old: LoadedLump<'_>, new: LoadedLump<'_>) -> bool {
        let (old, new) = (self.old.entry(old), self.new.entry(new));
        let combine_again = || -> Result<bool> {
            let (old_bytes, new_bytes, scope) =
                (old.read()?, new.read()?, new.document().scope().fork());
            let (old_context, new_context) = (old.context(), scope.context_of(new.index()));
            let (all, later) =
                (Side::new(&*new_bytes, &new_context), Side::new(&*old_bytes, &old_context));
            let combined = new.codec()?.combine_lumps(all, later, &new_context)?;
            Ok(combined.is_some_and(|(bytes, changed)| {
                changed.is_empty() && bytes.len() <= new_bytes.len()
            }))
        };
        combine_again().unwrap_or(false)
    }

    /// Whether files share a name only by chance, for what uses them gives their paths.
    fn is_used_only_by_path(&self, name: ShortName) -> Result<bool> {
        let (view, mut has_used_path) = (self.old, false);
        for lump in view.loaded.named(name) {
            match &lump.visible().path {
                Some(path) if view.input_of(lump).is_some() => {
                    has_used_path |= view.stack.mentions(path)?
                }
                _ => return Ok(false),
            }
        }
        Ok(has_used_path && usual_namespace(name).is_none() && !view.stack.mentions(name)?)
    }

    fn describe(&self, key: Key, old: &[Part], new: &[Part]) -> Difference {
        let origin = |part: &Part| {
            let lump = self.old.loaded.lump(part.lump);
            let visible = lump.visible();
            let folder = match key {
                Key::Named(namespace, _) => Some(namespace),
                _ if visible.answers(Namespace::Flats) => Some(Namespace::Flats),
                Key::Frame(..) | Key::Wall(_) | Key::Floor(_) | Key::Animation(..) => {
                    Some(visible.namespace)
                }
                _ => None,
            };
            let is_definition = matches!(part.content, Content::Definition(_));
            Some(Origin {
                position: part.lump,
                input: self.old.input_of(lump)?,
                index: visible.index,
                is_embedded: !lump.file().route.is_empty(),
                folder: folder.filter(|namespace| namespace.folder().is_some() && !is_definition),
            })
        };
        let name_in = |view: &View<'_>, part: &Part| view.loaded.lump(part.lump).visible().name;
        let names = old
            .iter()
            .map(|it| name_in(self.old, it))
            .chain(new.iter().map(|it| name_in(self.new, it)));
        Difference {
            before: in_words(self.old, &key, old, true),
            after: in_words(self.new, &key, new, self.strictness == Strictness::Exact),
            only_in: None,
            origins: old.iter().filter_map(origin).collect::<BTreeSet<_>>().into_iter().collect(),
            names: names.collect(),
            key,
        }
    }
}

/// Text under a name that no engine is known to ask for, such as a README.
fn is_plain_text(view: &View<'_>, lump: LoadedLump<'_>) -> Result<bool> {
    let claims = view.entry(lump).claims()?;
    Ok(claims.first().is_some_and(|(_, claim)| claim.confidence == Confidence::Fallback))
}

/// The lumps that an answer comes from, or the frames of an animation.
pub(super) fn in_words(view: &View<'_>, key: &Key, parts: &[Part], with_archive: bool) -> String {
    let word = |part: &Part| {
        let lump = view.loaded.lump(part.lump);
        let entry = view.entry(lump);
        match (&part.content, key) {
            (Content::Name(frame), Key::Animation(..)) => frame.to_string(),
            _ if with_archive || view.input_of(lump).is_none() => {
                format!("{}'s {entry}", entry.document().label())
            }
            _ => format!("the result's {entry}"),
        }
    };
    let distinct =
        parts.chunk_by(|one, next| one.lump == next.lump && !matches!(key, Key::Animation(..)));
    let mut words: Vec<_> = distinct.clone().take(LISTED).map(|same| word(&same[0])).collect();
    let more = distinct.count() - words.len();
    words.extend((more > 0).then(|| format!("{more} more")));
    words.join(" + ")
}
