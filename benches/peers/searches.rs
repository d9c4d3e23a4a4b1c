//! Searches on solvable mazes at p = 0.3, path included. Both sides must find the same lengths.

use std::time::Duration;

use firemaze::{
    search::{Algorithm, Searcher, Trace},
    sim::PreparedMaze,
    world::{BitGrid, Cell, Direction, Maze, Probability, Recipe, Seed},
};
use grid_pathfinding::PathingGrid;
use grid_util::{ValueGrid, point::Point};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::{Row, timed};

const DIM: u32 = 4000;
const SEEDS: [u64; 5] = [101, 102, 103, 104, 105];
const QUERIES: usize = 20_000;
/// How far apart the ends of a short query may be, on each axis.
const REACH: u32 = 20;

pub const ROWS: [Row; 6] = [
    Row {
        name: "`bfs`, dim 4000",
        peer: "`pathfinding`",
        target: 30.0,
        measure: || corner_to_corner(Algorithm::Bfs),
    },
    Row {
        name: "`astar-manhattan`, dim 4000",
        peer: "`pathfinding`",
        target: 10.0,
        measure: || corner_to_corner(Algorithm::AstarManhattan),
    },
    Row {
        name: "`astar-manhattan`, dim 4000",
        peer: "`grid_pathfinding`",
        target: 2.0,
        measure: against_jump_points,
    },
    Row {
        name: "`astar`, dim 4000",
        peer: "`pathfinding`",
        target: 8.0,
        measure: || corner_to_corner(Algorithm::Astar),
    },
    Row {
        name: "short queries, dim 4000",
        peer: "`pathfinding`",
        target: 5.0,
        measure: || short_queries(DIM),
    },
    Row {
        name: "short queries, dim 400",
        peer: "`pathfinding`",
        target: 5.0,
        measure: || short_queries(DIM / 10),
    },
];

fn maze(dim: u32, seed: u64) -> Maze {
    let recipe = Recipe::new(dim, Probability::percent(30));
    PreparedMaze::first_solvable(recipe, Seed(seed), 0, &mut Searcher::default())
        .unwrap()
        .0
        .build()
}

/// The `pathfinding` crate over a flat array, which is quicker than its own `Grid`.
fn peer(maze: &Maze) -> impl Fn(Algorithm, Cell, Cell) -> Option<usize> + use<> {
    let size = maze.size();
    let open: Vec<_> = size
        .cells()
        .map(|cell| maze.floor().contains(cell))
        .collect();
    move |algorithm, from, to| {
        let open = &open;
        let beside = |&cell: &Cell| {
            let around = Direction::ALL.into_iter().map(move |way| cell.step(way));
            around.filter(move |&next| size.contains(next) && open[size.index(next)])
        };
        // It needs whole costs, so the straight line is measured in 1/1024 of a move.
        let weighted = |cell: &Cell| beside(cell).map(|next| (next, 1024u32));
        let done = |&cell: &Cell| cell == to;
        let path = match algorithm {
            Algorithm::Bfs => pathfinding::prelude::bfs(&from, beside, done)?,
            Algorithm::Astar => {
                pathfinding::prelude::astar(
                    &from,
                    weighted,
                    |cell| (1024.0 * cell.euclidean(to)) as u32,
                    done,
                )?
                .0
            }
            _ => {
                pathfinding::prelude::astar(
                    &from,
                    weighted,
                    |cell| 1024 * cell.manhattan(to) as u32,
                    done,
                )?
                .0
            }
        };
        Some(path.len() - 1)
    }
}

/// Each search starts with no buffers, as the peer's does.
fn ours(total: &mut Duration, algorithm: Algorithm, maze: &Maze) -> Option<usize> {
    timed(total, || {
        Searcher::default()
            .search(algorithm, maze.floor(), maze.start, maze.goal)
            .length()
    })
}

fn corner_to_corner(algorithm: Algorithm) -> [Duration; 2] {
    let mut times = [Duration::ZERO; 2];
    for maze in SEEDS.map(|seed| maze(DIM, seed)) {
        let peer = peer(&maze);
        assert_eq!(
            ours(&mut times[0], algorithm, &maze),
            timed(&mut times[1], || peer(algorithm, maze.start, maze.goal))
        );
    }
    times.map(|time| time / SEEDS.len() as u32)
}

fn against_jump_points() -> [Duration; 2] {
    let mut times = [Duration::ZERO; 2];
    for maze in SEEDS.map(|seed| maze(DIM, seed)) {
        let point = |cell: Cell| Point::new(cell.x as i32, cell.y as i32);
        let mut grid = PathingGrid::new(DIM as usize, DIM as usize, false);
        grid.allow_diagonal_move = false;
        maze.size()
            .cells()
            .filter(|&cell| !maze.floor().contains(cell))
            .for_each(|cell| grid.set_point(point(cell), true));
        grid.generate_components();
        let path = timed(&mut times[1], || {
            grid.get_path_single_goal(point(maze.start), point(maze.goal), false)
        });
        assert_eq!(
            ours(&mut times[0], Algorithm::AstarManhattan, &maze),
            path.map(|path| path.len() - 1)
        );
    }
    times.map(|time| time / SEEDS.len() as u32)
}

/// Manhattan A* between nearby cells that are connected, with one `Searcher` as `solve --scen` has.
fn short_queries(dim: u32) -> [Duration; 2] {
    let maze = maze(dim, SEEDS[0]);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut searcher = Searcher::default();
    let mut draw = || {
        let corner = Cell::new(
            rng.random_range(0..dim - REACH),
            rng.random_range(0..dim - REACH),
        );
        [(); 2].map(|()| {
            Cell::new(
                corner.x + rng.random_range(0..=REACH),
                corner.y + rng.random_range(0..=REACH),
            )
        })
    };
    let mut trace = Trace::default();
    let mut reachable = BitGrid::new(maze.size());
    Searcher::default().observe(
        Algorithm::Bfs,
        maze.floor(),
        maze.start,
        maze.goal,
        &mut trace,
    );
    trace
        .0
        .iter()
        .for_each(|&(cell, _)| reachable.set(cell, true));
    let connected = |ends: &[Cell; 2]| ends.iter().all(|&end| reachable.contains(end));
    let queries: Vec<_> = std::iter::repeat_with(&mut draw)
        .filter(connected)
        .take(QUERIES)
        .collect();

    let peer = peer(&maze);
    let mut times = [Duration::ZERO; 2];
    let mut own = |&[from, to]: &[Cell; 2]| {
        searcher
            .search(Algorithm::AstarManhattan, maze.floor(), from, to)
            .length()
    };
    let lengths: Vec<_> = timed(&mut times[0], || queries.iter().map(&mut own).collect());
    let expected: Vec<_> = timed(&mut times[1], || {
        queries
            .iter()
            .map(|&[from, to]| peer(Algorithm::AstarManhattan, from, to))
            .collect()
    });
    assert_eq!(lengths, expected);
    times.map(|time| time / QUERIES as u32)
}
