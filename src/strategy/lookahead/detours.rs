//! Whether an agent has any choice of route left.

use std::collections::{VecDeque, hash_map::Entry};

use rustc_hash::FxHashMap;

use super::{Clock, Stopped};
use crate::{
    strategy::Observation,
    world::{Direction, Route},
};

/// Whether `route` is the only way from its start to its end that enters no cell twice.
///
/// It floods outward from all of the route's cells at once. Another way exists exactly when two of
/// the floods meet, which in an open maze they do within a step or two.
pub(super) fn is_only_route(
    route: &Route,
    seen: &Observation,
    clock: &mut Clock,
) -> Result<bool, Stopped> {
    let cells: Vec<_> = route.cells().collect();
    // For each cell reached, the place on the route whose flood reached it.
    let mut origins: FxHashMap<_, usize> = cells.iter().copied().zip(0..).collect();
    let mut queue: VecDeque<_> = cells.iter().copied().zip(0..).collect();

    while let Some((cell, origin)) = queue.pop_front() {
        clock.check()?;
        for next in Direction::ALL
            .map(|way| cell.step(way))
            .into_iter()
            .filter(|&next| seen.can_enter(next))
        {
            match origins.entry(next) {
                Entry::Vacant(unreached) => queue.push_back((next, *unreached.insert(origin))),
                Entry::Occupied(reached) => {
                    let other = *reached.get();
                    let is_step_of_route = origin.abs_diff(other) == 1
                        && cells[origin] == cell
                        && cells[other] == next;
                    if other != origin && !is_step_of_route {
                        return Ok(false);
                    }
                }
            }
        }
    }
    Ok(true)
}
