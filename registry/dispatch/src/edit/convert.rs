//! The `convert` command: lumps from one format to another, in place.

use std::collections::BTreeSet;

use lumpkit_core::{
    Error, Finding, Handler, Name, Registry, Result, paths,
    text::{Printable, counted},
};
use serde::{Deserialize, Serialize};

use super::rename::Move;
use crate::{
    Document, Entry,
    loading::Stack,
    operation::{Call, Effect, Form, Operation, OperationInfo, Parameter, Remark},
};

pub(crate) struct Convert;

const PARAMETERS: &[Parameter] = &[
    Parameter::text(
        "lumps",
        "SELECTOR",
        "The lumps; those that have no conversion are passed over",
    )
    .list()
    .required()
    .with_form(Form::Positional),
    Parameter::text("to", "FORMAT", "png, picture, flat, wav, dmx, midi or mus").required(),
];

#[derive(Deserialize)]
pub(crate) struct Options {
    lumps: Vec<String>,
    to: String,
}

#[derive(Serialize)]
pub(crate) struct Row {
    archive: String,
    /// As it is afterwards.
    name: String,
    from: &'static str,
    to: &'static str,
}

impl Operation for Convert {
    type Options = Options;
    type Output = Vec<Row>;

    fn info(&self) -> OperationInfo {
        OperationInfo::new(
            "convert",
            "Change the format of lumps: pictures and PNG, DMX and WAV, MUS and MIDI",
            "lumpkit convert mod.pk3 'sprites/*' --to png --palette doom2.wad",
        )
        .with_parameters(PARAMETERS)
        .with_effect(Effect::Edits)
        .using_base()
    }

    fn run(&self, call: &mut Call<'_>, options: Options) -> Result<Vec<Row>> {
        let before = call.input().clone();
        let to = target(before.dispatcher.registry(), options.to.trim())?;
        let done = call.input_mut().change_each(&options.lumps, |entry| convert(entry, to))?;
        let (mut rows, mut moves, mut paths) = (Vec::new(), Vec::new(), Vec::new());
        for Converted { row, renamed, notes } in done {
            before.dispatcher.note_all(notes);
            rows.push(row);
            if let Some((old, new)) = renamed {
                paths.push(old);
                moves.push(new);
            }
        }
        if rows.is_empty() {
            ensure_some_are(to, &before, &options.lumps)?;
        }
        let stack = Stack::of(&before);
        // MODELDEF gives a folder and a file's name apart.
        let is_named = |path: &Name| {
            let spellings = [path.as_bytes(), paths::split_file_name(path.as_bytes()).1];
            spellings.iter().any(|spelling| stack.mentions(spelling).unwrap_or(true))
        };
        match paths.iter().any(is_named) {
            true => call.input_mut().move_with_uses(moves)?,
            false => call.input_mut().apply_moves(&moves, true)?,
        }
        let (count, id) = (counted(rows.len(), "lump"), to.info().id);
        call.show(Remark::Done(format!("converted {count} to {id}")));
        Ok(rows)
    }
}

/// The format that something converts to, by its id or else by an extension of its own.
fn target<'r>(registry: &'r Registry, name: &str) -> Result<&'r Handler> {
    let ids: BTreeSet<_> = registry.conversions().map(|it| it.to).collect();
    let is_it = |format: &&Handler| {
        let (id, extension) = (format.info().id, format.info().extension);
        let is_extension = extension != "lmp" && name.eq_ignore_ascii_case(extension);
        ids.contains(id) && (name.eq_ignore_ascii_case(id) || is_extension)
    };
    registry.handlers().find(is_it).ok_or_else(|| {
        Error::invalid(format_args!("nothing converts to `{}`", Printable(name)))
            .advise(format_args!("choose one of {}", Vec::from_iter(ids).join(", ")))
    })
}

struct Converted {
    row: Row,
    /// Its path without a top folder or filter, and the move that changes its extension.
    renamed: Option<(Name, Move)>,
    notes: Vec<Finding>,
}

fn convert(entry: Entry<'_>, to: &Handler) -> Result<Option<(Vec<u8>, Converted)>> {
    let (document, context) = (entry.document(), entry.context());
    let (from, info) = (entry.format_id()?, to.info());
    let Some(conversion) = document.dispatcher.registry().conversion(from, info.id) else {
        return Ok(None);
    };
    let Some(bytes) = (conversion.convert)(&entry.read()?, &context)? else { return Ok(None) };

    let old_extension = entry.name().extension().filter(|_| entry.has_path());
    let name = old_extension.map_or_else(
        || entry.name().clone(),
        |old| {
            let path = entry.name().as_bytes();
            [&path[..path.len() - old.len()], info.extension.as_bytes()].concat().into()
        },
    );
    let row = Row { archive: document.label().into(), name: name.to_string(), from, to: info.id };
    let renamed = entry.path().filter(|_| !entry.name().is(&name)).map(|path| {
        let route = document.nesting.route().into();
        (paths::split_filter(path.as_bytes()).1.into(), Move { route, index: entry.index(), name })
    });
    let notes = context.into_notes().into_iter().map(|note| note.within(entry)).collect();
    Ok(Some((bytes, Converted { row, renamed, notes })))
}

/// A second run has nothing to do, and that is no mistake. Selecting the wrong lumps is.
fn ensure_some_are(format: &Handler, document: &Document, selectors: &[String]) -> Result<()> {
    let id = format.info().id;
    for found in document.select_all(selectors)? {
        if document.follow(&found.route)?.entry(found.lumps.start).format_id()? == id {
            return Ok(());
        }
    }
    Err(Error::not_found(format_args!("none of these lumps can become `{id}` where it is"))
        .suggest("{command list} shows their formats and namespaces")
        .within(document.label()))
}
