//! One tile of the page. `site/cards.d.ts` declares the same fields.

use lumpkit_core::{Data, Name, Preview, Result, paths, records::is_default, text::Printable};
use lumpkit_dispatch::{
    Destination,
    index::{Links, Spot},
};
use serde::Serialize;

/// The page holds every text, so each is cut after this many characters.
const LONGEST_TEXT: usize = 200_000;

#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Card {
    #[serde(skip)]
    pub(crate) lump: Vec<usize>,
    #[serde(skip)]
    pub(crate) part: Option<Name>,
    /// A file's name is without its folders.
    pub(crate) name: String,
    /// The folders and nested archives that hold it, and for a part of a lump, that lump.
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
    /// The image's width and height, if it is a PNG.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) pixels: Option<[u32; 2]>,
    /// Whether the image is grey for want of a palette.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) grey: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) marks: Vec<Mark>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) legend: Vec<(&'static str, &'static str)>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) audio: Option<String>,
    /// Why it has nothing to show, though nothing is wrong with it.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) excuse: Option<String>,
    /// What is wrong with it, so that it cannot be shown.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) problem: Option<String>,
    /// Files to save in place of what is not shown.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) files: Vec<String>,
    /// The numbers of the cards that it uses.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) uses: Vec<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) unused: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) findings: Vec<Finding>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Mark {
    at: [f32; 2],
    name: String,
    text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Finding {
    pub(crate) severity: String,
    pub(crate) code: Option<&'static str>,
    pub(crate) message: String,
    pub(crate) line: Option<usize>,
}

impl Card {
    /// Its name, after all that holds it.
    pub(crate) fn path(&self) -> String {
        match self.within.as_str() {
            "" => self.name.clone(),
            within => format!("{within}/{}", self.name),
        }
    }

    pub(crate) fn spot(&self) -> Spot {
        Spot { lump: self.lump.clone(), part: self.part.clone() }
    }

    /// This lump's card with a preview in it, whose file is written under `stem`.
    pub(crate) fn showing(
        &self,
        preview: Preview,
        stem: &str,
        site: &Destination,
        links: &Links,
    ) -> Result<Self> {
        let mut card = Self { text: cut(preview.text), legend: preview.legend, ..self.clone() };
        if !preview.name.is_empty() {
            card.part = Some(paths::fold(&preview.name.as_str().into()));
            (card.name, card.within) = (Printable(preview.name).to_string(), self.path());
            (card.size, card.caption) = (None, String::new());
        }
        if !preview.caption.is_empty() {
            card.caption = preview.caption;
        }
        card.namespace = preview.namespace.map_or(card.namespace, |it| it.as_str());
        for mark in preview.marks {
            let class = mark.editor_number.and_then(|number| links.classes.get(&number));
            let (at, name) = (mark.at.map(|it| it as f32), class.cloned().unwrap_or(mark.name));
            card.marks.push(Mark { at, name, text: mark.text });
        }
        if let Some(media) = preview.media {
            let path = format!("media/{stem}.{}", media.extension);
            site.put(&path, &media.data)?;
            if media.extension == "png" {
                card.read_png_header(&media.data)?;
            }
            *(if media.is_audio { &mut card.audio } else { &mut card.image }) = Some(path);
        }
        Ok(card)
    }

    fn read_png_header(&mut self, png: &Data) -> Result<()> {
        const GREY_RAMP: &[u8] = b"PLTE\0\0\0\x01\x01\x01\x02\x02\x02";
        let head = png.head(128)?;
        let size = head.get(16..).and_then(|rest| rest.as_chunks().0.first_chunk());
        self.pixels = size.map(|sides| sides.map(u32::from_be_bytes));
        self.grey = head.windows(GREY_RAMP.len()).any(|bytes| bytes == GREY_RAMP);
        Ok(())
    }

    /// Whether the page has all of the lump.
    pub(crate) fn is_whole(&self) -> bool {
        let is_cut = self.text.len() > LONGEST_TEXT && self.text.ends_with(NOT_SHOWN);
        !is_cut && self.excuse.is_none() && self.problem.is_none()
    }
}

const NOT_SHOWN: &str = "more bytes are not shown]";

fn cut(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(LONGEST_TEXT) {
        text = format!("{}\n[{} {NOT_SHOWN}", &text[..end], text.len() - end);
    }
    text
}
