use super::parts::{STOCK, flats, lists, map, patches, tables, with_game};
use crate::{
    check::fixtures::png,
    loading::pieces::{lump, pk3},
    support::Sandbox,
};

const TABLES: &str = "[FLATS]\n8 OOZE3 OOZE1\n8 TAR2 TAR1\n[TEXTURES]\n8 FALL3 FALL1\n\
    [SWITCHES]\n1 SW1COMP SW2COMP\n1 LEVER PULLED\n1 KNOB TURNED\n";

fn with_resources() -> Sandbox {
    let sandbox = with_game();
    let textures = "AASHITTY:WALL FALL1:F1 FALL2:F2 FALL3:F3 KNOB:IDLE LEVER:UP PULLED:DOWN \
        SKY1:CLOUDS STARTAN2:IDLE SW1COMP:WALL SW2COMP:WALL TURNED:IDLE";
    sandbox.write_wad(
        "res.wad",
        [
            vec![lump("CREDITS", "By us.")],
            map("MAP01", "KNOB", "TAR1"),
            lists(textures),
            tables(TABLES),
            patches("F1 F2 F3 IDLE UP DOWN CLOUDS", 2),
            flats("OOZE1 OOZE2 OOZE3 TAR1 TAR2 F_SKY1", 2),
        ],
    );
    sandbox.write_wad("a.wad", [map("MAP01", "FALL2", "OOZE2")]);
    sandbox.write_wad("b.wad", [map("MAP02", "PULLED", "GOO1")]);
    sandbox
}

#[test]
fn whole_animations_both_halves_of_switches_and_skies_stay() {
    let sandbox = with_resources();
    let run = sandbox.ok("trim res.wad --used-by a.wad b.wad --base game.wad -o out.wad");
    assert!(run.stderr.contains("left out 2 flats, 1 map, 1 patch, 2 textures"), "{}", run.stderr);
    assert_eq!(
        sandbox.names("out.wad"),
        "CREDITS TEXTURE1 PNAMES ANIMATED SWITCHES PP_START F1 F2 F3 UP DOWN CLOUDS PP_END \
         FF_START OOZE1 OOZE2 OOZE3 F_SKY1 F_END"
    );
    let own = "FALL1:F1 FALL2:F2 FALL3:F3 LEVER:UP PULLED:DOWN";
    let stock = STOCK.replace("SKY1:WALL", "SKY1:CLOUDS");
    assert_eq!(sandbox.textures("out.wad"), format!("{stock} {own}"));
    assert_eq!(sandbox.patch_names("out.wad"), "WALL F1 F2 F3 UP DOWN CLOUDS");
    let left = tables(&TABLES.replace("8 TAR2 TAR1\n", "").replace("1 KNOB TURNED\n", ""));
    for table in left {
        assert_eq!(sandbox.lump("out.wad", &table.name.to_string()), *table.data.bytes().unwrap());
    }
}

#[test]
fn what_is_found_nowhere_is_named_if_the_game_is_known() {
    let sandbox = with_resources();
    sandbox.write_wad("c.wad", [map("MAP03", "FALL9", "GOO1")]);
    let run = sandbox.expect(1, "trim res.wad --used-by c.wad --base game.wad -o out.wad");
    let warning = "c.wad: MAP03/SIDEDEFS, side 0: texture `FALL9` is in none of the archives";
    assert!(run.stderr.contains(warning) && !run.stderr.contains("GOO1"), "{}", run.stderr);

    let run = sandbox.ok("trim res.wad --used-by c.wad -o out.wad");
    assert!(run.stderr.contains("must come from the game: FALL9"), "{}", run.stderr);
    assert!(run.stderr.contains("hides the game's"), "{}", run.stderr);
    assert!(sandbox.textures("out.wad").contains("SW1COMP:WALL SW2COMP:WALL"));
}

#[test]
fn an_archive_that_uses_itself_keeps_its_maps() {
    let sandbox = with_resources();
    sandbox.ok("trim res.wad --used-by res.wad --base game.wad -o out.wad");
    assert_eq!(sandbox.wall("out.wad", "MAP01"), "KNOB");
    assert!(sandbox.textures("out.wad").ends_with("SW2COMP:WALL KNOB:IDLE TURNED:IDLE"));
}

#[test]
fn a_folder_with_lists_in_text_is_trimmed_in_place() {
    let sandbox = with_game();
    let texture =
        |name, patch| format!("Texture {name}, 8, 8\r\n{{\r\n  Patch {patch}, 0, 0\r\n}}\r\n");
    let (used, unused) = (texture("ARCH", "BRICK"), texture("VAULT", "SLATE"));
    let sprite = "Sprite LAMPA0, 8, 8 { Patch GLASS, 0, 0 }\r\n";
    sandbox.write("res/TEXTURES.txt", format!("// Ours.\r\n{unused}{used}{sprite}"));
    let glow = "texture ARCH\n  pic ARCH tics 4\n  pic GLOW tics 4\n";
    sandbox.write("res/ANIMDEFS.txt", format!("warp flat POOL\n{glow}"));
    let files = "patches/brick patches/slate patches/glass textures/glow textures/moss \
        textures/signs/sign1 flats/pool hires/moss";
    files.split(' ').for_each(|file| sandbox.write(&format!("res/{file}.png"), png(None)));
    sandbox.write_wad("a.wad", [map("MAP01", "ARCH", "GOO1")]);
    let code = "class A { void F(int n) { TexMan.CheckForTexture(\"SIGN\" .. n); } }";
    sandbox.write("code.pk3", pk3([lump("zscript.txt", code)]));

    sandbox.ok("trim res --used-by a.wad code.pk3 --base game.wad -o res");
    assert_eq!(
        sandbox.names("res"),
        "ANIMDEFS.txt patches/brick.png patches/glass.png TEXTURES.txt textures/glow.png \
         textures/signs/sign1.png"
    );
    assert_eq!(sandbox.read("res/TEXTURES.txt"), format!("// Ours.\r\n{used}{sprite}").as_bytes());
    assert_eq!(sandbox.read("res/ANIMDEFS.txt"), glow.as_bytes());
}

#[test]
fn a_script_trims_by_what_it_has_saved() {
    let sandbox = with_resources();
    let script = r#"base("game.wad");
        open("a.wad").save("build/maps.wad");
        let textures = open("res.wad");
        print(textures.trim(#{ used_by: "build/maps.wad" }).removed.texture);
        textures.save("out.wad");"#;
    sandbox.write("s.rhai", script);
    assert_eq!(sandbox.ok("run s.rhai").stdout, "4\n");
    assert!(sandbox.textures("out.wad").ends_with("SW2COMP:WALL FALL1:F1 FALL2:F2 FALL3:F3"));
}
