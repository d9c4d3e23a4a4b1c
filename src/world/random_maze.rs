//! What a recipe gives.

use super::{BitGrid, Cell, Ground, Maze, Page, Size, Terrain, layout::Pages};

/// A generated maze. Where its layout allows, it takes no memory and is drawn only where a search goes.
#[derive(Clone, Debug)]
pub struct RandomMaze(Cells);

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "the large one is the common one")]
enum Cells {
    Paged(Pages),
    Whole(Maze),
}

impl RandomMaze {
    pub(super) fn paged(pages: Pages) -> Self {
        Self(Cells::Paged(pages))
    }

    pub(super) fn whole(maze: Maze) -> Self {
        Self(Cells::Whole(maze))
    }

    /// Where agents begin.
    pub fn start(&self) -> Cell {
        match &self.0 {
            Cells::Paged(pages) => pages.ends[0],
            Cells::Whole(maze) => maze.start,
        }
    }

    /// The exit.
    pub fn goal(&self) -> Cell {
        match &self.0 {
            Cells::Paged(pages) => pages.ends[1],
            Cells::Whole(maze) => maze.goal,
        }
    }

    /// The number of cells that had to be drawn before any search could begin.
    pub(crate) fn cells_drawn(&self) -> usize {
        match &self.0 {
            Cells::Paged(_) => 0,
            Cells::Whole(maze) => maze.size().area(),
        }
    }

    /// Draws every cell.
    pub fn build(&self) -> Maze {
        let size = self.size();
        let (floor, traps) = BitGrid::corners(size)
            .map(|corner| self.floor_and_traps(corner))
            .unzip();
        Maze {
            floor: BitGrid::from_pages(size, floor),
            traps: BitGrid::from_pages(size, traps),
            start: self.start(),
            goal: self.goal(),
        }
    }

    /// Draws every cell, and keeps only which can be walked on. It asks `proceed` before taking memory, and before each page.
    pub(crate) fn build_floor(&self, mut proceed: impl FnMut() -> bool) -> Option<BitGrid> {
        let size = self.size();
        let mut pages = proceed().then(|| Vec::with_capacity(BitGrid::page_count(size)))?;
        for corner in BitGrid::corners(size) {
            pages.push(proceed().then(|| self.page(corner))?);
        }
        Some(BitGrid::from_pages(size, pages))
    }

    /// What `cell`, which must be on the grid, is made of. This draws its whole page.
    pub(crate) fn ground(&self, cell: Cell) -> Ground {
        let (floor, traps) = self.floor_and_traps(cell.page_corner());
        let holds = |page: Page| page[cell.tile()] >> cell.bit() & 1 == 1;
        Ground::of(holds(floor), holds(traps))
    }

    #[inline]
    fn floor_and_traps(&self, corner: Cell) -> (Page, Page) {
        match &self.0 {
            Cells::Paged(pages) => pages.floor_and_traps(corner),
            Cells::Whole(maze) => (maze.floor.page(corner), maze.traps.page(corner)),
        }
    }
}

impl Terrain for RandomMaze {
    fn size(&self) -> Size {
        match &self.0 {
            Cells::Paged(pages) => pages.recipe.size(),
            Cells::Whole(maze) => maze.size(),
        }
    }

    fn page(&self, corner: Cell) -> Page {
        self.floor_and_traps(corner).0
    }
}
