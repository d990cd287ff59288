//! Fills the folder of a site.

use std::path::Path;

use lumpkit_core::{
    Result,
    json::{self, json},
};
use lumpkit_dispatch::{Destination, Document, Existing};

use crate::{
    annotate,
    survey::{DrawMap, DrawText, Survey},
};

/// The file to open, in the folder that [`write()`] fills.
pub const FRONT_PAGE: &str = "index.html";

const SITE: [(&str, &str); 9] = [
    (FRONT_PAGE, include_str!("../site/index.html")),
    ("gallery.css", include_str!("../site/gallery.css")),
    ("detail.css", include_str!("../site/detail.css")),
    ("elements.js", include_str!("../site/elements.js")),
    ("search.js", include_str!("../site/search.js")),
    ("tiles.js", include_str!("../site/tiles.js")),
    ("drawing.js", include_str!("../site/drawing.js")),
    ("detail.js", include_str!("../site/detail.js")),
    ("gallery.js", include_str!("../site/gallery.js")),
];

/// Choices for [`write()`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// Writes into a folder that is not empty.
    pub force: bool,
    /// Draws maps. Without it, a map has only its name.
    pub draw_map: Option<DrawMap>,
    /// Draws the pictures that a text defines. Without it, only the text is shown.
    pub draw_text: Option<DrawText>,
}

/// Writes the site, and says how many cards it has.
///
/// A lump that cannot be shown gets a card that says why, and a
/// [warning](lumpkit_dispatch::Dispatcher::take_notes).
pub fn write(document: &Document, folder: &Path, options: &Options) -> Result<usize> {
    let (site, cards) = stage(document, folder, options)?;
    site.commit()?;
    Ok(cards)
}

/// Does all of [`write()`] but putting the folder in place.
pub(crate) fn stage(
    document: &Document,
    folder: &Path,
    options: &Options,
) -> Result<(Destination, usize)> {
    let existing = if options.force { Existing::Replace } else { Existing::RefuseAny };
    let site = Destination::new(folder, existing)?;
    let links = annotate::links_of(document);
    let mut found = Survey { site: &site, options, links: &links }.outermost(document)?;
    annotate::add_links_and_findings(&mut found.cards, document, &links);
    found.notes.into_iter().for_each(|note| document.dispatcher().note(note));

    // The site may be published, so it does not tell where the archive is kept.
    let title = Path::new(document.label()).file_name().unwrap_or_default().to_string_lossy();
    let data = json::to_file(&json!({ "title": title, "cards": json::to_json(&found.cards)? }));
    // A page that is opened from disk may load a script, and may not fetch JSON.
    site.put("cards.js", &[b"const GALLERY = ", &data[..]].concat().into())?;
    SITE.iter().try_for_each(|&(name, content)| site.put(name, &content.into()))?;
    Ok((site, found.cards.len()))
}
