//! Many small edits to one document, each in a time that does not depend on its size.
//!
//! An edit of a [`Document`] looks at all its lumps. An [`Editor`] runs the same edit on an
//! excerpt: the lumps that it can be about, with a placeholder for each run of others. It takes the
//! result only if nothing outside the excerpt can have mattered, and otherwise edits the whole.

mod draft;
mod order;

use lumpkit_core::{Lookups, Name, Result, paths};

use self::draft::{Draft, Taken};
use crate::{
    AddOptions, Anchor, Document, NewFile,
    select::{Key, split_number},
};

/// Making a draft costs as much as a few edits of the whole.
const EDITS_BEFORE_DRAFT: u32 = 4;

/// A document that is read and edited by name, again and again.
pub struct Editor {
    /// As it was when the draft was last written into it.
    whole: Document,
    draft: Option<Draft>,
    edits_of_whole: u32,
    /// What codecs have looked up, and likely will again.
    borrowed: Vec<Key>,
}

/// A document with all the lumps that some selectors can match. It may have all the others too.
pub struct Excerpt<'e> {
    /// Its indices are not those of the whole.
    pub document: &'e mut Document,
    /// The index in the whole of each lump. Empty if this is the whole.
    indices: &'e [usize],
}

impl Excerpt<'_> {
    /// A selector for the whole, as one for this.
    pub fn selector(&self, selector: &str) -> String {
        let here =
            |(index, rest)| Some(format!("@{}{rest}", self.indices.binary_search(&index).ok()?));
        leading_index(selector).and_then(here).unwrap_or_else(|| selector.into())
    }

    /// The index in the whole of one of its lumps, before any edit.
    pub fn index_in_whole(&self, index: usize) -> usize {
        self.indices.get(index).copied().unwrap_or(index)
    }
}

/// The lumps that an edit can be about.
#[derive(Default)]
pub(crate) struct Wanted {
    pub(crate) keys: Vec<Key>,
    indices: Vec<usize>,
}

impl Wanted {
    /// `None` means that they can match any lump.
    fn by_selectors<'s>(selectors: impl IntoIterator<Item = &'s str>) -> Option<Self> {
        let mut wanted = Self::default();
        for selector in selectors {
            wanted.indices.extend(leading_index(selector).map(|(index, _)| index));
            let selector = selector.trim_start_matches("./");
            // What comes before a slash may be a map or an archive, and `@2` may be an ordinal.
            let holders = selector.match_indices('/').map(|(slash, _)| &selector[..slash]);
            for name in holders.chain([selector]) {
                for name in std::iter::successors(Some(name), |it| Some(split_number(it)?.0)) {
                    wanted.keys.extend(Key::of_name(name)?);
                }
            }
        }
        Some(wanted)
    }
}

/// Splits `@12/THINGS` into 12 and `/THINGS`.
fn leading_index(selector: &str) -> Option<(usize, &str)> {
    let rest = selector.trim_start_matches("./").strip_prefix('@')?;
    let (number, rest) = rest.split_at(rest.find(['/', '@']).unwrap_or(rest.len()));
    Some((number.parse().ok()?, rest))
}

impl Editor {
    /// Takes a document over.
    pub fn new(whole: Document) -> Self {
        Self { whole, draft: None, edits_of_whole: 0, borrowed: Vec::new() }
    }

    /// What messages call the document.
    pub fn label(&self) -> &str {
        self.whole.label()
    }

    /// The whole document, with every edit so far.
    pub fn document(&mut self) -> &Document {
        if let Some(lumps) = self.draft.as_mut().and_then(Draft::take_lumps_if_edited) {
            let mut archive = self.whole.archive().clone();
            archive.lumps = lumps;
            self.whole.replace_archive(archive);
        }
        &self.whole
    }

    /// The same, for any change.
    pub fn document_mut(&mut self) -> &mut Document {
        self.document();
        if self.draft.take().is_some() {
            self.edits_of_whole = 0;
        }
        &mut self.whole
    }

    /// Does a job that reads only what a selector matches.
    pub fn read<T>(&mut self, selector: &str, job: impl Fn(Excerpt<'_>) -> Result<T>) -> Result<T> {
        let is_behind = self.draft.as_ref().is_some_and(Draft::is_edited);
        let wanted = is_behind.then(|| Wanted::by_selectors([selector])).flatten();
        if let Some(value) = wanted.and_then(|wanted| self.try_on_excerpt(wanted, &job)) {
            return Ok(value);
        }
        self.document();
        job(Excerpt { document: &mut self.whole, indices: &[] })
    }

    /// Does a job that replaces, renames or removes only what a selector matches.
    pub fn edit<T>(&mut self, selector: &str, job: impl Fn(Excerpt<'_>) -> Result<T>) -> Result<T> {
        self.edit_wanted(Wanted::by_selectors([selector]), job)
    }

    /// [`Document::add`] for one file.
    pub fn add(&mut self, file: NewFile, options: &AddOptions) -> Result<()> {
        let anchor = options.anchor.as_ref().map(|(Anchor::Before(it) | Anchor::After(it))| &**it);
        let outermost = options.inside.as_deref().or(anchor);
        self.edit_wanted(Wanted::by_selectors(outermost), |excerpt| {
            let mut options = options.clone();
            match (&mut options.inside, &mut options.anchor) {
                (Some(it), _) | (_, Some(Anchor::Before(it) | Anchor::After(it))) => {
                    *it = excerpt.selector(it);
                }
                (None, None) => {}
            }
            excerpt.document.add(vec![file.clone()], &options)
        })
    }

    pub(crate) fn edit_wanted<T>(
        &mut self,
        wanted: Option<Wanted>,
        job: impl Fn(Excerpt<'_>) -> Result<T>,
    ) -> Result<T> {
        if let Some(wanted) = wanted.filter(|_| !self.whole.is_loose()) {
            self.edits_of_whole += u32::from(self.draft.is_none());
            if self.draft.is_none() && self.edits_of_whole > EDITS_BEFORE_DRAFT {
                self.draft = Some(Draft::of(&self.whole));
            }
            if let Some(value) = self.try_on_excerpt(wanted, &job) {
                return Ok(value);
            }
        }
        job(Excerpt { document: self.document_mut(), indices: &[] })
    }

    /// A job that fails is left to the whole too, so that its message is about the whole.
    fn try_on_excerpt<T>(
        &mut self,
        mut wanted: Wanted,
        job: &impl Fn(Excerpt<'_>) -> Result<T>,
    ) -> Option<T> {
        /// More are a sign of names that are asked for once.
        const MOST_BORROWED: usize = 16;
        let (draft, dispatcher) = (self.draft.as_mut()?, &self.whole.dispatcher);
        wanted.keys.extend(&self.borrowed);
        loop {
            let lookups = Lookups::default();
            let (taken, mut document) = draft.excerpt(&wanted, &self.whole, &lookups)?;
            let excerpt = Excerpt { document: &mut document, indices: taken.indices() };
            let (result, notes) = dispatcher.holding_notes(|| job(excerpt));

            let mut needed: Vec<_> = lookups.take()?.into_iter().map(Key::asked).collect();
            needed.extend((!needed.is_empty()).then(Key::embedded));
            let is_new = |key: &&Key| !self.borrowed.contains(key);
            let new: Vec<_> = needed.iter().filter(is_new).copied().collect();
            self.borrowed.extend(new);
            self.borrowed.truncate(MOST_BORROWED);
            needed.extend(keys_of_namesakes(&taken, &document));
            needed.retain(|&key| !draft.has_all(&taken, key));
            if needed.is_empty() {
                let value = result.ok().filter(|_| draft.take_back(&taken, &document))?;
                dispatcher.note_all(notes);
                if draft.is_outdated() {
                    self.document_mut();
                }
                return Some(value);
            }
            wanted.keys.extend(needed);
        }
    }
}

/// The keys of what an edit must have seen to refuse a path that is taken, or warn of a map.
fn keys_of_namesakes(taken: &Taken, edited: &Document) -> Vec<Key> {
    let is_new = |name: &Name| !taken.had(&paths::fold(name));
    let named =
        edited.units().filter(|it| (it.has_path() || it.map().is_some()) && is_new(it.name()));
    named.map(|entry| Key::spelt(entry.name().as_bytes())).collect()
}
