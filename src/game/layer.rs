//! A number for each cell, for the shader to draw.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::world::{Cell, Map, Maze, Size, Tick};

/// In a layer of ticks: not yet.
pub(super) const NEVER: Tick = Tick::MAX;

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(super) struct Layer {
    size: Size,
    values: Vec<u32>,
    /// New after every change and never reused, so the renderer can tell what to upload.
    #[serde(skip, default = "fresh_stamp")]
    stamp: u64,
}

fn fresh_stamp() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Default for Layer {
    fn default() -> Self {
        Self::filled(Size::new(1, 1), 0)
    }
}

impl Layer {
    /// `values` are in reading order.
    pub fn new(size: Size, values: Vec<u32>) -> Self {
        Self {
            size,
            values,
            stamp: fresh_stamp(),
        }
    }

    pub fn filled(size: Size, value: u32) -> Self {
        Self::new(size, vec![value; size.area()])
    }

    pub fn ground(maze: &Maze) -> Self {
        Self::new(
            maze.size(),
            maze.grounds()
                .into_iter()
                .map(|ground| ground as u32)
                .collect(),
        )
    }

    /// The map's own fires, alight from tick 0.
    pub fn first_fires(map: &Map) -> Self {
        let mut layer = Self::filled(map.maze.size(), NEVER);
        layer.stamp_once(map.fires.iter().copied(), 0);
        layer
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn stamp(&self) -> u64 {
        self.stamp
    }

    pub fn values(&self) -> &[u32] {
        &self.values
    }

    /// The value at `cell`, or [`NEVER`] off the grid.
    pub fn get(&self, cell: Cell) -> u32 {
        if self.size.contains(cell) {
            self.values[self.size.index(cell)]
        } else {
            NEVER
        }
    }

    /// Writes `tick` into those of `cells` that hold [`NEVER`], and counts them.
    pub fn stamp_once(&mut self, cells: impl IntoIterator<Item = Cell>, tick: Tick) -> usize {
        let mut written = 0;
        for cell in cells.into_iter().filter(|&cell| self.size.contains(cell)) {
            let value = &mut self.values[self.size.index(cell)];
            if *value == NEVER {
                *value = tick;
                written += 1;
            }
        }
        if written > 0 {
            self.stamp = fresh_stamp();
        }
        written
    }
}
