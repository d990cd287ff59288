//! Whether a file may go into an archive as it is.

use lumpkit_core::{
    Candidate, Confidence, Error, Handler, Limit, Lump, Namespace, Result, ResultExt,
};

use crate::{Document, NewFile};

pub(super) const RAW_ADVICE: &str = "to store it as it is, give {option raw}";

impl Document {
    /// Whether engines take nothing but pictures from a namespace of this archive.
    pub(super) fn holds_only_pictures(&self, namespace: Namespace) -> bool {
        self.archive().capabilities().is_for_classic_engines
            && matches!(namespace, Namespace::Sprites | Namespace::Flats | Namespace::Patches)
    }

    /// Whether a file is a lump of a format already. `lump` is the file in its place.
    pub(super) fn is_lump_of(
        &self,
        format: &Handler,
        lump: &Candidate<'_>,
        file: &NewFile,
    ) -> bool {
        let (registry, id) = (self.dispatcher.registry(), format.info().id);
        // A map's lumps are known by name alone, and would take any bytes.
        let alone = Candidate::at_path(&file.file_name, lump.len, lump.head);
        let is_signed_otherwise = (registry.explain(&alone).iter()).any(|(other, claim)| {
            claim.confidence == Confidence::Signature && other.info().id != id
        });
        if is_signed_otherwise || format.info().is_text {
            return !is_signed_otherwise && !lump.head.iter().take(4).any(|&byte| byte == 0);
        }
        let is_text = ["txt", "json"].iter().any(|extension| alone.has_extension(extension));
        !is_text && format.format().detect(lump).is_some() && self.decodes(format, file).is_ok()
    }

    fn decodes(&self, format: &Handler, file: &NewFile) -> Result<()> {
        let Some(codec) = format.codec() else { return Ok(()) };
        self.dispatcher.limits().check(Limit::LumpSize, file.data.len())?;
        codec.decode_any(&file.data.bytes()?, &self.scope().fork().context()).map(drop)
    }

    /// Refuses a file that was not converted, and that would be a broken lump.
    pub(super) fn ensure_may_stay(&self, lump: &Candidate<'_>, file: &NewFile) -> Result<()> {
        if file.raw || file.is_trusted || file.data.is_empty() {
            return Ok(());
        }
        self.dispatcher
            .ensure_no_conflict(&Lump::new(file.file_name.clone(), file.data.clone()))
            .within(&file.file_name)?;
        let claimed = self.dispatcher.registry().explain(lump).into_iter().next();
        let decoded = claimed.filter(|(it, _)| it.codec().is_some() && !it.info().is_text);
        let is_picture = |format: &Handler| {
            matches!(format.info().default_namespace(), Namespace::Graphics | Namespace::Flats)
        };
        let holds_pictures = self.holds_only_pictures(lump.namespace);
        let outcome = match decoded {
            Some((format, _)) if holds_pictures && is_picture(format) => self.decodes(format, file),
            _ if holds_pictures => Err(Error::invalid(format_args!(
                "the {} take a Doom picture or flat, or a PNG, BMP or GIF file",
                lump.namespace
            ))),
            Some((format, claim)) if claim.confidence >= Confidence::Named => {
                self.decodes(format, file).within(format_args!("as `{}`", format.info().id))
            }
            _ => Ok(()),
        };
        outcome.map_err(|error| error.suggest(RAW_ADVICE)).within(&file.file_name)
    }
}
