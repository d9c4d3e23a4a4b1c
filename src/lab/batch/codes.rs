//! The codes of a sweep's trials.

use super::{Place, Sweep};
use crate::sim::TrialCoder;

/// Making a coder compresses its map, so each source's is made once.
pub(super) struct Codes<'a> {
    sweep: &'a Sweep,
    /// For each source.
    coders: Vec<TrialCoder>,
}

impl<'a> Codes<'a> {
    pub fn new(sweep: &'a Sweep) -> Self {
        let sources = (0..sweep.mazes.source_count()).map(|number| sweep.mazes.source(number));
        Self {
            sweep,
            coders: sources.map(|source| TrialCoder::bounded(&source)).collect(),
        }
    }

    pub fn of(&self, place: Place) -> String {
        self.coders[place.source].encode(&self.sweep.trial(place))
    }
}
