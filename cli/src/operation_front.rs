//! Runs an operation from the command line, and delivers its outcome.

mod arguments;

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
pub(crate) use arguments::{INPUT, definitions, named_in};
use clap::{ArgMatches, FromArgMatches};
use lumpkit_core::{ErrorKind, json::Json};
use lumpkit_dispatch::{
    Staged,
    operation::{Command, Effect, Outcome, Product, Remark},
};

use crate::{
    app::App,
    args::{Loading, Surroundings},
    saving::{InPlace, NewArchive, Saved, Writing, write_files},
    table, wildcards,
};

pub(crate) fn run(app: &mut App, command: &Command, matches: &ArgMatches) -> Result<()> {
    let info = command.info();
    if info.uses_load_order {
        Loading::from_arg_matches(matches)?.load(app)?;
    }
    if info.uses_base {
        Surroundings::from_arg_matches(matches)?.load(app)?;
    }
    let paths = Vec::from_iter(matches.get_many(INPUT).into_iter().flatten().cloned());
    let output = matches.try_get_one::<PathBuf>(arguments::OUTPUT).ok().flatten();
    let output = output.map(PathBuf::as_path);
    let paths = wildcards::expand(&paths)?;
    let options = arguments::options(info.parameters, matches)?;
    let mut outcome = app.watch(|| {
        let inputs = paths.iter().map(|path| app.dispatcher.open_file_or_folder(path));
        command.invoke(inputs.collect::<Result<_, _>>()?, options, Path::new(""), output)
    })?;

    let is_edit = outcome.edited.is_some();
    // The report comes last, so that it tells only of what is saved.
    let saved = save(app, info.effect, &mut outcome, matches, output)?;
    match &outcome.shortfall {
        Some(error) if error.kind() != ErrorKind::Unsupported => app.mark_failure(),
        _ if outcome.has_findings => app.mark_findings(),
        _ => {}
    }
    let as_json = matches.try_get_one(arguments::JSON).ok().flatten() == Some(&true);
    if as_json || (matches!(info.effect, Effect::Reports | Effect::MayEdit) && !is_edit) {
        return report(app, outcome, as_json).map(|()| saved.report(app));
    }
    outcome.remarks.into_iter().try_for_each(|remark| show(app, remark, &saved))?;
    saved.report(app);
    Ok(())
}

fn save(
    app: &mut App,
    effect: Effect,
    outcome: &mut Outcome,
    matches: &ArgMatches,
    output: Option<&Path>,
) -> Result<Saved> {
    let output = || output.context("this command has nowhere to write");
    match (outcome.edited.take(), outcome.product.take()) {
        (Some(edited), _) if effect != Effect::Derives => {
            InPlace::from_arg_matches(matches)?.write(app, edited)
        }
        (Some(derived), _) => NewArchive::from_arg_matches(matches)?.write(app, derived),
        (_, Some(Product::Archive(made))) => {
            NewArchive::from_arg_matches(matches)?.write(app, *made)
        }
        (_, Some(Product::File(bytes))) => {
            Staged::bytes(output()?, &bytes)?.commit()?;
            Ok(Saved::Written(format!("wrote {}", output()?.display())))
        }
        (_, Some(Product::Folder(folder))) => Ok(folder.commit().map(|()| Saved::Quietly)?),
        (None, None) if !outcome.files.is_empty() => {
            write_files(&outcome.files, &Writing::from_arg_matches(matches)?)
        }
        (None, None) if effect == Effect::MayEdit && output().is_ok() => {
            bail!("nothing is changed, so there is nothing to write")
        }
        (None, None) => Ok(Saved::Quietly),
    }
}

fn report(app: &mut App, outcome: Outcome, as_json: bool) -> Result<()> {
    let is_data = |remark: &Remark| !matches!(remark, Remark::Finding(_) | Remark::Status(_));
    let shows_itself = !as_json && outcome.remarks.iter().any(is_data);
    for remark in outcome.remarks.into_iter().filter(|remark| shows_itself || !is_data(remark)) {
        show(app, remark, &Saved::Quietly)?;
    }
    app.pass_on_notes();
    match outcome.value {
        _ if shows_itself => Ok(()),
        Json::Array(rows) if as_json => rows.iter().try_for_each(|row| app.json(row)),
        value if as_json => app.json(&value),
        value => Ok(table::value(&mut app.out, 0, &value)?),
    }
}

fn show(app: &mut App, remark: Remark, saved: &Saved) -> Result<()> {
    app.pass_on_notes();
    match remark {
        Remark::Line(line) => app.line(line)?,
        Remark::Table { indent, rows } => table::columns(&mut app.out, indent, rows)?,
        Remark::Bytes(bytes) => app.out.write_all(&bytes)?,
        Remark::Done(done) => saved.say_done(app, done),
        Remark::Status(status) => app.say(status),
        Remark::Finding(finding) => app.tell(&finding),
        _ => {}
    }
    Ok(())
}
