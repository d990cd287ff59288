//! What is defined twice, or read twice.

use lumpkit_core::{Finding, Need, Reference, ReferenceKind, Relation, Result, code};

use super::{Check, Report};
use crate::index::{Index, LineCache, Site};

pub(super) struct Repeats;

const BACKUP: &str = "backup-is-read";
const INCLUDED_TWICE: &str = "included-twice";

impl Check for Repeats {
    fn codes(&self) -> &'static [&'static str] {
        &[code::DEFINED_TWICE, INCLUDED_TWICE, BACKUP]
    }

    fn run(&self, index: &Index<'_>, report: &mut Report) -> Result<()> {
        let mut lines = LineCache::default();
        for mut definitions in index.repeated_definitions() {
            definitions.retain(|it| it.reference().need != Need::Optional);
            // Pictures of one name and different kinds are no rivals.
            definitions.sort_by_key(|it| it.reference().kind);
            for pair in definitions.windows(2).filter(|pair| are_rivals(pair[0], pair[1])) {
                let (Reference { kind, name, need, .. }, earlier) = (pair[1].reference(), pair[0]);
                let message = format!("{kind} `{name}` is defined twice");
                // An engine makes way for a mod that is older than one of its own classes.
                let is_fatal = *need == Need::Required
                    && earlier.is_own()
                    && earlier.language() == pair[1].language();
                let finding =
                    if is_fatal { Finding::error(message) } else { Finding::warning(message) };
                let archive = earlier
                    .entry()
                    .filter(|_| !earlier.is_own())
                    .map(|it| format!("{}: ", it.document().label()));
                let finding = finding.with_help(format_args!(
                    "the other is at {}{}",
                    archive.unwrap_or_default(),
                    lines.describe(earlier)
                ));
                report.add(pair[1].entry(), pair[1].locate(finding));
            }
        }
        for (include, class, is_circular) in
            index.repeated_includes().filter(|it| it.0.is_own() && it.0.is_read())
        {
            let (name, class) = (&include.reference().name, class.map(Site::reference));
            let finding = match class {
                _ if is_circular => {
                    Finding::error(format_args!("`{name}` comes to include itself"))
                }
                Some(class) => {
                    let message = format!(
                        "`{name}` is read already, so class `{}` is defined twice",
                        class.name
                    );
                    if class.need == Need::Required {
                        Finding::error(message)
                    } else {
                        Finding::warning(message)
                    }
                }
                None => continue,
            };
            report.add(include.entry(), include.locate(finding.with_code(INCLUDED_TWICE)));
        }
        for (lump, entry) in
            index.roots().filter(|(_, entry)| entry.has_path() && entry.is_cumulative())
        {
            let extension = entry.name().extension().unwrap_or_default().to_ascii_lowercase();
            if matches!(&extension[..], b"bak" | b"old" | b"orig" | b"rej" | b"tmp" | [.., b'~']) {
                let message = format!(
                    "it looks like a backup, and engines read it as {}",
                    lump.visible().name
                );
                report.add(
                    Some(entry),
                    Finding::warning(message).with_code(BACKUP).with_help("remove it"),
                );
            }
        }
        Ok(())
    }
}

/// To define anew what another archive or a wider filter has is what mods do, except for a class.
fn are_rivals(earlier: Site<'_>, later: Site<'_>) -> bool {
    let (Some(first), Some(second)) = (earlier.lump(), later.lump()) else { return false };
    let (old, new) = (earlier.reference(), later.reference());
    let is_in_one_place = first.file_number() == second.file_number()
        && first.visible().filter == second.visible().filter;
    let differ = matches!((&old.relation, &new.relation), (Relation::Defines(one), Relation::Defines(other)) if one != other);
    // A mod may give one number to a class for ZDoom and to a DEHACKED thing for other ports.
    let is_one_table = earlier.language() == later.language()
        || new.kind != ReferenceKind::EditorNumber
        || !is_patch(earlier) && !is_patch(later);
    later.is_own()
        && old.kind == new.kind
        && (new.kind == ReferenceKind::Class || (is_in_one_place && differ && is_one_table))
}

fn is_patch(site: Site<'_>) -> bool {
    site.language() == "DEHACKED"
}
