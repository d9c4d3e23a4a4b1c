//! Agents that do not know the maze: MiFo's Scenario A.

mod backtrack;
mod explore;

pub use backtrack::Backtrack;
pub use explore::Explore;

use super::{Decision, Insight, Observation, Strategy};
use crate::world::{Cell, Direction, Ground, Route, Size};

/// What is in a neighbouring cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Sensed {
    Floor,
    Wall,
    Trap,
    Fire,
}

/// All that a blind agent is told. It holds no reference, so the rest of the maze is out of reach.
#[derive(Clone, Copy, Debug)]
pub struct Senses {
    /// The extent of the maze.
    pub size: Size,
    /// Where the agent stands.
    pub position: Cell,
    /// Where the exit is.
    pub goal: Cell,
    around: [Sensed; 4],
}

impl Senses {
    /// What lies one step away.
    pub fn toward(&self, direction: Direction) -> Sensed {
        self.around[direction as usize]
    }
}

/// A strategy that works from [`Senses`] alone. Wrap it in a [`Blindfold`] to enter it.
pub trait BlindStrategy: Send + Sync {
    /// Forgets the last maze.
    fn begin(&mut self, size: Size);

    /// The next step, or `None` when no route is left.
    fn step(&mut self, senses: Senses) -> Option<Direction>;

    /// Where it means to go, if it plans ahead.
    fn route(&self) -> Option<Route> {
        None
    }
}

/// Passes on only what the four neighbouring cells hold.
#[derive(Debug, Default)]
pub struct Blindfold<B>(pub B);

impl<B: BlindStrategy> Strategy for Blindfold<B> {
    fn decide(&mut self, seen: &Observation) -> Decision {
        let size = seen.maze.size();
        if seen.tick == 0 {
            self.0.begin(size);
        }
        let around = Direction::ALL
            .map(|way| seen.position.step(way))
            .map(|cell| match seen.maze.ground(cell) {
                _ if seen.fire.is_burning(cell) => Sensed::Fire,
                Ground::Floor => Sensed::Floor,
                Ground::Wall => Sensed::Wall,
                Ground::Trap => Sensed::Trap,
            });
        self.0
            .step(Senses {
                size,
                position: seen.position,
                goal: seen.maze.goal,
                around,
            })
            .into()
    }

    fn insight(&mut self, _: &Observation) -> Insight {
        Insight {
            route: self.0.route(),
            blind: true,
            ..Insight::default()
        }
    }
}
