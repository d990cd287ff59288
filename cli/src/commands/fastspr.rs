use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, bail};
use lumpkit_core::{Codec, Context, json::json};
use lumpkit_dispatch::Staged;
use lumpkit_fsp2::{PlotWord, Pool, doom};

use crate::{
    app::App,
    args::{NewArchive, Surroundings},
    table,
};

/// Preview FastSpr sprites, resolve plot words, and convert to and from Doom sprites
#[derive(clap::Args)]
#[command(after_help = "`decode` and `encode` convert FastSpr files to PNG and back.

Example:
  lumpkit fastspr sheet Monsters -o monsters.png")]
pub(crate) struct FastSpr {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    Resolve(Resolve),
    Sheet(Sheet),
    Animate(Animate),
    ToDoom(ToDoom),
    FromDoom(FromDoom),
}

impl FastSpr {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        match self.action {
            Action::Resolve(action) => action.run(app),
            Action::Sheet(action) => action.run(app),
            Action::Animate(action) => action.run(app),
            Action::ToDoom(action) => action.run(app),
            Action::FromDoom(action) => action.run(app),
        }
    }
}

#[derive(clap::Args)]
struct Source {
    /// A FastSpr file, or an archive with one
    file: PathBuf,
    /// The lump to take from an archive
    #[arg(long, value_name = "SELECTOR")]
    select: Option<String>,
}

impl Source {
    /// Does a job with the sprites, and passes on its notes.
    fn with<T>(
        &self,
        app: &App,
        job: impl FnOnce(&Pool, &Context<'_>) -> lumpkit_core::Result<T>,
    ) -> Result<T> {
        let document = app.dispatcher.open_any(&self.file)?;
        if self.select.is_none() && !document.is_loose() {
            bail!("{}: this is an archive; name its FastSpr lump with --select", document.label());
        }
        let (route, index) = document.select_lump(self.select.as_deref().unwrap_or("*"))?;
        let document = document.follow(&route)?;
        let entry = document.entry(index);
        let context = entry.context();
        let pool = entry.read().and_then(|file| Pool::read(&file, context.limits()));
        let result = pool.and_then(|pool| job(&pool, &context));
        context.into_notes().into_iter().for_each(|note| app.dispatcher.note(note));
        Ok(result.map_err(|error| entry.blame(error))?)
    }
}

fn save(app: &mut App, path: &Path, bytes: &[u8]) -> Result<()> {
    Staged::bytes(path, bytes)?.commit()?;
    app.say(format_args!("wrote {}", path.display()));
    Ok(())
}

/// Say which image a plot word shows
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit fastspr resolve Monsters '&04030007'")]
struct Resolve {
    #[command(flatten)]
    source: Source,
    /// Pool, frame number and sprite, as '&04030007' or 0x04030007
    word: PlotWord,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

impl Resolve {
    fn run(self, app: &mut App) -> Result<()> {
        let PlotWord { pool, frame_number, sprite } = self.word;
        let report = self.source.with(app, |sprites, _| {
            let (frame, image) = sprites.resolve(self.word)?;
            Ok(json!({
                "pool": pool,
                "sprite": sprite,
                "frame_number": frame_number,
                "frame": frame,
                "image": format!("{sprite}_{frame}"),
                "width": image.width(),
                "height": image.height(),
                "centre_x": image.left,
                "centre_y": image.top,
            }))
        })?;
        if self.json { app.json(&report) } else { Ok(table::value(&mut app.out, 0, &report)?) }
    }
}

/// Draw every frame on one labelled contact sheet
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit fastspr sheet Monsters -o monsters.png")]
struct Sheet {
    #[command(flatten)]
    source: Source,
    /// The PNG to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Sheet {
    fn run(self, app: &mut App) -> Result<()> {
        let png = self.source.with(app, |pool, context| pool.to_contact_sheet(context.limits()))?;
        save(app, &self.output, &png)
    }
}

/// Write a sprite as an animated PNG, in playback order
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit fastspr animate Monsters --sprite 7 -o walk.png")]
struct Animate {
    #[command(flatten)]
    source: Source,
    /// The sprite's number
    #[arg(long, value_name = "N")]
    sprite: u16,
    /// How long each step is shown, in milliseconds
    #[arg(long, value_name = "MS", default_value_t = 100)]
    delay: u16,
    /// The PNG to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Animate {
    fn run(self, app: &mut App) -> Result<()> {
        let delay = Duration::from_millis(self.delay.into());
        let png = self.source.with(app, |pool, context| {
            pool.sprite(self.sprite)?.to_animation(delay, context.limits())
        })?;
        save(app, &self.output, &png)
    }
}

/// Make a new archive of Doom sprite lumps from FastSpr frames
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    lumpkit fastspr to-doom Monsters --sprite 1,2 --name BLOB --palette doom2.wad -o blob.wad")]
struct ToDoom {
    #[command(flatten)]
    source: Source,
    /// The sprites whose frames become frames A, B and so on
    #[arg(long, value_name = "N,...", value_delimiter = ',', required = true)]
    sprite: Vec<u16>,
    /// The Doom sprite's four letters
    #[arg(long)]
    name: String,
    #[command(flatten)]
    target: NewArchive,
    #[command(flatten)]
    surroundings: Surroundings,
}

impl ToDoom {
    fn run(self, app: &mut App) -> Result<()> {
        self.surroundings.load(app)?;
        let lumps = self
            .source
            .with(app, |pool, context| doom::to_lumps(pool, &self.sprite, &self.name, context))?;
        let mut document = app.dispatcher.create(&self.target.output)?;
        let limits = app.dispatcher.limits();
        document.edit(|archive| archive.container().admit(archive, lumps, limits))?;
        self.target.save(app, document)
    }
}

/// Make an FSP2 file from the frames of Doom sprites
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit fastspr from-doom doom2.wad TROO --frames ABCD -o Imp")]
struct FromDoom {
    archive: PathBuf,
    /// Each Doom sprite's four letters; they become sprites 0, 1 and so on
    #[arg(required = true)]
    name: Vec<String>,
    /// The frames to take, in this order [default: all]
    #[arg(long, value_name = "LETTERS")]
    frames: Option<String>,
    /// The side to take of frames that have several; 1 is the front
    #[arg(long, value_name = "N", default_value_t = 1)]
    rotation: u8,
    /// Compress the file
    #[arg(long)]
    hammer: bool,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    surroundings: Surroundings,
}

impl FromDoom {
    fn run(self, app: &mut App) -> Result<()> {
        self.surroundings.load(app)?;
        let document = app.dispatcher.open(&self.archive)?;
        let context = document.scope().context();
        let convert = |(number, name): (u16, &String)| {
            Ok((number, doom::from_lumps(name, self.frames.as_deref(), self.rotation, &context)?))
        };
        let pool: lumpkit_core::Result<Pool> =
            (0..=u16::MAX).zip(&self.name).map(convert).collect();
        let mut pool = pool.map_err(|error| error.within(document.label()))?;
        pool.hammer = self.hammer;
        let file = lumpkit_fsp2::FastSpr::Fsp2.encode(&pool, &context)?;
        context.into_notes().into_iter().for_each(|note| app.dispatcher.note(note));
        save(app, &self.output, &file)
    }
}
