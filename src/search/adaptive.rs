//! Adaptive A*: many searches in one maze whose obstacles only grow.
//!
//! The heuristic starts as the true distances from a landmark, and each search raises it to what
//! that search has proved. Neighbours always differ in it by exactly 1, so a step down keeps `f`
//! and a step up adds 2. Among cells of equal `f` the newest is taken first.

use std::hint::select_unpredictable;

use super::stack::Stack;
use crate::world::{Cell, Direction, Maze, Route};

/// A cell's heuristic in units of [`MOVE`], then [`CLAIMED`], then the step that claimed it.
type Label = u32;

const MOVE: Label = 8;
const CLAIMED: Label = 4;
/// Walls, obstacles and cells that the landmark cannot reach stay claimed, so no search takes them.
const BLOCKED: Label = Label::MAX;
const UNREACHED: Label = BLOCKED - 1;

/// Reading order, with a row of wall above and below and a column of wall on the right.
#[derive(Clone, Copy, Debug)]
struct Padded {
    stride: u32,
}

impl Padded {
    #[inline(always)]
    fn index(self, cell: Cell) -> u32 {
        (cell.y + 1) * self.stride + cell.x
    }

    #[inline(always)]
    fn step(self, index: u32, way: Direction) -> u32 {
        let (dx, dy) = way.offset();
        index.wrapping_add_signed(dx + dy * self.stride as i32)
    }
}

/// Searches the floor of one maze. It is quickest towards its landmark, or towards a cell near that.
#[derive(Debug)]
pub(crate) struct AdaptiveAstar {
    grid: Padded,
    /// The labels with no obstacles and nothing learnt.
    distances: Vec<Label>,
    labels: Vec<Label>,
    fringe: Stack<u32>,
    explored: Vec<u32>,
    /// Where in `explored` each value of `f` but the last ends.
    level_ends: Vec<usize>,
}

impl AdaptiveAstar {
    pub fn new(maze: &Maze, landmark: Cell) -> Self {
        let size = maze.size();
        let grid = Padded {
            stride: size.width + 1,
        };
        let mut distances = vec![BLOCKED; grid.stride as usize * (size.height as usize + 2)];
        for y in 0..size.height {
            let row = &mut distances[grid.index(Cell::new(0, y)) as usize..][..size.width as usize];
            maze.write_row(y, row, [UNREACHED, BLOCKED, BLOCKED]);
        }
        if maze.floor().contains(landmark) {
            measure(grid, &mut distances, grid.index(landmark));
        }
        Self {
            grid,
            distances,
            labels: Vec::new(),
            fringe: Stack::default(),
            explored: Vec::new(),
            level_ends: Vec::new(),
        }
    }

    /// Takes away the obstacles, and what was learnt among them. Call it before the first search.
    pub fn restart(&mut self) {
        self.labels.clone_from(&self.distances);
    }

    #[inline]
    pub fn block(&mut self, cell: Cell) {
        self.labels[self.grid.index(cell) as usize] = BLOCKED;
    }

    /// Whether `cell` is free of obstacles, and joined to the landmark if there were none.
    pub fn covers(&self, cell: Cell) -> bool {
        self.labels[self.grid.index(cell) as usize] & CLAIMED == 0
    }

    /// A shortest path between two cells that it [covers](Self::covers).
    pub fn search(&mut self, from: Cell, to: Cell) -> Option<Route> {
        if !self.covers(from) || !self.covers(to) {
            return None;
        }
        let grid = self.grid;
        let is_found = self.explore(grid.index(from), grid.index(to));
        let route = is_found.then(|| self.trace(from, to));
        self.learn();
        route
    }

    /// Follows the claims back from `to`.
    fn trace(&self, from: Cell, to: Cell) -> Route {
        let grid = self.grid;
        let offsets = Direction::ALL.map(|way| grid.step(0, way));
        let mut index = grid.index(to);
        Route::traced(from, to, |_| {
            let way = (self.labels[index as usize] % CLAIMED) as usize;
            index = index.wrapping_sub(offsets[way]);
            Direction::ALL[way]
        })
    }

    /// Takes all cells of one `f`, and then claims those a step up from them for the next.
    fn explore(&mut self, from: u32, to: u32) -> bool {
        let grid = self.grid;
        let labels = &mut self.labels[..];
        // As locals they can live in registers.
        let mut fringe = std::mem::take(&mut self.fringe);
        let mut explored = std::mem::take(&mut self.explored);
        labels[from as usize] |= CLAIMED;
        fringe.push_if(true, from);
        let is_found = 'levels: loop {
            let level_start = explored.len();
            while let Some(mut index) = fringe.pop() {
                // Reading each next cell and its label back from memory would be the slowest step.
                let mut heuristic = unclaimed(labels[index as usize]);
                loop {
                    explored.push(index);
                    if index == to {
                        break 'levels true;
                    }
                    heuristic = heuristic.wrapping_sub(MOVE);
                    let claimed = claim_around(grid, labels, index, heuristic);
                    fringe.push_wanted(claimed);
                    let Some(newest) = last_wanted(claimed) else {
                        break;
                    };
                    fringe.pop();
                    index = newest;
                }
            }
            for &index in &explored[level_start..] {
                let heuristic = unclaimed(labels[index as usize]) + MOVE;
                fringe.push_wanted(claim_around(grid, labels, index, heuristic));
            }
            if fringe.is_empty() {
                break false;
            }
            self.level_ends.push(explored.len());
        };
        self.fringe = fringe;
        self.explored = explored;
        is_found
    }

    /// Frees the claimed cells. One whose `f` fell short of the last is that much further from the target.
    fn learn(&mut self) {
        while let Some(index) = self.fringe.pop() {
            self.explored.push(index);
        }
        let mut rise = 0;
        while !self.explored.is_empty() {
            let level_start = self.level_ends.pop().unwrap_or(0);
            for index in self.explored.drain(level_start..) {
                let label = &mut self.labels[index as usize];
                *label = unclaimed(*label) + rise;
            }
            rise += 2 * MOVE;
        }
    }
}

#[inline(always)]
fn unclaimed(label: Label) -> Label {
    label & !(MOVE - 1)
}

/// Claims the free neighbours of `index` that have this `heuristic`.
#[inline(always)]
fn claim_around(
    grid: Padded,
    labels: &mut [Label],
    index: u32,
    heuristic: Label,
) -> [(bool, u32); 4] {
    relabel_around(grid, labels, index, heuristic, |way| {
        heuristic | CLAIMED | way as Label
    })
}

#[inline(always)]
fn last_wanted(neighbours: [(bool, u32); 4]) -> Option<u32> {
    let mut is_any = false;
    let mut last = 0;
    for (is_wanted, index) in neighbours {
        is_any |= is_wanted;
        last = select_unpredictable(is_wanted, index, last);
    }
    is_any.then_some(last)
}

/// Gives a `new` label to each neighbour of `index` that has the `old` one, and says of each whether it did.
#[inline(always)]
fn relabel_around(
    grid: Padded,
    labels: &mut [Label],
    index: u32,
    old: Label,
    new: impl Fn(Direction) -> Label,
) -> [(bool, u32); 4] {
    let mut relabel = |way| {
        let beside = grid.step(index, way);
        let label = &mut labels[beside as usize];
        let is_old = *label == old;
        *label = select_unpredictable(is_old, new(way), *label);
        (is_old, beside)
    };
    [
        relabel(Direction::Up),
        relabel(Direction::Left),
        relabel(Direction::Down),
        relabel(Direction::Right),
    ]
}

/// Labels each cell that `landmark` can reach with its distance, breadth first.
fn measure(grid: Padded, labels: &mut [Label], landmark: u32) {
    let mut layer = Stack::default();
    let mut next = Stack::default();
    let mut distance = 0;
    labels[landmark as usize] = distance;
    layer.push_if(true, landmark);
    while !layer.is_empty() {
        distance += MOVE;
        for &index in layer.entries() {
            next.push_wanted(relabel_around(grid, labels, index, UNREACHED, |_| distance));
        }
        layer.clear();
        std::mem::swap(&mut layer, &mut next);
    }
}
