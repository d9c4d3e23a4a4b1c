//! Starting trials and running ticks in the window. Play and Watch set the pace, through `Time<Fixed>`.

use std::time::Duration;

use bevy::prelude::*;
use web_time::Instant;

use super::{
    Error,
    platform::{self, Job},
    recording::{AgentRecord, Recording},
};
use crate::{
    lab::room_for_worlds,
    search::Searcher,
    sim::{Agent, Fate, PlanningDeadline, PreparedMaze, Source, TickSchedule, Trial, start_trial},
    strategy::{Entrant, Style},
    task::Control,
    world::Size,
};

/// The share of a frame that ticks may take, waiting for strategies included.
const FRAME_BUDGET: Duration = Duration::from_millis(2);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        RunFixedMainLoop,
        renew_deadline.in_set(RunFixedMainLoopSystem::BeforeFixedMainLoop),
    );
}

/// A trial with its maze found.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(super) struct PreparedTrial {
    pub trial: Trial,
    pub maze: PreparedMaze,
}

impl PreparedTrial {
    pub fn prepare(trial: Trial, racers: &[Entrant]) -> Result<Self, Error> {
        if let Source::Generated(recipe) = trial.source {
            check_drawable(recipe.size())?;
        }
        let maze = PreparedMaze::prepare(&trial, &mut Searcher::default())?;
        Self::new(trial, maze, racers)
    }

    /// `maze` is that of `trial`.
    pub fn new(trial: Trial, maze: PreparedMaze, racers: &[Entrant]) -> Result<Self, Error> {
        check_drawable(maze.map().maze.size())?;
        let prepared = Self { trial, maze };
        prepared.admit(racers).map(|()| prepared)
    }

    /// Refuses a maze that is too large for these strategies, or for the memory that they would take.
    pub fn admit(&self, racers: &[Entrant]) -> Result<(), Error> {
        self.maze.admit(racers)?;
        room_for_worlds(self.maze.map(), racers)
            .map(drop)
            .map_err(Error::Memory)
    }
}

/// A trial and who races in it.
pub(super) type Entries = (PreparedTrial, Vec<Entrant>);

/// Finds the maze of a trial, and checks that these racers can run in it.
#[derive(serde::Serialize, serde::Deserialize)]
pub(super) struct Prepare {
    pub trial: Trial,
    pub racers: Vec<Entrant>,
}

impl Job for Prepare {
    type Output = Entries;

    fn run(self, _: &Control) -> anyhow::Result<Self::Output> {
        Ok((
            PreparedTrial::prepare(self.trial, &self.racers)?,
            self.racers,
        ))
    }
}

/// The board is drawn from textures with a texel a cell.
pub(super) fn check_drawable(size: Size) -> Result<(), Error> {
    if size.width.max(size.height) <= platform::MAX_SIDE {
        Ok(())
    } else {
        Err(Error::TooWide(size))
    }
}

/// The agent that the keyboard moves.
#[derive(Component, Reflect, Debug)]
#[reflect(Component)]
pub(super) struct Player;

/// Removes every agent.
pub(super) fn clear(world: &mut World) {
    for agent in std::mem::take(&mut world.resource_mut::<Recording>().agents) {
        world.despawn(agent);
    }
}

/// Starts `prepared` with these racers, or with the player if there are none.
pub(super) fn begin(world: &mut World, prepared: &PreparedTrial, racers: &[Entrant]) {
    clear(world);
    let mut agents = Vec::new();
    for (racer, style) in racers
        .iter()
        .zip(Style::for_all(racers.iter().map(Entrant::name)))
    {
        let name = Name::new(racer.name().to_owned());
        agents.push(
            world
                .spawn((
                    Agent,
                    name,
                    AgentRecord::new(style),
                    platform::planner(racer, prepared),
                ))
                .id(),
        );
    }
    if racers.is_empty() {
        let record = AgentRecord::new(Style::for_all(["you"])[0]);
        agents.push(world.spawn((Agent, Name::new("you"), record, Player)).id());
    }
    start_trial(world, &prepared.maze, &prepared.trial);
    let recording = Recording::open(world, agents);
    world.insert_resource(recording);
}

/// Whether some agent has yet to finish.
pub(super) fn is_in_play(world: &World) -> bool {
    let agents = &world.resource::<Recording>().agents;
    agents
        .iter()
        .filter_map(|&agent| world.get::<Fate>(agent))
        .any(|fate| fate.is_none())
}

/// Runs the schedule once, and says whether a tick passed.
pub(super) fn tick(world: &mut World) -> bool {
    let before = world.resource::<Recording>().tick;
    if is_in_play(world) {
        world.run_schedule(TickSchedule);
    }
    world.resource::<Recording>().tick > before
}

/// Whether this frame can afford another tick.
pub(super) fn has_time(world: &World) -> bool {
    !world.resource::<PlanningDeadline>().time_left().is_zero()
}

/// Gives ticks their share of this frame, from now.
pub(super) fn renew_deadline(world: &mut World) {
    world.resource_mut::<PlanningDeadline>().0 = Some(Instant::now() + FRAME_BUDGET);
}
