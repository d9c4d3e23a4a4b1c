//! What one agent thought at each tick, in memory that grows with the ticks and not with their routes.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use crate::{
    strategy::{Forecast, Insight},
    world::{Cell, Direction, Probability, Route, Tick},
};

/// For one agent's routes, and again for its forecasts and its notes. Past this the oldest are forgotten.
const MAX_BYTES: usize = 32 << 20;

#[derive(Clone, Debug, Default)]
pub(super) struct Thoughts {
    ticks: Vec<Entry>,
    routes: Recent<Route>,
    forecasts: Recent<Arc<Forecast>>,
    notes: Recent<Arc<str>>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    chance: Option<Probability>,
    /// Thinking time up to this tick.
    time: Duration,
    route: Option<RouteTail>,
    forecast: Option<usize>,
    note: Option<usize>,
}

/// What is left of a stored route.
#[derive(Clone, Copy, Debug)]
struct RouteTail {
    number: usize,
    start: Cell,
    length: usize,
}

/// One tick's entry.
#[derive(Clone, Copy)]
pub(super) struct Thought<'a> {
    all: &'a Thoughts,
    entry: Entry,
}

impl Thoughts {
    pub fn push(&mut self, insight: &Insight, time: Duration) {
        let route = insight.route.as_ref().map(|route| {
            // An agent that keeps to its plan has the end of the route that it had before.
            let is_stored = self
                .routes
                .last()
                .is_some_and(|stored| ends_with(&stored.steps, &route.steps));
            if !is_stored {
                self.routes
                    .push(route.clone(), size_of::<Route>() + route.steps.len());
            }
            RouteTail {
                number: self.routes.last_number(),
                start: route.start,
                length: route.steps.len(),
            }
        });
        let forecast = (insight.forecast.as_ref())
            .map(|forecast| self.forecasts.share(forecast, forecast.risks.len()));
        let note = (insight.note.as_ref()).map(|note| self.notes.share(note, note.len()));
        self.ticks.push(Entry {
            chance: insight.chance,
            time,
            route,
            forecast,
            note,
        });
    }

    /// The thought at `tick`, or the last one if there is none so late.
    pub fn at(&self, tick: Tick) -> Option<Thought<'_>> {
        let entry = *self.ticks.get(tick as usize).or(self.ticks.last())?;
        Some(Thought { all: self, entry })
    }

    pub fn has_forecasts(&self) -> bool {
        self.forecasts.last().is_some()
    }

    /// The number of steps in the latest route.
    pub fn planned_steps(&self) -> Option<usize> {
        Some(self.ticks.last()?.route?.length)
    }

    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        size_of_val(&self.ticks[..]) + self.routes.bytes + self.forecasts.bytes
    }
}

impl<'a> Thought<'a> {
    pub fn chance(self) -> Option<Probability> {
        self.entry.chance
    }

    pub fn time(self) -> Duration {
        self.entry.time
    }

    pub fn route(self) -> Option<Route> {
        let RouteTail {
            number,
            start,
            length,
        } = self.entry.route?;
        let steps = &self.all.routes.get(number)?.steps;
        Some(Route {
            start,
            steps: steps[steps.len() - length..].into(),
        })
    }

    pub fn note(self) -> Option<&'a str> {
        self.all.notes.get(self.entry.note?).map(AsRef::as_ref)
    }

    pub fn forecast(self) -> Option<&'a Arc<Forecast>> {
        self.all.forecasts.get(self.entry.forecast?)
    }
}

/// It compares every step, which vector instructions do far sooner than a loop could stop at the first difference.
fn ends_with(steps: &[Direction], tail: &[Direction]) -> bool {
    let Some(skipped) = steps.len().checked_sub(tail.len()) else {
        return false;
    };
    steps[skipped..]
        .iter()
        .zip(tail)
        .fold(true, |same, (step, other)| same & (step == other))
}

/// The latest of a numbered series of values, as many as fit in [`MAX_BYTES`].
#[derive(Clone, Debug)]
struct Recent<T> {
    /// Each with its size.
    values: VecDeque<(T, usize)>,
    forgotten: usize,
    bytes: usize,
}

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self {
            values: VecDeque::new(),
            forgotten: 0,
            bytes: 0,
        }
    }
}

impl<T: ?Sized> Recent<Arc<T>> {
    /// The number of `value`, which is added unless it is the last one.
    fn share(&mut self, value: &Arc<T>, bytes: usize) -> usize {
        if !self.last().is_some_and(|last| Arc::ptr_eq(last, value)) {
            self.push(value.clone(), bytes);
        }
        self.last_number()
    }
}

impl<T> Recent<T> {
    fn push(&mut self, value: T, bytes: usize) {
        while self.bytes + bytes > MAX_BYTES
            && let Some((_, freed)) = self.values.pop_front()
        {
            self.bytes -= freed;
            self.forgotten += 1;
        }
        self.values.push_back((value, bytes));
        self.bytes += bytes;
    }

    fn get(&self, number: usize) -> Option<&T> {
        self.values
            .get(number.checked_sub(self.forgotten)?)
            .map(|(value, _)| value)
    }

    fn last(&self) -> Option<&T> {
        self.values.back().map(|(value, _)| value)
    }

    fn last_number(&self) -> usize {
        self.forgotten + self.values.len() - 1
    }
}
