//! Builds an archive from a folder.

use std::{
    collections::HashSet,
    fs,
    path::Path,
    sync::{Mutex, PoisonError},
};

use lumpkit_core::{
    Archive, Container, Data, Error, Finding, Limit, Lump, Name, Namespace, Properties, Result,
    ResultExt, paths,
};

use super::{
    Import, Input, MANIFEST, PRIVATE, Tree, apply_amendments, keep_only_map,
    manifest::{EditableSource, Line, Manifest, Source},
    manifest_keys::{check_layouts, check_memory, undeclared},
    names::composed,
    plain::PlainFolder,
    rivals::take_out_rivals,
    tree::relative,
};
use crate::{
    Dispatcher, Document,
    convert::{Folders, flatten},
    document::label_of,
    loading::Stack,
};

impl Dispatcher {
    /// Reads a folder as an archive, which is not yet written anywhere.
    ///
    /// With a manifest, the archive is of the kind that was extracted; [`Document::convert`]
    /// makes it another. Without one, it is of the kind that `output` names, and files are placed
    /// by PK3 folder convention. If a WAD would not load as the folder does, saving it is an error
    /// until [`Document::convert`] has allowed that. If `output` is in the folder, it is not packed.
    pub fn pack(&self, folder: impl AsRef<Path>, output: impl AsRef<Path>) -> Result<Document> {
        let (folder, output) = (folder.as_ref(), output.as_ref());
        let container = self.registry().container_for(output)?;
        let mut tree = Tree::of_folder(folder, usize::MAX, self)?;
        if let (Ok(folder), Ok(output)) = (fs::canonicalize(folder), fs::canonicalize(output))
            && output.starts_with(&folder)
        {
            tree.take(&relative(&folder, &output).to_text())?;
        }
        tree.leave_out_earlier_outputs(self);
        let document = match tree.has(MANIFEST) {
            true => self.pack_extracted(&mut tree, folder),
            false => self.pack_plain(&mut tree, folder, container),
        };
        self.note_left_out(&tree, folder, true);
        document
    }

    /// Opens an archive, a loose file or a folder.
    ///
    /// An extracted folder is the archive that it packs to. Any other is an archive of its files,
    /// and [saving](Document::save) it changes those.
    pub fn open_file_or_folder(&self, path: impl AsRef<Path>) -> Result<Document> {
        self.open_any(path)
    }

    pub(crate) fn open_folder(&self, folder: &Path) -> Result<Document> {
        let mut tree = Tree::of_folder(folder, usize::MAX, self)?;
        tree.leave_out_earlier_outputs(self);
        if tree.has(MANIFEST) {
            let document = self.pack_extracted(&mut tree, folder);
            self.note_left_out(&tree, folder, true);
            return document;
        }
        let files = tree.take_rest("").within(folder.display())?;
        self.note_left_out(&tree, folder, false);
        Ok(Document::of_folder(self, Archive::with_lumps(&PlainFolder, files), folder))
    }

    fn pack_extracted(&self, tree: &mut Tree, folder: &Path) -> Result<Document> {
        let mut packer = Packer::new(self, tree);
        let archive = packer.folder("", 0).within(folder.display())?;
        let mut document = Document::new(self, archive, label_of(folder));
        document.unresolved.losses = packer.losses;
        Ok(document)
    }

    fn pack_plain(
        &self,
        tree: &mut Tree,
        folder: &Path,
        container: &'static dyn Container,
    ) -> Result<Document> {
        let has_paths = container.capabilities().has_paths;
        let mut files = Archive::new(if has_paths { container } else { &PlainFolder });
        let (mut losses, wad) = (Vec::new(), Archive::new(container));
        let mut gather = || -> Result<()> {
            let mut found = self.unlisted_files(tree, "")?;
            if !has_paths {
                leave_top_folder(&mut found);
                let all = self.document(Archive::with_lumps(&PlainFolder, found.clone()), "");
                losses = take_out_rivals(self, &wad, &mut found, &Stack::of(&all))?;
            }
            let amendments = self.adopt(&wad, &mut found, &Properties::default())?;
            files.container().admit(&mut files, found, self.limits())?;
            apply_amendments(&mut files, amendments, self.limits())
        };
        gather().within(folder.display())?;
        let mut document = Document::new(self, files, label_of(folder));
        if !has_paths {
            let (archive, shortcomings) = flatten(&document, container, Folders::Any)?;
            document.replace_archive(archive);
            document.unresolved = shortcomings;
            document.unresolved.losses.extend(losses);
        }
        Ok(document)
    }

    /// Takes the files that are left below a folder of the tree, named as on any other system.
    fn unlisted_files(&self, tree: &mut Tree, prefix: &str) -> Result<Vec<Lump>> {
        let mut files = tree.take_rest(prefix)?;
        self.ensure_no_conflicts(&files)?;
        for file in files.iter_mut().filter(|file| !file.name.as_bytes().is_ascii()) {
            file.name = Name::from(&*composed(file.name.as_bytes()));
        }
        Ok(files)
    }

    fn note_left_out(&self, tree: &Tree, folder: &Path, with_hidden: bool) {
        let notes = tree.notes_of_left_out(with_hidden).into_iter();
        self.note_all(notes.map(|note| note.within(folder.display())));
    }

    /// Rebuilds the archive that was converted to these files, if its manifest is among them.
    /// What was added since stays in the tree.
    pub(crate) fn restore(&self, tree: &mut Tree) -> Result<Option<Restored>> {
        let path = format!("{PRIVATE}/{MANIFEST}");
        let Some(manifest) = tree.take(&path)? else { return Ok(None) };
        let mut packer = Packer { is_from_archive: true, ..Packer::new(self, tree) };
        let manifest = packer.manifest("", &manifest).within(path)?;
        forget_hidden_lumps(&manifest.lines, packer.tree);
        let archive = packer.listed("", manifest, 0)?;
        Ok(Some(Restored { archive, missing: packer.missing, strays: packer.losses }))
    }
}

pub(crate) struct Restored {
    pub(crate) archive: Archive,
    /// The files that were removed since.
    pub(crate) missing: Vec<String>,
    /// What was added to maps' files, and is left out.
    pub(crate) strays: Vec<Finding>,
}

/// Files are converted by their folder, which they must then be named from.
fn leave_top_folder(files: &mut [Lump]) {
    let top = paths::fold(&paths::outline(files).top_folder);
    for file in
        files.iter_mut().filter(|it| paths::fold(&it.name).as_bytes().starts_with(top.as_bytes()))
    {
        file.name = paths::below(&file.name, paths::depth_of(top.as_bytes()));
    }
}

/// A lump that another hid must not come back because that one was removed.
fn forget_hidden_lumps(lines: &[Line], tree: &mut Tree) {
    let files = lines.iter().filter_map(|line| match &line.source {
        Source::File(path) | Source::Map(path) => {
            Some((line.name.as_bytes().to_ascii_uppercase(), path))
        }
        _ => None,
    });
    let (hidden, visible): (Vec<_>, Vec<_>) =
        files.partition(|(_, path)| path.starts_with(PRIVATE));
    let removed: HashSet<_> =
        visible.into_iter().filter(|(_, path)| !tree.has(path)).map(|it| it.0).collect();
    hidden
        .iter()
        .filter(|(name, _)| removed.contains(name))
        .for_each(|(_, path)| tree.remove(path));
}

pub(super) struct Packer<'a, 't> {
    dispatcher: &'a Dispatcher,
    tree: &'t mut Tree,
    /// The files are a PK3's, so one that is gone was removed on purpose.
    is_from_archive: bool,
    missing: Vec<String>,
    /// What the files have and the archive lacks.
    losses: Vec<Finding>,
}

impl<'a, 't> Packer<'a, 't> {
    pub(super) fn new(dispatcher: &'a Dispatcher, tree: &'t mut Tree) -> Self {
        Self { dispatcher, tree, is_from_archive: false, missing: Vec::new(), losses: Vec::new() }
    }

    fn folder(&mut self, prefix: &str, depth: u64) -> Result<Archive> {
        let dispatcher = self.dispatcher;
        dispatcher.limits().check(Limit::Nesting, depth)?;
        let path = format!("{prefix}{MANIFEST}");
        let manifest = self
            .tree
            .take(&path)?
            .ok_or_else(|| Error::invalid(format_args!("there is no {path}")))?;
        let manifest = self.manifest(prefix, &manifest).within(&path)?;
        let memory = manifest.memory.clone();
        let mut archive = self.listed(prefix, manifest, depth)?;

        let has_paths = archive.capabilities().has_paths;
        if !has_paths {
            self.tree.leave_out_archives(prefix, dispatcher.registry());
        }
        let mut added = dispatcher.unlisted_files(self.tree, prefix)?;
        if !has_paths && !added.is_empty() {
            added.iter().try_for_each(ensure_not_in_map_folder)?;
            let scripts = Stack::of(&dispatcher.document(archive.clone(), ""));
            self.losses.extend(take_out_rivals(dispatcher, &archive, &mut added, &scripts)?);
        }
        let amendments = dispatcher.adopt(&archive, &mut added, &memory)?;
        archive.container().admit(&mut archive, added, dispatcher.limits())?;
        apply_amendments(&mut archive, amendments, dispatcher.limits())?;
        Ok(archive)
    }

    pub(super) fn manifest(&mut self, prefix: &str, data: &Data) -> Result<Manifest> {
        self.dispatcher.limits().check(Limit::LumpSize, data.len())?;
        let tree = Mutex::new(&mut *self.tree);
        let load = |path: &str| {
            tree.lock().unwrap_or_else(PoisonError::into_inner).require(&format!("{prefix}{path}"))
        };
        let (manifest, registry) =
            (Manifest::parse(&data.bytes()?, &load)?, self.dispatcher.registry());
        // That of a loose file names no container.
        if let Ok(container) = registry.get(&manifest.container) {
            check_layouts(&manifest, container.info())?;
        }
        self.dispatcher.note_all(check_memory(&manifest.memory, registry)?);
        Ok(manifest)
    }

    fn listed(&mut self, prefix: &str, manifest: Manifest, depth: u64) -> Result<Archive> {
        let dispatcher = self.dispatcher;
        let container =
            dispatcher.registry().get(&manifest.container)?.container().ok_or_else(|| {
                Error::invalid(format_args!("`{}` is not a kind of archive", manifest.container))
            })?;
        let mut archive = Archive::new(container);
        archive.properties = manifest.layout;
        archive.lumps.reserve_exact(manifest.lines.len());
        let editable = manifest.lines.iter().filter(|it| matches!(it.source, Source::Editable(_)));
        let mut imports = Vec::with_capacity(editable.count());
        let (mut missing, mut raw_files) = (Vec::new(), Vec::new());
        let manifest_path = format!("{prefix}{MANIFEST}");
        // The lumps of the latest map that no `part` line has passed yet.
        let mut parts = 0..0;
        for line in manifest.lines {
            let mut lump = Lump::empty(line.name);
            lump.properties = line.layout;
            let mut take = |path: &str| -> Result<Option<Data>> {
                let path = format!("{prefix}{path}");
                let data = self.tree.take(&path)?;
                missing.extend(data.is_none().then_some(path));
                Ok(data)
            };
            match line.source {
                Source::Empty => {}
                Source::File(path) => {
                    let Some(data) = take(&path)? else { continue };
                    raw_files.push(Lump::new(format!("{prefix}{path}"), data.clone()));
                    lump.data = data;
                }
                Source::Verbatim(path) => {
                    let Some(data) = take(&path)? else { continue };
                    lump.data = data;
                }
                Source::Map(path) => {
                    let lumps = take(&path)?.map(|data| self.map(&data, lump).within(&path));
                    let start = archive.lumps.len();
                    archive.lumps.extend(lumps.transpose()?.into_iter().flatten());
                    parts = start + 1..archive.lumps.len();
                    continue;
                }
                Source::Part => {
                    if let Some(at) = parts.clone().find(|&at| archive.lumps[at].name == lump.name)
                    {
                        (archive.lumps[at].properties, parts.start) = (lump.properties, at + 1);
                    }
                    continue;
                }
                Source::Archive(path) => {
                    let inner = self.folder(&format!("{prefix}{path}/"), depth + 1)?;
                    lump.data = inner.to_bytes().within(&path)?.into();
                }
                Source::Editable(source) => {
                    let path = format!("{prefix}{}", source.path);
                    let (index, place) = (archive.lumps.len(), (&*manifest_path, line.number));
                    match self.import(prefix, index, source, place).within(&lump.name)? {
                        Some(import) => imports.push(import),
                        None => missing.push(path),
                    }
                }
            }
            archive.lumps.push(lump);
        }
        if !self.is_from_archive {
            ensure_none_missing(&missing)?;
            dispatcher.ensure_no_conflicts(&raw_files)?;
        }
        drop(raw_files);
        self.missing.append(&mut missing);
        let amendments = dispatcher.import_all(&mut archive, &imports, &manifest.memory)?;
        apply_amendments(&mut archive, amendments, dispatcher.limits())?;
        Ok(archive)
    }

    /// `None` means that the input is missing.
    pub(super) fn import(
        &mut self,
        prefix: &str,
        index: usize,
        source: EditableSource,
        (manifest, line): (&str, usize),
    ) -> Result<Option<Import<'a>>> {
        let format = self.dispatcher.registry().get(&source.format)?;
        let path = format!("{prefix}{}", source.path);
        let input = match source.is_folder {
            true => Some(self.tree.take_listed_folder(&path)?)
                .filter(|files| !files.is_empty())
                .map(Input::Folder),
            false => self.tree.take(&path)?.map(Input::File),
        };
        let mut original = None;
        if let Some(kept) = source.original {
            original = self.tree.take(&format!("{prefix}{kept}"))?;
            if original.is_none() {
                let message = format!("{kept} is gone, so the lump is encoded anew");
                self.dispatcher.note(Finding::warning(message).within(&path));
            }
        }
        let (path, properties) = (path.into(), source.properties);
        let doubtful_line = undeclared(&properties, format.info()).next();
        let doubtful_line = doubtful_line.map(|_| format!("{manifest}: line {line}").into());
        Ok(input.map(|input| Import {
            index,
            format,
            path,
            input,
            properties,
            original,
            doubtful_line,
        }))
    }

    /// All the lumps of a map's file, under the name that the manifest gives the map.
    fn map(&mut self, data: &Data, marker: Lump) -> Result<Vec<Lump>> {
        let no_map = || Error::invalid("this file holds no map");
        let container = self.dispatcher.registry().container_of(data)?.ok_or_else(no_map)?;
        self.dispatcher.limits().check(Limit::LumpSize, data.len())?;
        let seekable = if data.is_packed() { data.load()? } else { data.clone() };
        let mut inner = container.read(&seekable, self.dispatcher.limits())?;
        if self.is_from_archive {
            self.losses.extend(keep_only_map(&mut inner).map(|stray| stray.within(&marker.name)));
        }
        let start = match inner.lumps.first() {
            Some(first) if first.name == marker.name => 0,
            _ => {
                let start = inner.outline().maps.first().ok_or_else(no_map)?.lumps.start;
                container.rename(&mut inner, start, marker.name)?;
                start
            }
        };
        let mut lumps: Vec<_> =
            inner.lumps.into_iter().map(|lump| Lump::new(lump.name, lump.data)).collect();
        lumps[start].properties = marker.properties;
        Ok(lumps)
    }
}

fn ensure_none_missing(missing: &[String]) -> Result<()> {
    const NAMED: usize = 10;
    let mut names: Vec<_> =
        missing.iter().take(NAMED).map(|path| Name::from(&**path).to_string()).collect();
    names.extend((missing.len() > NAMED).then(|| format!("and {} more", missing.len() - NAMED)));
    match missing {
        [] => Ok(()),
        _ => Err(Error::invalid(format_args!(
            "listed in {MANIFEST} and missing: {}",
            names.join(", ")
        ))
        .advise("restore each file, or delete its line")),
    }
}

/// The order of a map's lumps matters, and only the user knows where a new one goes.
fn ensure_not_in_map_folder(file: &Lump) -> Result<()> {
    let is_archive =
        file.name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(b"wad"));
    if Namespace::of_path(&file.name) == Namespace::Maps && !is_archive {
        let error = Error::invalid("only a map's WAD is picked up from maps/");
        let advice = format!("move the file away, or give it a line at its place in {MANIFEST}");
        return Err(error.advise(advice).within(&file.name));
    }
    Ok(())
}
