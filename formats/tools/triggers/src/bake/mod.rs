//! Turns special tables into what stock engines read: inline specials and DECORATE.

mod actor;
mod catalogue;
mod class;
mod decorate;
mod plan;
pub(crate) mod stock;

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use lumpkit_core::{Archive, Error, Finding, Limits, Lump, MapFormat, Result, ResultExt};
use lumpkit_lexer::Game;
use lumpkit_things::{ExtendedThing, HexenThing};

use self::{
    catalogue::Catalogue,
    plan::{Placed, Plan, Recipe},
};
use crate::{
    globals::Globals,
    levels::{Level, Levels},
    tables::{self, Entry},
};

const HEADING: &str = "// Made by `lumpkit things bake`. Edit the special tables, not this.\n\n";

/// Choices for [`bake`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct BakeOptions {
    /// The classes of editor numbers, where Doom and the archive do not say or say otherwise.
    pub classes: BTreeMap<u16, String>,
    /// The game. Doom's editor numbers apply unless it is another.
    pub game: Option<Game>,
    /// The bounds on what is read.
    pub limits: Limits,
}

/// What [`bake`] did.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Baked {
    /// The maps that had tables, each after the path of its WAD if that is in a PK3.
    pub maps: Vec<String>,
    /// How many editor numbers the new DECORATE defines. With none, there is no such lump.
    pub actors: usize,
    /// Each way in which a thing will not do quite what it did, or what its table says.
    pub findings: Vec<Finding>,
}

/// Makes every extended map a Hexen-format map whose specials work in ZDoom-family engines.
///
/// The tables are gone afterwards, so keep the source. Other lumps stay as they are.
pub fn bake(archive: &mut Archive, options: &BakeOptions) -> Result<Baked> {
    catalogue::check_names(&options.classes)?;
    let mut levels = Levels::open(archive, &options.limits)?;
    let globals = Globals::of(archive, &levels, options.game, &options.limits)?;
    let catalogue = Catalogue::of(&globals, options.game, &options.classes)?;
    let numbers = catalogue.free_numbers(&levels.all)?;
    let mut oven = Oven { catalogue, numbers, recipes: IndexSet::new(), done: Baked::default() };
    for level in levels.all.iter_mut().filter(|level| level.format == MapFormat::Extended) {
        oven.bake_map(level).within(&level)?;
    }

    let actors = oven.recipes.iter().zip(oven.numbers).map(|(it, at)| actor::write(it, at));
    let text = [Ok(HEADING.to_owned())].into_iter().chain(actors).collect::<Result<String>>()?;
    let mut new = (!oven.recipes.is_empty()).then(|| Lump::new("DECORATE", text.into_bytes()));
    // Engines read every DECORATE in turn, and ours must come after those that it inherits from.
    let last = globals.iter().filter(|global| global.name == "DECORATE").last();
    if let Some(index) = last.and_then(|last| last.wad)
        && let Some(lump) = new.take()
    {
        levels.nested[index].wad.lumps.push(lump);
        levels.nested[index].is_changed = true;
    }
    levels.store(archive)?;
    let done = Baked { actors: oven.recipes.len(), ..oven.done };
    if let Some(mut lump) = new {
        if archive.capabilities().has_paths {
            // They sort a PK3's entries by path, and cut names at eight letters.
            let stem = last.map(|last| [last.lump.name.as_bytes(), b".baked"].concat());
            lump.name = [&stem.unwrap_or(b"decorate".into())[..], b".txt"].concat().into();
            return archive.container().admit(archive, vec![lump], &options.limits).map(|()| done);
        }
        archive.lumps.push(lump);
    }
    Ok(done)
}

struct Oven {
    catalogue: Catalogue,
    /// The free editor numbers. Each recipe has the one at its own index.
    numbers: Vec<u16>,
    recipes: IndexSet<Recipe>,
    done: Baked,
}

impl Oven {
    fn bake_map(&mut self, level: &mut Level) -> Result<()> {
        let (mut things, mut stand_ins) = (Vec::new(), Vec::new());
        let mut unknown = BTreeMap::<u16, BTreeSet<usize>>::new();
        let mut findings = BTreeMap::new();
        for (index, entry @ (thing, _)) in tables::read(level)?.iter().enumerate() {
            let Some(plan) = self.plan(entry) else {
                unknown.entry(thing.kind).or_default().insert(index);
                continue;
            };
            for finding in plan.findings {
                let kind = (finding.severity, finding.message.clone());
                findings.entry(kind).or_insert((finding, BTreeSet::new())).1.insert(index);
            }
            things.push(self.place(*thing, plan.thing)?);
            if let Some(stand_in) = plan.stand_in {
                stand_ins.push(self.place(ExtendedThing { tid: 0, ..*thing }, stand_in)?);
            }
        }
        if !unknown.is_empty() {
            let list = unknown.iter().map(|(kind, at)| format!("type {kind} ({})", named(at)));
            let list = list.collect::<Vec<_>>().join(", ");
            return Err(Error::invalid(format_args!("no class is known for {list}"))
                .suggest("name each with {option classes}, as NUMBER=NAME"));
        }
        for (finding, at) in findings.into_values() {
            self.done.findings.push(finding.within(named(&at)).within(&level));
        }
        things.extend(stand_ins);
        self.done.maps.push(level.to_string());
        tables::write_inline(level, &things)
    }

    /// There is none if it takes a class that we do not know.
    fn plan(&self, (thing, table): &Entry) -> Option<Plan> {
        let mut plan = match plan::fits_inline(table) {
            true => Plan::inline(table),
            false => Plan::new(self.catalogue.class_of(thing.kind)?, table),
        };
        if table.has_reserved_data() || thing.reserved != [0; 4] {
            plan.warn("its reserved bytes mean nothing to stock engines, and are left out");
        }
        if plan.thing.recipe.is_some() && self.catalogue.has_dehacked_things {
            plan.warn("it becomes a new class, which DEHACKED's changes to things do not reach");
        }
        if plan.thing.recipe.is_some() && self.catalogue.has_zscript {
            let warning = Finding::warning("lumpkit does not read ZSCRIPT");
            plan.findings
                .push(warning.suggest("if that replaces its class, give {option classes}"));
        }
        Some(plan)
    }

    fn place(&mut self, mut thing: ExtendedThing, placed: Placed) -> Result<HexenThing> {
        if let Some(recipe) = placed.recipe {
            let number = self.numbers.get(self.recipes.insert_full(recipe).0);
            let none_left = || Error::invalid("every editor number from 20000 to 31999 is taken");
            thing.kind = *number.ok_or_else(none_left)?;
        }
        Ok(thing.with_action(placed.action))
    }
}

/// `thing 3`, or `things 3, 7`.
fn named(indices: &BTreeSet<usize>) -> String {
    let list: Vec<_> = indices.iter().map(usize::to_string).collect();
    format!("thing{} {}", if list.len() == 1 { "" } else { "s" }, list.join(", "))
}
