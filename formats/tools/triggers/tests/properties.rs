//! What holds for any map.
#![cfg(test)]

use lumpkit_core::{Archive, Limits, Lump};
use lumpkit_map::{Action, DoomLinedef, EMPTY_BEHAVIOR, HexenLinedef, Record, Special};
use lumpkit_sketch::Sketch;
use lumpkit_specials::{Slot, Trigger};
use lumpkit_things::{DoomThing, HexenThing};
use lumpkit_triggers::{ConvertOptions, Layout, Pick, bake, convert, list, set};
use lumpkit_wad::Wad;
use proptest::{collection::vec, prelude::*, sample::Index};

/// Few specials and arguments, so that things share tables.
fn thing() -> impl Strategy<Value = HexenThing> {
    (any::<[u8; 14]>(), vec(0..2_u8, 6))
        .prop_map(|(head, action)| HexenThing::read_all(&[&head, &action[..]].concat()).unwrap()[0])
}

fn hexen_map(things: &[HexenThing]) -> Archive {
    let mut lumps = Sketch::new(&["a"]).lumps("MAP01", things, &[HexenLinedef::default()]);
    lumps.push(Lump::new("BEHAVIOR", EMPTY_BEHAVIOR));
    Archive::with_lumps(&Wad, lumps)
}

proptest! {
    #[test]
    fn a_hexen_map_comes_back_by_either_way(things in vec(thing(), 0..40)) {
        let mut source = hexen_map(&things);
        let original = source.to_bytes()?;
        prop_assert_eq!(convert(&mut source, &ConvertOptions::default())?.converted.len(), 1);

        let (mut back, mut options) = (source.clone(), ConvertOptions::default());
        options.to = Layout::Hexen;
        convert(&mut back, &options)?;
        bake(&mut source, &<_>::default())?;
        prop_assert_eq!(&back.to_bytes()?, &original);
        prop_assert_eq!(&source.to_bytes()?, &original);
    }

    #[test]
    fn setting_one_slot_changes_no_other(things in vec(thing(), 1..40), at: Index, on: Index, args: [u8; 5]) {
        let (mut archive, limits) = (hexen_map(&things), Limits::default());
        convert(&mut archive, &ConvertOptions::default())?;
        let tables = |archive: &Archive| -> Vec<_> {
            let things = list(archive, &[], &limits).unwrap().remove(0).things.unwrap();
            things.iter().map(|it| (it.thing.with_action(Action::default()), it.table)).collect()
        };
        let (index, trigger) = (at.index(things.len()), *on.get(&Trigger::ALL));
        let slot = Slot { action: Action { special: Special(11), args }, target: false };
        let mut expected = tables(&archive);
        expected[index].1.set(trigger, slot);
        set(&mut archive, None, Pick::Index(index), trigger, slot, &limits)?;
        prop_assert_eq!(tables(&archive), expected);
    }

    #[test]
    fn a_doom_map_converts_or_is_left_as_it_was(
        lines in vec((prop_oneof![0..440_u16, any::<u16>()], prop_oneof![0..3_u16, Just(666), any::<u16>()], any::<u16>(), 0..20_u16), 1..8),
        lossy: bool,
    ) {
        let mut sketch = Sketch::new(&["ab"]);
        for (line, (kind, tag, flags, front)) in sketch.lines.iter_mut().zip(lines) {
            *line = DoomLinedef { kind, tag, flags, front: Some(front).into(), ..*line };
        }
        let things = [DoomThing { kind: 14, ..<_>::default() }];
        let mut archive = Archive::with_lumps(&Wad, sketch.lumps("MAP01", &things, &sketch.lines));
        let (original, mut options) = (archive.to_bytes()?, ConvertOptions::default());
        options.lossy = lossy;
        match convert(&mut archive, &options) {
            Ok(done) => prop_assert_eq!(done.converted.len(), 1),
            Err(error) => prop_assert!(!lossy && archive.to_bytes()? == original, "{error}"),
        }
    }
}
