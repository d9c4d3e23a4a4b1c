//! Greedy best-first search: always the cell nearest the goal by Manhattan distance.
//!
//! Among equals it takes the one nearest the diagonal through the goal.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{
    Found, Observer,
    marks::{CellMarks, Index, NEW, claimed_by},
};
use crate::world::{Cell, Direction, Terrain};

pub(super) fn search(
    mut grid: CellMarks<impl Terrain>,
    from: Index,
    to: Index,
    observer: &mut impl Observer,
) -> Found {
    let goal = grid.cell(to);
    let rank = |cell: Cell| {
        let longer_side = cell.x.abs_diff(goal.x).max(cell.y.abs_diff(goal.y));
        // Both keys in one word, which the heap compares in one instruction.
        Reverse(cell.manhattan(goal) << 31 | u64::from(longer_side))
    };
    let mut found = Found {
        route: None,
        explored: 0,
        peak_fringe: 1,
    };
    let mut fringe = BinaryHeap::from([(Reverse(0), from, 0u32)]);
    grid.marks()[from] = claimed_by(Direction::Right);

    while let Some((_, here, moves)) = fringe.pop() {
        let cell = grid.cell(here);
        found.explored += 1;
        observer.explored(cell, moves);
        if here == to {
            found.route = Some(grid.trace(from, to, |grid, index, _| grid.arrival(index)));
            break;
        }
        if !observer.proceed(1, || {
            grid.bytes() + size_of_val(fringe.as_slice()) + moves as usize
        }) {
            break;
        }
        for (way, next) in Direction::ALL.into_iter().zip(grid.around(here)) {
            if grid.marks()[next] == NEW {
                grid.marks()[next] = claimed_by(way);
                fringe.push((rank(cell.step(way)), next, moves + 1));
            }
        }
        found.peak_fringe = found.peak_fringe.max(fringe.len() as u64);
    }
    found
}
