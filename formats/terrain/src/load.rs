//! Reads statements into a [`World`] under one engine's rules of override and reference.

use std::{ops::Range, sync::Arc};

use lumpkit_core::{Finding, Severity, text::BYTE_ORDER_MARK};
use lumpkit_lexer::{Game, Token, suggest};

use crate::{
    Engine, Problem, Resolved, TerrainSources, Value, World, defaults,
    glob::Glob,
    keywords::{Block, Keyword, Shape},
    lint, model,
    origin::NamedText,
    sources::SourceLump,
    tree::Node,
    world::{Entry, Rule, Rules, Table},
};

impl TerrainSources {
    /// Reads the lumps as an engine does for a game, except that it goes on after an error.
    pub fn load(&self, engine: Engine, game: Game) -> World<'_> {
        load(self, engine, game, &[game])
    }
}

/// Loads the sections for `game`. Outside sections, the stock names of `any_game` count as defined.
pub(crate) fn load<'a>(
    sources: &'a TerrainSources,
    engine: Engine,
    game: Game,
    any_game: &[Game],
) -> World<'a> {
    let mut world = World {
        sources,
        engine,
        splashes: Table::new(),
        terrains: Table::new(),
        bootprints: Table::new(),
        default: None,
        terrain_rules: Rules::default(),
        bootprint_rules: Rules::default(),
        problems: Vec::new(),
    };
    let solid = Resolved::new("Solid", None, defaults::properties(Block::Terrain, engine));
    world.terrains.insert("solid".into(), Entry { resolved: solid, reset_at: 0, locked_at: None });

    let mut loader = Loader {
        world,
        game,
        any_game,
        time: 0,
        is_locking: false,
        open_section: None,
        references: Vec::new(),
    };
    for source in sources.terrain_in_order(game) {
        loader.lump(source);
    }
    loader.finish()
}

struct Loader<'a, 'g> {
    world: World<'a>,
    game: Game,
    any_game: &'g [Game],
    time: usize,
    /// Whether `GlobalDisableOverride` is on.
    is_locking: bool,
    open_section: Option<&'a Node>,
    /// The names that were not defined when they were used.
    references: Vec<Reference<'a>>,
}

struct Reference<'a> {
    block: Block,
    text: &'a NamedText,
    name: &'a Token,
    /// Whether the engine looks it up only after reading everything.
    may_follow: bool,
}

impl<'a> Loader<'a, '_> {
    fn report(&mut self, text: &NamedText, finding: Finding) {
        self.world.problems.push(Problem::new(text, finding));
    }

    fn lump(&mut self, source: &'a SourceLump) {
        let (text, engine) = (&source.text, self.world.engine);
        if source.is_vterrain && !engine.is_vavoom() {
            return self
                .report(text, Finding::note(format_args!("{engine} does not read VTERRAIN")));
        }
        if let Some(problem) = &source.document.encoding_problem {
            return self.report(text, problem.clone());
        }
        if engine == Engine::ZDoom && text.bytes.starts_with(BYTE_ORDER_MARK) {
            self.report(
                text,
                Finding::error("ZDoom 2.8 rejects a byte-order mark")
                    .spanning(0..BYTE_ORDER_MARK.len()),
            );
        }
        (self.is_locking, self.open_section) = (false, None);
        let mut skipped: Vec<Range<usize>> = Vec::new();
        let mut nodes = source.document.nodes.iter();
        while let Some(node) = nodes.next() {
            let mut findings = Vec::new();
            lint::node(node, Block::Top, engine, &mut findings);
            findings.into_iter().for_each(|finding| self.report(text, finding));
            match node.shape() {
                Some(Shape::If(game)) => {
                    self.open(text, node);
                    if game != self.game {
                        let end = nodes.find(|node| {
                            node.is("endif")
                                && self.is_seen_when_skipping(text, node, Severity::Error)
                        });
                        skipped
                            .push(node.span().end..end.map_or(usize::MAX, |end| end.span().start));
                        self.open_section.take_if(|_| end.is_some());
                    }
                }
                Some(Shape::EndIf) => self.close(text, node),
                _ if node.keyword.is_some_and(|key| key.engines.contains(&engine)) => {
                    self.statement(text, node)
                }
                _ => {}
            }
        }
        if let Some(open) = self.open_section {
            let finding = Finding::warning("this section runs to the end of the lump");
            self.report(text, finding.with_help("close it with `endif`").spanning(open.span()));
        }
        for (mark, span) in &source.document.marks {
            let next = skipped.partition_point(|section| section.end <= span.start);
            if skipped.get(next).is_none_or(|section| !section.contains(&span.start))
                && let Some(finding) = lint::mark(*mark, span.clone(), engine)
            {
                self.report(text, finding);
            }
        }
    }

    fn open(&mut self, text: &NamedText, node: &'a Node) {
        if self.open_section.replace(node).is_some() {
            let severity =
                if self.world.engine.is_vavoom() { Severity::Error } else { Severity::Warning };
            let finding = Finding::new(severity, "sections do not nest")
                .with_help("put an `endif` before it");
            self.report(text, finding.spanning(node.span()));
        }
    }

    fn close(&mut self, text: &NamedText, end: &Node) {
        if self.open_section.take().is_none() {
            self.report(text, Finding::warning("this `endif` closes nothing").spanning(end.span()));
        } else {
            self.is_seen_when_skipping(text, end, Severity::Warning);
        }
    }

    fn is_seen_when_skipping(&mut self, text: &NamedText, end: &Node, severity: Severity) -> bool {
        let is_seen =
            !self.world.engine.is_vavoom() || end.key.starts_line() && end.key.text() == "endif";
        if !is_seen {
            let finding =
                Finding::new(severity, "in other games, k8vavoom skips past this `endif`")
                    .with_help("write it in lower case, at the start of a line");
            self.report(text, finding.spanning(end.span()));
        }
        is_seen
    }

    fn statement(&mut self, text: &'a NamedText, node: &'a Node) {
        let is_vavoom = self.world.engine.is_vavoom();
        self.time += 1;
        match (node.shape(), node.operands()) {
            (Some(Shape::Group(_)), _) => {
                let last = node.children().iter().rev().find_map(|child| child.keyword);
                self.is_locking = last.map_or(self.is_locking, |switch| !switch.clears);
            }
            (Some(Shape::Definition(block)), [name, ..]) => self.define(text, node, block, name),
            (Some(Shape::Default), [name]) if !self.is_locked(text, Block::Terrain, name) => {
                if node.body.is_some() {
                    self.define(text, node, Block::Terrain, name);
                }
                let target = self.terrain_target(text, name).unwrap_or_else(|| "solid".into());
                self.world.default = Some((target, text.origin(node.key.span().start)));
            }
            (Some(Shape::Floor), [flat, terrain]) => {
                let clears = self.world.engine == Engine::GzDoom
                    && (terrain.is("none") || terrain.is("null"));
                let target = if clears { None } else { self.terrain_target(text, terrain) };
                let length = if is_vavoom { 8 } else { usize::MAX };
                let flat = flat.text().to_ascii_uppercase().chars().take(length).collect();
                let rule = self.rule(text, node, target);
                self.world.terrain_rules.named.entry(flat).or_default().push(rule);
            }
            (Some(Shape::FloorGlob), [_, terrain]) => {
                let target = self.terrain_target(text, terrain);
                self.assign(text, node, Block::Terrain, target);
            }
            (Some(Shape::Assign), [name]) => {
                let (block, target) = match node.is("assign_terrain") {
                    true => (Block::Terrain, self.terrain_target(text, name)),
                    false => {
                        self.refer(text, Block::Bootprint, name, false);
                        (Block::Bootprint, Some(id(name).into()))
                    }
                };
                for child in node.children().iter().filter(|child| child.keyword.is_some()) {
                    self.assign(text, child, block, target.clone());
                }
            }
            _ => {}
        }
    }

    /// The terrain that an assignment ends up with.
    fn terrain_target(&mut self, text: &'a NamedText, name: &'a Token) -> Option<Arc<str>> {
        let is_vavoom = self.world.engine.is_vavoom();
        if is_vavoom && name.is("") {
            return None;
        }
        (self.refer(text, Block::Terrain, name, is_vavoom) || is_vavoom).then(|| id(name).into())
    }

    fn rule(&mut self, text: &NamedText, node: &Node, target: Option<Arc<str>>) -> Rule {
        self.time += 1;
        let origin = text.origin(node.key.span().start);
        Rule { target, origin, time: self.time, respects_locks: self.is_locking }
    }

    /// Assigns the flats that match a node's first argument.
    fn assign(&mut self, text: &NamedText, node: &Node, block: Block, target: Option<Arc<str>>) {
        let Some(pattern) = node.arguments.first().map(Token::text) else { return };
        let Some(glob) = Glob::new(&pattern).filter(|_| !pattern.trim().is_empty()) else { return };
        let rule = self.rule(text, node, target);
        let rules = match block {
            Block::Bootprint => &mut self.world.bootprint_rules,
            _ => &mut self.world.terrain_rules,
        };
        match glob.literal() {
            Some(flat) => rules.named.entry(flat).or_default().push(rule),
            None => rules.patterns.push((glob, pattern.into(), rule)),
        }
    }

    /// Whether a name is defined by now. One from the engine's own TERRAIN gets an entry here.
    fn is_defined(&mut self, block: Block, name: &str) -> bool {
        let (id, engine) = (name.to_ascii_lowercase(), self.world.engine);
        let games = if self.open_section.is_some() {
            std::slice::from_ref(&self.game)
        } else {
            self.any_game
        };
        let is_stock = games.iter().any(|&game| defaults::is_stock(block, name, engine, game));
        let table = self.world.table_mut(block);
        if is_stock && !table.contains_key(&id) {
            let resolved = Resolved { is_stock, ..Resolved::new(name, None, []) };
            table.insert(id.clone(), Entry { resolved, reset_at: 0, locked_at: None });
        }
        table.contains_key(&id)
    }

    fn refer(
        &mut self,
        text: &'a NamedText,
        block: Block,
        name: &'a Token,
        may_follow: bool,
    ) -> bool {
        let is_defined = self.is_defined(block, &name.text());
        if !is_defined {
            self.references.push(Reference { block, text, name, may_follow });
        }
        is_defined
    }

    fn is_locked(&mut self, text: &NamedText, block: Block, name: &Token) -> bool {
        let is_locked =
            self.world.table(block).get(&id(name)).is_some_and(|entry| entry.locked_at.is_some());
        if is_locked {
            let message =
                format!("this is skipped, because `GlobalDisableOverride` locked `{name}`");
            self.report(text, Finding::warning(message).spanning(name.span()));
        }
        is_locked
    }

    fn define(&mut self, text: &'a NamedText, node: &'a Node, block: Block, name: &'a Token) {
        if self.is_locked(text, block, name) {
            return;
        }
        let (engine, id) = (self.world.engine, id(name));
        let modifies = node.modifier().is_some_and(|word| word.is("modify"));
        if !(modifies && self.is_defined(block, &name.text())) {
            let origin = Some(text.origin(node.key.span().start));
            let resolved = Resolved::new(&name.text(), origin, defaults::properties(block, engine));
            self.world
                .table_mut(block)
                .insert(id.clone(), Entry { resolved, reset_at: self.time, locked_at: None });
        }
        let table = self.world.table_mut(block);
        let index = table.get_index_of(&id).expect("it was defined or has just been");
        table[index].locked_at = self.is_locking.then_some(self.time);
        let target = Arc::<str>::from(id);

        for child in node.descendants() {
            // The documented spelling of `notliqid` is an error, but what it means is plain.
            let is_read =
                |key: &&Keyword| key.engines.contains(&engine) || key.clears && engine.is_vavoom();
            let (Some(keyword), Some(value)) = (child.keyword.filter(is_read), model::value(child))
            else {
                continue;
            };
            if keyword.shape == Shape::Glob {
                self.assign(text, child, block, Some(target.clone()));
                continue;
            }
            let value = effect(keyword, value, engine).filter(|_| self.is_usable(text, child));
            let origin = text.origin(child.key.span().start);
            let resolved = &mut self.world.table_mut(block)[index].resolved;
            keyword
                .properties()
                .iter()
                .for_each(|key| resolved.set(key, value.clone(), origin.clone()));
        }
    }

    /// Notes what a property refers to, and says whether the engine keeps that name.
    fn is_usable(&mut self, text: &'a NamedText, node: &'a Node) -> bool {
        let is_vavoom = self.world.engine.is_vavoom();
        match node.arguments.first() {
            Some(name) if is_vavoom && (name.is("none") || name.is("")) => true,
            Some(name) if node.is("splash") => {
                self.refer(text, Block::Splash, name, is_vavoom) || is_vavoom
            }
            Some(name) if node.is("bootprint") => {
                self.refer(text, Block::Bootprint, name, true);
                true
            }
            Some(name) if node.is("animator") => {
                if let Some(finding) = self.world.sources.decals_and_players.check_animator(name) {
                    self.report(text, finding);
                }
                true
            }
            _ => true,
        }
    }

    fn finish(mut self) -> World<'a> {
        self.open_section = None;
        for Reference { block, text, name, may_follow } in std::mem::take(&mut self.references) {
            let (noun, engine) = (block.noun(), self.world.engine);
            // Only a missing bootprint stops an engine.
            let severity =
                if block == Block::Bootprint { Severity::Error } else { Severity::Warning };
            let finding = match self.world.table(block).contains_key(&id(name)) {
                true if may_follow => continue,
                true => {
                    Finding::new(severity, format_args!("the {noun} `{name}` is not defined yet"))
                        .with_help(format_args!("{engine} needs the definition first"))
                }
                false => {
                    let finding =
                        Finding::new(severity, format_args!("no {noun} is called `{name}`"));
                    let word = name.text();
                    suggest(finding, &word, self.world.names(block).filter(|known| !name.is(known)))
                }
            };
            self.report(text, finding.spanning(name.span()));
        }
        if self.world.engine.is_vavoom() {
            let bootprints: Vec<_> = self.world.names(Block::Bootprint).collect();
            let problems = self.world.sources.decals_and_players.problems(&bootprints);
            self.world.problems.extend(problems);
        }
        self.world
    }
}

fn id(name: &Token) -> String {
    name.text().to_ascii_lowercase()
}

/// The value that an engine keeps for what is written.
fn effect(keyword: &Keyword, value: Value, engine: Engine) -> Option<Value> {
    let unit = |number: f64| number.clamp(0.0, 1.0);
    let says = |word: &str| value.as_text().is_some_and(|text| text.eq_ignore_ascii_case(word));
    Some(match (keyword.name, &value) {
        _ if keyword.clears => Value::Flag(false),
        ("solid", _) => Value::Integer(1),
        ("usesourcedecalalpha", _) => "usesourcedecalalpha".into(),
        ("translucent", &Value::Range(ends)) => Value::Range(ends.map(unit)),
        ("translucent", _) => unit(value.as_number()?).into(),
        ("time", &Value::Range([a, b])) => Value::Range([a.min(b), a.max(b)]),
        ("time", _) => defaults::BOOTPRINT_TIME,
        ("shade", _) if says("flatpic") => Value::flatpic(defaults::MAXOUT),
        ("shade", Value::Block(_)) => Value::flatpic(value.maxout()?.clamp(0, 255)),
        ("animator", _) if says("") || says("none") => "none".into(),
        ("damagetype", _) if says("lava") && !engine.is_vavoom() => "Fire".into(),
        (name, &Value::Integer(shift)) if name.ends_with("shift") => Value::Integer(match engine {
            Engine::K8Vavoom if shift < 8 => -1,
            Engine::K8Vavoom => shift,
            // The others keep one byte, of which 255 means no movement.
            _ => i32::from((shift as u8).wrapping_add(1)) - 1,
        }),
        _ if says("") || says("none") => return None,
        _ => value,
    })
}
