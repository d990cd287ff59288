//! The state that an engine is in once it has read every lump, and the questions it answers.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use lumpkit_core::{Result, ResultExt, text::Printable};
use serde::Serialize;

use crate::{
    Engine, Origin, Problem, Resolved, TerrainSources, Value, defaults, glob::Glob,
    keywords::Block, shade,
};

/// What one flat does.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Floor<'a> {
    /// Its name, in upper case.
    pub flat: String,
    /// Its terrain, or `None` if it is plain solid ground.
    pub terrain: Option<&'a Resolved>,
    /// That terrain's splash.
    pub splash: Option<&'a Resolved>,
    /// Its own bootprint, or else its terrain's.
    pub bootprint: Option<&'a Resolved>,
    /// The line that gave it its terrain: an assignment, or else `defaultterrain`.
    pub terrain_from: Option<&'a Origin>,
    /// The line that gave it its bootprint.
    pub bootprint_from: Option<&'a Origin>,
    /// The prints' colour as `rr gg bb`, unless it is named, or needs pixels that are not at hand.
    pub colour: Option<String>,
}

/// What [`TerrainSources::load`] gives.
#[derive(Debug)]
pub struct World<'a> {
    pub(crate) sources: &'a TerrainSources,
    pub(crate) engine: Engine,
    pub(crate) splashes: Table,
    pub(crate) terrains: Table,
    pub(crate) bootprints: Table,
    pub(crate) default: Option<(Arc<str>, Origin)>,
    pub(crate) terrain_rules: Rules,
    pub(crate) bootprint_rules: Rules,
    pub(crate) problems: Vec<Problem>,
}

/// Definitions by lower-case name.
pub(crate) type Table = IndexMap<String, Entry>;

/// The times count the steps of loading, to compare with those of [`Rule`]s.
#[derive(Debug)]
pub(crate) struct Entry {
    pub(crate) resolved: Resolved,
    pub(crate) reset_at: usize,
    pub(crate) locked_at: Option<usize>,
}

/// One assignment of flats. It is kept as written, so any flat can be asked about.
#[derive(Debug)]
pub(crate) struct Rule {
    /// In lower case. `None` takes an assignment away.
    pub(crate) target: Option<Arc<str>>,
    pub(crate) origin: Origin,
    pub(crate) time: usize,
    /// Whether `GlobalDisableOverride` was on.
    pub(crate) respects_locks: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Rules {
    /// By upper-case flat.
    pub(crate) named: IndexMap<String, Vec<Rule>>,
    pub(crate) patterns: Vec<(Glob, String, Rule)>,
}

impl Rules {
    fn matching(&self, flat: &str) -> Vec<&Rule> {
        let by_pattern = self.patterns.iter().filter(|(glob, ..)| glob.matches(flat));
        let named = self.named.get(flat).into_iter().flatten();
        let mut rules: Vec<_> = named.chain(by_pattern.map(|(.., rule)| rule)).collect();
        rules.sort_by_key(|rule| rule.time);
        rules
    }
}

impl World<'_> {
    /// The engine whose rules were followed.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// Everything that the engine would reject or complain of.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// A splash by name.
    pub fn splash(&self, name: &str) -> Option<&Resolved> {
        lookup(&self.splashes, name)
    }

    /// A terrain by name.
    pub fn terrain(&self, name: &str) -> Option<&Resolved> {
        lookup(&self.terrains, name)
    }

    /// A bootprint by name.
    pub fn bootprint(&self, name: &str) -> Option<&Resolved> {
        lookup(&self.bootprints, name)
    }

    /// The archives' flats. Where there are none, the flats that the lumps name one by one.
    pub fn flats(&self) -> Vec<&str> {
        let named = self.terrain_rules.named.keys().chain(self.bootprint_rules.named.keys());
        match self.sources.flats.by_name.is_empty() {
            true => named.map(String::as_str).collect::<IndexSet<_>>().into_iter().collect(),
            false => self.sources.flats.by_name.keys().map(String::as_str).collect(),
        }
    }

    /// Says what a flat does, whether or not an archive has it. It fails if the flat's pixels are
    /// needed and cannot be read.
    pub fn floor(&self, flat: &str) -> Result<Floor<'_>> {
        let flat = flat.to_ascii_uppercase();
        let default =
            self.default.as_ref().and_then(|(name, origin)| Some((self.terrain(name)?, origin)));
        let rule = self.terrain_rule(&flat);
        let assigned =
            rule.and_then(|rule| Some((self.terrain(rule.target.as_deref()?)?, &rule.origin)));
        let (terrain, terrain_from) = assigned.or(default).unzip();
        let terrain_from = terrain_from.or(rule.map(|rule| &rule.origin));
        let setting = |key| {
            let setting = terrain?.properties.get(key)?;
            Some((setting.value.as_ref()?.as_text()?, setting.origin.as_ref()?))
        };
        let splash = setting("splash").and_then(|(name, _)| self.splash(name));
        let inherited =
            setting("bootprint").and_then(|(name, origin)| Some((self.bootprint(name)?, origin)));
        let (bootprint, bootprint_from) = self.own_bootprint(&flat).or(inherited).unzip();

        let shade = bootprint.and_then(|bootprint| bootprint.get("shade"));
        let colour = match shade.and_then(Value::maxout) {
            Some(maxout) => {
                let TerrainSources { flats, limits, .. } = self.sources;
                let average = flats.average_colour(&flat, limits).within(Printable(&flat))?;
                average.map(|colour| shade::max_out(colour, maxout as u8))
            }
            None => shade.and_then(Value::as_text).and_then(shade::parse),
        };
        let colour = colour.map(|[red, green, blue]| format!("{red:02x} {green:02x} {blue:02x}"));
        Ok(Floor { flat, terrain, splash, bootprint, terrain_from, bootprint_from, colour })
    }

    /// The assignment that counts for an upper-case flat.
    pub(crate) fn terrain_rule(&self, flat: &str) -> Option<&Rule> {
        self.terrain_rules.matching(flat).into_iter().reduce(|current, next| {
            let locked_at =
                current.target.as_deref().and_then(|name| self.terrains.get(name)?.locked_at);
            let is_locked = locked_at.is_some_and(|time| time <= next.time);
            if is_locked && next.respects_locks && next.target.is_some() { current } else { next }
        })
    }

    fn own_bootprint(&self, flat: &str) -> Option<(&Resolved, &Origin)> {
        let rule = self.bootprint_rules.matching(flat).pop()?;
        let entry = self.bootprints.get(rule.target.as_deref()?)?;
        (entry.reset_at <= rule.time).then_some((&entry.resolved, &rule.origin))
    }

    /// The player classes that DECORATE gives bootprint properties, after `PlayerPawn` with the
    /// defaults. Only k8vavoom has any.
    pub fn players(&self) -> Vec<Resolved> {
        if self.engine.is_vavoom() { self.sources.decals_and_players.players() } else { Vec::new() }
    }

    /// The decals that DECALDEF gives a `BootPrint`. Only k8vavoom has any.
    pub fn decals(&self) -> Vec<Resolved> {
        if self.engine.is_vavoom() { self.sources.decals_and_players.decals() } else { Vec::new() }
    }

    pub(crate) fn table(&self, block: Block) -> &Table {
        match block {
            Block::Splash => &self.splashes,
            Block::Bootprint => &self.bootprints,
            _ => &self.terrains,
        }
    }

    pub(crate) fn table_mut(&mut self, block: Block) -> &mut Table {
        match block {
            Block::Splash => &mut self.splashes,
            Block::Bootprint => &mut self.bootprints,
            _ => &mut self.terrains,
        }
    }

    /// The names worth suggesting for one that is not defined.
    pub(crate) fn names(&self, block: Block) -> impl Iterator<Item = &str> {
        let own = self.table(block).values().map(|entry| entry.resolved.name.as_str());
        defaults::stock(block, self.engine).iter().copied().chain(own)
    }
}

fn lookup<'a>(table: &'a Table, name: &str) -> Option<&'a Resolved> {
    table.get(&name.to_ascii_lowercase()).map(|entry| &entry.resolved)
}
