use lumpkit_core::{Candidate, Container, Data, Limits, Registry, Result, Scope};
use lumpkit_wad::Wad;

#[test]
#[ignore = "needs the Freedoom IWADs"]
fn every_image_comes_back_from_png_and_none_draws_a_finding() -> Result<()> {
    let mut registry = Registry::default();
    lumpkit_picture::register(&mut registry)?;
    lumpkit_palette::register(&mut registry)?;
    let archive =
        Wad.read(&Data::open(lumpkit_testkit::iwad("freedoom2.wad"))?, &Limits::default())?;
    let (scope, mut count) = (Scope::default().with_archive(archive), 0);
    for (index, (lump, place)) in scope.context().lumps().enumerate() {
        let (bytes, context) = (lump.data.bytes()?, scope.context_of(index));
        let handler = registry.detect(&Candidate::new(*place, lump.data.len(), &bytes));
        let Some(codec) = handler.and_then(|h| h.codec()).filter(|_| place.map.is_none()) else {
            continue;
        };
        let again = codec.import_lump(&codec.export_lump(&bytes, &context)?, &context)?;
        assert!(again == *bytes, "{}", lump.name);
        assert_eq!(codec.check_lump(&bytes, &context), [], "{}", lump.name);
        count += 1;
    }
    assert!(count > 3000, "only {count} images were recognised");
    Ok(())
}
