//! Checks each lump by itself, and reports all findings in the archive's order.

use lumpkit_core::{Finding, Handler, Limit, Namespace, Result, code};

use super::{Problem, Whole};
use crate::{Document, Entry, folder::is_private, loading::stock, verify::ensure_readable};

const LFS_POINTER: &str = "lfs-pointer";
const WRONG_CONTENT: &str = "wrong-content";
const CONFLICT_MARKER: &str = "conflict-marker";
pub(super) const CODES: &[&str] = &[LFS_POINTER, WRONG_CONTENT, CONFLICT_MARKER];

pub(super) fn check(document: &Document, whole: &mut Whole, report: &mut dyn FnMut(Problem<'_>)) {
    for finding in &document.outline().findings {
        let finding = &with_code(finding.clone(), document.archive().container().info().id);
        report(Problem { document, entry: None, finding });
    }
    let unreadable = |error| Finding::from(error).with_code(code::UNREADABLE);
    let checked =
        document.map_entries(|entry| findings_of(entry).unwrap_or_else(|it| vec![unreadable(it)]));
    for (entry, mut findings) in document.entries().zip(checked) {
        let is_readable = findings.iter().all(|it| it.code != Some(code::UNREADABLE));
        let nested = if is_readable { entry.nested() } else { Ok(None) };
        let nested = nested.map_err(|error| findings.push(unreadable(error))).ok().flatten();
        let mut of_whole = whole
            .remove(&[document.nesting.route(), &[entry.index()]].concat())
            .unwrap_or_default();
        of_whole.sort_by_key(|finding| finding.span.as_ref().map(|span| span.start));
        for finding in findings.iter().chain(&of_whole) {
            report(Problem { document, entry: Some(entry), finding });
        }
        nested.into_iter().for_each(|inner| check(&inner, whole, report));
    }
}

pub(super) fn with_code(finding: Finding, code: &'static str) -> Finding {
    let code = finding.code.unwrap_or(code);
    finding.with_code(code)
}

fn findings_of(entry: Entry<'_>) -> Result<Vec<Finding>> {
    let format = entry.format()?;
    if let Some(finding) = false_claim(entry, format)? {
        return Ok(vec![finding]);
    }
    // `pack` refuses such a folder, so it must not pass here.
    if entry.document().is_plain_folder()
        && let Err(error) = entry.document().dispatcher.ensure_no_conflict(entry.lump())
    {
        return Ok(vec![Finding::from(error).with_code(CONFLICT_MARKER)]);
    }
    let is_too_large =
        entry.document().dispatcher.limits().check(Limit::LumpSize, entry.data().len()).is_err();
    let findings = match (format, format.and_then(Handler::codec)) {
        (_, Some(codec)) => Some(codec.check_lump(&entry.read()?, &entry.context())),
        (Some(format), _) if format.container().is_none() && !is_too_large => {
            format.format().inspect(entry.place().name, &entry.read()?, &entry.context())
        }
        _ => ensure_readable(entry).map(|()| None)?,
    };
    Ok(match (findings, format) {
        (Some(findings), Some(format)) => {
            findings.into_iter().map(|it| with_code(it, format.info().id)).collect()
        }
        _ if entry.document().is_loose() => vec![unchecked(format)],
        _ => Vec::new(),
    })
}

fn unchecked(format: Option<&Handler>) -> Finding {
    let finding = match format {
        None => Finding::error("its format is not known, so nothing was checked"),
        Some(format) => Finding::error(format_args!(
            "nothing is checked in a file of the format `{}`",
            format.info().id
        )),
    };
    finding.with_code(code::UNCHECKED).suggest("name one with {option format}")
}

/// A finding if a file is not what its name says.
fn false_claim(entry: Entry<'_>, format: Option<&Handler>) -> Result<Option<Finding>> {
    const POINTER_START: &[u8] = b"version https://git-lfs.github.com/spec/";
    if format.is_some_and(|format| !format.info().is_text) || is_private(entry.name()) {
        return Ok(None);
    }
    let head = entry.data().head(POINTER_START.len())?;
    if *head == *POINTER_START {
        let finding = Finding::warning("it is a Git LFS pointer, and not the file itself");
        return Ok(Some(finding.with_code(LFS_POINTER).with_help("run `git lfs pull`")));
    }
    let extension = entry.name().extension().filter(|_| entry.has_path()).unwrap_or_default();
    let is_claimed = |it: &&Handler| {
        let info = it.info();
        // These have no signature that every file of theirs begins with.
        let is_loose_fitting = ["lmp", "mod", "mp3"].contains(&info.extension);
        info.default_namespace() != Namespace::Global
            && !is_loose_fitting
            && info.extension.as_bytes().eq_ignore_ascii_case(extension)
    };
    let claimed = entry.document().dispatcher.registry().handlers().find(is_claimed);
    let Some(claimed) = claimed.filter(|_| stock::namespace_of_content(&head).is_none()) else {
        return Ok(None);
    };
    let actual = match format {
        _ if head.is_empty() => "is empty",
        Some(_) => "holds text",
        None => "holds something else",
    };
    let message = format!("it is named as a .{} file, and {actual}", claimed.info().extension);
    Ok(Some(Finding::warning(message).with_code(WRONG_CONTENT)))
}
