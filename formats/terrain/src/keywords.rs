//! The grammar as a table: where each keyword goes, what follows it, and which engines take it.

use lumpkit_lexer::{Game, Token};

use crate::Engine::{self, GzDoom, K8Vavoom, ZDoom};

/// A place where keywords stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Block {
    Top,
    Splash,
    Terrain,
    /// `k8vavoom { }` inside a terrain.
    Extension,
    Bootprint,
    /// The body of `assign_terrain` or `assign_bootprint`.
    Assignment,
    /// `k8vavoom { }` at the top level.
    Switches,
}

/// What follows a keyword.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Flag,
    Integer,
    Float,
    Name,
    /// A pattern. Unlike the other values, these add up.
    Glob,
    /// `default`, or two numbers.
    Time,
    /// A colour, `fromdecal`, or `flatpic [maxout N]`.
    Shade,
    /// A number, or `random` and two.
    Alpha,
    /// A body and nothing else.
    Group(Block),
    /// A name, perhaps `modify`, and a body.
    Definition(Block),
    /// A name, and perhaps a terrain's body.
    Default,
    /// Perhaps `optional`, a flat and a terrain.
    Floor,
    /// A pattern and a terrain.
    FloorGlob,
    /// A name and a body of patterns.
    Assign,
    /// Nothing. It opens a section for one game.
    If(Game),
    /// Nothing.
    EndIf,
}

#[derive(Debug)]
pub(crate) struct Keyword {
    pub(crate) name: &'static str,
    pub(crate) shape: Shape,
    /// Empty for a keyword that has been retired, or was only ever documented.
    pub(crate) engines: &'static [Engine],
    /// The properties that it writes, where that is not the one of its own name.
    writes: &'static [&'static str],
    /// Whether it is a flag that turns its property off.
    pub(crate) clears: bool,
}

impl Keyword {
    /// The properties that it writes.
    pub(crate) fn properties(&self) -> &[&'static str] {
        if self.writes.is_empty() { std::slice::from_ref(&self.name) } else { self.writes }
    }

    /// Whether the two write a property in common, so that their order matters.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.properties().iter().any(|property| other.properties().contains(property))
    }

    const fn writing(self, writes: &'static [&'static str]) -> Self {
        Self { writes, ..self }
    }

    const fn clearing(self, writes: &'static [&'static str]) -> Self {
        Self { writes, clears: true, ..self }
    }
}

const fn key(name: &'static str, shape: Shape, engines: &'static [Engine]) -> Keyword {
    Keyword { name, shape, engines, writes: &[], clears: false }
}

const ALL: &[Engine] = Engine::ALL;
const GZ: &[Engine] = &[GzDoom];
const K8: &[Engine] = &[K8Vavoom];
const ZDOOMS: &[Engine] = &[GzDoom, ZDoom];

use Shape::{Flag, Float, Glob, Integer, Name};

const TOP: &[Keyword] = &[
    key("splash", Shape::Definition(Block::Splash), ALL),
    key("terrain", Shape::Definition(Block::Terrain), ALL),
    key("floor", Shape::Floor, ALL),
    key("defaultterrain", Shape::Default, ALL),
    key("ifdoom", Shape::If(Game::Doom), ALL),
    key("ifheretic", Shape::If(Game::Heretic), ALL),
    key("ifhexen", Shape::If(Game::Hexen), ALL),
    key("ifstrife", Shape::If(Game::Strife), ALL),
    key("endif", Shape::EndIf, ALL),
    key("bootprint", Shape::Definition(Block::Bootprint), K8),
    key("assign_terrain", Shape::Assign, K8),
    key("assign_bootprint", Shape::Assign, K8),
    key("floorglob", Shape::FloorGlob, K8),
    key("k8vavoom", Shape::Group(Block::Switches), K8),
];

const SPLASH: &[Keyword] = &[
    key("smallclass", Name, ALL),
    key("smallclip", Float, ALL),
    key("smallsound", Name, ALL),
    key("baseclass", Name, ALL),
    key("chunkclass", Name, ALL),
    key("chunkxvelshift", Integer, ALL),
    key("chunkyvelshift", Integer, ALL),
    key("chunkzvelshift", Integer, ALL),
    key("chunkbasezvel", Float, ALL),
    key("sound", Name, ALL),
    key("noalert", Flag, ALL),
];

const TERRAIN: &[Keyword] = &[
    key("splash", Name, ALL),
    key("footclip", Float, ALL),
    key("liquid", Flag, ALL),
    key("friction", Float, ALL),
    key("damageamount", Integer, ALL),
    key("damagetype", Name, ALL),
    key("damagetimemask", Integer, ALL),
    key("allowprotection", Flag, ALL),
    key("damageonland", Flag, &[GzDoom, K8Vavoom]),
    key("stepvolume", Float, ZDOOMS),
    key("walksteptics", Integer, GZ),
    key("runsteptics", Integer, GZ),
    key("walkingsteptime", Float, &[ZDoom]),
    key("runningsteptime", Float, &[ZDoom]),
    key("stepsounds", Name, GZ),
    key("leftstepsounds", Name, ZDOOMS),
    key("rightstepsounds", Name, ZDOOMS),
    key("stepdistance", Float, GZ),
    key("stepdistanceminvel", Float, GZ),
    key("k8vavoom", Shape::Group(Block::Extension), K8),
];

const EXTENSION: &[Keyword] = &[
    key("noprotection", Flag, K8).clearing(&["allowprotection"]),
    key("notliqid", Flag, K8).clearing(&["liquid"]),
    key("notliquid", Flag, &[]).clearing(&["liquid"]),
    key("nodamageonland", Flag, K8).clearing(&["damageonland"]),
    key("playeronly", Flag, K8),
    key("everybody", Flag, K8).clearing(&["playeronly"]),
    key("optout", Flag, K8),
    key("nooptout", Flag, K8).clearing(&["optout"]),
    key("bootprint", Name, K8),
    key("bootprinttime", Shape::Time, &[]),
    key("detectfloorflat", Glob, K8),
    key("walkingstepvolume", Float, K8),
    key("runningstepvolume", Float, K8),
    key("crouchingstepvolume", Float, K8),
    key("allstepvolume", Float, K8).writing(&[
        "walkingstepvolume",
        "runningstepvolume",
        "crouchingstepvolume",
    ]),
    key("walkingsteptime", Float, K8),
    key("runningsteptime", Float, K8),
    key("crouchingsteptime", Float, K8),
    key("allsteptime", Float, K8).writing(&[
        "walkingsteptime",
        "runningsteptime",
        "crouchingsteptime",
    ]),
    key("leftstepsound", Name, K8),
    key("rightstepsound", Name, K8),
    key("allstepsound", Name, K8).writing(&["leftstepsound", "rightstepsound"]),
    key("landvolume", Float, K8),
    key("smalllandvolume", Float, K8),
    key("alllandvolume", Float, K8).writing(&["landvolume", "smalllandvolume"]),
    key("landsound", Name, K8),
    key("smalllandsound", Name, K8),
    key("alllandsound", Name, K8).writing(&["landsound", "smalllandsound"]),
];

const BOOTPRINT: &[Keyword] = &[
    key("time", Shape::Time, K8),
    key("flat", Glob, K8),
    key("shade", Shape::Shade, K8),
    key("translucent", Shape::Alpha, K8),
    key("solid", Flag, K8).writing(&["translucent"]),
    key("usesourcedecalalpha", Flag, K8).writing(&["translucent"]),
    key("animator", Name, K8),
    key("optional", Flag, K8),
    key("required", Flag, K8).clearing(&["optional"]),
    key("decal", Name, &[]),
];

const ASSIGNMENT: &[Keyword] = &[key("flat", Glob, K8)];

const SWITCHES: &[Keyword] = &[
    key("GlobalDisableOverride", Flag, K8),
    key("GlobalEnableOverride", Flag, K8).clearing(&["GlobalDisableOverride"]),
];

impl Block {
    pub(crate) fn keywords(self) -> &'static [Keyword] {
        match self {
            Self::Top => TOP,
            Self::Splash => SPLASH,
            Self::Terrain => TERRAIN,
            Self::Extension => EXTENSION,
            Self::Bootprint => BOOTPRINT,
            Self::Assignment => ASSIGNMENT,
            Self::Switches => SWITCHES,
        }
    }

    pub(crate) fn find(self, name: &str) -> Option<&'static Keyword> {
        self.keywords().iter().find(|keyword| keyword.name.eq_ignore_ascii_case(name))
    }

    pub(crate) fn find_token(self, token: &Token) -> Option<&'static Keyword> {
        self.keywords().iter().find(|keyword| token.is(keyword.name))
    }

    /// The keywords worth suggesting.
    pub(crate) fn names(self) -> impl Iterator<Item = &'static str> {
        self.keywords().iter().filter(|key| !key.engines.is_empty()).map(|key| key.name)
    }

    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Top => "top-level",
            Self::Splash => "splash",
            Self::Terrain => "terrain",
            Self::Extension | Self::Switches => "k8vavoom",
            Self::Bootprint => "bootprint",
            Self::Assignment => "assignment",
        }
    }
}

impl Shape {
    /// The kind of body that it has or may have.
    pub(crate) fn block(self) -> Option<Block> {
        match self {
            Self::Group(block) | Self::Definition(block) => Some(block),
            Self::Default => Some(Block::Terrain),
            Self::Assign => Some(Block::Assignment),
            _ => None,
        }
    }
}
