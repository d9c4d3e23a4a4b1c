//! Intervals for how often something happens in trials that come in clusters, from running sums.

use super::{Estimate, NORMAL_QUANTILE, student_quantile, wilson};

/// A few clusters can easily miss the rare ones that differ, so the correlation within a cluster is
/// taken to be at least this, over the square root of their number. It was set by simulation on real mazes.
const LEAST_CORRELATION: f64 = 0.08;

/// The sizes of the clusters.
#[derive(Clone, Copy, Debug)]
pub(super) struct Design {
    clusters: f64,
    trials: f64,
    size_squares: f64,
    /// Student's quantile for this many clusters, once [`Self::settled`] has worked it out.
    quantile: f64,
}

impl Default for Design {
    fn default() -> Self {
        Self {
            clusters: 0.0,
            trials: 0.0,
            size_squares: 0.0,
            quantile: NORMAL_QUANTILE,
        }
    }
}

impl Design {
    pub fn add(&mut self, size: f64) {
        self.clusters += 1.0;
        self.trials += size;
        self.size_squares += size * size;
    }

    /// Call this after the last cluster. The quantile is slow to find, and many intervals share it.
    pub fn settled(self) -> Self {
        Self {
            quantile: student_quantile(self.clusters),
            ..self
        }
    }

    fn is_independent(&self) -> bool {
        self.clusters == self.trials
    }

    fn mean_size(&self) -> f64 {
        self.trials / self.clusters
    }
}

/// How often one event happened, cluster by cluster.
#[derive(Clone, Copy, Debug)]
pub(super) struct Count {
    total: f64,
    squares: f64,
    /// The sum of each cluster's count times its size.
    by_size: f64,
    fewest: u32,
    most: u32,
}

impl Default for Count {
    fn default() -> Self {
        Self {
            total: 0.0,
            squares: 0.0,
            by_size: 0.0,
            fewest: u32::MAX,
            most: 0,
        }
    }
}

impl Count {
    pub fn add(&mut self, events: u32, size: f64) {
        self.fewest = self.fewest.min(events);
        self.most = self.most.max(events);
        let events = f64::from(events);
        self.total += events;
        self.squares += events * events;
        self.by_size += events * size;
    }

    /// Rare events mostly come from a few clusters, which a sample tends to miss. So the limit that
    /// faces one half allows for one more cluster like the most extreme one on that side.
    pub fn rate(&self, design: &Design) -> Estimate {
        let plain = self.plain_rate(design);
        if design.is_independent() {
            return plain;
        }
        let with_another = |events: u32| {
            let size = design.mean_size().max(events.into());
            let mut count = *self;
            let mut design = *design;
            count.add(events, size);
            design.add(size);
            count.plain_rate(&design)
        };
        if plain.value < 0.5 {
            Estimate {
                high: plain.high.max(with_another(self.most).high),
                ..plain
            }
        } else {
            Estimate {
                low: plain.low.min(with_another(self.fewest).low),
                ..plain
            }
        }
    }

    /// Wilson's interval at Korn and Graubard's effective sample size: the number of independent
    /// trials that would give the clustered variance, cut down for having few clusters.
    fn plain_rate(&self, design: &Design) -> Estimate {
        let rate = self.total / design.trials;
        if design.is_independent() {
            return wilson(rate, design.trials);
        }
        let freedom = (design.clusters - 1.0).max(1.0);
        let variance = self.comoment(self, self.squares, design) * design.clusters
            / freedom
            / design.trials.powi(2);
        let unclustered = rate * (1.0 - rate) / design.trials;
        let measured_effect = if unclustered > 0.0 {
            variance / unclustered
        } else {
            1.0
        };
        let least_effect =
            1.0 + (design.mean_size() - 1.0) * LEAST_CORRELATION / design.clusters.sqrt();
        let effective = design.trials / measured_effect.max(least_effect)
            * (NORMAL_QUANTILE / design.quantile).powi(2);
        wilson(rate, effective.max(design.clusters))
    }

    /// The sum over clusters of the product of two counts' residuals, given the sum of their `products`.
    fn comoment(&self, other: &Self, products: f64, design: &Design) -> f64 {
        let rate = self.total / design.trials;
        let other_rate = other.total / design.trials;
        products - rate * other.by_size - other_rate * self.by_size
            + rate * other_rate * design.size_squares
    }
}

/// The trials that one of two strategies wins and the other loses.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Disagreements {
    wins: Count,
    losses: Count,
    products: f64,
}

impl Disagreements {
    pub fn add(&mut self, wins: u32, losses: u32, size: f64) {
        self.wins.add(wins, size);
        self.losses.add(losses, size);
        self.products += f64::from(wins) * f64::from(losses);
    }

    /// The rate of wins less that of losses, by Zou and Donner's method of variance estimates recovery
    /// (MOVER). It joins an interval for each, so it has a width even when the two never disagree.
    pub fn difference(&self, design: &Design) -> Estimate {
        let wins = self.wins.rate(design);
        let losses = self.losses.rate(design);
        // A positive correlation would narrow the interval, and a few clusters are too little to trust for that.
        let correlation = self.correlation(design).clamp(-1.0, 0.0);
        let join = |one: f64, other: f64| {
            (one * one + other * other - 2.0 * correlation * one * other).sqrt()
        };
        let value = wins.value - losses.value;
        Estimate {
            value,
            low: (value - join(wins.value - wins.low, losses.high - losses.value)).max(-1.0),
            high: (value + join(wins.high - wins.value, losses.value - losses.low)).min(1.0),
        }
    }

    fn correlation(&self, design: &Design) -> f64 {
        let spread = |count: &Count| count.comoment(count, count.squares, design);
        let scale = spread(&self.wins) * spread(&self.losses);
        if scale > 0.0 {
            self.wins.comoment(&self.losses, self.products, design) / scale.sqrt()
        } else {
            0.0
        }
    }
}
