//! Reads the directory into lumps.

use std::sync::Arc;

use lumpkit_core::{Data, Limit, Limits, Lump, Result};
use sevenz_rust2::{Archive, Password};

use crate::block::{Cursor, Member, Source, explain, memory_in_kib};

pub(crate) fn lumps(data: &Data, limits: &Limits) -> Result<Vec<Lump>> {
    let (mut file, memory) = (Cursor::new(data.clone()), memory_in_kib(limits));
    let directory =
        Archive::read_with_memory_limit(&mut file, &Password::empty(), memory).map_err(explain)?;
    limits.check(Limit::Lumps, directory.files.len() as u64)?;
    let total = directory.files.iter().fold(0_u64, |sum, file| sum.saturating_add(file.size));
    limits.check_unpacked(data.len(), total)?;

    let mut block_lens = vec![0; directory.blocks.len()];
    let source = Arc::new(Source::new(data.clone(), directory, *limits));
    let blocks = &source.directory.stream_map.file_block_index;
    let lump = |(file, block): (&sevenz_rust2::ArchiveEntry, &Option<usize>)| {
        let Some(block) = block.filter(|_| file.has_stream) else {
            return Lump::empty(format!(
                "{}{}",
                file.name,
                if file.is_directory { "/" } else { "" }
            ));
        };
        let member =
            Member { source: source.clone(), block, start: block_lens[block], len: file.size };
        block_lens[block] += file.size;
        Lump::new(file.name.as_str(), Data::from_packed(member))
    };
    Ok(source.directory.files.iter().zip(blocks).map(lump).collect())
}
