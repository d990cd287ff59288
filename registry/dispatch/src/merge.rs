//! Merges archives as an engine would load them, one after another.

mod combine;
mod sprites;

use std::collections::{BTreeMap, HashMap};

use lumpkit_core::{
    Archive, Container, Finding, Handler, Lump, Name, Namespace, Naming, Result, ResultExt, Role,
    ShortName, Stage,
};

use crate::{
    Dispatcher, Document, Entry, check::contested_name, document::same_lumps, folder::is_private,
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

impl Dispatcher {
    /// [Merges](Document::merge) archives in order into one of the given kind. `lossy` is as for
    /// [`Document::convert`].
    pub fn merge(
        &self,
        documents: Vec<Document>,
        container: &'static dyn Container,
        lossy: bool,
    ) -> Result<(Document, Vec<Override>)> {
        // WADs are merged as WADs, so that a PK3 of the result can go back to being one.
        let all_wads = documents
            .iter()
            .all(|document| document.archive().container().naming() == Naming::Short);
        let mut documents = documents.into_iter();
        let mut merged =
            documents.next().unwrap_or_else(|| self.document(Archive::new(container), ""));
        if !all_wads {
            merged.convert(container, lossy)?;
        }
        let mut overrides = Vec::new();
        for mut later in documents {
            later.convert(merged.archive().container(), lossy)?;
            overrides.extend(merged.merge(&later)?);
        }
        merged.convert(container, lossy)?;
        Ok((merged, overrides))
    }
}

impl Document {
    /// Takes in a later archive, so that this one alone has the effect of loading both.
    ///
    /// Later lumps win within a namespace, maps replace maps, and sprites replace by frame and
    /// rotation. Lumps whose codec can combine them are combined, and those that engines read
    /// cumulatively are all kept.
    pub fn merge(&mut self, later: &Document) -> Result<Vec<Override>> {
        let mut later = later.clone();
        later.convert(self.archive().container(), false)?;
        let mut merger = Merger::new(self, &later);
        let mut units: Vec<_> = later.units().filter(|entry| !is_private(entry.name())).collect();
        // In a PK3, the order that counts is that of the paths.
        units.sort_by_cached_key(|entry| {
            entry.has_path().then(|| entry.name().as_bytes().to_ascii_lowercase())
        });
        for entry in units {
            merger.take(entry)?;
        }
        for (earlier, remains) in sprites::overridden(self, &later) {
            merger.override_sprite(earlier, remains);
        }
        let (archive, overrides) = merger.finish()?;
        self.replace_archive(archive);
        Ok(overrides)
    }
}

/// What decides whether two lumps are rivals.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Name(Namespace, ShortName),
    Path(Vec<u8>),
}

struct Merger<'d> {
    earlier: &'d Document,
    later: &'d Document,
    /// The earlier archive's last lump or map for each key.
    rivals: HashMap<Key, Entry<'d>>,
    /// For a PK3, the last path under each name that engines read cumulatively.
    last_paths: HashMap<ShortName, Name>,
    /// What stands in place of an earlier lump or map, by its index.
    replacements: HashMap<usize, Vec<Lump>>,
    additions: BTreeMap<Namespace, Vec<Lump>>,
    /// Earlier and later lumps of one format, which its codec may be able to combine.
    pairs: Vec<(Entry<'d>, Entry<'d>, &'d Handler)>,
    overrides: Vec<Override>,
}

impl<'d> Merger<'d> {
    fn new(earlier: &'d Document, later: &'d Document) -> Self {
        let (mut rivals, mut last_paths) = (HashMap::new(), HashMap::<_, Name>::new());
        for entry in earlier.units() {
            rivals.extend(keys(entry).map(|key| (key, entry)));
            if entry.has_path() && entry.is_cumulative() {
                let last = last_paths.entry(entry.place().name).or_default();
                if sorts_after(entry.name(), last) {
                    *last = entry.name().clone();
                }
            }
        }
        let (replacements, additions, pairs, overrides) = Default::default();
        Self { earlier, later, rivals, last_paths, replacements, additions, pairs, overrides }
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
        let rival = keys(entry).find_map(|key| self.rivals.get(&key).copied());
        match rival.filter(|_| !entry.is_cumulative()) {
            Some(rival) => self.replace(rival, entry, lumps).map_err(|error| entry.locate(error)),
            None => {
                if entry.has_path() && entry.is_cumulative() {
                    lumps[0].name = self.path_after_the_last(entry);
                }
                let namespace =
                    if entry.has_path() { Namespace::Global } else { entry.place().namespace };
                self.additions.entry(namespace).or_default().extend(lumps);
                Ok(())
            }
        }
    }

    fn replace(&mut self, rival: Entry<'d>, entry: Entry<'d>, mut lumps: Vec<Lump>) -> Result<()> {
        let format = entry.format()?.filter(|_| entry.map().is_none());
        let id = |format: Option<&Handler>| format.map(|format| format.info().id);
        let shared_format =
            format.filter(|_| rival.format().is_ok_and(|own| id(own) == id(format)));
        let is_same = same_lumps(&self.earlier.archive().lumps[extent(rival)], &lumps)?;
        match shared_format {
            // Engines load both archives of one name from the roots of two PK3s.
            Some(format)
                if format.container().is_some() && entry.place().namespace == Namespace::Global =>
            {
                if let (Some(mut inner), Some(later)) = (rival.nested()?, entry.nested()?) {
                    self.overrides.extend(inner.merge(&later)?);
                    lumps[0].data = inner.to_bytes()?.into();
                }
            }
            Some(format)
                if format.codec().is_some()
                    && (!is_same || format.info().stage == Stage::Amends) =>
            {
                self.pairs.push((rival, entry, format));
            }
            _ if is_same => {}
            _ => self.report(rival, None),
        }
        self.replacements.entry(rival.index()).or_default().extend(lumps);
        Ok(())
    }

    fn override_sprite(&mut self, earlier: Entry<'d>, remains: Option<ShortName>) {
        if self.replacements.contains_key(&earlier.index()) {
            return;
        }
        self.report(earlier, None);
        let renamed = |name: ShortName| {
            let name = crate::edit::renamed(earlier, &String::from_utf8_lossy(name.as_bytes()));
            Lump::new(name, earlier.data().clone())
        };
        self.replacements.insert(earlier.index(), remains.map(renamed).into_iter().collect());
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
        let last = self.last_paths.entry(entry.place().name).or_default();
        *last = match last.extension() {
            _ if sorts_after(entry.name(), last) => entry.name().clone(),
            Some(_) => [last.as_bytes(), b"2"].concat().into(),
            None => [last.as_bytes(), b".txt"].concat().into(),
        };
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
        self.combine(&mut archive)?;
        Ok((archive, self.overrides))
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

/// A PK3's files can be found by path, so there a name makes rivals only where it is all that an
/// engine goes by.
fn keys(entry: Entry<'_>) -> impl Iterator<Item = Key> {
    let name = entry.name();
    let goes_by_name = || {
        let is_nested = name.as_bytes().iter().filter(|&&byte| byte == b'/').count() > 1;
        name.stem().len() <= 8
            && match entry.place().namespace {
                Namespace::Global => {
                    !matches!(entry.format(), Ok(Some(format)) if format.info().is_text)
                }
                Namespace::Sounds | Namespace::Music | Namespace::Graphics => !is_nested,
                _ => true,
            }
    };
    let by_name = contested_name(entry).filter(|_| !entry.has_path() || goes_by_name());
    let by_path = entry.has_path().then(|| Key::Path(name.as_bytes().to_ascii_lowercase()));
    by_path.into_iter().chain(by_name.map(|(namespace, name)| Key::Name(namespace, name)))
}

fn sorts_after(path: &Name, other: &Name) -> bool {
    path.as_bytes().to_ascii_lowercase() > other.as_bytes().to_ascii_lowercase()
}
