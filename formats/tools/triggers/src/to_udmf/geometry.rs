//! What all binary formats share.

use std::collections::HashMap;

use lumpkit_core::{Error, Finding, Result, records::NameField};
use lumpkit_map::{Sector, SideIndex, Sidedef, Vertex};
use lumpkit_things::ExtendedThing;
use lumpkit_udmf::{Textmap, Value};

use super::flags::{self, HEXEN_THING};
use crate::wording::numbered;

pub(super) type Fields = Vec<(&'static str, Value)>;

pub(super) fn number(key: &'static str, number: impl Into<i64>) -> (&'static str, Value) {
    (key, Value::Integer(number.into()))
}

/// The field, unless it would only repeat the default.
pub(super) fn unless_zero(
    key: &'static str,
    value: impl Into<i64>,
) -> Option<(&'static str, Value)> {
    Some(value.into()).filter(|&value| value != 0).map(|value| number(key, value))
}

fn coordinate(key: &'static str, number: i16) -> (&'static str, Value) {
    (key, Value::Real(number.into()))
}

fn name(key: &'static str, name: NameField) -> (&'static str, Value) {
    (key, Value::Text(name.name().into()))
}

/// A thing's place, type and flags.
pub(super) fn thing_fields(thing: &ExtendedThing) -> Fields {
    let mut fields = Fields::from_iter(unless_zero("id", thing.tid.cast_signed()));
    fields.extend([coordinate("x", thing.x), coordinate("y", thing.y)]);
    fields.extend((thing.z != 0).then(|| coordinate("height", thing.z)));
    fields.extend([number("angle", thing.angle), number("type", thing.kind)]);
    fields.extend(flags::fields(thing.flags, HEXEN_THING));
    fields
}

/// `line 3` or `lines 3, 7`, unless no line is so.
pub(super) fn lines_where<L>(lines: &[L], is_so: impl Fn(&L) -> bool) -> Option<String> {
    let found: Vec<_> = (0..lines.len()).filter(|&index| is_so(&lines[index])).collect();
    (!found.is_empty()).then(|| numbered("line", found))
}

pub(super) struct Line {
    pub(super) ends: [u16; 2],
    pub(super) sides: [SideIndex; 2],
    pub(super) id: Option<i64>,
    /// The id, opacity and additive flag of a `TranslucentLine`.
    pub(super) translucency: Option<[i64; 3]>,
    /// Its flags and special.
    pub(super) fields: Fields,
}

pub(super) struct Map {
    pub(super) namespace: &'static str,
    pub(super) things: Vec<Fields>,
    pub(super) vertices: Vec<Vertex>,
    pub(super) lines: Vec<Line>,
    pub(super) sides: Vec<Sidedef>,
    pub(super) sectors: Vec<Sector>,
    /// Whether things stay on a floor however fast it falls, as they do in Doom format.
    pub(super) floors_hold_things: bool,
}

impl Map {
    pub(super) fn into_textmap(mut self, findings: &mut Vec<Finding>) -> Result<Textmap> {
        self.mend_indices(findings)?;
        self.drop_points(findings);
        self.spread_translucency();
        // Past the last that a line uses are those that the node builder added.
        let used = self.lines.iter().flat_map(|line| line.ends).max();
        self.vertices.truncate(used.map_or(0, |last| usize::from(last) + 1));
        let side_order = self.side_order();
        let mut side_numbers = vec![0; side_order.len()];
        side_order.iter().zip(0_i64..).for_each(|(&old, new)| side_numbers[old] = new);

        let mut text = Textmap::new(self.namespace);
        for (index, fields) in self.things.into_iter().enumerate() {
            text.push("thing", index, fields);
        }
        for (index, Vertex { x, y }) in self.vertices.into_iter().enumerate() {
            text.push("vertex", index, [coordinate("x", x), coordinate("y", y)]);
        }
        for (index, line) in self.lines.into_iter().enumerate() {
            let Line { ends: [start, end], sides, id, fields, .. } = line;
            let sides =
                ["sidefront", "sideback"].into_iter().zip(sides).filter_map(|(key, side)| {
                    Some(number(key, side_numbers[usize::from(side.get()?)]))
                });
            let ends = [number("v1", start), number("v2", end)];
            text.push(
                "linedef",
                index,
                ends.into_iter().chain(sides).chain(id.map(|id| number("id", id))).chain(fields),
            );
        }
        for (index, old) in side_order.into_iter().enumerate() {
            text.push("sidedef", index, side_fields(&self.sides[old]));
        }
        for (index, sector) in self.sectors.iter().enumerate() {
            let holds = self.floors_hold_things.then_some(("dropactors", Value::Bool(true)));
            text.push("sector", index, sector_fields(sector).chain(holds));
        }
        Ok(text)
    }

    /// In a binary map, engines take the first side or sector for one that is not there.
    fn mend_indices(&mut self, findings: &mut Vec<Finding>) -> Result<()> {
        let mut mended = |place: String, what: &str| {
            let message =
                format!("its {what} is not there, so it gets the first, as in the engine");
            findings.push(Finding::warning(message).within(place));
        };
        for (index, line) in self.lines.iter_mut().enumerate() {
            let lacks_ends = line.ends.iter().any(|&end| usize::from(end) >= self.vertices.len());
            if lacks_ends || self.sides.is_empty() || self.sectors.is_empty() {
                let error = Error::malformed("one of its vertices, sides or sectors is not there");
                return Err(error.within(format_args!("line {index}")));
            }
            for (side, is_front) in line.sides.iter_mut().zip([true, false]) {
                if side.get().map_or(is_front, |side| usize::from(side) >= self.sides.len()) {
                    *side = SideIndex(0);
                    mended(format!("line {index}"), "side");
                }
            }
        }
        let mut is_used = vec![false; self.sides.len()];
        let used = self.lines.iter().flat_map(|line| line.sides).filter_map(SideIndex::get);
        used.for_each(|side| is_used[usize::from(side)] = true);
        for (index, side) in self.sides.iter_mut().enumerate() {
            if usize::from(side.sector) >= self.sectors.len() {
                side.sector = 0;
                if is_used[index] {
                    mended(format!("side {index}"), "sector");
                }
            }
        }
        Ok(())
    }

    /// Engines drop a line that has no length. In UDMF they then give the ids of all later lines
    /// to the wrong ones.
    fn drop_points(&mut self, findings: &mut Vec<Finding>) {
        let is_point = |line: &Line| {
            let [start, end] = line.ends.map(|end| self.vertices[usize::from(end)]);
            start == end
        };
        if let Some(place) = lines_where(&self.lines, is_point) {
            let message = "a line with no length is left out, as in the engine";
            findings.push(Finding::note(message).within(place));
            self.lines.retain(|line| !is_point(line));
        }
    }

    /// In UDMF, a line that makes others translucent reaches only those that come before it.
    fn spread_translucency(&mut self) {
        let mut by_id = HashMap::<i64, (i64, bool)>::new();
        for line in &mut self.lines {
            if let Some(&(opacity, is_additive)) = line.id.and_then(|id| by_id.get(&id)) {
                line.fields.push(("alpha", Value::Real(opacity as f64 / 255.0)));
                line.fields.extend(is_additive.then(|| ("renderstyle", "add".into())));
            }
            // With id 0 it means itself alone.
            if let Some([id, opacity, additive]) = line.translucency
                && id != 0
            {
                by_id.insert(id, (opacity, additive != 0));
            }
        }
    }

    /// Engines count the sides that lines use, and drop any side whose index is not below that
    /// count. Where one would be lost, those that are not counted go last.
    fn side_order(&self) -> Vec<usize> {
        let sides = self.lines.iter().flat_map(|line| line.sides);
        let counted: Vec<_> = sides.filter_map(SideIndex::get).map(usize::from).collect();
        let mut order = Vec::from_iter(0..self.sides.len());
        if counted.iter().any(|&side| side >= counted.len()) {
            let mut is_spare = vec![true; self.sides.len()];
            counted.into_iter().for_each(|side| is_spare[side] = false);
            order.sort_by_key(|&side| is_spare[side]);
        }
        order
    }
}

fn side_fields(side: &Sidedef) -> impl Iterator<Item = (&'static str, Value)> {
    let offsets = [unless_zero("offsetx", side.x_offset), unless_zero("offsety", side.y_offset)];
    let textures =
        [("texturetop", side.upper), ("texturemiddle", side.middle), ("texturebottom", side.lower)];
    let textures = textures.into_iter().filter(|(_, it)| it.name() != b"-");
    let fields = [number("sector", side.sector)].into_iter().chain(offsets.into_iter().flatten());
    fields.chain(textures.map(|(key, it)| name(key, it)))
}

fn sector_fields(sector: &Sector) -> impl Iterator<Item = (&'static str, Value)> {
    let always = [
        number("heightfloor", sector.floor),
        number("heightceiling", sector.ceiling),
        name("texturefloor", sector.floor_flat),
        name("textureceiling", sector.ceiling_flat),
        number("lightlevel", sector.light),
    ];
    let others =
        [unless_zero("special", sector.special), unless_zero("id", sector.tag.cast_signed())];
    always.into_iter().chain(others.into_iter().flatten())
}
