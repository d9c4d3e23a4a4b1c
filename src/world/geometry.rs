//! Cells, sizes and moves.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// A count of turns. Tick 0 is the board as dealt; tick `t` follows the `t`-th move and spread.
pub type Tick = u32;

/// A place on the grid. `(0, 0)` is the top left.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(from = "[u32; 2]", into = "[u32; 2]")]
pub struct Cell {
    /// The column.
    pub x: u32,
    /// The row.
    pub y: u32,
}

impl Cell {
    /// The cell in column `x` and row `y`.
    pub const fn new(x: u32, y: u32) -> Self {
        Self { x, y }
    }

    /// The adjacent cell. Past the top or left edge it wraps to a cell that no [`Size`] contains.
    #[inline]
    pub const fn step(self, direction: Direction) -> Self {
        let (dx, dy) = direction.offset();
        Self::new(
            self.x.wrapping_add_signed(dx),
            self.y.wrapping_add_signed(dy),
        )
    }

    /// Where a move ends.
    #[inline]
    pub const fn after(self, action: Move) -> Self {
        match action {
            Move::Stay => self,
            Move::Go(direction) => self.step(direction),
        }
    }

    /// The number of moves to `other` on an empty grid.
    #[inline]
    pub const fn manhattan(self, other: Self) -> u64 {
        self.x.abs_diff(other.x) as u64 + self.y.abs_diff(other.y) as u64
    }

    /// The straight-line distance to `other`.
    #[inline]
    pub fn euclidean(self, other: Self) -> f64 {
        let dx = f64::from(self.x.abs_diff(other.x));
        let dy = f64::from(self.y.abs_diff(other.y));
        (dx * dx + dy * dy).sqrt()
    }
}

impl From<Cell> for [u32; 2] {
    fn from(cell: Cell) -> Self {
        [cell.x, cell.y]
    }
}

impl From<[u32; 2]> for Cell {
    fn from([x, y]: [u32; 2]) -> Self {
        Self::new(x, y)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// This text is not a cell.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a cell; write column and row as X,Y")]
pub struct CellError(pub String);

impl FromStr for Cell {
    type Err = CellError;

    fn from_str(text: &str) -> Result<Self, CellError> {
        text.trim_matches(['(', ')', ' '])
            .split_once(',')
            .and_then(|(x, y)| Some(Self::new(x.trim().parse().ok()?, y.trim().parse().ok()?)))
            .ok_or_else(|| CellError(text.into()))
    }
}

/// The extent of a grid, in cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl Size {
    /// A grid of `width` columns and `height` rows.
    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    /// The number of cells.
    pub const fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Whether `cell` lies on the grid.
    #[inline]
    pub const fn contains(self, cell: Cell) -> bool {
        cell.x < self.width && cell.y < self.height
    }

    /// The bottom right cell.
    pub const fn far_corner(self) -> Cell {
        Cell::new(self.width - 1, self.height - 1)
    }

    /// The position of `cell` in reading order.
    #[inline]
    pub const fn index(self, cell: Cell) -> usize {
        cell.y as usize * self.width as usize + cell.x as usize
    }

    /// The cell at `index` in reading order.
    #[inline]
    pub const fn cell(self, index: usize) -> Cell {
        Cell::new(
            (index % self.width as usize) as u32,
            (index / self.width as usize) as u32,
        )
    }

    /// The index next to `index`, which the caller knows to be on the grid.
    #[inline]
    pub(crate) const fn step(self, index: u32, direction: Direction) -> u32 {
        let (dx, dy) = direction.offset();
        index.wrapping_add_signed(dx + dy * self.width as i32)
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Cell::new(x, y)))
    }

    /// Every cell, in squares of 16×16. The squares, and the cells of each, come in reading order.
    pub(crate) fn cells_by_tile(self) -> impl Iterator<Item = Cell> {
        const SIDE: u32 = 16;
        let tiles = Self::new(self.width.div_ceil(SIDE), self.height.div_ceil(SIDE));
        tiles.cells().flat_map(move |tile| {
            let left = tile.x * SIDE;
            let top = tile.y * SIDE;
            let part = Self::new(SIDE.min(self.width - left), SIDE.min(self.height - top));
            part.cells()
                .map(move |cell| Cell::new(left + cell.x, top + cell.y))
        })
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}×{}", self.width, self.height)
    }
}

/// One of the four ways out of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Direction {
    Up,
    Right,
    Down,
    Left,
}

impl Direction {
    /// All four, clockwise.
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// The change in column and row.
    #[inline]
    pub const fn offset(self) -> (i32, i32) {
        // Arithmetic, since a `match` here becomes a jump that routes make unpredictable.
        let turn = self as i32;
        let sideways = self as i32 & 1;
        (sideways * (2 - turn), (1 - sideways) * (turn - 1))
    }

    /// The direction after so many quarter turns clockwise.
    #[inline]
    pub const fn turned(self, quarters: usize) -> Self {
        match (self as usize + quarters) % 4 {
            0 => Self::Up,
            1 => Self::Right,
            2 => Self::Down,
            _ => Self::Left,
        }
    }

    /// The way back.
    #[inline]
    pub const fn opposite(self) -> Self {
        self.turned(2)
    }
}

/// What an agent does in one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Move {
    /// Wait where it is.
    Stay,
    /// Step to a neighbour.
    Go(Direction),
}

impl Move {
    /// The four steps, then waiting.
    pub const ALL: [Self; 5] = [
        Self::Go(Direction::Up),
        Self::Go(Direction::Right),
        Self::Go(Direction::Down),
        Self::Go(Direction::Left),
        Self::Stay,
    ];

    /// The way that it goes, unless it waits.
    pub const fn direction(self) -> Option<Direction> {
        match self {
            Self::Stay => None,
            Self::Go(direction) => Some(direction),
        }
    }
}

/// A set of directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Directions(u8);

impl Directions {
    #[inline]
    pub fn new([up, right, down, left]: [bool; 4]) -> Self {
        Self(u8::from(up) | u8::from(right) << 1 | u8::from(down) << 2 | u8::from(left) << 3)
    }

    #[inline]
    pub fn contains(self, direction: Direction) -> bool {
        self.0 >> direction as u8 & 1 == 1
    }
}
