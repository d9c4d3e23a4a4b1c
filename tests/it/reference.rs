//! Measured rates against values from separate, literal implementations of the rules.

use std::num::NonZero;

use firemaze::{
    lab::{Control, Density, Reach, Settings, Study, Summary},
    strategy::Exact,
    world::{Map, Seed},
};

use crate::support::{Row, chance, in_repository, number, rows};

fn reference(name: &str) -> Vec<Row> {
    rows(in_repository("tests/reference").join(name))
}

fn tally(settings: Settings, q: &str, strategy: &str) -> Summary {
    let settings = Settings {
        q: Some(q.parse().unwrap()),
        strategies: Some(vec![strategy.into()]),
        seed: Some(Seed(11)),
        ..settings
    };
    settings
        .resolve()
        .unwrap()
        .tally(&Control::default())
        .unwrap()
}

fn rate_on_map(row: &Row, strategy: &str, fires: u32) -> f64 {
    let map = Some(in_repository("tests/reference/maps").join(&row["map"]));
    tally(
        Settings {
            map,
            fires: NonZero::new(fires),
            ..Settings::default()
        },
        &row["q"],
        strategy,
    )
    .rows[0]
        .rate
}

fn sampling_error(rate: f64, trials: u32) -> f64 {
    4.5 * (rate * (1.0 - rate) / f64::from(trials)).sqrt()
}

#[test]
fn exact_matches_to_six_places() {
    for row in reference("exact.csv")
        .iter()
        .filter(|row| row["strategy"] == "exact")
    {
        let map = Map::load(&in_repository("tests/reference/maps").join(&row["map"])).unwrap();
        let found = Exact::chance(&map, chance(number(row, "q"))).unwrap();
        assert!(
            (found - number(row, "probability")).abs() < 5.01e-7,
            "{found} for {row:?}"
        );
    }
}

#[test]
fn rates_on_tiny_maps_match() {
    for row in reference("exact.csv") {
        let rate = rate_on_map(&row, &row["strategy"], 20_000);
        let expected = number(&row, "probability");
        assert!(
            (rate - expected).abs() <= sampling_error(expected, 20_000),
            "{rate} for {row:?}"
        );
    }
}

#[test]
fn flare_is_within_a_point_of_exact_on_tiny_maps() {
    // On the same fires, so that little of the difference is luck.
    for row in reference("exact.csv")
        .iter()
        .filter(|row| row["strategy"] == "exact")
    {
        let [flare, exact] = ["flare", "exact"].map(|strategy| rate_on_map(row, strategy, 5000));
        assert!(flare > exact - 0.01, "{flare} against {exact} for {row:?}");
    }
}

#[test]
fn the_oracle_matches_on_generated_mazes() {
    for row in reference("oracle.csv") {
        let dim = row["dim"].parse().ok();
        let mazes = NonZero::new(1500);
        let ours = &tally(
            Settings {
                dim,
                mazes,
                fires: NonZero::new(3),
                ..Settings::default()
            },
            &row["q"],
            "oracle",
        )
        .rows[0];
        let error = ((ours.ci_high - ours.ci_low) / 3.92).hypot(number(&row, "standard_error"));
        assert!(
            (ours.rate - number(&row, "rate")).abs() < 4.0 * error,
            "{} for {row:?}",
            ours.rate
        );
    }
}

#[test]
fn reachability_matches() {
    for row in reference("reach.csv") {
        let density = Density {
            dim: row["dim"].parse().unwrap(),
            p: row["p"].parse().unwrap(),
            mazes: 10_000,
            seed: Seed(11),
        };
        let (rate, expected) = (
            Reach(density).measure(&Control::default()).unwrap()[0].rate,
            number(&row, "rate"),
        );
        assert!(
            (rate - expected).abs()
                <= sampling_error(expected, 10_000).hypot(4.5 * number(&row, "standard_error")),
            "{rate} for {row:?}"
        );
    }
}
