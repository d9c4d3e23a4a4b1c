//! Several trials in one simulation.

use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use firemaze::{
    sim::{
        AgentFinished, InTrial, MazeCell, Outcome, Simulation, TickSchedule, TickSet, TrialStarted,
    },
    world::{Cell, Direction, Move},
};

use crate::support::{drawn, endings, generated, simulation};

#[path = "../../examples/lightning.rs"]
#[expect(dead_code, reason = "only its plugin is used")]
mod lightning;

#[test]
fn a_solo_agent_that_was_not_started_is_not_waited_for() {
    let mut simulation = simulation("replan");
    simulation.add_solo_agent("idle");
    assert_eq!(
        endings(&mut simulation, &drawn("S.G#F", 0.0)),
        [(Outcome::Escaped, 2)]
    );
    assert!(simulation.is_over());
}

#[test]
fn a_plugin_reads_each_start_and_finish_of_each_trial() {
    let (starts, finishes) = (
        Arc::new(Mutex::new(Vec::new())),
        Arc::new(Mutex::new(Vec::new())),
    );
    let (start_log, finish_log) = (starts.clone(), finishes.clone());
    let record_events = move |mut starts: EventReader<TrialStarted>,
                              mut finishes: EventReader<AgentFinished>| {
        start_log
            .lock()
            .unwrap()
            .extend(starts.read().map(|event| event.trial));
        finish_log
            .lock()
            .unwrap()
            .extend(finishes.read().map(|event| event.agent));
    };
    let plugin = move |app: &mut App| {
        app.add_systems(TickSchedule, record_events.clone().before(TickSet::Plan));
    };
    let mut simulation = Simulation::with_plugins(&[], plugin);
    let agents = ["one", "other"].map(|name| simulation.add_solo_agent(name));
    let trials = agents.map(|agent| **simulation.world().get::<InTrial>(agent).unwrap());
    let trial = drawn("SG#F", 0.0);
    // Enough rounds for the event buffers to be updated several times.
    let round_count = 5000;
    for _ in 0..round_count {
        for agent in agents {
            simulation.reset_trial_of(agent, &trial).unwrap();
            simulation.set_move(agent, Move::Go(Direction::Right));
        }
        simulation.step().unwrap();
    }
    simulation.step().unwrap();
    assert!(*starts.lock().unwrap() == trials.repeat(round_count));
    assert!(*finishes.lock().unwrap() == agents.repeat(round_count));
}

#[test]
fn the_lightning_example_strikes_in_every_trial() {
    let mut simulation = Simulation::with_plugins(&[], lightning::lightning);
    let agents = ["S...G#F", "S.....G#F"].map(|map| {
        let agent = simulation.add_solo_agent("waiter");
        simulation.reset_trial_of(agent, &drawn(map, 0.0)).unwrap();
        agent
    });
    for _ in 0..15 {
        agents
            .iter()
            .for_each(|&agent| simulation.set_move(agent, Move::Stay));
        simulation.step().unwrap();
    }
    let get_newest = |agent| simulation.observe(agent).unwrap().fire.newest().to_vec();
    assert_eq!(
        agents.map(get_newest),
        [[Cell::new(3, 0)], [Cell::new(4, 0)]]
    );
}

#[test]
fn the_cell_entities_follow_each_change_of_size() {
    let mut simulation = simulation("replan");
    for dim in [20, 5, 33, 17] {
        simulation.run(&generated(dim, 0.3, 0.3, 1)).unwrap();
        let world = simulation.world();
        let current = simulation
            .trial_of(simulation.agents().next().unwrap())
            .unwrap();
        let entities: Vec<_> = world
            .iter_entities()
            .filter(EntityRef::contains::<MazeCell>)
            .collect();
        assert_eq!(entities.len(), (dim * dim) as usize);
        for entity in entities {
            let cell = entity.get::<MazeCell>().unwrap();
            assert_eq!(current.entity(cell.cell()), Some(entity.id()));
            assert_eq!(cell.ground(), current.maze().ground(cell.cell()));
        }
    }
}
