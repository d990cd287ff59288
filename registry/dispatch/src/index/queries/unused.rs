use lumpkit_core::{Finding, Namespace, Result, Role, load::LoadedLump, text::counted};
use serde::{Deserialize, Serialize};

use crate::{
    folder::is_private,
    index::{Asked, Index},
    loading::{Stack, is_for_people},
    operation::{Call, Operation, OperationInfo, Remark},
};

pub(super) struct Unused;

#[derive(Deserialize)]
pub(super) struct Options {}

#[derive(Serialize)]
pub(super) struct Row {
    archive: String,
    name: String,
    index: usize,
    size: u64,
}

impl Operation for Unused {
    type Options = Options;
    type Output = Vec<Row>;

    fn info(&self) -> OperationInfo {
        OperationInfo::new(
            "unused",
            "List the lumps that nothing reaches",
            "lumpkit unused mod.pk3 --base doom2.wad --base gzdoom.pk3",
        )
        .using_load_order()
    }

    fn run(&self, call: &mut Call<'_>, _: Options) -> Result<Vec<Row>> {
        let stack = Stack::new(call.dispatcher(), call.inputs());
        let index = Index::showing_all(&stack)?;
        index.ensure_complete()?;
        let (mut rows, mut unknown) = (Vec::new(), 0);
        for lump in index.own_lumps().filter(|&lump| could_be_unused(lump)) {
            match index.reached(lump) {
                Asked::Yes => {}
                Asked::Unknown => unknown += 1,
                Asked::No => {
                    let entry = index.entry(lump);
                    let (archive, name) = (entry.document().label().into(), entry.to_string());
                    rows.push(Row {
                        archive,
                        name,
                        index: entry.index(),
                        size: entry.data().len(),
                    });
                }
            }
        }
        if unknown > 0 {
            let note = format!(
                "the game may use {}, which nothing else does",
                counted(unknown, "more lump")
            );
            call.note([
                Finding::note(note).suggest("to learn which, give its IWAD with {option base}")
            ]);
        }
        let own = call.input().label();
        let cells = |row: &Row| {
            let outer = row.archive.strip_prefix(own).and_then(|it| it.strip_prefix('/'));
            let outer = outer.map(|it| format!("{it}/")).unwrap_or_default();
            vec![row.size.to_string(), format!("{outer}{}", row.name)]
        };
        let table = Remark::Table { indent: 0, rows: rows.iter().map(cells).collect() };
        call.show(table);
        let size: u64 = rows.iter().map(|row| row.size).sum();
        call.show(Remark::Status(format!("{}, {size} bytes", counted(rows.len(), "unused lump"))));
        Ok(rows)
    }
}

/// A player can go to any map, and a manual or a licence is there for people.
pub(crate) fn could_be_unused(lump: LoadedLump<'_>) -> bool {
    let (place, name) = (lump.place(), &lump.lump().name);
    let is_map = place.map.is_some() || lump.visible().namespace == Namespace::Maps;
    let is_a_manual =
        matches!(place.namespace, Namespace::Global | Namespace::Other) && is_for_people(name);
    place.role == Role::Content && !is_map && !is_private(name) && !is_a_manual
}
