//! Puts two archives of one kind together, the later one's lumps winning.

use std::{
    collections::{BTreeMap, HashMap},
    fmt,
};

use lumpkit_core::{
    Archive, Finding, Handler, Lump, Name, Namespace, Result, ResultExt, Role, ShortName, Stage,
    load::Setup, paths,
};

use super::{combine::combine, sprites};
use crate::{
    Dispatcher, Document, Entry, document::same_lumps, entry::contested_name, loading::Stack,
    select::extent,
};

/// Something of an earlier archive that a later one replaces.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Override {
    /// The label of the later archive.
    pub archive: String,
    /// The lump or map that is overridden.
    pub name: String,
    /// The part of the lump, where the two were combined.
    pub part: Option<String>,
}

impl fmt::Display for Override {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} overrides {}", self.archive, self.name)?;
        self.part.iter().try_for_each(|part| write!(f, ": {part}"))
    }
}

/// Where a flat or texture goes that replaces another. It decides what an animation runs through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    /// In the earlier one's place.
    InPlace,
    /// After all the earlier archive's, as an engine would have loaded it.
    AsLoaded,
}

/// `stack` is all that is being merged, whose scripts may ask for a lump that is hidden.
pub(crate) fn merge_pair(
    earlier: &Document,
    later: &Document,
    order: Order,
    stack: &Stack,
) -> Result<(Archive, Vec<Override>)> {
    let mut merger = Merger::new(earlier, later, order, stack);
    let mut units: Vec<_> = later.units().collect();
    // In a PK3, the order that counts is that of the paths.
    units.sort_by_cached_key(|entry| entry.has_path().then(|| paths::fold(entry.name())));
    for entry in units {
        merger.take(entry).map_err(|error| entry.locate(error))?;
    }
    for (earlier, remains) in sprites::overridden(earlier, later) {
        merger.override_sprite(earlier, remains)?;
    }
    merger.finish()
}

/// What makes two lumps rivals.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Name(Namespace, ShortName),
    Path(Name),
}

impl Key {
    fn name_of(entry: Entry<'_>) -> Option<Self> {
        Some(match contested_name(entry)? {
            // Engines take no notice of a WAD's patch markers.
            (Namespace::Patches, name) if !entry.has_path() => Self::Name(Namespace::Global, name),
            (namespace, name) => Self::Name(namespace, name),
        })
    }
}

struct Merger<'d> {
    earlier: &'d Document,
    later: &'d Document,
    order: Order,
    stack: &'d Stack,
    /// The earlier archive's last lump or map for each key.
    rivals: HashMap<Key, Entry<'d>>,
    /// Its filtered files, by their paths inside the filter's folder.
    filtered: HashMap<Name, Vec<Entry<'d>>>,
    /// For a PK3, the last path in each folder under each name that engines read cumulatively.
    last_paths: HashMap<(Option<Name>, ShortName), Name>,
    /// What stands in place of an earlier lump or map, by its index.
    replacements: HashMap<usize, Vec<Lump>>,
    additions: BTreeMap<Namespace, Vec<Lump>>,
    /// Earlier and later lumps of one format, which its codec may be able to combine.
    pairs: Vec<(Entry<'d>, Entry<'d>, &'d Handler)>,
    overrides: Vec<Override>,
}

impl<'d> Merger<'d> {
    fn new(earlier: &'d Document, later: &'d Document, order: Order, stack: &'d Stack) -> Self {
        let mut merger = Self {
            earlier,
            later,
            order,
            stack,
            rivals: HashMap::new(),
            filtered: HashMap::new(),
            last_paths: HashMap::new(),
            replacements: HashMap::new(),
            additions: BTreeMap::new(),
            pairs: Vec::new(),
            overrides: Vec::new(),
        };
        for visible in earlier.visible(&Setup::showing_all()) {
            let entry = earlier.entry(visible.index);
            merger.rivals.extend(Key::name_of(entry).map(|key| (key, entry)));
            if let (Some(_), Some(path)) = (&visible.filter, &visible.path) {
                merger.filtered.entry(path.clone()).or_default().push(entry);
            }
            if entry.has_path() && merger.is_cumulative(entry) {
                merger.last_paths.insert((visible.filter, visible.name), entry.name().clone());
            }
        }
        let files = earlier.entries().filter(Entry::has_path);
        merger.rivals.extend(files.map(|entry| (Key::Path(paths::fold(entry.name())), entry)));
        merger
    }

    fn take(&mut self, entry: Entry<'d>) -> Result<()> {
        let carried = |lump: &Lump| match entry.has_path() {
            true => lump.clone(),
            false => Lump::new(lump.name.clone(), lump.data.clone()),
        };
        let mut lumps: Vec<_> =
            self.later.archive().lumps[extent(entry)].iter().map(carried).collect();
        if entry.place().role == Role::Marker {
            if !entry.data().is_empty() {
                let dropped = Finding::warning("this marker holds data, which is not merged");
                self.later.dispatcher.note(dropped.within(entry).within(self.later.label()));
            }
            return Ok(());
        }
        if self.is_cumulative(entry) {
            if entry.has_path() {
                lumps[0].name = self.path_after_the_last(entry);
            }
            self.add(entry, lumps);
            return Ok(());
        }
        // A file for all games hides those for some, which would otherwise be loaded after it.
        for hidden in self.filtered.remove(&paths::fold(entry.name())).unwrap_or_default() {
            self.report(hidden, None);
            self.replacements.entry(hidden.index()).or_default();
        }
        let by_path =
            entry.has_path().then(|| self.rivals.get(&Key::Path(paths::fold(entry.name()))));
        let by_name = Key::name_of(entry).and_then(|key| self.rivals.get(&key));
        match (by_path.flatten().copied(), by_name.copied()) {
            (Some(rival), _) => self.replace(rival, entry, lumps)?,
            (_, Some(rival)) if !self.is_worth_keeping(rival)? => {
                self.replace(rival, entry, lumps)?
            }
            (_, hidden) => {
                if let Some(hidden) = hidden.filter(|it| it.place().namespace != Namespace::Global)
                {
                    self.report(hidden, None);
                }
                self.add(entry, lumps);
            }
        }
        Ok(())
    }

    /// Whether an engine or a script reads every lump of its name.
    fn is_cumulative(&self, entry: Entry<'_>) -> bool {
        let place = entry.place();
        let is_global = place.namespace == Namespace::Global && place.map.is_none();
        entry.is_cumulative() || (is_global && self.stack.walks(place.name))
    }

    /// Whether a lump whose name a later one takes may still be asked for by its path.
    fn is_worth_keeping(&self, hidden: Entry<'_>) -> Result<bool> {
        let is_text =
            || Ok::<_, lumpkit_core::Error>(hidden.format()?.is_none_or(|it| it.info().is_text));
        Ok(hidden.has_path()
            && (match hidden.place().namespace {
                Namespace::Sprites => false,
                Namespace::Global => hidden.name().stem().len() > 8 || is_text()?,
                _ => true,
            } || self.stack.mentions(hidden.name())?))
    }

    fn add(&mut self, entry: Entry<'_>, lumps: Vec<Lump>) {
        let namespace = if entry.has_path() { Namespace::Global } else { entry.place().namespace };
        self.additions.entry(namespace).or_default().extend(lumps);
    }

    fn replace(&mut self, rival: Entry<'d>, entry: Entry<'d>, lumps: Vec<Lump>) -> Result<()> {
        let format =
            entry.format()?.filter(|_| entry.map().is_none() && contested_name(entry).is_some());
        let id = |format: Option<&Handler>| format.map(|format| format.info().id);
        let shared_format =
            format.filter(|_| rival.format().is_ok_and(|own| id(own) == id(format)));
        let is_same = match &lumps[..] {
            [lump] if extent(rival).len() == 1 => rival.data().same_bytes(&lump.data)?,
            _ => same_lumps(&self.earlier.archive().lumps[extent(rival)], &lumps)?,
        };
        let namespace = entry.place().namespace;
        match shared_format {
            Some(format)
                if format.codec().is_some()
                    && namespace == Namespace::Global
                    && (!is_same || format.info().stage == Stage::Amends) =>
            {
                self.pairs.push((rival, entry, format));
            }
            _ if is_same => {}
            _ => self.report(rival, None),
        }
        let replacement = self.replacements.entry(rival.index()).or_default();
        let is_ordered =
            matches!(namespace, Namespace::Flats | Namespace::Textures | Namespace::Sprites);
        match self.order {
            Order::AsLoaded if is_ordered => self.add(entry, lumps),
            _ => replacement.extend(lumps),
        }
        Ok(())
    }

    /// A PK3 keeps the picture, which may be no actor's. In a WAD, classic engines would stop at a
    /// frame that has two.
    fn override_sprite(&mut self, earlier: Entry<'d>, remains: Option<ShortName>) -> Result<()> {
        if self.replacements.contains_key(&earlier.index()) {
            return Ok(());
        }
        self.report(earlier, None);
        if !earlier.has_path() && !self.stack.mentions(earlier.name())? {
            let remains = remains.map(|name| Lump::new(name, earlier.data().clone()));
            self.replacements.insert(earlier.index(), remains.into_iter().collect());
        }
        Ok(())
    }

    fn report(&mut self, earlier: Entry<'_>, part: Option<String>) {
        self.overrides.push(Override {
            archive: self.later.label().into(),
            name: earlier.qualified_name(),
            part,
        });
    }

    /// A path that keeps a lump's name, and is loaded after all others of that name.
    fn path_after_the_last(&mut self, entry: Entry<'_>) -> Name {
        let own = paths::fold(entry.name());
        let filter = paths::split_filter(own.as_bytes()).0.map(Name::from);
        let last = self.last_paths.entry((filter, entry.place().name)).or_default();
        *last = if own > paths::fold(last) { entry.name().clone() } else { next_path(last) };
        last.clone()
    }

    fn finish(mut self) -> Result<(Archive, Vec<Override>)> {
        let mut archive = self.earlier.archive().clone();
        archive.lumps.clear();
        for entry in self.earlier.units() {
            let own = || self.earlier.archive().lumps[extent(entry)].to_vec();
            archive.lumps.extend(self.replacements.remove(&entry.index()).unwrap_or_else(own));
        }
        for (namespace, lumps) in std::mem::take(&mut self.additions) {
            append(&mut archive, namespace, lumps, &self.earlier.dispatcher)
                .within(self.later.label())?;
        }
        keep_plainer_markers(&mut archive, [self.earlier, self.later]);
        for (earlier, part) in combine(&mut archive, self.earlier, self.later, &self.pairs)? {
            self.report(earlier, part);
        }
        Ok((archive, self.overrides))
    }
}

/// Counts up in the extension, which is no part of a lump's name: `.txt`, `.txt2`, `.txt3`.
fn next_path(path: &Name) -> Name {
    match (path.extension(), path.as_bytes()) {
        (None, path) => [path, b".txt"].concat().into(),
        (_, [start @ .., digit @ b'0'..=b'8']) => [start, &[digit + 1]].concat().into(),
        (_, path @ [.., b'9']) => [path, b"1"].concat().into(),
        (_, path) => [path, b"2"].concat().into(),
    }
}

/// Of two spellings of a namespace's first or last marker, such as `FF_END` and `F_END`, every
/// engine knows the shorter.
fn keep_plainer_markers(archive: &mut Archive, inputs: [&Document; 2]) {
    let ends = |outline: &lumpkit_core::Outline| {
        let mut ends = HashMap::<_, [usize; 2]>::new();
        for (index, place) in
            outline.places.iter().enumerate().filter(|(_, it)| it.role == Role::Marker)
        {
            ends.entry(place.namespace).or_insert([index; 2])[1] = index;
        }
        ends
    };
    if archive.capabilities().has_paths {
        return;
    }
    let merged = ends(&archive.outline());
    for input in inputs {
        for (namespace, own) in ends(input.outline()) {
            for (&at, own) in merged.get(&namespace).into_iter().flatten().zip(own) {
                let (name, plainer) = (&mut archive.lumps[at].name, input.entry(own).name());
                if name.as_bytes().get(1..) == Some(plainer.as_bytes()) {
                    *name = plainer.clone();
                }
            }
        }
    }
}

/// Adds lumps at the end of a namespace, under the very names that they have.
fn append(
    archive: &mut Archive,
    namespace: Namespace,
    lumps: Vec<Lump>,
    dispatcher: &Dispatcher,
) -> Result<()> {
    const PLACEHOLDER: &str = "~MERGE~";
    let mut at = archive.lumps.len()..archive.lumps.len();
    if let Some(folder) = namespace.folder() {
        let placeholder = Lump::empty(format!("{folder}/{PLACEHOLDER}"));
        archive.container().admit(archive, vec![placeholder], dispatcher.limits())?;
        let found = archive.lumps.iter().rposition(|lump| lump.name.is(PLACEHOLDER));
        at = found.map_or(at, |index| index..index + 1);
    }
    archive.lumps.splice(at, lumps);
    Ok(())
}
