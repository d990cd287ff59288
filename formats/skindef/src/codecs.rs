use lumpkit_core::{
    Candidate, Claim, Codec, Confidence, Context, Data, Finding, Format, FormatInfo, FormatOption,
    Limit, Namespace, Preview, Reference, Result, ShortName,
    json::{self, Json, json},
};
use lumpkit_lexer::{Game, encoding_problem};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::{
    Animation, SSkin, SSkinText, Skin, SkindefText, check_legacy, check_s_skin, check_skindef,
    frames, preview, references, s_skin, skindef::Role,
};

/// The codec of SKINDEF.
#[derive(Debug, Clone, Copy)]
pub struct Skindef;

/// The codecs of `S_SKIN` and SKININFO, the `key = value` skins.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SkinLump {
    /// `S_SKIN`. It is checked for ZDoom, or for Doom Legacy if the option `engine` is `legacy`.
    SSkin,
    /// Zandronum's SKININFO.
    Skininfo,
}

pub(crate) fn has_sections(text: &[u8]) -> bool {
    SkindefText::parse(text).0.sections.iter().any(|section| Role::named(&section.name()).is_some())
}

/// The findings in the order of the text, unless it cannot be read at all.
fn in_order(text: &[u8], check: impl FnOnce() -> Result<Vec<Finding>>) -> Vec<Finding> {
    if let Some(problem) = encoding_problem(text) {
        return vec![problem];
    }
    let mut findings = check().unwrap_or_else(|error| vec![error.into()]);
    findings.sort_by_key(|finding| finding.span.as_ref().map_or(usize::MAX, |span| span.start));
    findings
}

impl Format for Skindef {
    fn info(&self) -> FormatInfo {
        FormatInfo::new("skindef", "Player skin with its own animations")
            .text()
            .with_options(&[Game::OPTION])
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        let looks_it = || {
            let text = SkindefText::parse(lump.head);
            let is_skin_key =
                |key| text.sections("Info").iter().any(|info| info.get(key).is_some());
            let mut sections = text.0.sections.iter();
            ["Sprite", "Face", "ColorRange"].into_iter().any(is_skin_key)
                || sections.any(|section| {
                    Role::named(&section.name()).is_some() && section.get("Frames").is_some()
                })
        };
        Confidence::Named.when(lump.is_named("SKINDEF"), "is called SKINDEF").or_else(|| {
            Confidence::Shape.when(lump.is_loose && looks_it(), "has SKINDEF's sections")
        })
    }

    fn references(
        &self,
        _: ShortName,
        lump: &Data,
        context: &Context<'_>,
    ) -> Result<Vec<Reference>> {
        context.limits().check(Limit::LumpSize, lump.len())?;
        Ok(references::of(&SkindefText::parse(&lump.bytes()?).0, true))
    }
}

impl Codec for Skindef {
    type Value = SkindefText;

    fn decode(&self, bytes: &[u8], _: &Context<'_>) -> Result<SkindefText> {
        Ok(SkindefText::parse(bytes))
    }

    fn encode(&self, text: &SkindefText, _: &Context<'_>) -> Result<Vec<u8>> {
        Ok(text.to_bytes())
    }

    fn check(&self, bytes: &[u8], context: &Context<'_>) -> Vec<Finding> {
        in_order(bytes, || check_skindef::check(&SkindefText::parse(bytes), context))
    }

    fn summarise(&self, text: &SkindefText, context: &Context<'_>) -> Result<Json> {
        let mut skin = text.skin()?;
        skin.colorrange = skin.colours(Game::chosen(context)?.unwrap_or_default());
        let sounds = skin.sounds.iter().map(|(sound, lump)| json!({"sound": sound, "lump": lump}));
        let animations = skin.animations.iter().map(|(action, animation)| {
            Ok(json!({
                "animation": action,
                "sprite": animation.sprite.as_ref().or(skin.sprite.as_ref()),
                "rate": animation.rate.unwrap_or(Animation::DEFAULT_RATE),
                "frames": frames::spell(&animation.frames)?,
            }))
        });
        let mut summary = json::to_json(&skin)?;
        summary["sounds"] = sounds.collect();
        summary["animations"] = animations.collect::<Result<_>>()?;
        Ok(summary)
    }

    fn preview(&self, text: &SkindefText, context: &Context<'_>) -> Result<Vec<Preview>> {
        Ok(preview::for_gallery(&text.to_bytes(), context))
    }

    fn update(&self, mut text: SkindefText, edited: Json) -> Result<SkindefText> {
        text.update(&json::from_json(edited)?).map(|()| text)
    }

    fn set(&self, mut text: SkindefText, key: &str, new: Option<&str>) -> Result<SkindefText> {
        text.set(key, new).map(|()| text)
    }
}

impl Format for SkinLump {
    fn info(&self) -> FormatInfo {
        const OPTIONS: &[FormatOption] = &[
            FormatOption::one_of(
                "engine",
                &["legacy", "zdoom"],
                "Also report what this engine rejects",
            ),
            Game::OPTION,
        ];
        let info = match self {
            Self::SSkin => FormatInfo::new("s-skin", "Player skin of Doom Legacy and ZDoom"),
            Self::Skininfo => FormatInfo::new("skininfo", "Player skins of Zandronum"),
        };
        info.text().with_options(OPTIONS)
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        let is_named = match self {
            Self::SSkin => {
                lump.name.starts_with("S_SKIN")
                    && lump.map.is_none()
                    && lump.namespace == Namespace::Global
            }
            Self::Skininfo => lump.is_named("SKININFO"),
        };
        let looks_it = || {
            let text = SSkinText::parse(lump.head);
            let entries = text.blocks().next().map_or(&[][..], |block| &block.entries);
            let is_known = |entry: &crate::tree::Entry| {
                entry.sign.is_some() && s_skin::known_keys().any(|key| entry.key.is(key))
            };
            let is_telling =
                |key: &str| entries.iter().any(|entry| entry.key.is(key) && is_known(entry));
            text.has_braces() == (*self == Self::Skininfo)
                && entries.first().is_some_and(is_known)
                && ["sprite", "face", "gender", "dsplpain"].into_iter().any(is_telling)
        };
        Confidence::Named
            .when(is_named, "has a skin lump's name")
            .or_else(|| Confidence::Shape.when(lump.is_loose && looks_it(), "has a skin's keys"))
    }

    fn is_cumulative(&self, _: ShortName) -> bool {
        true
    }

    fn references(
        &self,
        _: ShortName,
        lump: &Data,
        context: &Context<'_>,
    ) -> Result<Vec<Reference>> {
        context.limits().check(Limit::LumpSize, lump.len())?;
        Ok(references::of(&SSkinText::parse(&lump.bytes()?).0, false))
    }
}

impl Codec for SkinLump {
    type Value = SSkinText;

    fn decode(&self, bytes: &[u8], _: &Context<'_>) -> Result<SSkinText> {
        Ok(SSkinText::parse(bytes))
    }

    fn encode(&self, text: &SSkinText, _: &Context<'_>) -> Result<Vec<u8>> {
        Ok(text.to_bytes())
    }

    fn check(&self, bytes: &[u8], context: &Context<'_>) -> Vec<Finding> {
        let is_legacy =
            context.option("engine").is_some_and(|engine| engine.eq_ignore_ascii_case("legacy"));
        let mut findings = in_order(bytes, || match self {
            Self::SSkin if is_legacy => check_legacy::check(bytes, context),
            _ => check_s_skin::check(&SSkinText::parse(bytes), *self == Self::Skininfo, context),
        });
        let has_skindef = context
            .in_archive()
            .and_then(|(_, outline, _)| outline.find(Namespace::Global, ShortName::new("SKINDEF")));
        findings.extend(has_skindef.map(|_| {
            Finding::note("the archive's SKINDEF takes this lump's place wherever SKINDEF is read")
        }));
        findings
    }

    fn preview(&self, text: &SSkinText, context: &Context<'_>) -> Result<Vec<Preview>> {
        Ok(preview::for_gallery(&text.to_bytes(), context))
    }

    fn update(&self, mut text: SSkinText, edited: Json) -> Result<SSkinText> {
        text.update(&one_or_many(edited)?).map(|()| text)
    }

    fn set(&self, mut text: SSkinText, key: &str, new: Option<&str>) -> Result<SSkinText> {
        text.set(key, new).map(|()| text)
    }
}

fn one_or_many(json: Json) -> Result<Vec<SSkin>> {
    if json.is_array() { json::from_json(json) } else { Ok(vec![json::from_json(json)?]) }
}

impl Serialize for SkindefText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.skin().map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SkindefText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_skin(&Skin::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

impl Serialize for SSkinText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.skins().map_err(ser::Error::custom)?[..] {
            [only] if !self.has_braces() => only.serialize(serializer),
            all => all.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for SSkinText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Json::deserialize(deserializer)?;
        let is_list = json.is_array();
        let text = one_or_many(json).and_then(|skins| {
            if is_list { Self::from_skins(&skins) } else { Self::from_skin(&skins[0]) }
        });
        text.map_err(de::Error::custom)
    }
}
