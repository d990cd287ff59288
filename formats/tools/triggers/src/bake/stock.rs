//! The classes that ZDoom-family engines define for Doom.

use super::class::{Class, FirstFrame};

/// A monster's editor number and name, the labels that it has besides See, Pain and Death, and
/// the sprite, frame count and tics of its idle loop.
type Monster = (u16, &'static str, &'static [&'static str], (&'static str, u8, u8));

#[rustfmt::skip]
const MONSTERS: &[Monster] = &[
    (3004, "ZombieMan", &["missile", "xdeath"], ("POSS", 2, 10)),
    (9, "ShotgunGuy", &["missile", "xdeath"], ("SPOS", 2, 10)),
    (65, "ChaingunGuy", &["missile", "xdeath"], ("CPOS", 2, 10)),
    (84, "WolfensteinSS", &["missile", "xdeath"], ("SSWV", 2, 10)),
    (3001, "DoomImp", &["melee", "missile", "xdeath"], ("TROO", 2, 10)),
    (3002, "Demon", &["melee"], ("SARG", 2, 10)),
    (58, "Spectre", &["melee"], ("SARG", 2, 10)),
    (3006, "LostSoul", &["missile"], ("SKUL", 2, 10)),
    (3005, "Cacodemon", &["missile"], ("HEAD", 1, 10)),
    (71, "PainElemental", &["missile"], ("PAIN", 1, 10)),
    (69, "HellKnight", &["melee", "missile"], ("BOS2", 2, 10)),
    (3003, "BaronOfHell", &["melee", "missile"], ("BOSS", 2, 10)),
    (66, "Revenant", &["melee", "missile"], ("SKEL", 2, 10)),
    (67, "Fatso", &["missile"], ("FATT", 2, 15)),
    (68, "Arachnotron", &["missile"], ("BSPI", 2, 10)),
    (64, "Archvile", &["missile"], ("VILE", 2, 10)),
    (16, "Cyberdemon", &["missile"], ("CYBR", 2, 10)),
    (7, "SpiderMastermind", &["missile"], ("SPID", 2, 10)),
];

/// Other things that have states for triggers.
const REACTIVE: &[(u16, &str, &[&str])] = &[
    (72, "CommanderKeen", &["pain", "death"]),
    (88, "BossBrain", &["pain", "death"]),
    (89, "BossEye", &["see"]),
    (2035, "ExplosiveBarrel", &["death"]),
];

#[rustfmt::skip]
const PICKUPS: &[(u16, &str)] = &[
    (2005, "Chainsaw"), (5010, "Pistol"), (2001, "Shotgun"), (82, "SuperShotgun"),
    (2002, "Chaingun"), (2003, "RocketLauncher"), (2004, "PlasmaRifle"), (2006, "BFG9000"),
    (2007, "Clip"), (2048, "ClipBox"), (2008, "Shell"), (2049, "ShellBox"), (2010, "RocketAmmo"),
    (2046, "RocketBox"), (2047, "Cell"), (17, "CellPack"), (8, "Backpack"),
    (2014, "HealthBonus"), (2011, "Stimpack"), (2012, "Medikit"), (2013, "Soulsphere"),
    (2015, "ArmorBonus"), (2018, "GreenArmor"), (2019, "BlueArmor"), (83, "Megasphere"),
    (2022, "InvulnerabilitySphere"), (2023, "Berserk"), (2024, "BlurSphere"), (2025, "RadSuit"),
    (2026, "Allmap"), (2045, "Infrared"), (5, "BlueCard"), (6, "YellowCard"), (13, "RedCard"),
    (40, "BlueSkull"), (39, "YellowSkull"), (38, "RedSkull"),
];

#[rustfmt::skip]
const DECORATIONS: &[(u16, &str)] = &[
    (2028, "Column"), (85, "TechLamp"), (86, "TechLamp2"), (34, "Candlestick"), (35, "Candelabra"),
    (44, "BlueTorch"), (45, "GreenTorch"), (46, "RedTorch"), (55, "ShortBlueTorch"),
    (56, "ShortGreenTorch"), (57, "ShortRedTorch"), (70, "BurningBarrel"), (48, "TechPillar"),
    (30, "TallGreenColumn"), (31, "ShortGreenColumn"), (32, "TallRedColumn"),
    (33, "ShortRedColumn"), (36, "HeartColumn"), (37, "SkullColumn"), (41, "EvilEye"),
    (42, "FloatingSkull"), (43, "TorchTree"), (54, "BigTree"), (47, "Stalagtite"),
    (5050, "Stalagmite"), (25, "DeadStick"), (26, "LiveStick"), (27, "HeadOnAStick"),
    (28, "HeadsOnAStick"), (29, "HeadCandles"), (49, "BloodyTwitch"), (50, "Meat2"), (51, "Meat3"),
    (52, "Meat4"), (53, "Meat5"), (63, "NonsolidTwitch"), (59, "NonsolidMeat2"),
    (61, "NonsolidMeat3"), (60, "NonsolidMeat4"), (62, "NonsolidMeat5"), (73, "HangNoGuts"),
    (74, "HangBNoBrain"), (75, "HangTLookingDown"), (76, "HangTSkull"), (77, "HangTLookingUp"),
    (78, "HangTNoBrain"), (24, "Gibs"), (79, "ColonGibs"), (80, "SmallBloodPool"),
    (81, "BrainStem"), (10, "GibbedMarine"), (12, "GibbedMarineExtra"), (15, "DeadMarine"),
    (18, "DeadZombieMan"), (19, "DeadShotgunGuy"), (20, "DeadDoomImp"), (21, "DeadDemon"),
    (22, "DeadCacodemon"), (23, "DeadLostSoul"),
];

/// The first frames of the other things whose idle loop has several. Engines cut a first frame
/// short at random, so that a row of torches does not flicker in step.
#[rustfmt::skip]
const ANIMATED: &[(&str, &str)] = &[
    ("TechLamp", "TLMP A 4 Bright"), ("TechLamp2", "TLP2 A 4 Bright"),
    ("BlueTorch", "TBLU A 4 Bright"), ("ShortBlueTorch", "SMBT A 4 Bright"),
    ("GreenTorch", "TGRN A 4 Bright"), ("ShortGreenTorch", "SMGT A 4 Bright"),
    ("RedTorch", "TRED A 4 Bright"), ("ShortRedTorch", "SMRT A 4 Bright"),
    ("BurningBarrel", "FCAN A 4 Bright"), ("ExplosiveBarrel", "BAR1 A 6"),
    ("EvilEye", "CEYE A 6 Bright"), ("FloatingSkull", "FSKU A 6 Bright"),
    ("HeadCandles", "POL3 A 6 Bright"), ("LiveStick", "POL6 A 6"), ("HeartColumn", "COL5 A 14"),
    ("BloodyTwitch", "GOR1 A 10"), ("NonsolidTwitch", "GOR1 A 10"),
];

/// Places, which nothing can touch.
const SPOTS: &[(u16, &str)] = &[(14, "TeleportDest"), (87, "BossTarget"), (9001, "MapSpot")];

/// What levels wait for the last of, by class.
const BOSSES: &[&str] =
    &["BaronOfHell", "Fatso", "Arachnotron", "Cyberdemon", "SpiderMastermind", "CommanderKeen"];

/// Classes that are only inherited from.
#[rustfmt::skip]
const PICKUP_BASES: &[&str] = &[
    "Inventory", "CustomInventory", "FakeInventory", "Ammo", "BackpackItem", "Armor",
    "BasicArmorBonus", "BasicArmorPickup", "Health", "HealthPickup", "Key", "DoomKey",
    "MapRevealer", "PowerupGiver", "PuzzleItem", "ScoreItem", "Weapon", "DoomWeapon", "WeaponGiver",
    "WeaponPiece",
];
const PLAIN_BASES: &[&str] =
    &["Actor", "RandomSpawner", "SwitchableDecoration", "SwitchingDecoration"];

pub(super) fn numbers() -> impl Iterator<Item = (u16, &'static str)> {
    let monsters = MONSTERS.iter().map(|&(number, name, ..)| (number, name));
    let reactive = REACTIVE.iter().map(|&(number, name, _)| (number, name));
    monsters.chain(reactive).chain([PICKUPS, DECORATIONS, SPOTS].into_iter().flatten().copied())
}

pub(crate) fn name_of(number: u16) -> Option<&'static str> {
    numbers().find_map(|(known, name)| (known == number).then_some(name))
}

pub(super) fn classes() -> impl Iterator<Item = Class> {
    let with_labels = |name, labels: &[&str]| Class {
        labels: labels.iter().map(|&label| label.into()).collect(),
        is_boss: BOSSES.contains(&name),
        is_out_of_reach: name == "BossEye",
        ..Class::plain(name)
    };
    let monsters = MONSTERS.iter().map(move |&(_, name, more, (sprite, frames, tics))| {
        let look = format!("{sprite} A {tics}{}", if name == "LostSoul" { " Bright" } else { "" });
        let first_frame = Some(FirstFrame { look, next: frames - 1 });
        Class { first_frame, ..with_labels(name, &[&["see", "pain", "death"], more].concat()) }
    });
    let reactive = REACTIVE.iter().map(move |&(_, name, labels)| Class {
        first_frame: first_frame(name),
        ..with_labels(name, labels)
    });
    let names = |table: &'static [(u16, &str)]| table.iter().map(|&(_, name)| name);
    let pickups = names(PICKUPS).chain(PICKUP_BASES.iter().copied());
    monsters
        .chain(reactive)
        .chain(pickups.map(|name| Class { is_pickup: true, ..Class::plain(name) }))
        .chain(names(SPOTS).map(|name| Class { is_out_of_reach: true, ..Class::plain(name) }))
        .chain(
            names(DECORATIONS)
                .map(|name| Class { first_frame: first_frame(name), ..Class::plain(name) }),
        )
        .chain(PLAIN_BASES.iter().copied().map(Class::plain))
}

fn first_frame(name: &str) -> Option<FirstFrame> {
    match name {
        "CommanderKeen" => Some(FirstFrame::instant("KEEN", 'A')),
        "BossEye" => Some(FirstFrame { look: "SSWV A 10".into(), next: 0 }),
        _ => {
            let &(_, look) = ANIMATED.iter().find(|(animated, _)| *animated == name)?;
            Some(FirstFrame { look: look.into(), next: 1 })
        }
    }
}
