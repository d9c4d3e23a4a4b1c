//! The trials that are still to be played, and by whom.

use std::{collections::HashSet, iter, sync::Arc};

use super::{Place, Record, Sweep};

/// The places of some of a sweep's strategies, in rising order.
pub(super) type Columns = Arc<[usize]>;

/// One trial, and the strategies that have no row for it.
pub(super) type Job = (Place, Columns);

/// What each trial of a sweep lacks, in order. Trials past those that it was told of lack everything.
pub(super) struct Backlog {
    /// So many trials in a row that lack the same strategies.
    runs: Vec<(u64, Columns)>,
    /// Each set is kept once, however many runs have it.
    sets: HashSet<Columns>,
    all: Columns,
}

impl Backlog {
    /// Everything is to be played.
    pub fn new(sweep: &Sweep) -> Self {
        Self {
            runs: Vec::new(),
            sets: HashSet::new(),
            all: (0..sweep.strategies.len()).collect(),
        }
    }

    /// Notes the next stored trial, which follows `skipped` that have no rows.
    pub fn note(&mut self, skipped: u64, record: &Record) {
        if skipped > 0 {
            self.push(skipped, &self.all.clone());
        }
        let columns = 0..record.entries.len();
        let missing: Vec<_> = columns
            .filter(|&column| record.entries[column].is_none())
            .collect();
        self.push(1, &missing);
    }

    fn push(&mut self, count: u64, missing: &[usize]) {
        match self.runs.last_mut() {
            Some((length, last)) if **last == *missing => *length += count,
            _ => {
                let set = self
                    .sets
                    .get(missing)
                    .cloned()
                    .unwrap_or_else(|| missing.into());
                self.sets.insert(set.clone());
                self.runs.push((count, set));
            }
        }
    }

    /// Has the strategies in these columns play every trial.
    pub fn replay(&mut self, columns: &[usize]) {
        for (count, missing) in std::mem::take(&mut self.runs) {
            let mut missing = [&missing, columns].concat();
            missing.sort_unstable();
            missing.dedup();
            self.push(count, &missing);
        }
    }

    /// Says whether all that is missing comes after all that is complete, as it does after a kill.
    /// If so, a last trial that has some of its rows is to be played whole.
    pub fn continue_at_end(&mut self) -> bool {
        let complete = usize::from(self.runs.first().is_some_and(|(_, set)| set.is_empty()));
        let is_at_end = matches!(self.runs[complete..], [] | [(1, _)]);
        if is_at_end {
            self.runs.truncate(complete);
        }
        is_at_end
    }

    /// The number of trials that lack nothing.
    pub fn complete(&self) -> u64 {
        let complete = self.runs.iter().filter(|(_, missing)| missing.is_empty());
        complete.map(|(count, _)| count).sum()
    }

    pub fn jobs<'a>(&'a self, sweep: &'a Sweep) -> impl Iterator<Item = Job> + Send + 'a {
        let noted = (self.runs.iter()).flat_map(|(count, set)| (0..*count).map(move |_| set));
        sweep
            .places()
            .zip(noted.chain(iter::repeat(&self.all)))
            .filter(|(_, missing)| !missing.is_empty())
            .map(|(place, missing)| (place, missing.clone()))
    }
}
