//! Adds to a WAD's texture lists, and to its tables of animations and switches.

use lumpkit_core::{
    Archive, Codec, Data, Editable, Error, Limit, Limits, Lump, Result, ResultExt, Scope,
    records::{self, NameField},
};
use lumpkit_texture::{
    Animated, Layout, Patch, Pnames, Switches, Table, Texture, TextureList, Textures,
};
use lumpkit_wad::Wad;

use crate::{
    names,
    wad::{WorkingWad, lump},
};

const PNAMES: &str = "PNAMES";

fn decode<C: Codec>(codec: &C, lump: &Data, scope: &Scope) -> Result<C::Value> {
    scope.limits().check(Limit::LumpSize, lump.len())?;
    codec.decode(&lump.bytes()?, &scope.context())
}

fn import<C: Codec>(codec: &C, file: &Data, scope: &Scope) -> Result<C::Value> {
    scope.limits().check(Limit::LumpSize, file.len())?;
    codec.import(&Editable::file("txt", file.bytes()?.into()), &scope.context())
}

/// The textures of a DeuTex texture file.
pub(crate) fn of_file(file: &Data, limits: Limits) -> Result<Vec<Texture>> {
    Ok(import(&Textures, file, &Scope::new(limits))?.textures)
}

/// A texture that is one patch, of its name and size.
pub(crate) fn of_patch(patch: &Lump) -> Result<Texture> {
    let head = patch.data.head(24)?;
    let size = match head.strip_prefix(b"\x89PNG") {
        Some(_) => records::read_at::<[[u8; 4]; 2]>(&head, 16).map(|it| it.map(u32::from_be_bytes)),
        None => records::read_at::<[u16; 2]>(&head, 0).map(|it| it.map(u32::from)),
    };
    let [width, height] = size.map_err(|_| Error::malformed("it is too short to be a picture"))?;
    let name = NameField::new(&patch.name)?;
    let (width, height) = (records::fit(width, "its width")?, records::fit(height, "its height")?);
    Ok(Texture::new(name, width, height, vec![Patch::new(name, 0, 0)]))
}

/// Adds textures to a list. The list and PNAMES then come last in the WAD.
pub(crate) fn add(
    wad: &mut WorkingWad,
    name: &str,
    textures: Vec<Texture>,
    is_strife: bool,
    limits: Limits,
) -> Result<()> {
    let none = || Pnames.encode(&Vec::new(), &Scope::default().context()).map(Data::from);
    let patches = Lump::new(PNAMES, wad.data(PNAMES).cloned().map_or_else(none, Ok)?);
    let scope = Scope::new(limits).with_archive(Archive::with_lumps(&Wad, vec![patches.clone()]));
    let name = names::valid(name).to_string();
    let old =
        wad.data(&name).map(|old| decode(&Textures, old, &scope)).transpose().within(&name)?;
    let mut list: TextureList = old.unwrap_or_default();
    list.layout = if is_strife { Layout::Strife } else { Layout::Doom };
    list.textures.extend(textures);
    // No engine reads these fields, and this is what WadMerge puts in them.
    for patch in list.textures.iter_mut().flat_map(|texture| &mut texture.patches) {
        (patch.step, patch.colormap) = (i16::from(!is_strife), 0);
    }
    wad.renew(lump(&name, Textures.encode(&list, &scope.context())?))?;
    wad.renew(scope.amendments().pop().unwrap_or(patches))
}

/// Adds an ANIMATED and a SWITCHES that have the WAD's own records and then the file's.
pub(crate) fn add_tables(wad: &mut WorkingWad, file: &Data, limits: Limits) -> Result<()> {
    // WadMerge ends ANIMATED with a record of speed 1.
    let end_mark = [&[0xFF][..], &[0; 18], &[1, 0, 0, 0]].concat();
    let scope = Scope::new(limits);
    let animated = extended(&Animated, wad.data("ANIMATED"), file, Some(end_mark), &scope)?;
    let switches = extended(&Switches, wad.data("SWITCHES"), file, None, &scope)?;
    wad.append(vec![lump("ANIMATED", animated), lump("SWITCHES", switches)])
}

fn extended<T, C: Codec<Value = Table<T>>>(
    codec: &C,
    old: Option<&Data>,
    file: &Data,
    end: Option<Vec<u8>>,
    scope: &Scope,
) -> Result<Vec<u8>> {
    let mut table = old.map_or_else(|| Ok(Vec::new().into()), |old| decode(codec, old, scope))?;
    table.records.extend(import(codec, file, scope)?.records);
    table.end = end;
    codec.encode(&table, &scope.context())
}
