use lumpkit_core::{Context, Error, MapFormat, Preview, Result, ShortName, text::counted};

use crate::{binary, plan::Plan, svg, udmf};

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
            MapFormat::Doom64 => return Err(Error::unsupported("a Doom 64 map is not decoded")),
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
