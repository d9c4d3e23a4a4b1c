//! A route being followed.

use std::time::Duration;

use super::{
    Insight, Observation,
    shortest::{SetOut, ShortestRoutes},
};
use crate::{
    search::{Algorithm, Searcher},
    world::{Cell, Direction, Route, Size, Terrain},
};

/// Follows a route that visits no cell twice, and knows which cells are still ahead.
#[derive(Debug, Default)]
pub(super) struct RouteFollower {
    route: Route,
    /// How many of the route's steps have been taken.
    taken: usize,
    /// Where those steps have led.
    position: Cell,
    size: Size,
    /// Steps are numbered on from one route to the next, and each cell holds the number of the
    /// last step into it. Old routes thus fall behind without being erased.
    numbers: Vec<u32>,
    /// The number just before the route's first step.
    base: u32,
    searcher: Searcher,
    around_fire: ShortestRoutes,
}

impl RouteFollower {
    /// Starts a trial, with no route.
    pub fn clear(&mut self) {
        self.taken = self.route.steps.len();
        self.around_fire.begin();
    }

    pub fn follow(&mut self, route: Route, size: Size) {
        self.base += self.route.steps.len() as u32;
        if self.size != size || self.base > u32::MAX / 2 {
            self.size = size;
            self.numbers = vec![0; size.area()];
            self.base = 0;
        }
        let mut index = size.index(route.start) as u32;
        for (number, &step) in (self.base + 1..).zip(&route.steps) {
            index = size.step(index, step);
            self.numbers[index as usize] = number;
        }
        self.position = route.start;
        self.route = route;
        self.taken = 0;
    }

    /// Follows a shortest path over `terrain`, or nothing if there is none.
    pub fn follow_shortest(&mut self, terrain: &impl Terrain, from: Cell, to: Cell) {
        let found = (self.searcher).search(Algorithm::AstarManhattan, terrain, from, to);
        self.follow(found.route.unwrap_or_default(), terrain.size());
    }

    /// Takes a shortest path around the present fire, unless it has a route that is still unburnt.
    /// Says whether it had to.
    #[inline]
    pub fn keep_clear_of_fire(&mut self, seen: &Observation) -> bool {
        // A fire that is all new need not begin with the cells of the last one.
        if seen.fire.newest().len() == seen.fire.cells().len() {
            self.around_fire.begin();
        }
        if self.remaining() > 0 {
            return self.mend(seen, seen.fire.newest());
        }
        if seen.position == seen.maze.start {
            let route = self.around_fire.direct(seen.maze, &mut self.searcher);
            self.follow(route.unwrap_or_default(), seen.maze.size());
            self.mend(seen, seen.fire.cells());
        } else {
            self.follow_shortest(&seen.passable(), seen.position, seen.maze.goal);
        }
        true
    }

    /// Takes a shortest path around the fire if one of these `burning` cells is ahead, and says whether one was.
    #[inline]
    fn mend(&mut self, seen: &Observation, burning: &[Cell]) -> bool {
        let Some(burnt) = self.first_ahead(burning.iter().copied()) else {
            return false;
        };
        let set_out = self.end_nearer_to(burnt);
        let route = (self.around_fire).around(seen.maze, seen.fire.cells(), seen.position, set_out);
        self.follow(route.unwrap_or_default(), seen.maze.size());
        true
    }

    /// Of the rest of the route, which passes through `cell`.
    pub fn end_nearer_to(&self, cell: Cell) -> SetOut {
        let ahead = (self.numbers[self.size.index(cell)] - self.base) as usize - self.taken;
        if 2 * ahead > self.remaining() {
            SetOut::FromGoal
        } else {
            SetOut::FromAgent
        }
    }

    /// See [`Strategy::take_reused_time`](super::Strategy::take_reused_time).
    pub fn take_reused_time(&mut self) -> Duration {
        self.around_fire.take_reused_time()
    }

    /// The first of `cells` that the rest of the route passes through.
    pub fn first_ahead(&self, mut cells: impl Iterator<Item = Cell>) -> Option<Cell> {
        if self.remaining() == 0 {
            return None;
        }
        let progress = self.base + self.taken as u32;
        cells.find(|&cell| self.numbers[self.size.index(cell)] > progress)
    }

    /// The number of steps left.
    pub fn remaining(&self) -> usize {
        self.route.steps.len() - self.taken
    }

    pub fn advance(&mut self) -> Option<Direction> {
        let step = *self.route.steps.get(self.taken)?;
        self.taken += 1;
        self.position = self.position.step(step);
        Some(step)
    }

    /// What is left of the route.
    pub fn route(&self) -> Route {
        Route {
            start: self.position,
            steps: self.route.steps[self.taken..].into(),
        }
    }

    pub fn insight(&self) -> Insight {
        Insight {
            route: (self.remaining() > 0).then(|| self.route()),
            ..Insight::default()
        }
    }
}
