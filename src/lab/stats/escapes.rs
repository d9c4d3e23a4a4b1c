//! Who escaped in which trials, in bounded memory.

use std::cmp::Ordering;

use super::{
    Estimate,
    clustered::{Count, Design, Disagreements},
    tidy,
};

/// Several strategies on the same trials. The trials of one cluster must arrive together.
///
/// Sums take memory for every pair of strategies, so it lists the trials while that is less.
#[derive(Clone, Debug)]
pub(crate) struct Escapes {
    strategies: usize,
    /// The cluster of each listed trial.
    clusters: Vec<u64>,
    /// For each listed trial, each strategy.
    escaped: Vec<bool>,
    /// Once there are sums, nothing is listed.
    sums: Option<Box<Sums>>,
}

#[derive(Clone, Debug)]
struct Sums {
    design: Design,
    /// For each strategy.
    counts: Vec<Count>,
    /// For each of [`Escapes::pairs`].
    disagreements: Vec<Disagreements>,
    open: OpenCluster,
}

/// How several strategies did on the same trials.
#[derive(Clone, Debug, Default)]
pub(crate) struct Comparison {
    /// For each strategy.
    pub rates: Vec<Estimate>,
    /// For each of [`Escapes::pairs`], the later strategy's rate less the earlier one's.
    pub differences: Vec<Estimate>,
}

impl Comparison {
    /// Rounded as in the files.
    pub fn tidy(mut self) -> Self {
        for estimate in self.rates.iter_mut().chain(&mut self.differences) {
            *estimate = Estimate {
                value: tidy(estimate.value),
                low: tidy(estimate.low),
                high: tidy(estimate.high),
            };
        }
        self
    }

    /// Whether the interval of the paired difference puts `strategy` above `other`.
    pub fn is_ahead(&self, strategy: usize, other: usize) -> bool {
        match strategy.cmp(&other) {
            Ordering::Greater => self.differences[Escapes::pair(strategy, other)].low > 0.0,
            Ordering::Less => self.differences[Escapes::pair(other, strategy)].high < 0.0,
            Ordering::Equal => false,
        }
    }
}

/// The cluster being filled.
#[derive(Clone, Debug)]
struct OpenCluster {
    name: u64,
    size: u32,
    /// For each strategy.
    escapes: Vec<u32>,
    /// For each pair, the trials that both escaped.
    shared: Vec<u32>,
}

impl Escapes {
    pub fn new(strategies: usize) -> Self {
        Self {
            strategies,
            clusters: Vec::new(),
            escaped: Vec::new(),
            sums: None,
        }
    }

    /// Each strategy with each one before it.
    pub fn pairs(strategies: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
        (0..strategies).flat_map(|later| (0..later).map(move |earlier| (later, earlier)))
    }

    /// The place of a pair among [`Self::pairs`].
    fn pair(later: usize, earlier: usize) -> usize {
        later * (later - 1) / 2 + earlier
    }

    /// Counts a trial, given whether each strategy `escaped` it.
    pub fn add(&mut self, cluster: u64, escaped: impl Fn(usize) -> bool) {
        if let Some(sums) = &mut self.sums {
            return sums.add(cluster, escaped);
        }
        self.clusters.push(cluster);
        self.escaped.extend((0..self.strategies).map(escaped));
        let listed = size_of_val(&self.clusters[..]) + size_of_val(&self.escaped[..]);
        if listed > self.strategies.pow(2) / 2 * size_of::<Disagreements>() {
            *self = Self {
                sums: Some(Box::new(self.sum_of_listed())),
                ..Self::new(self.strategies)
            };
        }
    }

    /// There must be at least one trial.
    pub fn estimates(&self) -> Comparison {
        match &self.sums {
            Some(sums) => Sums::clone(sums).estimates(),
            None => self.sum_of_listed().estimates(),
        }
    }

    fn sum_of_listed(&self) -> Sums {
        let mut sums = Sums::new(self.strategies);
        for (trial, &cluster) in self.clusters.iter().enumerate() {
            let escaped = &self.escaped[trial * self.strategies..];
            sums.add(cluster, |strategy| escaped[strategy]);
        }
        sums
    }
}

impl Sums {
    fn new(strategies: usize) -> Self {
        let pairs = Escapes::pairs(strategies).count();
        Self {
            design: Design::default(),
            counts: vec![Count::default(); strategies],
            disagreements: vec![Disagreements::default(); pairs],
            open: OpenCluster {
                name: 0,
                size: 0,
                escapes: vec![0; strategies],
                shared: vec![0; pairs],
            },
        }
    }

    fn add(&mut self, cluster: u64, escaped: impl Fn(usize) -> bool) {
        if cluster != self.open.name {
            self.close_cluster();
        }
        self.open.name = cluster;
        self.open.size += 1;
        for (strategy, escapes) in self.open.escapes.iter_mut().enumerate() {
            *escapes += u32::from(escaped(strategy));
        }
        for (shared, (later, earlier)) in self
            .open
            .shared
            .iter_mut()
            .zip(Escapes::pairs(self.counts.len()))
        {
            *shared += u32::from(escaped(later) & escaped(earlier));
        }
    }

    fn estimates(mut self) -> Comparison {
        self.close_cluster();
        let design = self.design.settled();
        let rates = self
            .counts
            .iter()
            .map(|count| count.rate(&design))
            .collect();
        let differences = self
            .disagreements
            .iter()
            .map(|pair| pair.difference(&design))
            .collect();
        Comparison { rates, differences }
    }

    fn close_cluster(&mut self) {
        let OpenCluster {
            size,
            escapes,
            shared,
            ..
        } = &mut self.open;
        if *size == 0 {
            return;
        }
        let size = f64::from(std::mem::take(size));
        self.design.add(size);
        let pairs = Escapes::pairs(escapes.len()).zip(shared);
        for (disagreements, ((later, earlier), shared)) in self.disagreements.iter_mut().zip(pairs)
        {
            let shared = std::mem::take(shared);
            disagreements.add(escapes[later] - shared, escapes[earlier] - shared, size);
        }
        for (count, escapes) in self.counts.iter_mut().zip(escapes) {
            count.add(std::mem::take(escapes), size);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::world::Stream;

    #[test]
    fn intervals_cover_the_true_rate_when_clusters_differ_widely() {
        let mut stream = Stream::seed_from_u64(1);
        let mut covers = || {
            let mut escapes = Escapes::new(1);
            for maze in 0..30 {
                let rate = stream.random::<f64>().powi(2);
                for escaped in (0..20).map(|_| stream.random_bool(rate)) {
                    escapes.add(maze, |_| escaped);
                }
            }
            let Estimate { low, high, .. } = escapes.estimates().rates[0];
            (low..=high).contains(&(1.0 / 3.0))
        };
        let covered = (0..1000).filter(|_| covers()).count();
        assert!((930..=985).contains(&covered), "{covered} of 1000");
    }

    #[test]
    fn listed_trials_give_what_sums_give() {
        let mut stream = Stream::seed_from_u64(2);
        let mut escapes = Escapes::new(6);
        let mut sums = Sums::new(6);
        for trial in 0..200 {
            let escaped: [bool; 6] = stream.random();
            escapes.add(trial / 7, |strategy| escaped[strategy]);
            sums.add(trial / 7, |strategy| escaped[strategy]);
            let [own, summed] = [escapes.estimates(), sums.clone().estimates()];
            assert_eq!(format!("{own:?}"), format!("{summed:?}"));
        }
        assert!(escapes.sums.is_some());
    }

    /// Two strategies in 200 mazes of 10 fires. The second alone escapes in the first `wins` mazes, once each.
    fn with_wins(wins: u64) -> Comparison {
        let mut escapes = Escapes::new(2);
        for trial in 0..2000 {
            escapes.add(trial / 10, |strategy| {
                strategy == 1 && trial % 10 == 0 && trial / 10 < wins
            });
        }
        escapes.estimates()
    }

    #[test]
    fn no_escapes_and_no_disagreements_still_leave_room() {
        let Comparison { rates, differences } = with_wins(0);
        assert!(
            rates[0].low == 0.0 && (0.0019..0.0025).contains(&rates[0].high),
            "{rates:?}"
        );
        assert_eq!(
            (differences[0].low, differences[0].high),
            (-rates[0].high, rates[0].high)
        );
    }

    #[test]
    fn a_lead_of_four_trials_in_two_thousand_is_not_a_difference_but_twelve_is() {
        assert_eq!(
            [4, 12].map(|wins| with_wins(wins).is_ahead(1, 0)),
            [false, true]
        );
    }
}
