//! Selectors: the way that users name lumps.

mod names;

use std::ops::Range;

use lumpkit_core::{
    Error, Namespace, Result, Role,
    load::{Setup, Standing},
    text::{Printable, nearest},
};
pub(crate) use names::{Key, Names, SharedNames};
use wildmatch::WildMatch;

use crate::{Document, Entry};

/// How many matches an ambiguous selector's message lists.
const LISTED: usize = 12;

/// What a selector matched: one lump, or all the lumps of a map.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Match {
    /// The [route](Document::follow) to the archive that holds them. Empty for the outermost.
    pub route: Vec<usize>,
    /// Their indices in that archive.
    pub lumps: Range<usize>,
}

impl Document {
    /// Everything that a selector matches, in order.
    ///
    /// Selectors ignore letter case, and only `*` and `?` are wild.
    ///
    /// | Selector | Matches |
    /// |---|---|
    /// | `DS*` | lumps by name, and PK3 entries by path, file name or lump name |
    /// | `sprites/TROO*` | the same in one namespace |
    /// | `MAP01` | a whole map |
    /// | `MAP01/THINGS` | a lump of a map |
    /// | `maps/MAP01.wad/THINGS` | a lump of a nested archive |
    /// | `@12` | the lump at an index, from 0 |
    /// | `TITLEPIC@2` | the second match |
    pub fn select(&self, selector: &str) -> Result<Vec<Match>> {
        let here = |lumps| Match { route: Vec::new(), lumps };
        let selector = selector.strip_prefix("./").unwrap_or(selector);
        if let Some(("", index)) = split_number(selector) {
            let exists = index < self.archive().lumps.len();
            return Ok(exists.then(|| here(index..index + 1)).into_iter().collect());
        }
        let mut found: Vec<_> = self.named(selector)?.into_iter().map(here).collect();
        if found.is_empty() {
            found = self.select_inside(selector)?;
        }
        if let (true, Some((rest, ordinal))) = (found.is_empty(), split_number(selector)) {
            let mut all = self.select(rest)?.into_iter();
            found.extend(ordinal.checked_sub(1).and_then(|skipped| all.nth(skipped)));
        }
        Ok(found)
    }

    /// Everything that the selectors match, in order and once. Each must match something.
    pub fn select_all(&self, selectors: &[impl AsRef<str>]) -> Result<Vec<Match>> {
        let mut all = Vec::new();
        for selector in selectors.iter().map(AsRef::as_ref) {
            let found = self.select(selector)?;
            if found.is_empty() {
                return Err(self.no_match(selector).within(self.label()));
            }
            all.extend(found);
        }
        let position = |found: &Match| [&found.route[..], &[found.lumps.start]].concat();
        all.sort_by_cached_key(|found| (position(found), std::cmp::Reverse(found.lumps.end)));
        all.dedup_by(|later, kept| later.route == kept.route && later.lumps.end <= kept.lumps.end);
        Ok(all)
    }

    /// The one lump or map that a selector matches. Several are listed in the error.
    pub fn select_one(&self, selector: &str) -> Result<Match> {
        let mut found = self.select_all(&[selector])?;
        match found.len() {
            1 => Ok(found.remove(0)),
            _ => Err(self.ambiguous(selector, &found)?),
        }
    }

    /// The one lump that a selector matches, as a route and an index.
    pub fn select_lump(&self, selector: &str) -> Result<(Vec<usize>, usize)> {
        let Match { route, lumps } = self.select_one(selector)?;
        if lumps.len() == 1 {
            return Ok((route, lumps.start));
        }
        let single = |index| Match { route: route.clone(), lumps: index..index + 1 };
        Err(self.ambiguous(selector, &lumps.map(single).collect::<Vec<_>>())?)
    }

    fn no_match(&self, selector: &str) -> Error {
        let error = Error::not_found(format_args!("no lump matches `{}`", Printable(selector)));
        let as_sprite = (selector.len() == 4).then(|| format!("sprites/{selector}*"));
        let with_slashes = selector.contains('\\').then(|| selector.replace('\\', "/"));
        let mut respelt = with_slashes.into_iter().chain(as_sprite);
        if let Some(other) = respelt.find(|it| self.select(it).is_ok_and(|it| !it.is_empty())) {
            return error.advise(format_args!("did you mean `{}`?", Printable(&other)));
        }
        let holds_it = |entry: &Entry<'_>| {
            let inner = entry.nested().ok().flatten();
            inner.is_some_and(|it| it.select(selector).is_ok_and(|found| !found.is_empty()))
        };
        let visible = self.visible(&Setup::showing_all());
        let embedded = visible.iter().filter(|it| it.standing == Standing::Embedded);
        if let Some(wad) = embedded.map(|it| self.entry(it.index)).rfind(holds_it) {
            return error.advise(format_args!("did you mean `{wad}/{}`?", Printable(selector)));
        }
        let names = self.entries().filter_map(|entry| str::from_utf8(entry.name().stem()).ok());
        match nearest(selector, names.filter(|name| nearest(selector, [*name]).is_some())) {
            Some(near) => error.advise(format_args!("did you mean `{}`?", Printable(near))),
            None => error,
        }
    }

    fn ambiguous(&self, selector: &str, found: &[Match]) -> Result<Error> {
        let mut names = Vec::new();
        for Match { route, lumps } in found.iter().take(LISTED) {
            let inner = self.follow(route)?;
            let outer: String = route.iter().map(|index| format!("@{index}/")).collect();
            names.push(format!("{outer}@{} {}", lumps.start, inner.entry(lumps.start)));
        }
        names.extend((found.len() > LISTED).then(|| format!("and {} more", found.len() - LISTED)));
        let (selector, count, names) = (Printable(selector), found.len(), names.join(", "));
        let error = Error::invalid(format_args!("`{selector}` matches {count} lumps: {names}"));
        Ok(error.advise("choose one by its @index").within(self.label()))
    }

    fn named(&self, selector: &str) -> Result<Vec<Range<usize>>> {
        let pattern = Pattern::new(selector);
        let mut found: Vec<Range<usize>> = Vec::new();
        let likely = Key::of_name(selector).and_then(|keys| self.names().find(self, &keys));
        let indices = likely.unwrap_or_else(|| (0..self.archive().lumps.len()).collect());
        for entry in indices.into_iter().map(|index| self.entry(index)) {
            let is_covered = found.last().is_some_and(|last| last.contains(&entry.index()));
            if !is_covered && pattern.matches(entry).map_err(|error| entry.locate(error))? {
                found.push(extent(entry));
            }
        }
        Ok(found)
    }

    /// Reads a selector as a map or nested archive, a slash, and something inside that.
    fn select_inside(&self, selector: &str) -> Result<Vec<Match>> {
        for (slash, _) in selector.match_indices('/') {
            let (outer, inner) = (&selector[..slash], &selector[slash + 1..]);
            let (pattern, mut found) = (Pattern::new(inner), Vec::new());
            for holder in self.holders(outer)? {
                if holder.place().role == Role::MapMarker {
                    let lumps = extent(holder).skip(1).filter(|&at| pattern.names(self.entry(at)));
                    found.extend(lumps.map(|at| Match { route: Vec::new(), lumps: at..at + 1 }));
                } else if let Some(nested) =
                    holder.nested().map_err(|error| holder.locate(error))?
                {
                    for mut inside in nested.select(inner)? {
                        inside.route.insert(0, holder.index());
                        found.push(inside);
                    }
                }
            }
            if !found.is_empty() {
                return Ok(found);
            }
        }
        Ok(Vec::new())
    }

    fn holders(&self, selector: &str) -> Result<Vec<Entry<'_>>> {
        let starts = |selector| -> Result<_> {
            Ok(self.named(selector)?.into_iter().map(|lumps| self.entry(lumps.start)))
        };
        Ok(match split_number(selector) {
            Some(("", index)) => {
                Vec::from_iter((index < self.archive().lumps.len()).then(|| self.entry(index)))
            }
            Some((rest, ordinal @ 1..)) => starts(rest)?.nth(ordinal - 1).into_iter().collect(),
            _ => starts(selector)?.collect(),
        })
    }
}

/// The lump, or the whole map that it begins.
pub(crate) fn extent(entry: Entry<'_>) -> Range<usize> {
    match entry.map() {
        Some(map) if map.lumps.start == entry.index() => map.lumps.clone(),
        _ => entry.index()..entry.index() + 1,
    }
}

impl Document {
    /// Each lump that is in no map, and each map's marker.
    pub(crate) fn units(&self) -> impl Iterator<Item = Entry<'_>> {
        self.entries()
            .filter(|entry| entry.map().is_none_or(|map| map.lumps.start == entry.index()))
    }
}

pub(crate) fn split_number(selector: &str) -> Option<(&str, usize)> {
    let (rest, number) = selector.rsplit_once('@')?;
    Some((rest, number.parse().ok()?))
}

struct Pattern {
    whole: Glob,
    /// What follows a leading namespace.
    within: Option<(Namespace, Glob)>,
}

/// A pattern in lower case.
enum Glob {
    /// The usual case, which needs no copy of each name.
    Plain(String),
    Wild(WildMatch),
}

impl Glob {
    fn new(pattern: &str) -> Self {
        match pattern.is_ascii() && !pattern.contains(['*', '?']) {
            true => Self::Plain(pattern.into()),
            false => Self::Wild(WildMatch::new(pattern)),
        }
    }

    fn matches(&self, name: &[u8]) -> bool {
        match self {
            Self::Plain(plain) => name.eq_ignore_ascii_case(plain.as_bytes()),
            Self::Wild(wild) => wild.matches(&String::from_utf8_lossy(name).to_lowercase()),
        }
    }
}

impl Pattern {
    fn new(selector: &str) -> Self {
        // A trailing slash means the folder and all that is in it.
        let selector = selector.to_lowercase() + if selector.ends_with('/') { "*" } else { "" };
        let within = selector
            .split_once('/')
            .and_then(|(namespace, rest)| Some((namespace.parse().ok()?, Glob::new(rest))));
        Self { whole: Glob::new(&selector), within }
    }

    fn names(&self, entry: Entry<'_>) -> bool {
        is_called(entry, &self.whole)
    }

    fn matches(&self, entry: Entry<'_>) -> Result<bool> {
        if self.names(entry) {
            return Ok(true);
        }
        let Some((namespace, name)) = &self.within else { return Ok(false) };
        let place = entry.place();
        if place.role == Role::Marker || !is_called(entry, name) {
            return Ok(false);
        }
        if place.map.is_some() {
            return Ok(*namespace == Namespace::Maps && place.role == Role::MapMarker);
        }
        // A WAD keeps sounds global, and they are still `sounds/` in an extracted folder.
        Ok(place.namespace == *namespace
            || (!entry.has_path() && entry.folder_namespace()? == *namespace))
    }
}

fn is_called(entry: Entry<'_>, pattern: &Glob) -> bool {
    let fits = |name: &[u8]| pattern.matches(name);
    if fits(entry.name().as_bytes()) {
        return true;
    }
    let is_spelt_otherwise = entry.name().as_bytes().contains(&b'\\')
        || !entry.document().outline().top_folder.as_bytes().is_empty();
    let path = is_spelt_otherwise.then(|| entry.path()).flatten();
    if path.as_ref().is_some_and(|path| fits(path.as_bytes())) {
        return true;
    }
    let name = path.as_ref().unwrap_or(entry.name());
    let file_name = name.as_bytes().rsplit(|&byte| byte == b'/').next().unwrap_or_default();
    entry.has_path()
        && entry.place().role == Role::Content
        && (fits(file_name)
            || fits(name.stem())
            || (file_name.contains(&b'^') && fits(name.to_lump_name().as_bytes())))
}
