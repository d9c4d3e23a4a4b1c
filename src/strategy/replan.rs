//! Strategy 2.

use std::time::Duration;

use super::{Decision, Insight, Observation, Strategy, follower::RouteFollower};
use crate::world::Stream;

/// A shortest path around the present fire at every step.
///
/// Fire only grows, so a route that is still unburnt is still shortest and needs no new search.
#[derive(Debug, Default)]
pub struct Replan {
    follower: RouteFollower,
}

impl Strategy for Replan {
    fn begin(&mut self, _: Stream) {
        self.follower.clear();
    }

    fn decide(&mut self, seen: &Observation) -> Decision {
        self.follower.keep_clear_of_fire(seen);
        self.follower.advance().into()
    }

    fn take_reused_time(&mut self) -> Duration {
        self.follower.take_reused_time()
    }

    fn insight(&mut self, _: &Observation) -> Insight {
        self.follower.insight()
    }
}
