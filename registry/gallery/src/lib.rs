//! Writes a static web site that shows an archive, and works from a folder with no server.
//!
//! No code here names a format. Each lump is shown by its codec's
//! [`preview`](lumpkit_core::Codec::preview), or else by what its format says of itself.
//!
//! ```
//! use lumpkit_core::{Archive, Lump, Registry};
//! use lumpkit_dispatch::Dispatcher;
//! use lumpkit_gallery::Options;
//!
//! let archive = Archive::with_lumps(&lumpkit_wad::Wad, vec![Lump::new("README", "hello")]);
//! let document = Dispatcher::new(Registry::default()).document(archive, "mod.wad");
//! let folder = tempfile::tempdir()?;
//! assert_eq!(lumpkit_gallery::write(&document, folder.path(), &Options::default())?, 1);
//! assert!(folder.path().join("index.html").exists());
//! # Ok::<(), lumpkit_core::Error>(())
//! ```

mod card;
mod survey;

use std::path::Path;

use lumpkit_core::{
    Context, Preview, Result,
    json::{self, json},
};
use lumpkit_dispatch::{Destination, Document, Existing};

use crate::survey::Survey;

/// The file to open, in the folder that [`write()`] fills.
pub const FRONT_PAGE: &str = "index.html";

const SITE: [(&str, &str); 3] = [
    (FRONT_PAGE, include_str!("../site/index.html")),
    ("gallery.css", include_str!("../site/gallery.css")),
    ("gallery.js", include_str!("../site/gallery.js")),
];

/// Choices for [`write()`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// Writes into a folder that is not empty.
    pub force: bool,
    /// Draws a map, given the context of its marker. Without it, a map has only its name.
    pub draw_map: Option<fn(&Context<'_>) -> Result<Preview>>,
}

/// Writes the site, and says how many cards it has.
///
/// A lump that cannot be shown gets a card that says why, and a
/// [warning](lumpkit_dispatch::Dispatcher::take_notes).
pub fn write(document: &Document, folder: &Path, options: &Options) -> Result<usize> {
    let existing = if options.force { Existing::Replace } else { Existing::RefuseAny };
    let site = Destination::new(folder, existing)?;
    let found = Survey { site: &site, options }.outermost(document)?;
    found.notes.into_iter().for_each(|note| document.dispatcher().note(note));

    // The site may be published, so it does not tell where the archive is kept.
    let title = Path::new(document.label()).file_name().unwrap_or_default().to_string_lossy();
    let data = json::to_file(&json!({ "title": title, "cards": json::to_json(&found.cards)? }));
    // A page that is opened from disk may load a script, and may not fetch JSON.
    site.put("cards.js", &[b"const GALLERY = ", &data[..]].concat().into())?;
    SITE.iter().try_for_each(|&(name, content)| site.put(name, &content.into()))?;
    site.commit()?;
    Ok(found.cards.len())
}
