//! Depth-first search. It needs no stack: each cell records the step that led to it.
//!
//! From each cell it tries left, straight on, then right, as a hand on the wall would. Between two
//! corners it therefore follows the rim of the maze and never has to enter the middle.

use super::{
    Found, Observer,
    marks::{CellMarks, Index, NEW, claimed_by},
};
use crate::world::{Direction, Terrain};

const ON_FRINGE: u8 = NEW << 1;

pub(super) fn search(
    mut grid: CellMarks<impl Terrain>,
    from: Index,
    to: Index,
    observer: &mut impl Observer,
) -> Found {
    let mut found = Found {
        route: None,
        explored: 1,
        peak_fringe: 1,
    };
    let mut here = from;
    let mut heading = Direction::Right;
    let mut depth = 0u64;
    let mut fringe = 0;
    grid.marks()[here] = claimed_by(heading);
    observer.explored(grid.cell(here), 0);

    // The path will take a byte a step.
    while here != to && observer.proceed(1, || grid.bytes() + depth as usize) {
        let around = grid.around(here);
        let marks = grid.marks();
        let mut open = 0u32;
        for (way, &next) in around.iter().enumerate() {
            let new = marks[next] & NEW;
            // Adding turns `NEW` into `ON_FRINGE` and leaves other marks alone, with no branch to mispredict.
            marks[next] += new;
            fringe += u64::from(new);
            open |= u32::from(marks[next] == ON_FRINGE) << way;
        }
        found.peak_fringe = found.peak_fringe.max(fringe);

        if open != 0 {
            let left = heading.turned(3);
            // The four bits twice over, so that a shift rotates them to start from the left.
            heading = left.turned(((open << 4 | open) >> left as u32).trailing_zeros() as usize);
            here = around[heading as usize];
            depth += 1;
            fringe -= 1;
            marks[here] = claimed_by(heading);
            found.explored += 1;
            observer.explored(grid.cell(here), depth as u32);
        } else if fringe > 0 {
            here = around[heading.opposite() as usize];
            heading = grid.arrival(here);
            depth -= 1;
        } else {
            break;
        }
    }
    found.route = (here == to).then(|| grid.trace(from, to, |grid, index, _| grid.arrival(index)));
    found
}
