//! What an engine knows before it reads a mod's lump.

use crate::{
    Engine, Value,
    keywords::{Block, Keyword, Shape},
};

pub(crate) const BOOTPRINT_TIME: Value = Value::Range([3.8, 4.2]);
pub(crate) const MAXOUT: i32 = 2;

/// The properties that a new definition has in an engine, with their values.
pub(crate) fn properties(
    block: Block,
    engine: Engine,
) -> impl Iterator<Item = (&'static str, Option<Value>)> {
    let extension = if block == Block::Terrain { Block::Extension.keywords() } else { &[] };
    let is_property = move |key: &&Keyword| {
        key.engines.contains(&engine)
            && key.properties() == [key.name]
            && !matches!(key.shape, Shape::Glob | Shape::Group(_))
    };
    let keywords = block.keywords().iter().chain(extension).filter(is_property);
    keywords.map(move |keyword| (keyword.name, value(keyword, engine)))
}

fn value(keyword: &Keyword, engine: Engine) -> Option<Value> {
    Some(match (keyword.name, engine) {
        ("smallclip", Engine::GzDoom | Engine::ZDoom) => Value::Integer(12),
        ("chunkbasezvel", Engine::GzDoom | Engine::ZDoom) => Value::Integer(1),
        ("damagetimemask", Engine::GzDoom) => Value::Integer(31),
        (name, _) if name.ends_with("shift") => {
            Value::Integer(if engine.is_vavoom() { -1 } else { 8 })
        }
        (name, Engine::K8Vavoom) if name.ends_with("volume") => Value::Integer(1),
        ("translucent", _) => Value::Integer(1),
        ("time", _) => BOOTPRINT_TIME,
        ("shade", _) => "fromdecal".into(),
        ("friction", _) => return None,
        _ => match keyword.shape {
            Shape::Flag => Value::Flag(false),
            Shape::Integer | Shape::Float => Value::Integer(0),
            _ => return None,
        },
    })
}

/// The names that an engine's own TERRAIN defines, in one game or another. A mod may refer to
/// them, because that lump is always read first.
pub(crate) fn stock(block: Block, engine: Engine) -> &'static [&'static str] {
    match (block, engine.is_vavoom()) {
        (Block::Splash, false) => &["Water", "Sludge", "Lava", "WaterSound"],
        (Block::Splash, true) => &["Water", "Sludge", "Lava", "WaterSound", "Slime"],
        (Block::Terrain, false) => &["Water", "Sludge", "Lava", "Ice", "JustASound"],
        (Block::Terrain, true) => {
            &["Water", "Sludge", "Lava", "Ice", "JustASound", "Slime", "JustASoundVanilla"]
        }
        (Block::Bootprint, true) => &[
            "VanillaAnyLiquidDefault",
            "VanillaWater",
            "VanillaLava",
            "VanillaAcid",
            "VanillaSlime",
            "VanillaBlood",
            "VanillaRedRocks",
            "VanillaYellowRocks",
            "StrifeWater",
            "StrifeMood",
            "K8Gore_BootPrint",
            "K8Gore_BootPrintTransient",
        ],
        _ => &[],
    }
}

/// Whether the engine's own TERRAIN defines a name for this game.
pub(crate) fn is_stock(
    block: Block,
    name: &str,
    engine: Engine,
    game: lumpkit_lexer::Game,
) -> bool {
    use lumpkit_lexer::Game::{Heretic, Hexen};
    let found = stock(block, engine).iter().find(|known| known.eq_ignore_ascii_case(name));
    found.is_some_and(|&known| match (block, known) {
        (Block::Terrain, "Lava") => matches!(game, Heretic | Hexen),
        (Block::Terrain, "Ice") => game == Hexen,
        _ => true,
    })
}

/// The decal animators that k8vavoom comes with.
pub(crate) const ANIMATORS: &[&str] =
    &["LiquidBootPrintFader", "K8GoreBloodPrint_FaderAnim", "K8GoreBloodPrint_FaderAnimTransient"];
