//! The columns that tell the rows of one experiment from those of another.

use serde::Serialize;

use super::{Mazes, Sweep};
use crate::{
    sim::Format,
    world::{Seed, Size, Tick},
};

/// None is ever empty, since pandas leaves out of a grouping the rows that lack a key.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Labels {
    pub layout: &'static str,
    pub ends: String,
    /// The checksum of the map, with a prefix that keeps spreadsheets from taking it for a number.
    pub map: String,
    pub seed: Seed,
    pub max_steps: Tick,
    pub format: Format,
}

impl Sweep {
    /// The labels of the rows from the source with this number.
    pub(super) fn labels(&self, source: usize) -> Labels {
        let step_cap = |size| self.trial(super::Place::default()).step_cap(size);
        match &self.mazes {
            Mazes::Generated(grid) => {
                let dim = self.mazes.measures(source).dim;
                Labels {
                    layout: grid.layout.name(),
                    ends: grid.ends.to_string(),
                    map: "generated".into(),
                    seed: self.seed,
                    max_steps: step_cap(Size::new(dim, dim)),
                    format: self.format(),
                }
            }
            Mazes::Map(map) => Labels {
                layout: "map",
                ends: "given".into(),
                map: format!("crc-{:08x}", crc32fast::hash(map.to_string().as_bytes())),
                seed: self.seed,
                max_steps: step_cap(map.maze.size()),
                format: self.format(),
            },
        }
    }
}
