//! The planning step: strategies write their agents' intents.

use std::time::Duration;

use bevy::prelude::*;
use web_time::Instant;

use super::{
    CurrentTrial, Fate, InTrial, Intent, Position, VisibleFire,
    background::{Answer, BackgroundPlanner},
};
use crate::{
    strategy::{Cancel, Entrant, Insight, Observation, PlannerInstance, SharedLog},
    world::{Outcome, Stream, Tick},
};

/// The strategy that moves an agent.
#[derive(Component, Reflect)]
#[reflect(Component, from_reflect = false)]
pub struct Planner(#[reflect(ignore)] Mode);

enum Mode {
    Inline(PlannerInstance),
    Background(Box<BackgroundPlanner>),
    /// It plays this one trial somewhere else, and its answers come in order.
    #[cfg(target_family = "wasm")]
    Relayed(Box<dyn FnMut() -> Option<Answer> + Send + Sync>),
}

/// The wall time that an agent's strategy has taken in this trial.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, Deref)]
#[reflect(Component)]
pub struct ThinkingTime(pub(super) Duration);

/// What a background planner showed of its latest decision.
#[derive(Component, Reflect, Clone, Debug, Default, Deref)]
#[reflect(opaque, Component, Debug)]
pub struct LastInsight(Insight);

/// Until when planning may wait for background planners. By default it waits for as long as they take.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct PlanningDeadline(pub Option<Instant>);

impl PlanningDeadline {
    /// The time until it.
    pub fn time_left(self) -> Duration {
        self.0.map_or(Duration::MAX, |deadline| {
            deadline.saturating_duration_since(Instant::now())
        })
    }
}

impl Planner {
    /// Thinks inside the tick, and cuts its thinking short on `cancel`.
    pub fn inline(entrant: &Entrant, cancel: &Cancel) -> Self {
        Self(Mode::Inline(entrant.instance(cancel.clone())))
    }

    /// Thinks off the frame, within the [`PlanningDeadline`], and fills in [`LastInsight`]. Dropping it stops it.
    pub fn background(entrant: &Entrant) -> Self {
        Self(Mode::Background(Box::new(BackgroundPlanner::new(entrant))))
    }

    /// Takes each answer from `next`, which gives none until it has come.
    #[cfg(target_family = "wasm")]
    pub(crate) fn relayed(next: impl FnMut() -> Option<Answer> + Send + Sync + 'static) -> Self {
        Self(Mode::Relayed(Box::new(next)))
    }

    /// Starts the current trial, and returns the thinking time that took.
    pub(super) fn begin(&mut self, current: &CurrentTrial, stream: Stream) -> Duration {
        match &mut self.0 {
            Mode::Inline(instance) => instance.begin(current.maze(), stream, || {
                current.prepared.future(&current.trial)
            }),
            Mode::Background(planner) => {
                planner.begin(current, stream);
                Duration::ZERO
            }
            #[cfg(target_family = "wasm")]
            Mode::Relayed(_) => Duration::ZERO,
        }
    }

    pub(super) fn end(&mut self, outcome: Outcome, steps: Tick) {
        match &mut self.0 {
            Mode::Inline(instance) => instance.end(outcome, steps),
            Mode::Background(planner) => planner.end(outcome, steps),
            #[cfg(target_family = "wasm")]
            Mode::Relayed(_) => {}
        }
    }

    /// What it has printed in this trial, if it is a bot.
    pub(crate) fn log(&self) -> Option<&SharedLog> {
        match &self.0 {
            Mode::Inline(instance) => Some(&instance.log),
            Mode::Background(planner) => Some(&planner.log),
            #[cfg(target_family = "wasm")]
            Mode::Relayed(_) => None,
        }
    }
}

pub(super) fn plan(
    trials: Query<(&CurrentTrial, &VisibleFire)>,
    deadline: Res<PlanningDeadline>,
    mut agents: Query<(
        &mut Planner,
        &InTrial,
        &Position,
        &Fate,
        &mut Intent,
        &mut ThinkingTime,
        &mut LastInsight,
    )>,
) {
    // Most decisions take less time than reading the system's clock does, so use the processor's,
    // and let the end of one decision be the start of the next.
    let mut started = quanta::Instant::now();
    for (mut planner, trial, position, fate, mut intent, mut thinking, mut insight) in &mut agents {
        if fate.is_some() || intent.0.is_some() {
            continue;
        }
        let Ok((current, fire)) = trials.get(**trial) else {
            continue;
        };
        let answer: Option<Answer> = match &mut planner.0 {
            Mode::Inline(instance) => {
                let seen = Observation {
                    maze: current.maze(),
                    fire,
                    q: current.trial.q,
                    position: **position,
                    tick: current.tick,
                };
                let (decision, reused) = instance.decide(&seen);
                intent.0 = Some(decision);
                let ended = quanta::Instant::now();
                thinking.0 += ended - started + reused;
                started = ended;
                continue;
            }
            Mode::Background(planner) => {
                planner.ask(current, fire, **position, deadline.time_left())
            }
            #[cfg(target_family = "wasm")]
            Mode::Relayed(next) => next(),
        };
        if let Some(answer) = answer {
            intent.0 = Some(answer.decision);
            insight.0 = answer.insight;
            thinking.0 += answer.time;
        }
        started = quanta::Instant::now();
    }
}
