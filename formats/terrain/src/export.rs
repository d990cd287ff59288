//! Rewrites TERRAIN so that another engine does what the first one did.

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};
use lumpkit_core::{Error, Result, Severity, text::Printable};
use lumpkit_lexer::{Game, error_at, lost_bytes};

use crate::{
    Assignment, Definition, Engine, Origin, Properties, Resolved, Statement, TerrainSources,
    TerrainText, Value, World, defaults, glob::Glob, keywords::Block, lint, load, write,
};

const TICS_A_SECOND: f64 = 35.0;

/// The footstep keys of GZDoom, k8vavoom and ZDoom that mean the same, in the order of [`Engine`].
const FOOTSTEPS: [[&str; 3]; 5] = [
    ["walksteptics", "walkingsteptime", "walkingsteptime"],
    ["runsteptics", "runningsteptime", "runningsteptime"],
    ["stepvolume", "walkingstepvolume", "stepvolume"],
    ["leftstepsounds", "leftstepsound", "leftstepsounds"],
    ["rightstepsounds", "rightstepsound", "rightstepsounds"],
];

/// The result of [`TerrainSources::export`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Export {
    /// One lump in place of all that were read.
    pub document: TerrainText,
    /// What the target cannot hold, each with the line that it came from.
    pub losses: Vec<String>,
}

impl TerrainSources {
    /// Rewrites all the TERRAIN for `target`, with patterns expanded against the flats.
    ///
    /// Without `source`, that is the engine whose keywords the lumps use, or else the other one.
    /// Without `game`, the result has sections for the games that differ. It fails if the source
    /// engine would reject the lumps.
    pub fn export(
        &self,
        source: Option<Engine>,
        target: Engine,
        game: Option<Game>,
    ) -> Result<Export> {
        let other = if target == Engine::GzDoom { Engine::K8Vavoom } else { Engine::GzDoom };
        let source = source.or_else(|| self.own_engine()).unwrap_or(other);
        if source == target {
            return Err(Error::invalid(format_args!(
                "this TERRAIN is written for {target} already"
            ))
            .suggest("if it is not, name its engine with {option from}"));
        }
        let games = match (game, self.games().is_empty()) {
            (Some(game), _) => vec![game],
            (None, true) => vec![Game::Doom],
            (None, false) => Game::ALL.to_vec(),
        };
        let any_game = if game.is_some() { &games } else { Game::ALL };
        let (mut losses, mut phases) = (IndexSet::new(), [const { Vec::new() }; 3]);
        for &game in &games {
            let world = load::load(self, source, game, any_game);
            if let Some(problem) =
                world.problems.iter().find(|problem| problem.finding.severity == Severity::Error)
            {
                return Err(error_at(&problem.finding, &problem.text).within(&problem.file));
            }
            let mut exporter = Exporter { world: &world, target, losses: &mut losses };
            exporter.lose_bootprints();
            phases[0].push((game, exporter.definitions(Block::Splash)));
            phases[1].push((game, exporter.definitions(Block::Terrain)));
            phases[2].push((game, exporter.floors()));
        }
        let statements = phases.into_iter().map(sections).collect::<Result<Vec<_>>>()?.concat();
        let document = TerrainText::from_statements(&statements)?;
        losses.extend(lost_bytes(&document.to_bytes()));
        Ok(Export { document, losses: losses.into_iter().collect() })
    }
}

/// Writes once what all games share, and the rest in a section for each.
fn sections(games: Vec<(Game, Vec<Statement>)>) -> Result<Vec<Statement>> {
    let mut counts = HashMap::new();
    for statement in games.iter().flat_map(|(_, statements)| statements) {
        *counts.entry(write::statement(statement)?).or_insert(0) += 1;
    }
    let total = games.len();
    let is_shared = |statement: &Statement| {
        write::statement(statement).is_ok_and(|text| counts[&text] == total)
    };
    let mut out = Vec::new();
    for (index, (game, statements)) in games.into_iter().enumerate() {
        let (shared, own): (Vec<_>, Vec<_>) = statements.into_iter().partition(is_shared);
        out.extend(shared.into_iter().filter(|_| index == 0));
        if !own.is_empty() {
            out.extend([Statement::If { game }].into_iter().chain(own).chain([Statement::EndIf]));
        }
    }
    Ok(out)
}

struct Exporter<'a> {
    world: &'a World<'a>,
    target: Engine,
    losses: &'a mut IndexSet<String>,
}

impl Exporter<'_> {
    fn lose(&mut self, origin: Option<&Origin>, what: std::fmt::Arguments<'_>) {
        let place = origin.map(|origin| format!("{origin}: ")).unwrap_or_default();
        self.losses.insert(format!("{place}{}", Printable(what.to_string())));
    }

    fn lose_bootprints(&mut self) {
        let (world, target) = (self.world, self.target);
        for Resolved { name, origin, .. } in world.bootprints.values().map(|entry| &entry.resolved)
        {
            self.lose(
                origin.as_ref(),
                format_args!("bootprint {name} and its flats: {target} has no bootprints"),
            );
        }
        for entry in world
            .splashes
            .values()
            .chain(world.terrains.values())
            .filter(|entry| entry.locked_at.is_some())
        {
            let Resolved { name, origin, .. } = &entry.resolved;
            self.lose(
                origin.as_ref(),
                format_args!("the lock on {name}: {target} has no `GlobalDisableOverride`"),
            );
        }
    }

    fn definitions(&mut self, block: Block) -> Vec<Statement> {
        let (world, target) = (self.world, self.target);
        let mut statements = Vec::new();
        for resolved in world.table(block).values().map(|entry| &entry.resolved) {
            let (name, noun) = (&resolved.name, block.noun());
            let is_missing = resolved.is_stock
                && !defaults::stock(block, target)
                    .iter()
                    .any(|known| known.eq_ignore_ascii_case(name));
            if is_missing {
                let source = world.engine;
                self.lose(
                    None,
                    format_args!(
                        "what {noun} {name} does: it is {source}'s own, so load that TERRAIN first"
                    ),
                );
            }
            let origins =
                || resolved.properties.values().filter_map(|setting| setting.origin.as_ref());
            if resolved.origin.is_none() && origins().next().is_none() && !is_missing {
                continue;
            }
            if resolved.is_stock && block == Block::Splash && target.is_vavoom() && !is_missing {
                self.lose(
                    origins().next(),
                    format_args!("the changes to splash {name}: {target} cannot modify one"),
                );
                continue;
            }
            let modify = resolved.is_stock && !is_missing;
            let definition = Definition {
                name: name.clone(),
                modify,
                properties: self.properties(block, resolved),
            };
            statements.push(if block == Block::Splash {
                Statement::Splash(definition)
            } else {
                Statement::Terrain(definition)
            });
        }
        statements
    }

    fn properties(&mut self, block: Block, resolved: &Resolved) -> Properties {
        let (source, target) = (self.world.engine, self.target);
        let defaults: IndexMap<_, _> = defaults::properties(block, target).collect();
        let mut carried = IndexMap::new();
        let mut used = HashSet::new();
        for &key in defaults.keys() {
            let Some(from) = counterpart(resolved, key, source, target) else { continue };
            used.insert(from);
            let setting = &resolved.properties[from];
            let (value, change) = convert(from, key, setting.value.clone(), source, target);
            if let Some(change) = change {
                self.lose(
                    setting.origin.as_ref(),
                    format_args!("`{from}` of {}: {change}", resolved.name),
                );
            }
            // What a modified definition started from is unknown, so nothing in it goes without saying.
            // Older GZDooms default to another mask, so that is always spelled out too.
            if value != defaults[key] || resolved.is_stock || key == "damagetimemask" {
                carried.insert(key, value.unwrap_or_else(|| "None".into()));
            }
        }
        if !resolved.is_stock {
            drop_idle_defaults(&mut carried, resolved);
        }

        let source_defaults: IndexMap<_, _> = defaults::properties(block, source).collect();
        for (&key, setting) in &resolved.properties {
            let is_lost = match resolved.properties.get("walkingstepvolume") {
                // The others have one volume, and it is given the walking one.
                Some(walking) if key.ends_with("stepvolume") => {
                    let is_heard = setting.origin.is_some()
                        || resolved
                            .get(&key.replace("volume", "time"))
                            .is_some_and(|time| *time != Value::Integer(0));
                    is_heard && setting.value != walking.value
                }
                _ if resolved.is_stock && setting.value == Some(Value::Flag(false)) => true,
                _ => {
                    !used.contains(key)
                        && setting.origin.is_some()
                        && source_defaults.get(key) != Some(&setting.value)
                }
            };
            if is_lost {
                let origin = setting.origin.as_ref().or(resolved.origin.as_ref());
                self.lose(
                    origin,
                    format_args!("`{key}` of {}: {target} cannot say it", resolved.name),
                );
            }
        }
        self.nest(block, carried)
    }

    /// Puts k8vavoom's own keys in their block.
    fn nest(&self, block: Block, carried: IndexMap<&str, Value>) -> Properties {
        let is_outer = |key: &str| {
            block.find(key).is_some_and(|keyword| keyword.engines.contains(&self.target))
        };
        let entries = carried.into_iter().map(|(key, value)| (key.to_owned(), value));
        let (mut outer, extension): (Properties, Properties) =
            entries.partition(|(key, _)| is_outer(key));
        if !extension.is_empty() {
            outer.insert("k8vavoom".into(), Value::Block(extension));
        }
        outer
    }

    fn floors(&mut self) -> Vec<Statement> {
        let (world, target) = (self.world, self.target);
        let (rules, flats) = (&world.terrain_rules, &world.sources.flats.by_name);
        for (glob, pattern, rule) in &rules.patterns {
            if !flats.keys().any(|flat| glob.matches(flat)) {
                self.lose(
                    Some(&rule.origin),
                    format_args!("the pattern \"{pattern}\": it matches no flat in the files"),
                );
            }
        }
        let default = world.default.as_ref().and_then(|(name, _)| world.terrain(name));
        let default = default.map(|terrain| Statement::DefaultTerrain {
            name: terrain.name.clone(),
            properties: None,
        });
        let mut statements = Vec::from_iter(default);
        for flat in rules.named.keys().chain(flats.keys()).collect::<IndexSet<_>>() {
            let Some(rule) = world.terrain_rule(flat) else { continue };
            let terrain = rule.target.as_ref().and_then(|name| world.terrain(name));
            // k8vavoom says nothing of a flat that a pattern does not find.
            let optional = world.engine.is_vavoom() && !flats.contains_key(flat);
            let floor = |terrain: &str| Statement::Floor {
                flat: flat.clone(),
                terrain: terrain.into(),
                optional,
            };
            match (terrain, target) {
                (_, Engine::K8Vavoom) if flat.len() > 8 => {
                    self.lose(
                        Some(&rule.origin),
                        format_args!("floor {flat}: {target} reads 8 characters of a name"),
                    );
                }
                (Some(terrain), _) => statements.push(floor(&terrain.name)),
                (None, Engine::K8Vavoom) => {
                    statements.push(Statement::AssignTerrain(Assignment {
                        name: String::new(),
                        flats: vec![Glob::escape(flat)],
                    }));
                }
                (None, Engine::GzDoom) => statements.push(floor("None")),
                (None, Engine::ZDoom) => {
                    statements.push(floor(world.default.as_ref().map_or("Solid", |(name, _)| name)))
                }
            }
        }
        statements
    }
}

/// The source's property that holds the value for a key of the target.
fn counterpart(
    resolved: &Resolved,
    key: &'static str,
    source: Engine,
    target: Engine,
) -> Option<&'static str> {
    let row = FOOTSTEPS.iter().find(|row| row[target as usize] == key);
    let from = match row.map_or(key, |row| row[source as usize]) {
        // GZDoom's one sound for both feet wins over the other two.
        "leftstepsounds" | "rightstepsounds" if resolved.get("stepsounds").is_some() => {
            "stepsounds"
        }
        "runningstepvolume" | "crouchingstepvolume" => "stepvolume",
        from => from,
    };
    resolved.properties.contains_key(from).then_some(from)
}

/// A value in the target's units, and how its meaning changes if it does.
fn convert(
    from: &str,
    to: &str,
    value: Option<Value>,
    source: Engine,
    target: Engine,
) -> (Option<Value>, Option<String>) {
    let Some(number) = value.as_ref().and_then(Value::as_number) else { return (value, None) };
    let converted = match (from.ends_with("tics"), to.ends_with("tics")) {
        // ZDoom rounds down on its way back to tics.
        (true, false) => (number / TICS_A_SECOND * 1000.0).ceil() / 1000.0,
        (false, true) => (number * TICS_A_SECOND).round(),
        _ => number,
    };
    let change = if to == "damagetimemask"
        && !lint::is_mask(number as i32)
        && [source, target].contains(&Engine::GzDoom)
    {
        Some("GZDoom takes it as a period, and the others as a bit mask".into())
    } else {
        let is_too_small =
            to.ends_with("shift") && target.is_vavoom() && (0.0..8.0).contains(&number);
        is_too_small.then(|| format!("{target} rounds a shift under 8 to no movement"))
    };
    (Some(converted.into()), change)
}

/// Leaves out the defaults that differ between engines where nothing would feel the difference.
fn drop_idle_defaults(carried: &mut IndexMap<&str, Value>, resolved: &Resolved) {
    let has_steps = carried.keys().any(|key| key.contains("stepsound"));
    let has_damage = carried.contains_key("damageamount");
    let is_written = |end| {
        resolved
            .properties
            .iter()
            .any(|(key, setting)| key.ends_with(end) && setting.origin.is_some())
    };
    carried.retain(|key, _| match *key {
        "damagetimemask" => has_damage || is_written("damagetimemask"),
        _ => !key.ends_with("stepvolume") || has_steps || is_written("stepvolume"),
    });
}
