//! Prepares contributors' archives for a merge in which none undoes another's work.

mod claims;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, hash_map::Entry::Vacant};

use claims::{Claim, Content, Key, claims_of};
use lumpkit_core::{
    Container, Error, Finding, ReferenceKind, Result, ShortName, paths, text::counted,
};

use super::{NewName, Override, dependents};
use crate::{
    Dispatcher, Document,
    index::{Index, Parts, Picture, Site, Target, stock},
    loading::{Stack, definition_conflicts},
};

pub(crate) struct Contributions<'d> {
    dispatcher: &'d Dispatcher,
    pub(crate) documents: Vec<Document>,
}

impl<'d> Contributions<'d> {
    pub(crate) fn new(dispatcher: &'d Dispatcher, documents: Vec<Document>) -> Self {
        Self { dispatcher, documents }
    }

    /// Looks at one archive as its author did: over the bases, and with no other.
    fn alone<T>(
        &self,
        number: usize,
        look: impl FnOnce(&Index<'_>, &Parts<'_>) -> Result<T>,
    ) -> Result<T> {
        let stack = Stack::new(self.dispatcher, &self.documents[number..=number]);
        let index = Index::showing_all(&stack)?;
        look(&index, &Parts::of(&index))
    }

    fn all_claims(&self) -> Result<Vec<Vec<Claim>>> {
        let claims = |number| {
            self.alone(number, |index, parts| {
                Ok(claims_of(index, parts)?.into_iter().map(|(claim, _)| claim).collect())
            })
        };
        (0..self.documents.len()).map(claims).collect()
    }

    /// The names of all pictures that the first archive's maps show, but for the map in one slot.
    pub(crate) fn shown_outside(&self, slot: ShortName) -> Result<HashSet<ShortName>> {
        self.alone(0, |index, parts| {
            let map_of = |site: Site<'_>| match site.lump()? {
                file if file.is_map() => Some(file.visible().name),
                _ => Some(site.entry()?.map()?.name),
            };
            let in_maps =
                index.sites().filter(|&it| it.is_own() && map_of(it).is_some_and(|it| it != slot));
            let uses = in_maps.map(Site::reference).filter(|it| it.kind.is_picture());
            let mut to_follow = Vec::from_iter(uses.map(|it| (it.kind, paths::fold(&it.name))));
            let mut shown = HashSet::<Picture>::new();
            while let Some(picture) = to_follow.pop() {
                if shown.insert(picture.clone()) {
                    let definitions = index.definitions_of(picture.0, &picture.1);
                    let own_parts = definitions.filter_map(|site| parts.defined_by(site));
                    for part in own_parts.chain(parts.tied_to(&picture)) {
                        to_follow.extend(parts.all[part].members.iter().cloned());
                    }
                }
            }
            Ok(shown.iter().map(|(_, name)| ShortName::new(name)).collect())
        })
    }

    /// Gives a free name to each picture that an earlier archive has made otherwise, if that
    /// earlier one `must_stay`.
    pub(crate) fn rename_clashing_pictures(
        &mut self,
        must_stay: impl Fn(ShortName) -> bool,
    ) -> Result<Vec<NewName>> {
        let mut names = Names::default();
        for number in 0..self.documents.len() {
            self.alone(number, |index, _| {
                names.reserve(index);
                Ok(())
            })?;
        }
        let mut made = HashMap::new();
        for number in 0..self.documents.len() {
            let document = &self.documents[number];
            let renamed = self.alone(number, |index, parts| {
                let claims = claims_of(index, parts)?;
                let clashing = clashing_pictures(&claims, parts, &made);
                let new_names = names.give(&clashing, number, document.label());
                let stays = |(at, _): &(usize, _)| !clashing.contains_key(at);
                for (_, (claim, _)) in claims.iter().enumerate().filter(stays) {
                    let is_kept = !claim.repeats_base && must_stay(claim.key.name);
                    made.extend(is_kept.then(|| (claim.key, claim.content.clone())));
                }
                let rename = || document.with_new_names(index, &new_names);
                (!new_names.is_empty()).then(|| self.dispatcher.holding_notes(rename).0).transpose()
            })?;
            renamed.into_iter().for_each(|renamed| self.documents[number] = renamed);
        }
        Ok(names.given)
    }

    /// Makes each repeat of the base say what the first archive says that changes it.
    pub(crate) fn follow_changes_to_base(&mut self) -> Result<()> {
        if self.dispatcher.bases().is_empty() {
            return Ok(());
        }
        let (all, sources, mut changes) =
            (self.all_claims()?, self.documents.clone(), HashMap::new());
        for (claims, source) in all.iter().zip(&sources) {
            for claim in claims.iter().filter(|claim| !claim.repeats_base) {
                changes.entry(claim.key).or_insert((claim, source));
            }
        }
        for (claims, document) in all.iter().zip(&mut self.documents) {
            let repeats = claims.iter().filter(|claim| claim.repeats_base);
            let outdated = repeats.filter_map(|own| Some((own, *changes.get(&own.key)?)));
            follow(document, &Vec::from_iter(outdated))?;
        }
        Ok(())
    }

    /// Notes each clash, and fails if there is any.
    pub(super) fn ensure_no_clash(&self, container: &'static dyn Container) -> Result<()> {
        let trial = || self.dispatcher.merge_as_loaded(self.documents.clone(), container, true);
        let (_, mut overrides) = self.dispatcher.holding_notes(trial).0?;
        self.keep_real(&mut overrides)?;
        let stack = Stack::new(self.dispatcher, &self.documents);
        let mut clashes: Vec<_> = overrides.iter().map(Override::to_string).collect();
        clashes.extend(definition_conflicts(&Index::new(&stack)?));
        if clashes.is_empty() {
            return Ok(());
        }
        self.dispatcher.note_all(clashes.iter().map(Finding::error));
        let error =
            Error::lossy(format_args!("the archives clash in {}", counted(clashes.len(), "place")));
        Err(match self.dispatcher.bases() {
            [] => error.suggest(
                "give {option base} with the IWAD, so that what only repeats it is no clash",
            ),
            _ => error.suggest(
                "set {option on_clash} to `rename` to give textures, flats and patches free names",
            ),
        })
    }

    /// Puts the textures that really are defined in two ways, in whatever list, in place of what
    /// the lists said of each other.
    pub(crate) fn keep_real(&self, overrides: &mut Vec<Override>) -> Result<()> {
        let mut lists = HashSet::new();
        for document in &self.documents {
            lists.extend(dependents(document)?.iter().map(|list| list.place().name));
        }
        let is_of_list = |it: &Override| lists.contains(&ShortName::of_path(&(&*it.name).into()));
        overrides.retain(|it| it.part.is_none() || !is_of_list(it));

        let (all, mut defined) = (self.all_claims()?, HashMap::new());
        for (claims, document) in all.iter().zip(&self.documents) {
            for claim in claims.iter().filter(|it| it.list.is_some() && !it.repeats_base) {
                let is_other = |it: &&Claim| it.content.definition != claim.content.definition;
                if let Some(earlier) = defined.insert(claim.key, claim).filter(is_other) {
                    overrides.push(Override {
                        archive: document.label().into(),
                        name: earlier.lump.clone(),
                        part: Some(format!("{} {}", claim.key.noun(), claim.key.name)),
                    });
                }
            }
        }
        overrides.dedup();
        Ok(())
    }
}

/// A repeat of the base, and the change to it with the archive that makes that.
type Outdated<'c> = (&'c Claim, (&'c Claim, &'c Document));

fn follow(document: &mut Document, outdated: &[Outdated<'_>]) -> Result<()> {
    let mut lists = BTreeMap::<_, Vec<&Outdated<'_>>>::new();
    let mut lumps = BTreeMap::<_, Vec<_>>::new();
    for pair @ &(own, (change, source)) in outdated {
        match (own.list, &change.content.data) {
            (Some(_), _) => {
                let list = (&own.route, own.index, source.label(), &change.route, change.index);
                lists.entry(list).or_default().push(pair);
            }
            (None, Some(data)) => {
                lumps.entry(&own.route).or_default().push((own.index, data.clone()))
            }
            (None, None) => {}
        }
    }
    for (route, changes) in lumps {
        document.edit_at(route, |document| {
            document.edit(|archive| {
                changes.into_iter().for_each(|(index, data)| archive.lumps[index].data = data);
                Ok(())
            })
        })?;
    }
    // A list whose order counts takes the change in place. From any other the repeat is cut.
    let mut cuts = BTreeMap::<_, HashSet<_>>::new();
    for ((route, index, _, their_route, their_index), pairs) in lists {
        let (own, (_, source)) = *pairs[0];
        let source = source.follow(their_route)?;
        let theirs = source.entry(their_index);
        document.edit_at(route, |document| {
            if theirs.codec().is_ok() && theirs.format_id()? == document.entry(index).format_id()? {
                let parts = pairs.iter().filter_map(|(_, (change, _))| change.list).map(|it| it.1);
                return document.take_parts(index, theirs, &parts.collect());
            }
            let parts = pairs.iter().filter_map(|(own, _)| own.list).map(|it| it.1);
            cuts.entry((route, index, own.list.unwrap_or_default().0)).or_default().extend(parts);
            Ok(())
        })?;
    }
    cuts.into_iter().try_for_each(|((route, index, language), parts)| {
        document.edit_at(route, |document| document.cut_parts(index, language, &parts))
    })
}

/// By their places among the claims, the pictures to rename. An animation or a switch is renamed
/// whole, and what the game itself asks for by name is not renamed at all.
fn clashing_pictures<'c, 'i>(
    claims: &'c [(Claim, Target<'i>)],
    parts: &Parts<'_>,
    made: &HashMap<Key, Content>,
) -> BTreeMap<usize, &'c (Claim, Target<'i>)> {
    let picture_of = |claim: &Claim| Some((claim.key.kind?, paths::fold(&claim.key.name.into())));
    let places: HashMap<Picture, _> =
        claims.iter().enumerate().filter_map(|(at, it)| Some((picture_of(&it.0)?, at))).collect();
    let games: HashSet<Picture> =
        stock::surfaces_of_games().map(|(kind, name)| (kind, paths::fold(&name.into()))).collect();
    let definitions = parts.all.iter().filter(|it| it.definition().is_some_and(|it| it.is_own()));
    let patches: HashSet<_> = definitions.flat_map(|part| &part.members).collect();
    let is_fixed = |picture: &Picture| {
        // The base's textures would go without a patch that no list of this archive has.
        games.contains(picture) || (picture.0 == ReferenceKind::Patch && !patches.contains(picture))
    };
    let group_of = |first: Picture| {
        let (mut group, mut to_follow) = (BTreeSet::new(), vec![first]);
        while let Some(picture) = to_follow.pop() {
            if group.insert(*places.get(&picture).filter(|_| !is_fixed(&picture))?) {
                for tie in parts.tied_to(&picture).map(|number| &parts.all[number]) {
                    let is_own = tie.sites.first().is_some_and(|site| site.is_own());
                    if !is_own && picture.0 != ReferenceKind::Patch {
                        return None;
                    }
                    to_follow.extend(tie.members.iter().cloned());
                }
            }
        }
        Some(group)
    };
    let clashes = |claim: &&Claim| {
        !claim.repeats_base && made.get(&claim.key).is_some_and(|it| !it.is(&claim.content))
    };
    let clashing = claims.iter().map(|(claim, _)| claim).filter(clashes).filter_map(picture_of);
    clashing.filter_map(group_of).flatten().map(|at| (at, &claims[at])).collect()
}

/// The names that are taken in any of the archives, and those that have been given out.
#[derive(Default)]
struct Names {
    taken: HashSet<ShortName>,
    given: Vec<NewName>,
}

impl Names {
    fn reserve(&mut self, index: &Index<'_>) {
        self.taken.extend(index.loaded().lumps().map(|lump| lump.visible().name));
        self.taken.extend(index.sites().map(|site| ShortName::new(&site.reference().name)));
    }

    /// A name keeps its end, so that the frames of an animation stay in order among files.
    fn give<'i>(
        &mut self,
        clashing: &BTreeMap<usize, &(Claim, Target<'i>)>,
        number: usize,
        archive: &str,
    ) -> Vec<(Target<'i>, ShortName)> {
        let mut by_old_name = HashMap::new();
        let mut names = Vec::new();
        for &(Claim { key, .. }, target) in clashing.values().copied() {
            let candidate = |count: usize| {
                let (prefix, old) = (format!("X{count}"), key.name.as_bytes());
                let end = &old[(old.len() + prefix.len()).saturating_sub(8).min(old.len())..];
                ShortName::new([prefix.as_bytes(), end].concat())
            };
            if let Vacant(slot) = by_old_name.entry(key.name) {
                slot.insert(
                    (number + 1..)
                        .map(candidate)
                        .find(|&it| self.taken.insert(it))
                        .unwrap_or_default(),
                );
            }
            let new = by_old_name[&key.name];
            names.push((target, new));
            self.given.push(NewName {
                archive: archive.into(),
                kind: key.noun(),
                name: key.name.to_string(),
                new_name: new.to_string(),
            });
        }
        self.given.dedup();
        names
    }
}
