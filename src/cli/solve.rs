//! `firemaze solve`.

use std::{
    io::Write,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Result, bail, ensure};
use serde::Serialize;

use super::{
    Usage,
    maze::Draw,
    shared::{MapFlags, RECIPE_FLAGS},
};
use crate::{
    lab::{SettingsError, memory_limit},
    search::{Algorithm, Allowance, Searcher},
    terminal::log_message,
    world::{
        Cell, End, LoadError, Map, MapFile, Obstacle, Query, RandomMaze, Scenario, Size, Terrain,
    },
};

/// Larger mazes are generated only where a search goes, and that then counts towards its time.
const MAX_PREBUILT_DIM: u32 = 10_000;

#[derive(clap::Args)]
#[command(
    mut_arg("from", |from| from.help("Column and row to start from [default: the start]")),
    mut_arg("to", |to| to.help("Column and row to reach [default: the goal]"))
)]
pub(super) struct Args {
    /// A text map, a matrix, a Moving AI map, a .npy array or a PNG. Traps and fire count as walls
    #[arg(long, value_name = "FILE", conflicts_with_all = RECIPE_FLAGS, conflicts_with = "seed")]
    map: Option<PathBuf>,
    #[command(flatten)]
    map_flags: MapFlags,
    /// Cells along each side of a random maze
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(2..=1_000_000))]
    dim: u32,
    #[command(flatten)]
    draw: Draw,
    /// The searches to run
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', default_values_t = Algorithm::ALL.to_vec())]
    algorithms: Vec<Algorithm>,
    /// Run every query of a Moving AI scenario
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"])]
    scen: Option<PathBuf>,
    /// Also print each path
    #[arg(long)]
    path: bool,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Answer {
    algorithm: Algorithm,
    reachable: bool,
    length: Option<usize>,
    explored: u64,
    peak_fringe: u64,
    seconds: f64,
    from: Cell,
    to: Cell,
    /// Present when an end itself rules out a path.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    /// Absent unless asked for, and null when there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<Option<Vec<Cell>>>,
}

/// What the queries of one command share.
struct Solver<'a, W> {
    args: &'a Args,
    searcher: Searcher,
    memory: usize,
    out: &'a mut W,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let mut solver = Solver {
            args: &self,
            searcher: Searcher::default(),
            memory: memory_limit(),
            out,
        };
        let MapFlags { legend, from, to } = &self.map_flags;
        if let Some(path) = &self.map {
            let file = MapFile::load(path, legend.as_ref())?;
            let maze = &file.map.maze;
            let ends = match self.scen {
                Some(_) => "starts and goals from the scenario".into(),
                None => format!(
                    "start {}, goal {}",
                    from.unwrap_or(maze.start),
                    to.unwrap_or(maze.goal)
                ),
            };
            log_message(file.describe_with_ends(path, &ends));
            return solver.solve_map(&file);
        }
        ensure!(
            legend.is_none(),
            Usage::of(SettingsError::MapRequired("--legend"))
        );
        let random = self.draw.maze(self.dim)?;
        if self.dim <= MAX_PREBUILT_DIM {
            solver.solve_map(&Map::from(random.build()).into())
        } else {
            solver.solve_unbuilt(&random)
        }
    }

    /// The queries to answer. `default_end` is asked only for an end that the user has not given.
    fn queries(&self, size: Size, default_end: impl Fn(End) -> Result<Cell>) -> Result<Vec<Query>> {
        if let Some(path) = &self.scen {
            return Ok(Scenario::load(path, size)?.0);
        }
        let MapFlags { from, to, .. } = self.map_flags;
        if let Some(cell) = [from, to]
            .into_iter()
            .flatten()
            .find(|&cell| !size.contains(cell))
        {
            bail!(Usage(format!(
                "{cell} is outside the {size} maze; columns and rows count from 0"
            )));
        }
        let from = from.map_or_else(|| default_end(End::Start), Ok)?;
        let to = to.map_or_else(|| default_end(End::Goal), Ok)?;
        Ok(vec![Query { from, to }])
    }
}

impl<W: Write> Solver<'_, W> {
    fn solve_map(&mut self, file: &MapFile) -> Result<()> {
        let MapFile { map, water, .. } = file;
        let default_end = |end| match file.end(end) {
            Err(LoadError::BlockedEnd { blocked, .. }) if water.contains(blocked.cell) => {
                Ok(blocked.cell)
            }
            cell => Ok(cell?),
        };
        let queries = self.args.queries(map.maze.size(), default_end)?;
        let burning = map.burning();
        let land = map.maze.floor().without(&burning);
        let obstacle = |cell| match water.contains(cell) {
            true => Some("water, which leads only to water".to_owned()),
            false => map.obstacle(cell).map(|obstacle| obstacle.to_string()),
        };

        self.print_header()?;
        for query in queries {
            if water.contains(query.from) && water.contains(query.to) {
                self.answer(water, query, None)?;
            } else {
                self.answer(&land, query, blocked_end(query, obstacle))?;
            }
        }
        Ok(())
    }

    fn solve_unbuilt(&mut self, maze: &RandomMaze) -> Result<()> {
        let default_end = |end| {
            Ok(if end == End::Start {
                maze.start()
            } else {
                maze.goal()
            })
        };
        let queries = self.args.queries(maze.size(), default_end)?;
        let obstacle = |cell| Obstacle::of(maze.ground(cell)).map(|obstacle| obstacle.to_string());
        self.print_header()?;
        queries
            .into_iter()
            .try_for_each(|query| self.answer(maze, query, blocked_end(query, obstacle)))
    }

    /// Runs each search on `query`, and prints what it found.
    fn answer(
        &mut self,
        terrain: &impl Terrain,
        Query { from, to }: Query,
        reason: Option<String>,
    ) -> Result<()> {
        for &algorithm in &self.args.algorithms {
            let mut allowance = Allowance::new(Duration::MAX, self.memory);
            let started = Instant::now();
            // A search takes under four bytes a cell, so most mazes need no watching.
            let found = match terrain.size().area() < self.memory / 4 {
                true => self.searcher.search(algorithm, terrain, from, to),
                false => Searcher::default().observe(algorithm, terrain, from, to, &mut allowance),
            };
            let seconds = started.elapsed().as_secs_f64();
            ensure!(
                allowance.exhausted.is_none(),
                "`{algorithm}` needs more than the {} MB that can be spared",
                self.memory / 1_000_000
            );
            self.print(&Answer {
                algorithm,
                reachable: found.route.is_some(),
                length: found.length(),
                explored: found.explored,
                peak_fringe: found.peak_fringe,
                seconds,
                from,
                to,
                reason: reason.clone(),
                path: self
                    .args
                    .path
                    .then(|| found.route.map(|route| route.cells().collect())),
            })?;
            if seconds > 0.1 {
                self.out.flush()?;
            }
        }
        Ok(())
    }

    fn print_header(&mut self) -> std::io::Result<()> {
        if self.args.json {
            return Ok(());
        }
        print_row(
            self.out,
            [
                &"algorithm",
                &"from",
                &"to",
                &"length",
                &"explored",
                &"peak fringe",
                &"seconds",
            ],
        )
    }

    fn print(&mut self, answer: &Answer) -> std::io::Result<()> {
        let out = &mut *self.out;
        if self.args.json {
            serde_json::to_writer(&mut *out, answer)?;
            return writeln!(out);
        }
        let Answer {
            algorithm,
            from,
            to,
            explored,
            peak_fringe,
            ..
        } = answer;
        let length = answer
            .length
            .map_or("unreachable".into(), |length| length.to_string());
        print_row(
            out,
            [
                algorithm,
                from,
                to,
                &length,
                explored,
                peak_fringe,
                &format!("{:.6}", answer.seconds),
            ],
        )?;
        if let Some(reason) = &answer.reason {
            writeln!(out, "  {reason}")?;
        }
        if let Some(Some(path)) = &answer.path {
            write!(out, "  path:")?;
            path.iter().try_for_each(|cell| write!(out, " {cell}"))?;
            writeln!(out)?;
        }
        Ok(())
    }
}

/// Names the first end of `query` for which `obstacle` has words.
fn blocked_end(query: Query, obstacle: impl Fn(Cell) -> Option<String>) -> Option<String> {
    let ends = [(End::Start, query.from), (End::Goal, query.to)];
    ends.into_iter()
        .find_map(|(end, cell)| Some(format!("the {end} is {}", obstacle(cell)?)))
}

/// Fixed widths, since rows are printed as they are found.
fn print_row(out: &mut impl Write, cells: [&dyn ToString; 7]) -> std::io::Result<()> {
    let [algorithm, from, to, length, explored, fringe, seconds] = cells.map(ToString::to_string);
    writeln!(
        out,
        "{algorithm:<15} {from:>9} {to:>13} {length:>11} {explored:>11} {fringe:>11} {seconds:>10}"
    )
}
