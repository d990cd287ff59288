//! Two conversions, there and back, as the editable form of a format that has no codec.

use lumpkit_core::{
    Candidate, Context, Conversion, Data, Editable, Error, Handler, Limit, Name, Registry, Result,
};

#[derive(Clone, Copy)]
pub(crate) struct RoundTrip<'r> {
    there: &'r Conversion,
    back: &'r Conversion,
    extension: &'static str,
}

impl<'r> RoundTrip<'r> {
    /// From a lump's format to the one with this id.
    pub(super) fn to(id: &str, own: &Handler, registry: &'r Registry) -> Option<Self> {
        Some(Self {
            there: registry.conversion(own.info().id, id)?,
            back: registry.conversion(id, own.info().id)?,
            extension: registry.get(id).ok()?.info().extension,
        })
    }

    /// From a lump's format to that of a file.
    pub(super) fn to_file(
        path: &Name,
        file: &[u8],
        own: &Handler,
        registry: &'r Registry,
    ) -> Result<Self> {
        let format = registry.detect(&Candidate::at_path(path, file.len() as u64, file));
        format.and_then(|format| Self::to(format.info().id, own, registry)).ok_or_else(|| {
            Error::invalid(format_args!("it is no file that converts to `{}`", own.info().id))
                .advise(AS_IT_IS)
        })
    }

    /// The file, and whether it gives the lump back.
    pub(super) fn export(self, lump: &[u8], context: &Context<'_>) -> Result<(Editable, bool)> {
        let file = run(self.there, lump, context)?;
        let is_exact = run(self.back, &file, context).is_ok_and(|again| again == lump);
        Ok((Editable::file(self.extension, file), is_exact))
    }

    /// The original, for as long as the file means what that does.
    pub(super) fn import(
        self,
        file: &[u8],
        original: Option<&Data>,
        [context, trial]: [&Context<'_>; 2],
    ) -> Result<Data> {
        let exported = original.and_then(|original| {
            context.limits().check(Limit::LumpSize, original.len()).ok()?;
            Some((original, run(self.there, &original.bytes().ok()?, trial).ok()?))
        });
        if let Some((original, _)) = exported.as_ref().filter(|(_, was)| was == file) {
            return Ok((*original).clone());
        }
        let lump = run(self.back, file, context).map_err(|error| error.advise(AS_IT_IS))?;
        let means_the_same = |was: &[u8]| run(self.back, was, trial).is_ok_and(|was| was == lump);
        let original = exported.filter(|(_, was)| means_the_same(was)).map(|it| it.0.clone());
        Ok(original.unwrap_or_else(|| lump.into()))
    }
}

const AS_IT_IS: &str =
    "to store it as it is, take `format` and `original` out of its line in the manifest";

fn run(conversion: &Conversion, bytes: &[u8], context: &Context<'_>) -> Result<Vec<u8>> {
    let misplaced = || Error::invalid(format_args!("it cannot be `{}` where it is", conversion.to));
    (conversion.convert)(bytes, context)?.ok_or_else(misplaced)
}
