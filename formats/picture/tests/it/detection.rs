use lumpkit_core::{Candidate, Codec, Name, Registry, Result, Scope};
use lumpkit_indexed::Palette;
use lumpkit_picture::{Image, Picture};

/// The id of the format that detects the file, and of the one that adopts it.
fn ids(path: &str, bytes: &[u8]) -> Result<[&'static str; 2]> {
    let (mut registry, path) = (Registry::default(), Name::from(path));
    lumpkit_picture::register(&mut registry)?;
    lumpkit_palette::register(&mut registry)?;
    let file = Candidate::at_path(&path, bytes.len() as u64, bytes);
    Ok([registry.detect(&file), registry.adopter(&file)].map(|h| h.map_or("", |h| h.info().id)))
}

#[test]
fn content_and_place_decide_the_format() -> Result<()> {
    let picture = Picture.encode(&Image::from_indices(2, &[0; 4])?, &Scope::default().context())?;
    for (path, bytes, id) in [
        ("titlepic", &picture[..], "picture"),
        ("titlepic", &picture[..20], "picture"),
        ("flats/a", &[0; 4160], "flat"),
        ("flats/a", &[0; 4000], ""),
        ("a", &[0; 4096], ""),
        ("title", &[0; 64000], "screen"),
        ("autopage", &[0; 50560], "screen"),
        ("strtbot", &[0; 2304], "screen"),
        ("readme", &b"a line.\n".repeat(8000), ""),
    ] {
        assert_eq!(ids(path, bytes)?[0], id, "{path}");
    }
    Ok(())
}

#[test]
fn a_png_is_never_taken_for_a_picture_and_is_converted_by_its_folder() -> Result<()> {
    let png = Image::from_indices(320, &[0; 64000])?.to_png(&Palette::grey())?;
    for (path, id) in [
        ("titlepic.png", "picture"),
        ("Sprites/TROOA1.PNG", "picture"),
        ("graphics/title.png", "screen"),
        ("flats/a.png", "flat"),
        ("hires/a.png", ""),
    ] {
        assert_eq!(ids(path, &png)?, ["", id], "{path}");
    }
    assert_eq!(ids("playpal.png", &png)?[1], "playpal");
    Ok(())
}
