use lumpkit_core::{Finding, Result, ResultExt};
use lumpkit_dispatch::operation::{Call, Operation, OperationInfo, Parameter, Parsed, Remark};
use lumpkit_lexer::Game;
use serde::Deserialize;

use super::group::{MAPS, game};
use crate::{
    games::Detective,
    globals::Globals,
    levels::Levels,
    stats::{self, BySkill, MapStats},
};

pub(super) struct Stats;

#[derive(Deserialize)]
pub(super) struct Options {
    map: Vec<String>,
    game: Option<Parsed<Game>>,
}

impl Operation for Stats {
    type Options = Options;
    type Output = Vec<MapStats>;

    fn info(&self) -> OperationInfo {
        const PARAMETERS: &[Parameter] = &[
            MAPS,
            Parameter::text(
                "game",
                "GAME",
                "doom, heretic, hexen or strife [default: the base's, or what each map looks like]",
            ),
        ];
        OperationInfo::new(
            "stats",
            "Count each map's monsters, items, secrets and starts, and measure it against vanilla's limits",
            "lumpkit stats megawad.wad",
        )
        .with_parameters(PARAMETERS)
        .using_base()
    }

    fn run(&self, call: &mut Call<'_>, options: Options) -> Result<Vec<MapStats>> {
        let (input, game) = (call.input().clone(), game(call, options.game));
        let (label, limits) = (input.label(), input.dispatcher().limits());
        let levels = Levels::open(input.archive(), limits).within(label)?;
        let globals = Globals::of(input.archive(), &levels, game, limits).within(label)?;
        let detective = Detective::new(game, &globals, &levels.all).within(label)?;
        let mut rows = Vec::new();
        for level in levels.select(&options.map).within(label)?.iter().map(|&at| &levels.all[at]) {
            let game =
                detective.suspect(level).map(|it| it.or(detective.known).unwrap_or_default());
            match game.and_then(|game| stats::of(level, game)).within(level).within(label) {
                Ok(row) => rows.push(row),
                Err(error) => {
                    call.show(Remark::Finding(error.clone().into()));
                    call.fall_short(error);
                }
            }
        }
        if levels.all.is_empty() {
            call.note([Finding::note("it has no maps")]);
        }
        let table = HEADINGS.map(String::from).to_vec();
        let table = rows.first().map(|_| table).into_iter().chain(rows.iter().map(cells));
        call.show(Remark::Table { indent: 0, rows: table.collect() });
        Ok(rows)
    }
}

#[rustfmt::skip]
const HEADINGS: [&str; 11] = [
    "map", "format", "monsters", "items", "secrets", "players", "deathmatch", "lines", "sides",
    "sectors", "nearest vanilla limit",
];

fn cells(row: &MapStats) -> Vec<String> {
    let by_skill = |BySkill { easy, medium, hard }: &BySkill| format!("{easy}/{medium}/{hard}");
    let shares = row.size.iter().map(|(name, size)| (100 * size.count / size.limit, name));
    let (percent, fullest) = shares.max().unwrap_or((0, &""));
    let counts = [row.secrets, row.starts.players, row.starts.deathmatch];
    let sizes = ["lines", "sides", "sectors"].map(|name| row.size[name].count);
    let mut cells =
        vec![row.map.clone(), row.format.clone(), by_skill(&row.monsters), by_skill(&row.items)];
    cells.extend(counts.iter().chain(&sizes).map(usize::to_string));
    cells.push(format!("{fullest}, {percent}%"));
    cells
}
