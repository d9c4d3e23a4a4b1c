//! A map with the tables that every trial on it shares.

use super::{Cell, Map, Passages, Stream, seed::pick};

#[derive(Debug)]
pub(crate) struct MazeTables {
    pub map: Map,
    pub passages: Passages,
    /// The indices where a fire may start, when the map does not say. Stored trials depend on their order.
    origins: Vec<u32>,
}

impl MazeTables {
    pub fn new(map: Map) -> Self {
        let maze = &map.maze;
        let passages = Passages::new(&map.maze);
        let mut origins = Vec::new();
        if map.fires.is_empty() {
            let ends = [maze.start, maze.goal].map(|end| maze.size().index(end) as u32);
            origins = passages.region(maze.start, &mut passages.walls());
            origins.retain(|&index| index != ends[0] && index != ends[1]);
        }
        Self {
            map,
            passages,
            origins,
        }
    }

    /// Each set of cells that may burn at tick 0, all equally likely.
    pub fn possible_first_fires(&self) -> impl Iterator<Item = Vec<Cell>> {
        let drawn = self
            .origins
            .iter()
            .map(|&index| vec![self.map.maze.size().cell(index as usize)]);
        drawn
            .chain([self.map.fires.clone()])
            .filter(|cells| !cells.is_empty())
    }

    /// The cells that burn at tick 0: those of the map, or else one drawn uniformly.
    pub fn first_fires(&self, stream: &mut Stream) -> impl Iterator<Item = Cell> + use<'_> {
        let drawn = (!self.origins.is_empty()).then(|| {
            let index = self.origins[pick(stream, self.origins.len())];
            self.map.maze.size().cell(index as usize)
        });
        self.map.fires.iter().copied().chain(drawn)
    }
}
