//! What uses what in one archive, as plain data for a front to show.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use lumpkit_core::{Name, Reference, ReferenceKind, Relation, Result, ShortName, paths};

use super::{Asked, Index, Parts, Site, Target, could_be_unused};
use crate::{Document, Entry, loading::Stack};

/// A lump, a whole map, or a definition in a list.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spot {
    /// The [address](Entry::address) of the lump, or of the map's marker.
    pub lump: Vec<usize>,
    /// The name of the definition, in lower case.
    pub part: Option<Name>,
}

/// See [`Document::links`].
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Links {
    /// Each user, and what it uses.
    pub uses: BTreeSet<(Spot, Spot)>,
    /// The lumps that the `unused` command lists. There are none if some use may have been missed.
    pub unused: Vec<Spot>,
    /// By their addresses, the texts and lists that define pictures, each with the global lump in
    /// whose language it is.
    pub lists: HashMap<Vec<usize>, ShortName>,
    /// The class of each editor number that an archive defines.
    pub classes: BTreeMap<i64, String>,
}

impl Spot {
    /// The lump, or the map that it is in.
    pub fn of(entry: Entry<'_>) -> Self {
        let first = entry.map().map_or(entry, |map| entry.document().entry(map.lumps.start));
        Self { lump: first.address(), part: None }
    }

    fn of_definition(site: Site<'_>) -> Option<Self> {
        let Reference { name, part, .. } = site.reference();
        Some(Self { part: part.map(|_| paths::fold(name)), ..Self::of(site.entry()?) })
    }
}

impl Document {
    /// What its lumps use of each other, in any game.
    #[doc(hidden)]
    pub fn links(&self) -> Result<Links> {
        let stack = Stack::of(self);
        let index = Index::showing_all(&stack)?;
        let mut links = Links::default();
        for part in &Parts::of(&index).all {
            let Some(site) = part.sites.first().filter(|site| site.is_own()) else { continue };
            if let Some(user) = part.definition().and_then(Spot::of_definition) {
                links.lists.insert(user.lump.clone(), site.language());
                part.sites[1..]
                    .iter()
                    .for_each(|&site| links.add(&user, index.resolve(site), &index));
            } else if let Some(user) = site.entry().map(Spot::of) {
                // A name in PNAMES is no use, or every patch would seem to have one.
                let members = part.members.iter().filter(|(kind, _)| *kind != ReferenceKind::Patch);
                links.add(
                    &user,
                    members.filter_map(|(kind, name)| index.picture(*kind, name, None)),
                    &index,
                );
            }
        }
        let mut followed = HashSet::new();
        for site in index.sites() {
            let Reference { kind, name, relation, part, .. } = site.reference();
            if let (ReferenceKind::EditorNumber, Relation::Defines(class)) = (kind, relation) {
                links.classes.extend(name.to_text().parse().ok().zip(spelling_of(class, &index)));
            }
            let is_listed = part.is_some() && kind.is_picture();
            // A map has the same few names thousands of times.
            let is_new =
                *relation != Relation::Uses || followed.insert((site.source_number(), kind, name));
            if let Some(user) = site
                .entry()
                .filter(|_| site.is_own() && is_new && !is_listed && !relation.is_definition())
            {
                links.add(&Spot::of(user), index.resolve(site), &index);
            }
        }
        if index.ensure_complete().is_ok() {
            let unused = index
                .own_lumps()
                .filter(|&it| could_be_unused(it) && index.reached(it) == Asked::No);
            links.unused = unused.map(|lump| Spot::of(index.entry(lump))).collect();
        }
        Ok(links)
    }
}

impl Links {
    fn add<'i>(
        &mut self,
        user: &Spot,
        targets: impl IntoIterator<Item = Target<'i>>,
        index: &Index<'_>,
    ) {
        let spot = |target| match target {
            Target::Lump(lump) => index.is_own(lump).then(|| Spot::of(index.entry(lump))),
            Target::Definition(site) => Spot::of_definition(site).filter(|_| site.is_own()),
        };
        let used = targets.into_iter().filter_map(spot).filter(|used| used != user);
        self.uses.extend(used.map(|used| (user.clone(), used)));
    }
}

/// A class's name as its definition spells it.
fn spelling_of(definition: &str, index: &Index<'_>) -> Option<String> {
    let name = definition.split(' ').next()?.into();
    Some(index.definitions_of(ReferenceKind::Class, &name).next()?.reference().name.to_string())
}
