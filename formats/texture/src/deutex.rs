//! DeuTex's texture files: `NAME width height`, then `* PATCH x y` for each patch.

use lumpkit_core::Result;
use lumpkit_words::{Words, settings, spell};

use crate::{Layout, Patch, Texture, TextureList};

pub(crate) fn read(mut words: Words<'_>, mut layout: Layout) -> Result<TextureList> {
    let mut step = 0;
    while let Some(key) = words.key() {
        match key {
            b"layout" if words.eat(Layout::Doom.as_str()) => layout = Layout::Doom,
            b"layout" if words.eat(Layout::Strife.as_str()) => layout = Layout::Strife,
            b"layout" => return Err(words.error("`layout` must be doom or strife")),
            b"step" => step = words.number("`step`")?,
            _ => return Err(words.unknown(key)),
        }
    }
    if words.eat("*") {
        return Err(words.error("a patch comes before the first texture"));
    }
    let mut textures = Vec::new();
    while !words.is_done() {
        let mut texture = read_texture(&mut words)?;
        while words.eat("*") {
            texture.patches.push(read_patch(&mut words, step)?);
        }
        textures.push(texture);
    }
    Ok(TextureList { layout, textures })
}

fn read_texture(words: &mut Words<'_>) -> Result<Texture> {
    let name = words.name("a texture's name")?;
    let width = words.number(&format!("the width of {name}"))?;
    let height = words.number(&format!("the height of {name}"))?;
    let mut texture = Texture::new(name, width, height, Vec::new());
    while let Some(key) = words.key() {
        match key {
            b"flags" => texture.flags = words.number("`flags`")?,
            b"scale_x" => texture.scale_x = words.number("`scale_x`")?,
            b"scale_y" => texture.scale_y = words.number("`scale_y`")?,
            b"column_directory" => texture.column_directory = words.number("`column_directory`")?,
            _ => return Err(words.unknown(key)),
        }
    }
    Ok(texture)
}

fn read_patch(words: &mut Words<'_>, step: i16) -> Result<Patch> {
    let mut patch = Patch { step, ..Patch::default() };
    match words.eat("@") {
        true => patch.index = Some(words.number("a patch's index")?),
        false => patch.name = Some(words.name("a patch's name")?),
    }
    patch.x = words.number("a patch's x")?;
    patch.y = words.number("a patch's y")?;
    while let Some(key) = words.key() {
        match key {
            b"index" => patch.index = Some(words.number("`index`")?),
            b"step" => patch.step = words.number("`step`")?,
            b"colormap" => patch.colormap = words.number("`colormap`")?,
            _ => return Err(words.unknown(key)),
        }
    }
    Ok(patch)
}

pub(crate) fn write(list: &TextureList) -> String {
    let unless = |usual: i64, value: i64| (value != usual).then_some(value);
    // A tool gives all its patches one step, so that is said once.
    let first = list.textures.iter().find_map(|texture| texture.patches.first());
    let step = first.map_or(0, |patch| patch.step.into());
    let mut text = format!(
        "; A texture is NAME WIDTH HEIGHT, and then each of its patches is * NAME X Y.\n\
         ; lumpkit: layout={}{}\n",
        list.layout.as_str(),
        unless(0, step).map_or_else(String::new, |step| format!(" step={step}")),
    );
    for texture in &list.textures {
        let extras = settings(&[
            ("flags", unless(0, texture.flags.into())),
            ("scale_x", unless(0, texture.scale_x.into())),
            ("scale_y", unless(0, texture.scale_y.into())),
            ("column_directory", unless(0, texture.column_directory.into())),
        ]);
        let name = spell(&texture.name);
        text += &format!("\n{name:<10} {:>4} {:>4}{extras}\n", texture.width, texture.height);
        for patch in &texture.patches {
            let extras = settings(&[
                ("index", patch.name.and(patch.index).map(i64::from)),
                ("step", unless(step, patch.step.into())),
                ("colormap", unless(0, patch.colormap.into())),
            ]);
            let numbered = || format!("@{}", patch.index.unwrap_or(0));
            let name = patch.name.as_ref().map_or_else(numbered, spell);
            text += &format!("* {name:<8} {:>4} {:>4}{extras}\n", patch.x, patch.y);
        }
    }
    text
}
