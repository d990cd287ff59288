//! Makes an archive smaller, with the same play.

use lumpkit_core::{Data, Finding, Limit, Result, ResultExt, WriteOptions};

use crate::{Document, Entry};

const HARDEST_LEVEL: u8 = 12;

impl Document {
    /// Packs each lump as tightly as its format [can](lumpkit_core::Format::shrink), in nested
    /// archives too. It gives the options to save it with, which are these made tighter.
    pub fn shrink(&mut self, mut options: WriteOptions) -> Result<WriteOptions> {
        options.compact = true;
        options.level.get_or_insert(HARDEST_LEVEL);
        self.detect_formats();
        let shrunk = self.map_entries(|it| shrink(it, &options).map_err(|error| it.locate(error)));
        let mut archive = self.archive().clone();
        for (lump, shrunk) in archive.lumps.iter_mut().zip(shrunk) {
            let (data, notes) = shrunk?;
            data.into_iter().for_each(|data| lump.data = data);
            self.dispatcher.note_all(notes.into_iter().map(|note| note.within(self.label())));
        }
        self.replace_archive(archive);
        Ok(options)
    }
}

fn shrink(entry: Entry<'_>, options: &WriteOptions) -> Result<(Option<Data>, Vec<Finding>)> {
    let limits = entry.document().dispatcher.limits();
    let is_readable = limits.check(Limit::LumpSize, entry.data().len()).is_ok();
    let Some(format) = entry.format()?.filter(|_| is_readable) else {
        return Ok((None, Vec::new()));
    };
    if let Some(mut inner) = entry.nested()? {
        let options = inner.shrink(options.clone())?;
        let mut out = std::io::Cursor::new(Vec::new());
        inner
            .archive()
            .container()
            .write(inner.archive(), &mut out, &options)
            .within(inner.label())?;
        let smaller = Some(out.into_inner()).filter(|it| (it.len() as u64) < entry.data().len());
        return Ok((smaller.map(Data::from), Vec::new()));
    }
    let context = entry.context();
    let smaller = format.format().shrink(&entry.read()?, &context)?.map(Data::from);
    Ok((smaller, context.into_notes().into_iter().map(|note| note.within(entry)).collect()))
}
