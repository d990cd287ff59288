use lumpkit_core::{Archive, Codec, Lump, Scope};
use lumpkit_fsp2::{Image, Pixel, Pool, Sprite, doom, palette};
use lumpkit_picture::Picture;

/// A game whose palette is the Archimedes one backwards, with these sprite lumps.
fn game(sprites: &[(&str, &[u8])]) -> Scope {
    let playpal: Vec<u8> = palette().colours().iter().rev().flatten().copied().collect();
    let mut lumps = vec![Lump::new("PLAYPAL", playpal), Lump::empty("S_START")];
    for (name, indices) in sprites {
        let mut image = Image::from_indices(indices.len(), indices).unwrap();
        (image.left, image.top) = (-2, 30);
        lumps.push(Lump::new(*name, Picture.encode(&image, &Scope::default().context()).unwrap()));
    }
    lumps.push(Lump::empty("S_END"));
    Scope::default().with_archive(Archive::with_lumps(&lumpkit_wad::Wad, lumps))
}

#[test]
fn frames_become_lumps_with_centres_as_offsets() {
    let mut image = Image::from_pixels(2, vec![Pixel::of(5), Pixel::HOLE]).unwrap();
    (image.left, image.top) = (1, 9);
    let pool = Pool::from_iter([(7, Sprite::new(vec![image; 14]))]);
    let scope = game(&[]);
    let lumps = doom::to_lumps(&pool, &[7, 7], "blob", &scope.context()).unwrap();
    let names = [0, 27].map(|index| lumps[index].name.to_string());
    assert_eq!(names, ["sprites/BLOBA0.lmp", "sprites/BLOB^0.lmp"]);
    let picture = Picture.decode(&lumps[0].data.bytes().unwrap(), &scope.context()).unwrap();
    assert_eq!((picture.left, picture.top), (1, 9));
    assert_eq!(picture.pixels(), [Pixel::of(250), Pixel::HOLE]);

    assert!(doom::to_lumps(&pool, &[7, 7, 7], "BLOB", &scope.context()).is_err());
    assert!(doom::to_lumps(&pool, &[7], "../a", &scope.context()).is_err());
    assert!(doom::to_lumps(&pool, &[7], "BLOB", &Scope::default().context()).is_err());
}

#[test]
fn lumps_become_frames_from_the_chosen_side() {
    let scope = game(&[
        ("IMPSA1", &[0]),
        ("IMPSA2A8", &[1, 2]),
        ("IMPSB0", &[3]),
        ("GAPSA0", &[0]),
        ("GAPSC0", &[0]),
    ]);
    let convert =
        |name, letters, rotation| doom::from_lumps(name, letters, rotation, &scope.context());
    let indices =
        |sprite: Sprite| Vec::from_iter(sprite.frames.iter().map(|it| it.to_indices().unwrap()));
    assert_eq!(indices(convert("imps", None, 1).unwrap()), [[255], [252]]);
    assert_eq!(indices(convert("IMPS", Some("ba"), 8).unwrap()), [&[252][..], &[253, 254]]);
    assert_eq!(convert("IMPS", None, 1).unwrap().frames[0].top, 30);

    let error = |name, letters, rotation| convert(name, letters, rotation).unwrap_err().to_string();
    assert_eq!(error("GAPS", None, 1), "sprite GAPS has no frame B");
    assert_eq!(error("IMPS", None, 5), "sprite IMPS has no rotation 5 of frame A");
    assert!(error("IMPS", Some("AAAAAAAAAAAAAAAAA"), 1).starts_with("sprite IMPS would have 17"));
}
