//! Merges archives into a PK3, embedding as little as makes it load as they did.
//!
//! An engine loads a PK3's files by path, then its filtered files, and then its embedded
//! archives. So the files of all inputs are first simply put together. What then loses to
//! something that it used to beat is copied to a subfolder that sorts last. If that is not
//! enough, it goes in an embedded WAD. If that is not enough, its whole archive is embedded.

use std::collections::{BTreeSet, HashSet};

use lumpkit_core::{
    Archive, Capabilities, Container, Data, Finding, Lump, Name, Namespace, Result, Role,
    load::{Setup, Standing, Visible},
    paths,
};

use super::{
    growing::Growing,
    pair::{Order, Override},
};
use crate::{
    Document, Entry,
    convert::{Placing, embedded_name, lay_out},
    folder::is_private,
    loading::{Difference, Key, Origin, Stack},
};

/// After this many tries, each embeds every archive that is not yet.
const PATIENT_ROUNDS: usize = 12;

/// One input, as files.
struct Layer<'d> {
    input: &'d Document,
    /// Each with the index of the input's lump that it is, if the input is of files itself.
    files: Vec<(Option<usize>, Lump)>,
    embedded: Vec<Lump>,
    /// The input's lumps that go in an embedded WAD.
    late: BTreeSet<usize>,
    /// The difference for which it is embedded whole, if it is.
    whole_because: Option<String>,
}

pub(super) fn merge(
    stack: &Stack,
    container: &'static dyn Container,
) -> Result<(Archive, Vec<Override>, Vec<Difference>)> {
    let dispatcher = &stack.dispatcher;
    let layers = stack.inputs().iter().map(|input| Layer::of(input, container));
    let (mut layers, mut placing) = (layers.collect::<Result<Vec<_>>>()?, Placing::default());
    let mut round = 0;
    loop {
        let (made, notes) =
            dispatcher.holding_notes(|| assemble(stack, &layers, &placing, container));
        let (result, overrides) = made?;
        let found = stack.differences_in(&result)?;
        round += 1;
        let is_patient = round < PATIENT_ROUNDS;
        let mut has_changed = false;
        if is_patient {
            let unplaced = placing.mend(&found);
            has_changed = unplaced.len() < found.len();
            unplaced.iter().for_each(|it| has_changed |= defer(&mut layers, it));
        }
        if found.is_empty() || !(has_changed || embed_more(&mut layers, &found[0], is_patient)) {
            dispatcher.note_all(notes);
            dispatcher.note_all(layers.iter().filter_map(Layer::note));
            return Ok((result.into_archive(), overrides, found));
        }
    }
}

/// Has the lumps of a difference loaded after all that came before them. Says if that is new.
fn defer(layers: &mut [Layer<'_>], difference: &Difference) -> bool {
    let Difference { key, origins, .. } = difference;
    // Of lumps that are read one after another, the first input's can stay.
    let is_sequence =
        matches!(key, Key::Group(_) | Key::Named(Namespace::Global, _) | Key::Path(_));
    let first = origins.first().filter(|_| is_sequence);
    let may_stay =
        |it: &Origin| first.is_some_and(|first| first.input == it.input && origins.len() > 1);
    let mut is_new = false;
    for origin in origins.iter().filter(|origin| !origin.is_embedded && !may_stay(origin)) {
        let layer = &mut layers[origin.input];
        let entry = layer.input.entry(origin.index);
        let is_filtered = |path: Name| paths::split_filter(path.as_bytes()).0.is_some();
        let is_lump =
            origin.folder.is_some() || matches!(key, Key::Group(_) | Key::Named(..) | Key::Map(_));
        if is_lump && entry.path().is_some_and(|path| !is_filtered(path)) {
            is_new |= !layer.is_whole() && layer.late.insert(origin.index);
        } else {
            is_new |= layer.embed_whole(difference);
        }
    }
    is_new
}

/// Embeds the last input that is not yet, or all of them. Says if there was any.
fn embed_more(layers: &mut [Layer<'_>], cause: &Difference, is_patient: bool) -> bool {
    let open = layers.iter_mut().rev().filter(|layer| !layer.is_whole());
    let mut is_new = false;
    for layer in open.take(if is_patient { 1 } else { usize::MAX }) {
        is_new |= layer.embed_whole(cause);
    }
    is_new
}

fn assemble(
    stack: &Stack,
    layers: &[Layer<'_>],
    placing: &Placing,
    container: &'static dyn Container,
) -> Result<(Document, Vec<Override>)> {
    let (mut growing, mut embedded) = (None::<Growing>, Vec::new());
    let mut first = Archive::new(container);
    for layer in layers {
        embedded.extend(layer.archives()?);
        let mut own = Archive::with_lumps(container, layer.loose_files(stack));
        if first.lumps.is_empty() {
            if layer.input.archive().container().info().id == container.info().id {
                own.properties = layer.input.archive().properties.clone();
            }
            first = own;
            continue;
        }
        let later = stack.dispatcher.document(own, layer.input.label());
        let begin = || stack.dispatcher.document(first.clone(), "the result").into();
        growing.get_or_insert_with(begin).take_in(&later, Order::InPlace, stack)?;
    }
    let alone = || (stack.dispatcher.document(first, "the result"), Vec::new());
    let (mut merged, overrides) = growing.map_or_else(alone, Growing::finish);
    let mut archive = merged.archive().clone();
    let mut taken: HashSet<_> = archive.lumps.iter().map(|lump| paths::fold(&lump.name)).collect();
    for place in placing.places(stack.inputs())? {
        let (layer, entry) = (&layers[place.input], stack.inputs()[place.input].entry(place.index));
        let own_path = entry.path().unwrap_or_default();
        let unfiltered = paths::split_filter(own_path.as_bytes()).1;
        let filter = own_path.as_bytes().strip_suffix(unfiltered).unwrap_or_default();
        let path = Name::from([filter, place.folder.as_bytes(), place.file.as_bytes()].concat());
        let is_loose = !layer.is_whole() && !layer.late.contains(&place.index);
        if is_loose && taken.insert(paths::fold(&path)) {
            archive.lumps.push(Lump::new(path, entry.data().clone()));
        }
    }
    archive.lumps.extend(in_order(embedded));
    merged.replace_archive(archive);
    Ok((merged, overrides))
}

/// Numbers embedded archives, unless their names already sort in this order.
fn in_order(mut archives: Vec<Lump>) -> Vec<Lump> {
    if !archives.is_sorted_by(|one, next| paths::fold(&one.name) < paths::fold(&next.name)) {
        let width = archives.len().to_string().len();
        for (number, archive) in (1..).zip(&mut archives) {
            archive.name =
                [format!("{number:0width$}-").as_bytes(), archive.name.as_bytes()].concat().into();
        }
    }
    archives
}

impl<'d> Layer<'d> {
    fn of(input: &'d Document, container: &'static dyn Container) -> Result<Self> {
        let has_paths = input.archive().capabilities().has_paths;
        let mut own = input.clone();
        if !has_paths {
            own.replace_archive(lay_out(input, container)?);
        }
        let is_embedded = |it: &&Visible| it.standing == Standing::Embedded && it.filter.is_none();
        let visible = own.visible(&Setup::showing_all());
        let embedded: Vec<_> = visible.iter().filter(is_embedded).map(|it| it.index).collect();
        let at = |entry: Entry<'_>, path: Name| {
            let mut lump = entry.lump().clone();
            lump.name = path;
            lump
        };
        let is_embedded: HashSet<_> = embedded.iter().collect();
        let file = |entry: Entry<'_>| {
            let is_kept = entry.place().role == Role::Content
                && !is_embedded.contains(&entry.index())
                && !paths::is_mac_litter(&paths::fold(entry.name()));
            let path = entry.path().filter(|path| is_kept && !is_private(path))?;
            Some((has_paths.then_some(entry.index()), at(entry, path)))
        };
        let in_root = |&index: &usize| {
            let path = own.entry(index).path().unwrap_or_default();
            at(own.entry(index), [path.stem(), b".wad"].concat().into())
        };
        Ok(Self {
            input,
            files: own.entries().filter_map(file).collect(),
            embedded: embedded.iter().map(in_root).collect(),
            late: BTreeSet::new(),
            whole_because: None,
        })
    }

    fn is_whole(&self) -> bool {
        self.whole_because.is_some()
    }

    /// Says if that is new.
    fn embed_whole(&mut self, cause: &Difference) -> bool {
        let is_new = !self.is_whole();
        self.whole_because.get_or_insert_with(|| cause.to_finding().message);
        is_new
    }

    /// A late lump keeps its file, for its path, unless it would then be read twice.
    fn loose_files(&self, stack: &Stack) -> Vec<Lump> {
        let is_moved = |index: usize| {
            let entry = self.input.entry(index);
            let is_all_read = || entry.is_cumulative() || stack.walks(entry.place().name);
            self.late.contains(&index)
                && (is_all_read() || entry.place().namespace == Namespace::Maps)
        };
        let kept =
            self.files.iter().filter(|(index, _)| !self.is_whole() && !index.is_some_and(is_moved));
        kept.map(|(_, lump)| lump.clone()).collect()
    }

    fn archives(&self) -> Result<Vec<Lump>> {
        let named = |data: Data| Lump::new(embedded_name(self.input), data);
        if self.is_whole() {
            return Ok(vec![named(self.whole()?)]);
        }
        // If the late lumps fit no WAD, they are missed, and the archive is embedded whole.
        let late = (!self.late.is_empty()).then(|| self.late_wad().ok()).flatten();
        Ok(late.map(named).into_iter().chain(self.embedded.iter().cloned()).collect())
    }

    /// Engines open an embedded `.wad` by its content, which may be a zip.
    fn whole(&self) -> Result<Data> {
        let mut whole = self.input.clone();
        whole.convert(whole.storable_container()?, false)?;
        whole.to_stored_bytes()
    }

    fn late_wad(&self) -> Result<Data> {
        let dispatcher = &self.input.dispatcher;
        let container = dispatcher.container_that(Capabilities::LIKE_WAD)?;
        let visible = self.input.visible(&Setup::showing_all());
        let file = |lump: &Visible| {
            let folder = lump.namespace.folder().map(|it| format!("{it}/")).unwrap_or_default();
            let path = [folder.as_bytes(), lump.name.as_bytes(), b".wad"].concat();
            Lump::new(path, self.input.entry(lump.index).data().clone())
        };
        let files =
            visible.iter().filter(|lump| self.late.contains(&lump.index)).map(file).collect();
        let mut wad = Archive::new(container);
        container.admit(&mut wad, files, dispatcher.limits())?;
        Ok(wad.to_bytes()?.into())
    }

    fn note(&self) -> Option<Finding> {
        let what = match (&self.whole_because, self.late.len()) {
            (Some(cause), _) => format!("it is embedded whole, because as separate files {cause}"),
            (None, 0) => return None,
            (None, count) => {
                format!("{count} of its lumps went in an embedded WAD, to keep the load order")
            }
        };
        Some(Finding::note(what).within(self.input.label()))
    }
}
