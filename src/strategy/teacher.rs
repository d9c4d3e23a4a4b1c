//! A strategy that is asked for its move while somebody else moves the agent.

use std::borrow::Cow;

use super::{Cancel, Decision, Entrant, FireView, Knowledge, Observation, PlannerInstance};
use crate::world::{Cell, Stream, Tick};

/// Says what a strategy would do in an agent's place, in one trial after another.
///
/// If it is asked at every tick and obeyed, it plays as that strategy does. Otherwise it starts
/// afresh from where the agent stands, as if the trial began there.
///
/// ```
/// use firemaze::{sim::{Simulation, Trial}, strategy::{Decision, Teacher}};
///
/// let trial = Trial::default();
/// let mut simulation = Simulation::new(&[]);
/// let me = simulation.add_agent("me");
/// simulation.reset(&trial)?;
///
/// let mut teacher = Teacher::new(&"replan".parse()?, trial.planner_stream("replan"))?;
/// while let Some(Decision::Move(action)) = simulation.observe(me).map(|seen| teacher.advise(&seen)) {
///     simulation.set_move(me, action);
///     simulation.step()?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Teacher {
    instance: PlannerInstance,
    stream: Stream,
    /// The tick that the strategy takes for tick 0.
    first_tick: Tick,
    latest: Option<Advice>,
}

struct Advice {
    tick: Tick,
    position: Cell,
    decision: Decision,
}

/// The strategy of this name cannot teach.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` cannot be asked for its move, since that would give away the fire's future")]
pub struct KnowsTheFuture(pub String);

impl Teacher {
    /// Ready for a trial in which `entrant` draws from `stream`.
    pub fn new(entrant: &Entrant, stream: Stream) -> Result<Self, KnowsTheFuture> {
        if entrant.built_in().map(|row| row.knows) == Some(Knowledge::Future) {
            return Err(KnowsTheFuture(entrant.name().into()));
        }
        Ok(Self {
            instance: entrant.instance(Cancel::default()),
            stream,
            first_tick: 0,
            latest: None,
        })
    }

    /// Goes on to another trial.
    pub fn begin(&mut self, stream: Stream) {
        self.stream = stream;
        self.latest = None;
    }

    /// The strategy's decision on `seen`. Asking again in the same tick changes nothing.
    pub fn advise(&mut self, seen: &Observation) -> Decision {
        let fire = match &self.latest {
            Some(latest) if latest.tick == seen.tick => return latest.decision.clone(),
            Some(latest) if latest.has_led_to(seen) => Cow::Borrowed(seen.fire),
            _ => Cow::Owned(self.start_afresh(seen)),
        };
        let (decision, _) = self.instance.decide(&Observation {
            fire: &fire,
            tick: seen.tick - self.first_tick,
            ..*seen
        });
        self.latest = Some(Advice {
            tick: seen.tick,
            position: seen.position,
            decision: decision.clone(),
        });
        decision
    }

    /// Returns the present fire as a first fire, all of it new.
    fn start_afresh(&mut self, seen: &Observation) -> FireView {
        let future = || unreachable!("a strategy that knows the future is refused");
        self.instance.begin(seen.maze, self.stream.clone(), future);
        self.first_tick = seen.tick;
        FireView::new(seen.maze.size(), seen.fire.cells())
    }
}

impl Advice {
    fn has_led_to(&self, seen: &Observation) -> bool {
        let Decision::Move(action) = self.decision else {
            return false;
        };
        seen.tick == self.tick + 1 && seen.position == self.position.after(action)
    }
}
