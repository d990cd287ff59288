//! Takes maps to special tables and back.

use std::str::FromStr;

use lumpkit_core::{Archive, Error, ErrorKind, Finding, Limits, MapFormat, Result, Severity};
use lumpkit_lexer::{Game, one_of};
use lumpkit_specials::{Slot, Trigger};
use lumpkit_things::HexenThing;

use crate::{
    Engine,
    games::{Detective, looks_like},
    globals::Globals,
    levels::{Level, Levels},
    map_info::{HexenRules, Umapinfo, boss_actions},
    tables::{self, Entry},
    to_udmf,
    upgrade::{self, Surroundings},
};

const OFFER_UDMF: &str = "{option to} udmf can hold it";
const NAME_GAME: &str = "name its game with {option game}, or give the IWAD as {option base}";
const NAME_GAME_AND_UDMF: &str = "name its game with {option game}, or give the IWAD as \
    {option base}; any game but Doom also needs {option to} udmf";

/// What [`convert`] makes of a map.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// Extended things and SPECIALS.
    #[default]
    Specials,
    /// Plain Hexen format.
    Hexen,
    /// UDMF, whose things hold their tables as fields.
    Udmf,
}

impl Layout {
    fn as_str(self) -> &'static str {
        ["specials", "hexen", "udmf"][self as usize]
    }

    fn is_met_by(self, format: MapFormat) -> bool {
        matches!(
            (self, format),
            (Self::Specials, MapFormat::Extended | MapFormat::Udmf)
                | (Self::Hexen, MapFormat::Hexen)
                | (Self::Udmf, MapFormat::Udmf)
        )
    }
}

impl FromStr for Layout {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        one_of("layout", name, &[Self::Specials, Self::Hexen, Self::Udmf], Self::as_str)
    }
}

/// Choices for [`convert`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ConvertOptions {
    /// What to make.
    pub to: Layout,
    /// The names of the maps to convert. None means all.
    pub maps: Vec<String>,
    /// The game that the maps are for. Without it, a map is converted only if it seems to be
    /// Doom's, or the archive's own lumps show the game.
    pub game: Option<Game>,
    /// Whose reading of Doom's line types a Hexen-format map is given.
    pub engine: Engine,
    /// Leaves a map that cannot be converted alone, and converts the others.
    pub keep_going: bool,
    /// Drops what the new format cannot hold, with a warning for each loss.
    pub lossy: bool,
    /// The bounds on what is read.
    pub limits: Limits,
}

/// What [`convert`] did.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Conversion {
    /// The maps that it changed.
    pub converted: Vec<Converted>,
    /// How many maps already had the layout.
    pub unchanged: usize,
    /// How many maps it left alone because their format or game cannot have the layout, or
    /// because their game is in doubt.
    pub skipped: usize,
    /// How many it left alone under `keep_going`, because they are damaged or would lose something.
    pub failed: usize,
    /// An error for each reason to leave a map alone, a warning for each loss that was allowed
    /// and each way in which a map will play otherwise, and notes on tags that were renumbered.
    pub findings: Vec<Finding>,
}

/// One map that [`convert`] changed.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Converted {
    /// Its name, after the path of its WAD if that is in a PK3.
    pub map: String,
    /// The format that it had.
    pub from: MapFormat,
    /// How many things it has.
    pub things: usize,
    /// How many tables it now has.
    pub tables: usize,
}

/// Converts the maps of a WAD, or of the WADs in a PK3.
///
/// A map whose game is in doubt, or whose format or game cannot have the layout, is left alone. One
/// that is damaged or would lose something is an error that names every loss, and then the archive
/// is as it was.
pub fn convert(archive: &mut Archive, options: &ConvertOptions) -> Result<Conversion> {
    let mut levels = Levels::open(archive, &options.limits)?;
    let chosen = levels.select(&options.maps)?;
    let globals = Globals::of(archive, &levels, options.game, &options.limits)?;
    let converter = Converter {
        options,
        detective: Detective::new(options.game, &globals, &levels.all)?,
        surroundings: Surroundings::of(&globals)?,
        rules: HexenRules::of(&globals)?,
        umapinfo: Umapinfo::all(&globals)?,
    };
    let (mut done, mut losses, mut changed) = (Conversion::default(), Vec::new(), Vec::new());
    for index in chosen {
        let mut level = levels.all[index].clone();
        let mut findings = Vec::new();
        let result = converter.convert_map(&mut level, &mut findings);
        let findings = findings.into_iter().map(|finding| finding.within(&level));
        let (lost, others): (Vec<_>, Vec<_>) =
            findings.partition(|it| it.severity == Severity::Error);
        match result {
            Err(error) => {
                match error.kind() {
                    ErrorKind::Unsupported => done.skipped += 1,
                    _ if options.keep_going => done.failed += 1,
                    _ => return Err(error.within(level)),
                }
                done.findings.push(Finding::from(error).within(&level));
            }
            Ok(None) => done.unchanged += 1,
            Ok(_) if !lost.is_empty() && !options.lossy => {
                losses.extend(lost);
                done.failed += 1;
            }
            Ok(Some(converted)) => {
                done.findings.extend(lost.into_iter().map(Finding::into_warning).chain(others));
                done.converted.push(converted);
                changed.push((index, level));
            }
        }
    }
    if !losses.is_empty() && !options.keep_going {
        let losses: Vec<_> = losses.iter().map(Finding::to_string).collect();
        return Err(Error::lossy(losses.join("; ")));
    }
    done.findings.extend(losses);
    changed.into_iter().for_each(|(index, level)| levels.all[index] = level);
    levels.store(archive)?;
    Ok(done)
}

struct Converter<'a> {
    options: &'a ConvertOptions,
    detective: Detective<'a>,
    surroundings: Surroundings,
    rules: HexenRules,
    umapinfo: Vec<Umapinfo<'a>>,
}

impl Converter<'_> {
    /// Gives `None` for a map that has the layout already. Each loss goes into `findings` as an
    /// error, and is dropped from the map.
    fn convert_map(
        &self,
        level: &mut Level,
        findings: &mut Vec<Finding>,
    ) -> Result<Option<Converted>> {
        let (from, to) = (level.format, self.options.to);
        if from == MapFormat::Udmf && to.is_met_by(from) {
            return Ok(None);
        }
        let mut entries = tables::read(level)?;
        if to.is_met_by(from) {
            return Ok(None);
        }
        findings.extend(level.warning_of_engine_fixes()?);
        if from == MapFormat::Doom && to != Layout::Udmf {
            entries = self.upgrade(level, findings)?;
        }
        let tables = match to {
            Layout::Specials => tables::write(level, &entries)?,
            Layout::Hexen => {
                let inline = |(index, entry)| inline(index, entry, findings);
                let things: Vec<_> = entries.iter().enumerate().map(inline).collect();
                tables::write_inline(level, &things)?;
                0
            }
            Layout::Udmf => {
                let game = self.game_for_udmf(level)?;
                to_udmf::convert(level, &entries, game, &self.rules, findings)?;
                tables::count(entries.iter().map(|&(_, table)| table))
            }
        };
        let gains_scripts =
            to != Layout::Specials && from != MapFormat::Hexen && level.has("BEHAVIOR");
        if gains_scripts && !boss_actions(&self.umapinfo, level.name).is_empty() {
            let loss =
                Finding::error("GZDoom would crash on the bossaction that UMAPINFO gives it");
            findings
                .push(loss.suggest("{command things bake} mends that in a map that has tables"));
        }
        Ok(Some(Converted { map: level.to_string(), from, things: entries.len(), tables }))
    }

    fn upgrade(&self, level: &mut Level, findings: &mut Vec<Finding>) -> Result<Vec<Entry>> {
        let game = self.detective.game_of(level, NAME_GAME_AND_UDMF)?;
        if game != Game::Doom {
            return Err(Error::unsupported(format_args!(
                "it is a map for {game}, and only Doom's line types are translated to Hexen format"
            ))
            .suggest(OFFER_UDMF));
        }
        let mut found = Vec::new();
        let things = upgrade::upgrade(level, &self.surroundings, self.options.engine, &mut found)?;
        findings.extend(found.into_iter().map(|finding| match finding.severity {
            Severity::Error => finding.suggest(OFFER_UDMF),
            _ => finding,
        }));
        Ok(things.into_iter().map(tables::from_hexen).collect())
    }

    fn game_for_udmf(&self, level: &Level) -> Result<Game> {
        if level.format == MapFormat::Doom {
            return self.detective.game_of(level, NAME_GAME);
        }
        // Hexen format means the same in every game but Hexen.
        match self.detective.suspect(level)? {
            Some(Game::Hexen) => Err(looks_like(Game::Hexen).suggest(NAME_GAME)),
            _ => Ok(self.detective.known.unwrap_or_default()),
        }
    }
}

fn inline(index: usize, entry @ (thing, table): &Entry, findings: &mut Vec<Finding>) -> HexenThing {
    let describe = |(trigger, slot): (Trigger, Slot)| match trigger {
        Trigger::Death => slot.target.then(|| "target mode".to_owned()),
        _ => Some(format!("its {trigger} special")),
    };
    let mut lost: Vec<_> = table.slots().filter_map(describe).collect();
    if tables::has_reserved_data(entry) {
        lost.push("its reserved bytes".into());
    }
    if !lost.is_empty() {
        let message = format!("a Hexen thing has no room for {}", lost.join(" or "));
        let loss = Finding::error(message)
            .suggest("{command things bake} keeps every special, and so does {option to} udmf");
        findings.push(loss.within(format_args!("thing {index}")));
    }
    thing.with_action(table.get(Trigger::Death).action)
}
