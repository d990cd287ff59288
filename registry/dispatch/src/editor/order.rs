//! Numbers in an order, in which one is found, put in or taken out without moving the rest.

/// A run that grows to twice this is split.
const RUN_LEN: usize = 256;

pub(super) struct Order {
    runs: Vec<Vec<usize>>,
    /// The places of the runs among `runs`, in order. There is at least one.
    sequence: Vec<usize>,
    /// The run that each number is in, if it is in any.
    homes: Vec<Option<usize>>,
    len: usize,
}

impl Order {
    /// The numbers below `len`, rising.
    pub(super) fn new(len: usize) -> Self {
        let starts = (0..=len).step_by(RUN_LEN);
        let runs: Vec<_> =
            starts.map(|start| (start..len.min(start + RUN_LEN)).collect()).collect();
        let homes = (0..len).map(|number| Some(number / RUN_LEN)).collect();
        Self { sequence: (0..runs.len()).collect(), runs, homes, len }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn contains(&self, number: usize) -> bool {
        self.homes[number].is_some()
    }

    pub(super) fn index_of(&self, number: usize) -> Option<usize> {
        let home = self.homes[number]?;
        let earlier = self.sequence.iter().take_while(|&&run| run != home);
        let within = self.runs[home].iter().position(|&it| it == number)?;
        Some(earlier.map(|&run| self.runs[run].len()).sum::<usize>() + within)
    }

    /// The numbers from an index on.
    pub(super) fn starting_at(&self, index: usize) -> impl Iterator<Item = usize> {
        let (place, within) = self.locate(index);
        let later = self.sequence[place + 1..].iter().flat_map(|&run| &self.runs[run]);
        self.runs[self.sequence[place]][within..].iter().chain(later).copied()
    }

    /// Puts in the next number that has not been used.
    pub(super) fn insert(&mut self, index: usize) {
        let ((place, within), number) = (self.locate(index), self.homes.len());
        let run = self.sequence[place];
        self.runs[run].insert(within, number);
        self.homes.push(Some(run));
        self.len += 1;
        if self.runs[run].len() >= 2 * RUN_LEN {
            let (half, new) = (self.runs[run].split_off(RUN_LEN), self.runs.len());
            half.iter().for_each(|&moved| self.homes[moved] = Some(new));
            self.runs.push(half);
            self.sequence.insert(place + 1, new);
        }
    }

    pub(super) fn remove(&mut self, number: usize) {
        if let Some(run) = self.homes[number].take() {
            self.runs[run].retain(|&it| it != number);
            self.len -= 1;
        }
    }

    /// The place in the sequence of an index's run, and its place in that run.
    fn locate(&self, mut index: usize) -> (usize, usize) {
        let last = self.sequence.len() - 1;
        for (place, &run) in self.sequence[..last].iter().enumerate() {
            match index.checked_sub(self.runs[run].len()) {
                Some(further) => index = further,
                None => return (place, index),
            }
        }
        (last, index)
    }
}
