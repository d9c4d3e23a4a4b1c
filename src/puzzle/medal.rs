//! What an escape earns.

use serde::{Deserialize, Serialize};

/// The greater of two is the better.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "lowercase")]
pub enum Medal {
    /// Any other escape.
    Bronze,
    /// Somebody was saved, and only one more could have been.
    Silver,
    /// Nobody could have saved more.
    Gold,
}

impl Medal {
    /// For an escape that `saved` so many people, on a board with this `par`.
    pub fn earned(saved: usize, par: usize) -> Self {
        match par.saturating_sub(saved) {
            0 => Self::Gold,
            1 if saved > 0 => Self::Silver,
            _ => Self::Bronze,
        }
    }
}
