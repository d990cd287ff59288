//! Finds the skins of an archive or a file, whichever syntax they are in.

use lumpkit_core::{
    Archive, Error, Namespace, Result, ResultExt, ShortName,
    load::{Loaded, LoadedLump},
    text::Printable,
};
use lumpkit_lexer::Game;

use crate::{
    Converted, SSkin, SSkinText, Skin, SkindefText, check_s_skin::implied_sprite,
    codecs::has_sections,
};

/// A skin in either syntax.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum AnySkin {
    /// From SKINDEF.
    Skindef(Skin),
    /// From `S_SKIN` or SKININFO.
    Simple(SSkin),
}

impl AnySkin {
    /// The skins of a text. It is a SKINDEF if it has sections, whatever it is called.
    pub fn in_text(text: &[u8]) -> Result<Vec<Self>> {
        match has_sections(text) {
            true => Ok(vec![Self::Skindef(SkindefText::parse(text).skin()?)]),
            false => Ok(SSkinText::parse(text).skins()?.into_iter().map(Self::Simple).collect()),
        }
    }

    /// The skins of an archive: those of its SKINDEF lumps, or else the others. An `S_SKIN` that
    /// names no sprite gets the one that follows it.
    pub fn in_archive(archive: &Archive) -> Result<Vec<Self>> {
        Self::among(Loaded::of_archive(archive)?.lumps().collect())
    }

    /// [`in_archive`](Self::in_archive) for the lumps that an engine has loaded.
    pub(crate) fn among(lumps: Vec<LoadedLump<'_>>) -> Result<Vec<Self>> {
        let global_name = |lump: &LoadedLump<'_>| {
            lump.visible().answers(Namespace::Global).then_some(lump.visible().name)
        };
        let has_skindef = lumps.iter().filter_map(global_name).any(|name| name == "SKINDEF");
        let is_wanted = |name: ShortName| match has_skindef {
            true => name == "SKINDEF",
            false => name.starts_with("S_SKIN") || name == "SKININFO",
        };
        let mut skins = Vec::new();
        for (index, loaded) in lumps.iter().enumerate() {
            if !global_name(loaded).is_some_and(is_wanted) {
                continue;
            }
            let lump = loaded.lump();
            for mut skin in
                lump.data.bytes().and_then(|text| Self::in_text(&text)).within(&lump.name)?
            {
                if let Self::Simple(SSkin { sprite: sprite @ None, .. }) = &mut skin {
                    *sprite = implied_sprite(lumps.get(index + 1).map(|next| next.visible().name));
                }
                skins.push(skin);
            }
        }
        Ok(skins)
    }

    /// The skin of this name, or the only one if no name is given.
    pub fn choose(mut skins: Vec<Self>, name: Option<&str>) -> Result<Self> {
        let names: Vec<_> =
            skins.iter().map(|skin| format!("`{}`", Printable(skin.name()))).collect();
        skins.retain(|skin| name.is_none_or(|name| skin.name().eq_ignore_ascii_case(name)));
        match (skins.pop(), name) {
            (Some(skin), _) if skins.is_empty() || name.is_some() => Ok(skin),
            _ if names.is_empty() => {
                Err(Error::not_found("there is no SKINDEF, S_SKIN or SKININFO"))
            }
            _ => Err(Error::invalid(format_args!("the skins are {}", names.join(", ")))
                .suggest("choose one with {option skin}")),
        }
    }

    /// Its name, which is empty if it has none.
    pub fn name(&self) -> &str {
        let (Self::Skindef(Skin { name, .. }) | Self::Simple(SSkin { name, .. })) = self;
        name.as_deref().unwrap_or_default()
    }

    /// With animations: its own, or its game's.
    pub fn animated(&self) -> Result<Skin> {
        match self {
            Self::Skindef(skin) => Ok(skin.clone()),
            Self::Simple(skin) => Ok(skin.to_skindef()?.value),
        }
    }

    /// Tidy text in the other syntax. `game` is the one that a SKINDEF was made for.
    pub fn convert(&self, game: Game) -> Result<Converted<Vec<u8>>> {
        let mut converted = self.rewrite(game)?;
        converted.losses.extend(lumpkit_lexer::lost_bytes(&converted.value));
        Ok(converted)
    }

    fn rewrite(&self, game: Game) -> Result<Converted<Vec<u8>>> {
        match self {
            Self::Skindef(skin) => {
                let Converted { value, losses } = skin.to_s_skin(game)?;
                Ok(Converted { value: SSkinText::from_skin(&value)?.to_bytes(), losses })
            }
            Self::Simple(skin) if skin.name.is_none() || skin.sprite.is_none() => {
                let key = if skin.name.is_none() { "name" } else { "sprite" };
                Err(Error::invalid(format_args!(
                    "the skin has no `{key}`, and a SKINDEF needs one"
                )))
            }
            Self::Simple(skin) => {
                let Converted { value, losses } = skin.to_skindef()?;
                Ok(Converted { value: SkindefText::from_skin(&value)?.to_bytes(), losses })
            }
        }
    }
}
