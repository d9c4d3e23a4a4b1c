//! Depth-first search on foot.

use super::{BlindStrategy, Sensed, Senses};
use crate::world::{BitGrid, Direction, Size};

/// Tries the unvisited neighbour nearest the goal, and walks back from dead ends.
#[derive(Debug, Default)]
pub struct Backtrack {
    visited: BitGrid,
    trail: Vec<Direction>,
}

impl BlindStrategy for Backtrack {
    fn begin(&mut self, size: Size) {
        self.visited.clear(size);
        self.trail.clear();
    }

    fn step(&mut self, senses: Senses) -> Option<Direction> {
        let Senses { position, goal, .. } = senses;
        self.visited.set(position, true);
        let distance = |way: &Direction| position.step(*way).euclidean(goal);
        let branch = Direction::ALL
            .into_iter()
            .filter(|&way| {
                senses.toward(way) == Sensed::Floor && !self.visited.contains(position.step(way))
            })
            .min_by(|a, b| distance(a).total_cmp(&distance(b)));
        if let Some(way) = branch {
            self.trail.push(way);
            return branch;
        }

        let back = self.trail.pop()?.opposite();
        if senses.toward(back) == Sensed::Floor {
            return Some(back);
        }
        // The way back is alight, but visited cells may still lead out: start afresh from here.
        self.begin(senses.size);
        self.step(senses)
    }
}
