//! What a sweep found, and its two files.

use std::{fmt::Display, path::Path};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Grid, Mazes, PAIRED, SUMMARY, Shard, Sweep, labels::Labels};
use crate::{
    lab::{
        Result,
        files::{get_csv_prefix, write_prefixed_csv},
        stats::{Comparison, Escapes, Estimate},
    },
    strategy::Entrant,
    world::{Ends, Layout, Probability},
};

/// One strategy at one combination of settings: a row of `summary.csv`, whose columns `docs/experiments.md` describes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct SummaryRow {
    pub dim: u32,
    pub p: f64,
    pub q: Probability,
    pub strategy: String,
    pub trials: u64,
    pub escaped: u64,
    pub rate: f64,
    pub ci_low: f64,
    pub ci_high: f64,
    pub burned: u64,
    pub cut_off: u64,
    pub trapped: u64,
    pub timeout: u64,
    pub error: u64,
    pub mean_steps: f64,
    pub think_us_per_trial: f64,
    #[serde(default)]
    pub traps: f64,
}

impl SummaryRow {
    pub(crate) fn estimate(&self) -> Estimate {
        Estimate {
            value: self.rate,
            low: self.ci_low,
            high: self.ci_high,
        }
    }
}

/// The success rate of `strategy` less that of `baseline` on the same trials: a row of `paired.csv`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[allow(missing_docs)]
pub struct PairedRow<'a> {
    pub q: Probability,
    pub strategy: &'a str,
    pub baseline: &'a str,
    pub difference: f64,
    pub ci_low: f64,
    pub ci_high: f64,
    pub dim: u32,
    pub p: f64,
    pub traps: f64,
}

impl PairedRow<'_> {
    pub(crate) fn estimate(&self) -> Estimate {
        Estimate {
            value: self.difference,
            low: self.ci_low,
            high: self.ci_high,
        }
    }
}

/// The last columns of both files.
#[derive(Clone, Copy, Serialize)]
struct SampleSize {
    mazes: u32,
    fires: u32,
    shard: Shard,
}

/// The results of a sweep. It prints as a table.
#[derive(Clone, Debug)]
pub struct Summary {
    /// By dim, `p`, traps, `q` and strategy.
    pub rows: Vec<SummaryRow>,
    /// How many mazes had no path.
    pub discarded: u64,
    /// The number of each point that has rows.
    pub(super) points: Vec<usize>,
    /// At each of those.
    pub(super) comparisons: Vec<Comparison>,
    /// Over all points.
    pub(super) pooled: Comparison,
    pub(super) sweep: Sweep,
}

impl Summary {
    /// The rows of one strategy, in order.
    pub fn of<'a>(&'a self, strategy: &'a str) -> impl Iterator<Item = &'a SummaryRow> + Clone {
        self.rows.iter().filter(move |row| row.strategy == strategy)
    }

    /// Each strategy against each one named before it, at each combination of settings.
    pub fn paired(&self) -> impl Iterator<Item = PairedRow<'_>> + Clone {
        self.by_point().flat_map(|(rows, comparison)| {
            let pairs = Escapes::pairs(rows.len()).zip(&comparison.differences);
            pairs.map(move |((later, earlier), difference)| {
                let SummaryRow {
                    dim, p, q, traps, ..
                } = rows[later];
                PairedRow {
                    q,
                    strategy: &rows[later].strategy,
                    baseline: &rows[earlier].strategy,
                    difference: difference.value,
                    ci_low: difference.low,
                    ci_high: difference.high,
                    dim,
                    p,
                    traps,
                }
            })
        })
    }

    /// The row of each strategy, and how they compare, at each combination of settings.
    pub(super) fn by_point(&self) -> impl Iterator<Item = (&[SummaryRow], &Comparison)> + Clone {
        let rows = self.rows.chunks(self.sweep.strategies.len().max(1));
        rows.zip(&self.comparisons)
    }

    /// A quantity summed over the rows of one strategy.
    pub fn total(&self, strategy: &str, quantity: impl Fn(&SummaryRow) -> f64) -> f64 {
        self.of(strategy).map(quantity).sum()
    }

    /// The share of the escapes between `replan` and `oracle` that `strategy` wins, if all three ran and there are any.
    pub fn gap_closed(&self, strategy: &str) -> Option<f64> {
        let escapes = |name| {
            self.of(name)
                .map(|row| row.escaped as f64)
                .reduce(|a, b| a + b)
        };
        let floor = escapes("replan")?;
        let ceiling = escapes("oracle")?;
        escapes(strategy)
            .filter(|_| ceiling > floor)
            .map(|escapes| (escapes - floor) / (ceiling - floor))
    }

    /// The mean thinking time of a move, in microseconds, over all settings.
    pub fn think_us_per_move(&self, strategy: &str) -> f64 {
        self.total(strategy, |row| row.think_us_per_trial)
            / self.total(strategy, |row| row.mean_steps).max(1.0)
    }

    /// The places of the strategies in the order that readers see them.
    pub(crate) fn reading_order(&self) -> Vec<usize> {
        let names = &self.sweep.strategies;
        (0..names.len())
            .sorted_by(|&one, &other| Entrant::reading_order(&names[one], &names[other]))
            .collect()
    }

    /// The names of the strategies, in that order.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let columns = self.reading_order().into_iter();
        columns.map(|column| self.sweep.strategies[column].as_str())
    }

    /// The number of the point that row number `row` belongs to.
    #[cfg(feature = "screens")]
    pub(crate) fn point_of(&self, row: usize) -> usize {
        self.points[row / self.sweep.strategies.len()]
    }

    /// The settings and sample size, in a line.
    pub fn caption(&self) -> String {
        self.format_caption(&format!(", seed {}", self.sweep.seed))
    }

    /// As [`Self::caption`], with `seed_clause` in place of the words that give the seed.
    pub(super) fn format_caption(&self, seed_clause: &str) -> String {
        let sweep = &self.sweep;
        let fires = counted(sweep.fires, "fire");
        let (mazes, sample) = match &sweep.mazes {
            Mazes::Map(map) => (format!("One {} map", map.maze.size()), fires),
            Mazes::Generated(grid) => (
                describe(grid),
                format!("{} × {fires}", counted(grid.count, "maze")),
            ),
        };
        let sample = match (&sweep.q[..], sweep.mazes.source_count()) {
            (_, 1) => format!("{sample} for each q"),
            ([q], _) => format!("q = {q}, {sample} for each"),
            _ => format!("{sample} for each setting and q"),
        };
        let mut caption = format!("{mazes}, {sample}{seed_clause}.");

        let done = self.rows.iter().map(|row| row.trials).sum::<u64>()
            / sweep.strategies.len().max(1) as u64;
        let whole = sweep.whole().trial_count();
        if sweep.shard != Shard::WHOLE {
            caption += &format!(" Shard {}.", sweep.shard);
        }
        if done < whole {
            caption += &format!(" Partial: {done} of {whole} trials.");
        }
        caption
    }

    pub(super) fn save(&self, folder: &Path) -> Result<()> {
        let sweep = &self.sweep;
        let size = SampleSize {
            mazes: sweep.mazes.count(),
            fires: sweep.fires,
            shard: sweep.shard,
        };
        let sources = 0..sweep.mazes.source_count();
        let labels: Vec<Labels> = sources.map(|source| sweep.labels(source)).collect();
        let endings = |rows_a_point: usize| {
            let labels = self
                .points
                .iter()
                .map(|point| &labels[point / sweep.q.len()]);
            labels.flat_map(move |labels| std::iter::repeat_n((labels, size), rows_a_point))
        };
        let strategies = sweep.strategies.len();
        let prefix = get_csv_prefix(&sweep.strategies);
        write_prefixed_csv(
            &folder.join(SUMMARY),
            prefix,
            self.rows.iter().zip(endings(strategies)),
        )?;
        if self.paired().next().is_some() {
            let pairs = Escapes::pairs(strategies).count();
            write_prefixed_csv(
                &folder.join(PAIRED),
                prefix,
                self.paired().zip(endings(pairs)),
            )?;
        }
        self.draw(folder)
    }
}

fn describe(grid: &Grid) -> String {
    let layout = (grid.layout != Layout::RANDOM).then(|| format!("{} layout", grid.layout));
    let dims = format!("dim {}", abridge(&grid.dims));
    let p = (grid.layout.has_wall_density()).then(|| format!("p = {}", abridge(&grid.p)));
    let traps =
        (*grid.traps != [Probability::ZERO]).then(|| format!("traps {}", abridge(&grid.traps)));
    let ends = (grid.ends != grid.layout.usual_ends()).then(|| match grid.ends {
        Ends::Corners => "corner to corner".into(),
        Ends::Random => "random ends".into(),
    });
    [layout, Some(dims), p, traps, ends]
        .into_iter()
        .flatten()
        .join(", ")
}

fn counted(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn abridge(values: &[impl Display]) -> String {
    match values {
        [first, _, .., last] => format!("{first} to {last}"),
        few => few.iter().join(" and "),
    }
}
