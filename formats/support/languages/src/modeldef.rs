//! MODELDEF: the models that are drawn in place of an actor's frames.

use bstr::ByteSlice;
use lumpkit_core::{
    Need::{Optional, Required, Wanted},
    Reference,
    ReferenceKind::{self, Class, File, Skin},
    Relation, ShortName,
};
use lumpkit_lexer::{Syntax, Token};

use crate::{
    Cursor, Language,
    cursor::is_number,
    reader::{Braces, Reader, frame_letters},
};

pub(crate) const LANGUAGE: Language =
    Language { lumps: &["MODELDEF"], syntax: Syntax::ZDOOM, braces: Braces::Closed, read };

/// The language of a model's own file, which may name its skins.
pub(crate) const MODEL: &str = "MODEL";

fn read(reader: &mut Reader<'_>, mut tokens: Cursor<'_>) {
    while let Some(keyword) = tokens.advance() {
        if keyword.is("#include") {
            reader.includes(tokens.value());
        } else if keyword.is("model")
            && let Some(class) = tokens.value()
        {
            reader.uses(Class, class, Required);
            model(reader, tokens.block().unwrap_or_default());
        }
    }
}

fn model(reader: &mut Reader<'_>, mut body: Cursor<'_>) {
    let mut folder = Vec::new();
    while let Some(key) = body.advance() {
        let key = key.text().to_ascii_lowercase();
        while !key.starts_with("frame") && body.advance_if(is_number).is_some() {}
        match &*key {
            "path" => {
                let Some(path) = body.value() else { return };
                folder =
                    [path.inner().trim_end_with(|last| last == '/' || last == '\\'), b"/"].concat();
                reader.claim(path);
            }
            "model" | "animation" => {
                let Some(name) = body.value() else { return };
                let language = Some(ShortName::new(MODEL));
                file(reader, File, &folder, name, Relation::Includes { language, is_once: true });
                // An Unreal model is a pair of files.
                if let Some(stem) = name.inner().strip_suffix(b"_d.3d") {
                    let partner = [&folder, stem, b"_a.3d"].concat();
                    reader.push(Reference::new(File, partner, Relation::Uses));
                }
            }
            "skin" | "surfaceskin" => {
                body.value()
                    .into_iter()
                    .for_each(|name| file(reader, Skin, &folder, name, Relation::Uses));
            }
            "frame" | "frameindex" => {
                let (Some(sprite), Some(letters)) = (body.value(), body.value()) else { return };
                let relation = Relation::Models(frame_letters(letters.inner()).into());
                reader.add_sprite(sprite, relation, Optional);
                body.until(|token| token.starts_line() || !is_number(token));
                body.advance_if(|_| key == "frame");
            }
            _ => {}
        }
    }
}

fn file(
    reader: &mut Reader<'_>,
    kind: ReferenceKind,
    folder: &[u8],
    name: &Token,
    relation: Relation,
) {
    if !name.inner().is_empty() {
        let path = [folder, name.inner()].concat();
        reader.push(
            Reference::new(kind, path, relation).spanning(name.inner_span()).with_need(Wanted),
        );
    }
}
