//! The peak memory of each headless driver does not grow with the length of its run.

use std::{env, fs, num::NonZero, process::Command, thread};

use bevy::prelude::*;
use firemaze::{
    lab::{Control, Losses, Settings, Sweep, Tournament},
    sim::{Simulation, TickSchedule, Trial},
    world::Move,
};

use crate::support::{Folder, drawn, generated, simulation};

const ISOLATED: &str = "FIREMAZE_TEST_ISOLATED";
const MAX_GROWTH_KIB: u64 = 6 << 10;

fn read_peak_kib() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find(|line| line.starts_with("VmHWM:"));
    line.unwrap()
        .split_whitespace()
        .nth(1)
        .unwrap()
        .parse()
        .unwrap()
}

/// Calls `run` with `length` and then with ten times that, in a process that runs only the calling test.
fn assert_memory_is_flat(length: u32, mut run: impl FnMut(u32)) {
    if env::var_os(ISOLATED).is_some() {
        run(length);
        let peak = read_peak_kib();
        run(10 * length);
        let growth = read_peak_kib() - peak;
        return assert!(growth < MAX_GROWTH_KIB, "the peak grew by {growth} KiB");
    }
    let mut words = env::var_os("FIREMAZE_TEST_RUNNER")
        .into_iter()
        .chain([env::current_exe().unwrap().into()]);
    let output = Command::new(words.next().unwrap())
        .args(words)
        .args(["--exact", thread::current().name().unwrap()])
        .env(ISOLATED, "")
        // glibc would otherwise give a later thread an arena of its own, beside the freed memory of an earlier one.
        .env("MALLOC_ARENA_MAX", "1")
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("1 passed"), "{report}");
}

fn create_settings(maze_count: u32) -> Settings {
    Settings {
        dim_list: "6,60".parse().ok(),
        mazes: NonZero::new(maze_count),
        fires: NonZero::new(1),
        q: "0.3".parse().ok(),
        strategies: Some(vec!["replan".into()]),
        ..Settings::default()
    }
}

fn create_sweep(maze_count: u32) -> Sweep {
    create_settings(maze_count).resolve().unwrap()
}

fn create_alternating_trial(index: u32) -> Trial {
    generated([6, 60][index as usize % 2], 0.3, 0.3, index.into())
}

#[test]
fn a_tally_over_several_sizes() {
    assert_memory_is_flat(100, |length| {
        drop(create_sweep(length).tally(&Control::default()).unwrap())
    });
}

#[test]
fn a_batch_and_its_losses_over_several_sizes() {
    assert_memory_is_flat(100, |length| {
        let (directory, control) = (Folder::new(), Control::default());
        create_sweep(length)
            .run(&directory.path("out"), &control)
            .unwrap();
        Losses::find(&directory.path("out"), "replan", &control).unwrap();
    });
}

#[test]
fn a_tournament_over_several_sizes() {
    assert_memory_is_flat(30, |length| {
        let directory = Folder::new();
        crate::tournament::enter(&directory, "quitter.sh", "moves=");
        let tournament = Tournament {
            bots: directory.path("bots"),
            run: format!("sh -c 'cd {} && . {{}}'", directory.path("bots").display())
                .parse()
                .ok(),
            settings: create_settings(length),
            ..Tournament::default()
        };
        let leaderboard = tournament
            .run(&directory.path("out"), &Control::default())
            .unwrap();
        assert_eq!(leaderboard.count_ranked_bots(), 1);
    });
}

#[test]
fn a_simulation_over_several_sizes() {
    let mut simulation = simulation("replan");
    assert_memory_is_flat(100, |length| {
        for index in 0..length {
            simulation.run(&create_alternating_trial(index)).unwrap();
        }
    });
}

#[test]
fn solo_trials_that_are_stepped_or_only_reset() {
    let trial = drawn("SG#F", 0.0);
    let mut simulation = Simulation::new(&[]);
    let agents = ["one", "other"].map(|name| simulation.add_solo_agent(name));
    assert_memory_is_flat(40_000, |length| {
        for index in 0..length {
            for agent in agents {
                simulation.reset_trial_of(agent, &trial).unwrap();
                simulation.set_move(agent, Move::ALL[1]);
            }
            if index < length / 2 {
                simulation.step().unwrap();
            }
        }
    });
}

#[test]
fn the_events_of_a_plugin() {
    #[derive(Event)]
    struct Report(#[expect(dead_code, reason = "it only takes memory")] [u8; 256]);

    let plugin = |app: &mut App| {
        let send_report = |mut reports: EventWriter<Report>| _ = reports.write(Report([1; 256]));
        app.add_event::<Report>()
            .add_systems(TickSchedule, send_report);
    };
    let mut simulation = Simulation::with_plugins(&["replan".parse().unwrap()], plugin);
    let trial = drawn("S.........G#F", 0.0);
    assert_memory_is_flat(2000, |length| {
        (0..length).for_each(|_| drop(simulation.run(&trial).unwrap()))
    });
}
