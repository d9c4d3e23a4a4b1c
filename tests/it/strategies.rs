//! The rules' claims about trials and strategies.

use std::{
    num::NonZero,
    sync::{Arc, LazyLock, Mutex},
    time::Duration,
};

use firemaze::{
    lab::{Control, Settings},
    sim::{Outcome, Simulation, Source, Trial},
    strategy::{
        Budget, Decision, Ember, Entrant, Exact, ExactError, Flare, LimitError, Observation,
        Strategy,
    },
    world::{Direction, Move, Recipe, Seed, Stream},
};
use proptest::{prelude::any, prop_assert, prop_assert_eq, proptest, strategy::Strategy as _};

use crate::support::{cases, chance, drawn, endings, generated, simulation};

/// Every built-in strategy that plays any maze without knowing the future.
static FAIR: LazyLock<String> = LazyLock::new(|| {
    let mut names: Vec<_> = Entrant::all_built_in()
        .iter()
        .map(|entrant| entrant.name().to_owned())
        .collect();
    names.retain(|name| !["exact", "oracle"].contains(&name.as_str()));
    names.join(",").replace("flare", "flare:128")
});

fn any_trial(
    q: impl proptest::strategy::Strategy<Value = f64>,
) -> impl proptest::strategy::Strategy<Value = Trial> {
    (2..26u32, 0.0..0.33, 0.0..0.08, q, any::<u64>()).prop_map(|(dim, p, traps, q, seed)| {
        Trial::new(
            Source::Generated(Recipe {
                traps: chance(traps),
                ..Recipe::new(dim, chance(p))
            }),
            chance(q),
            Seed(seed),
        )
    })
}

fn escapes(names: &str, trial: &Trial) -> Vec<bool> {
    endings(&mut simulation(names), trial)
        .into_iter()
        .map(|(outcome, _)| outcome == Outcome::Escaped)
        .collect()
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn nobody_beats_the_oracle_or_breaks_a_rule(trial in any_trial(0.0..0.7)) {
        let endings = endings(&mut simulation(&format!("oracle,{}", *FAIR)), &trial);
        let (oracle, quickest) = endings[0];
        for (outcome, steps) in endings {
            prop_assert!(!matches!(outcome, Outcome::Error | Outcome::Trapped));
            prop_assert!(outcome != Outcome::Escaped || oracle == Outcome::Escaped && steps >= quickest);
        }
    }

    #[test]
    fn with_a_frozen_fire_everyone_who_can_escapes(trial in any_trial(0.0..=0.0)) {
        let endings = endings(&mut simulation(&format!("oracle,{}", *FAIR)), &trial);
        for (name, &(outcome, steps)) in FAIR.split(',').zip(&endings[1..]) {
            let may_detour = ["buffer", "backtrack", "explore"].contains(&name);
            prop_assert!(outcome == endings[0].0 && (may_detour || steps == endings[0].1), "{:?}", endings);
        }
    }

    #[test]
    fn when_the_fire_is_certain_looking_ahead_equals_the_oracle(trial in any_trial(1.0..=1.0)) {
        let escapes = escapes("oracle,ember,flare", &trial);
        prop_assert_eq!(&escapes, &[escapes[0]; 3]);
    }

    #[test]
    fn a_trial_is_the_same_in_any_company_and_in_a_used_world(trial in any_trial(0.05..0.5), other in any_trial(0.0..1.0)) {
        let mut together = simulation(&FAIR);
        endings(&mut together, &other);
        endings(&mut together, &Trial { fire: 1, ..trial.clone() });
        let alone: Vec<_> = FAIR.split(',').flat_map(|name| endings(&mut simulation(name), &trial)).collect();
        prop_assert_eq!(endings(&mut together, &trial), alone);
    }
}

#[test]
fn a_detour_many_times_the_short_way_is_not_too_far_to_see() {
    // The short way passes right by the fire. The long way is sixteen times as far, and a little safer.
    let floor = ".".repeat(60);
    let wall = "#".repeat(60);
    let rows = [
        format!("{floor}S.......G"),
        format!(".{wall}###F###."),
        format!(".{wall}#######."),
        format!("{floor}........."),
    ];
    let mut simulation = simulation("ember");
    let trial = drawn(&rows.join("\n"), 0.004);
    let all: Vec<_> = (0..200)
        .map(|fire| {
            endings(
                &mut simulation,
                &Trial {
                    fire,
                    ..trial.clone()
                },
            )
        })
        .collect();
    assert!(
        all.iter().filter(|endings| endings[0].1 > 100).count() > 80,
        "{all:?}"
    );
}

struct Scripted(Vec<Move>);

impl Strategy for Scripted {
    fn decide(&mut self, seen: &Observation) -> Decision {
        Decision::Move(*self.0.get(seen.tick as usize).unwrap_or(&Move::Stay))
    }
}

#[test]
fn each_outcome_comes_when_the_rules_say() {
    const RIGHT: Move = Move::Go(Direction::Right);
    for (map, q, moves, expected) in [
        ("S.G.F", 1.0, vec![RIGHT, RIGHT], (Outcome::Escaped, 2)),
        ("S.GF", 1.0, vec![RIGHT, RIGHT], (Outcome::CutOff, 1)),
        ("FS.G", 1.0, vec![], (Outcome::Burned, 1)),
        ("S.F.G", 0.0, vec![RIGHT, RIGHT], (Outcome::Burned, 1)),
        ("S^G\n...\n##F", 0.0, vec![RIGHT], (Outcome::Trapped, 1)),
        ("SG#F", 1.0, vec![], (Outcome::Timeout, 16)),
        ("GS#F", 1.0, vec![RIGHT], (Outcome::Error, 0)),
    ] {
        let mut simulation =
            Simulation::new(&[Entrant::new("script", move || Scripted(moves.clone()))]);
        assert_eq!(
            endings(&mut simulation, &drawn(map, q)),
            [expected],
            "{map}"
        );
    }
}

#[test]
fn ember_closes_most_of_the_gap_and_is_nowhere_worse_than_replan() {
    let strategies = Some(["replan", "ember", "oracle"].map(String::from).into());
    let settings = Settings {
        dim: Some(20),
        mazes: NonZero::new(400),
        q: "0.1:0.6:0.1".parse().ok(),
        strategies,
        seed: Some(Seed(21)),
        ..Settings::default()
    };
    let summary = settings
        .resolve()
        .unwrap()
        .tally(&Control::default())
        .unwrap();
    assert!(summary.gap_closed("ember").unwrap() > 0.9, "{summary}");
    assert!(
        summary
            .paired()
            .filter(|row| row.strategy == "ember")
            .all(|row| row.difference > 0.0),
        "{summary}"
    );
}

/// Ember, asked every tick what it thinks.
struct Questioned(Ember, Arc<Mutex<Vec<f64>>>);

impl Strategy for Questioned {
    fn begin(&mut self, stream: Stream) {
        self.0.begin(stream);
    }

    fn decide(&mut self, seen: &Observation) -> Decision {
        let decision = self.0.decide(seen);
        let insight = self.0.insight(seen);
        assert!(
            insight
                .route
                .is_none_or(|route| route.cells().last() == Some(seen.maze.goal))
        );
        self.1.lock().unwrap().extend(
            insight
                .chance
                .filter(|_| seen.tick == 0)
                .map(|chance| chance.get()),
        );
        decision
    }
}

#[test]
fn embers_stated_chance_is_honest_and_asking_changes_nothing() {
    let stated = Arc::<Mutex<Vec<f64>>>::default();
    let shared = stated.clone();
    let mut asked = Simulation::new(&[Entrant::new("ember", move || {
        Questioned(Ember::default(), shared.clone())
    })]);
    let mut plain = simulation("ember");
    let mut escapes = 0.0;
    for trial in (0..1500).map(|seed| generated(14, 0.3, 0.3, seed)) {
        let ending = endings(&mut asked, &trial);
        assert_eq!(ending, endings(&mut plain, &trial));
        escapes += f64::from(ending[0].0 == Outcome::Escaped);
    }
    let expected: f64 = stated.lock().unwrap().iter().sum();
    assert!(
        (escapes - expected).abs() < 0.03 * 1500.0,
        "{escapes} escapes, {expected} expected"
    );
}

#[test]
fn flare_with_no_time_still_moves_as_replan_does() {
    let mut hurried = Simulation::new(&[
        Entrant::new("hurried", || Flare::new(Budget::Time(Duration::ZERO))),
        "replan".parse().unwrap(),
    ]);
    for seed in 0..100 {
        let endings = endings(&mut hurried, &generated(20, 0.3, 0.2, seed));
        assert_eq!(endings[0], endings[1]);
    }
}

#[test]
fn exact_takes_twenty_five_open_cells_and_names_its_limit() {
    let open = |dim| {
        format!("{}\n", ".".repeat(dim))
            .repeat(dim)
            .parse()
            .unwrap()
    };
    assert!(Exact::chance(&open(5), chance(0.3)).is_ok_and(|chance| (0.3..0.9).contains(&chance)));
    assert_eq!(
        Exact::chance(&open(6), chance(0.3)),
        Err(ExactError::TooLarge(LimitError::OpenCells {
            limit: 30,
            open: 36
        }))
    );
    let besieged = "FFFFFFFFFFF\nS....G.....\n...........\nFFFFFFFFFFF"
        .parse()
        .unwrap();
    assert!(Exact::chance(&besieged, chance(0.3)).is_err_and(|cause| {
        cause
            .to_string()
            .contains("at most 20 open cells when 22 touch")
    }));
}
