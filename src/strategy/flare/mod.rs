//! Strategy 4: Fixed-Latency Anytime Route Evaluation.

mod budget;

use std::time::Duration;

use web_time::Instant;

pub use budget::{Budget, BudgetError};

use super::{
    Cancel, Decision, Insight, Observation, Strategy,
    lookahead::{self, Candidate, Clock, Lookahead, Stopped, TimeSource, Vigilance},
};
use crate::world::{Map, Move, Stream};

/// It stops when no rival is likely to be better by more than this chance of escape.
const TOLERANCE: f64 = 0.001;
/// "Likely", in standard errors.
const CONFIDENCE: f64 = 2.5;
/// The share of a time budget that is used. The rest absorbs delays from the operating system.
const TIME_USED: f64 = 0.85;
/// A look costs time for every open cell, so it rests a tick for each so many. A move then costs
/// about the same in any large maze.
const CELLS_PER_TICK_OF_REST: usize = 1 << 14;
/// But that rest is at most this fraction of what is left of the route.
const FEWEST_LOOKS_PER_ROUTE: usize = 8;
/// One batch may show no future in which another move is better, so a route at risk gets at least so many.
const BATCHES_AT_RISK: usize = 8;

/// Weighs every possible move, on more and more futures, until the choice is clear or the budget is spent.
#[derive(Debug)]
pub struct Flare {
    budget: Budget,
    lookahead: Lookahead,
    now: TimeSource,
}

impl Default for Flare {
    fn default() -> Self {
        Self::new(Budget::default())
    }
}

/// One possible move.
struct Choice {
    action: Move,
    /// The best fixed route after it.
    onward: Candidate,
    /// Its worth in each future, from 0 to 1.
    values: Vec<f64>,
    value: f64,
}

impl Choice {
    /// A fixed route ignores that the agent will see more and can turn back; hindsight assumes that
    /// it sees everything at once. The truth lies between, and half way did best in trials.
    fn new(action: Move, onward: Candidate, hindsight: &[f64]) -> Self {
        let values: Vec<_> = onward
            .scores
            .iter()
            .zip(hindsight)
            .map(|(fixed, &free)| fixed.midpoint(free))
            .collect();
        // A trace of impatience keeps it from dithering between equals.
        let value = values.iter().sum::<f64>() / values.len() as f64
            - 1e-6 * onward.route.steps.len() as f64;
        Self {
            action,
            onward,
            values,
            value,
        }
    }

    fn clearly_beats(&self, rival: &Self) -> bool {
        let count = self.values.len() as f64;
        let lead = self.value - rival.value;
        let squares: f64 = self
            .values
            .iter()
            .zip(&rival.values)
            .map(|(own, other)| (own - other - lead).powi(2))
            .sum();
        lead + TOLERANCE > CONFIDENCE * squares.sqrt() / count
    }
}

impl Flare {
    /// A planner with this budget for each move.
    pub fn new(budget: Budget) -> Self {
        Self {
            budget,
            lookahead: Lookahead::default(),
            now: Instant::now,
        }
    }

    /// The most bytes that it needs on `map`.
    pub(super) fn memory(budget: Budget, map: &Map) -> usize {
        lookahead::memory(map, |_| budget.batches())
    }

    fn vigilance(&self) -> Vigilance {
        let by_size = self
            .lookahead
            .futures
            .cells()
            .div_ceil(CELLS_PER_TICK_OF_REST);
        let by_route = self.lookahead.follower.remaining() / FEWEST_LOOKS_PER_ROUTE;
        Vigilance {
            regret: TOLERANCE,
            least_rest: by_size.min(by_route).max(1),
        }
    }

    /// The moves that score at all, best first.
    fn weigh(&mut self, seen: &Observation, clock: &mut Clock) -> Result<Vec<Choice>, Stopped> {
        let futures = &mut self.lookahead.futures;
        let mut choices = Vec::new();
        for action in Move::ALL {
            let cell = seen.position.after(action);
            if seen.can_enter(cell)
                && let Some(onward) = futures.best_route(cell, 1, clock)?
            {
                choices.push(Choice::new(action, onward, &futures.hindsight(cell)));
            }
        }
        choices.sort_by(|a, b| b.value.total_cmp(&a.value));
        Ok(choices)
    }

    /// Doubles the sample round by round. `best` always holds the winner of the last whole round.
    fn deliberate(
        &mut self,
        seen: &Observation,
        clock: &mut Clock,
        best: &mut Option<Choice>,
    ) -> Result<(), Stopped> {
        self.lookahead.look(seen, clock)?;
        let futures = &self.lookahead.futures;
        let most = self.budget.batches().min(lookahead::affordable_batches(
            futures.bytes_per_batch(),
            futures.cells(),
        ));
        let mut batches = 1;
        loop {
            let mut choices = self.weigh(seen, clock)?.into_iter();
            *best = choices.next();
            let clear = best
                .as_ref()
                .is_none_or(|best| choices.all(|rival| best.clearly_beats(&rival)));
            let is_at_risk = best.as_ref().is_some_and(|best| !best.onward.is_safe());
            let wanted = if is_at_risk { BATCHES_AT_RISK } else { 1 };
            let least = self.lookahead.cheap_batches().max(wanted).min(most);
            if batches == most || clear && batches >= least {
                return Ok(());
            }
            batches = (2 * batches).clamp(least, most);
            self.lookahead.grow(batches, clock)?;
        }
    }
}

impl Strategy for Flare {
    fn prepare(&mut self, cancel: &Cancel) {
        self.lookahead.cancel = cancel.clone();
    }

    fn begin(&mut self, stream: Stream) {
        self.lookahead.begin(stream);
    }

    fn decide(&mut self, seen: &Observation) -> Decision {
        let mut clock = match self.budget {
            Budget::Time(time) => self
                .lookahead
                .clock()
                .limited(time.mul_f64(TIME_USED), self.now),
            Budget::Futures(_) => self.lookahead.clock(),
        };
        if self.lookahead.is_due(seen, &mut clock) {
            let mut best = None;
            let finished = self.deliberate(seen, &mut clock, &mut best).is_ok();
            if let Some(Choice { action, onward, .. }) = best {
                self.lookahead.adopt(seen, Some(onward), self.vigilance());
                return Decision::Move(action);
            } else if finished {
                self.lookahead.adopt(seen, None, self.vigilance());
            }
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

#[cfg(test)]
mod tests {
    use std::{cell::Cell as Counter, sync::LazyLock, time::Duration};

    use super::*;
    use crate::{
        strategy::FireView,
        world::{Cell, Ground, Maze, Probability, Size},
    };

    thread_local!(static MILLISECONDS: Counter<u64> = const { Counter::new(0) });

    /// A millisecond passes each time that it is read.
    fn fake_now() -> Instant {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        *START + Duration::from_millis(MILLISECONDS.replace(MILLISECONDS.get() + 1))
    }

    #[test]
    fn it_answers_with_a_move_as_soon_as_its_share_of_the_budget_is_gone() {
        let maze = Maze::filled(Size::new(80, 80), Ground::Floor);
        let fire = FireView::new(maze.size(), &[Cell::new(40, 40)]);
        let seen = Observation {
            maze: &maze,
            fire: &fire,
            q: Probability::percent(20),
            position: maze.start,
            tick: 0,
        };
        for budget in [20, 120, 200, 300, 400] {
            MILLISECONDS.set(0);
            let mut flare = Flare {
                now: fake_now,
                ..Flare::new(Budget::Time(Duration::from_millis(budget)))
            };
            std::assert_matches!(flare.decide(&seen), Decision::Move(Move::Go(_)));
            let deadline = budget * 85 / 100;
            assert!(
                (deadline..=deadline + 2).contains(&MILLISECONDS.get()),
                "{} of {budget}",
                MILLISECONDS.get()
            );
        }
    }
}
