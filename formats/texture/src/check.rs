//! What an engine would trip over in a TEXTURE lump.

use std::collections::HashSet;

use lumpkit_core::{Context, Finding, Result};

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
            report(Finding::warning("an earlier texture has this name, and hides it"));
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
                    report(missing.suggest(HELP));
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
    Ok(archive.properties.flag("iwad")? || context.has_base())
}
