//! What MAPINFO and UMAPINFO say about a map that bears on its format.

use std::{collections::HashSet, ops::Range};

use lumpkit_core::{Result, ShortName};
use lumpkit_lexer::{Edits, Syntax, Token, Tokens};

use crate::globals::{Global, Globals, number};

/// Whether these tokens begin a map's definition by number, which turns ZDoom's additions off.
pub(crate) fn is_in_hexen_style(tokens: &[Token]) -> bool {
    matches!(tokens, [word, next, ..] if word.is("map") && number::<u8>(next).is_some())
}

/// The name in a map's definition, which Hexen's style gives as a number.
fn map_named(token: &Token) -> ShortName {
    match number::<u8>(token) {
        Some(number) => ShortName::new(format!("MAP{number:02}")),
        None => ShortName::new(&*token.text()),
    }
}

/// Each definition of a map, or with no name of the defaults for all.
fn sections(tokens: &[Token]) -> impl Iterator<Item = (Option<ShortName>, &[Token])> {
    let is_heading = |token: &Token| {
        ["map", "defaultmap", "adddefaultmap", "gamedefaults"].iter().any(|word| token.is(word))
    };
    tokens.chunk_by(move |_, next| !is_heading(next)).map(|section| match section {
        [word, name, ..] if word.is("map") => (Some(map_named(name)), section),
        _ => (None, section),
    })
}

/// How MAPINFO changes what a Hexen-format map means.
#[derive(Default)]
pub(crate) struct HexenRules {
    /// The maps that are defined by number.
    in_hexen_style: HashSet<ShortName>,
    /// The maps that say which lines monsters can work. `None` is the defaults.
    with_monster_rule: HashSet<Option<ShortName>>,
}

impl HexenRules {
    pub(crate) fn of(globals: &Globals) -> Result<Self> {
        let (tokens, mut rules) = (globals.tokens(&["MAPINFO", "ZMAPINFO"])?, Self::default());
        for (map, section) in sections(&tokens) {
            rules.in_hexen_style.extend(map.filter(|_| is_in_hexen_style(section)));
            let is_rule =
                |it: &Token| it.is("laxmonsteractivation") || it.is("strictmonsteractivation");
            rules.with_monster_rule.extend(section.iter().any(is_rule).then_some(map));
        }
        Ok(rules)
    }

    pub(crate) fn is_in_hexen_style(&self, map: ShortName) -> bool {
        self.in_hexen_style.contains(&map)
    }

    pub(crate) fn has_monster_rule(&self, map: ShortName) -> bool {
        self.with_monster_rule.contains(&None) || self.with_monster_rule.contains(&Some(map))
    }
}

/// One `bossaction` of UMAPINFO. GZDoom crashes on it in a map that has BEHAVIOR, for it has then
/// loaded no table of line types.
pub(crate) struct BossAction {
    pub(crate) class: String,
    pub(crate) line_type: u16,
    pub(crate) tag: i32,
}

/// A UMAPINFO that GZDoom reads.
pub(crate) struct Umapinfo<'a> {
    pub(crate) global: &'a Global,
    text: Vec<u8>,
    /// Each `bossaction` with its map and the bytes of its value. `None` is `clear`.
    entries: Vec<(ShortName, Range<usize>, Option<BossAction>)>,
}

impl<'a> Umapinfo<'a> {
    pub(crate) fn all(globals: &'a Globals) -> Result<Vec<Self>> {
        let hiders = globals.iter().filter(|it| it.name.is_any(&["MAPINFO", "ZMAPINFO"]));
        let hidden: HashSet<_> = hiders.map(|global| global.wad).collect();
        let read = globals.iter().filter(|it| it.name == "UMAPINFO" && !hidden.contains(&it.wad));
        read.map(|global| Ok(Self::read(global, globals.bytes(global)?))).collect()
    }

    fn read(global: &'a Global, text: Vec<u8>) -> Self {
        let (tokens, mut entries) = (Tokens::of(&text, Syntax::DECORATE).tokens, Vec::new());
        for (map, section) in sections(&tokens).filter_map(|(map, tokens)| Some((map?, tokens))) {
            for at in (0..section.len()).filter(|&at| section[at].is("bossaction")) {
                match &section[at + 1..] {
                    [_, word, ..] if word.is("clear") => entries.push((map, word.span(), None)),
                    [_, class, _, kind, _, tag, ..] => {
                        let (Some(line_type), Some(number)) = (number(kind), number(tag)) else {
                            continue;
                        };
                        let action =
                            BossAction { class: class.text().into(), line_type, tag: number };
                        entries.push((map, class.span().start..tag.span().end, Some(action)));
                    }
                    _ => {}
                }
            }
        }
        Self { global, text, entries }
    }

    /// The classes that it gives an action in any map.
    pub(crate) fn bosses(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().filter_map(|entry| Some(entry.2.as_ref()?.class.as_str()))
    }

    /// The actions that GZDoom takes for a map, if this lump gives it any or clears them.
    fn actions_for(&self, map: ShortName) -> Option<Vec<&BossAction>> {
        const EXITS: [u16; 4] = [11, 51, 52, 124];
        let entries: Vec<_> = self.entries.iter().filter(|entry| entry.0 == map).collect();
        let since_clear = entries.rsplit(|entry| entry.2.is_none()).next().unwrap_or_default();
        let actions = since_clear.iter().filter_map(|entry| entry.2.as_ref());
        let actions = actions.filter(|action| action.tag != 0 || EXITS.contains(&action.line_type));
        (!entries.is_empty()).then(|| actions.collect())
    }

    /// The text with the actions of some maps cleared, if it has any.
    pub(crate) fn without(&self, maps: &HashSet<ShortName>) -> Option<Vec<u8>> {
        let mut edits = Edits::new(&self.text);
        for (map, span, action) in &self.entries {
            if maps.contains(map) && action.is_some() {
                edits.replace(span.clone(), "clear");
            }
        }
        (!edits.is_empty()).then(|| edits.apply())
    }
}

/// A map's boss actions. The last lump that gives it any counts.
pub(crate) fn boss_actions<'a>(all: &'a [Umapinfo<'_>], map: ShortName) -> Vec<&'a BossAction> {
    all.iter().rev().find_map(|lump| lump.actions_for(map)).unwrap_or_default()
}
