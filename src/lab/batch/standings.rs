//! The strategies over all trials, best first.

use itertools::Itertools;

use super::Summary;
use crate::lab::stats::Estimate;

/// How one strategy did over all trials.
pub(super) struct Standing<'a> {
    /// Those with as many escapes share one.
    pub rank: usize,
    pub name: &'a str,
    pub rate: Estimate,
    pub gap_closed: Option<f64>,
    pub think_us_per_move: f64,
    pub trials: u64,
    pub errors: u64,
    /// The ranks that the paired trials cannot tell from it, such as "2 to 5, 8". Empty if there are none.
    pub level_with: String,
}

impl Summary {
    pub(super) fn standings(&self) -> Vec<Standing<'_>> {
        if self.rows.is_empty() {
            return Vec::new();
        }
        let pooled = &self.pooled;
        let rate = |column: usize| pooled.rates[column].value;
        let mut order = self.reading_order();
        order.sort_by(|&one, &other| rate(other).total_cmp(&rate(one)));
        let rank = |column| 1 + order.partition_point(|&other| rate(other) > rate(column));
        let ties = order
            .chunk_by(|&one, &next| rank(one) == rank(next))
            .collect_vec();

        let standing = |&own: &usize| {
            let is_level =
                |&other: &usize| !pooled.is_ahead(own, other) && !pooled.is_ahead(other, own);
            // Strategies that share a rank need not all be level with `own`.
            let has_level = |tie: &[usize]| tie.iter().any(is_level);
            let runs = ties
                .chunk_by(|one, next| has_level(one) == has_level(next))
                .filter(|run| has_level(run[0]) && **run != [[own]]);
            let mut ranges = runs.map(|run| match [run[0][0], run[run.len() - 1][0]].map(rank) {
                [first, last] if first == last => first.to_string(),
                [first, last] => format!("{first} to {last}"),
            });
            let name = &self.sweep.strategies[own];
            Standing {
                rank: rank(own),
                name,
                rate: pooled.rates[own],
                gap_closed: self.gap_closed(name),
                think_us_per_move: self.think_us_per_move(name),
                trials: self.of(name).map(|row| row.trials).sum(),
                errors: self.of(name).map(|row| row.error).sum(),
                level_with: ranges.join(", "),
            }
        };
        order.iter().map(standing).collect()
    }
}
