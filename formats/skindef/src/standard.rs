//! The animations that the games give every `S_SKIN`, in SKINDEF's terms.

use indexmap::IndexMap;
use lumpkit_core::Result;
use lumpkit_lexer::Game;

use crate::{Action, Animation, frames};

type Row = (Action, u32, &'static str);

const LIVING: [Row; 4] = [
    (Action::Idle, Animation::DEFAULT_RATE, "A"),
    (Action::Running, 4, "ABCD"),
    (Action::Attacking, 12, "E"),
    (Action::Firing, 6, "F*"),
];

const DOOM_DEATHS: &[Row] =
    &[(Action::Death, 10, "HI@J#KLMN"), (Action::ExtremeDeath, 5, "OP^Q#RSTUVW")];
const HERETIC_DEATHS: &[Row] =
    &[(Action::Death, 6, "HI@JKL#MNOP"), (Action::ExtremeDeath, 5, "Q@R#STUVWXY")];

/// The frames that a skin needs for a game's player.
pub(crate) fn letters(game: Game) -> &'static str {
    match game {
        Game::Doom => "ABCDEFGHIJKLMNOPQRSTUVW",
        Game::Heretic => "ABCDEFGHIJKLMNOPQRSTUVWXY",
        _ => "ABCDEF",
    }
}

pub(crate) fn animations(
    game: Game,
    crouch_sprite: Option<&str>,
) -> Result<IndexMap<Action, Animation>> {
    let deaths = match game {
        Game::Doom => DOOM_DEATHS,
        Game::Heretic => HERETIC_DEATHS,
        _ => &[],
    };
    let mut animations = IndexMap::new();
    for &(action, rate, letters) in LIVING.iter().chain(deaths) {
        let rate = Some(rate).filter(|&rate| rate != Animation::DEFAULT_RATE);
        animations
            .insert(action, Animation { sprite: None, rate, frames: frames::parse(letters)? });
    }
    if let Some(sprite) = crouch_sprite {
        for (low, upright) in
            [(Action::Crouching, Action::Idle), (Action::Crawling, Action::Running)]
        {
            let animation =
                Animation { sprite: Some(sprite.into()), ..animations[&upright].clone() };
            animations.insert(low, animation);
        }
    }
    Ok(animations)
}
