//! The `key = value` skins: `S_SKIN`, and Zandronum's SKININFO, which has several in braces.

use indexmap::IndexMap;
use lumpkit_core::{Error, Finding, Result, text::Printable};
use lumpkit_lexer::{Edits, Game, nearest, number, word_or_quote};
use serde::{Deserialize, Serialize};

use crate::{
    Gender, Sound,
    group::{Group, absent},
    tree::{Entry, Section, Tree},
    words::{LEGACY_ONLY_SOUNDS, LEGACY_SOUNDS},
};

pub(crate) const KEYS: [&str; 8] =
    ["name", "sprite", "crouchsprite", "face", "gender", "scale", "game", "class"];
pub(crate) const ZANDRONUM_KEYS: [&str; 4] = ["hidden", "cheat", "color", "dstaunt"];

/// A player skin, as `S_SKIN` describes it. It uses the game's own animations.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
// Serde shows the name in errors and in some formats, so it keeps the released one.
#[non_exhaustive]
pub struct SSkin {
    /// What players choose it by.
    pub name: Option<String>,
    /// If not given, the first four letters of the next lump.
    pub sprite: Option<String>,
    /// The sprite for crouching.
    pub crouchsprite: Option<String>,
    /// The three letters that its status-bar faces begin with.
    pub face: Option<String>,
    /// As ZDoom reads it, so male for any word that it does not know.
    pub gender: Option<Gender>,
    /// The size on both axes.
    pub scale: Option<f64>,
    /// As ZDoom reads it, so Doom for any word but `heretic` and `strife`.
    pub game: Option<Game>,
    /// The player class that it is for.
    pub class: Option<String>,
    /// The lump for each `*name` or `ds` key, which is in lower case.
    pub sounds: IndexMap<String, String>,
    /// The keys of other engines, in lower case.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub other: IndexMap<String, String>,
}

/// An `S_SKIN` or SKININFO lump, with its comments, spelling and mistakes.
///
/// Its serde form is a [`SSkin`], or a list of them if the text has braces.
#[derive(Debug, Clone)]
pub struct SSkinText(pub(crate) Tree);

pub(crate) fn gender(word: &str) -> Option<Gender> {
    match &*word.to_ascii_lowercase() {
        "neuter" => Some(Gender::Neutral),
        "other" | "object" => Some(Gender::Cyborg),
        word => word.parse().ok(),
    }
}

pub(crate) fn game(word: &str) -> Option<Game> {
    [Game::Doom, Game::Heretic, Game::Strife]
        .into_iter()
        .find(|game| game.as_str().eq_ignore_ascii_case(word))
}

/// Every key that some engine reads, apart from those with `*`.
pub(crate) fn known_keys() -> impl Iterator<Item = &'static str> {
    KEYS.into_iter()
        .chain(LEGACY_SOUNDS.map(|(key, _)| key))
        .chain(LEGACY_ONLY_SOUNDS)
        .chain(ZANDRONUM_KEYS)
}

impl SSkin {
    /// The lump that ZDoom plays for a sound. `ds` keys win over `*` keys, wherever they stand.
    pub fn sound(&self, sound: Sound) -> Option<&str> {
        let family = sound.family();
        let legacy = LEGACY_SOUNDS.iter().find(|(_, families)| families.contains(&family));
        let is_starred = |key: &str| {
            key.strip_prefix('*') == Some(family) || key == "*pain" && family.starts_with("pain")
        };
        let starred = || self.sounds.iter().rfind(|(key, _)| is_starred(key)).map(|(_, lump)| lump);
        legacy.and_then(|(key, _)| self.sounds.get(*key)).or_else(starred).map(String::as_str)
    }

    pub(crate) fn read(section: &Section, findings: &mut Vec<Finding>) -> Self {
        let (mut skin, mut sounds) = (Self::default(), Vec::new());
        for entry in &section.entries {
            let key = entry.key.text().to_ascii_lowercase();
            if key.starts_with('*') || key.starts_with("ds") {
                sounds.push((key, entry.value()));
            } else if let Err(error) = skin.assign(key, entry) {
                findings.push(Finding::from(error).spanning(entry.value_span()));
            }
        }
        // Order decides between `*pain` and `*pain25`, so a repeated key takes its last place.
        for (key, lump) in sounds.into_iter().rev() {
            skin.sounds.entry(key).or_insert(lump);
        }
        skin.sounds.reverse();
        skin
    }

    fn assign(&mut self, key: String, entry: &Entry) -> Result<()> {
        let value = entry.value();
        match &*key {
            "name" => self.name = Some(value),
            "sprite" => self.sprite = Some(value),
            "crouchsprite" => self.crouchsprite = Some(value),
            "face" => self.face = Some(value),
            "class" => self.class = Some(value),
            "gender" => self.gender = gender(&value).or(Some(Gender::Male)),
            "game" => self.game = game(&value).or(Some(Game::Doom)),
            "scale" => self.scale = Some(scale(&value)?),
            _ => {
                let words: Vec<_> = entry.values.iter().map(|value| value.text()).collect();
                self.other.insert(key, words.join(" "));
            }
        }
        Ok(())
    }

    fn entries(&self) -> Result<IndexMap<String, String>> {
        if let Some(other) = self.game.filter(|other| game(other.as_str()).is_none()) {
            return Err(Error::invalid(format_args!("S_SKIN cannot name the game {other}")));
        }
        let values = [
            self.name.clone(),
            self.sprite.clone(),
            self.crouchsprite.clone(),
            self.face.clone(),
            self.gender.map(|gender| gender.to_string()),
            self.scale.map(|scale| scale.to_string()),
            self.game.map(|game| game.to_string()),
            self.class.clone(),
        ];
        let own =
            KEYS.into_iter().zip(values).filter_map(|(key, value)| Some((key.into(), value?)));
        let rest = self
            .sounds
            .iter()
            .chain(&self.other)
            .map(|(key, value)| (key.to_ascii_lowercase(), value.clone()));
        Ok(own.chain(rest).collect())
    }

    fn lines(&self, indent: &str) -> Result<String> {
        let line = |(key, value): (String, String)| {
            Ok(format!("{indent}{} = {}\n", word_or_quote(&key)?, word_or_quote(&value)?))
        };
        self.entries()?.into_iter().map(line).collect()
    }

    fn braced(&self) -> Result<String> {
        Ok(format!("{{\n{}}}", self.lines("    ")?))
    }
}

/// A value as it must be written, for a key that can be written bare.
fn spell(key: &str, value: &str) -> Result<String> {
    if word_or_quote(key)? != key {
        return Err(Error::invalid(format_args!("`{}` cannot be a key", Printable(key))));
    }
    word_or_quote(value)
}

fn scale(text: &str) -> Result<f64> {
    number::float(text)
        .ok_or_else(|| Error::invalid(format_args!("`{}` is not a number", Printable(text))))
}

impl SSkinText {
    /// Reads a lump. Any bytes will do: what makes no sense is kept, for a check to report.
    pub fn parse(text: &[u8]) -> Self {
        Self(Tree::of_tokens(text))
    }

    /// Writes one skin as a tidy `S_SKIN`.
    pub fn from_skin(skin: &SSkin) -> Result<Self> {
        Ok(Self::parse(skin.lines("")?.as_bytes()))
    }

    /// Writes skins as a tidy SKININFO.
    pub fn from_skins(skins: &[SSkin]) -> Result<Self> {
        let blocks = skins.iter().map(|skin| Ok(skin.braced()? + "\n"));
        Ok(Self::parse(blocks.collect::<Result<Vec<_>>>()?.join("\n").as_bytes()))
    }

    /// Prints the tree.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    /// The skin of an `S_SKIN`, or each of a SKININFO.
    pub fn skins(&self) -> Result<Vec<SSkin>> {
        let mut findings = self.brace_problems();
        let skins = self.blocks().map(|section| SSkin::read(section, &mut findings)).collect();
        self.0.ensure_readable(&findings).map(|()| skins)
    }

    /// Sets a key such as `name` or `*jump`, or removes it when `new` is `None`. Among several
    /// skins, the path begins with the skin's name, or its index from 0, and a `/`.
    pub fn set(&mut self, path: &str, new: Option<&str>) -> Result<()> {
        let (skin, key) =
            path.rsplit_once('/').map_or((None, path), |(skin, key)| (Some(skin), key));
        let index = match skin {
            None if self.blocks().count() == 1 => 0,
            None => {
                return Err(Error::invalid(
                    "the key must begin with the name or index of a skin, and a `/`",
                ));
            }
            Some(skin) => {
                let is_named = |block: &Section| {
                    block.get("name").is_some_and(|name| name.value().eq_ignore_ascii_case(skin))
                };
                self.blocks()
                    .position(is_named)
                    .or_else(|| skin.parse().ok())
                    .ok_or_else(|| absent(skin))?
            }
        };
        let is_there = self.blocks().nth(index).is_some_and(|block| block.get(key).is_some());
        let lower = key.to_ascii_lowercase();
        match (&*lower, new) {
            ("scale", Some(value)) => drop(scale(value)?),
            ("gender", Some(value)) if gender(value).is_none() => drop(value.parse::<Gender>()?),
            (_, Some(_))
                if !is_there
                    && !key.starts_with('*')
                    && !known_keys().any(|known| known == lower) =>
            {
                let error = Error::invalid(format_args!("S_SKIN has no key `{}`", Printable(key)));
                let advice =
                    nearest(key, known_keys()).map(|near| format!("did you mean `{near}`?"));
                return Err(advice.into_iter().fold(error, Error::advise));
            }
            _ => {}
        }
        self.edit(|text, edits| {
            let block = text.blocks().nth(index).ok_or_else(|| absent(&index.to_string()))?;
            let spelled = new.map(|value| spell(key, value)).transpose()?;
            if !is_there && let Some(problem) = text.0.problems.first() {
                return Err(lumpkit_lexer::error_at(problem, &text.to_bytes()));
            }
            match spelled {
                Some(spelled) => Group::of(block).set(edits, &[(key, spelled)]),
                None => Group::of(block).remove_key(edits, key)?,
            }
            Ok(())
        })
    }

    /// Makes it describe these skins, and keeps the text of all that has not changed.
    pub fn update(&mut self, skins: &[SSkin]) -> Result<()> {
        let old = self.skins()?;
        if !self.has_braces() && skins.len() != 1 {
            return Err(Error::invalid("an S_SKIN holds one skin"));
        }
        let pairs = old.iter().zip(skins).map(|(old, new)| Ok((old.entries()?, new.entries()?)));
        let pairs = pairs.collect::<Result<Vec<_>>>()?;
        self.edit(|text, edits| {
            for (group, (old, new)) in text.blocks().map(Group::of).zip(&pairs) {
                let mut dropped = old.keys().filter(|key| !new.contains_key(*key));
                dropped.try_for_each(|key| group.remove_key(edits, key))?;
            }
            for pair in text.0.sections[1..].chunks_exact(2).skip(skins.len()) {
                edits.remove(pair[0].header_span().start..pair[1].header_span().end);
            }
            Ok(())
        })?;
        self.edit(|text, edits| {
            for (group, (old, new)) in text.blocks().map(Group::of).zip(&pairs) {
                let changed = new.iter().filter(|(key, value)| old.get(*key) != Some(value));
                let changed = changed.map(|(key, value)| Ok((key.as_str(), spell(key, value)?)));
                group.set(edits, &changed.collect::<Result<Vec<_>>>()?);
            }
            let added =
                skins.iter().skip(old.len()).map(SSkin::braced).collect::<Result<Vec<_>>>()?;
            if !added.is_empty() {
                edits.append(&added.join("\n"));
            }
            Ok(())
        })
    }

    fn edit(&mut self, change: impl FnOnce(&Self, &mut Edits<'_>) -> Result<()>) -> Result<()> {
        *self = Self::parse(&self.0.edited(|edits| change(self, edits))?);
        Ok(())
    }

    pub(crate) fn has_braces(&self) -> bool {
        self.0.sections.len() > 1
    }

    /// The entries of each skin.
    pub(crate) fn blocks(&self) -> impl Iterator<Item = &Section> {
        let is_skin = |section: &&Section| {
            section.header.as_ref().map_or(!self.has_braces(), |brace| brace.is_symbol(b'{'))
        };
        self.0.sections.iter().filter(is_skin)
    }

    pub(crate) fn brace_problems(&self) -> Vec<Finding> {
        let sections = if self.has_braces() { &self.0.sections[..] } else { &[] };
        let opens =
            |section: &Section| section.header.as_ref().is_some_and(|brace| brace.is_symbol(b'{'));
        let mut findings = Vec::new();
        for (index, section) in sections.iter().enumerate() {
            let next = sections.get(index + 1);
            if opens(section) {
                if next.is_none_or(opens) {
                    findings.push(
                        Finding::error("this `{` is never closed").spanning(section.header_span()),
                    );
                }
                continue;
            }
            let outside = section
                .entries
                .iter()
                .map(|entry| Finding::error("this is outside the braces").spanning(entry.span()));
            findings.extend(outside);
            if let Some(next) = next.filter(|next| !opens(next)) {
                findings
                    .push(Finding::error("this `}` closes nothing").spanning(next.header_span()));
            }
        }
        findings
    }
}
