//! The simulation: cells, fire and agents as entities, and the one schedule that advances them.
//!
//! The window runs [`TickSchedule`] from `FixedUpdate`; a [`Simulation`] steps it with no window.

mod agent;
mod background;
mod cells;
mod code;
mod current;
mod fire;
mod format;
mod hindsight;
mod planner;
mod prepared;
mod reflect;
mod simulation;
mod start;
mod trial;

pub use agent::{Agent, AgentFinished, Fate, Finish, Intent, Position, Trail};
#[cfg(target_family = "wasm")]
pub(crate) use background::Answer;
use bevy::{
    ecs::schedule::{ExecutorKind, ScheduleLabel},
    prelude::*,
};
pub use cells::MazeCell;
pub use code::{CodeError, TrialCoder};
pub use current::{CurrentTrial, InTrial, SharedTrial};
pub use fire::{Burn, Fire, VisibleFire};
pub use format::{Format, UnknownFormat};
pub(crate) use hindsight::Hindsight;
pub use planner::{LastInsight, Planner, PlanningDeadline, ThinkingTime};
pub use prepared::{PreparedMaze, SetupError};
pub use simulation::{Results, Simulation};
pub use start::start_trial;
pub use trial::{Source, Trial};

pub use crate::world::Outcome;

/// Adds [`TickSchedule`]. Spawn agents, call [`start_trial`], then run the schedule.
#[derive(Debug)]
pub struct SimPlugin;

/// One tick. If an agent in play has no [`Intent`] after planning, the rest waits for a later run.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct TickSchedule;

/// The parts of a tick, in order. The last three do nothing in a trial in which no agent has made a move.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum TickSet {
    /// Strategies write their intents.
    Plan,
    /// Agents move or give up, and those on the goal escape.
    Move,
    /// For other plugins' systems that call [`Fire::ignite`]. They run only if a tick passes in some trial.
    Ignite,
    /// The fire spreads.
    Spread,
    /// Agents that the fire has caught or cut off are out.
    Resolve,
}

/// The cells, fire and agents of a trial have been set to tick 0.
///
/// In a world with one trial, the events of the previous trial are gone. With several, none is removed.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq)]
pub struct TrialStarted {
    /// The entity that has the [`CurrentTrial`], and that [`InTrial`] names.
    pub trial: Entity,
}

impl Plugin for SimPlugin {
    fn build(&self, app: &mut App) {
        let ignite = TickSet::Ignite.run_if(current::any_is_advancing);
        let mut schedule = Schedule::new(TickSchedule);
        schedule
            // A tick is far too short to be worth waking other threads.
            .set_executor_kind(ExecutorKind::SingleThreaded)
            .configure_sets(
                (
                    TickSet::Plan,
                    TickSet::Move,
                    ignite,
                    TickSet::Spread,
                    TickSet::Resolve,
                )
                    .chain(),
            )
            .add_systems((
                planner::plan.in_set(TickSet::Plan),
                agent::move_agents.in_set(TickSet::Move),
                fire::spread_fire.in_set(TickSet::Spread),
                agent::resolve.in_set(TickSet::Resolve),
            ));
        app.add_schedule(schedule)
            .add_event::<TrialStarted>()
            .add_event::<AgentFinished>()
            .init_resource::<SharedTrial>()
            .init_resource::<PlanningDeadline>()
            .add_plugins(reflect::plugin);
    }
}

/// Lets planners work on the next tick's intents before that tick is due.
pub fn plan_ahead(world: &mut World) {
    world
        .run_system_cached(planner::plan)
        .expect("a trial has been started");
}
