//! `trials.csv`.
//!
//! A file of rows may lack any of its sweep's, but holds the others in order. That is what lets a
//! sweep grow, and lets shards and added rows be joined in one pass.

mod file;
mod moves;
mod reader;
mod union;
mod writer;

use std::time::Duration;

pub(super) use moves::Moves;
pub(super) use reader::{RowReader, stored_format};
use strum::{IntoStaticStr, VariantNames};
pub(super) use union::Union;
pub(super) use writer::{RowWriter, draft_rows};

use super::Place;
use crate::{sim::Outcome, world::Tick};

/// In the order of the file.
#[derive(Clone, Copy, Debug, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "snake_case")]
#[expect(dead_code, reason = "some are only written")]
enum Column {
    Dim,
    P,
    Q,
    Maze,
    Fire,
    Strategy,
    Outcome,
    Steps,
    ThinkUs,
    Code,
    Discarded,
    Traps,
    Layout,
    Ends,
    Map,
    Seed,
    MaxSteps,
    Format,
    Moves,
}

impl Column {
    /// The first so many are in every file. Of the others, only `moves` is read.
    const REQUIRED: usize = Self::Discarded as usize + 1;
}

/// One trial.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Record {
    pub place: Place,
    /// Unsolvable mazes drawn before this trial's maze. Files keep it only for the first trial there.
    pub discarded: u64,
    /// For each strategy of the sweep, its row if it has one.
    pub entries: Vec<Option<Entry>>,
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Entry {
    pub outcome: Outcome,
    pub steps: Tick,
    pub thinking: Duration,
    /// Only of a strategy that is not built in.
    pub moves: Option<Moves>,
    /// This and the next go to the log, and are not in the file.
    pub fault: Option<String>,
    pub printed: String,
}

impl Record {
    pub(super) fn is_complete(&self) -> bool {
        self.entries.iter().all(Option::is_some)
    }

    /// Whether the strategy in this column played and escaped.
    pub(crate) fn escaped(&self, column: usize) -> bool {
        let entry = self.entries[column].as_ref();
        entry.is_some_and(|entry| entry.outcome == Outcome::Escaped)
    }

    /// Takes from `other`, a record of the same trial, the rows that this one lacks.
    fn complete_from(&mut self, other: Self) {
        self.discarded = self.discarded.max(other.discarded);
        for (own, other) in self.entries.iter_mut().zip(other.entries) {
            *own = own.take().or(other);
        }
    }
}

/// Rounds thinking times to the file's microseconds, so that a summary is the same when it is made from the file.
///
/// What one trial loses goes to that strategy's next, or a strategy that is quick enough would seem free.
#[derive(Debug, Default)]
pub(super) struct TimeRounding {
    remainders: Vec<Duration>,
}

impl TimeRounding {
    pub fn apply(&mut self, record: &mut Record) {
        self.remainders.resize(record.entries.len(), Duration::ZERO);
        for (entry, remainder) in record.entries.iter_mut().zip(&mut self.remainders) {
            if let Some(entry) = entry {
                let owed = entry.thinking + *remainder;
                entry.thinking = Duration::from_micros(owed.as_micros() as u64);
                *remainder = owed - entry.thinking;
            }
        }
    }
}
