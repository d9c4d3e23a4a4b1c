//! A strategy as the simulation holds it: the one door to the fire's future, and a guard against panics.

use std::{sync::Arc, time::Duration};

use super::{Cancel, Decision, Insight, Observation, SharedLog, Strategy, oracle::Oracle, panics};
use crate::world::{FireFuture, Maze, Outcome, Stream, Tick};

pub(super) type Constructor = Arc<dyn Fn(&SharedLog) -> Access + Send + Sync>;

/// A strategy, by what it has access to.
pub(super) enum Access {
    Fair(Box<dyn Strategy>),
    Oracle(Box<Oracle>),
}

impl Access {
    pub fn fair(strategy: impl Strategy + 'static) -> Self {
        Self::Fair(Box::new(strategy))
    }

    fn strategy(&mut self) -> &mut dyn Strategy {
        match self {
            Self::Fair(strategy) => strategy.as_mut(),
            Self::Oracle(oracle) => oracle.as_mut(),
        }
    }
}

pub(crate) struct PlannerInstance {
    constructor: Constructor,
    cancel: Cancel,
    /// Only a bot writes to it.
    pub log: SharedLog,
    /// The strategy, or the answer to give in its place until the next trial.
    instance: Result<Access, Decision>,
}

impl PlannerInstance {
    pub(super) fn new(constructor: Constructor, cancel: Cancel) -> Self {
        Self {
            constructor,
            cancel,
            log: SharedLog::default(),
            instance: Err(Decision::Abort(
                "was asked to move before its trial began".into(),
            )),
        }
    }

    /// The part of starting a trial that is not thinking. It makes the strategy, if there is none.
    fn prepare(&mut self) {
        if self.instance.is_err() {
            self.instance =
                panics::catch(|| (self.constructor)(&self.log)).map_err(Decision::Abort);
        }
        call(&mut self.instance, |instance| {
            instance.strategy().prepare(&self.cancel)
        });
    }

    /// Starts a trial, and returns the thinking time that took. Only the oracle calls `future`.
    pub fn begin(
        &mut self,
        maze: &Maze,
        stream: Stream,
        future: impl FnOnce() -> FireFuture,
    ) -> Duration {
        self.prepare();
        let started = quanta::Instant::now();
        call(&mut self.instance, |instance| match instance {
            Access::Fair(strategy) => strategy.begin(stream),
            Access::Oracle(oracle) => oracle.foresee(maze, future()),
        });
        started.elapsed()
    }

    /// The decision, and the time to charge for it beyond what it took.
    #[inline]
    pub fn decide(&mut self, seen: &Observation) -> (Decision, Duration) {
        let answer = call(&mut self.instance, |instance| {
            let strategy = instance.strategy();
            (strategy.decide(seen), strategy.take_reused_time())
        });
        answer
            .or_else(|| Some((self.instance.as_ref().err()?.clone(), Duration::ZERO)))
            .expect("a strategy either answers or has failed")
    }

    pub fn end(&mut self, outcome: Outcome, steps: Tick) {
        call(&mut self.instance, |instance| {
            instance.strategy().end(outcome, steps)
        });
    }

    pub fn insight(&mut self, seen: &Observation) -> Insight {
        call(&mut self.instance, |instance| {
            instance.strategy().insight(seen)
        })
        .unwrap_or_default()
    }
}

/// `None` if the strategy has panicked, now or earlier in this trial.
#[inline]
fn call<T>(
    slot: &mut Result<Access, Decision>,
    method: impl FnOnce(&mut Access) -> T,
) -> Option<T> {
    let instance = slot.as_mut().ok()?;
    panics::catch(|| method(instance))
        .map_err(|cause| discard(slot, cause))
        .ok()
}

#[cold]
fn discard(slot: &mut Result<Access, Decision>, cause: String) {
    let broken = std::mem::replace(slot, Err(Decision::Fail(cause)));
    // A value that a panic left half changed may panic again as it is dropped.
    let _ = panics::catch(|| drop(broken));
}
