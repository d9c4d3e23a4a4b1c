//! Simulated futures of the fire, 64 at a time, and the route that survives the most of them.
//!
//! A future is a delay for every edge. Ignition times are then shortest distances from the
//! present fire, which vector instructions work out for a whole batch of futures at once.

mod clock;
mod deadlines;
mod delays;
mod detours;
mod ensemble;
mod ignitions;
mod kernel;
mod lanes;
mod limits;
mod network;
mod planner;
mod router;
mod sampler;
mod worklist;

pub(super) use clock::{Clock, Stopped, TimeSource};
pub(super) use ensemble::Candidate;
use ensemble::{Ensemble, Scope};
use kernel::Kernel;
pub(super) use lanes::LANES;
use lanes::{Lanes, Ticks};
use limits::{MAX_CELLS, NARROW_LONGEST, may_have_long_routes};
pub(super) use limits::{admit, affordable_batches, cheap_batches, memory};
pub(super) use planner::{Lookahead, Vigilance};
use router::Router;
use sampler::Futures;

#[cfg(test)]
mod tests;
