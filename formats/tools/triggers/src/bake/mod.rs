//! Turns special tables into what stock engines read: inline specials, DECORATE and ZScript.

mod actor;
mod arrangement;
mod attach;
mod catalogue;
mod class;
mod decorate;
mod placing;
mod plan;
mod report;
pub(crate) mod stock;
mod subclass;
mod zscript;

use std::collections::{BTreeMap, HashSet};

use lumpkit_core::{Archive, Error, Finding, Limits, MapFormat, Result, ResultExt, ShortName};
use lumpkit_lexer::Game;

use self::{
    catalogue::Catalogue, placing::Additions, report::Report, subclass::Subclasses, zscript::Script,
};
use crate::{
    Engine,
    games::Detective,
    globals::Globals,
    levels::{Level, Levels},
    map_info::{Umapinfo, boss_actions},
    roster::{Roster, may_have_tables},
};

const HEADING: &str = "// Made by `lumpkit things bake`. Edit the special tables, not this.\n\n";

/// Choices for [`bake`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct BakeOptions {
    /// The classes of editor numbers, where Doom and the archive do not say or say otherwise.
    pub classes: BTreeMap<u16, String>,
    /// The game. Doom's editor numbers apply unless it is another, or a map seems to be another's.
    pub game: Option<Game>,
    /// For ZDoom, things become subclasses. For GZDoom they keep their classes.
    pub engine: Engine,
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
    /// How many things get their triggers from the new ZScript in GZDoom.
    pub scripted: usize,
    /// Each way in which a thing will not do quite what it did, or what its table says.
    pub findings: Vec<Finding>,
}

/// Makes the specials of every extended and UDMF map work in ZDoom-family engines. An extended map
/// becomes a Hexen-format one.
///
/// The tables are gone afterwards, so keep the source. Other lumps stay as they are, but for the
/// lines of UMAPINFO that would crash GZDoom.
pub fn bake(archive: &mut Archive, options: &BakeOptions) -> Result<Baked> {
    catalogue::check_names(&options.classes)?;
    let mut levels = Levels::open(archive, &options.limits)?;
    let globals = Globals::of(archive, &levels, options.game, &options.limits)?;
    let sources = levels.all.clone();
    let detective = Detective::new(options.game, &globals, &sources)?;
    let umapinfo = Umapinfo::all(&globals)?;
    let catalogue = Catalogue::of(&globals, &umapinfo, detective.known, &options.classes)?;
    let mut oven = Oven {
        engine: options.engine,
        subclasses: Subclasses::new(catalogue.free_numbers(&sources)?),
        catalogue,
        detective,
        umapinfo,
        script: Script::default(),
        earlier_keys: zscript::keys_in(&globals)?,
        with_boss_actions: HashSet::new(),
        done: Baked::default(),
    };
    for level in levels.all.iter_mut().filter(|level| may_have_tables(level)) {
        oven.bake_map(level).within(&level)?;
    }

    let edited = oven.umapinfo.iter().map(|it| (it.global, it.without(&oven.with_boss_actions)));
    let additions = Additions {
        edited: edited.filter_map(|(global, text)| Some((global, text?))).collect(),
        zscript: oven.script.finish(archive),
        decorate: oven.subclasses.text()?,
        inherits_from_archive: oven.subclasses.inherit_from_archive(),
    };
    *archive = additions.apply(archive.clone(), levels, &globals, &options.limits)?;
    oven.done.findings.extend(oven.subclasses.warning());
    Ok(Baked { actors: oven.subclasses.count(), ..oven.done })
}

struct Oven<'a> {
    engine: Engine,
    catalogue: Catalogue,
    detective: Detective<'a>,
    umapinfo: Vec<Umapinfo<'a>>,
    subclasses: Subclasses,
    script: Script,
    /// The ids of the things by which the archive's scripts already know maps.
    earlier_keys: HashSet<i64>,
    /// The maps whose boss actions move from UMAPINFO to the script.
    with_boss_actions: HashSet<ShortName>,
    done: Baked,
}

impl Oven<'_> {
    fn bake_map(&mut self, level: &mut Level) -> Result<()> {
        let roster = Roster::of(level)?;
        if !roster.needs_baking {
            return Ok(());
        }
        if roster.members.iter().any(|it| it.kind == 0 && self.earlier_keys.contains(&it.tid)) {
            return Err(Error::invalid("it is baked already, and cannot have a second script")
                .advise("set its specials in the source, and bake that again"));
        }
        let mut report = Report::default();
        for (index, _) in roster.members.iter().enumerate().filter(|(_, it)| it.has_reserved_data) {
            report
                .warn(index, "its reserved bytes mean nothing to stock engines, and are left out");
        }
        let suspect = self.detective.suspect(level)?;
        let (mut arrangement, mut work) = match self.engine {
            Engine::ZDoom => {
                self.subclasses.arrange(&roster, &self.catalogue, suspect, &mut report)?
            }
            Engine::GzDoom => {
                let catalogue = Some(&self.catalogue).filter(|_| suspect.is_none());
                attach::arrange(&roster, catalogue, &mut report)
            }
        };
        let mut findings = report.into_findings();

        if level.has("BEHAVIOR") && !roster.members.is_empty() {
            let actions = boss_actions(&self.umapinfo, level.name);
            self.with_boss_actions.extend((!actions.is_empty()).then_some(level.name));
            findings.extend(work.take_boss_actions(&actions));
        }
        self.done.scripted += work.things.len();
        if let Some(key) = self.script.add(level, &work)? {
            arrangement.add_key(key);
        }
        if level.format == MapFormat::Udmf {
            findings.extend(level.warning_of_engine_fixes()?);
        }
        self.done.findings.extend(findings.into_iter().map(|finding| finding.within(&level)));
        self.done.maps.push(level.to_string());
        arrangement.write(level)
    }
}
