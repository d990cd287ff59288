//! Checks a lump among the others that an engine would load with it.

use std::{collections::HashMap, ptr, sync::Arc};

use indexmap::IndexMap;
use lumpkit_core::{Context, Finding, Result, ShortName};
use lumpkit_lexer::Game;

use crate::{Engine, Problem, TerrainSources, load, load_order, origin::NamedText};

/// The findings of each TERRAIN lump in a scope. Each depends on all the others, so they are
/// found together.
struct Survey {
    findings: Vec<Vec<Finding>>,
    /// From a lump's address, which tells it from others of its name, to its place in `findings`.
    places: HashMap<usize, usize>,
}

pub(crate) fn lump(bytes: &[u8], context: &Context<'_>) -> Result<Vec<Finding>> {
    if let Some((archive, _, index)) = context.in_archive() {
        let survey = context.cached(|| survey(None, context))?;
        if let Some(&place) = survey.places.get(&ptr::from_ref(&archive.lumps[index]).addr()) {
            return Ok(survey.findings[place].clone());
        }
    }
    Ok(survey(Some(bytes), context)?.findings.pop().unwrap_or_default())
}

fn survey(loose: Option<&[u8]>, context: &Context<'_>) -> Result<Survey> {
    let lumps: Vec<_> = context.loaded_lumps().collect();
    let mut sources = TerrainSources::new(*context.limits());
    sources.add_lumps("", &lumps)?;
    if let Some(bytes) = loose {
        let stem = context.file().and_then(|path| path.file_stem()).unwrap_or_default();
        sources.add_terrain(
            NamedText::new("", bytes),
            ShortName::new(stem.as_encoded_bytes()),
            None,
        );
    }
    // Other formats have other engines, so an unknown one does not stop the check.
    let chosen = context.option("engine").map(str::parse::<Engine>).transpose();
    let engine = chosen.clone().ok().flatten().unwrap_or_else(|| sources.engine());
    let unknown = chosen
        .err()
        .map(|error| Finding::warning(error).with_help(format_args!("checked for {engine}")));

    let mut findings = vec![Vec::from_iter(unknown); sources.lumps.len()];
    let places: HashMap<_, _> =
        sources.lumps.iter().map(|lump| address(&lump.text.bytes)).zip(0..).collect();
    for problem in problems(&sources, engine, Game::chosen(context)?) {
        // DECALDEF and DECORATE have no codec, so the last TERRAIN speaks for them.
        let place = places.get(&address(&problem.text)).copied();
        let finding = if place.is_some() { problem.finding } else { problem.located() };
        if let Some(list) = findings.get_mut(place.unwrap_or(sources.lumps.len().saturating_sub(1)))
        {
            list.push(finding);
        }
    }
    for list in &mut findings {
        list.sort_by_key(|finding| finding.span.as_ref().map_or(usize::MAX, |span| span.start));
    }
    let terrains = lumps.iter().filter(|lump| load_order::is_terrain(lump.visible()));
    Ok(Survey {
        findings,
        places: terrains.map(|lump| ptr::from_ref(lump.lump()).addr()).zip(0..).collect(),
    })
}

/// The problems in one game, or else in each game that the lumps mention, once each.
fn problems(
    sources: &TerrainSources,
    engine: Engine,
    chosen: Option<Game>,
) -> impl Iterator<Item = Problem> {
    let mut games = chosen.map_or_else(|| sources.games(), |game| vec![game]);
    if games.is_empty() {
        games.push(Game::Doom);
    }
    let any_game = if chosen.is_some() { &games } else { Game::ALL };
    let mut distinct = IndexMap::new();
    for problem in
        games.iter().flat_map(|&game| load::load(sources, engine, game, any_game).problems)
    {
        let Finding { span, message, severity, .. } = problem.finding.clone();
        let known = distinct.entry((address(&problem.text), span, message)).or_insert(problem);
        known.finding.severity = known.finding.severity.max(severity);
    }
    distinct.into_values()
}

fn address(text: &Arc<[u8]>) -> usize {
    Arc::as_ptr(text).addr()
}
