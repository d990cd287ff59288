//! The fields that stand for the bits of binary maps.

use lumpkit_udmf::Value;

/// Bits, each with a field that it sets.
pub(crate) type Flags = [(u16, &'static str)];

pub(super) fn fields(bits: u16, flags: &Flags) -> impl Iterator<Item = (&'static str, Value)> {
    flags.iter().filter(move |(bit, _)| bits & bit != 0).map(|&(_, key)| (key, Value::Bool(true)))
}

#[rustfmt::skip]
pub(crate) const HEXEN_THING: &Flags = &[
    (0x0001, "skill1"), (0x0001, "skill2"), (0x0002, "skill3"), (0x0004, "skill4"),
    (0x0004, "skill5"), (0x0008, "ambush"), (0x0010, "dormant"), (0x0100, "single"),
    (0x0200, "coop"), (0x0400, "dm"), (0x0800, "translucent"), (0x1000, "invisible"),
    (0x2000, "friend"), (0x4000, "standing"), (0x0020, "class1"), (0x0040, "class2"),
    (0x0080, "class3"),
];

/// Strife's bits for standing, ambush, ally, translucent and invisible, and Hexen format's.
pub(super) const STRIFE_THING: [(u16, u16); 5] =
    [(0x0008, 0x4000), (0x0020, 0x0008), (0x0040, 0x2000), (0x0100, 0x0800), (0x0200, 0x1000)];

#[rustfmt::skip]
pub(super) const EVERY_LINE: &Flags = &[
    (0x0001, "blocking"), (0x0002, "blockmonsters"), (0x0004, "twosided"), (0x0008, "dontpegtop"),
    (0x0010, "dontpegbottom"), (0x0020, "secret"), (0x0040, "blocksound"), (0x0080, "dontdraw"),
    (0x0100, "mapped"),
];
pub(super) const SECRET: u16 = 0x0020;
pub(super) const BLOCKS_LAND_MONSTERS: u16 = 0x1000;

/// Heretic has the first two.
pub(super) const DOOM_LINE: &Flags = &[
    (0x0200, "passuse"),
    (0x0400, "midtex3d"),
    (BLOCKS_LAND_MONSTERS, "blocklandmonsters"),
    (0x2000, "blockplayers"),
];

pub(super) const STRIFE_LINE: &Flags = &[
    (0x0200, "jumpover"),
    (0x0400, "blockfloaters"),
    (0x0800, "transparent"),
    (0x1000, "translucent"),
];

pub(super) const HEXEN_LINE: &Flags = &[
    (0x0200, "repeatspecial"),
    (0x2000, "monsteractivate"),
    (0x4000, "blockplayers"),
    (0x8000, "blockeverything"),
];

/// Those that a Hexen-format line keeps in an argument of its special.
#[rustfmt::skip]
pub(super) const IN_ARGUMENT: &Flags = &[
    (1, "zoneboundary"), (2, "jumpover"), (4, "blockfloaters"), (8, "clipmidtex"),
    (16, "wrapmidtex"), (32, "midtex3d"), (64, "checkswitchrange"), (128, "firstsideonly"),
];
