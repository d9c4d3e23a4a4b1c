//! How agents choose their moves.
//!
//! ```
//! use firemaze::{strategy::{Decision, Entrant, Observation, Strategy}, world::Move};
//!
//! struct Patient;
//!
//! impl Strategy for Patient {
//!     fn decide(&mut self, _: &Observation) -> Decision {
//!         Decision::Move(Move::Stay)
//!     }
//! }
//!
//! let entrants = [Entrant::new("patient", || Patient), "replan".parse()?];
//! # Ok::<(), String>(())
//! ```

mod blind;
mod bot;
mod buffer;
mod built_in;
mod ember;
mod entrant;
mod error;
mod exact;
mod fingerprint;
mod flare;
mod follower;
mod insight;
mod instance;
mod kept;
mod lookahead;
mod observation;
mod oracle;
mod panics;
mod plan_once;
mod replan;
mod shortest;
mod style;
mod teacher;

use std::time::Duration;

pub use blind::{Backtrack, BlindStrategy, Blindfold, Explore, Sensed, Senses};
pub use bot::Bot;
pub(crate) use bot::{
    BotFiles, RESULTS_MARKER, Sandbox, SharedLog, TimeBudget, has_extension_in, is_source,
    split_directory,
};
pub use buffer::Buffer;
pub(crate) use built_in::{BuiltIn, Knowledge};
pub use ember::Ember;
pub use entrant::Entrant;
pub use error::{LimitError, NameError};
pub use exact::{Exact, ExactError};
pub(crate) use fingerprint::Fingerprint;
pub use fingerprint::Mismatch;
pub use flare::{Budget, BudgetError, Flare};
pub use insight::{Forecast, Insight};
pub(crate) use instance::PlannerInstance;
pub use observation::{FireView, Observation};
pub(crate) use oracle::escape_route;
#[cfg(feature = "screens")]
pub(crate) use panics::is_catching_panics;
pub use plan_once::PlanOnce;
pub use replan::Replan;
pub(crate) use style::Style;
pub use teacher::{KnowsTheFuture, Teacher};

pub use crate::task::Cancel;
use crate::world::{Direction, Move, Outcome, Stream, Tick};

/// A way of choosing moves. One value plays many trials, one after another.
///
/// If it panics, that trial ends as `error` and a new value plays the next.
pub trait Strategy: Send + Sync {
    /// Called before each trial, for set-up that should not count as thinking.
    ///
    /// A strategy that thinks for long should keep `cancel`, and return any decision once it is raised.
    fn prepare(&mut self, _cancel: &Cancel) {}

    /// Forgets the last trial. To keep trials repeatable, take all randomness from `stream`.
    fn begin(&mut self, _stream: Stream) {}

    /// Called once a tick while the agent is in play.
    fn decide(&mut self, seen: &Observation) -> Decision;

    /// Asked after each decision: how long it took to work out whatever that decision was the first in
    /// this trial to reuse from an earlier one. It counts as thinking, so that keeping work hides no cost.
    fn take_reused_time(&mut self) -> Duration {
        Duration::ZERO
    }

    /// Says how the trial ended, and after how many moves. It does not count as thinking.
    fn end(&mut self, _outcome: Outcome, _steps: Tick) {}

    /// What to show of its thinking, just after it has decided on `seen`. Must not change later decisions.
    fn insight(&mut self, _seen: &Observation) -> Insight {
        Insight::default()
    }
}

/// A strategy's answer for one tick.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Decision {
    /// Walking into fire ends the trial as `burned`, and into a wall as `error`.
    Move(Move),
    /// No route is left: the trial ends as `cut-off`.
    GiveUp,
    /// The strategy broke: this trial ends as `error`, for this reason.
    Fail(String),
    /// The strategy cannot work at all: a batch stops, for this reason.
    Abort(String),
}

impl From<Option<Direction>> for Decision {
    /// Takes the step, or gives up when there is none.
    fn from(step: Option<Direction>) -> Self {
        step.map_or(Self::GiveUp, |way| Self::Move(Move::Go(way)))
    }
}
