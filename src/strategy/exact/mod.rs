//! Problem 7: the best possible policy.

mod solver;

use solver::Solver;

use super::{Cancel, Decision, FireView, Insight, LimitError, Observation, Strategy};
use crate::{
    search::Searcher,
    world::{BlockedEnd, Cell, Map, Maze, MazeTables, Passages, Probability},
};

/// Maximises the chance of escape over every state that the fire can reach. For tiny mazes only.
///
/// ```
/// use firemaze::{strategy::Exact, world::Probability};
///
/// let chance = Exact::chance(&"S.GF".parse()?, Probability::percent(20))?;
/// assert!((chance - 0.8).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Exact {
    maze: Option<Maze>,
    /// Solved states are kept while the maze stays the same.
    solvers: Vec<Solver>,
    chance: f64,
    cancel: Cancel,
}

/// Why a map has no exact chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum ExactError {
    #[error(transparent)]
    BlockedEnd(#[from] BlockedEnd),
    #[error("`exact` {0}")]
    TooLarge(LimitError),
    #[error("the map has nowhere for a fire to start")]
    NoRoomForFire,
}

impl Exact {
    /// The most unburnt open cells that may be connected to the goal, with one first fire.
    pub const MAX_CELLS: usize = 30;
    /// The work doubles with each cell that touches the fire. With up to so many of those at the
    /// outset, there may be so many cells.
    const LIMITS: [(usize, usize); 3] = [(4, Self::MAX_CELLS), (8, 23), (usize::MAX, 20)];
    const MAX_KEPT_STATES: usize = 1 << 20;

    /// The chance that the best policy escapes, averaged over first fires if the map has none.
    pub fn chance(map: &Map, q: Probability) -> Result<f64, ExactError> {
        let maze = &map.maze;
        map.check_ends()?;
        // With the goal sealed off, the limit on the cells around it would not bound the number of first fires.
        let burning = map.burning();
        let passable = maze.floor().without(&burning);
        let (is_connected, _) = Searcher::default().connects(&passable, maze.start, maze.goal);
        if !is_connected {
            return Ok(0.0);
        }
        Self::admit(map).map_err(ExactError::TooLarge)?;

        let mut exact = Self::default();
        let mut chances = Vec::new();
        for cells in MazeTables::new(map.clone()).possible_first_fires() {
            let fire = FireView::new(maze.size(), &cells);
            let seen = Observation {
                maze,
                fire: &fire,
                q,
                position: maze.start,
                tick: 0,
            };
            let best = exact
                .solver(&seen)
                .map_err(ExactError::TooLarge)?
                .best_move(&seen);
            chances.push(best.map_or(0.0, |(_, chance)| chance));
        }
        if chances.is_empty() {
            return Err(ExactError::NoRoomForFire);
        }
        Ok(chances.iter().sum::<f64>() / chances.len() as f64)
    }

    /// About the most bytes that it keeps on `map`.
    pub(super) fn memory(map: &Map) -> usize {
        let regions = 1
            << cells_in_play(&map.maze, &map.fires)
                .len()
                .min(Self::MAX_CELLS);
        Self::MAX_KEPT_STATES.min(regions) * Solver::BYTES_PER_STATE
    }

    pub(super) fn admit(map: &Map) -> Result<(), LimitError> {
        check_size(&map.maze, &map.fires)
    }

    fn solver(&mut self, seen: &Observation) -> Result<&mut Solver, LimitError> {
        let states = || self.solvers.iter().map(Solver::states).sum::<usize>();
        if seen.tick == 0
            && (self.maze.as_ref() != Some(seen.maze) || states() > Self::MAX_KEPT_STATES)
        {
            self.maze = Some(seen.maze.clone());
            self.solvers = Vec::new();
        }
        let index = match self.solvers.iter().position(|solver| solver.covers(seen)) {
            Some(index) => index,
            None => {
                check_size(seen.maze, seen.fire.cells())?;
                // A solver for the whole maze serves every first fire.
                let whole = Some(cells_in_play(seen.maze, &[]))
                    .filter(|cells| cells.len() <= Self::MAX_CELLS);
                let cells = whole.unwrap_or_else(|| cells_in_play(seen.maze, seen.fire.cells()));
                self.solvers
                    .push(Solver::new(seen.maze, cells, seen.q, self.cancel.clone()));
                self.solvers.len() - 1
            }
        };
        Ok(&mut self.solvers[index])
    }
}

impl Strategy for Exact {
    fn prepare(&mut self, cancel: &Cancel) {
        self.cancel = cancel.clone();
    }

    fn decide(&mut self, seen: &Observation) -> Decision {
        let best = match self.solver(seen) {
            Ok(solver) => solver.best_move(seen),
            Err(cause) => return Decision::Abort(cause.to_string()),
        };
        self.chance = best.map_or(0.0, |(_, chance)| chance);
        best.map_or(Decision::GiveUp, |(action, _)| Decision::Move(action))
    }

    fn insight(&mut self, _: &Observation) -> Insight {
        Insight {
            chance: Probability::new(self.chance.min(1.0)).ok(),
            ..Insight::default()
        }
    }
}

/// The unburnt cells connected to the goal, in order.
fn cells_in_play(maze: &Maze, burning: &[Cell]) -> Vec<Cell> {
    let size = maze.size();
    let passages = Passages::new(maze);
    let mut closed = passages.walls();
    burning
        .iter()
        .for_each(|&cell| closed[size.index(cell)] = true);
    let mut cells: Vec<_> = passages
        .region(maze.goal, &mut closed)
        .into_iter()
        .map(|index| size.cell(index as usize))
        .collect();
    cells.sort_unstable();
    cells
}

fn check_size(maze: &Maze, burning: &[Cell]) -> Result<(), LimitError> {
    let cells = cells_in_play(maze, burning);
    if cells.len() > Exact::MAX_CELLS {
        return Err(LimitError::OpenCells {
            limit: Exact::MAX_CELLS,
            open: cells.len(),
        });
    }
    let exposed = cells
        .iter()
        .filter(|cell| burning.iter().any(|&fire| cell.manhattan(fire) == 1))
        .count();
    match Exact::LIMITS
        .into_iter()
        .find(|&(most_exposed, _)| exposed <= most_exposed)
    {
        Some((_, limit)) if cells.len() > limit => Err(LimitError::ExposedCells {
            limit,
            exposed,
            open: cells.len(),
        }),
        _ => Ok(()),
    }
}
