//! Problem 2: how often the goal can be reached.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Density, Study};
use crate::{
    lab::{
        Control, Result,
        plot::{Axis, Figure, Panel},
        stats::{Estimate, tidy, wilson},
    },
    world::Probability,
};

/// The share of mazes with a path, by depth-first search.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reach(pub Density);

/// A row of `reach.csv`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct ReachRow {
    pub dim: u32,
    pub p: Probability,
    pub mazes: u32,
    pub rate: f64,
    pub ci_low: f64,
    pub ci_high: f64,
}

impl Study for Reach {
    const NAME: &str = "reach";
    type Row = ReachRow;

    fn measure(&self, control: &Control) -> Result<Vec<ReachRow>> {
        let Density { dim, mazes, .. } = self.0;
        let counts = self.0.sum("reachability", control, |searcher, maze| {
            [searcher.connects(maze, maze.start(), maze.goal()).0.into()]
        })?;
        let row = |(p, [solvable]): (Probability, [u128; 1])| {
            let rate = wilson(solvable as f64 / f64::from(mazes), mazes.into());
            ReachRow {
                dim,
                p,
                mazes,
                rate: tidy(rate.value),
                ci_low: tidy(rate.low),
                ci_high: tidy(rate.high),
            }
        };
        Ok(counts.into_iter().map(row).collect())
    }

    fn draw(&self, rows: &[ReachRow], folder: &Path) -> Result<String> {
        let points = rows.iter().map(|row| {
            (
                row.p.get(),
                Estimate {
                    value: row.rate,
                    low: row.ci_low,
                    high: row.ci_high,
                },
            )
        });
        let figure = Figure {
            title: "Reachability against wall density".into(),
            caption: [
                self.0.caption(),
                "The band is a 95 % confidence interval.".into(),
            ],
            x: Axis::linear("wall density p"),
            y: Axis::percent("mazes with a path").spanning(0.0, 1.0),
            panels: Panel::only([("reachable", points.collect())]),
            landmark: Density::landmark(),
        };
        figure.save(folder, Self::NAME)
    }
}
