//! Strategy 1, and MiFo's Scenario B.

use std::time::Duration;

use super::{Decision, Insight, Observation, Strategy, follower::RouteFollower};

/// One shortest path around the first fire, followed blindly.
#[derive(Debug, Default)]
pub struct PlanOnce {
    follower: RouteFollower,
}

impl Strategy for PlanOnce {
    fn decide(&mut self, seen: &Observation) -> Decision {
        if seen.tick == 0 {
            self.follower.clear();
            self.follower.keep_clear_of_fire(seen);
        }
        self.follower.advance().into()
    }

    fn take_reused_time(&mut self) -> Duration {
        self.follower.take_reused_time()
    }

    fn insight(&mut self, _: &Observation) -> Insight {
        self.follower.insight()
    }
}
