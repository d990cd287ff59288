//! Which findings a project accepts, and which it holds to be errors.

use std::collections::{HashMap, HashSet};

use lumpkit_core::{
    Error, Finding, Position, Result, Severity,
    json::{self, Json},
    text::{Printable, nearest},
};

use super::Problem;
use crate::Dispatcher;

/// The word that stands for the code of every warning.
const WARNINGS: &str = "warnings";

/// What becomes of each finding of a [check](crate::Document::check).
#[derive(Debug, Clone, Default)]
pub struct CheckPolicy {
    allowed: HashSet<&'static str>,
    denied: HashSet<&'static str>,
    /// How many of each known finding are still to come.
    baseline: HashMap<[String; 3], usize>,
}

impl CheckPolicy {
    /// Drops the findings that have an `allowed` code, and makes errors of those with a `denied`
    /// one. `warnings` stands for every warning that has no code in either list.
    pub fn new(dispatcher: &Dispatcher, allowed: &[String], denied: &[String]) -> Result<Self> {
        let mut known = dispatcher.check_codes();
        known.insert(WARNINGS);
        let code = |word: &str| {
            known.get(&*word.trim().to_lowercase()).copied().ok_or_else(|| {
                let error =
                    Error::invalid(format_args!("no finding has the code `{}`", Printable(word)));
                match nearest(word, known.iter().copied()) {
                    Some(near) => error.advise(format_args!("did you mean `{near}`?")),
                    None => error.advise("each finding shows its code in square brackets"),
                }
            })
        };
        let codes = |words: &[String]| {
            words.iter().flat_map(|it| it.split(',')).map(code).collect::<Result<HashSet<_>>>()
        };
        let policy =
            Self { allowed: codes(allowed)?, denied: codes(denied)?, baseline: HashMap::new() };
        match policy.allowed.intersection(&policy.denied).min() {
            Some(both) => Err(Error::invalid(format_args!("`{both}` is both allowed and denied"))),
            None => Ok(policy),
        }
    }

    /// Also drops the findings in a file that `check --json` wrote. Each counts once, and on
    /// whatever line it now is.
    pub fn with_baseline(mut self, file: &[u8]) -> Result<Self> {
        // Windows PowerShell writes UTF-16.
        let (text, ..) = encoding_rs::UTF_8.decode(file);
        for (line, row) in (1..).zip(text.lines()).filter(|(_, row)| !row.trim().is_empty()) {
            let row =
                json::from_file::<Json>(row.as_bytes()).ok().filter(|row| row["code"].is_string());
            let row = row.ok_or_else(|| {
                let error = Error::malformed("this is not a finding")
                    .at_position(Position::Text { line, column: 1 });
                error.suggest("write the file with {command check} and {option json}")
            })?;
            let key = ["name", "code", "message"]
                .map(|field| row[field].as_str().unwrap_or_default().into());
            let map = row["map"].as_str().unwrap_or_default();
            *self.baseline.entry(with_map(key, map)).or_default() += 1;
        }
        Ok(self)
    }

    /// The finding as it is to be reported, unless it is dropped.
    pub fn judge(&mut self, Problem { entry, finding, .. }: Problem<'_>) -> Option<Finding> {
        let code = finding.code.unwrap_or_default();
        let is_among = |codes: &HashSet<_>, others: &HashSet<_>| {
            codes.contains(code)
                || (finding.severity == Severity::Warning
                    && codes.contains(WARNINGS)
                    && !others.contains(code))
        };
        let name = entry.map(|entry| entry.name().to_text().into()).unwrap_or_default();
        let map =
            entry.and_then(|entry| entry.map()).map(|map| map.name.to_string()).unwrap_or_default();
        let known =
            self.baseline.get_mut(&with_map([name, code.into(), finding.message.clone()], &map));
        if let Some(left) = known.filter(|left| **left > 0) {
            *left -= 1;
            return None;
        }
        let mut finding =
            Some(finding.clone()).filter(|_| !is_among(&self.allowed, &self.denied))?;
        if is_among(&self.denied, &self.allowed) {
            finding.severity = Severity::Error;
        }
        Some(finding)
    }
}

fn with_map([name, code, message]: [String; 3], map: &str) -> [String; 3] {
    [format!("{map}/{name}"), code, message]
}
