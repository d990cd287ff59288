use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use lumpkit_core::{
    Archive, Finding, Limits, MapFormat, ResultExt,
    json::{Json, json},
    text::counted,
};
use lumpkit_dispatch::Document;
use lumpkit_map::{Action, Special};
use lumpkit_specials::{Slot, Trigger};
use lumpkit_triggers::{BakeOptions, ConvertOptions, Edit, Game, Layout, Listed, Listing, Pick};

use crate::{
    app::App,
    args::{InPlace, NewArchive},
    table,
};

const SOURCE_FORMAT: &str =
    "engines do not read special tables; `lumpkit things bake` makes the archive to play";

/// Convert maps to special tables, give things specials, and bake them for play
#[derive(clap::Args)]
#[command(after_help = "Example:
  lumpkit things convert mod.wad
  lumpkit things set mod.wad --map MAP01 --index 4 --on pain --special Door_Open --args 1,16
  lumpkit things bake mod.wad -o play.wad")]
pub(crate) struct Things {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Convert(Convert),
    List(List),
    Set(Set),
    Clear(Clear),
    Bake(Bake),
}

impl Things {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        match self.command {
            Command::Convert(command) => command.run(app),
            Command::List(command) => command.run(app),
            Command::Set(command) => command.run(app),
            Command::Clear(command) => command.run(app),
            Command::Bake(command) => command.run(app),
        }
    }
}

/// Convert Doom-format and Hexen-format maps to special tables, or back to Hexen format
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit things convert mod.wad --map MAP01 -o source.wad")]
struct Convert {
    /// A WAD, or a PK3 that holds WADs
    archive: PathBuf,
    /// What to make: specials or hexen
    #[arg(long, value_name = "LAYOUT", default_value = "specials")]
    to: Layout,
    /// Only this map; may be repeated
    #[arg(long = "map", value_name = "NAME")]
    maps: Vec<String>,
    /// Whose line types Doom-format maps use: doom, heretic, hexen or strife [default: doom,
    /// unless the map looks like another game's]
    #[arg(long)]
    game: Option<Game>,
    /// Leave a map that cannot be converted alone, and convert the others
    #[arg(long)]
    keep_going: bool,
    /// Drop what the new format cannot hold, instead of stopping
    #[arg(long)]
    lossy: bool,
    #[command(flatten)]
    target: InPlace,
}

impl Convert {
    fn run(self, app: &mut App) -> Result<()> {
        let mut options = ConvertOptions::default();
        (options.to, options.maps, options.game) = (self.to, self.maps, self.game);
        // Going on finds every obstacle, whether or not the result is then written.
        (options.keep_going, options.lossy) = (true, self.lossy);
        let (document, done) = change(app, &self.archive, |archive, limits| {
            options.limits = *limits;
            lumpkit_triggers::convert(archive, &options)
        })?;
        tell(app, &document, done.findings);
        if done.failed > 0 && !self.keep_going {
            bail!(
                "{}: {} cannot be converted, so nothing is written; --keep-going converts the \
                 others, and --lossy drops what does not fit",
                document.label(),
                counted(done.failed, "map")
            );
        }
        for map in &done.converted {
            let result = match self.to {
                Layout::Hexen => "no tables".into(),
                _ => counted(map.tables, "table"),
            };
            let (name, from, things) = (&map.map, map.from, counted(map.things, "thing"));
            self.target
                .report(app, format!("converted {name} from {from} format: {things}, {result}"));
        }
        match (done.converted.len(), done.unchanged, done.failed + done.skipped) {
            (0, 0, 0) => app.say(format_args!("{} has no maps", document.label())),
            (0, same, 0) => app.say(format_args!("{} already converted", counted(same, "map"))),
            (_, _, 0) => {}
            (_, _, left) => {
                app.say(format_args!("{} left alone", counted(left, "map")));
                app.mark_findings();
            }
        }
        if self.to == Layout::Specials && !done.converted.is_empty() {
            app.tell(&Finding::note(SOURCE_FORMAT));
        }
        self.target.save(app, document)
    }
}

/// List things with their specials
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit things list mod.wad --map MAP01")]
struct List {
    /// A WAD, or a PK3 that holds WADs
    archive: PathBuf,
    /// Only this map; may be repeated
    #[arg(long = "map", value_name = "NAME")]
    maps: Vec<String>,
    /// Print one JSON object a thing
    #[arg(long)]
    json: bool,
}

impl List {
    fn run(self, app: &mut App) -> Result<()> {
        let document = app.dispatcher.open(&self.archive)?;
        let listings =
            lumpkit_triggers::list(document.archive(), &self.maps, app.dispatcher.limits())
                .within(document.label())?;
        for Listing { map, format, things, .. } in listings {
            match things.within(document.label()) {
                Ok(things) if self.json => things
                    .iter()
                    .enumerate()
                    .try_for_each(|(index, it)| app.json(&to_json(&map, format, index, it)))?,
                Ok(things) => {
                    let count = counted(things.len(), "thing");
                    app.line(format_args!("{map}: {format} format, {count}"))?;
                    let header = "index type class tid x y z angle flags specials".split(' ');
                    let header = header.map(String::from).collect();
                    let rows = [header].into_iter().chain(things.iter().enumerate().map(row));
                    table::columns(&mut app.out, 2, rows.collect())?;
                }
                Err(error) if format == MapFormat::Udmf => {
                    app.tell(&error.into());
                    app.mark_findings();
                }
                Err(error) => app.fail(&error.into()),
            }
        }
        Ok(())
    }
}

fn row((index, listed @ Listed { thing, table, .. }): (usize, &Listed)) -> Vec<String> {
    let describe = |(trigger, slot): (Trigger, Slot)| match slot.action.special.0 {
        0 if trigger == Trigger::Death => format!("args: {:?}", slot.action.args),
        _ => format!("{trigger}: {slot}"),
    };
    let class = listed.doom_class().unwrap_or_default();
    let mut row =
        vec![index.to_string(), thing.kind.to_string(), class.into(), thing.tid.to_string()];
    row.extend([thing.x, thing.y, thing.z, thing.angle].map(|number| number.to_string()));
    row.push(format!("{:#06x}", thing.flags));
    row.push(table.slots().map(describe).collect::<Vec<_>>().join("; "));
    row
}

pub(super) fn to_json(map: &str, format: MapFormat, index: usize, listed: &Listed) -> Json {
    let Listed { thing, table, .. } = listed;
    let slot = |(trigger, Slot { action, target }): (Trigger, Slot)| {
        let Action { special, args } = action;
        let fields =
            json!({"special": special, "name": special.name(), "args": args, "target": target});
        (trigger.to_string(), fields)
    };
    json!({
        "map": map,
        "format": format.to_string().to_lowercase(),
        "index": index,
        "type": thing.kind,
        "class": listed.doom_class(),
        "tid": thing.tid,
        "x": thing.x,
        "y": thing.y,
        "z": thing.z,
        "angle": thing.angle,
        "flags": thing.flags,
        "table": (format == MapFormat::Extended).then_some(thing.table),
        "specials": table.slots().map(slot).collect::<Json>(),
    })
}

/// Give things a special for one trigger
#[derive(clap::Args)]
#[command(after_help = "Example:
  lumpkit things set mod.wad --map MAP01 --type 3001 --on pain --special Door_Open --args 1,16")]
struct Set {
    #[command(flatten)]
    choice: Choice,
    /// spawn, see, melee, missile, pain, death (which is also pickup) or use
    #[arg(long, value_name = "TRIGGER")]
    on: Trigger,
    /// The special, by number or by a name such as Door_Open
    #[arg(long, value_name = "N|NAME")]
    special: Special,
    /// Up to five arguments, each from 0 to 255
    #[arg(long, value_name = "A,B,…", value_delimiter = ',', value_parser = argument)]
    args: Vec<u8>,
    /// Make the other party the activator: the target, attacker, killer or user
    #[arg(long)]
    target: bool,
}

fn argument(text: &str) -> Result<u8> {
    text.trim().parse().ok().context("a special's argument is a whole number from 0 to 255")
}

impl Set {
    fn run(self, app: &mut App) -> Result<()> {
        let slot = Slot { action: Action::new(self.special, &self.args)?, target: self.target };
        self.special.check().iter().for_each(|unknown| app.tell(unknown));
        let done = format!("set {} to {slot}", self.on);
        self.choice.edit(app, &done, |archive, map, pick, limits| {
            lumpkit_triggers::set(archive, map, pick, self.on, slot, limits)
        })
    }
}

/// Take specials from things
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit things clear mod.wad --map MAP01 --tid 5 --on pain")]
struct Clear {
    #[command(flatten)]
    choice: Choice,
    /// Only this trigger's special [default: all]
    #[arg(long, value_name = "TRIGGER")]
    on: Option<Trigger>,
}

impl Clear {
    fn run(self, app: &mut App) -> Result<()> {
        let done = format!("cleared {}", self.on.map_or("every trigger", Trigger::as_str));
        self.choice.edit(app, &done, |archive, map, pick, limits| {
            lumpkit_triggers::clear(archive, map, pick, self.on, limits)
        })
    }
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("pick").required(true))]
struct Choice {
    /// A WAD, or a PK3 that holds WADs
    archive: PathBuf,
    /// The map, which must have been converted
    #[arg(long, value_name = "NAME")]
    map: String,
    /// The thing with this index, counted from 0
    #[arg(long, value_name = "N", group = "pick")]
    index: Option<usize>,
    /// Every thing with this thing id
    #[arg(long, value_name = "N", group = "pick")]
    tid: Option<u16>,
    /// Every thing with this editor number
    #[arg(long = "type", value_name = "N", group = "pick")]
    kind: Option<u16>,
    #[command(flatten)]
    output: InPlace,
}

impl Choice {
    fn edit(
        &self,
        app: &mut App,
        done: &str,
        edit: impl FnOnce(&mut Archive, Option<&str>, Pick, &Limits) -> lumpkit_core::Result<Vec<Edit>>,
    ) -> Result<()> {
        let pick = self.index.map(Pick::Index).or(self.tid.map(Pick::Tid));
        let pick = pick.or(self.kind.map(Pick::Type)).context("give --index, --tid or --type")?;
        let (document, edits) = change(app, &self.archive, |archive, limits| {
            edit(archive, Some(&self.map), pick, limits)
        })?;
        for Edit { map, things, tables, .. } in edits {
            let (things, tables) = (counted(things.len(), "thing"), counted(tables, "table"));
            self.output
                .report(app, format_args!("{done} for {things} of {map}, which has {tables}"));
        }
        app.tell(&Finding::note(SOURCE_FORMAT));
        self.output.save(app, document)
    }
}

/// Write an archive whose specials work in ZDoom-family engines
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit things bake source.wad -o play.wad")]
struct Bake {
    /// A WAD, or a PK3 that holds WADs
    archive: PathBuf,
    /// The class of an editor number that Doom and the archive's DECORATE do not define
    #[arg(long = "class", value_name = "NUMBER=NAME", value_parser = number_and_name)]
    classes: Vec<(u16, String)>,
    /// Whose editor numbers apply: doom, or heretic, hexen or strife with --class [default: doom]
    #[arg(long)]
    game: Option<Game>,
    #[command(flatten)]
    target: NewArchive,
}

fn number_and_name(text: &str) -> Result<(u16, String)> {
    let (number, name) = text.split_once('=').context("write it as NUMBER=NAME")?;
    let number = number.trim().parse().ok().context("an editor number is from 0 to 65535")?;
    Ok((number, name.trim().into()))
}

impl Bake {
    fn run(self, app: &mut App) -> Result<()> {
        let [source, output] =
            [&self.archive, &self.target.output].map(|it| it.canonicalize().ok());
        if source.is_some() && source == output {
            bail!(
                "{}: baking drops the tables, so -o must name another file",
                self.archive.display()
            );
        }
        let mut options = BakeOptions::default();
        (options.classes, options.game) = (self.classes.into_iter().collect(), self.game);
        let (document, done) = change(app, &self.archive, |archive, limits| {
            options.limits = *limits;
            lumpkit_triggers::bake(archive, &options)
        })?;
        tell(app, &document, done.findings);
        let (maps, actors) = (counted(done.maps.len(), "map"), counted(done.actors, "actor"));
        app.say(format_args!("baked {maps}, with {actors} in DECORATE"));
        self.target.save(app, document)
    }
}

/// Opens an archive and changes it in memory.
fn change<T>(
    app: &App,
    path: &Path,
    job: impl FnOnce(&mut Archive, &Limits) -> lumpkit_core::Result<T>,
) -> Result<(Document, T)> {
    let mut document = app.dispatcher.open(path)?;
    let done = document.edit(|archive| job(archive, app.dispatcher.limits()))?;
    Ok((document, done))
}

fn tell(app: &mut App, document: &Document, findings: Vec<Finding>) {
    findings.into_iter().for_each(|finding| app.tell(&finding.within(document.label())));
}
