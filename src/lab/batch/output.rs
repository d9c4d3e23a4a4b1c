//! The files that take each new trial.

use super::{Log, Record, RowWriter, Sweep};
use crate::lab::Result;

pub(super) struct Output<'a> {
    pub sweep: &'a Sweep,
    pub rows: RowWriter<'a>,
    /// For each strategy that is not built in, its column and its log.
    pub logs: Vec<(usize, Log)>,
}

impl Output<'_> {
    pub fn write(&mut self, record: &Record) -> Result<()> {
        for (column, log) in &mut self.logs {
            log.add_trial(self.sweep, &self.rows.codes, record, *column)?;
        }
        self.rows.write(record)
    }

    pub fn log_last_words(&mut self, last_words: &[(usize, String)]) -> Result<()> {
        for (column, log) in &mut self.logs {
            for (_, printed) in last_words.iter().filter(|(own, _)| own == column) {
                log.add("After its last trial", printed, None)?;
            }
        }
        Ok(())
    }
}
