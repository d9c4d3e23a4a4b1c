//! How much FLARE may spend on a move.

use std::{fmt, str::FromStr, time::Duration};

use crate::strategy::lookahead::LANES;

/// A limit on one move's thinking. Written `4096` for futures, and `10s` or `50ms` for time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    /// Wall time. Moves then depend on the machine's speed.
    Time(Duration),
    /// Simulated futures, rounded up to a multiple of 64. Moves repeat exactly.
    Futures(u32),
}

impl Budget {
    /// What the name `flare` means in batches and in the window, so that trial codes replay exactly.
    pub const REPEATABLE: Self = Self::Futures(1024);

    /// The most batches of futures that it allows.
    pub(super) fn batches(self) -> usize {
        match self {
            Self::Time(_) => usize::MAX,
            Self::Futures(futures) => (futures as usize).div_ceil(LANES).max(1),
        }
    }
}

/// The assignment's ten seconds.
impl Default for Budget {
    fn default() -> Self {
        Self::Time(Duration::from_secs(10))
    }
}

/// This text is not a budget.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a budget; give futures (4096) or a time from 1ms to a day (10s)")]
pub struct BudgetError(pub String);

impl FromStr for Budget {
    type Err = BudgetError;

    fn from_str(text: &str) -> Result<Self, BudgetError> {
        let time = |number: &str, unit: f64| {
            let millis = (number.trim().parse::<f64>().ok()? * unit).round();
            (1.0..=86_400_000.0)
                .contains(&millis)
                .then(|| Self::Time(Duration::from_millis(millis as u64)))
        };
        let budget = match (text.strip_suffix("ms"), text.strip_suffix('s')) {
            (Some(millis), _) => time(millis, 1.0),
            (_, Some(seconds)) => time(seconds, 1000.0),
            _ => text
                .trim()
                .parse()
                .ok()
                .filter(|&futures| futures > 0)
                .map(Self::Futures),
        };
        budget.ok_or_else(|| BudgetError(text.into()))
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Futures(futures) => write!(f, "{futures}"),
            Self::Time(time) if time.subsec_millis() == 0 => write!(f, "{}s", time.as_secs()),
            Self::Time(time) => write!(f, "{}ms", time.as_millis()),
        }
    }
}
