//! The `check` method of a script's archives.

use std::collections::HashMap;

use lumpkit_core::{Result, ResultExt, json::json, text::Lines};
use lumpkit_dispatch::CheckPolicy;
use rhai::{Dynamic, Map};
use serde::Deserialize;

use crate::{
    archive::Handle,
    values::{parse, to_dynamic},
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    allow: Codes,
    deny: Codes,
    baseline: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a code, or an array of codes")]
enum Codes {
    One(String),
    Many(Vec<String>),
}

impl Default for Codes {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}

impl Codes {
    fn as_slice(&self) -> &[String] {
        match self {
            Self::One(code) => std::slice::from_ref(code),
            Self::Many(codes) => codes,
        }
    }
}

pub(crate) fn check(archive: &Handle, options: Map) -> Result<Dynamic> {
    let (Options { allow, deny, baseline }, document) =
        (parse(options.into())?, archive.document());
    let mut policy = CheckPolicy::new(document.dispatcher(), allow.as_slice(), deny.as_slice())?;
    if let Some(path) = baseline {
        let file = archive.session.borrow().file(&path)?;
        policy = policy.with_baseline(&file.data.bytes()?).within(path)?;
    }
    let (mut findings, mut texts) = (Vec::new(), HashMap::new());
    document.check(&mut |problem| {
        let Some(finding) = policy.judge(problem) else { return };
        let line = problem.entry.zip(finding.span.as_ref()).map(|(entry, span)| {
            let lines = texts.entry((problem.document.label().to_owned(), entry.index()));
            lines.or_insert_with(|| Lines::of(&entry.read().unwrap_or_default())).number(span.start)
        });
        findings.push(json!({
            "severity": finding.severity.to_string(),
            "code": finding.code,
            "name": problem.entry.map(|entry| entry.to_string()),
            "line": line,
            "message": finding.to_string(),
        }));
    });
    to_dynamic(findings.into())
}
