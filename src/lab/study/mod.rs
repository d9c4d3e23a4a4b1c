//! Studies of the static searches: Problems 2 to 4.

mod explored;
mod largest;
mod reach;

use std::path::Path;

pub use explored::{Explored, ExploredRow};
pub use largest::{Largest, LargestRow};
use rayon::prelude::*;
pub use reach::{Reach, ReachRow};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    Control, files,
    folder::{Claim, LockedFolder},
    manifest::Manifest,
    memory_allowance,
    plot::table,
};
use crate::{
    lab::{Error, Result},
    search::Searcher,
    world::{Probability, ProbabilityList, RandomMaze, Recipe, Seed},
};

/// A measurement with one table and one figure.
pub trait Study: Serialize + DeserializeOwned {
    /// The stem of its files.
    const NAME: &str;
    /// A row of its table.
    type Row: Serialize + DeserializeOwned;

    /// Takes the measurements.
    fn measure(&self, control: &Control) -> Result<Vec<Self::Row>>;

    /// Writes the figure into `folder` as SVG and PNG, and returns the SVG.
    fn draw(&self, rows: &[Self::Row], folder: &Path) -> Result<String>;

    /// Measures, and writes the settings, table and figure into `out`.
    fn run(&self, out: &Path, control: &Control) -> Result<Vec<Self::Row>> {
        let folder = LockedFolder::take(out)?;
        let claim = Claim::take(&folder, manifest(self)?)?;
        publish(self, &claim, || self.measure(control)).map(|(rows, _)| rows)
    }

    /// Draws the figure again if `folder` holds this study, and says whether it does.
    fn redraw(folder: &Path) -> Result<bool> {
        let [settings, rows] =
            ["toml", "csv"].map(|extension| folder.join(Self::NAME).with_extension(extension));
        if settings.exists() {
            files::read_toml::<Self>(&settings)?.draw(&files::read_csv(&rows)?, folder)?;
        }
        Ok(settings.exists())
    }

    /// The rows as a table for the terminal.
    fn table(rows: &[Self::Row]) -> Result<String> {
        let text = String::from_utf8(files::to_csv(rows)?).map_err(Error::internal)?;
        let mut lines = text.lines().map(|line| line.split(',').collect::<Vec<_>>());
        Ok(table(lines.next().unwrap_or_default(), lines))
    }
}

pub(super) fn manifest<S: Study>(study: &S) -> Result<Manifest> {
    let file = |extension| format!("{}.{extension}", S::NAME);
    Manifest::new(file("toml"), study, ["csv", "svg", "png"].map(file).into())
}

/// As [`Study::run`], in a folder that the caller has claimed and with the rows that `measure` gives. Also returns the SVG.
pub(super) fn publish<S: Study>(
    study: &S,
    claim: &Claim<Manifest>,
    measure: impl FnOnce() -> Result<Vec<S::Row>>,
) -> Result<(Vec<S::Row>, String)> {
    claim.begin()?;
    let out = claim.folder;
    let rows = measure()?;
    files::write_csv(&out.join(S::NAME).with_extension("csv"), &rows)?;
    study.draw(&rows, out).map(|svg| (rows, svg))
}

/// Random mazes at each of several densities, with the unsolvable ones kept.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Density {
    /// Cells along each side of a maze
    pub dim: u32,
    /// Wall densities, as 0.1,0.3 or FROM:TO:STEP
    pub p: ProbabilityList,
    /// Mazes at each density
    pub mazes: u32,
    /// Decides every maze
    pub seed: Seed,
}

impl Density {
    /// Where paths vanish in large mazes: one minus the site percolation threshold of the square lattice.
    pub(super) const THRESHOLD: f64 = 0.40725;

    fn caption(&self) -> String {
        format!(
            "dim {}, {} mazes for each p, seed {}.",
            self.dim, self.mazes, self.seed
        )
    }

    fn landmark() -> Option<(f64, String)> {
        Some((
            Self::THRESHOLD,
            format!("percolation\nthreshold, {:.3}", Self::THRESHOLD),
        ))
    }

    /// For each density, the sum of `count` over its mazes. Whole numbers add up the same in any order.
    fn sum<const N: usize>(
        &self,
        task: &str,
        control: &Control,
        count: impl Fn(&mut Searcher, &RandomMaze) -> [u128; N] + Sync,
    ) -> Result<Vec<(Probability, [u128; N])>> {
        control
            .progress
            .begin(task, 0, self.p.len() as u64 * u64::from(self.mazes));
        let affordable = memory_allowance() / (2 * (self.dim as usize).pow(2));
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(control.threads.get().min(affordable.max(1)))
            .build()
            .map_err(Error::internal)?;
        let at = |p| {
            let counts =
                (0..self.mazes)
                    .into_par_iter()
                    .map_init(Searcher::default, |searcher, maze| {
                        control.progress.add(1);
                        control.check().map(|()| {
                            count(
                                searcher,
                                &Recipe::new(self.dim, p).attempt(self.seed, maze.into(), 0),
                            )
                        })
                    });
            counts.try_reduce(
                || [0; N],
                |a, b| Ok(std::array::from_fn(|index| a[index] + b[index])),
            )
        };
        pool.install(|| self.p.iter().map(|&p| Ok((p, at(p)?))).collect())
    }
}
