//! A* over what has been seen.

use super::{BlindStrategy, Sensed, Senses};
use crate::{
    strategy::follower::RouteFollower,
    world::{BitGrid, Direction, Route, Size, Terrain},
};

/// Follows a shortest path that takes unseen cells to be open, and plans again when one is not.
#[derive(Debug, Default)]
pub struct Explore {
    everywhere: BitGrid,
    obstacles: BitGrid,
    follower: RouteFollower,
}

impl BlindStrategy for Explore {
    fn begin(&mut self, size: Size) {
        if self.everywhere.size() != size {
            self.everywhere.clear(size);
            size.cells()
                .for_each(|cell| self.everywhere.set(cell, true));
        }
        self.obstacles.clear(size);
        self.follower.clear();
    }

    fn step(&mut self, senses: Senses) -> Option<Direction> {
        let obstacles = Direction::ALL
            .into_iter()
            .filter(|&way| senses.toward(way) != Sensed::Floor)
            .map(|way| senses.position.step(way))
            .filter(|&cell| senses.size.contains(cell));
        obstacles
            .clone()
            .for_each(|cell| self.obstacles.set(cell, true));
        if self.follower.remaining() == 0 || self.follower.first_ahead(obstacles).is_some() {
            self.follower.follow_shortest(
                &self.everywhere.without(&self.obstacles),
                senses.position,
                senses.goal,
            );
        }
        self.follower.advance()
    }

    fn route(&self) -> Option<Route> {
        self.follower.insight().route
    }
}
