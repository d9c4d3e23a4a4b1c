//! firemaze beside its peers, in one run: `cargo bench --bench peers [-- FILTER]`.
//!
//! Each row alternates between the two sides on the same mazes and adds up their times.

mod batches;
mod searches;
mod textbook;

use std::time::{Duration, Instant};

/// One comparison.
struct Row {
    name: &'static str,
    peer: &'static str,
    target: f64,
    /// Our time and the peer's, for one unit of work.
    measure: fn() -> [Duration; 2],
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = std::hint::black_box(work());
    *total += started.elapsed();
    result
}

fn main() {
    let filter = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with('-'))
        .unwrap_or_default();
    println!("| Work | firemaze | Peer | Its time | Ratio | Target |\n|---|--:|---|--:|--:|--:|");
    for Row {
        name,
        peer,
        target,
        measure,
    } in batches::ROWS.into_iter().chain(searches::ROWS)
    {
        if name.contains(&filter) {
            let [ours, theirs] = measure();
            let ratio = theirs.div_duration_f64(ours);
            println!("| {name} | {ours:.1?} | {peer} | {theirs:.1?} | {ratio:.2}× | {target}× |");
        }
    }
}
