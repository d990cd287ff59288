//! The numbered line types of Doom, Boom and MBF, and those that ZDoom adds or adopts.
//!
//! Speeds are eighths of a unit a tic. Delays are tics, except `Door_CloseWaitOpen`'s, which is
//! eighths of a second.

use std::{collections::HashMap, sync::LazyLock};

use super::meaning::{Cause, FAR_ID, ID, Meaning, TAG};

/// Locks that take the card or the skull of a colour.
const RED: i32 = 129;
const BLUE: i32 = 130;
const YELLOW: i32 = 131;

/// The types that do one thing, by what sets them off. Zero is none.
#[rustfmt::skip]
const TRIGGERED: &[([u16; 6], &str, &[i32])] = &[
    //  walk      switch     gun
    // once many once many once many
    // Doors that open themselves. Their tag names sectors whose light follows the door.
    ([  0,   0,   0,   1,   0,   0], "Door_Raise", &[0, 16, 150, TAG]),
    ([  0,   0,   0, 117,   0,   0], "Door_Raise", &[0, 64, 150, TAG]),
    ([  0,   0,  31,   0,   0,   0], "Door_Open", &[0, 16, TAG]),
    ([  0,   0, 118,   0,   0,   0], "Door_Open", &[0, 64, TAG]),
    ([  0,   0,   0,  28,   0,   0], "Door_LockedRaise", &[0, 16, 150, RED, TAG]),
    ([  0,   0,   0,  26,   0,   0], "Door_LockedRaise", &[0, 16, 150, BLUE, TAG]),
    ([  0,   0,   0,  27,   0,   0], "Door_LockedRaise", &[0, 16, 150, YELLOW, TAG]),
    ([  0,   0,  33,   0,   0,   0], "Door_LockedRaise", &[0, 16, 0, RED, TAG]),
    ([  0,   0,  32,   0,   0,   0], "Door_LockedRaise", &[0, 16, 0, BLUE, TAG]),
    ([  0,   0,  34,   0,   0,   0], "Door_LockedRaise", &[0, 16, 0, YELLOW, TAG]),
    // Remote doors
    ([  4,  90,  29,  63,   0,   0], "Door_Raise", &[TAG, 16, 150]),
    ([108, 105, 111, 114,   0,   0], "Door_Raise", &[TAG, 64, 150]),
    ([  2,  86, 103,  61,   0,  46], "Door_Open", &[TAG, 16]),
    ([109, 106, 112, 115,   0,   0], "Door_Open", &[TAG, 64]),
    ([  3,  75,  50,  42,   0,   0], "Door_Close", &[TAG, 16]),
    ([110, 107, 113, 116,   0,   0], "Door_Close", &[TAG, 64]),
    ([ 16,  76, 175, 196,   0,   0], "Door_CloseWaitOpen", &[TAG, 16, 240]),
    ([  0,   0, 135, 134,   0,   0], "Door_LockedRaise", &[TAG, 64, 0, RED]),
    ([  0,   0, 133,  99,   0,   0], "Door_LockedRaise", &[TAG, 64, 0, BLUE]),
    ([  0,   0, 137, 136,   0,   0], "Door_LockedRaise", &[TAG, 64, 0, YELLOW]),
    // Floors. Floor_LowerToHighest stops its last argument, less 128, above the neighbour.
    ([ 38,  82,  23,  60,   0,   0], "Floor_LowerToLowest", &[TAG, 8]),
    ([ 37,  84, 159, 177,   0,   0], "Floor_LowerToLowestTxTy", &[TAG, 8]),
    ([219, 220, 221, 222,   0,   0], "Floor_LowerToNearest", &[TAG, 8]),
    ([ 19,  83, 102,  45,   0,   0], "Floor_LowerToHighest", &[TAG, 8, 128]),
    ([ 36,  98,  71,  70,   0,   0], "Floor_LowerToHighest", &[TAG, 32, 136]),
    ([119, 128,  18,  69,   0,   0], "Floor_RaiseToNearest", &[TAG, 8]),
    ([130, 129, 131, 132,   0,   0], "Floor_RaiseToNearest", &[TAG, 32]),
    ([  5,  91, 101,  64,  24,   0], "Floor_RaiseToLowestCeiling", &[TAG, 8]),
    ([ 56,  94,  55,  65,   0,   0], "Floor_RaiseAndCrushDoom", &[TAG, 8, 10, 2]),
    ([436, 437, 434, 435, 438, 439], "Floor_RaiseByValue", &[TAG, 8, 2]),
    ([ 58,  92, 161, 180,   0,   0], "Floor_RaiseByValue", &[TAG, 8, 24]),
    ([ 59,  93, 160, 179,   0,   0], "Floor_RaiseByValueTxTy", &[TAG, 8, 24]),
    ([142, 147, 140, 178,   0,   0], "Floor_RaiseByValueTimes8", &[TAG, 8, 64]),
    ([ 30,  96, 158, 176,   0,   0], "Floor_RaiseByTexture", &[TAG, 8]),
    ([153, 154, 189, 190,   0,   0], "Floor_TransferTrigger", &[TAG]),
    ([239, 240, 241,  78,   0,   0], "Floor_TransferNumeric", &[TAG]),
    ([146, 155,   9, 191,   0,   0], "Floor_Donut", &[TAG, 4, 4]),
    ([338,   0,   0,   0,   0,   0], "Floor_Waggle", &[TAG, 24, 32]),
    ([339,   0,   0,   0,   0,   0], "Floor_Waggle", &[TAG, 12, 32]),
    ([  8, 256,   7, 258,   0,   0], "Stairs_BuildUpDoom", &[TAG, 2, 8]),
    ([100, 257, 127, 259,   0,   0], "Stairs_BuildUpDoom", &[TAG, 32, 16]),
    // Platforms
    ([ 10,  88,  21,  62,   0,   0], "Plat_DownWaitUpStayLip", &[TAG, 32, 105]),
    ([121, 120, 122, 123,   0,   0], "Plat_DownWaitUpStayLip", &[TAG, 64, 105]),
    ([ 53,  87, 162, 181,   0,   0], "Plat_PerpetualRaiseLip", &[TAG, 8, 105]),
    ([ 54,  89, 163, 182,   0,   0], "Plat_Stop", &[TAG]),
    ([143, 148,  15,  66,   0,   0], "Plat_UpByValueStayTx", &[TAG, 4, 3]),
    ([144, 149,  14,  67,   0,   0], "Plat_UpByValueStayTx", &[TAG, 4, 4]),
    ([ 22,  95,  20,  68,  47,   0], "Plat_RaiseAndStayTx0", &[TAG, 4]),
    ([  0, 212,   0, 211,   0,   0], "Plat_ToggleCeiling", &[TAG]),
    ([227, 228, 229, 230,   0,   0], "Elevator_RaiseToNearest", &[TAG, 32]),
    ([231, 232, 233, 234,   0,   0], "Elevator_LowerToNearest", &[TAG, 32]),
    ([235, 236, 237, 238,   0,   0], "Elevator_MoveToFloor", &[TAG, 32]),
    // Ceilings. 1998 asks for Boom's quirk: the floor moves only if the ceiling cannot.
    ([145, 152,  41,  43,   0,   0], "Ceiling_LowerToFloor", &[TAG, 8]),
    ([199, 201, 203, 205,   0,   0], "Ceiling_LowerToLowest", &[TAG, 8]),
    ([200, 202, 204, 206,   0,   0], "Ceiling_LowerToHighestFloor", &[TAG, 8]),
    ([ 44,  72, 167, 187,   0,   0], "Ceiling_LowerAndCrush", &[TAG, 8, 0, 2]),
    ([ 40,   0,   0,   0,   0,   0], "Generic_Ceiling", &[TAG, 8, 0, 1, 8]),
    ([  0, 151,   0,   0,   0,   0], "FloorAndCeiling_LowerRaise", &[TAG, 8, 8]),
    ([  0,   0, 166, 186,   0,   0], "FloorAndCeiling_LowerRaise", &[TAG, 8, 8, 1998]),
    ([ 25,  73,  49, 184,   0,   0], "Ceiling_CrushAndRaiseDist", &[TAG, 8, 8, 10]),
    ([  6,  77, 164, 183,   0,   0], "Ceiling_CrushAndRaiseDist", &[TAG, 8, 16, 10]),
    ([141, 150, 165, 185,   0,   0], "Ceiling_CrushAndRaiseSilentDist", &[TAG, 8, 8, 10]),
    ([ 57,  74, 168, 188,   0,   0], "Ceiling_CrushStop", &[TAG]),
    // Lights
    ([ 35,  79, 170, 139,   0,   0], "Light_ChangeToValue", &[TAG, 35]),
    ([ 13,  81, 171, 138,   0,   0], "Light_ChangeToValue", &[TAG, 255]),
    ([104, 157, 173, 194,   0,   0], "Light_MinNeighbor", &[TAG]),
    ([ 12,  80, 169, 192,   0,   0], "Light_MaxNeighbor", &[TAG]),
    ([ 17, 156, 172, 193,   0,   0], "Light_StrobeDoom", &[TAG, 5, 35]),
    // Teleports and exits
    ([ 39,  97, 174, 195,   0,   0], "Teleport", &[0, TAG]),
    ([125, 126,   0,   0,   0,   0], "Teleport", &[0, TAG]),
    ([207, 208, 209, 210,   0,   0], "Teleport_NoFog", &[0, 0, TAG, 1]),
    ([268, 269,   0,   0,   0,   0], "Teleport_NoFog", &[0, 0, TAG, 1]),
    ([243, 244,   0,   0,   0,   0], "Teleport_Line", &[ID, FAR_ID]),
    ([266, 267,   0,   0,   0,   0], "Teleport_Line", &[ID, FAR_ID]),
    ([262, 263,   0,   0,   0,   0], "Teleport_Line", &[ID, FAR_ID, 1]),
    ([264, 265,   0,   0,   0,   0], "Teleport_Line", &[ID, FAR_ID, 1]),
    ([ 52,   0,  11,   0, 197,   0], "Exit_Normal", &[]),
    ([124,   0,  51,   0, 198,   0], "Exit_Secret", &[]),
    ([348,   0, 349,   0,   0,   0], "Autosave", &[]),
];

const ALSO_FOR_MONSTERS: &[u16] =
    &[1, 4, 10, 32, 33, 34, 39, 46, 88, 97, 174, 195, 207, 208, 209, 210, 243, 244, 262, 263];
const ONLY_FOR_MONSTERS: &[u16] = &[125, 126, 264, 265, 266, 267, 268, 269];

/// The types that take effect while the level loads.
#[rustfmt::skip]
const STATIC: &[(u16, &str, &[i32])] = &[
    // Walls that scroll
    (48, "Scroll_Texture_Left", &[64]), (85, "Scroll_Texture_Right", &[64]),
    (422, "Scroll_Texture_Right", &[64]), (423, "Scroll_Texture_Up", &[64]),
    (424, "Scroll_Texture_Down", &[64]), (255, "Scroll_Texture_Offsets", &[]),
    (425, "Scroll_Texture_Both", &[0, 64, 0, 0, 64]), (426, "Scroll_Texture_Both", &[0, 64, 0, 64]),
    (427, "Scroll_Texture_Both", &[0, 0, 64, 0, 64]), (428, "Scroll_Texture_Both", &[0, 0, 64, 64]),
    // Scrollers that are steady, that follow a sector's height, and that accelerate with it
    (254, "Scroll_Texture_Model", &[ID, 0]), (249, "Scroll_Texture_Model", &[ID, 1]),
    (218, "Scroll_Texture_Model", &[ID, 2]),
    (250, "Scroll_Ceiling", &[TAG, 4]), (245, "Scroll_Ceiling", &[TAG, 5]),
    (214, "Scroll_Ceiling", &[TAG, 6]),
    (251, "Scroll_Floor", &[TAG, 4, 0]), (246, "Scroll_Floor", &[TAG, 5, 0]),
    (215, "Scroll_Floor", &[TAG, 6, 0]),
    (252, "Scroll_Floor", &[TAG, 4, 1]), (247, "Scroll_Floor", &[TAG, 5, 1]),
    (216, "Scroll_Floor", &[TAG, 6, 1]),
    (253, "Scroll_Floor", &[TAG, 4, 2]), (248, "Scroll_Floor", &[TAG, 5, 2]),
    (217, "Scroll_Floor", &[TAG, 6, 2]),
    (352, "Sector_CopyScroller", &[TAG, 1]), (353, "Sector_CopyScroller", &[TAG, 2]),
    (354, "Sector_CopyScroller", &[TAG, 6]),
    // Forces
    (223, "Sector_SetFriction", &[TAG]), (224, "Sector_SetWind", &[TAG, 0, 0, 1]),
    (225, "Sector_SetCurrent", &[TAG, 0, 0, 1]), (226, "PointPush_SetForce", &[TAG, 0, 0, 1]),
    // Transfers: light, heights, then gravity, colour, damage and sky
    (213, "Transfer_FloorLight", &[TAG]), (261, "Transfer_CeilingLight", &[TAG]),
    (242, "Transfer_Heights", &[TAG]), (350, "Transfer_Heights", &[TAG, 2]),
    (351, "Transfer_Heights", &[TAG, 6]), (280, "Transfer_Heights", &[TAG, 12]),
    (333, "Static_Init", &[TAG, 0]), (334, "Static_Init", &[TAG, 1]),
    (282, "Static_Init", &[TAG, 1]), (335, "Static_Init", &[TAG, 2]),
    (271, "Static_Init", &[TAG, 255]), (272, "Static_Init", &[TAG, 255, 1]),
    // Translucency, mirrors and horizons
    (260, "TranslucentLine", &[ID, 168]), (284, "TranslucentLine", &[ID, 128]),
    (285, "TranslucentLine", &[ID, 192]), (286, "TranslucentLine", &[ID, 48]),
    (287, "TranslucentLine", &[ID, 128, 1]), (288, "TranslucentLine", &[ID, 255]),
    (409, "TranslucentLine", &[ID, 204]), (410, "TranslucentLine", &[ID, 153]),
    (411, "TranslucentLine", &[ID, 101]), (412, "TranslucentLine", &[ID, 50]),
    (336, "Line_Mirror", &[]), (337, "Line_Horizon", &[]),
    // Slopes of the floor and the ceiling, where 1 is the front sector and 2 the back
    (340, "Plane_Align", &[1, 0]), (341, "Plane_Align", &[0, 1]), (342, "Plane_Align", &[1, 1]),
    (343, "Plane_Align", &[2, 0]), (344, "Plane_Align", &[0, 2]), (345, "Plane_Align", &[2, 2]),
    (346, "Plane_Align", &[2, 1]), (347, "Plane_Align", &[1, 2]),
];

/// Legacy's and EDGE's 3D floors: the type, then `Sector_Set3DFloor`'s kind, flags and opacity.
#[rustfmt::skip]
const EXTRA_FLOORS: &[(u16, [i32; 3])] = &[
    (281, [1, 0, 255]), (289, [1, 1, 255]), (300, [1, 1, 127]), (301, [2, 2, 127]),
    (302, [3, 6, 127]), (303, [3, 0, 0]), (304, [2, 2, 255]), (305, [3, 2, 0]), (306, [1, 0, 0]),
    (332, [4, 0, 0]), (400, [1, 0, 255]), (401, [1, 16, 255]), (402, [1, 32, 255]),
    (403, [2, 2, 255]), (404, [2, 2, 204]), (405, [2, 2, 153]), (406, [2, 2, 102]),
    (407, [2, 2, 51]), (408, [2, 2, 0]), (413, [1, 8, 255]), (414, [1, 8, 204]),
    (415, [1, 8, 153]), (416, [1, 8, 102]), (417, [1, 8, 51]),
];

static MEANINGS: LazyLock<HashMap<u16, Meaning>> = LazyLock::new(|| all().collect());

fn all() -> impl Iterator<Item = (u16, Meaning)> {
    let triggered = TRIGGERED.iter().flat_map(|&(types, name, args)| {
        let columns = types.into_iter().enumerate().filter(|&(_, kind)| kind != 0);
        columns.map(move |(column, kind)| {
            let cause = match ONLY_FOR_MONSTERS.contains(&kind) {
                true => Cause::MonsterWalking,
                false => [Cause::Walking, Cause::Using, Cause::Shooting][column / 2],
            };
            let (repeats, admits_monsters) = (column % 2 == 1, ALSO_FOR_MONSTERS.contains(&kind));
            (kind, Meaning { repeats, admits_monsters, ..Meaning::new(name, args, cause) })
        })
    });
    let at_load = |kind, name, args: &[i32]| (kind, Meaning::new(name, args, Cause::Loading));
    let floors = EXTRA_FLOORS.iter().map(move |&(kind, [solidity, flags, opacity])| {
        at_load(kind, "Sector_Set3DFloor", &[TAG, solidity, flags, opacity])
    });
    let others = STATIC.iter().map(move |&(kind, name, args)| at_load(kind, name, args));
    triggered.chain(floors).chain(others)
}

pub(super) fn meaning(line_type: u16) -> Option<Meaning> {
    MEANINGS.get(&line_type).copied()
}

/// Why a type has no meaning here.
pub(super) fn why_unknown(line_type: u16) -> &'static str {
    match line_type {
        270 | 273..=279 => "runs FraggleScript, which lumpkit does not translate",
        1024..=1026 => "is one of MBF21's scrollers, which Hexen format lacks",
        _ => "means nothing in Doom, Boom, MBF or ZDoom",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_type_of_doom_boom_and_mbf_has_one_meaning() {
        assert_eq!(all().count(), MEANINGS.len());
        let missing: Vec<_> = (1..=272).filter(|&kind| meaning(kind).is_none()).collect();
        assert_eq!(missing, [270]);
    }
}
