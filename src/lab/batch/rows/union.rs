//! Several files of one sweep, read as one.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{Record, RowReader};
use crate::lab::{Result, batch::Place};

/// Yields each trial once, in order, with the rows that any of the files has for it.
pub(crate) struct Union<'a> {
    pub readers: Vec<RowReader<'a>>,
    /// The next record of each reader.
    heads: Vec<Option<Record>>,
    /// Their places, each with the number of its reader.
    queue: BinaryHeap<Reverse<(Place, usize)>>,
}

impl<'a> Union<'a> {
    pub fn new(readers: Vec<RowReader<'a>>) -> Result<Self> {
        let mut union = Self {
            heads: vec![None; readers.len()],
            readers,
            queue: BinaryHeap::new(),
        };
        for number in 0..union.readers.len() {
            union.advance(number)?;
        }
        Ok(union)
    }

    /// Moves a reader on, and returns the record that it was at.
    fn advance(&mut self, number: usize) -> Result<Option<Record>> {
        let next = self.readers[number].next().transpose()?;
        self.queue
            .extend(next.iter().map(|record| Reverse((record.place, number))));
        Ok(std::mem::replace(&mut self.heads[number], next))
    }

    fn next_record(&mut self) -> Result<Option<Record>> {
        let mut joined = None::<Record>;
        while let Some(&Reverse((place, number))) = self.queue.peek()
            && joined.as_ref().is_none_or(|record| record.place == place)
        {
            self.queue.pop();
            match (&mut joined, self.advance(number)?) {
                (Some(record), Some(other)) => record.complete_from(other),
                (_, first) => joined = first,
            }
        }
        Ok(joined)
    }
}

impl Iterator for Union<'_> {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Result<Record>> {
        self.next_record().transpose()
    }
}
