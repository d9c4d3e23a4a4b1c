//! Shortest routes around obstacles that only grow, from what is kept of the maze.

use std::time::Duration;

use super::kept::Kept;
use crate::{
    search::{AdaptiveAstar, Algorithm, Searcher},
    world::{Cell, Map, Maze, Route},
};

/// The end from which a search sets out. A* explores most of what lies between its start and an
/// obstacle, so the end nearer to the obstacle is the better one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SetOut {
    FromAgent,
    FromGoal,
}

/// All that it keeps between trials depends on the maze alone, so no route depends on an earlier trial.
#[derive(Debug, Default)]
pub(super) struct ShortestRoutes {
    maze: Option<Maze>,
    /// Whether `maze` is known to be that of the present trial.
    is_current: bool,
    direct: Kept<Option<Route>>,
    /// By [`SetOut`].
    searches: [Kept<AdaptiveAstar>; 2],
    /// How many of this trial's obstacles each has been told of.
    known: [usize; 2],
    reused: Duration,
}

impl ShortestRoutes {
    /// The most bytes that it needs on `map`: for each end, two labels a cell and a list of those explored.
    pub fn memory(map: &Map) -> usize {
        2 * 3 * size_of::<u32>() * map.maze.size().area()
    }

    /// Forgets the obstacles.
    pub fn begin(&mut self) {
        self.is_current = false;
    }

    /// A shortest route from the start, if there were no obstacles.
    pub fn direct(&mut self, maze: &Maze, searcher: &mut Searcher) -> Option<Route> {
        self.enter(maze);
        let search = || {
            let algorithm = Algorithm::AstarManhattan;
            let found = searcher.search(algorithm, maze.floor(), maze.start, maze.goal);
            found.route
        };
        self.direct.get_or_make(&mut self.reused, search).clone()
    }

    /// A shortest route from `agent` that enters none of the `obstacles`, which begin with those of the last call.
    ///
    /// The agent's own cell may be among the new ones.
    pub fn around(
        &mut self,
        maze: &Maze,
        obstacles: &[Cell],
        agent: Cell,
        set_out: SetOut,
    ) -> Option<Route> {
        self.enter(maze);
        let landmark = match set_out {
            SetOut::FromAgent => maze.goal,
            SetOut::FromGoal => maze.start,
        };
        let kept = &mut self.searches[set_out as usize];
        let known = &mut self.known[set_out as usize];
        let is_first_use = !kept.is_in_use();
        let search = kept.get_or_make(&mut self.reused, || AdaptiveAstar::new(maze, landmark));
        if is_first_use {
            search.restart();
            *known = 0;
        }
        if set_out == SetOut::FromGoal && !search.covers(agent) {
            return self.around(maze, obstacles, agent, SetOut::FromAgent);
        }

        let new = &obstacles[std::mem::replace(known, obstacles.len())..];
        let mut stands_on_one = false;
        for &cell in new {
            if cell == agent {
                stands_on_one = true;
            } else {
                search.block(cell);
            }
        }
        let route = match set_out {
            SetOut::FromAgent => search.search(agent, maze.goal),
            SetOut::FromGoal => search.search(maze.goal, agent).map(Route::reversed),
        };
        if stands_on_one {
            search.block(agent);
        }
        route
    }

    /// See [`Strategy::take_reused_time`](super::Strategy::take_reused_time).
    pub fn take_reused_time(&mut self) -> Duration {
        std::mem::take(&mut self.reused)
    }

    fn enter(&mut self, maze: &Maze) {
        if std::mem::replace(&mut self.is_current, true) {
            return;
        }
        if self.maze.as_ref() != Some(maze) {
            self.maze = Some(maze.clone());
            self.direct = Kept::default();
            self.searches = Default::default();
        }
        self.direct.begin_trial();
        self.searches.iter_mut().for_each(Kept::begin_trial);
    }
}
