//! The Ship's Bot 3.

use std::time::Duration;

use super::{
    Decision, Insight, Observation, Strategy, follower::RouteFollower, shortest::ShortestRoutes,
};
use crate::world::{BitGrid, Cell, Move, Stream};

/// A shortest path that also avoids the cells beside the fire. If there is none, it acts as [`Replan`](super::Replan).
///
/// Those cells only grow in number, so a route that still avoids them is still shortest. And
/// once no route does, one can appear only after the agent has stepped on such a cell.
#[derive(Debug, Default)]
pub struct Buffer {
    follower: RouteFollower,
    /// The burning cells and their neighbours.
    avoided: BitGrid,
    /// The same cells, oldest first.
    obstacles: Vec<Cell>,
    with_margin: ShortestRoutes,
    /// Whether the route in hand keeps off `avoided`.
    has_margin: bool,
}

impl Buffer {
    /// Avoids the cells that have just ignited and those beside them. Returns how many it avoided before.
    fn avoid_newest(&mut self, seen: &Observation) -> usize {
        let before = self.obstacles.len();
        for &burning in seen.fire.newest() {
            for cell in Move::ALL.map(|action| burning.after(action)) {
                if seen.maze.floor().contains(cell) && !self.avoided.contains(cell) {
                    self.avoided.set(cell, true);
                    self.obstacles.push(cell);
                }
            }
        }
        before
    }

    /// Looks for a route with a margin, where it has none. It may stand on a cell that it has long avoided.
    fn seek_margin(&mut self, seen: &Observation) {
        let is_beside_fire = self.avoided.contains(seen.position);
        self.avoided.set(seen.position, false);
        self.follower.follow_shortest(
            &seen.maze.floor().without(&self.avoided),
            seen.position,
            seen.maze.goal,
        );
        self.avoided.set(seen.position, is_beside_fire);
        self.has_margin = self.follower.remaining() > 0;
    }

    /// Replaces a route with a margin, which has lost it at `obstacle`.
    fn mend(&mut self, seen: &Observation, obstacle: Cell) {
        let set_out = self.follower.end_nearer_to(obstacle);
        let route = (self.with_margin).around(seen.maze, &self.obstacles, seen.position, set_out);
        self.has_margin = route.is_some();
        self.follower
            .follow(route.unwrap_or_default(), seen.maze.size());
    }
}

impl Strategy for Buffer {
    fn begin(&mut self, _: Stream) {
        self.follower.clear();
        self.has_margin = false;
    }

    fn decide(&mut self, seen: &Observation) -> Decision {
        if seen.tick == 0 {
            self.avoided.clear(seen.maze.size());
            self.obstacles.clear();
            self.with_margin.begin();
        }
        let known = self.avoid_newest(seen);

        if self.has_margin {
            let new = self.obstacles[known..].iter().copied();
            if let Some(obstacle) = self.follower.first_ahead(new) {
                self.mend(seen, obstacle);
            }
        } else if seen.tick == 0 || self.avoided.contains(seen.position) {
            self.seek_margin(seen);
        }
        if !self.has_margin {
            self.follower.keep_clear_of_fire(seen);
        }
        self.follower.advance().into()
    }

    fn take_reused_time(&mut self) -> Duration {
        self.follower.take_reused_time() + self.with_margin.take_reused_time()
    }

    fn insight(&mut self, _: &Observation) -> Insight {
        self.follower.insight()
    }
}
