use std::path::PathBuf;

use anyhow::Result;
use lumpkit_core::{Error, Finding, Severity, json::to_json};
use lumpkit_terrain::{Engine, Files, Floor, Game, Origin, Resolved, World};

use super::conversion::TextOutput;
use crate::{app::App, table};

/// Say what flats do, or rewrite TERRAIN for another engine
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit terrain resolve doom2.wad mod.pk3")]
pub(crate) struct Terrain {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Resolve(Resolve),
    Export(Export),
}

/// Say what a flat does, and which line decided it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit terrain resolve doom2.wad mod.pk3 --flat FWATER1")]
struct Resolve {
    #[command(flatten)]
    input: Input,
    /// gzdoom, k8vavoom or zdoom [default: k8vavoom if its keywords are used, else gzdoom]
    #[arg(long)]
    engine: Option<Engine>,
    /// doom, heretic, hexen or strife
    #[arg(long, default_value_t)]
    game: Game,
    /// The flat to explain [default: a table of all]
    #[arg(long, value_name = "NAME")]
    flat: Option<String>,
    /// Print one JSON object a flat
    #[arg(long)]
    json: bool,
}

/// Rewrite TERRAIN for another engine, and list what that cannot hold
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lumpkit terrain export doom2.wad mod.pk3 --engine gzdoom --lossy -o terrain.txt"
)]
struct Export {
    #[command(flatten)]
    input: Input,
    /// The engine to write for: gzdoom, k8vavoom or zdoom
    #[arg(long)]
    engine: Engine,
    /// The engine that the files are for [default: the one whose keywords they use, else the other]
    #[arg(long, value_name = "ENGINE")]
    from: Option<Engine>,
    /// Keep only what applies to this game
    #[arg(long)]
    game: Option<Game>,
    #[command(flatten)]
    output: TextOutput,
}

#[derive(clap::Args)]
struct Input {
    /// Archives, extracted folders and loose files, in load order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

impl Terrain {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        match self.command {
            Command::Resolve(command) => command.run(app),
            Command::Export(command) => command.run(app),
        }
    }
}

impl Input {
    fn gather(&self, app: &App) -> Result<Files> {
        let mut files = Files::new(*app.dispatcher.limits());
        for path in &self.files {
            let document = app.dispatcher.open_file_or_folder(path)?;
            match document.is_loose() {
                true => files.add_file(document.label(), &document.entry(0).read()?),
                false => files.add_archive(document.label(), document.archive())?,
            }
        }
        Ok(files)
    }
}

impl Export {
    fn run(self, app: &mut App) -> Result<()> {
        let files = self.input.gather(app)?;
        if !files.has_terrain() {
            return Err(Error::not_found("none of the files has a TERRAIN").into());
        }
        let export = files.export(self.from, self.engine, self.game)?;
        self.output.write(app, &export.document.to_bytes(), &export.losses)
    }
}

impl Resolve {
    fn run(self, app: &mut App) -> Result<()> {
        let files = self.input.gather(app)?;
        let world = files.load(self.engine.unwrap_or_else(|| files.engine()), self.game);
        if !files.has_terrain() {
            app.tell(&Finding::note("none of the files has a TERRAIN"));
        }
        for problem in world.problems() {
            app.tell(&problem.located());
            if problem.finding.severity == Severity::Error {
                app.mark_findings();
            }
        }
        match (&self.flat, self.json) {
            (Some(flat), true) => {
                let mut object = to_json(&world.floor(flat)?)?;
                object["players"] = to_json(&world.players())?;
                object["decals"] = to_json(&world.decals())?;
                app.json(&object)
            }
            (Some(flat), false) => explain(app, &world, &world.floor(flat)?),
            (None, true) => {
                world.flats().iter().try_for_each(|flat| app.json(&to_json(&world.floor(flat)?)?))
            }
            (None, false) => tabulate(app, &world),
        }
    }
}

fn shown(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn tabulate(app: &mut App, world: &World<'_>) -> Result<()> {
    let mut rows = vec![
        ["flat", "terrain", "splash", "bootprint", "colour", "decided by"]
            .map(String::from)
            .to_vec(),
    ];
    for flat in world.flats() {
        let floor = world.floor(flat)?;
        let [terrain, splash, bootprint] = [floor.terrain, floor.splash, floor.bootprint]
            .map(|part| shown(part.map(|part| &part.name)));
        let origin = shown(floor.terrain_from.or(floor.bootprint_from));
        rows.push(vec![floor.flat, terrain, splash, bootprint, shown(floor.colour), origin]);
    }
    table::columns(&mut app.out, 0, rows)?;
    let (players, decals) = (world.players(), world.decals());
    // The first player is the engine's own, which is worth showing only beside others.
    describe_prints(app, if players.len() > 1 { &players } else { &[] }, &decals)
}

fn explain(app: &mut App, world: &World<'_>, floor: &Floor<'_>) -> Result<()> {
    app.line(format_args!("{} in {}", floor.flat, world.engine()))?;
    if floor.terrain.is_none() {
        let cause = floor.terrain_from.map(|origin| format!(", because of {origin}"));
        app.line(format_args!("no terrain: solid ground{}", shown(cause)))?;
    }
    let parts = [
        ("terrain", floor.terrain, floor.terrain_from),
        ("splash", floor.splash, None),
        ("bootprint", floor.bootprint, floor.bootprint_from),
    ];
    for (noun, part, assigned) in parts {
        part.into_iter().try_for_each(|part| describe(app, noun, part, assigned))?;
    }
    if let Some(colour) = &floor.colour {
        app.line("")?;
        app.line(format_args!("its prints have the colour \"{colour}\""))?;
    } else if floor.bootprint.and_then(|bootprint| bootprint.get("shade")?.as_text())
        == Some("fromdecal")
    {
        app.line("")?;
        app.line("it leaves no prints, for their shade would come from a decal")?;
    }
    describe_prints(app, &world.players(), &world.decals())
}

fn describe_prints(app: &mut App, players: &[Resolved], decals: &[Resolved]) -> Result<()> {
    players.iter().try_for_each(|player| describe(app, "player", player, None))?;
    decals.iter().try_for_each(|decal| describe(app, "decal", decal, None))
}

fn describe(app: &mut App, noun: &str, part: &Resolved, assigned: Option<&Origin>) -> Result<()> {
    let defined = match &part.origin {
        Some(origin) => format!("defined at {origin}"),
        None if part.is_stock => {
            "defined in the engine's own TERRAIN (name that first to see it)".into()
        }
        None => "built in".into(),
    };
    let assigned = shown(assigned.map(|origin| format!(", assigned at {origin}")));
    app.line("")?;
    app.line(format_args!("{noun} {}, {defined}{assigned}", part.name))?;
    let rows = part.properties.iter().map(|(key, setting)| {
        let value = setting.value.as_ref().map_or("none".into(), ToString::to_string);
        vec![
            key.to_string(),
            value,
            setting.origin.as_ref().map_or("default".into(), ToString::to_string),
        ]
    });
    Ok(table::columns(&mut app.out, 2, rows.collect())?)
}
