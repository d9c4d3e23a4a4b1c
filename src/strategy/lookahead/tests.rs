use std::sync::Arc;

use rand::SeedableRng;

use super::*;
use crate::{
    search::{Algorithm, Searcher},
    strategy::{Cancel, FireView, Observation},
    world::{Cell, FireFuture, Map, MazeTables, Outbreak, Probability, Recipe, Seed, Stream},
};

const RUNS: usize = 64 * 100;
const TICKS: i32 = 250;
const YARD: &str = "F...#.\n.#....\nS..^.#\nF.#.G.";

fn sampled<T: Ticks>(map: &Map, q: Probability, cell: Cell) -> Vec<i32> {
    let fire = FireView::new(map.maze.size(), &map.fires);
    let seen = Observation {
        maze: &map.maze,
        fire: &fire,
        q,
        position: map.maze.start,
        tick: 0,
    };
    let mut clock = Clock::new(&Cancel::default());
    let mut stream = Stream::seed_from_u64(2);
    let mut futures = Futures::<T>::default();
    futures
        .reset(&seen, Scope::Everywhere, 0, 2 * TICKS as usize, &mut clock)
        .unwrap();
    let batch = |_| {
        futures.burn(&mut stream, &mut clock).unwrap();
        futures.ignitions(cell)
    };
    (0..RUNS / LANES).flat_map(batch).collect()
}

fn real(map: &Map, q: Probability, cell: Cell) -> Vec<i32> {
    let tables = Arc::new(MazeTables::new(map.clone()));
    let ignition = |seed| {
        let outbreak = Outbreak {
            cells: map.fires.clone(),
            q,
            stream: Stream::seed_from_u64(seed),
        };
        let mut future = FireFuture::new(tables.clone(), outbreak);
        future.until(TICKS as u32)[map.maze.size().index(cell)].min(TICKS as u32 + 1) as i32
    };
    (0..RUNS as u64).map(ignition).collect()
}

/// Kolmogorov and Smirnov's test, at about one false alarm in a million.
#[test]
fn futures_of_either_width_are_distributed_as_the_real_fire() {
    let map: Map = YARD.parse().unwrap();
    for q in [5, 30, 80, 100].map(Probability::percent) {
        for cell in [
            Cell::new(1, 0),
            Cell::new(1, 2),
            Cell::new(3, 2),
            Cell::new(5, 0),
            Cell::new(5, 3),
        ] {
            let narrow = sampled::<i16>(&map, q, cell);
            let real = real(&map, q, cell);
            let share = |ticks: &[i32], by| {
                ticks.iter().filter(|&&tick| tick <= by).count() as f64 / RUNS as f64
            };
            let gap = (0..=TICKS)
                .map(|by| (share(&narrow, by) - share(&real, by)).abs())
                .fold(0.0, f64::max);
            assert!(
                gap < 2.7 * (2.0 / RUNS as f64).sqrt(),
                "cell {cell} at q = {q}: they differ by {gap}"
            );
            assert_eq!(narrow, sampled::<i32>(&map, q, cell));
        }
    }
}

#[test]
fn leaving_out_fire_that_can_stop_nobody_changes_no_route() {
    for seed in 0..200 {
        let maze = Recipe::new(24, Probability::percent(20))
            .maze(Seed(seed))
            .build();
        let tables = MazeTables::new(maze.clone().into());
        let first: Vec<_> = tables
            .first_fires(&mut Stream::seed_from_u64(seed))
            .collect();
        let fire = FireView::new(maze.size(), &first);
        let position = Cell::new(seed as u32 % 20, 12);
        let found =
            Searcher::default().search(Algorithm::Bfs, &fire.passable(&maze), position, maze.goal);
        let Some(length) = found.length() else {
            continue;
        };
        let seen = Observation {
            maze: &maze,
            fire: &fire,
            q: Probability::percent(10 + seed as u8 % 50),
            position,
            tick: 0,
        };
        let [pruned, whole] = [Scope::Routes, Scope::Everywhere].map(|scope| {
            let mut clock = Clock::new(&Cancel::default());
            let mut futures = Futures::<i16>::default();
            futures
                .reset(&seen, scope, length, length + 6, &mut clock)
                .unwrap();
            futures
                .grow(2, &mut Stream::seed_from_u64(seed), &mut clock)
                .unwrap();
            let best = futures.best_route(position, 0, &mut clock).unwrap();
            best.map(|best| (best.route, best.scores))
        });
        assert_eq!(pruned, whole, "seed {seed}");
    }
}
