//! Wildcards in file arguments, which the shells of Windows leave to the program.
//!
//! Only arguments that name files to read are expanded. Selectors have wildcards of their own.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use anyhow::{Result, bail, ensure};
use clap::{
    Arg, ArgAction, Command,
    builder::{PathBufValueParser, TypedValueParser, ValueParser},
};
use wildmatch::WildMatch;

/// The files that a list of arguments names, each pattern's in alphabetical order.
pub(crate) fn expand(arguments: &[PathBuf]) -> Result<Vec<PathBuf>> {
    if !cfg!(windows) {
        return Ok(arguments.to_vec());
    }
    let matches = arguments.iter().map(|pattern| files_matching(pattern));
    Ok(matches.collect::<Result<Vec<_>>>()?.concat())
}

/// Lets a pattern stand wherever one input file is wanted, if it matches just one.
pub(crate) fn expand_single_files(command: Command) -> Command {
    if !cfg!(windows) {
        return command;
    }
    let expand_if_input = |arg: Arg| {
        let is_path = arg.get_value_parser().type_id() == ValueParser::path_buf().type_id();
        let is_list = matches!(arg.get_action(), ArgAction::Append);
        match is_path && !is_list && arg.get_id() != "output" {
            true => arg.value_parser(PathBufValueParser::new().try_map(|it| only_match(&it))),
            false => arg,
        }
    };
    command.mut_args(expand_if_input).mut_subcommands(expand_single_files)
}

fn only_match(pattern: &Path) -> Result<PathBuf> {
    match &files_matching(pattern)?[..] {
        [one] => Ok(one.clone()),
        several => bail!("{} files match, and one is needed", several.len()),
    }
}

fn files_matching(pattern: &Path) -> Result<Vec<PathBuf>> {
    // The `?` of a prefix such as `\\?\C:` is no wildcard.
    let wild_part = |part: Component<'_>| match part {
        Component::Normal(name) => {
            name.to_str().filter(|name| name.contains(['*', '?'])).map(str::to_lowercase)
        }
        _ => None,
    };
    if pattern.components().all(|part| wild_part(part).is_none()) {
        return Ok(vec![pattern.into()]);
    }
    let mut found = vec![PathBuf::new()];
    for part in pattern.components() {
        found = match wild_part(part) {
            Some(wild) => found.iter().flat_map(|folder| children(folder, &wild)).collect(),
            None => found.iter().map(|folder| folder.join(part)).collect(),
        };
    }
    found.retain(|path| path.exists());
    ensure!(!found.is_empty(), "no file matches {}", pattern.display());
    Ok(found)
}

/// As in a Unix shell, a name that begins with a dot needs a pattern that does.
fn children(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let glob = WildMatch::new(pattern);
    let files = fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
    let mut names: Vec<_> = files
        .map(|file| (file.file_name().to_string_lossy().to_lowercase(), file.file_name()))
        .filter(|(name, _)| {
            glob.matches(name) && (pattern.starts_with('.') || !name.starts_with('.'))
        })
        .collect();
    names.sort();
    names.into_iter().map(|(_, name)| folder.join(name)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_part_may_be_wild_and_only_stars_and_question_marks_are() {
        let root = tempfile::tempdir().unwrap();
        for name in ["m1/b.WAD", "m1/A.wad", "m1/.c.wad", "m1/d.txt", "m2/[x].wad", "n/e.wad"] {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        let matching = |pattern| files_matching(&root.path().join(pattern));
        let paths = |names: &[&str]| Vec::from_iter(names.iter().map(|it| root.path().join(it)));
        assert_eq!(matching("m?/*.wad").unwrap(), paths(&["m1/A.wad", "m1/b.WAD", "m2/[x].wad"]));
        assert_eq!(matching("*/[x]*").unwrap(), paths(&["m2/[x].wad"]));
        assert_eq!(matching("*/e.wad").unwrap(), paths(&["n/e.wad"]));
        assert_eq!(matching("new.wad").unwrap(), paths(&["new.wad"]));
        assert!(matching("*.pk3").unwrap_err().to_string().starts_with("no file matches"));
        assert!(only_match(&root.path().join("m1/*.wad")).is_err());
    }
}
