use std::collections::{HashMap, HashSet};

use lumpkit_core::{
    Error, Name, Namespace, Reference, Relation, Result, Role,
    load::{LoadedLump, Standing},
    text::Printable,
};
use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

use super::LineCache;
use crate::{
    Entry,
    index::{Index, Site, Target, kind_of_lump},
    loading::Stack,
    operation::{Call, Form, Operation, OperationInfo, Parameter, Remark},
};

pub(super) struct Refs;

#[derive(Deserialize)]
pub(super) struct Options {
    name: String,
}

#[derive(Serialize)]
pub(super) struct Row {
    archive: String,
    name: String,
    index: usize,
    /// `defines`, `uses`, `replaces` or `mentions`.
    relation: &'static str,
    kind: &'static str,
    /// The name as it is written there.
    subject: String,
    line: Option<usize>,
    record: Option<usize>,
    /// What the record is, such as `side`.
    record_kind: Option<&'static str>,
}

impl Operation for Refs {
    type Options = Options;
    type Output = Vec<Row>;

    fn info(&self) -> OperationInfo {
        const NAME: Parameter = Parameter::text(
            "name",
            "NAME",
            "A lump, path, texture, sprite, sound, class or editor number; * and ? are wild",
        );
        const PARAMETERS: &[Parameter] = &[NAME.required().with_form(Form::Positional)];
        OperationInfo::new(
            "refs",
            "Say where a name is defined and used",
            "lumpkit refs mod.pk3 STARTAN2",
        )
        .with_parameters(PARAMETERS)
        .using_load_order()
    }

    fn run(&self, call: &mut Call<'_>, Options { name }: Options) -> Result<Vec<Row>> {
        let stack = Stack::new(call.dispatcher(), call.inputs());
        let index = match stack.chosen_family()?.is_some() || stack.chosen_game()?.is_some() {
            true => Index::new(&stack)?,
            false => Index::showing_all(&stack)?,
        };
        call.note(index.unreadable().map(|(entry, error)| {
            lumpkit_core::Finding::from(error.clone()).into_warning().within(entry)
        }));
        let rows = rows(&index, &WildMatch::new(&name.trim().to_lowercase()));
        if rows.is_empty() {
            let missing = format!("nothing defines or uses `{}`", Printable(name.trim()));
            return Err(Error::not_found(missing).within(call.input().label()));
        }
        let cells = |row: &Row| {
            let place = match (row.line, row.record_kind.zip(row.record)) {
                (Some(line), _) => format!(":{line}"),
                (None, Some((noun, number))) => format!(", {noun} {number}"),
                (None, None) => String::new(),
            };
            let place = format!("{}: {}{place}", row.archive, row.name);
            vec![row.relation.into(), row.kind.into(), row.subject.clone(), place]
        };
        call.show(Remark::Table { indent: 0, rows: rows.iter().map(cells).collect() });
        Ok(rows)
    }
}

fn rows(index: &Index<'_>, pattern: &WildMatch) -> Vec<Row> {
    let fits = |name: &[u8]| pattern.matches(&String::from_utf8_lossy(name).to_lowercase());
    let lumps: Vec<_> = index.loaded().lumps().filter(|&lump| is_called(lump, &fits)).collect();
    let positions: HashSet<_> = lumps.iter().map(|lump| lump.position()).collect();
    let mut rows: Vec<_> = lumps.iter().map(|&lump| row_of_lump(index, lump)).collect();

    // A map has the same few names thousands of times.
    let mut known = HashMap::new();
    let mut leads_there = |site: Site<'_>| {
        let Reference { kind, name, relation, .. } = site.reference();
        let frames = if let Relation::Shows(it) | Relation::Models(it) = relation {
            Some(it.clone())
        } else {
            None
        };
        let is_named = |target: &Target<'_>| match target {
            Target::Lump(lump) => positions.contains(&lump.position()),
            Target::Definition(definition) => fits(definition.reference().name.as_bytes()),
        };
        let answer = || {
            fits(name.as_bytes()) || index.resolve(index.site(site.number())).iter().any(is_named)
        };
        *known.entry((site.source_number(), *kind, name.clone(), frames)).or_insert_with(answer)
    };
    let (mut lines, mut seen) = (LineCache::default(), HashSet::new());
    for site in index.sites() {
        let Reference { kind, name, relation, span, record, .. } = site.reference();
        let is_wanted = match relation.is_definition() {
            true => fits(name.as_bytes()),
            false => site.is_own() && leads_there(site),
        };
        // One word can be several references, as an animation's first frame is.
        let is_new = is_wanted && seen.insert((site.source_number(), span.clone(), *record));
        if let Some(entry) = site.entry().filter(|_| is_new) {
            let mut row = row(entry, verb(relation), kind.as_str(), name);
            (row.line, (row.record_kind, row.record)) = (lines.line_of(site), record.unzip());
            rows.push(row);
        }
    }
    rows.sort_by_key(|row| row.relation != "defines");
    rows
}

/// Whether a lump has the name as its own, as its file's, or as its sprite's.
fn is_called(lump: LoadedLump<'_>, fits: &dyn Fn(&[u8]) -> bool) -> bool {
    let visible = lump.visible();
    let by_path = |path: &Name| {
        let file_name = lumpkit_core::paths::split_file_name(path.as_bytes()).1;
        fits(path.as_bytes()) || fits(file_name) || fits(path.stem())
    };
    let sprite =
        visible.name.as_bytes().get(..4).filter(|_| visible.namespace == Namespace::Sprites);
    visible.standing != Standing::Structure
        && (visible.path.as_ref().is_some_and(by_path)
            || fits(visible.name.as_bytes())
            || sprite.is_some_and(fits))
}

fn row_of_lump(index: &Index<'_>, lump: LoadedLump<'_>) -> Row {
    let (entry, visible) = (index.entry(lump), lump.visible());
    let kind = match entry.folder_namespace().unwrap_or(visible.namespace) {
        _ if lump.place().role == Role::MapMarker => "map",
        Namespace::Maps => "map",
        Namespace::Sounds => "sound",
        Namespace::Music => "music",
        Namespace::Patches => "patch",
        Namespace::Global if visible.path.is_none() => "lump",
        _ => kind_of_lump(lump).map_or("file", |kind| kind.as_str()),
    };
    row(entry, "defines", kind, entry.name())
}

fn row(entry: Entry<'_>, relation: &'static str, kind: &'static str, subject: &Name) -> Row {
    Row {
        archive: entry.document().label().into(),
        name: entry.to_string(),
        index: entry.index(),
        relation,
        kind,
        subject: subject.to_string(),
        line: None,
        record: None,
        record_kind: None,
    }
}

fn verb(relation: &Relation) -> &'static str {
    match relation {
        Relation::Mentions => "mentions",
        Relation::Replaces => "replaces",
        _ if relation.is_definition() => "defines",
        _ => "uses",
    }
}
