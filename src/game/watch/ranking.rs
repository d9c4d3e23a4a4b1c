//! Who leads a large race, and who runs together.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::{
    game::recording::{Runner, Runners},
    sim::Outcome,
    world::{Maze, Passages, Size, Tick},
};

/// More racers than this are ranked, grouped and drawn more plainly.
const FEW: usize = 6;

pub(in crate::game) fn is_crowd(runners: &Runners) -> bool {
    runners.recording.agents.len() > FEW
}

/// The cells of a maze, by how far they are from its goal.
pub(in crate::game) struct Ranking {
    size: Size,
    /// For each cell in reading order, its number of moves from the goal.
    distances: Vec<u32>,
}

/// In order, best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Progress {
    Escaped(Tick),
    InPlay { distance: u32 },
    Lost(Reverse<Tick>),
}

impl Ranking {
    pub fn new(maze: &Maze) -> Self {
        let passages = Passages::new(maze);
        Self {
            size: maze.size(),
            distances: passages.distances(maze.goal, passages.walls()),
        }
    }

    /// Each runner with its rank at `tick`: the escaped, then those in play by their way to go, then the lost.
    pub fn at<'a>(&self, runners: &'a Runners, tick: Tick) -> Vec<(usize, Runner<'a>)> {
        let progress = |runner: &Runner| match runner.finish_by(tick) {
            Some(finish) if finish.outcome == Outcome::Escaped => Progress::Escaped(finish.steps),
            Some(finish) => Progress::Lost(Reverse(finish.steps)),
            None => Progress::InPlay {
                distance: self.distances[self.size.index(runner.cell_at(tick))],
            },
        };
        let sorted = runners.iter().sorted_by_key(progress).collect_vec();
        let rank = |runner| 1 + sorted.partition_point(|other| progress(other) < progress(runner));
        sorted
            .iter()
            .map(|runner| (rank(runner), *runner))
            .collect()
    }
}

/// The runners that are in one place at `now`. Those that have lost are apart from the rest, and come last.
pub(in crate::game) fn groups<'a>(runners: &'a Runners, now: f64) -> Vec<Vec<Runner<'a>>> {
    let key = |runner: &Runner| {
        let finish = runner.finish_by(now as Tick);
        let has_lost = finish.is_some_and(|finish| finish.outcome != Outcome::Escaped);
        let cells = [now.floor(), now.ceil()].map(|tick| runner.cell_at(tick as Tick));
        (has_lost, cells.map(|cell| (cell.x, cell.y)))
    };
    let sorted = runners.iter().sorted_by_key(key).collect_vec();
    let groups = sorted.chunk_by(|one, other| key(one) == key(other));
    groups.map(Vec::from).collect()
}
