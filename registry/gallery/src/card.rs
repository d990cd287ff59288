//! One tile of the page. `site/cards.d.ts` declares the same fields.

use lumpkit_core::{Preview, Result, records::is_default, text::Printable};
use lumpkit_dispatch::Destination;
use serde::Serialize;

/// The page holds every text, so each is cut after this many characters.
const LONGEST_TEXT: usize = 200_000;

#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Card {
    pub(crate) name: String,
    /// The nested archives that hold it, and for a part of a lump, that lump.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) within: String,
    pub(crate) format: &'static str,
    pub(crate) namespace: &'static str,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) caption: String,
    /// The bytes of its lump, unless it is only a part.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) size: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) text: String,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) image: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) audio: Option<String>,
    /// Why it cannot be shown.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) problem: Option<String>,
}

impl Card {
    /// Its name, after all that holds it.
    pub(crate) fn path(&self) -> String {
        match self.within.as_str() {
            "" => self.name.clone(),
            within => format!("{within}/{}", self.name),
        }
    }

    /// This lump's card with a preview in it, whose file is written under `stem`.
    pub(crate) fn showing(&self, preview: Preview, stem: &str, site: &Destination) -> Result<Self> {
        let mut card = Self { text: cut(preview.text), ..self.clone() };
        if !preview.name.is_empty() {
            (card.name, card.within) = (Printable(preview.name).to_string(), self.path());
            (card.size, card.caption) = (None, String::new());
        }
        if !preview.caption.is_empty() {
            card.caption = preview.caption;
        }
        if let Some(media) = preview.media {
            let path = format!("media/{stem}.{}", media.extension);
            site.put(&path, &media.data)?;
            *(if media.is_audio { &mut card.audio } else { &mut card.image }) = Some(path);
        }
        Ok(card)
    }
}

fn cut(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(LONGEST_TEXT) {
        text = format!("{}\n[{} more bytes are not shown]", &text[..end], text.len() - end);
    }
    text
}
