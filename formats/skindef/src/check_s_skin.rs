//! What ZDoom and Zandronum make of a `key = value` skin.

use std::ops::Range;

use lumpkit_core::{Context, Finding, Result, ShortName, text::Printable};
use lumpkit_lexer::{Game, suggest};

use crate::{
    SSkin, SSkinText, Sound,
    assets::{self, Sprites},
    s_skin::{self, KEYS, ZANDRONUM_KEYS},
    standard,
    tree::{Entry, Section},
    words::{LEGACY_ONLY_SOUNDS, LEGACY_SOUNDS},
};

/// GZDoom passes over a marker that fewer lumps follow.
const FEWEST_LUMPS: usize = 23;

pub(crate) fn check(
    text: &SSkinText,
    is_skininfo: bool,
    context: &Context<'_>,
) -> Result<Vec<Finding>> {
    let mut findings = [text.0.problems.clone(), text.brace_problems()].concat();
    if let Some(first) = text.0.sections.get(1).filter(|_| !is_skininfo) {
        findings.push(
            Finding::error("braces belong in SKININFO, not in S_SKIN")
                .spanning(first.header_span()),
        );
    }
    let played = Game::chosen(context)?;
    for block in text.blocks() {
        let skin = SSkin::read(block, &mut findings);
        findings.extend(
            block
                .entries
                .iter()
                .filter_map(|entry| syntax(entry).or_else(|| meaning(entry, is_skininfo, context))),
        );
        if skin.name.is_none() {
            findings.push(Finding::warning("the skin has no `name`, so it gets a number"));
        }
        if let Some(played) =
            played.filter(|&played| !is_compatible(skin.game.unwrap_or_default(), played))
        {
            let finding = Finding::error(format_args!(
                "this skin is for {}, so {played} drops it",
                skin.game.unwrap_or_default()
            ));
            findings.push(
                block
                    .get("game")
                    .map(Entry::value_span)
                    .into_iter()
                    .fold(finding, Finding::spanning),
            );
        }
        findings.extend(pictures(&skin, block, is_skininfo, context)?);
    }
    if let Some((archive, _, index)) =
        context.in_archive().filter(|_| !is_skininfo && archive_is_flat(context))
        && archive.lumps.len() - index - 1 < FEWEST_LUMPS
    {
        findings.push(Finding::warning(format_args!(
            "GZDoom skips a skin that fewer than {FEWEST_LUMPS} lumps follow, counting those of later archives"
        )));
    }
    Ok(findings)
}

/// Whether the lump is in a WAD, where its place among the others counts.
fn archive_is_flat(context: &Context<'_>) -> bool {
    context.in_archive().is_some_and(|(archive, ..)| !archive.capabilities().has_paths)
}

fn is_compatible(made_for: Game, played: Game) -> bool {
    made_for == played
        || [made_for, played].iter().all(|game| matches!(game, Game::Doom | Game::Heretic))
}

fn syntax(entry: &Entry) -> Option<Finding> {
    let (finding, span) = match &entry.values[..] {
        _ if entry.sign.is_none() => {
            (Finding::error("ZDoom stops reading here, for want of `=`"), entry.key.span())
        }
        [] => (Finding::error(format_args!("`{}` has no value", entry.key)), entry.span()),
        [_] => return None,
        [_, extra, ..] => {
            let finding = Finding::error("ZDoom stops reading here, for a value is one word");
            (finding.with_help("put the value in quotes"), extra.span())
        }
    };
    Some(finding.spanning(span))
}

fn meaning(entry: &Entry, is_skininfo: bool, context: &Context<'_>) -> Option<Finding> {
    let (key, value) = (entry.key.text().to_ascii_lowercase(), entry.value());
    let shown = Printable(&value);
    let is_sound = LEGACY_SOUNDS.iter().any(|(known, _)| *known == key);
    let finding = match &*key {
        "sprite" | "crouchsprite" => assets::check_length("sprite", &value, 4)?,
        "face" => assets::check_face(&value, context)?,
        "gender" if s_skin::gender(&value).is_none() => suggest(
            Finding::warning(format_args!("`{shown}` is read as male")),
            &value,
            ["male", "female", "neutral", "cyborg"],
        ),
        "game" if s_skin::game(&value).is_none() => suggest(
            Finding::warning(format_args!("`{shown}` is read as Doom")),
            &value,
            ["doom", "heretic", "strife"],
        ),
        "scale" if !(1.0 / 65536.0..=256.0).contains(&lumpkit_lexer::number::float(&value)?) => {
            Finding::warning("a scale is kept between 1/65536 and 256")
        }
        key if KEYS.contains(&key) || is_skininfo && ZANDRONUM_KEYS.contains(&key) => return None,
        _ if is_sound => assets::check_sound(&value, context)?,
        _ => {
            return unknown_key(&key, entry.key.span()).or_else(|| {
                Some(assets::check_sound(&value, context)?.spanning(entry.value_span()))
            });
        }
    };
    Some(finding.spanning(entry.value_span()))
}

fn unknown_key(key: &str, span: Range<usize>) -> Option<Finding> {
    let shown = Printable(key);
    let finding = if let Some(family) = key.strip_prefix('*') {
        let families = || Sound::ALL.iter().map(|sound| sound.family()).chain(["pain"]);
        // SNDINFO can add player sounds, so only a near miss is suspect.
        let near = lumpkit_lexer::nearest(family, families()).filter(|near| *near != family)?;
        Finding::warning(format_args!("`{shown}` is no stock player sound"))
            .with_help(format_args!("did you mean `*{near}`?"))
    } else if LEGACY_ONLY_SOUNDS.contains(&key) {
        Finding::note(format_args!("only Doom Legacy reads `{shown}`"))
    } else {
        let known = s_skin::known_keys().filter(|known| *known != key);
        suggest(Finding::warning(format_args!("ZDoom ignores `{shown}`")), key, known)
    };
    Some(finding.spanning(span))
}

/// The sprite of a skin that names none: the start of the next lump's name.
pub(crate) fn implied_sprite(next: Option<ShortName>) -> Option<String> {
    Some(String::from_utf8_lossy(next?.as_bytes().get(..4)?).into())
}

pub(crate) fn pictures(
    skin: &SSkin,
    block: &Section,
    is_skininfo: bool,
    context: &Context<'_>,
) -> Result<Vec<Finding>> {
    let archive = context.in_archive().filter(|_| !is_skininfo && archive_is_flat(context));
    let (sprites, implied) = match archive {
        Some(own @ (_, outline, index)) => (
            Sprites::after(own, context)?,
            implied_sprite(outline.places.get(index + 1).map(|place| place.name)),
        ),
        None if assets::are_at_hand(context) => (Sprites::of(context)?, None),
        None => return Ok(Vec::new()),
    };
    let sprite = skin.sprite.clone().or(implied);
    let mut findings =
        Vec::from_iter(sprite.is_none().then(|| Finding::error("the skin has no `sprite`")));
    // A class of the author's own may use any frames.
    let needed =
        if skin.class.is_some() { "" } else { standard::letters(skin.game.unwrap_or_default()) };
    for (key, sprite, needed) in
        [("sprite", &sprite, needed), ("crouchsprite", &skin.crouchsprite, "")]
    {
        let Some(sprite) = sprite.as_ref().filter(|name| name.len() == 4) else { continue };
        let (present, absent): (Vec<_>, Vec<_>) =
            ('A'..=']').partition(|&frame| sprites.has(sprite, frame));
        let lacking: String = absent.into_iter().filter(|&frame| needed.contains(frame)).collect();
        let mut found: Vec<_> =
            present.iter().filter_map(|&frame| sprites.check(sprite, frame)).collect();
        let (shown, place) =
            (Printable(sprite), if archive.is_some() { " after this lump" } else { "" });
        if present.is_empty() {
            found.push(Finding::error(format_args!("there is no frame of sprite {shown}{place}")));
        } else if !lacking.is_empty() {
            found.push(Finding::warning(format_args!(
                "sprite {shown} lacks the player's frames {lacking}"
            )));
        }
        let span = block.get(key).map(Entry::value_span);
        findings.extend(
            found
                .into_iter()
                .map(|finding| span.clone().into_iter().fold(finding, Finding::spanning)),
        );
    }
    Ok(findings)
}
