//! Makes the cards of an archive and of those inside it.

use std::io;

use lumpkit_core::{
    Context, Finding, Namespace, Preview, Result, Role, ShortName, paths,
    text::{Printable, counted},
};
use lumpkit_dispatch::{Destination, Document, Entry, index::Links};

use crate::{Options, card::Card};

/// Draws a map, given the context of its marker.
pub type DrawMap = fn(&Context<'_>) -> Result<Preview>;

/// Draws the pictures that a text defines, given the global lump in whose language it is.
pub type DrawText = fn(ShortName, &[u8], &Context<'_>) -> Result<Vec<Preview>>;

pub(crate) struct Survey<'a> {
    pub(crate) site: &'a Destination,
    pub(crate) options: &'a Options,
    pub(crate) links: &'a Links,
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
            Ok(Shown::Previews(previews)) => {
                found.cards = self.cards_of(&card, entry, previews, &stem)?;
            }
            Err(error) => {
                found
                    .notes
                    .push(Finding::from(error.clone()).into_warning().with_help("it is not shown"));
                found.cards.push(Card { problem: Some(error.to_string()), ..card.clone() });
            }
        }
        if let Some(own) =
            found.cards.first_mut().filter(|it| !it.is_whole() && entry.map().is_none())
        {
            own.files = self.put_files(entry, &stem)?;
        }
        found.notes.extend(context.into_notes());
        found.notes = found.notes.into_iter().map(|note| note.within(card.path())).collect();
        Ok(found)
    }

    /// The lump's own card, and then one for each of its parts.
    fn cards_of(
        &self,
        plain: &Card,
        entry: Entry<'_>,
        previews: Vec<Preview>,
        stem: &str,
    ) -> Result<Vec<Card>> {
        // A PNG of the archive's own has the colours that it has.
        let lacks_palette =
            entry.codec().is_ok() && entry.context().find(Namespace::Global, "PLAYPAL").is_none();
        let mut cards = Vec::new();
        for (part, preview) in previews.into_iter().enumerate() {
            let card = plain.showing(preview, &format!("{stem}_{part}"), self.site, self.links)?;
            cards.push(Card { grey: card.grey && lacks_palette, ..card });
        }
        let parts = cards.iter().filter(|card| card.part.is_some()).count();
        if parts == cards.len() {
            cards.insert(0, plain.clone());
        }
        let own = &mut cards[0];
        if own.image.is_none() && own.audio.is_none() && own.text.is_empty() {
            own.excuse = Some(excuse(entry, parts));
        }
        Ok(cards)
    }

    /// Writes the lump, and all that it converts to. One that cannot be read has no files.
    fn put_files(&self, entry: Entry<'_>, stem: &str) -> Result<Vec<String>> {
        let Some(lump) = entry.read().ok().filter(|bytes| !bytes.is_empty()) else {
            return Ok(Vec::new());
        };
        let registry = entry.document().dispatcher().registry();
        let id = entry.format_id()?;
        let mut files = vec![(id, lump.to_vec())];
        for conversion in registry.conversions().filter(|it| it.from == id) {
            let converted = (conversion.convert)(&lump, &entry.context()).ok().flatten();
            files.extend(converted.map(|bytes| (conversion.to, bytes)));
        }
        let put = |(number, (id, bytes)): (usize, (&str, Vec<u8>))| {
            // The archive's own extension could make a web page of it.
            let extension = registry.get(id).map_or("lmp", |format| format.info().extension);
            let path = format!("files/{stem}_{number}.{extension}");
            self.site.put(&path, &bytes.into()).map(|()| path)
        };
        files.into_iter().enumerate().map(put).collect()
    }

    fn show(&self, entry: Entry<'_>, context: &Context<'_>) -> Result<Shown> {
        if entry.place().role == Role::MapMarker {
            let drawing = self.options.draw_map.map(|draw| draw(context)).transpose()?;
            return Ok(Shown::Previews(drawing.into_iter().collect()));
        }
        if let Some(inner) = entry.nested()? {
            return Ok(Shown::Archive(inner.into()));
        }
        let Some(format) = entry.format()? else { return Ok(Shown::Previews(Vec::new())) };
        Ok(Shown::Previews(match format.codec() {
            Some(codec) => codec.preview_lump(&entry.read()?, context)?,
            None if format.info().is_text => {
                let (text, language) = (entry.read()?, self.links.lists.get(&entry.address()));
                let draw = |(draw, &language): (DrawText, _)| draw(language, &text, context);
                let pictures = self.options.draw_text.zip(language).map(draw).transpose()?;
                [Preview::text(&text)].into_iter().chain(pictures.unwrap_or_default()).collect()
            }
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
    let (folder, name) = match entry.document().archive().capabilities().has_paths {
        true => paths::split_file_name(entry.name().as_bytes()),
        false => (&[][..], entry.name().as_bytes()),
    };
    let within = format!("{}/{}", route.names, Printable(folder)).trim_matches(['/', '\\']).into();
    let card = Card {
        lump: entry.address(),
        name: Printable(name).to_string(),
        within,
        ..Card::default()
    };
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

/// Why a lump has nothing to show.
fn excuse(entry: Entry<'_>, parts: usize) -> String {
    let format = entry.format().ok().flatten().map(|format| format.info());
    match format.map(|it| (it.description, it.default_namespace())) {
        _ if parts > 0 => {
            format!("It holds {}, each on a card of its own.", counted(parts, "part"))
        }
        _ if entry.map().is_some() => "This build of lumpkit does not draw maps.".into(),
        _ if entry.data().is_empty() => "It is empty.".into(),
        Some((description, Namespace::Music)) => {
            format!("{description}, which a browser cannot play.")
        }
        Some((description, _)) => format!("{description}, which a browser cannot show."),
        None => "lumpkit does not know its format.".into(),
    }
}
