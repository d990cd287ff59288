//! A PK3's files as the lumps of a WAD, in the order that an engine loads them.

use std::collections::{BTreeSet, HashSet};

use lumpkit_core::{
    Archive, Container, Error, Finding, Lump, Name, Namespace, Properties, Property, Result,
    ResultExt, Role, ShortName,
    load::{Setup, Standing, Visible},
    paths,
    text::counted,
};

use super::{
    copies::Copies,
    verdict::{Shortcomings, first_that_plays_alike},
};
use crate::{
    Document, Entry,
    folder::{Restored, Tree, is_private},
    loading::{Difference, Key, Stack},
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
    let stack = Stack::of(pk3);
    let attempt = |heeds_manifest| Flat::of(pk3, container, folders, heeds_manifest)?.judge(&stack);
    let (mut made, mut notes) = pk3.dispatcher.holding_notes(|| attempt(true));
    // The manifest's order may not suit what was renamed or added since.
    let has_manifest = || pk3.entries().filter_map(|it| it.path()).any(|path| is_private(&path));
    if made.as_ref().is_ok_and(|(_, found)| !found.differences.is_empty()) && has_manifest() {
        let (plain, its_notes) = pk3.dispatcher.holding_notes(|| attempt(false));
        if plain.as_ref().is_ok_and(|(_, it)| it.differences.is_empty() && it.losses.is_empty()) {
            (made, notes) = (plain, its_notes);
        }
    }
    pk3.dispatcher.note_all(notes);
    made
}

struct Flat {
    /// The PK3's own files.
    own: Archive,
    embedded: Vec<Document>,
    losses: Vec<Finding>,
    /// For a PK3 that was made from a WAD, the names of the files added or removed since.
    edited_names: Option<BTreeSet<ShortName>>,
    /// For a folder of sources, the names of the files in its root and in `lumps/`.
    source_names: Option<BTreeSet<ShortName>>,
}

impl Flat {
    fn of(
        pk3: &Document,
        container: &'static dyn Container,
        folders: Folders,
        heeds_manifest: bool,
    ) -> Result<Self> {
        let is_file = |it: &Entry<'_>| it.place().role == Role::Content || !it.data().is_empty();
        let file = |it: Entry<'_>| Some(Lump::new(it.path()?, it.data().clone()));
        let mut tree = Tree::of_lumps(pk3.entries().filter(is_file).filter_map(file));
        let mut restored = None;
        if heeds_manifest {
            Copies::reunite(&mut tree).within(pk3.label())?;
            restored = pk3.dispatcher.restore(&mut tree).within(pk3.label())?;
        }
        let source_name = |path: Name| {
            let path = paths::fold(&path);
            let file = path.as_bytes().strip_prefix(b"lumps/").unwrap_or(path.as_bytes());
            (!file.contains(&b'/')).then(|| ShortName::of_path(&path))
        };
        let source_names = || pk3.entries().filter_map(|it| source_name(it.path()?)).collect();
        let mut flat = Self {
            own: Archive::new(container),
            embedded: Vec::new(),
            losses: lost_extras(&pk3.archive().properties).collect(),
            edited_names: None,
            source_names: (folders == Folders::Any).then(source_names),
        };
        if let Some(Restored { archive, missing, strays }) = restored {
            flat.own = archive;
            flat.losses.extend(strays);
            flat.edited_names =
                Some(missing.iter().map(|it| ShortName::of_path(&it.as_str().into())).collect());
        }
        let unlisted: HashSet<_> =
            tree.untaken().filter(|path| heeds_manifest || !is_private(path)).collect();
        let is_unlisted =
            |it: &Entry<'_>| is_file(it) && it.path().is_some_and(|it| unlisted.contains(&it));
        let files = flat.sort_out(pk3, &is_unlisted, folders)?;
        container.admit(&mut flat.own, files, pk3.dispatcher.limits()).within(pk3.label())?;
        Ok(flat)
    }

    /// Makes the WAD, and compares it with the one input of the stack.
    fn judge(self, stack: &Stack) -> Result<(Archive, Shortcomings)> {
        let pk3 = &stack.inputs()[0];
        let warn = |finding: Finding| pk3.dispatcher.note(finding.within(pk3.label()));
        let orders =
            if self.embedded.is_empty() { &[None][..] } else { &[None, Some(Order::AsLoaded)] };
        let (archive, (), mut differences) =
            first_that_plays_alike(stack, orders, |order| Ok((self.join(pk3, *order)?, ())))?;
        // An older lumpkit made PK3s that load differently, and their WADs must still come back.
        if let Some(edited) = &self.edited_names {
            let inherited: Vec<_> =
                differences.extract_if(.., |it| it.names.is_disjoint(edited)).collect();
            if let Some(first) = inherited.first() {
                let (ways, example) = (counted(inherited.len(), "way"), first.to_finding().message);
                warn(Finding::warning(format_args!(
                    "the WAD that it was made from loads differently in {ways}: for one, {example}"
                )));
            }
        }
        // Sources are there to become lumps, and their paths count only if something asks by them.
        if let Some(sources) = &self.source_names {
            let is_meant = |it: &mut Difference| match &it.key {
                Key::Path(path) => stack.mentions(path).is_ok_and(|is_asked| !is_asked),
                _ => it.before.is_empty() && it.names.is_subset(sources),
            };
            differences
                .extract_if(.., is_meant)
                .for_each(|it| warn(Finding::note(it.to_finding().message)));
        }
        Ok((archive, Shortcomings { losses: self.losses, differences }))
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
        let (mut files, mut is_seen) = (Vec::new(), vec![false; pk3.archive().lumps.len()]);
        for visible in pk3.visible(&setup) {
            let entry = pk3.entry(visible.index);
            is_seen[visible.index] = true;
            if !is_unlisted(&entry) {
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
