//! The bake for the whole ZDoom family, in which things become subclasses in DECORATE.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use indexmap::IndexSet;
use lumpkit_core::{Error, Finding, Result};
use lumpkit_lexer::Game;
use lumpkit_map::{Action, Special};
use lumpkit_udmf::ThingSpecials;

use super::{
    HEADING, actor,
    arrangement::{Arrangement, Placement},
    catalogue::Catalogue,
    class::Class,
    plan::{self, Placed, Plan, Recipe},
    report::Report,
    stock,
    zscript::{Restoration, Watched, Work},
};
use crate::{
    games::looks_like,
    roster::{Member, Roster},
    wording::numbered,
};

#[derive(PartialEq, Eq, Hash)]
enum Generated {
    Recipe(Recipe),
    /// Brings a thing its special in a namespace where the map cannot, and then its real tid.
    Courier(Action, i64),
}

/// The actors that the maps so far need.
pub(super) struct Subclasses {
    /// The free editor numbers. Each actor has the one at its own index.
    numbers: Vec<u16>,
    actors: IndexSet<Generated>,
}

impl Subclasses {
    pub(super) fn new(numbers: Vec<u16>) -> Self {
        Self { numbers, actors: IndexSet::new() }
    }

    pub(super) fn count(&self) -> usize {
        self.actors.len()
    }

    /// A map's things, and what GZDoom must undo of that. `suspect` is the game, other than Doom,
    /// that the map seems to be for.
    pub(super) fn arrange(
        &mut self,
        roster: &Roster,
        catalogue: &Catalogue,
        suspect: Option<Game>,
        report: &mut Report,
    ) -> Result<(Arrangement, Work)> {
        let (mut arrangement, mut work) = (Arrangement::default(), Work::default());
        for (index, plan) in plans(&roster.members, catalogue, suspect)?.into_iter().enumerate() {
            plan.findings.into_iter().for_each(|finding| report.add(index, finding));
            if let Some(recipe) = &plan.thing.recipe
                && recipe.parent.as_ref().is_some_and(may_be_counted)
            {
                let kind = roster.members[index].kind;
                let restoration = Some(Restoration { kind, activation: recipe.activation() });
                work.things.push((index, Watched { table: recipe.hooks, restoration }));
            }
            arrangement.things.push(self.place(index, plan.thing)?);
            if let Some(stand_in) = plan.stand_in {
                arrangement.last.push(Placement { tid: Some(0), ..self.place(index, stand_in)? });
            }
        }
        if roster.specials != ThingSpecials::Hexen {
            self.send_couriers(roster, &mut arrangement, report)?;
            work.things.iter_mut().for_each(|(index, _)| *index += arrangement.first.len());
        }
        Ok((arrangement, work))
    }

    fn place(&mut self, like: usize, Placed { recipe, action }: Placed) -> Result<Placement> {
        let kind = recipe.map(|recipe| self.number_of(Generated::Recipe(recipe))).transpose()?;
        Ok(Placement { like, kind, action, ..Placement::default() })
    }

    fn number_of(&mut self, actor: Generated) -> Result<u16> {
        let number = self.numbers.get(self.actors.insert_full(actor).0).copied();
        number.ok_or_else(|| {
            Error::invalid("every editor number from 20000 to 31999 is taken").suggest(FOR_GZDOOM)
        })
    }

    /// Takes each special out of the map and has a courier bring it, by a tid that the two share.
    fn send_couriers(
        &mut self,
        roster: &Roster,
        arrangement: &mut Arrangement,
        report: &mut Report,
    ) -> Result<()> {
        let taken: HashSet<_> = roster.members.iter().map(|thing| thing.tid).collect();
        let mut spare = (1..=32_767_u16).rev().filter(|&tid| !taken.contains(&tid.into()));
        for placement in arrangement.things.iter_mut().chain(&mut arrangement.last) {
            let Some(action) = placement.action.filter(|action| action.special.0 != 0) else {
                continue;
            };
            // A courier carries three arguments, and the thing keeps the others if it can.
            if roster.specials == ThingSpecials::Ignored && action.args[3..] != [0, 0] {
                let message =
                    format!("its map's namespace drops the last two arguments of {action}");
                report.add(placement.like, Finding::warning(message).suggest(FOR_GZDOOM));
            }
            let none_left = || Error::invalid("every thing id is taken").suggest(FOR_GZDOOM);
            let shared = Some(spare.next().ok_or_else(none_left)?);
            let tid = placement.tid.map_or(roster.members[placement.like].tid, i64::from);
            let kind = Some(self.number_of(Generated::Courier(action, tid))?);
            arrangement.first.push(Placement {
                like: placement.like,
                kind,
                tid: shared,
                ..<_>::default()
            });
            (placement.tid, placement.action) =
                (shared, Some(Action { special: Special(0), ..action }));
        }
        Ok(())
    }

    /// The DECORATE, unless there are no actors.
    pub(super) fn text(&self) -> Result<Option<String>> {
        let write = |(actor, &number): (&Generated, _)| match *actor {
            Generated::Recipe(ref recipe) => actor::write(recipe, number),
            Generated::Courier(action, tid) => Ok(actor::write_courier(action, tid, number)),
        };
        let actors = self.actors.iter().zip(&self.numbers).map(write);
        let text = [Ok(HEADING.to_owned())].into_iter().chain(actors).collect::<Result<_>>()?;
        Ok((!self.actors.is_empty()).then_some(text))
    }

    fn parents(&self) -> impl Iterator<Item = &Class> {
        self.actors.iter().filter_map(|actor| match actor {
            Generated::Recipe(recipe) => recipe.parent.as_ref(),
            Generated::Courier(..) => None,
        })
    }

    pub(super) fn inherit_from_archive(&self) -> bool {
        self.parents().any(|class| !stock::numbers().any(|(_, name)| name == class.name))
    }

    /// What the subclasses lose in GZDoom, if any is left there.
    pub(super) fn warning(&self) -> Option<Finding> {
        self.parents().any(|class| !may_be_counted(class)).then(|| {
            Finding::warning(
                "things become subclasses, which in GZDoom lose their class's lights and models, \
                 and which other mods do not replace",
            )
            .suggest(FOR_GZDOOM)
        })
    }
}

const FOR_GZDOOM: &str = "{option engine} gzdoom leaves every thing as it is";

/// Whether GZDoom may count the class for a boss action. It counts a subclass apart and lets it set
/// the action off too, so there the script gives such a thing its class back.
fn may_be_counted(class: &Class) -> bool {
    class.is_boss || class.may_act_as_boss || class.unknown_base.is_some()
}

/// A plan for each thing. It is an error if any takes a class that we do not know.
fn plans(things: &[Member], catalogue: &Catalogue, suspect: Option<Game>) -> Result<Vec<Plan>> {
    let (mut plans, mut unknown) = (Vec::new(), BTreeMap::<u16, BTreeSet<usize>>::new());
    for (index, thing) in things.iter().enumerate() {
        if plan::needs_no_class(thing) {
            plans.push(Plan::inline(thing));
        } else if let Some(game) = suspect.filter(|_| catalogue.assumed.contains(&thing.kind)) {
            return Err(looks_like(game).suggest(
                "name its game with {option game}; {option engine} gzdoom needs no classes",
            ));
        } else if let Some(class) = catalogue.class_of(thing.kind) {
            plans.push(with_caveats(Plan::new(class, thing), catalogue));
        } else {
            unknown.entry(thing.kind).or_default().insert(index);
        }
    }
    if unknown.is_empty() {
        return Ok(plans);
    }
    let list: Vec<_> = unknown
        .iter()
        .map(|(kind, at)| format!("type {kind} ({})", numbered("thing", at)))
        .collect();
    Err(Error::invalid(format_args!("no class is known for {}", list.join(", "))).suggest(
        "name each with {option classes}, as NUMBER=NAME; {option engine} gzdoom needs no classes",
    ))
}

fn with_caveats(mut plan: Plan, catalogue: &Catalogue) -> Plan {
    if plan.thing.recipe.is_some() && catalogue.has_dehacked_things {
        plan.warn("it becomes a new class, which DEHACKED's changes to things do not reach");
    }
    if plan.thing.recipe.is_some() && catalogue.has_zscript {
        let warning = Finding::warning("lumpkit does not read ZSCRIPT");
        plan.findings.push(warning.suggest("if that replaces its class, give {option classes}"));
    }
    plan
}
