//! Lines, in their two layouts.

use binrw::{BinRead, BinWrite};
use lumpkit_core::{Context, Finding, FormatInfo, MapFormat, Result, Severity, code, load::Family};
use serde::{Deserialize, Serialize};

use crate::{Action, Record, Row, Sidedef, Special, Vertex, record::past_end};

/// The index of a [`Sidedef`], or none. In JSON, none is `null`.
#[derive(BinRead, BinWrite, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
#[serde(from = "Option<u16>", into = "Option<u16>")]
pub struct SideIndex(pub u16);

impl SideIndex {
    /// No side.
    pub const NONE: Self = Self(0xFFFF);

    /// The index, if there is a side.
    pub fn get(self) -> Option<u16> {
        (self != Self::NONE).then_some(self.0)
    }
}

impl Default for SideIndex {
    fn default() -> Self {
        Self::NONE
    }
}

impl From<Option<u16>> for SideIndex {
    fn from(index: Option<u16>) -> Self {
        index.map_or(Self::NONE, Self)
    }
}

impl From<SideIndex> for Option<u16> {
    fn from(side: SideIndex) -> Self {
        side.get()
    }
}

/// A line of a Doom-format map.
#[derive(BinRead, BinWrite, Serialize, Deserialize, Debug, Clone, Copy, Default, PartialEq, Eq)]
#[serde(deny_unknown_fields)]
pub struct DoomLinedef {
    /// The index of its first vertex.
    pub start: u16,
    /// The index of its second vertex.
    pub end: u16,
    /// What it blocks and how it is drawn.
    pub flags: u16,
    /// Its line type, which says both what it does and what sets it off.
    #[serde(rename = "type", default)]
    pub kind: u16,
    /// The sectors that it acts on.
    #[serde(default)]
    pub tag: u16,
    /// Its right side.
    pub front: SideIndex,
    /// Its left side.
    #[serde(default)]
    pub back: SideIndex,
}

impl Record for DoomLinedef {
    const INFO: FormatInfo = FormatInfo::new("linedefs", "Lines of a Doom-format map");
    const LUMP: &'static str = "LINEDEFS";
    const NOUN: &'static str = "line";
    const SIZE: usize = 14;
    const MAPS: &'static [MapFormat] = &[MapFormat::Doom];
    const RIVAL_SIZE: Option<usize> = Some(HexenLinedef::SIZE);

    fn check(all: &[Self], context: &Context<'_>) -> Vec<Finding> {
        let check = indices(context);
        Self::check_each(all, |line| check(line.start, line.end, line.front, line.back))
    }
}

/// A line of a Hexen-format map.
#[derive(BinRead, BinWrite, Serialize, Deserialize, Debug, Clone, Copy, Default, PartialEq, Eq)]
#[serde(deny_unknown_fields)]
pub struct HexenLinedef {
    /// The index of its first vertex.
    pub start: u16,
    /// The index of its second vertex.
    pub end: u16,
    /// What it blocks, how it is drawn and what sets it off.
    pub flags: u16,
    /// What it does.
    #[serde(default)]
    pub special: Special,
    /// The special's arguments.
    #[serde(default, deserialize_with = "Action::deserialize_args")]
    pub args: [u8; 5],
    /// Its right side.
    pub front: SideIndex,
    /// Its left side.
    #[serde(default)]
    pub back: SideIndex,
}

impl Record for HexenLinedef {
    const INFO: FormatInfo = FormatInfo::new("linedefs-hexen", "Lines of a Hexen-format map");
    const LUMP: &'static str = "LINEDEFS";
    const NOUN: &'static str = "line";
    const SIZE: usize = 16;
    const MAPS: &'static [MapFormat] = &[MapFormat::Hexen, MapFormat::Extended];
    const RIVAL_SIZE: Option<usize> = Some(DoomLinedef::SIZE);
    const TELLTALE: Option<&'static str> = Some("special");

    fn check(all: &[Self], context: &Context<'_>) -> Vec<Finding> {
        let check = indices(context);
        Self::check_each(all, |line| {
            let indices = check(line.start, line.end, line.front, line.back);
            indices.into_iter().chain(line.special.check())
        })
    }

    fn rows(all: &[Self], _: &Context<'_>) -> Result<Vec<Row>> {
        let row = |line: &Self| {
            Ok(Action { special: line.special, args: line.args }.shown_in(line.fields()?))
        };
        all.iter().map(row).collect()
    }
}

fn indices(context: &Context<'_>) -> impl Fn(u16, u16, SideIndex, SideIndex) -> Vec<Finding> {
    let (vertices, sides) = (Vertex::count_in(context), Sidedef::count_in(context));
    // Boom's ports lend such a line another's side, and play on.
    let is_mended = context.family() == Some(Family::Boom);
    let frontless = if is_mended { Severity::Warning } else { Severity::Error };
    move |start, end, front, back| {
        let findings = [
            past_end::<Vertex>("start", start, vertices),
            past_end::<Vertex>("end", end, vertices),
            match front.get() {
                Some(front) => past_end::<Sidedef>("front", front, sides),
                None => {
                    Some(Finding::new(frontless, "it has no front side").with_code(code::BAD_INDEX))
                }
            },
            back.get().and_then(|back| past_end::<Sidedef>("back", back, sides)),
        ];
        findings.into_iter().flatten().collect()
    }
}
