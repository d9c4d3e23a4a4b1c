//! A page as four grids of 32×32 bits: one for each pair of an even or odd column and an even or odd row.
//!
//! Neighbours have opposite colours on a chessboard, so a layer of the search changes only two of
//! the four, and reads only the other two.

use std::array;

use crate::world::{Cell, Page};

pub(super) const SIDE: usize = 32;

/// The left cell of a row is its lowest bit. Plain loops over it compile to vector instructions.
pub(super) type Rows = [u32; SIDE];

#[derive(Clone, Copy, Debug)]
pub(super) struct Quarter {
    /// Row `y` is at `y + 1`. Around them are copies of the nearest rows of the pages above and below.
    pub reached: [u32; SIDE + 2],
    /// Of a cell that has not been reached, whether it is passable. Of one that has, its [`phase`].
    pub extra: Rows,
}

/// By the parity of the row, then of the column.
pub(super) type Quarters = [[Quarter; 2]; 2];

/// A cell's neighbours are exactly one move nearer or further, and those two differ in this bit.
#[inline(always)]
pub(super) fn phase(distance: u32) -> bool {
    distance / 2 % 2 == 1
}

/// With nothing reached.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub(super) fn split(passable: &Page) -> Quarters {
    let blank = Quarter {
        reached: [0; SIDE + 2],
        extra: [0; SIDE],
    };
    let mut quarters = [[blank; 2]; 2];
    for column in [0, 1] {
        // The low half of each byte of a tile takes every other cell of that row.
        let packed = passable.map(|tile| {
            let spaced = tile >> column & 0x5555_5555_5555_5555;
            let pairs = (spaced | spaced >> 1) & 0x3333_3333_3333_3333;
            (pairs | pairs >> 2) & 0x0f0f_0f0f_0f0f_0f0f
        });
        for (band, tiles) in packed.as_chunks::<8>().0.iter().enumerate() {
            let bytes: [_; 4] =
                array::from_fn(|x| (tiles[2 * x] | tiles[2 * x + 1] << 4).to_le_bytes());
            for y in 0..8 {
                quarters[y % 2][column].extra[4 * band + y / 2] =
                    u32::from_le_bytes(array::from_fn(|x| bytes[x][y]));
            }
        }
    }
    quarters
}

/// Whether `cell`, of this page, has been reached, and its extra bit.
pub(super) fn bits(quarters: &Quarters, cell: Cell) -> (bool, bool) {
    let quarter = &quarters[cell.y as usize % 2][cell.x as usize % 2];
    let y = cell.y as usize / 2 % SIDE;
    let bit = |row: u32| row >> (cell.x / 2 % SIDE as u32) & 1 == 1;
    (bit(quarter.reached[y + 1]), bit(quarter.extra[y]))
}

/// `cell` alone, if it lies in this quarter of its page.
pub(super) fn only(cell: Cell, row: usize, column: usize) -> Rows {
    let is_inside = (cell.y as usize % 2, cell.x as usize % 2) == (row, column);
    let mut rows = [0; SIDE];
    rows[cell.y as usize / 2 % SIDE] = u32::from(is_inside) << (cell.x / 2 % SIDE as u32);
    rows
}

/// The cells of a quarter that have a neighbour that has been reached. `beside` is the page on the
/// left for the even columns, and that on the right for the odd ones.
#[inline(always)]
pub(super) fn beside_reached(own: &Quarters, beside: &Quarters, row: usize, column: usize) -> Rows {
    let across = &own[row][1 - column].reached;
    let beyond = &beside[row][1 - column].reached;
    let along = &own[1 - row][column].reached;
    let mut rows = [0; SIDE];
    for y in 0..SIDE {
        let shifted = match column {
            0 => across[y + 1] << 1 | beyond[y + 1] >> (SIDE - 1),
            _ => across[y + 1] >> 1 | beyond[y + 1] << (SIDE - 1),
        };
        rows[y] = across[y + 1] | shifted | along[y + row] | along[y + row + 1];
    }
    rows
}

impl Quarter {
    /// Reaches those of the `offered` cells that are free, and returns them.
    #[inline(always)]
    pub fn reach(&mut self, offered: &Rows, distance: u32) -> Rows {
        let cleared = u32::from(phase(distance)).wrapping_sub(1);
        let mut new = [0; SIDE];
        for y in 0..SIDE {
            new[y] = offered[y] & self.extra[y] & !self.reached[y + 1];
            self.reached[y + 1] |= new[y];
            self.extra[y] ^= new[y] & cleared;
        }
        new
    }
}

/// The cells of `rows`, in the quarter whose top left cell is `first`.
pub(super) fn cells(first: Cell, rows: Rows) -> impl Iterator<Item = Cell> {
    (0..).zip(rows).flat_map(move |(y, mut row)| {
        std::iter::from_fn(move || {
            let x = row.lowest_one()?;
            row &= row - 1;
            Some(Cell::new(first.x + 2 * x, first.y + 2 * y))
        })
    })
}
