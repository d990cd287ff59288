//! Files that other people made.

use std::{fs, io::Cursor};

use lumpkit_core::{Container, Data, Limits, Scope};
use lumpkit_skindef::{Action, AnySkin, SSkinText, SkinLump, Skindef, SkindefText};
use lumpkit_testkit::{corpus, files_in, iwad};
use lumpkit_wad::Wad;

use crate::{check, sample};

#[test]
#[ignore = "needs the corpus"]
fn every_corpus_skin_prints_back_and_passes() {
    for path in files_in(&corpus("skins")) {
        let text = fs::read_to_string(path).unwrap();
        assert_eq!(SSkinText::parse(text.as_bytes()).to_bytes(), text.as_bytes());
        assert_eq!(check(SkinLump::Skininfo, &text, &Scope::default().context()), [""; 0]);
        assert!(!AnySkin::in_text(text.as_bytes()).unwrap()[0].name().is_empty());
    }
}

#[test]
#[ignore = "needs Freedoom"]
fn freedooms_player_passes_and_is_animated_at_the_skins_rate() {
    let freedoom =
        Wad.read(&Data::open(iwad("freedoom2.wad")).unwrap(), &Limits::default()).unwrap();
    let scope = Scope::default().with_archive(freedoom);
    assert_eq!(check(Skindef, &sample("skindef"), &scope.context()), [""; 0]);
    assert_eq!(check(SkinLump::SSkin, &sample("s_skin"), &scope.context()), [""; 0]);

    let skin = SkindefText::parse(sample("skindef").as_bytes()).skin().unwrap();
    let file = skin.preview(Action::Running, 3, &scope.context()).unwrap();
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut pictures = Vec::new();
    for _ in 0..reader.info().animation_control.unwrap().num_frames {
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        let control = reader.info().frame_control.unwrap();
        assert_eq!((control.delay_num, control.delay_den), (200, 1000));
        pictures.push(pixels);
    }
    pictures.dedup();
    assert_eq!(pictures.len(), 4);
}
