//! Codes, and what a project does with them.

use std::fs;

use lumpkit::{Check, Finding, Report, Result, index::Index};

use super::fixtures::{BASES, Files, clean_mod, findings, sandbox_with};

fn with_two_warnings() -> Files {
    clean_mod().edited("actors/imp.dec", "IMPX", "IMPZ").without("sounds/grunt.wav")
}

#[test]
fn a_code_can_be_allowed_or_denied() {
    let sandbox = sandbox_with(&with_two_warnings());
    let with = |flags: &str| findings(&sandbox, &format!("mod.pk3 {BASES} {flags}"));
    assert_eq!(with("--allow missing-sound"), "warning missing-sprite");
    assert_eq!(with("--allow Missing-Sound,missing-sprite"), "");
    assert_eq!(with("--deny missing-sound"), "error missing-sound, warning missing-sprite");
    assert_eq!(with("--deny warnings --allow missing-sound"), "error missing-sprite");
    sandbox.fails("check mod.pk3 --allow mising-sound", "did you mean `missing-sound`?");
    sandbox.fails("check mod.pk3 --allow syntax --deny syntax", "both allowed and denied");
}

#[test]
fn a_baseline_hides_known_findings_wherever_they_move() {
    let sandbox = sandbox_with(&with_two_warnings());
    let known = sandbox.ok(&format!("check mod.pk3 {BASES} --json")).stdout;
    let wide: Vec<_> = format!("\u{feff}{}", known.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let moved = with_two_warnings().edited("actors/imp.dec", "actor", "\n\nactor");
    sandbox.write("later.pk3", moved.edited("actors/imp.dec", "myimp/see", "myimp/sea").zipped());
    for baseline in [known.as_bytes(), &wide] {
        sandbox.write("known.json", baseline);
        let with = |file| {
            findings(&sandbox, &format!("{file} {BASES} --deny warnings --baseline known.json"))
        };
        assert_eq!(
            (with("mod.pk3").as_str(), with("later.pk3").as_str()),
            ("", "error missing-sound")
        );
    }
    sandbox.write("known.json", "missing-sound\n");
    sandbox.fails("check mod.pk3 --baseline known.json", "this is not a finding");
    sandbox.fails("check mod.pk3 --baseline absent.json", "absent.json");
}

#[test]
fn the_manual_explains_every_code() {
    let page = fs::read_to_string(lumpkit_testkit::testdata("../docs/checking.md")).unwrap();
    let dispatcher = lumpkit::dispatcher();
    let has_findings =
        |id: &str| dispatcher.registry().get(id).ok().is_none_or(|it| it.codec().is_some());
    let codes = dispatcher.check_codes().into_iter().filter(|code| has_findings(code));
    let unexplained: Vec<_> = codes.filter(|code| !page.contains(&format!("`{code}`"))).collect();
    assert!(unexplained.is_empty(), "{unexplained:?}");
}

struct NoReplacing;

impl Check for NoReplacing {
    fn codes(&self) -> &'static [&'static str] {
        &["no-replacing"]
    }

    fn run(&self, index: &Index<'_>, report: &mut Report) -> Result<()> {
        let replacements =
            index.sites().filter(|it| it.reference().relation == lumpkit::Relation::Replaces);
        replacements.for_each(|site| {
            report.add(site.entry(), site.locate(Finding::warning("it replaces")))
        });
        Ok(())
    }
}

#[test]
fn a_plugin_adds_a_check() {
    let sandbox = sandbox_with(&clean_mod());
    let (dispatcher, mut found) = (lumpkit::dispatcher().with_check(NoReplacing), Vec::new());
    assert!(dispatcher.check_codes().contains("no-replacing"));
    dispatcher.open(sandbox.path("mod.pk3")).unwrap().check(&mut |it| {
        found.push((it.entry.unwrap().to_string(), it.finding.code, it.finding.span.is_some()));
    });
    assert_eq!(found, [("actors/imp.dec".into(), Some("no-replacing"), true)]);
}

#[test]
fn scripts_have_all_of_it() {
    let sandbox = sandbox_with(&with_two_warnings());
    let script = r#"
        base("game.wad"); base("engine.pk3");
        let m = open("mod.pk3");
        for it in m.check(#{ allow: "missing-sound", deny: ["warnings"] }) { print(`${it.severity} ${it.code} ${it.line}`); }
        print(m.refs("myimp/see").map(|it| it.relation));
        print(m.unused().map(|it| it.name));
        print(m.rename("IMPX*", "LAMP*", #{ refs: true }).rewritten);
        print(m.retexture("STARTAN2", "BROWN1", #{ map: "MAP01" })[0].walls);
        print([m, open("other.wad")].conflicts()[0].subject);
    "#;
    sandbox.write("all.rhai", script);
    sandbox.archive("other.wad", &lumpkit_wad::Wad, &[("DECORATE", b"actor MyImp {}")]);
    let expected = "error missing-sprite 7\n[\"defines\", \"uses\"]\n\
        [\"sounds/imp/sighting2.wav\", \"sprites/face/NTFDEAD0.png\"]\n2\n4\nclass MyImp\n";
    assert_eq!(sandbox.ok("run all.rhai").stdout, expected);
}
