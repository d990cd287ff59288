//! Merging follows the engines' rules.

use lumpkit_pk3::Pk3;

use crate::support::Sandbox;

fn merged(earlier: &str, later: &str) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.wad("a.wad", " a", earlier);
    sandbox.wad("b.wad", " b", later);
    let report = sandbox.ok("merge a.wad b.wad -o m.wad").stdout;
    (sandbox, report)
}

#[test]
fn later_wins_within_a_namespace() {
    let (sandbox, report) =
        merged("SAME F_START SAME KEPT F_END", "FF_START NEW SAME FF_END TX_START SAME TX_END");
    assert_eq!(sandbox.names("m.wad"), "SAME F_START SAME KEPT NEW F_END TX_START SAME TX_END");
    assert_eq!(sandbox.ok("cat m.wad global/SAME").stdout, "SAME a");
    assert_eq!(sandbox.ok("cat m.wad flats/SAME").stdout, "SAME b");
    assert_eq!(report, "b.wad overrides flats/SAME\n");
}

#[test]
fn maps_replace_maps_whole() {
    let (sandbox, report) =
        merged("MAP01 THINGS LINEDEFS BEHAVIOR MAP02 THINGS LINEDEFS", "MAP01 TEXTMAP ENDMAP");
    assert_eq!(sandbox.names("m.wad"), "MAP01 TEXTMAP ENDMAP MAP02 THINGS LINEDEFS");
    assert_eq!(report, "b.wad overrides MAP01\n");
}

#[test]
fn sprites_replace_by_frame_and_rotation() {
    let earlier = "S_START IMPSA1 IMPSA2A8 IMPSB0 IMPSC2C8 IMPSD0 IMPSE2E8 S_END";
    let later = "SS_START IMPSA0 IMPSB1 IMPSB2B8 IMPSB3B7 IMPSB4B6 IMPSB5 IMPSC8 IMPSE2 SS_END";
    let expected = "S_START IMPSC2 IMPSD0 IMPSE2E8 IMPSA0 IMPSB1 IMPSB2B8 IMPSB3B7 IMPSB4B6 IMPSB5 IMPSC8 IMPSE2 S_END";
    assert_eq!(merged(earlier, later).0.names("m.wad"), expected);
}

#[test]
fn cumulative_lumps_are_all_kept_in_load_order() {
    let (sandbox, report) = merged("TERRAIN DECORATE SNDINFO", "SNDINFO TERRAIN");
    assert_eq!(
        (sandbox.names("m.wad").as_str(), report.as_str()),
        ("TERRAIN DECORATE SNDINFO SNDINFO TERRAIN", "")
    );

    sandbox.archive(
        "a.pk3",
        &Pk3,
        &[("terrain.txt", b"//a"), ("zscript/a.zs", b"//a"), ("sprites/impsa0.png", b"a")],
    );
    sandbox.archive(
        "b.pk3",
        &Pk3,
        &[("TERRAIN", b"//b"), ("ZScript/A.zs", b"//b"), ("sprites/x/IMPSA0.lmp", b"b")],
    );
    sandbox.ok("merge a.pk3 b.pk3 b.pk3 -o m.pk3");
    assert_eq!(
        sandbox.names("m.pk3"),
        "terrain.txt ZScript/A.zs sprites/x/IMPSA0.lmp terrain.txt2 terrain.txt3"
    );
}

#[test]
fn texture_lists_are_combined_and_renumbered() {
    for (kind, later_list) in [("wad", "TEXTURE1"), ("wad", "TEXTURE2"), ("pk3", "TEXTURE1")] {
        let sandbox = Sandbox::new();
        sandbox.write("a/TEXTURE1.txt", "OLD 64 64\n* PA 0 0\nBOTH 8 8\n* PA 0 0\n");
        sandbox.write(
            &format!("b/{later_list}.txt"),
            "NEW 64 64\n* PB 0 0\n* PA 1 1\nBOTH 8 8\n* PC 0 0\n",
        );
        sandbox.ok("pack a -o a.wad");
        sandbox.ok("pack b -o b.wad");
        sandbox.ok(&format!("repack b.wad -o b.{kind}"));
        let mut merge = format!("merge a.wad b.{kind} -o m.{kind}");
        if later_list == "TEXTURE2" {
            // Within one archive, the first list's definition wins.
            sandbox.fails(&merge, "texture BOTH would be the result's TEXTURE1");
            merge += " --lossy";
        }
        let report = sandbox.ok(&merge).stdout;
        assert_eq!(report.contains("BOTH"), later_list == "TEXTURE1", "{report}");

        sandbox.ok(&format!("extract m.{kind} -o m"));
        let words = |list: &str| {
            let text = String::from_utf8(sandbox.read(&format!("m/{list}.txt"))).unwrap();
            text.split_whitespace().collect::<Vec<_>>().join(" ")
        };
        assert!(words("TEXTURE1").contains("OLD 64 64 * PA 0 0"));
        assert!(words(later_list).contains("NEW 64 64 * PB 0 0 * PA 1 1"));
        assert!(words(later_list).contains("BOTH 8 8 * PC 0 0"));
    }
}
