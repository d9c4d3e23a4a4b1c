//! How large a maze and how many futures a planner takes on, and the memory that they need.

use super::{Clock, Lanes, Ticks, network::Network, router::max_expanded};
use crate::{
    strategy::{Cancel, LimitError, shortest::ShortestRoutes},
    world::{Map, Size},
};

/// A batch takes some 400 bytes an open cell, which this keeps near a gigabyte.
const LARGEST: Size = Size::new(2048, 2048);
pub(super) const MAX_CELLS: usize = LARGEST.area();
/// The longest route that 16-bit times can judge.
pub(super) const NARROW_LONGEST: usize = <i16 as Ticks>::LONGEST;

/// Small mazes get as many batches as cost about the same as one batch of this many bytes.
const CHEAP_BYTES: usize = 1 << 18;
const MAX_CHEAP_BATCHES: usize = 8;
/// What the batches and the search over them may take together, unless one batch needs more.
const MAX_BYTES: usize = 1 << 29;
/// The graph, the route in hand and the search's fringe.
const OTHER_BYTES_PER_NODE: usize = 160;

pub fn admit(map: &Map) -> Result<(), LimitError> {
    match map.maze.size() {
        size if size.area() > MAX_CELLS => Err(LimitError::Area {
            limit: LARGEST,
            size,
        }),
        _ => Ok(()),
    }
}

/// Whether detours too long for 16-bit times are worth looking for, in a maze whose farthest cell
/// is `depth` moves from the goal. The far side of a ring is half its length away, and this allows twice that.
pub(super) fn may_have_long_routes(depth: usize) -> bool {
    depth > NARROW_LONGEST / 4
}

/// How many batches of this size cost next to nothing.
pub fn cheap_batches(bytes_per_batch: usize) -> usize {
    (CHEAP_BYTES / bytes_per_batch).clamp(1, MAX_CHEAP_BATCHES)
}

/// How many batches of this size, over so many `nodes`, fit in [`MAX_BYTES`].
pub fn affordable_batches(bytes_per_batch: usize, nodes: usize) -> usize {
    (MAX_BYTES / bytes_with_search(bytes_per_batch, nodes)).max(1)
}

/// The search keeps a copy of a batch's lanes for each offer that it expands.
fn bytes_with_search(bytes_per_batch: usize, nodes: usize) -> usize {
    bytes_per_batch + bytes_per_batch / nodes * max_expanded(nodes)
}

/// The most bytes that a planner needs on `map`, if it draws so many `batches` of a given size where it can.
pub fn memory(map: &Map, batches: impl Fn(usize) -> usize) -> usize {
    let mut network = Network::default();
    network
        .cover(&map.maze, &mut Clock::new(&Cancel::default()))
        .expect("nothing stops this clock");
    let nodes = network.nodes.len();
    let lanes = if may_have_long_routes(network.depth()) {
        size_of::<Lanes<i32>>()
    } else {
        size_of::<Lanes<i16>>()
    };
    let batch = nodes * lanes;
    let batches = batches(batch).min(affordable_batches(batch, nodes));
    // The ignition times of the latest batch are kept too.
    batch
        + batches * bytes_with_search(batch, nodes)
        + nodes * OTHER_BYTES_PER_NODE
        + ShortestRoutes::memory(map)
}
