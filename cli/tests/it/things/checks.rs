//! What `check` finds in level data.

use lumpkit_core::{Archive, Lump};
use lumpkit_wad::Wad;

use super::{doom_map, sandbox_with, with_source};
use crate::support::Sandbox;

/// Checks a copy of an archive in which one lump is changed.
fn report(
    sandbox: &Sandbox,
    file: &str,
    status: i32,
    name: &str,
    change: impl Fn(&mut Vec<u8>),
) -> String {
    let lump = |(found, mut bytes): (Vec<u8>, Vec<u8>)| {
        if found == name.as_bytes() {
            change(&mut bytes);
        }
        Lump::new(found, bytes)
    };
    let lumps = sandbox.lumps(file).into_iter().map(lump).collect();
    sandbox.write("bad.wad", Archive::with_lumps(&Wad, lumps).to_bytes().unwrap());
    sandbox.expect(status, "check bad.wad --engine gzdoom").stdout
}

#[test]
fn sound_maps_have_no_findings() {
    let sandbox = with_source();
    assert_eq!(sandbox.ok("check demo.wad source.wad").stdout, "");
    assert_eq!(sandbox_with(doom_map("MAP01", &[1])).ok("check in.wad --engine gzdoom").stdout, "");
}

#[test]
fn faults_in_tables_are_named_by_thing_or_table() {
    let sandbox = with_source();
    for (status, lump, at, byte, message) in [
        (1, "THINGS", 14, 5, "thing 0: it uses table 5, and SPECIALS holds 4 tables"),
        (1, "SPECIALS", 2, 1, "table 1: spawn has the target bit"),
        (0, "SPECIALS", 64 + 28, 166, "table 2: pain: special 166 is unknown"),
        (0, "THINGS", 20 + 14, 0, "table 1: no thing uses it"),
    ] {
        let report = report(&sandbox, "source.wad", status, lump, |bytes| bytes[at] = byte);
        assert!(report.contains(message) && report.lines().count() == 1, "{message}: {report}");
    }
    let report = report(&sandbox, "source.wad", 1, "SPECIALS", |bytes| bytes.push(0));
    assert!(report.contains("SPECIALS") && report.contains("64"), "{report}");
}

#[test]
fn damaged_tables_stop_every_command_that_reads_them() {
    let sandbox = with_source();
    report(&sandbox, "source.wad", 1, "THINGS", |bytes| bytes[14] = 5);
    for command in ["list", "convert --to hexen", "clear --map MAP01 --index 1", "bake -o out.wad"]
    {
        sandbox.fails(&format!("things {command} bad.wad"), "MAP01: thing 0: it uses table 5");
    }
}

#[test]
fn an_index_just_past_its_lump_is_an_error_in_both_formats() {
    // One square: four vertices, four sides and a sector.
    let sandbox = sandbox_with(doom_map("MAP01", &[1]));
    sandbox.ok("things convert in.wad --to hexen -o hexen.wad");
    for (file, front) in [("in.wad", 10), ("hexen.wad", 12)] {
        for (lump, at, index, message) in [
            ("LINEDEFS", 0, 4, "line 0: `start` is vertex 4, and VERTEXES holds 4"),
            ("LINEDEFS", 2, 4, "line 0: `end` is vertex 4, and VERTEXES holds 4"),
            ("LINEDEFS", front, 4, "line 0: `front` is side 4, and SIDEDEFS holds 4"),
            ("LINEDEFS", front, u16::MAX, "line 0: it has no front side"),
            ("LINEDEFS", front + 2, 4, "line 0: `back` is side 4, and SIDEDEFS holds 4"),
            ("SIDEDEFS", 28, 1, "side 0: `sector` is sector 1, and SECTORS holds 1"),
        ] {
            let change =
                |bytes: &mut Vec<u8>| bytes[at..at + 2].copy_from_slice(&index.to_le_bytes());
            let report = report(&sandbox, file, 1, lump, change);
            assert!(report.contains(message) && report.lines().count() == 1, "{message}: {report}");
        }
    }
}
