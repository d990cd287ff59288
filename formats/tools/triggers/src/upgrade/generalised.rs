//! Boom's generalised line types, whose numbers are bit fields.

use super::meaning::{Cause, Meaning, TAG};

pub(super) fn meaning(line_type: u16) -> Option<Meaning> {
    let field = |shift: u16, width: u16| i32::from(line_type >> shift & ((1 << width) - 1));
    let choose = |shift, values: [i32; 4]| values[field(shift, 2) as usize];
    let speed = |slowest: i32| slowest << field(3, 2);
    let is_pushed = field(1, 2) == 3;
    // A pushed line acts on the sector behind it, and a pushed door's tag is for its light.
    let tag = if is_pushed { 0 } else { TAG };
    let pushed_door = if is_pushed { 128 } else { 0 };
    let (name, args, monsters) = match line_type {
        0x2F80..=0x2FFF => {
            ("Generic_Crusher", [tag, speed(8), speed(8), field(6, 1), 10], field(5, 1))
        }
        0x3000..=0x33FF => {
            let (speed, step) = (choose(3, [2, 4, 16, 32]), choose(6, [4, 8, 16, 24]));
            ("Generic_Stairs", [tag, speed, step, field(8, 2), 0], field(5, 1))
        }
        0x3400..=0x37FF => {
            let delay = choose(6, [8, 24, 40, 80]);
            ("Generic_Lift", [tag, speed(16), delay, field(8, 2) + 1, 0], field(5, 1))
        }
        0x3800..=0x3BFF => {
            let key = [100, 1, 2, 3, 4, 5, 6, 101][field(6, 3) as usize] | field(9, 1) << 7;
            let (kind, delay) = if field(5, 1) == 1 { (1, 0) } else { (0, 34) };
            ("Generic_Door", [TAG, speed(16), kind | pushed_door, delay, key], 0)
        }
        0x3C00..=0x3FFF => {
            // 64 keeps a door that is moving from being turned round, as in Boom.
            let (kind, delay) = (field(5, 2) | 64 | pushed_door, choose(8, [8, 34, 69, 240]));
            ("Generic_Door", [TAG, speed(16), kind, delay, 0], field(7, 1))
        }
        0x4000..=0x7FFF => {
            let (height, target) = match field(7, 3) {
                6 => (24, 0),
                7 => (32, 0),
                target => (0, target + 1),
            };
            let change = field(10, 2);
            let options = change | field(5, 2) << 2 | field(12, 1) << 4;
            // With no texture to change, the bit that would choose the model admits monsters.
            let monsters = if change == 0 { field(5, 1) } else { 0 };
            let name = if line_type < 0x6000 { "Generic_Ceiling" } else { "Generic_Floor" };
            (name, [tag, speed(8), height, target, options], monsters)
        }
        _ => return None,
    };
    let (repeats, admits_monsters) = (field(0, 1) == 1, monsters == 1);
    let cause = match field(1, 2) {
        0 if admits_monsters => Cause::AnyCrossing,
        0 => Cause::Walking,
        2 => Cause::Hitting,
        _ => Cause::Using,
    };
    let meaning = Meaning::new(name, &args, cause);
    Some(Meaning { repeats, admits_monsters, is_generalised: true, ..meaning })
}
