//! The rows that two sweeps have in common, for undoing an extension that did not finish.

use super::{Mazes, Place, Record, Sweep, mazes::place_in};
use crate::sim::Source;

impl Sweep {
    /// Whether `other` differs at most in its counts, its lists and its strategies, so that trials in both are the same.
    pub(super) fn can_share_rows_with(&self, other: &Self) -> bool {
        let has_same_mazes = match (&self.mazes, &other.mazes) {
            (Mazes::Generated(own), Mazes::Generated(other)) => {
                (own.layout, own.ends) == (other.layout, other.ends)
            }
            (own, other) => own == other,
        };
        let get_key = |sweep: &Self| (sweep.seed, sweep.max_steps, sweep.shard, sweep.format());
        has_same_mazes && get_key(self) == get_key(other)
    }

    /// The rows of `record`, a trial of `stored`, that this sweep also has, with this sweep's indices.
    pub(super) fn convert_record(&self, stored: &Self, mut record: Record) -> Option<Record> {
        let source = match (&self.mazes, stored.mazes.source(record.place.source)) {
            (Mazes::Generated(grid), Source::Generated(recipe)) => grid.number_of(recipe)?,
            _ => 0,
        };
        let place = Place {
            source,
            q: place_in(&self.q, stored.q[record.place.q])?,
            ..record.place
        };
        let entries = self.strategies.iter().map(|name| {
            let column = stored.strategies.iter().position(|other| other == name)?;
            record.entries[column].take()
        });
        self.plays(place.maze, place.fire).then(|| Record {
            place,
            discarded: record.discarded,
            entries: entries.collect(),
        })
    }
}
