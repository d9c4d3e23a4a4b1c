//! Grids of one bit a cell, laid out for searching.

use super::{Cell, Size};

/// A square of 64×64 cells: 8×8 tiles in reading order, each a word of 8×8 cells in reading order.
///
/// Neighbouring cells nearly always share a word or a cache line, and a whole tile can be
/// flooded with a few shifts.
pub type Page = [u64; 64];

/// Ground that a search can cross, handed over a page at a time and only where the search goes.
pub trait Terrain {
    /// The extent of the ground.
    fn size(&self) -> Size;

    /// The passable cells of the page whose top left cell is `corner`, a cell inside the grid
    /// with both coordinates multiples of 64. Cells past the edge must be clear.
    fn page(&self, corner: Cell) -> Page;
}

impl Cell {
    /// Which word of its page holds this cell.
    #[inline]
    pub(crate) const fn tile(self) -> usize {
        (self.y & 56 | self.x >> 3 & 7) as usize
    }

    /// Which bit of its tile is this cell.
    #[inline]
    pub(crate) const fn bit(self) -> u32 {
        (self.y & 7) << 3 | self.x & 7
    }

    /// The top left cell of this cell's page.
    pub(crate) const fn page_corner(self) -> Self {
        Self::new(self.x & !63, self.y & !63)
    }
}

/// A set of cells of a grid.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BitGrid {
    size: Size,
    pages: Vec<Page>,
}

impl BitGrid {
    /// The empty set.
    pub fn new(size: Size) -> Self {
        let mut grid = Self::default();
        grid.clear(size);
        grid
    }

    /// Becomes the empty set of a grid of `size`, keeping its memory.
    pub fn clear(&mut self, size: Size) {
        self.size = size;
        self.pages.clear();
        self.pages.resize(Self::page_count(size), [0; 64]);
    }

    pub(super) fn page_count(size: Size) -> usize {
        size.width.div_ceil(64) as usize * size.height.div_ceil(64) as usize
    }

    /// The memory that a grid of this `size` takes.
    pub(crate) fn bytes(size: Size) -> usize {
        Self::page_count(size).saturating_mul(size_of::<Page>())
    }

    pub(super) fn corners(size: Size) -> impl Iterator<Item = Cell> {
        let pages = Size::new(size.width.div_ceil(64), size.height.div_ceil(64));
        pages
            .cells()
            .map(|page| Cell::new(page.x * 64, page.y * 64))
    }

    pub(super) fn from_pages(size: Size, pages: Vec<Page>) -> Self {
        Self { size, pages }
    }

    #[inline]
    fn page_index(&self, cell: Cell) -> usize {
        (cell.y >> 6) as usize * self.size.width.div_ceil(64) as usize + (cell.x >> 6) as usize
    }

    /// Whether `cell` is in the set. Cells off the grid are not.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.size.contains(cell)
            && self.pages[self.page_index(cell)][cell.tile()] >> cell.bit() & 1 == 1
    }

    /// A bit for `first`, whose column is a multiple of 8, and for each of the seven cells to its right.
    #[inline]
    pub(super) fn eight(&self, first: Cell) -> u8 {
        (self.pages[self.page_index(first)][first.tile()] >> first.bit()) as u8
    }

    /// Adds or removes `cell`, which must be on the grid.
    #[inline]
    pub fn set(&mut self, cell: Cell, member: bool) {
        assert!(self.size.contains(cell), "the cell is off the grid");
        let page = self.page_index(cell);
        let word = &mut self.pages[page][cell.tile()];
        *word = *word & !(1 << cell.bit()) | u64::from(member) << cell.bit();
    }

    /// The number of cells in the set.
    pub fn count(&self) -> usize {
        self.pages
            .as_flattened()
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum()
    }

    /// This set less the cells of `other`, which has the same size.
    pub fn without<'a>(&'a self, other: &'a Self) -> impl Terrain + 'a {
        Difference(self, other)
    }
}

impl Terrain for BitGrid {
    fn size(&self) -> Size {
        self.size
    }

    #[inline]
    fn page(&self, corner: Cell) -> Page {
        self.pages[self.page_index(corner)]
    }
}

struct Difference<'a>(&'a BitGrid, &'a BitGrid);

impl Terrain for Difference<'_> {
    fn size(&self) -> Size {
        self.0.size
    }

    #[inline]
    fn page(&self, corner: Cell) -> Page {
        let index = self.0.page_index(corner);
        let kept = &self.0.pages[index];
        let removed = &self.1.pages[index];
        std::array::from_fn(|tile| kept[tile] & !removed[tile])
    }
}
