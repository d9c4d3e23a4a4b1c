//! Where people wait.

use itertools::iproduct;
use rustc_hash::FxHashSet;

use crate::{
    sim::{PreparedMaze, Trial},
    world::{Cell, Direction, Ground, Move, Stream, Tick, pick},
};

/// Fetching anyone costs at least so many moves.
const LEAST_DETOUR: Tick = 2;
/// Between two people, in cells.
const LEAST_SPACING: u64 = 3;
const ATTEMPTS: usize = 60;

/// The cells of a board on which somebody could wait.
pub(super) struct Places {
    cells: Vec<Cell>,
    /// Between two people, in cells.
    spacing: u64,
    /// From the start to the exit, if there were no fire.
    pub fewest_moves: usize,
}

impl Places {
    pub fn new(prepared: &PreparedMaze, trial: &Trial) -> Self {
        let maze = &prepared.map().maze;
        let size = maze.size();
        let passages = &prepared.tables.passages;
        let mut closed: Vec<_> = (passages.grounds.iter())
            .map(|&ground| ground != Ground::Floor)
            .collect();
        let to_exit = passages.distances(maze.goal, closed.clone());
        // Nobody can be fetched through the exit, since reaching it ends the game.
        closed[size.index(maze.goal)] = true;
        let from_start = passages.distances(maze.start, closed);
        let fewest_moves = to_exit[size.index(maze.start)];

        let mut landmarks = prepared.outbreak(trial).cells;
        landmarks.extend([maze.start, maze.goal]);
        let crowded: FxHashSet<Cell> = landmarks.into_iter().flat_map(within_two_moves).collect();
        let is_fit = |&cell: &Cell| {
            let moves = from_start[size.index(cell)].checked_add(to_exit[size.index(cell)]);
            let ways = Direction::ALL.map(|way| maze.floor().contains(cell.step(way)));
            moves.is_some_and(|moves| (fewest_moves + LEAST_DETOUR..Tick::MAX).contains(&moves))
                && ways.iter().filter(|&&is_open| is_open).count() <= 2
                && !crowded.contains(&cell)
        };
        Self {
            cells: size.cells().filter(is_fit).collect(),
            spacing: LEAST_SPACING.max(size.area().isqrt() as u64 / 3),
            fewest_moves: fewest_moves as usize,
        }
    }

    /// So many people, well apart, if there is room.
    pub fn draw(&self, count: usize, stream: &mut Stream) -> Option<Vec<Cell>> {
        let mut people: Vec<Cell> = Vec::new();
        for _ in 0..ATTEMPTS {
            if people.len() == count {
                break;
            }
            let cell = *self.cells.get(pick(stream, self.cells.len()))?;
            if people
                .iter()
                .all(|other| other.manhattan(cell) >= self.spacing)
            {
                people.push(cell);
            }
        }
        (people.len() == count).then_some(people)
    }
}

fn within_two_moves(cell: Cell) -> impl Iterator<Item = Cell> {
    iproduct!(Move::ALL, Move::ALL).map(move |(first, second)| cell.after(first).after(second))
}
