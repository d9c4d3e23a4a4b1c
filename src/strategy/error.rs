//! Why a strategy cannot be named, or cannot play a maze.

use super::BudgetError;
use crate::world::{Size, UnknownName};

/// A name that no strategy has, or can have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum NameError {
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    #[error(transparent)]
    Budget(#[from] BudgetError),
    #[error(
        "{0:?} cannot name a strategy: start with a letter or a digit, and use no control characters"
    )]
    Characters(String),
    #[error("{0:?} cannot name a strategy: use at most {most} characters, and no space at either end", most = super::Entrant::MAX_NAME)]
    Length(String),
    #[error("`{0}` is a built-in strategy; choose another name")]
    Taken(String),
    #[error("no strategy is named")]
    NoneNamed,
}

/// For `?` in a function whose errors are text.
impl From<NameError> for String {
    fn from(error: NameError) -> Self {
        error.to_string()
    }
}

/// How a maze is too large for a strategy. The message follows the strategy's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum LimitError {
    #[error("handles at most {limit} cells, and this maze is {size}")]
    Area { limit: Size, size: Size },
    #[error("handles at most {limit} open cells, and this maze has {open}")]
    OpenCells { limit: usize, open: usize },
    #[error(
        "handles at most {limit} open cells when {exposed} touch the fire, and this maze has {open}"
    )]
    ExposedCells {
        limit: usize,
        exposed: usize,
        open: usize,
    },
}
