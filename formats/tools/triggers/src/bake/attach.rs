//! The bake for GZDoom, in which things keep their classes and a script attaches their triggers.

use lumpkit_core::text::Printable;
use lumpkit_map::Action;
use lumpkit_specials::{Slot, Table, Trigger};
use lumpkit_udmf::ThingSpecials;

use super::{
    arrangement::{Arrangement, Placement},
    catalogue::Catalogue,
    plan::{fits_inline, is_settings},
    report::Report,
    zscript::{Watched, Work},
};
use crate::roster::{Member, Roster};

/// Player and deathmatch starts, which are only places.
const STARTS: [u16; 5] = [1, 2, 3, 4, 11];

/// A map's things, and the script's work on them. The catalogue serves only to warn.
pub(super) fn arrange(
    roster: &Roster,
    catalogue: Option<&Catalogue>,
    report: &mut Report,
) -> (Arrangement, Work) {
    let (mut arrangement, mut work) = (Arrangement::default(), Work::default());
    for (index, thing) in roster.members.iter().enumerate() {
        let (action, table) = divide(thing, roster.specials);
        arrangement.things.push(Placement { like: index, action, ..Placement::default() });
        if table != Table::default() {
            caveats(thing, table, catalogue).into_iter().for_each(|it| report.warn(index, it));
            work.things.push((index, Watched { table, restoration: None }));
        }
    }
    (arrangement, work)
}

/// The thing's own special, unless that stays as it is, and the slots for the script.
fn divide(thing: &Member, specials: ThingSpecials) -> (Option<Action>, Table) {
    let (death, is_lone) = (thing.table.get(Trigger::Death).action, fits_inline(&thing.table));
    let has_room = specials == ThingSpecials::Hexen && !thing.has_own;
    let is_inline = has_room && (is_lone || is_settings(death));
    let mut scripted = Table::default();
    for (trigger, slot) in thing.table.slots() {
        if slot.action.special.0 != 0 && !(is_inline && trigger == Trigger::Death) {
            // A lone death special is the killer's, as it would be in the map.
            let target = (slot.target || is_lone) && trigger != Trigger::Spawn;
            scripted.set(trigger, Slot { target, ..slot });
        }
    }
    (has_room.then(|| if is_inline { death } else { Action::default() }), scripted)
}

fn caveats(thing: &Member, scripted: Table, catalogue: Option<&Catalogue>) -> Vec<String> {
    if STARTS.contains(&thing.kind) {
        return vec!["a start is only a place, so its specials never run".into()];
    }
    let mut caveats = Vec::new();
    if thing.table.get(Trigger::Spawn).target {
        caveats.push("spawn has no target mode, so the thing itself is the activator".into());
    }
    let class = catalogue
        .filter(|catalogue| !catalogue.has_dehacked_things && !catalogue.has_zscript)
        .and_then(|catalogue| catalogue.class_of(thing.kind));
    let Some(class) = class.filter(|class| class.unknown_base.is_none()) else { return caveats };
    let name = Printable(&class.name);
    for (trigger, slot) in scripted.slots() {
        if !class.can_fire(trigger) {
            caveats.push(format!(
                "{name} has no {trigger} state, so its {trigger} special never runs"
            ));
        } else if class.is_pickup && trigger == Trigger::Death && !slot.target {
            caveats.push(format!("the player who takes {name} is its pickup's activator"));
        }
    }
    caveats
}
