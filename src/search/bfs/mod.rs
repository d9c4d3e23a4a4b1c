//! Breadth-first search, a layer at a time and a whole page at once.
//!
//! The order within a layer is by page, and the goal is taken first in its layer.

mod quarters;

use std::hint::select_unpredictable;

use quarters::{Quarters, Rows, SIDE, phase};

use super::{
    Found, Observer,
    page_cache::{PageCache, Store},
    staircase,
};
use crate::world::{Cell, Direction, Page, Route, Terrain};

#[derive(Debug, Default)]
pub(super) struct Pages {
    quarters: Vec<Quarters>,
    /// For each page, the last layer for which it was listed.
    listed: Vec<u32>,
}

impl Store for Pages {
    fn clear(&mut self) {
        self.quarters.clear();
        self.listed.clear();
        self.append(&[0; 64]);
    }

    fn append(&mut self, passable: &Page) {
        self.quarters.push(quarters::split(passable));
        self.listed.push(0);
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.quarters[..]) + size_of_val(&self.listed[..])
    }
}

#[derive(Debug, Default)]
pub(super) struct Buffers {
    cache: PageCache<Pages>,
    /// The slots of the pages in which this layer may have cells.
    due: Vec<u32>,
    /// Those of the next layer, and spare room after them.
    upcoming: Vec<u32>,
    /// The cells of this layer, if the observer sees cells.
    cells: Vec<Cell>,
}

#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+avx512vpopcntdq+bmi1+bmi2+popcnt",
    "x86_64+avx2+bmi1+bmi2+popcnt"
))]
pub(super) fn search<T: Terrain, O: Observer>(
    buffers: &mut Buffers,
    terrain: &T,
    from: Cell,
    to: Cell,
    observer: &mut O,
) -> Found {
    buffers.cache.clear();
    let start_slot = buffers.cache.slot(terrain, from);
    let goal_slot = buffers.cache.slot(terrain, to);
    let mut found = Found::default();
    buffers.due.clear();
    buffers.due.push(start_slot as u32);

    for distance in 0.. {
        // Loading ahead keeps calls out of the flood's loop.
        for &slot in &buffers.due {
            buffers.cache.surround(terrain, slot as usize);
        }
        let start = (distance == 0).then_some(from);
        let size = match (from.x ^ from.y ^ distance) % 2 {
            0 => flood::<O, 0>(buffers, start, distance),
            _ => flood::<O, 1>(buffers, start, distance),
        };
        let Buffers {
            cache, due, cells, ..
        } = buffers;
        found.peak_fringe = found.peak_fringe.max(size);
        let (is_at_goal, _) = quarters::bits(&cache.store.quarters[goal_slot], to);
        if is_at_goal {
            observer.explored(to, distance);
            found.explored += 1;
            found.route = Some(trace(cache, terrain, from, to, distance));
        }
        if is_at_goal || size == 0 || !observer.proceed(due.len(), || cache.bytes()) {
            break;
        }
        found.explored += size;
        for &cell in cells.iter() {
            observer.explored(cell, distance);
        }
    }
    found
}

/// Reaches the layer at `distance`, whose cells have this `COLOUR` on a chessboard, and counts them.
#[inline(always)]
fn flood<O: Observer, const COLOUR: usize>(
    buffers: &mut Buffers,
    start: Option<Cell>,
    distance: u32,
) -> u64 {
    let Buffers {
        cache,
        due,
        upcoming,
        cells,
    } = buffers;
    let loaded = &cache.loaded[..];
    let pages = &mut cache.store.quarters[..loaded.len()];
    let listed = &mut cache.store.listed[..loaded.len()];
    upcoming.resize(5 * due.len() + 1, 0);
    let room = &mut upcoming[..];
    cells.clear();
    let mut count = 0;
    let mut sizes = [0; SIDE];

    for slot in due.iter().map(|&slot| slot as usize) {
        let [up, right, down, left] = loaded[slot].neighbours.map(|slot| slot as usize);
        let mut new = [[0; SIDE]; 2];
        for row in 0..2 {
            let column = row ^ COLOUR;
            let offered = match start {
                Some(cell) => quarters::only(cell, row, column),
                None => quarters::beside_reached(
                    &pages[slot],
                    &pages[[left, right][column]],
                    row,
                    column,
                ),
            };
            new[row] = pages[slot][row][column].reach(&offered, distance);
            for y in 0..SIDE {
                sizes[y] += new[row][y].count_ones();
            }
            if O::SEES_CELLS {
                let corner = loaded[slot].corner;
                let first = Cell::new(corner.x | column as u32, corner.y | row as u32);
                cells.extend(quarters::cells(first, new[row]));
            }
        }
        let top = pages[slot][0][COLOUR].reached[1];
        let bottom = pages[slot][1][1 ^ COLOUR].reached[SIDE];
        let is_top_new = std::mem::replace(&mut pages[up][0][COLOUR].reached[SIDE + 1], top) != top;
        let is_bottom_new =
            std::mem::replace(&mut pages[down][1][1 ^ COLOUR].reached[0], bottom) != bottom;

        // Which pages are next is a coin toss, so each is always written, and only the count depends on it.
        let mut list = |slot: usize, is_touched: bool| {
            let is_new = is_touched & (listed[slot] <= distance);
            listed[slot] = select_unpredictable(is_new, distance + 1, listed[slot]);
            room[count] = slot as u32;
            count += usize::from(is_new);
        };
        let columns = |rows: &Rows| rows.iter().fold(0, |columns, row| columns | row);
        let even = columns(&new[COLOUR]);
        let odd = columns(&new[1 ^ COLOUR]);
        list(slot, even | odd != 0);
        list(up, is_top_new);
        list(right, odd >> (SIDE - 1) != 0);
        list(down, is_bottom_new);
        list(left, even & 1 != 0);
    }
    upcoming.truncate(count);
    std::mem::swap(due, upcoming);
    sizes.into_iter().map(u64::from).sum()
}

fn trace(
    cache: &mut PageCache<Pages>,
    terrain: &impl Terrain,
    from: Cell,
    to: Cell,
    mut distance: u32,
) -> Route {
    let mut slot = cache.slot(terrain, to);
    Route::traced(from, to, |cell| {
        distance -= 1;
        let mut slots = [slot; 4];
        let mut nearer = [false; 4];
        for (side, way) in Direction::ALL.into_iter().enumerate() {
            let beside = cell.step(way);
            if beside.page_corner() != cell.page_corner() {
                slots[side] = cache.beside(terrain, slot, way);
            }
            let bits = quarters::bits(&cache.store.quarters[slots[side]], beside);
            nearer[side] = bits == (true, phase(distance));
        }
        let step = staircase(distance, nearer);
        slot = slots[step.opposite() as usize];
        step
    })
}
