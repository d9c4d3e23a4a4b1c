//! Why the window did not open, or cannot show a board.

use crate::{lab, puzzle::PuzzleError, sim::SetupError, world::Size};

pub(super) const HEADLESS: &str =
    "These commands need no window: `firemaze batch`, `firemaze solve` and `firemaze report`.";

/// Why the window did not open, or cannot show a board.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Puzzle(#[from] PuzzleError),
    #[error(transparent)]
    Memory(lab::Error),
    #[error("the window shows sides of up to {side} cells, and this board is {0}", side = super::platform::MAX_SIDE)]
    TooWide(Size),
    #[error("cannot open a window: there is no display.\n{HEADLESS}")]
    NoDisplay,
    #[error("the window closed with an error")]
    Exited,
}
