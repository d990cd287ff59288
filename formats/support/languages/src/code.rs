//! What DECORATE and ZScript share: properties, frames, calls and strings.

use lumpkit_core::{
    Need::{self, Optional, Wanted},
    ReferenceKind::{self, Class, Decal, Graphic, Light, Music, SoundName, SpriteSet},
};
use lumpkit_lexer::{Kind, Token};

use crate::{
    Cursor,
    reader::{Key, Reader, key},
};

#[rustfmt::skip]
pub(crate) const PROPERTIES: &[Key] = &[
    key(&[
        "SeeSound", "AttackSound", "PainSound", "DeathSound", "ActiveSound", "HowlSound",
        "BounceSound", "WallBounceSound", "CrushPainSound", "MeleeSound", "RipSound", "PushSound",
        "Inventory.PickupSound", "Inventory.UseSound", "Weapon.UpSound", "Weapon.ReadySound",
    ], SoundName, Wanted),
    key(&[
        "DropItem", "MissileType", "BloodType", "Weapon.AmmoType", "Weapon.AmmoType1",
        "Weapon.AmmoType2", "Weapon.SisterWeapon", "Player.StartItem", "Player.MorphWeapon",
    ], Class, Wanted),
    key(&["Inventory.Icon", "Inventory.AltHUDIcon", "Player.ScoreIcon"], Graphic, Wanted),
    key(&["Player.CrouchSprite"], SpriteSet, Wanted),
    key(&["Decal"], Decal, Wanted),
];

/// Functions of the engine, the place of one argument, and what a string there names.
#[rustfmt::skip]
const ARGUMENTS: &[(&[&str], usize, ReferenceKind)] = &[
    (&[
        "A_StartSound", "A_PlaySound", "A_PlaySoundEx", "A_PlayWeaponSound", "A_Saw", "S_Sound",
        "S_StartSound",
    ], 0, SoundName),
    (&["A_CustomMeleeAttack", "A_Saw"], 1, SoundName),
    (&["A_CustomMeleeAttack"], 2, SoundName),
    (&[
        "A_SpawnItem", "A_SpawnItemEx", "A_SpawnProjectile", "A_CustomMissile", "A_FireProjectile",
        "A_FireCustomMissile", "A_GiveInventory", "A_TakeInventory", "A_JumpIfInventory",
        "A_GiveToTarget", "A_TakeFromTarget", "A_DropItem", "A_SpawnDebris", "A_ThrowGrenade",
        "A_SelectWeapon", "A_PainAttack", "A_CustomComboAttack", "Spawn", "CountInv",
        "FindInventory", "GiveInventory", "TakeInventory",
    ], 0, Class),
    (&["A_CustomPunch"], 3, Class),
    (&["A_CustomBulletAttack", "A_FireBullets"], 4, Class),
    (&["GetSpriteIndex"], 0, SpriteSet),
    (&["DrawImage", "CheckForTexture"], 0, Graphic),
    (&["S_ChangeMusic"], 0, Music),
    (&["A_SprayDecal"], 0, Decal),
    (&["Light"], 0, Light),
];

/// Records one line of frames.
pub(crate) fn frames(reader: &mut Reader<'_>, sprite: &Token, letters: &Token, rest: &[Token]) {
    if sprite.inner().len() != 4 {
        let message = format!("a sprite's name has 4 characters, and `{sprite}` stands here");
        return reader.mistake(sprite, message);
    }
    // A frame that takes no time is never drawn.
    let need = if rest.first().is_some_and(|tics| tics.is("0")) { Optional } else { Wanted };
    reader.shows(sprite, letters.inner(), need);
    reader.claim(letters);
}

/// Records the strings that are whole arguments of known functions, and those that are added to.
/// `class_need` is what becomes of an action function that is given an unknown class.
pub(crate) fn calls(reader: &mut Reader<'_>, Cursor(tokens): Cursor<'_>, class_need: Need) {
    let mut open: Vec<(&[u8], usize)> = Vec::new();
    for around in tokens.windows(3) {
        let [before, token, after] = around else { continue };
        match (token.kind(), token.raw()) {
            (Kind::Symbol, b"(") => open.push((function_name(before), 0)),
            (Kind::Symbol, b")") => _ = open.pop(),
            (Kind::Symbol, b",") => open.last_mut().into_iter().for_each(|(_, at)| *at += 1),
            (Kind::Quoted, _) if after.raw().starts_with(b"..") => {
                reader.mention_start(token, true)
            }
            (Kind::Quoted, _)
                if matches!(before.raw(), b"(" | b",") && matches!(after.raw(), b")" | b",") =>
            {
                let Some(&(function, place)) = open.last() else { continue };
                let Some(kind) = kind_of_argument(function, place) else { continue };
                let need = match kind {
                    // A mod may have functions of its own under the other names.
                    Class if function.get(..2).is_some_and(|it| it.eq_ignore_ascii_case(b"A_")) => {
                        class_need
                    }
                    // Scripts ask for a picture to learn whether it is there.
                    Graphic if function.eq_ignore_ascii_case(b"CheckForTexture") => Optional,
                    _ => Wanted,
                };
                reader.uses(kind, token, need);
            }
            _ => {}
        }
    }
}

/// The last name in a word such as `!owner.CountInv`.
fn function_name(word: &Token) -> &[u8] {
    let mut names = word.raw().rsplit(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_');
    names.next().unwrap_or_default()
}

fn kind_of_argument(function: &[u8], place: usize) -> Option<ReferenceKind> {
    let is_called = |name: &&str| name.as_bytes().eq_ignore_ascii_case(function);
    let found = ARGUMENTS.iter().find(|(names, at, _)| *at == place && names.iter().any(is_called));
    found.map(|&(.., kind)| kind)
}
