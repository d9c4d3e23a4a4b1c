//! The board as the player sees it: what is dangerous, and where there is nothing to choose.

use bevy::{ecs::system::SystemParam, prelude::*};
use itertools::Itertools;

use super::{Person, Plight, Session};
use crate::{
    game::layer::{Layer, NEVER},
    search::{Algorithm, Searcher},
    sim::VisibleFire,
    strategy::FireView,
    world::{Cell, Direction, Ground, Maze, Route},
};

/// An empty side passage of up to so many cells is plainly a dead end.
const LARGEST_DEAD_END: usize = 32;
/// How far along a corridor to look for fire, in cells.
const LOOKAHEAD: usize = 30;

#[derive(SystemParam)]
pub(super) struct Sight<'w, 's> {
    session: Option<Res<'w, Session>>,
    fire: Single<'w, &'static VisibleFire>,
    people: Query<'w, 's, (&'static Person, &'static Plight)>,
}

impl Sight<'_, '_> {
    /// There are none until a board is dealt.
    pub fn surroundings(&self) -> Option<Surroundings<'_>> {
        let session = self.session.as_ref()?;
        let waiting = self
            .people
            .iter()
            .filter(|(_, plight)| **plight == Plight::Waiting);
        Some(Surroundings {
            maze: session.maze(),
            seen: session.seen.as_ref(),
            fire: &self.fire,
            waiting: waiting.map(|(person, _)| person.cell).collect(),
        })
    }
}

pub(super) struct Surroundings<'a> {
    maze: &'a Maze,
    seen: Option<&'a Layer>,
    fire: &'a FireView,
    waiting: Vec<Cell>,
}

/// What lies before a player in a corridor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ahead {
    /// One safe way on.
    Way(Direction),
    Choice,
    Danger,
}

impl Surroundings<'_> {
    fn is_hidden(&self, cell: Cell) -> bool {
        self.maze.size().contains(cell) && self.seen.is_some_and(|seen| seen.get(cell) == NEVER)
    }

    /// Whether walking into it is only a bump.
    pub fn is_blocked(&self, cell: Cell) -> bool {
        self.maze.ground(cell) == Ground::Wall || self.fire.is_burning(cell)
    }

    pub fn is_beside_fire(&self, cell: Cell) -> bool {
        Direction::ALL
            .iter()
            .any(|&way| self.fire.is_burning(cell.step(way)))
    }

    pub fn is_dangerous(&self, cell: Cell) -> bool {
        let may_ignite = cell != self.maze.goal && self.is_beside_fire(cell);
        self.is_blocked(cell) || self.maze.ground(cell) == Ground::Trap || may_ignite
    }

    /// For a player who has come to `cell` by a step towards `heading`.
    pub fn ahead(&self, cell: Cell, heading: Direction) -> Ahead {
        let Some(first) = self.only_way_on(cell, heading) else {
            return Ahead::Choice;
        };
        let mut place = cell;
        let mut way = first;
        for _ in 0..LOOKAHEAD {
            place = place.step(way);
            if self.is_dangerous(place) {
                return Ahead::Danger;
            }
            match self.only_way_on(place, way) {
                Some(next) => way = next,
                None => break,
            }
        }
        Ahead::Way(first)
    }

    fn only_way_on(&self, cell: Cell, heading: Direction) -> Option<Direction> {
        let goal = self.maze.goal;
        if cell == goal || self.waiting.contains(&cell) {
            return None;
        }
        let way_out = Direction::ALL
            .into_iter()
            .find(|&way| cell.step(way) == goal);
        if way_out.is_some() && self.waiting.is_empty() {
            return way_out;
        }
        let ways = Direction::ALL
            .into_iter()
            .filter(|&way| way != heading.opposite());
        let way = ways
            .filter(|&way| self.leads_somewhere(cell, way))
            .exactly_one()
            .ok()?;
        let next = cell.step(way);
        // Leaving is a choice while anybody waits.
        (next != goal && !self.is_hidden(next)).then_some(way)
    }

    /// Whether anything but an empty dead end lies that `way`.
    fn leads_somewhere(&self, from: Cell, way: Direction) -> bool {
        let mut region = vec![from];
        let mut fringe = vec![from.step(way)];
        while let Some(cell) = fringe.pop() {
            if self.is_hidden(cell) {
                return true;
            }
            if !self.maze.floor().contains(cell) || region.contains(&cell) {
                continue;
            }
            let is_sought = cell == self.maze.goal || self.waiting.contains(&cell);
            if is_sought || region.len() > LARGEST_DEAD_END {
                return true;
            }
            region.push(cell);
            fringe.extend(Direction::ALL.map(|way| cell.step(way)));
        }
        false
    }

    /// Whether the player can see that these `steps` from `cell` lead into a wall or onto a trap.
    pub fn is_barred(&self, mut cell: Cell, steps: impl Iterator<Item = Direction>) -> bool {
        steps.take(LOOKAHEAD).any(|way| {
            cell = cell.step(way);
            !self.is_hidden(cell) && !self.maze.floor().contains(cell)
        })
    }

    /// A shortest way, taking cells in the fog to be open. It does not cross the exit, which would end the game.
    pub fn route(&self, from: Cell, to: Cell) -> Option<Route> {
        let mut passable = self.maze.floor().clone();
        let fogged = self.seen.iter().flat_map(|seen| seen.size().cells());
        for cell in fogged.filter(|&cell| self.is_hidden(cell)) {
            passable.set(cell, true);
        }
        let exit = Some(self.maze.goal).filter(|&goal| goal != to);
        for cell in self.fire.cells().iter().copied().chain(exit) {
            passable.set(cell, false);
        }
        Searcher::default()
            .search(Algorithm::AstarManhattan, &passable, from, to)
            .route
    }
}
