//! Extreme maps and unruly strategies.

use std::{
    num::NonZero,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
};

use firemaze::{
    lab::{Control, Settings},
    sim::{Outcome, SetupError, Simulation, Trial},
    strategy::{Cancel, Decision, Entrant, Flare, Observation, Replan, Strategy},
    world::{Move, Stream},
};

use crate::support::{Folder, drawn, endings, generated, simulation};

/// A map of walls with these pieces of rows, each given with its column and row.
fn carved(width: usize, height: usize, pieces: &[(usize, usize, &str)]) -> String {
    let mut rows = vec!["#".repeat(width); height];
    for &(x, y, piece) in pieces {
        rows[y].replace_range(x..x + piece.len(), piece);
    }
    rows.join("\n")
}

fn floor(cells: usize) -> String {
    ".".repeat(cells)
}

/// The escapes of each strategy from so many fires.
fn escapes<const N: usize>(names: [&str; N], trial: &Trial, fires: u64) -> [usize; N] {
    names.map(|name| {
        let mut simulation = simulation(name);
        (0..fires)
            .filter(|&fire| {
                endings(
                    &mut simulation,
                    &Trial {
                        fire,
                        ..trial.clone()
                    },
                )[0]
                .0 == Outcome::Escaped
            })
            .count()
    })
}

#[test]
fn exact_answers_when_the_goal_of_a_large_maze_is_sealed_off() {
    let folder = Folder::new();
    let open = format!("{}\n", floor(1000)).repeat(998);
    folder.write("map.txt", open + &carved(1000, 2, &[(999, 1, "G")]));
    assert_eq!(
        folder.run("exact --map map.txt --q 0.3"),
        "q,probability\n0.3,0.000000\n"
    );
}

#[test]
fn a_near_fire_is_foreseen_however_long_the_route() {
    let [short, long] = [100, 33_000].map(|width| {
        // The straight way passes the fire's pocket. A way four moves longer goes round it.
        let straight = format!("S{}G", floor(width - 2));
        let round = floor(40);
        let map = carved(
            width,
            4,
            &[
                (8, 0, "F"),
                (0, 1, &straight),
                (0, 2, "."),
                (39, 2, "."),
                (0, 3, &round),
            ],
        );
        escapes(
            ["replan", "ember", "flare:64", "oracle"],
            &drawn(&map, 0.3),
            6,
        )
    });
    assert!(long[0] < 6 && long[1..] == [6; 3], "{long:?}");
    assert_eq!(short, long);
}

#[test]
fn a_fire_that_is_over_32000_ticks_away_is_foreseen() {
    // It reaches the straight way at about tick 34,000, where the agent would be at tick 36,000.
    let fuse = format!("F{}", floor(17_000));
    let straight = format!("S{}G", floor(44_998));
    let round = floor(45_000);
    let pieces = [
        (19_000, 0, &*fuse),
        (36_000, 1, "."),
        (0, 2, &straight),
        (0, 3, "."),
        (44_999, 3, "."),
        (0, 4, &round),
    ];
    let trial = drawn(&carved(45_000, 5, &pieces), 0.5);
    assert_eq!(escapes(["replan", "ember", "oracle"], &trial, 1), [0, 1, 1]);
}

#[test]
fn with_one_route_even_a_days_budget_is_not_touched() {
    let folder = Folder::new();
    // Close enough behind to keep the outcome in the balance all the way.
    folder.write(
        "map.txt",
        carved(
            60_000,
            2,
            &[(0, 0, &format!("F.S{}G", floor(59_996))), (30_000, 1, ".")],
        ),
    );
    folder
        .run("batch --map map.txt --q 0.9999 --fires 1 --strategies replan,flare:86400s --out out");
    let rows = folder.trials("out");
    assert!(
        rows.iter()
            .all(|row| row["outcome"] == "escaped" && row["steps"] == "59997"),
        "{rows:?}"
    );
}

/// `replan`, except that it panics in every other trial that any copy of it plays.
struct Panicky {
    replan: Replan,
    trials: Arc<AtomicU32>,
    is_broken: bool,
    panics_in_begin: bool,
}

impl Strategy for Panicky {
    fn begin(&mut self, stream: Stream) {
        assert!(
            !self.is_broken,
            "a value that has panicked must not play again"
        );
        self.is_broken = self.trials.fetch_add(1, Ordering::Relaxed) % 2 == 1;
        assert!(!(self.is_broken && self.panics_in_begin), "oops");
        self.replan.begin(stream);
    }

    fn decide(&mut self, seen: &Observation) -> Decision {
        assert!(!self.is_broken, "oops");
        self.replan.decide(seen)
    }
}

fn panicky(panics_in_begin: bool) -> Entrant {
    let trials = Arc::<AtomicU32>::default();
    Entrant::new("panicky", move || Panicky {
        replan: Replan::default(),
        trials: trials.clone(),
        is_broken: false,
        panics_in_begin,
    })
}

#[test]
fn a_panic_costs_one_row() {
    for panics_in_begin in [false, true] {
        let mut simulation = Simulation::new(&[panicky(panics_in_begin)]);
        let faults = [0; 4].map(|_| {
            simulation
                .run(&drawn("S.G#F", 0.0))
                .unwrap()
                .remove(0)
                .0
                .fault
        });
        assert_eq!(
            faults.each_ref().map(Option::is_some),
            [false, true, false, true]
        );
        assert!(
            faults
                .iter()
                .flatten()
                .all(|fault| fault.contains("runaways.rs") && fault.ends_with("oops")),
            "{faults:?}"
        );

        let settings = Settings {
            dim: Some(8),
            mazes: NonZero::new(2),
            q: "0.3".parse().ok(),
            ..Settings::default()
        };
        let sweep = settings.resolve().unwrap().with(panicky(panics_in_begin));
        let summary = sweep
            .run(&Folder::new().path("out"), &Control::default())
            .unwrap();
        assert_eq!(
            summary.rows.iter().map(|row| row.error).collect::<Vec<_>>(),
            [0, 0, 0, 0, 10]
        );
    }
}

/// Raises its flag, and then asks `flare` for a move.
struct CancelledFlare(Flare, Cancel);

impl Strategy for CancelledFlare {
    fn prepare(&mut self, cancel: &Cancel) {
        self.0.prepare(cancel);
    }

    fn decide(&mut self, seen: &Observation) -> Decision {
        self.1.cancel();
        let decision = self.0.decide(seen);
        assert_eq!(
            self.0.insight(seen).chance,
            None,
            "it should not have drawn any futures"
        );
        std::assert_matches!(decision, Decision::Move(Move::Go(_)));
        Decision::Abort("stopped thinking".into())
    }
}

#[test]
fn a_cancelled_planner_draws_no_futures_and_its_trial_does_not_count() {
    let cancel = Cancel::default();
    let shared = cancel.clone();
    let entrant = Entrant::new("cancelled", move || {
        CancelledFlare(Flare::default(), shared.clone())
    });
    let mut simulation = Simulation::cancellable(&[entrant], &cancel);
    let agent = simulation.agents().next().unwrap();
    let result = simulation.run(&generated(30, 0.2, 0.3, 1));
    let fault = simulation
        .finish(agent)
        .and_then(|finish| finish.fault.clone());
    assert_eq!(
        (result, fault.as_deref()),
        (Err(SetupError::Cancelled), Some("stopped thinking"))
    );
}
