//! Between SKINDEF and `S_SKIN`.

use indexmap::IndexMap;
use lumpkit_core::{Result, text::Printable};
use lumpkit_lexer::Game;

use crate::{Action, SSkin, Skin, Sound, s_skin, standard, words::LEGACY_SOUNDS};

/// The result of a conversion.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Converted<T> {
    /// All that the target can hold.
    pub value: T,
    /// What it cannot, one line each.
    pub losses: Vec<String>,
}

impl SSkin {
    /// As a SKINDEF, with its game's own animations written out.
    pub fn to_skindef(&self) -> Result<Converted<Skin>> {
        let game = self.game.unwrap_or_default();
        let sounds =
            Sound::ALL.iter().filter_map(|&sound| Some((sound, self.sound(sound)?.into())));
        let value = Skin {
            name: self.name.clone(),
            sprite: self.sprite.clone(),
            face: self.face.clone(),
            gender: self.gender,
            sounds: sounds.collect(),
            animations: standard::animations(game, self.crouchsprite.as_deref())?,
            ..Skin::default()
        };

        let is_carried = |key: &str| {
            let is_family =
                |name| name == "pain" || Sound::ALL.iter().any(|sound| sound.family() == name);
            key.strip_prefix('*').is_some_and(is_family)
                || LEGACY_SOUNDS.iter().any(|(known, _)| *known == key)
        };
        let scale = self.scale.filter(|&scale| scale != 1.0).map(|_| "scale");
        let class = self.class.as_ref().map(|_| "class");
        let sounds = self.sounds.keys().map(String::as_str).filter(|key| !is_carried(key));
        let keys = scale
            .into_iter()
            .chain(class)
            .chain(sounds)
            .chain(self.other.keys().map(String::as_str));
        let mut losses: Vec<_> =
            keys.map(|key| format!("`{}`: SKINDEF has no such key", Printable(key))).collect();
        match game {
            Game::Doom => {}
            Game::Heretic => {
                losses.push("`game`, and Heretic's flying skull and death by fire".into())
            }
            _ => losses.push(format!("`game`, and the death animations of {game}")),
        }
        Ok(Converted { value, losses })
    }
}

impl Skin {
    /// As an `S_SKIN` for a game, whose own animations it then has.
    pub fn to_s_skin(&self, game: Game) -> Result<Converted<SSkin>> {
        let mut losses = Vec::new();
        let sprite_of =
            |action| self.animations.get(&action)?.sprite.clone().or_else(|| self.sprite.clone());
        let value = SSkin {
            name: self.name.clone(),
            sprite: sprite_of(Action::Idle).or_else(|| self.sprite.clone()),
            crouchsprite: sprite_of(Action::Crouching).or_else(|| sprite_of(Action::Crawling)),
            face: self.face.clone(),
            gender: self.gender,
            game: s_skin::game(game.as_str()).filter(|&game| game != Game::Doom),
            sounds: self.simple_sounds(&mut losses),
            ..SSkin::default()
        };
        if s_skin::game(game.as_str()).is_none() {
            losses.push(format!("the game: S_SKIN cannot name {game}"));
        }
        if self.colours(game) != Self::default().colours(game) {
            losses.push("ColorRange: S_SKIN takes it from the player class".into());
        }
        let result = value.to_skindef()?.value;
        for &action in self.animations.keys() {
            match result.animations.contains_key(&action) {
                true if self.looks_like(&result, action) => {}
                true => losses
                    .push(format!("[{action}]: it differs from the game's own, which S_SKIN uses")),
                false => losses.push(format!("[{action}]: S_SKIN has no such animation")),
            }
        }
        for (section, entries) in &self.other {
            let paths = entries.keys().map(|key| format!("[{section}] {key}"));
            losses.extend(paths.map(|path| format!("{}: S_SKIN has no such key", Printable(path))));
        }
        Ok(Converted { value, losses })
    }

    fn looks_like(&self, other: &Self, action: Action) -> bool {
        match (self.steps(action), other.steps(action)) {
            // A still picture has no rate to speak of.
            (Ok(own), Ok(other))
                if own.len() == 1
                    && other.len() == 1
                    && matches!(action, Action::Idle | Action::Crouching) =>
            {
                (&own[0].sprite, &own[0].frame) == (&other[0].sprite, &other[0].frame)
            }
            (Ok(own), Ok(other)) => own == other,
            _ => self.animations.get(&action) == other.animations.get(&action),
        }
    }

    /// Uses a `ds` key where one says the same, because Doom Legacy reads only those.
    fn simple_sounds(&self, losses: &mut Vec<String>) -> IndexMap<String, String> {
        let mut families = IndexMap::new();
        for (sound, lump) in
            Sound::ALL.iter().filter_map(|sound| Some((sound, self.sounds.get(sound)?)))
        {
            let first: &String = families.entry(sound.family()).or_insert(lump);
            if !first.eq_ignore_ascii_case(lump) {
                losses
                    .push(format!("sound {sound}: S_SKIN has one lump for `*{}`", sound.family()));
            }
        }
        let mut keys = IndexMap::new();
        for (key, members) in LEGACY_SOUNDS {
            let Some(&lump) = families.get(members[0]) else { continue };
            if members.iter().all(|member| {
                families.get(member).is_some_and(|own| own.eq_ignore_ascii_case(lump))
            }) {
                families.retain(|family, _| !members.contains(family));
                keys.insert(key.into(), lump.clone());
            }
        }
        keys.extend(
            families.into_iter().map(|(family, lump)| (format!("*{family}"), lump.clone())),
        );
        keys
    }
}
