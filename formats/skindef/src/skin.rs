//! What a SKINDEF says.

use std::time::Duration;

use indexmap::IndexMap;
use lumpkit_core::{Error, Result};
use lumpkit_lexer::Game;
use serde::{Deserialize, Serialize};

use crate::{Action, Frame, Gender, Sound};

/// A player skin, as SKINDEF describes it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Skin {
    /// What players choose it by.
    pub name: Option<String>,
    /// The sprite of animations that name none.
    pub sprite: Option<String>,
    /// The three letters that its status-bar faces begin with.
    pub face: Option<String>,
    /// Male if not given.
    pub gender: Option<Gender>,
    /// The first and last palette index that take the player's colour. See [`Skin::colours`].
    pub colorrange: Option<[u8; 2]>,
    /// The lump for each sound that it replaces.
    pub sounds: IndexMap<Sound, String>,
    /// How it looks as it does each thing.
    pub animations: IndexMap<Action, Animation>,
    /// Keys that mean nothing to SKINDEF, by section.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub other: IndexMap<String, IndexMap<String, String>>,
}

/// One animation of a [`Skin`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Animation {
    /// Its own sprite, if it is not the skin's.
    pub sprite: Option<String>,
    /// Tics for each frame, if not [`Animation::DEFAULT_RATE`].
    pub rate: Option<u32>,
    /// In the order they are shown.
    pub frames: Vec<Frame>,
}

impl Animation {
    /// The tics that a frame lasts when there is no `Rate`.
    pub const DEFAULT_RATE: u32 = 4;
}

/// A frame with all that it takes to show it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The first four letters of its lumps, in upper case.
    pub sprite: String,
    /// Its letter and modifiers.
    pub frame: Frame,
    /// How long it lasts, at 35 tics a second.
    pub duration: Duration,
}

impl Skin {
    /// The first and last palette index that are recoloured in a game. SKINDEF has no default
    /// for Strife.
    pub fn colours(&self, game: Game) -> Option<[u8; 2]> {
        self.colorrange.or(match game {
            Game::Doom => Some([112, 127]),
            Game::Heretic => Some([225, 240]),
            Game::Hexen => Some([146, 163]),
            _ => None,
        })
    }

    /// An animation's frames, with the default sprite and rate filled in.
    pub fn steps(&self, action: Action) -> Result<Vec<Step>> {
        let animation = self.animations.get(&action).ok_or_else(|| {
            let known: Vec<_> = self.animations.keys().map(|action| action.as_str()).collect();
            let known = if known.is_empty() { "none".into() } else { known.join(", ") };
            Error::not_found(format_args!("the skin has no {action} animation"))
                .advise(format_args!("it has {known}"))
        })?;
        let sprite = animation.sprite.as_ref().or(self.sprite.as_ref());
        let sprite = sprite
            .ok_or_else(|| Error::malformed(format_args!("{action} has no sprite")))?
            .to_ascii_uppercase();
        let duration =
            Duration::from_secs(animation.rate.unwrap_or(Animation::DEFAULT_RATE).into()) / 35;
        let step = |frame: &Frame| Step { sprite: sprite.clone(), frame: frame.clone(), duration };
        Ok(animation.frames.iter().map(step).collect())
    }
}
