//! Textures of overlapping patches on lines that can be seen through. The original program
//! draws those as noise, and slows to a crawl.

use std::collections::{BTreeMap, HashMap};

use lumpkit_core::{Codec, Finding, Name, ReferenceKind, Result, load::Family, text::counted};
use lumpkit_dispatch::{
    Check, Report,
    index::{Index, Target},
};
use lumpkit_map::{Record, Sidedef};
use lumpkit_texture::{Patch, Texture, TextureList, Textures};

use crate::level::classic_levels;

pub(crate) struct Medusa;

const TWO_SIDED: u16 = 4;

impl Check for Medusa {
    fn codes(&self) -> &'static [&'static str] {
        &["medusa"]
    }

    fn run(&self, index: &Index<'_>, report: &mut Report) -> Result<()> {
        let mut lists = HashMap::new();
        for level in classic_levels(index).filter(|_| index.family() == Family::Vanilla) {
            let (Some(lines), Some(sides)) = (level.lines(), level.records::<Sidedef>()) else {
                continue;
            };
            let mut users = BTreeMap::<_, Vec<_>>::new();
            for line in lines.iter().filter(|line| line.flags & TWO_SIDED != 0) {
                for side in [line.front, line.back].map(|side| usize::from(side.0)) {
                    sides
                        .get(side)
                        .into_iter()
                        .for_each(|it| users.entry(it.middle.short()).or_default().push(side));
                }
            }
            for (name, users) in users {
                if !texture(index, &name.into(), &mut lists)
                    .is_some_and(|it| has_overlap(index, it))
                {
                    continue;
                }
                let finding = Finding::warning(format_args!(
                    "texture `{name}` has patches that overlap, and vanilla Doom draws it as noise on a two-sided line"
                ));
                let finding = finding.with_help(format_args!(
                    "use one with a single patch in each column, on {}",
                    counted(users.len(), "side")
                ));
                report.add(
                    level.lump(Sidedef::LUMP),
                    finding.within(format_args!("side {}", users[0])),
                );
            }
        }
        Ok(())
    }
}

/// `lists` has each list that has been decoded, by its position.
fn texture<'l>(
    index: &Index<'_>,
    name: &Name,
    lists: &'l mut HashMap<usize, Option<TextureList>>,
) -> Option<&'l Texture> {
    let Target::Definition(site) = index.picture(ReferenceKind::Texture, name, None)? else {
        return None;
    };
    let entry = site.entry()?;
    let list = lists
        .entry(site.lump()?.position())
        .or_insert_with(|| Textures.decode(&entry.read().ok()?, &entry.context()).ok());
    list.as_ref()?.textures.get(site.reference().record?.1)
}

fn has_overlap(index: &Index<'_>, texture: &Texture) -> bool {
    let columns = |patch: &Patch| {
        let lump =
            index.picture(ReferenceKind::Patch, &patch.name?.short().into(), None)?.lump()?;
        let header =
            index.entry(lump).format().ok()??.format().picture_header(&lump.lump().data)?;
        let left = i32::from(patch.x);
        Some((left.max(0), left.saturating_add(header.width).min(texture.width.into())))
    };
    let mut spans: Vec<_> =
        texture.patches.iter().filter_map(columns).filter(|(left, right)| left < right).collect();
    spans.sort_unstable();
    spans.windows(2).any(|pair| pair[1].0 < pair[0].1)
}
