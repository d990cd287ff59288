//! One loose lump to its editable form and back.

use std::path::Path;

use lumpkit_core::{
    Data, Error, Handler, Lump, Properties, Result, ResultExt, Scope,
    json::{self, Json},
};

use super::{
    Destination, Existing, Export, Import, Input, MANIFEST, Tree,
    manifest::{Line, Source},
    names::safe,
    pack::Packer,
};
use crate::{Dispatcher, Entry, entry::codec_of, loose};

impl Entry<'_> {
    /// Writes the lump's editable form into a folder, and beside it `NAME.lumpkit.toml` with
    /// whatever else [`Dispatcher::encode`] needs to give the same lump back.
    pub fn decode_to(&self, folder: &Path, existing: Existing) -> Result<()> {
        let locate = |error| self.locate(error);
        self.codec().map_err(locate)?;
        let Some(format) = self.format().map_err(locate)? else { return Ok(()) };
        let destination = Destination::new(folder, existing)?;
        let put = |_, path: &str, data| destination.put(path, &data);
        let export = Export::new(self.document(), &put);

        let stem = safe(self.name().stem());
        let converted = export.convert(*self, format).map_err(locate)?;
        let (source, notes) = export.put_editable(*self, format, &stem, converted)?;
        self.document().dispatcher.note_all(notes);
        let line = Line::new(self.name().clone(), source, Properties::default());
        export.manifest(&format!("{stem}.{MANIFEST}"), &format!("{stem}-"), vec![line], false)?;
        destination.commit()
    }
}

impl Dispatcher {
    /// Makes a lump from its editable form: a file, a folder, or the JSON that `show` prints.
    ///
    /// `format` may be left out for what [`Entry::decode_to`] wrote.
    pub fn encode(&self, path: impl AsRef<Path>, format: Option<&str>) -> Result<Data> {
        let path = path.as_ref();
        let format = format.map(|id| self.registry().get(id)).transpose()?;
        let scope = self.scope.fork().with_file(path);
        if !path.is_dir()
            && let Some(lump) = self.encode_json(path, format, &scope).within(path.display())?
        {
            return Ok(lump);
        }
        let (import, memory) = self.find_import(path, format)?;
        let scope = scope.with_memory(memory.clone());
        let trial = scope.fork().with_memory(memory);
        let (lump, notes) =
            import.run(scope.context(), trial.context(), &Default::default(), self.registry());
        let lump = lump.within(path.display())?;
        self.note_all(notes.into_iter().chain(scope.notes()));
        if let Some(needed) = scope.amendments().first() {
            let message = format!("this lump would need a change to {}", needed.name);
            return Err(Error::lossy(message)
                .advise("add it to an archive instead")
                .within(path.display()));
        }
        Ok(lump)
    }

    /// `None` means that the file is not the JSON form of a value.
    fn encode_json(
        &self,
        path: &Path,
        format: Option<&Handler>,
        scope: &Scope,
    ) -> Result<Option<Data>> {
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            return Ok(None);
        }
        let mut value: Json = json::from_file(&std::fs::read(path)?)?;
        let shown_as = value.get("value").and(value.get("format")).and_then(Json::as_str);
        let format = match (format, shown_as) {
            (format, Some(id)) => {
                let format = format.map_or_else(|| self.registry().get(id), Ok)?;
                value = value["value"].take();
                format
            }
            (Some(format), None) if format.info().is_text => format,
            _ => return Ok(None),
        };
        Ok(Some(codec_of(format)?.encode_json(value, None, &scope.context())?.into()))
    }

    fn find_import<'a>(
        &'a self,
        path: &Path,
        format: Option<&'a Handler>,
    ) -> Result<(Import<'a>, Properties)> {
        let no_format = || {
            Error::invalid("the format is not known")
                .suggest("name it with {option format}")
                .within(path.display())
        };
        let name = loose::file_name(path);
        let (folder, sidecar) = match path.is_dir() {
            true => (path, None),
            false => {
                let sidecar = path.with_extension(MANIFEST);
                if !sidecar.exists() {
                    let file = Lump::new(name, Data::open(path)?);
                    return Ok((
                        Import::of_file(0, format.ok_or_else(no_format)?, &file),
                        <_>::default(),
                    ));
                }
                let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty());
                (parent.unwrap_or(Path::new(".")), Some(loose::file_name(&sidecar)))
            }
        };

        let mut tree = Tree::of_folder(folder, 1, self)?;
        let is_sidecar =
            |name: &&lumpkit_core::Name| name.to_text().ends_with(&format!(".{MANIFEST}"));
        let sidecars = sidecar
            .map_or_else(|| tree.visible().filter(is_sidecar).cloned().collect(), |one| vec![one]);
        let sidecar = match &sidecars[..] {
            [sidecar] => sidecar,
            [] => {
                let mut import =
                    Import::of_file(0, format.ok_or_else(no_format)?, &Lump::empty(name));
                import.input = Input::Folder(tree.take_rest("")?);
                return Ok((import, <_>::default()));
            }
            _ => {
                return Err(Error::invalid("several lumps were decoded here")
                    .advise("name one's file")
                    .within(path.display()));
            }
        };
        let data = tree.require(&sidecar.to_text())?;
        let mut packer = Packer::new(self, &mut tree);
        let mut manifest = packer.manifest("", &data).within(sidecar)?;
        let Some(Line { source: Source::Editable(mut source), number, .. }) = manifest.lines.pop()
        else {
            return Err(Error::invalid("it lists no file with a format").within(sidecar));
        };
        if let Some(format) = format.filter(|format| format.info().id != source.format) {
            let former = self.registry().get(&source.format).map_or(&[][..], |it| it.info().keys);
            let foreign = former.iter().filter(|key| !format.info().keys.contains(key));
            foreign.for_each(|key| source.properties.remove(key));
            (source.format, source.original) = (format.info().id.into(), None);
        }
        if !path.is_dir() {
            (source.path, source.is_folder) = (name.to_text().into(), false);
        }
        let missing =
            Error::invalid(format_args!("{} is listed and missing", source.path)).within(sidecar);
        Ok((
            packer.import("", 0, source, (&sidecar.to_text(), number))?.ok_or(missing)?,
            manifest.memory,
        ))
    }
}
