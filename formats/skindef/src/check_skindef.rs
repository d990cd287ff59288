//! What a SKINDEF lacks, or asks for in vain.

use std::collections::HashSet;

use lumpkit_core::{Context, Finding, Result};

use crate::{
    Action, Modifier, Skin, SkindefText,
    assets::{self, Sprites},
    skindef::scan_frames,
    tree::Entry,
};

pub(crate) fn check(text: &SkindefText, context: &Context<'_>) -> Result<Vec<Finding>> {
    let (skin, findings) = text.read();
    if text.0.sections.len() == 1 && !findings.is_empty() {
        return Ok(findings);
    }
    let sprites = assets::are_at_hand(context).then(|| Sprites::of(context)).transpose()?;
    let mut checker = Checker { text, skin: &skin, sprites: sprites.as_ref(), findings };
    checker.info(context);
    skin.animations.keys().for_each(|&action| checker.animation(action));
    Ok(checker.findings)
}

struct Checker<'a> {
    text: &'a SkindefText,
    skin: &'a Skin,
    sprites: Option<&'a Sprites>,
    findings: Vec<Finding>,
}

impl<'a> Checker<'a> {
    fn entry(&self, section: &str, key: &str) -> Option<&'a Entry> {
        self.text.sections(section).into_iter().rev().find_map(|section| section.get(key))
    }

    /// Points a finding at a key's value, or else at its section.
    fn report(&mut self, section: &str, key: &str, finding: Option<Finding>) {
        let header = || self.text.sections(section).first().map(|section| section.header_span());
        let span = self.entry(section, key).map(Entry::value_span).or_else(header);
        self.findings
            .extend(finding.map(|finding| span.into_iter().fold(finding, Finding::spanning)));
    }

    fn require(&mut self, section: &str, key: &str) {
        let is_missing = self
            .entry(section, key)
            .is_none_or(|entry| entry.sign.is_some() && entry.value().is_empty());
        self.report(
            section,
            key,
            is_missing.then(|| Finding::error(format_args!("[{section}] needs `{key}`"))),
        );
    }

    fn info(&mut self, context: &Context<'_>) {
        let skin = self.skin;
        self.require("Info", "Name");
        self.report(
            "Info",
            "Sprite",
            skin.sprite.as_ref().and_then(|name| assets::check_length("sprite", name, 4)),
        );
        self.report(
            "Info",
            "Face",
            skin.face.as_ref().and_then(|name| assets::check_face(name, context)),
        );
        let is_reversed = skin.colorrange.is_some_and(|[first, last]| first > last);
        self.report(
            "Info",
            "ColorRange",
            is_reversed.then(|| Finding::error("the ends of this range are reversed")),
        );
        for (sound, lump) in &skin.sounds {
            self.report("Sounds", sound.as_str(), assets::check_sound(lump, context));
        }
        if !skin.animations.contains_key(&Action::Idle) {
            self.findings.push(Finding::error("a skin needs an [Idle] animation"));
        }
    }

    fn animation(&mut self, action: Action) {
        let (section, animation) = (action.as_str(), &self.skin.animations[&action]);
        self.require(section, "Frames");
        self.report(
            section,
            "Rate",
            (animation.rate == Some(0)).then(|| Finding::error("a frame lasts at least one tic")),
        );
        let unnamed = || {
            let finding = Finding::error(format_args!("[{section}] has no sprite"))
                .with_help("give `Sprite` here or in [Info]");
            self.skin.sprite.is_none().then_some(finding)
        };
        self.report(
            section,
            "Sprite",
            animation
                .sprite
                .as_ref()
                .map_or_else(unnamed, |name| assets::check_length("sprite", name, 4)),
        );

        let sprite =
            animation.sprite.as_ref().or(self.skin.sprite.as_ref()).filter(|name| name.len() == 4);
        let pictures = self.sprites.zip(sprite);
        let has_head = [Action::HeadFlying, Action::HeadOnGround]
            .iter()
            .all(|head| self.skin.animations.contains_key(head));
        let (mut seen, mut is_frozen) = (HashSet::new(), false);
        for (frame, span) in self.entry(section, "Frames").map(scan_frames).unwrap_or_default() {
            let Ok(frame) = frame else { continue };
            let unseen = pictures.filter(|_| seen.insert(frame.frame));
            let missing = unseen.and_then(|(sprites, sprite)| sprites.check(sprite, frame.frame));
            self.findings.extend(missing.map(|finding| finding.spanning(span.clone())));
            for modifier in frame.modifiers {
                is_frozen |= modifier == Modifier::Freeze;
                let finding = match modifier {
                    Modifier::NonSolid if !action.is_death() => {
                        Finding::error("`#` is for death animations only")
                    }
                    Modifier::PopSkull if !has_head => {
                        Finding::error("`%` needs [HeadFlying] and [HeadOnGround]")
                    }
                    Modifier::Shatter if !is_frozen => {
                        Finding::warning("`)` ends a frozen death that no `(` began")
                    }
                    Modifier::GibSound
                        if pictures.is_some_and(|(sprites, sprite)| sprites.has(sprite, '^')) =>
                    {
                        Finding::warning(
                            "this `^` plays the gib sound, though the sprite has a frame `^`",
                        )
                    }
                    _ => continue,
                };
                self.findings.push(finding.spanning(span.clone()));
            }
        }
    }
}
