//! Problem 3: how many fewer cells A* explores than BFS.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Density, Study};
use crate::{
    lab::{
        Control, Result,
        plot::{Axis, Figure, Panel},
        stats::{Estimate, mean, tidy, wilson},
    },
    search::Algorithm,
    world::Probability,
};

/// Cells explored by BFS and by Euclidean A*, on the same mazes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Explored(pub Density);

/// A row of `explored.csv`. Counts are means over the mazes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct ExploredRow {
    pub dim: u32,
    pub p: Probability,
    pub mazes: u32,
    pub bfs: f64,
    pub astar: f64,
    pub difference: f64,
    pub ci_low: f64,
    pub ci_high: f64,
    /// How many of the mazes have no path.
    pub unsolvable: u32,
    /// The difference summed over those.
    pub unsolvable_difference: u64,
}

impl Study for Explored {
    const NAME: &str = "explored";
    type Row = ExploredRow;

    fn measure(&self, control: &Control) -> Result<Vec<ExploredRow>> {
        let Density { dim, mazes, .. } = self.0;
        let sums = self.0.sum("explored cells", control, |searcher, maze| {
            let [bfs, astar] = [Algorithm::Bfs, Algorithm::Astar]
                .map(|kind| searcher.search(kind, maze, maze.start(), maze.goal()));
            let gap = u128::from(bfs.explored.abs_diff(astar.explored));
            let unsolvable = u128::from(bfs.route.is_none());
            [
                bfs.explored.into(),
                astar.explored.into(),
                gap * gap,
                unsolvable,
                unsolvable * gap,
            ]
        })?;
        let row = |(p, sums): (Probability, [u128; 5])| {
            let [bfs, astar, squares, unsolvable, _] = sums.map(|sum| sum as f64);
            let count = f64::from(mazes);
            let difference = mean(count, bfs - astar, squares);
            let solvable = count - unsolvable;
            // With no solvable maze to go by, one could differ by as much as it has open cells.
            let typical = if solvable > 0.0 {
                (bfs - astar) / solvable
            } else {
                (1.0 - p.get()) * f64::from(dim).powi(2)
            };
            // Where paths are rare, the main doubt is how many mazes have one, and Student's interval misses that.
            let rarity = typical * (wilson(solvable / count, count).high - solvable / count);
            let high = difference.high.max(difference.value + rarity);
            ExploredRow {
                dim,
                p,
                mazes,
                bfs: tidy(bfs / count),
                astar: tidy(astar / count),
                difference: tidy(difference.value),
                ci_low: tidy(difference.low.max(0.0)),
                ci_high: tidy(high),
                unsolvable: sums[3] as u32,
                unsolvable_difference: sums[4] as u64,
            }
        };
        Ok(sums.into_iter().map(row).collect())
    }

    fn draw(&self, rows: &[ExploredRow], folder: &Path) -> Result<String> {
        let points = rows.iter().map(|row| {
            (
                row.p.get(),
                Estimate {
                    value: row.difference,
                    low: row.ci_low,
                    high: row.ci_high,
                },
            )
        });
        let figure = Figure {
            title: "Cells explored by BFS minus cells explored by A*".into(),
            caption: [
                self.0.caption(),
                "Euclidean A*. Mazes with no path are kept. The band is a 95 % confidence interval.".into(),
            ],
            x: Axis::linear("wall density p"),
            y: Axis::linear("mean difference (cells)").spanning(0.0, 1.0),
            panels: Panel::only([("difference", points.collect())]),
            landmark: Density::landmark(),
        };
        figure.save(folder, Self::NAME)
    }
}
