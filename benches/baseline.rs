//! This program beside an earlier one, in one run: `cargo bench --bench baseline -- PROGRAM`.
//!
//! The two take turns on the same seeds, and their times are added up.

use std::{
    process::{Command, Stdio},
    time::{Duration, Instant},
};

const SEEDS: [&str; 5] = ["201", "202", "203", "204", "205"];
/// The strategies, the dim, the number of mazes, and the target.
const BATCHES: [(&str, u32, u32, f64); 5] = [
    ("plan-once,replan", 20, 3000, 1.5),
    ("plan-once,replan", 100, 150, 2.0),
    ("plan-once,replan", 1000, 1, 3.0),
    ("ember", 100, 20, 3.0),
    ("flare", 50, 10, 3.0),
];
/// Large enough that walls are drawn as the search reaches them, as in Problem 4.
const SEARCHES: [(&str, u32); 2] = [("bfs", 30_000), ("astar", 15_000)];

fn time(program: &str, arguments: &str, seed: &str) -> Duration {
    let folder = tempfile::tempdir().unwrap();
    let started = Instant::now();
    let status = Command::new(program)
        .args(arguments.split(' '))
        .args(["--seed", seed])
        .current_dir(&folder)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .unwrap();
    assert!(status.success(), "{program} {arguments}: {status}");
    started.elapsed()
}

fn compare(work: &str, baseline: &str, arguments: &str, target: f64) {
    let mut ours = Duration::ZERO;
    let mut theirs = Duration::ZERO;
    for seed in SEEDS {
        ours += time(env!("CARGO_BIN_EXE_firemaze"), arguments, seed);
        theirs += time(baseline, arguments, seed);
    }
    let ratio = theirs.div_duration_f64(ours);
    println!("| {work} | {ours:.1?} | {theirs:.1?} | {ratio:.2}× | {target}× |");
}

fn main() {
    let mut arguments = std::env::args().skip(1);
    let Some(baseline) = arguments.find(|argument| !argument.starts_with('-')) else {
        eprintln!("Name the program to compare with: cargo bench --bench baseline -- PROGRAM");
        return;
    };
    let baseline = std::path::absolute(baseline).unwrap();
    let baseline = &baseline.to_string_lossy();
    println!("| Work | Now | Baseline | Ratio | Target |\n|---|--:|--:|--:|--:|");
    for (strategies, dim, mazes, target) in BATCHES {
        let arguments = format!(
            "batch --strategies {strategies} --dim {dim} --mazes {mazes} --q 0.1:0.9:0.1 --threads 1"
        );
        compare(
            &format!("`{strategies}`, dim {dim}"),
            baseline,
            &arguments,
            target,
        );
    }
    for (algorithm, dim) in SEARCHES {
        let arguments = format!("solve --algorithms {algorithm} --dim {dim}");
        compare(
            &format!("`{algorithm}`, dim {dim}"),
            baseline,
            &arguments,
            2.0,
        );
    }
}
