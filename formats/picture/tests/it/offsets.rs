use lumpkit_core::{Codec, Editable, Result, Scope};
use lumpkit_picture::{Image, Picture};

fn exported(left: i32, top: i32) -> Result<Editable> {
    let mut image = Image::from_indices(1, &[5])?;
    (image.left, image.top) = (left, top);
    Picture.export(&image, &Scope::default().context())
}

/// Exports offsets of 3,4, puts in a PNG with others, edits the manifest's `left`, and imports.
fn after_editing(in_png: (i32, i32), left: Option<i32>) -> Result<((i32, i32), usize)> {
    let mut editable = exported(3, 4)?;
    editable.content = exported(in_png.0, in_png.1)?.content;
    if let Some(left) = left {
        editable.properties.set("left", left);
    }
    let scope = Scope::default();
    let context = scope.context();
    let image = Picture.import(&editable, &context)?;
    Ok(((image.left, image.top), context.into_notes().len()))
}

#[test]
fn offsets_survive_an_editor_that_drops_grab() {
    assert_eq!(after_editing((0, 0), None).unwrap(), ((3, 4), 0));
}

#[test]
fn whichever_was_edited_wins() {
    assert_eq!(after_editing((7, 8), None).unwrap(), ((7, 8), 0));
    assert_eq!(after_editing((3, 4), Some(-9)).unwrap(), ((-9, 4), 0));
}

#[test]
fn the_manifest_wins_with_a_note_when_both_were_edited() {
    assert_eq!(after_editing((7, 8), Some(-9)).unwrap(), ((-9, 4), 1));
}

#[test]
fn an_offset_that_does_not_fit_is_named() {
    assert!(after_editing((3, 4), Some(70_000)).unwrap_err().message().contains("`left` is 70000"));
}
