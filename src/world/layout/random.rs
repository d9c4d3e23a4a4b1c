//! The assignment's maze: each cell is a wall by chance. It is drawn 64 cells at a time.

use rand::Rng;

use super::{Definition, Ends};
use crate::world::{Cell, Page, Probability, RandomMaze, Recipe, Stream, seed::pick};

pub(super) const LAYOUT: Definition = Definition {
    name: "random",
    dims: 2..=u32::MAX,
    has_wall_density: true,
    usual_ends: Ends::Corners,
    generate,
};

/// The ends draw from a stream that no page has, so that moving them leaves the walls as they were.
const ENDS_STREAM: u64 = u64::MAX;

fn generate(recipe: Recipe, stream: Stream) -> RandomMaze {
    let size = recipe.size();
    let ends = match recipe.ends {
        Ends::Corners => [Cell::new(0, 0), size.far_corner()],
        Ends::Random => {
            let mut stream = stream.clone();
            stream.set_stream(ENDS_STREAM);
            let mut any_cell = || {
                let x = pick(&mut stream, size.width as usize);
                let y = pick(&mut stream, size.height as usize);
                Cell::new(x as u32, y as u32)
            };
            let start = any_cell();
            let mut others = std::iter::repeat_with(any_cell).take_while(|_| recipe.dim > 1);
            [start, others.find(|&cell| cell != start).unwrap_or(start)]
        }
    };
    RandomMaze::paged(Pages {
        recipe,
        stream,
        ends,
    })
}

/// Each page has a stream of its own, so it can be drawn when a search arrives there.
#[derive(Clone, Debug)]
pub(in crate::world) struct Pages {
    pub recipe: Recipe,
    stream: Stream,
    /// The start and the goal, which are always floor.
    pub ends: [Cell; 2],
}

impl Pages {
    #[inline]
    pub fn floor_and_traps(&self, corner: Cell) -> (Page, Page) {
        let dim = self.recipe.dim;
        let mut stream = self.stream.clone();
        stream.set_stream(u64::from(corner.y) << 32 | u64::from(corner.x));

        let mut floor: Page = [0; 64];
        let rows = (corner.y..dim).step_by(8);
        for (tiles, y) in floor.chunks_mut(8).zip(rows) {
            for (tile, x) in tiles.iter_mut().zip((corner.x..dim).step_by(8)) {
                *tile = rectangle(dim - x, dim - y);
            }
        }
        // All walls come first, so that adding traps leaves them where they were.
        take_at_random(&mut floor, self.recipe.p, &mut stream);
        let mut traps = take_at_random(&mut floor, self.recipe.traps, &mut stream);

        for end in self.ends.iter().filter(|end| end.page_corner() == corner) {
            floor[end.tile()] |= 1 << end.bit();
            traps[end.tile()] &= !(1 << end.bit());
        }
        (floor, traps)
    }
}

/// The cells of a tile that lie in its first `columns` and `rows`.
fn rectangle(columns: u32, rows: u32) -> u64 {
    let row = (1u64 << columns.min(8)) - 1;
    (row * 0x0101_0101_0101_0101) & !u64::MAX.unbounded_shl(rows.min(8) * 8)
}

/// Removes each cell of `page` with probability `chance`, and returns those removed.
///
/// The 64 cells of a tile each compare a random number with the threshold, a bit at a time from
/// the top. Every word settles half of them, so a tile takes about seven words and is exact.
#[inline]
pub(super) fn take_at_random(page: &mut Page, chance: Probability, stream: &mut Stream) -> Page {
    let Ok(threshold) = u64::try_from(chance.threshold()) else {
        return std::mem::replace(page, [0; 64]);
    };
    let mut taken = [0; 64];
    if threshold == 0 {
        return taken;
    }
    for (tile, taken) in page
        .iter_mut()
        .zip(&mut taken)
        .filter(|(tile, _)| **tile != 0)
    {
        let mut unsettled = *tile;
        let mut digits = threshold;
        while unsettled != 0 && digits != 0 {
            let digit = ((digits as i64) >> 63) as u64;
            let settled = unsettled & stream.next_u64();
            *taken |= settled & digit;
            unsettled ^= settled;
            digits <<= 1;
        }
        *tile ^= *taken;
    }
    taken
}
