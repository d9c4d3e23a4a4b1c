//! A maze as flat tables, for the work that goes cell by cell.

use std::hint::select_unpredictable;

use super::{Cell, Direction, Directions, Ground, Maze, Size, Tick};

/// Both tables are in reading order.
#[derive(Debug)]
pub(crate) struct Passages {
    pub size: Size,
    pub grounds: Vec<Ground>,
    /// For each cell, the neighbours that can burn.
    pub exits: Vec<Directions>,
}

impl Passages {
    pub fn new(maze: &Maze) -> Self {
        let size = maze.size();
        let grounds = maze.grounds();
        let width = size.width as usize;
        // With a border of wall, no neighbour needs a test.
        let mut burns = vec![false; (width + 2) * (size.height as usize + 2)];
        for (padded, row) in burns
            .chunks_mut(width + 2)
            .skip(1)
            .zip(grounds.chunks(width))
        {
            padded[1..]
                .iter_mut()
                .zip(row)
                .for_each(|(burns, &ground)| *burns = ground != Ground::Wall);
        }
        let mut exits = Vec::with_capacity(size.area());
        for rows in burns.windows(3 * (width + 2)).step_by(width + 2) {
            let [up, right, down, left] =
                [1, width + 4, 2 * width + 5, width + 2].map(|start| &rows[start..][..width]);
            exits.extend((0..width).map(|x| Directions::new([up[x], right[x], down[x], left[x]])));
        }
        Self {
            size,
            grounds,
            exits,
        }
    }

    /// A starting point for [`Self::region`]: only the walls are closed.
    pub fn walls(&self) -> Vec<bool> {
        self.grounds
            .iter()
            .map(|&ground| ground == Ground::Wall)
            .collect()
    }

    /// The moves from `origin` to each cell without entering a `closed` one, or [`Tick::MAX`] if there is no way.
    pub fn distances(&self, origin: Cell, mut closed: Vec<bool>) -> Vec<Tick> {
        let mut distances = vec![Tick::MAX; self.size.area()];
        // The region comes nearest first, so a cell's nearest neighbour has its distance already.
        for index in self.region(origin, &mut closed) {
            let exits = self.exits[index as usize];
            let ways = Direction::ALL
                .into_iter()
                .filter(|&way| exits.contains(way));
            let nearest = ways
                .map(|way| distances[self.size.step(index, way) as usize])
                .min();
            distances[index as usize] = nearest.and_then(|moves| moves.checked_add(1)).unwrap_or(0);
        }
        distances
    }

    /// The indices of the cells that fire at `origin` could reach without entering a `closed` one,
    /// nearest first. They are closed in turn.
    pub fn region(&self, origin: Cell, closed: &mut [bool]) -> Vec<u32> {
        let origin = self.size.index(origin);
        if std::mem::replace(&mut closed[origin], true) {
            return Vec::new();
        }
        // Room for the whole of a small maze, where growing would cost as much as the search.
        let mut region = vec![origin as u32; closed.len().min(1024) + 4];

        let mut next = 0;
        let mut count = 1;
        while next < count {
            if region.len() < count + 4 {
                region.resize(2 * count + 4, 0);
            }
            let index = region[next];
            let exits = self.exits[region[next] as usize];
            // Walls are a coin toss, so each neighbour is always written, and only the count depends on it.
            for way in Direction::ALL {
                region[count] =
                    select_unpredictable(exits.contains(way), self.size.step(index, way), index);
                count += usize::from(!std::mem::replace(
                    &mut closed[region[count] as usize],
                    true,
                ));
            }
            next += 1;
        }
        region.truncate(count);
        region
    }
}
