//! The pages that a search has touched, and how they join.

use rustc_hash::FxHashMap;

use crate::world::{Cell, Direction, Page, Terrain};

/// A search's own record of each loaded page, in order of loading.
pub(super) trait Store: Default {
    fn clear(&mut self);
    fn append(&mut self, passable: &Page);
    fn bytes(&self) -> usize;
}

#[derive(Clone, Copy, Debug)]
pub(super) struct LoadedPage {
    pub corner: Cell,
    /// The slots of the four pages around, filled in when first needed.
    pub neighbours: [u32; 4],
}

/// The slot of a page of solid wall, which stands for everything off the grid.
const OUTSIDE: u32 = 0;
const UNLINKED: u32 = u32::MAX;

#[derive(Debug, Default)]
pub(super) struct PageCache<S> {
    pub store: S,
    pub loaded: Vec<LoadedPage>,
    slots: FxHashMap<Cell, u32>,
}

impl<S: Store> PageCache<S> {
    /// Forgets the last search, at a cost in proportion to that search.
    pub fn clear(&mut self) {
        for page in self.loaded.drain(..) {
            self.slots.remove(&page.corner);
        }
        self.loaded.push(LoadedPage {
            corner: Cell::new(u32::MAX, u32::MAX),
            neighbours: [OUTSIDE; 4],
        });
        self.store.clear();
    }

    /// The slot of the page that holds `cell`, which is loaded if it is new.
    pub fn slot(&mut self, terrain: &impl Terrain, cell: Cell) -> usize {
        if !terrain.size().contains(cell) {
            return OUTSIDE as usize;
        }
        let corner = cell.page_corner();
        *self.slots.entry(corner).or_insert_with(|| {
            self.store.append(&terrain.page(corner));
            self.loaded.push(LoadedPage {
                corner,
                neighbours: [UNLINKED; 4],
            });
            self.loaded.len() as u32 - 1
        }) as usize
    }

    /// The slot of the page next to the one in `slot`.
    #[inline(always)]
    pub fn beside(&mut self, terrain: &impl Terrain, slot: usize, way: Direction) -> usize {
        match self.loaded[slot].neighbours[way as usize] {
            UNLINKED => self.link(terrain, slot, way),
            linked => linked as usize,
        }
    }

    /// Loads and links the four pages around the one in `slot`.
    #[inline(always)]
    pub fn surround(&mut self, terrain: &impl Terrain, slot: usize) {
        if self.loaded[slot].neighbours.contains(&UNLINKED) {
            for way in Direction::ALL {
                self.beside(terrain, slot, way);
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn link(&mut self, terrain: &impl Terrain, slot: usize, way: Direction) -> usize {
        let corner = self.loaded[slot].corner;
        let (dx, dy) = way.offset();
        let beyond = Cell::new(
            corner.x.wrapping_add_signed(dx * 64),
            corner.y.wrapping_add_signed(dy * 64),
        );
        let neighbour = self.slot(terrain, beyond);
        self.loaded[slot].neighbours[way as usize] = neighbour as u32;
        neighbour
    }

    pub fn bytes(&self) -> usize {
        self.store.bytes()
            + size_of_val(&self.loaded[..])
            + self.slots.capacity() * size_of::<(Cell, u32)>()
    }
}
