//! A PK3's files as the lumps of a WAD, in the order that an engine loads them.

use std::collections::{BTreeSet, HashMap, HashSet};

use lumpkit_core::{
    Archive, Container, Data, Error, Finding, Lump, Name, Namespace, Properties, Property, Result,
    ResultExt, Role, ShortName,
    load::{Setup, Standing, Visible},
    paths,
    text::counted,
};

use super::verdict::{Shortcomings, first_that_plays_alike};
use crate::{
    Document, Entry,
    folder::{Restored, Tree},
    loading::Stack,
    merge::{Order, merge_pair},
};

/// What becomes of a file in a folder that is no namespace.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Folders {
    /// It is a loss.
    KnownOnly,
    /// It is a global lump, as in a folder of sources.
    Any,
}

pub(crate) fn flatten(
    pk3: &Document,
    container: &'static dyn Container,
    folders: Folders,
) -> Result<(Archive, Shortcomings)> {
    let (stack, flat) = (Stack::of(pk3), Flat::of(pk3, container, folders)?);
    let orders =
        if flat.embedded.is_empty() { &[None][..] } else { &[None, Some(Order::AsLoaded)] };
    let (archive, (), mut differences) =
        first_that_plays_alike(&stack, orders, |order| Ok((flat.join(pk3, *order)?, ())))?;
    // An older lumpkit made PK3s that load differently, and their WADs must still come back.
    if let Some(edited) = &flat.edited_names {
        let (own, inherited): (Vec<_>, Vec<_>) =
            differences.into_iter().partition(|it| !it.names.is_disjoint(edited));
        differences = own;
        if let Some(first) = inherited.first() {
            let (ways, example) = (counted(inherited.len(), "way"), first.to_finding().message);
            let message = format!(
                "the WAD that it was made from loads differently in {ways}: for one, {example}"
            );
            pk3.dispatcher.note(Finding::warning(message).within(pk3.label()));
        }
    }
    Ok((archive, Shortcomings { losses: flat.losses, differences }))
}

struct Flat {
    /// The PK3's own files.
    own: Archive,
    embedded: Vec<Document>,
    losses: Vec<Finding>,
    /// For a PK3 that was made from a WAD, the names of the files added or removed since.
    edited_names: Option<BTreeSet<ShortName>>,
}

impl Flat {
    fn of(pk3: &Document, container: &'static dyn Container, folders: Folders) -> Result<Self> {
        let is_file = |it: &Entry<'_>| it.place().role == Role::Content || !it.data().is_empty();
        let file = |it: Entry<'_>| Some(Lump::new(it.path()?, it.data().clone()));
        let mut tree = Tree::of_lumps(pk3.entries().filter(is_file).filter_map(file));
        let restored = pk3.dispatcher.restore(&mut tree).within(pk3.label())?;
        let mut flat = Self {
            own: Archive::new(container),
            embedded: Vec::new(),
            losses: lost_extras(&pk3.archive().properties).collect(),
            edited_names: None,
        };
        if let Some(Restored { archive, missing, strays }) = restored {
            flat.own = archive;
            flat.losses.extend(strays);
            flat.edited_names =
                Some(missing.iter().map(|it| ShortName::of_path(&it.as_str().into())).collect());
        }
        let unlisted: HashSet<_> = tree.untaken().collect();
        let is_unlisted =
            |it: &Entry<'_>| is_file(it) && it.path().is_some_and(|it| unlisted.contains(&it));
        let files = flat.sort_out(pk3, &is_unlisted, folders)?;
        container.admit(&mut flat.own, files, pk3.dispatcher.limits()).within(pk3.label())?;
        Ok(flat)
    }

    /// Gives the files that can be lumps, each named as an engine sees it.
    fn sort_out(
        &mut self,
        pk3: &Document,
        is_unlisted: &dyn Fn(&Entry<'_>) -> bool,
        folders: Folders,
    ) -> Result<Vec<Lump>> {
        let (container, stack) = (self.own.container(), Stack::of(pk3));
        let mut setup = Setup::showing_all();
        setup.game = stack.chosen_game()?.and(stack.setup()?.game);
        let mut restored: HashMap<_, Vec<Data>> = HashMap::new();
        for lump in &self.own.lumps {
            restored.entry(ShortName::new(&lump.name)).or_default().push(lump.data.clone());
        }
        let (mut files, mut is_seen) = (Vec::new(), vec![false; pk3.archive().lumps.len()]);
        for visible in pk3.visible(&setup) {
            let entry = pk3.entry(visible.index);
            is_seen[visible.index] = true;
            // A lump that is asked for in two namespaces was given a file in each.
            let is_equal = |data: &Data| data.same_bytes(entry.data()).unwrap_or(false);
            if !is_unlisted(&entry)
                || restored.get(&visible.name).is_some_and(|it| it.iter().any(is_equal))
            {
                continue;
            }
            if let Some(names) = &mut self.edited_names {
                names.insert(visible.name);
            }
            self.losses.extend(lost_extras(&entry.lump().properties).map(|it| it.within(entry)));
            let is_embedded = visible.standing == Standing::Embedded;
            let inner =
                if is_embedded { entry.nested().map_err(|it| entry.locate(it))? } else { None };
            let lump = match inner {
                _ if visible.filter.is_some() && setup.game.is_none() => {
                    Err(Error::lossy("a WAD cannot keep a lump for some games only"))
                }
                Some(inner) => {
                    self.add_embedded(inner, container)?;
                    continue;
                }
                None => self.lump_of(entry, &visible, folders),
            };
            files.extend(self.unless_lost(entry, lump));
        }
        // Engines pass over these, as they do the files of other games.
        let is_ignored = |it: &Entry<'_>| !is_seen[it.index()] && is_unlisted(it);
        for entry in pk3.entries().filter(is_ignored) {
            let path = paths::fold(&entry.path().unwrap_or_default());
            let is_filtered = paths::split_filter(path.as_bytes()).0.is_some();
            if !is_filtered && !paths::is_mac_litter(&paths::fold(entry.name())) {
                let (index, place) = (entry.index(), entry.place());
                let visible = Visible::new(index, place.name, place.namespace, Standing::Ordinary);
                let lump = self.lump_of(entry, &visible, folders);
                files.extend(self.unless_lost(entry, lump));
            }
        }
        Ok(files)
    }

    fn unless_lost(&mut self, entry: Entry<'_>, lump: Result<Lump>) -> Option<Lump> {
        lump.map_err(|why| self.losses.push(Finding::warning(why.message()).within(entry))).ok()
    }

    fn add_embedded(
        &mut self,
        mut inner: Document,
        container: &'static dyn Container,
    ) -> Result<()> {
        if inner.archive().capabilities().has_paths {
            let (archive, shortcomings) = flatten(&inner, container, Folders::KnownOnly)?;
            self.losses.extend(shortcomings.losses);
            inner.replace_archive(archive);
        }
        if let Some(names) = &mut self.edited_names {
            names.extend(inner.outline().places.iter().map(|place| place.name));
        }
        self.embedded.push(inner);
        Ok(())
    }

    /// A file under the path that gives it the same name in a WAD.
    fn lump_of(&mut self, entry: Entry<'_>, visible: &Visible, folders: Folders) -> Result<Lump> {
        let path = entry.path().unwrap_or_default();
        let (mut data, limits) = (entry.data().clone(), entry.document().dispatcher.limits());
        let path: Name = match visible.namespace {
            Namespace::Other
                if folders == Folders::KnownOnly || visible.standing == Standing::Embedded =>
            {
                return Err(Error::lossy("it is found by its path, and a WAD has no such folder"));
            }
            Namespace::Maps => {
                if let Some(mut inner) = entry.nested()?.map(Document::into_archive) {
                    self.losses.extend(
                        crate::folder::keep_only_map(&mut inner).map(|it| it.within(entry)),
                    );
                    data = inner.to_bytes()?.into();
                }
                [b"maps/", path.stem(), b".wad"].concat().into()
            }
            namespace => {
                if path.stem().len() > visible.name.as_bytes().len() {
                    let cut = format!("it is {}, the name that engines know it by", visible.name);
                    entry.document().dispatcher.note(Finding::note(cut).within(entry));
                }
                let folder =
                    namespace.folder().map(|folder| format!("{folder}/")).unwrap_or_default();
                [folder.as_bytes(), visible.name.as_bytes(), b".lmp"].concat().into()
            }
        };
        let (lump, container) = (Lump::new(path, data), self.own.container());
        container.admit(&mut Archive::new(container), vec![lump.clone()], limits)?;
        Ok(lump)
    }

    /// The embedded WADs' lumps follow the PK3's own, or are merged with them.
    fn join(&self, pk3: &Document, merged: Option<Order>) -> Result<Archive> {
        let mut archive = self.own.clone();
        for inner in &self.embedded {
            let plain = |lump: &Lump| Lump::new(lump.name.clone(), lump.data.clone());
            match merged {
                _ if archive.lumps.is_empty() => archive = inner.archive().clone(),
                None => archive.lumps.extend(inner.archive().lumps.iter().map(plain)),
                Some(order) => {
                    let earlier = pk3.dispatcher.document(archive, pk3.label());
                    archive = merge_pair(&earlier, inner, order, &Stack::of(pk3))?.0;
                }
            }
        }
        Ok(archive)
    }
}

/// Comments and other bytes that a container holds beside the lumps.
fn lost_extras(properties: &Properties) -> impl Iterator<Item = Finding> {
    let has_content =
        |(_, value): &(_, &Property)| matches!(value, Property::Bytes(_) | Property::Text(_));
    let loss = |(key, _)| Finding::warning(format_args!("a WAD has no place for its `{key}`"));
    properties.iter().filter(has_content).map(loss)
}
