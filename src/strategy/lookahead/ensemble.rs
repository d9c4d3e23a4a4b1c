//! What planners may ask of a set of futures, however wide its times are.

use std::{fmt::Debug, time::Duration};

use super::{Clock, Stopped};
use crate::{
    strategy::{Forecast, Observation},
    world::{Cell, Route, Size, Stream},
};

/// A route with its record.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub route: Route,
    /// Its share of full marks in each future.
    pub scores: Vec<f64>,
    /// After each of its steps: the mean share of full marks lost so far to an agent who knew each future.
    pub regrets: Vec<f64>,
    /// The ticks that it has to spare in the worst future.
    pub slack: usize,
}

impl Candidate {
    /// Whether it survives every future with the whole margin.
    pub fn is_safe(&self) -> bool {
        self.scores.iter().all(|&score| score == 1.0)
    }
}

/// Which ignition times have to be right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    /// Those that could stop an agent on its way to the goal. Others may be too early or too late.
    #[default]
    Routes,
    /// All, up to the horizon.
    Everywhere,
}

/// Batches of futures, conditioned on the present fire.
pub trait Ensemble: Debug + Send + Sync {
    /// The longest route that its times can hold.
    fn capacity(&self) -> usize;

    /// Drops all batches. New ones start from `seen`, and judge routes of up to `longest` moves
    /// against one of `length`. Returns the time that went earlier into the tables that it could keep.
    fn reset(
        &mut self,
        seen: &Observation,
        scope: Scope,
        length: usize,
        longest: usize,
        clock: &mut Clock,
    ) -> Result<Duration, Stopped>;

    /// The number of cells that are joined to the goal.
    fn cells(&self) -> usize;

    /// The moves from the farthest of them to the goal.
    fn depth(&self) -> usize;

    fn bytes_per_batch(&self) -> usize;

    /// Works out the ignition times of 64 new futures.
    fn burn(&mut self, stream: &mut Stream, clock: &mut Clock) -> Result<(), Stopped>;

    /// Adds batches until there are `wanted`.
    fn grow(
        &mut self,
        wanted: usize,
        stream: &mut Stream,
        clock: &mut Clock,
    ) -> Result<(), Stopped>;

    /// Whether a longer route than those judged might do better in some future of the latest batch.
    fn horizon_binds(&self) -> bool;

    /// The best route from `from`, entered `arrival` ticks from now, unless all score nothing.
    fn best_route(
        &mut self,
        from: Cell,
        arrival: u32,
        clock: &mut Clock,
    ) -> Result<Option<Candidate>, Stopped>;

    /// For each future, the share of full marks on entering `cell` at the next tick and then knowing that future.
    fn hindsight(&self, cell: Cell) -> Vec<f64>;

    /// How many futures of the latest batch `route` survives, if its start is entered at the next tick.
    fn survivors(&self, route: &Route) -> usize;

    /// The share of the latest batch in which each cell burns by the time that the agent could get there.
    fn forecast(&self, size: Size) -> Forecast;
}
