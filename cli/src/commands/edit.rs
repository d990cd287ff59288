use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use lumpkit_core::{Finding, Namespace, text::counted};
use lumpkit_dispatch::{AddOptions, Anchor, NewFile, Unsure};

use crate::{app::App, args::Surroundings, saving::InPlace, wildcards};

#[derive(clap::Args)]
#[group(multiple = false)]
struct Beside {
    /// Put them just before this lump or map
    #[arg(long, value_name = "SELECTOR")]
    before: Option<String>,
    /// Put them just after this lump or map
    #[arg(long, value_name = "SELECTOR")]
    after: Option<String>,
}

impl Beside {
    fn anchor(self) -> Option<Anchor> {
        self.before.map(Anchor::Before).or(self.after.map(Anchor::After))
    }
}

fn open(path: &PathBuf, raw: bool) -> Result<NewFile> {
    let mut file = NewFile::open(path)?;
    file.raw = raw;
    Ok(file)
}

/// Add files to an archive, converted to suit a WAD
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lumpkit add mod.wad art/BOSSA1.png --namespace sprites --palette doom2.wad"
)]
pub(crate) struct Add {
    /// The archive; it is made if it does not exist
    archive: PathBuf,
    /// The files to add
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The lump's name, or its path in a PK3 [default: the file's]
    #[arg(long)]
    name: Option<String>,
    /// Where they belong: sprites, flats, patches, textures, graphics, sounds, music, maps and so on
    #[arg(long, value_name = "NS")]
    namespace: Option<Namespace>,
    #[command(flatten)]
    beside: Beside,
    /// Add to this archive inside the archive
    #[arg(long, value_name = "SELECTOR")]
    inside: Option<String>,
    /// Put the file's one map in this slot, such as MAP07, with its music, title patch and textures
    #[arg(long, value_name = "MAP", conflicts_with_all = ["name", "namespace", "before", "after", "inside", "raw"])]
    slot: Option<String>,
    /// Replace the map that is in the slot
    #[arg(long, requires = "slot")]
    replace: bool,
    /// Take the bytes as they are
    #[arg(long)]
    raw: bool,
    #[command(flatten)]
    target: InPlace,
    #[command(flatten)]
    surroundings: Surroundings,
}

impl Add {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        self.surroundings.load(app)?;
        let paths = wildcards::expand(&self.files)?;
        let mut options = AddOptions::default();
        (options.name, options.namespace) = (self.name, self.namespace);
        (options.anchor, options.inside) = (self.beside.anchor(), self.inside);
        let is_new = !self.archive.exists();
        let mut document = if is_new {
            app.dispatcher.create(&self.archive)
        } else {
            app.dispatcher.open(&self.archive)
        }?;
        match (&self.slot, &paths[..]) {
            (Some(slot), [path]) => {
                document.add_map(&app.dispatcher.open(path)?, slot, self.replace)?
            }
            (Some(_), _) => bail!("a slot takes one map, so give one file"),
            (None, _) => {
                let files = paths.iter().map(|path| open(path, self.raw)).collect::<Result<_>>()?;
                document.add(files, &options)?;
            }
        }
        let written = self.target.output.as_ref().unwrap_or(&self.archive);
        let new = if is_new && *written == self.archive { "the new " } else { "" };
        let (files, archive) = (counted(paths.len(), "file"), written.display());
        let saved = self.target.save(app, document)?;
        saved.say_done(app, format_args!("added {files} to {new}{archive}"));
        Ok(())
    }
}

/// Replace a lump's content, converted to its format, or a whole map
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit replace mod.wad DSPISTOL shot.wav")]
pub(crate) struct Replace {
    /// An archive or a folder
    archive: PathBuf,
    /// The lump or map to replace
    selector: String,
    /// The file with the new content
    file: PathBuf,
    /// Take the bytes as they are
    #[arg(long)]
    raw: bool,
    #[command(flatten)]
    target: InPlace,
    #[command(flatten)]
    surroundings: Surroundings,
}

impl Replace {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        self.surroundings.load(app)?;
        let mut document = app.dispatcher.open(&self.archive)?;
        document.replace(&self.selector, &open(&self.file, self.raw)?)?;
        self.target.save(app, document).map(drop)
    }
}

/// Remove lumps or maps
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit remove mod.wad 'DEMO?' MAP31")]
pub(crate) struct Remove {
    /// An archive or a folder
    archive: PathBuf,
    /// The lumps or maps to remove
    #[arg(required = true, value_name = "SELECTOR")]
    selectors: Vec<String>,
    #[command(flatten)]
    target: InPlace,
}

impl Remove {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        let mut document = app.dispatcher.open(&self.archive)?;
        let count = document.remove(&self.selectors)?;
        let saved = self.target.save(app, document)?;
        saved.say_done(app, format_args!("removed {}", counted(count, "lump")));
        Ok(())
    }
}

/// Rename lumps or maps, and with --refs their uses too
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lumpkit rename mod.wad MAP01 MAP07\n  lumpkit rename mod.pk3 'TROO*' 'IMPX*' --refs"
)]
pub(crate) struct Rename {
    /// An archive or a folder
    archive: PathBuf,
    /// What to rename. With --refs it may be a texture, a class or a sound's name too
    selector: String,
    /// The new name. Its * and ? repeat what the selector's matched. In a PK3, the folder and extension stay unless you give new ones
    name: String,
    /// Rewrite each use of the old names, and list the strings that may be one
    #[arg(long)]
    refs: bool,
    #[command(flatten)]
    target: InPlace,
    #[command(flatten)]
    surroundings: Surroundings,
}

impl Rename {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        self.surroundings.load(app)?;
        let mut document = app.dispatcher.open(&self.archive)?;
        if !self.refs {
            document.rename(&self.selector, &self.name)?;
            return self.target.save(app, document).map(drop);
        }
        let done = document.rename_with_uses(&self.selector, &self.name)?;
        let saved = self.target.save(app, document)?;
        for Unsure { archive, name, line, text, .. } in &done.unsure {
            let line = line.map(|line| format!(":{line}")).unwrap_or_default();
            let finding = Finding::warning(format_args!(
                "`{text}` may mean an old name, and is left as it is"
            ));
            app.tell(&finding.within(format_args!("{archive}: {name}{line}")));
        }
        let (names, uses) = (counted(done.renamed, "name"), counted(done.rewritten, "use"));
        saved.say_done(app, format_args!("changed {names} and {uses}"));
        Ok(())
    }
}

/// Move lumps or maps to another place in the order
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit move mod.wad MAP07 --before MAP02")]
pub(crate) struct Move {
    /// The archive to reorder
    archive: PathBuf,
    /// The lumps or maps to move
    selector: String,
    #[command(flatten)]
    beside: Beside,
    #[command(flatten)]
    target: InPlace,
}

impl Move {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        let anchor = self.beside.anchor().context("say where, with --before or --after")?;
        let mut document = app.dispatcher.open(&self.archive)?;
        document.move_to(&self.selector, &anchor)?;
        self.target.save(app, document).map(drop)
    }
}
