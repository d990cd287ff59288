//! The manual tells the truth.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use crate::support::Sandbox;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn files_below(folder: &str) -> impl Iterator<Item = PathBuf> {
    let found = WalkDir::new(root().join(folder)).into_iter().map(Result::unwrap);
    found.filter(|found| found.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let is_page = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "md");
    let pages = files_below("docs").filter(is_page).chain([root().join("README.md")]);
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

/// Each page runs in a copy of the files that its examples name.
#[test]
fn console_examples_print_what_they_show() {
    let mut count = 0;
    for (page, text) in pages().filter(|(_, text)| text.contains("```console")) {
        // trycmd skips a page with no commands, and a command whose program it cannot find.
        let blocks = text.split("```console").skip(1).filter_map(|rest| rest.split("```").next());
        for block in blocks {
            let commands: Vec<_> = block.lines().filter(|line| line.starts_with("$ ")).collect();
            let all_run = commands.iter().all(|line| line.starts_with("$ lumpkit "));
            assert!(!commands.is_empty() && all_run, "{}: {block}", page.display());
        }
        let sandbox = Sandbox::new();
        for file in files_below("testdata").chain(files_below("docs/examples")) {
            let relative = file.strip_prefix(root()).unwrap();
            sandbox.copy(&file, &format!("page.in/{}", relative.display()));
        }
        sandbox.write("page.md", text);
        let program = Path::new(env!("CARGO_BIN_EXE_lumpkit"));
        trycmd::TestCases::new().register_bin("lumpkit", program).case(sandbox.path("page.md"));
        if env::var_os("TRYCMD").is_some_and(|mode| mode == "overwrite") {
            fs::write(page, sandbox.read("page.md")).unwrap();
        }
        count += 1;
    }
    assert!(count >= 3);
}

/// The anchors that GitHub gives a page's headings.
fn anchors(text: &str) -> impl Iterator<Item = String> {
    text.lines().filter(|line| line.starts_with('#')).map(|heading| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "")
    })
}

#[test]
fn links_lead_to_files_and_headings() {
    let mut count = 0;
    for (page, text) in pages() {
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor =
                || anchors(&fs::read_to_string(&target).unwrap()).any(|it| it == anchor);
            let is_there = target.exists() && (anchor.is_empty() || has_anchor());
            assert!(is_there, "{}: {link}", page.display());
            count += 1;
        }
    }
    assert!(count > 20, "only {count} links were found");
}

/// The commands that a help text lists: the indented words between the usage and the options.
pub(crate) fn commands_in(help: &str) -> impl Iterator<Item = &str> {
    let lines = help.lines().take_while(|line| !["Arguments:", "Options:"].contains(line));
    let names = lines.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| !["help", ""].contains(name))
}

#[test]
fn commands_are_listed_in_groups_and_limits_only_once() {
    let sandbox = Sandbox::new();
    let help = sandbox.ok("--help").stdout;
    assert!(help.contains("\n\nLook inside:\n  list ") && help.contains("--max-lumps"), "{help}");
    assert!(!help.contains("Other commands"), "{help}");
    for command in ["add", "trim", "things", "things convert"] {
        assert!(!sandbox.ok(&format!("{command} --help")).stdout.contains("--max-"), "{command}");
    }
}

#[test]
fn every_help_has_an_example_and_describes_every_argument() {
    let (sandbox, mut commands, mut count) = (Sandbox::new(), vec![String::new()], 0);
    while let Some(command) = commands.pop() {
        let help = sandbox.ok(format!("{command} --help").trim()).stdout;
        let (_, example) = help.split_once("Example").unwrap_or_default();
        assert!(example.contains(&format!("lumpkit{command}")), "{help}");
        let lines: Vec<_> = help.lines().collect();
        for [line, next] in lines.windows(2).map(|pair| [pair[0].trim(), pair[1]]) {
            let is_argument = line.starts_with(['-', '<']) && !line.starts_with("- ")
                || line.starts_with('[') && !line.contains(':');
            let beside = line.split_once("  ").map(|(_, description)| description);
            let description = beside.or(next.strip_prefix("          ")).unwrap_or_default().trim();
            assert!(
                !is_argument || description.starts_with(char::is_alphanumeric),
                "{command}: {line}"
            );
        }
        commands.extend(commands_in(&help).map(|name| format!("{command} {name}")));
        count += 1;
    }
    assert!(count > 30);
}
