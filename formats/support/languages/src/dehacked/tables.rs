//! What each engine's tables hold.

/// Rows of the original program's tables.
pub(super) const FRAMES: i64 = 967;
pub(super) const THINGS: i64 = 137;
pub(super) const SOUNDS: i64 = 109;

/// Ports have this many frames before a patch adds any.
pub(super) const EXTENDED_FRAMES: i64 = 4000;

/// The sprites that Boom and MBF put after Doom's. Ports add SP00 to SP99 after these.
pub(super) const PORT_SPRITES: [&str; 7] = ["TNT1", "DOGS", "PLS1", "PLS2", "BON3", "BON4", "BLD2"];

/// The fields of things and frames in the original program.
#[rustfmt::skip]
pub(super) const FIELDS: &[&str] = &[
    "ID #", "Initial frame", "Hit points", "First moving frame", "Alert sound", "Reaction time",
    "Attack sound", "Injury frame", "Pain chance", "Pain sound", "Close attack frame",
    "Far attack frame", "Death frame", "Exploding frame", "Death sound", "Speed", "Width", "Height",
    "Mass", "Missile damage", "Action sound", "Bits", "Respawn frame", "Sprite number",
    "Sprite subnumber", "Duration", "Next frame", "Unknown 1", "Unknown 2",
];

#[rustfmt::skip]
pub(super) const MBF21_FIELDS: &[&str] = &[
    "Infighting group", "Projectile group", "Splash group", "MBF21 Bits", "Rip sound", "Fast speed",
    "Melee range", "Args1", "Args2", "Args3", "Args4", "Args5", "Args6", "Args7", "Args8",
];

/// Those that single ports have added.
pub(super) const PORT_FIELDS: &[&str] = &["Bits2", "Bits3", "Dropped item", "Blood color"];

/// The code pointers of Doom and MBF, without their `A_`.
pub(super) const POINTERS: &str = "\
    NULL Light0 Light1 Light2 WeaponReady Lower Raise ReFire CheckReload GunFlash Punch Saw \
    FirePistol FireShotgun FireShotgun2 OpenShotgun2 LoadShotgun2 CloseShotgun2 FireCGun \
    FireMissile FirePlasma BFGsound FireBFG BFGSpray Explode Pain PlayerScream Fall XScream Scream \
    Look Chase FaceTarget PosAttack SPosAttack CPosAttack CPosRefire TroopAttack SargAttack \
    HeadAttack BruisAttack SkullAttack VileChase VileStart VileTarget VileAttack StartFire Fire \
    FireCrackle Tracer SkelWhoosh SkelFist SkelMissile FatRaise FatAttack1 FatAttack2 FatAttack3 \
    BossDeath Metal SpidRefire BabyMetal BspiAttack Hoof CyberAttack PainAttack PainDie KeenDie \
    BrainPain BrainScream BrainDie BrainAwake BrainSpit SpawnSound SpawnFly BrainExplode Detonate \
    Mushroom Die Spawn Turn Face Scratch PlaySound RandomJump LineEffect FireOldBFG \
    BetaSkullAttack Stop";

pub(super) const MBF21_POINTERS: &str = "\
    SpawnObject MonsterProjectile MonsterBulletAttack MonsterMeleeAttack RadiusDamage NoiseAlert \
    HealChase SeekTracer FindTracer ClearTracer JumpIfHealthBelow JumpIfTargetInSight \
    JumpIfTargetCloser JumpIfTracerInSight JumpIfTracerCloser JumpIfFlagsSet AddFlags RemoveFlags \
    WeaponProjectile WeaponBulletAttack WeaponMeleeAttack WeaponSound WeaponAlert WeaponJump \
    ConsumeAmmo CheckAmmo RefireTo GunFlashTo";
