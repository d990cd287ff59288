//! Makes one archive that an engine loads as it does several.

mod clashes;
mod combine;
mod growing;
mod layers;
mod options;
mod pair;
mod sprites;

pub(crate) use clashes::Contributions;
pub(crate) use combine::{dependents, in_effect_where};
use lumpkit_core::{
    Archive, Container, Finding, Lump, Namespace, Result,
    load::{Setup, Standing},
};
pub use options::{MergeOptions, Merged, NewName, OnClash};
pub use pair::Override;
pub(crate) use pair::{Order, merge_pair};

use self::growing::Growing;
use crate::{
    Dispatcher, Document,
    convert::{Folders, Shortcomings, first_that_plays_alike, flatten, lay_out},
    edit::PatchNumbers,
    loading::Stack,
};

impl Dispatcher {
    /// Makes one archive of the given kind, with the effect of loading these in order.
    ///
    /// Later lumps win within a namespace, maps replace maps, and sprites replace by frame and
    /// rotation. Lumps whose codec can combine them are combined, and those that engines read
    /// cumulatively are all kept. What the result would still load differently is
    /// [noted](Self::take_notes) and is an error, unless `lossy` allows it. A texture list is made
    /// to begin with that of the [base](Self::with_base).
    pub fn merge(
        &self,
        documents: Vec<Document>,
        container: &'static dyn Container,
        lossy: bool,
    ) -> Result<(Document, Vec<Override>)> {
        let options = MergeOptions { lossy, on_clash: OnClash::Later };
        self.merge_with(documents, container, &options).map(|it| (it.document, it.overrides))
    }

    /// [`merge`](Self::merge), with a choice of what to do where two archives have one name.
    pub fn merge_with(
        &self,
        documents: Vec<Document>,
        container: &'static dyn Container,
        options: &MergeOptions,
    ) -> Result<Merged> {
        let (mut inputs, mut renamed) = (Contributions::new(self, documents), Vec::new());
        if options.on_clash == OnClash::Rename {
            renamed = inputs.rename_clashing_pictures(|_| true)?;
        }
        if options.on_clash != OnClash::Later {
            inputs.follow_changes_to_base()?;
        }
        if options.on_clash == OnClash::Fail {
            inputs.ensure_no_clash(container)?;
        }
        let (mut document, mut overrides) =
            self.merge_as_loaded(inputs.documents.clone(), container, options.lossy)?;
        if options.on_clash != OnClash::Later {
            inputs.keep_real(&mut overrides)?;
        }
        document.start_lists_from_base(PatchNumbers::AsInBase)?;
        Ok(Merged { document, overrides, renamed })
    }

    /// One archive that loads as these do, and no more than that.
    pub(crate) fn merge_as_loaded(
        &self,
        documents: Vec<Document>,
        container: &'static dyn Container,
        lossy: bool,
    ) -> Result<(Document, Vec<Override>)> {
        let Some(mut merged) = documents.first().cloned() else {
            return Ok((self.document(Archive::new(container), ""), Vec::new()));
        };
        documents.iter().try_for_each(|document| document.unresolved.settle(document, lossy))?;
        merged.unresolved = Shortcomings::default();
        let stack = Stack::new(self, &documents);
        let (archive, overrides, shortcomings) = match container.capabilities().has_paths {
            true => merge_as_files(&stack, container)?,
            false => merge_as_lumps(&stack, container)?,
        };
        shortcomings.settle(&merged, lossy)?;
        merged.replace_archive(archive);
        Ok((merged, overrides))
    }
}

impl Document {
    /// Takes in a later archive, so that this one alone has the effect of loading both. See
    /// [`Dispatcher::merge`].
    pub fn merge(&mut self, later: &Document) -> Result<Vec<Override>> {
        let (both, container) = (vec![self.clone(), later.clone()], self.archive().container());
        let overrides;
        (*self, overrides) = self.dispatcher.merge(both, container, false)?;
        Ok(overrides)
    }
}

type Joined = (Archive, Vec<Override>, Shortcomings);

fn merge_as_lumps(stack: &Stack, container: &'static dyn Container) -> Result<Joined> {
    let (mut wads, mut losses) = (stack.inputs().to_vec(), Vec::new());
    for wad in wads.iter_mut().filter(|input| input.archive().capabilities().has_paths) {
        let (archive, shortcomings) = flatten(wad, container, Folders::KnownOnly)?;
        losses.extend(shortcomings.losses.into_iter().map(|loss| loss.within(wad.label())));
        wad.replace_archive(archive);
    }
    let has_flats = |wad: &&Document| {
        wad.visible(&Setup::showing_all()).iter().any(|lump| lump.answers(Namespace::Flats))
    };
    if wads.iter().filter(has_flats).count() > 1 {
        wads.iter_mut().for_each(mark_start_of_flats);
    }
    let merge_all = |order| {
        let mut merged = Growing::from(wads[0].clone());
        wads[1..].iter().try_for_each(|later| merged.take_in(later, order, stack))?;
        let (merged, overrides) = merged.finish();
        Ok((merged.into_archive(), overrides))
    };
    let (archive, overrides, differences) =
        first_that_plays_alike(stack, [Order::InPlace, Order::AsLoaded], merge_all)?;
    Ok((archive, overrides, Shortcomings { losses, differences }))
}

/// Flats before a lone `F_END` are found only while their WAD has no other flats.
fn mark_start_of_flats(wad: &mut Document) {
    let visible = wad.visible(&Setup::showing_all());
    let mut unmarked = visible.iter().filter(|lump| lump.standing == Standing::AlsoFlat).rev();
    let Some(last) = unmarked.next() else { return };
    let run = unmarked.zip((0..last.index).rev()).take_while(|(lump, at)| lump.index == *at);
    let mut archive = wad.archive().clone();
    archive.lumps.insert(last.index - run.count(), Lump::empty("FF_START"));
    wad.replace_archive(archive);
}

fn merge_as_files(stack: &Stack, container: &'static dyn Container) -> Result<Joined> {
    let (dispatcher, first) = (&stack.dispatcher, &stack.inputs()[0]);
    // WADs are merged as WADs where they can be, so that the result can go back to being one.
    if stack.inputs().iter().all(|input| !input.archive().capabilities().has_paths) {
        let by_way_of_a_wad = || -> Result<_> {
            let (wad, overrides, _) = merge_as_lumps(stack, first.archive().container())?;
            let files = lay_out(&dispatcher.document(wad, first.label()), container)?;
            let result = dispatcher.document(files, "the result");
            let is_alike = stack.differences_in(&result)?.is_empty();
            Ok(is_alike.then(|| (result.into_archive(), overrides, Shortcomings::default())))
        };
        let (merged, notes): (_, Vec<Finding>) = dispatcher.holding_notes(by_way_of_a_wad);
        if let Ok(Some(merged)) = merged {
            dispatcher.note_all(notes);
            return Ok(merged);
        }
    }
    let (archive, overrides, differences) = layers::merge(stack, container)?;
    Ok((archive, overrides, Shortcomings { losses: Vec::new(), differences }))
}
