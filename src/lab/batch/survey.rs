//! What rows a folder holds.

use std::path::Path;

use super::{ADDED, Backlog, RowReader, Sweep, TRIALS, Tally, Union};
use crate::lab::Result;

/// The readers of a folder's rows: `trials.csv`, and those that wait to be moved into it.
pub(super) fn open_rows<'a>(folder: &Path, sweep: &'a Sweep) -> Result<Vec<RowReader<'a>>> {
    let mut readers = vec![RowReader::open(&folder.join(TRIALS), sweep)?];
    if folder.join(ADDED).exists() {
        readers.push(RowReader::open(&folder.join(ADDED), sweep)?);
    }
    Ok(readers)
}

/// As [`open_rows`], for a caller that will write them.
pub(super) fn rows_to_extend<'a>(folder: &Path, sweep: &'a Sweep) -> Result<Union<'a>> {
    let readers = open_rows(folder, sweep)?.into_iter();
    Union::new(readers.map(RowReader::for_adding).collect::<Result<_>>()?)
}

pub(super) struct Survey {
    /// Of the trials that have all their rows.
    pub tally: Tally,
    pub backlog: Backlog,
    /// The number of rows of each strategy.
    pub rows: Vec<u64>,
    /// Whether the rows are all in `trials.csv`, in the order that a run would write them.
    pub is_tidy: bool,
    /// If all missing rows can simply be appended, the length of the file up to there.
    pub append_at: Option<u64>,
}

impl Survey {
    /// Of a folder with no rows.
    pub fn empty(sweep: &Sweep) -> Self {
        Self {
            tally: Tally::new(sweep),
            backlog: Backlog::new(sweep),
            rows: vec![0; sweep.strategies.len()],
            is_tidy: true,
            append_at: Some(0),
        }
    }

    pub fn take(folder: &Path, sweep: &Sweep) -> Result<Self> {
        let mut survey = Self::empty(sweep);
        let mut records = rows_to_extend(folder, sweep)?;
        let mut places = sweep.places();
        for record in &mut records {
            let record = record?;
            let skipped = places.by_ref().take_while(|&place| place != record.place);
            survey.backlog.note(skipped.count() as u64, &record);
            survey.tally.add(&record);
            for (rows, entry) in survey.rows.iter_mut().zip(&record.entries) {
                *rows += u64::from(entry.is_some());
            }
        }
        let trials = &records.readers[0];
        survey.is_tidy = records.readers.len() == 1 && trials.is_in_order;
        let has_same_columns = trials.has_all_columns() || trials.complete_length == 0;
        let can_append = survey.is_tidy && has_same_columns && survey.backlog.continue_at_end();
        survey.append_at = can_append.then_some(trials.complete_length);
        Ok(survey)
    }
}
