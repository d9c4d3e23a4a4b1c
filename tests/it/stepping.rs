//! The simulation as other programs and plugins use it.

use bevy::{ecs::reflect::ReflectComponent, prelude::*};
use firemaze::{
    sim::{
        AgentFinished, CurrentTrial, Fire, Outcome, SetupError, Simulation, TickSchedule, TickSet,
        TrialStarted,
    },
    strategy::Observation,
    world::{Cell, Direction, Move},
};

use crate::support::{drawn, endings, first_agent_sees, generated, simulation};

#[test]
fn an_agent_that_the_caller_moves_on_another_thread_meets_the_same_fire() {
    let mut follower = Simulation::new(&[]);
    let me = follower.add_agent("me");
    assert_eq!(follower.step(), Err(SetupError::NotStarted));
    let compare = move || {
        let mut leader = simulation("replan");
        leader.keep_trails();
        let mut moves = 0;
        for trial in (0..20).map(|seed| generated(15, 0.25, 0.3, seed)) {
            leader.run(&trial).unwrap();
            follower.reset(&trial).unwrap();
            assert_eq!(follower.step(), Err(SetupError::NoMove(me)));
            for &[from, to] in leader
                .trail(leader.agents().next().unwrap())
                .array_windows()
            {
                assert_eq!(follower.observe(me).map(|seen| seen.position), Some(from));
                follower.set_move(
                    me,
                    Move::Go(
                        Direction::ALL
                            .into_iter()
                            .find(|&way| from.step(way) == to)
                            .unwrap(),
                    ),
                );
                follower.step().unwrap();
                moves += 1;
            }
            let leading = leader.agents().next().unwrap();
            assert_eq!(follower.ignitions(me), leader.ignitions(leading));
        }
        moves
    };
    assert!(std::thread::spawn(compare).join().unwrap() > 200);
}

/// A walk that depends on all that is seen.
fn wander(seen: &Observation) -> Move {
    let open: Vec<_> = Move::ALL
        .into_iter()
        .filter(|&action| seen.can_enter(seen.position.after(action)))
        .collect();
    open[(7 * seen.tick as usize + seen.fire.cells().len()) % open.len()]
}

#[test]
fn solo_agents_play_as_they_would_in_a_simulation_each() {
    let mut together = simulation("replan");

    let mut solos: Vec<_> = (0..5)
        .map(|_| {
            let mut alone = Simulation::new(&[]);
            let twin = alone.add_agent("twin");
            (together.add_solo_agent("solo"), alone, twin)
        })
        .collect();
    let idle = together.add_solo_agent("never started");
    let shared = generated(30, 0.2, 0.1, 1);
    together.reset(&shared).unwrap();

    let mut seeds = 0..;
    for _ in 0..300 {
        for (solo, alone, twin) in &mut solos {
            if together.observe(*solo).is_none() {
                let seed = seeds.next().unwrap();
                let trial = generated(
                    4 + seed as u32 % 3 * 4,
                    0.25,
                    0.2 + 0.1 * (seed % 4) as f64,
                    seed,
                );
                together.reset_trial_of(*solo, &trial).unwrap();
                alone.reset(&trial).unwrap();
            }
            together.set_move(*solo, wander(&together.observe(*solo).unwrap()));
            alone.set_move(*twin, wander(&alone.observe(*twin).unwrap()));
            alone.step().unwrap();
        }
        together.step().unwrap();
        for (solo, alone, twin) in &solos {
            assert_eq!(together.finish(*solo), alone.finish(*twin));
            assert_eq!(together.ignitions(*solo), alone.ignitions(*twin));
        }
    }
    assert!(seeds.start > 50, "{seeds:?}");
    assert!(together.observe(idle).is_none());
    let replan = together.finish(together.agents().next().unwrap()).unwrap();
    assert_eq!(
        [(replan.outcome, replan.steps)],
        *endings(&mut simulation("replan"), &shared)
    );
}

#[test]
fn a_fire_that_a_plugin_lights_spreads_and_strategies_react() {
    let lightning = |app: &mut App| {
        let strike = |current: Single<&CurrentTrial>, mut fire: Single<&mut Fire>| {
            // A cell ahead of the agents, a wall and a cell off the grid.
            for cell in [Cell::new(5, 0), Cell::new(2, 1), Cell::new(99, 0)]
                .into_iter()
                .filter(|_| current.tick() == 0)
            {
                fire.ignite(cell);
            }
        };
        app.add_systems(TickSchedule, strike.in_set(TickSet::Ignite));
    };
    let racers = ["plan-once", "replan", "ember"].map(|name| name.parse().unwrap());
    let mut struck = Simulation::with_plugins(&racers, lightning);
    let map = "S.....G#F\n.#####.##\n.......##";
    assert_eq!(
        endings(&mut Simulation::new(&racers), &drawn(map, 0.0)),
        [(Outcome::Escaped, 6); 3]
    );
    assert_eq!(
        endings(&mut struck, &drawn(map, 0.0)),
        [
            (Outcome::Burned, 4),
            (Outcome::Escaped, 12),
            (Outcome::Escaped, 12)
        ]
    );
    assert_eq!(
        first_agent_sees(&struck).fire.cells(),
        [Cell::new(8, 0), Cell::new(5, 0)]
    );
    assert_eq!(
        endings(&mut struck, &drawn(map, 1.0)),
        [(Outcome::CutOff, 2); 3]
    );
}

#[test]
fn a_trial_announces_its_start_and_each_finish_once() {
    let mut simulation = simulation("plan-once,oracle");
    for _ in 0..2 {
        simulation.run(&drawn("S...G\n###F#", 1.0)).unwrap();
    }
    let [plan_once, oracle] = simulation.agents().collect::<Vec<_>>().try_into().unwrap();
    let finishes: Vec<_> = simulation
        .world()
        .resource::<Events<AgentFinished>>()
        .iter_current_update_events()
        .copied()
        .collect();
    let finished = |agent, outcome| AgentFinished { agent, outcome };
    assert_eq!(
        finishes,
        [
            finished(oracle, Outcome::CutOff),
            finished(plan_once, Outcome::Burned)
        ]
    );
    assert_eq!(
        simulation.world().resource::<Events<TrialStarted>>().len(),
        1
    );
}

#[test]
fn an_inspector_can_read_every_component() {
    let mut simulation = simulation("replan");
    simulation.keep_trails();
    simulation.run(&drawn("S.G#F", 0.5)).unwrap();
    let world = simulation.world();
    let registry = world.resource::<AppTypeRegistry>().read();
    let ours = world
        .components()
        .iter_registered()
        .filter(|component| component.name().starts_with("firemaze"));
    let mut count = 0;
    for component in ours.filter(|component| {
        world
            .iter_entities()
            .any(|entity| entity.contains_id(component.id()))
    }) {
        assert!(
            registry
                .get_type_data::<ReflectComponent>(component.type_id().unwrap())
                .is_some(),
            "{}",
            component.name()
        );
        count += 1;
    }
    assert_eq!(count, 14);
    assert_eq!(
        world
            .get::<Name>(simulation.agents().next().unwrap())
            .map(Name::as_str),
        Some("replan")
    );
}
