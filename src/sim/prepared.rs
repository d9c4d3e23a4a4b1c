//! Finding and checking the maze of a trial: the discard rules.

use std::sync::Arc;

use bevy::ecs::entity::Entity;
use itertools::iproduct;

use super::{Format, Source, Trial};
use crate::{
    search::{Algorithm, Searcher},
    strategy::{Entrant, LimitError},
    world::{
        BlockedEnd, Cell, Direction, FireFuture, Ground, Map, MazeTables, Outbreak, RandomMaze,
        Recipe, RecipeError, Seed, Size, Terrain,
    },
};

/// Why a trial cannot be set up or played.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum SetupError {
    #[error(transparent)]
    Recipe(#[from] RecipeError),
    #[error("a maze of {0} is too large for a trial; the limit is {max}×{max} cells", max = PreparedMaze::MAX_DIM)]
    TooLarge(Size),
    #[error("solvable mazes are too rare {}", explain_rarity(*recipe, *attempts))]
    TooRare { recipe: Recipe, attempts: u64 },
    #[error("the map has no route from the start at {start} to the goal at {goal}")]
    NoRoute { start: Cell, goal: Cell },
    #[error(transparent)]
    BlockedEnd(#[from] BlockedEnd),
    #[error(
        "the map has nowhere for a fire to start: no open cell but the start and the goal, and no `F`"
    )]
    NoRoomForFire,
    #[error("interrupted")]
    Cancelled,
    #[error("no trial has been started")]
    NotStarted,
    #[error("the agent {0} has been given no move")]
    NoMove(Entity),
    #[error("`{strategy}` {limit}")]
    Limit { strategy: String, limit: LimitError },
    /// A strategy has said that it cannot work at all.
    #[error("`{strategy}` {cause}")]
    Aborted { strategy: String, cause: String },
}

/// A maze that trials can be played in. Cheap to clone.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(from = "(Map, u64)", into = "(Map, u64)")]
pub struct PreparedMaze {
    pub(crate) tables: Arc<MazeTables>,
    /// How many unsolvable mazes were drawn before this one.
    pub discarded: u64,
}

impl PreparedMaze {
    /// A trial has an entity for each cell, and at most the square of this many.
    pub const MAX_DIM: u32 = 4096;
    const MAX_ATTEMPTS: u64 = 100_000;
    /// Bounds the search for a large maze, where single attempts can be long. In cells explored.
    const MAX_WORK: u64 = 500_000_000;
    const WORK_PER_CELL_DRAWN: u64 = 4;

    /// Generates or checks the maze of `trial`.
    pub fn prepare(trial: &Trial, searcher: &mut Searcher) -> Result<Self, SetupError> {
        let (map, discarded) = match &trial.source {
            Source::Generated(recipe) => {
                check_size(recipe.size())?;
                let (maze, discarded) =
                    Self::first_solvable(*recipe, trial.seed, trial.maze, searcher)?;
                (maze.build().into(), discarded)
            }
            Source::Map(map) => (check_map(map, searcher)?.clone(), 0),
        };
        let tables = Arc::new(MazeTables::new(map));
        let has_fire = tables.possible_first_fires().next().is_some();
        if has_fire {
            Ok(Self { tables, discarded })
        } else {
            Err(SetupError::NoRoomForFire)
        }
    }

    /// Maze number `maze` of `seed`, and how many were discarded before it.
    pub fn first_solvable(
        recipe: Recipe,
        seed: Seed,
        maze: u64,
        searcher: &mut Searcher,
    ) -> Result<(RandomMaze, u64), SetupError> {
        recipe.check()?;
        let mut attempts = 0;
        let mut work = 0;
        while attempts < Self::MAX_ATTEMPTS && work < Self::MAX_WORK {
            let candidate = recipe.attempt(seed, maze, attempts);
            let (solvable, explored) =
                searcher.connects(&candidate, candidate.start(), candidate.goal());
            if solvable && has_room_for_fire(&candidate) {
                return Ok((candidate, attempts));
            }
            attempts += 1;
            work += explored + Self::WORK_PER_CELL_DRAWN * candidate.cells_drawn() as u64;
        }
        Err(SetupError::TooRare { recipe, attempts })
    }

    /// Refuses a maze that is too large for any of these strategies.
    pub fn admit(&self, entrants: &[Entrant]) -> Result<(), SetupError> {
        entrants.iter().try_for_each(|entrant| {
            entrant
                .admit(self.map())
                .map_err(|limit| SetupError::Limit {
                    strategy: entrant.name().into(),
                    limit,
                })
        })
    }

    /// The maze, with the first fires if it names them.
    pub fn map(&self) -> &Map {
        &self.tables.map
    }

    /// The fire of `trial` in this maze.
    pub(crate) fn outbreak(&self, trial: &Trial) -> Outbreak {
        let mut origin_stream = trial.seed.fire_stream(trial.maze, trial.fire);
        let cells = self.tables.first_fires(&mut origin_stream).collect();
        let stream = match trial.format {
            Format::V1 => origin_stream,
            Format::V2 => trial.spread_stream(),
        };
        Outbreak {
            cells,
            q: trial.q,
            stream,
        }
    }

    pub(crate) fn future(&self, trial: &Trial) -> FireFuture {
        FireFuture::new(self.tables.clone(), self.outbreak(trial))
    }
}

/// From its map and its discards, with no check.
#[doc(hidden)]
impl From<(Map, u64)> for PreparedMaze {
    fn from((map, discarded): (Map, u64)) -> Self {
        Self {
            tables: Arc::new(MazeTables::new(map)),
            discarded,
        }
    }
}

#[doc(hidden)]
impl From<PreparedMaze> for (Map, u64) {
    fn from(prepared: PreparedMaze) -> Self {
        (prepared.map().clone(), prepared.discarded)
    }
}

/// Of a solvable maze. Random ends may lie side by side, with nothing but walls around them.
fn has_room_for_fire(maze: &RandomMaze) -> bool {
    let ends = [maze.start(), maze.goal()];
    let mut beside = iproduct!(ends, Direction::ALL).map(|(end, way)| end.step(way));
    let can_burn = |cell| {
        !ends.contains(&cell) && maze.size().contains(cell) && maze.ground(cell) != Ground::Wall
    };
    ends[0].manhattan(ends[1]) > 1 || beside.any(can_burn)
}

fn explain_rarity(recipe: Recipe, attempts: u64) -> String {
    let Recipe { dim, p, traps, .. } = recipe;
    if recipe.layout.has_wall_density() {
        format!(
            "at p = {p} and dim {dim}: none in {attempts} tries. \
             Large mazes have no path once walls and traps cover over 0.407 of the cells"
        )
    } else {
        format!("with traps at {traps} and dim {dim}: none in {attempts} tries")
    }
}

fn check_size(size: Size) -> Result<(), SetupError> {
    if size.area() > PreparedMaze::MAX_DIM.pow(2) as usize {
        Err(SetupError::TooLarge(size))
    } else {
        Ok(())
    }
}

fn check_map<'a>(map: &'a Map, searcher: &mut Searcher) -> Result<&'a Map, SetupError> {
    let start = map.maze.start;
    let goal = map.maze.goal;
    check_size(map.maze.size())?;
    map.check_ends()?;
    match searcher
        .search(Algorithm::Bfs, map.maze.floor(), start, goal)
        .length()
    {
        Some(1..) => Ok(map),
        _ => Err(SetupError::NoRoute { start, goal }),
    }
}
