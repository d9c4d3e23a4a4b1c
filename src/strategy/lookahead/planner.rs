//! What EMBER and FLARE share: a route in hand, futures to test it on, and a sense of when to look again.

use std::{sync::Arc, time::Duration};

use rand::SeedableRng;

use super::{
    Candidate, Clock, Ensemble, Futures, LANES, NARROW_LONGEST, Scope, Stopped, cheap_batches,
    detours::is_only_route, may_have_long_routes,
};
use crate::{
    strategy::{Cancel, Insight, Observation, follower::RouteFollower},
    world::{Probability, Route, Stream, Tick},
};

/// Up to this many cells, the forecast on show is fresh every tick.
const CHEAP_FORECAST_CELLS: usize = 200 * 200;
/// In a larger maze, it is renewed at the latest after this fraction of what is left of the route.
const FORECASTS_PER_ROUTE: Tick = 8;

/// The longest detour from a route of `length` moves that is usually worth judging.
fn likely_longest(length: usize) -> usize {
    length * 3 / 2 + 16
}

/// When to look again at a route that is neither safe nor lost.
#[derive(Clone, Copy, Debug)]
pub struct Vigilance {
    /// It follows the route for as long as that costs no more than this, against knowing the future.
    pub regret: f64,
    /// But for at least so many ticks.
    pub least_rest: usize,
}

#[derive(Debug)]
pub struct Lookahead {
    pub follower: RouteFollower,
    pub futures: Box<dyn Ensemble>,
    pub cancel: Cancel,
    stream: Stream,
    next_look: Tick,
    /// No route scored in the last look, so a burnt route is no reason for another.
    hopeless: bool,
    /// The route in hand is the only one. Fire only grows, so that stays true.
    no_choice: bool,
    shown: Option<Insight>,
    next_forecast: Tick,
    /// Whether this trial has been charged for the tables that earlier ones left.
    has_looked: bool,
    reused: Duration,
}

impl Default for Lookahead {
    fn default() -> Self {
        Self {
            follower: RouteFollower::default(),
            futures: Box::<Futures<i16>>::default(),
            cancel: Cancel::default(),
            stream: Stream::from_seed([0; 32]),
            next_look: 0,
            hopeless: false,
            no_choice: false,
            shown: None,
            next_forecast: 0,
            has_looked: false,
            reused: Duration::ZERO,
        }
    }
}

impl Lookahead {
    pub fn begin(&mut self, stream: Stream) {
        self.follower.clear();
        self.stream = stream;
        self.next_look = 0;
        self.hopeless = false;
        self.no_choice = false;
        self.has_looked = false;
        self.shown = None;
    }

    pub fn take_reused_time(&mut self) -> Duration {
        self.follower.take_reused_time() + std::mem::take(&mut self.reused)
    }

    pub fn clock(&self) -> Clock {
        Clock::new(&self.cancel)
    }

    /// Makes sure of an unburnt route if there is one, and says whether it is time to look ahead.
    pub fn is_due(&mut self, seen: &Observation, clock: &mut Clock) -> bool {
        let rerouted = self.follower.keep_clear_of_fire(seen);
        let is_time = seen.tick >= self.next_look || rerouted && !self.hopeless;
        if self.follower.remaining() <= 1 || !is_time {
            return false;
        }
        self.shown = None;
        self.no_choice =
            self.no_choice || is_only_route(&self.follower.route(), seen, clock) == Ok(true);
        if self.no_choice {
            self.next_look = Tick::MAX;
        }
        !self.no_choice
    }

    /// Draws the first batch from `seen`, looking only as far ahead as is likely to matter.
    pub fn look(&mut self, seen: &Observation, clock: &mut Clock) -> Result<(), Stopped> {
        let length = self.follower.remaining();
        let likely = likely_longest(length);
        let kept = self.reset(seen, Scope::Routes, length, likely, clock)?;
        if !std::mem::replace(&mut self.has_looked, true) {
            self.reused = kept;
        }
        self.grow(1, clock)?;

        // No route is longer than the maze has cells.
        let area = seen.maze.size().area();
        let farthest = if may_have_long_routes(self.futures.depth()) {
            area
        } else {
            area.min(NARROW_LONGEST)
        };
        if likely < farthest && self.futures.horizon_binds() {
            self.reset(seen, Scope::Routes, length, farthest, clock)?;
            self.grow(1, clock)?;
        }
        Ok(())
    }

    /// As [`Ensemble::reset`], with the narrowest times that hold `longest`.
    fn reset(
        &mut self,
        seen: &Observation,
        scope: Scope,
        length: usize,
        longest: usize,
        clock: &mut Clock,
    ) -> Result<Duration, Stopped> {
        match (
            longest > NARROW_LONGEST,
            self.futures.capacity() > NARROW_LONGEST,
        ) {
            (true, false) => self.futures = Box::<Futures<i32>>::default(),
            (false, true) => self.futures = Box::<Futures<i16>>::default(),
            _ => {}
        }
        self.futures.reset(seen, scope, length, longest, clock)
    }

    pub fn grow(&mut self, batches: usize, clock: &mut Clock) -> Result<(), Stopped> {
        self.futures.grow(batches, &mut self.stream, clock)
    }

    /// How many batches cost next to nothing in this maze.
    pub fn cheap_batches(&self) -> usize {
        cheap_batches(self.futures.bytes_per_batch())
    }

    /// Follows `best`, or keeps to the shortest way if there is none, and sets the time of the next look.
    ///
    /// Looking helps only before a step that some future would have it take otherwise. Few futures
    /// may miss such a step, so it also looks half way along, unless the route has much to spare.
    pub fn adopt(&mut self, seen: &Observation, best: Option<Candidate>, vigilance: Vigilance) {
        self.hopeless = best.is_none();
        let mut rest = self.follower.remaining() / 2;
        if let Some(best) = best {
            let half_way = best.route.steps.len() / 2;
            rest = if best.is_safe() {
                half_way + 2 * best.slack
            } else {
                let free = (best.regrets).partition_point(|&regret| regret <= vigilance.regret);
                free.min(half_way).max(vigilance.least_rest)
            };
            self.follower.follow(best.route, seen.maze.size());
        }
        self.next_look = seen.tick + rest as Tick;
    }

    pub fn insight(&mut self, seen: &Observation) -> Insight {
        let route = self.follower.route();
        if route.steps.is_empty() {
            let chance = if route.start == seen.maze.goal {
                Probability::ONE
            } else {
                Probability::ZERO
            };
            return Insight {
                chance: Some(chance),
                ..Insight::default()
            };
        }
        let is_cheap = seen.maze.size().area() <= CHEAP_FORECAST_CELLS;
        if self.shown.is_none() || is_cheap || seen.tick >= self.next_forecast {
            self.shown = self.assess(&route, seen).ok();
            self.next_forecast = seen.tick + route.steps.len() as Tick / FORECASTS_PER_ROUTE;
        }
        Insight {
            route: Some(route),
            ..self.shown.clone().unwrap_or_default()
        }
    }

    /// The chance is taken on fresh futures, since a route flatters the sample that it was picked on.
    fn assess(&mut self, route: &Route, seen: &Observation) -> Result<Insight, Stopped> {
        let mut clock = self.clock();
        let mut stream = self.stream.clone();
        stream.set_stream(u64::MAX - u64::from(seen.tick));
        self.reset(
            seen,
            Scope::Everywhere,
            0,
            likely_longest(route.steps.len()),
            &mut clock,
        )?;
        let batches = 2 * self.cheap_batches();
        let mut survivors = 0;
        for _ in 0..batches {
            self.futures.burn(&mut stream, &mut clock)?;
            survivors += self.futures.survivors(route);
        }
        let chance = Probability::new(survivors as f64 / (batches * LANES) as f64).ok();
        let forecast = Arc::new(self.futures.forecast(seen.maze.size()));
        Ok(Insight {
            chance,
            forecast: Some(forecast),
            ..Insight::default()
        })
    }
}
