//! Translates sectors.

use std::collections::BTreeSet;

use lumpkit_core::Finding;
use lumpkit_map::Sector;

use super::{
    meaning::{Call, Cause, Meaning, TAG},
    script::{Scripts, Statement},
    source::Source,
    tags::{self, Tags},
};

/// Boom's bits for damage, secret, friction, wind and sound, which move up by three.
const BOOM_BITS: u16 = 0x0FE0;
const MBF21_BITS: u16 = 0x3000;
const SECRET: u16 = 0x0400;

/// The flag that keeps things on a floor however fast it falls. Doom format gives it to all.
const HOLDS_THINGS: i32 = 4;

pub(super) fn translate(
    source: &Source,
    tags: &Tags,
    scripts: &mut Scripts,
    findings: &mut Vec<Finding>,
) -> Vec<Sector> {
    let mut translate = |(index, sector): (usize, &Sector)| {
        if sector.special & MBF21_BITS != 0 {
            let message = "it has MBF21's deadly effects, which Hexen format lacks";
            findings.push(Finding::error(message).within(format_args!("sector {index}")));
        }
        Sector { special: special(sector.special), tag: tags.get(sector.tag), ..*sector }
    };
    let mut sectors: Vec<_> = source.sectors.iter().enumerate().map(&mut translate).collect();
    for tag in falling_floors(source, tags, &mut sectors) {
        let call = Call::new("Sector_ChangeFlags", &[tags::argument(tag), HOLDS_THINGS]);
        scripts.at_start(Statement::Run(call));
    }
    sectors
}

fn special(doom: u16) -> u16 {
    let bits = (doom & BOOM_BITS) << 3;
    bits | match doom & 31 {
        9 if bits == 0 => SECRET,
        0 | 6 | 9 => 0,
        effect @ 1..=20 => effect + 64,
        phased_light @ 21..=24 => phased_light - 20,
        other => other,
    }
}

/// Whether it can take a floor down by more than eight units in a tic. A floor that is told to
/// rise to a height below it gets there at once.
fn can_drop(meaning: &Meaning) -> bool {
    let [_, speed, _, target, options] = meaning.args;
    match meaning.name {
        "Floor_RaiseToLowestCeiling" | "Floor_RaiseAndCrushDoom" | "Plat_ToggleCeiling" => true,
        "Generic_Floor" => options & 8 != 0 && matches!(target, 1 | 2 | 4 | 5),
        "Generic_Lift" => speed > 64,
        _ => false,
    }
}

/// The tags of the floors that can fall fast. One that has no tag is given a spare one.
fn falling_floors(source: &Source, tags: &Tags, sectors: &mut [Sector]) -> BTreeSet<u16> {
    let acts_on_all_untagged = |meaning: &Meaning| {
        let families = ["Light_", "Floor_Transfer", "Floor_Waggle"];
        meaning.cause == Cause::Loading || families.iter().any(|it| meaning.name.starts_with(it))
    };
    let mut untagged = source.specials().filter(|(_, line, it)| line.tag == 0 && it.takes(TAG));
    let must_stay_untagged = untagged.any(|(.., meaning)| acts_on_all_untagged(meaning));
    let named: BTreeSet<_> = source.lines.iter().map(|line| line.tag).collect();
    let is_spare = |tag: &u16| !named.contains(tag) && !tags.is_on_a_sector(*tag);
    let spare = (10_000..=32_767).find(is_spare).filter(|_| !must_stay_untagged);

    let mut falling = BTreeSet::new();
    for (_, line, meaning) in source.specials().filter(|(.., meaning)| can_drop(meaning)) {
        if meaning.takes(TAG) && line.tag != 0 {
            falling.extend(tags.is_on_a_sector(line.tag).then(|| tags.get(line.tag)));
        } else if let Some(behind) = source.sector_at(line.back) {
            let tag = &mut sectors[behind].tag;
            *tag = if *tag == 0 { spare.unwrap_or(0) } else { *tag };
            falling.extend((*tag != 0).then_some(*tag));
        }
    }
    falling
}
