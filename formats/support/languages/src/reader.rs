//! What every language's description works with.

use std::{collections::HashSet, fmt, ops::Range};

use lumpkit_core::{
    Context, Finding, Need, Reference, ReferenceKind, Relation, Severity, ShortName, code,
    load::{Family, Game},
};
use lumpkit_lexer::{Kind, Mark, Token, Tokens, encoding_problem, no_break_space, suggest};

use crate::{Cursor, Language, Reading, words::could_be_a_name};

/// What an engine makes of braces that do not pair up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Braces {
    /// It does not stop.
    Loose,
    /// It stops at one that is never closed.
    Closed,
    /// It stops at one too many as well.
    Paired,
    /// The same for parentheses.
    PairedWithParentheses,
}

/// A keyword whose value names something.
#[derive(Clone, Copy)]
pub(crate) struct Key {
    pub(crate) words: &'static [&'static str],
    pub(crate) kind: ReferenceKind,
    pub(crate) need: Need,
}

pub(crate) const fn key(words: &'static [&'static str], kind: ReferenceKind, need: Need) -> Key {
    Key { words, kind, need }
}

pub(crate) fn find_key(keys: &[Key], token: &Token) -> Option<Key> {
    let is_it = |key: &&Key| key.words.iter().any(|word| token.is(word));
    keys.iter().find(is_it).filter(|_| token.kind() == Kind::Word).copied()
}

pub(crate) struct Reader<'c> {
    pub(crate) lump: ShortName,
    /// The engine that the user chose.
    pub(crate) engine: Option<&'c str>,
    pub(crate) family: Family,
    game: Option<Game>,
    /// Whether what is being read is for another game, so that nothing in it matters.
    pub(crate) is_skipped: bool,
    pub(crate) reading: Reading,
    /// Where each name begins that has been accounted for.
    claimed: HashSet<usize>,
    /// Whether the text's shape is broken, so that any later mistake may follow from that.
    is_lost: bool,
}

impl<'c> Reader<'c> {
    pub(crate) fn new(lump: ShortName, context: &Context<'c>) -> Self {
        Self {
            lump,
            engine: context.option("engine"),
            family: context.family().unwrap_or_default(),
            game: context.game(),
            is_skipped: false,
            reading: Reading::default(),
            claimed: HashSet::new(),
            is_lost: false,
        }
    }

    pub(crate) fn read(mut self, language: &Language, text: &[u8]) -> Reading {
        let severity = match language.braces {
            Braces::Loose => Severity::Warning,
            _ => Severity::Error,
        };
        if let Some(mut wide) = encoding_problem(text) {
            wide.severity = severity;
            self.report(wide, 0..0);
            return self.reading;
        }
        let Tokens { tokens, marks, .. } = Tokens::of(text, language.syntax);
        if let Some((_, span)) = marks.into_iter().find(|(mark, _)| *mark == Mark::UnclosedString) {
            // A quote that is missing shifts every later one, so the first long string shows it.
            let is_long = |it: &&Token| it.kind() == Kind::Quoted && it.raw().contains(&b'\n');
            let start = tokens.iter().find(is_long).map_or(span.start, |it| it.span().start);
            self.report(Finding::new(severity, "this quote is never closed"), start..start + 1);
        } else if let Some((message, span)) = unpaired(&tokens, language.braces) {
            self.report(Finding::error(message), span);
        }
        self.is_lost = !self.reading.findings.is_empty();
        self.reading.findings.extend(no_break_space(&tokens).map(|it| it.with_code(code::SYNTAX)));
        (language.read)(&mut self, Cursor(&tokens));
        tokens.iter().filter(|token| token.kind() == Kind::Quoted).for_each(|it| self.mention(it));
        self.reading
    }

    /// Reads a statement that can be left out of its lump as a whole. `all` has its first word.
    pub(crate) fn part<'t>(
        &mut self,
        all: Cursor<'t>,
        tokens: &mut Cursor<'t>,
        read: impl FnOnce(&mut Self, &mut Cursor<'t>),
    ) {
        let (number, earlier) = (self.reading.parts.len(), self.reading.references.len());
        read(self, tokens);
        let words = &all.0[..all.0.len() - tokens.0.len()];
        if let (Some(first), Some(last)) = (words.first(), words.last()) {
            self.reading.parts.push(first.span().start..last.span().end);
            self.reading.references[earlier..].iter_mut().for_each(|it| it.part = Some(number));
        }
    }

    /// Whether a kind of game, such as `heretic`, may be the one that is played.
    pub(crate) fn may_play(&self, kind: &str) -> bool {
        let own = self.game.as_ref().map(Game::kind);
        own.is_none_or(|own| own.eq_ignore_ascii_case(kind) || (own, kind) == ("chex", "doom"))
    }

    pub(crate) fn push(&mut self, mut reference: Reference) {
        self.claimed.extend(reference.span.as_ref().map(|span| span.start));
        if self.is_skipped {
            reference.need = Need::Optional;
        }
        self.reading.references.push(reference);
    }

    /// Records what is done with the name that a token spells. The ways to name nothing are left
    /// out.
    pub(crate) fn add(
        &mut self,
        kind: ReferenceKind,
        name: &Token,
        relation: Relation,
        need: Need,
    ) {
        let is_nothing = matches!(name.inner(), b"" | b"-") || name.is("none") || name.is("null");
        // A player's sounds and the strings of LANGUAGE are looked up as the game runs.
        let is_indirect = matches!(name.inner(), [b'*' | b'$', ..]);
        if !is_nothing && !is_indirect && name.kind() != Kind::Symbol {
            let reference = Reference::new(kind, name.inner(), relation);
            self.push(reference.spanning(name.inner_span()).with_need(need));
        }
    }

    pub(crate) fn uses(&mut self, kind: ReferenceKind, name: &Token, need: Need) {
        match kind {
            ReferenceKind::SpriteSet => self.shows(name, b"", need),
            ReferenceKind::Music => {
                // A song may have a track number after a colon.
                let song = name.inner().split(|&byte| byte == b':').next().unwrap_or_default();
                if !matches!(song, [] | [b'$', ..] | b"*") {
                    self.push(starting(kind, name, song.len(), Relation::Uses).with_need(need));
                }
            }
            _ => self.add(kind, name, Relation::Uses, need),
        }
    }

    /// Records a use of the sprite whose four letters begin a token.
    pub(crate) fn shows(&mut self, sprite: &Token, frames: &[u8], need: Need) {
        self.add_sprite(sprite, Relation::Shows(frame_letters(frames).into()), need);
    }

    pub(crate) fn add_sprite(&mut self, sprite: &Token, relation: Relation, need: Need) {
        const NO_SPRITE: [&[u8]; 3] = [b"TNT1", b"####", b"----"];
        let Some(letters) = sprite.inner().get(..4) else { return };
        self.claim(sprite);
        if !NO_SPRITE.iter().any(|none| none.eq_ignore_ascii_case(letters)) {
            self.push(starting(ReferenceKind::SpriteSet, sprite, 4, relation).with_need(need));
        }
    }

    pub(crate) fn includes(&mut self, path: Option<&Token>) {
        if let Some(path) = path {
            self.add(ReferenceKind::File, path, Relation::INCLUDES, Need::Required);
        }
    }

    /// Records the value after each of these keys.
    pub(crate) fn read_keys(&mut self, keys: &[Key], tokens: Cursor<'_>) {
        for pair in tokens.0.windows(2) {
            let is_value = self.claimed.contains(&pair[0].inner_span().start);
            if let Some(key) = find_key(keys, &pair[0]).filter(|_| !is_value) {
                self.uses(key.kind, &pair[1], key.need);
            }
        }
    }

    /// Says that a token names nothing, though it is in quotes.
    pub(crate) fn claim(&mut self, token: &Token) {
        self.claimed.insert(token.inner_span().start);
    }

    /// Records a token that could be a name, unless it is accounted for.
    pub(crate) fn mention(&mut self, token: &Token) {
        self.mention_start(token, false);
    }

    /// The same for one that a script may add to.
    pub(crate) fn mention_start(&mut self, token: &Token, is_open: bool) {
        if token.kind() != Kind::Symbol && !self.claimed.contains(&token.inner_span().start) {
            let mention = could_be_a_name(token.inner(), token.inner_span().start, is_open);
            mention.into_iter().for_each(|mention| self.push(mention));
        }
    }

    /// Reports a place at which every engine that reads the lump stops.
    pub(crate) fn mistake(&mut self, at: &Token, message: impl fmt::Display) {
        self.report(Finding::error(message), at.span());
    }

    /// Reports a word at which GZDoom stops. Other engines have words of their own.
    pub(crate) fn unknown(&mut self, word: &Token, known: &[&str]) {
        let severity = match self.engine {
            Some("k8vavoom") => return,
            Some("gzdoom") => Severity::Error,
            _ => Severity::Warning,
        };
        let finding = Finding::new(
            severity,
            format_args!("GZDoom stops at `{word}`, which it does not know here"),
        );
        let finding = suggest(finding, &word.text(), known.iter().copied());
        self.report(finding.with_code(code::UNKNOWN_KEYWORD), word.span());
    }

    /// Only the first mistake is reported, for the engine stops there.
    fn report(&mut self, mut finding: Finding, span: Range<usize>) {
        if !self.is_lost && !self.is_skipped {
            self.is_lost = true;
            finding.code = finding.code.or(Some(code::SYNTAX));
            self.reading.findings.push(finding.spanning(span));
        }
    }
}

/// The letters that are frames, in upper case and once each. `#` keeps the frame before.
pub(crate) fn frame_letters(frames: &[u8]) -> Vec<u8> {
    let frames = frames.to_ascii_uppercase();
    (b'A'..=b']').filter(|letter| frames.contains(letter)).collect()
}

fn starting(kind: ReferenceKind, token: &Token, len: usize, relation: Relation) -> Reference {
    let start = token.inner_span().start;
    Reference::new(kind, &token.inner()[..len], relation).spanning(start..start + len)
}

/// The first bracket that has no partner.
fn unpaired(tokens: &[Token], braces: Braces) -> Option<(String, Range<usize>)> {
    let has_parentheses = braces == Braces::PairedWithParentheses;
    let never_closed = |open: &Token| Some((format!("this `{open}` is never closed"), open.span()));
    let mut open: Vec<&Token> = Vec::new();
    for token in tokens.iter().filter(|it| it.kind() == Kind::Symbol && braces != Braces::Loose) {
        let partner = match token.raw() {
            b"(" | b")" if !has_parentheses => continue,
            b"{" | b"(" => {
                open.push(token);
                continue;
            }
            b"}" => b'{',
            b")" => b'(',
            _ => continue,
        };
        match open.pop() {
            Some(last) if last.is_symbol(partner) => {}
            Some(last) if last.is_symbol(b'(') => return never_closed(last),
            None if braces == Braces::Closed => {}
            _ => return Some((format!("this `{token}` closes nothing"), token.span())),
        }
    }
    never_closed(open.last()?)
}
