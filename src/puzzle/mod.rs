//! Boards for players: a trial with people to rescue, its par, and the dealing of good ones.
//!
//! Nothing here asks a strategy or a search, so tuning those never changes a board.
//! Dealing would bias any experiment, so only Play uses it.

mod choices;
mod deal;
mod group;
mod levels;
mod medal;
mod placing;
mod rescue;

pub use deal::{Demands, Promise, Terms};
use itertools::Itertools;
pub use levels::{LEVELS, Level};
pub use medal::Medal;
use rescue::RescueSearch;
use serde::{Deserialize, Serialize};

use crate::{
    sim::{CodeError, PreparedMaze, SetupError, Trial, TrialCoder},
    task::Interrupted,
    world::{Cell, Map, Size},
};

/// A trial as a player meets it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Puzzle {
    /// The maze and the fire.
    pub trial: Trial,
    /// Where people wait. Whoever is reached before the fire, and then led out, is saved.
    pub people: Vec<Cell>,
    /// Whether the player sees only what is near.
    pub fog: bool,
}

/// The best that anyone could do who knew the whole fire.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Par {
    /// The number of people saved.
    pub saved: usize,
    /// The place at each tick, on a quickest route that saves so many.
    pub trail: Vec<Cell>,
}

/// Why a puzzle cannot be played or dealt.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum PuzzleError {
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
    #[error("a board holds up to {max} people, not {0}", max = Puzzle::MAX_PEOPLE)]
    TooManyPeople(usize),
    #[error("people and fair dealing need a board of up to {side}×{side} cells, and this one is {0}", side = Puzzle::MAX_DIM)]
    TooLarge(Size),
    #[error(
        "nobody can wait at {0}: each person needs a floor cell of their own, off the start and the exit"
    )]
    Misplaced(Cell),
    #[error(
        "this board has no room for so many people off its shortest way; try fewer, or a larger board"
    )]
    NoRoom,
    #[error(
        "no board with these settings is both fair and tense; try a size of 15 to 40 and a fire of 0.15 to 0.4"
    )]
    TooRare,
}

/// What a code holds besides the trial.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Appendix {
    fog: bool,
    people: Vec<Cell>,
}

/// The bare trial: nobody to rescue, and no fog.
impl From<Trial> for Puzzle {
    fn from(trial: Trial) -> Self {
        Self {
            trial,
            people: Vec::new(),
            fog: false,
        }
    }
}

impl Puzzle {
    /// The most people on one board.
    pub const MAX_PEOPLE: usize = 4;
    /// A board with people, or one that is dealt to demands, has at most the square of this many cells.
    pub const MAX_DIM: u32 = 256;

    /// Its code, which is also a code of its trial.
    pub fn code(&self) -> String {
        let appendix = Appendix {
            fog: self.fog,
            people: self.people.clone(),
        };
        let mut bytes = Vec::new();
        if appendix != Appendix::default() {
            bytes = postcard::to_vec(&appendix).expect("plain data");
        }
        TrialCoder::complete(&self.trial.source).encode_with(&self.trial, &bytes)
    }

    /// The puzzle that `code` stands for. `map` is needed only when the code does not hold its map.
    pub fn from_code(code: &str, map: Option<Map>) -> Result<Self, CodeError> {
        let (trial, bytes) = TrialCoder::decode_with_appendix(code, map)?;
        if bytes.is_empty() {
            return Ok(trial.into());
        }
        let Appendix { fog, people } =
            postcard::from_bytes(&bytes).map_err(|_| CodeError::Mistyped)?;
        Ok(Self { trial, people, fog })
    }

    /// Checks that its people fit `prepared`, which is the maze of its trial.
    pub fn check(&self, prepared: &PreparedMaze) -> Result<(), PuzzleError> {
        let maze = &prepared.map().maze;
        if !self.people.is_empty() {
            check_room(self.people.len(), maze.size())?;
        }
        let is_misplaced =
            |&cell: &Cell| !maze.floor().contains(cell) || cell == maze.start || cell == maze.goal;
        let people = || self.people.iter().copied();
        match people().find(is_misplaced).or(people().duplicates().next()) {
            Some(cell) => Err(PuzzleError::Misplaced(cell)),
            None => Ok(()),
        }
    }

    /// Its par, unless nobody could escape. It must have passed [`Self::check`] in `prepared`.
    pub fn par(&self, prepared: &PreparedMaze) -> Option<Par> {
        let mut search = RescueSearch::new(prepared, &self.trial, &self.people);
        search.run(&mut prepared.future(&self.trial), 0);
        search.par()
    }
}

fn check_room(people: usize, size: Size) -> Result<(), PuzzleError> {
    if people > Puzzle::MAX_PEOPLE {
        Err(PuzzleError::TooManyPeople(people))
    } else if size.area() > Puzzle::MAX_DIM.pow(2) as usize {
        Err(PuzzleError::TooLarge(size))
    } else {
        Ok(())
    }
}
