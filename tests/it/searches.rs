//! The rules' claims about mazes and searches.

use std::collections::{HashMap, HashSet};

use firemaze::{
    search::{Algorithm, Searcher, Trace},
    world::{Cell, Direction, Ground, Maze, Recipe, Seed, Size},
};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::support::{cases, chance};

/// A rectangle that may span several pages, with its ends anywhere.
fn any_maze() -> impl Strategy<Value = Maze> {
    (1..150u32, 1..140u32, 0.0..0.5, any::<u64>()).prop_map(|(width, height, p, seed)| {
        let mut maze = Maze::filled(Size::new(width, height), Ground::Floor);
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        for cell in maze.size().cells().filter(|_| rng.random_bool(p)) {
            maze.set(
                cell,
                if cell.x % 5 == 0 {
                    Ground::Trap
                } else {
                    Ground::Wall
                },
            );
        }
        [maze.start, maze.goal] =
            [(); 2].map(|()| Cell::new(rng.random_range(0..width), rng.random_range(0..height)));
        maze.set(maze.start, Ground::Floor);
        maze
    })
}

/// Distances from the start, by another library.
fn distances(maze: &Maze) -> HashMap<Cell, usize> {
    let beside = |&cell: &Cell| {
        Direction::ALL
            .map(|way| (cell.step(way), 1))
            .into_iter()
            .filter(|(next, _)| maze.floor().contains(*next))
    };
    let reached = pathfinding::prelude::dijkstra_all(&maze.start, beside).into_iter();
    reached
        .map(|(cell, (_, distance))| (cell, distance))
        .chain([(maze.start, 0)])
        .collect()
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn paths_are_real_and_shortest_where_promised(maze in any_maze()) {
let distances = distances(&maze);
let mut searcher = Searcher::default();
        let shortest = distances.get(&maze.goal).copied();
        for &algorithm in Algorithm::ALL {
            let found = searcher.search(algorithm, maze.floor(), maze.start, maze.goal);
            let Some(route) = &found.route else {
                prop_assert_eq!((shortest, found.explored), (None, distances.len() as u64), "{}", algorithm);
                continue;
            };
            prop_assert!(route.cells().all(|cell| maze.floor().contains(cell)));
            prop_assert_eq!((route.start, route.cells().last()), (maze.start, Some(maze.goal)));
            match algorithm {
                Algorithm::Dfs | Algorithm::Greedy => prop_assert!(found.length() >= shortest),
                _ => prop_assert_eq!(found.length(), shortest),
            }
        }
    }

    #[test]
    fn optimal_searches_explore_what_their_f_demands_and_no_more(maze in any_maze()) {
        let distances = distances(&maze);
        let Some(&shortest) = distances.get(&maze.goal) else { return Ok(()) };
        for algorithm in [Algorithm::Bfs, Algorithm::Astar, Algorithm::AstarManhattan] {
            let excess = |(&cell, &g): (&Cell, &usize)| g as f64 + algorithm.heuristic(cell, maze.goal).unwrap_or(0.0) - shortest as f64;
let must = distances.iter().filter(|&entry| excess(entry) < 0.0);
let may = distances.iter().filter(|&entry| excess(entry) <= 0.0);
            let explored = Searcher::default().search(algorithm, maze.floor(), maze.start, maze.goal).explored as usize;
            prop_assert!((must.count() + 1..=may.count()).contains(&explored), "{}", algorithm);
        }
    }

    #[test]
    fn watching_a_search_changes_nothing_and_shows_its_real_counts(maze in any_maze()) {
        let mut searcher = Searcher::default();
        for &algorithm in Algorithm::ALL {
            let mut trace = Trace::default();
            let found = searcher.observe(algorithm, maze.floor(), maze.start, maze.goal, &mut trace);
            prop_assert_eq!(&found, &Searcher::default().search(algorithm, maze.floor(), maze.start, maze.goal));

let mut known = HashSet::from([maze.start]);
let mut fringe = HashSet::from([maze.start]);
let mut peak = 1;
            for &(cell, _) in &trace.0 {
                prop_assert!(fringe.remove(&cell), "{} explored {} from off its fringe", algorithm, cell);
                let beside = Direction::ALL.map(|way| cell.step(way)).into_iter().filter(|_| cell != maze.goal);
                fringe.extend(beside.filter(|&next| maze.floor().contains(next) && known.insert(next)));
                peak = peak.max(fringe.len() as u64);
            }
            prop_assert_eq!(trace.0.len() as u64, found.explored);
            prop_assert!(found.peak_fringe == peak || algorithm == Algorithm::Bfs && (peak / 2..=peak).contains(&found.peak_fringe));
        }
    }

    #[test]
    fn a_maze_drawn_on_demand_is_the_one_that_gets_built(dim in 2..200u32, seed: u64) {
        let random = Recipe { traps: chance(0.05), ..Recipe::new(dim, chance(0.25)) }.maze(Seed(seed));
        let built = random.build();
        let mut searcher = Searcher::default();
        let found = searcher.search(Algorithm::Bfs, built.floor(), built.start, built.goal);
        prop_assert_eq!(&searcher.search(Algorithm::Bfs, &random, random.start(), random.goal()), &found);
        prop_assert_eq!(searcher.connects(&random, random.start(), random.goal()).0, found.route.is_some());
    }
}

#[test]
fn walls_and_traps_come_independently_at_their_densities() {
    for (p, traps) in [(0.0, 0.0), (0.003, 0.5), (0.3, 0.1), (0.5, 1.0), (1.0, 0.3)] {
        let maze = Recipe {
            traps: chance(traps),
            ..Recipe::new(1000, chance(p))
        }
        .maze(Seed(u64::MAX))
        .build();
        let share = |test: &dyn Fn(Cell) -> bool| {
            maze.size().cells().filter(|&cell| test(cell)).count() as f64 / 1e6
        };
        let is_wall =
            |cell: Cell| maze.ground(Cell::new(cell.x % 1000, cell.y % 1000)) == Ground::Wall;
        assert!((share(&is_wall) - p).abs() < 0.002);
        assert!(
            (share(&|cell| maze.ground(cell) == Ground::Trap) - (1.0 - p) * traps).abs() < 0.002
        );
        for (dx, dy) in [(1, 0), (0, 1), (8, 0), (64, 0), (0, 64)] {
            assert!(
                (share(&|cell| is_wall(cell) && is_wall(Cell::new(cell.x + dx, cell.y + dy)))
                    - p * p)
                    .abs()
                    < 0.002
            );
        }
        assert_eq!(
            [maze.start, maze.goal].map(|cell| maze.ground(cell)),
            [Ground::Floor; 2]
        );
    }
}

#[test]
fn a_maze_may_have_more_than_two_to_the_32_cells() {
    let maze = Recipe::new(100_000, chance(0.0)).maze(Seed(0));
    for algorithm in [Algorithm::Dfs, Algorithm::AstarManhattan, Algorithm::Greedy] {
        assert_eq!(
            Searcher::default()
                .search(algorithm, &maze, maze.start(), maze.goal())
                .length(),
            Some(199_998)
        );
    }
}
