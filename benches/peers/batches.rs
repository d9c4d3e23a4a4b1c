//! Whole batches, with their files and plots, in time per trial.

use std::{num::NonZero, time::Duration};

use firemaze::{
    lab::{Control, Settings},
    search::Searcher,
    sim::PreparedMaze,
    world::{Probability, Recipe, Seed},
};

use crate::{Row, textbook::Textbook, timed};

const Q: [f64; 5] = [0.1, 0.3, 0.5, 0.7, 0.9];
const SEEDS: [u64; 3] = [101, 102, 103];
const BOTH: &str = "plan-once,replan";

pub const ROWS: [Row; 5] = [
    Row {
        name: "batch of `plan-once` and `replan`, dim 100",
        peer: "textbook",
        target: 30.0,
        measure: || against_textbook(100, BOTH, 200, 100),
    },
    Row {
        name: "batch of `plan-once` and `replan`, dim 20",
        peer: "textbook",
        target: 4.0,
        measure: || against_textbook(20, BOTH, 2000, 2000),
    },
    Row {
        name: "batch of `ember`, dim 100",
        peer: "textbook Strategy 2",
        target: 2.0,
        measure: || against_textbook(100, "ember", 40, 100),
    },
    Row {
        name: "batch on 2 threads",
        peer: "1 thread",
        target: 1.8,
        measure: || two_threads(200, 10),
    },
    Row {
        name: "batch on 2 threads, a single maze",
        peer: "1 thread",
        target: 1.8,
        measure: || two_threads(1, 2000),
    },
];

/// Adds the time of a trial, averaged over a batch and over the seeds, to `total`.
fn batch(total: &mut Duration, settings: Settings, strategies: &str, seed: u64, threads: usize) {
    let strategies = Some(strategies.split(',').map(String::from).collect());
    let q = Some(Q.map(|q| q.to_string()).join(",").parse().unwrap());
    let sweep = Settings {
        strategies,
        q,
        seed: Some(Seed(seed)),
        ..settings
    }
    .resolve()
    .unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut control = Control::default();
    let mut time = Duration::ZERO;
    control.threads = NonZero::new(threads).unwrap();
    timed(&mut time, || sweep.run(folder.path(), &control).unwrap());
    *total += time / sweep.trial_count() as u32 / SEEDS.len() as u32;
}

fn size(dim: u32, mazes: u32, fires: u32) -> Settings {
    Settings {
        dim: Some(dim),
        mazes: NonZero::new(mazes),
        fires: NonZero::new(fires),
        ..Settings::default()
    }
}

/// The textbook plays one fire at each `q` in `their_mazes` mazes, whose making it gets free.
fn against_textbook(dim: u32, strategies: &str, our_mazes: u32, their_mazes: u32) -> [Duration; 2] {
    let [mut ours, mut theirs] = [Duration::ZERO; 2];
    let replans: &[bool] = if strategies == BOTH {
        &[false, true]
    } else {
        &[true]
    };
    for seed in SEEDS {
        batch(&mut ours, size(dim, our_mazes, 10), strategies, seed, 1);
        for maze in 0..their_mazes.into() {
            let recipe = Recipe::new(dim, Probability::percent(30));
            let (random, _) =
                PreparedMaze::first_solvable(recipe, Seed(seed), maze, &mut Searcher::default())
                    .unwrap();
            let mut textbook = Textbook::new(&random.build(), seed << 32 | maze);
            for q in Q {
                let origin = textbook.draw_origin();
                timed(&mut theirs, || {
                    replans
                        .iter()
                        .filter(|&&replan| textbook.escapes(origin, q, replan))
                        .count()
                });
            }
        }
    }
    [ours, theirs / their_mazes / (Q.len() * SEEDS.len()) as u32]
}

fn two_threads(mazes: u32, fires: u32) -> [Duration; 2] {
    let [mut two, mut one] = [Duration::ZERO; 2];
    for seed in SEEDS {
        batch(&mut two, size(100, mazes, fires), BOTH, seed, 2);
        batch(&mut one, size(100, mazes, fires), BOTH, seed, 1);
    }
    [two, one]
}
