//! What an engine would trip over in a TEXTURE lump.

use std::{collections::HashSet, ptr};

use lumpkit_core::{Context, Finding, Namespace, Result, ShortName, code, load::LoadedLump};

use crate::{binary, compose::find_patch, keyed::Keyed, pnames::Numbering};

const HELP: &str = "add it, or give {option base} if another archive has it";

pub(crate) fn textures(bytes: &[u8], context: &Context<'_>) -> Result<Vec<Finding>> {
    let numbering = Numbering::of(context)?;
    let list = binary::read(bytes, &numbering)?;
    let is_whole_game = is_whole_game(context)?;
    let (mut findings, mut textures, mut patches) = (Vec::new(), HashSet::new(), HashSet::new());
    for texture in &list.textures {
        let mut report = |finding: Finding| findings.push(finding.within(texture.label()));
        if !textures.insert(texture.key()) {
            report(
                Finding::warning("an earlier texture has this name, and hides it")
                    .with_code(code::DEFINED_TWICE),
            );
        }
        if texture.width <= 0 || texture.height <= 0 {
            report(Finding::error(format_args!("it is {}x{}", texture.width, texture.height)));
        }
        if texture.patches.is_empty() {
            report(Finding::warning("it has no patches"));
        }
        for patch in &texture.patches {
            match (patch.name.map(|name| name.short()), numbering.found) {
                (None, Some(count)) => report(Finding::error(format_args!(
                    "patch {patch} is past the end of PNAMES, which has {count}"
                ))),
                (Some(name), _)
                    if is_whole_game
                        && patches.insert(name)
                        && find_patch(name, context).is_none() =>
                {
                    let missing = Finding::error(format_args!("there is no patch {name}"));
                    report(missing.with_code(code::MISSING_PATCH).suggest(HELP));
                }
                _ => {}
            }
        }
    }
    if is_whole_game && numbering.found.is_none() {
        findings.push(Finding::error("there is no PNAMES").suggest(HELP));
    }
    Ok(findings)
}

/// Whether an IWAD is in scope. A mod alone takes most of its patches from one that is not.
fn is_whole_game(context: &Context<'_>) -> Result<bool> {
    let Some((archive, ..)) = context.in_archive() else { return Ok(false) };
    // An engine's own PK3 is a base too, and a mod may have a palette.
    let is_game = |lump: LoadedLump<'_>| {
        let (beneath, outline) = &*lump.file().layer;
        let has_textures = || outline.find(Namespace::Global, ShortName::new("TEXTURE1")).is_some();
        !ptr::eq(beneath, archive)
            && (beneath.properties.flag("iwad").unwrap_or(false) || has_textures())
    };
    let mut files = context.loaded_lumps().filter(|lump| lump.visible().index == 0);
    Ok(archive.properties.flag("iwad")? || files.any(is_game))
}
