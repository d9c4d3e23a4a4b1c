//! All that a strategy may know.

use crate::world::{BitGrid, Cell, Maze, Probability, Size, Terrain, Tick};

/// The maze, the fire so far and the agent's place. Nothing here leads to the fire's future.
#[derive(Clone, Copy, Debug)]
pub struct Observation<'a> {
    /// Walls, traps, start and goal.
    pub maze: &'a Maze,
    /// What has burnt.
    pub fire: &'a FireView,
    /// The flammability.
    pub q: Probability,
    /// Where the agent stands.
    pub position: Cell,
    /// The number of ticks so far.
    pub tick: Tick,
}

impl Observation<'_> {
    /// The cells that can be entered now, ready for a [`Searcher`](crate::search::Searcher).
    pub fn passable(&self) -> impl Terrain {
        self.fire.passable(self.maze)
    }

    /// Whether `cell` is floor that is not alight.
    #[inline]
    pub fn can_enter(&self, cell: Cell) -> bool {
        // Walls are a coin toss, so a branch between the two would cost more than it saved.
        self.maze.floor().contains(cell) & !self.fire.is_burning(cell)
    }
}

/// The burning cells, as a set and in order of ignition.
#[derive(Clone, Debug, Default)]
pub struct FireView {
    burning: BitGrid,
    cells: Vec<Cell>,
    newest_from: usize,
}

impl FireView {
    /// A fire of these cells, on a grid of this size.
    pub fn new(size: Size, cells: &[Cell]) -> Self {
        let mut view = Self::default();
        view.clear(size);
        cells.iter().for_each(|&cell| view.add(cell));
        view
    }

    /// Whether `cell` is alight.
    #[inline]
    pub fn is_burning(&self, cell: Cell) -> bool {
        self.burning.contains(cell)
    }

    /// Every burning cell, oldest first.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The cells that ignited in the last tick. At tick 0, the first fire.
    pub fn newest(&self) -> &[Cell] {
        &self.cells[self.newest_from..]
    }

    pub(crate) fn passable<'a>(&'a self, maze: &'a Maze) -> impl Terrain {
        maze.floor().without(&self.burning)
    }

    pub(crate) fn clear(&mut self, size: Size) {
        self.burning.clear(size);
        self.cells.clear();
        self.newest_from = 0;
    }

    /// From here on, cells that are added are the newest.
    pub(crate) fn next_tick(&mut self) {
        self.newest_from = self.cells.len();
    }

    #[inline]
    pub(crate) fn add(&mut self, cell: Cell) {
        self.cells.push(cell);
        self.burning.set(cell, true);
    }
}
