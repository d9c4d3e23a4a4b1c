//! How often the 95 % intervals of small batches hold the true value, which is taken to be the mean of them all.
//!
//! `cargo run --release --example coverage -- [BATCHES]`

use std::num::NonZero;

use firemaze::{
    lab::{Control, Settings, Summary},
    world::Seed,
};

/// Mazes, and fires in each.
const DESIGNS: [(u32, u32); 4] = [(5, 10), (5, 200), (20, 50), (100, 10)];

struct Interval {
    value: f64,
    low: f64,
    high: f64,
}

type Intervals = fn(&Summary) -> Vec<Interval>;

fn rates(summary: &Summary) -> Vec<Interval> {
    summary
        .rows
        .iter()
        .map(|row| Interval {
            value: row.rate,
            low: row.ci_low,
            high: row.ci_high,
        })
        .collect()
}

fn differences(summary: &Summary) -> Vec<Interval> {
    summary
        .paired()
        .map(|row| Interval {
            value: row.difference,
            low: row.ci_low,
            high: row.ci_high,
        })
        .collect()
}

fn batch(mazes: u32, fires: u32, seed: u64) -> firemaze::lab::Result<Summary> {
    let settings = Settings {
        dim: Some(20),
        mazes: NonZero::new(mazes),
        fires: NonZero::new(fires),
        q: "0.05,0.3,0.9".parse().ok(),
        seed: Some(Seed(seed)),
        ..Settings::default()
    };
    settings.resolve()?.tally(&Control::default())
}

/// The least and the mean coverage, in per cent, over the rows of a table.
fn coverage(batches: &[Summary], intervals: Intervals) -> String {
    let tables: Vec<_> = batches.iter().map(intervals).collect();
    let count = tables.len() as f64;
    let of_row = |row: usize| {
        let truth = tables.iter().map(|table| table[row].value).sum::<f64>() / count;
        let covering = tables
            .iter()
            .filter(|table| (table[row].low..=table[row].high).contains(&truth));
        100.0 * covering.count() as f64 / count
    };
    let shares: Vec<_> = (0..tables[0].len()).map(of_row).collect();
    let least = shares.iter().copied().fold(100.0, f64::min);
    format!(
        "{least:.1} % | {:.1} %",
        shares.iter().sum::<f64>() / shares.len() as f64
    )
}

fn main() -> anyhow::Result<()> {
    let count: NonZero<u64> = std::env::args()
        .nth(1)
        .as_deref()
        .unwrap_or("300")
        .parse()?;
    println!(
        "| Mazes × fires | Rates, least | Mean | Differences, least | Mean |\n|---|--:|--:|--:|--:|"
    );
    for (mazes, fires) in DESIGNS {
        let batches = (0..count.get())
            .map(|number| batch(mazes, fires, 1000 + number))
            .collect::<Result<Vec<_>, _>>()?;
        println!(
            "| {mazes} × {fires} | {} | {} |",
            coverage(&batches, rates),
            coverage(&batches, differences)
        );
    }
    Ok(())
}
