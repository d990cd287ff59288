//! Finds the keys of a manifest that nothing reads.

use lumpkit_core::{
    Error, Finding, FormatInfo, Properties, Registry, Result,
    text::{Printable, nearest},
};

use super::manifest::Manifest;

pub(super) fn unknown_key(
    key: &str,
    owner: &str,
    known: impl IntoIterator<Item = &'static str>,
) -> Error {
    let error = Error::invalid(format_args!("`{}` is no key of {owner}", Printable(key)));
    match nearest(key, known) {
        Some(near) => error.advise(format_args!("did you mean `{near}`?")),
        None => error,
    }
}

/// The keys that a format does not [declare](FormatInfo::keys).
pub(super) fn undeclared<'p>(
    properties: &'p Properties,
    format: &FormatInfo,
) -> impl Iterator<Item = &'p str> {
    properties.iter().map(|(key, _)| key).filter(|key| !format.keys.contains(key))
}

/// A container that declares no keys may read any.
pub(super) fn check_layouts(manifest: &Manifest, container: &FormatInfo) -> Result<()> {
    let check = |layout| match undeclared(layout, container).next() {
        Some(key) if !container.keys.is_empty() => {
            Err(unknown_key(key, "`layout`", container.keys.iter().copied()))
        }
        _ => Ok(()),
    };
    check(&manifest.layout)?;
    let mut lines = manifest.lines.iter();
    lines.try_for_each(|line| check(&line.layout).map_err(|it| it.at_position(line.position())))
}

/// A plugin's codec need not declare what it remembers, so only a near miss is an error.
pub(super) fn check_memory(memory: &Properties, registry: &Registry) -> Result<Vec<Finding>> {
    let known = || registry.handlers().flat_map(|format| format.info().keys).copied();
    let unknown = memory.iter().map(|(key, _)| key).filter(|key| known().all(|it| it != *key));
    let judge = |key| match (unknown_key(key, "`memory`", known()), nearest(key, known())) {
        (error, Some(_)) => Err(error),
        (error, None) => Ok(Finding::warning(error)),
    };
    unknown.map(judge).collect()
}
