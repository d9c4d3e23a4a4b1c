//! Five searches between two cells of a static grid.
//!
//! ```
//! use firemaze::{search::{Algorithm, Searcher}, world::Map};
//!
//! let maze = "S.#\n#..\n#.G".parse::<Map>()?.maze;
//! let found = Searcher::default().search(Algorithm::Bfs, maze.floor(), maze.start, maze.goal);
//! assert_eq!(found.length(), Some(4));
//! # Ok::<(), firemaze::world::ParseError>(())
//! ```

mod adaptive;
mod algorithm;
mod astar;
mod bfs;
mod dfs;
mod greedy;
mod marks;
mod observer;
mod page_cache;
mod stack;

use std::hint::select_unpredictable;

pub(crate) use adaptive::AdaptiveAstar;
pub use algorithm::Algorithm;
use marks::{CellMarks, MarkPages, NEW};
pub(crate) use observer::StepLimit;
pub use observer::{Allowance, Exhausted, Observer, Trace};
use page_cache::PageCache;

use crate::world::{Cell, Direction, Route, Terrain};

/// What a search found, and what it cost.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Found {
    /// The path, if there is one.
    pub route: Option<Route>,
    /// Distinct cells taken off the fringe, the goal included.
    pub explored: u64,
    /// The most cells that were ever discovered but not yet explored. For BFS, the largest layer.
    pub peak_fringe: u64,
}

impl Found {
    /// The number of moves on the path.
    pub fn length(&self) -> Option<usize> {
        self.route.as_ref().map(|route| route.steps.len())
    }
}

/// Buffers for any number of searches. Time and memory follow the cells that a search visits,
/// never the size of the grid.
#[derive(Debug, Default)]
pub struct Searcher {
    cache: PageCache<MarkPages>,
    euclidean: astar::Euclidean,
    manhattan: astar::Manhattan,
    bfs: bfs::Buffers,
}

impl Searcher {
    /// Looks for a path. There is none when either end is blocked or off the grid.
    pub fn search(
        &mut self,
        algorithm: Algorithm,
        terrain: &impl Terrain,
        from: Cell,
        to: Cell,
    ) -> Found {
        self.observe(algorithm, terrain, from, to, &mut ())
    }

    /// Whether there is a path between two cells on the rim, and how many cells it took to find out.
    ///
    /// Proving that there is none means exploring all that one end can reach, so it searches from
    /// each end in turn, with a rising limit, until either search finishes.
    pub fn connects(&mut self, terrain: &impl Terrain, first: Cell, second: Cell) -> (bool, u64) {
        let mut ends = [second, first];
        let mut step_limit = 32;
        let mut explored = 0;
        loop {
            let mut limit = StepLimit(step_limit);
            let found = self.observe(Algorithm::Dfs, terrain, ends[0], ends[1], &mut limit);
            explored += found.explored;
            if limit.0 > 0 {
                return (found.route.is_some(), explored);
            }
            ends.reverse();
            step_limit *= if ends[0] == second { 1 } else { 32 };
        }
    }

    /// As [`Self::search`], while `observer` looks on.
    pub fn observe(
        &mut self,
        algorithm: Algorithm,
        terrain: &impl Terrain,
        from: Cell,
        to: Cell,
        observer: &mut impl Observer,
    ) -> Found {
        if !terrain.size().contains(to) {
            return Found::default();
        }
        if algorithm == Algorithm::Bfs {
            return bfs::search(&mut self.bfs, terrain, from, to, observer);
        }
        let mut grid = CellMarks::new(&mut self.cache, terrain);
        let start = grid.locate(from);
        let end = grid.locate(to);
        match algorithm {
            _ if grid.marks()[start] != NEW => Found::default(),
            Algorithm::Dfs => dfs::search(grid, start, end, observer),
            Algorithm::Astar => astar::search(grid, &mut self.euclidean, start, end, observer),
            Algorithm::AstarManhattan => {
                astar::search(grid, &mut self.manhattan, start, end, observer)
            }
            _ => greedy::search(grid, start, end, observer),
        }
    }
}

/// The step into a cell of a shortest path, given which of its neighbours are one move nearer.
///
/// Trying each axis first in turn draws a staircase rather than a path that hugs one side.
#[inline(always)]
fn staircase(distance: u32, [up, right, down, left]: [bool; 4]) -> Direction {
    let pick = |nearer, step, otherwise| select_unpredictable(nearer, step, otherwise);
    let across = pick(left, Direction::Right, Direction::Left);
    let along = pick(up, Direction::Down, Direction::Up);
    pick(
        if distance.is_multiple_of(2) {
            left | right
        } else {
            !(up | down)
        },
        across,
        along,
    )
}
