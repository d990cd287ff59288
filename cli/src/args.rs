//! Arguments that several commands share.

use std::{num::NonZeroUsize, path::PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use lumpkit_core::{
    Limit, Limits,
    load::{Family, Game},
};

use crate::{app::App, format_options, wildcards};

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub(crate) struct Global {
    /// Print only data, warnings and errors
    #[arg(short, long, global = true)]
    pub(crate) quiet: bool,
    /// Use at most this many threads [default: one a core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Leave these files out of a folder, as a line of .lumpkitignore does; may be repeated
    #[arg(long, global = true, value_name = "GLOB")]
    pub(crate) exclude: Vec<String>,
    #[command(flatten)]
    limits: LimitFlags,
}

pub(crate) const LIMITS_HEADING: &str = "Limits";

#[derive(Args)]
#[command(next_help_heading = LIMITS_HEADING)]
struct LimitFlags {
    /// Limit on the lumps in one archive
    #[arg(long, global = true, hide_short_help = true, value_name = "N", value_parser = amount)]
    max_lumps: Option<u64>,
    /// Limit on an archive's unpacked bytes, such as 32G
    #[arg(long, global = true, hide_short_help = true, value_name = "N", value_parser = amount)]
    max_size: Option<u64>,
    /// Limit on the bytes of one lump that is decoded
    #[arg(long, global = true, hide_short_help = true, value_name = "N", value_parser = amount)]
    max_lump_size: Option<u64>,
    /// Limit on the compression ratio
    #[arg(long, global = true, hide_short_help = true, value_name = "N", value_parser = amount)]
    max_ratio: Option<u64>,
    /// Limit on archives inside archives
    #[arg(long, global = true, hide_short_help = true, value_name = "N", value_parser = amount)]
    max_nesting: Option<u64>,
    /// Limit on the pixels of one lump
    #[arg(long, global = true, hide_short_help = true, value_name = "N", value_parser = amount)]
    max_pixels: Option<u64>,
}

impl Global {
    pub(crate) fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        for (limit, value) in [
            (Limit::Lumps, self.limits.max_lumps),
            (Limit::Size, self.limits.max_size),
            (Limit::LumpSize, self.limits.max_lump_size),
            (Limit::Ratio, self.limits.max_ratio),
            (Limit::Nesting, self.limits.max_nesting),
            (Limit::Pixels, self.limits.max_pixels),
        ] {
            value.into_iter().for_each(|value| limits.set(limit, value));
        }
        limits
    }

    pub(crate) fn limit_threads(&self) -> Result<()> {
        let Some(threads) = self.threads else { return Ok(()) };
        Ok(rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global()?)
    }
}

/// A whole number, perhaps with K, M or G for a power of 1024.
fn amount(text: &str) -> Result<u64> {
    let power = ["K", "M", "G"].iter().position(|unit| text.to_ascii_uppercase().ends_with(unit));
    let digits = &text[..text.len() - usize::from(power.is_some())];
    let unit = power.map_or(1, |power| 1 << (10 * (power + 1)));
    digits.parse::<u64>()?.checked_mul(unit).context("the number is too large")
}

/// Whose load order counts.
#[derive(Args)]
pub(crate) struct Loading {
    /// The engine whose rules apply [default: gzdoom, and for WADs the classic engines too]
    #[arg(long, ignore_case = true, value_parser = Family::NAMES.to_vec())]
    engine: Option<String>,
    /// The game: doom, heretic, hexen, strife, chex, or a filter's name such as doom.freedoom [default: the IWAD's]
    #[arg(long)]
    game: Option<String>,
}

impl Loading {
    /// Call it before opening the archive.
    pub(crate) fn load(&self, app: &mut App) -> Result<()> {
        self.game.as_deref().map(str::parse::<Game>).transpose()?;
        for (key, value) in [("engine", &self.engine), ("game", &self.game)] {
            if let Some(value) = value {
                app.dispatcher = app.dispatcher.with_option(key, &value.trim().to_lowercase());
            }
        }
        Ok(())
    }
}

/// What codecs may know beyond the archive itself.
#[derive(Args)]
pub(crate) struct Surroundings {
    /// An archive that the engine loads first, such as the IWAD; may be repeated
    #[arg(long, value_name = "ARCHIVE")]
    base: Vec<PathBuf>,
    /// A WAD, PK3 or PLAYPAL with the colours to use when the archive has none
    #[arg(long, value_name = "FILE")]
    palette: Option<PathBuf>,
    /// An option of a format, as that format's page in the manual lists them
    #[arg(long = "option", value_name = "KEY=VALUE", value_parser = key_and_value)]
    options: Vec<(String, String)>,
}

fn key_and_value(text: &str) -> Result<(String, String)> {
    let (key, value) = text.split_once('=').context("write it as KEY=VALUE")?;
    Ok((key.trim().to_ascii_lowercase(), value.into()))
}

impl Surroundings {
    /// Call it before opening the archive.
    pub(crate) fn load(&self, app: &mut App) -> Result<()> {
        for (key, value) in &self.options {
            format_options::set(app, key, value)?;
        }
        for base in &wildcards::expand(&self.base)? {
            app.dispatcher = app.dispatcher.with_base_document(app.dispatcher.open(base)?);
        }
        if let Some(palette) = &self.palette {
            app.dispatcher = app.dispatcher.with_base_lump("PLAYPAL", palette)?;
        }
        Ok(())
    }
}
