//! Running totals of a sweep, in bounded memory.

use std::time::Duration;

use strum::EnumCount;

use super::{Record, Summary, SummaryRow, Sweep, mazes::Measures};
use crate::{
    lab::stats::{Comparison, Escapes, tidy},
    sim::Outcome,
};

#[derive(Clone, Debug, Default)]
struct Totals {
    outcomes: [u64; Outcome::COUNT],
    steps: u64,
    thinking: Duration,
}

impl Totals {
    fn trials(&self) -> u64 {
        self.outcomes.iter().sum()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Tally {
    sweep: Sweep,
    /// For each point, each strategy.
    totals: Vec<Vec<Totals>>,
    /// For each point.
    escapes: Vec<Escapes>,
    /// Over all points.
    pooled: Escapes,
    trials: u64,
    discarded: u64,
}

impl Tally {
    pub fn new(sweep: &Sweep) -> Self {
        let points = sweep.point_count();
        let strategies = sweep.strategies.len();
        Self {
            sweep: sweep.clone(),
            totals: vec![vec![Totals::default(); strategies]; points],
            escapes: vec![Escapes::new(strategies); points],
            pooled: Escapes::new(strategies),
            trials: 0,
            discarded: 0,
        }
    }

    pub fn trials(&self) -> u64 {
        self.trials
    }

    /// Counts the next trial, if every strategy has played it. Comparisons thus stay paired.
    pub fn add(&mut self, record: &Record) {
        if !record.is_complete() {
            return;
        }
        let place = record.place;
        if place.opens_maze() {
            self.discarded += record.discarded;
        }
        self.trials += 1;

        // Fires in one maze are alike. When there is only one maze, the question is about that maze.
        let cluster = if self.sweep.mazes.count() == 1 {
            place.source as u64 * u64::from(self.sweep.fires) + place.fire
        } else {
            place.maze
        };
        let point = self.sweep.point(place);
        for (totals, entry) in self.totals[point]
            .iter_mut()
            .zip(record.entries.iter().flatten())
        {
            totals.outcomes[entry.outcome as usize] += 1;
            totals.steps += u64::from(entry.steps);
            totals.thinking = totals.thinking.saturating_add(entry.thinking);
        }
        self.escapes[point].add(cluster, |column| record.escaped(column));
        self.pooled.add(cluster, |column| record.escaped(column));
    }

    pub fn summary(&self) -> Summary {
        let mut summary = Summary {
            rows: Vec::new(),
            comparisons: Vec::new(),
            discarded: self.discarded,
            points: Vec::new(),
            pooled: match self.trials {
                0 => Comparison::default(),
                _ => self.pooled.estimates(),
            },
            sweep: self.sweep.clone(),
        };
        for (point, totals) in self.totals.iter().enumerate() {
            if totals.iter().any(|totals| totals.trials() > 0) {
                self.add_point(point, &mut summary);
            }
        }
        summary
    }

    fn add_point(&self, point: usize, summary: &mut Summary) {
        let names = &self.sweep.strategies;
        let Measures { dim, p, traps } = self.sweep.mazes.measures(point / self.sweep.q.len());
        let q = self.sweep.q[point % self.sweep.q.len()];
        let comparison = self.escapes[point].estimates().tidy();
        summary.points.push(point);
        for ((name, totals), rate) in names.iter().zip(&self.totals[point]).zip(&comparison.rates) {
            let [escaped, burned, cut_off, trapped, timeout, error] = totals.outcomes;
            let trials = totals.trials();
            summary.rows.push(SummaryRow {
                dim,
                p,
                q,
                strategy: name.clone(),
                trials,
                escaped,
                rate: rate.value,
                ci_low: rate.low,
                ci_high: rate.high,
                burned,
                cut_off,
                trapped,
                timeout,
                error,
                mean_steps: tidy(totals.steps as f64 / trials as f64),
                think_us_per_trial: tidy(totals.thinking.as_nanos() as f64 / 1e3 / trials as f64),
                traps,
            });
        }
        summary.comparisons.push(comparison);
    }
}
