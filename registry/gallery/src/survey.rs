//! Makes the cards of an archive and of those inside it.

use std::io;

use lumpkit_core::{Context, Finding, Namespace, Preview, Result, Role};
use lumpkit_dispatch::{Destination, Document, Entry};

use crate::card::Card;

/// Draws a map, given the context of its marker.
pub type DrawMap = fn(&Context<'_>) -> Result<Preview>;

pub(crate) struct Survey<'a> {
    pub(crate) site: &'a Destination,
    pub(crate) draw_map: Option<DrawMap>,
}

/// In the archive's order, whichever thread found them.
#[derive(Default)]
pub(crate) struct Found {
    pub(crate) cards: Vec<Card>,
    pub(crate) notes: Vec<Finding>,
}

/// Where an archive lies in the outermost one.
#[derive(Default)]
struct Route {
    names: String,
    /// Files are named by these, so that no name from the archive becomes a path.
    indices: String,
}

enum Shown {
    Previews(Vec<Preview>),
    Archive(Box<Document>),
}

impl Survey<'_> {
    pub(crate) fn outermost(&self, document: &Document) -> Result<Found> {
        self.archive(document, &Route::default())
    }

    fn archive(&self, document: &Document, route: &Route) -> Result<Found> {
        let mut all = Found::default();
        for found in document.map_entries(|entry| self.lump(entry, route)) {
            let found = found?;
            all.cards.extend(found.cards);
            all.notes.extend(found.notes);
        }
        let mut said_once = document.scope().notes();
        said_once.sort_by(|one, other| one.message.cmp(&other.message));
        all.notes.extend(said_once);
        Ok(all)
    }

    fn lump(&self, entry: Entry<'_>, route: &Route) -> Result<Found> {
        let Some(card) = plain_card(entry, route) else { return Ok(Found::default()) };
        let (context, stem) = (entry.context(), format!("{}{}", route.indices, entry.index()));
        let mut found = Found::default();
        match self.show(entry, &context) {
            Ok(Shown::Archive(inner)) => {
                return self.archive(&inner, &Route { names: card.path(), indices: stem + "-" });
            }
            Ok(Shown::Previews(previews)) if previews.is_empty() => found.cards.push(card.clone()),
            Ok(Shown::Previews(previews)) => {
                for (part, preview) in previews.into_iter().enumerate() {
                    found.cards.push(card.showing(
                        preview,
                        &format!("{stem}_{part}"),
                        self.site,
                    )?);
                }
            }
            Err(error) => {
                found
                    .notes
                    .push(Finding::from(error.clone()).into_warning().with_help("it is not shown"));
                found.cards.push(Card { problem: Some(error.to_string()), ..card.clone() });
            }
        }
        found.notes.extend(context.into_notes());
        found.notes = found.notes.into_iter().map(|note| note.within(card.path())).collect();
        Ok(found)
    }

    fn show(&self, entry: Entry<'_>, context: &Context<'_>) -> Result<Shown> {
        if entry.place().role == Role::MapMarker {
            let drawing = self.draw_map.map(|draw| draw(context)).transpose()?;
            return Ok(Shown::Previews(drawing.into_iter().collect()));
        }
        if let Some(inner) = entry.nested()? {
            return Ok(Shown::Archive(inner.into()));
        }
        let Some(format) = entry.format()? else { return Ok(Shown::Previews(Vec::new())) };
        Ok(Shown::Previews(match format.codec() {
            Some(codec) => codec.preview_lump(&entry.read()?, context)?,
            None if format.info().is_text => vec![Preview::text(entry.read()?)],
            None => {
                let preview = Preview::file(format.info().extension, entry.data().clone());
                // A damaged entry must fail here, where it costs only its own card.
                if preview.media.is_some() && entry.data().is_packed() {
                    entry.data().copy_to(&mut io::sink())?;
                }
                vec![preview]
            }
        }))
    }
}

/// A card with nothing to show yet. Markers have none, and a map has one for all its lumps.
fn plain_card(entry: Entry<'_>, route: &Route) -> Option<Card> {
    let card =
        Card { name: entry.name().to_string(), within: route.names.clone(), ..Card::default() };
    match (entry.place().role, entry.map()) {
        (Role::MapMarker, Some(map)) => {
            let lumps = &entry.document().archive().lumps[map.lumps.clone()];
            let size = Some(lumps.iter().map(|lump| lump.data.len()).sum());
            Some(Card { format: "map", namespace: Namespace::Maps.as_str(), size, ..card })
        }
        (Role::Content, None) => Some(Card {
            format: entry.format_id().unwrap_or("unknown"),
            namespace: entry.folder_namespace().unwrap_or(entry.place().namespace).as_str(),
            caption: caption(entry).unwrap_or_default(),
            size: Some(entry.data().len()),
            ..card
        }),
        _ => None,
    }
}

fn caption(entry: Entry<'_>) -> Option<String> {
    entry.format().ok()??.format().caption(entry.data())
}
