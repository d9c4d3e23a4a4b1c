//! How often intervals hold the true value, over many small real experiments.

use std::num::NonZero;

use firemaze::{
    lab::{Control, Settings, Summary},
    world::Seed,
};

const EXPERIMENTS: u64 = 150;

fn experiment(seed: u64, fires: u32) -> Summary {
    let settings = Settings {
        dim: Some(20),
        mazes: NonZero::new(5),
        fires: NonZero::new(fires),
        q: "0.05,0.9".parse().ok(),
        strategies: Some(["plan-once", "replan", "oracle"].map(String::from).into()),
        seed: Some(Seed(seed)),
        ..Settings::default()
    };
    settings
        .resolve()
        .unwrap()
        .tally(&Control::default())
        .unwrap()
}

/// The share of the intervals, each given as value, low and high, that hold the mean of all the values.
fn coverage(intervals: Vec<[f64; 3]>) -> f64 {
    let count = intervals.len() as f64;
    let truth = intervals.iter().map(|[value, ..]| value).sum::<f64>() / count;
    intervals
        .iter()
        .filter(|&&[_, low, high]| (low..=high).contains(&truth))
        .count() as f64
        / count
}

#[test]
fn five_mazes_are_enough_even_when_strategies_rarely_disagree() {
    for fires in [10, 200] {
        let summaries: Vec<_> = (0..EXPERIMENTS)
            .map(|seed| experiment(seed, fires))
            .collect();
        for (place, example) in summaries[0].paired().enumerate() {
            let rows = summaries
                .iter()
                .map(|summary| summary.paired().nth(place).unwrap());
            let covered = coverage(
                rows.map(|row| [row.difference, row.ci_low, row.ci_high])
                    .collect(),
            );
            assert!(
                covered >= 0.93,
                "{covered} with {fires} fires, for {example:?}"
            );
        }
        // At q = 0.9 about 3 % escape.
        for (place, example) in summaries[0].rows.iter().enumerate() {
            let rows = summaries.iter().map(|summary| &summary.rows[place]);
            let covered = coverage(
                rows.map(|row| [row.rate, row.ci_low, row.ci_high])
                    .collect(),
            );
            assert!(
                covered >= 0.9,
                "{covered} with {fires} fires, for {example:?}"
            );
        }
    }
}
