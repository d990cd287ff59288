//! What the `terrain` commands share.

use lumpkit_core::Result;
use lumpkit_dispatch::operation::{Call, Group, Input, InputKind, OperationInfo};

use crate::sources::TerrainSources;

const TERRAIN: Group = Group::new(
    "terrain",
    "Say what flats do, or rewrite TERRAIN for another engine",
    "lumpkit terrain resolve doom2.wad mod.pk3",
);

pub(super) const NO_TERRAIN: &str = "none of the files has a TERRAIN";

pub(super) const fn command(
    name: &'static str,
    about: &'static str,
    example: &'static str,
) -> OperationInfo {
    let help = "Archives, folders and loose files, in load order";
    let input = Input::new(InputKind::Several, "FILE", help);
    OperationInfo::new(name, about, example).in_group(TERRAIN).with_input(input)
}

pub(super) fn gather(call: &Call<'_>) -> Result<TerrainSources> {
    let mut sources = TerrainSources::new(*call.dispatcher().limits());
    for document in call.inputs() {
        match document.is_loose() {
            true => sources.add_file(document.label(), &document.entry(0).read()?),
            false => sources
                .add_loaded(document.label(), document.scope().context().own_lumps().collect())?,
        }
    }
    Ok(sources)
}
