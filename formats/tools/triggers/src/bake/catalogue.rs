//! Which class each editor number spawns, and which numbers are free.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    ops::Range,
};

use lumpkit_core::{
    Error, MapFormat, Result,
    text::{Printable, without_mark},
};
use lumpkit_languages::{Cursor, actor};
use lumpkit_lexer::{Game, Token};
use lumpkit_specials::Trigger;

use super::{
    class::{Class, is_word},
    decorate, stock,
};
use crate::{
    globals::{Globals, MAP_INFO, number},
    levels::Level,
    map_info::Umapinfo,
    roster::Roster,
};

/// Above those that engines define, and below those that editors keep for themselves.
const OUR_NUMBERS: Range<u16> = 20_000..32_000;

/// Classes are kept under their names in lower case.
pub(super) struct Catalogue {
    numbers: HashMap<u16, String>,
    classes: HashMap<String, Class>,
    replacements: HashMap<String, String>,
    /// Those that UMAPINFO gives a boss action.
    named_bosses: HashSet<String>,
    /// Every number that the archive's definitions mention.
    mentioned: HashSet<u16>,
    /// The numbers whose classes are taken to be Doom's, for nothing else names them.
    pub(super) assumed: HashSet<u16>,
    pub(super) has_dehacked_things: bool,
    pub(super) has_zscript: bool,
}

impl Catalogue {
    pub(super) fn of(
        globals: &Globals,
        umapinfo: &[Umapinfo<'_>],
        game: Option<Game>,
        named: &BTreeMap<u16, String>,
    ) -> Result<Self> {
        let key = |name: &str| name.to_ascii_lowercase();
        let mut classes: HashMap<_, _> = stock::classes().map(|it| (key(&it.name), it)).collect();
        let mut numbers = HashMap::<u16, String>::new();

        let info = globals.tokens(MAP_INFO)?;
        let mut rest = Cursor(&info);
        while let Some(token) = rest.advance() {
            let block = token.is("doomednums").then(|| rest.block()).flatten().unwrap_or_default();
            let entries = block.0.windows(3).filter(|entry| entry[1].is_symbol(b'='));
            numbers.extend(entries.filter_map(|it| Some((number(&it[0])?, it[2].text().into()))));
        }

        let actors = globals.tokens(&["DECORATE"])?;
        let mut replacements = HashMap::new();
        for actor in actor::actors(&actors) {
            let name = actor.name.text().into_owned();
            let parent = actor.parent.map_or("Actor".into(), Token::text);
            let parent = classes.get(&key(&parent)).cloned().unwrap_or(Class::unknown(&parent));
            classes.insert(key(&name), decorate::derive(&actor, parent));
            numbers.extend(actor.number.and_then(number).map(|number| (number, name.clone())));
            replacements.extend(actor.replaces.map(|old| (key(&old.text()), name)));
        }
        numbers.extend(named.clone());
        let is_doom = game.unwrap_or_default() == Game::Doom;
        let doom: Vec<_> =
            stock::numbers().filter(|it| is_doom && !numbers.contains_key(&it.0)).collect();
        let assumed = doom.iter().map(|&(number, _)| number).collect();
        numbers.extend(doom.into_iter().map(|(number, name)| (number, name.into())));

        let patches = globals.tokens(&["DEHACKED"])?;
        let is_thing = |pair: &[_]| matches!(pair, [word, index] if is_thing_header(word, index));
        Ok(Self {
            numbers,
            classes,
            replacements,
            named_bosses: umapinfo.iter().flat_map(Umapinfo::bosses).map(key).collect(),
            mentioned: globals.mentioned_numbers()?,
            assumed,
            has_dehacked_things: patches.windows(2).any(is_thing),
            has_zscript: globals.has_any(&["ZSCRIPT"]),
        })
    }

    /// The class that spawns for an editor number, after replacements.
    pub(super) fn class_of(&self, number: u16) -> Option<Class> {
        let mut name = self.numbers.get(&number)?;
        let known = |name: &str| self.classes.get(&name.to_ascii_lowercase());
        let (mut is_boss, mut seen) = (false, HashSet::new());
        while seen.insert(name) {
            is_boss |= known(name).is_some_and(|class| class.is_boss);
            name = self.replacements.get(&name.to_ascii_lowercase()).unwrap_or(name);
        }
        let class = known(name).cloned().unwrap_or_else(|| Class::unknown(name));
        let may_act_as_boss = class.may_act_as_boss
            || seen.iter().any(|name| self.named_bosses.contains(&name.to_ascii_lowercase()))
            || (self.has_dehacked_things && !class.labels_for(Trigger::Death).is_empty());
        Some(Class { is_boss, may_act_as_boss, ..class })
    }

    /// The editor numbers that no definition mentions and no map uses, in order.
    pub(super) fn free_numbers(&self, levels: &[Level]) -> Result<Vec<u16>> {
        let mut used = self.mentioned.clone();
        used.extend(self.numbers.keys());
        for level in levels {
            match Roster::of(level) {
                Ok(roster) => used.extend(roster.members.iter().map(|thing| thing.kind)),
                // An engine would not load such a map either.
                Err(_) if level.format == MapFormat::Udmf => {}
                Err(error) => return Err(error.within(level)),
            }
        }
        Ok(OUR_NUMBERS.filter(|number| !used.contains(number)).collect())
    }
}

fn is_thing_header(word: &Token, index: &Token) -> bool {
    let starts_text = without_mark(word.lead()).is_empty();
    word.is("thing") && (word.starts_line() || starts_text) && number::<u32>(index).is_some()
}

/// Refuses a name that would be more than a name in DECORATE.
pub(super) fn check_names(classes: &BTreeMap<u16, String>) -> Result<()> {
    match classes.values().find(|name| !is_word(name)) {
        Some(name) => {
            Err(Error::invalid(format_args!("`{}` is not a class name", Printable(name)))
                .advise("use only letters, digits and `_`"))
        }
        None => Ok(()),
    }
}
