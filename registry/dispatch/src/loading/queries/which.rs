use std::collections::{BTreeMap, BTreeSet};

use lumpkit_core::{
    Error, Name, Namespace, ReferenceKind, Relation, Result, ShortName,
    load::{LoadedLump, Standing},
    text::Printable,
};
use serde::{Deserialize, Serialize};

use crate::{
    loading::{effect::Content, sprite_slots, stack::Stack, stock, view::View},
    operation::{Call, Form, Input, InputKind, Operation, OperationInfo, Parameter, Remark},
};

pub(super) struct Which;

#[derive(Deserialize)]
pub(super) struct Options {
    name: String,
}

#[derive(Serialize)]
pub(super) struct Row {
    archive: String,
    name: String,
    index: usize,
    /// How it is asked for: a namespace, `path`, `map`, `texture` or `flat`.
    asked_as: &'static str,
    is_taken: bool,
}

/// The lumps that answer one question, the last loaded first, each with whether it is taken.
type Answers = Vec<(usize, bool)>;

impl Operation for Which {
    type Options = Options;
    type Output = Vec<Row>;

    fn info(&self) -> OperationInfo {
        const NAME: Parameter = Parameter::text(
            "name",
            "NAME",
            "A lump's name, a path, or a name such as sounds/DSPISTOL",
        );
        const PARAMETERS: &[Parameter] = &[NAME.required().with_form(Form::Leading)];
        OperationInfo::new(
            "which",
            "Say what an engine takes for a name or path, and what that hides",
            "lumpkit which TITLEPIC doom2.wad mod.pk3",
        )
        .with_input(Input::new(
            InputKind::Several,
            "ARCHIVE",
            "Archives and folders, in load order",
        ))
        .with_parameters(PARAMETERS)
        .using_load_order()
    }

    fn run(&self, call: &mut Call<'_>, Options { name }: Options) -> Result<Vec<Row>> {
        let stack = Stack::new(call.dispatcher(), call.inputs());
        let view = View::new(&stack, &stack.setup()?)?;
        let row = |asked_as, (position, is_taken): (usize, bool)| {
            let entry = view.entry(view.loaded.lump(position));
            let (archive, name) = (entry.document().label().into(), entry.to_string());
            (position, Row { archive, name, index: entry.index(), asked_as, is_taken })
        };
        let questions = answers(&view, name.trim())?.into_iter();
        let mut rows: Vec<_> = questions
            .flat_map(|(asked_as, all)| all.into_iter().map(move |it| row(asked_as, it)))
            .collect();
        rows.sort_by_key(|(position, row)| std::cmp::Reverse((row.is_taken, *position)));
        let rows: Vec<_> = rows.into_iter().map(|(_, row)| row).collect();
        if rows.is_empty() {
            let (family, name) = (view.setup.family, Printable(name.trim()));
            return Err(Error::not_found(format_args!(
                "nothing that is loaded is `{name}` to {family}"
            )));
        }
        let cells = |row: &Row| {
            let status = if row.is_taken { "taken" } else { "hidden" };
            [status, row.asked_as, &row.archive, &row.name].map(String::from).to_vec()
        };
        call.show(Remark::Table { indent: 0, rows: rows.iter().map(cells).collect() });
        Ok(rows)
    }
}

fn first_is_taken<'l>(lumps: impl IntoIterator<Item = LoadedLump<'l>>) -> Answers {
    lumps.into_iter().enumerate().map(|(at, lump)| (lump.position(), at == 0)).collect()
}

fn marked<'l>(rivals: impl Iterator<Item = LoadedLump<'l>>, taken: &[LoadedLump<'_>]) -> Answers {
    let is_taken = |position| taken.iter().any(|it| it.position() == position);
    rivals.map(|lump| (lump.position(), is_taken(lump.position()))).collect()
}

/// A file that loses its path is still read if all of its name are, as `decorate.txt` is.
fn answers_by_path(view: &View<'_>, path: &Name) -> Answers {
    let mut taken = view.taken_at(path);
    if let Some(last) = taken.last().map(|it| it.visible()) {
        if last.namespace == Namespace::Global {
            taken.extend(read_of(view, Namespace::Global, last.name));
        } else if let Some(font) = last.path.as_ref().and_then(stock::font_of) {
            let parts = view.font_effect(&font);
            taken.retain(|file| parts.iter().any(|part| part.lump == file.position()));
        }
    }
    marked(view.loaded.at_path(path), &taken)
}

fn read_of<'v>(view: &'v View<'_>, namespace: Namespace, name: ShortName) -> Vec<LoadedLump<'v>> {
    match view.group_of(name).filter(|_| namespace == Namespace::Global) {
        Some(group) => view.loaded.read_of(group),
        None => view.taken(namespace, name),
    }
}

/// Pictures compete by frame and rotation, so one can lose to others of another name.
fn mark_covered_sprite(view: &View<'_>, name: ShortName, answers: &mut Answers) {
    let (slots, Some(&(own, true))) = (sprite_slots(name), answers.first()) else { return };
    let parts = slots.iter().flat_map(|slot| view.frame_effect(slot.sprite, slot.frame));
    let drawn: BTreeSet<_> =
        parts.filter(|it| matches!(it.content, Content::Sides(..))).map(|it| it.lump).collect();
    if !drawn.is_empty() && !drawn.contains(&own) {
        answers[0].1 = false;
        answers.extend(drawn.into_iter().filter(|&lump| lump > own).map(|lump| (lump, true)));
    }
}

fn answers(view: &View<'_>, asked: &str) -> Result<BTreeMap<&'static str, Answers>> {
    let by_path = answers_by_path(view, &asked.into());
    let (only, name) = match asked.split_once('/') {
        _ if !by_path.is_empty() && asked.contains(['/', '.']) => {
            return Ok([("path", by_path)].into());
        }
        Some((folder, name)) => (Some(folder.parse().unwrap_or(Namespace::Other)), name),
        None => (None, asked),
    };
    let mut all = BTreeMap::new();
    let maps = view.loaded.maps_named(&Name::from(name));
    if only.is_none_or(|only| only == Namespace::Maps) && maps.iter().any(|it| it.is_map()) {
        return Ok([("map", first_is_taken(maps))].into());
    }
    if name.len() > 8 {
        return Ok([("path", by_path)].into());
    }
    let name = ShortName::new(name);
    let mut namespaces = Vec::from_iter(only);
    for lump in view.loaded.named(name).filter(|_| only.is_none()) {
        namespaces.extend(view.namespaces_of(lump)?.first());
    }
    for namespace in namespaces {
        let rivals = view.loaded.named(name).filter(|lump| lump.visible().answers(namespace));
        let mut answers = marked(rivals, &read_of(view, namespace, name));
        if namespace == Namespace::Sprites {
            mark_covered_sprite(view, name, &mut answers);
        }
        all.insert(namespace.as_str(), answers);
    }
    if only.is_none() {
        add_definitions(view, name, &mut all);
        let is_shut_in = |it: &LoadedLump<'_>| {
            it.visible().standing == Standing::Private && it.visible().name == name
        };
        all.insert(
            "skin",
            view.loaded.lumps().filter(is_shut_in).map(|it| (it.position(), false)).collect(),
        );
    }
    Ok(all)
}

/// Where a wall texture or flat is defined in a list, the lists compete with the pictures.
fn add_definitions(view: &View<'_>, name: ShortName, all: &mut BTreeMap<&'static str, Answers>) {
    let places = view.survey.textures_named.get(&name).map_or(&[][..], |places| places);
    let winners =
        [ReferenceKind::Texture, ReferenceKind::Flat].map(|kind| view.survey.texture(kind, name));
    for &place in places {
        let (texture, is_taken) = (&view.survey.textures[place], winners.contains(&Some(place)));
        let asked_as = match texture.kind {
            ReferenceKind::Texture | ReferenceKind::Surface => "texture",
            ReferenceKind::Flat => "flat",
            _ => continue,
        };
        if texture.relation != Relation::Uses {
            all.entry(asked_as).or_default().push((texture.lump, is_taken));
        } else if let Some(own) = all.values_mut().flatten().find(|(at, _)| *at == texture.lump) {
            own.1 = is_taken;
        }
    }
}
