//! Adds a recipe's texture files to the lists of the base.

use std::collections::HashSet;

use lumpkit_core::{
    Codec, Context, Data, Editable, Finding, Limit, Lump, Namespace, Result, ResultExt, Scope,
    ShortName, records::NameField,
};
use lumpkit_texture::{Pnames, TextureList, Textures};

use crate::{
    Options, Recipe,
    convert::{lump_of, open_wad},
    parse::Entry,
    section::Section,
    sources::Folder,
};

const PNAMES: &str = "PNAMES";

#[derive(Default)]
pub(crate) struct Lists {
    /// TEXTURE1, TEXTURE2 and PNAMES, as far as the recipe has them.
    pub(crate) lumps: Vec<Lump>,
    /// The patches that the base's PNAMES lacks, in order of first use.
    pub(crate) new_patches: Vec<ShortName>,
    pub(crate) findings: Vec<Finding>,
}

pub(crate) fn build(
    recipe: &Recipe,
    root: &Folder,
    options: &Options,
    base: &Scope,
) -> Result<Lists> {
    // Encoding adds to PNAMES, so this scope is one of its own.
    let scope = base.fork();
    let (context, mut lists) = (scope.context(), Lists::default());
    for section in [Section::Texture1, Section::Texture2] {
        let (entries, name) = (recipe.entries(section), ShortName::new(section.heading()));
        if entries.is_empty() {
            continue;
        }
        let mut list = in_base(&Textures, name, &base.context())?;
        if list.is_none() && section == Section::Texture1 && !options.iwad {
            let message = "TEXTURE1 holds only the recipe's textures, and hides the game's";
            lists
                .findings
                .push(Finding::warning(message).suggest("give {option base} with the IWAD"));
        }
        let folder = root.enter(section.folder())?;
        for entry in entries {
            let more = read(entry, section, &folder, base).within(entry.label())?;
            match &mut list {
                Some(list) => list.textures.extend(more.textures),
                None => list = Some(more),
            }
        }
        let lump = encode(list.unwrap_or_default(), &context).within(name)?;
        lists.lumps.push(Lump::new(name, lump));
    }
    if !lists.lumps.is_empty() {
        let names = |context| in_base(&Pnames, ShortName::new(PNAMES), context);
        let (all, known) = (names(&context)?.unwrap_or_default(), names(&base.context())?);
        let known = known.map_or(0, |names| names.len());
        lists.new_patches = all[known..].iter().map(NameField::short).collect();
        lists.lumps.push(Lump::new(PNAMES, Pnames.encode(&all, &context)?));
    }
    Ok(lists)
}

fn decode<C: Codec>(codec: &C, lump: &Data, context: &Context<'_>) -> Result<C::Value> {
    context.limits().check(Limit::LumpSize, lump.len())?;
    codec.decode(&lump.bytes()?, context)
}

fn in_base<C: Codec>(codec: &C, name: ShortName, base: &Context<'_>) -> Result<Option<C::Value>> {
    let value = base.find(Namespace::Global, name).map(|lump| decode(codec, &lump, base));
    value.transpose().within(format_args!("the base's {name}"))
}

fn read(entry: &Entry, section: Section, folder: &Folder, base: &Scope) -> Result<TextureList> {
    let source = folder.find(&entry.source, section.extensions())?;
    let read = || match source.extension {
        "txt" => {
            Textures.import(&Editable::file("txt", source.read(base.limits())?), &base.context())
        }
        _ => {
            let wad = open_wad(&source, base.limits())?;
            let lump = lump_of(&wad, ShortName::new(section.heading()))?;
            decode(&Textures, &lump, &base.fork().with_archive(wad).context())
        }
    };
    read().within(source.path.display())
}

/// Encodes a list in which each definition removes the earlier ones of its name.
fn encode(mut list: TextureList, context: &Context<'_>) -> Result<Vec<u8>> {
    // Patches are numbered by first use, even in a definition that is then removed.
    Textures.encode(&list, context)?;
    let mut seen = HashSet::new();
    list.textures.reverse();
    list.textures.retain(|texture| seen.insert(texture.name.short()));
    list.textures.reverse();
    Textures.encode(&list, context)
}
