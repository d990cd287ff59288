//! The commands, and the words that each takes.

use std::{
    path::{Path, PathBuf},
    vec,
};

use lumpkit_core::{
    Error, Result,
    text::{Printable, nearest},
};

/// How each command is written. Lower case stands for a value, and brackets for what may be left out.
const USAGES: [&str; 28] = [
    "END",
    "ECHO [text]...",
    "CREATE wad [IWAD]",
    "CREATEBUFFER wad capacity [increment] [IWAD]",
    "CREATEFILE wad path [IWAD]",
    "LOAD wad path",
    "CLEAR wad",
    "DISCARD wad",
    "SAVE wad path",
    "FINISH wad path",
    "VALID wad",
    "MARKER wad name",
    "DATEMARKER wad name",
    "MERGE wad source",
    "MERGEWAD wad path",
    "MERGENAMESPACE wad source namespace [AMEND]",
    "MERGENAMESPACEFILE wad path namespace [AMEND]",
    "MERGEFILE wad path [name]",
    "MERGEMAP wad map source [map]",
    "MERGEMAPFILE wad map path [map]",
    "MERGEENTRY wad name source [name]",
    "MERGEENTRYFILE wad name path [name]",
    "MERGEDIR wad folder [NOMARKERS]",
    "MERGEWADDIR wad folder",
    "MERGESWANTBLS wad path",
    "MERGEDEUTEXFILE wad path [name] [STRIFE]",
    "MERGETEXTUREDIR wad folder name [STRIFE] [NOMARKERS]",
    "FILECHARSUB character replacement",
];

#[derive(Debug)]
pub(crate) enum Command {
    End,
    Echo(String),
    Substitute(char, char),
    /// Something that is done to the working WAD of this name.
    On(String, Action),
}

#[derive(Debug)]
pub(crate) enum Action {
    Create { is_iwad: bool, file: Option<PathBuf> },
    Load(PathBuf),
    Clear,
    Discard,
    Save { path: PathBuf, discards: bool },
    Valid,
    Marker(String),
    DateMarker(String),
    Copy(Source, Selection),
    File { path: PathBuf, name: Option<String> },
    Folder { path: PathBuf, has_markers: bool, takes_only_wads: bool },
    Tables(PathBuf),
    TextureFile { path: PathBuf, list: Option<String>, is_strife: bool },
    TextureFolder { path: PathBuf, list: String, is_strife: bool, has_markers: bool },
}

#[derive(Debug)]
pub(crate) enum Source {
    Working(String),
    File(PathBuf),
}

/// What is copied from a WAD.
#[derive(Debug)]
pub(crate) enum Selection {
    All,
    Namespace { name: String, amends: bool },
    Map { new: String, old: String },
    Entry { new: String, old: String },
}

fn keywords() -> impl Iterator<Item = &'static str> {
    USAGES.iter().filter_map(|usage| usage.split(' ').next())
}

pub(crate) fn is_known(word: &str) -> bool {
    keywords().any(|keyword| keyword.eq_ignore_ascii_case(word))
}

impl Command {
    pub(crate) fn parse(words: Vec<String>) -> Result<Self> {
        let mut rest = words.into_iter();
        let keyword = rest.next().unwrap_or_default().to_ascii_uppercase();
        let Some((_, usage)) = keywords().zip(USAGES).find(|(known, _)| *known == keyword) else {
            let error = Error::invalid(format_args!("`{}` is no command", Printable(&keyword)));
            return Err(match nearest(&keyword, keywords()) {
                Some(near) => error.advise(format_args!("did you mean `{near}`?")),
                None => error,
            });
        };
        let mut words = Words { rest, usage };
        Ok(match &*keyword {
            "END" => Self::End,
            "ECHO" => Self::Echo(Vec::from_iter(words.rest).join(" ")),
            "FILECHARSUB" => Self::Substitute(words.character()?, words.character()?),
            _ => Self::On(words.text()?, Action::parse(&keyword, &mut words)?),
        })
    }

    /// The file or folder that it reads.
    pub(crate) fn input(&self) -> Option<&Path> {
        match self {
            Self::On(
                _,
                Action::Load(path)
                | Action::Copy(Source::File(path), _)
                | Action::File { path, .. }
                | Action::Folder { path, .. }
                | Action::Tables(path)
                | Action::TextureFile { path, .. }
                | Action::TextureFolder { path, .. },
            ) => Some(path),
            _ => None,
        }
    }
}

impl Action {
    fn parse(keyword: &str, words: &mut Words) -> Result<Self> {
        let source = |words: &mut Words| match keyword.ends_with("FILE") || keyword == "MERGEWAD" {
            true => words.path().map(Source::File),
            false => words.text().map(Source::Working),
        };
        Ok(match keyword {
            "CREATE" => Self::Create { file: None, is_iwad: words.flag("iwad") },
            "CREATEBUFFER" => {
                words.skip_sizes()?;
                Self::Create { file: None, is_iwad: words.flag("iwad") }
            }
            "CREATEFILE" => Self::Create { file: Some(words.path()?), is_iwad: words.flag("iwad") },
            "LOAD" => Self::Load(words.path()?),
            "CLEAR" => Self::Clear,
            "DISCARD" => Self::Discard,
            "SAVE" | "FINISH" => Self::Save { path: words.path()?, discards: keyword == "FINISH" },
            "MARKER" => Self::Marker(words.text()?),
            "DATEMARKER" => Self::DateMarker(words.text()?),
            "MERGE" | "MERGEWAD" => Self::Copy(source(words)?, Selection::All),
            "MERGENAMESPACE" | "MERGENAMESPACEFILE" => Self::Copy(
                source(words)?,
                Selection::Namespace { name: words.text()?, amends: words.flag("amend") },
            ),
            "MERGEMAP" | "MERGEMAPFILE" | "MERGEENTRY" | "MERGEENTRYFILE" => {
                let (new, source) = (words.text()?, source(words)?);
                let old = words.rest.next().unwrap_or_else(|| new.clone());
                match keyword.starts_with("MERGEMAP") {
                    true => Self::Copy(source, Selection::Map { new, old }),
                    false => Self::Copy(source, Selection::Entry { new, old }),
                }
            }
            "MERGEFILE" => Self::File { path: words.path()?, name: words.rest.next() },
            "MERGEDIR" | "MERGEWADDIR" => {
                let (path, takes_only_wads) = (words.path()?, keyword == "MERGEWADDIR");
                let has_markers = !takes_only_wads && !words.flag("nomarkers");
                Self::Folder { path, has_markers, takes_only_wads }
            }
            "MERGESWANTBLS" => Self::Tables(words.path()?),
            "MERGEDEUTEXFILE" => Self::TextureFile {
                path: words.path()?,
                list: words.rest.next(),
                is_strife: words.flag("strife"),
            },
            "MERGETEXTUREDIR" => {
                let (path, list) = (words.path()?, words.text()?);
                let flags = Vec::from_iter(words.rest.by_ref().take(2));
                let has = |flag| flags.iter().any(|word| word.eq_ignore_ascii_case(flag));
                Self::TextureFolder {
                    path,
                    list,
                    is_strife: has("strife"),
                    has_markers: !has("nomarkers"),
                }
            }
            _ => Self::Valid,
        })
    }
}

/// The words after a command. WadMerge passes over any that are left, such as a comment.
struct Words {
    rest: vec::IntoIter<String>,
    usage: &'static str,
}

impl Words {
    fn error(&self, message: &str) -> Error {
        Error::invalid(message).advise(format_args!("write `{}`", self.usage))
    }

    fn text(&mut self) -> Result<String> {
        self.rest.next().ok_or_else(|| self.error("a word is missing"))
    }

    fn character(&mut self) -> Result<char> {
        self.text()?.chars().next().ok_or_else(|| self.error("a character is missing"))
    }

    /// A script that was written on Windows works everywhere.
    fn path(&mut self) -> Result<PathBuf> {
        let path = self.text()?;
        let is_own_spelling = cfg!(windows) || Path::new(&path).exists();
        Ok(if is_own_spelling { path } else { path.replace('\\', "/") }.into())
    }

    fn flag(&mut self, flag: &str) -> bool {
        self.rest.next().is_some_and(|word| word.eq_ignore_ascii_case(flag))
    }

    /// How much memory to begin with and to add, which makes no difference here.
    fn skip_sizes(&mut self) -> Result<()> {
        let capacity = self.text()?.parse::<i32>().is_ok_and(|bytes| bytes > 0);
        let increment = self.rest.next().is_none_or(|word| word.parse::<i32>().is_ok());
        (capacity && increment)
            .then_some(())
            .ok_or_else(|| self.error("a size is not a number of bytes"))
    }
}
