//! The fringe under the straight-line distance: a ring of lists, sixteen for each unit of `f`.
//!
//! A list is taken whole, and the offers that it leads to are ranked together. Their square roots
//! then overlap, where one at a time each would wait for the last.

use super::{Entry, Fringe};
use crate::{
    search::{marks::CellMarks, stack::Stack},
    world::{Cell, Terrain},
};

/// More than one move can add to a rank.
const RING: usize = 64;

#[derive(Debug, Default)]
pub(in crate::search) struct Euclidean {
    ring: Vec<Vec<Entry>>,
    rank: usize,
    /// What is left of the list that was last taken from the ring.
    now: Stack<Entry>,
    unranked: Stack<Entry>,
    goal: Cell,
}

/// `f` in eighths of a move, with exact eighths ranked before the values just above them.
/// The goal's `f` is whole, so the cells explored are those that exact ordering explores.
#[inline(always)]
fn rank(moves: u32, cell: Cell, goal: Cell) -> usize {
    // A whole number plus this has that number in its lowest bits, and that is quicker than a cast.
    const SHIFT: f64 = (1u64 << 52) as f64;
    let eighths = 8.0 * cell.euclidean(goal);
    let sixteenths = (eighths.floor() + eighths.ceil() + SHIFT).to_bits();
    (16 * u64::from(moves) + sixteenths) as usize % RING
}

impl Fringe for Euclidean {
    #[inline(always)]
    fn restart(&mut self, first: Entry, start: Cell, goal: Cell) {
        self.ring.resize_with(RING, Vec::new);
        self.ring.iter_mut().for_each(Vec::clear);
        self.now.clear();
        self.unranked.clear();
        self.goal = goal;
        self.rank = rank(0, start, goal);
        self.now.push_if(true, first);
    }

    #[inline(always)]
    fn offer(&mut self, neighbours: [(bool, Entry); 4], _: Cell) {
        self.unranked.push_wanted(neighbours);
    }

    #[inline(always)]
    fn take(&mut self, grid: &mut CellMarks<'_, impl Terrain>) -> Entry {
        loop {
            if let Some(entry) = self.now.pop() {
                return entry;
            }
            let ring = &mut self.ring[..RING];
            for &entry in self.unranked.entries() {
                ring[rank(entry.moves, grid.cell(entry.index), self.goal)].push(entry);
            }
            self.unranked.clear();
            while ring[self.rank].is_empty() {
                self.rank = (self.rank + 1) % RING;
            }
            // The goal can only be among exact eighths, so there the newest goes first, alone.
            let list = &mut ring[self.rank];
            let first = if self.rank.is_multiple_of(2) {
                list.len() - 1
            } else {
                0
            };
            let marks = grid.marks();
            for entry in list.drain(first..) {
                self.now.push_if(entry.is_current(marks), entry);
            }
        }
    }

    fn bytes(&self) -> usize {
        let ring: usize = self.ring.iter().map(|list| size_of_val(&list[..])).sum();
        ring + self.now.bytes() + self.unranked.bytes()
    }
}
