//! Animations whose last frame is missing, or comes before their first.

use lumpkit_core::{Finding, Reference, Relation, Result, load::Family};
use lumpkit_dispatch::{Check, Report, index::Index};

pub(crate) struct Animations;

impl Check for Animations {
    fn codes(&self) -> &'static [&'static str] {
        &["animation"]
    }

    fn run(&self, index: &Index<'_>, report: &mut Report) -> Result<()> {
        // ZDoom plays such a run backwards, or not at all.
        for site in index.sites().filter(|site| site.is_read() && index.family() != Family::ZDoom) {
            let Reference { kind, name, relation: Relation::AnimatesTo(last), .. } =
                site.reference()
            else {
                continue;
            };
            let problem = match index.order_of(*kind, [name, last]) {
                [Some(_), None] if index.knows_game() => "is not there",
                [Some(first), Some(end)] if end < first => "comes before it",
                [Some(first), Some(end)] if end == first && index.family() == Family::Vanilla => {
                    "is its only frame"
                }
                _ => continue,
            };
            let message = format!(
                "the animation of {kind} `{name}` ends with `{last}`, which {problem}, so {} cannot start",
                index.family()
            );
            let finding = Finding::error(message).with_help("keep its frames together, in order");
            // A table from beneath is broken by this archive's pictures.
            match site.is_own() {
                true => report.add(site.entry(), site.locate(finding)),
                false => report.add(None, finding),
            }
        }
        Ok(())
    }
}
