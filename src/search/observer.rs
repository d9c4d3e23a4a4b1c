//! Ways to look on while a search runs.

use std::time::Duration;

use web_time::Instant;

use serde::{Deserialize, Serialize};

use crate::world::Cell;

/// Follows a search. `()` follows nothing and compiles to nothing.
pub trait Observer {
    /// Whether [`Self::explored`] does anything. BFS handles 64 cells at a time unless it does.
    const SEES_CELLS: bool = false;

    /// `cell` was taken off the fringe, `moves` from the start along the search's own tree.
    fn explored(&mut self, _cell: Cell, _moves: u32) {}

    /// Asked after every so many `steps` of work. On `false` the search ends at once with no route.
    /// `bytes` gives the memory in use.
    #[inline]
    fn proceed(&mut self, _steps: usize, _bytes: impl FnOnce() -> usize) -> bool {
        true
    }
}

impl Observer for () {}

/// Every explored cell with its `g`, in order.
#[derive(Clone, Debug, Default)]
pub struct Trace(pub Vec<(Cell, u32)>);

impl Observer for Trace {
    const SEES_CELLS: bool = true;

    fn explored(&mut self, cell: Cell, moves: u32) {
        self.0.push((cell, moves));
    }
}

/// Stops a search once it has used this many steps.
pub(crate) struct StepLimit(pub usize);

impl Observer for StepLimit {
    #[inline]
    fn proceed(&mut self, steps: usize, _: impl FnOnce() -> usize) -> bool {
        self.0 = self.0.saturating_sub(steps);
        self.0 > 0
    }
}

/// What ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, Serialize, Deserialize)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Exhausted {
    Time,
    Memory,
}

/// Stops a search that takes too long or too much memory.
#[derive(Clone, Debug)]
pub struct Allowance {
    deadline: Option<Instant>,
    max_bytes: usize,
    steps: usize,
    /// The most memory seen in use.
    pub peak_bytes: usize,
    /// Why the search was stopped, if it was.
    pub exhausted: Option<Exhausted>,
}

impl Allowance {
    const STEPS_BETWEEN_CHECKS: usize = 4096;

    /// The clock starts now.
    pub fn new(time: Duration, max_bytes: usize) -> Self {
        Self {
            deadline: Instant::now().checked_add(time),
            max_bytes,
            steps: Self::STEPS_BETWEEN_CHECKS,
            peak_bytes: 0,
            exhausted: None,
        }
    }

    #[cold]
    fn check(&mut self, bytes: usize) -> bool {
        self.steps = 0;
        self.peak_bytes = self.peak_bytes.max(bytes);
        if bytes > self.max_bytes {
            self.exhausted = Some(Exhausted::Memory);
        } else if self
            .deadline
            .is_some_and(|deadline| Instant::now() > deadline)
        {
            self.exhausted = Some(Exhausted::Time);
        }
        self.exhausted.is_none()
    }
}

impl Observer for Allowance {
    #[inline]
    fn proceed(&mut self, steps: usize, bytes: impl FnOnce() -> usize) -> bool {
        self.steps += steps;
        self.steps < Self::STEPS_BETWEEN_CHECKS || self.check(bytes())
    }
}
