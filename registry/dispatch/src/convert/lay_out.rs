//! A WAD's lumps as the files of a PK3, each where its user looks for it.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
    sync::{Mutex, PoisonError},
};

use lumpkit_core::{
    Archive, Container, Finding, Lump, Name, Namespace, Result, Role,
    load::{Family, LoadedLump, Setup, Standing},
    paths::fold,
};
use rayon::prelude::*;

use super::{
    copies::Copies,
    placing::{Placing, file_name},
};
use crate::{
    Document, MapStyle,
    folder::{Export, Style, safe},
    loading::{Stack, View},
};

/// Putting one lump in order can put another out of it, but not often.
const MOST_ROUNDS: usize = 4;

/// Where no layout of files loads as the WAD does, the PK3 embeds the WAD.
pub(crate) fn lay_out(wad: &Document, container: &'static dyn Container) -> Result<Archive> {
    let (stack, dispatcher) = (Stack::of(wad), &wad.dispatcher);
    let (mut placing, mut rounds) = (Placing::default(), 1..MOST_ROUNDS);
    let usual = Layout::by_use(&stack)?;
    let cause = loop {
        let layout = usual.with(&placing, wad)?;
        let (archive, notes) = dispatcher.holding_notes(|| layout.write(wad, container));
        let result = dispatcher.document(archive?, "the result");
        let found = stack.differences_in(&result)?;
        let Some(first) = found.first() else {
            dispatcher.note_all(notes);
            return Ok(result.into_archive());
        };
        if placing.mend(&found).len() == found.len() || rounds.next().is_none() {
            break first.to_finding().message;
        }
    };
    let note = format!("it is embedded whole, because as separate files {cause}");
    dispatcher.note(Finding::note(note).within(wad.label()));
    Ok(Archive::with_lumps(container, vec![Lump::new(embedded_name(wad), wad.to_stored_bytes()?)]))
}

/// The files by their formats alone, whatever an engine makes of that.
pub(crate) fn lay_out_plainly(
    wad: &Document,
    container: &'static dyn Container,
) -> Result<Archive> {
    Layout::default().write(wad, container)
}

/// A name under which engines load an archive that is in another's root.
pub(crate) fn embedded_name(document: &Document) -> Name {
    let stem = Path::new(document.label()).file_stem().unwrap_or_default();
    format!("{}.wad", safe(stem.as_encoded_bytes()).replace('.', "_")).into()
}

#[derive(Clone, Default)]
struct Layout {
    /// The namespace and folder of each lump that does not go where its format would put it.
    folders: HashMap<usize, (Namespace, String)>,
    /// Lumps that are asked for in a second namespace, and their paths there.
    copies: Vec<(usize, Name)>,
}

fn folder_of(namespace: Namespace) -> String {
    namespace.folder().map(|folder| format!("{folder}/")).unwrap_or_default()
}

impl Layout {
    fn by_use(stack: &Stack) -> Result<Self> {
        let setup = Setup::new(Family::ZDoom, stack.setup()?.game.unwrap_or_default());
        let view = View::new(stack, &setup)?;
        let own: Vec<_> = view.loaded.lumps().filter(|&it| view.input_of(it).is_some()).collect();
        let place = |mut layout: Self, &lump: &LoadedLump<'_>| {
            layout.place(&view, lump).map_err(|error| view.entry(lump).locate(error))?;
            Ok(layout)
        };
        let parts = own.par_iter().try_fold(Self::default, place).collect::<Result<Vec<_>>>()?;
        let mut layout = Self::default();
        for Self { folders, copies } in parts {
            layout.folders.extend(folders);
            layout.copies.extend(copies);
        }
        Ok(layout)
    }

    fn place(&mut self, view: &View<'_>, lump: LoadedLump<'_>) -> Result<()> {
        let (entry, visible) = (view.entry(lump), lump.visible());
        let is_named = matches!(visible.standing, Standing::Ordinary | Standing::AlsoFlat);
        let is_blank_sprite =
            entry.place().namespace == Namespace::Sprites && entry.data().len() < 8;
        if !is_named || is_blank_sprite || entry.place().role != Role::Content {
            return Ok(());
        }
        let namespaces = view.namespaces_of(lump)?;
        if namespaces[0] != entry.folder_namespace()? {
            self.folders.insert(entry.index(), (namespaces[0], folder_of(namespaces[0])));
        }
        for &second in &namespaces[1..] {
            let taken = view.loaded.find(second, visible.name);
            if taken.is_some_and(|it| it.position() == lump.position()) {
                let path = [folder_of(second).as_bytes(), file_name(entry)?.as_bytes()].concat();
                self.copies.push((entry.index(), path.into()));
            }
        }
        Ok(())
    }

    /// A lump that is in the right namespace moves to its subfolder, and any other is copied.
    fn with(&self, placing: &Placing, wad: &Document) -> Result<Self> {
        let mut layout = self.clone();
        for place in placing.places(std::slice::from_ref(wad))? {
            let own = match self.folders.get(&place.index) {
                Some(&(namespace, _)) => namespace,
                None => wad.entry(place.index).folder_namespace()?,
            };
            if own == place.namespace {
                layout.folders.insert(place.index, (own, place.folder));
            } else {
                let path = [place.folder.as_bytes(), place.file.as_bytes()].concat();
                layout.copies.push((place.index, path.into()));
            }
        }
        Ok(layout)
    }

    fn write(&self, wad: &Document, container: &'static dyn Container) -> Result<Archive> {
        let files = Mutex::new(Vec::new());
        let put = |index, path: &str, data| {
            files
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push((index, Lump::new(path, data)));
            Ok(())
        };
        let folder_of = |index| self.folders.get(&index).map(|(_, folder)| &**folder);
        let style = Style {
            converts: false,
            convert_to: None,
            maps: MapStyle::Wad,
            for_engine: Some(&folder_of),
        };
        Export::new(wad, &put).all(None, style)?;
        let mut files = files.into_inner().unwrap_or_else(PoisonError::into_inner);
        if !self.copies.is_empty() {
            let mut taken: HashSet<_> = files.iter().map(|(_, it)| fold(&it.name)).collect();
            let originals: HashMap<_, _> = files.iter().cloned().collect();
            let mut copies = Copies::default();
            for (index, path) in self.copies.iter().filter(|(_, path)| taken.insert(fold(path))) {
                if let Some(original) = originals.get(index) {
                    files.push((*index, copies.add(path, original)?));
                }
            }
            files.extend(copies.into_record()?.map(|record| (usize::MAX, record)));
        }
        files.sort_by_key(|(index, _)| *index);
        Ok(Archive::with_lumps(container, files.into_iter().map(|(_, file)| file).collect()))
    }
}
