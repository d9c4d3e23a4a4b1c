//! What was possible in a trial, for somebody who knows its whole fire.

use super::{PreparedMaze, Trial};
use crate::{
    strategy::escape_route,
    world::{Cell, FireFuture, Maze, Tick},
};

pub(crate) struct Hindsight<'a> {
    maze: &'a Maze,
    step_cap: Tick,
    pub future: FireFuture,
}

impl<'a> Hindsight<'a> {
    pub fn new(prepared: &'a PreparedMaze, trial: &Trial) -> Self {
        let maze = &prepared.map().maze;
        Self {
            maze,
            step_cap: trial.step_cap(maze.size()),
            future: prepared.future(trial),
        }
    }

    /// Whether some sequence of moves escapes from the start.
    pub fn is_winnable(&mut self) -> bool {
        self.can_escape(self.maze.start, 0)
    }

    /// The last tick at which an agent with this trail could still have escaped.
    pub fn last_chance(&mut self, trail: &[Cell]) -> Option<Tick> {
        // Once lost, always lost, so the ticks that leave a way out come first.
        let places: Vec<(Tick, &Cell)> = (0..).zip(trail).collect();
        let hopeful = places.partition_point(|&(tick, &cell)| self.can_escape(cell, tick));
        (hopeful as Tick).checked_sub(1)
    }

    fn can_escape(&mut self, from: Cell, tick: Tick) -> bool {
        let is_alight = self.future.until(tick)[self.maze.size().index(from)] <= tick;
        if is_alight || !self.maze.floor().contains(from) {
            return false;
        }
        let moves_left = self.step_cap.saturating_sub(tick) as usize;
        escape_route(self.maze, &mut self.future, from, tick)
            .is_some_and(|route| route.steps.len() <= moves_left)
    }
}
