use std::collections::{BTreeSet, HashSet};

use lumpkit_core::{
    Error, Finding, Map, Name, Namespace, Need, ReferenceKind, Result, ShortName,
    text::{Printable, counted},
};
use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

use crate::{
    Document,
    edit::Rewrites,
    index::Index,
    loading::Stack,
    operation::{Call, Effect, Form, Operation, OperationInfo, Parameter, Remark},
};

pub(super) struct Retexture;

#[derive(Deserialize)]
pub(super) struct Options {
    from: String,
    to: String,
    map: Vec<String>,
    only: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Row {
    map: String,
    walls: usize,
    flats: usize,
}

struct Change {
    from: WildMatch,
    is_pattern: bool,
    to: Name,
    kinds: &'static [ReferenceKind],
    maps: Vec<String>,
    /// The names of all maps that were come upon, in upper case.
    seen: HashSet<String>,
    /// What the pattern matched where a line's type may take the name for a colormap or a colour.
    spared: BTreeSet<String>,
    rows: Vec<Row>,
}

impl Operation for Retexture {
    type Options = Options;
    type Output = Vec<Row>;

    fn info(&self) -> OperationInfo {
        const PARAMETERS: &[Parameter] = &[
            Parameter::text(
                "from",
                "OLD",
                "The texture or flat that maps have now; * and ? are wild",
            )
            .required()
            .with_form(Form::Positional),
            Parameter::text("to", "NEW", "The one to put in its place")
                .required()
                .with_form(Form::Positional),
            Parameter::text("map", "NAME", "Change only this map; may be repeated").list(),
            Parameter::text(
                "only",
                "walls|flats",
                "Change only walls, or only floors and ceilings",
            ),
        ];
        OperationInfo::new(
            "retexture",
            "Change a texture or flat in maps",
            "lumpkit retexture mod.wad STARTAN2 BROWN1 --map MAP01",
        )
        .with_parameters(PARAMETERS)
        .with_effect(Effect::Edits)
        .using_load_order()
    }

    fn run(&self, call: &mut Call<'_>, options: Options) -> Result<Vec<Row>> {
        let mut change = Change::new(&options)?;
        let names_by_file = map_file_names(call.input());
        call.input_mut().edit_all(&mut |document| {
            let file = names_by_file.iter().find(|(label, _)| label == document.label());
            change.apply(document, file.map(|(_, name)| name.as_str()))
        })?;
        if let Some(absent) = change.maps.iter().find(|name| !change.seen.contains(*name)) {
            return Err(Error::not_found(format_args!("there is no map `{}`", Printable(absent)))
                .within(call.input().label()));
        }
        let spared = change.spared.iter().map(|name| {
            Finding::warning(format_args!(
                "`{name}` was left on lines whose type may take it for a colormap or a colour"
            ))
            .with_help("to change it there too, give its name without wildcards")
        });
        call.note(Vec::from_iter(spared));
        let label = call.input().label();
        if change.rows.is_empty() && change.spared.is_empty() {
            let missing = format!("no map has `{}`", Printable(options.from.trim()));
            return Err(Error::not_found(missing).within(label));
        }
        call.note(change.doubts(call.input())?);
        for Row { map, walls, flats } in &change.rows {
            let (walls, flats) = (counted(*walls, "wall texture"), counted(*flats, "flat"));
            call.show(Remark::Done(format!("changed {walls} and {flats} in {map}")));
        }
        Ok(change.rows)
    }
}

/// The label of each file in `maps/`, and the name that it gives its map, whatever its marker says.
fn map_file_names(document: &Document) -> Vec<(String, String)> {
    let files =
        document.entries().filter(|it| it.has_path() && it.place().namespace == Namespace::Maps);
    files
        .map(|it| (format!("{}/{it}", document.label()), it.name().to_lump_name().to_string()))
        .collect()
}

impl Change {
    fn new(options: &Options) -> Result<Self> {
        let to = options.to.trim();
        if to.is_empty() || to.contains(|it: char| it.is_control() || "\"*?".contains(it)) {
            return Err(Error::invalid(format_args!(
                "`{}` is not the name of a texture",
                Printable(to)
            )));
        }
        let kinds: &[_] = match options.only.as_ref().map(|it| it.trim().to_lowercase()).as_deref()
        {
            None => &[ReferenceKind::Texture, ReferenceKind::Flat],
            Some("walls") => &[ReferenceKind::Texture],
            Some("flats") => &[ReferenceKind::Flat],
            Some(other) => {
                return Err(Error::invalid(format_args!(
                    "`{}` is not `walls` or `flats`",
                    Printable(other)
                )));
            }
        };
        Ok(Self {
            from: WildMatch::new(&options.from.trim().to_lowercase()),
            is_pattern: options.from.contains(['*', '?']),
            to: if to.contains('/') { to.into() } else { to.to_ascii_uppercase().into() },
            kinds,
            maps: options.map.iter().map(|name| name.trim().to_uppercase()).collect(),
            seen: HashSet::new(),
            spared: BTreeSet::new(),
            rows: Vec::new(),
        })
    }

    fn apply(&mut self, document: &mut Document, file_name: Option<&str>) -> Result<()> {
        let mut rewrites = Rewrites::default();
        for map in &document.outline().maps {
            let name = file_name.map_or_else(|| map.name.to_string(), String::from);
            if self.maps.is_empty() || self.maps.contains(&name) {
                self.plan(document, map, name.clone(), &mut rewrites)?;
            }
            self.seen.insert(name);
        }
        rewrites.apply(document)
    }

    fn plan(
        &mut self,
        document: &Document,
        map: &Map,
        name: String,
        rewrites: &mut Rewrites,
    ) -> Result<()> {
        map.format.ensure_decoded().map_err(|it| document.entry(map.lumps.start).locate(it))?;
        let mut row = Row { map: name, walls: 0, flats: 0 };
        for entry in map.lumps.clone().map(|index| document.entry(index)) {
            let Some(format) = entry.format()? else { continue };
            let references =
                format.format().references(entry.place().name, entry.data(), &entry.context());
            for used in references.map_err(|error| entry.locate(error))? {
                let is_old = self.kinds.contains(&used.kind)
                    && self.from.matches(&used.name.to_text().to_lowercase());
                let Some(span) = used.span.filter(|_| is_old) else { continue };
                if self.is_pattern && used.need == Need::Optional {
                    self.spared.insert(used.name.to_string());
                    continue;
                }
                rewrites.add(entry, span, self.to.as_bytes(), format.info().is_text)?;
                *(if used.kind == ReferenceKind::Flat {
                    &mut row.flats
                } else {
                    &mut row.walls
                }) += 1;
            }
        }
        self.rows.extend((row.walls + row.flats > 0).then_some(row));
        Ok(())
    }

    /// A warning for each kind of surface that now has a name which the game lacks.
    fn doubts(&self, document: &Document) -> Result<Vec<Finding>> {
        let stack = Stack::of(document);
        if stack.game_archive().is_none() || self.to.is("-") {
            return Ok(Vec::new());
        }
        let index = Index::new(&stack)?;
        let is_changed = |kind| {
            self.rows
                .iter()
                .any(|row| 0 < if kind == ReferenceKind::Flat { row.flats } else { row.walls })
        };
        let is_missing = |kind| {
            let is_listed = index.view.survey.texture(kind, ShortName::new(&self.to)).is_some();
            let is_for_zdoom =
                self.to.as_bytes().len() > 8 && index.picture(kind, &self.to, None).is_some();
            !is_listed && !is_for_zdoom
        };
        let kinds = self.kinds.iter().filter(|&&kind| is_changed(kind) && is_missing(kind));
        Ok(kinds
            .map(|kind| Finding::warning(format_args!("there is no {kind} `{}`", self.to)))
            .collect())
    }
}
