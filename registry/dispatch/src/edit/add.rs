//! Adds files as lumps.

use lumpkit_core::{
    Archive, Candidate, Data, Error, Lump, Name, Namespace, Properties, Result, ResultExt, Role,
};

use super::dependents::{Meanings, provides};
use crate::{Anchor, Document, NewFile, folder::apply_amendments};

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
            at.filter(|_| !container.capabilities().has_paths).map(|at| self.namespace_at(at));
        if let (Some(wanted), Some(found)) = (options.namespace, anchored_in)
            && wanted.in_wad() != found
            && found != Namespace::Global
        {
            let message = format!("that place is among the {found}, and not the {wanted}");
            return Err(Error::invalid(message).within(self.label()));
        }
        let anchored_in = anchored_in.filter(|&found| found != Namespace::Global);

        let (mut lumps, mut amendments, mut hidden) = (Vec::new(), Vec::new(), Vec::new());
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
                for (lump, file) in named.iter().zip(together) {
                    hidden.extend(self.inspect_new(lump, file).within(self.label())?);
                }
            }
            lumps.append(&mut named);
        }

        let before = self.clone();
        let meanings = Meanings::before_changing(hidden.into_iter().map(|at| before.entry(at)))?;
        self.keeping_meanings(meanings, |it| it.insert(lumps, amendments, at, anchored_in))?;
        self.warn_of_repeated_maps(before.outline());
        Ok(())
    }

    /// Refuses a file that would be a broken lump. If other lumps look the new one up, it gives
    /// the index of the one that they looked up until now.
    fn inspect_new(&self, lump: &Lump, file: &NewFile) -> Result<Option<usize>> {
        let (head, has_paths) =
            (lump.data.head(Candidate::HEAD_LEN)?, self.archive().capabilities().has_paths);
        let mut candidate = Candidate::at_path(&lump.name, lump.data.len(), &head);
        candidate.path = candidate.path.filter(|_| has_paths);
        if lump.data.same_bytes(&file.data)? {
            self.ensure_may_stay(&candidate, file)?;
        }
        let is_provider = candidate.namespace == Namespace::Global
            && provides(self.dispatcher.registry().detect(&candidate));
        let outline = is_provider.then(|| self.scope().top()).flatten().map(|(_, outline)| outline);
        Ok(outline.and_then(|outline| outline.find(Namespace::Global, candidate.name)))
    }

    fn insert(
        &mut self,
        lumps: Vec<Lump>,
        amendments: Vec<Lump>,
        at: Option<usize>,
        anchored_in: Option<Namespace>,
    ) -> Result<()> {
        let (dispatcher, container) = (self.dispatcher.clone(), self.archive().container());
        self.edit(|archive| {
            let mut admitted = archive.clone();
            container.admit(&mut admitted, lumps.clone(), dispatcher.limits())?;
            match at {
                None => *archive = admitted,
                Some(at) => {
                    let mut alone = Archive::new(container);
                    alone.properties = archive.properties.clone();
                    container.admit(&mut alone, lumps, dispatcher.limits())?;
                    if container.capabilities().has_paths {
                        // These have the paths that suit the whole archive.
                        alone.lumps = admitted.lumps.split_off(archive.lumps.len());
                    }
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
        let has_paths = self.archive().capabilities().has_paths;
        let extension = file.file_name.extension().unwrap_or(b"lmp");
        let file_name: Name = match name {
            Some(path) if has_paths && path.contains(['/', '.']) => path.into(),
            Some(name) if name.contains('/') => {
                return Err(
                    Error::invalid("a lump's name has no folder").suggest("use {option namespace}")
                );
            }
            Some(name) => [name.replace('\\', "^").as_bytes(), b".", extension].concat().into(),
            None => file.file_name.clone(),
        };
        if file_name.as_bytes().contains(&b'/') {
            return Ok(file_name);
        }
        let namespace =
            namespace.map_or_else(|| self.default_namespace_for(&file_name, &file.data), Ok)?;
        let folder = namespace.folder().map(|folder| format!("{folder}/")).unwrap_or_default();
        Ok([folder.as_bytes(), file_name.as_bytes()].concat().into())
    }

    fn default_namespace_for(&self, file_name: &Name, data: &Data) -> Result<Namespace> {
        let head = data.head(Candidate::HEAD_LEN)?;
        let candidate = Candidate::at_path(file_name, data.len(), &head);
        let Some(format) = self.dispatcher.registry().detect(&candidate) else {
            return Ok(Namespace::Global);
        };
        if let Some(container) = format.container() {
            let outline =
                container.read(data, self.dispatcher.limits()).within(file_name)?.outline();
            // Engines read nothing but the one map from a file in `maps/`.
            let is_map = match (&outline.maps[..], self.archive().capabilities().has_paths) {
                ([only], true) => only.lumps.len() == outline.places.len(),
                (maps, has_paths) => !has_paths && !maps.is_empty(),
            };
            return Ok(if is_map { Namespace::Maps } else { Namespace::Global });
        }
        // A WAD has no folders for these, and its codecs know a global lump by name.
        let namespace = format.format().default_namespace_of(&candidate);
        Ok(if !self.archive().capabilities().has_paths { namespace.in_wad() } else { namespace })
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
