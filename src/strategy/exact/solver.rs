//! Dynamic programming over the states of the fire.
//!
//! All that matters of a fire is the unburnt region around the goal: every open cell on its border
//! is alight, and an agent outside it is lost. Regions only shrink, so they are solved from the
//! smallest up, for every position of the agent at once.

use rustc_hash::FxHashMap;

use crate::{
    strategy::{Cancel, Observation},
    world::{Cell, Direction, Ground, Maze, Move, Probability},
};

/// A set of cells, a bit each.
type Region = u32;
/// A chance of escape for each cell.
type Chances = [f64; Region::BITS as usize];

fn members(mut region: Region) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = region.lowest_one()? as usize;
        region &= region - 1;
        Some(cell)
    })
}

/// One tick of fire from some region.
#[derive(Default)]
struct Outlook {
    /// The chance that nothing ignites.
    unchanged: f64,
    /// The chance that something does. Summed apart, since `1 − unchanged` loses a tiny `q`.
    changed: f64,
    /// For an agent on each cell, the chance that something ignites and it still escapes.
    escapes: Chances,
}

#[derive(Debug)]
pub(super) struct Solver {
    q: Probability,
    cells: Vec<Cell>,
    neighbours: Vec<Region>,
    /// How many neighbours of each cell can burn, whether or not they are in `cells`.
    exposure: Vec<u32>,
    /// The chance of igniting beside so many burning cells.
    ignition: [f64; 5],
    floor: Region,
    goal: Region,
    solved: FxHashMap<Region, usize>,
    chances: Vec<Chances>,
    /// Once this is raised the chances mean nothing, and nobody reads them.
    cancel: Cancel,
}

impl Solver {
    pub const BYTES_PER_STATE: usize = size_of::<Chances>() + 2 * size_of::<(Region, usize)>();

    pub fn new(maze: &Maze, cells: Vec<Cell>, q: Probability, cancel: Cancel) -> Self {
        let set = |test: &dyn Fn(Cell) -> bool| {
            (0..)
                .zip(&cells)
                .map(|(bit, &cell)| Region::from(test(cell)) << bit)
                .sum()
        };
        let burnable = |cell: &Cell| {
            Direction::ALL
                .iter()
                .filter(|&&way| maze.ground(cell.step(way)) != Ground::Wall)
                .count()
        };
        let mut ignition = [0.0; 5];
        for k in 1..5 {
            ignition[k] = ignition[k - 1] + (1.0 - ignition[k - 1]) * q.get();
        }
        Self {
            q,
            neighbours: cells
                .iter()
                .map(|cell| set(&|other| cell.manhattan(other) == 1))
                .collect(),
            exposure: cells.iter().map(|cell| burnable(cell) as u32).collect(),
            ignition,
            floor: set(&|cell| maze.ground(cell) == Ground::Floor),
            goal: set(&|cell| cell == maze.goal),
            cells,
            solved: FxHashMap::default(),
            chances: Vec::new(),
            cancel,
        }
    }

    pub fn states(&self) -> usize {
        self.chances.len()
    }

    /// Whether every cell still in play in `seen` is one of this solver's.
    pub fn covers(&self, seen: &Observation) -> bool {
        let out_of_play =
            |cell: Cell| seen.maze.ground(cell) == Ground::Wall || seen.fire.is_burning(cell);
        self.q == seen.q
            && members(self.region_of(seen))
                .flat_map(|index| Direction::ALL.map(|way| self.cells[index].step(way)))
                .all(|cell| self.index(cell).is_some() || out_of_play(cell))
    }

    /// The best move with its chance of escape, or `None` if no route is left.
    pub fn best_move(&mut self, seen: &Observation) -> Option<(Move, f64)> {
        let region = self.region_of(seen);
        let mut options = Vec::new();
        for action in Move::ALL {
            let index = self.index(seen.position.after(action));
            options.extend(
                index.and_then(|index| Some((self.moves_to_goal(region, index)?, action, index))),
            );
        }
        if options.is_empty() {
            return None;
        }
        let outlook = self.outlook(region);
        let solution = self.solve(region);
        let value = |index| self.value_of_entering(index, &outlook, &self.chances[solution]);
        let best = options
            .iter()
            .map(|&(.., index)| value(index))
            .fold(0.0, f64::max);
        // Among equally good moves take the nearest to the goal, or a safe agent might never leave.
        let good = options
            .into_iter()
            .filter(|&(.., index)| value(index) >= best - 1e-12);
        good.min_by_key(|&(distance, ..)| distance)
            .map(|(_, action, _)| (action, best))
    }

    fn index(&self, cell: Cell) -> Option<usize> {
        self.cells.binary_search(&cell).ok()
    }

    fn region_of(&self, seen: &Observation) -> Region {
        let unburnt = (0..)
            .zip(&self.cells)
            .map(|(bit, &cell)| Region::from(!seen.fire.is_burning(cell)) << bit);
        self.around_goal(unburnt.sum())
    }

    /// The cells of `within` at each distance from the goal in turn.
    fn layers(&self, mut within: Region) -> impl Iterator<Item = Region> {
        let mut layer = self.goal & within;
        std::iter::from_fn(move || {
            let this = (layer != 0).then_some(layer)?;
            within &= !this;
            layer = members(this).fold(0, |next, cell| next | self.neighbours[cell]) & within;
            Some(this)
        })
    }

    fn around_goal(&self, within: Region) -> Region {
        self.layers(within).sum()
    }

    fn moves_to_goal(&self, region: Region, cell: usize) -> Option<usize> {
        self.layers(region & self.floor)
            .position(|layer| layer >> cell & 1 == 1)
    }

    fn value_of_entering(&self, cell: usize, outlook: &Outlook, chances: &Chances) -> f64 {
        if self.goal == 1 << cell {
            1.0
        } else {
            outlook.escapes[cell] + outlook.unchanged * chances[cell]
        }
    }

    /// Where in `chances` to find the best chance of an agent that is about to move, in `region`.
    fn solve(&mut self, region: Region) -> usize {
        if let Some(&solution) = self.solved.get(&region) {
            return solution;
        }
        let outlook = self.outlook(region);
        let standing = region & self.floor & !self.goal;

        // Start from waiting until something ignites, then let moves improve on that.
        let mut chances = Chances::default();
        for cell in members(standing).filter(|_| outlook.changed > 0.0) {
            chances[cell] = outlook.escapes[cell] / outlook.changed;
        }
        let mut improved = true;
        while std::mem::take(&mut improved) {
            for cell in members(standing) {
                for next in members(self.neighbours[cell] & region & self.floor) {
                    let value = self.value_of_entering(next, &outlook, &chances);
                    improved |= value > chances[cell] + 1e-15;
                    chances[cell] = chances[cell].max(value);
                }
            }
        }
        self.solved.insert(region, self.chances.len());
        self.chances.push(chances);
        self.chances.len() - 1
    }

    fn burning_beside(&self, region: Region, cell: usize) -> usize {
        (self.exposure[cell] - (self.neighbours[cell] & region).count_ones()) as usize
    }

    fn outlook(&mut self, region: Region) -> Outlook {
        let border = members(region)
            .filter(|&cell| self.burning_beside(region, cell) > 0)
            .map(|cell| 1 << cell);
        let mut outlook = Outlook::default();
        if !self.cancel.is_cancelled() {
            self.branch(region, region, border.sum(), 1.0, &mut outlook);
        }
        outlook
    }

    /// Decides the border cells one at a time. Those already cut off from the goal are skipped.
    fn branch(
        &mut self,
        before: Region,
        after: Region,
        undecided: Region,
        chance: f64,
        outlook: &mut Outlook,
    ) {
        if chance == 0.0 {
            return;
        }
        if let Some(cell) = members(undecided & after).next() {
            let ignites = self.ignition[self.burning_beside(before, cell)];
            let rest = undecided & !(1 << cell);
            self.branch(before, after, rest, chance * (1.0 - ignites), outlook);
            // The end of a corridor cuts nothing off.
            let is_end =
                (self.neighbours[cell] & after).count_ones() <= 1 && self.goal != 1 << cell;
            let left = after & !(1 << cell);
            self.branch(
                before,
                if is_end { left } else { self.around_goal(left) },
                rest,
                chance * ignites,
                outlook,
            );
        } else if after == before {
            outlook.unchanged = chance;
        } else {
            outlook.changed += chance;
            let solution = self.solve(after);
            for (sum, escape) in outlook.escapes.iter_mut().zip(&self.chances[solution]) {
                *sum += chance * escape;
            }
        }
    }
}
