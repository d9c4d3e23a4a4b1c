//! The working state of the searches that take one cell at a time: a byte a cell, for touched pages only.

use super::page_cache::{PageCache, Store};
use crate::world::{Cell, Direction, Page, Route, Terrain};

/// A cell's place among the marks: its page's slot, then its column and row in that page.
pub(super) type Index = usize;

/// The mark of a passable cell that has not been discovered. Blocked cells hold 0, and each
/// search gives the other bits its own meaning.
pub(super) const NEW: u8 = 1;

/// The mark of a cell that was claimed by this step. See [`CellMarks::arrival`].
pub(super) const fn claimed_by(step: Direction) -> u8 {
    (step as u8) << 2
}

const PAGE_CELLS: usize = 64 * 64;

/// Pages of earlier searches are kept and written over, which spares clearing them.
#[derive(Debug, Default)]
pub(super) struct MarkPages {
    pages: Vec<[u8; PAGE_CELLS]>,
    in_use: usize,
}

impl Store for MarkPages {
    fn clear(&mut self) {
        self.pages
            .resize_with(self.pages.len().max(1), || [0; PAGE_CELLS]);
        self.in_use = 1;
    }

    fn append(&mut self, passable: &Page) {
        if self.in_use == self.pages.len() {
            self.pages.push([0; PAGE_CELLS]);
        }
        widen(passable, &mut self.pages[self.in_use]);
        self.in_use += 1;
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.pages[..])
    }
}

/// From a bit a cell to a byte a cell.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn widen(passable: &Page, marks: &mut [u8; PAGE_CELLS]) {
    let (columns, _) = marks.as_chunks_mut::<64>();
    for (left, columns) in columns.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let mut tiles: [u64; 8] = std::array::from_fn(|row| passable[8 * row + left]);
        for column in columns {
            // The low bit of each byte of a tile is its left column.
            for (cells, tile) in column.as_chunks_mut::<8>().0.iter_mut().zip(&mut tiles) {
                *cells = (*tile & u64::from_le_bytes([NEW; 8])).to_le_bytes();
                *tile >>= 1;
            }
        }
    }
}

pub(super) struct CellMarks<'a, T> {
    cache: &'a mut PageCache<MarkPages>,
    terrain: &'a T,
}

impl<'a, T: Terrain> CellMarks<'a, T> {
    pub fn new(cache: &'a mut PageCache<MarkPages>, terrain: &'a T) -> Self {
        cache.clear();
        Self { cache, terrain }
    }

    pub fn locate(&mut self, cell: Cell) -> Index {
        self.cache.slot(self.terrain, cell) * PAGE_CELLS + (cell.x % 64 * 64 + cell.y % 64) as usize
    }

    #[inline(always)]
    pub fn cell(&self, index: Index) -> Cell {
        let corner = self.cache.loaded[index / PAGE_CELLS].corner;
        Cell::new(
            corner.x + (index / 64 % 64) as u32,
            corner.y + (index % 64) as u32,
        )
    }

    #[inline(always)]
    pub fn marks(&mut self) -> &mut [u8] {
        self.cache.store.pages.as_flattened_mut()
    }

    /// The four neighbours, by direction.
    #[inline(always)]
    pub fn around(&mut self, index: Index) -> [Index; 4] {
        let x = index / 64 % 64;
        let y = index % 64;
        // One comparison tests both coordinates against both edges of the page, since 0 − 1 wraps round.
        if x.wrapping_sub(1).max(y.wrapping_sub(1)) < 62 {
            return [index - 1, index + 64, index + 1, index - 64];
        }
        let mut beside = |at_edge: bool, way, offset: isize| match at_edge {
            false => index.wrapping_add_signed(offset),
            true => {
                let slot = self.cache.beside(self.terrain, index / PAGE_CELLS, way);
                slot * PAGE_CELLS + (index % PAGE_CELLS).wrapping_add_signed(-63 * offset)
            }
        };
        [
            beside(y == 0, Direction::Up, -1),
            beside(x == 63, Direction::Right, 64),
            beside(y == 63, Direction::Down, 1),
            beside(x == 0, Direction::Left, -64),
        ]
    }

    /// The step in a mark made by [`claimed_by`].
    #[inline(always)]
    pub fn arrival(&mut self, index: Index) -> Direction {
        Direction::ALL[usize::from(self.marks()[index] >> 2 & 3)]
    }

    /// Builds the path backwards. `arrival` says which step led to an index, given its neighbours.
    #[inline(always)]
    pub fn trace(
        &mut self,
        from: Index,
        to: Index,
        mut arrival: impl FnMut(&mut Self, Index, [Index; 4]) -> Direction,
    ) -> Route {
        let mut index = to;
        Route::traced(self.cell(from), self.cell(to), |_| {
            let around = self.around(index);
            let step = arrival(self, index, around);
            index = around[step.opposite() as usize];
            step
        })
    }

    pub fn bytes(&self) -> usize {
        self.cache.bytes()
    }
}
