//! The start and the goal of a map that does not mark them.

use super::{Cell, Ground, Map, Maze};

/// One end of a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs)]
pub enum End {
    Start,
    Goal,
}

/// Why a route can neither begin nor end on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[allow(missing_docs)]
pub enum Obstacle {
    #[strum(to_string = "a wall")]
    Wall,
    #[strum(to_string = "a trap")]
    Trap,
    #[strum(to_string = "alight")]
    Fire,
}

impl Obstacle {
    pub(crate) fn of(ground: Ground) -> Option<Self> {
        match ground {
            Ground::Wall => Some(Self::Wall),
            Ground::Trap => Some(Self::Trap),
            Ground::Floor => None,
        }
    }
}

/// A map left an end unmarked, and the corner that stands in for it cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the map marks no {end}, and the corner at {cell} is {obstacle}")]
#[allow(missing_docs)]
pub struct BlockedEnd {
    pub end: End,
    pub cell: Cell,
    pub obstacle: Obstacle,
}

impl Map {
    /// What keeps an agent off `cell` at tick 0.
    pub fn obstacle(&self, cell: Cell) -> Option<Obstacle> {
        let alight = || self.fires.contains(&cell).then_some(Obstacle::Fire);
        Obstacle::of(self.maze.ground(cell)).or_else(alight)
    }

    /// The cell of `end`, if it can be stood on.
    pub fn end(&self, end: End) -> Result<Cell, BlockedEnd> {
        let cell = match end {
            End::Start => self.maze.start,
            End::Goal => self.maze.goal,
        };
        self.obstacle(cell).map_or(Ok(cell), |obstacle| {
            Err(BlockedEnd {
                end,
                cell,
                obstacle,
            })
        })
    }

    /// Checks that both ends can be stood on.
    pub fn check_ends(&self) -> Result<(), BlockedEnd> {
        self.end(End::Start).and(self.end(End::Goal)).map(drop)
    }

    /// The two gaps of a border that is otherwise all wall, in reading order.
    pub(super) fn border_gaps(&self) -> Option<[Cell; 2]> {
        let size = self.maze.size();
        if size.width.min(size.height) < 3 {
            return None;
        }
        let gaps: Vec<_> = border(&self.maze)
            .filter(|&cell| self.maze.ground(cell) != Ground::Wall)
            .take(3)
            .collect();
        let gaps: [Cell; 2] = gaps.try_into().ok()?;
        gaps.iter()
            .all(|&gap| self.obstacle(gap).is_none())
            .then_some(gaps)
    }
}

/// The outermost cells, in reading order.
pub(super) fn border(maze: &Maze) -> impl Iterator<Item = Cell> {
    let last = maze.size().far_corner();
    (0..=last.y).flat_map(move |y| {
        let stride = if y == 0 || y == last.y { 1 } else { last.x };
        (0..=last.x)
            .step_by(stride as usize)
            .map(move |x| Cell::new(x, y))
    })
}
