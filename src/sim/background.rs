//! A strategy that thinks off the frame.

use std::time::Duration;

use web_time::Instant;

use super::{CurrentTrial, VisibleFire};
use crate::{
    strategy::{Decision, Entrant, Insight, Observation, PlannerInstance, SharedLog},
    task::{Control, Task, Worker},
    world::{Cell, Outcome, Stream, Tick},
};

pub(super) struct BackgroundPlanner {
    entrant: Entrant,
    control: Control,
    worker: Worker<State>,
    question: Option<Task<Answer>>,
    pub log: SharedLog,
}

struct State {
    instance: PlannerInstance,
    /// The time taken to begin the trial, which goes with the first answer.
    unreported: Duration,
}

/// A planner's decision for one tick, and what went into it.
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct Answer {
    pub decision: Decision,
    pub insight: Insight,
    pub time: Duration,
}

impl BackgroundPlanner {
    pub fn new(entrant: &Entrant) -> Self {
        let control = Control::default();
        let state = State {
            instance: entrant.instance(control.cancel.clone()),
            unreported: Duration::ZERO,
        };
        Self {
            entrant: entrant.clone(),
            control,
            log: state.instance.log.clone(),
            worker: Worker::new(state),
            question: None,
        }
    }

    pub fn begin(&mut self, current: &CurrentTrial, stream: Stream) {
        // Giving up on a question cancels the strategy for good, so another takes its place.
        if self.question.is_some() {
            *self = Self::new(&self.entrant);
        }
        let prepared = current.prepared.clone();
        let trial = current.trial.clone();
        self.worker.post(move |state| {
            state.unreported = state
                .instance
                .begin(&prepared.map().maze, stream, || prepared.future(&trial));
        });
    }

    pub fn end(&mut self, outcome: Outcome, steps: Tick) {
        self.worker
            .post(move |state| state.instance.end(outcome, steps));
    }

    /// The decision for the present tick, if it comes within `limit`. Otherwise, ask again later.
    pub fn ask(
        &mut self,
        current: &CurrentTrial,
        fire: &VisibleFire,
        position: Cell,
        limit: Duration,
    ) -> Option<Answer> {
        let question = self.question.get_or_insert_with(|| {
            let prepared = current.prepared.clone();
            let fire = fire.0.clone();
            let q = current.trial.q;
            let tick = current.tick;
            // The fire is let go of before the answer is sent, so the next tick need not copy it.
            self.worker.run(self.control.clone(), move |state| {
                state.answer(&Observation {
                    maze: &prepared.map().maze,
                    fire: &fire,
                    q,
                    position,
                    tick,
                })
            })
        });
        let answer = question.wait(limit)?;
        self.question = None;
        Some(answer.unwrap_or_else(|panicked| Answer {
            decision: Decision::Abort(panicked.to_string()),
            insight: Insight::default(),
            time: Duration::ZERO,
        }))
    }
}

impl Drop for BackgroundPlanner {
    fn drop(&mut self) {
        // It may be starting a bot, with no question to cancel.
        self.control.cancel();
    }
}

impl State {
    fn answer(&mut self, seen: &Observation) -> Answer {
        let started = Instant::now();
        let (decision, reused) = self.instance.decide(seen);
        let time = std::mem::take(&mut self.unreported) + started.elapsed() + reused;
        Answer {
            decision,
            insight: self.instance.insight(seen),
            time,
        }
    }
}
