//! A maze held in memory.

use std::hint::select_unpredictable;

use super::{BitGrid, Cell, Size, Terrain};

/// What a cell is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ground {
    /// Can be walked on, and burns.
    #[default]
    Floor,
    /// Stops agents and fire.
    Wall,
    /// Kills whoever steps on it, and burns.
    Trap,
}

impl Ground {
    #[inline]
    pub(super) fn of(is_floor: bool, is_trap: bool) -> Self {
        match (is_floor, is_trap) {
            (true, _) => Self::Floor,
            (_, true) => Self::Trap,
            _ => Self::Wall,
        }
    }
}

/// Walls, traps, a start and a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Maze {
    pub(super) floor: BitGrid,
    pub(super) traps: BitGrid,
    /// Where agents begin.
    pub start: Cell,
    /// The exit.
    pub goal: Cell,
}

impl Maze {
    /// A maze of one kind of ground, from the top left corner to the bottom right.
    pub fn filled(size: Size, ground: Ground) -> Self {
        let floor = BitGrid::new(size);
        let traps = BitGrid::new(size);
        let mut maze = Self {
            floor,
            traps,
            start: Cell::new(0, 0),
            goal: size.far_corner(),
        };
        if ground != Ground::Wall {
            size.cells().for_each(|cell| maze.set(cell, ground));
        }
        maze
    }

    /// The extent of the maze.
    #[inline]
    pub fn size(&self) -> Size {
        self.floor.size()
    }

    /// The cells that are safe to walk on: no walls and no traps.
    pub fn floor(&self) -> &BitGrid {
        &self.floor
    }

    /// The number of cells that are not walls.
    pub fn open_cells(&self) -> usize {
        self.floor.count() + self.traps.count()
    }

    /// What `cell` is made of. Everything off the grid is wall.
    #[inline]
    pub fn ground(&self, cell: Cell) -> Ground {
        Ground::of(self.floor.contains(cell), self.traps.contains(cell))
    }

    /// Changes one cell, which must be on the grid.
    #[inline]
    pub fn set(&mut self, cell: Cell, ground: Ground) {
        self.floor.set(cell, ground == Ground::Floor);
        self.traps.set(cell, ground == Ground::Trap);
    }

    /// What every cell is made of, in reading order.
    pub(crate) fn grounds(&self) -> Vec<Ground> {
        let mut grounds = vec![Ground::Wall; self.size().area()];
        for (y, row) in (0..).zip(grounds.chunks_mut(self.size().width as usize)) {
            self.write_row(y, row, [Ground::Floor, Ground::Wall, Ground::Trap]);
        }
        grounds
    }

    /// Fills `row` with the symbol for each cell of row `y`.
    pub(crate) fn write_row<T: Copy>(&self, y: u32, row: &mut [T], [floor, wall, trap]: [T; 3]) {
        for (x, cells) in (0..).step_by(8).zip(row.chunks_mut(8)) {
            let floors = self.floor.eight(Cell::new(x, y));
            let traps = self.traps.eight(Cell::new(x, y));
            for (bit, cell) in cells.iter_mut().enumerate() {
                *cell = select_unpredictable(
                    floors >> bit & 1 == 1,
                    floor,
                    select_unpredictable(traps >> bit & 1 == 1, trap, wall),
                );
            }
        }
    }
}
