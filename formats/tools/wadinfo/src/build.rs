//! Builds the sections of a recipe, in DeuTex's order.

use std::{collections::HashSet, path::Path};

use lumpkit_core::{
    Archive, Context, Error, Finding, Limit, Lump, Namespace, Result, ResultExt, Scope, ShortName,
};
use lumpkit_indexed::Palette;
use lumpkit_wad::Wad;
use rayon::prelude::*;

use crate::{
    Recipe, colours::Colours, convert::Converter, levels, parse::Entry, section::Section,
    sources::Folder, textures,
};

/// Choices for [`Recipe::build`]. Each stands for one of DeuTex's options.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// `-iwad`: makes a whole game, with the markers of one.
    pub iwad: bool,
    /// `-s_end`: closes a PWAD's sprites with S_END.
    pub s_end: bool,
    /// `-pngoffsets`: lets a PNG's `grAb` chunk override the recipe's offsets.
    pub png_offsets: bool,
    /// `-rgb`: the colour that stands for a hole.
    pub transparent: [u8; 3],
}

impl Default for Options {
    fn default() -> Self {
        Self { iwad: false, s_end: false, png_offsets: false, transparent: [0, 47, 47] }
    }
}

/// What [`Recipe::build`] made.
#[derive(Debug)]
#[non_exhaustive]
pub struct Built {
    /// The WAD. Sources that need no conversion are read when it is written.
    pub archive: Archive,
    /// Notes and warnings, each with its line of the recipe.
    pub findings: Vec<Finding>,
}

impl Recipe {
    /// Builds a WAD from the sources below `folder`.
    ///
    /// The archives of `base` supply the palette where the recipe lists none, the textures that
    /// the recipe's are added to, and the patches that need no source.
    pub fn build(&self, folder: &Path, options: &Options, base: &Scope) -> Result<Built> {
        let root = Folder::list(folder)?;
        let mut builder = Builder {
            colours: self.palette(&root, base)?.map(|it| Colours::new(it, options.transparent)),
            built: Built { archive: Archive::new(&Wad), findings: self.warnings.clone() },
            root,
            options,
            base,
        };
        let mut new_patches = Vec::new();
        for section in Section::ALL {
            let entries = self.entries(section);
            match section {
                Section::Levels => builder.add_levels(entries)?,
                Section::Texture1 => {
                    let lists = textures::build(self, &builder.root, options, base)?;
                    builder.built.archive.lumps.extend(lists.lumps);
                    builder.built.findings.extend(lists.findings);
                    new_patches = lists.new_patches;
                }
                // The two lists share a PNAMES, so they are built together.
                Section::Texture2 => {}
                Section::Patches => {
                    builder.add(section, &builder.with_unlisted(entries, &new_patches))?;
                }
                _ => builder.add(section, entries)?,
            }
            base.limits().check(Limit::Lumps, builder.built.archive.lumps.len() as u64)?;
        }
        if options.iwad {
            Wad::mark_as_iwad(&mut builder.built.archive);
        }
        Ok(builder.built)
    }

    fn palette(&self, root: &Folder, base: &Scope) -> Result<Option<Palette>> {
        let Some(entry) = self.entries(Section::Lumps).iter().find(|it| it.name == "PLAYPAL")
        else {
            let lump = base.context().find(Namespace::Global, "PLAYPAL");
            return Ok(Palette::from_bytes(&lump.unwrap_or_default().head(Palette::LEN)?));
        };
        let (section, options) = (Section::Lumps, &Options::default());
        let folder = &root.enter(section.folder())?;
        let read = || {
            let lump = Converter { section, folder, colours: None, options }
                .convert(entry, &base.context())?;
            Palette::from_bytes(&lump.head(Palette::LEN)?)
                .ok_or_else(|| Error::malformed("it is shorter than a palette's 768 bytes"))
        };
        read().map(Some).within(entry.label())
    }
}

struct Builder<'a> {
    root: Folder,
    options: &'a Options,
    base: &'a Scope,
    colours: Option<Colours>,
    built: Built,
}

impl Builder<'_> {
    fn add_levels(&mut self, entries: &[Entry]) -> Result<()> {
        let folder = self.root.enter(Section::Levels.folder())?;
        let levels = each(entries, self.base, &mut self.built.findings, |entry, context| {
            let source = folder.find(&entry.source, Section::Levels.extensions())?;
            levels::lumps(&source, entry.name, context).within(source.path.display())
        })?;
        self.built.archive.lumps.extend(levels.into_iter().flatten());
        Ok(())
    }

    fn add(&mut self, section: Section, entries: &[Entry]) -> Result<()> {
        if entries.is_empty() {
            return Ok(());
        }
        let (folder, colours) = (&self.root.enter(section.folder())?, self.colours.as_ref());
        let converter = Converter { section, folder, colours, options: self.options };
        let converted = each(entries, self.base, &mut self.built.findings, |entry, context| {
            (!entry.repeats).then(|| converter.convert(entry, context)).transpose()
        })?;

        let (before, after) = section.markers(self.options.iwad, self.options.s_end);
        let lumps = &mut self.built.archive.lumps;
        lumps.extend(before.iter().copied().map(Lump::empty));
        for (entry, data) in entries.iter().zip(converted) {
            let data = data.or_else(|| Some(lumps.last()?.data.clone()));
            lumps.push(Lump::new(entry.name, data.unwrap_or_default()));
        }
        lumps.extend(after.iter().copied().map(Lump::empty));
        Ok(())
    }

    /// The listed patches, and then those that a texture names and no lump yet supplies.
    fn with_unlisted(&self, listed: &[Entry], named: &[ShortName]) -> Vec<Entry> {
        let in_base = self.base.context().lumps().map(|(_, place)| place.name);
        let built = self.built.archive.lumps.iter().map(|lump| ShortName::new(&lump.name));
        let supplied: HashSet<_> =
            in_base.chain(built).chain(listed.iter().map(|entry| entry.name)).collect();
        let unlisted = named.iter().filter(|name| !supplied.contains(name));
        listed.iter().cloned().chain(unlisted.copied().map(Entry::unlisted)).collect()
    }
}

/// Does a job for each entry on all cores. Notes, and the first failure, come in recipe order.
fn each<T: Send>(
    entries: &[Entry],
    base: &Scope,
    findings: &mut Vec<Finding>,
    job: impl Fn(&Entry, &Context<'_>) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let run = |entry| {
        let context = base.context();
        (job(entry, &context), context.into_notes())
    };
    let done: Vec<_> = entries.par_iter().map(run).collect();
    let report = |(entry, (result, notes)): (&Entry, (Result<T>, Vec<Finding>))| {
        findings.extend(notes.into_iter().map(|note| note.within(entry.label())));
        result.map_err(|error| error.within(entry.label()))
    };
    entries.iter().zip(done).map(report).collect()
}
