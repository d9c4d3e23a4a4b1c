//! Agents: where they are, what they mean to do, and what becomes of them.

use std::fmt;

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};

use super::{
    Burn, CurrentTrial, InTrial, LastInsight, MazeCell, Outcome, Planner, SetupError, ThinkingTime,
    VisibleFire,
};
use crate::{
    strategy::Decision,
    world::{Cell, Ground, Move, Tick},
};

/// Someone in the maze. With a [`Planner`] it moves itself; without, something else writes its [`Intent`].
///
/// Its [`Name`] is its name in results, and picks its planner's random stream.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component)]
#[require(Name, InTrial, Position, Intent, Fate, ThinkingTime, LastInsight)]
pub struct Agent;

/// Where an agent stands.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Deref)]
#[reflect(Component)]
pub struct Position(Cell);

/// Where an agent has stood at each tick. Only agents that are given one keep it.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Eq, Deref)]
#[reflect(Component)]
pub struct Trail(Vec<Cell>);

/// What an agent will do in the next tick. Keyboard, strategies and bots all write this.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Eq)]
#[reflect(opaque, Component, Debug)]
pub struct Intent(pub Option<Decision>);

/// How an agent's trial ended. `None` while it is in play. Only the tick schedule sets it.
#[derive(Component, Reflect, Debug, Default, PartialEq, Eq, Deref)]
#[reflect(Component)]
pub struct Fate(Option<Finish>);

/// The end of an agent's trial.
#[derive(Reflect, Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Finish {
    /// What happened.
    pub outcome: Outcome,
    /// The moves that it made, waits included.
    pub steps: Tick,
    /// The cause of an [`Outcome::Error`].
    pub fault: Option<String>,
    /// The strategy cannot work at all, so further trials are pointless.
    pub fatal: bool,
}

/// An agent's [`Fate`] has been set.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq)]
pub struct AgentFinished {
    /// Its entity.
    pub agent: Entity,
    /// What happened.
    pub outcome: Outcome,
}

impl Finish {
    /// Fails if the strategy of this name said that it cannot work at all.
    pub(crate) fn check_aborted(&self, strategy: &str) -> Result<(), SetupError> {
        match &self.fault {
            Some(cause) if self.fatal => Err(SetupError::Aborted {
                strategy: strategy.into(),
                cause: cause.clone(),
            }),
            _ => Ok(()),
        }
    }

    fn new(outcome: Outcome, steps: Tick) -> Self {
        Self {
            outcome,
            steps,
            fault: None,
            fatal: false,
        }
    }

    fn error(cause: String, steps: Tick) -> Self {
        Self {
            fault: Some(cause),
            ..Self::new(Outcome::Error, steps)
        }
    }
}

/// Such as "escaped in 38".
impl fmt::Display for Finish {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { outcome, steps, .. } = self;
        match outcome {
            Outcome::Escaped => write!(f, "escaped in {steps}"),
            Outcome::CutOff if *steps == 0 => write!(f, "found no way out"),
            _ => write!(f, "{} at {steps}", outcome.to_string().replace('-', " ")),
        }
    }
}

/// What a move changes of an agent.
#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Mover {
    entity: Entity,
    trial: &'static InTrial,
    position: &'static mut Position,
    trail: Option<&'static mut Trail>,
    intent: &'static mut Intent,
    fate: &'static mut Fate,
}

/// Those who hear of the end of an agent's trial.
#[derive(SystemParam)]
pub(super) struct Finishes<'w, 's> {
    events: EventWriter<'w, AgentFinished>,
    planners: Query<'w, 's, &'static mut Planner>,
}

impl Finishes<'_, '_> {
    fn seal(&mut self, agent: Entity, fate: &mut Fate, finish: Finish) {
        self.events.write(AgentFinished {
            agent,
            outcome: finish.outcome,
        });
        if let Ok(mut planner) = self.planners.get_mut(agent) {
            planner.end(finish.outcome, finish.steps);
        }
        fate.0 = Some(finish);
    }
}

impl MoverItem<'_> {
    fn stand_on(&mut self, cell: Cell) {
        self.position.0 = cell;
        if let Some(trail) = &mut self.trail {
            trail.0.push(cell);
        }
    }

    /// Makes the move, and returns the finish that it leads to, if any.
    fn make_move(
        &mut self,
        action: Move,
        current: &CurrentTrial,
        cells: &Query<(&MazeCell, &Burn)>,
    ) -> Option<Finish> {
        let target = self.position.after(action);
        let components = current
            .entity(target)
            .and_then(|entity| cells.get(entity).ok());
        let Some((cell, burn)) = components.filter(|(cell, _)| cell.ground() != Ground::Wall)
        else {
            return Some(Finish::error(
                format!("walked into a wall from {}", self.position.0),
                current.tick,
            ));
        };
        if burn.since().is_some() {
            return Some(Finish::new(Outcome::Burned, current.tick));
        }
        self.stand_on(target);
        if cell.ground() == Ground::Trap {
            return Some(Finish::new(Outcome::Trapped, current.tick + 1));
        }
        (target == current.maze().goal).then(|| Finish::new(Outcome::Escaped, current.tick + 1))
    }
}

/// What the start of a trial changes of an agent.
#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Starter {
    mover: Mover,
    name: &'static Name,
    planner: Option<&'static mut Planner>,
    thinking: &'static mut ThinkingTime,
    insight: &'static mut LastInsight,
}

/// Puts the agents of the trial with this `entity` on its start.
pub(super) fn place_agents(entity: Entity, current: &CurrentTrial, agents: &mut Query<Starter>) {
    for mut agent in agents
        .iter_mut()
        .filter(|agent| agent.mover.trial.0 == entity)
    {
        if let Some(trail) = &mut agent.mover.trail {
            trail.0.clear();
        }
        agent.mover.stand_on(current.maze().start);
        agent.mover.intent.0 = None;
        agent.mover.fate.0 = None;
        *agent.insight = default();
        *agent.thinking = default();
        if let Some(mut planner) = agent.planner {
            agent.thinking.0 = planner.begin(current, current.trial.planner_stream(agent.name));
        }
    }
}

/// Carries out the intents, once every agent in play has one.
pub(super) fn move_agents(
    mut trials: Query<&mut CurrentTrial>,
    cells: Query<(&MazeCell, &Burn)>,
    mut agents: Query<Mover>,
    mut finishes: Finishes,
) {
    for mut current in &mut trials {
        current.is_advancing = false;
    }
    if agents.iter().any(|agent| {
        agent.fate.is_none() && agent.intent.0.is_none() && trials.contains(agent.trial.0)
    }) {
        return;
    }
    for mut agent in agents.iter_mut().filter(|agent| agent.fate.is_none()) {
        let Ok(mut current) = trials.get_mut(agent.trial.0) else {
            continue;
        };
        let tick = current.tick;
        let finish = match agent.intent.0.take() {
            Some(Decision::Move(action)) => {
                current.is_advancing = true;
                agent.make_move(action, &current, &cells)
            }
            Some(Decision::GiveUp) => Some(Finish::new(Outcome::CutOff, tick)),
            Some(Decision::Fail(cause)) => Some(Finish::error(cause, tick)),
            Some(Decision::Abort(cause)) => Some(Finish {
                fatal: true,
                ..Finish::error(cause, tick)
            }),
            None => None,
        };
        if let Some(finish) = finish {
            finishes.seal(agent.entity, &mut agent.fate, finish);
        }
    }
}

pub(super) fn resolve(
    trials: Query<(&CurrentTrial, &VisibleFire)>,
    mut agents: Query<(Entity, &InTrial, &Position, &mut Fate)>,
    mut finishes: Finishes,
) {
    for (agent, trial, position, mut fate) in &mut agents {
        if fate.is_some() {
            continue;
        }
        let Ok((current, fire)) = trials.get(trial.0) else {
            continue;
        };
        if !current.is_advancing {
            continue;
        }
        let outcome = if fire.is_burning(position.0) {
            Outcome::Burned
        } else if fire.is_burning(current.maze().goal) {
            Outcome::CutOff
        } else if current.tick >= current.step_cap() {
            Outcome::Timeout
        } else {
            continue;
        };
        finishes.seal(agent, &mut fate, Finish::new(outcome, current.tick));
    }
}
