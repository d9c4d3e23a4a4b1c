//! Strategy 3: Ensemble Monte-carlo Burn-aware Escape Routing.

use std::time::Duration;

use super::{
    Cancel, Decision, Insight, Observation, Strategy,
    lookahead::{self, Clock, Lookahead, Stopped, Vigilance},
};
use crate::world::{Map, Stream};

/// See [`Vigilance::regret`].
const REGRET: f64 = 0.002;
/// Unless its route burns, it rests for at least this fraction of what is left.
const MOST_LOOKS_PER_ROUTE: usize = 32;

/// Follows the route that does best over simulated futures of the fire.
#[derive(Debug, Default)]
pub struct Ember {
    lookahead: Lookahead,
}

impl Ember {
    /// The most bytes that it needs on `map`.
    pub(super) fn memory(map: &Map) -> usize {
        lookahead::memory(map, lookahead::cheap_batches)
    }

    fn think(&mut self, seen: &Observation, clock: &mut Clock) -> Result<(), Stopped> {
        let lookahead = &mut self.lookahead;
        lookahead.look(seen, clock)?;
        let mut best = lookahead.futures.best_route(seen.position, 0, clock)?;
        let batches = lookahead.cheap_batches();
        if batches > 1 && best.as_ref().is_some_and(|best| !best.is_safe()) {
            lookahead.grow(batches, clock)?;
            best = lookahead.futures.best_route(seen.position, 0, clock)?;
        }
        let vigilance = Vigilance {
            regret: REGRET,
            least_rest: lookahead.follower.remaining() / MOST_LOOKS_PER_ROUTE,
        };
        lookahead.adopt(seen, best, vigilance);
        Ok(())
    }
}

impl Strategy for Ember {
    fn prepare(&mut self, cancel: &Cancel) {
        self.lookahead.cancel = cancel.clone();
    }

    fn begin(&mut self, stream: Stream) {
        self.lookahead.begin(stream);
    }

    fn decide(&mut self, seen: &Observation) -> Decision {
        let mut clock = self.lookahead.clock();
        if self.lookahead.is_due(seen, &mut clock) {
            // If it is stopped, the route in hand will do.
            let _ = self.think(seen, &mut clock);
        }
        self.lookahead.follower.advance().into()
    }

    fn take_reused_time(&mut self) -> Duration {
        self.lookahead.take_reused_time()
    }

    fn insight(&mut self, seen: &Observation) -> Insight {
        self.lookahead.insight(seen)
    }
}
