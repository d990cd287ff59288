//! What stands in the way of a conversion or a merge, and telling the user of it.

use lumpkit_core::{Archive, Error, Finding, Result, text::counted};

use crate::{
    Document,
    loading::{Difference, Stack, Strictness, differences},
};

#[derive(Clone, Default)]
pub(crate) struct Shortcomings {
    /// What the result does not hold.
    pub(crate) losses: Vec<Finding>,
    /// What an engine would load differently.
    pub(crate) differences: Vec<Difference>,
}

impl Shortcomings {
    /// Notes each, and fails if there are any unless `lossy` allows them.
    pub(crate) fn settle(&self, document: &Document, lossy: bool) -> Result<()> {
        let left_out =
            |loss: &Finding| if lossy { loss.clone().with_help("left out") } else { loss.clone() };
        document.dispatcher.note_all(self.losses.iter().map(left_out));
        // A part that is left out is a difference too, and once is enough.
        if lossy || self.losses.is_empty() {
            document.dispatcher.note_all(self.differences.iter().map(Difference::to_finding));
        }
        let error = match (self.losses.len(), self.differences.len()) {
            (0, 0) => return Ok(()),
            _ if lossy => return Ok(()),
            (0, count) => {
                let ways = counted(count, "way");
                Error::lossy(format_args!("an engine would load the result differently, in {ways}"))
                    .suggest("add {option lossy} to go on all the same")
            }
            (count, _) => {
                Error::lossy(format_args!("a WAD cannot hold {} of it", counted(count, "part")))
                    .suggest("add {option lossy} to go on without")
            }
        };
        Err(error.within(document.label()))
    }
}

impl Stack {
    /// What an engine would load differently from one archive in place of the inputs.
    pub(crate) fn differences_in(&self, result: &Document) -> Result<Vec<Difference>> {
        differences(
            self,
            &Stack::new(&self.dispatcher, std::slice::from_ref(result)),
            Strictness::Play,
        )
    }
}

/// Makes the archive in one way after another until it loads as the stack does. If none does, it
/// gives the one with the fewest differences. Only that one's notes are kept.
pub(crate) fn first_that_plays_alike<W, T>(
    stack: &Stack,
    ways: impl IntoIterator<Item = W>,
    make: impl Fn(W) -> Result<(Archive, T)>,
) -> Result<(Archive, T, Vec<Difference>)> {
    let (dispatcher, mut best) = (&stack.dispatcher, None::<(Archive, T, Vec<Difference>, _)>);
    for way in ways {
        let (made, notes) = dispatcher.holding_notes(|| make(way));
        let (archive, extra) = made.inspect_err(|_| dispatcher.note_all(notes.clone()))?;
        let found = stack.differences_in(&dispatcher.document(archive.clone(), "the result"))?;
        let is_alike = found.is_empty();
        if best.as_ref().is_none_or(|(_, _, fewest, _)| found.len() < fewest.len()) {
            best = Some((archive, extra, found, notes));
        }
        if is_alike {
            break;
        }
    }
    let (archive, extra, found, notes) =
        best.ok_or_else(|| Error::invalid("there is nothing to make"))?;
    dispatcher.note_all(notes);
    Ok((archive, extra, found))
}
