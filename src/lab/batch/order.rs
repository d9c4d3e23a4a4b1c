//! The order of a sweep's trials, and which of them a shard plays.

use std::{iter::StepBy, ops::Range};

use itertools::Itertools;

use super::{Shard, Sweep};
use crate::sim::{Format, Source, Trial};

/// Where a trial is in its sweep. Places sort as their rows do.
///
/// The maze changes slowest, so that a part of a sweep covers every setting evenly.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    serde::Serialize,
    serde::Deserialize,
)]
pub(crate) struct Place {
    pub maze: u64,
    /// The number of its combination of dim, `p` and traps.
    pub source: usize,
    pub fire: u64,
    /// The place of its `q` in the list.
    pub q: usize,
}

impl Place {
    /// Whether it is the first trial in its maze.
    pub(super) fn opens_maze(self) -> bool {
        self.fire == 0 && self.q == 0
    }
}

impl Sweep {
    pub(crate) fn trial(&self, place: Place) -> Trial {
        Trial {
            source: self.mazes.source(place.source),
            q: self.q[place.q],
            seed: self.seed,
            maze: place.maze,
            fire: place.fire,
            max_steps: self.max_steps.map(Into::into),
            format: self.format(),
        }
    }

    /// The trial at `place`, in words.
    pub(super) fn describe(&self, place: Place) -> String {
        let Trial { maze, fire, q, .. } = self.trial(place);
        let draw = format!("maze {maze}, fire {fire}, q {q}");
        match self.mazes.source(place.source) {
            Source::Generated(recipe) if self.mazes.source_count() > 1 => {
                format!(
                    "dim {}, p {}, traps {}, {draw}",
                    recipe.dim, recipe.p, recipe.traps
                )
            }
            _ => draw,
        }
    }

    /// The number of combinations of settings, each of which is a point in the plots.
    pub(super) fn point_count(&self) -> usize {
        self.mazes.source_count() * self.q.len()
    }

    pub(crate) fn point(&self, place: Place) -> usize {
        place.source * self.q.len() + place.q
    }

    /// This shard's trials, in order.
    pub(super) fn places(&self) -> impl Iterator<Item = Place> + Send {
        let sources = 0..self.mazes.source_count();
        (0..self.mazes.count().into())
            .cartesian_product(sources)
            .flat_map(move |(maze, source)| {
                let draws = self.fires_in(maze).cartesian_product(0..self.q.len());
                draws.map(move |(fire, q)| Place {
                    maze,
                    source,
                    fire,
                    q,
                })
            })
    }

    /// Whether this shard plays that fire of that maze.
    pub(super) fn plays(&self, maze: u64, fire: u64) -> bool {
        let (fires, step) = self.fire_range(maze);
        maze < self.mazes.count().into()
            && fires.contains(&fire)
            && (fire - fires.start).is_multiple_of(step)
    }

    /// The number of this shard's trials.
    pub fn trial_count(&self) -> u64 {
        let draws = if self.format() == Format::V1 {
            let run = self.shard.run_of(self.draws());
            run.end - run.start
        } else {
            // In as many mazes as there are shards, each shard plays each fire number once.
            let mazes = u64::from(self.mazes.count());
            let shards = u64::from(self.shard.count);
            let rest = (0..mazes % shards).map(|maze| self.fires_in(maze).size_hint().0 as u64);
            mazes / shards * u64::from(self.fires) + rest.sum::<u64>()
        };
        draws * self.point_count() as u64
    }

    /// The sweep that this is a shard of.
    pub(super) fn whole(&self) -> Self {
        Self {
            shard: Shard::WHOLE,
            ..self.clone()
        }
    }

    /// The number of pairs of a maze and a fire, at one point and over all shards.
    pub(super) fn draws(&self) -> u64 {
        u64::from(self.mazes.count()) * u64::from(self.fires)
    }

    fn fires_in(&self, maze: u64) -> StepBy<Range<u64>> {
        let (fires, step) = self.fire_range(maze);
        fires.step_by(step as usize)
    }

    /// The fires of `maze` that this shard plays, as a range and a step.
    fn fire_range(&self, maze: u64) -> (Range<u64>, u64) {
        let fires = u64::from(self.fires);
        if self.format() == Format::V1 {
            let run = self.shard.run_of(self.draws());
            let within = |draw: u64| draw.saturating_sub(maze.saturating_mul(fires)).min(fires);
            (within(run.start)..within(run.end), 1)
        } else {
            (self.shard.first_fire(maze)..fires, self.shard.count.into())
        }
    }
}
