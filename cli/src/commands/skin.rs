use std::path::PathBuf;

use anyhow::Result;
use lumpkit_core::ResultExt;
use lumpkit_dispatch::{Document, Staged};
use lumpkit_skindef::{Action, AnySkin, Game};

use super::conversion::TextOutput;
use crate::{app::App, args::Surroundings};

/// Convert or preview a player skin
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit skin convert sarge.wad -o skindef.txt")]
pub(crate) struct Skin {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Convert(Convert),
    Preview(Preview),
}

/// Turn a SKINDEF into an S_SKIN or the reverse, and list what that cannot hold
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit skin convert sarge.wad -o skindef.txt")]
struct Convert {
    #[command(flatten)]
    input: Input,
    /// The game that a SKINDEF is for: doom, heretic, hexen or strife
    #[arg(long, default_value_t)]
    game: Game,
    #[command(flatten)]
    output: TextOutput,
}

/// Write one animation as an animated PNG
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lumpkit skin preview sarge.wad --base doom2.wad --animation Running -o run.png"
)]
struct Preview {
    #[command(flatten)]
    input: Input,
    /// Idle, Running, Death or any other section of a SKINDEF
    #[arg(long, value_name = "NAME", default_value_t = Action::Idle)]
    animation: Action,
    /// The side to show, from 1 for the front to 8
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=8))]
    rotation: u8,
    /// The PNG file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    surroundings: Surroundings,
}

#[derive(clap::Args)]
struct Input {
    /// An archive, an extracted folder or a loose file
    file: PathBuf,
    /// The skin's name, where there are several
    #[arg(long, value_name = "NAME")]
    skin: Option<String>,
}

impl Input {
    fn open(&self, app: &App) -> Result<(Document, AnySkin)> {
        let document = app.dispatcher.open_file_or_folder(&self.file)?;
        let skins = match document.is_loose() {
            true => AnySkin::in_text(&document.entry(0).read()?),
            false => AnySkin::in_archive(document.archive()),
        };
        let skin = skins
            .and_then(|skins| AnySkin::choose(skins, self.skin.as_deref()))
            .within(document.label())?;
        Ok((document, skin))
    }
}

impl Skin {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        match self.command {
            Command::Convert(command) => command.run(app),
            Command::Preview(command) => command.run(app),
        }
    }
}

impl Convert {
    fn run(self, app: &mut App) -> Result<()> {
        let (document, skin) = self.input.open(app)?;
        let converted = skin.convert(self.game).within(document.label())?;
        self.output.write(app, &converted.value, &converted.losses)
    }
}

impl Preview {
    fn run(self, app: &mut App) -> Result<()> {
        if !self
            .output
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("png") || end.eq_ignore_ascii_case("apng"))
        {
            anyhow::bail!(
                "{}: a preview is an animated PNG, so end its name in .png",
                self.output.display()
            );
        }
        self.surroundings.load(app)?;
        let (document, skin) = self.input.open(app)?;
        let context = document.scope().context();
        let file = skin
            .animated()
            .and_then(|skin| skin.preview(self.animation, self.rotation, &context))
            .within(document.label())?;
        let notes = [context.into_notes(), document.scope().notes()].concat();
        notes.iter().for_each(|note| app.tell(note));
        Ok(Staged::bytes(&self.output, &file)?.commit()?)
    }
}
