//! Turns editable files into lumps, in the order that their dependencies need.

use std::collections::BTreeMap;

use lumpkit_core::{
    Archive, Candidate, Content, Context, Data, Editable, Finding, Handler, Limit, Limits, Lump,
    Name, Namespace, Properties, Registry, Result, ResultExt, Scope, ShortName, Stage,
    load::Loaded,
    text::{self, Printable},
};
use rayon::prelude::*;

use super::{
    manifest::OWN_KEYS,
    manifest_keys::{undeclared, unknown_key},
    round_trip::RoundTrip,
    spill::Spill,
};
use crate::{Dispatcher, entry::codec_of, loose::Loose};

/// One lump that is to be made from an editable form.
pub(crate) struct Import<'r> {
    /// Where the result goes in the archive.
    pub(crate) index: usize,
    pub(crate) format: &'r Handler,
    /// What messages call the input.
    pub(crate) path: Name,
    pub(crate) input: Input,
    pub(crate) properties: Properties,
    /// The lump that it replaces, which is used instead for as long as the input means the same.
    pub(crate) original: Option<Data>,
    /// The manifest and its line, if that has keys which the format does not declare.
    pub(crate) doubtful_line: Option<Box<str>>,
}

pub(crate) enum Input {
    File(Data),
    Folder(Vec<Lump>),
}

impl<'r> Import<'r> {
    pub(crate) fn of_file(index: usize, format: &'r Handler, file: &Lump) -> Self {
        let (path, input) = (file.name.clone(), Input::File(file.data.clone()));
        Self {
            index,
            format,
            path,
            input,
            properties: Properties::default(),
            original: None,
            doubtful_line: None,
        }
    }

    fn size(&self) -> u64 {
        match &self.input {
            Input::File(data) => data.len(),
            Input::Folder(files) => files.iter().map(|file| file.data.len()).sum(),
        }
    }

    fn editable(&self, limits: &Limits) -> Result<Editable> {
        limits.check(Limit::LumpSize, self.size())?;
        let mut editable = match &self.input {
            Input::File(data) => {
                let extension = String::from_utf8_lossy(self.path.extension().unwrap_or_default());
                Editable::file(&extension, data.bytes()?.into_owned())
            }
            Input::Folder(files) => {
                let read =
                    |file: &Lump| Ok((file.name.to_text().into(), file.data.bytes()?.into()));
                Editable::folder(files.iter().map(read).collect::<Result<BTreeMap<_, _>>>()?)
            }
        };
        editable.properties = self.properties.clone();
        Ok(editable)
    }

    /// `trial` is for work whose notes and amendments must not count.
    pub(super) fn run(
        &self,
        context: Context<'_>,
        trial: Context<'_>,
        spill: &Spill,
        registry: &Registry,
    ) -> (Result<Data>, Vec<Finding>) {
        let [context, trial] = [context, trial].map(|it| it.replacing(self.original.clone()));
        let data = match self.format.codec() {
            Some(_) => self.encode(&context, &trial, spill),
            None => self.convert_back([&context, &trial], registry),
        };
        (data, context.into_notes())
    }

    fn convert_back(&self, contexts: [&Context<'_>; 2], registry: &Registry) -> Result<Data> {
        let editable = self.editable(contexts[0].limits())?;
        if let Some((line, key)) =
            self.doubtful_line.as_ref().zip(undeclared(&self.properties, self.format.info()).next())
        {
            return Err(unknown_key(key, "a converted lump", OWN_KEYS).within(line));
        }
        let file = editable.bytes()?;
        let trip = RoundTrip::to_file(&self.path, file, self.format, registry)?;
        trip.import(file, self.original.as_ref(), contexts)
    }

    fn encode(&self, context: &Context<'_>, trial: &Context<'_>, spill: &Spill) -> Result<Data> {
        let (codec, editable) = (codec_of(self.format)?, self.editable(context.limits())?);
        match &editable.content {
            Content::File { bytes, .. } => text::ensure_no_conflict(bytes)?,
            Content::Folder(files) => files.iter().try_for_each(|(name, bytes)| {
                text::ensure_no_conflict(bytes).within(Printable(name))
            })?,
        }
        let bytes = codec.import_lump(&editable, context)?;
        if let Some(line) = &self.doubtful_line {
            self.ensure_keys_count(&editable, &bytes, trial).within(line)?;
        }
        if self.size() == 0 {
            context.note("the file is empty, as a failed save leaves one");
        }
        let as_extracted = |original: &Data| -> Result<Vec<u8>> {
            context.limits().check(Limit::LumpSize, original.len())?;
            codec.import_lump(&codec.export_lump(&original.bytes()?, trial)?, trial)
        };
        let is_unchanged = |original: &&Data| as_extracted(original).is_ok_and(|was| was == bytes);
        Ok(self
            .original
            .as_ref()
            .filter(is_unchanged)
            .cloned()
            .unwrap_or_else(|| spill.keep(bytes)))
    }

    /// A plugin's codec need not declare a key, if it exports it or the result depends on it.
    fn ensure_keys_count(
        &self,
        editable: &Editable,
        lump: &[u8],
        trial: &Context<'_>,
    ) -> Result<()> {
        let (codec, info) = (codec_of(self.format)?, self.format.info());
        let exported = codec.export_lump(lump, trial).map(|it| it.properties).unwrap_or_default();
        let is_idle = |key: &&str| {
            let mut without = editable.clone();
            without.properties.remove(key);
            codec.import_lump(&without, trial).is_ok_and(|again| again == lump)
        };
        let mut unexported =
            undeclared(&self.properties, info).filter(|key| exported.get(key).is_none());
        let known = info.keys.iter().copied().chain(OWN_KEYS);
        let owner = format!("the format `{}`", info.id);
        unexported.find(is_idle).map_or(Ok(()), |key| Err(unknown_key(key, &owner, known)))
    }
}

impl Dispatcher {
    /// Fills in the data of imported lumps, and gives the other lumps that codecs amended.
    pub(crate) fn import_all(
        &self,
        archive: &mut Archive,
        imports: &[Import<'_>],
        memory: &Properties,
    ) -> Result<Vec<Lump>> {
        let scope_of = |archive: &Archive| {
            self.scope.fork().with_archive(archive.clone()).with_memory(memory.clone())
        };
        let of_stage = |stage| {
            imports.iter().filter(|import| import.format.info().stage == stage).collect::<Vec<_>>()
        };
        self.progress().begin(imports.iter().map(Import::size).sum());

        let providers = of_stage(Stage::Provides);
        if !providers.is_empty() {
            self.import_together(archive, &providers, &scope_of(archive))?;
        }
        let scope = scope_of(archive);
        for import in of_stage(Stage::Amends) {
            self.import_together(archive, &[import], &scope)?;
        }
        self.import_together(archive, &of_stage(Stage::Ordinary), &scope)?;
        self.note_all(scope.notes());
        Ok(scope.amendments())
    }

    /// Every failure is reported, so that one run shows all that is wrong with a folder.
    fn import_together(
        &self,
        archive: &mut Archive,
        imports: &[&Import<'_>],
        scope: &Scope,
    ) -> Result<()> {
        let trial = scope.fork().with_memory(scope.memory());
        let spill = Spill::for_input(imports.iter().map(|import| import.size()).sum());
        let run = |import: &&Import<'_>| {
            let (data, notes) = import.run(
                scope.context_of(import.index),
                trial.context_of(import.index),
                &spill,
                self.registry(),
            );
            self.progress().advance(import.size());
            (data.within(&import.path), notes)
        };
        let mut failure = None;
        for (import, (data, notes)) in
            imports.iter().zip(imports.par_iter().map(run).collect::<Vec<_>>())
        {
            self.note_all(notes.into_iter().map(|note| note.within(&import.path)));
            match data {
                Ok(data) => archive.lumps[import.index].data = data,
                Err(error) => self.note_all(failure.replace(error).map(Finding::from)),
            }
        }
        failure.map_or(Ok(()), Err)
    }

    /// Refuses a file that is taken as it is, if it is a text with conflict markers.
    pub(crate) fn ensure_no_conflict(&self, file: &Lump) -> Result<()> {
        /// As much as git looks at to tell text from binary.
        const HEAD_LEN: usize = 8000;
        let extension = file.name.extension().unwrap_or_default();
        let mut binary = self.registry().handlers().map(Handler::info).filter(|it| !it.is_text);
        if binary.any(|it| extension.eq_ignore_ascii_case(it.extension.as_bytes()))
            || self.limits().check(Limit::LumpSize, file.data.len()).is_err()
        {
            return Ok(());
        }
        // Whatever needs the bytes reports a file that cannot be read.
        let whole = match file.data.head(HEAD_LEN) {
            Ok(head) if head.len() < HEAD_LEN => Some(head),
            Ok(head) if !head.contains(&0) => file.data.bytes().ok(),
            _ => None,
        };
        whole.map_or(Ok(()), |text| text::ensure_no_conflict(&text))
    }

    pub(crate) fn ensure_no_conflicts(&self, files: &[Lump]) -> Result<()> {
        let first = files
            .par_iter()
            .find_map_first(|file| self.ensure_no_conflict(file).within(&file.name).err());
        first.map_or(Ok(()), Err)
    }

    /// Converts the files, named by PK3 convention, that a WAD cannot take as they are, and gives
    /// the lumps that this amended.
    pub(crate) fn adopt(
        &self,
        archive: &Archive,
        files: &mut Vec<Lump>,
        memory: &Properties,
    ) -> Result<Vec<Lump>> {
        match archive.capabilities().is_for_classic_engines && !files.is_empty() {
            true => self.import_files(archive, files, memory),
            false => Ok(Vec::new()),
        }
    }

    /// Imports each file that a codec takes for its editable form.
    pub(crate) fn import_files(
        &self,
        archive: &Archive,
        files: &mut Vec<Lump>,
        memory: &Properties,
    ) -> Result<Vec<Lump>> {
        let import_of = |(index, file): (usize, &Lump)| -> Result<_> {
            let head = file.data.head(Candidate::HEAD_LEN).within(&file.name)?;
            let format =
                self.registry().adopter(&Candidate::at_path(&file.name, file.data.len(), &head));
            Ok(format.map(|format| Import::of_file(index, format, file)))
        };
        let imports: Vec<_> = files.par_iter().enumerate().map(import_of).collect();
        let imports: Vec<_> =
            imports.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
        let mut added = Archive::with_lumps(&Loose, std::mem::take(files));
        let amendments =
            self.with_base(archive.clone()).import_all(&mut added, &imports, memory)?;
        *files = added.lumps;
        Ok(amendments)
    }
}

/// Puts amended lumps in place of those that an engine would take, or adds them.
pub(crate) fn apply_amendments(
    archive: &mut Archive,
    amendments: Vec<Lump>,
    limits: &Limits,
) -> Result<()> {
    for lump in amendments {
        let loaded = Loaded::of_archive(archive)?;
        match loaded
            .find(Namespace::Global, ShortName::new(&lump.name))
            .map(|it| it.visible().index)
        {
            Some(index) => archive.lumps[index].data = lump.data,
            None => {
                let file = Lump::new([lump.name.as_bytes(), b".lmp"].concat(), lump.data);
                archive.container().admit(archive, vec![file], limits)?;
            }
        }
    }
    Ok(())
}
