//! Which palette pictures leave in and come back through.

use lumpkit_core::{AnyCodec, Archive, Editable, Limits, Lump, Result, Scope, Side};
use lumpkit_indexed::{Image, Png, rgba_to_png};
use lumpkit_palette::{Colormap, Palette, Playpal, export_image, import_image};
use lumpkit_wad::Wad;

fn reds() -> Palette {
    Palette::new(std::array::from_fn(|index| [index as u8, 0, 0]))
}

fn reversed_reds() -> Palette {
    Palette::new(std::array::from_fn(|index| [255 - index as u8, 0, 0]))
}

fn scope_with(palette: &Palette) -> Scope {
    let lumps = vec![Lump::new("PLAYPAL", palette.as_bytes().to_vec())];
    Scope::default().with_archive(Archive::with_lumps(&Wad, lumps))
}

fn export(indices: &[u8], scope: &Scope) -> Result<Vec<u8>> {
    let editable = export_image(&Image::from_indices(1, indices)?, &scope.context())?;
    Ok(editable.bytes()?.to_vec())
}

fn import(file: &[u8], scope: &Scope) -> Result<(Vec<u8>, Vec<String>)> {
    let context = scope.context();
    let indices = import_image(&Png::read(file, &Limits::default())?, &context)?.to_indices()?;
    Ok((indices, context.into_notes().iter().map(ToString::to_string).collect()))
}

#[test]
fn editing_playpal_leaves_exported_pictures_their_indices() -> Result<()> {
    let before = scope_with(&reds());
    let indexed = export(&[10], &before)?;
    let after = scope_with(&reversed_reds()).with_memory(before.memory());
    assert_eq!(import(&indexed, &after)?, (vec![10], vec![]));
    assert_eq!(import(&rgba_to_png(1, &[[10, 0, 0, 255]])?, &after)?, (vec![10], vec![]));
    Ok(())
}

#[test]
fn new_art_is_matched_to_an_edited_playpal() -> Result<()> {
    let before = scope_with(&reds());
    export(&[0], &before)?;
    let greens = Palette::new(std::array::from_fn(|index| [0, index as u8, 0]));
    let after = scope_with(&greens).with_memory(before.memory());
    assert_eq!(import(&rgba_to_png(1, &[[0, 99, 0, 255]])?, &after)?, (vec![99], vec![]));
    Ok(())
}

#[test]
fn a_png_in_another_palette_is_matched_by_colour() -> Result<()> {
    let file = export(&[10], &scope_with(&reds()))?;
    assert_eq!(import(&file, &scope_with(&reversed_reds()))?, (vec![245], vec![]));
    let off_colour = rgba_to_png(1, &[[10, 1, 0, 255]])?;
    let note = "1 pixel moved to the nearest palette colour".to_owned();
    assert_eq!(import(&off_colour, &scope_with(&reds()))?, (vec![10], vec![note]));
    Ok(())
}

#[test]
fn without_a_palette_indices_survive_and_one_note_says_what_to_do() -> Result<()> {
    let bare = Scope::default();
    export(&[1], &bare)?;
    let file = export(&[0, 247], &bare)?;
    assert!(matches!(&bare.notes()[..], [note] if note.to_string().contains("`palette`")));
    for packing in [Scope::default(), scope_with(&reversed_reds())] {
        assert_eq!(import(&file, &packing.with_memory(bare.memory()))?.0, [0, 247]);
    }
    assert_eq!(import(&file, &Scope::default())?.0, [0, 247]);
    Ok(())
}

#[test]
fn colours_are_never_matched_to_the_grey_ramp() -> Result<()> {
    let bare = Scope::default();
    export(&[1], &bare)?;
    let red = rgba_to_png(1, &[[200, 0, 0, 255]])?;
    assert!(import(&red, &bare).unwrap_err().to_string().contains("`palette`"));
    assert_eq!(import(&red, &scope_with(&reds()).with_memory(bare.memory()))?.0, [200]);
    Ok(())
}

#[test]
fn palettes_and_colour_maps_survive_png() -> Result<()> {
    let scope = scope_with(&Palette::new([[0; 3]; 256]));
    let (context, lump) = (scope.context(), (0..1536).map(|i| (i * 7) as u8).collect::<Vec<_>>());
    for codec in [&Playpal as &dyn AnyCodec, &Colormap] {
        assert_eq!(codec.import_lump(&codec.export_lump(&lump, &context)?, &context)?, lump);
        assert!(codec.export_lump(&lump[1..], &context).is_err());
        let odd = Editable::file("png", rgba_to_png(32, &[[0, 0, 0, 255]; 256])?);
        assert!(codec.import_lump(&odd, &context).unwrap_err().to_string().contains("row of 256"));
    }
    Ok(())
}

#[test]
fn a_changed_colour_is_named() -> Result<()> {
    let (scope, mut new) = (Scope::default(), [0; 768]);
    new[4] = 0x80;
    let context = scope.context();
    let lines = Playpal.compare_lumps(Side::new(&[0; 768], &context), Side::new(&new, &context))?;
    assert_eq!(lines, ["palette 0: colour 1 #000000 -> #008000"]);
    Ok(())
}
