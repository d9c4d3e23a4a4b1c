//! The record of a trial so far, from which any of its ticks can be drawn.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    layer::{Layer, NEVER},
    thoughts::{Thought, Thoughts},
};
use crate::{
    sim::{
        Burn, CurrentTrial, Fate, Finish, LastInsight, Planner, SharedTrial, ThinkingTime,
        TickSchedule, TickSet, Trail, VisibleFire,
    },
    strategy::Style,
    world::{Cell, Direction, Tick},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Recording>().add_systems(
        TickSchedule,
        (record_thoughts, record_fire)
            .chain()
            .after(TickSet::Resolve),
    );
}

/// The maze and the fire. What each agent did is in its components.
#[derive(Resource, Debug, Default)]
pub(super) struct Recording {
    pub tick: Tick,
    pub ground: Layer,
    /// The [`Burn`] of every cell.
    pub ignitions: Layer,
    /// In the order in which they are shown.
    pub agents: Vec<Entity>,
}

/// What the window keeps of an agent, beside its [`Trail`].
#[derive(Component, Debug)]
#[require(Trail)]
pub(super) struct AgentRecord {
    style: Style,
    thoughts: Thoughts,
    /// For a blind agent, the tick at which it sensed each cell.
    known: Option<Layer>,
}

impl AgentRecord {
    pub fn new(style: Style) -> Self {
        Self {
            style,
            thoughts: default(),
            known: None,
        }
    }
}

/// One agent, as screens see it.
#[derive(Clone, Copy)]
pub(super) struct Runner<'a> {
    pub entity: Entity,
    pub name: &'a str,
    pub style: Style,
    pub trail: &'a [Cell],
    pub thoughts: &'a Thoughts,
    pub known: Option<&'a Layer>,
    pub finish: Option<&'a Finish>,
    planner: Option<&'a Planner>,
}

impl<'a> Runner<'a> {
    pub fn cell_at(&self, tick: Tick) -> Cell {
        self.trail[(tick as usize).min(self.trail.len() - 1)]
    }

    pub fn finish_by(&self, tick: Tick) -> Option<&'a Finish> {
        self.finish.filter(|finish| finish.steps <= tick)
    }

    /// The latest tick up to `tick` at which it wrote to standard error, and what it wrote then.
    pub fn printed_by(&self, tick: Tick) -> Option<(Tick, String)> {
        self.planner?.log()?.lock().latest(tick)
    }

    /// What it thought at `tick`, unless it had finished by then.
    pub fn thought_in_play(&self, tick: Tick) -> Option<Thought<'a>> {
        self.thoughts
            .at(tick)
            .filter(|_| self.finish_by(tick).is_none())
    }
}

/// The recording together with its agents.
#[derive(SystemParam)]
pub(super) struct Runners<'w, 's> {
    pub recording: Res<'w, Recording>,
    agents: Query<
        'w,
        's,
        (
            &'static Name,
            &'static Trail,
            &'static Fate,
            &'static AgentRecord,
            Option<&'static Planner>,
        ),
    >,
}

impl Runners<'_, '_> {
    pub fn get(&self, entity: Entity) -> Option<Runner<'_>> {
        let (name, trail, fate, record, planner) = self.agents.get(entity).ok()?;
        let AgentRecord {
            style,
            thoughts,
            known,
        } = record;
        Some(Runner {
            entity,
            name,
            style: *style,
            trail,
            thoughts,
            known: known.as_ref(),
            finish: fate.as_ref(),
            planner,
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = Runner<'_>> {
        self.recording
            .agents
            .iter()
            .filter_map(|&agent| self.get(agent))
    }

    pub fn named(&self, name: &str) -> Option<Runner<'_>> {
        self.iter().find(|runner| runner.name == name)
    }

    pub fn is_over(&self) -> bool {
        self.iter().all(|runner| runner.finish.is_some())
    }

    /// The last tick, or the one at which the runners' plans would end.
    pub fn expected_length(&self) -> Tick {
        let in_play = self.iter().filter(|runner| runner.finish.is_none());
        let longest_plan = in_play
            .filter_map(|runner| runner.thoughts.planned_steps())
            .max();
        self.recording.tick + longest_plan.unwrap_or(0) as Tick
    }

    /// The first tick at which two runners stand apart.
    pub fn parting(&self, first: &str, second: &str) -> Option<Tick> {
        let first = self.named(first)?;
        let second = self.named(second)?;
        (0..=self.recording.tick).find(|&tick| first.cell_at(tick) != second.cell_at(tick))
    }
}

impl Recording {
    /// The record of the trial that has just started in `world`.
    pub fn open(world: &World, agents: Vec<Entity>) -> Self {
        let trial = world.entity(**world.resource::<SharedTrial>());
        let (current, fire) = trial.components::<(&CurrentTrial, &VisibleFire)>();
        let maze = current.maze();
        let mut ignitions = Layer::filled(maze.size(), NEVER);
        ignitions.stamp_once(fire.cells().iter().copied(), 0);
        Self {
            tick: 0,
            ground: Layer::ground(maze),
            ignitions,
            agents,
        }
    }
}

/// Keeps the thought behind each intent that has just been carried out.
fn record_thoughts(
    recording: Res<Recording>,
    current: Single<&CurrentTrial>,
    mut agents: Query<(
        Ref<Fate>,
        &Trail,
        &LastInsight,
        &ThinkingTime,
        &mut AgentRecord,
    )>,
) {
    let has_advanced = current.tick() > recording.tick;
    for (fate, trail, insight, thinking, mut record) in &mut agents {
        let has_acted = if fate.is_some() {
            fate.is_changed()
        } else {
            has_advanced
        };
        if !has_acted {
            continue;
        }
        if insight.blind {
            let here = trail[recording.tick as usize];
            let sensed = Direction::ALL
                .map(|way| here.step(way))
                .into_iter()
                .chain([here]);
            let known = record
                .known
                .get_or_insert_with(|| Layer::filled(current.maze().size(), NEVER));
            known.stamp_once(sensed, recording.tick);
        }
        record.thoughts.push(insight, **thinking);
    }
}

fn record_fire(
    mut recording: ResMut<Recording>,
    current: Single<&CurrentTrial>,
    fire: Single<&VisibleFire>,
    burns: Query<&Burn>,
) {
    if recording.tick == current.tick() {
        return;
    }
    recording.tick = current.tick();
    // The view says which cells to look at, since there are too many to scan at each tick.
    for &cell in fire.newest() {
        if let Some(tick) = current.ignition(cell, &burns) {
            recording.ignitions.stamp_once([cell], tick);
        }
    }
}
