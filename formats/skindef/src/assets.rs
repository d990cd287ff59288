//! The pictures and sounds that skins name.

use std::{collections::HashMap, sync::Arc};

use lumpkit_core::{
    Archive, Context, Data, Finding, Lump, Namespace, Outline, Place, Result, Role, ShortName,
    text::Printable,
};

const BASE_ADVICE: &str = "if another archive has it, name that with {option base}";

/// One side of one frame.
#[derive(Debug)]
pub(crate) struct View {
    pub(crate) name: ShortName,
    pub(crate) data: Data,
    /// 0 for all sides, 1 to 8 for Doom's, and 9 to 16 for those that ZDoom puts between them.
    rotation: u32,
    pub(crate) is_mirrored: bool,
    /// Its place among the lumps.
    position: usize,
}

/// The views of each sprite and frame, in load order.
type Views = HashMap<(ShortName, char), Vec<View>>;

#[derive(Debug)]
pub(crate) struct Sprites {
    views: Arc<Views>,
    /// The position of the first lump that counts.
    first: usize,
}

impl Sprites {
    pub(crate) fn of(context: &Context<'_>) -> Result<Self> {
        Ok(Self { views: context.cached(|| Ok(Self::views_among(context.lumps())))?, first: 0 })
    }

    /// Those that follow a lump in its own archive.
    pub(crate) fn after(
        (archive, outline, index): (&Archive, &Outline, usize),
        context: &Context<'_>,
    ) -> Result<Self> {
        struct Own(Arc<Views>);
        let lumps = archive.lumps.iter().zip(&outline.places);
        let own = context.cached(|| Ok(Own(Self::views_among(lumps).into())))?;
        Ok(Self { views: own.0.clone(), first: index + 1 })
    }

    /// A skin's WAD has no sprite markers, so global lumps count too.
    fn views_among<'a>(lumps: impl Iterator<Item = (&'a Lump, &'a Place)>) -> Views {
        let mut views = Views::new();
        for (position, (lump, place)) in lumps.enumerate() {
            let name = place.name.as_bytes();
            let is_placed = matches!(place.namespace, Namespace::Sprites | Namespace::Global)
                && place.map.is_none();
            if !is_placed || place.role != Role::Content || !matches!(name.len(), 6 | 8) {
                continue;
            }
            for (half, pair) in name[4..].chunks_exact(2).enumerate() {
                let Some(rotation) = char::from(pair[1]).to_digit(17) else { break };
                let view = View {
                    name: place.name,
                    data: lump.data.clone(),
                    rotation,
                    is_mirrored: half == 1,
                    position,
                };
                views.entry((ShortName::new(&name[..4]), pair[0].into())).or_default().push(view);
            }
        }
        views
    }

    fn views_of(&self, sprite: &str, frame: char) -> &[View] {
        let all = self.views.get(&(ShortName::new(sprite), frame)).map_or(&[][..], Vec::as_slice);
        &all[all.partition_point(|view| view.position < self.first)..]
    }

    pub(crate) fn has(&self, sprite: &str, frame: char) -> bool {
        !self.views_of(sprite, frame).is_empty()
    }

    /// The picture of a frame from a side, 1 to 8. One of ZDoom's extra sides stands in for the
    /// one before it.
    pub(crate) fn view(&self, sprite: &str, frame: char, side: u32) -> Option<&View> {
        let views = self.views_of(sprite, frame);
        let exact = views.iter().rfind(|view| view.rotation == 0 || view.rotation == side);
        exact.or_else(|| views.iter().rfind(|view| view.rotation == side + 8))
    }

    pub(crate) fn check(&self, sprite: &str, frame: char) -> Option<Finding> {
        let shown = format!("frame {frame} of sprite {}", Printable(sprite));
        let missing = (1..=8).filter(|&side| self.view(sprite, frame, side).is_none());
        match &missing.map(|side| side.to_string()).collect::<Vec<_>>()[..] {
            [] => None,
            all if all.len() == 8 => {
                Some(Finding::error(format_args!("{shown} is missing")).suggest(BASE_ADVICE))
            }
            [one] => Some(Finding::error(format_args!("{shown} lacks rotation {one}"))),
            some => {
                Some(Finding::error(format_args!("{shown} lacks rotations {}", some.join(", "))))
            }
        }
    }
}

/// A loose file has nothing around it to miss.
pub(crate) fn are_at_hand(context: &Context<'_>) -> bool {
    context.lumps().next().is_some()
}

/// Whether a name has the length that its key needs.
pub(crate) fn check_length(what: &str, name: &str, length: usize) -> Option<Finding> {
    (name.len() != length)
        .then(|| Finding::error(format_args!("the name of a {what} has {length} characters")))
}

pub(crate) fn check_sound(lump: &str, context: &Context<'_>) -> Option<Finding> {
    if !(1..=8).contains(&lump.len()) {
        return Some(Finding::warning("the name of a lump has 1 to 8 characters"));
    }
    (are_at_hand(context) && context.find(Namespace::Sounds, lump).is_none()).then(|| {
        Finding::warning(format_args!("there is no sound `{}`", Printable(lump)))
            .suggest(BASE_ADVICE)
    })
}

pub(crate) fn check_face(prefix: &str, context: &Context<'_>) -> Option<Finding> {
    const MOST_SHOWN: usize = 6;
    if prefix.len() != 3 || !are_at_hand(context) {
        return check_length("face", prefix, 3);
    }
    let by_pain = (0..5).flat_map(|pain| {
        ["ST#0", "ST#1", "ST#2", "TR#0", "TL#0", "OUCH#", "EVL#", "KILL#"]
            .map(|end| end.replace('#', &pain.to_string()))
    });
    let names = by_pain
        .chain(["GOD0".into(), "DEAD0".into()])
        .map(|end| ShortName::new(format!("{prefix}{end}")));
    let missing: Vec<_> = names
        .filter(|name| context.find(Namespace::Graphics, name).is_none())
        .map(|name| name.to_string())
        .collect();
    let (shown, more) = missing.split_at(missing.len().min(MOST_SHOWN));
    let more = if more.is_empty() { String::new() } else { format!(" and {} more", more.len()) };
    (!shown.is_empty())
        .then(|| Finding::warning(format_args!("the face lacks {}{more}", shown.join(", "))))
}
