//! Tells each card what it uses, whether anything uses it, and what `check` finds in it.

use std::collections::HashMap;

use lumpkit_core::{Term, text::Lines};
use lumpkit_dispatch::{
    Document, Problem,
    index::{Links, Spot},
};

use crate::card::{Card, Finding};

/// A loose file has none, and nor has an archive that an engine could not load.
pub(crate) fn links_of(document: &Document) -> Links {
    if document.is_loose() { Links::default() } else { document.links().unwrap_or_default() }
}

pub(crate) fn add_links_and_findings(cards: &mut [Card], document: &Document, links: &Links) {
    let mut numbers = HashMap::new();
    for (number, card) in cards.iter().enumerate() {
        numbers.entry(card.spot()).or_insert(number);
        // A map's file has no card, and stands for the first that it holds.
        for depth in 1..=card.lump.len() {
            numbers.entry(Spot { lump: card.lump[..depth].into(), part: None }).or_insert(number);
        }
    }
    let number_of = |spot: &Spot| {
        numbers.get(spot).or_else(|| numbers.get(&Spot { part: None, ..spot.clone() })).copied()
    };
    let pairs = links.uses.iter().filter_map(|(user, used)| number_of(user).zip(number_of(used)));
    pairs.filter(|(user, used)| user != used).for_each(|(user, used)| cards[user].uses.push(used));
    links.unused.iter().filter_map(number_of).for_each(|number| cards[number].unused = true);

    let dispatcher = document.dispatcher();
    let (earlier_notes, mut lines) = (dispatcher.take_notes(), HashMap::new());
    document.check(&mut |Problem { entry, finding, .. }| {
        let Some((entry, number)) = entry.and_then(|it| Some((it, number_of(&Spot::of(it))?)))
        else {
            return;
        };
        let line = finding.span.as_ref().map(|span| {
            let read = || Lines::of(&entry.read().unwrap_or_default());
            lines.entry(entry.address()).or_insert_with(read).number(span.start)
        });
        let is_in_map = entry.map().is_some_and(|map| map.lumps.start != entry.index());
        let finding =
            if is_in_map { finding.clone().within(entry.name()) } else { finding.clone() };
        let (severity, message) =
            (finding.severity.to_string(), finding.clone().worded(&as_typed).to_string());
        cards[number].findings.push(Finding { severity, code: finding.code, message, line });
    });
    // What `check` says of its own work is not about the gallery.
    dispatcher.take_notes();
    earlier_notes.into_iter().for_each(|note| dispatcher.note(note));
}

/// A reader who follows a finding's advice does so on the command line.
fn as_typed(term: Term) -> String {
    match term {
        Term::Option(name) => format!("--{}", name.replace('_', "-")),
        Term::Command(name) => format!("`lumpkit {name}`"),
    }
}
