//! Problem 4: the largest maze that each search solves in the time allowed.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

use super::Study;
use crate::{
    lab::{
        Control, Error, Result, memory_allowance,
        plot::{Bar, Bars},
        stats::tidy,
    },
    search::{Algorithm, Allowance, Exhausted, Found, Observer, Searcher, StepLimit},
    world::{BitGrid, Probability, RandomMaze, Recipe, Seed, Terrain},
};

const P: Probability = Recipe::USUAL_P;
const FIRST_DIM: u32 = 16;
const MAX_DIM: f64 = (1 << 30) as f64;
/// The search for the limit ends when it is known this closely, or after this many failures.
const PRECISION: f64 = 1.04;
const MAX_FAILURES: usize = 3;
/// Drawing a page takes about as long as so many steps of a search.
const STEPS_PER_PAGE: usize = 64;

/// Grows a solvable maze at p = 0.3 until a search runs out of time or memory.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Largest {
    /// Time allowed for one maze, generation and path included
    pub seconds: f64,
    /// The searches to measure
    pub algorithms: Vec<Algorithm>,
    /// Decides every maze
    pub seed: Seed,
}

/// A row of `largest.csv`: the largest maze solved, and what stood in the way of a larger one.
///
/// The first figures count only the walls that the search reached. Those named `whole` count
/// drawing every cell first, and format 1 files lack them.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct LargestRow {
    pub algorithm: Algorithm,
    pub dim: u32,
    pub seconds: f64,
    pub peak_bytes: usize,
    pub limited_by: Exhausted,
    pub explored: u64,
    pub peak_fringe: u64,
    pub length: usize,
    #[serde(default)]
    pub whole_dim: Option<u32>,
    #[serde(default)]
    pub whole_seconds: Option<f64>,
    #[serde(default)]
    pub whole_peak_bytes: Option<usize>,
    #[serde(default)]
    pub whole_limited_by: Option<Exhausted>,
}

/// Which of a maze's walls are drawn within the time allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
enum Walls {
    /// Each page of 64×64 cells, as the search arrives there.
    #[strum(to_string = "walls as reached")]
    Reached,
    /// All of them, before the search begins.
    #[strum(to_string = "whole maze")]
    Whole,
}

/// A maze that was solved within the limits.
struct Solved {
    dim: u32,
    seconds: f64,
    peak_bytes: usize,
    limited_by: Exhausted,
    explored: u64,
    peak_fringe: u64,
    length: usize,
}

/// Counts the maze's own memory beside the search's, and also ends a search on Ctrl-C.
struct Guard<'a> {
    allowance: Allowance,
    maze_bytes: usize,
    control: &'a Control,
}

impl Observer for Guard<'_> {
    #[inline]
    fn proceed(&mut self, steps: usize, bytes: impl FnOnce() -> usize) -> bool {
        self.allowance.proceed(steps, || {
            self.control
                .check()
                .map_or(usize::MAX, |()| self.maze_bytes + bytes())
        })
    }
}

/// The search for one figure.
struct SizeSearch<'a> {
    study: &'a Largest,
    algorithm: Algorithm,
    walls: Walls,
    memory: usize,
    control: &'a Control,
}

impl SizeSearch<'_> {
    /// Solves one maze of `dim`, from fresh buffers.
    fn attempt(&self, dim: u32) -> Result<Solved, Exhausted> {
        let allowed = self.study.seconds;
        let mazes =
            (0..).map(|attempt| Recipe::new(dim, P).attempt(self.study.seed, dim.into(), attempt));
        for maze in mazes.filter(|maze| !has_sealed_end(maze)) {
            let started = Instant::now();
            let maze_bytes = if self.walls == Walls::Whole {
                BitGrid::bytes(maze.size())
            } else {
                0
            };
            let allowance = Allowance::new(Duration::from_secs_f64(allowed), self.memory);
            let mut guard = Guard {
                allowance,
                maze_bytes,
                control: self.control,
            };
            let found = self.search(&maze, &mut guard);
            let seconds = started.elapsed().as_secs_f64();
            let Allowance {
                peak_bytes,
                exhausted,
                ..
            } = guard.allowance;
            exhausted
                .or((seconds > allowed).then_some(Exhausted::Time))
                .map_or(Ok(()), Err)?;
            if let Some(length) = found.length() {
                let nearer_memory = peak_bytes as f64 / self.memory as f64 > seconds / allowed;
                let limited_by = if nearer_memory {
                    Exhausted::Memory
                } else {
                    Exhausted::Time
                };
                let Found {
                    explored,
                    peak_fringe,
                    ..
                } = found;
                return Ok(Solved {
                    dim,
                    seconds: tidy(seconds),
                    peak_bytes,
                    limited_by,
                    explored,
                    peak_fringe,
                    length,
                });
            }
        }
        unreachable!("the attempts never run out")
    }

    fn search(&self, maze: &RandomMaze, guard: &mut Guard) -> Found {
        let mut searcher = Searcher::default();
        if self.walls == Walls::Reached {
            return searcher.observe(self.algorithm, maze, maze.start(), maze.goal(), guard);
        }
        let floor = maze.build_floor(|| guard.proceed(STEPS_PER_PAGE, || 0));
        floor.map_or_else(Found::default, |floor| {
            searcher.observe(self.algorithm, &floor, maze.start(), maze.goal(), guard)
        })
    }

    /// Tries larger and larger mazes, and returns the largest that was solved.
    fn climb(&self) -> Result<Solved> {
        // DFS and greedy visit a strip from corner to corner; everything else covers an area.
        let is_strip = self.walls == Walls::Reached
            && matches!(self.algorithm, Algorithm::Dfs | Algorithm::Greedy);
        let exponent = if is_strip { 1.0 } else { 2.0 };
        let mut best = self.attempt(FIRST_DIM).map_err(|_| Error::NothingFits)?;
        let mut failures: Vec<(f64, Exhausted)> = Vec::new();
        while failures.len() < MAX_FAILURES {
            let used = (best.seconds / self.study.seconds)
                .max(best.peak_bytes as f64 / self.memory as f64);
            let hoped = f64::from(best.dim) * (0.95 / used).min(10.0).powf(1.0 / exponent);
            let halfway = failures.last().map_or(MAX_DIM, |&(failed, _)| {
                (failed * f64::from(best.dim)).sqrt()
            });
            let dim = hoped.min(halfway);
            if dim < PRECISION * f64::from(best.dim) {
                break;
            }
            self.control
                .progress
                .set_label(&format!("{} at dim {dim:.0}", self.algorithm));
            match self.attempt(dim as u32) {
                Ok(solved) => best = solved,
                Err(exhausted) => failures.push((dim, exhausted)),
            }
            self.control.check()?;
        }
        self.control.progress.add(1);
        Ok(Solved {
            limited_by: failures.last().map_or(best.limited_by, |&(_, cause)| cause),
            ..best
        })
    }
}

/// Nearly every unsolvable maze has one end in a small pocket, which is quick to rule out.
fn has_sealed_end(maze: &RandomMaze) -> bool {
    [(maze.start(), maze.goal()), (maze.goal(), maze.start())]
        .into_iter()
        .any(|(from, to)| {
            let mut limit = StepLimit(100_000);
            let found = Searcher::default().observe(Algorithm::Dfs, maze, from, to, &mut limit);
            found.route.is_none() && limit.0 > 0
        })
}

impl Study for Largest {
    const NAME: &str = "largest";
    type Row = LargestRow;

    fn measure(&self, control: &Control) -> Result<Vec<LargestRow>> {
        control
            .progress
            .begin("largest mazes", 0, 2 * self.algorithms.len() as u64);
        let memory = memory_allowance();
        let row = |&algorithm| {
            let climb = |walls| {
                SizeSearch {
                    study: self,
                    algorithm,
                    walls,
                    memory,
                    control,
                }
                .climb()
            };
            let reached = climb(Walls::Reached)?;
            let whole = climb(Walls::Whole)?;
            Ok(LargestRow {
                algorithm,
                dim: reached.dim,
                seconds: reached.seconds,
                peak_bytes: reached.peak_bytes,
                limited_by: reached.limited_by,
                explored: reached.explored,
                peak_fringe: reached.peak_fringe,
                length: reached.length,
                whole_dim: Some(whole.dim),
                whole_seconds: Some(whole.seconds),
                whole_peak_bytes: Some(whole.peak_bytes),
                whole_limited_by: Some(whole.limited_by),
            })
        };
        self.algorithms.iter().map(row).collect()
    }

    fn draw(&self, rows: &[LargestRow], folder: &Path) -> Result<String> {
        let mut bars = Vec::new();
        for row in rows {
            let whole = row
                .whole_dim
                .zip(row.whole_limited_by)
                .map(|figures| (Walls::Whole, figures));
            for (walls, (dim, limited_by)) in whole
                .into_iter()
                .chain([(Walls::Reached, (row.dim, row.limited_by))])
            {
                let text = format!(
                    "{}, {walls}: {}, limited by {limited_by}",
                    row.algorithm,
                    indicatif::HumanCount(dim.into())
                );
                bars.push(Bar {
                    text,
                    value: dim.into(),
                    is_pale: walls == Walls::Reached,
                });
            }
        }
        let bars = Bars {
            title: format!("Largest maze solved within {} s", self.seconds),
            caption: [
                format!("p = {P}, one solvable maze of each size, one thread, seed {}.", self.seed),
                "The time includes drawing the walls: all of them first, or only those that the search reaches.".into(),
            ],
            label: "dim (cells along a side)".into(),
            bars,
        };
        bars.save(folder, Self::NAME)
    }
}
