//! Every generic command handles the new format, and the new command is reached from both fronts.
#![cfg(test)]

use std::{fs, process::Command};

use tempfile::TempDir;

#[test]
fn the_new_format_is_handled_everywhere() {
    let folder = TempDir::new().unwrap();
    let path = |name| folder.path().join(name);
    let run = |line: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lumpkit-pars"));
        let output = command.args(line.split(' ')).current_dir(&folder).output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 1)), "{line}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    fs::write(path("PARS.lmp"), b"MAP01\0\0\0\x1e\0").unwrap();
    run("add old.wad PARS.lmp");

    assert!(run("list old.wad --json").contains(r#""format":"pars""#));
    assert!(run("show old.wad PARS --json").contains(r#"[{"map":"MAP01","seconds":30}]"#));
    assert!(run("verify old.wad --json").contains(r#""result":"identical""#));

    run("extract old.wad -o mod");
    let json = fs::read_to_string(path("mod/PARS.json")).unwrap();
    fs::write(path("mod/PARS.json"), json.replace("30", "45")).unwrap();
    run("pack mod -o new.wad");
    assert!(run("diff old.wad new.wad").contains("30 -> 45"));

    let script = r#"let wad = open("new.wad"); let pars = wad.decode("PARS");
        pars[0].seconds *= 2; wad.encode("PARS", pars); wad.save();"#;
    fs::write(path("double.rhai"), script).unwrap();
    run("run double.rhai");
    assert_eq!(run("cat new.wad PARS"), "MAP01\0\0\0\x5a\0");

    run("scale-pars new.wad --percent 50 -o half.wad");
    assert_eq!(run("cat half.wad PARS"), "MAP01\0\0\0\x2d\0");
    assert!(run("scale-pars --help").contains("--percent <N>"));
    let script =
        r#"let wad = open("half.wad"); print(wad.scale_pars(#{ percent: 200 })); wad.save();"#;
    fs::write(path("scale.rhai"), script).unwrap();
    assert_eq!(run("run scale.rhai"), "90\n");
    assert_eq!(run("cat half.wad PARS"), run("cat new.wad PARS"));

    // A plugin's codec may read an option that it does not declare.
    run("show new.wad PARS --option unit=tics");

    run("gallery new.wad -o site");
    let cards = fs::read_to_string(path("site/cards.js")).unwrap();
    assert!(cards.contains(r#""format":"pars""#) && cards.contains(r#"\"seconds\""#), "{cards}");
}
