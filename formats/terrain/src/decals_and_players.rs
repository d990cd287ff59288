//! Picks the bootprint keys out of DECALDEF and DECORATE, and passes over the rest of both.

use std::ops::Range;

use indexmap::IndexMap;
use lumpkit_core::{Finding, text::Printable};
use lumpkit_languages::{
    Cursor,
    actor::{Actor, actors},
};
use lumpkit_lexer::{Syntax, Token, Tokens, number, suggest};

use crate::{Problem, Resolved, Value, defaults, origin::NamedText};

const DECAL: &str = "Player.BaseBootPrintDecal";
const STOCK_DECAL: &str = "BaseBootPrintDecal";
const NUMBERS: [(&str, f64); 6] = [
    ("Player.BootPrintDelayTime0", 0.12),
    ("Player.BootPrintDelayTime1", 0.16),
    ("Player.BootPrintMinDist", 12.0),
    ("Player.BootPrintRadiusMult", 0.4),
    ("Player.BootPrintRandomOfs0", 0.0),
    ("Player.BootPrintRandomOfs1", 2.0),
];
/// All are on by default.
const FLAGS: [&str; 3] =
    ["Player.BootPrintEnabled", "Player.BootPrintFlip", "Player.BootPrintFlipOffset"];

/// The decals, animators and player classes of those lumps. The maps are by lower-case name.
#[derive(Debug, Default)]
pub(crate) struct DecalsAndPlayers {
    /// Each decal and decal group, with its `BootPrint` if it has one.
    decals: IndexMap<String, Resolved>,
    animators: IndexMap<String, String>,
    /// The actors that set a bootprint property, or inherit one.
    players: IndexMap<String, Resolved>,
    /// A decal or bootprint that is named, and the problem if it turns out not to exist.
    decal_uses: Vec<(String, Problem)>,
    bootprint_uses: Vec<(String, Problem)>,
    problems: Vec<Problem>,
}

impl DecalsAndPlayers {
    /// Reads a lump, and gives the paths that it includes.
    pub(crate) fn read(&mut self, text: &NamedText, is_decorate: bool) -> Vec<String> {
        let tokens =
            Tokens::of(&text.bytes, if is_decorate { Syntax::DECORATE } else { Syntax::TERRAIN })
                .tokens;
        if is_decorate {
            actors(&tokens).iter().for_each(|actor| self.actor(text, actor));
        } else {
            let mut rest = Cursor(&tokens);
            while rest.peek().is_some() {
                let (head, body) = rest.head_and_block();
                self.decal(text, head.0, body.0);
            }
        }
        let includes =
            tokens.windows(2).filter(|pair| pair[0].is("#include") || pair[0].is("include"));
        includes.map(|pair| pair[1].text().into()).collect()
    }

    fn decal(&mut self, text: &NamedText, head: &[Token], body: &[Token]) -> Option<()> {
        const KINDS: [&str; 7] =
            ["decal", "decalgroup", "fader", "stretcher", "slider", "colorchanger", "combiner"];
        let pair = head.windows(2).rfind(|pair| KINDS.iter().any(|kind| pair[0].is(kind)))?;
        let (kind, name) = (&pair[0], pair[1].text());
        if !kind.is("decal") && !kind.is("decalgroup") {
            self.animators.insert(name.to_ascii_lowercase(), name.into());
            return None;
        }
        let mut decal = Resolved::new(&name, Some(text.origin(kind.span().start)), []);
        // Outside the k8vavoom block, the word could only be the name of a picture or a decal.
        let extension = body.iter().position(|token| token.is("k8vavoom")).unwrap_or(body.len());
        for pair in body[extension..].windows(2).filter(|pair| pair[0].is("bootprint")) {
            let bootprint = pair[1].text();
            let value = (!pair[1].is("none") && !pair[1].is("")).then(|| Value::from(&*bootprint));
            if value.is_some() {
                self.bootprint_uses
                    .push((bootprint.into(), undefined(text, "bootprint", &pair[1])));
            }
            decal.set("BootPrint", value, text.origin(pair[0].span().start));
        }
        self.decals.insert(name.to_ascii_lowercase(), decal);
        Some(())
    }

    fn actor(&mut self, text: &NamedText, actor: &Actor<'_>) {
        let name = actor.name.text();
        let parent =
            actor.parent.and_then(|parent| self.players.get(&parent.text().to_ascii_lowercase()));
        let mut is_player = parent.is_some();
        let mut player = parent.cloned().unwrap_or_else(player_pawn);
        (player.name, player.origin) =
            (name.to_string(), Some(text.origin(actor.name.span().start)));
        let mut delays = Vec::new();
        for (index, key) in actor.body.iter().enumerate() {
            let word = key.text().to_ascii_lowercase();
            if !word.trim_start_matches(['+', '-']).starts_with("player.b")
                || !word.contains("print")
            {
                continue;
            }
            let before = index.checked_sub(1).map(|before| &actor.body[before]);
            match self.property(text, before, key, actor.body.get(index + 1)) {
                Ok((property, value)) => {
                    player.set(property, Some(value), text.origin(key.span().start));
                    delays.extend(property.contains("Delay").then(|| key.span()));
                    is_player = true;
                }
                Err(finding) => {
                    self.problems.push(Problem::new(text, finding.spanning(key.span())))
                }
            }
        }
        self.check_delays(text, &delays);
        if is_player {
            self.players.insert(name.to_ascii_lowercase(), player);
        }
    }

    fn property(
        &mut self,
        text: &NamedText,
        before: Option<&Token>,
        key: &Token,
        next: Option<&Token>,
    ) -> Result<(&'static str, Value), Box<Finding>> {
        let word = key.text();
        let bare = word.trim_start_matches(['+', '-']);
        let known = || NUMBERS.iter().map(|(name, _)| *name).chain(FLAGS).chain([DECAL]);
        let Some(name) = known().find(|name| name.eq_ignore_ascii_case(bare)) else {
            let finding = Finding::warning(format_args!("k8vavoom has no `{}`", Printable(bare)));
            return Err(suggest(finding, bare, known()).into());
        };
        let needs = |what| Finding::error(format_args!("`{name}` needs {what}"));
        let value = if FLAGS.contains(&name) {
            let has_sign =
                |sign| word.starts_with(sign) || before.is_some_and(|token| token.is(sign));
            let is_on = [("+", true), ("-", false)].into_iter().find(|(sign, _)| has_sign(*sign));
            Value::Flag(is_on.ok_or_else(|| needs("a `+` or `-` before it"))?.1)
        } else if name == DECAL {
            let decal = next.ok_or_else(|| needs("a decal"))?;
            self.decal_uses.push((decal.text().into(), undefined(text, "decal", decal)));
            Value::from(&*decal.text())
        } else {
            next.and_then(|next| number::float(&next.text()))
                .ok_or_else(|| needs("a number"))?
                .into()
        };
        Ok((name, value))
    }

    fn check_delays(&mut self, text: &NamedText, delays: &[Range<usize>]) {
        if let [only] = delays {
            let finding = Finding::warning("this is one end of a range").with_help(
                "give both `Player.BootPrintDelayTime0` and `Player.BootPrintDelayTime1`",
            );
            self.problems.push(Problem::new(text, finding.spanning(only.clone())));
        }
    }

    pub(crate) fn players(&self) -> Vec<Resolved> {
        std::iter::once(player_pawn()).chain(self.players.values().cloned()).collect()
    }

    pub(crate) fn decals(&self) -> Vec<Resolved> {
        self.decals.values().filter(|decal| decal.get("BootPrint").is_some()).cloned().collect()
    }

    pub(crate) fn check_animator(&self, name: &Token) -> Option<Finding> {
        let stock = defaults::ANIMATORS.iter().copied();
        let is_known = self.animators.contains_key(&name.text().to_ascii_lowercase())
            || stock.clone().chain(["", "none"]).any(|known| name.is(known));
        (!is_known).then(|| {
            let finding =
                Finding::warning(format_args!("no DECALDEF here has an animator called `{name}`"));
            let known = stock.chain(self.animators.values().map(String::as_str));
            suggest(finding, &name.text(), known).spanning(name.span())
        })
    }

    /// What is wrong in these lumps, given the names of all bootprints, stock ones included.
    pub(crate) fn problems(&self, bootprints: &[&str]) -> Vec<Problem> {
        let decals = || self.decals.values().map(|decal| decal.name.as_str());
        let mut problems = self.problems.clone();
        let mut report = |name: &str, problem: &Problem, known: &mut dyn Iterator<Item = &str>| {
            problems.push(Problem {
                finding: suggest(problem.finding.clone(), name, known),
                ..problem.clone()
            });
        };
        for (name, problem) in &self.decal_uses {
            let is_stock =
                [STOCK_DECAL, "", "none"].iter().any(|known| known.eq_ignore_ascii_case(name));
            if !is_stock && !self.decals.contains_key(&name.to_ascii_lowercase()) {
                report(name, problem, &mut std::iter::once(STOCK_DECAL).chain(decals()));
            }
        }
        for (name, problem) in &self.bootprint_uses {
            if !bootprints.iter().any(|known| known.eq_ignore_ascii_case(name)) {
                report(name, problem, &mut bootprints.iter().copied());
            }
        }
        problems
    }
}

fn undefined(text: &NamedText, noun: &str, name: &Token) -> Problem {
    Problem::new(
        text,
        Finding::warning(format_args!("no {noun} is called `{name}`")).spanning(name.span()),
    )
}

fn player_pawn() -> Resolved {
    let numbers = NUMBERS.map(|(name, default)| (name, Value::from(default)));
    let flags = FLAGS.map(|name| (name, Value::Flag(true)));
    let all = [(DECAL, Value::from(STOCK_DECAL))].into_iter().chain(numbers).chain(flags);
    Resolved::new("PlayerPawn", None, all.map(|(name, value)| (name, Some(value))))
}
