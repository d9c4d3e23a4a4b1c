//! Strategies that are asked for their moves.

use firemaze::{
    search::{Algorithm, Searcher},
    sim::{Simulation, Trial},
    strategy::{Decision, Entrant, KnowsTheFuture, Observation, Teacher},
    world::Move,
};
use proptest::{collection::vec, prelude::*};

use crate::support::{cases, generated};

fn teacher(entrant: &Entrant, trial: &Trial) -> Teacher {
    Teacher::new(entrant, trial.planner_stream(entrant.name())).unwrap()
}

/// Those that play a maze of this `dim`.
fn teachers(dim: u32) -> Vec<Entrant> {
    let mut entrants = Entrant::all_built_in();
    entrants
        .retain(|entrant| entrant.name() != "oracle" && (dim <= 4 || entrant.name() != "exact"));
    entrants
}

fn moves_to_goal(seen: &Observation, action: Move) -> Option<usize> {
    let from = seen.position.after(action);
    let found = Searcher::default().search(Algorithm::Bfs, &seen.passable(), from, seen.maze.goal);
    found.length()
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn a_teacher_that_is_obeyed_plays_as_its_strategy(dim in 3..16u32, q in 0.0..0.6, seed: u64) {
        for entrant in teachers(dim) {
            let mut simulation = Simulation::new(std::slice::from_ref(&entrant));
            let pupil = simulation.add_agent("pupil");
            simulation.keep_trails();
            let mut teacher = teacher(&entrant, &Trial::default());
            for trial in [seed, !seed].map(|seed| generated(dim, 0.25, q, seed)) {
                simulation.reset(&trial).unwrap();
                teacher.begin(trial.planner_stream(entrant.name()));
                let strategy = simulation.agents().next().unwrap();
                while let Some(seen) = simulation.observe(pupil) {
                    let advice = teacher.advise(&seen);
                    prop_assert_eq!(&teacher.advise(&seen), &advice);
                    let Decision::Move(action) = advice else { break };
                    simulation.set_move(pupil, action);
                    simulation.step().unwrap();
                }
                while !simulation.is_over() {
                    simulation.set_move(pupil, Move::Stay);
                    simulation.step().unwrap();
                }
                let walked = simulation.trail(strategy);
                prop_assert_eq!(&simulation.trail(pupil)[..walked.len()], walked, "{}", entrant.name());
            }
        }
    }

    /// Each of `whims` says whether to ask, and which move to make in place of the advice.
    #[test]
    fn advice_is_sound_wherever_the_agent_strays(
        dim in 3..16u32,
        q in 0.0..0.4,
        seed: u64,
        whims in vec((prop::bool::weighted(0.8), 0..10usize), 60),
    ) {
        let trial = generated(dim, 0.25, q, seed);
        for entrant in teachers(dim) {
            let mut simulation = Simulation::new(&[]);
            let pupil = simulation.add_agent("pupil");
            simulation.reset(&trial).unwrap();
            let mut teacher = teacher(&entrant, &trial);
            let name = entrant.name();
            for &(asks, whim) in &whims {
                let Some(seen) = simulation.observe(pupil) else { break };
                let shortest = moves_to_goal(&seen, Move::Stay);
                let mut chosen = Move::Stay;
                match asks.then(|| teacher.advise(&seen)) {
                    Some(Decision::Move(action)) => {
                        chosen = action;
                        let target = seen.position.after(action);
                        prop_assert!(seen.maze.floor().contains(target), "{name}");
                        prop_assert!(seen.can_enter(target) || name == "plan-once", "{name}");
                        if name == "replan" {
                            prop_assert_eq!(moves_to_goal(&seen, action).map(|moves| moves + 1), shortest);
                        }
                    }
                    Some(Decision::GiveUp) => prop_assert!(shortest.is_none() || name == "exact", "{name}"),
                    other => prop_assert_eq!(other, None, "{}", name),
                }
                let own = Move::ALL.get(whim).filter(|&&own| seen.can_enter(seen.position.after(own)));
                simulation.set_move(pupil, own.copied().unwrap_or(chosen));
                simulation.step().unwrap();
            }
        }
    }
}

#[test]
fn the_oracle_cannot_be_asked() {
    let refusal = Teacher::new(
        &"oracle".parse().unwrap(),
        Trial::default().planner_stream("oracle"),
    );
    assert_eq!(refusal.err(), Some(KnowsTheFuture("oracle".into())));
}
