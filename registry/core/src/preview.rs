use crate::{Content, Data, Editable, Namespace};

/// Something to show of a lump: a picture or sound, some text, or both.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Preview {
    /// The name of the part that it shows, such as one texture of a list. It is empty for the
    /// lump as a whole.
    pub name: String,
    /// A few words, such as a size and offsets.
    pub caption: String,
    /// Plain text of any length.
    pub text: String,
    /// A file to look at or listen to.
    pub media: Option<Media>,
    /// The namespace of the part, where that is not its lump's.
    pub namespace: Option<Namespace>,
    /// Places on the picture to number and list.
    pub marks: Vec<Mark>,
    /// Each colour of a drawing, such as `#ffb347`, and what it stands for.
    pub legend: Vec<(&'static str, &'static str)>,
}

/// A place on a [`Preview`]'s picture.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Mark {
    /// How far it is across the picture and down it, each from 0 to 1.
    pub at: [f64; 2],
    /// What is there, in a few words.
    pub name: String,
    /// The editor number of the thing that is there. A mod's own class for it replaces the name.
    pub editor_number: Option<i64>,
    /// More about it, in lines.
    pub text: String,
}

/// A file of a kind that web browsers show or play.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Media {
    /// In lower case, without the dot.
    pub extension: &'static str,
    /// Whether it is heard, and not seen.
    pub is_audio: bool,
    /// Its content.
    pub data: Data,
}

const IMAGES: [&str; 5] = ["png", "jpg", "gif", "webp", "svg"];
const AUDIO: [&str; 4] = ["wav", "ogg", "flac", "mp3"];

impl Preview {
    /// A file, which shows nothing unless its extension is png, jpg, gif, webp, svg, wav, ogg,
    /// flac or mp3.
    pub fn file(extension: &str, data: impl Into<Data>) -> Self {
        let media =
            IMAGES.into_iter().chain(AUDIO).find(|known| *known == extension).map(|found| Media {
                extension: found,
                is_audio: AUDIO.contains(&found),
                data: data.into(),
            });
        Self { media, ..Self::default() }
    }

    /// Text. Bytes that are not UTF-8 become U+FFFD.
    pub fn text(text: impl AsRef<[u8]>) -> Self {
        Self { text: String::from_utf8_lossy(text.as_ref()).into(), ..Self::default() }
    }

    /// Sets [`name`](Self::name).
    #[must_use]
    pub fn with_name(self, name: impl ToString) -> Self {
        Self { name: name.to_string(), ..self }
    }

    /// Sets [`caption`](Self::caption).
    #[must_use]
    pub fn with_caption(self, caption: impl ToString) -> Self {
        Self { caption: caption.to_string(), ..self }
    }

    /// The pictures and sounds among an editable form's files, or else its one text.
    pub(crate) fn of_editable(editable: Editable, is_text: bool) -> Vec<Self> {
        let previews = match editable.content {
            Content::File { extension, bytes } if is_text || extension == "txt" => {
                return vec![Self::text(bytes)];
            }
            Content::File { extension, bytes } => vec![Self::file(&extension, bytes)],
            Content::Folder(files) => {
                let part = |(name, bytes): (String, Vec<u8>)| {
                    let (stem, extension) = name.rsplit_once('.')?;
                    Some(Self::file(extension, bytes).with_name(stem))
                };
                files.into_iter().filter_map(part).collect()
            }
        };
        previews.into_iter().filter(|preview| preview.media.is_some()).collect()
    }
}
