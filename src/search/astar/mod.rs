//! A*, with stacks in place of a heap: one move raises `f = g + h` by at most 2.
//!
//! Among cells of equal `f` the newest is taken first. Both heuristics are consistent, so a cell
//! first leaves the fringe at its true distance.

mod euclidean;
mod manhattan;

use std::hint::select_unpredictable;

pub(super) use euclidean::Euclidean;
pub(super) use manhattan::Manhattan;

use super::{
    Found, Observer,
    marks::{CellMarks, Index, NEW},
    staircase,
};
use crate::world::{Cell, Terrain};

/// A cell with its `g`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry {
    index: Index,
    moves: u32,
}

impl Entry {
    /// Whether no shorter way to its cell has been found since it was listed.
    #[inline(always)]
    fn is_current(self, marks: &[u8]) -> bool {
        marks[self.index] == mark(self.moves)
    }
}

/// Keeps entries in order of `f` under one heuristic.
pub(super) trait Fringe: Default {
    /// Empties it but for `first`, which is at `start`.
    fn restart(&mut self, first: Entry, start: Cell, goal: Cell);

    /// Lists those that are wanted of the neighbours of `from`, which are up, left, down and right of it.
    fn offer(&mut self, neighbours: [(bool, Entry); 4], from: Cell);

    /// A current entry of the lowest `f`. There must be one.
    fn take(&mut self, grid: &mut CellMarks<'_, impl Terrain>) -> Entry;

    fn bytes(&self) -> usize;
}

/// The mark of a cell whose best known `g` is `moves`. Any two offers to one cell differ by 0 or 2,
/// so four marks in rotation tell them apart.
#[inline(always)]
fn mark(moves: u32) -> u8 {
    2 << (moves / 2 % 4)
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub(super) fn search<F: Fringe, T: Terrain>(
    mut grid: CellMarks<'_, T>,
    buffers: &mut F,
    from: Index,
    to: Index,
    observer: &mut impl Observer,
) -> Found {
    // As a local it can live in registers.
    let mut fringe = std::mem::take(buffers);
    fringe.restart(
        Entry {
            index: from,
            moves: 0,
        },
        grid.cell(from),
        grid.cell(to),
    );
    grid.marks()[from] = mark(0);
    let mut explored = 0;
    let mut waiting = 1;
    let mut peak_fringe = 1;
    let mut route = None;

    while waiting > 0 {
        let Entry { index, mut moves } = fringe.take(&mut grid);
        let cell = grid.cell(index);
        explored += 1;
        waiting -= 1;
        observer.explored(cell, moves);
        if index == to {
            route = Some(grid.trace(from, to, |grid, _, [up, right, down, left]| {
                moves -= 1;
                let marks = grid.marks();
                let nearer = |index: Index| marks[index] == mark(moves);
                staircase(
                    moves,
                    [nearer(up), nearer(right), nearer(down), nearer(left)],
                )
            }));
            break;
        }
        if !observer.proceed(1, || grid.bytes() + fringe.bytes()) {
            break;
        }

        let [up, right, down, left] = grid.around(index);
        let marks = grid.marks();
        let beaten = NEW | mark(moves + 3);
        let moves = moves + 1;
        let mut discovered = 0;
        let mut improve = |index: Index| {
            let old = marks[index];
            let is_better = old & beaten != 0;
            marks[index] = select_unpredictable(is_better, mark(moves), old);
            discovered += old & NEW;
            (is_better, Entry { index, moves })
        };
        fringe.offer(
            [improve(up), improve(left), improve(down), improve(right)],
            cell,
        );
        waiting += u64::from(discovered);
        peak_fringe = peak_fringe.max(waiting);
    }
    *buffers = fringe;
    Found {
        route,
        explored,
        peak_fringe,
    }
}
