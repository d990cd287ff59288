use lumpkit_core::{Context, Error, MapFormat, Mark, Preview, Result, ShortName, text::counted};

use crate::{
    binary, classes, key,
    plan::Plan,
    svg::{self, Page},
    udmf,
};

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
        map.format.ensure_decoded()?;
        let mut plan = match map.format {
            MapFormat::Udmf => udmf::read(context)?,
            format => binary::read(format, context)?,
        };
        classes::name_all(&mut plan.things, context);
        if plan.unplaced_lines > 0 {
            let lines = counted(plan.unplaced_lines, "line");
            context.note(format_args!("{lines} cannot be drawn, for want of a vertex"));
        }
        Ok(Self { name: map.name, format: map.format, plan })
    }

    /// The drawing, with north at the top and its key below. One unit of it is one map unit.
    pub fn to_svg(&self) -> String {
        let mut page = Page::of(&self.plan);
        let key = key::add_to(&mut page, &self.plan);
        svg::write(&self.plan, self.name, &page, &key)
    }

    /// The drawing for a gallery, which sets out the marks and the legend itself.
    pub fn to_preview(&self) -> Preview {
        let (Plan { lines, things, .. }, page) = (&self.plan, Page::of(&self.plan));
        let mut preview = Preview::file(
            "svg",
            svg::write(&self.plan, self.name, &page, svg::ZOOMABLE).into_bytes(),
        );
        for (index, thing) in self.plan.marked() {
            let mut mark = Mark::default();
            (mark.at, mark.name, mark.editor_number) =
                (page.fraction(thing.at), thing.name(), Some(thing.kind));
            mark.text = format!("{}\n{}", thing.describe(index), thing.triggers.join("\n"));
            preview.marks.push(mark);
        }
        let (lines, things) = (counted(lines.len(), "line"), counted(things.len(), "thing"));
        preview.caption = format!("{} format, {lines}, {things}", self.format);
        if !preview.marks.is_empty() {
            preview.caption += &format!(", {} with specials", preview.marks.len());
        }
        preview.legend = svg::LEGEND.into();
        preview
    }
}
