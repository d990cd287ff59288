//! Finds what an engine would trip over, one block at a time.

use lumpkit_core::{Finding, Severity, code, text::Printable};
use lumpkit_lexer::{encoding_problem, suggest};

use crate::{
    Block, Thing, ThingSpecials,
    schema::Type,
    syntax::{self, Field, Item, KINDS},
    thing::TABLE_KEYS,
};

/// Of each severity. Past this they are only counted, or they could outgrow the map.
const MOST_FINDINGS: usize = 1000;
const FARTHEST: f64 = 32768.0;

pub(crate) fn check(text: &[u8]) -> Vec<Finding> {
    let mut counts = [0; KINDS.len()];
    for item in syntax::items(text) {
        match item {
            Ok(Item::Block(block)) => kind_of(&block).into_iter().for_each(|it| counts[it] += 1),
            Ok(Item::Field(_)) => {}
            Err(mistake) => {
                return vec![encoding_problem(text).unwrap_or(*mistake).with_code(code::SYNTAX)];
            }
        }
    }
    let specials = ThingSpecials::in_text(text);
    let mut checker = Checker { counts, specials, findings: Vec::new(), totals: [0; 2] };
    checker.check_whole(text);
    let mut indices = [0; KINDS.len()];
    for item in syntax::items(text).flatten() {
        let Item::Block(block) = item else { continue };
        if let Some(kind) = kind_of(&block) {
            checker.check_block(&block, KINDS[kind], indices[kind]);
            indices[kind] += 1;
        } else {
            let message = format!("GZDoom stops at a block called `{}`", Printable(block.kind));
            let finding = Finding::warning(message).spanning(block.heading());
            checker.add(suggest(finding, block.kind, KINDS));
        }
    }
    checker.finish()
}

fn kind_of(block: &Block<'_>) -> Option<usize> {
    KINDS.iter().position(|kind| block.is(kind))
}

struct Checker {
    /// One for each of [`KINDS`].
    counts: [usize; KINDS.len()],
    specials: ThingSpecials,
    findings: Vec<Finding>,
    /// How many warnings and errors there are, with those that are left out.
    totals: [usize; 2],
}

impl Checker {
    fn add(&mut self, finding: Finding) {
        let total = &mut self.totals[usize::from(finding.severity == Severity::Error)];
        *total += 1;
        if *total <= MOST_FINDINGS {
            self.findings.push(finding);
        }
    }

    fn finish(mut self) -> Vec<Finding> {
        for (total, severity) in self.totals.into_iter().zip([Severity::Warning, Severity::Error]) {
            if total > MOST_FINDINGS {
                let message =
                    format!("it has {total} such findings, and {MOST_FINDINGS} are shown");
                self.findings.push(Finding::new(severity, message));
            }
        }
        self.findings
    }

    fn count(&self, kind: &str) -> usize {
        KINDS.iter().position(|known| *known == kind).map_or(0, |kind| self.counts[kind])
    }

    fn check_whole(&mut self, text: &[u8]) {
        if !matches!(syntax::items(text).next(), Some(Ok(Item::Field(it))) if it.is("namespace")) {
            self.add(Finding::warning("the map does not begin with its namespace"));
        }
        for kind in ["vertex", "linedef", "sidedef", "sector"] {
            if self.count(kind) == 0 {
                self.add(Finding::error(format_args!("the map has no {kind}")));
            }
        }
    }

    fn check_block(&mut self, block: &Block<'_>, kind: &str, index: usize) {
        let add = |checker: &mut Self, finding: Finding| {
            checker.add(finding.within(format_args!("{kind} {index}")));
        };
        let mut has_table = false;
        for field in block.fields() {
            let key = field.key.to_ascii_lowercase();
            has_table |= key.starts_with("lumpkit_");
            if let Some(finding) = self.check_field(kind, &key, &field) {
                add(self, finding);
            }
        }
        let needed: &[&str] = match kind {
            "linedef" => &["v1", "v2", "sidefront"],
            "sidedef" => &["sector"],
            "sector" => &[],
            _ => &["x", "y"],
        };
        for key in needed.iter().filter(|key| !block.fields().any(|field| field.is(key))) {
            add(
                self,
                Finding::warning(format_args!("it has no `{key}`")).spanning(block.heading()),
            );
        }
        if kind == "thing" && has_table {
            match Thing::read(block.clone(), self.specials) {
                Ok(thing) => {
                    let unknown = thing.table.slots().filter_map(|it| it.1.action.special.check());
                    unknown.for_each(|finding| add(self, finding.spanning(block.heading())));
                }
                Err(finding) => add(self, *finding),
            }
        }
    }

    fn check_field(&self, kind: &str, key: &str, field: &Field<'_>) -> Option<Finding> {
        if kind == "thing" && key.starts_with("lumpkit_") && !TABLE_KEYS.contains(&key) {
            let finding = Finding::warning(format_args!("`{key}` is not the field of a trigger"));
            return Some(suggest(finding.spanning(field.span.clone()), key, TABLE_KEYS));
        }
        let (wanted, value) = (Type::of(key)?, field.value());
        let finding = match (kind, key) {
            _ if !wanted.admits(&value) => {
                Finding::warning(format_args!("`{key}` should be {}", wanted.noun()))
            }
            ("thing", "x" | "y" | "height")
            | ("vertex", "x" | "y" | "zfloor" | "zceiling")
            | ("sector", "heightfloor" | "heightceiling")
                if value.as_real()?.abs() > FARTHEST =>
            {
                Finding::error(format_args!("`{key}` is more than {FARTHEST} from 0"))
            }
            ("linedef", "v1" | "v2") => self.check_index(key, value.as_integer()?, "vertex")?,
            // -1 is how a line says that it has no such side.
            ("linedef", "sidefront" | "sideback") if value.as_integer()? != -1 => {
                self.check_index(key, value.as_integer()?, "sidedef")?
            }
            ("sidedef", "sector") => self.check_index(key, value.as_integer()?, "sector")?,
            _ => return None,
        };
        Some(finding.spanning(field.value_span.clone()))
    }

    fn check_index(&self, key: &str, index: i64, kind: &str) -> Option<Finding> {
        let count = self.count(kind);
        let is_wrong = count > 0 && !usize::try_from(index).is_ok_and(|index| index < count);
        is_wrong.then(|| {
            let last = count - 1;
            Finding::error(format_args!("`{key}` is {index}, and the last {kind} is {last}"))
                .with_code(code::BAD_INDEX)
        })
    }
}
