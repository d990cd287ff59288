//! The arguments that say where an archive is written, and the writing.

use std::{
    collections::BTreeMap,
    fmt::Display,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use clap::Args;
use lumpkit_core::{Data, WriteOptions, text::counted};
use lumpkit_dispatch::{Document, Staged};

use crate::app::App;

/// Where a command that changes a file puts the result.
#[derive(Args)]
pub(crate) struct InPlace {
    /// Write here and leave the input alone; the extension chooses WAD or PK3
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
    /// Say what would be done, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl InPlace {
    pub(crate) fn write(&self, app: &mut App, document: Document) -> Result<Saved> {
        match &self.output {
            Some(output) => write(app, document, output, &Writing::plain(self.dry_run)),
            // With no file of its own it cannot be saved, and a dry run must say so too.
            None if self.dry_run && document.path().is_some() => {
                rehearse(app, &document, &WriteOptions::default())
            }
            None => Ok(app.watch(|| document.save()).map(|()| Saved::Quietly)?),
        }
    }

    /// Writes, and says so.
    pub(crate) fn save(&self, app: &mut App, document: Document) -> Result<Saved> {
        self.write(app, document).inspect(|saved| saved.report(app))
    }
}

/// What a write came to.
pub(crate) enum Saved {
    Quietly,
    /// With the line that tells of it.
    Written(String),
    /// A dry run, and the size that the file would have.
    Rehearsed(u64),
}

impl Saved {
    pub(crate) fn report(&self, app: &mut App) {
        match self {
            Self::Quietly => {}
            Self::Written(line) => app.say(line),
            Self::Rehearsed(size) => {
                app.say(format_args!("dry run: {size} bytes would be written"))
            }
        }
    }

    /// Says what was done, or in a dry run would have been.
    pub(crate) fn say_done(&self, app: &mut App, done: impl Display) {
        match self {
            Self::Rehearsed(_) => app.say(format_args!("dry run: would have {done}")),
            _ => app.say(done),
        }
    }
}

/// Where and how a command that makes an archive writes it.
#[derive(Args)]
pub(crate) struct NewArchive {
    /// The archive to write; the extension chooses WAD or PK3
    #[arg(short, long, value_name = "ARCHIVE")]
    pub(crate) output: PathBuf,
    #[command(flatten)]
    pub(crate) writing: Writing,
}

#[derive(Args)]
pub(crate) struct Writing {
    /// Compress a PK3 anew, from 0 (stored) to 12
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=12))]
    level: Option<u8>,
    /// Drop dead space, and store equal lumps of a WAD once
    #[arg(long)]
    compact: bool,
    /// Make it as small as can be with the same play: pack pictures, maps and PNGs, and compress hard
    #[arg(long)]
    shrink: bool,
    /// Go on although the result lacks something or would load differently, and list that
    #[arg(long)]
    pub(crate) lossy: bool,
    /// Say what would be done, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Writing {
    fn plain(dry_run: bool) -> Self {
        Self { level: None, compact: false, shrink: false, lossy: false, dry_run }
    }
}

impl NewArchive {
    pub(crate) fn write(&self, app: &mut App, document: Document) -> Result<Saved> {
        write(app, document, &self.output, &self.writing)
    }

    /// Writes, and says so.
    pub(crate) fn save(&self, app: &mut App, document: Document) -> Result<()> {
        self.write(app, document).map(|saved| saved.report(app))
    }
}

/// Writes a document as the kind of archive that the path names, or else as the kind it is.
pub(crate) fn write(
    app: &mut App,
    mut document: Document,
    path: &Path,
    writing: &Writing,
) -> Result<Saved> {
    document.ensure_may_be_saved_as(path)?;
    document.convert_for(path, writing.lossy)?;
    let mut options = WriteOptions::default();
    (options.level, options.compact) = (writing.level, writing.compact);
    if writing.shrink {
        options = app.watch(|| document.shrink(options))?;
    }
    if writing.dry_run {
        return rehearse(app, &document, &options);
    }
    app.watch(|| document.save_as(path, &options))?;
    let lumps = counted(document.archive().lumps.len(), "lump");
    let saved = match document.is_loose() {
        true => Saved::Quietly,
        false => Saved::Written(format!("wrote {lumps} to {}", path.display())),
    };
    // The process is about to end, which frees thousands of lumps sooner than dropping them does.
    std::mem::forget(document);
    Ok(saved)
}

/// Writes the files that a script names, all or none.
pub(crate) fn write_files(files: &BTreeMap<PathBuf, Data>, writing: &Writing) -> Result<Saved> {
    ensure!(
        writing.level.is_none() && !writing.compact && !writing.shrink,
        "the script says how its files are written; run `lumpkit repack` on them afterwards"
    );
    if writing.dry_run {
        return Ok(Saved::Rehearsed(files.values().map(Data::len).sum()));
    }
    let stage = |(path, data): (&PathBuf, &Data)| Staged::write(path, |out| data.copy_to(out));
    Staged::commit_all(files.iter().map(stage).collect::<Result<_, _>>()?, Vec::new())?;
    let paths = Vec::from_iter(files.keys().map(|path| path.display().to_string()));
    Ok(Saved::Written(format!("wrote {}", paths.join(", "))))
}

fn rehearse(app: &mut App, document: &Document, options: &WriteOptions) -> Result<Saved> {
    Ok(Saved::Rehearsed(app.watch(|| document.measure(options))?))
}
