//! Everything that decides a trial.

use std::sync::Arc;

use super::Format;
use crate::world::{Map, Probability, Recipe, Seed, Size, Stream, Tick};

/// Where a trial's maze comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// Generated mazes, with the unsolvable ones discarded.
    Generated(Recipe),
    /// One given map.
    Map(Arc<Map>),
}

/// One maze and one fire. Equal trials play out equally, on any machine.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Trial {
    /// Where the maze comes from.
    pub source: Source,
    /// The flammability.
    pub q: Probability,
    /// The experiment's seed.
    pub seed: Seed,
    /// Which of the seed's mazes.
    pub maze: u64,
    /// Which of that maze's fires.
    pub fire: u64,
    /// The step cap, if not four times the number of cells.
    pub max_steps: Option<Tick>,
    /// Stored trials keep the fires of the format that they were written in.
    pub format: Format,
}

/// The board on which the command line and the window's forms begin.
impl Default for Trial {
    fn default() -> Self {
        Self::new(
            Source::Generated(Recipe::default()),
            Probability::percent(30),
            Seed::default(),
        )
    }
}

impl Trial {
    /// The first fire of the first maze of `seed`.
    pub fn new(source: Source, q: Probability, seed: Seed) -> Self {
        Self {
            source,
            q,
            seed,
            maze: 0,
            fire: 0,
            max_steps: None,
            format: Format::CURRENT,
        }
    }

    /// The ticks after which an agent times out, in a maze of this `size`.
    pub fn step_cap(&self, size: Size) -> Tick {
        let usual = Tick::try_from(size.area().saturating_mul(4)).unwrap_or(Tick::MAX);
        self.max_steps.unwrap_or(usual)
    }

    /// Whether the two are played in the same maze.
    pub fn shares_maze_with(&self, other: &Self) -> bool {
        let same_draw = (self.seed, self.maze) == (other.seed, other.maze);
        self.source == other.source && (same_draw || matches!(self.source, Source::Map(_)))
    }

    /// The trial `number` places after this one, taking so many fires from each random maze.
    pub(crate) fn following(&self, number: u64, fires_a_maze: u64) -> Self {
        let (mazes, fires) = match self.source {
            Source::Generated(_) => (number / fires_a_maze, number % fires_a_maze),
            Source::Map(_) => (0, number),
        };
        let maze = self.maze.wrapping_add(mazes);
        let fire = self.fire.wrapping_add(fires);
        Self {
            maze,
            fire,
            format: Format::CURRENT,
            ..self.clone()
        }
    }

    /// The draws of the strategy called `name`, whichever others run beside it. They say nothing of the fire.
    pub fn planner_stream(&self, name: &str) -> Stream {
        let mut stream = self.seed.planner_stream(self.maze, self.fire);
        stream.set_stream(crc32fast::hash(name.as_bytes()).into());
        stream
    }

    /// Draws that no trial of other settings shares, so that one fire says nothing of another.
    pub(super) fn spread_stream(&self) -> Stream {
        let bits = |chance: Probability| chance.get().to_bits();
        let settings = match &self.source {
            Source::Generated(recipe) => [
                bits(self.q),
                u64::from(recipe.dim)
                    | u64::from(recipe.layout.number()) << 32
                    | (recipe.ends as u64) << 40,
                bits(recipe.p),
                bits(recipe.traps),
            ],
            Source::Map(_) => [bits(self.q), 0, 0, 0],
        };
        self.seed.spread_stream(self.maze, self.fire, settings)
    }
}
