//! Adds, replaces, removes, renames and moves lumps.

use std::{ops::Range, path::Path};

use lumpkit_core::{
    AnyCodec, Archive, Candidate, Context, Data, Error, Lump, Name, Namespace, Naming, Properties,
    Result, ResultExt, Role, json::Json, text::Printable,
};

use crate::{
    Document, Entry, Match,
    folder::{Import, apply_amendments},
    loose,
    select::extent,
};

/// A file on its way into an archive.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct NewFile {
    /// Its file name. The extension helps to choose a conversion.
    pub file_name: Name,
    /// Its content.
    pub data: Data,
    /// Takes the bytes as they are, where a PNG or WAV would be converted.
    pub raw: bool,
}

impl NewFile {
    /// Bytes under a file name.
    pub fn new(file_name: impl Into<Name>, data: impl Into<Data>) -> Self {
        Self { file_name: file_name.into(), data: data.into(), raw: false }
    }

    /// A file on disk.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::new(loose::file_name(path.as_ref()), Data::open(path)?.load()?))
    }
}

/// A place beside what a selector matches.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Anchor {
    /// Just before it.
    Before(String),
    /// Just after it.
    After(String),
}

/// Choices for [`Document::add`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct AddOptions {
    /// The lump's name, or its path in a PK3. Without it, the file's name is used.
    pub name: Option<String>,
    /// The namespace. Without it, that of the anchor or of the file's format is used.
    pub namespace: Option<Namespace>,
    /// The place. Without it, lumps go at the end of their namespace.
    pub anchor: Option<Anchor>,
    /// A selector for the nested archive to add to.
    pub inside: Option<String>,
}

impl Document {
    /// Adds files, with whatever markers they need. A WAD that holds a map is added as that map.
    pub fn add(&mut self, files: Vec<NewFile>, options: &AddOptions) -> Result<()> {
        if options.name.is_some() && files.len() > 1 {
            return Err(Error::invalid("one name cannot be given to several files"));
        }
        let mut route = Vec::new();
        if let Some(inside) = &options.inside {
            let (outer, index) = self.select_lump(inside)?;
            route = [outer, vec![index]].concat();
        }
        self.edit_at(&route, |outer| {
            let anchor = options.anchor.as_ref().map(|anchor| outer.locate(anchor)).transpose()?;
            let (route, at) = anchor.map_or((Vec::new(), None), |(route, at)| (route, Some(at)));
            outer.edit_at(&route, |document| document.add_here(files, options, at))
        })
    }

    fn add_here(
        &mut self,
        files: Vec<NewFile>,
        options: &AddOptions,
        at: Option<usize>,
    ) -> Result<()> {
        let (dispatcher, container) = (self.dispatcher.clone(), self.archive().container());
        let anchored_in =
            at.filter(|_| container.naming() == Naming::Short).map(|at| self.namespace_at(at));
        if let (Some(wanted), Some(found)) = (options.namespace, anchored_in)
            && wanted.in_wad() != found
            && found != Namespace::Global
        {
            let message = format!("that place is among the {found}, and not the {wanted}");
            return Err(Error::invalid(message).within(self.label()));
        }
        let anchored_in = anchored_in.filter(|&found| found != Namespace::Global);

        let (mut lumps, mut amendments) = (Vec::new(), Vec::new());
        for together in files.chunk_by(|one, next| one.raw == next.raw) {
            let path_of = |file| {
                self.path_for(file, options.name.as_deref(), options.namespace.or(anchored_in))
            };
            let named =
                together.iter().map(|file| Ok(Lump::new(path_of(file)?, file.data.clone())));
            let mut named = named.collect::<Result<Vec<_>>>().within(self.label())?;
            if !together[0].raw {
                let archive = with_amendments(self.archive(), &amendments, self)?;
                amendments.extend(dispatcher.adopt(
                    &archive,
                    &mut named,
                    &Properties::default(),
                )?);
            }
            lumps.append(&mut named);
        }

        self.edit(|archive| {
            let mut admitted = archive.clone();
            container.admit(&mut admitted, lumps.clone(), dispatcher.limits())?;
            match at {
                None => *archive = admitted,
                Some(at) => {
                    let mut alone = Archive::new(container);
                    alone.properties = archive.properties.clone();
                    container.admit(&mut alone, lumps, dispatcher.limits())?;
                    let places = alone.outline().places;
                    let is_needed =
                        |index: usize| anchored_in.is_none() || places[index].role != Role::Marker;
                    let new =
                        alone.lumps.into_iter().enumerate().filter(|(index, _)| is_needed(*index));
                    archive.lumps.splice(at..at, new.map(|(_, lump)| lump));
                }
            }
            apply_amendments(archive, amendments, dispatcher.limits())
        })
    }

    /// A new file's path by PK3 convention.
    fn path_for(
        &self,
        file: &NewFile,
        name: Option<&str>,
        namespace: Option<Namespace>,
    ) -> Result<Name> {
        let has_paths = self.archive().container().naming() == Naming::Paths;
        let extension = file.file_name.extension().unwrap_or(b"lmp");
        let file_name: Name = match name {
            Some(path) if has_paths && path.contains(['/', '.']) => path.into(),
            Some(name) if name.contains('/') => {
                return Err(Error::invalid("a lump's name has no folder").advise("use --namespace"));
            }
            Some(name) => [name.replace('\\', "^").as_bytes(), b".", extension].concat().into(),
            None => file.file_name.clone(),
        };
        if file_name.as_bytes().contains(&b'/') {
            return Ok(file_name);
        }
        let namespace = namespace.map_or_else(|| self.home_for(&file_name, &file.data), Ok)?;
        let folder = namespace.folder().map(|folder| format!("{folder}/")).unwrap_or_default();
        Ok([folder.as_bytes(), file_name.as_bytes()].concat().into())
    }

    fn home_for(&self, file_name: &Name, data: &Data) -> Result<Namespace> {
        let head = data.head(Candidate::HEAD_LEN)?;
        let candidate = Candidate::at_path(file_name, data.len(), &head);
        let Some(format) = self.dispatcher.registry().detect(&candidate) else {
            return Ok(Namespace::Global);
        };
        if let Some(container) = format.container() {
            let outline =
                container.read(data, self.dispatcher.limits()).within(file_name)?.outline();
            return Ok(if outline.maps.is_empty() { Namespace::Global } else { Namespace::Maps });
        }
        // A WAD has no folders for these, and its codecs know a global lump by name.
        let home = format.format().home_of(&candidate);
        Ok(if self.archive().container().naming() == Naming::Short { home.in_wad() } else { home })
    }

    /// Replaces a lump's content, converted to the lump's format. A map is replaced whole, by the
    /// first map of a WAD.
    pub fn replace(&mut self, selector: &str, file: &NewFile) -> Result<()> {
        let Match { route, lumps } = self.select_one(selector)?;
        self.edit_at(&route, |document| match lumps.len() {
            1 => document.replace_lump(lumps.start, file),
            _ => document.replace_map(lumps, file),
        })
    }

    fn replace_lump(&mut self, index: usize, file: &NewFile) -> Result<()> {
        let entry = self.entry(index);
        let Some(import) = import_over(entry, file).map_err(|error| entry.blame(error))? else {
            return self.store(index, file.data.clone(), Vec::new());
        };
        let mut archive = self.archive().clone();
        let amendments =
            self.dispatcher.import_all(&mut archive, &[import], &Properties::default())?;
        self.store(index, archive.lumps[index].data.clone(), amendments)
    }

    fn replace_map(&mut self, lumps: Range<usize>, file: &NewFile) -> Result<()> {
        let no_map = || Error::invalid("a map can be replaced only by a WAD that holds one");
        let read = || -> Result<Vec<Lump>> {
            let container =
                self.dispatcher.registry().container_of(&file.data)?.ok_or_else(no_map)?;
            let mut new = container.read(&file.data, self.dispatcher.limits())?;
            let map = new.outline().maps.first().ok_or_else(no_map)?.lumps.clone();
            container.rename(&mut new, map.start, self.entry(lumps.start).name().clone())?;
            Ok(new.lumps.drain(map).map(|lump| Lump::new(lump.name, lump.data)).collect())
        };
        let new = read().within(&file.file_name)?;
        self.edit(|archive| {
            archive.lumps.splice(lumps, new);
            Ok(())
        })
    }

    fn store(&mut self, index: usize, data: Data, amendments: Vec<Lump>) -> Result<()> {
        let limits = *self.dispatcher.limits();
        let is_loose = self.is_loose();
        self.edit(|archive| {
            if let (true, Some(needed)) = (is_loose, amendments.first()) {
                return Err(Error::lossy(format_args!(
                    "this would need a change to {}",
                    needed.name
                )));
            }
            archive.lumps[index].data = data;
            apply_amendments(archive, amendments, &limits)
        })
    }

    /// Sets one value of a decoded lump, or removes it. Each codec says what its keys are.
    pub fn set(
        &mut self,
        selector: &str,
        format: Option<&str>,
        key: &str,
        value: Option<&str>,
    ) -> Result<()> {
        let (route, index) = self.select_lump(selector)?;
        self.edit_at(&route, |document| {
            document.recode(index, format, |codec, lump, context| {
                codec.set_in_lump(lump, key, value, context)
            })
        })
    }

    /// Encodes an edited copy of a lump's [decoded value](Entry::decode) in its place.
    pub fn encode(&mut self, index: usize, value: Json) -> Result<()> {
        self.recode(index, None, |codec, lump, context| {
            codec.encode_json(value, Some(lump), context)
        })
    }

    fn recode(
        &mut self,
        index: usize,
        format: Option<&str>,
        change: impl FnOnce(&dyn AnyCodec, &[u8], &Context<'_>) -> Result<Vec<u8>>,
    ) -> Result<()> {
        let scope = self.scope().fork();
        let bytes = self.entry(index).with_format(format)?.with_codec_in(&scope, change)?;
        self.store(index, bytes.into(), scope.amendments())
    }

    /// Removes all that the selectors match, and gives the number of lumps.
    pub fn remove(&mut self, selectors: &[impl AsRef<str>]) -> Result<usize> {
        let found = self.select_all(selectors)?;
        let mut edited = self.clone();
        // From the end, so that the indices of the rest still hold.
        for together in found.chunk_by(|one, next| one.route == next.route).rev() {
            edited.edit_at(&together[0].route, |document| {
                document.edit(|archive| {
                    let mut is_kept = vec![true; archive.lumps.len()];
                    together.iter().for_each(|found| is_kept[found.lumps.clone()].fill(false));
                    let mut is_kept = is_kept.into_iter();
                    archive.lumps.retain(|_| is_kept.next().unwrap_or(true));
                    Ok(())
                })
            })?;
        }
        *self = edited;
        Ok(found.iter().map(|found| found.lumps.len()).sum())
    }

    /// Renames a lump or a map. In a PK3, a name with no `/` keeps the folder, and one with no
    /// dot keeps the extension too.
    pub fn rename(&mut self, selector: &str, name: &str) -> Result<()> {
        let Match { route, lumps } = self.select_one(selector)?;
        self.edit_at(&route, |document| {
            let entry = document.entry(lumps.start);
            let name = renamed(entry, name);
            let is_map_file = entry.has_path() && entry.place().namespace == Namespace::Maps;
            let mut renamed = document.clone();
            // A map's file and its marker carry one name.
            if let (true, Ok(Some(inner))) = (is_map_file, entry.nested())
                && let [map] = &inner.outline().maps[..]
            {
                let (marker, name) = (map.lumps.start, name.to_lump_name());
                renamed.edit_at(&[lumps.start], |inner| {
                    inner.edit(|map| map.container().rename(map, marker, name))
                })?;
            }
            renamed.edit(|archive| archive.container().rename(archive, lumps.start, name))?;
            *document = renamed;
            Ok(())
        })
    }

    /// Moves all that a selector matches to one place, in order. Maps move whole.
    pub fn move_to(&mut self, selector: &str, anchor: &Anchor) -> Result<()> {
        let found = self.select_all(&[selector])?;
        let (route, at) = self.locate(anchor)?;
        if found.iter().any(|found| found.route != route) {
            return Err(
                Error::invalid("lumps move only inside their own archive").within(self.label())
            );
        }
        self.edit_at(&route, |document| {
            let mut is_moved = vec![false; document.archive().lumps.len()];
            for Match { lumps, .. } in &found {
                let entry = document.entry(lumps.start);
                if entry.map().is_some() && entry.place().role != Role::MapMarker {
                    return Err(entry.blame(Error::invalid("a map moves only as a whole")));
                }
                is_moved[extent(entry)].fill(true);
            }
            document.edit(|archive| {
                let mut numbered: Vec<_> = archive.lumps.drain(..).enumerate().collect();
                numbered.sort_by_key(
                    |&(index, _)| if is_moved[index] { 1 } else { 2 * u8::from(index >= at) },
                );
                archive.lumps.extend(numbered.into_iter().map(|(_, lump)| lump));
                Ok(())
            })
        })
    }

    /// The route and index at which lumps go in.
    fn locate(&self, anchor: &Anchor) -> Result<(Vec<usize>, usize)> {
        let (Anchor::Before(selector) | Anchor::After(selector)) = anchor;
        let Match { route, lumps } = self.select_one(selector)?;
        let at = if matches!(anchor, Anchor::Before(_)) { lumps.start } else { lumps.end };
        let document = self.follow(&route)?;
        if let Some(map) =
            document.outline().maps.iter().find(|map| map.lumps.start < at && at < map.lumps.end)
        {
            let message =
                format!("the place beside `{}` is inside {}", Printable(selector), map.name);
            return Err(Error::invalid(message)
                .advise("go before or after the whole map")
                .within(document.label()));
        }
        Ok((route, at))
    }

    /// The namespace that a lump would be in at an index.
    fn namespace_at(&self, at: usize) -> Namespace {
        let mut probed = self.archive().clone();
        probed.lumps.insert(at, Lump::empty("PROBE"));
        probed.outline().places[at].namespace
    }
}

fn with_amendments(archive: &Archive, amendments: &[Lump], document: &Document) -> Result<Archive> {
    let mut archive = archive.clone();
    apply_amendments(&mut archive, amendments.to_vec(), document.dispatcher.limits())?;
    Ok(archive)
}

/// How a file becomes the format of the lump that it replaces. `None` takes it as it is.
fn import_over<'d>(entry: Entry<'d>, file: &NewFile) -> Result<Option<Import<'d>>> {
    if file.raw {
        return Ok(None);
    }
    let head = file.data.head(Candidate::HEAD_LEN)?;
    let mut candidate = entry.candidate(&head);
    (candidate.path, candidate.len) = (Some(&file.file_name), file.data.len());
    let old = entry.format()?;
    let own =
        old.filter(|old| old.codec().is_some_and(|codec| codec.adopt_file(&candidate).is_some()));
    let adopter = entry.document().dispatcher.registry().adopter(&candidate);
    let format = match old {
        _ if own.is_some() => own,
        // What is stored as PNG or WAV stays so.
        Some(old)
            if old.codec().is_none()
                && !entry.data().is_empty()
                && old.info().extension != "lmp" =>
        {
            None
        }
        None if entry.has_path() => None,
        _ => adopter,
    };
    let Some(format) = format else { return Ok(None) };
    let mut import = Import::of_file(
        entry.index(),
        format,
        &Lump::new(file.file_name.clone(), file.data.clone()),
    );
    // What an editor drops, such as a sprite's offsets, is kept from the old lump.
    if let Some(codec) = own.and_then(|own| own.codec())
        && let Ok(exported) = codec
            .export_lump(&entry.read()?, &entry.document().scope().fork().context_of(entry.index()))
    {
        import.properties = exported.properties;
    }
    Ok(Some(import))
}

pub(crate) fn renamed(entry: Entry<'_>, new: &str) -> Name {
    let old = entry.name();
    if !entry.has_path() {
        return new.to_ascii_uppercase().into();
    }
    if new.contains('/') {
        return new.trim_start_matches('/').into();
    }
    let folder_len =
        old.as_bytes().iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1);
    let mut path = [&old.as_bytes()[..folder_len], new.replace('\\', "^").as_bytes()].concat();
    if let (false, Some(extension)) = (new.contains('.'), old.extension()) {
        path.extend([b".", extension].concat());
    }
    path.into()
}
