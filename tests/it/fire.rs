//! The simulation's fire against the rule as it is written.

use firemaze::{
    search::{Algorithm, Searcher},
    sim::{Burn, Format, MazeCell, Simulation, Source, Trial},
    strategy::{Decision, Entrant, Observation, Strategy},
    world::{Cell, Direction, Ground, Map, Move, Recipe, Stream},
};
use rand::{RngExt, SeedableRng};

use crate::support::{chance, drawn, first_agent_sees, generated, simulation};

/// The agent's corridor is walled off, so that it outlives any fire.
const YARD: &str = "
    S....G
    ######
    F..^..
    .#..#.
    ...F..";

struct Patient;

impl Strategy for Patient {
    fn decide(&mut self, _: &Observation) -> Decision {
        Decision::Move(Move::Stay)
    }
}

/// Every cell that ignites before the trial ends, with its tick.
fn simulated(simulation: &mut Simulation, trial: &Trial) -> Vec<(Cell, u32)> {
    simulation.reset(trial).unwrap();
    let mut ignitions = Vec::new();
    let mut recorded = None;
    loop {
        let Observation { tick, fire, .. } = first_agent_sees(simulation);
        if recorded.replace(tick) != Some(tick) {
            ignitions.extend(fire.newest().iter().map(|&cell| (cell, tick)));
        }
        if simulation.is_over() {
            return ignitions;
        }
        simulation.step().unwrap();
    }
}

/// The ignitions of the first `count` fires in the maze of `trial`, pooled.
fn simulated_fires(simulation: &mut Simulation, trial: &Trial, count: u64) -> Vec<(Cell, u32)> {
    (0..count)
        .flat_map(|fire| {
            simulated(
                simulation,
                &Trial {
                    fire,
                    ..trial.clone()
                },
            )
        })
        .collect()
}

fn literal(map: &Map, q: f64, ticks: u32, stream: &mut Stream) -> Vec<(Cell, u32)> {
    let mut burning = map.burning();
    let mut ignitions = map.fires.iter().map(|&cell| (cell, 0)).collect::<Vec<_>>();
    for tick in 1..=ticks {
        let before = burning.clone();
        for cell in map
            .maze
            .size()
            .cells()
            .filter(|&cell| map.maze.ground(cell) != Ground::Wall && !before.contains(cell))
        {
            let k = Direction::ALL
                .iter()
                .filter(|&&way| before.contains(cell.step(way)))
                .count();
            if k > 0 && stream.random::<f64>() < 1.0 - (1.0 - q).powi(k as i32) {
                burning.set(cell, true);
                ignitions.push((cell, tick));
            }
        }
    }
    ignitions
}

/// Kolmogorov and Smirnov's test on two sets of `runs` runs, at about one false alarm in a million.
#[track_caller]
fn assert_alike(first: &[u32], second: &[u32], runs: usize, what: &str) {
    let share = |ticks: &[u32], by: u32| {
        ticks.iter().filter(|&&tick| tick <= by).count() as f64 / runs as f64
    };
    let last = first.iter().chain(second).copied().max().unwrap_or(0);
    let gap = (0..=last)
        .map(|by| (share(first, by) - share(second, by)).abs())
        .fold(0.0, f64::max);
    assert!(
        gap < 2.7 * (2.0 / runs as f64).sqrt(),
        "{what}: the distributions differ by {gap}"
    );
}

fn ticks_of(ignitions: &[(Cell, u32)], cell: Cell) -> Vec<u32> {
    ignitions
        .iter()
        .filter(|(burnt, _)| *burnt == cell)
        .map(|&(_, tick)| tick)
        .collect()
}

#[test]
fn every_cell_ignites_when_the_literal_rule_says() {
    const RUNS: usize = 6000;
    let (map, mut stream): (Map, _) = (YARD.parse().unwrap(), Stream::seed_from_u64(1));
    let mut simulation = Simulation::new(&[Entrant::new("patient", || Patient)]);
    // The slowest fire has delays longer than the timing wheel.
    for (q, ticks) in [(0.0, 10), (0.006, 200), (0.3, 25), (0.85, 10), (1.0, 10)] {
        let trial = Trial {
            max_steps: Some(ticks),
            ..drawn(YARD, q)
        };
        let ours = simulated_fires(&mut simulation, &trial, RUNS as u64);
        let rule: Vec<_> = (0..RUNS)
            .flat_map(|_| literal(&map, q, ticks, &mut stream))
            .collect();
        for cell in map.maze.size().cells() {
            assert_alike(
                &ticks_of(&ours, cell),
                &ticks_of(&rule, cell),
                RUNS,
                &format!("cell {cell} at q = {q}"),
            );
        }
    }
}

#[test]
fn the_first_fire_is_uniform_over_cells_connected_to_the_start() {
    let mut simulation = simulation("replan");
    let trial = drawn("S.^#.\n#.G#.", 0.0);
    let firsts = simulated_fires(&mut simulation, &trial, 3000);
    let counts = [Cell::new(1, 0), Cell::new(2, 0), Cell::new(1, 1)]
        .map(|cell| ticks_of(&firsts, cell).len());
    assert!(
        counts.iter().sum::<usize>() == 3000
            && counts.iter().all(|count| count.abs_diff(1000) < 100),
        "{counts:?}"
    );
}

#[test]
fn at_q_1_each_cell_entity_ignites_at_its_distance_from_the_first_fire() {
    let mut simulation = Simulation::new(&[Entrant::new("patient", || Patient)]);
    // Entities are reused from maze to maze, whether it grows or shrinks.
    for (seed, dim) in (0..).zip([12, 12, 30, 7, 30]) {
        let trial = generated(dim, 0.3, 1.0, seed);
        let (origin, _) = simulated(&mut simulation, &trial)[0];
        let world = simulation.world();
        let current = simulation
            .trial_of(simulation.agents().next().unwrap())
            .unwrap();
        let maze = current.maze();
        assert_eq!(
            world
                .iter_entities()
                .filter(|entity| entity.contains::<MazeCell>())
                .count(),
            maze.size().area()
        );
        for cell in maze.size().cells() {
            let entity = world.entity(current.entity(cell).unwrap());
            let distance = Searcher::default()
                .search(Algorithm::Bfs, maze.floor(), origin, cell)
                .length();
            let expected = distance
                .map(|moves| moves as u32)
                .filter(|&tick| tick <= current.tick());
            assert_eq!(
                entity.get::<MazeCell>().map(|it| (it.cell(), it.ground())),
                Some((cell, maze.ground(cell)))
            );
            assert_eq!(entity.get::<Burn>().unwrap().since(), expected, "{cell}");
            assert_eq!(
                first_agent_sees(&simulation).fire.is_burning(cell),
                expected.is_some()
            );
        }
    }
}

/// A checksum of some mazes and their fires.
fn pinned(format: Format) -> u32 {
    let mut simulation = Simulation::new(&[Entrant::new("patient", || Patient)]);
    let mut hash = crc32fast::Hasher::new();
    for (dim, traps, q, seed) in [
        (20, 0.0, 0.3, 0),
        (130, 0.05, 0.7, u64::MAX),
        (64, 0.0, 0.01, 1 << 63),
        (9, 0.1, 1.0, 5),
    ] {
        let source = Source::Generated(Recipe {
            traps: chance(traps),
            ..Recipe::new(dim, chance(0.3))
        });
        let trial = Trial {
            source,
            maze: 3,
            fire: 2,
            max_steps: Some(2000),
            format,
            ..generated(dim, 0.3, q, seed)
        };
        hash.update(
            simulation
                .prepare(&trial)
                .unwrap()
                .map()
                .to_string()
                .as_bytes(),
        );
        let mut ignitions = simulated(&mut simulation, &trial);
        ignitions.sort_unstable();
        hash.update(format!("{ignitions:?}").as_bytes());
    }
    hash.finalize()
}

/// If this changes, so does every trial code and results folder in users' hands.
#[test]
fn mazes_and_fires_are_pinned() {
    assert_eq!(
        [Format::V1, Format::V2].map(pinned),
        [1_054_659_403, 3_812_809_152]
    );
}

#[test]
fn a_fire_at_one_q_says_nothing_of_the_same_fire_at_the_next() {
    const RUNS: u64 = 2000;
    let mut simulation = Simulation::new(&[Entrant::new("patient", || Patient)]);
    let mut same_first_delay = |format| {
        let mut delay = |fire, q| {
            simulated(
                &mut simulation,
                &Trial {
                    fire,
                    format,
                    max_steps: Some(99),
                    ..drawn("SG#F.", q)
                },
            )[1]
            .1
        };
        (0..RUNS)
            .filter(|&fire| delay(fire, 0.5) == delay(fire, 0.501))
            .count() as f64
            / RUNS as f64
    };
    // Two independent delays at q = 0.5 are equal a third of the time.
    assert!((same_first_delay(Format::V2) - 1.0 / 3.0).abs() < 0.045);
    assert!(same_first_delay(Format::V1) > 0.95);
}

#[test]
fn a_fire_starts_on_the_same_cell_at_every_q() {
    let mut simulation = simulation("replan");
    for seed in 0..20 {
        let [slow, fast] =
            [0.1, 0.9].map(|q| simulated(&mut simulation, &generated(15, 0.3, q, seed))[0]);
        assert_eq!(slow, fast);
    }
}
