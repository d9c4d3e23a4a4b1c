//! How a trial ends for one agent.

use serde::{Deserialize, Serialize};

/// The end of one agent's trial.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumCount,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Outcome {
    /// It reached the goal.
    Escaped,
    /// Its cell ignited, or it kept to a plan whose next cell was alight.
    Burned,
    /// The goal is alight, or it found that no route is left.
    CutOff,
    /// It stepped on a trap.
    Trapped,
    /// The step cap ran out.
    Timeout,
    /// Its strategy crashed, hung or made an illegal move.
    Error,
}
