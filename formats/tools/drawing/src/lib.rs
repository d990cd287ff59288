//! Draws a map from above, as SVG. A thing that has specials is marked, and shows its triggers.
//!
//! ```
//! use lumpkit_core::{Container, Data, Scope};
//! use lumpkit_drawing::Drawing;
//! use lumpkit_wad::Wad;
//!
//! let scope = Scope::default();
//! let archive = Wad.read(&Data::open("../../../testdata/demo.wad")?, scope.limits())?;
//! let marker = archive.outline().maps[0].lumps.start;
//! let svg = Drawing::of(&scope.with_archive(archive).context_of(marker))?.to_svg();
//! assert!(svg.contains("death: Door_Open(1, 16)"));
//! # Ok::<(), lumpkit_core::Error>(())
//! ```

mod binary;
mod plan;
mod svg;
mod udmf;

use lumpkit_core::{Context, Error, Limit, MapFormat, Preview, Result, ShortName, text::counted};

use crate::plan::Plan;

/// The lines and things of one map.
#[derive(Debug, Clone)]
pub struct Drawing {
    name: ShortName,
    format: MapFormat,
    plan: Plan,
}

impl Drawing {
    /// Reads the map that a context's lump is part of. Lines whose ends do not exist are left
    /// out, with a note.
    pub fn of(context: &Context<'_>) -> Result<Self> {
        let map = context.map().ok_or_else(|| Error::invalid("this is not a map"))?;
        let plan = match map.format {
            MapFormat::Udmf => udmf::read(context)?,
            format => binary::read(format, context)?,
        };
        if plan.unplaced_lines > 0 {
            let lines = counted(plan.unplaced_lines, "line");
            context.note(format_args!("{lines} cannot be drawn, for want of a vertex"));
        }
        Ok(Self { name: map.name, format: map.format, plan })
    }

    /// The drawing, with north at the top. One unit of it is one map unit.
    pub fn to_svg(&self) -> String {
        svg::write(&self.plan, self.name)
    }

    /// The drawing for a gallery, with a list of the things that are marked.
    pub fn to_preview(&self) -> Preview {
        let Plan { lines, things, .. } = &self.plan;
        let marked = things.iter().enumerate().filter(|(_, thing)| thing.is_marked());
        let list: Vec<_> = marked.map(|(index, thing)| thing.describe(index)).collect();
        let (lines, things) = (counted(lines.len(), "line"), counted(things.len(), "thing"));
        let mut caption = format!("{} format, {lines}, {things}", self.format);
        if !list.is_empty() {
            caption += &format!(", {} with specials", list.len());
        }
        let mut preview = Preview::file("svg", self.to_svg().into_bytes()).with_caption(caption);
        preview.text = list.join("\n");
        preview
    }
}

/// The bytes of one of the map's lumps.
fn read_lump(name: &str, context: &Context<'_>) -> Result<Vec<u8>> {
    let missing = || Error::malformed(format_args!("the map has no {name}"));
    let lump = context.map_lump(name).ok_or_else(missing)?;
    context.limits().check(Limit::LumpSize, lump.len())?;
    Ok(lump.bytes()?.into_owned())
}
